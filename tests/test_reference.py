"""The reference, against SciPy, finite differences and networks worked by hand."""

import numpy as np
import pytest
from scipy import special

from reference import MLP, Network, binary_cross_entropy, cross_entropy, squared_error
from reference.activations import ACTIVATIONS, ELEMENTWISE, activation, softmax

INDEPENDENT = {
    "sigmoid": special.expit,
    "tanh": np.tanh,
    "relu": lambda z: np.maximum(z, 0),
    "threshold": lambda z: np.heaviside(z, 1),
    "identity": lambda z: z,
    "softmax": special.softmax,
    "leaky_relu": lambda z: np.maximum(z, z / 100),
    "elu": lambda z: np.where(z > 0, z, np.expm1(np.minimum(z, 0))),
    "softplus": lambda z: np.logaddexp(0, z),
    "swish": lambda z: z * special.expit(z),
    "gelu": lambda z: z * special.ndtr(z),
}


@pytest.mark.parametrize("name", ACTIVATIONS)
def test_activations_even_far_out(name):
    z = np.array([-1e300, -1000, -3.3, -0.4, 0, 0.7, 2.1, 1000, 1e300])
    np.testing.assert_allclose(activation(name)(z), INDEPENDENT[name](z), rtol=1e-12, atol=1e-15)


@pytest.mark.parametrize("name", ELEMENTWISE)
def test_derivatives(name):
    z, h, f = np.array([-3.3, -0.4, 0.7, 2.1]), 1e-6, INDEPENDENT[name]
    slope = (f(z + h) - f(z - h)) / (2 * h)
    np.testing.assert_allclose(ELEMENTWISE[name].derivative(z), slope, atol=1e-8)


def test_softmax_treats_each_row_apart():
    np.testing.assert_allclose(softmax([[0, 0], [1000, 1000]]), 0.5)


def test_a_forward_pass_keeps_every_value():
    mlp = MLP([[[1, 1], [1, 1]], [[1, -2]]], [[0, -1], [0]], ["relu", "identity"])
    run = mlp.forward([0, 0])
    assert (mlp.sizes, run.z[1].tolist(), run.a[1].tolist()) == ((2, 2, 1), [0, -1], [0, 0])
    assert mlp.forward([0, 1]).output.tolist() == [1]


def test_a_sum_that_cancels_on_paper_does_not_fire_a_unit():
    mlp = MLP([[[0.1, 0.2]]], [[-0.3]], ["threshold"], threshold_at_zero=0)
    assert mlp.forward([1, 1]).output.tolist() == [0]


def test_shapes_are_strict():
    with pytest.raises(ValueError, match="b1 has shape"):
        MLP([np.ones((3, 2))], [np.ones((3, 1))], ["relu"])
    with pytest.raises(ValueError, match="W2 has shape"):
        MLP([np.ones((3, 2)), np.ones((3, 2))], [np.ones(3), np.ones(3)], ["relu", "relu"])
    with pytest.raises(ValueError, match="the input has shape"):
        MLP([np.ones((3, 2))], [np.ones(3)], ["relu"]).forward([[1], [2]])


def test_losses():
    y, t = [0.25, 0.75], [0, 1]
    assert [squared_error(y, t, form) for form in ("half_sum", "sum", "mean")] == [
        1 / 16,
        1 / 8,
        1 / 16,
    ]
    assert cross_entropy(y, t) == pytest.approx(np.log(4 / 3))
    assert cross_entropy([0, 1], t) == 0
    assert binary_cross_entropy(y, t) == pytest.approx(2 * np.log(4 / 3))


@pytest.mark.parametrize(
    ("edges", "layers", "is_full", "is_mlp", "reasons"),
    [
        ("AC BC AD BD CE DE", 2, True, True, ""),
        ("AC BC", 1, True, False, ""),
        ("AC BC AD CD DE", 3, False, False, "AD"),
        ("AC BC AD CE DE", 2, False, False, "BD"),
        ("AC BC CD DC", None, None, False, "DC"),
        ("AC BC CC", None, None, False, "CC"),
        ("AC BC CD DA", None, None, False, "DA"),
    ],
)
def test_networks(edges, layers, is_full, is_mlp, reasons):
    network = Network("AB", map(tuple, edges.split()))
    assert (network.layers, network.is_fully_connected, network.is_mlp) == (layers, is_full, is_mlp)
    found = network.loop_edges + network.skip_edges + network.missing_edges
    assert list(map("".join, found)) == reasons.split()
