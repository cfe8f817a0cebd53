"""Functions given piece by piece: "1 if z > 0, 0 otherwise", and the many ways to say it."""

from dataclasses import replace

from grader.errors import Unreadable
from grader.reading import grammar
from grader.reading.cursor import Cursor
from grader.reading.tokens import CLOSING, OPENING
from grader.reading.tree import COMPARISONS, Name, Tree, apply, is_condition, number, operands_of
from grader.reading.vocabulary import SEVERAL

_IF = ("if", "when", "whenever", "for", "where", "at", "on")
_OTHERWISE = ("otherwise", "else")
_BETWEEN_PIECES = (",", ";", "\n", ".", "and", "or", "but", "while", "whereas")
_BEFORE_VALUE = (",", ":", "->", "then", "\n", "it", "it's", "is", "the", "derivative", "=")
_SIGN_WORDS = {
    **{"positive": ">", "negative": "<", "nonnegative": ">=", "nonpositive": "<="},
    **{"nonzero": "!=", "0": "=="},
}
_NOUNS = ("input", "inputs", "value", "values", "number", "numbers", "of")

_ANY_OTHER = Name("otherwise")
Piece = tuple[Tree, Tree]  # a value and its condition


def cases_or_value(cursor: Cursor, commas_join: bool) -> Tree:
    """With `commas_join`, "1, z > 0" is a piece; among a function's operands it is not."""
    if not cursor.variable:
        return grammar.logic(cursor)
    first = cursor.attempt(_guard_first)
    if first is None:
        value = grammar.logic(cursor)
        first = cursor.attempt(lambda c: _complete(c, value, commas_join))
        if first is None:
            return value
    found = [first]
    while piece := cursor.attempt(lambda c: _next_piece(c, commas_join)):
        found.append(piece)
    fallbacks = [value for value, condition in found if condition == _ANY_OTHER]
    guarded = [part for piece in found if piece[1] != _ANY_OTHER for part in piece]
    if len(fallbacks) > 1 or not guarded:
        raise Unreadable("“otherwise” needs a condition beside it, and can be used only once.")
    return apply("cases", *guarded, *fallbacks)


def _next_piece(cursor: Cursor, commas_join: bool) -> Piece | None:
    cursor.skip(*_BETWEEN_PIECES)
    if cursor.take(*_OTHERWISE):
        cursor.skip(*_BEFORE_VALUE)
        _pass_working(cursor)
        if piece := cursor.attempt(_guard_first):
            return piece
        value = grammar.logic(cursor)
        # Python's "a if c else b if d else e" goes on, but not across a comma.
        guard = cursor.attempt(_guard) if cursor.at("if") else None
        return value, guard or _ANY_OTHER
    if piece := cursor.attempt(_guard_first):
        return piece
    _pass_working(cursor)
    return _complete(cursor, grammar.logic(cursor), commas_join)


def _guard_first(cursor: Cursor) -> Piece | None:
    """if z > 0 then 1"""
    if not cursor.take(*_IF) or (cursor.at("(") and any(t.text == "," for t in cursor.bracket())):
        return None
    guard = condition(cursor)
    cursor.skip(*_BEFORE_VALUE)
    _pass_working(cursor)
    return grammar.logic(cursor), guard


def _complete(cursor: Cursor, start: Tree, commas_join: bool) -> Piece | None:
    """The rest of a piece whose first expression has been read."""
    if is_condition(start) and cursor.take(":", "->"):
        _pass_working(cursor)
        return grammar.logic(cursor), start
    if commas_join and cursor.take(",", "&", ":") and not cursor.at(*_IF, *_OTHERWISE):
        return start, condition(cursor)
    guard = _guard(cursor)
    return (start, guard) if guard else None


def _guard(cursor: Cursor) -> Tree | None:
    if at_bracketed_guard(cursor):
        cursor.next()
        guard = _guard(cursor) or condition(cursor)
        cursor.expect(")")
        return guard
    if cursor.take(*_OTHERWISE):
        # In "0, otherwise 1" the word belongs to the 1.
        follows = cursor.peek().sort in ("number", "name", "function") and not cursor.at(
            "undefined"
        )
        return None if follows else _ANY_OTHER
    keyword = cursor.take(*_IF)
    if keyword is None:
        return None
    # "where s = ..." defines s; only the variable itself is tested with a plain "=".
    if keyword == "where" and not cursor.at(cursor.variable or ""):
        return condition(cursor) if cursor.peek(1).text in COMPARISONS else None
    return condition(cursor)


def at_bracketed_guard(cursor: Cursor) -> bool:
    """Whether "(z > 0)" is a piece's condition, as in "1 (z > 0), 0 (z < 0)", or a factor."""
    if not (cursor.variable and cursor.at("(") and cursor.peek().spaced):
        return False
    if cursor.peek(1).text in ("if", "when", "for", *_OTHERWISE):
        return any(token.text in (*COMPARISONS, *_OTHERWISE) for token in cursor.bracket())
    if cursor.peek(2).text not in COMPARISONS:
        return False
    # It is a condition if there are several such brackets, and each ends a piece.
    tests = [
        ahead
        for ahead in range(-cursor.position, len(cursor.tokens) - cursor.position)
        if cursor.peek(ahead).text == "(" and cursor.peek(ahead + 2).text in COMPARISONS
    ]
    ends = {cursor.peek(ahead + 5).text for ahead in tests}
    return len(tests) > 1 and ends <= {*_BETWEEN_PIECES, "}", "", "with", "where"}


def _pass_working(cursor: Cursor) -> None:
    """Pass what leads up to a piece's value: "f'(z) =", or "d/dz (z) ="."""
    while cursor.attempt(_link):
        pass


def _link(cursor: Cursor) -> str | None:
    if cursor.at(cursor.variable or "", *cursor.indices) and cursor.peek(1).text == "=":
        return None  # a condition
    stops = ("=", ":", "", "with", *_BETWEEN_PIECES, *_IF, *_OTHERWISE, *COMPARISONS, *CLOSING)
    while not cursor.at(*stops):
        cursor.pass_over()
    return cursor.take("=")


def condition(cursor: Cursor) -> Tree:
    # A blank ends a condition, so that "if z > 0 e^z" does not multiply.
    with cursor.nested(replace(cursor.style, blanks_separate=True)):
        tree = _simple_condition(cursor)
        while further := cursor.attempt(_further_condition):
            connective, other = further
            tree = apply("or" if _exclusive(tree, other) else connective, tree, other)
    return tree


def _exclusive(first: Tree, second: Tree) -> bool:
    """In "0 for z < 0 and z > 0", "and" lists two ranges."""
    return any(
        (sides := operands_of(one, "<", "<=")) and sides == operands_of(other, ">", ">=")
        for one, other in ((first, second), (second, first))
    )


def _further_condition(cursor: Cursor) -> tuple[str, Tree] | None:
    connective = cursor.take("and", "&", "or", "|")
    if connective is None or cursor.at("0"):  # "and 0 when z < 0" starts the next piece
        return None
    return ("and" if connective in ("and", "&") else "or"), _simple_condition(cursor)


def _simple_condition(cursor: Cursor) -> Tree:
    cursor.skip("all", "any", "every", "the")
    if cursor.take("not"):
        with cursor.nested():
            return apply("not", _simple_condition(cursor))
    tree = cursor.attempt(_comparison) or cursor.attempt(_in_words)
    if tree is None:
        raise Unreadable("A condition such as z > 0 is missing or unfinished.")
    return tree


def _comparison(cursor: Cursor) -> Tree | None:
    # In "1 - y^2, y = tanh(z)" the comma is followed by a definition.
    # In "0 for z < 0 and f'(z) = 1 for z > 0" the "and" is followed by the next piece.
    is_label = cursor.peek().sort in ("name", "function")
    is_label = is_label and cursor.peek(-1).text not in ("if", "when")
    may_equate = not is_label or cursor.at(cursor.variable or "", "abs", *cursor.indices)
    tree = grammar.comparison(cursor, also=("=",) if may_equate else ())
    return tree if is_condition(tree) else None


def _in_words(cursor: Cursor) -> Tree | None:
    """z is positive; negative inputs; z in (0, inf)"""
    variable = cursor.variable or ""
    if variable in ("", SEVERAL):
        return None
    cursor.skip(variable, "it", "it's", "is", "in", "strictly", *_NOUNS)
    if cursor.at("(", "["):
        return _interval(cursor)
    negated = cursor.take("not")
    word = cursor.take(*_SIGN_WORDS)
    if word is None or cursor.at(*COMPARISONS):
        return None
    cursor.skip(variable, *_NOUNS)
    tree = apply(_SIGN_WORDS[word], Name(variable), number(0))
    return apply("not", tree) if negated else tree


def _interval(cursor: Cursor) -> Tree:
    cursor.expect("(", "[")
    low = grammar.summation(cursor)
    cursor.expect(",")
    high = grammar.summation(cursor)
    cursor.expect(")", "]")
    variable = Name(cursor.variable or "")
    return apply("and", apply("<", low, variable), apply("<", variable, high))


def wrapped_condition(cursor: Cursor) -> Tree:
    """A condition inside one bracket or more: {z > 0}, {[z > 0]}, {(0, inf)}."""
    cursor.expect(*OPENING)
    with cursor.nested():
        tree = cursor.attempt(wrapped_condition) or condition(cursor)
    cursor.expect(*CLOSING)
    return tree
