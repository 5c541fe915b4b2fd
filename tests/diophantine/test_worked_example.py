"""The manual's tables, computed with the same operators that the loop uses."""

import numpy as np
import pytest

from labkit import ga
from labkit.diophantine import FIRST_GENERATION, VARIANTS, WORKED_EXAMPLE, manual_settings

PARENTS = np.array(FIRST_GENERATION)
ERRORS = WORKED_EXAMPLE.error(PARENTS)


def test_the_errors_and_chances():
    assert ERRORS.tolist() == [84, 24, 26, 133, 28]
    assert ERRORS.mean() == 59.0  # misprinted as 59.4
    assert (1 / ERRORS).sum() == pytest.approx(0.135266, abs=5e-7)
    chances = ga.Roulette().chances(ERRORS, goal="min")
    assert [f"{100 * p:#.3g}" for p in chances] == ["8.80", "30.8", "28.4", "5.56", "26.4"]
    assert round(10_000 * chances[2], -1) == 2840  # faces of the die, misprinted as 2,640


def test_the_children():
    # The manual gives the couples; these are spins that pick them.
    spins = [[0.52, 0.05], [0.81, 0.23], [0.44, 0.93], [0.17, 0.77], [0.61, 0.88]]
    couples = ga.Roulette().spin(ERRORS, spins, goal="min")
    assert (couples + 1).tolist() == [[3, 1], [5, 2], [3, 5], [2, 5], [3, 5]]
    children, _ = ga.cross_at(PARENTS[couples[:, 0]], PARENTS[couples[:, 1]], [1, 2, 3, 1, 2])
    assert children.tolist() == [
        [13, 28, 15, 3],
        [9, 13, 2, 4],
        [13, 5, 7, 2],
        [14, 13, 5, 2],
        [13, 5, 5, 2],
    ]
    assert WORKED_EXAMPLE.left_side(children[2]) == 52  # misprinted as 57
    assert WORKED_EXAMPLE.error(children).tolist() == [96, 27, 22, 33, 16]
    assert WORKED_EXAMPLE.error(children).mean() == pytest.approx(38.8)


def test_the_manuals_method_solves_a_small_variant_and_stalls_on_a_large_one():
    def solved(number):
        settings = manual_settings(VARIANTS[number])
        runs = ga.evolve_many(**settings, max_evaluations=50_000, seed=1, progress=False)
        return sum(run.solved for run in runs)

    assert solved(9) >= 17
    assert solved(10) <= 2
