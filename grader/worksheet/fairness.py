"""Fair variants: those on which mistakes and idle answers lose marks, and can be told apart."""

import math
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from enum import IntEnum
from itertools import accumulate, chain, islice
from typing import TypeVar

from grader.worksheet.judging import Judgement, idle_passes, judge
from grader.worksheet.steps import Slip, Worksheet, slips

G = TypeVar("G")

_MOST_TRIES = 100
_MOST_EFFORT = 20_000  # tries times slips times steps, so that a large network is drawn soon too


class Harm(IntEnum):
    """What a flaw does, by how much it matters."""

    COSTS_LATER_STEPS = 1
    UNNAMED = 3
    EARNS_FULL_MARKS = 10
    HAS_NO_ANSWER = 10_000


@dataclass(frozen=True)
class Flaw:
    harm: Harm
    step: str
    slip: Slip | None = None  # None for an idle answer


def fairest(
    draw: Callable[[], G], worksheet: Callable[[G], Worksheet], asked: Collection[str]
) -> G:
    """The first draw with no flaw, or the least flawed of a bounded number."""
    first = [draw() for _ in range(6)]
    if all(givens == first[0] for givens in first):
        return first[0]  # nothing is drawn, and fixed givens are never refused
    steps = worksheet(first[0]).leading_to(asked)
    effort = len(steps) * (1 + sum(1 for _ in slips(steps)))
    tries = max(2, min(_MOST_TRIES, _MOST_EFFORT // effort))
    best, least = first[0], math.inf
    for givens in islice(chain(first, iter(draw, None)), tries):
        harm = _total(flaws(worksheet(givens), asked), enough=least)
        if harm < least:
            best, least = givens, harm
        if not least:
            break
    return best


def _total(found: Iterable[Flaw], enough: float) -> float:
    total = 0
    for total in accumulate(int(flaw.harm) for flaw in found):
        if total >= enough:
            break
    return total


def flaws(sheet: Worksheet, asked: Collection[str]) -> Iterator[Flaw]:
    """Lazily and the cheapest to find first, so that a poor draw is soon dropped."""
    steps = sheet.leading_to(asked)
    if unanswerable := [step for step in steps if sheet.key[step.name] is None]:
        yield Flaw(Harm.HAS_NO_ANSWER, unanswerable[0].name)
        return
    for step in steps:
        if step.name in asked and not step.is_copy and any(idle_passes(sheet, step, {})):
            yield Flaw(Harm.EARNS_FULL_MARKS, step.name)
    for slip in slips(steps):
        if harm := _harm(sheet, asked, slip):
            yield Flaw(harm, slip.steps[0], slip)


def _harm(sheet: Worksheet, asked: Collection[str], slip: Slip) -> Harm | None:
    """Mark a student who makes this one slip."""
    values = sheet.worked(slip)
    judged: dict[str, Judgement] = {}
    for step in sheet.steps:
        if step.name in asked and values[step.name] is not None:
            judged[step.name] = judge(sheet, step.name, values[step.name], judged)
    wrong = [judgement for judgement in judged.values() if judgement.status == "wrong"]
    if not wrong:
        return Harm.EARNS_FULL_MARKS if len(judged) == len(asked) else None
    if not wrong[0].slip or wrong[0].slip.mistake.name != slip.mistake.name:
        return Harm.UNNAMED
    return Harm.COSTS_LATER_STEPS if any(j.was_trivial for j in wrong) else None
