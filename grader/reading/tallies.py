"""Counting in words, where the first number is a part and not the whole.

"42 weights and 11 biases, so 53" answers 53, though "53 in all, 42 weights and 11 biases" starts
with its answer.
"""

import re
from collections.abc import Sequence

from grader.reading.respelling import Respelling, respell

_EXPLAINS = "because|since|as|with|without|not|but|if|otherwise|or|including|counting|total|in all"
_WORDS = rf"(?: (?!(?:{_EXPLAINS}|and|so)\b)[a-z]+){{1,4}}"
_PARTS = rf"\d+{_WORDS}(?:(?: ?[,+\n-] ?|,? and )\d+{_WORDS}){{1,9}}|\d+ [-+](?: 1)?{_WORDS}"
_SO = r"(?:=|->|\b(?:so|thus|hence|therefore|giving|gives|makes|making)\b(?: it is| it's)?)"
_NOUN = r"(?: (?:layers|neurons|units|parameters|params))?"
_IN_ALL = r" (?:(?:in )?total|in all|altogether|overall)"
_VALUE = r"\(?\d[\d,x× ]{0,20}?\)?"

_TALLIES: Sequence[Respelling] = (
    (r"(?i)(?<=\d) ?\([a-z ]{2,30}\)(?= ?(?:[-+*x×=]|by) ?\d)", ""),
    (rf"(?i)^(?:{_PARTS})[,.\s]*{_SO} ?({_VALUE}){_NOUN}(?:{_IN_ALL})?\.?$", r"\1"),
    (rf"(?i)^(?:{_PARTS})[,.\n] ?({_VALUE}){_NOUN}{_IN_ALL}\.?$", r"\1"),
)


_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth"
_NUMBERED = r"(?:(?:hidden|input|output|unit|neuron|node|layer|class|row|column|index|entry) ){1,2}"


def in_digits(plain: str) -> str:
    """ "The third" and "3rd" are 3."""
    for place, word in enumerate(_ORDINALS.split(), 1):
        plain = re.sub(
            rf"(?i)(?:\bthe )?\b(?:{word}|{place}{word[-2:]})\b(?: one\b)?", str(place), plain
        )
    return plain


def totalled(plain: str) -> str:
    if which := re.fullmatch(
        rf"(?i)(?:{_NUMBERED})?(\d+)(?: unit| neuron| class)?", in_digits(plain)
    ):
        return which[1]
    return respell(plain, _TALLIES) if re.match(r"\d", plain) else plain
