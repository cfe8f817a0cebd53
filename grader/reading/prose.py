"""Where words stand beside maths: which are only a remark, and which change the answer."""

from collections.abc import Sequence

from grader.reading.cursor import Cursor
from grader.reading.tokens import OPENING, Token
from grader.reading.tree import COMPARISONS


def _words(text: str) -> tuple[str, ...]:
    return tuple(text.split())


# Before the answer, these change nothing: "it is about 0.73", "a 4 x 3 matrix".
FILLERS = _words(
    "about approx approximately roughly around exactly just simply always constant ~ i we think "
    "it it's its there the a an of shape size dimension dimensions length vector matrix row column "
    "answer total in will would should must be"
)
LINKS = _words("= is are equals has have gives get got : ->")
CONCLUDES = _words("so therefore thus hence then giving finally ->")
DEFINES = _words("where with let using if")
HEDGES = _words("or maybe perhaps possibly probably alternatively either could might actually vs")
# After the answer, these start a remark that may hold maths of its own.
EXPLAINS = _words(
    "because since as by from using via due after to with without not which but note except "
    "for at when if unless rounded excluding including counting the ie -- // % ! ? ..."
)
# A remark that starts so, and names a range, is a piece of the answer that was not understood.
QUALIFIES = _words("but except unless only if when for otherwise else and until")
# Beside a value these alter it, so the value alone is not what was meant.
ALTERS = _words(
    "hundred thousand million billion k m doubled halved negated inverted twice half less more "
    "fewer wrong incorrect negative positive factorial percent otherwise else prime"
)
_OPERATORS = ("+", "-", "*", "/", "×", "^", "⊙", "@")


def is_prose(tokens: Sequence[Token], i: int) -> bool:
    """Whether token i is a word, and not a misspelt function or an undefined variable."""
    token = tokens[i]
    if token.sort != "word" or (len(token.text) == 1 and token.text not in "ai"):
        return False
    before = tokens[i - 1] if i else None
    after = tokens[i + 1] if i + 1 < len(tokens) else None
    if before and before.text in _OPERATORS and (i < 2 or tokens[i - 2].sort != "word"):
        return False
    if after is None:
        return True
    is_called = after.text in OPENING and not after.spaced
    is_hyphenated = after.text == "-" and not after.spaced and len(token.text) > 2
    return not is_called and (after.text not in _OPERATORS or is_hyphenated)


def at_aside(cursor: Cursor) -> bool:
    """Whether the bracket here holds a remark, such as (by the chain rule), and not a factor."""
    if not cursor.at("(", "[") or not (cursor.peek().spaced or cursor.peek(1).sort == "word"):
        return False
    inside = cursor.bracket()
    defines = cursor.peek(1).text != cursor.variable and cursor.peek(2).text == "="
    if cursor.peek(1).text in ("=", "~", "undefined") or defines:
        return True
    if not cursor.variable:
        return any(token.sort == "word" for token in inside)
    if _is_cases(inside):
        return False
    return any(is_prose(inside, i) and len(token.text) > 1 for i, token in enumerate(inside)) and (
        cursor.peek(len(inside)).text not in _OPERATORS
    )


def _is_cases(inside: Sequence[Token]) -> bool:
    """(1 if z > 0 else 0) has words, but is a factor."""
    return (
        inside[1:2] != []
        and inside[1].sort != "word"
        and any(token.text in ("<", "<=", ">", ">=") for token in inside)
    )


def at_dash(cursor: Cursor) -> bool:
    """Whether the minus sign here is a dash before a remark."""
    first, second = cursor.peek(1), cursor.peek(2)
    is_spaced = cursor.at("-") and cursor.peek().spaced and first.spaced
    if not is_spaced or (first.sort != "word" and first.text != "undefined"):
        return False
    if not cursor.variable:
        return second.text not in (*_OPERATORS, "(")
    return (
        second.sort != "symbol"
        and len(first.text) > 1
        and second.text not in (*DEFINES, "else", "for", "when", "otherwise")
    )


def at_phrase(cursor: Cursor) -> bool:
    """Whether a name here starts a phrase, as in "0.73 sigmoid output"."""
    return (
        cursor.peek().spaced
        and cursor.peek().sort == "function"
        and not cursor.variable
        and (cursor.peek(1).sort == "word" or cursor.peek(1).text in ("", "\n"))
    )


def mentions_a_range(tokens: Sequence[Token]) -> bool:
    ranges = {*COMPARISONS, "negative", "positive", "between", "large", "small"} - {"==", "!="}
    return any(token.text in ranges for token in tokens)


def is_about_a_kink(tokens: Sequence[Token]) -> bool:
    """As in "at z = 0 take 0 or 1", which is no hedge because that value never counts."""
    texts = " ".join(token.text for token in tokens)
    return any(phrase in texts for phrase in ("at 0", "z = 0", "z == 0", "( 0 )", "kink", "origin"))


def is_unread_piece(remark: Sequence[Token]) -> bool:
    """Whether what looks like a remark is a piece of a piecewise answer, or the stump of one."""
    has_else = any(token.text in ("else", "otherwise") for token in remark)
    return len(remark) == 1 or has_else or mentions_a_range(remark)
