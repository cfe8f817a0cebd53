"""Where the package's own files are."""

from importlib.resources import files
from pathlib import Path


def folder_of(package: str) -> Path:
    try:
        return Path(str(files(package))).resolve()
    except ModuleNotFoundError:
        # Python was started in a clone, and took `grader` from there in place of the installed one.
        return Path(__file__).resolve().parents[1] / package.removeprefix("grader.")
