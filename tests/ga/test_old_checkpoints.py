"""Checkpoints of format 1 carry on. Commit 4a2323c made each from `JOBS`, in five generations."""

import shutil
from pathlib import Path

import numpy as np
import pytest

from labkit import experiments, ga, strategies


def total(rows):
    return rows.sum(axis=-1)


def two(rows):
    return np.column_stack([total(rows), total(rows[:, ::2])])


def limit(rows):
    return total(rows) - 3


FLOATS, GA = ga.Reals(0, 1, 4), ga.evolve_many
BALDWIN = ga.LocalSearch(0.5, 2, inherit=False)
JOBS = {
    "floats": (GA, total, FLOATS, {"constraints": limit}),
    "whole": (GA, total, ga.Integers(0, 9, 5), {"record": True, "target": 36}),
    "orders": (GA, lambda rows: rows @ np.arange(6), ga.Permutation(6), {"cache": True}),
    "words": (GA, total, ga.FixedPoint(2), {"record": True, "target": 45}),
    "choices": (GA, total, ga.Choices([0.5, 1, 2], 6), {}),
    "mixed": (GA, lambda r: r["a"] + r["b"], ga.Mixed(a=ga.Bits(1), b=ga.Reals(0, 1)), {}),
    "baldwin": (GA, two, ga.Bits(12), {"goal": ("min", "max"), "local_search": BALDWIN}),
    "front": (GA, two, FLOATS, {"goal": ("min", "max")}),
    "climb": (experiments.hill_climb, total, ga.Bits(9), {"restart_after": 4}),
    "anneal": (strategies.anneal, total, FLOATS, {}),
    "cma": (strategies.cma_es, total, FLOATS, {}),
    "de": (strategies.differential_evolution, total, FLOATS, {"population": 6}),
    "fifth": (strategies.one_fifth, total, FLOATS, {}),
    "adaptive": (strategies.self_adaptive, total, FLOATS, {"population": 8}),
}


def run(name, file, **changes):
    method, fitness, encoding, more = JOBS[name]
    more = more | ({"population": 6} if method is GA else {})
    job = {"runs": 3, "max_evaluations": 240, "seed": 1, "checkpoint": file} | more | changes
    return method(fitness, encoding, **job)


def sample(name, folder):
    return shutil.copy(Path(__file__).with_name("format-1") / f"{name}.npz", folder)


@pytest.mark.parametrize("name", JOBS)
def test_each_method_and_encoding_carries_on_to_a_true_result(name, tmp_path):
    file, (_, fitness, encoding, _) = sample(name, tmp_path), JOBS[name]
    first = run(name, file, callback=lambda status: True)
    assert max(each.generations for each in first) == 5
    run(name, file, callback=lambda status: status.generation >= 7)  # which saves in today's format
    for before, result in zip(first, run(name, file), strict=True):
        assert result.reason in ("budget", "target")
        assert (result.history.mean[: len(before.history)] == before.history.mean).all()
        genes = result.population if result.learnt is None else result.learnt
        np.testing.assert_allclose(fitness(encoding.decode(genes)), result.fitness)


def test_weights_that_were_kept_as_whole_numbers_become_bits_again(tmp_path):
    history = run("words", sample("words", tmp_path))[0].history
    means = total(ga.FixedPoint(2).decode(history.populations)).mean(axis=1)
    assert means[:3].round(3).tolist() == [-7.183, -7.008, 8.831]


@pytest.mark.parametrize(
    ("name", "classic"),
    [
        ("floats", {"crossover": ga.Blend(), "mutation": ga.Gaussian(), "elite": 1}),
        ("whole", {"crossover": ga.OnePoint(), "survivors": "children"}),
        ("orders", {"mutation": ga.Reversal(0.2), "elite": 0}),
    ],
)
def test_a_run_keeps_the_default_parts_that_it_began_with(name, classic, tmp_path):
    named = run(name, sample(name, tmp_path), **classic)
    file = sample(name, tmp_path)
    run(name, file, callback=lambda status: status.generation >= 9)
    for one, other in zip(run(name, file), named, strict=True):
        assert (one.history.mean == other.history.mean).all()
    with pytest.raises(ValueError, match="was made with survivors=children"):
        run(name, sample(name, tmp_path), survivors="selected", elite=classic.get("elite"))
