"""Check a spec's keys against the `Struct` that declares them, with messages for authors."""

import re
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, Literal, TypeVar, get_args, get_origin

import msgspec
from msgspec import Struct

from grader.errors import SpecError, nearest

S = TypeVar("S", bound=Struct)

_TYPE_NAMES = {
    **{"array": "a list", "object": "keys and values", "str": "text", "null": "nothing"},
    **{"int": "a whole number", "float": "a number", "bool": "true or false"},
}


@contextmanager
def within(*path: str | int) -> Iterator[None]:
    try:
        yield
    except SpecError as error:
        raise error.within(*path) from None


def mapping(value: Any, what: str) -> dict[str, Any]:
    """A key with nothing after it counts as left out."""
    if not isinstance(value, dict):
        raise SpecError(f"{what} must be keys and values, such as `key: value`")
    return {key: each for key, each in value.items() if each is not None}


def check_known(names: Collection[str], known: Collection[str], what: str = "key") -> None:
    for name in names:
        if name not in known:
            message = f"unknown {what} “{name[:40]}”. The nearest is {nearest(name, known)}"
            raise SpecError(f"{message} (all: {', '.join(known)})", name)


def converted(values: Mapping[str, Any], struct: type[S]) -> S:
    fields = {field.name: field for field in msgspec.structs.fields(struct)}
    check_known(values, fields)
    for field in fields.values():
        if field.required and field.name not in values:
            raise SpecError(f"the key {field.name} is missing")
    return struct(**{key: _converted(key, v, fields[key].type) for key, v in values.items()})


def one_of(word: Any, choices: Collection[str], key: str) -> str:
    """The choice that `word` spells, in any letter case: Leaky ReLU is leaky_relu."""
    spelt = re.sub(r"[- ]", "_", str(word).strip().lower())
    if spelt not in choices:
        guess = nearest(spelt, choices, cutoff=0.6)
        advice = f"Did you mean {guess}? " if guess else ""
        message = f"{key} cannot be “{str(word)[:40]}”. {advice}Choose from {', '.join(choices)}"
        raise SpecError(message, key)
    return spelt


def _converted(key: str, value: Any, annotation: Any) -> Any:
    try:
        return msgspec.convert(_respelt(key, value, annotation), annotation)
    except msgspec.ValidationError as error:
        problem, _, where = str(error).partition(" - at `$")
        if problem.startswith("Invalid enum"):
            problem = f"choose from {', '.join(map(str, _literals(annotation)))}"
        positions = map(int, re.findall(r"\[(\d+)\]", where))
        raise SpecError(f"{key}: {_in_plain_words(problem)}", key, *positions) from None


def _respelt(key: str, value: Any, annotation: Any) -> Any:
    words = [word for word in dict.fromkeys(_literals(annotation)) if isinstance(word, str)]
    if words and isinstance(value, str):
        return one_of(value, words, key)
    if isinstance(value, list):
        return [_respelt(key, each, annotation) for each in value]
    # An id, a title or a unit's name may look like a number.
    is_number = isinstance(value, int | float) and not isinstance(value, bool)
    leaves = set(_leaves(annotation))
    return str(value) if is_number and str in leaves and not leaves & {int, float} else value


def _leaves(annotation: Any) -> Iterator[Any]:
    if get_origin(annotation) is Literal or not get_args(annotation):
        yield annotation
    else:
        for argument in get_args(annotation):
            if not isinstance(argument, msgspec.Meta):
                yield from _leaves(argument)


def _literals(annotation: Any) -> list[Any]:
    return [choice for leaf in _leaves(annotation) for choice in get_args(leaf)]


def _in_plain_words(problem: str) -> str:
    def spelt(types: re.Match[str]) -> str:
        names = types[1].removesuffix(" | null").split(" | ")
        return " or ".join(_TYPE_NAMES.get(name, name) for name in names)

    problem = re.sub(r"`str` matching regex .*", "a short name of letters, digits and _", problem)
    return re.sub(r"`([\w |]+)`", spelt, problem.replace("Expected", "expected"))
