"""Answers that are formulas, judged by their values."""

from collections.abc import Sequence
from dataclasses import dataclass

import mpmath

from grader.reading.comparison import difference
from grader.reading.display import as_latex, as_text, decimal
from grader.reading.formulas import read_formula
from grader.reading.tree import Name, Tree, substitute
from grader.reading.vocabulary import Vocabulary
from grader.worksheet.answers import Answer, Value


@dataclass(frozen=True)
class Formula(Answer):
    vocabulary: Vocabulary
    variable_in_z: Tree  # what the vocabulary's variable stands for
    points_with_hints = True

    @property
    def form(self) -> str:
        return f"a formula in {self.vocabulary.variable}"

    @property
    def tolerance(self) -> str:
        return (
            "Any equal form passes. Decimals count as exact, so write 1/3 and not 0.333. "
            "The value at a kink or a jump never counts."
        )

    def in_z(self, formula: Tree) -> Tree:
        return substitute(formula, {Name(str(self.vocabulary.variable)): self.variable_in_z})

    def read(self, text: str, name: str) -> list[Value]:
        return read_formula(text, self.vocabulary, self.in_z)

    def share(self, given: Value, expected: Sequence[Value]) -> float:
        return float(difference(self.in_z(given), self.in_z(expected[0])) is None)

    def same(self, first: Value, second: Value) -> bool:
        return self.share(first, [second]) == self.share(second, [first]) == 1

    def pointer(self, given: Value, expected: Sequence[Value]) -> str:
        found = difference(self.in_z(given), self.in_z(expected[0]))
        if found is None:
            return ""
        at = f"At z = {decimal(found.z, 12) if abs(found.z) > 1e-7 else f'{found.z:g}'}"
        if found.first is None:
            return f"{at} your formula has no value."
        shown = mpmath.nstr(found.first, 4).removesuffix(".0")
        if mpmath.nstr(found.first, 4) == mpmath.nstr(found.second, 4):
            return f"{at} your formula is very close, but not exact."
        return f"{at} your formula gives {shown}, which is not the value there."

    def text(self, value: Value) -> str:
        return as_text(value)

    def latex(self, value: Value) -> str:
        return as_latex(value)
