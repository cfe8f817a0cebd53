"""A multi-layer perceptron of any depth, with its forward and backward passes."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from reference.activations import activation, back_through
from reference.arrays import Array, shaped
from reference.losses import SquaredErrorForm, loss_gradient

_ROUNDOFF = 4 * float(np.finfo(np.float64).eps)


def pre_activation(W: Array, a: Array, b: Array, roundoff: float = _ROUNDOFF) -> Array:
    """z = W a + b, for one example or for one in each row of `a`.

    A sum that cancels on paper is exactly 0 here too. In floats 0.1 + 0.2 - 0.3 is positive,
    which would fire a threshold unit.
    """
    z = a @ W.T + b
    return np.where(abs(z) <= roundoff * (abs(a) @ abs(W).T + abs(b)), 0.0, z)


@dataclass(frozen=True)
class ForwardPass:
    """Every value of a forward pass, by layer number: z[1] to z[M], and a[0] to a[M]."""

    z: dict[int, Array]
    a: dict[int, Array]

    @property
    def output(self) -> Array:
        return self.a[len(self.z)]


@dataclass(frozen=True)
class BackwardPass:
    """The gradient of the loss with respect to each value, by layer number from 1."""

    da: dict[int, Array]
    dz: dict[int, Array]
    dW: dict[int, Array]
    db: dict[int, Array]


class MLP:
    """One weight matrix (a row per receiving unit), bias vector and activation name per layer."""

    def __init__(
        self,
        weights: Sequence[ArrayLike],
        biases: Sequence[ArrayLike],
        activations: Sequence[str],
        *,
        threshold_at_zero: int = 1,
    ) -> None:
        if not len(weights) == len(biases) == len(activations) > 0:
            raise ValueError("each layer needs one weight matrix, one bias and one activation")
        if any(np.ndim(W) != 2 for W in weights):
            raise ValueError("each layer's weights must be a matrix")
        sizes = (np.shape(weights[0])[1], *(np.shape(W)[0] for W in weights))
        self.sizes: tuple[int, ...] = sizes
        self.weights = tuple(
            shaped(W, (sizes[m], sizes[m - 1]), f"W{m}") for m, W in enumerate(weights, 1)
        )
        self.biases = tuple(shaped(b, (sizes[m],), f"b{m}") for m, b in enumerate(biases, 1))
        self.activations = tuple(activations)
        self._functions = tuple(activation(name, threshold_at_zero) for name in activations)

    def forward(self, x: ArrayLike) -> ForwardPass:
        z, a = {}, {0: shaped(x, (self.sizes[0],), "the input")}
        layers = zip(self.weights, self.biases, self._functions, strict=True)
        for m, (W, b, f) in enumerate(layers, 1):
            z[m] = pre_activation(W, a[m - 1], b)
            a[m] = f(z[m])
        return ForwardPass(z, a)

    def backward(
        self, x: ArrayLike, t: ArrayLike, loss: str, form: SquaredErrorForm = "half_sum"
    ) -> BackwardPass:
        values, depth = self.forward(x), len(self.weights)
        target = shaped(t, values.output.shape, "the target")
        da = {depth: loss_gradient(loss, values.output, target, form)}
        dz: dict[int, Array] = {}
        for m in range(depth, 0, -1):
            dz[m] = back_through(self.activations[m - 1], da[m], values.z[m])
            if m > 1:
                da[m - 1] = self.weights[m - 1].T @ dz[m]
        return BackwardPass(da, dz, {m: np.outer(dz[m], values.a[m - 1]) for m in dz}, dict(dz))
