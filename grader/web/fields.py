"""From the fields of the questions' page to changes of a draft."""

from collections.abc import Mapping
from pathlib import PurePosixPath

from werkzeug.datastructures import FileStorage

from grader.assignment.draft import ANSWER, FILE, Slot, slots_of
from grader.assignment.variant import Variant
from grader.errors import InputError
from grader.reading.answer_file import decoded

_UPLOAD, _REMOVE = "upload:", "remove:"

_Changes = dict[str, bytes | None]


def typed_changes(form: Mapping[str, str], variant: Variant) -> _Changes:
    """Starter code that was left as it came is no answer."""
    blanks = {ANSWER + id: "" for id in variant.answer_ids}
    blanks |= {FILE + s.name: s.starter for s in slots_of(variant) if s.starter is not None}
    texts = {name: form[name].replace("\r\n", "\n") for name in blanks if name in form}
    return {
        name: None if text.strip() in ("", blanks[name].strip()) else text.encode()
        for name, text in texts.items()
    }


def file_changes(
    form: Mapping[str, str], uploads: Mapping[str, FileStorage], variant: Variant
) -> _Changes:
    """An upload takes the place of whatever its slot held."""
    changes: _Changes = {}
    for slot in slots_of(variant):
        upload = uploads.get(_UPLOAD + slot.name)
        if upload or _REMOVE + slot.name in form:
            changes |= {FILE + name: None for name in slot.names}
        if upload:
            name = _stored_as(slot, given := upload.filename or "")
            content = upload.read()
            is_text = name.endswith(".py")
            changes[FILE + name] = _as_typed(content, given) if is_text else content
    return changes


def _as_typed(content: bytes, name: str) -> bytes:
    return decoded(content, name).replace("\r\n", "\n").encode()


def _stored_as(slot: Slot, given: str) -> str:
    by_suffix = {_suffix(name): name for name in slot.names}
    if _suffix(given) not in by_suffix:
        kinds = " or ".join(by_suffix)
        raise InputError(f"{given[:80]} was not kept: for {slot.name}, upload a {kinds} file.")
    return by_suffix[_suffix(given)]


def _suffix(name: str) -> str:
    return PurePosixPath(name).suffix.lower().replace(".jpeg", ".jpg")
