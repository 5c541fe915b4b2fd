"""Judge numbers that the reader works out and types in. The right ones are never shown."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from labkit.grading.checks.values import as_numbers, show
from labkit.grading.running.messages import as_data, collected
from labkit.grading.verdicts import Mistake


def typed_numbers(answer: Any, shape: tuple[int, ...], what: str = "") -> np.ndarray:
    """Return an answer as an array, or end the check if it is not one number, or a row of them."""
    plain = as_data(collected(answer))
    numbers = as_numbers(plain)
    if numbers is None or numbers.shape != shape or not np.isfinite(numbers).all():
        wanted = f"one flat list of {shape[0]} numbers" if shape else "one number"
        quotes = ", with no quotes" if "'" in repr(plain) and "<" not in repr(plain) else ""
        raise Mistake("wrong-shape", f"{what} Give {wanted}{quotes}.".strip(), got=show(plain))
    return numbers.astype(float)


def expect_typed(
    answer: Any,
    right: Any,
    hint: str,
    mistakes: Iterable[tuple[Any, str]] = (),
    *,
    within: float = 1e-9,
    places: int | None = None,
    what: str = "",
) -> None:
    """Expect a number, or a row of numbers, to be `within` so much of the right one.

    With `places`, each number may instead be rounded, or cut off, after so many decimal places.
    `mistakes` pairs the values that known mistakes lead to with hints that name them. Any other
    value gets `hint`, which must therefore not guess a cause. `what` goes before every hint.
    """
    mistakes = list(mistakes)
    numbers, right = typed_numbers(answer, np.shape(right), what), np.asarray(right)

    def close_to(value: Any, scale: int = 1) -> np.ndarray:
        typed, close = numbers / scale, np.abs(numbers / scale - value) <= within
        if places is not None:
            unit = 10.0**-places
            cut = np.trunc(np.asarray(value) / unit) * unit
            close |= (np.abs(typed - value) <= 0.51 * unit) | (np.abs(typed - cut) <= within)
        return close

    def near(value: Any, scale: int = 1) -> bool:
        return bool(close_to(value, scale).all())

    if near(right):
        return
    known = [told for value, told in mistakes if near(value)]
    if right.max() < 1 and near(right, scale=100):
        known.append("Right, as a percentage. Write a chance as a share: 0.5, not 50.")
    if places and not known and np.allclose(numbers, right.round(places - 1)):
        known.append(f"That is rounded too much. Give {places} decimal places, or a fraction.")
    if right.max() < 1:
        as_share = "And write a chance as a share: 0.5, not 50."
        known += [f"{told} {as_share}" for value, told in mistakes if near(value, scale=100)]
    if right.ndim and near(np.sort(right)[numbers.argsort().argsort()]):
        known.append("Those are the right numbers, in another order.")
    if right.ndim and near(right.cumsum()):
        known.append("Those are running totals. Give each number on its own.")
    if right.ndim and (right % 1).all():  # whole numbers fit a mistake too easily by luck
        known += _in_some_places(close_to(right), [(close_to(v), told) for v, told in mistakes])
    if right.ndim and (good := int(close_to(right).sum())):
        hint = f"{good} of your {len(right)} numbers {'is' if good == 1 else 'are'} right. {hint}"
    if right.ndim and np.isclose(right.sum(), 1) and abs(numbers.sum() - 1) > 0.015:
        hint = f"Chances add up to 1, and yours add up to {numbers.sum():g}. {hint}"
    label, told = ("known-mistake", known[0]) if known else ("wrong-value", hint)
    raise Mistake(label, f"{what} {told}".strip(), got=show(as_data(answer)))


def _in_some_places(good: np.ndarray, mistakes: list[tuple[np.ndarray, str]]) -> list[str]:
    """On paper a mistake may be made in only some numbers. Name it, if no other one fits them."""
    fitting = {told for fits, told in mistakes if (fits | good).all()}
    if not good.any() or len(fitting) != 1:
        return []
    places = " and ".join(str(at + 1) for at in np.flatnonzero(~good))
    return [f"Look again at number {places} in your list; the rest is right. {fitting.pop()}"]
