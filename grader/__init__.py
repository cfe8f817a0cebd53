"""Sets and marks exercises on multi-layer perceptrons. Only the names in `__all__` are public."""

from os import PathLike
from pathlib import Path

from grader.errors import InputError
from grader.result import Part, Result

__all__ = ["InputError", "Part", "Result", "start", "submit"]

# The imports inside these functions keep NumPy and SymPy out of `grade --help`.


def start(
    source: str | PathLike[str],
    folder: str | PathLike[str],
    *,
    student: str | None = None,
    seed: int | None = None,
) -> None:
    """Write a handout into `folder`, from a spec file or a name in the bank.

    The same `student` and `seed` give the same variant. With neither, the variant is a new one.
    """
    from grader.assignment.handout import write_handout

    write_handout(Path(source), Path(folder), student, seed)


def submit(folder: str | PathLike[str]) -> Result:
    """Mark the answers in `folder`, and write `feedback.html` there."""
    from grader.assignment.submission import submit_folder

    return submit_folder(Path(folder))
