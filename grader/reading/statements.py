"""Divide an answer into statements (working, definitions, rivals), passing over remarks."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from grader.errors import PastLimit, Unreadable
from grader.reading import limits, prose
from grader.reading.cursor import TOO_INVOLVED, Cursor
from grader.reading.tokens import CLOSING, Token
from grader.reading.tree import Tree

Parse = Callable[[Cursor], Tree]

_SEPARATORS = (",", ";", ".", ":", "\n", "and")
_ENDS = ("", ",", ";", ".", "\n", *CLOSING)
_TURNS = (*prose.CONCLUDES, *prose.HEDGES, *prose.DEFINES, *prose.EXPLAINS)


class Role(Enum):
    PLAIN = auto()
    CONCLUSION = auto()  # so ...
    DEFINITION = auto()  # where ...
    RIVAL = auto()  # or ...


@dataclass(frozen=True)
class Link:
    tokens: Sequence[Token]
    value: Tree | Unreadable


@dataclass(frozen=True)
class Statement:
    """Links joined by "=" or a word for it. Only the last needs to be readable."""

    role: Role
    links: tuple[Link, ...]

    @property
    def left_side(self) -> Sequence[Token]:
        return self.links[0].tokens if len(self.links) > 1 else ()

    @property
    def value(self) -> Tree | Unreadable:
        return self.links[-1].value


def statements(cursor: Cursor, parse: Parse) -> Iterator[Statement]:
    answered, role = False, Role.PLAIN
    while True:
        cursor.skip(*_SEPARATORS, *(CLOSING if answered else ()))
        if cursor.at(""):
            return
        if answered and prose.at_aside(cursor):
            cursor.next()
        role = _role(cursor, answered, previous=role)
        if answered and role in (Role.PLAIN, Role.CONCLUSION) and _at_remark(cursor):
            _pass_remark(cursor)
            continue
        start = cursor.position
        statement = Statement(role, tuple(_links(cursor, parse)))
        if cursor.position == start:
            cursor.next()
        answered |= role is not Role.DEFINITION and not isinstance(statement.value, Unreadable)
        yield statement


def _role(cursor: Cursor, answered: bool, previous: Role) -> Role:
    """Read the words that open a statement."""
    if cursor.attempt(_opens_definition):
        return Role.DEFINITION
    on_same_line = cursor.peek(-1).text in (",", "and")
    if previous is Role.DEFINITION and on_same_line and _at_definition(cursor):
        return Role.DEFINITION
    if cursor.attempt(_opens_rival):
        return Role.RIVAL
    if cursor.take(*prose.CONCLUDES):
        cursor.take(",")
        return Role.CONCLUSION
    if not answered:
        cursor.skip("ie", "either", "maybe", "probably", "perhaps")
    return Role.PLAIN


def _opens_definition(cursor: Cursor) -> bool | None:
    if not cursor.take(*prose.DEFINES):
        return None
    cursor.skip(":", "\n")
    return _at_definition(cursor) or None


def _at_definition(cursor: Cursor) -> bool:
    after_name = cursor.peek(4 if cursor.peek(1).text == "(" else 1)
    is_name = cursor.peek().sort in ("name", "function") and not cursor.at(
        cursor.variable or "", *cursor.indices
    )
    return is_name and after_name.text in ("=", "is", "be")


def _opens_rival(cursor: Cursor) -> bool | None:
    """ "or maybe 4", but not "or so I think"."""
    if not cursor.position or not cursor.take(*prose.HEDGES):
        return None
    cursor.skip(
        *prose.HEDGES, *prose.FILLERS, "is", "also", "else", "even", "rather", ",", ":", "."
    )
    at_maths = cursor.peek().sort in ("number", "name", "function") or cursor.at(*"([{-|")
    return at_maths or None


def _at_remark(cursor: Cursor) -> bool:
    token, following = cursor.peek(), cursor.peek(1)
    if announces(_rest_of_line(cursor)):
        return False
    turns = prose.HEDGES if cursor.peek(-1).text == "(" and not cursor.variable else _TURNS
    if token.sort == "function" and following.sort == "word" and following.spaced:
        return following.text not in (*_TURNS, *prose.LINKS)  # Heaviside step function
    if token.sort == "number" and following.sort == "word" and following.text not in turns:
        # "3 layers, 2 hidden" counts something else; "3 layers, 4 layers" does not.
        return all(following.text != t.text for t in cursor.tokens[: cursor.position])
    if cursor.variable and prose.is_about_a_kink(rest := _rest_of_line(cursor)):
        return not prose.mentions_a_range(rest) or token.sort == "word"
    if token.sort == "word":
        return following.text not in ("=", "'") and not (token.text[-1] == "'" or token.text == "d")
    return cursor.at(*prose.EXPLAINS, "=", "~", "undefined") or prose.at_dash(cursor)


def announces(tokens: Sequence[Token]) -> bool:
    """Whether these words open the final answer: "total = 26", "so the answer is 3"."""
    for i, token in enumerate(tokens[:4]):
        if token.text in ("answer", "total", "result", "ans"):
            rest = tokens[i + 1 : i + 2]
            return bool(rest) and (rest[0].text in prose.LINKS or rest[0].sort == "number")
        if token.text not in ("the", "my", "final", "in"):
            break
    return False


def _rest_of_line(cursor: Cursor) -> Sequence[Token]:
    end = cursor.position
    while end < len(cursor.tokens) and cursor.tokens[end].text != "\n":
        end += 1
    return cursor.tokens[cursor.position : end]


def _pass_remark(cursor: Cursor) -> None:
    """Move to the end of a remark, or to a definition, a rival or a new answer within it."""
    remark = _rest_of_line(cursor)
    is_qualified = cursor.at(*prose.QUALIFIES) or cursor.peek(1).text in ("otherwise", "else")
    if cursor.variable and is_qualified and prose.is_unread_piece(remark):
        raise Unreadable(
            f"The part from “{cursor.peek().typed}” on could not be read. "
            "Write pieces like this: 1 if z > 0, 0 otherwise."
        )
    start, depth, may_hedge = cursor.position, 0, not prose.is_about_a_kink(remark)
    while not cursor.at("", "\n") and (
        depth or not cursor.at(*CLOSING) or cursor.position == start
    ):
        depth += cursor.at(*"([{") - cursor.at(*CLOSING)
        after_stop = cursor.next().text in (".", ",", ";", "so")
        here = cursor.position
        hedges = cursor.attempt(_opens_rival) if may_hedge else None
        if hedges or cursor.attempt(_opens_definition):
            cursor.position = here
            return
        if after_stop and announces(_rest_of_line(cursor)):
            return
        if cursor.at("->") and cursor.tokens[start - 1].text == "->":
            return  # words between two arrows are a step of the working


def _links(cursor: Cursor, parse: Parse) -> Iterator[Link]:
    while True:
        cursor.links += 1
        if cursor.links > limits.LINKS:
            raise PastLimit(TOO_INVOLVED)
        start = cursor.position
        value: Tree | Unreadable
        try:
            while cursor.at(*prose.FILLERS) and cursor.peek().sort != "name":
                cursor.next()
            value = parse(cursor)
            _pass_units(cursor)
        except PastLimit:
            raise
        except Unreadable as reason:
            value, cursor.position = reason, start
            _pass_link(cursor)
        yield Link(cursor.tokens[start : cursor.position], value)
        is_label = isinstance(value, Unreadable) or cursor.peek(-1).sort != "number"
        if not (cursor.take("=", "equals") or (is_label and _take_word_for_equals(cursor, value))):
            return
        cursor.skip("=", ":", "\n", "~")


def _take_word_for_equals(cursor: Cursor, value: Tree | Unreadable) -> bool:
    if isinstance(value, Unreadable):
        return bool(cursor.take(*prose.LINKS, "be"))
    is_call = cursor.peek(-4).sort == "function" and cursor.peek(-5).text in prose.DEFINES
    return (cursor.peek(-1).sort == "name" or is_call) and bool(cursor.take("is", "be"))


def _pass_units(cursor: Cursor) -> None:
    """Pass words such as "layers" or "everywhere" that follow a value and leave it as it is."""
    while not (
        cursor.at(*_ENDS, *_SEPARATORS, *prose.LINKS, *_TURNS, "be") or prose.at_dash(cursor)
    ):
        if cursor.at("(") and cursor.peek().spaced:
            return
        if prose.at_aside(cursor):
            return
        follows_word = cursor.peek(-1).sort == "word" and cursor.peek().sort in ("name", "function")
        is_unit = prose.is_prose(cursor.tokens, cursor.position) and len(cursor.peek().text) > 1
        if not (is_unit or follows_word or prose.at_phrase(cursor)) or cursor.at(*prose.ALTERS):
            raise cursor.confusion()
        cursor.next()
    if cursor.at(*CLOSING) and _depth(cursor) <= 0:
        raise cursor.confusion()
    if cursor.at("!") and not cursor.peek().spaced and cursor.variable:
        raise cursor.confusion()
    if cursor.at(".") and not (cursor.peek(1).spaced or cursor.peek(1).text in _ENDS):
        raise cursor.confusion()
    if cursor.at("is") and cursor.peek(1).text in (*prose.ALTERS, "not"):
        raise Unreadable("This says what the answer is not. Say what it is.")


def _depth(cursor: Cursor) -> int:
    texts = [token.text for token in cursor.tokens[: cursor.position]]
    return sum(map(texts.count, "([{")) - sum(map(texts.count, CLOSING))


def _pass_link(cursor: Cursor) -> None:
    """Move past a link that is not an answer: a left side, working, or words."""
    start = cursor.position
    while not cursor.at("", ";", "\n", "be", *prose.LINKS):
        if cursor.position > start:
            # Only words or finished working end at a comma; maths that failed takes the line.
            opens_with_words = cursor.tokens[start].sort == "word"
            if cursor.at(",", ".") and (opens_with_words or cursor.peek(1).sort == "word"):
                return
            if cursor.at("where", "or", "ie", *prose.CONCLUDES) and cursor.peek(1).text != "(":
                return
        cursor.pass_over()
