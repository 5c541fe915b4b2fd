"""The code that a lesson shows is the code that runs, whoever's class it stands in."""

import inspect
import textwrap
from unittest.mock import patch

import numpy as np
import pytest

from labkit import experiments, ga, strategies
from labkit.ga._engine.guards import is_trusted

CODED = [ga.Bits(30), ga.FixedPoint(3), ga.BinaryCoded(0, 1, [8, 9], gray=True)]
ORDERS, FLOATS = ga.Permutation(9), ga.Reals(0, 1, 4)


def total(rows):
    return rows @ np.arange(1, rows.shape[1] + 1)


def run(encoding, **parts):
    job = {"runs": 2, "population": 10, "generations": 30, "record": True, "seed": 1}
    return [run.history.populations for run in ga.evolve_many(total, encoding, **job, **parts)]


def pasted(kind, *names):
    """A subclass with the source of these methods pasted in, as in lesson 3."""
    known = {**vars(ga), "Generator": np.random.Generator}
    for name in names:
        exec(textwrap.dedent(inspect.getsource(getattr(kind, name))), known)
    return type("Mine", (kind,), {name: known[name] for name in names})


@pytest.mark.parametrize("encoding", CODED, ids=repr)
@pytest.mark.parametrize("per", ["chromosome", "segment"])
@pytest.mark.parametrize(
    ("role", "kind", "names"),
    [
        ("crossover", ga.OnePoint, ["genes_to_swap"]),
        ("crossover", ga.OnePoint, ["genes_to_swap", "cross"]),
        ("crossover", ga.Uniform, ["genes_to_swap"]),
        ("mutation", ga.BitFlip, ["change"]),
        ("mutation", ga.BitFlip, ["change", "mutate"]),
    ],
)
def test_a_pasted_operator_gives_the_same_run(encoding, per, role, kind, names):
    mine = pasted(kind, *names)(per=per)
    np.testing.assert_array_equal(
        run(encoding, **{role: mine}), run(encoding, **{role: kind(per=per)})
    )


@pytest.mark.parametrize("guarded", [False, True])
@pytest.mark.parametrize(
    ("encoding", "role", "kind"),
    [(CODED[1], "crossover", kind) for kind in (ga.OnePoint, ga.TwoPoint, ga.KPoint, ga.Uniform)]
    + [(CODED[1], "selection", ga.Tournament), (CODED[0], "survivors", ga.Crowding)]
    + [(CODED[2], "local_search", ga.LocalSearch), (CODED[0], "mutation", ga.Reset)]
    + [(FLOATS, "crossover", ga.Blend), (FLOATS, "crossover", ga.SimulatedBinary)]
    + [(FLOATS, "mutation", ga.Gaussian), (ORDERS, "mutation", ga.Reversal)]
    + [(ORDERS, "crossover", ga.OrderCrossover), (ORDERS, "crossover", ga.PartiallyMapped)],
)
def test_a_subclass_gives_the_same_run_with_or_without_the_guards(encoding, role, kind, guarded):
    mine = type("Mine", (kind,), {"trusted": False} if guarded else {})()
    assert is_trusted(mine) != guarded
    np.testing.assert_array_equal(run(encoding, **{role: mine}), run(encoding, **{role: kind()}))


@pytest.mark.parametrize("encoding", CODED, ids=repr)
@pytest.mark.parametrize(("kind", "name"), [(ga.BitFlip, "change"), (ga.OnePoint, "genes_to_swap")])
def test_the_methods_that_lesson_3_shows_are_called_in_every_generation(encoding, kind, name):
    with patch.object(kind, name, autospec=True, side_effect=getattr(kind, name)) as method:
        run(encoding)
    assert method.call_count == 30


@pytest.mark.parametrize("method", [experiments.hill_climb, strategies.anneal])
def test_a_pasted_move_gives_the_same_walk(method):
    ours, mine = (
        method(total, CODED[1], move=kind(), max_evaluations=99, runs=2, seed=1)[0].history.mean
        for kind in (ga.BitFlip, pasted(ga.BitFlip, "change"))
    )
    assert (ours == mine).all()


def test_trust_is_declared_and_does_not_pass_to_new_code():
    class Declared(ga.BitFlip):
        trusted = True

        def change(self, genes, low, high, rng):
            return genes ^ 1

    assert is_trusted(Declared()) and is_trusted(pasted(ga.OnePoint, "genes_to_swap")())
    assert not is_trusted(ga.Bursts(pasted(ga.BitFlip, "change")()))
