"""Answers that are a word (yes, no, undefined), often with a reason after it."""

import re

from grader.errors import Unreadable
from grader.reading.conclusion import HEDGE
from grader.reading.readings import checked_plain

UNDEFINED = "undefined"
_MEANINGS = {
    "yes": r"yes|y|yeah|yep|true_?|t|it is(?= *(?:$|[.,;(]|because|since))",
    "no": r"no|n|nope|false_?|f|it(?: is not|'s not| isn't)(?= *(?:$|[.,;(]|because|since))",
    UNDEFINED: r"undefined|n/a|not applicable|not well[- ]defined|ill-defined|infinite(?:ly many)?|inf(?:inity)?",
}
_WORD = "|".join(f"(?P<{meaning}>{words})" for meaning, words in reversed(_MEANINGS.items()))

# A word is a verdict only if it stands apart: "no loops" and "no idea" do not say no.
_APART = (
    r"(?![\w'])(?= *(?:$|[^\w ])| +(?:because|since|as|due|it|its|it's|there|there's|the|this|they"
    r"|but|and|or|so|though|although|if|for|with|i|we|a|an|all|every|each|only|not|no|has|is|are"
    r"|have|contains|see|by|edge \w\d* ?-|unit (?-i:[A-Z])|(?-i:[A-Z])\d*\b|\w\d+\b))"
)
_OPENING = re.compile(
    r"(?:\W|(?:the )?answer(?: is)?\b|i think(?: that)?\b|(?:it is|it's) (?=undefined)"
    rf"|(?<![\s\S])[\w ]{{1,30}}[=:?]){{0,9}}?(?:{_WORD}){_APART}",
    re.IGNORECASE | re.MULTILINE,
)
_LATER = re.compile(
    r"(?:[,.;:/(\n=]|->|\b(?:or|and|so|thus|hence|therefore|maybe|perhaps|actually|but|also"
    rf"|probably|otherwise|else|be|answer is)\b) *(?=\w{{2}}|n/a|(?<=/)[yn])(?:{_WORD})(?![\w'])"
    r"(?= *(?:$|[.,;!?)])| (?:if|because|since|otherwise|depending|when)\b)",
    re.IGNORECASE | re.MULTILINE,
)


def opens_with_word(text: str) -> bool:
    return bool(_OPENING.match(checked_plain(text)))


def read_word(text: str, quality: str = "") -> str | None:
    """ "yes", "no" or "undefined"; None if the text gives no verdict.

    `quality` is a pattern for what the question asks about, so that "not an MLP" is a no.
    """
    text = checked_plain(text)
    found = [match for match in (_OPENING.match(text), *_LATER.finditer(text)) if match]
    verdicts = {str(match.lastgroup) for match in found}
    if not verdicts and quality:
        subject = r"(?:(?:it|this|the network)(?: is|'s)? ?)?"
        if claim := re.match(rf"(?i){subject}(not |n't )?(?:an? )?(?:{quality}){_APART}", text):
            return None if re.search(r"(?i)\bor not\b|\?", text) else "no" if claim[1] else "yes"
    if len(verdicts) > 1:
        raise Unreadable(HEDGE)
    return verdicts.pop() if verdicts else None
