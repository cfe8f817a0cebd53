"""Mark attempts as they arrive, away from whoever waits for the marks."""

import logging
import threading
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count
from queue import PriorityQueue

from grader.course import marking, returning
from grader.course.course import Course
from grader.course.marking import Due, Markers
from grader.course.workers import Workers

_PAUSE = 2.0  # seconds before a job that failed is tried again, doubled each time

Job = Callable[[Markers], None]


@dataclass(order=True)
class _Ticket:
    rank: float
    number: int
    job: Job | None = field(compare=False)  # none ends the thread
    owner: str = field(compare=False, default="")
    done: threading.Event = field(compare=False, default_factory=threading.Event)
    failures: int = field(compare=False, default=0)


class MarkingQueue:
    """It need not outlive the process: what is left to mark follows from the gradebook."""

    def __init__(self, workers: Workers, may_be_unconfined: bool) -> None:
        self._tickets = PriorityQueue[_Ticket]()
        self._numbers, self._waiting, self._lock = count(), Counter[str](), threading.Lock()
        self._threads = [
            threading.Thread(target=self._work, args=(workers, may_be_unconfined), daemon=True)
            for _ in range(workers.count)
        ]
        for thread in self._threads:
            thread.start()

    def add(self, owner: str, job: Job) -> threading.Event:
        """Whoever has work waiting already goes behind those who have none."""
        with self._lock:
            ticket = _Ticket(self._waiting[owner], next(self._numbers), job, owner)
            self._waiting[owner] += 1
        self._tickets.put(ticket)
        return ticket.done

    def close(self) -> None:
        for _ in self._threads:
            self._tickets.put(_Ticket(-1, next(self._numbers), None))
        for thread in self._threads:
            thread.join(_PAUSE)

    def _work(self, workers: Workers, may_be_unconfined: bool) -> None:
        with workers.one_that_lasts() as worker:
            with suppress(Exception):  # the first job will say what is wrong
                [*worker.map(marking.warm_up, [(None, b"")])]
            while (ticket := self._tickets.get()).job:
                try:
                    ticket.job(Markers(worker, may_be_unconfined))
                except Exception:
                    logging.getLogger("grader").exception(
                        "Marking failed, and will be tried again."
                    )
                    self._retry(ticket)
                    continue
                with self._lock:
                    self._waiting -= Counter([ticket.owner])
                ticket.done.set()

    def _retry(self, ticket: _Ticket) -> None:
        timer = threading.Timer(_PAUSE * 2 ** min(ticket.failures, 8), self._tickets.put, [ticket])
        ticket.failures, timer.daemon = ticket.failures + 1, True
        timer.start()


def mark_and_keep(course: Course, due: Due, markers: Markers) -> None:
    made = [*marking.markings(course, [due], markers)]
    with course.locked() as locked:
        marking.keep(locked, made)
        returning.note_returned(locked, locked.student(due.attempt.student))
