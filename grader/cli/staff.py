"""The commands by which staff look at work, and decide about it."""

import functools
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import click

from grader.cli.common import EXISTING_FILE, FILE, counted, on_course, quoted, say
from grader.cli.marking import unconfined
from grader.result import points

if TYPE_CHECKING:
    from grader.course.course import Course
    from grader.course.history import History
    from grader.course.records import Decision


def _user() -> str:
    from grader.course.deciding import user

    return user()


_by = click.option("--by", metavar="NAME", default=_user, help="Who decides. [default: your login]")
_comment = click.option("--comment", "-m", default="", help="Why.")


def _on_student(command: Callable[..., None]) -> Callable[..., None]:
    @on_course
    @click.argument("student")
    @functools.wraps(command)
    def run(course: "Course", student: str, **options: Any) -> None:
        command(course, course.named(student), **options)

    return run


def _record(course: "Course", made: Sequence["Decision"], may_be_unconfined: bool = False) -> None:
    from grader.course import marking, progress, returning, workers
    from grader.course.records import Release

    course.book.decide(made)
    here = workers.local(1)
    released = [course.named(each.student) for each in made if isinstance(each, Release)]
    left = marking.left_to_mark(course, released)
    marking.keep(course, marking.markings(course, left, marking.Markers(here, may_be_unconfined)))
    returning.write_out(course, here, progress.unseen)


def _record_one(course: "Course", made: "Decision", may_be_unconfined: bool = False) -> None:
    before = course.standing(course.named(made.student))
    _record(course, [made], may_be_unconfined)
    after = course.standing(course.named(made.student))
    was, now = (s.status if s.score is None else points(s.score) for s in (before, after))
    say(f"{made.student}: {was} -> {now} of {points(after.result.max_score)}")


@click.command()
@_on_student
@click.option(
    "--attempt", type=click.IntRange(1), metavar="N", help="[default: the one that counts]"
)
@click.option(
    "--out", metavar="ZIP", type=FILE, help="Also write its files, as they were handed in."
)
def show(course: "Course", history: "History", attempt: int | None, out: Path | None) -> None:
    """Show STUDENT's attempt: what they typed, how it was read, and what was expected."""
    from grader.assignment.stored import write_whole
    from grader.course.dossier import dossier, text

    found = dossier(course, history, attempt)
    say(text(found).rstrip())
    if out and found.standing.attempt:
        write_whole(out, course.book.files(found.standing.attempt))


@click.command(context_settings={"ignore_unknown_options": True})  # so that -1 is a score
@_on_student
@click.argument("part")
@click.argument("score", type=float, required=False)
@click.option("--undo", is_flag=True, help="Go back to the grader's own mark.")
@_comment
@_by
def override(
    course: "Course",
    history: "History",
    part: str,
    score: float | None,
    undo: bool,
    comment: str,
    by: str,
) -> None:
    """Give STUDENT's answer to PART this SCORE. They see the comment, and it survives regrades."""
    from grader.course import deciding

    if undo == (score is not None):
        raise click.UsageError("Give either a score or --undo.")
    _record_one(course, deciding.override(course.standing(history), part, score, comment, by))


@click.command()
@_on_student
@click.argument("until", required=False)
@click.option("--undo", is_flag=True, help="Go back to the class's deadline.")
@_comment
@_by
def extend(
    course: "Course", history: "History", until: str | None, undo: bool, comment: str, by: str
) -> None:
    """Move STUDENT's deadline to UNTIL, such as "2027-02-05 23:59"."""
    from grader.assignment.dates import moment
    from grader.course import deciding
    from grader.course.receiving import has_seen_more

    if undo == bool(until):
        raise click.UsageError("Give either a time or --undo.")
    deadline = moment(until, course.key.policy.zone, is_deadline=True) if until else None
    _record_one(course, deciding.extension(history, deadline, comment, by))
    if now_due := course.key.policy.deadline(deadline):
        say(f"Their deadline is now {course.key.policy.in_words(now_due)}.")
    if deadline and has_seen_more(history, time.time()):
        say("They could already see the feedback that comes after the deadline.")


@click.command()
@_on_student
@click.option(
    "--as",
    "against",
    type=click.Choice(["own", "stamped"]),
    default="own",
    show_default=True,
    help="The variant to mark it against.",
)
@_comment
@_by
@unconfined
def release(
    course: "Course",
    history: "History",
    against: Literal["own", "stamped"],
    comment: str,
    by: str,
    unconfined: bool,
) -> None:
    """Mark STUDENT's held work, or their draft."""
    from grader.course import deciding

    _record_one(course, deciding.release(history, against, comment, by), unconfined)


@click.command()
@on_course
@click.option("--out", metavar="CSV", type=FILE, help="[default: DIR/review.csv]")
@click.option(
    "--import", "filled", metavar="CSV", type=EXISTING_FILE, help="Take in a sheet's scores."
)
@_by
def review(course: "Course", out: Path | None, filled: Path | None, by: str) -> None:
    """List unreadable and pending answers in a sheet, or take in one that is filled."""
    from grader.course import review

    if filled:
        made, lapsed = review.overrides_for(course, review.read_verdicts(filled), by)
        _record(course, made)
        say(f"{counted(len(made), 'mark')} recorded.")
        say(*(f"No answer is in group {id} any longer." for id in lapsed))
    groups = review.groups(course)
    say(
        f"{counted(sum(len(g.members) for g in groups), 'answer')} to review, in "
        f"{counted(len(groups), 'group')}."
    )
    if out or not filled:
        review.write_sheet(course, groups, out := out or course.folder / "review.csv")
        say(
            f"Fill in score and comment, then: grade review {quoted(course.folder)} --import "
            f"{quoted(out)}"
        )
