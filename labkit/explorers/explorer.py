"""The explorer: controls above, a picture below, and a drawing function between them."""

from collections.abc import Callable
from html import escape
from time import perf_counter
from typing import Any

import ipywidgets as widgets
import traitlets
from IPython import get_ipython

from labkit import plots
from labkit.explorers.controls import Control
from labkit.explorers.frames import Frames
from labkit.plots.figures import picture_bundle

SLOW = 0.3  # after a frame of this many seconds, say that the next is on its way

_made_by_cell: dict[str, list[tuple[str, "Explorer"]]] = {}


class _Picture(widgets.Image):
    """An Image has no alt text, so its tooltip names it for screen readers instead."""

    # The browser's side of ipywidgets fails on a tooltip unless there is also a description.
    description = traitlets.Unicode("").tag(sync=True)


class Explorer:
    """A picture that follows its controls. Put it last in a cell to display it.

    Each change is drawn before the kernel reads the next, and meanwhile the browser holds
    back all but the newest setting. So a slow picture skips settings and never lags behind.

    Args:
        draw: Called as `draw(ax, **settings)` for each frame, on a wiped figure. It may return
            a sentence to show under the picture. It is fastest when the axes' limits stay put.
        panels: The Axes from `plots.panels`, handed on to `draw`; by default, a single one.
            Whatever is on them already stays in every frame, and costs nothing to redraw.
        alt: What the picture shows, for a reader who cannot see it.
        **controls: A control for each further argument of `draw`.

    >>> from labkit.explorers import slider
    >>> def draw(ax, power):
    ...     ax.plot([x**power for x in range(5)])
    ...     return f"It ends at {4**power}."
    >>> explorer = Explorer(draw, alt="A curve that steepens.", power=slider("Power", 1, 4))
    >>> explorer.set(power=3)
    >>> explorer.caption
    'It ends at 64.'
    """

    def __init__(
        self, draw: Callable[..., Any], panels: Any = None, *, alt: str, **controls: Control
    ) -> None:
        self.draw, self.alt, self.controls = draw, alt, controls
        self.panels = plots.panels() if panels is None else panels
        self.caption = ""
        several = isinstance(self.panels, list | tuple)
        self.figure = (self.panels[0] if several else self.panels).figure
        self._frames = Frames(self.figure)
        self._seconds = 0.0
        self._width = round(self.figure.bbox.width)

        # Without a stated width, the page would stretch the image to fill the cell.
        fit = {"width": f"{self._width}px", "max_width": "100%", "object_fit": "contain"}
        self._image = _Picture(format="jpeg", tooltip=alt, layout=fit)
        self._status = widgets.HTML(layout={"max_width": f"{self._width}px"})
        knobs = widgets.Box([control.widget for control in controls.values()])
        knobs.layout = {"flex_flow": "row wrap", "align_items": "flex-start", "max_width": "920px"}
        self.widget = widgets.VBox([knobs, self._image, self._status])

        self._redraw()
        for control in controls.values():
            control.holder.observe(self._redraw, "value")
        self._replace_earlier_runs()

    @property
    def settings(self) -> dict[str, Any]:
        """The present value of each control."""
        return {name: control.holder.value for name, control in self.controls.items()}

    @property
    def frame(self) -> bytes:
        """The picture that the browser is showing."""
        return bytes(self._image.value)

    @property
    def png(self) -> bytes:
        """The same picture without loss, for the still."""
        return self._frames.encode("png")

    def set(self, **settings: Any) -> None:
        """Move controls as the reader would."""
        for name, value in settings.items():
            self.controls[name].holder.value = value

    def close(self) -> None:
        """Stop following the controls, and free the figure."""
        for control in self.controls.values():
            control.holder.unobserve(self._redraw, "value")
        self._image.close()
        self.widget.close()
        del self.figure, self.panels, self._frames, self.draw  # Jupyter's history still holds us

    def _replace_earlier_runs(self) -> None:
        """Close what this cell made when it last ran: ipywidgets would keep it for ever."""
        request = getattr(get_ipython(), "parent_header", {})
        if cell := request.get("metadata", {}).get("cellId"):
            run = request["header"]["msg_id"]
            made = _made_by_cell.setdefault(cell, [])
            while made and made[0][0] != run:
                made.pop(0)[1].close()
            made.append((run, self))

    def _redraw(self, _change: object = None) -> None:
        if self._seconds > SLOW:
            self._say("<i>Computing…</i>")
        started = perf_counter()
        try:
            self._frames.wipe()
            caption = self.draw(self.panels, **self.settings)
            self._frames.render()
            # At this quality a JPEG looks like the PNG, and takes a quarter of the time to make.
            self._image.value = self._frames.encode("jpeg", quality=95, subsampling=0)
        except BaseException as error:
            # Jupyter sends a callback's traceback to a hidden log, so tell the reader here.
            self._image.layout.visibility = "hidden"
            self._say(f"<b>These settings could not be drawn.</b> {escape(repr(error))}")
            raise
        self._seconds = perf_counter() - started
        self._image.layout.visibility = "visible"
        self.caption = caption if isinstance(caption, str) else ""
        self._say(escape(self.caption))

    def _say(self, html: str) -> None:
        self._status.value = f'<div role="status" style="line-height: 1.5">{html}</div>'

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        """Offer the widget, and a still picture for wherever there is no kernel to drive it."""
        still, metadata = picture_bundle(self.png, self.alt, self._width)
        settings = [words for control in self.controls.values() if (words := control.describe())]
        metadata["explorer"] = {"settings": settings, "caption": self.caption}
        return self.widget._repr_mimebundle_() | still, metadata
