"""A multi-layer perceptron of any depth, and its forward pass."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from reference.activations import activation
from reference.arrays import Array, shaped

_ROUNDOFF = 4 * np.finfo(np.float64).eps


def pre_activation(W: Array, a: Array, b: Array) -> Array:
    """z = W a + b.

    A sum that cancels on paper is exactly 0 here too. In floats 0.1 + 0.2 - 0.3 is positive,
    which would fire a threshold unit.
    """
    z = W @ a + b
    return np.where(abs(z) <= _ROUNDOFF * (abs(W) @ abs(a) + abs(b)), 0.0, z)


@dataclass(frozen=True)
class ForwardPass:
    """Every value of a forward pass, by layer number: z[1] to z[M], and a[0] to a[M]."""

    z: dict[int, Array]
    a: dict[int, Array]

    @property
    def output(self) -> Array:
        return self.a[len(self.z)]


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
        self._functions = tuple(activation(name, threshold_at_zero) for name in activations)

    def forward(self, x: ArrayLike) -> ForwardPass:
        z, a = {}, {0: shaped(x, (self.sizes[0],), "the input")}
        layers = zip(self.weights, self.biases, self._functions, strict=True)
        for m, (W, b, f) in enumerate(layers, 1):
            z[m] = pre_activation(W, a[m - 1], b)
            a[m] = f(z[m])
        return ForwardPass(z, a)
