"""Explorers for lesson 18. Each is given the lesson's own function that makes its runs."""

from collections.abc import Callable
from functools import cache, lru_cache

import numpy as np
from matplotlib.axes import Axes

from labkit import ga, plots
from labkit.explorers import Film, Marks, Scene, play, slider, spot, steps
from labkit.ga.arguments import Array
from labkit.lessons.behaviour import marks
from labkit.lessons.behaviour.explorers import every_generation
from labkit.lessons.start import moths
from labkit.lessons.variety import hedge
from labkit.lessons.variety import plots as variety
from labkit.plots import archives, colours
from labkit.plots import simulations as pictures
from labkit.simulations import cars, tracks

LAST, STRIDE = 800, 20  # generations
FLOWN, DRIVEN = (0, hedge.BEATS * moths.WINGBEAT), (0, 300)  # metres, on the colour bars
_WING = np.array([14, 8 + 3j, 9 + 12j, 1 + 23j, -5 + 14j, -13 + 12j, -13 + 4j, -8 + 1j]) / 100
MOTH = np.append(_WING, _WING[::-1].conj())
FRAME = np.array([0, 1, 1 + 1j, 1j, 0])


def searching(search: Callable[[int], ga.Result]) -> Film:
    """Watch the run that `search(seed)` records, among dots for where earlier moths ended."""

    @lru_cache(10)
    def recorded(seed: int) -> tuple[Array, Array]:
        populations = every_generation(search(seed))
        ends = hedge.ends(populations.reshape(-1, hedge.BEATS))
        return populations, ends.reshape(len(populations), -1, 2)

    def draw(ax: Axes, seed: int, generation: int) -> Scene:
        populations, ends = recorded(seed)
        shown = min(generation, len(populations) - 1)
        variety.dots(ends[:shown], ax)
        nearest = hedge.from_lamp(ends[: shown + 1]).min()
        news = f"The nearest so far has ended {nearest:.1f} metres from the lamp."
        if nearest <= moths.ARRIVED:
            news = "A moth is at the lamp, so the run has ended here."
        places = moths.fly(populations[shown], hedge.TRAP)
        best = [hedge.from_lamp(ends[shown]).argmin()]
        moving = _moths(ax, places, colours.ORANGE, 0.8) + _moths(
            ax, places[best], colours.INK, 1.6
        )
        return Scene(f"Generation {shown}. {news}", moving, seconds=1.6)

    return Film(
        draw,
        variety.garden(plots.panels(size=(7, 4.3))),
        alt="Moths fly through a garden with two hedges. Dots mark where earlier moths ended.",
        generation=play("Generation", LAST, step=STRIDE, interval=50),
        seed=slider("Seed", 1, 10),
    )


def garden_map(grow: Callable[[int], ga.Map]) -> Film:
    """Click a cell of the garden to see its moth fly. `grow(generations)` makes the map."""
    grown = cache(grow)
    layout = grown(0).layout

    def draw(ax: Axes, generations: int, cell: tuple[int, int]) -> Scene:
        found = grown(generations)
        variety.garden(archives.cells(found, FLOWN, ax))
        news, moving = f"{len(found)} cells are filled.", [_frame(ax, layout, cell)]
        if (row := _occupant(found, cell)) is None:
            return Scene(f"{news} No moth has landed in this one.", moving, seconds=0.5)
        metres, places = found.fitness[row], hedge.fly_trips(found.individuals[[row]])
        flown = places[:, : round(metres / moths.WINGBEAT) + 1]
        moving += _moths(ax, flown, colours.INK, 2)
        caption = f"{news} The shortest flight to this one so far is {metres:.1f} metres."
        return Scene(caption, moving, seconds=0.5 + metres / 7)

    ax = plots.panels(size=(7.8, 4.3))
    return Film(
        draw,
        archives.scale(ax, FLOWN, "Metres flown"),
        alt="The garden is divided into cells, each shaded by the length of the shortest flight "
        "to it. One cell is framed, and a line shows the flight of its moth.",
        cell=spot("Cell", layout.cells, (11, 8)),
        generations=steps("Generations", (0, 10, 30, 100, 300, 1000), 10, between=False),
    )


def styles(found: ga.Map) -> Film:
    """Click a cell of a map of drivers, by side of the road and top speed, to see its car."""
    layout = found.layout

    def draw(panels: list[Axes], cell: tuple[int, int]) -> Scene:
        moving = [_frame(panels[0], layout, cell)]
        if (row := _occupant(found, cell)) is None:
            return Scene("No driver has behaved like this.", moving, seconds=0.5)
        drove = cars.drive(found.individuals[row], tracks.CIRCUIT, record=True)
        moving += marks.sensors(panels[1], drove, 0) + marks.fleet(
            panels[1], drove, [0], colours.BEST
        )
        side, speed = found.behaviour[row]
        lane = f"{abs(side):.1f} metres to the {'right' if side > 0 else 'left'}"
        caption = (
            f"It keeps {lane if abs(side) >= 0.05 else 'to the middle'}, and "
            f"reaches {speed:.0f} metres a second. It drives {found.fitness[row]:.0f} metres"
            + (" and crashes." if drove.crashed[0] else ".")
        )
        return Scene(caption, moving, marks.film_seconds(drove))

    grid, field = plots.panels(2, widths=(2, 3), size=(9, 3.5))
    archives.scale(archives.cells(found, DRIVEN, grid), DRIVEN, "Progress (metres)")
    grid.set(xlabel="← left     Side of the road (m)     right →", ylabel="Top speed (m/s)")
    grid.grid(False)
    return Film(
        draw,
        [grid, pictures.track(tracks.CIRCUIT, field)],
        alt="A grid of drivers, by side of the road and top speed, shaded by their progress. "
        "Beside it, the driver of the framed cell drives on the circuit.",
        cell=spot("Cell", layout.cells, tuple(found.cells[found.fitness.argmax()].tolist())),
    )


def _occupant(found: ga.Map, cell: tuple[int, int]) -> int | None:
    rows = np.flatnonzero((found.cells == cell).all(axis=1))
    return int(rows[0]) if len(rows) else None


def _frame(ax: Axes, layout: ga.MapElites, cell: tuple[int, int]) -> Marks:
    width, height = np.subtract(layout.high, layout.low) / layout.cells
    corner = complex(*layout.low) + complex(cell[0] * width, cell[1] * height)
    return Marks(ax, corner, FRAME.real * width + 1j * FRAME.imag * height, colours.RED, width=2.5)


def _moths(ax: Axes, places: Array, colour: str, width: float) -> list[Marks]:
    """Moths and their trails, from `places[moth, wingbeat]`. Each faces as it last flew."""
    beats = np.diff(places, axis=1, prepend=places[:, :1] - 1)
    latest = np.maximum.accumulate(np.arange(places.shape[1]) * (beats != 0), axis=1)
    turns = np.exp(1j * np.angle(np.take_along_axis(beats, latest, axis=1)))
    return [
        Marks(ax, places.T, None, colour, opacity=min(width / 2, 1), width=width),
        Marks(ax, places.T, MOTH, colour, turns.T),
    ]
