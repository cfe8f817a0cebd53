"""One student's questions. Their givens are drawn once and written down, never drawn again."""

import hashlib
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from grader.assignment.exhibits import Exhibit
from grader.assignment.parts import worksheet_for
from grader.errors import InputError
from grader.kinds import kind_named
from grader.kinds.kind import Conventions
from grader.worksheet.marking import Asked, Credit, Level
from grader.worksheet.steps import Worksheet

FORMAT = 1
_LARGEST_FILE = 64 * 1024 * 1024


class Question(Struct, frozen=True):
    id: str
    kind: str
    givens: dict[str, Any]
    parts: Annotated[tuple[Asked, ...], Meta(min_length=1)]
    prompt: str
    feedback: Level
    conventions: Conventions
    credit: Credit
    given: tuple[str, ...] = ()  # the steps whose values the handout shows
    exhibits: tuple[Exhibit, ...] = ()

    @property
    def is_code(self) -> bool:
        return self.kind in ("code", "pytest")

    def typed_givens(self) -> Struct:
        givens: Struct = msgspec.convert(self.givens, kind_named(self.kind).givens)
        return givens

    def worksheet(self) -> Worksheet:
        steps = [part.step for part in self.parts]
        return worksheet_for(kind_named(self.kind), self.typed_givens(), self.conventions, steps)


class Variant(Struct, frozen=True):
    format: int
    id: str
    title: str
    questions: Annotated[tuple[Question, ...], Meta(min_length=1)]

    @property
    def answer_ids(self) -> list[str]:
        """Those that may start a line of answers.txt."""
        parts = (part for q in self.questions if not q.is_code for part in q.parts)
        return [id for part in parts for id in (part.id, *part.line_ids)]

    @property
    def has_code(self) -> bool:
        return any(question.is_code for question in self.questions)

    def to_json(self) -> str:
        return msgspec.json.format(msgspec.json.encode(self).decode(), indent=1) + "\n"


def new_variant(title: str, questions: tuple[Question, ...]) -> Variant:
    """The id stands for the givens alone, so it outlives a change of points or wording."""
    givens = msgspec.json.encode([(q.id, q.kind, q.givens) for q in questions])
    return Variant(FORMAT, hashlib.sha256(givens).hexdigest()[:8], title, questions)


class _AnyFormat(Struct):
    format: int


def load_variant(path: Path) -> Variant:
    try:
        with path.open("rb") as file:
            data = file.read(_LARGEST_FILE)
        if msgspec.json.decode(data, type=_AnyFormat).format > FORMAT:
            raise InputError(f"{path} comes from a later release of mlp-grader. Upgrade it.")
        variant = msgspec.json.decode(data, type=Variant)
        for question in variant.questions:
            question.typed_givens()
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise InputError(
            f"{path} is damaged ({error}). Restore it from a copy, or move it away and run the "
            "same `grade start` command again. Your answers are kept."
        ) from None
    return variant
