"""Variants with full feedback, which go into the public zip beside the graded ones."""

from msgspec.structs import replace

from grader.assignment.drawing import draw_question
from grader.assignment.identifiers import digest
from grader.assignment.pool import Pool
from grader.assignment.publishing import is_authored
from grader.assignment.spec import Spec
from grader.assignment.stored import encode
from grader.assignment.variant import Question, new_variant
from grader.course.key import Key
from grader.worksheet.counts import Count, Shape
from grader.worksheet.numbers import Numbers
from grader.worksheet.words import YesNo

_VARIANTS, _TRIES = 3, 4


def practice_pool(spec: Spec, key: Key) -> Pool:
    graded = {_givens(q) for id in key.graded.variants for q in key.variant(id).questions}
    fit = [i for i, question in enumerate(key.outline.questions) if _gives_nothing_away(question)]
    pool = Pool(f"{spec.title} (practice)")
    for n in range(_VARIANTS):
        questions = []
        for i in fit:
            draws = (draw_question(spec, i, f"practice/{n}/{t}", key.seed) for t in range(_TRIES))
            if question := next((q for q in draws if _givens(q) not in graded), None):
                questions.append(replace(question, feedback="solution", also=(), draw=0))
        if questions:
            pool.add(new_variant(pool.title, tuple(questions)))
    return pool


def _givens(question: Question) -> str:
    return digest(encode(question.givens))


def _gives_nothing_away(question: Question) -> bool:
    """A formula, a design or code that is right for one draw is right for many."""
    if is_authored(question) or question.is_code:
        return False
    sheet = question.worksheet()
    steps = [sheet[part.step] for part in question.parts]
    return all(isinstance(s.answer, Numbers | Count | Shape | YesNo) and not s.judge for s in steps)
