"""Answers that are numbers, vectors or matrices, perhaps with some arithmetic left in."""

import re
from contextlib import suppress

import numpy as np
from numpy.typing import NDArray

from grader.errors import Unreadable
from grader.reading import grammar, limits, lists, working
from grader.reading.cursor import RESTATES, Style
from grader.reading.evaluate import Budget, Evaluation, TooLarge, Undefined
from grader.reading.readings import Form, checked_plain, readings
from grader.reading.tallies import totalled
from grader.reading.tree import Apply, Tree, names_in, operands_of
from grader.reading.vocabulary import Vocabulary
from reference.activations import ACTIVATIONS
from reference.arrays import Array

_STYLES = (Style(), Style(blanks_separate=True), Style(products_bind=True))
_DIGITS = 50


def read_numbers(text: str, name: str, *, many: bool, whole: bool = False) -> list[Array]:
    """With `many`, a list needs no brackets. `name` is the left side that may be restated."""
    form = Form(
        lists.entries if many else grammar.summation,
        array_of,
        lambda first, second: np.array_equal(first.squeeze(), second.squeeze()),
        Vocabulary(subjects=frozenset({name.lower()})),
        _STYLES,
        fits=lambda tree: ("list" in names_in(tree)) == many,
        whole=whole,
    )
    # Dots after a decimal say only that it goes on.
    text = re.sub(r"(\.\d+) ?(?:\.\.\.|\b[lc]?dots\b)", r"\1", checked_plain(text))
    text = working.without_labels(text)
    if whole:
        text = totalled(text)
    text = working.in_rows(text) if many else working.last_word(text, whole)
    # Lines of working in single numbers, and then the vector that they lead to.
    text = re.sub(r"^(?:[^\n\[]*=[^\n\[=]*\d\n)+(?=\[.*\]\.?$)", "", text) if many else text
    gathered = _gathered(text) if many else None
    if gathered is None:
        return readings(text, form)
    with suppress(Unreadable):
        if vectors := [array for array in readings(text, form) if array.size > 1]:
            return vectors
    entries = [read_numbers(entry, name, many=False)[0] for entry in gathered]
    if any(entry.size > 1 for entry in entries):
        raise Unreadable("Give the entries in one pair of brackets, such as [1, 2].")
    return [np.array([entry.item() for entry in entries])]


_LABEL = re.compile(r"(?:^|[\n;,]|\band) *((?!and )[^\W\d][^\n=:,;+*/]{0,24}?) ?[=:]")


def _gathered(text: str) -> list[str] | None:
    """The entries of a vector that is given one by one, as in "p1 = 0.4, p2 = 0.6"."""
    _, *pieces = _LABEL.split(text)
    families: dict[str, dict[tuple[int, ...], str]] = {}
    for label, entry in zip(pieces[::2], pieces[1::2], strict=True):
        index = tuple(map(int, re.findall(r"\d+", label)))
        family = families.setdefault(re.sub(r"\d+", "0", label).lower(), {})
        if family.setdefault(index, entry) != entry:
            return None
    # Earlier families are working: exponentials, say, before the probabilities.
    last = next((family for family in reversed(families.values()) if len(family) > 1), None)
    return [last[index] for index in sorted(last)] if last else None


def array_of(tree: Tree) -> Array:
    if names_in(tree) & set(ACTIVATIONS):
        raise Unreadable(RESTATES)
    try:
        exact = _entries(tree, Evaluation(_DIGITS, Budget()))
    except Undefined:
        raise Unreadable("This has no value: check for a division by 0 or a bad log.") from None
    if not all(abs(entry) < 10**limits.NUMBER_DIGITS for entry in exact.flat):
        raise TooLarge
    return exact.astype(np.float64)


def _entries(tree: Tree, evaluation: Evaluation) -> NDArray[np.object_]:
    if not isinstance(tree, Apply) or not names_in(tree) & {"list", "transpose"}:
        return np.array(evaluation.value(tree, {}), dtype=object)
    operands = [_entries(operand, evaluation) for operand in tree.operands]
    if operands_of(tree, "list"):
        if len({operand.shape for operand in operands}) > 1:
            raise Unreadable("The rows do not all have the same number of entries.")
        if operands[0].ndim > 2:
            raise Unreadable("The brackets are nested deeper than a matrix needs.")
        return np.stack(operands)
    if tree.head == "transpose":
        return operands[0].T
    several = [operand for operand in operands if operand.size > 1]
    adds = tree.head in ("+", "-") and len({operand.shape for operand in operands}) == 1
    scales = tree.head in ("*", "neg") or (tree.head == "/" and operands[1].size == 1)
    if several and not (adds or (scales and len(several) == 1)):
        raise Unreadable(RESTATES)
    entrywise = np.frompyfunc(lambda *xs: evaluation.applied(tree.head, list(xs)), len(operands), 1)
    return np.array(entrywise(*operands), dtype=object)
