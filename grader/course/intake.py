"""Match uploads to students, and store each once."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from msgspec.structs import replace

from grader.assignment.identifiers import normal
from grader.assignment.uploads import zipped
from grader.course.course import Course
from grader.course.gradebook import Gradebook, in_batches
from grader.course.history import in_order
from grader.course.key import Key, Student
from grader.course.progress import Progress
from grader.course.records import Attempt
from grader.course.uploading import Upload, attempt_of

_LONGEST_ID = 200


@dataclass
class Intake:
    new: int = 0
    untimed: int = 0  # of the new ones
    unmatched: list[str] = field(default_factory=list)


def take_in(
    course: Course, uploads: Sequence[Upload], when: float | None, progress: Progress
) -> Intake:
    """`when` is the time of each new attempt that brings none of its own."""
    intake = Intake()
    spellings = {normal(attempt.student): attempt.student for attempt in course.book.attempts()}

    def matched() -> Iterator[tuple[Student, Attempt, bytes]]:
        for upload in progress("Reading", _oldest_first(uploads), len(uploads)):
            attempt, files = attempt_of(upload, course.key)
            if student := whose(upload, attempt, course.key):
                if not student.variant:
                    student = replace(
                        student, id=spellings.setdefault(normal(student.id), student.id)
                    )
                yield student, replace(attempt, student=student.id), zipped(files)
            else:
                intake.unmatched.append(f"{upload.origin}: {_why_not(upload, attempt, course.key)}")

    for batch in in_batches(matched(), lambda item: len(item[2])):
        with course.book.locked() as book:
            for student, attempt, files in batch:
                if _is_new(attempt, in_order(book.attempts(*student.identifiers)), book):
                    added = book.add(replace(attempt, submitted=attempt.submitted or when), files)
                    intake.new += 1
                    intake.untimed += added.submitted is None
            book.touch(*(id for student, _, _ in batch for id in student.identifiers))
    return intake


def _oldest_first(uploads: Sequence[Upload]) -> Iterable[Upload]:
    """Of two uploads under one id, such as `s1` and `s1 (1)`, the later is the last attempt."""
    by_id = defaultdict[str, list[Upload]](list)
    for upload in uploads:
        by_id[normal(next(iter(upload.identifiers), ""))].append(upload)
    for id, own in by_id.items():
        yield from sorted(own, key=_time) if id and own[1:] else own


def _time(upload: Upload) -> float:
    try:
        return upload.submitted or max((entry.modified for entry in upload.entries()), default=0)
    except Exception:
        return 0  # it will be refused


def whose(upload: Upload, attempt: Attempt, key: Key) -> Student | None:
    if student := next(filter(None, map(key.student, upload.identifiers)), None):
        return student
    id = attempt.student
    if not id.isprintable() or not 0 < len(id.strip()) <= _LONGEST_ID:
        return None
    if key.students and attempt.stamp not in key.spares:
        return None
    return None if upload.is_loose and attempt.is_empty else Student(id, upload.name)


def _why_not(upload: Upload, attempt: Attempt, key: Key) -> str:
    if not upload.identifiers:
        return "nothing says whose it is."
    if not key.students:
        return attempt.fault or "it holds no answers."
    owners = [student.id for student in key.students if student.variant == attempt.stamp]
    hint = f" It is stamped with the variant of {owners[0]}." if len(owners) == 1 else ""
    return f"{attempt.student.removeprefix('canvas:')} is not on the roster.{hint}"


def _is_new(attempt: Attempt, earlier: Sequence[Attempt], book: Gradebook) -> bool:
    """The same files are the same attempt, unless the student has since gone back to them."""
    same = [each for each in earlier if each.digest == attempt.digest]
    if not same:
        return True
    if (known := same[-1]) != earlier[-1] and _is_after(attempt, earlier[-1]):
        return _is_after(attempt, known)
    if known.is_draft and not attempt.is_draft and attempt.submitted is not None:
        book.amend(
            replace(known, is_draft=False, submitted=attempt.submitted, is_late=attempt.is_late)
        )
    elif known.submitted is None and attempt.is_draft and not known.is_draft:
        book.amend(replace(known, is_draft=True))
    elif known.submitted is None and attempt.submitted is not None:
        book.amend(replace(known, submitted=attempt.submitted, is_late=attempt.is_late))
    return False


def _is_after(attempt: Attempt, other: Attempt) -> bool:
    if attempt.submitted is not None and other.submitted is not None:
        return attempt.submitted > other.submitted and attempt.modified != other.modified
    return attempt.modified > other.modified
