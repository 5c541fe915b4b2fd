"""Explorers for genetic programming: crossing trees, fitting a curve, bloat, and circuits."""

from collections.abc import Generator, Sequence
from functools import cache
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from labkit import ga, perceptron, programs
from labkit.explorers import Explorer, cells, checkbox, dropdown, play, refining, slider, steps
from labkit.plots import colours, panels
from labkit.plots.programs import tree as draw_tree

XS = np.linspace(-1, 1, 20)


def crossover() -> Explorer:
    """Choose a node in each of two parents, and see the children."""
    trees = programs.Trees("+ - * /", "x", [1, 2])
    mother, other = trees.parse("x * x + (x - 1)"), trees.parse("2 / (x * (x + 2))")

    def draw(axes: Sequence[Axes], hers: int, his: int, twins: bool) -> str:
        father, blue, orange = mother if twins else other, colours.MOTHER, colours.FATHER
        first = mother.replaced(hers, father.subtree(his))
        second = father.replaced(his, mother.subtree(hers))
        pictures = {
            "Mother": (mother, {hers: blue}),
            "Father": (father, {his: orange}),
            "First child": (first, {hers: orange}),
            "Second child": (second, {his: blue}),
        }
        for ax, (name, (tree, paint)) in zip(axes, pictures.items(), strict=True):
            draw_tree(tree, ax, paint={0: "silver"} | paint, levels=6)
            ax.set_title(name, loc="center")
        return f"The children, of sizes {first.size} and {second.size}: {first}, and {second}"

    return Explorer(
        draw,
        panels(4, size=(9, 2.9)),
        alt="Two parent trees, each with one subtree coloured, and two children with them swapped.",
        hers=slider("Mother's node", 0, 6, 4),
        his=slider("Father's node", 0, 6, 2),
        twins=checkbox("The father is a copy of the mother"),
    )


def _quartic(x: np.ndarray) -> np.ndarray:
    return x**4 + x**3 + x**2 + x


CURVES: dict[str, Any] = {
    "x⁴ + x³ + x² + x": _quartic,
    "2 sin 2x": lambda x: 2 * np.sin(2 * x),
    "eˣ": np.exp,
}


def regression() -> Explorer:
    """Play a run of symbolic regression, and look beyond the data."""
    last, wide = 40, np.linspace(-3, 3, 240)

    @refining
    def run(curve: str, more: bool, seed: int) -> Generator[Any, None, Any]:
        functions = "+ - * / sin exp" if more else "+ - * /"
        problem = programs.Regression(XS, CURVES[curve](XS), functions, max_size=31, depths=(2, 4))
        job: dict[str, Any] = {"population": 300, "elite": 1, "record": True, "seed": seed}
        job |= {"selection": ga.Tournament(7), "mutation": programs.SubtreeMutation(0.5)}
        yield problem, ga.evolve(**problem.task, **job, generations=8).history
        return problem, ga.evolve(**problem.task, **job, generations=last).history

    def draw(axes: Sequence[Axes], curve: str, more: bool, seed: int, generation: int) -> str:
        (problem, history), (left, right) = run(curve, more, seed), axes
        assert history.fitness is not None
        shown = min(generation, len(history) - 1)
        best: Any = problem.encoding.decode(
            history.populations[shown, history.fitness[shown].argmin()]
        )
        left.axvspan(-1, 1, color=colours.PALE)
        left.plot(wide, CURVES[curve](wide), "--", color=colours.GREY)
        left.plot(wide, _without_jumps(best(wide)), color=colours.BEST)
        left.plot(XS, problem.outputs, "o", color=colours.INK, markersize=3)
        left.set(xlim=(-3, 3), ylim=(-4, 8), xlabel="x", ylabel="y")
        draw_tree(best, right, levels=6)
        error = problem.error(best)
        fit = "fits exactly" if error <= problem.target else f"has an error of {error:.2g}"
        return f"The best of generation {shown} {fit}: {best}"

    return Explorer(
        draw,
        panels(2, size=(9, 3.8)),
        alt="Twenty points, the hidden curve, and the best formula as a curve and as a tree.",
        curve=dropdown("Hidden curve", list(CURVES)),
        more=checkbox("Also allow sin and exp"),
        seed=slider("Seed", 1, 10),
        generation=play("Generation", last),
    )


def _without_jumps(values: np.ndarray) -> np.ndarray:
    """Break the curve where it leaves the picture at the top and returns at the bottom."""
    return np.where(np.abs(np.diff(values, prepend=values[0])) > 12, np.nan, values)


def bloat() -> Explorer:
    """Follow the error and the size of the trees, for a given price of a node."""
    last, noise = 50, np.random.default_rng(1).normal(0, 0.1, len(XS))
    problem = programs.Regression(XS, _quartic(XS) + noise, max_size=300, depths=(2, 4))

    def medians(weight: float, runs: int, generations: int) -> tuple[int, np.ndarray, np.ndarray]:
        sizes: list[float] = []
        results = ga.evolve_many(
            **problem.task,
            population=200,
            generations=generations,
            elite=1,
            selection=ga.Tournament(7),
            mutation=programs.SubtreeMutation(0.4),
            ranking=programs.Parsimony(weight),
            callback=lambda now: sizes.append(problem.encoding.sizes(now.population).mean()),
            runs=runs,
            progress=False,
            seed=1,
        )
        errors = np.median([result.history.best for result in results], axis=0)
        return runs, errors, np.median(np.reshape(sizes, (-1, runs)), axis=1)

    @refining
    def run(weight: float) -> Generator[Any, None, Any]:
        yield medians(weight, runs=1, generations=25)
        return medians(weight, runs=7, generations=last)

    def draw(axes: Sequence[Axes], weight: float) -> str:
        runs, errors, sizes = run(weight)
        axes[0].axhline(np.sqrt(np.mean(noise**2)), linestyle="--", color=colours.GREY)
        axes[0].plot(errors, color=colours.BEST)
        axes[0].set(xlim=(0, last), ylim=(0, 1), xlabel="Generation", ylabel="Lowest error")
        axes[1].plot(sizes, color=colours.MEAN)
        axes[1].set(
            xlim=(0, last), ylim=(0, 300), xlabel="Generation", ylabel="Mean nodes in a tree"
        )
        source = "One run" if runs == 1 else f"Median of {runs} runs"
        return (
            f"{source}. Generation 10: error {errors[10]:.3f} and {sizes[10]:.0f} "
            f"nodes. Generation {len(errors) - 1}: "
            f"error {errors[-1]:.3f} and {sizes[-1]:.0f} nodes."
        )

    return Explorer(
        draw,
        panels(2),
        alt="The best error and the mean size of the trees, generation by generation.",
        weight=steps("Price of a node", [0, 0.0001, 0.001, 0.01, 0.1, 1]),
    )


ROWS = perceptron.all_inputs(3)
TABLES = {
    "Majority": ROWS.sum(axis=1) >= 2,
    "Parity": ROWS.sum(axis=1) % 2,
    "Exactly one": ROWS.sum(axis=1) == 1,
}
GATE_SETS = ["and or nand nor", "and or", "and or not", "nand", "and or xor"]


def circuit() -> Explorer:
    """Click a truth table, choose the gates, and see the circuit that evolves."""
    names = ["".join(map(str, row)) for row in ROWS]

    @cache
    def run(column: tuple[int, ...], gates: str) -> tuple[programs.Tree, ga.Result, list[str]]:
        problem = programs.Circuit(perceptron.Examples(ROWS, column, [*"abc", "y"]), gates)
        job: dict[str, Any] = {"population": 500, "generations": 40, "selection": ga.Tournament(20)}
        result = ga.evolve(**problem.task, **job, survivors="children", seed=1)
        wrong = np.flatnonzero(result.best(*ROWS.T) != column)
        return problem.pruned(result.best), result, [names[row] for row in wrong]

    def draw(ax: Axes, table: np.ndarray, gates: str) -> str:
        tree, result, wrong = run(tuple(table.tolist()), gates)
        draw_tree(tree, ax, levels=5)
        outcome = f"Still wrong for {', '.join(wrong)}" if wrong else "All 8 rows are right"
        return (
            f"{outcome} after {result.evaluations:,} evaluations. "
            f"Nodes: {result.best.size} as found, and {tree.size} after pruning."
        )

    return Explorer(
        draw,
        panels(size=(9, 3.8)),
        alt="A circuit as a tree, with gates inside and the inputs a, b and c as leaves.",
        table=cells("Lamp on for abc", TABLES["Majority"], names=names, presets=TABLES),
        gates=dropdown("Gates", GATE_SETS),
    )
