"""Respell the names that a question declares, however they are typed: W^{(2)}, W_2, ∂L/∂W₂."""

import re
import unicodedata
from collections.abc import Iterator, Sequence

from grader.reading.respelling import Respelling, respell
from grader.reading.spelling import plain
from grader.reading.vocabulary import FUNCTIONS, Vocabulary

_BOLD = r"\\(?:math[a-z]+|boldsymbol|bm|vec)"
_ACCENTED = r"\s*(?:\{\s*([^{}]*(?:\{[^{}]*\}[^{}]*)*)\}|(\\?[a-zA-Z]+))"
_SUBSCRIPT = r"\s*_\s*(?:\{[^{}]*\}|\w+(?:,\w\b)?)"
_RAISED = r"(?:\(\s*\w+\s*\)|\[\s*\w+\s*\])"

# `plain` would drop these marks, which here tell one name or product from another.
_MARKS: Sequence[Respelling] = (
    (rf"{_BOLD}\s*\{{\s*([^\W\d]\w*|\\[a-zA-Z]+)\s*\}}", r" \1"),
    (rf"\\(?:wide)?hat{_ACCENTED}", lambda m: f" {(m[1] or m[2] or '').strip()}_hat "),
    (rf"\\(?:wide)?tilde{_ACCENTED}", lambda m: f" {(m[1] or m[2] or '').strip()}_tilde "),
    (r"(\w)\u0302", r"\1_hat "),
    (r"(\w)\u0303", r"\1_tilde "),
    (r"(\w)[\u0304\u0305]", r"\\bar{\1}"),
    (r"\.\s*\*(?!\*)", "⊙"),
    (r"\\\||\\[lr]?Vert|‖|∥", "||"),
)

_TRANSPOSES: Sequence[Respelling] = (
    (rf"\^\s*\{{\s*({_RAISED})\s*\^?\s*T\s*\}}|\^({_RAISED})T\b", r"^\1\2†"),
    (r"\s*\^\s*(?:T|\{\s*T\s*\}|\(T\))|\.T\b|\.t\(\)|\.'", "†"),
)

_ARRAYS: Sequence[Respelling] = (
    (r"\b([fg])(?:' ?\^\{?[(\[](\d+)[)\]]\}?| ?\^\{[(\[](\d+)[)\]] ?'\})", r"\1\2\3'"),
    (r"\[ ?: ?, ?(?:None|newaxis) ?\]|\.reshape\(\(?-1, ?1\)?\)|\.unsqueeze\(-?1\)", ".column()"),
    (r"\[ ?(?:None|newaxis) ?(?:, ?: ?)?\]|\.reshape\(\(?1, ?-1\)?\)|\.unsqueeze\(0\)", ".row()"),
    (r"\.(?:flatten|ravel|squeeze)\(\)|\.reshape\(-1\)", ".flat()"),
    (r"\blinalg\.|\\?limits\b", ""),
    (r"(\w+)\.shape\[([01])\]", r"size(\1, axis=\2)"),
    (r"\|\|([^|]+)\|\|(?:_\{?[2F]\}?)?", r" norm(\1)"),
    (r"(?i)\b(?:the )?sum (?:of|over) (?:the |all )*rows of (\w+)", r"sum(\1, axis=0)"),
    (r"(?i)\b(?:the )?sum (?:of|over) (?:the |all )*columns of (\w+)", r"sum(\1, axis=1)"),
    (
        r"(?i)\bsum (?:over|for|from) (\w) ?(?:=|from) ?(\d) ?(?:\.\.+|to) ?(\w+)(?: of\b|:)?",
        r"sum_{\1=\2}^{\3} ",
    ),
    (r"(?i)\b(?:the )?sum (?:over|on) (?:all )?(\w)\b(?: of\b|:)?", r"sum_\1 "),
    (r"\b(?:Sum|SUM|Sigma)(?=\s*[_(\[{])", "sum"),
    (r"sum\s*[(\[{]\s*(\w) ?= ?(\d) ?(?:\.\.+|to|:|,)([^()\[\]{}]+)[)\]}]", r"sum_{\1=\2}^{\3} "),
    (r"sum_[({](\w) ?= ?(\d) ?(?:\.\.+|to|:)([^(){}]+)[)}]", r"sum_{\1=\2}^{\3} "),
    (
        r"sum\(\[?(.+?) for (\w) in range\(((?:[^(),]|\([^()]*\))+)\)\]?\)",
        r"(sum_{\2=1}^{\3} (\1))",
    ),
    # Where the free index runs goes without saying.
    (
        r"(?m)(?:,? ?\bfor(?: all| each| every)?|,) \w ?(?:=|in) ?"
        r"\{?1[ ,2]*(?:\.\.|to |[cl]?dots).*$",
        "",
    ),
    (r"\b[cl]?dots\b|\.\.\.", " … "),
)


def with_plain_names(text: str, vocabulary: Vocabulary) -> str:
    """Plain text in which each declared name has its one spelling."""
    if not vocabulary.names:
        return plain(text)
    bar = r" d\1\2" if vocabulary.differentiated else r" \1\2_bar"
    marks = (*_MARKS, (rf"\\(?:bar|overline){_ACCENTED}", bar))
    text = plain(respell(unicodedata.normalize("NFD", text), marks))
    if vocabulary.has_arrays:
        text = respell(text, _TRANSPOSES if vocabulary.names.get("T") != 0 else ())
    text = respell(text, list(_spellings(vocabulary)))
    return respell(text, _ARRAYS) if vocabulary.has_arrays else text


def spelt_plainly(symbol: str) -> str:
    r"""What an author's symbol comes to as a name: \hat{y} is y_hat, and h^{(1)} is h1."""
    marked = plain(respell(unicodedata.normalize("NFD", symbol), _MARKS))
    return re.sub(r"[^\w]|_(?=\W*\d)", "", marked)


def _spellings(vocabulary: Vocabulary) -> Iterator[Respelling]:
    known = [*vocabulary.names, *vocabulary.aliases, *vocabulary.definitions]
    for name in sorted(known, key=len, reverse=True):
        if tagged := re.fullmatch(r"([^\W\d_]+)(?:_?(\d+)|_([^\W_]+))", name):
            stem, tag = tagged[1], tagged[2] or tagged[3]
            yield _tagged(stem, tag, is_alone=stem not in vocabulary.names), rf"{name}\1"
    if vocabulary.has_arrays:
        yield _shape_remark(vocabulary), ""
    if vocabulary.differentiated:
        yield from _gradients(vocabulary)


def _shape_remark(vocabulary: Vocabulary) -> str:
    """A bracket at the end that holds only shapes, as in dy h^T (3 x 4)."""
    size = "|".join([r"\d+", *(re.escape(n) for n, axes in vocabulary.names.items() if not axes)])
    shape = rf"\(?(?:{size}) ?[x×] ?(?:{size})\)?"
    return rf"(?m)(?<=[\w)†']) [(\[]{shape}(?:[ *=>-]*{shape}){{0,5}}[)\]]$"


def _tagged(stem: str, tag: str, is_alone: bool) -> str:
    """W_2 or W^(2) for W2. Where W is a name too, a raised 2 is a power."""
    # The h of tanh^2 is no name.
    prefixes = (
        name.removesuffix(stem) for name in FUNCTIONS if name.endswith(stem) and name != stem
    )
    stem = "".join(rf"(?<!\b{prefix})" for prefix in prefixes) + stem
    tag = tag if tag.isdigit() else "(?:, ?)?".join(tag)  # w_{D,A} for w_DA
    end = r"(?!\d)" if tag.isdigit() else r"(?![^\W_])"
    lowered = rf"\s*_\s*(?:{tag}{end}|\{{\s*{tag}\s*\}}|\({tag}\))|{tag}{end}"
    bracketed = rf"(?:\(\s*{tag}\s*\)|\[\s*{tag}\s*\])"
    if not is_alone:
        return rf"{stem}()(?:{lowered})"
    raised = rf"\s*\^\s*(?:{bracketed}|\{{\s*(?:{bracketed}|{tag})\s*\}}|{tag}{end})"
    # A subscript that stands before the raised tag is moved after it.
    return rf"{stem}((?:{_SUBSCRIPT}(?={raised}))?)(?:{raised}|{lowered}|{bracketed})"


def _gradients(vocabulary: Vocabulary) -> Iterator[Respelling]:
    """Every way to name a gradient becomes d and the name."""
    known = [*vocabulary.names, *vocabulary.aliases]
    names = sorted((re.escape(name) for name in known if f"d{name}" in known), key=len)[::-1]
    name = rf"\s*({'|'.join(names)})"
    loss = rf"\s*(?:{'|'.join(map(re.escape, vocabulary.differentiated))})"
    entry = rf"((?:{_SUBSCRIPT})?)"
    yield rf"frac\s*\{{\s*d{loss}\s*\}}\s*\{{\s*d{name}{entry}\s*\}}", r" d\1\2"
    yield rf"(?<![^\W\d])d{loss}\s*[/_]?\s*d{name}(?![^\W_])", r" d\1"
    yield rf"\b(?:nabla|grad|delta)\s*_?\s*\{{{name}\s*\}}(?:{loss}\b)?", r" d\1"
    yield rf"\b(?:nabla|grad|delta(?! ))_?{name}(?![^\W_])(?:{loss}\b)?", r" d\1"
    yield rf"\b({'|'.join(names)})(?:[_ -]?bar|[_.]grad)(?![^\W_])", r"d\1"
