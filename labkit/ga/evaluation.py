"""Calling the fitness function: checking its answer, counting, and remembering the best."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from labkit.ga.arguments import Array
from labkit.ga.bits import roomy
from labkit.ga.encodings import Encoding
from labkit.ga.population import merit

Fitness = Callable[[Array], Any]

MANY_BITS = 2**18

_HINT = (
    "It gets all the individuals at once, one a row, so use axis=1. "
    "If it is written for one individual, pass ga.each(your_function)."
)


class Evaluator:
    """Scores the chromosomes of the runs that are still going, and keeps each run's best ever."""

    def __init__(self, fitness: Fitness, encoding: Encoding, goal: str, runs: int) -> None:
        self.function, self.encoding, self.goal = fitness, encoding, goal
        self.evaluations = 0  # in each run
        self.bytes_will_do = False
        self.best_merit = np.full(runs, np.nan)  # until the first evaluation
        self.best = np.zeros((runs, encoding.length), encoding.dtype)

    def __call__(self, chromosomes: Array) -> Array:
        """The fitness of `chromosomes[run, individual]`."""
        runs, size, length = chromosomes.shape
        individuals = self.encoding.decode_rows(chromosomes.reshape(-1, length))
        values = self._call(individuals) if self.evaluations else self._first_call(individuals)
        fitness = values.reshape(runs, size)
        self._remember_best(chromosomes, merit(fitness, self.goal))
        self.evaluations += size
        return fitness

    def keep(self, going: Array) -> None:
        """Forget the runs that have stopped."""
        self.best_merit, self.best = self.best_merit[going], self.best[going]

    def _first_call(self, individuals: Array) -> Array:
        # In a square array, one value a column looks just like one value a row. Halves differ.
        square = individuals.shape[0] == individuals.shape[1] > 1
        try:
            self._try_bytes(individuals)
            parts = np.array_split(individuals, 2 if square else 1)
            return np.concatenate([self._call(part) for part in parts])
        except (TypeError, ValueError, IndexError) as error:
            if _HINT not in str(error):
                error.add_note(f"This came from your fitness function. {_HINT}")
            raise

    def _try_bytes(self, individuals: Array) -> None:
        """See if the function can take bits as they are stored, in bytes, which stop at 127.

        Otherwise it gets 64-bit copies. Only in a large job does that cost enough to ask.
        """
        if individuals.itemsize == 1 and individuals.size > MANY_BITS:
            sample = individuals[:8]
            right = self._ask(roomy(sample))
            self.bytes_will_do = True
            if not np.array_equal(self._call(sample), right):
                self.bytes_will_do = False

    def _call(self, individuals: Array) -> Array:
        if self.bytes_will_do:
            try:
                with np.errstate(over="raise"):
                    return self._ask(individuals)
            except (FloatingPointError, OverflowError):
                self.bytes_will_do = False
        return self._ask(roomy(individuals) if individuals.itemsize == 1 else individuals)

    def _ask(self, individuals: Array) -> Array:
        individuals.setflags(write=False)  # a fitness function must not edit the population
        answer = self.function(individuals)
        if answer is None:
            raise ValueError("The fitness function returned None: is a `return` missing?")
        values = np.array(answer, dtype=float)  # a copy, in case the function reuses its array
        if values.shape not in ((len(individuals),), (len(individuals), 1)):
            raise ValueError(
                f"The fitness function must return {len(individuals)} values, one for each "
                f"individual, but it returned shape {values.shape}. {_HINT}"
            )
        return values

    def _remember_best(self, chromosomes: Array, merits: Array) -> None:
        # A NaN wins the maximum and fails every comparison, so it cannot slip past this test.
        no_better = np.maximum.reduce(merits, axis=1) <= self.best_merit
        for run in (~no_better).nonzero()[0].tolist():
            leader = merits[run].argmax()
            self.best[run], self.best_merit[run] = chromosomes[run, leader], merits[run, leader]
            if math.isnan(self.best_merit[run]):
                shown = np.array2string(self.encoding.decode(self.best[run]), threshold=20)
                raise ValueError(
                    f"The fitness function returned NaN or None for {shown}. "
                    "Look for 0/0, or the root or logarithm of a negative number."
                )
