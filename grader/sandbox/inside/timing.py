"""Stop Python code that runs too long, where it stands. If this fails, the process is killed."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager


class TimeUp(BaseException):
    """Not an `Exception`, which a student's code might catch."""


def _stop(number: int, frame: object) -> None:
    raise TimeUp


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """In processor time, so that a busy machine costs nobody a mark."""
    if not hasattr(signal, "setitimer"):  # Windows
        yield
        return
    signal.signal(signal.SIGPROF, _stop)
    outer = signal.setitimer(signal.ITIMER_PROF, seconds, 0.1)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, *outer)
