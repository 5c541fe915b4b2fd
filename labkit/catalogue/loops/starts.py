"""Where the first population comes from."""

import itertools
import math
from collections import Counter
from collections.abc import Callable, Sequence
from statistics import NormalDist
from typing import Any

import numpy as np

from labkit.catalogue.loops.runs import Key, Run, tally
from labkit.catalogue.loops.stages import Evaluate, Stage
from labkit.grading.authoring import Seen, Student, plausible, show

_MANY = 200


class Start(Stage):
    """The first stage of a loop."""

    def first(self, run: Run) -> list[Key] | None:
        """Return the first population, if it can be seen."""
        raise NotImplementedError

    def length(self, run: Run) -> int:
        """Return the number of genes."""
        raise NotImplementedError

    def expect_in_range(self, run: Run, rows: np.ndarray) -> None:
        """Expect these chromosomes to hold only genes that may be drawn."""

    def why_not_a_chromosome(self, run: Run, genes: list[Any]) -> tuple[str, str] | None:
        """Give a label and a hint if a row of numbers is no chromosome of this problem."""
        if len(genes) == run.length:
            return None
        return "wrong-length", f"A chromosome has {self.length(run)} genes here, not {len(genes)}."


class Given(Start):
    """The population is the loop's argument of this name. Let its individuals differ in fitness."""

    def __init__(self, name: str = "population") -> None:
        self.name = name

    def first(self, run: Run) -> list[Key]:
        """Read the argument."""
        return [run.key(genes) for genes in getattr(run.given, self.name)]

    def length(self, run: Run) -> int:
        """Read the argument."""
        return len(getattr(run.given, self.name)[0])


class RandomStart(Start):
    """Each first individual is drawn on its own. `through` names an operator that they all pass."""

    #: What to say about the right way to draw.
    draw = ""

    def __init__(self, through: str = "") -> None:
        self.through = through

    def _calls(self, run: Run) -> list[Seen]:
        """The calls that show the first individuals, as if there were one for each."""
        evaluating = [stage for stage in run.loop.stages if isinstance(stage, Evaluate)]
        name = run.watched(self.through or "".join(stage.name for stage in evaluating))
        calls = [seen for seen in run.start if seen.name == name and seen.value is not None]
        if not self.through and calls and evaluating[0].whole:
            return [Seen(name, [genes], None) for genes in calls[0].arguments[0]]
        return calls

    def first(self, run: Run) -> list[Key] | None:
        """Follow the first individuals into the part that gets them all."""
        calls = self._calls(run)[: run.size]
        keys = [run.key(seen.value if self.through else seen.arguments[0]) for seen in calls]
        return keys if len(keys) == run.size else None

    def check_run(self, student: Student, run: Run) -> None:
        """Expect an operator that all first individuals pass to get each of them."""
        count = len(self._calls(run))
        if (
            self.through
            and count != run.size
            and not run.call.crash
            and run.call.counts[run.watched(self.through)]
        ):
            cross = run.loop.cross.name
            hint = (
                f"`{self.through}` is called {count} times before `{cross}` first is. It gets each"
                f" of the first individuals once, and after that only children of `{cross}`."
            )
            raise run.call.mistake("wrong-start", hint, f"{run.size} calls", f"{count} calls")

    def check_all(self, student: Student, runs: Sequence[Run]) -> None:
        """Look at a large first population, or at the parents that were picked from one."""
        loop, whole = runs[0].loop, bool(self._calls(runs[0]))
        # Long chromosomes give enough genes with fewer individuals, which may be costly to rank.
        many = 60 if whole and self.length(runs[0]) >= 12 else _MANY
        (run,) = loop.small_runs(student, many, loop.fewest if whole else 1)
        loop.expect_no_crash(student, run)
        rows = [seen.arguments[0] for seen in self._calls(run)[:many]]
        if not (rows := rows or [each for old in run.generations[:1] for each in old.parents]):
            loop.ending.check_end(student, run)  # it ended at once
            return
        if len(tally(rows)) == 1:
            hint = f"The first individuals are all the same, as with `[x] * n`. {self.draw}"
            raise run.call.mistake("one-draw-for-all", hint, "different ones", show(rows[:2]))
        if len(rows[0]) > 1 and all(len(set(genes)) == 1 for genes in rows):
            hint = f"All the genes of an individual are equal: one draw serves for all. {self.draw}"
            raise run.call.mistake("one-draw-for-all", hint, "different genes", show(rows[0]))
        self.expect_drawn(student, run, np.array(rows), whole and len(rows) == many)

    def expect_drawn(self, student: Student, run: Run, rows: np.ndarray, whole: bool) -> None:
        """Judge first chromosomes: the `whole` population, or else the parents."""
        raise NotImplementedError

    def expect_even(self, student: Student, run: Run, counts: Any, n: int, chances: Any) -> None:
        """Expect counts to have these chances."""
        if not plausible(student, counts, n, chances):
            hint = f"Some first chromosomes are much more likely than others. {self.draw}"
            raise run.call.mistake("uneven-start", hint, "the chances of the task", "others")


class RandomIntegers(RandomStart):
    """Each gene is drawn evenly from `low` to its own value in `highs`, both included."""

    draw = "Draw each gene on its own, evenly from its whole range."

    def __init__(self, low: int, highs: Callable[[Any], Sequence[int]], through: str = "") -> None:
        super().__init__(through)
        self.low, self.highs = low, highs

    def length(self, run: Run) -> int:
        """Count the bounds."""
        return len(self.highs(run.given))

    def _refuse(self, run: Run, rows: np.ndarray, faulty: Any, label: str, hint: str) -> None:
        if np.any(faulty):
            expected = f"first genes from {self.low} to {show(self.highs(run.given))}"
            got = f"they ran from {show(rows.min(axis=0))} to {show(rows.max(axis=0))}"
            raise run.call.mistake(label, f"{hint} {self.draw}", expected, got)

    def expect_in_range(self, run: Run, rows: np.ndarray) -> None:
        """Expect whole numbers, within the bounds."""
        below = "gene-below-one" if self.low == 1 else "gene-below-range"
        self._refuse(run, rows, rows < self.low, below, f"Some genes are below {self.low}.")
        self._refuse(run, rows, rows % 1, "not-whole", "Some genes have fractions.")
        above = rows > self.highs(run.given)
        self._refuse(run, rows, above, "gene-above-bound", "Some genes are above their own bound.")

    def expect_drawn(self, student: Student, run: Run, rows: np.ndarray, whole: bool) -> None:
        """Expect the right ranges, and even chances within them."""
        self.expect_in_range(run, rows)
        highs = np.array(self.highs(run.given))
        sizes = highs - self.low + 1
        narrow = sizes <= len(rows) / (20 if whole else 40)  # so both ends are sure to come up
        student.risk += 1e-6
        for missed, hint in (
            (rows.max(axis=0) < highs, "Some first genes never reach their bound."),
            (rows.min(axis=0) > self.low, f"Some first genes are never {self.low}."),
        ):
            self._refuse(run, rows, narrow & missed, "range-off-by-one", hint)
        if whole:
            low, chances = rows < self.low + sizes // 2, sizes // 2 / sizes
            self.expect_even(student, run, low.sum(axis=0), len(rows), chances)
            self.expect_even(student, run, low.sum(), low.size, chances.mean())
            both = (low[:, 1:] & low[:, :-1]).sum(axis=0)
            self.expect_even(student, run, [0, *both], len(rows), [0, *chances[1:] * chances[:-1]])
            corners = ((rows == self.low).all(axis=1) | (rows == highs).all(axis=1)).sum()
            self.expect_even(student, run, corners, len(rows), 2 / np.prod(sizes, dtype=float))
        elif math.prod(sizes.tolist()) <= 2000:
            every = run.keys(itertools.product(*(range(self.low, high + 1) for high in highs)))
            seen, keys = Counter(run.generations[0].population), sorted(every)
            counts, ways = (np.array([table[key] for key in keys]) for table in (seen, every))
            chances = np.divide([ways, ways.cumsum()], every.total())
            self.expect_even(student, run, [counts, counts.cumsum()], seen.total(), chances)


class RandomOrders(RandomStart):
    """Each first individual is a random permutation of the numbers below `count`."""

    draw = "Each is a new random order, such as `rng.permutation` gives."

    def __init__(self, count: Callable[[Any], int], through: str = "") -> None:
        super().__init__(through)
        self.count = count

    def length(self, run: Run) -> int:
        """Count the items."""
        return self.count(run.given)

    def why_not_a_chromosome(self, run: Run, genes: list[Any]) -> tuple[str, str] | None:
        """Expect each item once."""
        if sorted(genes) == list(range(run.length)):
            return None
        hint = f"Every operator takes an order, with each number below {self.length(run)} once."
        return "not-a-tour", hint

    def expect_drawn(self, student: Student, run: Run, rows: np.ndarray, whole: bool) -> None:
        """Where a ring starts may not matter, so look at what follows item 0."""
        if whole:
            n, size = rows.shape
            after = rows[np.arange(n), (rows.argmin(axis=1) + 1) % size].astype(int)
            self.expect_even(
                student, run, np.bincount(after, minlength=size)[1:], n, 1 / (size - 1)
            )


class RandomReals(RandomStart):
    """`count` genes, each drawn evenly `between` two numbers, or `normal` with (mean, sigma)."""

    draw = "Draw each gene on its own, as the task says."

    def __init__(self, count: Any, *, between: Any = None, normal: Any = (0, 1)) -> None:
        super().__init__()
        self.count, self.between, self.normal = count, between, normal

    def length(self, run: Run) -> int:
        """Count the genes."""
        return run.value(self.count)

    def expect_drawn(self, student: Student, run: Run, rows: np.ndarray, whole: bool) -> None:
        """Turn each gene into its quantile, which must be spread evenly from 0 to 1."""
        if self.between:
            low, high = map(np.array, run.value(self.between))
            shares = (rows - low) / (high - low)
        else:
            shares = np.vectorize(NormalDist(*run.value(self.normal)).cdf)(rows)
        edges = np.array([0.02, 0.1, 0.3, 0.5, 0.7, 0.9, 0.98])
        below = (shares.reshape(-1, 1) < edges).sum(axis=0)
        inside = shares.min() >= 0 and shares.max() <= 1 and (rows % 1).any()
        if not inside or (whole and not plausible(student, below, shares.size, edges)):
            got = f"a mean of {rows.mean():.2g}, from {rows.min():.2g} to {rows.max():.2g}"
            hint = f"The first genes are not spread as they should be. {self.draw}"
            if not (rows % 1).any():
                hint = "The first genes are all whole numbers. Draw real numbers, with fractions."
            raise run.call.mistake("uneven-start", hint, "the spread of the task", got)
        if whole and rows.shape[1] > 1:
            both = ((shares[:, 0] < 0.5) == (shares[:, 1] < 0.5)).sum()
            self.expect_even(student, run, both, len(rows), 0.5)
