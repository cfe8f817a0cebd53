"""Respell LaTeX, Unicode and everyday phrases in the one plain form that the grammar reads."""

import re
import unicodedata
from collections.abc import Sequence

from grader.reading.programs import PROGRAM_TEXT
from grader.reading.respelling import Respelling, respell

_SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ᶻˣᵃⁿᵀᐟᵗᵏᵐ"

# These lose their meaning when Unicode is normalised, so they go first.
_RAISED_AND_DOUBLED: Sequence[Respelling] = (
    (f"[{_SUPERSCRIPTS}]+", lambda m: "^{" + m[0].replace("ᐟ", "/") + "}"),
    ("[₀-₉ᵢⱼₕₖₗₘₙₓ]+", r"_\g<0>"),
    (r"(\d{0,20})([¼½¾⅐-⅞])", lambda m: f"({m[1]}+{m[2]})" if m[1] else f"({m[2]})"),
    ("[𝟙𝟏𝕀](?![𝟎-𝟡])", " ind "),
    ("[´′’‘ʹ]", "'"),
    # From a Cyrillic keyboard.
    (r"(?<=\d) ?[хХ] ?(?=\d)", " x "),
    (r"\b[АВСЕ]\b(?! [а-яА-Я])", lambda letter: "ABCE"["АВСЕ".index(letter[0])]),
    ("[\u00ad\u200b-\u200f\u2061\u2062\ufeff]", ""),
)

_CHARACTERS = str.maketrans(
    {
        **dict.fromkeys("−–‐‑‒", "-"),
        **dict.fromkeys("·⋅∙•∗", "*"),
        **dict.fromkeys("∘◦○⨀", "⊙"),
        **dict.fromkeys("÷⁄∕⊘", "/"),
        **dict.fromkeys("⨯✕✖", "×"),
        **dict.fromkeys("≤⩽≦", "<="),
        **dict.fromkeys("≥⩾≧", ">="),
        **dict.fromkeys("≈≃≅≡←", "="),
        **dict.fromkeys("→⇒⟹⟶↦", " -> "),
        **dict.fromkeys("⟨⟦⎡⎢⎣⎛⎜⎝", "["),
        **dict.fromkeys("⎧⎨⎩⎪", "{"),
        **dict.fromkeys("⟩⟧⎤⎥⎦⎞⎟⎠", "]"),
        **dict.fromkeys('"“”`$', ""),
        **{"—": " -- ", "≠": "!=", "∣": "|", "│": "|", "⊤": "T", "√": " sqrt ", "∞": " inf "},
        **{"∈": " in ", "∀": " for all ", "∧": " and ", "∨": " or ", "∴": " so ", "∂": "d"},
        **{"σ": " sigma", "π": " pi ", "Φ": " Phi", "φ": " phi", "ϕ": " phi", "δ": " delta"},
        **{"θ": " theta", "Θ": " Theta", "α": " alpha ", "β": " beta ", "χ": " chi"},
        **{"γ": " gamma ", "ε": " epsilon ", "η": " eta ", "λ": " lambda ", "μ": " mu "},
        **{"ρ": " rho ", "τ": " tau ", "Σ": " sum", "∑": " sum", "∇": " nabla", "⋯": "..."},
        **{"、": ",", "。": "."},
    }
)

_COMMANDS = {
    **dict.fromkeys(["cdot", "ast"], "*"),
    **dict.fromkeys(["odot", "circ"], "⊙"),
    **dict.fromkeys(["le", "leq", "leqslant"], "<="),
    **dict.fromkeys(["ge", "geq", "geqslant"], ">="),
    **dict.fromkeys(["ne", "neq"], "!="),
    **dict.fromkeys(["approx", "simeq", "equiv", "coloneqq", "gets", "leftarrow"], "="),
    **dict.fromkeys(["to", "rightarrow", "Rightarrow", "implies", "mapsto"], " -> "),
    **dict.fromkeys(["vert", "lvert", "rvert", "mid"], "|"),
    **dict.fromkeys(["langle", "lbrack", "llbracket"], "["),
    **dict.fromkeys(["rangle", "rbrack", "rrbracket"], "]"),
    **dict.fromkeys(["dfrac", "tfrac", "cfrac", "nicefrac"], " frac "),
    **dict.fromkeys(["top", "intercal"], "T"),
    **dict.fromkeys(["quad", "qquad", "displaystyle", "textstyle", "rm", "bf", "boxed"], " "),
    **{"times": "×", "div": "/", "lt": "<", "gt": ">", "prime": "'", "infty": " inf "},
    **{"lbrace": "{", "rbrace": "}", "land": " and ", "lor": " or ", "forall": " for all "},
    **{"wedge": " and ", "vee": " or ", "partial": " d", "varphi": " phi", "cr": ";"},
    **{"otimes": "⊗", "oslash": "/", "varepsilon": " epsilon"},
}
_FONT = r"(?:text(?:rm|bf|it|tt)?|mbox|operatorname\*?|math[a-z]+|boldsymbol|bm|vec|hat)"
_BEGIN_MATRIX = r"\\begin\{(?:[bpBv]?matrix|smallmatrix|array)\*?\}(?:\{[lcr| ]+\})?"


def _table(opening: str, body: str, closing: str) -> str:
    """LaTeX ignores line breaks: only & and \\\\ divide a table."""
    rows = (" ".join(row.split()) for row in re.split(r"\\\\(?:\[\w+\])?", body))
    return opening + "; ".join(re.sub(r",?\s*&", ", ", row) for row in rows if row) + closing


_LATEX: Sequence[Respelling] = (
    (r"\\(?:left|right)\.|\\(?:left|right|[bB]igg?[lrm]?)(?![a-zA-Z])", ""),
    (r"(?s)\\begin\{d?cases\*?\}(.*?)\\end\{\w+\*?\}", lambda m: _table("{", m[1], "}")),
    (rf"(?s)\\\{{\s*{_BEGIN_MATRIX}(.*?)\\end\{{\w+\*?\}}", lambda m: _table("{", m[1], "}")),
    (rf"(?s){_BEGIN_MATRIX}(.*?)\\end\{{\w+\*?\}}", lambda m: _table("[", m[1], "]")),
    (r"\\(?:begin|end)\{(?:align|equation|gather|split)\w*\*?\}|&(?=\s*(?:=|\\approx))", ""),
    (r"\\\\", "\n"),
    (r"\\[()\[\]!]", ""),
    (r"\\[,;: ]", " "),
    (r"\\([{}%_&])", r"\1"),
    (r"(?<=\d)\{,\}(?=\d)", ","),
    (r"\\(?:math(?:bbm?|bf|ds)|bm|boldsymbol)\s*(?:\{\s*[1I]\s*\}|[1I])", " ind "),
    (rf"\\{_FONT}\s*\{{([^{{}}]*)\}}", r" \1 "),
    (rf"\\{_FONT}(?![a-zA-Z])", " "),
    (r"(\\[dt]?frac)\s*(\d)\s*(\d|[a-z])?", lambda m: f"{m[1]}{{{m[2]}}} {m[3] or ''} "),
    (r"\\([a-zA-Z]+)", lambda m: _COMMANDS.get(m[1], f" {m[1]}")),
    (r"\^\s*(?:'|\{\s*'\s*\})", "'"),
)

_TENS = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]
_UNITS = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine"]
_TEENS = ["thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen"]


def _tens(words: re.Match[str]) -> str:
    units = _UNITS.index(words[2].lower()) + 1 if words[2] else 0
    return str(10 * _TENS.index(words[1].lower()) + 20 + units)


_SECOND_THOUGHTS = (
    "(?:no,? )?wait(?:,? no(?=,))?|sorry|oops|correction|i meant?|changed? (?:it )?to"
    "|(?:make|scratch) that"
)
_PHRASES: Sequence[Respelling] = (
    # A tall brace, drawn with one on each line.
    (r"(?m)^ ?\{([^{}\n]*(?:\n ?\{[^{}\n]*)+)$", lambda m: "{" + m[1].replace("{", "")),
    (rf"(?ai)\b({'|'.join(_TENS)})(?:[- ]({'|'.join(_UNITS)}))?\b", _tens),
    (rf"(?ai)\b(?:{'|'.join(_TEENS)})\b", lambda word: str(_TEENS.index(word[0].lower()) + 13)),
    (r"(?i)\b(?:is )?(?:greater|more|bigger|larger) than or equal to\b", ">="),
    (r"(?i)\b(?:is )?(?:less|smaller) than or equal to\b", "<="),
    (r"(?i)\b(?:is )?(?:(?:greater|more|bigger|larger) than|above(?= (?:-?\d|zero)))", ">"),
    (r"(?i)\b(?:is )?(?:(?:less|smaller) than|below(?= (?:-?\d|zero)))", "<"),
    (r"(?i)\bis at least\b", ">="),
    (r"(?i)\bis at most\b", "<="),
    (r"(?i)\b(?:is )?not equal to\b", "!="),
    (r"(?i)\b(?:is )?equal to\b", "="),
    (r"(?i)\bnon[- ](?=negative|positive|zero)", "non"),
    (r"(?i)\b(?:not (?:defined|differentiable)|non-?differentiable)\b", "undefined"),
    (r"(?i)\b(?:does(?: not|n't) exist|dne|undef|nan)\b", "undefined"),
    (r"(?i)\b(?:(?:every|any)where else|elsewhere|in all other cases|o/w|o\.w\.)", "otherwise"),
    (r"(?i)\bif not\b(?!\s*[(\w])", "otherwise"),
    (r"(?i)\b(?:elif|elseif)\b", "else if"),
    (r"(?i)\b(?:i\.e\.?|that is|which (?:is|equals|gives)|equivalently)(?!\w),?", " ie "),
    (r"(?i)\b(?:approx|ca)\.", "about "),
    (r"(?<=[\[(,;]) ?~ ?(?=[-\d.])", " "),
    # A full stop for a dot: a.(1 - a), (y - t).a1 and W2.h1.
    (r"(?<=[)a-zA-Z])\.(?=\()|(?:(?<=\))|(?<=[a-zA-Z]\d))\.(?=[a-zA-Z]\d|[a-su-z]\b)", "*"),
    (r"\(([-\d., ]+(?:\|[-\d., ]+)+)\)", lambda vector: f"({vector[1].replace('|', ';')})"),
    (r"\b(?:th|tgh)(?=\(|\^\{?\d)", "tanh"),
    (r"\bsum([ijk])\b", r"sum_\1"),
    (r"(?<=\d )(?:matrix|array|tensor) (?=\(\d* ?[a-z]{3})", ""),
    (r"(?i)^(?:the )?same as |#(?=\d)", ""),
    (rf"(?i)(?<=[\s,;.(-])(?:{_SECOND_THOUGHTS})\b", " actually "),
    (r"(?i)\b((?:with|where) \w(?:\(\w\))?) (?:being )?the\b", r"\1 is the"),
    (r"\ba\. ?e\b\.?", "almost everywhere"),
    (r"(?i)\b(?:times|multiplied by)\b", "*"),
    (r"(?i)\bdivided by\b", "/"),
    (r"(?i)\bplus\b", "+"),
    (r"(?i)\bminus\b", "-"),
    (r"(?i) squared\b", "^2"),
    (r"(?i) cubed\b", "^3"),
    (r"(?i) transposed?\b(?!\()", "^T"),
)


def plain(text: str) -> str:
    text = unicodedata.normalize("NFKC", respell(text, _RAISED_AND_DOUBLED))
    return respell(text.translate(_CHARACTERS), (*_LATEX, *PROGRAM_TEXT, *_PHRASES))
