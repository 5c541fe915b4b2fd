"""For a slow fitness function: workers, the cache and checkpoints."""

import shutil
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from labkit import experiments, ga
from labkit.ga._engine import storage


def total(rows):
    return rows.sum(axis=-1)


def two(rows):
    return np.column_stack([total(rows), total(rows[:, ::2])])


def spawning(genes, rng):
    return np.roll(genes, rng.spawn(1)[0].integers(3))


def assert_same(these, those):
    for one, other in zip(these, those, strict=True):
        assert (one.reason, one.evaluations) == (other.reason, other.evaluations)
        for mine, theirs in (one, other), (one.history, other.history):
            for name in vars(mine).keys() - {"history"}:
                np.testing.assert_array_equal(getattr(mine, name), getattr(theirs, name), name)


JOBS = [
    (ga.evolve_many, total, ga.Bits(25), {"population": 10, "target": 22}),
    (ga.evolve_many, total, ga.Reals(0, 1, 4), {"population": 9, "patience": 6, "record": True}),
    (ga.evolve_many, two, ga.Bits(12), {"population": 8, "goal": ("min", "max"), "cache": True}),
    (ga.evolve_many, total, ga.Integers(0, 9, 5), {"population": 6, "mutation": spawning}),
    (ga.evolve_many, total, ga.Bits(20), {"population": 8, "constraints": lambda b: total(b) - 6}),
    (
        ga.evolve_many,
        total,
        ga.FixedPoint(2),
        {
            "population": 12,
            "mutation": ga.Bursts(ga.BitFlip(), 4, 0.5, 2),
            "structure": ga.Islands(2, 3),
        },
    ),
    (experiments.hill_climb, total, ga.Bits(9), {"restart_after": 4, "target": 9}),
]


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.sampled_from(JOBS), st.lists(st.integers(1, 20), max_size=3), st.integers(0, 99))
def test_a_run_that_is_broken_and_resumed_equals_an_unbroken_one(
    tmp_path_factory, job, breaks, seed
):
    method, fitness, encoding, more = job
    budget = 40 * more.get("population", 1)
    arguments = {"encoding": encoding, "runs": 3, "max_evaluations": budget, "seed": seed} | more
    file = tmp_path_factory.mktemp("job") / "run"
    for last in breaks:
        method(
            fitness, checkpoint=file, callback=lambda s, at=last: s.generation >= at, **arguments
        )
    assert_same(method(fitness, checkpoint=file, **arguments), method(fitness, **arguments))


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGKILL")
def test_a_checkpoint_survives_a_killed_process(tmp_path):
    code = (
        "import os, sys; from labkit import ga; from labkit.ga._engine import checkpoint\n"
        "def die(status):\n"
        "    checkpoint.time.monotonic = lambda: 1e9 * status.generation\n"
        "    if status.generation == 30: os.kill(os.getpid(), 9)\n"
        "ga.evolve(lambda b: b.sum(axis=1), ga.Bits(70), generations=50, seed=1, callback=die,"
        " checkpoint=sys.argv[1], progress=False)"
    )
    killed = subprocess.run([sys.executable, "-c", code, tmp_path / "run"], check=False)
    assert killed.returncode == -signal.SIGKILL
    rows = []
    job = {"encoding": ga.Bits(70), "generations": 50, "seed": 1}
    resumed = ga.evolve(
        lambda b: rows.append(len(b)) or total(b), checkpoint=tmp_path / "run", **job
    )
    assert rows[-21:] == [100] * 21 and sum(rows[:-21]) <= 104  # the saved ones, once more
    assert_same([resumed], [ga.evolve(total, **job)])


SAVED = {"fitness": total, "encoding": ga.Bits(12), "population": 6, "generations": 9, "seed": 1}


@pytest.mark.parametrize(
    ("other", "message"),
    [
        ({"seed": 2}, "seed=1, not 2"),
        ({"population": 8}, "population=6, not 8"),
        ({"encoding": ga.Bits(12, segment=4)}, "encoding="),
        ({"mutation": ga.BitFlip(0.3)}, "mutation="),
        ({"constraints": total}, "constraints="),
        ({"fitness": lambda bits: -total(bits)}, "another fitness"),
    ],
)
def test_other_settings_are_refused_and_the_file_is_kept(other, message, tmp_path):
    ga.evolve(**SAVED, checkpoint=tmp_path / "run")
    before = (tmp_path / "run").read_bytes()
    with pytest.raises(ValueError, match=message):
        ga.evolve(**SAVED | other, checkpoint=tmp_path / "run")
    assert (tmp_path / "run").read_bytes() == before


def test_a_noisy_function_can_be_resumed(tmp_path):
    rng = np.random.default_rng(1)
    job = SAVED | {
        "fitness": lambda b: total(b) + rng.random(len(b)),
        "checkpoint": tmp_path / "run",
    }
    ga.evolve(**job, callback=lambda status: status.generation == 3)
    assert ga.evolve(**job).generations == 9


def test_other_files_are_not_read_or_replaced(tmp_path, monkeypatch):
    ga.evolve(**SAVED, checkpoint=tmp_path / "run")
    (tmp_path / "cut").write_bytes((tmp_path / "run").read_bytes()[:-99])
    (tmp_path / "notes").write_text("my notes")
    np.savez(tmp_path / "pickled.npz", index=np.array([{}], object))
    for name in "cut", "notes", "pickled.npz", ".":
        with pytest.raises(ValueError, match="not a checkpoint"):
            ga.evolve(**SAVED, checkpoint=tmp_path / name)
    monkeypatch.setattr(storage, "FORMAT", 0)
    with pytest.raises(ValueError, match="format 2"):
        ga.evolve(**SAVED, checkpoint=tmp_path / "run")


def test_the_cache_pays_once_for_each_chromosome_and_changes_nothing():
    seen = []
    cached = ga.evolve_many(
        ga.each(lambda b: seen.append(b.tobytes()) or total(b)),
        ga.Bits(8),
        cache=True,
        generations=9,
        seed=1,
    )
    assert len(seen) == len(set(seen)) <= 256
    assert_same(cached, ga.evolve_many(total, ga.Bits(8), generations=9, seed=1))


def test_workers_change_nothing():
    job = {"encoding": ga.Reals(0, 1, 5), "population": 10, "generations": 3, "runs": 2, "seed": 1}
    job |= {"fitness": ga.each(lambda x: float(x @ x)), "constraints": lambda x: x[:, :2] - 0.5}
    alone = ga.evolve_many(**job)
    for workers in 1, 2:
        assert_same(ga.evolve_many(**job, workers=workers), alone)


def test_workers_run_on_dask():
    distributed, joblib = pytest.importorskip("distributed"), pytest.importorskip("joblib")
    cluster = {"processes": False, "n_workers": 1, "dashboard_address": None}
    with distributed.Client(**cluster), joblib.parallel_config(backend="dask"):
        spread = ga.evolve(**SAVED | {"generations": 2}, workers=-1)
    assert_same([spread], [ga.evolve(**SAVED | {"generations": 2})])


def test_a_stored_checkpoint_of_format_1_still_opens(tmp_path):
    shutil.copy(Path(__file__).with_name("checkpoint-format-1.npz"), tmp_path / "run")
    result = ga.evolve(**SAVED, checkpoint=tmp_path / "run")
    assert result.generations == 9 and result.history.mean[:5].round(2).tolist() == [
        6.67,
        6.5,
        7.33,
        7.17,
        8.17,
    ]
