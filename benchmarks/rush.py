"""A deadline: `python benchmarks/rush.py [STUDENTS [SPEC]]`. It needs Linux and the web extra.

Every student has their page open. Fifty at a time, they hand in and wait until their feedback is
on the screen. The same work then goes through `grade class`, into a gradebook of its own.
"""

import csv
import http.client
import re
import shutil
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median
from urllib.parse import urlencode, urlsplit

from grader.course.key import load_key
from grader.reading.answer_file import split_answers

AT_ONCE = 50
GRADE = [sys.executable, "-m", "grader"]


@dataclass
class Browser:
    link: str
    fields: dict[str, str]
    headers: dict[str, str] = field(default_factory=dict)
    path: str = ""

    def ask(self, path: str, form: dict[str, str] | None = None) -> tuple[dict[str, str], str]:
        connection = http.client.HTTPConnection(urlsplit(self.link).netloc, timeout=300)
        headers = {**self.headers, "Content-Type": "application/x-www-form-urlencoded"}
        connection.request("POST" if form else "GET", path, form and urlencode(form), headers)
        reply = connection.getresponse()
        text = reply.read().decode()
        connection.close()
        if reply.status not in (200, 303):
            raise SystemExit(f"{path} gave {reply.status}: {text[-1500:]}")
        return dict(reply.headers), text

    def open(self) -> None:
        headers, _ = self.ask(urlsplit(self.link).path)
        self.headers["Cookie"], self.path = headers["Set-Cookie"].split(";")[0], headers["Location"]
        hidden = re.findall(r'type="hidden" name="(\w+)" value="(\w+)"', self.ask(self.path)[1])
        self.fields |= {**dict(hidden), "action": "submit"}

    def hand_in(self) -> tuple[float, float]:
        """The seconds until it is acknowledged, and until the feedback has come."""
        began = time.perf_counter()
        receipt = self.ask(self.path, self.fields)[0]["Location"]
        acknowledged = time.perf_counter()
        while pause := self.ask(receipt)[0].get("Refresh"):
            time.sleep(float(pause))
        assert "Score:" in self.ask(self.path)[1]
        return acknowledged - began, time.perf_counter() - began


def grade(*arguments: object) -> float:
    began = time.perf_counter()
    subprocess.run([*GRADE, *map(str, arguments)], check=True, capture_output=True)
    return time.perf_counter() - began


def rows(path: Path) -> list[dict[str, str]]:
    return [*csv.DictReader(path.read_text("utf-8-sig").splitlines(keepends=True))]


def typed(folder: Path, ids: list[str]) -> dict[str, str]:
    answers = split_answers((folder / "answers.txt").read_text("utf-8"), ids).answers
    code = {f"file:{path.name}": path.read_text("utf-8") for path in folder.glob("*.py")}
    # A student who skipped everything would have nothing to hand in.
    code = {name: f"{text}\n# mine" for name, text in code.items()}
    return code | {f"answer:{id}": each[0].text for id, each in answers.items()}


def main(students: int, spec: str, root: Path) -> None:
    site, batch, work = root / "site", root / "batch", root / "work"
    (root / "roster.csv").write_text("id\n" + "".join(f"s{i}\n" for i in range(students)))
    grade("generate", spec, "--out", site, "--roster", root / "roster.csv", "--seed", 1)
    grade("simulate", site, "--out", work)
    shutil.copytree(site, batch)
    ids = load_key(site).outline.answer_ids
    with subprocess.Popen([*GRADE, "serve", site, "--port", "0"], stdout=subprocess.PIPE) as server:
        try:
            server.stdout.readline()
            every = [
                Browser(r["link"], typed(work / r["student"], ids))
                for r in rows(site / "links.csv")
            ]
            every = [each for each in every if each.fields]
            with ThreadPoolExecutor(AT_ONCE) as threads:
                [*threads.map(Browser.open, every)]
                began = time.perf_counter()
                acknowledged, answered = zip(*threads.map(Browser.hand_in, every), strict=True)
                rush = time.perf_counter() - began
        finally:
            server.terminate()
    in_a_batch = grade("class", batch, work)
    grade("export", site, "--to", "csv", "--out", root / "marks.csv")
    scores = [[float(r["score"] or 0) for r in rows(f / "marks.csv")] for f in (root, batch)]
    stored = sum(int(row["attempts"]) for row in rows(root / "marks.csv"))
    differing = sum(ours != theirs for ours, theirs in zip(*scores, strict=True))
    print(f"{spec}: {len(every):,} handed in with no error, and {stored:,} stored")
    print(f"  {differing} scores differ from those of grade class")
    print(f"  site {rush:.1f} s, class {in_a_batch:.1f} s: throughput {in_a_batch / rush:.2f}")
    for name, waits in (("receipt", acknowledged), ("feedback", answered)):
        print(f"  wait for the {name}: median {median(waits):.1f} s, longest {max(waits):.1f} s")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(int((sys.argv[1:] or [1000])[0]), (sys.argv[2:] or ["hw3"])[0], Path(scratch))
