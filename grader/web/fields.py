"""From the fields of the questions' page to changes of a draft."""

from collections.abc import Mapping
from pathlib import PurePosixPath

from werkzeug.datastructures import FileStorage, MultiDict

from grader.assignment import notebook
from grader.assignment.draft import ANSWER, FILE, Draft, Slot, slots_of
from grader.assignment.identifiers import digest
from grader.assignment.uploads import unpacked
from grader.assignment.variant import Variant
from grader.course.uploading import digest_of
from grader.errors import InputError
from grader.reading import limits
from grader.reading.answer_file import decoded
from grader.web import guards

_UPLOAD, _REMOVE, _SHOWN = "upload:", "remove:", "shown:"

_Changes = dict[str, bytes | None]


def typed_changes(form: MultiDict[str, str], variant: Variant) -> _Changes:
    """A field that is as the page showed it changes nothing, as another tab may be ahead."""
    changes: _Changes = {}
    for name, blank in _blanks(variant).items():
        if name in form and form.get(_SHOWN + name) != fingerprint(text := _text(form, name)):
            changes[name] = None if text.strip() in ("", blank.strip()) else text.encode()
    written = (slot for slot in slots_of(variant) if changes.get(FILE + slot.name))
    return {FILE + name: None for slot in written for name in slot.names} | changes


def shows(form: MultiDict[str, str], draft: Draft, variant: Variant) -> bool:
    """Whether the page that sent this had all of the draft on it."""

    def gist(text: str, blank: str) -> set[str]:  # boxes that are ticked respell their letters
        return {*(text.strip() or blank).upper().replace(",", " ").split()}

    uploads = uploads_fingerprint(draft)
    return form.get("uploads", uploads) == uploads and all(
        gist(_text(form, name), blank) == gist(draft.pieces.get(name, b"").decode(), blank)
        for name, blank in _blanks(variant).items()
        if name in form
    )


def _blanks(variant: Variant) -> dict[str, str]:
    """What each field holds at first. Starter code that was left as it came is no answer."""
    code = {FILE + s.name: s.starter for s in slots_of(variant) if s.starter is not None}
    return {ANSWER + id: "" for id in variant.answer_ids} | code


def fingerprint(text: str) -> str:
    return digest(text.replace("\r\n", "\n").strip())[:8]


def uploads_fingerprint(draft: Draft) -> str:
    """Of the files that no field shows."""
    return digest_of({name: each for name, each in draft.files.items() if _suffix(name) != ".py"})


def _text(form: MultiDict[str, str], name: str) -> str:
    """Ticked boxes share one name."""
    return ", ".join(filter(None, form.getlist(name))).replace("\r\n", "\n")


def file_changes(
    form: Mapping[str, str], uploads: Mapping[str, FileStorage], variant: Variant
) -> tuple[_Changes, list[str]]:
    """An upload takes the place of whatever its slot held. With why any was not kept."""
    changes, faults = _Changes(), []
    for slot in slots_of(variant):
        emptied = dict.fromkeys(FILE + name for name in slot.names)
        if upload := uploads.get(_UPLOAD + slot.name):
            given = (upload.filename or "")[-80:]
            try:
                name = _stored_as(slot, given)
                changes |= {**emptied, FILE + name: _checked(upload.read(), given)}
            except InputError as fault:
                faults.append(f"{given} was not kept. {fault}")
        elif _REMOVE + slot.name in form:
            changes |= emptied
    return changes, faults


def _checked(content: bytes, name: str) -> bytes:
    """So that a wrong file costs no attempt."""
    is_text = _suffix(name) == ".py"
    if len(content) > (limits.FILE_BYTES if is_text else guards.UPLOAD_BYTES):
        limit = f"{limits.FILE_BYTES // 1024} KB" if is_text else f"{guards.MEGABYTES} MB"
        raise InputError(f"It is too large: the limit is {limit}.")
    if not content.strip():
        raise InputError("It is empty.")
    if _suffix(name) == ".ipynb":
        notebook.answers_in(content)
    unpacked({name: content})
    return decoded(content, name).replace("\r\n", "\n").encode() if is_text else content


def _stored_as(slot: Slot, given: str) -> str:
    by_suffix = {_suffix(name): name for name in slot.names}
    if _suffix(given) not in by_suffix:
        raise InputError(f"For {slot.name}, the kinds of file are: {', '.join(by_suffix)}.")
    return by_suffix[_suffix(given)]


def _suffix(name: str) -> str:
    return PurePosixPath(name).suffix.lower().replace(".jpeg", ".jpg")
