"""What a class costs, student by student: `python benchmarks/scale.py [STUDENTS ...]`.

It needs Linux. The real commands are run, with their start, gradebook and reports. CPU time is
that of the whole tree of processes, and memory is the peak of the largest one.
"""

import ctypes
import os
import platform
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from statistics import median

_SET_CHILD_SUBREAPER = 36
PYTEST = """
import numpy as np
from mlp import sigmoid

def test_sigmoid():
    assert np.allclose(sigmoid(np.zeros(3)), 0.5)
"""


@dataclass(frozen=True)
class Cost:
    cpu: float
    wall: float
    megabytes: float


def cost(folder: Path, *arguments: object) -> Cost:
    began, command = time.perf_counter(), [sys.executable, *map(str, arguments)]
    with (folder / "log").open("w") as log:
        process = subprocess.Popen(command, cwd=folder, stdout=log, stderr=log)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{arguments} failed: {(folder / 'log').read_text()[-3000:]}")
    usages = [usage]
    try:
        while True:  # any that outlived their parents
            usages.append(os.wait3(0)[2])
    except ChildProcessError:
        cpu = sum(each.ru_utime + each.ru_stime for each in usages)
        return Cost(cpu, time.perf_counter() - began, max(u.ru_maxrss for u in usages) / 1024)


def yardstick(folder: Path, *arguments: str) -> float:
    return median(cost(folder, *arguments).cpu for _ in range(7))


def run(spec: str, students: int, against: tuple[str, ...]) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "roster.csv").write_text("id\n" + "".join(f"s{i}\n" for i in range(students)))
        (alone := folder / "one student").mkdir()
        (alone / "mlp.py").write_text("import numpy as np\nsigmoid = lambda z: 1/(1 + np.exp(-z))")
        (alone / "test_mlp.py").write_text(PYTEST)
        grade = ("-m", "grader")
        making = cost(folder, *grade, "generate", spec, "--out", "d", "--roster", "roster.csv")
        cost(folder, *grade, "simulate", "d", "--students", students, "--out", "work")
        unit = yardstick(alone, *against)
        marking = cost(folder, *grade, "class", "d", "work")
        variants = len([*(folder / "d" / "solutions").iterdir()])
    print(f"{spec}, {students:,} students; python {' '.join(against)} costs {unit * 1000:.0f} ms")
    for name, took, count in (("generate", making, variants), ("class", marking, students)):
        each = took.cpu / count
        print(
            f"  {name:<9}{each * 1000:6.1f} ms each, 1/{unit / each:<5.1f}"
            f"{took.wall:6.0f} s in all {took.megabytes:5.0f} MB"
        )


if __name__ == "__main__":
    ctypes.CDLL(None).prctl(_SET_CHILD_SUBREAPER, 1)
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"  # pytest at its cheapest
    print(f"Python {platform.python_version()}, {platform.machine()}, {os.cpu_count()} cores")
    counts = [int(each) for each in sys.argv[1:]] or [1_000, 10_000]
    for count in counts:
        run("hw3", count, ("-c", "import numpy, sympy"))
    run("numpy-mlp", counts[0], ("-m", "pytest", "-q", "-p", "no:cacheprovider"))
