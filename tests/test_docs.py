"""The manual says what is so."""

import doctest
import re

import pytest
from helpers import ROOT, result_of, variant_of

from grader.assignment.checking import key_text
from grader.kinds import mistakes

PAGES = {p.name: p for p in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]}
TEXTS = {name: path.read_text(encoding="utf-8") for name, path in PAGES.items()}
SPECS = {
    f"{name}:{i}": spec
    for name, text in TEXTS.items()
    for i, spec in enumerate(re.findall(r"(?s)```yaml\n(.*?)```", text))
}


@pytest.mark.parametrize("name", SPECS)
def test_each_spec_runs_and_its_key_earns_full_marks(name):
    variant = variant_of(SPECS[name])
    result = result_of(variant, "".join(map(key_text, variant.questions)))
    assert result.score + result.unchecked == result.max_score > 0


def test_the_python_examples(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = TEXTS["python.md"].replace("```", "")
    examples = doctest.DocTestParser().get_doctest(text, {}, "python.md", None, 0)
    failed, attempted = doctest.DocTestRunner().run(examples)
    assert attempted > failed == 0


def test_every_mistake_is_listed():
    assert [name for name in mistakes.NAMES if f"`{name}`" not in TEXTS["marking.md"]] == []


@pytest.mark.parametrize("name", PAGES)
def test_links_lead_somewhere(name):
    targets = re.findall(r"\]\((?!http)([\w./-]+)", TEXTS[name])
    assert [target for target in targets if not (PAGES[name].parent / target).exists()] == []
