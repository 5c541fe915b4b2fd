"""Exact answers to one question: in how many ways can coins pay an amount?

Every equation reduces to this. A coin is a positive coefficient, and its cap is the
most times that it may be used. All arithmetic is on Python integers, which cannot overflow.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import islice
from math import gcd
from typing import NamedTuple

import numpy as np

# Each limit stands for about a second of work.
MAX_ADDITIONS = 40_000_000
MAX_CASES = 100_000
MAX_BIT_STEPS = 4_000_000_000


class TooHardError(ValueError):
    """The exact answer would take too long: the general problem is NP-hard."""


class Coin(NamedTuple):
    """A value that may be used from 0 to `cap` times."""

    value: int
    cap: int


def count_ways(coins: list[Coin], amount: int) -> int:
    """Count the ways to pay exactly `amount`.

    >>> count_ways([Coin(1, 5), Coin(2, 5)], 5)
    3
    """
    coins, amount = _simplified(coins, amount)
    if not coins:
        return int(amount == 0)
    cases, complete = _cases(coins, amount)
    # One case costs as much as a few hundred additions in a table.
    budget = min(300 * len(cases), MAX_ADDITIONS) if complete else MAX_ADDITIONS
    ways = _count_by_tables(coins, amount, budget)
    if ways is not None:
        return ways
    if complete:
        return sum(_count_few(coins[:3], rest) for rest in cases)
    raise TooHardError(_too_hard("count the solutions"))


def can_pay(coins: list[Coin], amount: int) -> bool:
    """Say whether `amount` can be paid at all, which is often far easier than counting.

    >>> can_pay([Coin(6, 9), Coin(9, 9), Coin(20, 9)], 43)
    False
    """
    coins, amount = _simplified(coins, amount)
    if not coins:
        return amount == 0
    # Schur's bound: coins with no common divisor, and no cap in the way, pay any large amount.
    uncapped = all(cap == amount // value for value, cap in coins)
    if uncapped and amount >= (coins[0].value - 1) * (coins[-1].value - 1):
        return True
    if len(coins) > 3 and _bits_are_quick(coins, amount):
        return _can_pay_by_bits(coins, amount)
    if len(coins) > 3 and _can_pay_evenly(coins, amount):
        return True
    cases, complete = _cases(coins, amount)
    if any(_count_few(coins[:3], rest) for rest in cases):
        return True
    if complete:
        return False
    ways = _count_by_tables(coins, amount, MAX_ADDITIONS)
    if ways is None:
        raise TooHardError(_too_hard("decide whether a solution exists"))
    return ways > 0


def _too_hard(task: str) -> str:
    return (
        f"It would take too long to {task}: the equation has more than three unknowns, and both "
        "its coefficients and the ranges of its unknowns are very large. Narrower bounds help."
    )


def _simplified(coins: list[Coin], amount: int) -> tuple[list[Coin], int]:
    """Drop the coins that cannot be used, cancel the common divisor, and sort by value."""
    coins = [Coin(value, min(cap, amount // value)) for value, cap in coins]
    coins = sorted(coin for coin in coins if coin.cap > 0)
    divisor = gcd(*(coin.value for coin in coins))
    if not coins or amount % divisor:
        return [], amount
    return [Coin(value // divisor, cap) for value, cap in coins], amount // divisor


def _without_caps(coins: list[Coin], amount: int) -> dict[int, int] | None:
    """Trade the caps for several uncapped amounts, each with the weight of its count.

    This is inclusion and exclusion: count all payments, then take away those that have
    already spent one coin more than a cap allows. None means too many amounts.
    """
    weights = Counter({amount: 1})
    for value, cap in coins:
        excess = value * (cap + 1)
        weights.subtract({rest - excess: w for rest, w in weights.items() if rest >= excess})
        if len(weights) > MAX_CASES:
            return None
    return weights


# Small coins, any amount: tables.


def _count_by_tables(coins: list[Coin], amount: int, budget: int) -> int | None:
    """Count with tables, or return None if that needs more than `budget` additions."""
    values = [coin.value for coin in coins]
    width = sum(values) * amount.bit_length()
    additions = 2 * len(values) * min(width, 2 * amount)
    weights = _without_caps(coins, amount) if additions <= budget else None
    if weights is None:
        return None
    tables: dict[int, dict[int, int]] = defaultdict(dict)  # nearby amounts share a table
    for rest, weight in weights.items():
        tables[rest // width][rest] = weight
    if len(tables) * additions > budget:
        return None
    return sum(_count_by_halving(values, table) for table in tables.values())


def _count_by_halving(values: list[int], weights: dict[int, int]) -> int:
    """Choose every coin's count one binary digit at a time, lowest digit first.

    Once the lowest digits are chosen, the rest must be even and can be halved. So the
    work grows with the number of digits in the amount, not with the amount.
    """
    top = max(weights)
    ways = np.zeros(top - min(weights) + 1, dtype=object)  # ways[k] leave top - k to pay
    for rest, weight in weights.items():
        ways[top - rest] = weight
    while top > 0:
        for value in (value for value in values if value <= top):
            ways = np.concatenate([ways, np.zeros(min(value, top + 1 - len(ways)), dtype=object)])
            ways[value:] = ways[value:] + ways[:-value]
        ways, top = ways[top % 2 :: 2], top // 2
    return int(ways.sum())


def _can_pay_evenly(coins: list[Coin], amount: int) -> bool:
    """Look only near the payment that uses the same share of every cap. False proves nothing."""
    total = sum(value * cap for value, cap in coins)
    for leeway in (0, 2, 16, 256, 4096):
        spent = [max(0, min(cap, cap * amount // total) - leeway) for _, cap in coins]
        pairs = list(zip(coins, spent, strict=True))
        spare = [Coin(value, min(cap - used, 2 * leeway + 1)) for (value, cap), used in pairs]
        rest = amount - sum(coin.value * used for coin, used in pairs)
        if _bits_are_quick(spare, rest) and _can_pay_by_bits(spare, rest):
            return True
    return False


def _bits_are_quick(coins: list[Coin], amount: int) -> bool:
    return amount * sum(cap.bit_length() for _, cap in coins) <= MAX_BIT_STEPS


def _can_pay_by_bits(coins: list[Coin], amount: int) -> bool:
    """Keep one bit for each sum up to `amount`, set when the sum can be paid."""
    payable, mask = 1, (2 << amount) - 1
    for value, cap in coins:
        handful = 1
        while cap:  # handfuls of 1, 2, 4, ... coins add up to every count within the cap
            handful = min(handful, cap)
            if value * handful <= amount:
                payable |= (payable << (value * handful)) & mask
            cap, handful = cap - handful, 2 * handful
    return bool(payable >> amount)


# Large coins: a formula for three of them, and a list of cases for the others.


def _cases(coins: list[Coin], amount: int) -> tuple[list[int], bool]:
    """List what the larger coins can leave for the three smallest, and say if that is all."""
    capped = sum(cap < amount // value for value, cap in coins[:3])
    effort = 2**capped * (1 + coins[:3][-1].value.bit_length() // 24)
    limit = MAX_CASES // effort
    cases = list(islice(_rests(coins[3:], amount), limit + 1))
    return cases, len(cases) <= limit


def _rests(coins: list[Coin], amount: int) -> Iterator[int]:
    if not coins or amount < coins[0].value:
        yield amount
        return
    value, cap = coins[-1]
    for used in range(min(cap, amount // value) + 1):
        yield from _rests(coins[:-1], amount - used * value)


def _count_few(coins: list[Coin], amount: int) -> int:
    """Count for at most three coins."""
    # A coin that is larger than the amount is never used, so it can make up the three.
    a, b, c = [coin.value for coin in coins] + [amount + 1] * (3 - len(coins))
    weights = _without_caps(coins, amount) or {}
    return sum(weight * _count_three(a, b, c, rest) for rest, weight in weights.items())


def _count_three(a: int, b: int, c: int, amount: int) -> int:
    """Count the x, y, z >= 0 with ax + by + cz = amount, in the time of Euclid's algorithm."""
    common = gcd(a, b, c)
    if amount % common:
        return 0
    a, b, c, amount = a // common, b // common, c // common, amount // common
    # What z leaves must be a multiple of gcd(a, b), so only every stride-th z will do.
    stride = gcd(a, b)
    first_z = amount * pow(c, -1, stride) % stride
    a, b, rest = a // stride, b // stride, (amount - c * first_z) // stride
    if rest < 0:
        return 0
    # With au + bv = 1, a rest m is paid in floor(um / b) + floor(vm / a) + 1 ways.
    u = pow(a, -1, b)
    v = (1 - a * u) // b
    terms, least = rest // c + 1, rest % c
    return _floor_sum(terms, u * c, u * least, b) + _floor_sum(terms, v * c, v * least, a) + terms


def _floor_sum(terms: int, slope: int, offset: int, divisor: int) -> int:
    """Return the sum of (slope * i + offset) // divisor over i in range(terms)."""
    total = 0
    while terms:
        total += slope // divisor * (terms * (terms - 1) // 2) + offset // divisor * terms
        slope, offset = slope % divisor, offset % divisor
        # The sum counts the grid points under a line: swap the axes and go on.
        terms, offset = divmod(slope * terms + offset, divisor)
        slope, divisor = divisor, slope
    return total
