"""A function that involves no chance is compared with its exact result."""

from collections.abc import Iterator, Sequence
from typing import Any, ClassVar

import numpy as np

from labkit.catalogue.definition import Definition, names_in, step
from labkit.grading.authoring import WORKS, Mistake, Student, expect_values, like
from labkit.grading.checks.student import Answer
from labkit.grading.running.messages import as_data

BY_VALUE = "Equal numbers get mixed up, as when `.index` finds the first one. Go by position."
#: These say how a result is wrong, but not why. Two known mistakes together may say why.
_NO_CAUSE = {"wrong-value", "wrong-shape", "wrong-order", "repeated-item"}


def has_ties(*rows: Sequence[Any]) -> bool:
    """Say whether any of these rows holds a number twice."""
    return any(len(set(row)) < len(row) for row in rows)


def parts_of_a_row(item: str) -> Iterator[tuple[str, slice, str]]:
    """Yield the ways in which a loop leaves items out: a label, what is left, and a hint."""
    yield "return-in-loop", slice(1), f"Only the first {item} counts. Is `return` inside the loop?"
    replaced = "Add to the total; do not replace it, and start it before the loop."
    yield "total-overwritten", slice(-1, None), f"Only the last {item} counts. {replaced}"
    yield "last-skipped", slice(-1), f"The last {item} is left out. Look at where the loop stops."
    yield "first-skipped", slice(1, None), f"The first {item} is left out. Positions start at 0."
    for count in 2, 3, 4:
        hint = f"Only the first {count} {item}s count. There may be any number."
        yield "fixed-length", slice(count), hint


class Exact(Definition):
    """A function with one right result for each case."""

    #: Said in place of `hint` if only special cases fail.
    special_hint: ClassVar[str] = ""
    tolerance: ClassVar[float] = 1e-9
    #: Whether the function may change its arguments.
    may_change: ClassVar[bool] = False

    @step
    def result(self) -> Any:
        """What the function returns."""
        raise NotImplementedError

    @step
    def special(self) -> bool:
        """Whether this case has a tie, lies on a boundary or is otherwise out of the ordinary."""
        return False

    def cases(self, student: Student) -> Iterator[Sequence[Any]]:
        """Yield cases to try, each with a value for all of `inputs`."""
        raise NotImplementedError

    def read(self, result: Any) -> Any:
        """Turn a result into the form of `result`, if several forms are right."""
        return result

    def check_special(self, student: Student, answer: Answer) -> None:
        """Check what no single right result can express."""

    def right(self, *arguments: Any) -> Any:
        """Return the result for these arguments, as plain data."""
        return as_data(self.on(*as_data(arguments)).result)

    def stand_in(self, *arguments: Any) -> Any:
        """Return the result, as an array to those who gave one."""
        result = self.right(*arguments)
        return like(arguments[0], result) if np.ndim(result) else result

    def check(self, student: Student, answer: Answer) -> None:
        """Compare on many cases. If no known mistake explains the results, try two at once."""
        ordinary: list[Any] = []
        special: list[Any] = []
        for values in self.cases(student):
            case = self.arguments(**dict(zip(names_in(self.inputs), values, strict=True)))
            (special if self.on(*as_data(case)).special else ordinary).append(case)
        task = student, answer, special, self.right, self.say(self.hint)
        options: dict[str, Any] = {
            "examples": self.examples,
            "easier": (WORKS, ordinary),
            "harder": self.say(self.special_hint, "special"),
            "read": self.read,
            "tolerance": self.tolerance,
            "may_change": self.may_change,
        }
        try:
            expect_values(*task, self.wrong, **options)
        except Mistake as found:
            if found.label in _NO_CAUSE and not (student.in_a_hurry or student.ran_out_of_time):
                expect_values(*task, self.twice_wrong, **options)
            raise
        self.check_special(student, answer)
