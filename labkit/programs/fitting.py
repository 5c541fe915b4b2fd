"""From data to a formula in one call. Evolution finds its shape, and least squares its numbers."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from labkit import ga
from labkit.ga.arguments import whole_number
from labkit.programs import algebra, formulas
from labkit.programs.algebra import PLUS, TIMES, Nodes
from labkit.programs.encoding import Trees
from labkit.programs.operators import InsertMutation, PointMutation, SubtreeMutation
from labkit.programs.primitives import Functions
from labkit.programs.regression import Regression
from labkit.programs.scaled import Scaled
from labkit.programs.shapes import CopiesLast, SearchCost, finalists, weights_of
from labkit.programs.tree import Tree, trees_of

USUAL: dict[str, Any] = {
    "runs": 3,
    "population": 400,
    "generations": 100,
    "selection": ga.Tournament(4),
    "mutation": [SubtreeMutation(0.2), InsertMutation(0.3), PointMutation(0.2)],
    "ranking": CopiesLast(),
    "history": False,
}
NOT_TAKEN = ("target", "goal", "constraints", "archive")
POOR = 0.9  # R²
SHORTLIST = 40  # shapes from each run


@dataclass(slots=True, eq=False, repr=False)
class Formula(Tree):
    """A tree that `fit` found, with its root mean square `error` and its `r_squared` on the data.

    It shows them in a notebook. `print` gives the formula alone, unless it fits poorly.
    `partial` is true if the search was cut short.
    """

    error: float
    r_squared: float
    partial: bool = False

    def __str__(self) -> str:
        return formulas.written(self.symbols) if self.r_squared >= POOR else repr(self)

    def __repr__(self) -> str:
        poor = "a poor fit: " * (self.r_squared < POOR)
        quality = f"{poor}R² = {self.r_squared:.6g}, typical error {self.error:.2g}"
        return f"{formulas.written(self.symbols)}  # {quality}" + ", partial" * self.partial


def fit(
    inputs: Any,
    outputs: Any,
    functions: Functions = "+ - * / sqrt exp log sin cos",
    constants: ArrayLike = (1, 2, 3, 0.5),
    *,
    max_size: int = 31,
    **settings: Any,
) -> Formula:
    """A short formula for the data, in any units. They are given as to `Regression`.

    Evolution is poor at finding numbers. So each tree, of at most `max_size` nodes, is judged
    with the best weight for each of its terms, and with its `constants` tuned. Each node must
    earn its place. The other arguments go to `ga.evolve_many`. Always test the formula on cases
    that it has not seen.

    >>> radius = np.arange(1, 9)
    >>> print(fit({"r": radius}, np.pi * radius**2, seed=1))
    3.141592654 * (r * r)
    """
    if refused := [name for name in NOT_TAKEN if name in settings]:
        raise ValueError(
            f"fit weighs error against size, and then rewrites the formula, so it takes no "
            f"{refused[0]}. Use ga.evolve with programs.Regression."
        )
    problem = Regression(inputs, outputs, functions, constants, max_size=max_size)
    data = Scaled(problem)
    cost, primitives = SearchCost(data), data.primitives
    trees = Trees(
        primitives.functions, primitives.variables, constants, max_size=max_size, depths=(0, 4)
    )
    settings["callback"] = _until_exact(cost.if_exact, settings.get("callback"))
    settings = USUAL | settings
    if "survivors" not in settings:
        settings.setdefault("elite", whole_number("population", settings["population"], 1) // 10)
    search = partial(ga.evolve_many, cost, trees, goal="min", **settings)
    return ga.in_final_form(search, partial(_formula, problem, data, cost, trees))


def _until_exact(exact: float, callback: Callable[[ga.Status], Any] | None) -> Any:
    """End all the runs once one has had an exact fit for some generations, to shorten it in."""
    last = np.inf

    def stop(status: Any) -> bool:
        nonlocal last
        if status.best_fitness <= exact:
            last = min(last, status.generation + 12)
        return bool(callback and callback(status)) or status.generation >= last

    return stop


def _formula(
    problem: Regression, data: Scaled, cost: SearchCost, trees: Trees, runs: ga.Results
) -> Formula:
    """The best formula that the runs lead to. A constant and a straight line always compete."""
    shapes: list[Nodes] = [(1.0,), *((name,) for name in data.primitives.variables)]
    for run in runs:
        living = np.array([*{run.best: 0, **dict.fromkeys(trees.decode(run.population))}])
        shapes += [tuple(tree.symbols) for tree in living[cost(living).argsort()[:SHORTLIST]]]
    nodes: Nodes = (0.0,)
    for shape in finalists(shapes, data):
        if (weights := weights_of(shape, data)) is not None:
            for weight, term in zip(weights.tolist(), shape.terms, strict=True):
                nodes = (PLUS, *nodes, TIMES, weight * data.spread, *data.unscaled(term))
            break
    offset = float(np.mean(problem.outputs - _tree(nodes, problem)(*problem.inputs.T)))
    tree = _tree(_rounded(_tidy((PLUS, *nodes, offset)), problem), problem)
    error, spread = problem.error(tree), problem.outputs.std()
    r_squared = 1.0 if error <= problem.target else max(1 - (error / spread) ** 2, 0)
    return Formula(
        tree.primitives, tree.nodes, error, float(r_squared), any(r.partial for r in runs)
    )


def _rounded(nodes: Nodes, problem: Regression) -> Nodes:
    """Give each number as few digits as the data can tell. A 0 or a 1 may then drop out."""
    allowed = max(1.001 * problem.error(_tree(nodes, problem)), problem.target)
    for at, number in enumerate(nodes):
        if isinstance(number, float):
            shorter = [0.0, 1.0, *(float(f"{number:.{digits}g}") for digits in range(1, 15))]
            tries = [(*nodes[:at], each, *nodes[at + 1 :]) for each in shorter]
            errors = problem.error(trees_of(tries, problem.encoding.primitives))
            nodes = next(
                (t for t, error in zip(tries, errors, strict=True) if error <= allowed), nodes
            )
    tidy = _tidy(nodes)
    is_as_good = problem.error(_tree(tidy, problem)) <= allowed
    return _rounded(tidy, problem) if len(tidy) < len(nodes) and is_as_good else nodes


def _tidy(nodes: Nodes) -> Nodes:
    return algebra.written(algebra.as_sum(nodes))


def _tree(nodes: Nodes, problem: Regression) -> Tree:
    return trees_of([nodes], problem.encoding.primitives)[0]
