"""Penalties, sharing and crowding, and the two constrained designs."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from labkit import ga, landscapes, peaks
from labkit.ga import niches


def total(rows):
    return rows.sum(axis=1)


@pytest.mark.parametrize(("goal", "sign"), [("max", 1), ("min", -1)])
def test_a_weak_penalty_misleads_the_search_but_not_the_result(goal, sign):
    job = {"goal": goal, "constraints": lambda bits: total(bits) - 9, "generations": 40, "seed": 1}
    weak, strong = (
        ga.evolve(lambda bits: sign * total(bits), ga.Bits(20), ranking=ga.Penalty(w), **job)
        for w in (0.5, 3)
    )
    assert weak.history.feasible[-1] == 0 and strong.history.feasible[-1] > 0.5
    assert weak.feasible and weak.best.sum() == strong.best.sum() == 9


def test_niche_counts():
    sharing = ga.Sharing(2).ready_for(ga.Reals(0, 9))
    assert sharing.niche_counts(np.array([[[0], [0], [1], [5.0]]])).tolist() == [[2.5, 2.5, 2, 1]]


class Weighted(ga.Bits):
    def distance(self, these, those):
        return (these != those) @ np.arange(self.length)


@pytest.mark.parametrize(
    "encoding",
    [
        ga.Bits(9),
        Weighted(5),
        ga.Reals(0, 3, 3),
        ga.Integers(2**60, 2**60 + 4, 2),
        ga.FixedPoint(2, 1, 2),
        ga.Permutation(5),
    ],
)
def test_quick_tables_and_parts_give_the_counts_of_the_definition(encoding, monkeypatch):
    monkeypatch.setattr(niches, "PAIRS_AT_ONCE", 1)
    rows = encoding.random((2, 40), np.random.default_rng(1))
    plain = np.maximum(1 - encoding.distance(rows[:, :, None], rows[:, None]) / 3.3, 0).sum(axis=2)
    np.testing.assert_allclose(ga.Sharing(3.3).ready_for(encoding).niche_counts(rows), plain)


def test_sharing_fills_peaks_in_proportion_to_their_height():
    settings = {"crossover": None, "mutation": ga.Gaussian(0.5, 0.01), "generations": 40}
    runs = ga.evolve_many(peaks.height, peaks.ENCODING, ranking=ga.Sharing(0.1), seed=1, **settings)
    counts = np.mean([np.histogram(run.population, 5, (0, 1))[0] for run in runs], axis=0)
    assert counts == pytest.approx(100 * peaks.HEIGHTS / peaks.HEIGHTS.sum(), abs=2)


@settings(derandomize=True, max_examples=25, deadline=None)
@given(
    st.sampled_from(
        [ga.Bits(9), ga.Reals(0, 1, 3), ga.BinaryCoded(0, 1, [3, 4]), ga.Permutation(5)]
    ),
    st.integers(1, 9),
    st.sampled_from(["auto", ga.Tournament(3)]),
)
def test_in_crowding_a_place_goes_only_to_a_child_that_is_no_worse(encoding, size, selection):
    for run in ga.evolve_many(
        lambda rows: rows @ np.arange(rows.shape[1]),
        encoding,
        survivors=ga.Crowding(),
        selection=selection,
        population=size,
        generations=6,
        runs=2,
        record=True,
        seed=size,
    ):
        assert (np.diff(run.history.fitness, axis=0) >= 0).all()
        assert (run.history.parents[1:] == np.arange(size)[:, None]).any(axis=2).all()


def test_crowding_pairs_siblings_with_the_nearer_parents():
    parents = ga.Population(np.array([[[0.1], [0.9]]]), np.zeros((1, 2)))
    children = ga.Population(
        np.array([[[0.8], [0.2]]]), np.ones((1, 2)), parents=np.array([[[0, 1], [1, 0]]])
    )
    assert ga.Crowding().ready_for(ga.Reals(0, 1)).rivals(children, parents).tolist() == [[1, 0]]


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"ranking": ga.Sharing(1), "fitness": lambda bits: -total(bits)}, "negative fitness"),
        ({"ranking": ga.Sharing(1), "constraints": total}, "no constraints"),
        ({"ranking": ga.Penalty(1)}, "with constraints"),
        ({"survivors": ga.Crowding(), "structure": ga.Islands()}, "On islands"),
    ],
)
def test_slips_are_named(given, message):
    with pytest.raises(ValueError, match=message):
        ga.evolve(**{"fitness": total, "encoding": ga.Bits(5)} | given)


@pytest.mark.parametrize(
    ("problem", "published"),
    [
        (landscapes.spring(), [0.051689061, 0.356717739, 11.288965]),
        (landscapes.welded_beam(), [0.2057296315, 3.4704889295, 9.0366239917, 0.2057296433]),
    ],
)
def test_the_published_designs_lie_on_the_edge(problem, published):
    assert problem.cost(published) == pytest.approx(problem.best_known, rel=1e-6)
    assert problem.constraints(published).max() == pytest.approx(0, abs=1e-6)
