"""Tries that are made ahead give a true history, whoever watches the run."""

import numpy as np
import pytest

from labkit import experiments, ga, strategies

WALKS = {
    "one fifth": (strategies.one_fifth, {}),
    "anneal": (strategies.anneal, {}),
    "anneal by plan": (strategies.anneal, {"temperature": 1.0}),
    "climb": (experiments.hill_climb, {}),
    "climb again": (experiments.hill_climb, {"restart_after": 15}),
}
BOX = ga.Reals(-3, 3, 2)


def steps(rows):
    """Plateaus, so that a strategy gets stuck and starts again."""
    return np.ceil(9 * (rows**2).sum(axis=1))


def limit(rows):
    return 0.5 - rows[:, 0]


@pytest.fixture(params=WALKS)
def walk(request):
    method, settings = WALKS[request.param]
    job = {"goal": "min", "max_evaluations": 400, "seed": 1} | settings
    return lambda fitness=steps, **more: method(fitness, BOX, **job | more)


@pytest.mark.parametrize("runs", [1, 3])
@pytest.mark.parametrize("constraints", [None, limit])
def test_the_history_is_that_of_the_calls(walk, runs, constraints):
    seen = []
    results = walk(
        lambda rows: seen.append(rows) or steps(rows), runs=runs, constraints=constraints
    )
    assert len(seen) == 400
    for result, tries in zip(results, np.stack(seen, axis=1), strict=True):
        allowed = constraints is None or limit(tries) <= 0
        lowest = np.fmin.accumulate(np.where(allowed, steps(tries), np.nan))
        np.testing.assert_array_equal(result.history.best_so_far, lowest)
        assert result.history.evaluations.tolist() == list(range(1, 401))
        assert result.evaluations == 400 and steps(result.best[None]) == result.best_fitness


def test_a_run_stops_at_the_very_try_that_reaches_the_target(walk):
    for run in walk(target=3, runs=2):
        assert run.solved and run.history.best_so_far[-2] > 3 >= run.best_fitness


def test_a_callback_sees_every_try_and_changes_none(walk):
    seen = []
    (watched,) = walk(runs=1, callback=lambda status: seen.append(status.evaluations))
    (alone,) = walk(runs=1)
    assert seen == list(range(1, 401))
    assert (watched.history.best == alone.history.best).all() and (watched.best == alone.best).all()


def test_a_checkpoint_carries_on_in_the_middle_of_a_plan(walk, tmp_path):
    job = {"runs": 2, "constraints": limit}
    for stop in 37, 38, 150:
        walk(**job, checkpoint=tmp_path / "run", callback=lambda now, at=stop: now.generation >= at)
    for again, whole in zip(walk(**job, checkpoint=tmp_path / "run"), walk(**job), strict=True):
        np.testing.assert_array_equal(again.history.mean, whole.history.mean)


def test_a_climber_starts_again_after_exactly_so_many_idle_tries():
    seen = []
    (run,) = experiments.hill_climb(
        lambda rows: seen.append(rows[0]) or np.zeros(1),
        ga.Bits(60),
        restart_after=9,
        max_evaluations=41,
        runs=1,
        seed=1,
    )
    flips = (np.diff(seen, axis=0) != 0).sum(axis=1)
    assert np.flatnonzero(flips > 1).tolist() == [9, 19, 29, 39] and run.evaluations == 41
