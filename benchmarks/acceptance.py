"""How many typed answers get the verdict of their label: python benchmarks/acceptance.py FILE...

Files have the form of those in tests/data. Only answers that the reader was never mended for say
how it will do on a new class.
"""

import json
import sys
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))

from test_real_answers import STATUSES, status_of

for name in sys.argv[1:]:
    counts = Counter()
    for line in Path(name).read_text(encoding="utf-8").splitlines():
        case = json.loads(line)
        status = status_of(case)
        counts[case["verdict"], status] += 1
        if status not in STATUSES[case["verdict"]]:
            print(f"  {status}: {line}")
    for verdict in STATUSES:
        total = sum(n for (label, _), n in counts.items() if label == verdict)
        print(f"{name}: {counts[verdict, 'correct']} of {total} {verdict} answers accepted")
