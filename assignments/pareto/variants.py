"""A town's flood defences for every student, and seven points to work out by hand."""

from typing import Any

from labkit.grading.authoring import Draws
from labkit.questions.labs.pareto import QUESTION

MEASURES = 20


def numbered(number: int) -> dict[str, Any]:
    return personal(Draws(f"pareto {number}"))


def personal(draws: Draws) -> dict[str, Any]:
    """Every town has the same range of prices and of value for money, paired in its own way."""
    prices = [10 + 3 * step + draws.integer(0, 2) for step in _shuffled(draws)]
    tenths = [8 + step for step in _shuffled(draws)]
    savings = [price * tenth // 10 for price, tenth in zip(prices, tenths, strict=True)]
    return {"prices": prices, "savings": savings, "budget": sum(prices) * 2 // 5}


def _shuffled(draws: Draws) -> list[int]:
    return draws.sample(range(MEASURES), MEASURES)


by_hand = QUESTION.numbers
