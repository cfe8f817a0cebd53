"""Which student an account in an LMS belongs to. The first launch settles it for good."""

from grader.assignment.pool import digest, normal
from grader.course.course import Course
from grader.course.key import Student
from grader.course.outbox import Outbox
from grader.course.records import Cell
from grader.lms.lti.claims import Launch
from grader.lms.lti.tool import Platform


def enrol(course: Course, platform: Platform, launch: Launch) -> Student:
    """Also notes where their score is to go."""
    whose = {"issuer": platform.issuer, "client_id": platform.client_id, "user_id": launch.user_id}
    account = f"{platform.issuer} {launch.user_id}"
    with course.locked() as locked:
        outbox = Outbox(locked.book)
        known = [each.cell for each in outbox.of_account(account)]
        id = (
            known[0].student
            if known
            else _unclaimed(locked, launch) or f"lti-{digest(account)[:10]}"
        )
        student = course.student(id, launch.name)
        if not known or (launch.column and all(cell.column != launch.column for cell in known)):
            outbox.add(Cell(student=student.id, name=launch.name, column=launch.column, **whose))  # type: ignore[arg-type]
    return student


def _unclaimed(course: Course, launch: Launch) -> str:
    """An LMS may let users edit their own details, so all of those must point one way."""
    listed = {student.id for each in launch.identifiers if (student := course.key.student(each))}
    if len(listed) > 1 or not launch.identifiers:
        return ""
    id = listed.pop() if listed else normal(launch.identifiers[0])
    return "" if Outbox(course.book).of_student(*course.student(id).identifiers) else id
