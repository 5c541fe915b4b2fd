"""The forward pass: from weights and inputs to answers, for a whole population at once."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from labkit.ga.arguments import Array, whole_number
from labkit.perceptron.examples import finite_numbers


class Network:
    """The shape of a perceptron: the number of inputs, then of the neurons in each layer.

    A neuron fires (answers 1) when its weighted inputs plus its bias come to more than 0. A sum
    that is 0 but for rounding, such as 0.1 + 0.2 − 0.3, counts as 0. The weights are one flat row:
    neuron by neuron, hidden layers first, each neuron's bias last.

    >>> Network(3, 3, 1).weight_count
    16
    >>> Network(2, 1).predict([1, 1, -1.5], [[0, 1], [1, 1]]).tolist()
    [[0], [1]]
    """

    def __init__(self, *sizes: int) -> None:
        if len(sizes) < 2:
            raise ValueError("Give the number of inputs and each layer's size: Network(3, 3, 1).")
        self.sizes = tuple(whole_number("A layer's size", size, 1) for size in sizes)
        self._shapes = [(neurons, inputs + 1) for inputs, neurons in pairwise(self.sizes)]
        self.weight_count = sum(neurons * each for neurons, each in self._shapes)
        # The most that rounding can add to a neuron's sum, as a share of its terms' sizes.
        self._rounding = (max(self.sizes) + 3) * np.finfo(float).eps

    def __repr__(self) -> str:
        return f"Network{self.sizes}"

    def layers(self, weights: ArrayLike) -> list[Array]:
        """One network's weights as a table for each layer: a row a neuron, its bias last.

        >>> [layer.tolist() for layer in Network(1, 2, 1).layers([1, 2, 3, 4, 5, 6, 7])]
        [[[1.0, 2.0], [3.0, 4.0]], [[5.0, 6.0, 7.0]]]
        """
        row = self.checked(weights)
        if row.ndim != 1:
            raise ValueError(f"Give the weights of one network; got shape {row.shape}.")
        return [layer[..., 0].copy() for layer in self._split(row[None])]

    def activations(self, weights: ArrayLike, inputs: ArrayLike) -> list[Array]:
        """What each layer answers, as 0s and 1s shaped `[network, example, neuron]`.

        With one row of weights, or one row of inputs, that axis is left out.
        """
        rows, examples = self.checked(weights), finite_numbers("inputs", inputs)
        if examples.shape[-1:] != self.sizes[:1]:
            raise ValueError(
                f"{self} takes rows of {self.sizes[0]} inputs; got shape {examples.shape}."
            )
        fired = self.fire(rows.reshape(-1, self.weight_count), examples.reshape(-1, self.sizes[0]))
        shape = (*rows.shape[:-1], *examples.shape[:-1])
        return [layer.T.reshape(*shape, len(layer)).astype(int) for layer in fired]

    def predict(self, weights: ArrayLike, inputs: ArrayLike) -> Array:
        """The answers of the last layer, shaped as in `activations`."""
        return self.activations(weights, inputs)[-1]

    def fire(self, weights: Array, inputs: Array, exact: bool = False) -> list[Array]:
        """Each layer as `fired[neuron, example, network]`, for rows that are known to be valid.

        NumPy is quick along the last axis of an array, so the longest axis goes there. `exact`
        promises that 32-bit floats hold every sum without rounding, which halves the time.
        """
        first, *later = self._split(weights.astype(np.float32) if exact else self._lowered(weights))
        with_bias = np.empty((len(inputs), self.sizes[0] + 1), first.dtype)
        with_bias[:, :-1] = inputs
        with_bias[:, -1] = 1  # a bias is the weight of an input that is always 1
        sums = with_bias @ first
        if not exact and inputs.min(initial=0) < 0:
            # A lower weight raises the term of a negative input: take that back, twice.
            sums += 2 * self._rounding * np.minimum(with_bias, 0) @ np.abs(first)
        fired = [sums > 0]
        for layer in later:
            sums = np.einsum("nip,iep->nep", layer[:, :-1], fired[-1].astype(layer.dtype))
            fired.append(sums > -layer[:, -1:])
        return fired

    def _lowered(self, weights: Array) -> Array:
        """Lower each weight by a hair, so that rounding never lifts a sum of 0 above 0."""
        lowered = np.abs(weights, dtype=float)
        lowered *= -self._rounding
        lowered += weights
        return lowered

    def _split(self, weights: Array) -> Iterator[Array]:
        """Each layer as `[neuron, weight, network]`."""
        rest = np.ascontiguousarray(weights.T)
        for neurons, each in self._shapes:
            yield rest[: neurons * each].reshape(neurons, each, len(weights))
            rest = rest[neurons * each :]

    def checked(self, weights: ArrayLike) -> Array:
        """`weights` as floats, or an error that says why they do not fit this network."""
        rows = finite_numbers("weights", weights)
        if rows.shape[-1:] != (self.weight_count,):
            raise ValueError(
                f"{self} has {self.weight_count} weights, biases included; got shape {rows.shape}."
            )
        return rows
