"""Answer the grader's requests: load a function, call it on each input, and say what came of it."""

import itertools
import linecache
import os
import random
import traceback
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from . import plain
from .loading import Modules
from .statements import names_read
from .testing import run_test
from .timing import TimeUp, time_limit

_MOST_FRAMES = 4
_default_rng = np.random.default_rng


@dataclass
class Server:
    reader: int
    writer: int
    skipped: set[str] = field(default_factory=set)

    def send(self, **message: Any) -> None:
        plain.write_all(self.writer, plain.framed(message))

    def receive(self) -> Any:
        return plain.unframed(partial(os.read, self.reader), largest=np.inf)

    def serve(self) -> None:
        with suppress(EOFError):
            while True:
                request = self.receive()
                self.skipped |= set(request["skipped"])
                outcomes, reached = self.answer(request)
                self.send(outcomes=outcomes, reached=reached)

    def answer(self, request: dict[str, Any]) -> tuple[list[dict[str, Any]], list[str]]:
        _seed(request["seed"])
        source = request["adapter"] or request["test"]
        code = compile(source, "<instructor>", "exec")
        wanted = {request["function"], *names_read(code)}
        modules = Modules(
            wanted,
            request["packages"],
            request["forbidden"],
            self.skipped,
            lambda place: self.send(at=place),
            request["moved"],
        )
        outcomes = []
        with modules:
            try:
                if request["test"]:
                    function: Any = partial(run_test, source, request["function"])
                else:
                    function = _function(modules.main(Path(request["file"])), request, code)
                self.send(loaded=True)
                self._stand_in(modules, request["stand_ins"])
                with time_limit(request["seconds"]):
                    for arguments in request["cases"]:
                        outcomes.append(_outcome(function, arguments, modules))
            except BaseException as failure:
                outcomes.append(_failure(failure, modules))
        defined = {name for module in modules.loaded for name in vars(module)}
        return outcomes, sorted(wanted & {*defined, *modules.failures})

    def _stand_in(self, modules: Modules, names: list[str]) -> None:
        """The grader answers for these helpers. Swapping code reaches every reference."""

        def ask(name: str, arguments: tuple[Any, ...]) -> Any:
            self.send(ask=name, of=plain.encoded(np.asarray(arguments[0], dtype=np.float64)))
            return plain.decoded(self.receive())[()]

        for name in names:
            for module in modules.loaded if name in modules.failures else ():
                exec(f"def {name}(): pass", vars(module))  # it had a syntax error
            for function in filter(None, (vars(each).get(name) for each in modules.loaded)):
                with suppress(AttributeError, ValueError):  # not a plain function
                    function.__globals__["__ask__"] = ask
                    made = compile(f"lambda *a, **k: __ask__({name!r}, a)", "<helper>", "eval")
                    function.__code__ = next(c for c in made.co_consts if isinstance(c, type(made)))


def _seed(seed: int) -> None:
    random.seed(seed)
    np.random.seed(seed)
    seeds = itertools.count(seed)
    vars(np.random)["default_rng"] = lambda seed=None: _default_rng(
        next(seeds) if seed is None else seed
    )


def _function(module: ModuleType, request: dict[str, Any], adapter: Any) -> Callable[..., Any]:
    if not request["adapter"]:
        function: Callable[..., Any] = getattr(module, request["function"])
        return function
    names: dict[str, Any] = {"np": np}
    exec(adapter, names)
    return partial(names.get(request["function"]) or names["adapter"], module)


def _outcome(function: Callable[..., Any], sent: Any, modules: Modules) -> dict[str, Any]:
    arguments = plain.decoded(sent)
    try:
        value = plain.encoded(function(*arguments))
    except TimeUp:
        raise
    except BaseException as failure:
        return _failure(failure, modules)
    after = plain.encoded(arguments)
    return {"value": value, "arguments": None if after == sent else after}


def _failure(failure: BaseException, modules: Modules) -> dict[str, Any]:
    # A name is not there because the statement that sets it failed, and that is the thing to say.
    for _ in range(_MOST_FRAMES):
        if isinstance(failure, NameError | AttributeError | ImportError):
            causes = (modules.failures.get(name) for name in str(failure).split("'")[1::2])
            failure = next(filter(None, causes), failure)
    frames = [
        f"{frame.filename}, line {frame.lineno}, in {frame.name}: {frame.line}"
        for frame in traceback.extract_tb(failure.__traceback__, limit=-200)
        if linecache.cache.get(frame.filename, (0, 0))[1:2] == (None,)
    ]
    words = str(failure)
    if isinstance(failure, SyntaxError):
        line = linecache.getline(failure.filename or "", failure.lineno or 0).strip()
        frames, words = [f"{failure.filename}, line {failure.lineno}: {line}"], failure.msg
    kind = "MemoryError" if isinstance(failure, MemoryError) else type(failure).__name__
    owner = failure.obj if isinstance(failure, AttributeError) else None
    if not frames and any(owner is module for module in modules.loaded):
        kind, words = "Absent", getattr(failure, "name", "")
    kept = list(dict.fromkeys(frames))[-_MOST_FRAMES:]
    return {"error": kind, "words": words[:400], "frames": [frame[:200] for frame in kept]}


def silence() -> None:
    nothing = os.open(os.devnull, os.O_RDWR)
    for descriptor in (0, 1, 2):
        os.dup2(nothing, descriptor)
    os.close(nothing)
