"""A result as the terminal shows it. Colour adds to the words, and never replaces them."""

import shutil
import textwrap
from collections.abc import Iterator
from pathlib import Path

import click

from grader.result import Part, Result, points

_COLOURS = {"correct": "green", "carried": "cyan", "wrong": "red", "unreadable": "yellow"}
_WIDEST = 100


def summary(result: Result, page: Path) -> str:
    width = max(60, min(_WIDEST, shutil.get_terminal_size().columns))
    id_width = max(len(part.id) for part in result.parts)
    lines = [click.style(printable(result.title), bold=True) + f" (variant {result.variant})", ""]
    for part in result.parts:
        lines += _part(part, id_width, width)
    for warning in result.warnings:
        lines += ["", *_wrapped(f"Warning: {warning}", 0, width)]
    if result.confinement is not None:
        lines += ["", f"Code ran under: {', '.join(result.confinement) or 'a time limit alone'}"]
    lines += ["", click.style(result.headline, bold=True), f"Feedback: {page}"]
    return "\n".join(lines)


def _part(part: Part, id_width: int, width: int) -> Iterator[str]:
    score = f"{'-' if part.score is None else points(part.score)}/{points(part.max_score)}"
    status = click.style(f"{part.status:<10}", fg=_COLOURS.get(part.status))
    head = f"  {part.id:<{id_width}}  {status} {score:>9}  "
    room = max(20, width - len(click.unstyle(head)))
    read_as = printable(" ".join((part.read_as or "").split()))
    yield (head + (read_as if len(read_as) <= room else read_as[: room - 3] + "...")).rstrip()
    if part.message:
        yield from _wrapped(part.message, 6, width)


def _wrapped(text: str, indent: int, width: int) -> list[str]:
    margin = " " * indent
    wrapper = textwrap.TextWrapper(width, initial_indent=margin, subsequent_indent=margin)
    return [line for paragraph in printable(text).split("\n") for line in wrapper.wrap(paragraph)]


def printable(text: str) -> str:
    """Without control characters, by which an answer could repaint the terminal."""
    return "".join(c if c.isprintable() or c == "\n" else "?" for c in text)
