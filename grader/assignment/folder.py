"""The files of a student's folder."""

from collections.abc import Iterator
from contextlib import contextmanager

from grader.errors import InputError

QUESTIONS = "questions.html"
ANSWERS = "answers.txt"
VARIANT = "variant.json"
FEEDBACK = "feedback.html"


@contextmanager
def reporting_file_errors() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"Cannot use {error.filename}: {error.strerror}.") from None
