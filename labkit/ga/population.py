"""A population, as arrays. Independent runs share them: the first axis is always the run."""

from typing import NamedTuple

import numpy as np

from labkit.ga._engine.arrays import pick
from labkit.ga.arguments import Array


class Population(NamedTuple):
    """`chromosomes[run, individual, gene]` and `fitness[run, individual]`.

    With several objectives, `fitness` has one more axis. The other arrays are there when a run
    needs them: each individual's `violation` of the constraints (0 if it is feasible), its two
    `parents` as positions in the generation before, the `score` that a ranking gave it, and
    the measures of its `behaviour`, for an archive. Under Baldwinian local search, `learnt` is the
    chromosome that each one climbed to, and that its fitness belongs to.
    Treat all of them as read-only, since the history may still be looking at them.
    """

    chromosomes: Array
    fitness: Array
    violation: Array | None = None
    parents: Array | None = None
    score: Array | None = None
    behaviour: Array | None = None
    learnt: Array | None = None

    @property
    def size(self) -> int:
        """The number of individuals in one run."""
        return self.fitness.shape[1]

    @property
    def tested(self) -> Array:
        """The chromosomes that the fitness belongs to."""
        return self.chromosomes if self.learnt is None else self.learnt

    def take(self, positions: Array) -> "Population":
        """The individuals at `positions[run, place]`."""
        return Population._make([part if part is None else pick(part, positions) for part in self])

    def of_runs(self, runs: Array | list[int]) -> "Population":
        """The same individuals, in some of the runs."""
        return Population._make(None if part is None else part[runs] for part in self)

    def regrouped(self, groups: int) -> "Population":
        """All the individuals in the same order, dealt into `groups` populations."""
        return Population._make(
            None if part is None else part.reshape(groups, -1, *part.shape[2:]) for part in self
        )

    def joined(self, others: "Population") -> "Population":
        """These individuals, and then the `others`."""
        return Population._make(
            None if ours is None or theirs is None else np.concatenate([ours, theirs], axis=1)
            for ours, theirs in zip(self, others, strict=True)
        )

    def revalued(self, positions: Array, fresh: "Population") -> "Population":
        """These individuals, with the `fresh` values for those at `positions[run, place]`."""
        at, values = (np.arange(len(positions))[:, None], positions), {}
        for name in "fitness", "violation":
            if (old := getattr(self, name)) is not None:
                values[name] = old.copy()
                values[name][at] = getattr(fresh, name)
        return self._replace(**values, score=None)

    def replaced(self, where: Array, by: "Population") -> "Population":
        """These individuals, except `where[run, individual]` is true: there, those of `by`."""
        return Population._make(
            None
            if ours is None or theirs is None
            else np.where(where[(..., *[None] * (ours.ndim - 2))], theirs, ours)
            for ours, theirs in zip(self, by, strict=True)
        )
