"""Draw a student's variant from a spec."""

from random import Random
from typing import Any

import msgspec

from grader.assignment import choices
from grader.assignment.keys import converted, within
from grader.assignment.spec import QuestionSpec, Spec
from grader.assignment.variant import Question, Variant, new_variant
from grader.errors import SpecError
from grader.kinds import KINDS
from grader.worksheet.fairness import fairest
from grader.worksheet.steps import Worksheet


def draw_variant(spec: Spec, student: str, seed: int) -> Variant:
    questions = []
    for i, question in enumerate(spec.questions):
        # A stream per student and question, so that editing one question changes no other.
        random = Random(f"{seed}/{student}/{question.id}")
        with spec.document.locating_errors(), within("questions", i):
            questions.append(_drawn(question, random))
    return new_variant(spec.title, tuple(questions))


def _drawn(spec: QuestionSpec, random: Random) -> Question:
    kind, keys = KINDS[spec.kind], choices.drawer(spec.keys, random)

    def draw() -> Any:
        return kind.draw(converted(keys(), kind.keys), spec.conventions, random)

    def worksheet(givens: Any) -> Worksheet:
        return kind.worksheet(givens, spec.conventions)

    asked = [part.step for part in spec.parts]
    givens = fairest(draw, worksheet, asked)
    key = worksheet(givens).key
    if lacking := [step for step in asked if key[step] is None]:
        raise SpecError(f"{lacking[0]} has no finite value with these numbers and functions")
    return Question(
        id=spec.id,
        kind=spec.kind,
        givens=msgspec.json.decode(msgspec.json.encode(givens)),
        parts=spec.parts,
        prompt=spec.prompt,
        feedback=spec.feedback,
        conventions=spec.conventions,
        credit=spec.credit,
    )
