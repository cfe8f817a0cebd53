"""Among the statements of an answer, find the one that the student stands by."""

import re
from collections.abc import Callable, Mapping, Sequence
from itertools import islice

from grader.errors import PastLimit, Unreadable
from grader.reading import limits
from grader.reading.cursor import RESTATES
from grader.reading.statements import Role, Statement, announces
from grader.reading.tokens import OPENING, Token
from grader.reading.tree import (
    IDENTITY,
    ONES,
    Apply,
    Name,
    Tree,
    names_in,
    nodes,
    operands_of,
    rewrite,
    substitute,
)
from grader.reading.vocabulary import ARRAY_FUNCTIONS, FUNCTIONS, Definition, Vocabulary

HEDGE = "This gives more than one answer. Give one only."


def conclusion(
    statements: Sequence[Statement], vocabulary: Vocabulary, fits: Callable[[Tree], bool]
) -> list[Tree]:
    """The answer, then its rivals, with defined names written out. They must all agree."""
    statements = [_without_trailing_label(s, vocabulary) for s in statements]
    defining = [s for s in statements if _is_definition(s, statements)]
    definitions = dict(vocabulary.definitions)
    for statement in defining:
        if statement.left_side and not isinstance(statement.value, Unreadable):
            name, *brackets = statement.left_side
            parameter = brackets[1].text if brackets else vocabulary.variable
            definitions[name.text] = Definition(statement.value, parameter)
    others = [s for s in statements if all(s is not d for d in defining)]
    trees = [_tree(s) for s in _chosen(others, vocabulary, fits)]
    return [checked(_written_out(tree, definitions, vocabulary), vocabulary) for tree in trees]


def _chosen(
    statements: Sequence[Statement], vocabulary: Vocabulary, fits: Callable[[Tree], bool]
) -> list[Statement]:
    rivals = [s for s in statements if s.role is Role.RIVAL]
    own = [s for s in statements if s.role is not Role.RIVAL]
    if not own:
        raise Unreadable("There is no answer here, only what leads up to one.")
    readable = [s for s in own if not isinstance(s.value, Unreadable)]
    if not readable:
        # The fault worth reporting is in the maths, not in the words before it.
        return [max(own, key=lambda s: sum(t.sort != "word" for t in s.links[-1].tokens))]
    fitting = [s for s in readable if fits(_tree(s))] or readable
    if announced := [s for s in own if _is_announced(s, vocabulary) and _may_fit(s, fits)]:
        return [announced[-1], *rivals]
    worked = [s for s in fitting if s.left_side and not _is_label(s.left_side)]
    final = _end_of_working(worked) if worked and worked[0] is own[0] else None
    bare = [s for s in fitting if not s.left_side or s is final]
    if concluded := [s for s in bare if s.role is Role.CONCLUSION]:
        return [concluded[-1], *rivals]
    # Maths that could not be read may be the rest of the answer, so it cannot be passed over.
    after = own[next(i for i, s in enumerate(own) if s is readable[0]) :]
    broken = [s for s in after if isinstance(s.value, Unreadable) and _starts_like_maths(s)]
    return [*(bare or fitting[-1:]), *rivals, *broken]


def _end_of_working(chains: Sequence[Statement]) -> Statement:
    """The last chain, unless it only explains a number that the first one uses."""
    first, last = chains[0], chains[-1]
    used = {token.text for token in first.left_side if token.sort == "number"}
    result = [token.text for token in last.links[-1].tokens if token.sort != "word"]
    is_sum = any(token.sort == "number" for token in last.left_side)
    return last if is_sum and not (len(result) == 1 and result[0] in used) else first


def _tree(statement: Statement) -> Tree:
    if isinstance(statement.value, Unreadable):
        raise statement.value
    return statement.value


def _may_fit(statement: Statement, fits: Callable[[Tree], bool]) -> bool:
    return isinstance(statement.value, Unreadable) or fits(statement.value)


def _starts_like_maths(statement: Statement) -> bool:
    if statement.left_side or not statement.links[0].tokens:
        return False
    first, *rest = statement.links[0].tokens
    if first.text in OPENING and all(
        token.sort in ("word", "symbol") or token.typed.isupper() for token in rest
    ):
        return False  # a list of units, such as {C, D}
    return first.sort in ("number", "name", "function") or first.text in "([{+-*/×^"


def _is_label(tokens: Sequence[Token]) -> bool:
    """A name, perhaps with its variable, as opposed to working."""
    return len(tokens) == 1 or (len(tokens) == 4 and tokens[1].text == "(")


def _is_subject(tokens: Sequence[Token], vocabulary: Vocabulary) -> bool:
    """Whether a left side names what was asked: f'(z), dy/dz, or z^(1) in the part z1."""
    spelt = re.sub(r"[(){}\[\]^_]", "", "".join(token.text for token in tokens)).lower()
    if vocabulary.variable and re.fullmatch(r"(frac)?d[fgya]?z?/?d[zx]([fgy]z?)?", spelt):
        return True
    return not vocabulary.subjects.isdisjoint(
        {spelt, spelt.removesuffix(vocabulary.variable or "")}
    )


def _is_announced(statement: Statement, vocabulary: Vocabulary) -> bool:
    words = [*statement.links[0].tokens, Token("symbol", "=", "=")]
    return announces(words) or _is_subject(statement.left_side, vocabulary)


def _without_trailing_label(statement: Statement, vocabulary: Vocabulary) -> Statement:
    """Turn "... = f'(z)" round."""
    *working, last = statement.links
    if working and _is_subject(last.tokens, vocabulary):
        return Statement(statement.role, (last, *working))
    return statement


def _is_definition(statement: Statement, statements: Sequence[Statement]) -> bool:
    """`s = ...` is a definition after "where", or if another statement's value uses s."""
    left = statement.left_side
    if statement.role is Role.DEFINITION:
        return True
    return (
        _is_label(left)
        and left[0].sort in ("name", "function")
        and any(
            left[0].text in names_in(other.value)
            for other in statements
            if other is not statement and not isinstance(other.value, Unreadable)
            if other.role is not Role.DEFINITION and other.role is not Role.RIVAL
            if [t.text for t in other.left_side[:1]] != [left[0].text]
        )
    )


def _written_out(tree: Tree, definitions: Mapping[str, Definition], vocabulary: Vocabulary) -> Tree:
    def write_out(node: Tree) -> Tree:
        name = node.name if isinstance(node, Name) else node.head if isinstance(node, Apply) else ""
        if name not in definitions or name == vocabulary.variable:
            return node
        definition = definitions[name]
        # Inside its own definition a name has its usual meaning, if it has one.
        others = {other: d for other, d in definitions.items() if other != name}
        body = _written_out(definition.body, others, vocabulary)
        if isinstance(node, Apply) and definition.parameter:
            body = substitute(body, {Name(definition.parameter): node.operands[0]})
        return _within_size(body)

    if len(definitions) > limits.DEFINITIONS + len(vocabulary.definitions):
        raise PastLimit(f"An answer may define at most {limits.DEFINITIONS} names.")
    return rewrite(_within_size(tree), write_out)


def _within_size(tree: Tree) -> Tree:
    """Counts entry by entry, as a matrix may have many."""
    (untransposed,) = operands_of(tree, "transpose") or (tree,)
    if entries := operands_of(untransposed, "list"):
        for entry in entries:
            _within_size(entry)
    elif next(islice(nodes(tree), limits.FORMULA_SYMBOLS, None), None):
        raise PastLimit(f"A formula may have at most {limits.FORMULA_SYMBOLS} symbols.")
    return tree


def checked(tree: Tree, vocabulary: Vocabulary) -> Tree:
    known = {*FUNCTIONS.values(), *_STRUCTURE, vocabulary.variable, *vocabulary.names}
    if vocabulary.has_arrays:
        known |= {*ARRAY_FUNCTIONS.values(), "entry", "sum_over", "axis", IDENTITY.name, ONES.name}
        known |= {name + prime for name in vocabulary.functions for prime in ("", "'")}
        subscripts = (i for node in nodes(_within_size(tree)) for i in _subscripts(node))
        known |= {index.name for index in subscripts if isinstance(index, Name)}
    for name in sorted(names_in(_within_size(tree)) - known):
        if name.endswith("'"):
            raise Unreadable(RESTATES)
        if name[0].isalpha():
            raise Unreadable(f"“{name}” is used, but what it stands for could not be read.")
    return tree


def _subscripts(node: Tree) -> tuple[Tree, ...]:
    return operands_of(node, "entry")[1:] + operands_of(node, "sum_over")[:1]


_STRUCTURE = ("list", "cases", "and", "or", "not", "e", "pi", "inf", "undefined")
