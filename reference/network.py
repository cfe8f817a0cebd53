"""A network as a directed graph of units: is it an MLP, and if not, which edge is the reason?"""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from graphlib import TopologicalSorter

Edge = tuple[str, str]


class Network:
    """Input units and (sender, receiver) edges. Every unit that is not an input is a neuron."""

    def __init__(self, inputs: Iterable[str], edges: Iterable[Edge]) -> None:
        self.inputs = tuple(dict.fromkeys(inputs))
        self.edges = tuple(dict.fromkeys((sender, receiver) for sender, receiver in edges))
        units = dict.fromkeys(unit for edge in self.edges for unit in edge)
        self.neurons = tuple(unit for unit in units if unit not in self.inputs)
        if not self.inputs or not self.neurons:
            raise ValueError("a network needs at least one input and one neuron")
        reached, self.loop_edges = self._explore()
        for neuron in self.neurons:
            if neuron not in reached:
                raise ValueError(f"no path leads from an input to {neuron}; is it an input?")
        for sender, receiver in self._forward_edges:
            if receiver in self.inputs:
                raise ValueError(f"{receiver} is an input, so it cannot receive from {sender}")

    @property
    def is_feedforward(self) -> bool:
        return not self.loop_edges

    @property
    def layers(self) -> int | None:
        """The longest path from an input. With a loop there is none."""
        return len(self.units_by_layer) - 1 if self.is_feedforward else None

    @property
    def is_fully_connected(self) -> bool | None:
        """Whether each neuron receives from all of the layer before, and from nothing else."""
        return not (self.skip_edges or self.missing_edges) if self.is_feedforward else None

    @property
    def is_mlp(self) -> bool:
        return bool(self.is_fully_connected) and len(self.units_by_layer) > 2

    @cached_property
    def units_by_layer(self) -> tuple[tuple[str, ...], ...]:
        """Inputs first. Edges that close a loop are set aside, so any network can be drawn."""
        depth = self._depths(max)
        return tuple(
            tuple(unit for unit in (*self.inputs, *self.neurons) if depth[unit] == layer)
            for layer in range(max(depth.values()) + 1)
        )

    @cached_property
    def skip_edges(self) -> tuple[Edge, ...]:
        depth = self._depths(max)
        return tuple((s, r) for s, r in self._forward_edges if depth[r] - depth[s] > 1)

    @cached_property
    def missing_edges(self) -> tuple[Edge, ...]:
        layers, present = self.units_by_layer, set(self.edges)
        return tuple(
            (sender, receiver)
            for layer in range(1, len(layers))
            for sender in layers[layer - 1]
            for receiver in layers[layer]
            if (sender, receiver) not in present
        )

    @property
    def shortest_path(self) -> int:
        """The fewest edges from an input to a unit of the last layer."""
        depth = self._depths(min)
        return min(depth[unit] for unit in self.units_by_layer[-1])

    @cached_property
    def _forward_edges(self) -> tuple[Edge, ...]:
        return tuple(edge for edge in self.edges if edge not in self.loop_edges)

    def _depths(self, pick: Callable[[list[int]], int]) -> dict[str, int]:
        senders: dict[str, list[str]] = {unit: [] for unit in (*self.inputs, *self.neurons)}
        for sender, receiver in self._forward_edges:
            senders[receiver].append(sender)
        depth: dict[str, int] = {}
        for unit in TopologicalSorter(senders).static_order():
            depth[unit] = pick([depth[sender] + 1 for sender in senders[unit]] or [0])
        return depth

    def _explore(self) -> tuple[set[str], tuple[Edge, ...]]:
        """Depth-first from the inputs: the units reached, and the edges that lead back."""
        reached: set[str] = set()

        def leading_back(path: tuple[str, ...]) -> Iterator[Edge]:
            reached.add(path[-1])
            for receiver in (r for sender, r in self.edges if sender == path[-1]):
                if receiver in path:
                    yield path[-1], receiver
                elif receiver not in reached:
                    yield from leading_back((*path, receiver))

        back = [e for unit in self.inputs if unit not in reached for e in leading_back((unit,))]
        return reached, tuple(back)
