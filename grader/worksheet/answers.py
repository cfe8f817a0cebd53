"""What a type of answer must know, and the types that are right or wrong as a whole."""

import math
import re
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from grader.errors import Unreadable
from grader.reading.conclusion import HEDGE
from grader.reading.display import as_latex, as_text, decimal
from grader.reading.numbers import read_numbers
from grader.reading.shapes import read_shape
from grader.reading.sizes import read_size, same_size, size_as_tree
from grader.reading.words import UNDEFINED, read_name, read_word, says_undefined

Value = Any  # of a given or a step; the step's type of answer knows which


class Answer(ABC):
    """How the values of one step are read, compared and shown."""

    carries = True  # whether an error can be carried into or out of such a step
    is_rounded = False
    points_with_hints = False  # whether `pointer` adds anything to a named mistake
    awaits_a_person = False

    @property
    @abstractmethod
    def form(self) -> str:
        """What to type, in a few words."""

    @property
    def tolerance(self) -> str:
        """What `share` lets pass, as the handout puts it."""
        return ""

    @property
    def fields(self) -> Mapping[str, "Answer"]:
        """Of an answer that takes several lines, what each holds."""
        return {}

    @abstractmethod
    def read(self, text: str, name: str) -> list[Value]:
        """Each sensible reading, the likeliest first. Raises `Unreadable` if there is none."""

    def conformed(self, value: Value) -> Value | None:
        """The value as later rules take it, or None if they cannot."""
        return value

    def share(self, given: Value, expected: Sequence[Value]) -> float:
        """How much of `given` is right, from 0 to 1. `expected` differ only by rounding."""
        return float(given in expected)

    def same(self, first: Value, second: Value) -> bool:
        return self.share(first, [second]) == 1 or self.share(second, [first]) == 1

    def misfit(self, given: Value) -> str:
        """Why `given` has not the form that the handout asks for. It tells nothing new."""
        return ""

    def pointer(self, given: Value, expected: Sequence[Value]) -> str:
        """Where a wrong answer goes wrong, without the right one."""
        return ""

    def roundings(self, value: Value) -> list[Value]:
        """What a student who rounds this step goes on with."""
        return [value]

    def nudges(self, value: Value) -> list[Value]:
        """The value with one entry at a time moved by the digits that rounding may hide."""
        return []

    def widened(self, expected: list[Value], nudged: Sequence[Value]) -> list[Value]:
        """`expected`, allowing for all at once of the nudges that led to `nudged`."""
        return expected

    def idle(self, inputs: Sequence[Value]) -> list[Value]:
        """Answers that take no work, given what the step's rule takes."""
        return []

    def is_hollow(self, value: Value) -> bool:
        """Whether the value is of the kind that one invents to make later steps easy."""
        return False

    def text(self, value: Value) -> str:
        """The value as a student could type it."""
        return str(value)

    def latex(self, value: Value) -> str:
        return rf"\text{{{self.text(value)}}}"


@dataclass(frozen=True)
class Count(Answer):
    may_be_undefined: bool = False
    names: tuple[str, ...] = ()  # of the sizes that are left as symbols

    @property
    def form(self) -> str:
        if self.names:
            return f"a count, in terms of {', '.join(self.names)} where it depends on them"
        return "a whole number" + (", or undefined" if self.may_be_undefined else "")

    def conformed(self, value: Value) -> Value | None:
        return None if value == UNDEFINED and not self.may_be_undefined else value

    def share(self, given: Value, expected: Sequence[Value]) -> float:
        return float(any(same_size(given, each) for each in expected))

    def read(self, text: str, name: str) -> list[Value]:
        if self.names:
            return read_size(text, name, self.names)
        if says_undefined(text):
            return [UNDEFINED]
        arrays = read_numbers(text, name, many=False, whole=True)
        if all(array.size > 1 for array in arrays):
            raise Unreadable(HEDGE)
        return [array.item() for array in arrays if array.size == 1]

    def text(self, value: Value) -> str:
        return UNDEFINED if value == UNDEFINED else as_text(size_as_tree(value))

    def latex(self, value: Value) -> str:
        return super().latex(value) if value == UNDEFINED else as_latex(size_as_tree(value))


@dataclass(frozen=True)
class Counts(Answer):
    @property
    def form(self) -> str:
        return "a whole number for each example"

    def read(self, text: str, name: str) -> list[Value]:
        return [tuple(array.ravel().tolist()) for array in read_numbers(text, name, many=True)]

    def text(self, value: Value) -> str:
        return f"[{', '.join(map(decimal, value))}]"


@dataclass(frozen=True)
class YesNo(Answer):
    quality: str  # a pattern for what is asked about, so that "not an MLP" is a no
    may_be_undefined: bool = False
    carries = False

    @property
    def form(self) -> str:
        return "yes, no or undefined" if self.may_be_undefined else "yes or no"

    def read(self, text: str, name: str) -> list[Value]:
        word = read_word(text, self.quality, offers_undefined=self.may_be_undefined)
        if word is None:
            raise Unreadable(f"Start with {self.form}. A reason may follow.")
        return [{"yes": True, "no": False}.get(word, UNDEFINED)]

    def text(self, value: Value) -> str:
        return UNDEFINED if value == UNDEFINED else "yes" if value else "no"


@dataclass(frozen=True)
class Shape(Answer):
    """A vector's shape (n,) may also be typed n x 1 and, where vectors lie in rows, 1 x n."""

    vectors_are_rows: bool = False
    names: tuple[str, ...] = ()  # of the sizes that are left as symbols

    @property
    def form(self) -> str:
        return "a shape"

    def read(self, text: str, name: str) -> list[Value]:
        return read_shape(text, name, self.names)

    def share(self, given: Value, expected: Sequence[Value]) -> float:
        right = (each for shape in expected for each in self._spellings(shape))
        return float(any(len(given) == len(s) and all(map(same_size, given, s)) for s in right))

    def _spellings(self, shape: tuple[int, ...]) -> list[tuple[int, ...]]:
        if len(shape) > 1:
            return [shape]
        return [shape, (*shape, 1), *([(1, *shape)] if self.vectors_are_rows else [])]

    def pointer(self, given: Value, expected: Sequence[Value]) -> str:
        if len(expected[0]) != 2:
            return ""
        if len(given) != 2:
            return "A matrix has two sizes: its rows, then its columns."
        axes = zip(("rows", "columns"), given, expected[0], strict=True)
        wrong = [axis for axis, size, true in axes if not same_size(size, true)]
        return f"Check the number of {' and of '.join(wrong)}."

    def is_hollow(self, value: Value) -> bool:
        return math.prod(value) in (0, 1)

    def text(self, value: Value) -> str:
        sizes = [as_text(size_as_tree(size)) for size in value]
        return f"({', '.join(sizes)})" if self.names and sizes[1:] else " x ".join(sizes)

    def latex(self, value: Value) -> str:
        sizes = (as_latex(size_as_tree(size)) for size in value)
        return r" \times ".join(f"({s})" if "+" in s and value[1:] else s for s in sizes)


@dataclass(frozen=True)
class LayerSizes(Shape):
    @property
    def form(self) -> str:
        return "the size of each layer, inputs first"

    def read(self, text: str, name: str) -> list[Value]:
        return super().read(re.sub(r"(?<=\d) ?(?:-+>?|→|–) ?(?=\d)", ", ", text), name)

    def text(self, value: Value) -> str:
        return str(list(value))

    def latex(self, value: Value) -> str:
        return self.text(value)


@dataclass(frozen=True)
class Word(Answer):
    """One name from a closed list, such as an activation's."""

    what: str
    meanings: Mapping[str, str]  # by each way to spell it
    carries = False

    @property
    def form(self) -> str:
        return f"the name of {self.what}"

    def read(self, text: str, name: str) -> list[Value]:
        return [read_name(text, self.meanings, self.what)]

    def latex(self, value: Value) -> str:
        return super().latex(value.replace("_", " "))


@dataclass(frozen=True)
class Prose(Answer):
    """Words or a file that a person will mark."""

    file: str = ""
    carries = False
    awaits_a_person = True

    @property
    def form(self) -> str:
        return f"save it in this folder as {self.file}" if self.file else "in your own words"

    def read(self, text: str, name: str) -> list[Value]:
        return [text]

    def latex(self, value: Value) -> str:
        return ""
