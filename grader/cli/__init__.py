"""The `grade` command."""

import atexit
import gc
import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

import grader
from grader.cli.summary import printable, summary

_FOLDER = click.Path(file_okay=False, path_type=Path)


class _UnusableInput(click.ClickException):
    exit_code = 2


@contextmanager
def _reporting_bad_input() -> Iterator[None]:
    try:
        yield
    except grader.InputError as error:
        raise _UnusableInput(printable(str(error))) from None


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="mlp-grader")
def main() -> None:
    """Set and mark exercises on multi-layer perceptrons.

    \b
    grade start hw3 hw3/    write a handout
    grade submit hw3/       mark the answers in it
    """
    # A console that cannot show a student's σ must still show their marks.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    _spare_the_processor()


def _spare_the_processor() -> None:
    # Matrices this small gain nothing from threads, which spin while they wait.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # SymPy loads as many objects that never die. Searching them for garbage is a third of a run.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)


@main.command()
@click.argument("source")
@click.argument("folder", type=_FOLDER)
@click.option("--student", metavar="ID", help="Draw this student's own variant.")
@click.option("--seed", type=int, metavar="N", help="Draw the same variant each time.")
def start(source: str, folder: Path, student: str | None, seed: int | None) -> None:
    """Write a handout into FOLDER. Work that is there is never overwritten.

    SOURCE is a spec file, or a name that `grade list` lists.
    """
    with _reporting_bad_input():
        grader.start(source, folder, student=student, seed=seed)
    click.echo(f"1. Read  {folder / 'questions.html'}")
    editable = [folder / "answers.txt", *sorted(folder.glob("*.py"))]
    click.echo(f"2. Edit  {', '.join(map(str, editable))}")
    click.echo(f"3. Run   grade submit {_quoted(folder)}")


@main.command()
@click.argument("folder", type=_FOLDER)
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON, and nothing else.")
def submit(folder: Path, as_json: bool) -> None:
    """Mark the answers in FOLDER, and write feedback.html there."""
    with _reporting_bad_input():
        result = grader.submit(folder)
    click.echo(result.to_json() if as_json else summary(result, folder / "feedback.html"))
    if any(part.status == "error" for part in result.parts):
        sys.exit(1)


@main.command("list")
def list_bank() -> None:
    """List the exercises that come with the grader."""
    from grader.assignment.bank import SHELVES, titles

    for heading, shelf in SHELVES.items():
        click.secho(f"{heading}:", bold=True)
        for name, title in titles(shelf).items():
            click.echo(f"  {name:<29} {title}")


@main.command()
@click.argument("spec", type=click.Path(path_type=Path))
@click.option("--draws", type=click.IntRange(1, 10_000), default=20, help="Variants to try.")
def check(spec: Path, draws: int) -> None:
    """Check SPEC: its keys, that its answers earn full marks, and what its numbers hide."""
    from grader.assignment import checking

    with _reporting_bad_input():
        findings = checking.check(spec, draws)
    for finding in findings:
        variants = f"{finding.variants} variant{'s' * (finding.variants > 1)}"
        verdict = "the key fails" if finding.faults else f"the key earns 100% on {variants}"
        untried = "it has no key to try. Submit a solution of your own to test it"
        click.echo(f"{finding.question}: {verdict if finding.has_key else untried}")
        for heading, lines in (("Error", finding.faults), ("Warning", finding.warnings)):
            for line in lines:
                click.echo(printable(f"  {heading}: {line}"))
    if any(finding.faults for finding in findings):
        sys.exit(2)


@main.command()
def schema() -> None:
    """Print the JSON Schema of specs, for an editor."""
    from grader.assignment.schema import spec_schema

    click.echo(spec_schema(), nl=False)


def _quoted(folder: Path) -> str:
    # Double quotes are the ones that every shell takes.
    return f'"{folder}"' if " " in str(folder) else str(folder)
