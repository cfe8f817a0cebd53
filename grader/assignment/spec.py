"""An instructor's spec, checked in full when it is loaded."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, field

from grader.assignment import choices
from grader.assignment.document import Document, load_document
from grader.assignment.keys import check_known, converted, mapping, one_of, within
from grader.errors import SpecError
from grader.kinds import KINDS, mistakes
from grader.kinds.kind import Conventions
from grader.worksheet.marking import Asked, Credit, Level
from grader.worksheet.steps import Worksheet

Points = Annotated[float, Meta(ge=0, le=1e6)]


class _AssignmentKeys(Struct):
    questions: Annotated[list[Any], Meta(min_length=1, max_length=100)]
    format: Literal[1] = 1
    title: str = ""
    feedback: Level = "hint"
    conventions: dict[str, Any] = field(default_factory=dict)
    credit: dict[str, Any] = field(default_factory=dict)


class _QuestionKeys(Struct):
    kind: str
    id: Annotated[str, Meta(pattern=r"^\w{1,40}$")] = ""
    ask: Annotated[list[str], Meta(min_length=1)] | str | None = None
    points: Points | dict[str, Points] | list[Points] | None = None
    prompt: str = ""
    feedback: Level | None = None
    conventions: dict[str, Any] = field(default_factory=dict)
    credit: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class QuestionSpec:
    id: str
    kind: str
    keys: Mapping[str, Any]  # the kind's own, with their choices still open
    parts: tuple[Asked, ...]
    prompt: str
    feedback: Level
    conventions: Conventions
    credit: Credit


@dataclass(frozen=True)
class Spec:
    title: str
    questions: tuple[QuestionSpec, ...]
    document: Document


def load_spec(path: Path) -> Spec:
    document = load_document(path)
    with document.locating_errors():
        top = converted(mapping(document.data, "a spec"), _AssignmentKeys)
        _conventions(top.conventions)
        _credit(top.credit)
        questions: list[QuestionSpec] = []
        for i, entry in enumerate(top.questions):
            with within("questions", i):
                question = _question(mapping(entry, "a question"), f"q{i + 1}", top)
                if any(other.id == question.id for other in questions):
                    raise SpecError(f"the id {question.id} is used twice", "id")
            questions.append(question)
    return Spec(top.title or path.stem, tuple(questions), document)


def _question(entry: dict[str, Any], default_id: str, top: _AssignmentKeys) -> QuestionSpec:
    shared = _QuestionKeys.__struct_fields__
    if "kind" not in entry:
        check_known(entry, [*shared, *(k for kind in KINDS.values() for k in kind.key_names)])
        raise SpecError(f"a question needs a kind: {', '.join(KINDS)}")
    kind = one_of(entry["kind"], KINDS, "kind")
    check_known(entry, [*shared, *KINDS[kind].key_names])
    common = converted({key: v for key, v in entry.items() if key in shared}, _QuestionKeys)
    keys = {**KINDS[kind].defaults, **{key: v for key, v in entry.items() if key not in shared}}
    conventions = _conventions({**top.conventions, **common.conventions})
    id = common.id or default_id
    layouts = {
        _parts(id, common, _trial(kind, sample, conventions)) for sample in choices.samples(keys)
    }
    if len(layouts) > 1:
        raise SpecError("every variant must have the same parts, but these choices change them")
    credit = _credit({**top.credit, **common.credit})
    feedback = common.feedback or top.feedback
    return QuestionSpec(id, kind, keys, layouts.pop(), common.prompt, feedback, conventions, credit)


def _trial(name: str, keys: Mapping[str, Any], conventions: Conventions) -> Worksheet:
    kind = KINDS[name]
    givens = kind.draw(converted(keys, kind.keys), conventions, Random(0))
    return kind.worksheet(givens, conventions)


def _conventions(values: dict[str, Any]) -> Conventions:
    with within("conventions"):
        return converted(values, Conventions)


def _credit(values: dict[str, Any]) -> Credit:
    with within("credit"):
        credit = converted(values, Credit)
        with within("mistakes"):
            check_known(credit.mistakes, dict.fromkeys(mistakes.NAMES), "mistake")
    return credit


def _parts(id: str, keys: _QuestionKeys, sheet: Worksheet) -> tuple[Asked, ...]:
    steps = [step.name for step in sheet.steps]
    wanted = [keys.ask] if isinstance(keys.ask, str) else keys.ask or steps
    with within("ask"):
        check_known(wanted, steps, "step")
    with within("points"):
        points = _points(keys.points, list(dict.fromkeys(wanted)))
    return tuple(
        Asked(f"{id}.{step}" if len(steps) > 1 else id, step, points[step])
        for step in steps
        if step in wanted
    )


def _points(
    given: float | dict[str, float] | list[float] | None, asked: list[str]
) -> dict[str, float]:
    if isinstance(given, list):
        if len(given) != len(asked):
            raise SpecError(f"points needs a value for each of {', '.join(asked)}")
        return dict(zip(asked, given, strict=True))
    if isinstance(given, dict):
        check_known(given, asked, "part")
        return {step: given.get(step, 1.0) for step in asked}
    return dict.fromkeys(asked, 1.0 if given is None else given / len(asked))
