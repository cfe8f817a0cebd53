"""Attempts, decisions and markings."""

from alembic import op
from sqlalchemy import Column, ForeignKey, Integer, LargeBinary, Text

revision, down_revision = "1", None


def upgrade() -> None:
    for table in ("attempts", "decisions"):
        op.create_table(
            table,
            Column("id", Integer, primary_key=True),
            *(Column(name, Text, nullable=False) for name in ("assignment", "student", "record")),
        )
        op.create_index(f"{table}_by_student", table, ["assignment", "student"])
    op.create_table(
        "uploads",
        Column("attempt", Integer, ForeignKey("attempts.id"), primary_key=True),
        Column("files", LargeBinary, nullable=False),
    )
    op.create_table(
        "markings",
        Column("attempt", Integer, ForeignKey("attempts.id"), primary_key=True),
        *(Column(name, Text, nullable=False) for name in ("variant", "basis", "record")),
    )
    op.create_table(
        "returned",
        Column("assignment", Text, primary_key=True),
        Column("student", Text, primary_key=True),
        Column("record", Text, nullable=False),
    )
