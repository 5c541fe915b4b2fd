"""Redraw one figure again and again, quickly.

Most of matplotlib's time goes on making axes, laying them out and drawing their ticks. So we
keep one figure, remember how it looks with no data on it, and draw only the data over that.
"""

from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from io import BytesIO
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.legend import Legend
from matplotlib.text import Text
from PIL import Image

SLACK = 7  # pixels by which labels may grow into the padding around a panel


class Panel:
    """An Axes that can be wiped back to the state it is in now."""

    def __init__(self, ax: Axes) -> None:
        self.ax = ax
        self.fixed = set(ax.get_children())
        texts = (child for child in self.fixed if isinstance(child, Text))
        self.titles = {text: text.get_text() for text in texts if text not in ax.texts}
        self.data_limits = ax.dataLim.frozen()
        self.had_data = ax.has_data()
        self.autoscale = {"autoscalex_on": ax.get_autoscalex_on()}
        self.autoscale["autoscaley_on"] = ax.get_autoscaley_on()

    def added(self) -> list[Artist]:
        """List what has been drawn since the last wipe."""
        return [child for child in self.ax.get_children() if child not in self.fixed]

    def wipe(self) -> None:
        """Remove the last frame, far faster than `Axes.clear`."""
        for artist in self.added():
            artist.remove()
        for title, words in self.titles.items():
            title.set_text(words)
        self.ax.containers.clear()
        self.ax.set_prop_cycle(None)
        self.ax.dataLim.set(self.data_limits.frozen())
        self.ax.ignore_existing_data_limits = not self.had_data
        self.ax.set(**self.autoscale)

    def foreground(self) -> list[Artist]:
        """List what is drawn anew in every frame, lowest first."""
        if self.ax.name == "3d":  # its parts are sorted by depth, so none can be drawn alone
            return [self.ax]
        return sorted([*self.added(), *self.titles], key=lambda artist: artist.get_zorder())

    def legends(self) -> list[Legend]:
        """List the legends that belong to the background."""
        flat = self.ax.name != "3d"
        return [child for child in self.fixed if flat and isinstance(child, Legend)]

    def margin(self) -> float:
        """Measure the labels of the y axis, in pixels."""
        shown = self.ax.axison and self.ax.name != "3d"
        labels = self.ax.yaxis.get_tightbbox() if shown else None
        return 0.0 if labels is None else labels.width

    def scales(self) -> Hashable:
        """Sum up everything that decides how the empty panel looks."""
        ax = self.ax
        if ax.name == "3d":
            return None
        rulers = _ruler(ax.xaxis), _ruler(ax.yaxis)
        return ax.axis(), ax.axison, ax.get_aspect(), ax.get_facecolor(), *rulers


class Frames:
    """A figure whose present contents stay, and on which frames are drawn one at a time."""

    def __init__(self, figure: Any) -> None:
        self.figure = figure
        self.panels = [Panel(ax) for ax in figure.axes]
        self._scales: list[Hashable] | None = None
        self._background = None
        self._legends: list[Any] = []
        self._margins = np.full(len(self.panels), -np.inf)

    def wipe(self) -> None:
        """Remove the last frame."""
        for panel in self.panels:
            panel.wipe()

    def forget_background(self) -> None:
        """Have the next frame drawn in full."""
        self._scales = None

    def render(self) -> None:
        """Draw the frame."""
        if len(self.figure.axes) != len(self.panels):
            raise ValueError("Make colour bars and twin axes once: in draw they would pile up")
        canvas = self.figure.canvas
        foreground = [artist for panel in self.panels for artist in panel.foreground()]
        scales = [panel.scales() for panel in self.panels]
        if scales != self._scales:
            self._scales = None  # in case an interrupt leaves the background half drawn
            self._draw_background(foreground)
            self._scales = scales
        canvas.restore_region(self._background)
        for artist in foreground:
            self.figure.draw_artist(artist)
        for legend in self._legends:  # pasting one back on top is far faster than drawing it
            canvas.restore_region(legend)

    def encode(self, kind: str, **options: Any) -> bytes:
        """Give the frame as an image file of this `kind`."""
        canvas, file = self.figure.canvas, BytesIO()
        picture = Image.frombuffer("RGBA", canvas.get_width_height(), canvas.buffer_rgba())
        picture.convert("RGB").save(file, kind, **options)
        return file.getvalue()

    def _draw_background(self, foreground: list[Artist]) -> None:
        # The panels are laid out for the first frame, and again only if their labels outgrow it.
        margins = np.array([panel.margin() for panel in self.panels])
        if np.any(margins > self._margins + SLACK):
            self.figure.set_layout_engine("constrained")
            self._margins = margins
        with _left_out(foreground):
            self.figure.canvas.draw()
        self.figure.set_layout_engine("none")
        copy = self.figure.canvas.copy_from_bbox
        self._background = copy(self.figure.bbox)
        legends = (legend for panel in self.panels for legend in panel.legends())
        self._legends = [copy(legend.get_window_extent()) for legend in legends]


def _ruler(axis: Any) -> Hashable:
    """Sum up an axis. Automatic ticks are slow to work out, but follow from its limits."""
    ticks = None
    if not (axis.isDefault_majloc and axis.isDefault_majfmt and axis.units is None):
        places = list(axis.get_majorticklocs())
        ticks = tuple(places), tuple(axis.get_major_formatter().format_ticks(places))
    return axis.get_scale(), axis.get_label_text(), ticks


@contextmanager
def _left_out(artists: list[Artist]) -> Iterator[None]:
    """Have matplotlib make room for these artists but not draw them."""
    for artist in artists:
        artist.set_animated(True)
    try:
        yield
    finally:
        for artist in artists:
            artist.set_animated(False)
