"""Bring a variant that was handed out into line with an edited spec."""

from collections.abc import Iterator
from typing import Any

import msgspec
from msgspec.structs import replace

from grader.assignment import pages
from grader.assignment.drawing import draw_question, with_readings
from grader.assignment.pool import digest, encode
from grader.assignment.publishing import is_authored
from grader.assignment.spec import QuestionSpec, Spec
from grader.assignment.variant import Question
from grader.errors import SpecError


def source_of(question: QuestionSpec) -> str:
    """Changes whenever a new draw might give other givens."""
    source = question.source
    settled = msgspec.json.encode([source.kind, source.keys, source.layouts], enc_hook=_plain)
    return digest(settled)


def _plain(value: Any) -> Any:
    """Of the types in which the YAML library keeps a value's place."""
    return next((type(value) for type in (float, int, str) if isinstance(value, type)), repr(value))


def revised(spec: Spec, i: int, id: str, seed: int, old: Question, is_edited: bool) -> Question:
    """The same draw of the question as the spec now has it. Untouched givens are never redrawn."""
    if is_edited:
        return draw_question(spec, i, id, seed, old.draw)
    keys = ("parts", "feedback", "conventions", "credit", "given")
    kept = replace(old, **{key: getattr(spec.questions[i], key) for key in keys})
    return with_readings(spec, i, id, seed, kept)


def alterations(old: Question, new: Question) -> Iterator[str]:
    """How a student who holds `old` would be asked something else."""
    before = {part.id for part in old.parts}
    if added := [part.id for part in new.parts if part.id not in before]:
        yield f"it has a new part, {added[0]}"
    elif new.conventions.places > old.conventions.places:
        yield "it asks for more decimal places"
    elif old.kind != new.kind or _asked(old, new) != _asked(new, new):
        yield "its numbers, or what it asks, differ"
    elif _prompt(old) != _prompt(new) and _givens(old) != _givens(new):
        yield "both its prompt and its answer differ"


def _prompt(question: Question) -> str:
    return pages.shown(question).prompt


def _givens(question: Question) -> bytes:
    return encode({name: v for name, v in question.givens.items() if name != "timeout"})


def _asked(question: Question, new: Question) -> list[Any]:
    """All that the handout shows of the parts that are kept, but for its prompt and its points."""
    conventions = replace(question.conventions, places=new.conventions.places)
    steps = {part.id: part for part in question.parts}
    parts = tuple(steps[part.id] for part in new.parts)
    givens = question.givens | {k: v for k, v in new.givens.items() if k == "timeout"}
    try:
        shown = pages.shown(replace(question, parts=parts, conventions=conventions, givens=givens))
        labels = [(shown.label(p.step), shown.sheet[p.step].answer.form) for p in parts]
    except (SpecError, KeyError):
        return []
    # An author's prompt may be all that shows the numbers.
    named = shown.filled(new.prompt) if is_authored(question) else ""
    return [shown.statement, labels, shown.starter, question.file, named]
