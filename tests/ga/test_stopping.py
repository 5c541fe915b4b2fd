"""Stop means stop, and the work that was done can be had back, marked as partial."""

import signal
import sys
from contextlib import suppress
from itertools import count

import numpy as np
import pytest

from labkit import experiments, ga


def total(rows):
    return rows.sum(axis=-1)


def failing(at_call, error=KeyboardInterrupt, seen=None):
    calls = count()

    def fitness(rows):
        if next(calls) == at_call:
            raise error
        if seen is not None:
            seen.append(total(rows))
        return total(rows)

    return fitness


@pytest.mark.parametrize(
    ("error", "reason"), [(KeyboardInterrupt, "interrupted"), (ZeroDivisionError, "error")]
)
def test_the_call_ends_and_the_work_is_kept(error, reason):
    with pytest.raises(error, match=r"ga\.so_far"):
        ga.evolve_many(failing(151, error), ga.Bits(50), runs=3, seed=1)
    runs = ga.so_far()
    whole = ga.evolve_many(total, ga.Bits(50), runs=3, generations=150, seed=1)
    assert runs.partial and not whole.partial and "partial" in repr(runs)
    for run, twin in zip(runs, whole, strict=True):
        assert (run.reason, run.generations, run.solved) == (reason, 150, False)
        assert (run.population == twin.population).all()
        assert (run.history.mean == twin.history.mean).all()


@pytest.mark.parametrize("cache", [False, True])
@pytest.mark.parametrize("done", [7, 70, 137])
def test_every_finished_individual_counts_even_in_generation_0(done, cache):
    seen = []
    with pytest.raises(KeyboardInterrupt):
        ga.evolve(ga.each(failing(done, seen=seen)), ga.Bits(100), cache=cache, seed=1)
    result = ga.so_far()
    assert result.partial and result.best_fitness == result.best.sum() == max(seen)
    assert result.evaluations == done or (cache and result.evaluations > done)
    assert np.isnan(result.fitness).sum() == max(100 - done, 0)
    assert "partial" in result._repr_html_()
    assert ga.evolve(total, ga.Bits(100), initial=result.population, seed=1).best_fitness > 90


def test_older_work_is_never_passed_off_as_this_runs():
    for at_call in 5, 0:
        with pytest.raises(KeyboardInterrupt):
            ga.evolve(failing(at_call), ga.Bits(50))
    with pytest.raises(LookupError, match="no partial work"):
        ga.so_far()


def test_a_wrapper_gives_partial_work_the_form_of_its_result():
    def wrapper(fitness, **settings):
        return ga.in_final_form(
            lambda: ga.evolve(fitness, ga.Bits(9), **settings), lambda run: [run.generations]
        )

    with pytest.raises(KeyboardInterrupt):
        wrapper(failing(6))
    with pytest.raises(ValueError, match="population"):
        wrapper(total, population=0)
    assert ga.so_far() == [5] and wrapper(total, generations=3) == [3]


def test_runs_that_had_finished_stay_whole():
    settings = {"target": 30, "population": 20, "seed": 1}
    whole = ga.evolve_many(total, ga.Bits(30), **settings)
    middle = int(np.median([run.generations for run in whole]))
    with pytest.raises(KeyboardInterrupt):
        ga.evolve_many(failing(middle + 1), ga.Bits(30), **settings)
    assert [run.partial for run in ga.so_far()] == [run.generations > middle for run in whole]


def test_a_comparison_stops_and_keeps_only_whole_settings():
    settings = {"first": {}, "second": {"elite": 1}, "third": {"elite": 2}}
    with pytest.raises(KeyboardInterrupt):
        experiments.compare(settings, fitness=failing(8), encoding=ga.Bits(9), generations=5)
    comparison = ga.so_far()
    assert list(comparison) == ["first"] and comparison.partial
    assert "Partial: it lacks second, third" in repr(comparison)


def test_partial_runs_cannot_be_compared():
    with pytest.raises(KeyboardInterrupt):
        experiments.hill_climb(failing(9), ga.Bits(9), max_evaluations=99)
    with pytest.raises(ValueError, match="cut short"):
        experiments.Comparison({"climber": ga.so_far()})


def test_a_callback_sees_each_generation_and_can_stop_one_run():
    seen = []

    def callback(status):
        seen.append((status.run, status.generation))
        assert status.best @ status.best == status.best_fitness >= status.fitness.max()
        assert (total(status.population) == status.fitness).all()
        return status.run == 1 and status.generation == 2

    runs = ga.evolve_many(total, ga.Bits(300), runs=2, generations=4, callback=callback, seed=1)
    assert [(run.reason, run.generations) for run in runs] == [("generations", 4), ("callback", 2)]
    assert len(seen) == len(set(seen)) == 8


def test_a_time_limit_alone_replaces_the_default_generations(monkeypatch):
    ticks = count()
    monkeypatch.setattr("labkit.ga._engine.runs.time.monotonic", lambda: next(ticks))
    result = ga.evolve(total, ga.Bits(5), population=4, time_limit=300, progress=False)
    assert result.reason == "time" and 200 < result.generations < 300 and not result.partial


def test_a_nan_loses_only_its_own_individual():
    calls = count()
    with pytest.raises(ValueError, match="NaN"):
        ga.evolve(ga.each(lambda b: np.nan if next(calls) == 50 else total(b)), ga.Bits(9))
    result = ga.so_far()
    assert result.evaluations == 99 and result.best_fitness == np.nanmax(result.fitness)


def test_a_stop_that_python_drops_still_ends_the_run():
    class Garbage:
        def __del__(self):
            raise KeyboardInterrupt  # as if Stop came just now

    garbage, hook = [Garbage()], sys.unraisablehook

    def fitness(rows):
        garbage.clear()
        return total(rows)

    with pytest.raises(KeyboardInterrupt) as stopped:
        ga.evolve(fitness, ga.Bits(8), generations=10**6, time_limit=60, progress=False)
    assert "Run it again" in stopped.value.__notes__[0]
    assert sys.unraisablehook is hook


@pytest.mark.parametrize("where", ["each", "fitness", "callback", "mutation"])
def test_stop_stops_whoever_swallows_it(where):
    calls = count()

    def swallowing(answer):
        def function(*arguments):
            if next(calls) == 2:
                with suppress(KeyboardInterrupt):
                    signal.raise_signal(signal.SIGINT)
                return 99 if where == "each" else answer(*arguments)
            return answer(*arguments)

        return function

    part = {
        "each": {"fitness": ga.each(swallowing(total))},
        "fitness": {"fitness": swallowing(total)},
        "callback": {"callback": swallowing(lambda status: None)},
        "mutation": {"mutation": swallowing(lambda genes, rng: genes)},
    }[where]
    usual = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            ga.evolve(**{"fitness": total, "encoding": ga.Bits(9)} | part)
        assert signal.getsignal(signal.SIGINT) is signal.default_int_handler
    finally:
        signal.signal(signal.SIGINT, usual)
    assert ga.so_far().generations <= 2 and ga.so_far().best_fitness <= 9
    assert ga.evolve(total, ga.Bits(9), generations=3).generations == 3
