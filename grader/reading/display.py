"""Write a value out again, as text and as LaTeX, so that students see how they were read."""

import re
from collections.abc import Mapping
from decimal import Context, Decimal
from fractions import Fraction

import numpy as np

from grader.reading.tree import (
    BESIDE,
    COMPARISONS,
    Apply,
    Name,
    Number,
    Tree,
    operands_of,
    pieces,
    substitute,
    variables_in,
)
from reference.arrays import Array

# How tightly each operator binds. Functions and numbers bind tightest.
_BINDING = {
    **{"cases": 0, "or": 1, "and": 2, "not": 2, **dict.fromkeys(COMPARISONS, 3)},
    **{"+": 4, "-": 4, "neg": 5, "*": 6, "/": 6, "^": 7},
    **{"⊙": 6, "@": 6, BESIDE: 6, "transpose": 7, "sum_over": 5, "each": 0},
}
_ATOM = 8
_LATEX = {
    **{"<=": r"\le", ">=": r"\ge", "==": "=", "!=": r"\ne", "pi": r"\pi", "inf": r"\infty"},
    **{"and": r"\text{ and }", "or": r"\text{ or }", "undefined": r"\text{undefined}"},
    **{"sigmoid": r"\sigma", "Phi": r"\Phi", "phi": r"\varphi", "log": r"\mathrm{ln}"},
}
_GREEK = "alpha|beta|gamma|delta|epsilon|eta|theta|lambda|mu|rho|sigma|tau|phi|psi|omega"
_SPELT = {"largest": "max", "smallest": "min"}


def decimal(value: float, places: int = 10) -> str:
    """A number rounded to `places`, with no trailing zeros and no -0."""
    if abs(value) >= 1e15:
        return f"{value:.6g}"
    digits = Decimal(repr(round(float(value), places) + 0.0)).normalize()
    return f"{digits:f}"


def array_as_text(array: Array, places: int) -> str:
    if array.size == 1:
        return decimal(array.item(), places)
    entries = array.ravel() if array.size in array.shape else array
    return f"[{', '.join(array_as_text(entry, places) for entry in entries)}]"


def array_as_latex(array: Array, places: int) -> str:
    """A flat vector is set as a row."""
    if array.size == 1:
        return _scientific(decimal(array.item(), places))
    rows = array.reshape(-1, array.shape[-1])
    body = r" \\ ".join(" & ".join(array_as_latex(x, places) for x in row) for row in rows)
    return rf"\begin{{bmatrix}} {body} \end{{bmatrix}}"


def _scientific(digits: str) -> str:
    mantissa, _, scale = digits.partition("e")
    return rf"{mantissa} \cdot 10^{{{int(scale)}}}" if scale else digits


def as_text(tree: Tree) -> str:
    if isinstance(tree, Number):
        return _exact(tree.value)
    if isinstance(tree, Name):
        return tree.name
    if special := _array_text(tree):
        return special
    if tree.head == "cases":
        return ", ".join(
            f"{_text(value, 4)} " + (f"if {_text(condition, 1)}" if condition else "otherwise")
            for value, condition in pieces(tree)
        )
    if tree.head not in _BINDING:
        operands = ", ".join(_text(operand, 1) for operand in tree.operands)
        return f"{_SPELT.get(tree.head, tree.head)}({operands})"
    binding = _BINDING[tree.head]
    if len(tree.operands) == 1:
        return ("-" if tree.head == "neg" else "not ") + _text(tree.operands[0], binding + 1)
    left, right = tree.operands
    sign = tree.head if tree.head in ("*", "/", "^", BESIDE) else f" {tree.head} "
    return (
        _text(left, binding + (tree.head in ("^", *COMPARISONS))) + sign + _text(right, binding + 1)
    )


def _array_text(tree: Apply) -> str:
    first, *rest = tree.operands
    match tree.head:
        case "transpose":
            return f"{_text(first, _ATOM)}^T"
        case "column" | "row":
            return _text(first, _ATOM) + ("[:, None]" if tree.head == "column" else "[None, :]")
        case "entry":
            return f"{_text(first, _ATOM)}_{{{','.join(map(as_text, rest))}}}"
        case "sum_over":
            bounds = "={}}}^{{{}".format(*map(as_text, rest[1:])) if rest[1:] else ""
            return f"sum_{{{as_text(first)}{bounds}}} {_text(rest[0], _BINDING['*'])}"
        case "flat":
            return f"{_text(first, _ATOM)}.ravel()"
        case "each":
            return as_text(first)
        case "axis":
            return f"axis={as_text(first)}"
        case "eye" | "ones" if isinstance(first, Number):
            return "I" if tree.head == "eye" else "𝟏"
        case "list":
            return f"[{', '.join(_text(entry, 1) for entry in tree.operands)}]"
    return ""


def _text(tree: Tree, least_binding: int) -> str:
    return as_text(tree) if _binding(tree) >= least_binding else f"({as_text(tree)})"


def as_latex(tree: Tree) -> str:
    if isinstance(tree, Number):
        above, _, below = _exact(tree.value).partition("/")
        return rf"\frac{{{above}}}{{{below}}}" if below else _scientific(above)
    if isinstance(tree, Name):
        return _LATEX.get(tree.name) or name_as_latex(tree.name)
    if special := _array_latex(tree):
        return special
    first, last = tree.operands[0], tree.operands[-1]
    match tree.head:
        case "cases":
            rows = (
                as_latex(value)
                + " & "
                + (rf"\text{{if }} {as_latex(c)}" if c else r"\text{otherwise}")
                for value, c in pieces(tree)
            )
            return r"\begin{cases} " + r" \\ ".join(rows) + r" \end{cases}"
        case "/":
            return rf"\frac{{{as_latex(first)}}}{{{as_latex(last)}}}"
        case "^":
            return f"{{{_latex(first, _ATOM)}}}^{{{as_latex(last)}}}"
        case "⊙" | "@":
            left, right = (_beside(factor, tree.head) for factor in tree.operands)
            return left + (r" \odot " if tree.head == "⊙" else r" \, ") + right
        case "*" | " ":
            right = _latex(last, _BINDING["*"])
            # Side by side, 2 and 3 would read as 23, and 2 and a fraction as a mixed number.
            sign = r" \cdot " if re.match(r"\{?\d|\\frac", right) else r" \, "
            return _latex(first, _BINDING["neg"]) + sign + right
        case "neg" | "not":
            return ("-" if tree.head == "neg" else r"\text{not }") + _latex(first, _BINDING["*"])
        case "sqrt":
            return rf"\sqrt{{{as_latex(first)}}}"
        case "abs":
            return rf"\left| {as_latex(first)} \right|"
        case sign if sign in _BINDING:
            tighter = _BINDING["*"] if sign in ("+", "-") else _BINDING[sign] + 1
            return (
                f"{_latex(first, _BINDING[sign])} {_LATEX.get(sign, sign)} {_latex(last, tighter)}"
            )
    stem = tree.head.rstrip("'")
    name = _LATEX.get(stem) or rf"\mathrm{{{_SPELT.get(stem, stem).replace('_', '')}}}"
    name = stem if len(stem) == 1 else name
    return name + tree.head[len(stem) :] + _bracketed(", ".join(map(as_latex, tree.operands)))


def _array_latex(tree: Apply) -> str:
    first, *rest = tree.operands
    match tree.head:
        case "transpose":
            return rf"{{{_latex(first, _ATOM)}}}^{{\top}}"
        case "entry":
            return f"{{{_latex(first, _ATOM)}}}_{{{','.join(map(as_latex, rest))}}}"
        case "sum_over":
            bounds = "={}}}^{{{}".format(*map(as_latex, rest[1:])) if rest[1:] else ""
            return rf"\sum_{{{as_latex(first)}{bounds}}} {_latex(rest[0], _BINDING['*'])}"
        case "each":
            return as_latex(first)
        case "column" | "row" | "flat":
            return _latex(first, _ATOM)
        case "axis":
            return rf"\text{{axis }} {as_latex(first)}"
        case "eye" | "ones" if isinstance(first, Number):
            return "I" if tree.head == "eye" else r"\mathbf{1}"
        case "list":
            return f"[{', '.join(map(as_latex, tree.operands))}]"
    return ""


def _beside(factor: Tree, head: str) -> str:
    """Brackets where the two products meet, so that nobody need know which binds tighter."""
    is_other = operands_of(factor, *{"⊙", "@"} - {head})
    return _latex(factor, _ATOM if is_other else _BINDING["*"])


def name_as_latex(name: str) -> str:
    """W2 is W₂, eta is η, and y_hat is ŷ. What is LaTeX already stays as it is."""
    parts = re.fullmatch(r"([^\W\d_]+)(\d*)(?:_(\w+))?", name)
    if not parts:
        return name
    stem, digits, tag = parts[1], parts[2], parts[3] or ""
    latex = rf"\{stem} " if re.fullmatch(_GREEK, stem) else stem
    if len(stem) > 1 and latex == stem:
        latex = rf"{{{' '.join(stem)}}}" if len(stem) == 2 else rf"\mathrm{{{stem}}}"
    if tag in ("hat", "bar", "tilde"):
        latex, tag = rf"\{tag}{{{latex}}}", ""
    tag = rf"\mathrm{{{tag.replace('_', ',')}}}" if len(tag) > 2 else tag
    below = ",".join(filter(None, (digits, tag)))
    return f"{latex}_{{{below}}}" if below else latex


def _latex(tree: Tree, least_binding: int) -> str:
    return as_latex(tree) if _binding(tree) >= least_binding else _bracketed(as_latex(tree))


def _bracketed(latex: str) -> str:
    is_tall = r"\frac" in latex or r"\begin" in latex
    return rf"\left( {latex} \right)" if is_tall else f"({latex})"


def _binding(tree: Tree) -> int:
    if isinstance(tree, Number):
        return _BINDING["/"] if {"/", "e"} & set(_exact(tree.value)) else _ATOM
    return _BINDING.get(tree.head, _ATOM) if isinstance(tree, Apply) else _ATOM


def _exact(value: Fraction) -> str:
    """As a decimal if it is one, and otherwise as a fraction."""
    wide = Context(prec=1000)
    digits = wide.normalize(wide.divide(value.numerator, value.denominator))
    if digits != value:
        return str(value)
    return f"{digits:f}" if abs(digits.adjusted()) < 12 else f"{digits:e}"


def with_values(tree: Tree, values: Mapping[str, Array], places: int, in_rows: bool) -> str:
    """The LaTeX of a formula, with numbers in place of its names."""

    def shown(value: Array) -> Tree:
        latex = array_as_latex(value[:, None] if value.ndim == 1 and not in_rows else value, places)
        return Name(f"({latex})" if latex.startswith("-") else latex)

    names = variables_in(tree) & set(values)
    return as_latex(substitute(tree, {Name(n): shown(np.asarray(values[n], float)) for n in names}))
