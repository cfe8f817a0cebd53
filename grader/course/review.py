"""Answers that need a person, with equal ones grouped so that one decision serves them all."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path

from grader.assignment.identifiers import digest
from grader.assignment.stored import write_whole
from grader.course import deciding
from grader.course.course import Course
from grader.course.history import History
from grader.course.records import Override
from grader.course.sheets import csv_lines, heading, marked_as_utf8, number, read_sheet
from grader.course.standing import Standing
from grader.errors import InputError
from grader.result import points
from grader.worksheet.marking import Mark

_COLUMNS = (
    "group",
    "part",
    "status",
    "count",
    "typed",
    "expected",
    "why",
    "out_of",
    "score",
    "comment",
    "students",
)
_MOST_NAMED = 50


@dataclass(frozen=True)
class Group:
    id: str
    mark: Mark  # of the first student in it
    members: list[History] = field(default_factory=list)

    @property
    def is_open(self) -> bool:
        return self.mark.part.status in ("unreadable", "pending")


@dataclass(frozen=True)
class Verdict:
    group: str
    score: float
    comment: str


def groups(course: Course) -> list[Group]:
    """Those that are still open, part by part, the largest first."""
    found: dict[str, Group] = {}
    for standing in course.standings():
        for group in _groups_of(standing):
            if group.is_open:
                found.setdefault(group.id, group).members.append(standing.history)
    order = [part.id for question in course.key.outline.questions for part in question.parts]
    rank = {id: i for i, id in enumerate(order)}
    return sorted(found.values(), key=lambda g: (rank.get(g.mark.part.id, 0), -len(g.members)))


def _groups_of(standing: Standing) -> Iterator[Group]:
    for mark in () if standing.hindrance else standing.marking.marks:
        if mark.part.status in ("unreadable", "pending") or mark.part.comment is not None:
            is_typed = standing.answer(mark) == digest(mark.typed)
            said = " ".join(mark.typed.split()) if is_typed else standing.answer(mark)
            # The same words may be right for one variant and wrong for another.
            yield Group(f"g{digest(mark.part.id, said, mark.expected)[:11]}", mark)


def write_sheet(course: Course, listed: Iterable[Group], path: Path) -> None:
    if path.exists() and overrides_for(course, read_verdicts(path), "")[0]:
        raise InputError(f"{path} holds scores that are yet to be imported. Give it to --import.")
    rows = (
        [
            *(
                g.id,
                g.mark.part.id,
                g.mark.part.status,
                len(g.members),
                g.mark.typed,
                g.mark.expected,
            ),
            *(g.mark.part.message, g.mark.part.max_score, None, None),
            " ".join(each.student.id for each in g.members[:_MOST_NAMED]),
        ]
        for g in listed
    )
    write_whole(path, marked_as_utf8(csv_lines(chain([_COLUMNS], rows))))


def read_verdicts(path: Path) -> list[Verdict]:
    """A row with no score is left for later."""
    sheet = read_sheet(path, lambda cells: {"group", "score"} <= {*map(heading, cells)})
    if not sheet.header:
        raise InputError(
            f"{path} has no columns group and score. Fill in what `grade review` wrote."
        )
    group, score, comment = map(sheet.column, ("group", "score", "comment"))
    found: dict[str, Verdict] = {}
    for row in sheet.rows:
        if not row[score]:
            continue
        if (given := number(row[score])) is None:
            raise sheet.fault(row, f"the score “{row[score][:40]}” is not a number from 0 up.")
        if not re.fullmatch(r"g[0-9a-f]{11}", id := row[group].lower()):
            raise sheet.fault(row, f"“{row[group][:40]}” is not a group that `grade review` wrote.")
        if found.setdefault(id, Verdict(id, given, row[comment])).score != given:
            raise sheet.fault(row, f"{id} has two different scores.")
    return [*found.values()]


def overrides_for(
    course: Course, verdicts: Sequence[Verdict], by: str
) -> tuple[list[Override], list[str]]:
    """With the groups that no answer is in any longer. A sheet imported twice decides once."""
    wanted, made, met = {verdict.group: verdict for verdict in verdicts}, [], set()
    for standing in course.standings():
        for group in _groups_of(standing):
            if verdict := wanted.get(group.id):
                met.add(group.id)
                part = group.mark.part.id
                new = deciding.override(standing, part, verdict.score, verdict.comment, by)
                if group.is_open or not any(
                    _is_same(new, old) for old in standing.history.decisions
                ):
                    made.append(new)
    return made, [id for id in wanted if id not in met]


def _is_same(new: Override, old: object) -> bool:
    return (
        isinstance(old, Override)
        and (old.part, old.answer, old.comment) == (new.part, new.answer, new.comment)
        and old.score is not None
        and points(old.score) == points(new.score or 0)
    )
