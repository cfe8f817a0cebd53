"""Tell which LMS a download came from, and list whose work it holds."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from grader.assignment.uploads import ARCHIVE
from grader.course.key import Key
from grader.course.uploading import Upload
from grader.lms import canvas, gradescope_export, moodle
from grader.lms.listing import Download, Item

_FORMATS = (gradescope_export, moodle, canvas)
_WORK = re.compile(r"(?i)answers?\b.*|.*\.(py|ipynb)|variant\.json")
_SHORTEST = 4  # of an id that is trusted as one word of a longer name


def uploads_in(download: Download) -> list[Upload]:
    while True:
        for format in _FORMATS:
            if format.is_download(download):
                return [*format.uploads(download)]
        if (inner := _unwrapped(download)) is None:
            return [_by_name(item, download.key) for item in download.items]
        download = replace(download, items=inner)


def _unwrapped(download: Download) -> Sequence[Item] | None:
    """What a lone folder holds, unless that folder is a student's."""
    items, key = download.items, download.key
    if len(items) != 1 or not items[0].children or key.student(items[0].name):
        return None
    inner = items[0].children()
    if any(each.is_download(replace(download, items=inner)) for each in _FORMATS):
        return inner
    is_one_students = len(inner) < 2 and not key.students
    return None if is_one_students or any(_WORK.fullmatch(i.name) for i in inner) else inner


def _by_name(item: Item, key: Key) -> Upload:
    """A folder, an archive or a notebook, named by a student's id."""
    if item.children:
        return Upload(item.name, (*_guesses(item.name, key),), item.entries)
    is_archive = bool(ARCHIVE.fullmatch(item.name))
    stem = re.sub(r"(?i)(\.(zip|tar|t?gz|txt|ipynb|py))+$", "", item.name)
    if stem == item.name or _WORK.fullmatch(f"{stem}.txt"):
        return Upload(item.name, (stem,) if key.student(stem) else (), item.entries)
    name = item.name if is_archive else f"work{PurePosixPath(item.name).suffix}"
    ids = (*_guesses(stem, key),)
    return Upload(item.name, ids, lambda: item.renamed(name), is_loose=not is_archive)


def _guesses(name: str, key: Key) -> Iterator[str]:
    bare = re.sub(r"(?i)( ?\(\d+\)|( -)? copy( \d+)?)+$", "", name).strip()
    yield name if key.student(name) else bare
    words = (word for word in re.split(r"[\s_,()-]+", bare) if len(word) >= _SHORTEST)
    if len(named := {s.id for word in words if (s := key.student(word))}) == 1:
        yield from named
