"""Judge one value: right, right for the student's own earlier values, or wrong, and why."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np

from grader.errors import PastLimit
from grader.worksheet.answers import Value
from grader.worksheet.reshaping import base_name
from grader.worksheet.steps import Slip, Step, Values, Worksheet, slips


@dataclass(frozen=True)
class Judgement:
    value: Value
    status: Literal["correct", "carried", "wrong"]
    right_share: float = 0  # of the entries
    carried_share: float = 0
    slip: Slip | None = None
    pointer: str = ""
    was_trivial: bool = False  # it follows from earlier answers that left no real work
    is_explained: bool = False  # by a named mistake, or as a slip in a few entries
    is_hollow: bool = False  # nothing that follows from it is real work


def judge(sheet: Worksheet, name: str, given: Value, earlier: Mapping[str, Judgement]) -> Judgement:
    """`earlier` holds the judgements of the steps before this one that were answered."""
    if decide := sheet[name].judge:
        verdict = decide(given)
        slip = Slip(verdict.mistake, (name,)) if verdict.mistake else None
        status: Literal["correct", "wrong"] = "wrong" if verdict.fault else "correct"
        return Judgement(given, status, slip=slip, pointer=verdict.fault)
    has_routes = any(step.also for step in sheet.leading_to([name]))
    cases = [
        _Case(route, route[name], given, earlier)
        for route in sheet.routes[: None if has_routes else 1]
    ]
    if any(case.right == 1 for case in cases):
        return Judgement(given, "correct", 1)
    # Rounding on the way can lead nowhere, as to the log of 0.
    cases = [cases[0], *(case for case in cases[1:] if case.sheet.outcomes(name, {}))]
    return max(
        (case.judgement() for case in cases), key=lambda j: (j.status == "carried", bool(j.slip))
    )


@dataclass(frozen=True)
class _Case:
    sheet: Worksheet
    step: Step
    given: Value
    earlier: Mapping[str, Judgement]

    @cached_property
    def right(self) -> float:
        """The share of the answer that is right."""
        best = 0.0
        for basis in _prefixes(self.accepted):
            if (best := max(best, self._share(basis))) == 1:
                break
        return best

    def judgement(self) -> Judgement:
        """Of an answer that is not right."""
        right = self.right
        if self._follows_a_named_slip():
            return Judgement(self.given, "carried", right, 1)
        # The longest run of the student's own values that fits best is the one they worked from.
        basis = max(self._own_bases(), key=self._share, default=None)
        if basis is None:
            return self._wrong(right, 0, self.accepted)
        carried = self._share(basis)
        after_hollow = any(self.earlier[name].is_hollow for name in self._sources(basis))
        is_trivial = carried > 0 and (after_hollow or self._is_idle(basis))
        if carried == 1 and not is_trivial:
            return Judgement(self.given, "carried", right, carried)
        if carried == 1:
            is_hollow = after_hollow or self._is_hollow()
            return Judgement(self.given, "wrong", right, was_trivial=True, is_hollow=is_hollow)
        nearest = basis if carried >= right else self.accepted
        return self._wrong(right, 0 if is_trivial else carried, nearest)

    def _follows_a_named_slip(self) -> bool:
        """A slip that has cost its mark may lie in a step that was not asked, or not in full."""
        unseen = {s.name for s in self.sheet.leading_to([self.step.name], self.own)}
        unseen -= {self.step.name, base_name(self.step.name)}
        named = (judgement.slip for judgement in self.earlier.values() if judgement.slip)
        hidden = (Slip(s.mistake, tuple(unseen & set(map(base_name, s.steps)))) for s in named)
        answer = self.step.answer
        if not answer.carries or not any(s.steps and self._gives(self.own, s) for s in hidden):
            return False
        idle = answer.idle(self.sheet.inputs(self.step.name, {}))
        return not any(answer.share(self.given, [each]) == 1 for each in idle)

    def _wrong(self, right: float, carried: float, nearest: Values) -> Judgement:
        slip = self._slip()
        expected = self._expected(nearest) or self._expected({})
        wrong = Judgement(self.given, "wrong", right, carried, slip)
        pointer = self.step.answer.pointer(self.given, expected)
        # Zeros get the zeros of a ReLU right by luck.
        is_near = right >= 1 / 2 and bool(np.any(self.given))
        is_explained = bool(slip) or is_near
        is_hollow = not is_explained and self._is_hollow()
        return replace(wrong, pointer=pointer, is_explained=is_explained, is_hollow=is_hollow)

    @cached_property
    def own(self) -> Values:
        """The student's values for the steps that lead here, where later rules can take them."""
        usable = {
            step.name: step.answer.conformed(self.earlier[step.name].value)
            for step in self.sheet.leading_to([self.step.name])
            if step.name in self.earlier and step.answer.carries and self.step.answer.carries
        }
        return {name: value for name, value in usable.items() if value is not None}

    @cached_property
    def accepted(self) -> Values:
        return {n: value for n, value in self.own.items() if self.earlier[n].status == "correct"}

    def _own_bases(self) -> Iterator[Values]:
        return (basis for basis in _prefixes(self.own) if self._has_error(basis))

    def _has_error(self, basis: Values) -> bool:
        return any(name not in self.accepted for name in self._sources(basis))

    def _sources(self, basis: Values) -> list[str]:
        """The values of `basis` that this step is worked from directly."""
        used = {name for s in self.sheet.leading_to([self.step.name], basis) for name in s.uses}
        return [name for name in basis if name in used]

    def _share(self, basis: Values, slip: Slip | None = None) -> float:
        expected = self._expected(basis, slip)
        return self.step.answer.share(self.given, expected) if expected else 0

    def _expected(self, basis: Values, slip: Slip | None = None) -> list[Value]:
        expected = self.sheet.outcomes(self.step.name, basis, slip)
        if not expected or len(basis) < len(self.own) or not self._has_error(basis):
            return expected
        # A student may write a wrong value rounded, and go on with all its digits.
        nudged = [
            outcome
            for name in self._sources(basis)
            for value in self.sheet[name].answer.nudges(basis[name])
            for outcome in self.sheet.outcomes(self.step.name, {**basis, name: value}, slip)[:1]
        ]
        return self.step.answer.widened(expected, nudged)

    def _is_idle(self, basis: Values) -> bool:
        """Whether an answer that takes no work passes on these values, but not on the true ones."""
        pairs = zip(self._idle_passes(basis), self._idle_passes({}), strict=True)
        return any(on_theirs and not on_the_truth for on_theirs, on_the_truth in pairs)

    def _idle_passes(self, basis: Values) -> list[bool]:
        answer, expected = self.step.answer, self.sheet.outcomes(self.step.name, basis)
        idle = answer.idle(self.sheet.inputs(self.step.name, basis))
        return [answer.share(each, expected) == 1 for each in idle]

    def _is_hollow(self) -> bool:
        usable = self.step.answer.conformed(self.given)
        is_explained = any(self.earlier[name].is_explained for name in self.own)
        return usable is not None and self.step.answer.is_hollow(usable) and not is_explained

    def _slip(self) -> Slip | None:
        """A name is a claim, so there is none unless one mistake alone gives this value."""
        unanswered = self.sheet.leading_to([self.step.name], self.own)
        own = {} if any(self.earlier[name].is_hollow for name in self.own) else self.own
        bases = {tuple(basis): basis for basis in (own, self.accepted, {})}.values()
        # What fits the student's own earlier values is likelier than what ignores them.
        fits = ([s for s in slips(unanswered) if self._gives(basis, s)] for basis in bases)
        fitting = next(filter(None, fits), [])
        return fitting[0] if len({slip.mistake.name for slip in fitting}) == 1 else None

    def _gives(self, basis: Values, slip: Slip) -> bool:
        try:
            return self._share(basis, slip) == 1
        except PastLimit:
            return False  # the verdict stands, and only its name is lost


def _prefixes(values: Values) -> Iterator[Values]:
    """Longest first. From any step on, a student may go on with more digits than they write."""
    items = list(values.items())
    return (dict(items[:length]) for length in range(len(items), -1, -1))
