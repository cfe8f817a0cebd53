"""Answers that pick from a list: "B", "(a) and (c), because ...", "1-3", "none"."""

import re
from collections.abc import Iterable, Sequence

from grader.errors import Unreadable
from grader.reading.conclusion import HEDGE
from grader.reading.readings import checked_plain
from grader.reading.tallies import in_digits

_OPENING = re.compile(
    r"(?i)^(?:[\s*({\[]|(?:the|my) |(?:correct |right |final )?answers?\b(?: is| are)?:?|i think\b"
    r"|(?:it is|it's|only|just|both|options?|choices?|units?|layers?|neurons?|l =) |[=:]){0,9}"
)
_BETWEEN = r"[\s,;&+()\[\]*.]*(?:\band\b[\s(]*)?(?:also )?(?:(?:option|unit|layer|neuron) )?"
_NOTHING = re.compile(r"(?i)(?:none|nothing|neither|no (?:unit|layer|neuron|option)s?)\b|[\]})∅]|$")
_HEDGES = (
    r"(?i)[\s,;)(.-]*(?:and )?(?:/|\b(?:or|either|maybe|perhaps|possibly|probably|actually)\b)"
    r"[\s(,:]*"
)


def read_options(text: str, labels: Sequence[str], wordings: Sequence[str] = ()) -> frozenset[int]:
    """The positions of those picked, by their labels or by their own words."""
    text = checked_plain(re.sub(r"\*\*|(?<!\w)'(\w)'", r"\1", text))
    by_words = _by_wording(text, wordings)
    if by_words is not None and text.upper() not in labels:
        return by_words
    both = re.fullmatch(r"(?is)(.+) \((?:option )?(\w)\)", text)  # ReLU (A)
    named = both and _by_wording(both[1], wordings)
    if both and named and [labels[i] for i in named] == [both[2].upper()]:
        return named
    rest = _OPENING.sub("", in_digits(text) if labels[0].isdigit() else text, count=1)
    if re.match(r"(?i)all\b(?! (?:but|except))", rest):
        return frozenset(range(len(labels)))
    if _NOTHING.match(rest):
        return frozenset()
    listed, remark = _before_remark(_spaced_out(rest, labels))
    picked, rest = _labels(listed, labels)
    rest += remark
    if not picked and (concluded := _concluded(text, labels)):
        return frozenset(concluded)
    if not picked:
        raise Unreadable(f"Answer with {', '.join(labels[:-1])} or {labels[-1]}.")
    hedge = re.match(_HEDGES, rest)
    if hedge and _labels(re.sub(f"(?i)^(?:{_HEDGES[4:]})*", "", rest), labels)[0]:
        raise Unreadable(HEDGE)
    stray = re.match(rf"(?i){_BETWEEN}\b(\d+|[b-hj-z])\s*(?:$|[,;)])", rest)
    if stray and stray[1].isdigit() == labels[0].isdigit():
        raise Unreadable(f"There is no {stray[1]} to choose.")
    affirmed, denied = _verdicts(text, labels)
    picked = (picked | _added_later(rest, labels) | affirmed) - denied
    return frozenset(picked or _concluded(text, labels))


def _by_wording(text: str, wordings: Sequence[str]) -> frozenset[int] | None:
    def bare(words: str) -> str:
        return re.sub(r"^the |[\s_*]|(?<=[a-z]{2})-(?=[a-z]{2})|\.$", "", words.lower().strip())

    known = [bare(checked_plain(wording)) for wording in wordings]
    for pieces in ([text], re.split(r"\n", text), re.split(r"[,;\n]|\band\b", text)):
        typed = [bare(piece) for piece in pieces if piece.strip()]
        if typed and all(known.count(piece) == 1 for piece in typed):
            return frozenset(map(known.index, typed))
    return None


def _spaced_out(text: str, labels: Sequence[str]) -> str:
    """ACD is three letters, and 1-3 is three numbers."""

    def run(ends: re.Match[str]) -> str:
        if ends[1].upper() not in labels or ends[2].upper() not in labels:
            return ends[0]
        return ", ".join(labels[labels.index(ends[1].upper()) : labels.index(ends[2].upper()) + 1])

    text = re.sub(r"(?<=\w) \((?!or |maybe |perhaps )[a-z]{2}[^()]*\)(?= ?(?:,|;|and\b))", "", text)
    text = re.sub(r"\b(\w{1,2})(?:-|,? ?\.\.+,? ?| to | through )(\w{1,2})\b", run, text)
    word = re.match(r"[A-Z]{2,}\b|[a-z]{2,}$", text)
    if word and set(word[0].upper()) <= set(labels) and len(set(word[0])) == len(word[0]):
        return ", ".join(word[0]) + text[word.end() :]
    return text


def _before_remark(text: str) -> tuple[str, str]:
    """A bracket or a new sentence that holds words is a remark, though it start with a label."""
    remark = re.search(r"(?: \(|\. )(?=[^().\n]*\b(?!and\b)[a-z]{2})", text)
    return (text[: remark.start()], text[remark.start() :]) if remark else (text, "")


def _labels(text: str, labels: Sequence[str]) -> tuple[set[int], str]:
    """The labels that open the text, and what follows them."""
    picked: set[int] = set()
    while match := re.match(rf"(?i){_BETWEEN}(\w+)(?![\w'-])", text):
        label, after = match[1].upper(), text[match.end() :]
        # In "B, a linear map" the letter is a word. In "1, 2 is alive" the number starts a remark.
        starts_words = re.match(
            r" (?!and\b|or\b|because|since|as\b|only|(?:are|too)\b)[a-z]{2}", after
        )
        is_word = starts_words and (picked or label in "AI") and not re.match(r" is\b", after)
        if label not in labels or is_word or (picked and starts_words and "and" not in match[0]):
            break
        picked.add(labels.index(label))
        text = after
    return picked, text


def _added_later(text: str, labels: Sequence[str]) -> set[int]:
    """Each with its words on a line of its own, with a reason of its own, or as an afterthought."""
    on_a_line = r"\n[-* (]*(\w{1,2})(?:[).:]|$| - | \(| because| since)"
    with_a_reason = r"(?:;|\band) ([A-Z])(?: - | \(| because| since)|\balso ([A-Z])\b(?! [a-z])"
    afterthought = r"\b([A-Z]) (?:too\b|as well|(?:(?:could|would|might) also|also|could) work)"
    not_denied = r"(?![^\n]*\b(?:wrong|false|incorrect)\b)"
    found = re.finditer(rf"(?:{on_a_line}|{with_a_reason}|{afterthought}){not_denied}", text)
    is_excluded = re.compile(r"\b(?:not|unlike|neither|than|from)\b[^,;.\n]*$").search
    kept = (m for m in found if m[1] or not is_excluded(text[: m.start()]))
    return _positions((next(filter(None, m.groups())) for m in kept), labels)


def _verdicts(text: str, labels: Sequence[str]) -> tuple[set[int], set[int]]:
    """The options that are called true, and those that are called false: "A: no, B: yes"."""
    said = re.findall(
        r"(?i)(?:^|[,;.\n(]|\band|\bbut) ?(\w{1,2}) ?(?:[-:=)]|is)? ?"
        r"(?:(true|yes|right|correct)|false|no|wrong|incorrect)"
        r"(?= ?(?:[,;.\n()]|$|because|and\b|so\b))",
        text,
    )
    affirmed = _positions((label for label, is_true in said if is_true), labels)
    return affirmed, _positions((label for label, is_true in said if not is_true), labels)


def _concluded(text: str, labels: Sequence[str]) -> set[int]:
    return _positions(
        re.findall(r"(?:\b(?:so|hence|therefore|thus)|->) (\w{1,2})\.?$", text), labels
    )


def _positions(typed: Iterable[str], labels: Sequence[str]) -> set[int]:
    return {labels.index(label.upper()) for label in typed if label.upper() in labels}
