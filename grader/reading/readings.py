"""Every sensible reading of one typed answer.

Typed maths can be ambiguous: [1 -2] has one entry or two, and 1,234 is near 1 or near 1000.
The reader does not guess. It returns each reading, and the marker takes the one that fits.
"""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Generic, TypeVar

from grader.errors import PastLimit, Unreadable
from grader.reading import limits
from grader.reading.conclusion import HEDGE, conclusion
from grader.reading.cursor import Cursor, Style
from grader.reading.names import with_plain_names
from grader.reading.statements import Parse, statements
from grader.reading.tokens import Token, tokenize
from grader.reading.tree import Tree
from grader.reading.vocabulary import ARRAY_FUNCTIONS, CONSTANTS, FUNCTIONS, Vocabulary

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
    for spelt in _number_spellings(text, form.whole):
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


_I = re.compile(r"[-+*@⊙] ?I\b|\bI ?[-+*@⊙]")  # the identity matrix, and not the student


def cursor_for(text: str, vocabulary: Vocabulary, style: Style) -> Cursor:
    indices = _index_letters(text, vocabulary) if vocabulary.has_arrays else frozenset()
    own = {
        **(
            {"x": Token("symbol", "×", "x")}
            if vocabulary.names and vocabulary.variable != "z"
            else {}
        ),
        **(
            {"I": Token("function", "ind", "I")}
            if vocabulary.has_arrays and _I.search(text)
            else {}
        ),
        **{letter: Token("name", letter, letter) for letter in indices},
        **{alias: Token("name", name, alias) for alias, name in vocabulary.aliases.items()},
        **{name: Token("name", name, name) for name in vocabulary.names},
    }
    defined = _declared(text, vocabulary)
    exact = {*own, *(n for n, token in defined.items() if token.sort == "name" and own)}
    return Cursor(tokenize(text, {**defined, **own}, exact), style, vocabulary, indices)


def _index_letters(text: str, vocabulary: Vocabulary) -> frozenset[str]:
    """The letters of subscripts. Those that the question has no other use for will do."""
    for name in sorted([*vocabulary.names, *vocabulary.aliases], key=len, reverse=True):
        text = text.replace(name, "N") if len(name) > 1 else text
    found = re.findall(
        r"_ ?[{(]([\w, :]{1,12})[=})]|_([a-z]{1,2}(?:,[a-z])?)|\[([\w, :]{1,9})\]", text
    )
    letters = {letter for groups in found for letter in re.findall("[a-z]", "".join(groups))}
    return frozenset(letters - {*vocabulary.names, *vocabulary.aliases, *vocabulary.functions})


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


_DEFINED = re.compile(
    r"(?<![\w^'/])([^\W\d]\w*'?) ?(\(\w\))? ?=(?![=<>])"
    r"|\b(?:[wW]here|[lL]et|and|with) (\w)(\(\w\))? (?:is|be)\b"
)


def _declared(text: str, vocabulary: Vocabulary) -> Mapping[str, Token]:
    """The names that the question declares, and those that the answer defines for itself."""
    variable = vocabulary.variable
    unspecified = [name + prime for name in vocabulary.functions for prime in ("", "'")]
    functions = {name: name for name in (*unspecified, *vocabulary.definitions)}
    if vocabulary.has_arrays:
        functions = {**ARRAY_FUNCTIONS, **functions}
    declared = {typed: Token("function", name, typed) for typed, name in functions.items()}
    for name, definition in vocabulary.definitions.items():
        if not definition.parameter:
            declared[name] = Token("name", name, name)
    for match in _DEFINED.finditer(text):
        name, has_parameter = match[1] or match[3], match[2] or match[4]
        is_called = re.search(rf"\b{re.escape(name)} ?[(^]", text)
        is_ours = name in CONSTANTS or (len(name) > 1 and name.lower() in FUNCTIONS and is_called)
        is_ours = (
            is_ours
            or (name in functions and vocabulary.has_arrays)
            or ("_" in name and _is_entry(name, vocabulary))
        )
        if text.count(name) > 1 and not is_ours and name.lower() not in _NEVER_NAMES:
            standard = FUNCTIONS.get(name[:-1], name[:-1]) + "'" if name[-1] == "'" else name
            declared[name] = Token("function" if has_parameter else "name", standard, name)
    if variable:
        declared[variable] = Token("name", variable, variable)
        if variable == "z":
            declared["x"] = Token("name", variable, "x")
    return declared


def _is_entry(name: str, vocabulary: Vocabulary) -> bool:
    stem = name.rpartition("_")[0]
    return vocabulary.has_arrays and stem in (*vocabulary.names, *vocabulary.aliases, "sum")


_NEVER_NAMES = ("answer", "total", "result", "ans", "axis", "dim", "keepdims", "keepdim")
