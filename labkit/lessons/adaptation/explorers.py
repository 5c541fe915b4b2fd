"""Explorers for steps that adapt: a temperature, a step size, differences, and an ellipse."""

from collections.abc import Callable, Generator
from functools import cache
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from labkit import ga, landscapes, plots, strategies, tsp
from labkit.explorers import Explorer, checkbox, dropdown, log_slider, play, refining, slider, steps
from labkit.ga.arguments import Array
from labkit.lessons.adaptation.plots import generation as draw_generation
from labkit.lessons.adaptation.plots import onto, terrain, valley
from labkit.plots import colours
from labkit.plots.experiments import two_digits
from labkit.strategies.covariance import CovarianceSettings, Descent

PLANE = ga.Reals(-5, 5, 2)
ONE_RUN: dict[str, Any] = {"runs": 1, "record": True, "progress": False, "seed": 1}


def cooling() -> Explorer:
    """Anneal a tour at any temperature, which stays or falls."""
    towns, last = tsp.random_towns(40, seed=1), 100
    map_ax, curve_ax = panels = plots.panels(2, size=(9, 3.4), widths=[1, 1.5])
    curve_ax.set(xlim=(0, 100), ylim=(0, 2600), xlabel="Budget spent, %", ylabel="Length")

    @refining
    def walk(temperature: float, cools: bool) -> Generator[ga.History, None, ga.History]:
        final = temperature / 100 if cools else temperature
        terms = {"temperature": temperature, "final_temperature": final, **towns.task, **ONE_RUN}
        yield strategies.anneal(**terms, max_evaluations=300)[0].history
        return strategies.anneal(**terms, max_evaluations=5000)[0].history

    def draw(_: list[Axes], temperature: float, cools: bool, moment: int) -> str:
        history = walk(temperature, cools)
        assert history.populations is not None
        now = (len(history) - 1) * moment // last
        plots.tsp.tour(towns, history.populations[now, 0], ax=map_ax)
        lengths = history.best[: now + 1]
        curve_ax.plot(np.linspace(0, moment, now + 1), lengths, linewidth=1)
        heat = temperature * (0.01 ** (moment / last) if cools else 1)
        return (
            f"At try {now + 1:,} the temperature is {two_digits(heat)}. "
            f"Losses kept so far: {np.sum(np.diff(lengths) > 1e-9):,}."
        )

    return Explorer(
        draw,
        panels,
        alt="A tour of forty towns, beside a curve of its length as the tries go by.",
        temperature=steps("Temperature", [0.0, 1.0, 3.0, 10.0, 30.0, 100.0], 1.0),
        cools=checkbox("Cool to a hundredth"),
        moment=play("Budget spent, %", last, last, interval=60),
    )


def stride() -> Explorer:
    """Climb down a bowl of ten genes, with a step size that is fixed or follows the rule."""
    tries = 800
    ax = plots.panels(size=(8, 3.3))
    ax.plot([], [], color=colours.BEST, label="distance from the optimum")
    ax.plot([], [], color=colours.ORANGE, linestyle="--", label="step size σ")
    ax.set(yscale="log", xlim=(0, tries), ylim=(1e-7, 300), xlabel="Tries")
    ax.set_yticks(10.0 ** np.arange(-6, 3, 2))
    ax.legend(loc="lower left")

    def draw(ax: Axes, sigma: float, rule: bool) -> str:
        place, track = np.full(10, 10**0.5), [(10.0, sigma)]
        for normal in np.random.default_rng(1).normal(size=(tries, 10)):
            distance, child = track[-1][0], place + sigma * normal
            if success := (new := (child @ child) ** 0.5) <= distance:
                place, distance = child, new
            sigma *= (1.3 if success else 1.3**-0.25) if rule else 1
            track.append((distance, sigma))
        distances, sigmas = np.transpose(track)
        ax.plot(distances, color=colours.BEST)
        ax.plot(sigmas, color=colours.ORANGE, linestyle="--")
        return (
            f"The distance is 10 at the start, and {two_digits(distances[-1])} at the end. "
            f"Of the last 400 tries, {np.mean(np.diff(distances)[-400:] < 0):.0%} succeed."
        )

    return Explorer(
        draw,
        ax,
        alt="The distance from the optimum and the step size, over 800 tries.",
        sigma=log_slider("First step size σ", 0.0001, 100.0, 0.003),
        rule=checkbox("One-fifth rule"),
    )


def differences() -> Explorer:
    """Play differential evolution in a valley at any angle, with any crossover rate."""
    last, size = 60, 20
    map_ax, curve_ax = panels = plots.panels(2, size=(9, 3.5), widths=[1, 1.4])
    curve_ax.set(yscale="log", xlim=(0, last), ylim=(1e-12, 1e4), xlabel="Generation")
    curve_ax.set(ylabel="Median cost in the population", yticks=10.0 ** np.arange(-12, 5, 4))

    @cache
    def evolve(degrees: int, rate: float) -> ga.History:
        terms = {"population": size, "rate": rate, "max_evaluations": size * (last + 1), **ONE_RUN}
        runs = strategies.differential_evolution(valley(degrees, 20), PLANE, goal="min", **terms)
        return runs[0].history

    def draw(_: list[Axes], degrees: int, rate: float, generation: int) -> str:
        history = evolve(degrees, rate)
        assert history.populations is not None and history.fitness is not None
        terrain(valley(degrees, 20), ax=map_ax)
        map_ax.plot(*onto(history.populations[generation]), "o", color=colours.BLUE, markersize=4)
        costs = np.median(history.fitness, axis=1)
        curve_ax.plot(costs, color=colours.BEST)
        curve_ax.plot(generation, costs[generation], "o", color=colours.BEST)
        later = f", and {two_digits(costs[-1])} at the end" if generation < last else ""
        now = two_digits(costs[generation])
        return f"The median cost is {now} in generation {generation}{later}."

    return Explorer(
        draw,
        panels,
        alt="Twenty individuals in a narrow valley, beside the curve of their median cost.",
        degrees=slider("Turn the valley, degrees", 0, 90, 0, 5),
        rate=steps("Crossover rate", [0.0, 0.1, 0.3, 0.5, 0.7, 0.9, 1.0], 0.0),
        generation=play("Generation", last, 5),
    )


class Watched(Descent):
    """CMA-ES that notes each generation's ellipse and children, and never restarts."""

    def __init__(self, settings: CovarianceSettings, learns_shape: bool) -> None:
        super().__init__(settings)
        self.learns_shape = learns_shape
        self.frames: list[tuple[Array, Array, Array]] = []

    def step(self, population: ga.Population) -> ga.Population:
        """Note the ellipse from which the children are drawn."""
        centre, scale = (
            self.state["centre"][0, 0],
            self.state["sigma"].item() * self.folding.span[0],
        )
        covariance = scale**2 * self.state["covariance"][0]
        children = self.advance(population)
        self.frames.append((centre, covariance, children.chromosomes[0]))
        return children

    def adapt_shape(self, move: Array, steps: Array, normal: Array) -> None:
        """Without this the ellipse stays a circle."""
        if self.learns_shape:
            super().adapt_shape(move, steps, normal)


def ellipse() -> Explorer:
    """Play CMA-ES on a map, with a close view that follows its ellipse."""
    last, size = 45, 12
    rosenbrock, dips = landscapes.rosenbrock(2), landscapes.rotated(landscapes.rastrigin(2))
    costs: dict[str, Callable[[Array], Array]] = {
        "a turned valley": valley(35),
        "a curved valley": lambda x: rosenbrock(x / 2.5),
        "many dips": dips,
    }

    @cache
    def frames(name: str, sigma: float, learns_shape: bool) -> list[tuple[Array, Array, Array]]:
        terms = {"population": size, "max_evaluations": size * (last + 1), **ONE_RUN}
        wide = ga.Reals(-50, 50, 2)  # so that no bound bends the ellipse
        settings = CovarianceSettings(
            costs[name], wide, goal="min", initial=[-4, 2], first_step=sigma / 100, **terms
        )
        (search := Watched(settings, learns_shape)).run()
        return search.frames

    def draw(panels: list[Axes], name: str, sigma: float, shape: bool, generation: int) -> str:
        past, cost = frames(name, sigma, shape)[:generation], costs[name]
        centre, covariance, _ = now = past[-1]
        short, long = np.linalg.eigvalsh(covariance) ** 0.5
        draw_generation(cost, *now, size // 2, title="The whole map", ax=panels[0])
        trail = onto([frame[0] for frame in past])
        panels[0].plot(*trail, color=colours.RED, linewidth=1)
        draw_generation(cost, *now, size // 2, (centre, 3 * long), "A close view", panels[1])
        return (
            f"The ellipse is {two_digits(4 * long)} long and {two_digits(4 * short)} wide. "
            f"The cost at its centre is {two_digits(float(cost(centre)))}."
        )

    return Explorer(
        draw,
        plots.panels(2, size=(8, 4)),
        alt="An ellipse with twelve children on a map of a valley, and a close view of the same.",
        name=dropdown("Landscape", list(costs)),
        sigma=steps("First step size σ", [0.01, 0.03, 0.1, 0.3, 1.0, 3.0], 0.1),
        shape=checkbox("Learn the shape", True),
        generation=play("Generation", last, 2, first=1, interval=300),
    )
