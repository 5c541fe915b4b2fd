"""Novelty search and MAP-Elites, alone and together with the loop's other features."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from labkit import experiments, ga

GENES = ga.Reals(-1, 1, 4)
MAP, NOVELTY = ga.MapElites((-1, -1), (1, 1), (4, 5)), ga.Novelty((-1, -1), (1, 1), size=50)
both = pytest.mark.parametrize("archive", [MAP, NOVELTY], ids=["map", "novelty"])


def described(x):
    return np.column_stack([x.sum(axis=1), x[:, :2]])


def evolve(archive, fitness=described, **more):
    usual = {"population": 20, "generations": 10, "seed": 1}
    return ga.evolve(fitness, GENES, archive=archive, **usual | more)


def assert_same(one, other):
    assert np.array_equal(one.population, other.population)
    assert np.array_equal(one.archive.chromosomes, other.archive.chromosomes)


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.integers(0, 999), st.sampled_from(["max", "min"]), st.booleans(), st.integers(1, 9))
def test_each_runs_map_holds_the_best_feasible_one_ever_seen_in_each_cell(seed, goal, limit, size):
    runs = ga.evolve_many(
        described,
        GENES,
        archive=MAP,
        goal=goal,
        constraints=(lambda x: x[:, 2]) if limit else None,
        population=size,
        generations=12,
        target=1.5 if goal == "max" else -1.5,  # so that the runs end at different times
        record=True,
        runs=3,
        seed=seed,
    )
    for run in runs:
        expected, better = np.full((4, 5), np.nan), np.fmax if goal == "max" else np.fmin
        for x in run.history.populations.reshape(-1, 4):
            cell = min(int((x[0] + 1) * 2), 3), min(int((x[1] + 1) * 2.5), 4)
            if not limit or x[2] <= 0:
                expected[cell] = better(expected[cell], x.sum())
        np.testing.assert_allclose(run.archive.grid, expected)
        assert (run.history.parents == -1).all()  # they were not in the generation before


def test_every_occupant_of_a_runs_own_map_is_as_likely_to_breed():
    first = [[[-1, -1, 0, 0]] * 599 + [[1, 1, 0, 0]], [[-1, 1, 0, 0]] * 600]
    copies = {"crossover": None, "mutation": None, "population": 600, "generations": 1}
    two, one = ga.evolve_many(
        described, GENES, archive=MAP, initial=first, runs=2, **copies, seed=1
    )
    assert 0.42 < np.mean(two.population[:, 0] == 1) < 0.58
    assert (one.population == [-1, 1, 0, 0]).all()


def test_novelty_is_the_mean_distance_to_the_nearest_in_shares_of_the_ranges():
    rng = np.random.default_rng(1)
    ours, remembered = rng.random((300, 2)) * [10, 1], rng.random((200, 2)) * [10, 1]
    everyone = np.vstack([ours, remembered]) / [10, 1]
    expected = [np.sort(np.hypot(*(everyone - one).T))[1:4].mean() for one in everyone[:300]]
    np.testing.assert_allclose(ga.Novelty((0, 0), (10, 1), 3).of(ours, remembered), expected)


def test_novelty_ignores_the_fitness_and_its_goal():
    def flat(x):
        return described(x) * [0, 1, 1]

    assert_same(evolve(NOVELTY), evolve(NOVELTY, flat, goal="min"))


def test_noveltys_archive_is_an_even_sample_of_the_whole_run():
    clock = iter(range(999))

    def timed(x):
        return np.column_stack([np.full(len(x), next(clock)), x[:, :2]])

    sample = evolve(ga.Novelty((-1, -1), (1, 1), size=400), timed, generations=80).archive
    assert len(sample) == 400 and 36 < sample.fitness.mean() < 44


@both
def test_constraints_lead_from_an_infeasible_start_and_only_the_feasible_are_reported(archive):
    run = evolve(archive, constraints=lambda x: abs(x[:, 2:] - 0.5) - 0.05, generations=150)
    assert run.history.feasible[0] == 0 and len(run.archive) > 5
    assert (abs(run.archive.individuals[:, 2:] - 0.5) <= 0.05).all()


@both
def test_a_checkpoint_gives_the_same_as_an_unbroken_run(archive, tmp_path):
    file = tmp_path / "run"
    evolve(archive, checkpoint=file, callback=lambda status: status.generation == 4)
    assert_same(evolve(archive, checkpoint=file), evolve(archive))
    with pytest.raises(ValueError, match="another fitness"):
        evolve(archive, lambda x: described(x) * [1, -1, 1], checkpoint=file)
    with pytest.raises(ValueError, match="archive"):
        evolve(type(archive)((-2, -2), (2, 2)), checkpoint=file)


@both
def test_workers_the_cache_and_each_change_nothing(archive):
    plain = evolve(archive, generations=3)
    assert_same(plain, evolve(archive, generations=3, workers=1))
    assert_same(plain, evolve(archive, generations=3, cache=True))
    assert_same(plain, evolve(archive, ga.each(lambda x: (x.sum(), *x[:2])), generations=3))


def test_with_noise_a_samples_fitness_and_behaviour_come_from_the_same_episode():
    rng = np.random.default_rng(1)
    sample = ga.Novelty((-1, -1), (1, 1))
    kept = evolve(sample, lambda x: (x[:, :1] + rng.normal(size=(len(x), 1))) * [1, 1, -1]).archive
    assert np.array_equal(kept.fitness, kept.behaviour[:, 0])


@pytest.mark.parametrize(("cells", "budget"), [(10, 20_000), (100, 3000)])
def test_a_noisy_map_reports_no_luck_and_keeps_its_budget(cells, budget):
    rng, calls = np.random.default_rng(1), []

    def pure_luck(x):
        calls.append(len(x))
        return np.column_stack([rng.normal(size=len(x)), x[:, :2]])

    layout = ga.MapElites((-1, -1), (1, 1), cells)
    runs = ga.evolve_many(
        pure_luck, ga.Reals(-1, 1, 3), archive=layout, max_evaluations=budget, runs=2, seed=1
    )
    assert sum(calls) == sum(run.evaluations for run in runs)
    for run in runs:
        assert run.noisy and run.evaluations <= budget
        assert abs(run.archive.fitness.mean()) < 4 / np.sqrt(len(run.archive))


@both
def test_after_an_error_the_archive_so_far_is_there(archive):
    calls = iter(range(65))

    def tiring(x):
        return x.sum() + 0 / (64 - next(calls)), *x[:2]

    with pytest.raises(ZeroDivisionError):
        evolve(archive, ga.each(tiring))
    assert np.array_equal(
        ga.so_far().archive.fitness, evolve(archive, generations=2).archive.fitness
    )


def test_a_map_works_with_any_encoding_and_in_a_comparison():
    genes = ga.Mixed(size=ga.Integers(1, 3, 1), share=ga.Reals(0, 1, 1))
    value = ga.each(lambda one: (one["share"], one["size"]))
    found = ga.evolve(value, genes, archive=ga.MapElites(1, 5, 4), generations=9, seed=1).archive
    assert found.at(2)["size"] == 2 and found.at(4) is None and found.coverage == 0.75
    assert found.score(worst=-1) == pytest.approx(found.fitness.sum() + 3)
    with pytest.raises(ValueError, match="worse than 2"):
        found.score(worst=2)
    methods = {"map": {"archive": MAP}, "novelty": {"archive": NOVELTY}}
    race = experiments.compare(methods, fitness=described, encoding=GENES, generations=2, runs=2)
    assert len(race["map"][1].archive) > 10


def test_bounds_that_are_too_narrow_are_reported():
    assert "beyond the map's bounds" in repr(evolve(ga.MapElites((0, 0), (1, 1))))
    assert "beyond" not in repr(evolve(MAP))


@pytest.mark.parametrize(
    ("job", "words"),
    [
        (lambda: evolve(MAP, lambda x: x.sum(axis=1)), "3 columns, the fitness, and then"),
        (lambda: evolve(MAP, lambda x: described(x) + np.array([0, np.inf, 0])), "infinite"),
        (lambda: evolve(MAP, elite=2), "leave out elite"),
        (lambda: evolve(MAP, selection=ga.Tournament(3)), "leave out selection"),
        (lambda: evolve(NOVELTY, structure=ga.Islands(2)), "leave out structure"),
        (lambda: evolve(NOVELTY, ranking=ga.Sharing(1)), "leave out ranking"),
        (lambda: evolve(NOVELTY, goal=("max", "min")), "one objective"),
        (lambda: evolve(ga.MapElites((0, 0), (1, 1), 10**6)), "the archive's size"),
        (lambda: evolve(True), "archive must be"),
        (lambda: ga.MapElites((0, 10), (0, 6)), "low is the smaller"),
        (lambda: ga.MapElites((0, 0), (1, 1), (2, 2, 2)), "one for each measure"),
    ],
)
def test_what_cannot_work_is_refused_with_its_cause(job, words):
    with pytest.raises((ValueError, TypeError, MemoryError), match=words):
        job()


@pytest.mark.parametrize("measures", [1, 2])
def test_a_map_of_ones_own_is_drawn_and_asked_with_a_tuple(measures):
    from labkit import plots

    layout = ga.MapElites((-1,) * measures, (1,) * measures, 4)
    found = ga.evolve(
        lambda x: np.column_stack([x.sum(axis=1), x[:, :measures]]),
        ga.Reals(-1, 1, 3),
        archive=layout,
        generations=5,
        seed=1,
    ).archive
    place = (0.2,) * measures
    assert np.array_equal(found.at(place), found.at(*place))
    ax = plots.archives.fitness(found, "Width")
    assert ax.get_xlabel() == "Width" and len(ax.figure.axes) == measures
    drawn = (
        ax.collections[0].get_array().T if measures == 2 else [p.get_height() for p in ax.patches]
    )
    assert np.allclose(drawn, found.grid)
