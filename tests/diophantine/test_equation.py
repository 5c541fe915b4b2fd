import itertools
import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from labkit.diophantine import VARIANTS, WORKED_EXAMPLE, Equation, TooHardError, counting

quick = settings(derandomize=True, max_examples=150, deadline=None, database=None)
nonzero = st.integers(-12, 12).filter(bool)

# OEIS A001400: non-negative solutions of a + 2b + 3c + 4d = n, for n from 0.
A001400 = """1 1 2 3 5 6 9 11 15 18 23 27 34 39 47 54 64 72 84 94 108 120 136 150 169 185 206 225
249 270 297 321 351 378 411 441 478 511 551 588 632 672 720 764 816 864 920 972 1033 1089 1154
1215 1285 1350 1425 1495"""


def brute_force(equation, low, high):
    grid = np.array(list(itertools.product(*map(range, low, np.add(high, 1)))))
    return grid[grid @ equation.coefficients == equation.target]


@st.composite
def bounded_equations(draw):
    coefficients = draw(st.lists(nonzero, min_size=1, max_size=5))
    low = [draw(st.integers(-3, 3)) for _ in coefficients]
    high = [value + draw(st.integers(0, 5)) for value in low]
    return Equation(coefficients, draw(st.integers(-40, 40)), low=low, high=high)


def test_counts_of_the_manuals_equations():
    counts = [206, 61, 130945640, 0, 560360985, 1319, 74906089, 212364, 17, 68022544705]
    assert [equation.count_solutions() for equation in VARIANTS.values()] == counts
    assert [equation.has_solution() for equation in VARIANTS.values()] == [n > 0 for n in counts]
    assert WORKED_EXAMPLE.count_solutions() == 108


def test_oeis_a001400():
    counts = [Equation([1, 2, 3, 4], n, low=0).count_solutions() for n in range(56)]
    assert counts == [int(count) for count in A001400.split()]


@quick
@given(bounded_equations())
def test_bounded_equations_agree_with_brute_force(equation):
    solutions = brute_force(equation, equation.low, equation.high)
    assert equation.count_solutions() == len(solutions)
    assert equation.has_solution() == bool(len(solutions))
    low, high = equation.bounds()
    assert np.all((low <= solutions) & (solutions <= high))
    assert np.all(np.array([equation.low, low, high]) <= [low, high, equation.high])


@quick
@given(st.lists(st.integers(3, 25), min_size=1, max_size=4), st.integers(-5, 70), st.booleans())
def test_positive_solutions_agree_with_brute_force(coefficients, target, negated):
    sign = -1 if negated else 1
    equation = Equation([sign * value for value in coefficients], sign * target)
    solutions = brute_force(equation, [1] * len(coefficients), [70 // c for c in coefficients])
    assert equation.count_solutions() == len(solutions)
    assert equation.has_solution() == bool(len(solutions))
    assert np.all(solutions <= equation.bounds()[1])


@quick
@given(st.lists(nonzero, max_size=2), st.integers(1, 40), st.integers(1, 40), st.integers(-99, 99))
def test_endless_solutions_have_one_within_the_derived_bounds(others, plus, minus, target):
    equation = Equation([plus, -minus, *others], target)
    solvable = target % math.gcd(*equation.coefficients) == 0
    assert equation.count_solutions() == (math.inf if solvable else 0)
    assert (equation.within(*equation.bounds()).count_solutions() > 0) == solvable


@quick
@given(
    st.lists(st.tuples(st.integers(1, 60), st.integers(1, 9)), min_size=1, max_size=5), st.data()
)
def test_the_exact_methods_agree_with_a_polynomial_product(pairs, data):
    coins = sorted(counting.Coin(*pair) for pair in pairs)
    ways = np.array([1])
    for value, cap in coins:
        ways = np.convolve(ways, np.arange(value * cap + 1) % value == 0)
    amount = data.draw(st.integers(1, len(ways) - 1))
    cases, _ = counting._cases(coins, amount)
    assert sum(counting._count_few(coins[:3], rest) for rest in cases) == ways[amount]
    assert counting._count_by_tables(coins, amount, budget=10**9) == ways[amount]
    assert counting._can_pay_by_bits(coins, amount) == (ways[amount] > 0)


def test_huge_targets_are_counted_exactly():
    n = 10**40
    assert Equation([1] * 6, n).count_solutions() == math.comb(n - 1, 5)
    assert Equation([1, 2, 3], n, low=0).count_solutions() == ((n + 3) ** 2 + 6) // 12


def test_huge_coefficients_are_decided_exactly():
    a, b = 10**30 + 57, 10**30 + 99
    assert math.gcd(a, b) == 1
    # Sylvester: ab is the largest number with no positive solution.
    assert not Equation([a, b], a * b).has_solution()
    assert Equation([a, b], a * b + 1).count_solutions() == 1


def test_a_count_past_the_limit_is_refused_but_existence_is_still_known():
    equation = Equation([10**9 + 7, 10**9 + 9, 2 * 10**9 + 11, 3 * 10**9 + 19], 10**30)
    assert equation.has_solution()
    with pytest.raises(TooHardError, match="too long"):
        equation.count_solutions()


@pytest.mark.parametrize(
    ("equation", "reason"),
    [
        (VARIANTS[4], "11 divides every coefficient"),
        (Equation([5, 7], 11), "at least 12 with positive unknowns"),
        (VARIANTS[6].within(1, 30), "at most 2670 within the bounds"),
        (Equation([-2, -3], 4), "at most -5"),
        (Equation([3, 5], 15), "skip 15"),
    ],
)
def test_the_reason_for_having_no_solution(equation, reason):
    verdict = equation.solvability()
    assert not verdict
    assert reason in verdict.reason


def test_errors_never_overflow():
    equation = Equation([2**62, 2**62], 0)
    assert equation.error(np.array([[2, 2], [1, 0]])).tolist() == [2**64, 2**62]
    assert Equation([1, 1], 0).error([2**63 + 1, -1]) == 2**63
    assert Equation([100, 100], 0).error(np.array([100, 100], dtype=np.int8)) == 20000


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Equation([], 3), "1 to 100 unknowns"),
        (lambda: Equation([1.5], 3), "whole number"),
        (lambda: Equation([1], 10**100), "100 digits"),
        (lambda: Equation([1, 2], 3, names="aa"), "different names"),
        (lambda: Equation([1, 2], 3, low=5, high=4), "above the high"),
        (lambda: Equation([1, 2], 3, high=[4]), "or 2 of them"),
        (lambda: WORKED_EXAMPLE.error([1, 2]), "4 values a row"),
        (lambda: WORKED_EXAMPLE.error([1.5, 2, 3, 4]), "whole numbers"),
    ],
)
def test_bad_input_names_its_cause(make, message):
    with pytest.raises(ValueError, match=message):
        make()
