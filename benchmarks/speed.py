"""What `grade submit` costs, against the imports that no grader with SymPy can avoid.

It needs Linux or macOS. Each figure is a median of runs that take turns, so that a busy machine
slows both sides of a ratio alike.
"""

import os
import platform
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import grader

SAMPLE = Path(__file__).parent.parent / "exercises" / "samples" / "hw3"
RUNS = 9
PAST_LIMITS = {
    "9^9^9^9": "q2.loss = 9^9^9^9",
    "exp(exp(exp(z)))": "q3 = exp(exp(exp(z)))",
    "2,000 brackets": f"q3 = {'(' * 2000}z{')' * 2000}",
    "a 4,900-digit shape": f"q1.W1 = {'9' * 4900}",
    "a 2,400-term sum": f"q2.z1 = {'1+' * 2400}1",
}


def cost(*arguments: str) -> tuple[float, float]:
    """CPU seconds and peak megabytes of one run of Python."""
    process = subprocess.Popen([sys.executable, *arguments], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{arguments} failed")
    per_megabyte = 2**20 if sys.platform == "darwin" else 2**10
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / per_megabyte


def commands(folder: Path) -> None:
    runs = {
        "import numpy, sympy": ("-c", "import numpy, sympy"),
        "grade submit": ("-m", "grader", "submit", str(folder)),
        "grade --help": ("-m", "grader", "--help"),
    }
    rounds = [[cost(*arguments) for arguments in runs.values()] for _ in range(RUNS)]
    for i, name in enumerate(runs):
        ratio = median(costs[i][0] / costs[0][0] for costs in rounds)
        seconds, megabytes = map(median, zip(*(costs[i] for costs in rounds), strict=True))
        print(f"{name:<24}{ratio:5.2f} x {seconds:6.2f} s CPU {megabytes:5.0f} MB")


def refusals(folder: Path) -> None:
    """Timed once the program is loaded."""
    grader.submit(folder)
    huge = {"a 50 MB file": f"q2.z1 = [{'0.5, ' * 10_000_000}]"}
    for name, text in (PAST_LIMITS | huge).items():
        (folder / "answers.txt").write_text(text)
        began = time.perf_counter()
        grader.submit(folder)
        print(f"{name:<32}{time.perf_counter() - began:6.2f} s")


if __name__ == "__main__":
    print(f"Python {platform.python_version()}, {platform.machine()}, {os.cpu_count()} cores")
    with tempfile.TemporaryDirectory() as scratch:
        copy = shutil.copytree(SAMPLE, Path(scratch, "hw3"))
        commands(copy)
        refusals(copy)
