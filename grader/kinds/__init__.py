"""One module per kind of question. Each declares a worksheet, and has a template of its name."""

from collections.abc import Mapping
from typing import Any

from grader.kinds import architecture, derivative, forward, shapes
from grader.kinds.kind import Kind

KINDS: Mapping[str, Kind[Any, Any]] = {
    "shapes": shapes.KIND,
    "architecture": architecture.KIND,
    "forward": forward.KIND,
    "derivative": derivative.KIND,
}
