"""What must hold for every kind of question, on every variant. A new kind adds settings here."""

from random import Random

import numpy as np
import pytest
from helpers import marked, one_question, variant_of

from grader.assignment import pages
from grader.assignment.submission import mark
from grader.kinds import KINDS, mistakes
from grader.reading.answer_file import split_answers
from grader.reading.tree import Name, apply, number
from grader.worksheet.answers import Count, Shape, YesNo
from grader.worksheet.formula import Formula
from grader.worksheet.numbers import Numbers
from grader.worksheet.steps import slips
from reference.activations import ELEMENTWISE

OTHER_CONVENTIONS = "conventions: {notation: square, weight_layout: in_by_out, bias: folded}"
FORMULAS = ["tanh(2z)", "z^2 e^(-3z)", "log(1 + z^2)", "z/(1 + abs(z))", "max(0.2z, z)"]
DRAWN = [
    "kind: shapes",
    f"kind: shapes, {OTHER_CONVENTIONS}",
    "kind: shapes, conventions: {weight_layout: in_by_out}",
    "kind: architecture",
    "kind: forward",
    "kind: forward, sizes: [2, 2, 2], output: softmax, loss: cross_entropy",
    f"kind: forward, hidden: tanh, loss: squared_error, {OTHER_CONVENTIONS}",
    "kind: forward, hidden: [sigmoid, relu], loss: binary_cross_entropy",
    "kind: forward, sizes: [3, 3], output: softmax, conventions: {places: 5}",
    "kind: forward, sizes: [2, 3, 2], hidden: relu, output: sigmoid, ask: [a2]",
]
FIXED = [
    *(f"kind: derivative, function: '{f}'" for f in [*ELEMENTWISE, *FORMULAS]),
    *(
        f"kind: derivative, function: {f}, in_terms_of: a"
        for f in ["sigmoid", "tanh", "relu", "leaky_relu", "elu", "softplus"]
    ),
]
SETTINGS = [(keys, range(12)) for keys in DRAWN] + [(keys, range(1)) for keys in FIXED]
every_setting = pytest.mark.parametrize(("keys", "seeds"), SETTINGS, ids=[*DRAWN, *FIXED])


def worksheet(keys, seed):
    (question,) = variant_of(one_question(keys), seed).questions
    return question.worksheet(), [part.step for part in question.parts]


def typed(sheet, asked, values):
    return {s: sheet[s].answer.text(values[s]) for s in asked if values[s] is not None}


def test_every_kind_is_covered():
    assert {keys.split(",")[0].removeprefix("kind: ") for keys, _ in SETTINGS} == set(KINDS)


@every_setting
def test_the_key_earns_full_marks_rounded_or_not(keys, seeds):
    for seed in seeds:
        sheet, asked = worksheet(keys, seed)
        for values in (sheet.key, sheet.worked(rounding=True)):
            parts = marked(keys, seed, **typed(sheet, asked, values))
            assert {part.status for part in parts.values()} == {"correct"}


@every_setting
def test_each_mistake_loses_marks_and_gets_its_own_name(keys, seeds):
    for seed in seeds:
        sheet, asked = worksheet(keys, seed)
        for slip in slips(sheet.leading_to(asked)):
            values = sheet.worked(slip)
            if all(values[step] is None for step in slip.steps):
                continue  # the structure cannot reveal it
            parts = marked(keys, seed, **typed(sheet, asked, values))
            wrong = [part for part in parts.values() if part.status == "wrong"]
            if not wrong and any(part.status == "missing" for part in parts.values()):
                continue  # as a log of a negative number does, it stopped the student
            assert wrong, (seed, slip)
            assert wrong[0].mistake == slip.mistake.name, (seed, slip)
            assert wrong[0].mistake in mistakes.NAMES
            assert wrong[0].score == 0


def nonsense(answer, random):
    match answer:
        case Numbers():
            return np.reshape(
                [random.uniform(20, 90) for _ in np.ndindex(answer.shape)], answer.shape
            )
        case Count():
            return random.randint(1000, 2000)
        case Shape():
            return random.randint(20, 40), random.randint(41, 60)
        case Formula():
            variable = Name(answer.vocabulary.variable)
            return apply("+", number(random.randint(2, 9)), apply("sin", variable))


@every_setting
def test_random_wrong_answers_earn_nothing_and_get_no_name(keys, seeds):
    for seed in seeds:
        sheet, asked = worksheet(keys, seed)
        # A yes/no step has no random wrong answer: its one wrong answer is the mistake.
        for step in (s for s in asked if not isinstance(sheet[s].answer, YesNo)):
            answer = sheet[step].answer
            part = marked(keys, seed, **{step: answer.text(nonsense(answer, Random(seed)))})[step]
            assert (part.status, part.score, part.mistake) == ("wrong", 0, None)


@every_setting
def test_all_variants_have_the_same_parts_and_differ_where_drawn(keys, seeds):
    variants = [variant_of(one_question(keys), seed) for seed in seeds]
    assert len({variant.questions[0].parts for variant in variants}) == 1
    assert len({variant.id for variant in variants}) >= 0.75 * len(seeds)


@every_setting
def test_pages_are_typeset_in_full(keys, seeds):
    variant = variant_of(one_question(f"{keys}, feedback: solution"), seeds[0])
    result, marks = mark(variant, split_answers("", variant.part_ids))
    for page in (pages.questions(variant), pages.feedback(variant, result, marks)):
        body = page.partition("<main>")[2]
        assert not {"$", "\\", "{"} & set(body)
        assert "<pre>" not in body
