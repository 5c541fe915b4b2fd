"""A perceptron that acts. Each network of a population sees inputs of its own."""

from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from labkit.ga.arguments import Array, whole_number


class Policy:
    """The shape of a network: the number of inputs, then of the neurons in each layer.

    A neuron answers tanh(its weighted inputs + its bias), a number from −1 to 1. The weights are
    in the order of `perceptron.Network`: neuron by neuron, hidden layers first, each bias last.

    >>> Policy(5, 8, 1).weight_count
    57
    >>> Policy(2, 1).act([1, -1, 0], [0.5, 0.5]).tolist()
    [0.0]
    """

    def __init__(self, *sizes: int) -> None:
        if len(sizes) < 2:
            raise ValueError("Give the number of inputs and each layer's size: Policy(5, 8, 1).")
        self.sizes = tuple(whole_number("A layer's size", size, 1) for size in sizes)
        self._shapes = [(neurons, inputs + 1) for inputs, neurons in pairwise(self.sizes)]
        self.weight_count = sum(neurons * each for neurons, each in self._shapes)

    def __repr__(self) -> str:
        return f"Policy{self.sizes}"

    def act(self, weights: ArrayLike, inputs: ArrayLike) -> Array:
        """The outputs of one network for one row of inputs."""
        if np.ndim(weights) != 1 or np.shape(inputs) != self.sizes[:1]:
            raise ValueError(f"Give one row of weights, and one row of {self.sizes[0]} inputs.")
        return answers(self.layers(weights), np.array(inputs, dtype=float)[:, None])[-1][:, 0]

    def layers(self, weights: ArrayLike) -> list[Array]:
        """Each layer as `[neuron, weight, network]`, since NumPy is quick along the last axis."""
        rows = np.atleast_2d(np.asarray(weights, dtype=float))
        if rows.ndim != 2 or rows.shape[1] != self.weight_count:
            raise ValueError(
                f"{self} has {self.weight_count} weights, biases included. Give one row of them "
                f"for each network; got shape {np.shape(weights)}."
            )
        if not np.isfinite(rows).all():
            raise ValueError("The weights must be ordinary numbers, but some are NaN or infinite.")
        ends = np.cumsum([neurons * each for neurons, each in self._shapes])
        parts = np.split(np.ascontiguousarray(rows.T), ends[:-1])
        return [
            part.reshape(*shape, len(rows)) for part, shape in zip(parts, self._shapes, strict=True)
        ]

    def require(self, inputs: int, outputs: int) -> None:
        """Refuse a world that gives other inputs, or needs other outputs."""
        if (self.sizes[0], self.sizes[-1]) != (inputs, outputs):
            raise ValueError(
                f"This world gives {inputs} inputs and needs {outputs} output(s), as in "
                f"Policy({inputs}, 4, {outputs}); got {self}."
            )


def answers(layers: list[Array], inputs: Array) -> list[Array]:
    """The forward pass: the inputs and then each layer's answers, all as `[neuron, network]`."""
    signals = [inputs]
    for layer in layers:
        sums = np.einsum("nip,ip->np", layer[:, :-1], signals[-1])
        sums += layer[:, -1]
        signals.append(np.tanh(sums, out=sums))
    return signals
