"""Find a spec: the user's own file, or one of the exercises that come with the grader."""

import re
from importlib.resources import files
from pathlib import Path

from grader.errors import InputError, nearest


def _bank() -> dict[str, Path]:
    return {path.stem: path for path in sorted(Path(str(files("grader.exercises"))).glob("*.yaml"))}


def titles() -> dict[str, str]:
    texts = {name: path.read_text(encoding="utf-8") for name, path in _bank().items()}
    return {name: re.findall(r"(?m)^title: (.*)", text)[0] for name, text in texts.items()}


def locate(source: Path) -> Path:
    if source.is_file():
        return source
    if path := _bank().get(str(source).lower()):
        return path
    guess = nearest(source.stem, _bank(), cutoff=0.6)
    advice = f"Did you mean {guess}?" if guess else f"The bank has {', '.join(_bank())}."
    raise InputError(f"{source} is neither a spec file nor a name in the bank. {advice}")
