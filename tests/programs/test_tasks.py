"""Symbolic regression, circuits and bloat."""

import io

import numpy as np
import pytest

from labkit import ga, perceptron, programs
from labkit.programs import Circuit, Regression, fit
from labkit.programs.algebra import as_sum, written
from labkit.programs.tree import trees_of

XS = np.linspace(-1, 1, 21)  # with 0, so that many formulas have no value
QUARTIC = Regression(XS, XS**4 + XS**3 + XS**2 + XS)
BREEDING = {"population": 500, "generations": 50, "selection": ga.Tournament(7), "seed": 1}


def test_the_quartic_is_found_and_holds_beyond_the_data():
    solved = [run.best for run in ga.evolve_many(**QUARTIC.task, **BREEDING) if run.solved]
    assert len(solved) >= 14
    assert [tree(3) for tree in solved] == pytest.approx([120] * len(solved))


def test_parity_is_found_and_pruning_keeps_it():
    parity = Circuit(perceptron.parity(3))
    solved = [run.best for run in ga.evolve_many(**parity.task, **BREEDING) if run.solved]
    assert len(solved) >= 17
    pruned = [parity.pruned(tree) for tree in solved]
    assert (programs.outputs(pruned, parity.inputs) == [0, 1, 1, 0, 1, 0, 0, 1]).all()
    assert sum(tree.size for tree in pruned) < sum(tree.size for tree in solved)


def test_pruning_removes_what_does_nothing():
    line = Regression(XS, 2 * XS)
    assert str(line.pruned(line.encoding.parse("(x * 1 + (x - x)) + x / 1"))) == "x + x"


def test_a_circuit_takes_part_of_a_table_one_of_its_outputs_and_your_own_gate():
    adder = "a b | sum carry\n0 1 | 1 0\n1 1 | 0 1\n1 0 | 1 0"
    implies = programs.Gate("implies", 2, lambda a, b: ~a | b)
    assert Circuit(adder, ["and", implies], output="carry").error("implies(a, b)") == 1
    assert Circuit(adder, "xor", output="sum").error("xor(a, b)") == 0
    with pytest.raises(ValueError, match=r"Name one of \('sum', 'carry'\)"):
        Circuit(adder)


def test_parsimony_stops_bloat():
    task = Regression(XS, np.abs(XS)).task | BREEDING | {"population": 100, "runs": 8}
    free, priced = (
        np.mean([task["encoding"].sizes(run.population) for run in ga.evolve_many(**task, **more)])
        for more in ({}, {"ranking": programs.Parsimony(0.003)})
    )
    assert priced < free / 2


@pytest.mark.parametrize("selection", [ga.Roulette(), ga.Rank(), ga.Truncation()])
def test_every_selection_copes_with_formulas_that_have_no_value(selection):
    run = ga.evolve(**QUARTIC.task, selection=selection, generations=5, seed=1)
    assert np.isinf(run.history.mean[0]) and np.isfinite(run.best(XS)).all()


def test_error_and_size_give_a_front_of_trees():
    goal = ("min", "min")
    run = ga.evolve(QUARTIC.error_and_size, QUARTIC.encoding, goal=goal, generations=20, seed=1)
    assert (QUARTIC.error_and_size(run.front) == run.front_fitness).all()
    assert str(run.front[-1]) == "x"


def test_many_cases_are_scored_in_batches_with_the_same_result(monkeypatch):
    trees = QUARTIC.encoding.decode(QUARTIC.encoding.random(50, np.random.default_rng(1)))
    whole = QUARTIC.error(trees)
    monkeypatch.setattr(programs.tree, "BATCH", 10)
    assert (QUARTIC.error(trees) == whole).all()


@pytest.mark.parametrize("unit", [1e-12, 1, 1e12])
def test_fit_finds_a_law_with_its_numbers_in_any_unit(unit):
    m, r = np.random.default_rng(1).uniform(1, 5, (2, 30))
    table = {"m": m, "r": r, "force": unit * (6.67 * m / r**2 - 0.4)}
    law = fit(table, "force", runs=2, generations=15, seed=1)
    assert law(m=20, r=0.1) == pytest.approx(unit * 13339.6, rel=1e-8, abs=0) and law.size == 9


def test_fit_does_not_follow_noise():
    noise = np.random.default_rng(1).normal(0, 0.05, 21)
    formula = fit(XS, 3 * XS**2 + noise, runs=2, generations=20, seed=1)
    assert formula.size <= 9 and formula(2) == pytest.approx(12, rel=0.05)
    assert str(fit(XS, 0 * XS + 7.3, runs=1, generations=2, seed=1)) == "7.3"
    assert str(fit(XS, 0 * XS, runs=1, generations=2, seed=1)) == "0"


def test_data_come_in_many_forms():
    table = np.genfromtxt(io.StringIO("x1,y,x2\n1,2,2\n3,12,4"), delimiter=",", names=True)
    for data in (
        (table, "y"),
        ([[1, 2], [3, 4]], [[2], [12]]),
        ({"x1": (1, 3), "x2": (2, 4)}, [2, 12]),
    ):
        assert Regression(*data).error("x1 * x2") == 0


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (([1, 2, 3], [1, 2]), "3 values, but there are 2"),
        (([1, np.nan], [1, 2]), "Value 2 of column 'x'"),
        (([1, 2], [None, 2]), "Value 1 of column 'outputs'"),
        (({"name": ["a", "b"]}, [1, 2]), "'name' must hold only numbers"),
        (({"t": [1, 2]}, "y"), "No column is called 'y'"),
        (("data.csv", "y"), "To read a file"),
        (([[1], [2, 3]], [1, 2]), "same length"),
        (([1, 2], [[1, 2], [3, 4]]), "one column"),
        (([1, 2], [1, 2], "and or"), "Circuit"),
    ],
)
def test_bad_data_name_their_cause(data, cause):
    with pytest.raises(ValueError, match=cause):
        Regression(*data)


def test_fit_tunes_a_number_inside_the_formula():
    decay = fit(XS, 3 * np.exp(0.7 * XS), "* exp", runs=2, generations=10, seed=1)
    assert decay(10) == pytest.approx(3 * np.exp(7))


@pytest.mark.parametrize(
    ("inputs", "law", "text"),
    [
        (np.arange(0, 101, 5), lambda x: x * (100 - x), None),
        (np.arange(2000, 2026), lambda x: (x - 2010) ** 2, "(x - 2010) * (x - 2010)"),
        (1.7e9 + 60 * np.arange(30), lambda x: (x - 1_700_000_450) ** 2 / 4, None),
        (
            np.linspace(0, 3e-6, 30),
            lambda x: 5 + 2 * np.exp(-x / 1e-6),
            "2 * exp(-1000000 * x) + 5",
        ),
    ],
)
def test_fit_does_not_mind_units_or_offsets(inputs, law, text):
    formula, beyond = fit(inputs, law(inputs), seed=1), 2 * inputs[-1] - inputs[0]
    assert formula(beyond) == pytest.approx(law(beyond), rel=1e-6)
    assert eval(str(formula), vars(np) | {"x": beyond}) == pytest.approx(law(beyond), rel=1e-6)
    assert formula.size <= 11 and formula.r_squared == 1 and text in (None, str(formula))


@pytest.mark.parametrize("cases", [2, 3, 8, 40, 3000])
def test_fit_says_truly_how_well_it_fits(cases):
    x, y = np.random.default_rng(cases).normal(0, 1, (2, cases))
    formula = fit(x, y + 0.3 * x, runs=2, generations=8, seed=1)
    misses = formula(x) - y - 0.3 * x
    assert formula.error == pytest.approx(np.sqrt(np.mean(misses**2)))
    assert formula.r_squared == pytest.approx(
        1 - np.mean(misses**2) / np.var(y + 0.3 * x), abs=0.003
    )
    assert "a poor fit" in str(formula) and formula.size <= 6
    assert cases < 3000 or formula(1) - formula(0) == pytest.approx(0.3, abs=0.06)


def test_so_far_gives_a_formula_in_the_users_units():
    def stop(status):
        if status.generation == 3:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        fit({"t": 1000 * XS}, 7 * XS**2 + 3, callback=stop, seed=1)
    assert ga.so_far().partial and ga.so_far()(t=2000) == pytest.approx(31)


def test_what_fit_cannot_honour_is_refused():
    with pytest.raises(ValueError, match="takes no constraints"):
        fit(XS, XS, constraints=lambda trees: [1] * len(trees))
    with pytest.raises(ValueError, match="count dates in a unit"):
        fit({"day": np.array(["2020-01-01", "NaT", "2020-01-03"], "datetime64[ns]")}, [1, 2, 3])
    with pytest.raises(ValueError, match="Value 2 of column 'x'"):
        fit(np.ma.masked_array([1, -1, 3], [0, 1, 0]), [1, 2, 3])


def test_named_columns_are_taken_by_name():
    tree = programs.Trees("/", "a b").parse("a / b")
    table = np.array([(2.0, 6.0)], [("b", float), ("a", float)])
    for given in (table, {"b": [2], "c": ["unused"], "a": [6]}, [[6, 2]]):
        assert programs.outputs([tree], given).tolist() == [[3]]
    with pytest.raises(ValueError, match="No column is called 'b'"):
        programs.outputs([tree], {"a": [1], "B": [2]})


def test_tidying_keeps_a_formulas_values():
    trees = programs.Trees("+ - * / sqrt exp sin", "x y", [1, 2, -0.5], max_size=25)
    rng = np.random.default_rng(1)
    cases = rng.uniform(0.5, 2, (9, 2))
    for tree in trees.decode(trees.random(300, rng)):
        if (np.abs(before := tree(*cases.T)) < 1e4).all():
            (tidy,) = trees_of([written(as_sum(tree.symbols))], trees.primitives)
            assert tidy(*cases.T) == pytest.approx(before, rel=1e-5, abs=1e-6), tree


def test_a_column_whose_name_looks_like_a_formula_is_quoted():
    assert str(fit({"a-b": XS}, XS**2, runs=1, generations=2, seed=1)) == "`a-b` * `a-b`"
