"""Cases for the tasks that take a whole network."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np
from msgspec import structs

from grader.kinds import backprop, forward, mistakes
from grader.kinds.perceptron import Givens
from grader.kinds.programming.cases import Case, Setting, Wrongs
from grader.worksheet.steps import Slip, Values, Worksheet, slips
from reference.activations import softmax
from reference.arrays import Array
from reference.mlp import MLP

# No two neighbours are equal, so no transpose conforms. The last network is square, so each does.
_SIZES = (2, 3, 4, 3, 5, 2, 4, 3, 5, 4, 2, 3, 4)
_SQUARE = 3
_TRIES = 30


def _sizes(setting: Setting) -> Iterator[tuple[int, ...]]:
    yield from (_SIZES[: depth + 1] for depth in setting.depths)
    yield (_SQUARE,) * (min(setting.depths, key=lambda depth: abs(depth - 2.1)) + 1)


def parameters(depth: int, setting: Setting) -> tuple[list[Array], list[Array]]:
    weights, biases = _parameters(_SIZES[: depth + 1], setting)
    return [setting.matrix(W) for W in weights], biases


def _parameters(sizes: tuple[int, ...], setting: Setting) -> tuple[list[Array], list[Array]]:
    weights = [setting.numbers(units, senders, size=1) for senders, units in pairwise(sizes)]
    return weights, [setting.numbers(units, size=0.6) for units in sizes[1:]]


def prediction_and_target(
    loss: str, shape: tuple[int, ...], setting: Setting
) -> tuple[Array, Array]:
    if loss == "squared_error":
        return setting.numbers(*shape), setting.numbers(*shape)
    y = softmax(setting.numbers(*shape, size=1)).round(3)
    if loss == "binary_cross_entropy":
        return y, (setting.numbers(*shape) > 0).astype(np.float64)
    return y, np.eye(shape[-1])[setting.random.integers(shape[-1], size=shape[:-1])]


def _network(sizes: tuple[int, ...], examples: tuple[int, ...], setting: Setting) -> Givens:
    """In each layer some units are on and some are off, and none is at a kink."""
    hidden = (
        setting.hidden if isinstance(setting.hidden, list) else [setting.hidden] * (len(sizes) - 2)
    )
    for _ in range(_TRIES):
        (weights, biases), x = _parameters(sizes, setting), setting.numbers(*examples, sizes[0])
        zs = MLP(weights, biases, [*hidden, setting.output]).forward(x.reshape(-1, sizes[0])[0]).z
        if all(z.min() < 0 < z.max() and abs(z).min() > 1e-3 for z in zs.values()):
            break
    t = prediction_and_target(setting.loss, (*examples, sizes[-1]), setting)[1]
    listed: Any = [[array.tolist() for array in arrays] for arrays in (weights, biases)]
    loss: Any = setting.loss
    return Givens(
        listed[0], listed[1], [*hidden, setting.output], x.tolist(), t.tolist(), loss, 0.1
    )


def _arguments(network: Givens, setting: Setting) -> tuple[Any, ...]:
    weights = [setting.matrix(np.array(W)) for W in network.weights]
    return weights, [np.array(b) for b in network.biases], setting.batch(np.array(network.input))


def _sheet(kind: Any, network: Givens, setting: Setting) -> Worksheet:
    """Code keeps its biases apart, whatever the handout does."""
    sheet: Worksheet = kind.worksheet(
        network, structs.replace(setting.conventions, bias="separate")
    )
    return sheet


def _slipped(sheet: Worksheet, steps: list[str], result: Callable[[Values], Any]) -> Wrongs:
    usual = list(slips(sheet.leading_to(steps)))
    # Code treats the output layer apart, so a mistake may be in the loop over the others alone.
    in_loop = [Slip(s.mistake, part) for s in usual if s.steps[2:] for part in (s.steps[1:], s.steps[:-1])]
    for slip in (*usual, *in_loop):
        values = sheet.worked(slip, only=steps)
        if all(values[step] is not None for step in steps):
            yield slip.mistake, result(values)


def forward_pass(examples: tuple[int, ...], setting: Setting) -> Iterator[Case]:
    for sizes in _sizes(setting):
        network = structs.replace(_network(sizes, examples, setting), loss=None)
        sheet, last = _sheet(forward, network, setting), f"a{len(sizes) - 1}"
        wrongs = partial(_wrong_outputs, sheet, network, setting)
        yield Case(_arguments(network, setting), sheet.worked(only=[last])[last], wrongs)


def _wrong_outputs(sheet: Worksheet, network: Givens, setting: Setting) -> Wrongs:
    depth = len(network.weights)
    yield from _slipped(sheet, [f"a{depth}"], lambda values: values[f"a{depth}"])
    yield mistakes.LAST_LAYER_SKIPPED, sheet.key[f"a{depth - 1}"]
    # One layer short, with the output's activation on the last layer that did run.
    if depth > 1:
        names = [*network.activations[:-2], network.activations[-1]]
        short = structs.replace(
            network, weights=network.weights[:-1], biases=network.biases[:-1], activations=names
        )
        yield mistakes.LAST_LAYER_SKIPPED, _sheet(forward, short, setting).key[f"a{depth - 1}"]


def layer(setting: Setting) -> Iterator[Case]:
    name = setting.hidden[0] if isinstance(setting.hidden, list) else setting.hidden
    for case in forward_pass((), replace(setting, hidden=name, output=name, depths=(1, 1))):
        (W,), (b,), x = case.arguments
        yield replace(case, arguments=(W, b, x))


def backward_pass(examples: tuple[int, ...], setting: Setting) -> Iterator[Case]:
    for sizes in _sizes(setting):
        network = _network(sizes, examples, setting)
        sheet, layers = _sheet(backprop, network, setting), range(1, len(sizes))
        names = [[f"d{letter}{m}" for m in layers] for letter in "Wb"]

        def gradients(values: Values, names: list[list[str]] = names) -> Any:
            return [[values[name] for name in each] for each in names]

        steps = [*names[0], *names[1]]
        arguments = (*_arguments(network, setting), setting.batch(np.array(network.target)))
        wrongs = partial(_wrong_gradients, sheet, steps, gradients, examples)
        yield Case(arguments, gradients(sheet.worked(only=steps)), wrongs)


def _wrong_gradients(
    sheet: Worksheet, steps: list[str], result: Callable[[Values], Any], examples: tuple[int, ...]
) -> Wrongs:
    yield from _slipped(sheet, steps, result)
    weights, biases = result(sheet.key)
    yield _SUMMED_AWAY, [weights, [np.sum(b) for b in biases]]
    for count in examples:
        hint = "One gradient was divided by the number of examples once more than the loss is."
        too_small = mistakes.WRONG_BATCH_LOSS.saying(hint)
        yield too_small, [weights, [b / count for b in biases]]
        yield too_small, [[W / count for W in weights], [b / count for b in biases]]
        yield mistakes.WRONG_BATCH_LOSS, [weights, [b * count for b in biases]]


_SUMMED_AWAY = mistakes.WRONG_AXIS.saying("A bias gradient was summed over the units too.")
