"""Rewrite text by a table of patterns."""

import re
from collections.abc import Callable, Sequence

Respelling = tuple[str, str | Callable[[re.Match[str]], str]]

_BLANKS = re.compile(r"\s{2,}")


def respell(text: str, respellings: Sequence[Respelling]) -> str:
    for pattern, replacement in respellings:
        # Long runs of blanks would make some of the patterns slow, and never carry meaning.
        text = re.sub(pattern, replacement, _BLANKS.sub(_one_blank, text))
    return text


def _one_blank(blanks: re.Match[str]) -> str:
    return "\n" if "\n" in blanks[0] else " "
