"""Draw a student's variant from a spec."""

from random import Random

import msgspec

from grader.assignment.parts import worksheet_for
from grader.assignment.source import Drawn
from grader.assignment.spec import QuestionSpec, Spec
from grader.assignment.variant import Question, Variant, new_variant
from grader.errors import SpecError, within
from grader.kinds import kind_named
from grader.worksheet.fairness import fairest
from grader.worksheet.steps import Worksheet


def draw_variant(spec: Spec, student: str, seed: int) -> Variant:
    questions = (draw_question(spec, i, student, seed) for i in range(len(spec.questions)))
    return new_variant(spec.title, tuple(questions))


def draw_question(spec: Spec, i: int, student: str, seed: int) -> Question:
    # A stream per student and question, so that editing one question changes no other.
    random = Random(f"{seed}/{student}/{spec.questions[i].id}")
    with spec.document.locating_errors(), within("questions", i):
        return _drawn(spec.questions[i], random)


def _drawn(spec: QuestionSpec, random: Random) -> Question:
    # No number can hide a mistake in a step that is asked in symbols.
    asked = [part.step for part in spec.parts if ":" not in part.step]

    def worksheet(drawn: Drawn) -> Worksheet:
        return worksheet_for(kind_named(spec.source.kind), drawn.givens, spec.conventions, asked)

    draw = spec.source.drawer(random)
    drawn = fairest(draw, worksheet, asked, spec.given) if asked else draw()
    key = worksheet(drawn).key
    if lacking := [step for step in (*asked, *spec.given) if key[step] is None]:
        raise SpecError(f"{lacking[0]} has no finite value with these numbers and functions")
    return Question(
        id=spec.id,
        kind=spec.source.kind,
        givens=msgspec.json.decode(msgspec.json.encode(drawn.givens)),
        parts=spec.parts,
        prompt=drawn.wording.prompt,
        feedback=spec.feedback,
        conventions=spec.conventions,
        credit=spec.credit,
        given=spec.given,
        exhibits=drawn.wording.exhibits,
    )
