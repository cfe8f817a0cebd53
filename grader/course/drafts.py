"""Each student's draft, as the gradebook keeps it."""

from sqlalchemy import bindparam, delete, insert, select

from grader.assignment.draft import Changes, Draft
from grader.course.gradebook import Gradebook
from grader.course.key import Student
from grader.course.tables import drafts

_THEIRS = (
    drafts.c.assignment == bindparam("of"),
    drafts.c.student.in_(bindparam("ids", expanding=True)),
)
_PIECES = select(drafts.c.name, drafts.c.content).where(*_THEIRS)
_FORGET = delete(drafts).where(*_THEIRS, drafts.c.name.in_(bindparam("names", expanding=True)))


def draft_of(book: Gradebook, student: Student) -> Draft:
    rows = book.rows(_PIECES, of=book.assignment, ids=student.identifiers)
    return Draft({row.name: bytes(row.content) for row in rows})


def keep_draft(book: Gradebook, student: Student, changes: Changes) -> None:
    rows = [
        {"assignment": book.assignment, "student": student.id, "name": name, "content": content}
        for name, content in changes.items()
        if content is not None
    ]
    with book.writing() as connection:
        whose = {"of": book.assignment, "ids": student.identifiers}
        connection.execute(_FORGET, {**whose, "names": [*changes]})
        if rows:
            connection.execute(insert(drafts), rows)
