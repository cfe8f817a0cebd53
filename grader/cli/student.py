"""The commands that a student needs."""

import sys
from pathlib import Path

import click

import grader
from grader.cli.common import FOLDER, quoted, say
from grader.cli.summary import summary


@click.command()
@click.argument("source")
@click.argument("folder", type=FOLDER)
@click.option("--student", metavar="ID", help="Take this student's own variant.")
@click.option("--seed", type=int, metavar="N", help="Draw the same variant each time.")
@click.option("--late", is_flag=True, help="You joined after the zip was made: take a spare.")
@click.option("--practice", is_flag=True, help="Take the zip's practice variant.")
def start(
    source: str, folder: Path, student: str | None, seed: int | None, late: bool, practice: bool
) -> None:
    """Write a handout into FOLDER. Work that is there is never overwritten.

    SOURCE is your instructor's zip, a spec file, or a name that `grade list` lists.
    """
    grader.start(source, folder, student=student, seed=seed, late=late, practice=practice)
    editable = [folder / "answers.txt", *sorted(folder.glob("*.py"))]
    say(
        f"1. Read  {folder / 'questions.html'}",
        f"2. Edit  {', '.join(map(str, editable))}",
        f"3. Run   grade submit {quoted(folder)}",
    )


@click.command()
@click.argument("folder", type=FOLDER)
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON, and nothing else.")
@click.option("--pack", is_flag=True, help="Also write submission.zip, the one file to hand in.")
def submit(folder: Path, as_json: bool, pack: bool) -> None:
    """Mark the answers in FOLDER, and write feedback.html there."""
    from grader.assignment.folder import FEEDBACK, PACKED
    from grader.assignment.submission import packed

    result = grader.submit(folder)
    if pack:
        (folder / PACKED).write_bytes(packed(folder))
    if as_json:
        click.echo(result.to_json())
    else:
        click.echo(summary(result, folder / FEEDBACK))
        say(*_next_steps(folder), *[f"Hand in:  {folder / PACKED}"] * pack)
    if any(part.status == "error" for part in result.parts):
        sys.exit(1)


def _next_steps(folder: Path) -> list[str]:
    from grader.assignment.folder import VARIANT
    from grader.assignment.variant import load_variant

    if not (source := load_variant(folder / VARIANT).source):
        return []
    return [
        "This was a check: nothing was handed in, and the marks that count come from your "
        "instructor.",
        f"To practise with full feedback: grade start {quoted(Path(f'{source}.zip'))} practice "
        "--practice",
    ]
