"""Films: explorers in which things move. The browser plays them, so they are smooth.

matplotlib draws what stands still, as in any explorer. What moves is sent once, as `Marks`, and
`film.js` paints it over that picture. For a still, matplotlib paints the same marks at one moment.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import Collection, LineCollection, PolyCollection
from matplotlib.colors import to_hex, to_rgba_array
from numpy.typing import ArrayLike, NDArray

from labkit.explorers._kinds import Control
from labkit.explorers.explorer import Explorer, View

DISC = np.exp(2j * np.pi * np.arange(20) / 20)
STICK = np.array([0, 1])


@dataclass(frozen=True, eq=False)
class Marks:
    """Things of one shape that move on `ax`. A point is a complex number, x + yi.

    Each is the `outline`, multiplied by its `turns` and moved to its `places`. So a turn both
    rotates and stretches. `places`, `turns` and `opacity` are `[step, thing]`, or `[thing]` or one
    number if they do not change. With a `width` in points the outline is a line, or else it is
    filled. With no outline, each thing is the trail that it has left so far.
    """

    ax: Axes
    places: ArrayLike
    outline: ArrayLike | None
    colour: str
    turns: ArrayLike = 1
    opacity: ArrayLike = 1
    width: float = 0

    def tables(self) -> list[NDArray[Any]]:
        """The places, turns and opacities: a column a thing, and one row or a row a step."""
        tables = [np.atleast_2d(table) for table in (self.places, self.turns, self.opacity)]
        things = max(table.shape[1] for table in tables)
        return [np.broadcast_to(table, (len(table), things)) for table in tables]

    def at(self, moment: float) -> Collection:
        """The marks as matplotlib draws them, at a `moment` from 0 (the start) to 1."""
        tables = self.tables()
        steps = [round(moment * (len(table) - 1)) for table in tables]
        places, turns, opacity = (table[step] for table, step in zip(tables, steps, strict=True))
        if self.outline is None:
            points = tables[0][: steps[0] + 1].T
        else:
            points = places[:, None] + turns[:, None] * np.asarray(self.outline)
        shapes = list(np.stack([points.real, points.imag], axis=-1))
        colours = to_rgba_array([self.colour] * len(shapes), np.clip(opacity, 0, 1))
        look: dict[str, Any] = {"transform": self.ax.transData, "clip_box": self.ax.bbox}
        if self.width:
            return LineCollection(shapes, colors=colours, lw=self.width, capstyle="round", **look)
        return PolyCollection(shapes, facecolors=colours, linewidths=0, **look)

    def packed(self) -> dict[str, Any]:
        """The marks as `film.js` reads them."""
        places, turns, opacity = self.tables()
        outline = None if self.outline is None else np.asarray(self.outline, dtype=complex)
        return {
            "panel": _panel(self.ax),
            "things": places.shape[1],
            "places": places.astype("<c8").tobytes(),
            "turns": turns.astype("<c8").tobytes(),
            "opacity": np.clip(opacity, 0, 1).astype("<f4").tobytes(),
            "outline": None if outline is None else [[z.real, z.imag] for z in outline.tolist()],
            "colour": to_hex(self.colour),
            "width": self.width * self.ax.figure.dpi / 72,
        }


@dataclass(frozen=True)
class Scene:
    """What a film's `draw` returns. `still` is the moment, from 0 to 1, that a still shows."""

    caption: str
    marks: Sequence[Marks] = ()
    seconds: float = 4.0
    still: float = 1.0


class FilmView(View):
    """An explorer's half in the browser, with a projector added."""

    _esm = View._esm + Path(__file__).with_name("film.js").read_text(encoding="utf-8")
    _css = View._css + Path(__file__).with_name("film.css").read_text(encoding="utf-8")


class Film(Explorer):
    """An explorer whose `draw` returns a `Scene`, which plays once after each change.

    A `play` control waits for the end of each scene before it takes its next step.

    >>> from labkit.explorers import slider
    >>> def draw(ax, height):
    ...     path = np.linspace(0, 1 + height * 1j, 30)[:, None]
    ...     return Scene("A ball rises.", [Marks(ax, path, 0.05 * DISC, "red")], seconds=2)
    >>> film = Film(draw, alt="A ball moves up a slope.", height=slider("Height", 0.5, 1))
    >>> film.png_at(0) == film.png_at(1)
    False
    """

    view = FilmView

    def __init__(
        self, draw: Callable[..., Scene], panels: Any = None, *, alt: str, **controls: Control
    ) -> None:
        self.scene = Scene("")
        super().__init__(draw, panels, alt=alt, **controls)

    @property
    def png(self) -> bytes:
        """The scene at the moment that it names for its still."""
        return self.png_at(self.scene.still)

    def png_at(self, moment: float) -> bytes:
        """The scene at a `moment` from 0 (the start) to 1 (the end)."""
        self._frames.render()
        for artist in self._artists(moment):
            self.figure.draw_artist(artist)
        return self._frames.encode("png")

    def _artists(self, moment: float) -> Iterator[Collection]:
        for marks in self.scene.marks:
            artist = marks.at(moment)
            artist.set_figure(self.figure)
            yield artist

    def _caption_of(self, drawn: Any) -> str:
        self.scene = drawn
        return self.scene.caption

    def _state(self) -> dict[str, Any]:
        shown = self.scene.marks if self._status in ("done", "rough") else ()
        film = {
            "marks": [marks.packed() for marks in shown],
            "seconds": self.scene.seconds,
            "still": self.scene.still,
            "size": [float(side) for side in self.figure.bbox.size],
            "stage": _panel(self.figure.axes[0]),
        }
        return super()._state() | {"film": film}


def _panel(ax: Axes) -> dict[str, list[float]]:
    """Where a panel lies, in pixels from the picture's top left corner, and its limits."""
    box, height = ax.bbox, ax.figure.bbox.height
    pixels = box.x0, height - box.y1, box.width, box.height
    return {"box": [*map(float, pixels)], "limits": [*map(float, ax.axis())]}
