<?xml version="1.0" encoding="UTF-8"?>
<quiz>
{% for path, questions in categories %}
  <question type="category"><category><text>$course$/top/{{ path }}</text></category></question>
{% for question in questions %}
  <question type="{{ 'essay' if question.essay else 'cloze' }}">
    <name><text>{{ question.name }}</text></name>
    <questiontext format="html">
      <text>{{ question.text | forceescape }}</text>
{% for name, data in question.pictures.items() %}
      <file name="{{ name }}" path="/" encoding="base64">{{ data }}</file>
{% endfor %}
    </questiontext>
    <generalfeedback format="html"><text>{{ question.solution | forceescape }}</text></generalfeedback>
{% if question.essay %}
    <defaultgrade>{{ question.essay.part.points }}</defaultgrade>
    <responseformat>editor</responseformat>
    <responserequired>{{ 0 if question.essay.answer.file else 1 }}</responserequired>
    <attachments>{{ 1 if question.essay.answer.file else 0 }}</attachments>
{% endif %}
  </question>
{% endfor %}
{% endfor %}
</quiz>
