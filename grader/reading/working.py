"""Working in numbers that is laid out with labels, brought to what the grammar reads."""

import re

from grader.reading import prose

_NUMBER = r"-?\d+(?:\.\d+)?"
_LABEL = r" ?\([a-zA-Z]{2}[a-zA-Z ]*\d?\)"
_DOUBTS_OR_EXPLAINS = re.compile(
    rf"(?i)\b(?:{'|'.join(prose.HEDGES)}|because|since|as|where|with|note|if|check|not|but)\b"
)


def without_labels(text: str) -> str:
    """27 (via u) + 48 (via v) = 75"""
    labelled = rf"(?<=\d){_LABEL}(?= ?[-+=] ?[\d(])"
    return text if _DOUBTS_OR_EXPLAINS.search(text) else re.sub(labelled, "", text)


def last_word(text: str, is_whole: bool) -> str:
    """The number that working ends on by saying so, whatever it passed through."""
    if _DOUBTS_OR_EXPLAINS.search(text):
        return text
    total = re.search(rf"(?i)(?:\b(?:total|sum) ?[=:]|\bgives|->) ?({_NUMBER})\.?$", text)
    rounded = re.search(
        r"(?i)\d\.\d+,? (?:so [a-z] ?=|round(?:ed|s)? (?:up |down )?to) ?(\d+)\.?$", text
    )
    found = total or (rounded if is_whole else None)
    return found[1] if found else text


def in_rows(text: str) -> str:
    """A row or an entry on each line, with its label or its own sum."""
    text = re.sub(r"(?<=\d)\] ?\[(?=[-\d])", "], [", text) if text.startswith("[[") else text
    lines = text.split("\n")
    for pattern in (
        rf"(?i)(?:row|example|sample) ?\d+ ?[:=] ?\[?({_NUMBER}(?:,? {_NUMBER})+)\]?",
        rf"\[([-\d., ]+)\]{_LABEL},?",
        rf"[-+*×()\d. ]*\d\)? ?[-+] ?[-+*×()\d. ]+= ?({_NUMBER})",
    ):
        rows = [re.fullmatch(pattern, line.strip()) for line in lines]
        if len(rows) > 1 and all(rows):
            return f"[{'; '.join(row[1] for row in rows if row)}]"
    return text
