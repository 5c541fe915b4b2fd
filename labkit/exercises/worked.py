"""State an exercise's own function in named steps, as the catalogue does for the common ones.

A known mistake changes one step, so any two of them are also named together.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any, ClassVar

import numpy as np

from labkit.catalogue.definition import Known, mistake, step
from labkit.catalogue.exact import Exact
from labkit.exercises.typed import expect_typed
from labkit.grading.checks.values import show
from labkit.grading.running.messages import as_data

_WAYS: dict[str, Callable[..., Any]] = {
    "total": np.sum,
    "largest": np.max,
    "smallest": np.min,
    "median": np.median,
    "position of the largest": np.argmax,
    "position of the smallest": np.argmin,
    "first": lambda values, axis: values.take(0, axis),
    "last": lambda values, axis: values.take(-1, axis),
}


class Worked(Exact):
    """An exercise with one right result. Its steps get the inputs as `cases` gives them."""

    title = "this exercise"
    inputs = ""
    tolerance = 1e-6

    def right(self, *arguments: Any) -> Any:
        """Return the result for these arguments, as plain data."""
        return as_data(self.on(*arguments).result)

    def check_typed(self, answer: Any, **options: Any) -> None:
        """Judge numbers that were worked out on paper. `options` are those of `expect_typed`."""
        single, double = (
            [(each.behaviour(), each.hint) for each in wrong]
            for wrong in (self.wrong, self.twice_wrong)
        )
        # With only one value to go by, two mistakes are named only if no other two lead to it.
        ways = Counter(show(value) for value, _ in double)
        sure = [(value, hint) for value, hint in double if ways[show(value)] == 1]
        expect_typed(answer, self.right(), self.hint, [*single, *sure], **options)


class Summary(Worked):
    """A function that works out some `values`, and then turns each row of them into one number.

    The mistakes of that last step are the same everywhere, so they are written here.
    """

    #: What the values are, in the plural.
    items: ClassVar[str]
    #: "mean", "total", "largest", "position of the largest" and so on.
    wanted: ClassVar[str]
    #: Whether the values are a table, with one result for each row.
    by_row: ClassVar[bool] = False

    @step
    def values(self) -> Any:
        """The numbers to sum up."""
        raise NotImplementedError

    @step
    def counted(self) -> np.ndarray:
        """Those of them that count: all."""
        return np.asarray(self.values)

    @step
    def way(self) -> str:
        """How they are summed up."""
        return self.wanted

    @step
    def axis(self) -> Any:
        """Along each row."""
        return -1

    @step
    def divisor(self) -> Any:
        """What a mean divides by."""
        return np.size(self.counted, self.axis)

    @step
    def result(self) -> Any:
        """One number for each row. A loop over no values leaves its 0."""
        if self.way == "mean":
            return self.counted.sum(self.axis) / self.divisor
        return _WAYS[self.way if self.counted.size else "total"](self.counted, self.axis)

    def mistakes(self) -> Iterator[Known]:
        """Yield the other ways to sum up, and the ways in which a loop misses values."""
        items, asked = self.items, f"The task asks for the {self.wanted}."
        slips = {
            "first": " Is `return` inside the loop?",
            "last": " Does each round of the loop replace the result?",
        }
        for way in "mean", *_WAYS:
            if way != self.wanted:
                hint = f"You take the {way} of the {items}. {asked}{slips.get(way, '')}"
                yield mistake(way.replace(" ", "-"), hint, way=way)
        hint = f"Those are the {items} themselves. {asked}"
        yield mistake("not-summed-up", hint, result=lambda c: c.counted)
        for end, rest, why in (
            ("last", slice(-1), "Look at where the loop or the slice stops."),
            ("first", slice(1, None), "Positions start at 0."),
        ):
            hint = f"The {end} of the {items} is left out. {why}"
            short = mistake(f"{end}-skipped", hint, counted=lambda c, at=rest: c.counted[..., at])
            yield short
            if self.wanted == "mean":  # it may still be counted in the divisor
                yield mistake(short.label, hint, **short.changes, divisor=lambda c: c.divisor + 1)
        if self.wanted == "mean":
            hint = f"You divide by one less than the number of {items}."
            yield mistake("divisor", hint, divisor=lambda c: c.divisor - 1)
            hint = "Your mean is rounded down. Keep the fraction: `/` does, and `//` does not."
            yield mistake("floored", hint, result=lambda c: np.floor(c.result))
        if self.by_row:
            hint = "That is one number for each column. Work along each row: `axis=1`."
            yield mistake("axis", hint, axis=0)
            hint = "That is one number for the whole table. `axis=1` gives one for each row."
            yield mistake("no-axis", hint, axis=None)
            hint = "The total runs on from one row to the next. Start it at 0 for each row."
            yield mistake("total-runs-on", hint, result=lambda c: c.result.cumsum())
            hint = "That is the result for the first row alone. Is `return` inside the loop?"
            yield mistake("first-row", hint, result=lambda c: c.result[0])
