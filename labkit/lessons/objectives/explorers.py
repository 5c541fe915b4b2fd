"""Explorers for several objectives: dominance, weights, NSGA-II at work and hypervolume."""

from functools import cache
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from labkit import ga, landscapes, plots
from labkit.explorers import Explorer, cells, checkbox, dropdown, play, slider
from labkit.lessons.objectives import clinic, scalarising
from labkit.plots import colours

PROBLEMS = {
    "ZDT1: convex": landscapes.zdt(1, 10),
    "ZDT2: concave": landscapes.zdt(2, 10),
    "ZDT3: in pieces": landscapes.zdt(3, 10),
}


def own_site() -> Explorer:
    """Move a site on the map, and see which offers it dominates and which dominate it."""
    # Exact costs: after rounding, a site could seem to dominate one that is better for East.
    names, costs = np.array(list(clinic.SITES)), clinic.unserved(list(clinic.SITES.values()))

    def listed(which: np.ndarray) -> str:
        return ", ".join(names[which]) or "none"

    def draw(panels: list[Axes], x: float, y: float) -> str:
        west, east = own = clinic.unserved([x, y])
        for ax, point in zip(panels, [(x, y), (west, east)], strict=True):
            ax.plot(*point, "*", color=colours.CHANGED, markersize=14)
        for edge, colour in (108, colours.BLUE), (-3, colours.ORANGE):
            panels[1].fill_between([west, edge], east, edge, color=colour, alpha=0.2, linewidth=0)
        return (
            f"Your site costs ({west:.1f}, {east:.1f}). "
            f"It dominates (blue, upper right): {listed(ga.dominates(own, costs, 'min'))}. "
            f"It is dominated by (orange, lower left): {listed(ga.dominates(costs, own, 'min'))}."
        )

    return Explorer(
        draw,
        plots.objectives.both_spaces(),
        alt="A star on the map and among the costs, where two shaded corners meet at the star.",
        x=slider("x (km)", -4, 16, 4, 0.5),
        y=slider("y (km)", -6, 6, 3.5, 0.5),
    )


def weights(worst: bool = False) -> Explorer:
    """Show which site on the road a weight picks: by the weighted sum, or by the `worst` cost."""
    left, right = panels = plots.panels(2, size=(9, 3.8), widths=[2, 3])
    plots.objectives.cost_space(left)
    right.set(xlim=(-0.03, 1.03), ylim=(-0.05, 1.05), xlabel="Weight of West")
    right.set_yticks([0, 0.5, 1], ["at West", "halfway", "at East"])
    right.set_title("The site that each weight picks")
    every = np.linspace(0, 1, 101)

    def scores(costs: np.ndarray, weight: Any) -> np.ndarray:
        if worst:
            return np.maximum(weight * costs[:, 0], (1 - weight) * costs[:, 1])
        return scalarising.weighted_sum(costs, weight)

    def draw(_: list[Axes], weight: float, apart: float) -> str:
        costs = clinic.unserved(clinic.road(apart), apart)
        picks, best = scores(costs, every[:, None]).argmin(axis=1), scores(costs, weight).argmin()
        along = np.linspace(0, 1, len(costs))
        left.plot(*costs.T, color=colours.tint(colours.GREY, 0.5), linewidth=6)
        left.plot(*costs[picks].T, "o", color=colours.BEST, markersize=3)
        right.plot(every, along[picks], "o", color=colours.BEST, markersize=3)
        if worst:  # a line of equal score is a corner
            with np.errstate(divide="ignore", invalid="ignore"):
                corner = np.fmin(scores(costs, weight)[best] / np.array([weight, 1 - weight]), 200)
            line = np.array([[-200, corner[1]], corner, [corner[0], -200]])
        else:
            line = costs[best] + np.outer([-300, 300], [1 - weight, -weight])
        left.plot(*line.T, "--", color=colours.CHANGED, linewidth=1.2)
        for ax, point in (left, costs[best]), (right, (weight, along[best])):
            ax.plot(*point, "*", color=colours.CHANGED, markersize=14)
        return (
            f"This weight picks the site {along[best] * apart:.1f} km from West and "
            f"{(1 - along[best]) * apart:.1f} km from East. "
            f"It costs ({costs[best, 0]:.0f}, {costs[best, 1]:.0f})."
        )

    return Explorer(
        draw,
        panels,
        alt="A dashed line of equal score touches the front. Beside it, the site for each weight.",
        weight=slider("Weight of West", 0, 1, 0.4, 0.02),
        apart=slider("Villages apart (km)", 3, 14, clinic.APART if worst else 5, 0.5),
    )


class FrontsOnly(ga.Pareto):
    """NSGA-II's ranking without the crowding distance."""

    def scores(self, population: ga.Population, goal: tuple[str, ...]) -> ga.Scores:
        """Only the number of the front."""
        return ga.Scores(np.floor(super().scores(population, goal).values), "min")


def nsga2() -> Explorer:
    """Play a run of NSGA-II, with or without the crowding distance."""
    last, ax = 100, plots.panels(size=(7, 3.8))
    ax.set_yscale("symlog", linthresh=1, linscale=1.2)
    ax.set_yticks([-0.5, 0, 0.5, 1, 2, 4, 8], ["−0.5", "0", "0.5", "1", "2", "4", "8"])
    ax.set_xlim(-0.03, 1.03)
    ax.set(xlabel="First cost", ylabel="Second cost (squeezed above 1)")
    ax.set_title("Grey: the true front. Filled dots: front 0. Rings: the rest")
    true_front = cache(landscapes.Tradeoff.true_front)

    @cache
    def history(problem: landscapes.Tradeoff, crowding: bool, seed: int) -> Any:
        return ga.evolve(
            **problem.task,
            population=30,
            generations=last,
            mutation=ga.Polynomial(eta=5),
            ranking=ga.Pareto() if crowding else FrontsOnly(),
            record=True,
            seed=seed,
        ).history.fitness

    def draw(
        ax: Axes, generation: int, problem: landscapes.Tradeoff, crowding: bool, seed: int
    ) -> str:
        costs = history(problem, crowding, seed)[generation]
        first = ga.front_numbers(costs, "min") == 0
        truth = true_front(problem, 400)
        plots.objectives.found(costs[first], truth, ax)
        ax.set_ylim(truth[:, 1].min() - 0.08, 10)  # only ZDT3 goes below 0
        ax.plot(*costs[~first].T, "o", color=colours.MEAN, fillstyle="none", markersize=4.5)
        return (
            f"{first.sum()} of 30 are in front 0. Their first costs run from "
            f"{costs[first, 0].min():.2f} to {costs[first, 0].max():.2f}."
        )

    return Explorer(
        draw,
        ax,
        alt="Thirty points move down towards a grey curve, the true front, and spread along it.",
        generation=play("Generation", last, 3, interval=120),
        problem=dropdown("Problem", PROBLEMS),
        crowding=checkbox("Crowding distance", True),
        seed=slider("Seed", 1, 20, 14),  # a typical run, with crowding and without
    )


def area() -> Explorer:
    """Choose some of the offers and a reference point, and see the hypervolume."""
    offers = clinic.offers()
    costs = np.array(list(offers.values()))
    ax = plots.objectives.offers(plots.panels(size=(5.2, 4.4)))
    plots.objectives.cost_space(ax, top=208)

    def draw(ax: Axes, chosen: np.ndarray, reference: float) -> str:
        points = costs[chosen == 1]
        plots.objectives.dominated_area(points, (reference, reference), ax)
        ax.plot(*points.T, "o", color=colours.BEST, markersize=8)
        return f"Hypervolume: {ga.hypervolume(points, (reference, reference), 'min'):,.0f}."

    return Explorer(
        draw,
        ax,
        alt="The area between the chosen sites and the reference point is shaded like a staircase.",
        chosen=cells("Sites in the set", [0, 1, 1, 1, 0, 0, 0, 0], names=list(offers)),
        reference=slider("Reference point, both costs", 60, 200, 110, 5),
    )
