"""Questions as their page shows them. A student opens it many times, so they are kept."""

from collections.abc import Mapping
from dataclasses import dataclass

from cachetools import LRUCache, cached
from markupsafe import Markup

from grader.assignment import pages
from grader.assignment.pool import digest, encode
from grader.assignment.shown import Shown
from grader.assignment.typesetting import inline_markdown

_CHARACTERS = 50_000_000  # enough for a few thousand students
_OVERHEAD = 2_000


@dataclass(frozen=True)
class Blank:
    label: Markup
    form: str
    fields: Mapping[str, str]  # the form of each, if it takes several
    is_prose: bool


@dataclass(frozen=True)
class Wording:
    statement: Markup
    blanks: Mapping[str, Blank]  # by step
    tolerances: list[str]


@cached(
    LRUCache(_CHARACTERS, lambda wording: len(wording.statement) + _OVERHEAD),
    key=lambda shown: (digest(encode(shown.question)), shown.hinted),
)
def wording(shown: Shown) -> Wording:
    blanks = {part.step: _blank(shown, part.step) for part in shown.question.parts}
    return Wording(pages.macros("statement.html").statement(shown), blanks, shown.tolerances)


def _blank(shown: Shown, step: str) -> Blank:
    answer = shown.sheet[step].answer
    fields = {name: each.form for name, each in answer.fields.items()}
    return Blank(inline_markdown(shown.label(step)), answer.form, fields, answer.awaits_a_person)
