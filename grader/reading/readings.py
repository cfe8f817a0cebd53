"""Every sensible reading of one typed answer.

Typed maths can be ambiguous: [1 -2] has one entry or two, and 1,234 is near 1 or near 1000.
The reader does not guess. It returns each reading, and the marker takes the one that fits.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Generic, TypeVar

from grader.errors import PastLimit, Unreadable
from grader.reading import limits, prose
from grader.reading.conclusion import HEDGE, conclusion
from grader.reading.cursor import Style
from grader.reading.lexicon import cursor_for
from grader.reading.names import with_plain_names
from grader.reading.statements import Parse, statements
from grader.reading.tree import Tree
from grader.reading.vocabulary import FUNCTIONS, Vocabulary

V = TypeVar("V")


@dataclass(frozen=True)
class Form(Generic[V]):
    """How to read one sort of answer."""

    parse: Parse
    value_of: Callable[[Tree], V]
    agree: Callable[[V, V], bool]
    vocabulary: Vocabulary
    styles: Sequence[Style]
    fits: Callable[[Tree], bool] = lambda tree: True
    whole: bool = False  # whether numbers are known to have no decimals


def readings(text: str, form: Form[V]) -> list[V]:
    """The likeliest first. Raises `Unreadable` if there is none."""
    values: list[V] = []
    failures: list[Unreadable] = []
    seen: list[list[Tree]] = []
    text = _with_times_signs(checked_plain(text, form.vocabulary), form.vocabulary)
    for spelt in dict.fromkeys([*_number_spellings(text, form.whole), *_other_senses(text, form)]):
        start = cursor_for(spelt, form.vocabulary, form.styles[0])
        for style in form.styles:
            try:
                found = list(statements(replace(start, style=style), form.parse))
                trees = conclusion(found, form.vocabulary, form.fits)
                if trees not in seen:
                    seen.append(trees)
                    values.append(_agreed_value(trees, form))
            except PastLimit:
                raise
            except Unreadable as failure:
                failures.append(failure)
    if not values:
        raise failures[0]
    return values


def checked_plain(text: str, vocabulary: Vocabulary | None = None) -> str:
    if len(text) > limits.ANSWER_CHARACTERS:
        raise PastLimit(f"An answer may have at most {limits.ANSWER_CHARACTERS:,} characters.")
    spelt = with_plain_names(text, vocabulary or Vocabulary()).strip()
    if _HEDGE_IN_WORDS.search(spelt):
        raise Unreadable(HEDGE)
    return spelt


_HEDGE_IN_WORDS = re.compile(
    r"(?i)\bor(?: (?:maybe|perhaps|the|its|it's))* ?"
    r"(?:other way|vice versa|reverse|opposite|negative[.)?]?$|swapped|flipped|\^T)"
)


def _agreed_value(trees: list[Tree], form: Form[V]) -> V:
    if len(set(trees)) > limits.REPEATS:
        raise Unreadable(HEDGE)
    value, *rivals = map(form.value_of, dict.fromkeys(trees))
    if not all(form.agree(value, rival) for rival in rivals):
        raise Unreadable(HEDGE)
    return value


def _with_times_signs(text: str, vocabulary: Vocabulary) -> str:
    """The letter x multiplies, unless it may be standing in for the variable."""
    variable = vocabulary.variable
    if vocabulary.names:
        return text
    if variable is None:
        return re.sub(r"(?<=[\d)}]) ?[xX] ?(?=[-\d(\[{])|(?<=\w) [xX] (?=\d)", "×", text)
    if variable != "x" and variable in text.rpartition("=")[2]:
        return re.sub(r"(?<=[\w)\]]) x (?=[\w(\[])|(?<=\))x(?=\()", "×", text)
    return text


def _other_senses(text: str, form: Form[V]) -> Iterator[str]:
    """What a few marks may mean besides: (sigmoid) as a remark, 3 1/2, and letters for signs."""
    ending = re.fullmatch(r"(?s)(.*[\w)\]]) \(([^()]+)\)\.?", text)
    if ending and _may_be_a_remark(ending[2], form.vocabulary):
        yield ending[1]
    yield re.sub(r"(?<![\w./^])(\d+) ([1-9])/([2-9])(?![\w./^])", _mixed, text)
    if form.vocabulary.has_arrays:
        for letter, sign in (("x", "×"), ("o", "⊙")):
            yield re.sub(rf"(?<=[\w)†']) {letter} (?=[\w(])", f" {sign} ", text)


def _may_be_a_remark(inside: str, vocabulary: Vocabulary) -> bool:
    """Though it reads as maths: a function's name, words about one, or a check on a number."""
    words = re.findall(r"[a-z_]+", inside.lower())
    if not {*words}.isdisjoint((*prose.HEDGES, *prose.ALTERS, *prose.QUALIFIES, "not")):
        return False
    if re.search(r"\d", inside):
        return not vocabulary.variable and bool(re.search("[<>]", inside))
    if re.fullmatch(r"\w{4,}", inside):
        return words[0] in FUNCTIONS and inside != "sigma" if words else False
    return "=" not in inside and any(len(word) > 5 and word not in FUNCTIONS for word in words)


def _mixed(number: re.Match[str]) -> str:
    return f"({number[1]}+{number[2]}/{number[3]})" if number[2] < number[3] else number[0]


def _number_spellings(text: str, whole: bool) -> Iterator[str]:
    """The text as it is, with its commas as decimal points, and with digits in groups."""
    marks = r"[,.' _]" if whole else r"[,'_]"
    grouped = re.sub(
        rf"(?<![\d.,])[1-9]\d{{0,2}}({marks})(\d\d\1)*\d{{3}}(\1\d{{3}})*(?!\d)",
        lambda digits: digits[0].replace(digits[1], ""),
        text,
    )
    decimal = re.sub(r"(?<![\d.])(?<!\d,)(\d+),(\d+)(?!\d|[.,]\d)", r"\1.\2", text)
    yield from dict.fromkeys([grouped, text, decimal] if whole else [text, decimal, grouped])
