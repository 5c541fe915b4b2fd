"""What a result reports is true of the user's functions as they are now."""

import pickle
import random
import sys
from itertools import count

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from labkit import experiments, ga
from labkit.ga._engine.generators import Reseeded, generators_of

ENCODINGS = [
    ga.Bits(7),
    ga.Integers(0, 5, 3),
    ga.Reals(0, 2, 3),
    ga.FixedPoint(2, 1, 2),
    ga.BinaryCoded(0, 3, [3, 4], gray=True),
    ga.Permutation(5),
    ga.Choices([0.5, 1, 2], 4),
    ga.Choices([True, False], 6),
    ga.Mixed(count=ga.Integers(0, 3), width=ga.Reals(0, 2), lid=ga.Choices([False, True])),
]
NOISE = 0.01


def numbers(rows):
    if rows.dtype.names:
        return np.column_stack([rows[name] for name in rows.dtype.names])
    return rows * 1.0


def truth(rows, shift, objectives):
    """The fitness without noise. A `shift` stands for an edit, which changes only some values."""
    values = numbers(rows) @ np.arange(1, numbers(rows).shape[1] + 1)
    values = values + shift * (np.floor(values) % 3 == 0)
    return np.column_stack([values, numbers(rows)[:, -1]]) if objectives else values


def excess(rows, limit):
    return numbers(rows)[:, :2].sum(axis=1) - limit


@st.composite
def jobs(draw):
    job = draw(
        st.fixed_dictionaries(
            {
                "encoding": st.sampled_from(ENCODINGS),
                "goal": st.sampled_from(["max", "min", ("max", "min")]),
                "local_search": st.sampled_from(
                    [None, ga.LocalSearch(0.5, 2), ga.LocalSearch(0.5, 2, inherit=False)]
                ),
                "survivors": st.sampled_from(["auto", "children", "best"]),
                "cache": st.booleans(),
                "workers": st.sampled_from([None] * 6 + [1] * 3 + [2]),
                "runs": st.integers(1, 3),
                "seed": st.integers(0, 99),
            }
        )
    )
    if job["goal"] == "max":
        job["target"] = draw(st.sampled_from([None, 6, 12]))
    return job | {"population": 6, "progress": False}


@settings(derandomize=True, max_examples=250, deadline=None)
@given(
    job=jobs(),
    noisy=st.booleans(),
    limit=st.sampled_from([None, 1.5]),
    cut_after=st.sampled_from([None, "crash", 0, 2, 4]),
    edit=st.sampled_from([(0, 0), (0, 0), (-5, 0), (0, -1)]),
)
def test_every_result_is_true_when_it_is_evaluated_again(
    tmp_path_factory, job, noisy, limit, cut_after, edit
):
    encoding, objectives, rng = job["encoding"], len(job["goal"]) == 2, np.random.default_rng(1)
    assume(not (cut_after == "crash" and job["workers"]))
    job["cache"] &= not noisy  # which is refused

    def problem(shift, tighter):
        def fitness(rows):
            values = truth(rows, shift, objectives)
            return values + noisy * rng.uniform(-NOISE, NOISE, values.shape)

        return {"fitness": fitness, "constraints": limit and (lambda r: excess(r, limit + tighter))}

    if cut_after is not None:
        job["checkpoint"] = tmp_path_factory.mktemp("job") / "run"
    if cut_after == "crash":
        before = problem(0, 0)
        fitness = before["fitness"]
        before["fitness"] = lambda rows: np.insert(fitness(rows)[1:], 0, np.nan, axis=0)
        with pytest.raises(ValueError, match="NaN"):
            ga.evolve_many(**before, **job)
    elif cut_after is not None:
        ga.evolve_many(**problem(0, 0), **job, generations=cut_after)
    try:
        results = ga.evolve_many(**problem(*edit), **job, generations=4)
    except ValueError as error:
        assert "another fitness or constraints" in str(error) and edit != (0, 0)
        return

    def check(rows, fitness):
        np.testing.assert_allclose(fitness, truth(rows, edit[0], objectives), 1e-9, noisy * NOISE)
        return np.maximum(excess(rows, limit + edit[1]), 0) if limit else np.zeros(len(rows))

    for result in results:
        genes = result.population if result.learnt is None else result.learnt
        violations = check(encoding.decode(genes), result.fitness)
        if objectives:
            assert (encoding.decode(result.front_chromosomes) == result.front).all()
            assert check(result.front, result.front_fitness) == pytest.approx(result.violation)
            assert not ga.front_numbers(result.front_fitness, job["goal"]).any()
        else:
            best = encoding.decode(result.best_chromosome[None])
            np.testing.assert_equal(encoding.decode(result.best_chromosome), result.best)
            assert check(best, [result.best_fitness]) == pytest.approx(result.violation)
            assert not result.solved or (result.feasible and result.best_fitness >= job["target"])
        assert result.violation <= violations.min() + 1e-12


def total(rows):
    return rows.sum(axis=-1)


@pytest.mark.parametrize("noise", [0, 1])
@pytest.mark.parametrize("seed", range(4))
def test_a_tighter_limit_never_gives_the_old_packing(seed, noise, tmp_path):
    rng = np.random.default_rng(seed)
    weights, values = rng.integers(10, 60, (2, 30))

    def pack(limit):
        return ga.evolve(
            lambda bits: bits @ values + noise * rng.random(len(bits)),
            ga.Bits(30),
            constraints=lambda bits: bits @ weights - limit,
            generations=30,
            checkpoint=tmp_path / "run",
            seed=seed,
        )

    assert pack(500).best @ weights > 400
    with pytest.raises(ValueError, match=r"another fitness or constraints.*as `initial`"):
        pack(400)
    with pytest.raises(LookupError):
        ga.so_far()


def test_a_noisy_run_is_solved_only_if_it_still_reaches_the_target(tmp_path):
    rng = np.random.default_rng(1)

    def runs(offset):
        job = {"target": 17, "population": 10, "checkpoint": tmp_path / "run", "seed": 1}
        return ga.evolve_many(
            lambda b: total(b) + rng.random(len(b)) + offset, ga.Bits(20), generations=30, **job
        )

    assert any(run.solved for run in runs(0))
    edited = runs(-100)
    assert all(max(run.history.best_so_far[-1], run.best_fitness) < 0 for run in edited)
    assert {run.reason for run in edited} == {"unconfirmed", "generations"}


def test_a_map_that_is_taken_up_again_is_true_of_the_noisy_function_now(tmp_path):
    rng = np.random.default_rng(1)

    def found(side):
        return ga.evolve(
            lambda x: np.column_stack(
                [side + rng.random(len(x)), side * x[:, 0] + rng.random() / 99]
            ),
            ga.Reals(0, 1, 2),
            archive=ga.MapElites(-1, 1.1, 10),
            generations=3,
            checkpoint=tmp_path / "run",
        ).archive

    assert found(1).cells.min() >= 4
    edited = found(-1)
    assert edited.cells.max() <= 4 and edited.fitness.max() < 0


@pytest.mark.parametrize("cache", [False, True])
def test_a_crash_in_generation_0_loses_no_work(cache, tmp_path):
    job = {"encoding": ga.Reals(0, 1, 5), "generations": 3, "seed": 1, "cache": cache}
    job |= {"survivors": "children"}
    calls = count()
    with pytest.raises(ZeroDivisionError):
        fragile = ga.each(lambda x: total(x) + 0 / (90 - next(calls)))
        ga.evolve(fragile, **job, checkpoint=tmp_path / "run")
    rows = []
    mended = ga.evolve(
        lambda x: rows.append(len(x)) or total(x), **job, checkpoint=tmp_path / "run"
    )
    assert rows[:2] == [4, 10]
    assert (mended.history.mean == ga.evolve(total, **job).history.mean).all()


@pytest.mark.parametrize("crash_at", [10, 150])
def test_so_far_shows_no_value_that_was_only_taken_on_trust(crash_at, tmp_path):
    def cut_short(function, after):
        calls = count()
        with pytest.raises(ZeroDivisionError):
            fragile = ga.each(lambda x: function(x) + 0 / (after - next(calls)))
            ga.evolve(fragile, ga.Reals(0, 1, 5), checkpoint=tmp_path / "run", seed=1)
        return ga.so_far()

    old = cut_short(total, 60)
    spared = {*old.fitness[:3], old.best_fitness}  # the edit misses those that are checked

    def edited(x):
        return total(x) - 9 * (total(x) not in spared)

    new = cut_short(edited, crash_at)
    known = ~np.isnan(new.fitness)
    assert known.any() and new.best_fitness == edited(new.best)
    assert new.fitness[known].tolist() == [edited(x) for x in new.population[known]]


@pytest.mark.parametrize(
    ("name", "short", "long"), [("generations", 5, 9), ("max_evaluations", 50, 99)]
)
def test_a_finished_run_goes_on_when_it_is_given_more(name, short, long, tmp_path):
    job = {"fitness": total, "encoding": ga.Bits(40), "population": 10, "seed": 1}
    ga.evolve(**job, **{name: short}, checkpoint=tmp_path / "run")
    more = ga.evolve(**job | {"seed": None}, **{name: long}, checkpoint=tmp_path / "run")
    assert more.history.mean.tolist() == ga.evolve(**job, **{name: long}).history.mean.tolist()
    with pytest.raises(ValueError, match="more than you now allow"):
        ga.evolve(**job, **{name: short}, checkpoint=tmp_path / "run")


@pytest.mark.parametrize(
    "make", [np.random.default_rng, np.random.RandomState, random.Random], ids=lambda f: f.__name__
)
def test_workers_draw_fresh_noise_and_the_same_seeds_repeat_it(make):
    def draws():
        noise = make(1)
        job = {"population": 20, "generations": 2, "survivors": "children", "record": True}
        fitness = ga.each(lambda x: noise.random())
        return ga.evolve(fitness, ga.Bits(5), workers=2, seed=1, **job).history.fitness

    assert len(np.unique(first := draws())) == 60 and (draws() == first).all()


def test_a_generator_in_an_imported_module_is_fresh_in_each_worker(tmp_path, monkeypatch):
    (tmp_path / "noisy_model.py").write_text(
        "import numpy as np\nrng = np.random.default_rng(1)\ndef draw(): return rng.random()"
    )
    monkeypatch.syspath_prepend(tmp_path)
    draw = __import__("noisy_model").draw
    jobs = [pickle.dumps(Reseeded(draw, generators_of(draw))) for _ in range(2)]
    values = set()
    for job in jobs:
        del sys.modules["noisy_model"]  # as in a new worker
        values.add(pickle.loads(job)())
    assert len(values) == 2


@pytest.mark.parametrize("workers", [None, 1])
@pytest.mark.parametrize("population", [2, 64, 128, 192])
@pytest.mark.parametrize("forgotten", [lambda x: x[0] ** 2 + x[-1] ** 2, lambda x: sum(x**2)])
def test_a_forgotten_each_is_refused_whatever_the_pieces(forgotten, population, workers):
    for genes in 2, 3:
        with pytest.raises(ValueError, match=r"ga\.each"):
            ga.evolve(forgotten, ga.Reals(0, 1, genes), population=population, workers=workers)


def test_workers_refuse_a_value_that_depends_on_the_other_rows():
    with pytest.raises(ValueError, match="depends on the other rows"):
        ga.evolve(lambda x: total(x) / total(x).mean(), ga.Reals(0, 1, 3), workers=1, seed=1)


@pytest.mark.parametrize(
    "constraints",
    [
        ga.each(lambda x: [x[0] - 0.5, x[1] <= 0.5]),
        ga.each(lambda x: (x[0] - 0.5, bool(x[1] <= 0.5))),
        ga.each(lambda x: x[0] - 0.5 if x[0] > 0.5 else True),
        lambda x: list(zip(x[:, 0] - 0.5, x[:, 1] <= 0.5, strict=True)),
        lambda x: np.array([x[:, 0] - 0.5, x[:, 1] <= 0.5], object).T,
    ],
)
def test_a_truth_value_among_the_constraints_is_refused(constraints):
    with pytest.raises(ValueError, match="True or False"):
        ga.evolve(total, ga.Reals(0, 1, 2), constraints=constraints, seed=1)


@pytest.mark.parametrize(
    ("options", "kind"),
    [
        ([True, False], "b"),
        ([0.5, 1, 2], "f"),
        (np.arange(3), "i"),
        (np.array(["a", "bc"]), "U"),
        ([2**53 + 1, 0.5], "O"),
        ([1, "a"], "O"),
        ([True, 2], "O"),
    ],
)
def test_choices_come_in_their_natural_type(options, kind):
    choices, seen = ga.Choices(options, 2), set()
    ga.evolve(ga.each(lambda row: seen.add(row.dtype.kind) or 0), choices, generations=0)
    ga.evolve(
        lambda rows: seen.add(rows["a"].dtype.kind) or np.zeros(len(rows)),
        ga.Mixed(a=choices),
        generations=0,
    )
    assert seen == {kind} and choices.decode([0, 1]).tolist() == list(options[:2])


def test_not_works_on_a_choice_of_true_and_false():
    result = ga.evolve(lambda rows: total(~rows), ga.Choices([True, False], 5), target=5, seed=1)
    assert result.solved and result.best.tolist() == [False] * 5


@pytest.mark.parametrize(
    "encoding",
    [
        *ENCODINGS,
        ga.Choices(["Mon", "Tue"], 3),
        ga.Mixed(a=ga.Choices([2, 0, 1], 2), b=ga.FixedPoint(1, 2, 2), c=ga.Choices(["x", None])),
    ],
    ids=repr,
)
def test_a_run_can_start_from_the_best_or_the_front_of_another(encoding):
    rng = np.random.default_rng(1)
    job = {"fitness": lambda rows: rng.random(len(rows)), "encoding": encoding, "generations": 0}
    best = ga.evolve(**job, seed=1).best
    for initial in best, [best]:
        np.testing.assert_equal(ga.evolve(**job, population=1, initial=initial).best, best)
    job |= {"fitness": lambda rows: rng.random((len(rows), 2)), "goal": ("min", "min")}
    front = ga.evolve(**job, seed=1).front
    started = ga.evolve(**job, population=len(front), initial=front)
    assert (encoding.decode(started.population) == front).all()


def test_choices_start_from_positions_too_and_name_an_unknown_option():
    job = {"fitness": ga.each(len), "encoding": ga.Choices(["Mon", "Tue"], 2), "generations": 0}
    for positions in [1, 1], np.ones(2):
        assert ga.evolve(**job, population=1, initial=positions).best.tolist() == ["Tue", "Tue"]
    with pytest.raises(ValueError, match="'Sun' is not one of the options"):
        ga.evolve(**job, initial=["Mon", "Sun"])


def test_an_unseeded_comparison_carries_on_from_its_checkpoints(tmp_path):
    settings = {name: {"checkpoint": tmp_path / name} for name in "ab"}
    job = {"fitness": total, "encoding": ga.Bits(40), "runs": 3, "population": 6, "progress": False}
    short, long = (experiments.compare(settings, **job, generations=n) for n in (3, 6))
    for before, after in zip(short["a"], long["a"], strict=True):
        assert after.generations == 6 and (after.history.mean[:4] == before.history.mean).all()


def test_an_equality_says_when_it_is_not_met_and_the_documented_way_meets_it():
    job = {"fitness": lambda x: total(x**2), "encoding": ga.Reals(-5, 5, 6), "goal": "min"}
    exact = ga.evolve(**job, constraints=lambda x: abs(total(x) - 6), generations=5, seed=1)
    assert not exact.feasible and "nothing feasible was found" in repr(exact)
    job |= {"constraints": lambda x: abs(total(x) - 6) - 1e-3, "runs": 3, "seed": 1}
    for run in (*ga.evolve_many(**job), *ga.evolve_many(**job, ranking=ga.Penalty(3))):
        assert run.feasible and run.best_fitness == pytest.approx(6, abs=0.1)


@pytest.mark.parametrize(
    "constraints",
    [
        lambda x: np.column_stack([x[:, 0] - 0.5, x[:, 1] <= 0.5]),
        ga.each(lambda x: np.array([x[0] - 0.5, x[1] <= 0.5])),
    ],
)
def test_a_result_points_out_truth_values_that_numpy_has_made_numbers(constraints):
    job = {"fitness": total, "encoding": ga.Reals(0, 1, 2), "generations": 2, "seed": 1}
    for method in ga.evolve, ga.evolve_many:
        shown = repr(method(**job, constraints=constraints))
        assert "Check constraint 2" in shown and "constraint 1" not in shown
