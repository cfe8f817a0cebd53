"""Many variants, stored with each piece that they share kept once."""

import hashlib
import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import Any

import msgspec
from msgspec import Raw, Struct, field, structs

from grader.assignment.variant import FORMAT, Question, Variant

_LONG = 600  # bytes from which a given, such as a data file, is likely to be shared

_Own = list[tuple[str, int, dict[str, Any]]]  # for each question: its frame, draw and short givens


class Pool(Struct):
    """A variant is decoded only when it is needed, so that a large class takes little memory."""

    title: str
    frames: dict[str, Raw] = field(default_factory=dict)  # questions with their long givens alone
    variants: dict[str, Raw] = field(default_factory=dict)

    def add(self, variant: Variant) -> None:
        own: _Own = []
        for question in variant.questions:
            long = {k: v for k, v in question.givens.items() if len(encode(v)) >= _LONG}
            frame = encode(structs.replace(question, givens=long, draw=0))
            self.frames.setdefault(name := digest(frame), Raw(frame))
            short = {k: None if k in long else v for k, v in question.givens.items()}
            own.append((name, question.draw, short))
        self.variants[variant.id] = Raw(encode(own))

    def variant(self, id: str, source: str = "") -> Variant:
        questions = []
        for name, draw, short in msgspec.json.decode(self.variants[id], type=_Own):
            frame = msgspec.json.decode(self.frames[name], type=Question)
            questions.append(structs.replace(frame, givens=short | frame.givens, draw=draw))
        return Variant(FORMAT, id, self.title, tuple(questions), source)


def encode(value: Any) -> bytes:
    # A fresh copy, as the encoder's own buffer may be far larger than what it holds.
    return bytes(memoryview(msgspec.json.encode(value)))


def digest(*pieces: bytes | str) -> str:
    joined = b"\0".join(each.encode() if isinstance(each, str) else each for each in pieces)
    return hashlib.sha256(joined).hexdigest()[:16]


def normal(identifier: str) -> str:
    """As ids are compared. Spreadsheets drop leading zeros, and people change the letter case."""
    text = unicodedata.normalize("NFKC", identifier).strip().casefold()
    return re.sub(r"^0+(?=\d+$)", "", text)


def spare_for(identifier: str, spares: Sequence[str]) -> str:
    """The variant of a student who is on no roster."""
    return spares[int(digest(normal(identifier)), 16) % len(spares)]


def pool_of(title: str, variants: Iterable[Variant]) -> Pool:
    pool = Pool(title)
    for variant in variants:
        pool.add(variant)
    return pool
