"""Answers that are formulas in one variable."""

from collections.abc import Callable

from grader.reading.cases import cases_or_value
from grader.reading.comparison import check_size, difference
from grader.reading.cursor import Style
from grader.reading.readings import Form, readings
from grader.reading.tree import Tree
from grader.reading.vocabulary import Vocabulary


def read_formula(
    text: str, vocabulary: Vocabulary, in_z: Callable[[Tree], Tree] = lambda formula: formula
) -> list[Tree]:
    """`in_z` rewrites a formula in the vocabulary's variable as one in z."""

    def checked(formula: Tree) -> Tree:
        check_size(in_z(formula))
        return formula

    def agree(first: Tree, second: Tree) -> bool:
        pair = in_z(first), in_z(second)
        return not difference(*pair) and not difference(*reversed(pair))

    form = Form(
        lambda cursor: cases_or_value(cursor, commas_join=True),
        checked,
        agree,
        vocabulary,
        styles=(Style(), Style(products_bind=True)),
    )
    return readings(text, form)
