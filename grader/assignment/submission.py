"""Mark one submission."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from grader.assignment import pages
from grader.assignment.folder import ANSWERS, FEEDBACK, QUESTIONS, VARIANT, reporting_file_errors
from grader.assignment.variant import Question, Variant, load_variant
from grader.errors import InputError
from grader.reading.answer_file import AnswerFile, Typed, load_answers
from grader.result import Result
from grader.sandbox.files import Files, files_in
from grader.worksheet.marking import Mark, Marker, faulty
from grader.worksheet.steps import Worksheet

# The variant may hold an instructor's solution, and the feedback holds right results.
_NOT_FOR_CODE = (ANSWERS, FEEDBACK, QUESTIONS, VARIANT)


@reporting_file_errors()
def submit_folder(folder: Path) -> Result:
    if not folder.is_dir():
        raise InputError(f"There is no folder {folder}. `grade start` makes one.")
    if not (folder / VARIANT).exists():
        raise InputError(f"{folder} has no {VARIANT}. Name the folder that `grade start` made.")
    variant = load_variant(folder / VARIANT)
    answers = _with_files(_answers(folder, variant), folder, variant)
    files, warnings = files_in(folder, _NOT_FOR_CODE) if variant.has_code else ({}, [])
    answers = replace(answers, warnings=[*answers.warnings, *warnings])
    # Whoever runs this command on a folder is checking work that they could run anyway.
    result, marks = mark(variant, answers, files, may_be_unconfined=True)
    (folder / FEEDBACK).write_text(pages.feedback(variant, result, marks), encoding="utf-8")
    return result


def mark(
    variant: Variant,
    answers: AnswerFile,
    files: Files | None = None,
    *,
    may_be_unconfined: bool = False,
) -> tuple[Result, list[Mark]]:
    """Raises `InputError`, unless allowed, where there is code that this machine cannot confine."""
    sheets = [_worksheet(question) for question in variant.questions]
    with _bench(variant, sheets, files or {}, may_be_unconfined) as bench:
        marks = [
            mark
            for question, sheet in zip(variant.questions, sheets, strict=True)
            for mark in _marks(question, sheet, answers, bench)
        ]
    parts, layers = tuple(mark.part for mark in marks), bench and bench.program.layers
    return Result(variant.title, variant.id, parts, tuple(answers.warnings), layers), marks


def _worksheet(question: Question) -> Worksheet | Exception:
    try:
        return question.worksheet()
    except Exception as fault:
        return fault


@contextmanager
def _bench(
    variant: Variant, sheets: list[Worksheet | Exception], files: Files, may_be_unconfined: bool
) -> Iterator[Any]:
    if not variant.has_code:
        yield None
        return
    from grader.kinds.programming.trial import Bench, Trial
    from grader.sandbox.program import Program

    subjects = (sheet.subject for sheet in sheets if isinstance(sheet, Worksheet))
    with Program(files, may_be_unconfined=may_be_unconfined) as program:
        yield Bench(program, [subject for subject in subjects if isinstance(subject, Trial)])


def _marks(
    question: Question, sheet: Worksheet | Exception, answers: AnswerFile, bench: object
) -> list[Mark]:
    if isinstance(sheet, Exception):
        return [faulty(part, sheet) for part in question.parts]
    marker = Marker(sheet, question.credit, question.feedback, question.given, bench)
    return marker.marks(question.parts, answers.answers)


def _with_files(answers: AnswerFile, folder: Path, variant: Variant) -> AnswerFile:
    """A file that a question asks for is an answer, with or without a line in answers.txt."""
    present = {path.name.lower(): path.name for path in folder.iterdir()}
    handed_in = {
        question.parts[0].id: [Typed(0, name)]
        for question in variant.questions
        if question.kind == "manual"
        if (name := present.get(str(question.givens.get("file")).lower()))
    }
    return replace(answers, answers={**handed_in, **answers.answers})


def _answers(folder: Path, variant: Variant) -> AnswerFile:
    if (folder / ANSWERS).exists():
        return load_answers(folder / ANSWERS, variant.answer_ids)
    if not variant.answer_ids:
        return AnswerFile()
    alike = sorted(path.name for path in folder.iterdir() if "answer" in path.name.lower())
    advice = (
        f" If {alike[0]} holds your answers, save it as plain text under that name."
        if alike
        else ""
    )
    return AnswerFile(warnings=[f"There is no {ANSWERS} in this folder.{advice}"])
