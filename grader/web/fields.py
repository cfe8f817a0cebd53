"""From the fields of the questions' page to changes of a draft."""

from collections.abc import Mapping
from pathlib import PurePosixPath

from werkzeug.datastructures import FileStorage, MultiDict

from grader.assignment import notebook
from grader.assignment.draft import ANSWER, FILE, Slot, slots_of
from grader.assignment.identifiers import digest
from grader.assignment.uploads import unpacked
from grader.assignment.variant import Variant
from grader.errors import InputError
from grader.reading import limits
from grader.reading.answer_file import decoded
from grader.web import guards

_UPLOAD, _REMOVE, _SHOWN = "upload:", "remove:", "shown:"

_Changes = dict[str, bytes | None]


def typed(form: MultiDict[str, str], variant: Variant) -> _Changes:
    """All that the page held. Starter code that was left as it came is no answer."""
    blanks = {ANSWER + id: "" for id in variant.answer_ids}
    blanks |= {FILE + s.name: s.starter for s in slots_of(variant) if s.starter is not None}
    texts = {name: _text(form, name) for name in blanks if name in form}
    return {
        name: None if text.strip() in ("", blanks[name].strip()) else text.encode()
        for name, text in texts.items()
    }


def typed_changes(form: MultiDict[str, str], variant: Variant) -> _Changes:
    """A field that is as the page showed it changes nothing, as another tab may be ahead."""
    changes = {
        name: text
        for name, text in typed(form, variant).items()
        if form.get(_SHOWN + name) != fingerprint(_text(form, name))
    }
    written = (slot for slot in slots_of(variant) if changes.get(FILE + slot.name))
    return {FILE + name: None for slot in written for name in slot.names} | changes


def fingerprint(text: str) -> str:
    return digest(text.replace("\r\n", "\n").strip())[:8]


def _text(form: MultiDict[str, str], name: str) -> str:
    """Ticked boxes share one name."""
    return ", ".join(filter(None, form.getlist(name))).replace("\r\n", "\n")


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
            name = _stored_as(slot, given := (upload.filename or "")[-80:])
            changes[FILE + name] = _checked(upload.read(), name, given)
    return changes


def _checked(content: bytes, name: str, given: str) -> bytes:
    """So that a wrong file costs no attempt."""
    is_text = name.endswith(".py")
    if len(content) > (limits.FILE_BYTES if is_text else guards.MEGABYTES * 2**20):
        limit = f"{limits.FILE_BYTES // 1024} KB" if is_text else f"{guards.MEGABYTES} MB"
        raise InputError(f"{given} is too large, and was not kept. The limit is {limit}.")
    if not content.strip():
        raise InputError(f"{given} is empty, and was not kept.")
    if name.endswith(".ipynb"):
        notebook.answers_in(content)
    unpacked({name: content})
    return decoded(content, given).replace("\r\n", "\n").encode() if is_text else content


def _stored_as(slot: Slot, given: str) -> str:
    by_suffix = {_suffix(name): name for name in slot.names}
    if _suffix(given) not in by_suffix:
        kinds = " or ".join(by_suffix)
        raise InputError(f"{given} was not kept: for {slot.name}, upload a {kinds} file.")
    return by_suffix[_suffix(given)]


def _suffix(name: str) -> str:
    return PurePosixPath(name).suffix.lower().replace(".jpeg", ".jpg")
