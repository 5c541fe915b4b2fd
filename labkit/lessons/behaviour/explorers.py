"""Explorers for lesson 17. `train(fitness, seed)` is the lesson's own GA, which records its run."""

from collections.abc import Callable, Mapping
from functools import cache, lru_cache, wraps
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from labkit import ga, plots
from labkit.explorers import Control, Film, Scene, dropdown, play, sketch, slider, steps
from labkit.explorers.pointing import Line
from labkit.ga.arguments import Array
from labkit.lessons.behaviour import marks
from labkit.plots import colours
from labkit.plots import simulations as pictures
from labkit.simulations import cars, pole, tracks

Train = Callable[[Callable[[Array], Array], int], ga.Result]

CAR_INPUTS = ("far left", "left", "ahead", "right", "far right", "speed")
POLE_INPUTS = ("place", "speed", "sine", "cosine", "turning")
REWARDS = {
    "Metres along the track": "progress",
    "Seconds without a crash": "seconds",
    "Times across the start line": "crossings",
}


def swinging(run: ga.Result) -> Film:
    """Watch each generation of a recorded run try to swing its poles up."""
    populations = every_generation(run)

    def draw(panels: list[Axes], generation: int) -> Scene:
        weights = populations[generation]
        swung = pole.swing_up(weights, record=True)
        assert swung.states is not None and swung.neurons is not None
        best = int(swung.height.argmax())
        moving = [
            *marks.poles(panels[0], swung.states[::2], colours.ORANGE, 0.18),
            *marks.poles(panels[0], swung.states[::2, [best]], colours.BEST, 1),
            *marks.network(panels[1], pole.SWINGER, weights[best], swung.neurons[::2, best]),
        ]
        caption = (
            f"Generation {generation}. Best mean height: {swung.height[best]:.2f}. "
            f"Carts that leave the rail: {np.sum(~swung.on_rail)} of {len(weights)}."
        )
        return Scene(caption, moving, pole.SWING_STEPS * pole.TICK, still=0.3)

    rail, brain = plots.panels(2, widths=(5, 2), size=(9, 3.1))
    return Film(
        draw,
        [pictures.rail(rail), marks.network_panel(brain, pole.SWINGER, POLE_INPUTS, ["push"])],
        alt="A population of carts swings its poles on one rail. Beside them, the neurons of the "
        "best one's network light up.",
        generation=play("Generation", run.generations, step=4, interval=50),
    )


def driving(train: Train, generations: int = 30) -> Film:
    """Draw a track, and watch a population learn to drive on it."""

    @lru_cache(20)
    def trained(road: tracks.Track, seed: int) -> Array:
        return every_generation(train(lambda weights: cars.drive(weights, road).progress, seed))

    @_on_a_drawn_track
    def draw(panels: list[Axes], road: tracks.Track, seed: int, generation: int) -> Scene:
        populations = trained(road, seed)
        generation = min(generation, len(populations) - 1)
        return _race(panels, populations[generation], road, "progress", generation)

    return Film(
        draw,
        _field_and_network(),
        alt="Fifty cars drive on a winding track, and many crash. The best has five sensor rays. "
        "Beside the track, the neurons of its network light up.",
        line=_drawing(Circuit=tracks.CIRCUIT, Oval=tracks.OVAL, Eight=tracks.EIGHT),
        generation=play("Generation", generations, interval=50),
        seed=slider("Seed", 1, 10),
    )


def rewards(train: Train) -> Film:
    """Choose what the cars are rewarded for, and watch the last generation."""

    @cache
    def trained(measure: str, seed: int) -> ga.Result:
        return train(lambda weights: getattr(cars.drive(weights, tracks.CIRCUIT), measure), seed)

    def draw(panels: list[Axes], measure: str, seed: int) -> Scene:
        run = trained(measure, seed)
        return _race(panels, run.population, tracks.CIRCUIT, measure, run.generations)

    panels = _field_and_network()
    pictures.track(tracks.CIRCUIT, panels[0])
    return Film(
        draw,
        panels,
        alt="The last generation of cars on the circuit, bred for the chosen reward.",
        measure=dropdown("Reward", REWARDS),
        seed=slider("Seed", 1, 10),
    )


def again_and_again(driver: ArrayLike, noise: float) -> Film:
    """Let one network drive the circuit 50 times, with sensors that are a little wrong."""

    def draw(ax: Axes, noise: float) -> Scene:
        copies, rng = np.tile(driver, (50, 1)), np.random.default_rng(1)
        drove = cars.drive(copies, tracks.CIRCUIT, noise=noise, rng=rng, record=True)
        metres = drove.progress
        caption = (
            f"{drove.crashed.sum()} of the 50 drives end in a crash. Progress: from "
            f"{metres.min():.0f} to {metres.max():.0f} metres, and {metres.mean():.0f} on average."
        )
        moving = marks.fleet(ax, drove, slice(None), colours.BEST, faint=True)
        return Scene(caption, moving, marks.film_seconds(drove), still=0.9)

    return Film(
        draw,
        pictures.track(tracks.CIRCUIT),
        alt="Fifty copies of one car drive the circuit. Their paths spread out, and some crash.",
        noise=steps("Noise (metres)", sorted({0, 0.5, 1, 1.5, 2, 3, noise}), noise),
    )


def _fate(progress: float, crashed: bool) -> str:
    if progress < 0.5:  # a car that turns round gets less than 0
        return "crashes without getting anywhere" if crashed else "gets nowhere"
    return f"{'crashes after' if crashed else 'drives'} {_metres(progress)}"


def _metres(distance: float) -> str:
    return "1 metre" if round(distance) == 1 else f"{distance:.0f} metres"


def trial(drivers: Mapping[str, ArrayLike], **roads: tracks.Track) -> Film:
    """Put up to four named drivers on one of the `roads`, or on one that the reader draws."""
    paints = dict(zip(drivers, colours.CYCLE[:2] + colours.CYCLE[4:8:2], strict=False))

    @_on_a_drawn_track
    def draw(panels: list[Axes], road: tracks.Track) -> Scene:
        drove = cars.drive(np.array([drivers[name] for name in paints]), road, record=True)
        moving, news = [], []
        for car, (name, colour) in enumerate(paints.items()):
            moving += marks.fleet(panels[0], drove, [car], colour)
            news.append(f"{name}: {_fate(drove.progress[car], drove.crashed[car])}.")
        return Scene(" ".join(news), moving, marks.film_seconds(drove), still=0.5)

    ax = pictures.field(plots.panels(size=(6.8, 4.4)))
    for name, colour in paints.items():
        ax.plot([], [], color=colour, label=name)
    ax.legend(loc="upper center", bbox_to_anchor=(0.5, 0), ncols=len(paints))
    return Film(
        draw,
        [ax],
        alt="Cars with different networks drive on one track, each in its own colour.",
        line=_drawing(**roads),
    )


def _race(
    panels: list[Axes], weights: Array, road: tracks.Track, measure: str, generation: int
) -> Scene:
    drove = cars.drive(weights, road, record=True)
    assert drove.neurons is not None
    best = int(getattr(drove, measure).argmax())
    signals = drove.neurons[: marks.steps_to_show(drove), best]
    moving = [
        *marks.fleet(panels[0], drove, slice(None), colours.ORANGE, faint=True),
        *marks.sensors(panels[0], drove, best),
        *marks.fleet(panels[0], drove, [best], colours.BEST),
        *marks.network(panels[1], cars.POLICY, weights[best], signals),
    ]
    score = {
        "progress": "",
        "seconds": f"lasts {drove.seconds[best]:.0f} seconds and ",
        "crossings": f"crosses the start line {drove.crossings[best]:.0f} times and ",
    }[measure]
    caption = (
        f"Generation {generation}: the best car {score}gets "
        f"{_metres(max(drove.progress[best], 0))} along the track. "
        f"A lap is {road.length:.0f} metres. Crashes: {drove.crashed.sum()} of {len(weights)}."
    )
    return Scene(caption, moving, marks.film_seconds(drove), still=0.55)


def _drawing(**roads: tracks.Track) -> Control:
    return sketch("Track", {name.replace("_", " "): road.points for name, road in roads.items()})


def _on_a_drawn_track(draw: Callable[..., Scene]) -> Callable[..., Scene]:
    """Turn the reader's line into a track and draw it, or say why it cannot be one."""

    @wraps(draw)
    def from_line(panels: list[Axes], line: Line, **settings: Any) -> Scene:
        try:
            road = _track(line)
        except ValueError as refusal:
            panels[0].plot(*np.transpose(line), color=colours.GREY)
            return Scene(f"{refusal} The field is 100 metres wide. Please draw another loop.")
        pictures.track(road, panels[0])
        return draw(panels, road, **settings)

    return from_line


@lru_cache(20)
def _track(line: Line) -> tracks.Track:
    road = tracks.Track(line)
    along_each_side = (road.centre[:, None] * np.exp(1j * np.linspace(0, np.pi, 36))).real
    if np.ptp(along_each_side, axis=0).min() < tracks.ROAD:
        raise ValueError("This is a line, with no room for a way back.")
    return road


def _field_and_network() -> list[Axes]:
    field, brain = plots.panels(2, widths=(5, 2), size=(9, 4))
    outputs = ["wheel", "pedal"]
    return [pictures.field(field), marks.network_panel(brain, cars.POLICY, CAR_INPUTS, outputs)]


def every_generation(run: ga.Result) -> Array:
    """The populations of a recorded run."""
    if run.history.populations is None:
        raise ValueError("A film needs every generation: make the run with record=True.")
    return run.history.populations
