"""The command that writes marks, autograders and quizzes for other programs."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from grader.cli.common import EXISTING_FILE, FILE, on_course, say

if TYPE_CHECKING:
    from grader.course.course import Course

_FORMATS = ["csv", "canvas", "moodle"]


@click.command()
@on_course
@click.option("--to", type=click.Choice(_FORMATS, case_sensitive=False), required=True)
@click.option("--out", type=FILE, required=True, help="The file to write.")
@click.option("--roster", metavar="CSV", type=EXISTING_FILE, help="A newer gradebook or worksheet.")
@click.option(
    "--column", metavar="TITLE", help="The assignment in Canvas. [default: the spec's title]"
)
def export(course: "Course", to: str, out: Path, roster: Path | None, column: str | None) -> None:
    """Write the marks for an LMS or a spreadsheet."""
    from grader.assignment.stored import write_whole
    from grader.course import table
    from grader.lms import canvas, kept, moodle
    from grader.lms.exporting import Export

    kept.take_sheet(roster, course.folder)
    notes: list[str] = []
    match to:
        case "csv":
            write_whole(out, table.lines(course.key, course.standings()))
            notes += ["The spec has changed since this was marked: run `grade regrade`."] * bool(
                course.stale()
            )
        case "canvas":
            write_whole(out, canvas.gradebook_lines(Export(course, notes), column))
        case "moodle":
            notes.append(f"Feedback files: {moodle.write_back(Export(course, notes), out)}")
    say(f"Wrote {out}", *notes)
