"""A forward pass through an MLP, and the loss of its prediction."""

import math
from collections.abc import Iterator
from functools import partial

import numpy as np

from grader.kinds import mistakes
from grader.kinds.kind import Conventions, Kind
from grader.kinds.perceptron import Givens, Keys, draw
from grader.worksheet.numbers import Numbers
from grader.worksheet.steps import Mistake, Rule, Step, Using, Worksheet
from reference import losses
from reference.activations import activation
from reference.arrays import Array
from reference.mlp import pre_activation

WrongRules = dict[Mistake, Rule | Using]

_SUBTRACTED = mistakes.SIGN_ERROR.saying("The bias was subtracted. It is added.")
_PASSED_ON = mistakes.ACTIVATION_OMITTED.saying(
    "The layer before passed on its pre-activation. It passes on its activation."
)
_EXPONENT = mistakes.SIGN_ERROR.saying("The sign in the exponent is the wrong way round.")
_LOG_SIGN = mistakes.SIGN_ERROR.saying("The minus sign in front of the logarithm was lost.")


def worksheet(givens: Givens, conventions: Conventions) -> Worksheet:
    values: dict[str, object] = {"a0": givens.input, "t": givens.target or []}
    for m, (W, b) in enumerate(zip(givens.weights, givens.biases, strict=True), 1):
        values |= {f"W{m}": W, f"b{m}": b}
    arrays = {name: np.array(value, dtype=np.float64) for name, value in values.items()}
    return Worksheet(arrays, list(_steps(givens, conventions)))


def _steps(givens: Givens, conventions: Conventions) -> Iterator[Step]:
    for m in range(1, len(givens.weights) + 1):
        yield _pre_activation(m, givens, conventions)
        yield _activation(m, givens, conventions)
    if givens.loss:
        yield _loss(givens, conventions)


def _pre_activation(m: int, givens: Givens, conventions: Conventions) -> Step:
    units, senders = np.shape(givens.weights[m - 1])
    wrong: WrongRules = {
        mistakes.BIAS_OMITTED: lambda W, a, b: pre_activation(W, a, 0 * b),
        _SUBTRACTED: lambda W, a, b: pre_activation(W, a, -b),
    }
    if units == senders > 1:
        wrong[mistakes.TRANSPOSED] = lambda W, a, b: pre_activation(W.T, a, b)
    if m > 1 and givens.activations[m - 2] != "identity":
        wrong[_PASSED_ON] = Using((f"W{m}", f"z{m - 1}", f"b{m}"), pre_activation)
    answer = Numbers((units,), conventions.places)
    return Step(f"z{m}", answer, (f"W{m}", f"a{m - 1}", f"b{m}"), pre_activation, wrong)


def _activation(m: int, givens: Givens, conventions: Conventions) -> Step:
    name, units = givens.activations[m - 1], len(givens.biases[m - 1])
    function = partial(activation, threshold_at_zero=conventions.threshold_at_zero)
    f = function(name)
    wrong: WrongRules = {
        _using(other): partial(_if_it_shows, function(other))
        for other in dict.fromkeys(["sigmoid", "tanh", "relu", *givens.activations])
        if other not in (name, "identity")
    }
    if name != "identity":
        wrong[mistakes.ACTIVATION_OMITTED] = lambda z: z
    if name == "sigmoid":
        wrong[_EXPONENT] = lambda z: f(-z)
    if name == "softmax":
        wrong[mistakes.SOFTMAX_NOT_NORMALISED] = np.exp
        wrong[mistakes.SOFTMAX_WITHOUT_EXP] = lambda z: z / z.sum()
    is_padded = conventions.bias == "folded" and m < len(givens.weights)
    answer = Numbers((units,), conventions.places, may_lead_with_one=is_padded)
    return Step(f"a{m}", answer, (f"z{m}",), f, wrong, is_copy=name == "identity")


def _using(other: str) -> Mistake:
    return mistakes.WRONG_ACTIVATION.saying(
        f"This is what {other} gives. Check which activation function the layer has."
    )


def _if_it_shows(f: Rule, z: Array) -> Array | None:
    """A ReLU that changes nothing is not seen: that student has applied no activation at all."""
    a: Array = f(z)
    return None if np.array_equal(a, z) else a


def _loss(givens: Givens, conventions: Conventions) -> Step:
    uses, answer = (f"a{len(givens.weights)}", "t"), Numbers((), conventions.places)
    if givens.loss == "squared_error":
        rule = partial(losses.squared_error, form=conventions.squared_error)
        return Step("loss", answer, uses, rule, _wrong_squared_errors(givens, conventions))
    loss = losses.cross_entropy if givens.loss == "cross_entropy" else losses.binary_cross_entropy
    wrong: WrongRules = {
        _LOG_SIGN: lambda y, t: -loss(y, t),
        mistakes.LOG_BASE_10: lambda y, t: loss(y, t) / math.log(10),
        mistakes.LOG_BASE_2: lambda y, t: loss(y, t) / math.log(2),
    }
    return Step("loss", answer, uses, loss, wrong)


def _wrong_squared_errors(givens: Givens, conventions: Conventions) -> WrongRules:
    outputs = len(givens.biases[-1])
    factor = losses.squared_error_factor(conventions.squared_error, outputs)

    def scaled(other: float, y: Array, t: Array) -> float:
        return other * losses.squared_error(y, t, "sum")

    wrong: WrongRules = {mistakes.SQUARE_OMITTED: lambda y, t: factor * np.sum(abs(y - t))}
    for divisor in sorted({1, 2, outputs, 2 * outputs} - {round(1 / factor)}):
        used = "no factor" if divisor == 1 else f"a factor of 1/{divisor}"
        hint = f"This has {used} in front of the sum. Check the question's loss."
        wrong[mistakes.WRONG_LOSS_FACTOR.saying(hint)] = partial(scaled, 1 / divisor)
    return wrong


KIND = Kind(Keys, Givens, draw, worksheet)
