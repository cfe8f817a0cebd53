"""Render the handout and the feedback with Jinja."""

from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from pathlib import PurePosixPath

import jinja2
import numpy as np

from grader.assignment import diagram, plot, typesetting
from grader.assignment.shown import Shown
from grader.assignment.variant import Question, Variant
from grader.kinds import calculus
from grader.reading.display import decimal
from grader.reading.latex import array_as_latex, as_latex, name_as_latex, with_values
from grader.reading.symbolic import definition
from grader.result import Result, points
from grader.worksheet.marking import Mark
from reference.activations import ELEMENTWISE


def questions(variant: Variant) -> str:
    return _rendered("questions.html", variant)


def blank_answers(variant: Variant) -> str:
    return _rendered("answers.txt", variant)


def starter_code(variant: Variant) -> dict[str, str]:
    """By file. It has a stub for each function that is asked for."""
    stubs: dict[str, dict[str, str]] = {}
    for question in variant.questions:
        if question.kind == "code" and (
            stub := Shown(question, {}, _environment()).template.starter()
        ):
            stubs.setdefault(question.givens["file"], {})[question.givens["function"]] = stub
    return {
        str(PurePosixPath(file).with_suffix(".py")): "\n\n".join(
            ["import numpy as np\n", *each.values()]
        )
        for file, each in stubs.items()
    }


def model_code(question: Question) -> str:
    """A right answer to a question of code, if the grader has one."""
    return (
        str(Shown(question, {}, _environment()).template.model()) if question.kind == "code" else ""
    )


def feedback(variant: Variant, result: Result, marks: Sequence[Mark]) -> str:
    return _rendered("feedback.html", variant, marks, result=result)


def _rendered(page: str, variant: Variant, marks: Sequence[Mark] = (), **more: Result) -> str:
    by_id = {mark.part.id: mark for mark in marks}
    shown = [
        Shown(
            question,
            {part.step: by_id[part.id] for part in question.parts if part.id in by_id},
            _environment(),
        )
        for question in variant.questions
    ]
    return _environment().get_template(page).render(variant=variant, questions=shown, **more)


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(str(files("grader.templates"))),
        autoescape=jinja2.select_autoescape(["html"], default_for_string=False),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.globals |= {"diagram": diagram, "plot": plot}
    environment.filters |= {
        "markdown": typesetting.markdown,
        "inline_markdown": typesetting.inline_markdown,
        "with_maths": typesetting.with_maths,
        "mathml": typesetting.mathml,
        "points": points,
        "decimal": decimal,
        "formula": as_latex,
        "name": name_as_latex,
        "with_values": with_values,
        "slope": lambda z, name: ELEMENTWISE[name].derivative(z),
        "definition": definition,
        "derivative": calculus.derivative,
        "inner_functions": calculus.inner_functions,
        "products": calculus.products,
        "matrix": lambda values, places=15: array_as_latex(np.asarray(values), places),
        "transposed": lambda values: np.atleast_2d(values).T,
    }
    return environment
