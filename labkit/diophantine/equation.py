"""A linear equation in whole numbers, and what can be known about it without searching."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from numbers import Integral
from string import ascii_lowercase
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from labkit.diophantine.counting import Coin, can_pay, count_ways

MAX_UNKNOWNS = 100
MAX_DIGITS = 100

Bound = int | Iterable[int]


@dataclass(frozen=True)
class Solvability:
    """Whether a solution exists, and a sentence that says why. It is true when one does."""

    exists: bool
    reason: str

    def __bool__(self) -> bool:
        return self.exists


@dataclass(frozen=True, init=False, repr=False)
class Equation:
    """The equation `coefficients · unknowns = target`, with every unknown in `low..high`.

    By default the unknowns are positive and have no upper bound. A bound is one number for
    all unknowns or one for each, and is inclusive. There may be up to 100 unknowns, and a
    number may have up to 100 digits.

    >>> equation = Equation([1, 2, 3, 4], 30)
    >>> print(equation)
    a + 2b + 3c + 4d = 30
    >>> equation.bounds()
    ((1, 1, 1, 1), (21, 11, 7, 6))
    """

    coefficients: tuple[int, ...]
    target: int
    names: tuple[str, ...]
    low: tuple[int, ...]
    high: tuple[int, ...] | None

    def __init__(
        self,
        coefficients: Iterable[int],
        target: int,
        names: Iterable[str] | None = None,
        low: Bound = 1,
        high: Bound | None = None,
    ) -> None:
        coefficients = tuple(_whole(value, "coefficient") for value in coefficients)
        count = len(coefficients)
        if not 1 <= count <= MAX_UNKNOWNS:
            raise ValueError(f"An equation needs 1 to {MAX_UNKNOWNS} unknowns, not {count}.")
        vars(self).update(  # the class is frozen, so plain assignment is closed
            coefficients=coefficients,
            target=_whole(target, "target"),
            names=_default_names(count) if names is None else tuple(names),
            low=_one_each(low, count, "low"),
            high=None if high is None else _one_each(high, count, "high"),
        )
        self._check()

    def _check(self) -> None:
        if not len(self.names) == len(set(self.names)) == len(self.coefficients):
            raise ValueError(f"Give {len(self.coefficients)} different names, not {self.names}.")
        for name, coefficient in zip(self.names, self.coefficients, strict=True):
            if coefficient == 0:
                raise ValueError(f"The coefficient of {name} comes to 0. Leave {name} out.")
        for name, low, high in zip(self.names, self.low, self.high or self.low, strict=True):
            if low > high:
                raise ValueError(f"For {name}, the low bound {low} is above the high, {high}.")

    def __str__(self) -> str:
        terms = " ".join(
            f"{'-' if value < 0 else '+'} {abs(value) if abs(value) != 1 else ''}{name}"
            for value, name in zip(self.coefficients, self.names, strict=True)
        )
        return f"{'-' if terms[0] == '-' else ''}{terms[2:]} = {self.target}"

    def __repr__(self) -> str:
        bounds = "" if self._is_plain() else f", low={self.low}, high={self.high}"
        return f"Equation({self}{bounds})"

    def within(self, low: Bound = 1, high: Bound | None = None) -> "Equation":
        """Return the same equation with other bounds on its unknowns.

        >>> Equation([3, -1], 7).within(1, 20).count_solutions()
        7
        """
        return Equation(self.coefficients, self.target, self.names, low, high)

    def left_side(self, values: ArrayLike) -> Any:
        """Work out the left side for one set of values, or for each row of many.

        The result is exact: where 64 bits might overflow, Python integers take over.
        """
        array = _whole_array(values, len(self.coefficients))
        largest = max(1, int(array.max(initial=0)), -int(array.min(initial=0)))
        fits = largest * sum(map(abs, self.coefficients)) + abs(self.target) < 2**63
        kind = np.int64 if fits else object
        sums = array.astype(kind, copy=False) @ np.array(self.coefficients, dtype=kind)
        return int(sums) if array.ndim == 1 else sums

    def error(self, values: ArrayLike) -> Any:
        """Return the distance of the left side from the target; 0 marks a solution.

        >>> Equation([1, 2, 3, 4], 30).error([[1, 28, 15, 3], [7, 1, 3, 3]])
        array([84,  0])
        """
        return abs(self.left_side(values) - self.target)

    def bounds(self) -> tuple[tuple[int, ...], tuple[int, ...]]:
        """Return the lowest and highest value worth trying for each unknown.

        An unknown goes furthest when the others leave it as much of the target as they can.
        No solution lies outside these bounds, unless there are infinitely many (coefficients
        of both signs, and no `high`): then at least one lies inside.
        """
        low, high = self._box()
        coins, amount = self._as_coins()
        total = sum(value * cap for value, cap in coins)
        if not 0 <= amount <= total:
            return low, low  # nothing is worth trying
        ranges = []
        for coefficient, (value, cap), a, b in zip(
            self.coefficients, coins, low, high, strict=True
        ):
            most = min(cap, amount // value)
            least = min(most, max(0, cap - (total - amount) // value))
            ranges.append((a + least, a + most) if coefficient > 0 else (b - most, b - least))
        return tuple(a for a, _ in ranges), tuple(b for _, b in ranges)

    def solvability(self) -> Solvability:
        """Decide exactly whether a solution exists within the bounds, and say why.

        This is immediate for up to three unknowns, whatever the numbers. With more unknowns
        and coefficients in the millions, it may raise `TooHardError` within a few seconds.

        >>> Equation([2, 4], 7).solvability().reason
        '2 divides every coefficient, so it divides the left side, but it does not divide 7.'
        """
        divisor = math.gcd(*self.coefficients)
        if self.target % divisor:
            return Solvability(
                False,
                f"{divisor} divides every coefficient, so it divides the left side, "
                f"but it does not divide {self.target}.",
            )
        if self._is_endless():
            return Solvability(True, "Terms of both signs can cancel in infinitely many ways.")
        where = "with positive unknowns" if self._is_plain() else "within the bounds"
        coins, amount = self._as_coins()
        least = self.target - amount
        most = least + sum(value * cap for value, cap in coins)
        if self.target < least:
            return Solvability(False, f"The left side is at least {least} {where}.")
        if self.target > most:
            return Solvability(False, f"The left side is at most {most} {where}.")
        if can_pay(coins, amount):
            return Solvability(True, f"The left side can reach {self.target} {where}.")
        return Solvability(False, f"The sums that can be made {where} skip {self.target}.")

    def has_solution(self) -> bool:
        """Return the yes or no of `solvability`."""
        return self.solvability().exists

    def count_solutions(self) -> int | float:
        """Count the solutions within the bounds exactly; `math.inf` if they never end.

        The target may be huge. So may the coefficients of up to three unknowns. With more
        unknowns, either the coefficients must add up to less than about 100,000 or all but
        three unknowns must have at most about 100,000 combinations; past that, it raises
        `TooHardError` at once. Each `high` bound that cuts off solutions can halve both limits.

        >>> Equation([4, 42, 43, 14], 345670).count_solutions()
        68022544705
        """
        if self._is_endless():
            return math.inf if self.has_solution() else 0
        return count_ways(*self._as_coins())

    def _is_plain(self) -> bool:
        return self.high is None and set(self.low) == {1}

    def _is_endless(self) -> bool:
        return self.high is None and min(self.coefficients) < 0 < max(self.coefficients)

    def _box(self) -> tuple[tuple[int, ...], tuple[int, ...]]:
        """Return the user's bounds, with upper ones supplied where there are none."""
        if self.high is not None:
            return self.low, self.high
        gap = abs(self.target - self.left_side(self.low))
        # Add terms one by one, always towards the target. Once near it, a shortest solution
        # visits no sum twice, so no unknown grows by more than the largest coefficient.
        spare = max(map(abs, self.coefficients)) if self._is_endless() else 1
        pairs = zip(self.low, self.coefficients, strict=True)
        return self.low, tuple(low + gap // abs(value) + spare for low, value in pairs)

    def _as_coins(self) -> tuple[list[Coin], int]:
        """Start from the smallest left side; each step of an unknown then adds one coin."""
        terms = list(zip(self.coefficients, *self._box(), strict=True))
        least = sum(min(value * low, value * high) for value, low, high in terms)
        return [Coin(abs(value), high - low) for value, low, high in terms], self.target - least


def _default_names(count: int) -> tuple[str, ...]:
    if count <= 10:
        return tuple(ascii_lowercase[:count])
    return tuple(f"x{number}" for number in range(1, count + 1))


def _whole(value: object, what: str) -> int:
    if not isinstance(value, Integral):
        raise ValueError(f"The {what} {value!r} must be a whole number, of type int.")
    if abs(int(value)) >= 10**MAX_DIGITS:
        raise ValueError(f"A {what} may have at most {MAX_DIGITS} digits.")
    return int(value)


def _one_each(bound: Bound, count: int, what: str) -> tuple[int, ...]:
    values = list(bound) if isinstance(bound, Iterable) else [bound] * count
    if len(values) != count:
        raise ValueError(f"Give one {what} bound, or {count} of them, not {len(values)}.")
    return tuple(_whole(value, f"{what} bound") for value in values)


def _whole_array(values: ArrayLike, count: int) -> NDArray[Any]:
    array = np.asarray(values)
    if array.shape[-1:] != (count,):
        raise ValueError(f"Expected {count} values a row, but the shape is {array.shape}.")
    if array.dtype.kind in "iu":
        return array
    exact = np.asarray(values, dtype=object)  # NumPy turns some large integers into floats
    if not all(isinstance(value, Integral) for value in exact.flat):
        raise ValueError("The values of the unknowns must be whole numbers, of type int.")
    return np.frompyfunc(int, 1, 1)(exact)
