import pickle

import numpy as np
import pytest

from labkit import ga
from labkit.ga._engine import progress

SHAPES = [
    {},
    {"elite": 2},
    {"survivors": "best"},
    {"survivors": "selected", "elite": 1},
    {"structure": ga.Islands(4, every=3), "elite": 1},
    {"structure": ga.Grid(), "survivors": "best"},
]


def total(rows):
    return rows.sum(axis=1)


def flat(rows):
    return np.ones(len(rows))


@pytest.mark.parametrize("goal", ["max", "min"])
@pytest.mark.parametrize("shape", SHAPES, ids=repr)
def test_each_runs_history_matches_its_populations(shape, goal):
    best, target = (np.max, 30) if goal == "max" else (np.min, 0)
    settings = {"population": 36, "goal": goal, "target": target, "record": True} | shape
    runs = ga.evolve_many(total, ga.Bits(30), runs=5, seed=1, **settings)
    assert len({run.generations for run in runs}) > 1
    for run in runs:
        history = run.history
        assert run.solved and run.best.sum() == target != history.best_so_far[-2]
        assert (history.fitness == history.populations.sum(axis=2)).all()
        assert (history.best == best(history.fitness, axis=1)).all()
        assert history.mean == pytest.approx(history.fitness.mean(axis=1))
        assert history.diversity == pytest.approx(4 * history.populations.var(axis=1).mean(axis=1))
        assert history.evaluations.tolist() == list(range(36, run.evaluations + 1, 36))
        if shape:
            assert (history.best == history.best_so_far).all()


@pytest.mark.parametrize("shape", [*SHAPES, {"population": 7}], ids=repr)
def test_every_gene_comes_from_a_recorded_parent(shape):
    settings = {"population": 16, "crossover": ga.OnePoint(), "mutation": None} | shape
    for run in ga.evolve_many(
        total, ga.Reals(0, 1, 6), runs=2, generations=7, record=True, seed=1, **settings
    ):
        populations, parents = run.history.populations, run.history.parents
        assert (parents[0] == -1).all()
        for before, now, couples in zip(populations, populations[1:], parents[1:], strict=False):
            head, tail = before[couples.T]
            assert ((now == head) | (now == tail)).all()
            assert (now[:, 0] == head[:, 0]).all()


@pytest.mark.parametrize(
    ("settings", "reason", "generations"),
    [
        ({}, "generations", 200),
        ({"generations": 0}, "generations", 0),
        ({"max_evaluations": 3005}, "budget", 299),
        ({"max_evaluations": 3005, "generations": 5}, "generations", 5),
        ({"patience": 7}, "stalled", 7),
        ({"target": 1, "generations": 0}, "target", 0),
        ({"target": 1, "generations": 10**12}, "target", 0),
    ],
)
def test_stop_rules(settings, reason, generations):
    result = ga.evolve(flat, ga.Bits(4), population=10, seed=1, **settings)
    assert (result.reason, result.generations) == (reason, generations)
    assert result.solved == (reason == "target")


def test_patience_counts_from_each_runs_last_improvement():
    for run in ga.evolve_many(total, ga.Bits(50), population=10, patience=5, seed=1):
        assert run.history.best_so_far.argmax() == run.generations - 5


@pytest.mark.parametrize("search", [None, ga.LocalSearch(0.3, 4)])
def test_evaluations_are_counted_exactly(search):
    rows = []
    runs = ga.evolve_many(
        lambda bits: rows.append(len(bits)) or total(bits),
        ga.Bits(24),
        population=20,
        target=24,
        max_evaluations=500,
        elite=0,
        local_search=search,
        seed=1,
    )
    assert sum(rows) == sum(run.evaluations for run in runs)
    assert {run.reason for run in runs} == {"target", "budget"}
    assert max(run.evaluations for run in runs) <= 500


@pytest.mark.parametrize("inherit", [True, False])
def test_only_lamarck_passes_on_what_was_learnt(inherit):
    search = ga.LocalSearch(1, 10, inherit)
    result = ga.evolve(total, ga.Bits(60), generations=2, local_search=search, seed=1)
    assert (result.fitness == total(result.population)).all() == inherit
    assert (result.fitness >= total(result.population)).all()
    assert result.best.sum() == result.best_fitness


def spread(structure, generations):
    """Where the copies of one outstanding individual, at place 0, have got to."""
    initial = np.eye(36, 1)
    settings = {"selection": ga.Truncation(0), "crossover": None, "mutation": None, "seed": 1}
    result = ga.evolve(
        total,
        ga.Bits(1),
        population=36,
        initial=initial,
        structure=structure,
        elite=0,
        generations=generations,
        **settings,
    )
    return np.flatnonzero(result.population).tolist()


def test_genes_leave_an_island_only_with_migrants():
    assert spread(ga.Islands(3, every=2, migrants=0), 9) == list(range(12))
    assert spread(ga.Islands(3, every=2), 2) == list(range(12))
    assert spread(ga.Islands(3, every=2), 3) == list(range(24))


def test_genes_cross_a_grid_one_cell_a_generation():
    assert spread(ga.Grid(), 1) == [0, 1, 5, 6, 30]


def test_bursts_follow_each_runs_own_progress():
    bursts = ga.Bursts(ga.BitFlip(0), every=5, threshold=0.2, length=2)
    settings = {"population": 8, "elite": 0, "crossover": None, "generations": 22, "record": True}
    runs = ga.evolve_many(total, ga.Bits(20), mutation=bursts, seed=1, **settings)
    schedules = np.array([bursts.active(run.history.mean) for run in runs])
    assert 0 < schedules[:, 5].sum() < len(runs)
    assert not schedules[:, [0, 4, 7, 9]].any()
    for run, active in zip(runs, schedules, strict=True):
        populations, mothers = run.history.populations, run.history.parents[:, 0, 0]
        changed = populations[1:, 0] != populations[np.arange(22), mothers[1:]]
        assert (changed.all(axis=1) == active[:-1]).all()


def test_your_own_functions_work_as_operators():
    def selection(fitness, count, rng):
        return [
            max(rng.integers(len(fitness), size=2), key=lambda i: fitness[i]) for _ in range(count)
        ]

    def crossover(mother, father, rng):
        cut = rng.integers(1, len(mother))
        return [*mother[:cut], *father[cut:]], [*father[:cut], *mother[cut:]]

    def mutation(chromosome, rng):
        chromosome[rng.random(len(chromosome)) < 0.05] ^= 1
        return chromosome

    own = {"selection": selection, "crossover": crossover, "mutation": mutation}
    runs = ga.evolve_many(
        ga.each(sum), ga.Bits(20), runs=2, population=21, target=20, seed=1, **own
    )
    assert all(run.solved for run in runs)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"mutation": lambda genes, rng: None}, "return. missing"),
        ({"mutation": lambda genes, rng: genes + 9}, "outside 1..9"),
        ({"mutation": lambda genes, rng: genes * 0 + 1.5}, "whole numbers"),
        ({"mutation": lambda genes: genes}, r"must take \(chromosome, rng\)"),
        ({"crossover": lambda mother, father, rng: mother}, "two valid children"),
        ({"selection": lambda fitness, count, rng: [0]}, "must return 100 positions"),
        ({"selection": lambda fitness, count, rng: [-1] * count}, "from -1 to -1"),
        ({"selection": ga.Roulette}, "Add the brackets"),
        ({"selection": ga.OnePoint()}, "is not a selection"),
        ({"goal": "minimise"}, "'max' or 'min'"),
        ({"elite": 100}, "no room"),
        ({"max_evaluations": 50}, "cannot score"),
        ({"populaton": 5}, "Did you mean 'population'"),
        ({"initial": [[0, 1, 1]]}, "outside 1..9"),
        ({"structure": ga.Islands(3)}, "equal islands"),
        ({"structure": ga.Grid(7)}, "equal rows"),
        ({"population": 10**12}, r"needs about [\d,.]+ GB"),
        ({"generations": 10**9, "record": True}, r"needs about [\d,.]+ GB"),
    ],
)
def test_slips_are_named(settings, message):
    with pytest.raises((ValueError, TypeError, MemoryError), match=message):
        ga.evolve_many(total, ga.Integers(1, 9, 3), runs=2, **settings)


def test_only_long_runs_show_progress(monkeypatch, capsys):
    ga.evolve(flat, ga.Bits(4), generations=3)
    assert capsys.readouterr().err == ""
    monkeypatch.setattr(progress, "PATIENCE_SECONDS", -1)
    assert ga.evolve(flat, ga.Bits(4), generations=3).generations == 3
    assert "Generations" in capsys.readouterr().err


def test_results_pickle_and_show_as_a_table_and_a_plot():
    runs = pickle.loads(pickle.dumps(ga.evolve_many(total, ga.Bits(9), runs=2, target=9, seed=1)))
    for shown in (runs, runs[0]):
        assert "the target was reached" in repr(shown)
        assert "<table" in shown._repr_html_() and "<img alt=" in shown._repr_html_()


def test_runs_without_a_history_are_the_same_runs(tmp_path):
    job = {"fitness": total, "encoding": ga.FixedPoint(3), "target": 80, "runs": 4, "seed": 1}
    job |= {"mutation": ga.Bursts(ga.BitFlip(0.01), every=5, length=2), "generations": 30}
    saved = job | {"history": False, "checkpoint": tmp_path / "run"}
    ga.evolve_many(**saved, callback=lambda status: status.generation == 6)
    brief = pickle.loads(pickle.dumps(ga.evolve_many(**saved)))
    for ours, whole in zip(brief, ga.evolve_many(**job), strict=True):
        assert repr(ours) == repr(whole) and (ours.population == whole.population).all()
    for shown in brief._repr_html_(), brief[0]._repr_html_():
        assert "Stopped because" in shown and "<img" not in shown
    with pytest.raises(AttributeError, match=r"no history\.mean.*history=False"):
        _ = brief[0].history.mean
    with pytest.raises(ValueError, match="leave history on"):
        ga.evolve_many(**job, history=False, record=True)
