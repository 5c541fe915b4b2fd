"""Calling a user's function on rows, and checking what it returns."""

import math
import weakref
from collections.abc import Callable
from typing import Any

import numpy as np

from labkit.ga._engine.arrays import widened
from labkit.ga._engine.partial import note_scored, scored
from labkit.ga._engine.workers import in_workers
from labkit.ga.arguments import Array, Shape

HINT = (
    "It gets all the individuals at once, one a row, so use axis=1. "
    "If it is written for one individual, pass ga.each(your_function)."
)
GOALS = "one for each goal"
BEHAVIOUR = "the fitness, and then one for each measure of behaviour"
PIECES = 64  # the same for any number of workers, so that even the rounding is the same
LARGE = 2**21  # genes


class Call:
    """A fitness or constraint function. `each_shape` is what it gives a row, or None for any."""

    def __init__(
        self,
        function: Callable[[Array], Any],
        name: str,
        each_shape: Shape | None,
        workers: int | None = None,
        which: str = GOALS,  # what its columns are
    ) -> None:
        self.function, self.name, self.each_shape = function, name, each_shape
        self.workers, self.which = workers, which
        self.has_answered = False

    def __call__(self, individuals: Array) -> Array:
        """The function's values, as floats."""
        if self.has_answered:
            return self._values(individuals)
        try:
            values = self._first_values(individuals)
        except (TypeError, ValueError, IndexError) as error:
            if HINT not in str(error) and not hasattr(self.function, "__wrapped__"):
                error.add_note(f"This came from your {self.name} function. {HINT}")
            raise
        self.has_answered = len(individuals) > 1
        return values

    def _first_values(self, individuals: Array) -> Array:
        # In a square array, one value a column looks just like one value a row. Halves differ.
        if individuals.shape[1:] == individuals.shape[:1] and len(individuals) > 1:
            return self._joined(map(self._values, np.array_split(individuals, 2)))
        values = self._values(individuals)
        if values.shape[1:] == values.shape[:1] and len(values) > 1:  # the same doubt
            self._values(individuals[:1])
        return values

    def _values(self, individuals: Array) -> Array:
        if self.workers is None:
            return self.checked(_ask(self.function, individuals), individuals)
        pieces = np.array_split(individuals, min(PIECES, len(individuals)))
        with in_workers(self.workers, _ask, [(self.function, rows) for rows in pieces]) as answers:
            return self._joined(map(self.checked, answers, pieces), whole_pieces=True)

    def _joined(self, pieces: Any, whole_pieces: bool = False) -> Array:
        done: list[Array] = []
        try:
            done.extend(pieces)
        except BaseException as error:
            started = scored(error)  # in a worker, it may be any later piece that was started
            ready = [value for piece in done for value in piece]
            note_scored(error, ready if whole_pieces else [*ready, *started])
            raise
        return np.concatenate(done)

    def checked(self, answer: Any, individuals: Array) -> Array:
        """`answer` as floats of the right shape, or an error that says what is wrong with it."""
        if answer is None:
            raise ValueError(f"The {self.name} function returned None: is a `return` missing?")
        if self.each_shape is None and np.asarray(answer).dtype == bool:
            raise ValueError(
                "The constraints function returned True or False. Return how far each limit is "
                "passed, such as weight - 50: 0 or less is allowed."
            )
        values = np.array(answer, dtype=float)  # a copy, in case the function reuses its array
        if values.shape != (len(individuals), *(self.each_shape or ())) or self.each_shape is None:
            values = self._reshaped(values, len(individuals))
        if math.isnan(values.item(values.argmax())):  # a NaN, if there is one, wins
            guilty = individuals[np.argwhere(np.isnan(values))[0, 0]]
            shown = np.array2string(np.asarray(guilty), threshold=20)
            error = ValueError(
                f"The {self.name} function returned NaN or None for {shown}. "
                "Look for 0/0, or the root or logarithm of a negative number."
            )
            note_scored(error, values)  # the other values are good
            raise error
        return values

    def _reshaped(self, values: Array, count: int) -> Array:
        fits = values.shape[:1] == (count,) and values.ndim <= 2 and values.size > 0
        if fits and self.each_shape is None:
            return values.reshape(count, -1)
        if self.each_shape == () and values.shape == (count, 1):
            return values[:, 0]
        if self.each_shape == ():
            rule = f"{count} values, one for each individual"
            more = ' For several objectives, give a goal for each: goal=("min", "max").' * fits
        else:
            columns = "one column for each constraint"
            if self.each_shape:
                columns = f"{self.each_shape[0]} columns, {self.which}"
            rule = f"{count} rows, one for each individual, and {columns}"
            more = " np.column_stack([first, second]) puts values side by side."
        raise ValueError(
            f"The {self.name} function must return {rule}, "
            f"but it returned shape {values.shape}.{more} {HINT}"
        )


def _ask(function: Callable[[Array], Any], individuals: Array) -> Any:
    individuals.flags.writeable = False  # a fitness function must not edit the population
    return function(individuals)


class Widener:
    """Makes 64-bit copies of bits. Fresh memory for a large copy costs as much as the copying."""

    def __init__(self) -> None:
        self.memory = bytearray()
        self.lent: Callable[[], Any] = lambda: None

    def __call__(self, genes: Array) -> Array:
        """`widened(genes)`, in the same memory as last time if nobody has kept that copy."""
        if genes.size < LARGE or genes.dtype != np.int8:
            return widened(genes)
        if self.lent() is not None or len(self.memory) < 8 * genes.size:
            # NumPy's own would come in huge pages, which a virtual machine is slow to supply.
            self.memory = bytearray(8 * genes.size)
        flat = np.frombuffer(self.memory, np.int64, genes.size)
        self.lent = weakref.ref(flat)  # every view of it keeps it alive
        wide = flat.reshape(genes.shape)
        wide[...] = genes
        return wide
