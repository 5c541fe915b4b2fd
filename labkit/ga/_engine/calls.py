"""Calling a user's function on rows, and checking what it returns."""

import math
import weakref
from collections.abc import Callable
from typing import Any

import numpy as np

from labkit.ga._engine.arrays import widened
from labkit.ga._engine.interrupts import obey_stop
from labkit.ga._engine.memory import fresh_block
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
        self.vetted: float = 0  # calls with up to so many rows need no special checks
        self.generators: list[Any] | None = None  # the random ones that the function holds

    def __call__(self, individuals: Array) -> Array:
        """The function's values, as floats."""
        if len(individuals) <= self.vetted:
            return self._values(individuals)
        try:
            values = self._first_values(individuals)
        except (TypeError, ValueError, IndexError) as error:
            if HINT not in str(error) and not hasattr(self.function, "__wrapped__"):
                error.add_note(f"This came from your {self.name} function. {HINT}")
            raise
        self.vetted = math.inf if len(individuals) > 1 else 1
        return values

    def _first_values(self, individuals: Array) -> Array:
        if self.workers is not None:
            values = self._values(individuals)
            self._require_separate_rows(individuals, values)
            return values
        # In a square array, one value a column looks just like one value a row. Halves differ.
        if individuals.shape[1:] == individuals.shape[:1] and len(individuals) > 1:
            return self._joined(map(self._values, np.array_split(individuals, 2)))
        values = self._values(individuals)
        if values.shape[1:] == values.shape[:1] and len(values) > 1:  # the same doubt
            self._values(individuals[:1])
        return values

    def _require_separate_rows(self, individuals: Array, values: Array) -> None:
        """Workers get the rows in pieces. Ask about a few again, in a piece of another size."""
        if hasattr(self.function, "one_at_a_time") or len(individuals) < 2:
            return
        few = individuals[: math.ceil(len(individuals) / PIECES) + 1]
        together = self._in_pieces([few])
        if same_values(together, values[: len(few)], values).all():
            return
        if same_values(together, self._in_pieces([few]), values).all():  # or it is only noisy
            raise ValueError(
                f"The {self.name} function's value for a row depends on the other rows that come "
                f"with it, so the rows cannot be shared among workers. {HINT}"
            )

    def _values(self, individuals: Array) -> Array:
        if self.workers is None:
            return self.checked(_ask(self.function, individuals), individuals)
        return self._in_pieces(np.array_split(individuals, min(PIECES, len(individuals))))

    def _in_pieces(self, pieces: list[Array]) -> Array:
        from labkit.ga._engine.generators import Reseeded, generators_of  # only workers need it

        assert self.workers is not None
        if self.generators is None:
            self.generators = generators_of(self.function)
        jobs = [(Reseeded(self.function, self.generators), rows) for rows in pieces]
        with in_workers(self.workers, _ask, jobs) as answers:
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
        if self.each_shape is None and _holds_a_truth_value(answer):
            raise ValueError(
                "The constraints function returned True or False. Return how far each limit is "
                "passed: for weight <= 50, return weight - 50. Then 0 or less is allowed."
            )
        values = np.array(answer, dtype=float)  # a copy, in case the function reuses its array
        if values.shape != (len(individuals), *(self.each_shape or ())) or self.each_shape is None:
            values = self._reshaped(values, individuals)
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

    def _reshaped(self, values: Array, individuals: Array) -> Array:
        count = len(individuals)
        fits = values.shape[:1] == (count,) and values.ndim <= 2 and values.size > 0
        if fits and self.each_shape is None:
            return values.reshape(count, -1)
        if self.each_shape == () and values.shape == (count, 1):
            return values[:, 0]
        if self.each_shape == ():
            rule = f"{count} values, one for each individual"
            more = fits * (
                ' For several objectives, give a goal for each: goal=("min", "max").'
                " If the later columns describe behaviour, give an archive."
            )
        else:
            columns = "one column for each constraint"
            if self.each_shape:
                columns = f"{self.each_shape[0]} columns, {self.which}"
            rule = f"{count} rows, one for each individual, and {columns}"
            more = " np.column_stack([first, second]) puts values side by side."
        if not fits or values.shape == np.shape(individuals):  # or one value for each gene
            more += f" {HINT}"
        raise ValueError(
            f"The {self.name} function must return {rule}, "
            f"but it returned shape {values.shape}.{more}"
        )


def _ask(function: Callable[[Array], Any], individuals: Array) -> Any:
    individuals.setflags(write=False)  # a fitness function must not edit the population
    answer = function(individuals)
    obey_stop()
    return answer


def _holds_a_truth_value(answer: Any) -> bool:
    """Look before NumPy does: beside a number, it would turn True into 1."""
    if isinstance(answer, float):
        return False
    if isinstance(answer, list | tuple):
        return any(map(_holds_a_truth_value, answer))
    values = np.asarray(answer)
    if values.dtype == object and values.ndim:
        return _holds_a_truth_value(values.tolist())
    return values.dtype == bool


def same_values(these: Array, those: Array, usual: Array) -> Array:
    """Where two answers are equal but for rounding, which may depend on the size of an array.

    A value near 0 is often a difference, and carries the rounding of values of the `usual` size.
    """
    sizes = np.abs(usual[np.isfinite(usual)])
    scale = np.median(sizes) if len(sizes) else 0
    return np.isclose(these, those, rtol=1e-6, atol=1e-6 * scale + 1e-14)


class Widener:
    """Makes 64-bit copies of bits. Fresh memory for a large copy costs as much as the copying."""

    def __init__(self) -> None:
        self.memory: Any = b""
        self.lent: Callable[[], Any] = lambda: None

    def __call__(self, genes: Array) -> Array:
        """`widened(genes)`, in the same memory as last time if nobody has kept that copy."""
        if genes.size < LARGE or genes.dtype != np.int8:
            return widened(genes)
        if self.lent() is not None or len(self.memory) < 8 * genes.size:
            # NumPy's own would come in huge pages, which a virtual machine is slow to supply.
            self.memory = fresh_block(8 * genes.size)
        flat = np.frombuffer(self.memory, np.int64, genes.size)
        self.lent = weakref.ref(flat)  # every view of it keeps it alive
        wide = flat.reshape(genes.shape)
        wide[...] = genes
        return wide
