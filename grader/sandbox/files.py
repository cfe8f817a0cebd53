"""The files of a submission that its code may see, and which of them holds a function."""

import os
import re
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path, PurePosixPath

Files = Mapping[str, bytes]  # by relative path, with forward slashes

_LARGEST_FILE, _LARGEST_NOTEBOOK, _LARGEST_TOTAL = 2**20, 30 * 2**20, 40 * 2**20
_MOST_FILES, _DEEPEST = 300, 3
_LITTER = re.compile(r"\..*|__pycache__|__MACOSX|node_modules|site-packages")


def is_code(name: str) -> bool:
    return name.lower().endswith((".py", ".ipynb"))


def files_in(folder: Path, without: Collection[str]) -> tuple[Files, list[str]]:
    """The files, and a warning for each file of code that is past a limit."""
    files, warnings, room = dict[str, bytes](), [], _LARGEST_TOTAL
    found = (path for path in _walk(folder, _DEEPEST) if path.name not in without)
    for path in sorted(found, key=lambda path: (not is_code(path.name), len(path.parts), path)):
        name, size = path.relative_to(folder).as_posix(), path.stat().st_size
        largest = _LARGEST_NOTEBOOK if path.suffix.lower() == ".ipynb" else _LARGEST_FILE
        if size <= min(largest, room) and len(files) < _MOST_FILES:
            files[name], room = path.read_bytes(), room - size
        elif is_code(name):
            warnings.append(f"{name} was left out: it is too large, or there are too many files.")
    return files, warnings[:5]


def _walk(folder: Path, depth: int) -> Iterator[Path]:
    """Links are not followed, as one might lead to the key. Nor are virtual environments."""
    with os.scandir(folder) as entries:
        kept = [entry for entry in entries if not _LITTER.fullmatch(entry.name)]
    for entry in kept:
        path = Path(entry.path)
        if entry.is_file(follow_symlinks=False):
            yield path
        elif entry.is_dir(follow_symlinks=False) and depth and not (path / "pyvenv.cfg").exists():
            yield from _walk(path, depth - 1)


def file_with(function: str, expected: str, files: Files) -> str | None:
    """The expected file; or another, if that one has only the stub or nothing of the function."""
    stem = PurePosixPath(expected).stem.lower()

    def nearness(name: str) -> tuple[bool, bool, int]:
        path = PurePosixPath(name.lower())
        return str(path) != expected.lower(), not path.stem.startswith(stem), len(path.parts)

    ranked = sorted(filter(is_code, files), key=nearness)
    written = (name for name in ranked if _has_written(function, name, files[name]))
    alike = (name for name in ranked if not all(nearness(name)[:2]))
    return next(written, None) or next(alike, None)


def _has_written(function: str, name: str, content: bytes) -> bool:
    # In a notebook each line is a JSON string.
    text = (
        re.sub(rb'\\n(?:",\s*")?|"source": ?\[?\s*"', b"\n", content)
        if name.endswith("b")
        else content
    )
    start = rb"(?m)^(?:(?:def|class) +%b\b|%b *=)" % ((re.escape(function).encode(),) * 2)
    bodies = (re.split(rb"\n(?=\w)", rest, maxsplit=1)[0] for rest in re.split(start, text)[1:])
    return any(b"NotImplementedError" not in body or b"    return " in body for body in bodies)
