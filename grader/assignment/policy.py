"""A spec's deadline, and which of a student's attempts counts."""

import math
import re
from datetime import datetime, timedelta, timezone, tzinfo
from typing import Annotated, Literal
from zoneinfo import ZoneInfo, available_timezones

from msgspec import Meta, Struct

from grader.errors import InputError, SpecError, nearest

_MOMENT = re.compile(
    r"(?i)(\d{4})-(\d\d?)-(\d\d?)[T ]+(\d\d?):(\d\d)(?::(\d\d)(?:\.\d+)?)? ?([ap]m\b)? ?(.*)"
)
_EXAMPLE = "2027-02-03 23:59 Europe/Berlin, or 2027-02-03 23:59 +01:00"


class Policy(Struct, frozen=True, kw_only=True):
    due: str | None = None
    closes: str | None = None
    late_penalty: Annotated[float, Meta(ge=0, le=1)] = 0  # of the score, for each day begun
    attempts: Annotated[int, Meta(ge=1)] | None = None
    counts: Literal["last", "best"] = "last"
    self_check: Literal["format", "full"] = "format"

    def check(self) -> None:
        times = {}
        for key in ("due", "closes"):
            try:
                times[key] = (text := getattr(self, key)) and moment(text)
            except InputError as error:
                raise SpecError(f"{key}: {error}", key) from None
        if self.late_penalty and not self.due:
            raise SpecError("late_penalty needs a due date", "late_penalty")
        if times["due"] and times["closes"] and times["closes"] < times["due"]:
            raise SpecError("closes comes before due", "closes")

    @property
    def zone(self) -> tzinfo | None:
        return moment(text).tzinfo if (text := self.due or self.closes) else None

    def deadline(self, extension: datetime | None) -> datetime | None:
        return extension or (moment(self.due, is_deadline=True) if self.due else None)

    def days_late(self, submitted: datetime, extension: datetime | None) -> int:
        if not (deadline := self.deadline(extension)):
            return 0
        return max(0, math.ceil((submitted.timestamp() - deadline.timestamp()) / 86_400))

    def is_closed(self, submitted: datetime, extension: datetime | None) -> bool:
        if not self.closes or (extension and submitted <= extension):
            return False
        return submitted > moment(self.closes, is_deadline=True)


def moment(text: str, zone: tzinfo | None = None, *, is_deadline: bool = False) -> datetime:
    """`zone` serves where the text names none. A deadline of 23:59 lasts to that minute's end."""
    if not (match := _MOMENT.fullmatch(text.strip())):
        raise InputError(f"“{text[:40]}” is not a date and time. Write it as {_EXAMPLE}.")
    year, month, day, hour, minute, second = (int(each or 0) for each in match.groups()[:6])
    hour = hour % 12 + 12 * (match[7].lower() == "pm") if match[7] else hour
    if not (zone := _zone(match[8]) if match[8] else zone):
        raise InputError(f"“{text}” needs a time zone, as in {_EXAMPLE}.")
    try:
        found = datetime(year, month, day, hour, minute, second, tzinfo=zone)
    except ValueError as error:
        raise InputError(f"“{text}” is not a date and time: {error}.") from None
    return found.replace(second=59) if is_deadline and (minute, second) == (59, 0) else found


def _zone(name: str) -> tzinfo:
    if name.upper() in ("Z", "UTC", "GMT"):
        return timezone.utc
    if offset := re.fullmatch(r"(?:UTC|GMT)?([+-])([01]?\d):?([0-5]\d)?", name):
        span = timedelta(hours=int(offset[2]), minutes=int(offset[3] or 0))
        return timezone(span if offset[1] == "+" else -span)
    try:
        if "/" in name:  # EST and CET mean other things in summer, and in other countries
            return ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        pass
    guess = nearest(name, (each for each in available_timezones() if "/" in each), cutoff=0.8)
    advice = f"Did you mean {guess}?" if guess else f"Write it as {_EXAMPLE}."
    raise InputError(f"“{name[:40]}” is not a time zone. {advice}")
