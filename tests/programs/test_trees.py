"""The encoding, its operators and its evaluation, beside plain recursive versions."""

from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import chisquare

from labkit import experiments, ga, plots, programs
from labkit.programs import Function, PointMutation, SubtreeCrossover, SubtreeMutation, Trees

CHOOSE = Function("choose", 3, lambda a, b, c: np.where(a > 0, b, c))
SETS = [
    (["+", "-", "*", "/"], [1, -2.5]),
    (["sqrt", "exp", "log", "div", "*", CHOOSE], np.arange(300) / 4),
    (["sin"], []),
    (["and", "or", "not", "nand", "nor", "xor", "mux"], [0, 1]),
]
SMALL = Trees("+ * sin", "x y", [1], max_size=9)
quickly = settings(max_examples=40, deadline=None, derandomize=True)


@st.composite
def populations(draw):
    functions, constants = draw(st.sampled_from(SETS))
    size = draw(st.integers(4, 70))
    encoding = Trees(functions, "x y", constants, max_size=size, depths=(0, 7))
    rng = np.random.default_rng(draw(st.integers(0, 1000)))
    return encoding, encoding.random(draw(st.integers(1, 30)), rng), rng


def plain_value(symbols, case, dtype):
    symbol = next(symbols)
    if not isinstance(symbol, Function):
        return np.array([case.get(symbol, symbol)], dtype)
    arguments = [plain_value(symbols, case, dtype) for _ in range(symbol.arity)]
    with np.errstate(all="ignore"):
        value = symbol.apply(*arguments)
    return value if np.isfinite([value, *arguments]).all() else np.array([np.nan])


@quickly
@given(populations())
def test_a_population_runs_as_each_tree_would_alone(population):
    encoding, rows, _ = population
    trees, dtype = encoding.decode(rows), encoding.primitives.dtype
    inputs = [[0, 0], [0, 1], [1, 0], [1, 1]] if dtype is bool else [[0, 2], [-1.5, 800], [1, 1]]
    expected = [
        [plain_value(iter(tree.symbols), {"x": x, "y": y}, dtype)[0] for x, y in inputs]
        for tree in trees
    ]
    np.testing.assert_allclose(programs.outputs(trees, inputs), np.array(expected, float), 1e-12)


@quickly
@given(populations())
def test_what_a_tree_prints_reads_back_as_the_same_tree(population):
    encoding, rows, _ = population
    assert (encoding.chromosomes([str(tree) for tree in encoding.decode(rows)]) == rows).all()


@quickly
@given(populations())
def test_operators_make_whole_trees_and_leave_the_parents_alone(population):
    encoding, rows, rng = population
    before = rows.copy()
    made = [
        *SubtreeCrossover().cross(rows, rows[::-1], rng, encoding),
        SubtreeMutation(0.7, depth=4).mutate(rows, rng, encoding),
        SubtreeMutation(0).mutate(rows, rng, encoding),
        PointMutation(0).mutate(rows, rng, encoding),
        programs.InsertMutation(0.7).mutate(rows, rng, encoding),
        programs.InsertMutation(0).mutate(rows, rng, encoding),
        pointed := PointMutation(1).mutate(rows, rng, encoding),
    ]
    assert encoding.chromosomes(made).shape == (8, *rows.shape)
    assert (rows == before).all() and (made[3] == rows).all() and (made[4] == rows).all()
    arities = encoding.primitives.arities
    assert (arities[pointed] == arities[rows]).all() and (pointed != rows).sum(axis=1).max() <= 1


def test_crossover_gives_each_pair_of_children_as_often_as_its_definition_says():
    mother, father = SMALL.parse("sin(x) + y * (1 + x)"), SMALL.parse("(y + y) * sin(1)")

    def chances(tree):
        inner = np.array([isinstance(symbol, Function) for symbol in tree.symbols])
        return enumerate(np.where(inner, 0.7 / inner.sum(), 0.3 / (~inner).sum()))

    def child(parent, at, gift):
        made = parent.replaced(at, gift)
        return made if made.size <= 9 else parent

    law = Counter({(mother, father): 0.2})
    for i, p in chances(mother):
        for j, q in chances(father):
            twins = child(mother, i, father.subtree(j)), child(father, j, mother.subtree(i))
            law[twins] += 0.8 * p * q
    couples = (np.tile(SMALL.chromosomes(tree), (8000, 1)) for tree in (mother, father))
    made = SubtreeCrossover(0.8, 0.7)(*couples, np.random.default_rng(1), SMALL)
    seen = Counter(zip(*SMALL.decode(made), strict=True))
    assert seen.keys() == law.keys()
    assert chisquare([seen[key] for key in law], [8000 * p for p in law.values()]).pvalue > 0.001


def test_mutation_reaches_every_node_equally_and_at_its_rate():
    tree = SMALL.parse("sin(x) + y")
    law = Counter({tree: 0.5})
    for at in range(4):
        for leaf in ["x", "y", "1"]:
            law[tree.replaced(at, SMALL.parse(leaf))] += 0.5 / 12
    made = SubtreeMutation(0.5, depth=0)([tree] * 3000, np.random.default_rng(1), SMALL)
    seen = Counter(SMALL.decode(made))
    assert chisquare([seen[key] for key in law], [3000 * p for p in law.values()]).pvalue > 0.001


def test_insertion_keeps_the_old_subtree_or_does_nothing():
    def mutants(formula):
        made = programs.InsertMutation(1)([formula] * 300, np.random.default_rng(1), SMALL)
        return set(map(str, SMALL.decode(made)))

    beside = {f"{a} {sign} {b}" for sign in "+*" for c in "xy1" for a, b in ["x" + c, c + "x"]}
    assert mutants("x") == beside | {"sin(x)"}
    assert mutants("x + x + x + x + x") == {"x + x + x + x + x"}


def test_starts_are_ramped_and_half_of_them_full():
    encoding = Trees("+ *", "x y", max_size=63)
    trees = encoding.decode(encoding.random(2000, np.random.default_rng(1)))
    full = Counter(tree.depth for tree in trees if tree.size == 2 ** (tree.depth + 1) - 1)
    assert max(tree.depth for tree in trees) == 5 and min(tree.size for tree in trees) == 3
    assert all(200 < full[depth] < 330 for depth in (3, 4, 5))


@pytest.mark.parametrize("formula", ["1 / (1 / x)", "x * exp(exp(exp(exp(1 + 1))))", "log(x) * x"])
def test_a_step_without_a_value_is_never_hidden(formula):
    tree = Trees("+ * / exp log", "x", [1]).parse(formula)
    assert np.isnan(tree(0))


@pytest.mark.parametrize(
    "part",
    [
        {"crossover": ga.OnePoint()},
        {"crossover": ga.Uniform()},
        {"crossover": ga.OrderCrossover()},
        {"mutation": ga.Reset()},
        {"mutation": [SubtreeMutation(), ga.Swap()]},
        {"local_search": ga.LocalSearch(move=ga.Creep())},
    ],
)
def test_operators_that_would_break_a_tree_are_refused(part):
    with pytest.raises(ValueError, match="SubtreeCrossover"):
        ga.evolve(ga.each(lambda tree: tree.size), SMALL, **part)


def test_your_own_operator_is_checked_and_tree_parts_refuse_other_encodings():
    size = ga.each(lambda tree: tree.size)
    with pytest.raises(ValueError, match=r"mutation must .* not one whole tree"):
        ga.evolve(size, SMALL, mutation=lambda genes, rng: genes[::-1], seed=1)
    own = ga.evolve(
        size, SMALL, mutation=lambda genes, rng: "x + y", generations=1, elite=0, seed=1
    )
    assert set(map(str, SMALL.decode(own.population))) == {"x + y"}
    for part in {"mutation": SubtreeMutation()}, {"ranking": programs.Parsimony(1)}:
        with pytest.raises(ValueError, match=r"programs\.Trees"):
            ga.evolve(ga.each(sum), ga.Bits(5), **part)


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: SMALL.decode([0] * 9), "not one whole tree"),
        (lambda: SMALL.decode([4] * 9), "not one whole tree"),
        (lambda: SMALL.decode([4, 1, 0, 1, 0, 0, 0, 0, 0]), "not one whole tree"),
        (lambda: SMALL.decode([1, 1, 0, 0, 0, 0, 0, 0, 0]), "not one whole tree"),
        (lambda: SMALL.chromosomes("x+x+x+x+x+x"), "11 nodes"),
        (lambda: SMALL.parse("x - 1"), "cannot hold -"),
        (lambda: SMALL.parse("x ** 2"), r"cannot hold x \*\* 2"),
        (lambda: SMALL.parse("sin(x, y)"), "takes 1"),
        (lambda: SMALL.parse("2x"), "Cannot read"),
        (lambda: Trees("+ tan", "x"), "'tan' is not one"),
        (lambda: Trees([np.tan], "x"), "Add your own"),
        (lambda: Trees("+ and", "x"), "gates mix only"),
        (lambda: Trees("+", "x x"), "twice"),
        (lambda: Trees("+", "x", [np.nan]), "finite"),
        (lambda: Trees("+", "x", max_size=2), "max_size"),
        (lambda: Trees([Function("max", 2, max)], "x"), "element by element"),
        (lambda: Trees([Function("tan", 2, np.tan)], "x"), "takes 1"),
        (lambda: Trees("and", "x").parse("x")(2), "0 or 1"),
    ],
)
def test_bad_input_names_its_cause(make, cause):
    with pytest.raises(ValueError, match=cause):
        make()


XS = np.linspace(0, 2, 9)
HARD = programs.Regression(XS, np.exp(XS), max_size=15).task | {"target": None}
METHODS = [
    (ga.evolve_many, {"population": 20, "ranking": programs.Parsimony(0.01), "cache": True}),
    (ga.evolve_many, {"population": 20, "local_search": ga.LocalSearch(0.2, 2)}),
    (experiments.random_search, {"population": 20}),
    (experiments.hill_climb, {"restart_after": 20}),
]


@pytest.mark.parametrize(("method", "more"), METHODS)
def test_every_method_returns_whole_trees_and_resumes_exactly(method, more, tmp_path):
    job = HARD | more | {"max_evaluations": 200, "runs": 3, "seed": 1}
    whole = method(**job)
    saved = {"checkpoint": tmp_path / "run"}
    assert method(**job, **saved, callback=lambda now: now.generation == 3)[0].generations == 3
    for unbroken, resumed in zip(whole, method(**job, **saved), strict=True):
        assert resumed.best == unbroken.best == job["encoding"].decode(resumed.best_chromosome)
        assert (job["encoding"].chromosomes(resumed.population) == unbroken.population).all()
        assert job["fitness"](resumed.best) == resumed.best_fitness < np.inf
    other = Trees("+ - * div", "x", [1], max_size=15)
    with pytest.raises(ValueError, match="was made with encoding"):
        method(**job | {"encoding": other}, **saved)


def test_trees_reach_other_processes():
    job = HARD | {"population": 10, "generations": 2, "seed": 1}
    assert ga.evolve(**job, workers=2).best == ga.evolve(**job).best


def test_diversity_counts_different_trees():
    rows = SMALL.chromosomes([["x", "x", "x"], ["x", "y", "x"], ["x + y", "y + x", "1"]])
    assert SMALL.diversity(rows).tolist() == [0, 0.5, 1]


def test_a_drawing_has_each_parent_above_the_middle_of_its_children():
    ax = plots.programs.tree(SMALL.parse("sin(x) + y * 1"))
    places = {text.get_text(): text.get_position() for text in ax.texts}
    assert {name: (round(12 * x), depth) for name, (x, depth) in places.items()} == {
        "+": (5, 0),
        "sin": (2, 1),
        "x": (2, 2),
        "×": (8, 1),
        "y": (6, 2),
        "1": (10, 2),
    }
