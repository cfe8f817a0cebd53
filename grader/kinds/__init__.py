"""One module per kind of question. Each declares a worksheet, and has a template of its name."""

from functools import cache
from importlib import import_module
from importlib.metadata import entry_points
from typing import Any

from grader.errors import InputError
from grader.kinds.kind import Kind

BUILT_IN = (
    *("shapes", "architecture", "forward", "derivative", "backprop", "graph"),
    *("design", "propose", "formula", "choice", "manual", "custom", "code", "pytest"),
)
_GROUP = "mlp_grader.kinds"  # the entry points by which other packages add kinds


def kind_names() -> list[str]:
    return list(dict.fromkeys([*BUILT_IN, *sorted(entry_points(group=_GROUP).names)]))


@cache
def kind_named(name: str) -> Kind[Any, Any]:
    """Imported only when a question needs it."""
    if name in (*BUILT_IN, "sealed"):
        kind = import_module(f"grader.kinds.{name}").KIND
    elif points := entry_points(group=_GROUP, name=name):
        kind = next(iter(points)).load()
    else:
        raise InputError(f"The kind {name} comes from a package that is not installed.")
    if not isinstance(kind, Kind):
        raise InputError(f"The entry point {name} of {_GROUP} is not a grader.Kind.")
    return kind
