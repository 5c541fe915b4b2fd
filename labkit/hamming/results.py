"""What the network answers, for one input and for many."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from labkit.hamming.competition import compete

NO_WINNER = -1


@dataclass(frozen=True, eq=False, repr=False)
class Recall:
    """The network's answer to one input.

    Attributes:
        winner: The index of the nearest pattern; None on a tie or a rejection.
        tied: The indices of the patterns that share first place; empty when one leads alone.
        rejected: Whether even the nearest pattern lies beyond the rejection distance.
        distance: How many pixels differ from the nearest pattern.
        scores: For each pattern, how many pixels match.
        epsilon: The strength of inhibition in the second layer.
        names: The names of all the patterns.
    """

    winner: int | None
    tied: tuple[int, ...]
    rejected: bool
    distance: int
    scores: NDArray[np.int64]
    epsilon: float
    names: tuple[str, ...]

    @property
    def name(self) -> str | None:
        """The winner's name, or None."""
        return None if self.winner is None else self.names[self.winner]

    @cached_property
    def trace(self) -> NDArray[np.float64]:
        """The second layer's outputs, a row a step from the scores on (see `compete`).

        The winner is known from the scores, so the steps are taken only when you ask for them.
        """
        return compete(self.scores, self.epsilon)

    @property
    def steps(self) -> int:
        """How many steps the second layer took, the last and uneventful one included."""
        return len(self.trace) - 1

    def __repr__(self) -> str:
        if self.rejected:
            return f"Rejected: the nearest pattern is at distance {self.distance}"
        if self.tied:
            rivals = ", ".join(repr(self.names[index]) for index in self.tied)
            return f"A tie between {rivals}, at distance {self.distance}"
        return f"Winner: {self.name!r} (pattern {self.winner}), at distance {self.distance}"


@dataclass(frozen=True, eq=False)
class Classification:
    """The network's answers to many inputs, as arrays with one entry an input.

    Attributes:
        winners: The index of the nearest pattern; `NO_WINNER` (-1) on a tie or a rejection.
        distances: How many pixels differ from the nearest pattern.
        tied: Whether several patterns share first place.
        rejected: Whether even the nearest pattern lies beyond the rejection distance.
        pattern_names: The names of all the patterns.
    """

    winners: NDArray[np.int64]
    distances: NDArray[np.int64]
    tied: NDArray[np.bool_]
    rejected: NDArray[np.bool_]
    pattern_names: tuple[str, ...] = field(repr=False)

    @property
    def names(self) -> list[str | None]:
        """Each winner's name, or None."""
        return [None if i == NO_WINNER else self.pattern_names[i] for i in self.winners.tolist()]
