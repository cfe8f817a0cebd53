"""The mathematics of multi-layer perceptrons, with nothing about marking.

Only the names in `__all__` are public.
"""

from reference.losses import binary_cross_entropy, cross_entropy, squared_error
from reference.mlp import MLP
from reference.network import Network

__all__ = ["MLP", "Network", "binary_cross_entropy", "cross_entropy", "squared_error"]
