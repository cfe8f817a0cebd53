"""Render the handout and the feedback with Jinja."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.resources import files
from typing import Any

import jinja2
import numpy as np

from grader.assignment import diagram, typesetting
from grader.assignment.variant import Question, Variant
from grader.kinds import calculus
from grader.reading.display import array_as_latex, as_latex, decimal
from grader.reading.symbolic import definition
from grader.result import Result, points
from grader.worksheet.marking import Mark
from grader.worksheet.steps import Step, Worksheet


@dataclass(frozen=True)
class Shown:
    """A question, with what its kind's template needs."""

    question: Question
    marks: Mapping[str, Mark]  # by step; none on the handout

    @cached_property
    def sheet(self) -> Worksheet:
        return self.question.worksheet()

    @cached_property
    def template(self) -> Any:
        """The macros of templates/kinds/<kind>.md, which write Markdown."""
        question = self.question
        return (
            _environment()
            .get_template(f"kinds/{question.kind}.md")
            .make_module(
                {
                    "givens": question.typed_givens(),
                    "conventions": question.conventions,
                    "sheet": self.sheet,
                    "hinted": self.hinted,
                }
            )
        )

    @property
    def hinted(self) -> set[str]:
        """The steps whose reasons the feedback level lets the student see."""
        level = self.question.feedback
        return {
            step
            for step, mark in self.marks.items()
            if level == "solution" or (level == "hint" and mark.part.status == "wrong")
        }

    @property
    def tolerances(self) -> list[str]:
        stated = (self.sheet[part.step].answer.tolerance for part in self.question.parts)
        return [tolerance for tolerance in dict.fromkeys(stated) if tolerance]

    @property
    def worked_steps(self) -> list[Step]:
        return self.sheet.leading_to([part.step for part in self.question.parts])

    @property
    def has_failed(self) -> bool:
        return any(mark.part.status == "error" for mark in self.marks.values())


def questions(variant: Variant) -> str:
    return _rendered("questions.html", variant)


def blank_answers(variant: Variant) -> str:
    return _rendered("answers.txt", variant)


def feedback(variant: Variant, result: Result, marks: Sequence[Mark]) -> str:
    return _rendered("feedback.html", variant, marks, result=result)


def _rendered(page: str, variant: Variant, marks: Sequence[Mark] = (), **more: Result) -> str:
    by_id = {mark.part.id: mark for mark in marks}
    shown = [
        Shown(question, {part.step: by_id[part.id] for part in question.parts if part.id in by_id})
        for question in variant.questions
    ]
    return _environment().get_template(page).render(variant=variant, questions=shown, **more)


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(str(files("grader.templates"))),
        autoescape=jinja2.select_autoescape(["html"]),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.globals["diagram"] = diagram
    environment.filters |= {
        "markdown": typesetting.markdown,
        "inline_markdown": typesetting.inline_markdown,
        "mathml": typesetting.mathml,
        "points": points,
        "decimal": decimal,
        "formula": as_latex,
        "definition": definition,
        "derivative": calculus.derivative,
        "inner_functions": calculus.inner_functions,
        "products": calculus.products,
        "matrix": lambda values, places=15: array_as_latex(np.asarray(values), places),
        "transposed": lambda values: np.atleast_2d(values).T,
    }
    return environment
