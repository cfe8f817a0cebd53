"""Write a handout: the questions, a file for the answers, and the variant."""

import secrets
from pathlib import Path

from grader.assignment import bank, pages
from grader.assignment.drawing import draw_variant
from grader.assignment.folder import ANSWERS, QUESTIONS, VARIANT, reporting_file_errors
from grader.assignment.spec import load_spec
from grader.assignment.variant import Variant, load_variant
from grader.errors import InputError


@reporting_file_errors()
def write_handout(source: Path, folder: Path, student: str | None, seed: int | None) -> None:
    """Files that exist are left as they are, so running it again restores only what is lost."""
    spec = load_spec(bank.locate(source))
    if seed is None:
        seed = 0 if student else secrets.randbits(64)
    variant = draw_variant(spec, student or "", seed)
    if (folder / VARIANT).exists() and load_variant(folder / VARIANT) != variant:
        raise InputError(
            f"{folder} already holds another handout, and nothing in it was changed. "
            "For this one, name a new folder."
        )
    for name, content in handout_files(variant).items():
        if not (folder / name).exists():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)


def handout_files(variant: Variant) -> dict[str, bytes]:
    texts = {
        **pages.starter_code(variant),
        VARIANT: variant.to_json(),
        QUESTIONS: pages.questions(variant),
        ANSWERS: pages.blank_answers(variant),
    }
    data = (
        getattr(question.typed_givens(), "data", {})
        for question in variant.questions
        if question.is_code
    )
    return {n: c for each in data for n, c in each.items()} | {
        name: text.encode() for name, text in texts.items()
    }
