"""The explorer: controls above, a picture below, and a drawing function between them."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Any, cast
from uuid import uuid4

import anywidget
import traitlets
from IPython.display import display, update_display

from labkit import place, plots
from labkit.explorers import stills
from labkit.explorers._kinds import Control, Scale
from labkit.explorers.frames import Frames
from labkit.explorers.refinement import Drafts

_made_by_cell: dict[str, list[tuple[str, "Explorer"]]] = {}


class View(anywidget.AnyWidget):
    """The explorer's half in the browser. `view.js` describes what the two halves exchange."""

    _esm = Path(__file__).with_name("view.js").read_text(encoding="utf-8")
    _css = Path(__file__).with_name("view.css").read_text(encoding="utf-8")
    plan = traitlets.Dict().tag(sync=True)
    picture = traitlets.Bytes().tag(sync=True)
    state = traitlets.Dict().tag(sync=True)


class Explorer:
    """A picture that follows its controls. Put it last in a cell to display it.

    While a frame is being drawn, the browser holds back all but the newest setting. So a slow
    picture skips settings and never lags behind. See `refining` for one that is very slow.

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

    view = View

    def __init__(
        self, draw: Callable[..., Any], panels: Any = None, *, alt: str, **controls: Control
    ) -> None:
        self.draw, self.alt, self.controls = draw, alt, controls
        self.panels = plots.panels() if panels is None else panels
        self.caption = ""
        self.frame = b""  # the picture that the browser is showing
        several = isinstance(self.panels, list | tuple)
        self.figure = (self.panels[0] if several else self.panels).figure
        self._frames = Frames(self.figure)
        self._width = round(self.figure.bbox.width)
        self._status = "done"  # or "rough", "stopped" or "failed"
        self._stops = 0  # how often the reader has interrupted it
        self._draw_in_full()

        self._still = f"labkit-still-{uuid4().hex}"
        self._has_still = False
        layouts = [
            {"name": name, "label": control.label, **control.layout()}
            for name, control in controls.items()
        ]
        plan = {"controls": layouts, "alt": alt, "width": self._width, "still": self._still}
        # All in the first message: a busy browser may draw the view before it reads a second.
        self.widget = self.view(plan=plan, picture=self.frame, state=self._state())
        self.widget.on_msg(self._answer)
        self._replace_earlier_runs()

    @property
    def settings(self) -> dict[str, Any]:
        """The present value of each control."""
        return {name: control.value for name, control in self.controls.items()}

    @property
    def described(self) -> list[str]:
        """The present settings in words, such as "Power: 3"."""
        texts = ((control.label, control.state()["text"]) for control in self.controls.values())
        return [f"{label}: {text}" for label, text in texts if text]

    @property
    def png(self) -> bytes:
        """The same picture without loss, for the still."""
        return self._frames.encode("png")

    def set(self, **settings: Any) -> None:
        """Move controls as the reader would, and wait for the full result."""
        for name, value in settings.items():
            self.controls[name].value = value
        try:
            self._draw_in_full()
        finally:
            self._show()

    def magnify(self, factor: float) -> None:
        """Draw the later frames with `factor` times as many pixels each way, as for a slide."""
        self.figure.set_dpi(factor * self.figure.dpi)
        self._frames.forget_background()

    def close(self) -> None:
        """Stop following the controls, and free the figure."""
        self.widget.close()
        del self.figure, self.panels, self._frames, self.draw  # Jupyter's history still holds us

    def _replace_earlier_runs(self) -> None:
        """Close what this cell made when it last ran: ipywidgets would keep it for ever."""
        if running := place.running_cell():
            cell, run = running
            made = _made_by_cell.setdefault(cell, [])
            while made and made[0][0] != run:
                made.pop(0)[1].close()
            made.append((run, self))

    def _answer(self, _view: View, request: dict[str, Any], _buffers: object = None) -> None:
        """Draw one frame for the browser: for its new moves, or else the next refinement."""
        if request.get("resting"):
            self._renew_still()
            return
        notes = []
        try:
            for name, move in request.get("moves", {}).items():
                if isinstance(move, str):
                    notes.append(cast(Scale, self.controls[name]).enter(move))
                else:
                    self.controls[name].move(move)
            # A move that was still waiting when the reader pressed Stop is stopped as well.
            if request.get("stops") == self._stops or self._status == "rough":
                self._draw_frame(self._drafts)
        except KeyboardInterrupt:  # no cell is running, so the status tells the reader
            self._status, self.caption, self._stops = "stopped", "", self._stops + 1
        finally:
            self._show(ticket=request["ticket"], note=" ".join(notes).strip())

    def _draw_in_full(self) -> None:
        self._drafts = Drafts()
        self._draw_frame(nullcontext())

    def _draw_frame(self, drafts: AbstractContextManager[None]) -> None:
        self._status, self.caption = "stopped", ""  # and so it stays, unless we reach the end
        try:
            with drafts:
                self._frames.wipe()
                drawn = self.draw(self.panels, **self.settings)
            self._frames.render()
            # At this quality a JPEG looks like the PNG, and takes a quarter of the time to make.
            self.frame = self._frames.encode("jpeg", quality=95, subsampling=0)
        except Exception as error:
            # Jupyter sends a callback's traceback to a hidden log, so tell the reader here.
            self._status, self.caption = "failed", repr(error)
            raise
        self.caption = self._caption_of(drawn)
        self._status = "rough" if self._drafts.unfinished else "done"

    def _caption_of(self, drawn: Any) -> str:
        return drawn if isinstance(drawn, str) else ""

    def _state(self) -> dict[str, Any]:
        controls = {name: control.state() for name, control in self.controls.items()}
        news = {"status": self._status, "caption": self.caption, "controls": controls}
        return news | {"stops": self._stops}

    def _show(self, **reply: Any) -> None:
        with self.widget.hold_sync():
            self.widget.picture = self.frame
            self.widget.state = self._state() | reply

    def _ipython_display_(self) -> None:
        """Display the widget, and a still picture for whenever no kernel drives it."""
        if self._status != "done":
            self.set()
        live, about = cast(Any, self.widget._repr_mimebundle_())
        display(live | {"text/plain": stills.NO_WIDGETS}, metadata=about, raw=True)
        self._send_still(display)

    def _renew_still(self) -> None:
        """Let the still follow the controls, so that a saved notebook shows where they were."""
        if self._has_still and self._status == "done":
            self._send_still(update_display)

    def _send_still(self, send: Callable[..., Any]) -> None:
        data, about = stills.bundle(
            self.png, self.alt, self._width, self.caption, self.described, self._still
        )
        send(data, metadata=about, raw=True, display_id=self._still)
        self._has_still = True
