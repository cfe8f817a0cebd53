"""Mark one submission."""

from dataclasses import replace
from pathlib import Path

from grader.assignment import pages
from grader.assignment.folder import ANSWERS, FEEDBACK, VARIANT, reporting_file_errors
from grader.assignment.variant import Question, Variant, load_variant
from grader.errors import InputError
from grader.reading.answer_file import AnswerFile, Typed, load_answers
from grader.result import Result
from grader.worksheet.marking import Mark, Marker, faulty


@reporting_file_errors()
def submit_folder(folder: Path) -> Result:
    if not folder.is_dir():
        raise InputError(f"There is no folder {folder}. `grade start` makes one.")
    if not (folder / VARIANT).exists():
        raise InputError(f"{folder} has no {VARIANT}. Name the folder that `grade start` made.")
    variant = load_variant(folder / VARIANT)
    result, marks = mark(variant, _with_files(_answers(folder, variant), folder, variant))
    (folder / FEEDBACK).write_text(pages.feedback(variant, result, marks), encoding="utf-8")
    return result


def mark(variant: Variant, answers: AnswerFile) -> tuple[Result, list[Mark]]:
    marks = [mark for question in variant.questions for mark in _marks(question, answers)]
    parts = tuple(mark.part for mark in marks)
    return Result(variant.title, variant.id, parts, tuple(answers.warnings)), marks


def _marks(question: Question, answers: AnswerFile) -> list[Mark]:
    try:
        marker = Marker(question.worksheet(), question.credit, question.feedback, question.given)
        return marker.marks(question.parts, answers.answers)
    except Exception as fault:
        return [faulty(part, fault) for part in question.parts]


def _with_files(answers: AnswerFile, folder: Path, variant: Variant) -> AnswerFile:
    """A file that a question asks for is an answer, with or without a line in answers.txt."""
    present = {path.name.lower(): path.name for path in folder.iterdir()}
    handed_in = {
        question.parts[0].id: [Typed(0, name)]
        for question in variant.questions
        if (name := present.get(str(question.givens.get("file")).lower()))
    }
    return replace(answers, answers={**handed_in, **answers.answers})


def _answers(folder: Path, variant: Variant) -> AnswerFile:
    if (folder / ANSWERS).exists():
        return load_answers(folder / ANSWERS, variant.answer_ids)
    alike = sorted(path.name for path in folder.iterdir() if "answer" in path.name.lower())
    advice = (
        f" If {alike[0]} holds your answers, save it as plain text under that name."
        if alike
        else ""
    )
    return AnswerFile(warnings=[f"There is no {ANSWERS} in this folder.{advice}"])
