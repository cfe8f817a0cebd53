<?xml version="1.0" encoding="UTF-8"?>
{% macro material(html) %}<material><mattext texttype="text/html">{{ html | forceescape }}</mattext></material>{% endmacro %}
{% macro fact(label, entry) %}<qtimetadatafield><fieldlabel>{{ label }}</fieldlabel><fieldentry>{{ entry }}</fieldentry></qtimetadatafield>{% endmacro %}
{% macro full_marks() %}<setvar action="Set" varname="SCORE">100</setvar>{% endmacro %}
{% macro shows(id) %}<displayfeedback feedbacktype="Response" linkrefid="{{ id }}"/>{% endmacro %}
{% macro is_picked(id) %}<varequal respident="response1">{{ id }}</varequal>{% endmacro %}
<questestinterop xmlns="http://www.imsglobal.org/xsd/ims_qtiasiv1p2">
<assessment ident="{{ name }}" title="{{ key.title }}">
<section ident="root_section">
{% for (part, points), questions in groups.items() %}
{% set group = "%s_%d" % (name, loop.index) %}
<section ident="{{ group }}" title="{{ part }}">
  <selection_ordering><selection><selection_number>1</selection_number>
    <selection_extension><points_per_item>{{ points }}</points_per_item></selection_extension>
  </selection></selection_ordering>
{% for question in questions %}
{% set id = "%s_%d" % (group, loop.index) %}
  <item ident="{{ id }}" title="{{ part }} {{ question.variant }}">
    <itemmetadata><qtimetadata>{{ fact("question_type", question.type ~ "_question") }}{{ fact("points_possible", points) }}</qtimetadata></itemmetadata>
    <presentation>
      {{ material(question.text) }}
{% if question.options %}
      <response_lid ident="response1" rcardinality="{{ 'Multiple' if question.type == 'multiple_answers' else 'Single' }}"><render_choice>
{% for text, _, _ in question.options %}
        <response_label ident="{{ id }}_{{ loop.index }}">{{ material(text) }}</response_label>
{% endfor %}
      </render_choice></response_lid>
{% elif question.blanks %}
{% for rights in question.blanks %}
{% set blank = "blank%d" % loop.index0 %}
      <response_lid ident="response_{{ blank }}"><material><mattext>{{ blank }}</mattext></material><render_choice>
{% for right in rights %}
        <response_label ident="{{ id }}_{{ blank }}_{{ loop.index }}"><material><mattext texttype="text/plain">{{ right }}</mattext></material></response_label>
{% endfor %}
      </render_choice></response_lid>
{% endfor %}
{% else %}
      <response_str ident="response1" rcardinality="Single"><render_fib{% if question.ranges %} fibtype="Decimal"{% endif %}><response_label ident="answer1"/></render_fib></response_str>
{% endif %}
    </presentation>
    <resprocessing>
      <outcomes><decvar varname="SCORE" vartype="Decimal" minvalue="0" maxvalue="100"/></outcomes>
{% if question.solution %}
      <respcondition continue="Yes"><conditionvar><other/></conditionvar>{{ shows("general_fb") }}</respcondition>
{% endif %}
{% for _, _, feedback in question.options %}
{% if feedback %}
      <respcondition continue="Yes"><conditionvar>{{ is_picked(id ~ "_" ~ loop.index) }}</conditionvar>{{ shows("%s_%d_fb" % (id, loop.index)) }}</respcondition>
{% endif %}
{% endfor %}
{% for low, middle, high in question.ranges %}
      <respcondition continue="No"><conditionvar><or>{{ is_picked(middle) }}<and><vargte respident="response1">{{ low }}</vargte><varlte respident="response1">{{ high }}</varlte></and></or></conditionvar>{{ full_marks() }}</respcondition>
{% endfor %}
{% for _ in question.blanks %}
      <respcondition><conditionvar><varequal respident="response_blank{{ loop.index0 }}">{{ id }}_blank{{ loop.index0 }}_1</varequal></conditionvar><setvar action="Add" varname="SCORE">{{ "%.2f" % (100 / loop.length) }}</setvar></respcondition>
{% endfor %}
{% if question.type == "multiple_answers" %}
      <respcondition continue="No"><conditionvar><and>
{% for _, is_right, _ in question.options %}
        {% if is_right %}{{ is_picked(id ~ "_" ~ loop.index) }}{% else %}<not>{{ is_picked(id ~ "_" ~ loop.index) }}</not>{% endif %}

{% endfor %}
      </and></conditionvar>{{ full_marks() }}</respcondition>
{% else %}
{% for _, is_right, _ in question.options %}
{% if is_right %}
      <respcondition continue="No"><conditionvar>{{ is_picked(id ~ "_" ~ loop.index) }}</conditionvar>{{ full_marks() }}</respcondition>
{% endif %}
{% endfor %}
{% endif %}
    </resprocessing>
{% if question.solution %}
    <itemfeedback ident="general_fb"><flow_mat>{{ material(question.solution) }}</flow_mat></itemfeedback>
{% endif %}
{% for _, _, feedback in question.options %}
{% if feedback %}
    <itemfeedback ident="{{ id }}_{{ loop.index }}_fb"><flow_mat>{{ material(feedback) }}</flow_mat></itemfeedback>
{% endif %}
{% endfor %}
  </item>
{% endfor %}
</section>
{% endfor %}
</section>
</assessment>
</questestinterop>
