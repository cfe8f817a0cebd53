"""What staff decide about one student."""

import getpass
import time
from datetime import datetime
from typing import Literal

from grader.course.history import History
from grader.course.records import Extension, Override, Release
from grader.course.standing import Standing
from grader.errors import InputError, nearest
from grader.result import points


def user() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):
        return "staff"


def override(standing: Standing, id: str, score: float | None, comment: str, by: str) -> Override:
    marks = {mark.part.id: mark for mark in standing.marking.marks}
    if not (mark := marks.get(id)):
        own = [each for each in marks if each.startswith(f"{id}.")] or [str(nearest(id, marks))]
        raise InputError(f"There is no part {id}. Did you mean {' or '.join(own)}?")
    out_of = mark.part.max_score
    # A third of a point is shown as 0.33, and two thirds as 0.67.
    if score is not None and points(score) == points(out_of):
        score = out_of
    if score is not None and not 0 <= score <= out_of:
        raise InputError(
            f"{id} is marked from 0 to {points(out_of)}, so {score:g} cannot be given."
        )
    if score is None and mark.part.comment is None:
        raise InputError(f"{id} has no override to withdraw.")
    return Override(
        student=standing.history.student.id,
        made=time.time(),
        by=by,
        comment=comment,
        part=id,
        answer=standing.answer(mark),
        score=score,
        out_of=out_of,
    )


def extension(history: History, until: datetime | None, comment: str, by: str) -> Extension:
    due = history.key.policy.deadline(None)
    if until and not (due or history.key.policy.closes):
        raise InputError("This assignment has no deadline to extend. Give its spec a `due`.")
    if until and due and until < due:
        raise InputError(
            f"{until:%Y-%m-%d %H:%M} is before the deadline, {history.key.policy.due}."
        )
    if not until and not history.extension:
        raise InputError(f"{history.student.id} has no extension to withdraw.")
    seconds = until.timestamp() if until else None
    return Extension(
        student=history.student.id, made=time.time(), by=by, comment=comment, until=seconds
    )


def release(history: History, against: Literal["own", "stamped"], comment: str, by: str) -> Release:
    decided = {each.attempt for each in history.decisions if isinstance(each, Release)}
    waiting = [
        a
        for a in history.attempts
        if a.is_draft or not history.variant_of(a) or a.digest in decided
    ]
    if not waiting:
        raise InputError(f"{history.student.id} has no held work and no draft.")
    attempt = waiting[-1]
    if against == "stamped" and attempt.stamp not in history.key.graded.variants:
        raise InputError("The work is not stamped with any variant of this assignment.")
    return Release(
        student=history.student.id,
        made=time.time(),
        by=by,
        comment=comment,
        attempt=attempt.digest,
        against=against,
    )
