"""The still picture that stands in for an explorer whenever no kernel drives it.

A displayed explorer is two outputs, the widget and then its still, and a saved notebook keeps
both. Styles choose between them, so this needs no help from the Jupyter server.
"""

from html import escape
from pathlib import Path
from typing import Any

from labkit import place
from labkit.plots.figures import picture_bundle

#: Shown in place of the widget by a page that cannot show any widget, or may not.
NO_WIDGETS = (
    "The controls appear when this cell is run, if Jupyter has the extensions "
    "jupyterlab_widgets and anywidget."
)
_NO_EXTENSION = (
    "The controls cannot appear: this Jupyter lacks the extension <code>anywidget</code> or "
    "<code>jupyterlab_widgets</code>. To add both, whoever installed Jupyter must run "
    "<code>pip install anywidget</code> in Jupyter’s own environment. Then reload this page."
)
# A live widget hides its still (see view.js). The first rule hides what JupyterLab shows in the
# place of a widget that is not live: "Loading widget...", or "model not found". The others put the
# cause in place of the wake line, if the widget has a kernel and JupyterLab could not draw it.
_BROKEN = ".jp-OutputArea-child:has(.jupyter-widgets-error-widget, [data-mime-type$=plain]) + *"
_STYLE = (
    "<style>.jp-OutputArea-child:has(+ * .labkit-still):not(:has(.labkit-explorer))"
    f" {{display: none}} {_BROKEN} .labkit-wake {{display: none}}"
    f" {_BROKEN} .labkit-missing {{display: block !important}}</style>"
)
_WAKE = Path(__file__).with_name("wake.js").read_text(encoding="utf-8")


def wake_line() -> str:
    """Say how to wake an explorer. Its own cell alone would fail without the cells above it."""
    by_hand = "<i>run the cells above it, from the top, and then its own cell.</i>"
    button = place.button("Run the notebook down to here", by_hand, _WAKE)
    return f'<div class="labkit-wake"><i>This explorer is asleep. To wake it:</i> {button}</div>'


def words(caption: str, settings: list[str]) -> str:
    """Say what a still shows, and at which settings."""
    shown = f" <small>({escape('; '.join(settings))})</small>" if settings else ""
    return f"<p>{escape(caption)}{shown}</p>"


def bundle(
    png: bytes, alt: str, width: int, caption: str, settings: list[str], name: str
) -> tuple[dict[str, Any], dict[str, Any]]:
    """Pack the still as a notebook output. Its widget finds it by the class `name`."""
    data, metadata = picture_bundle(png, alt, width)
    missing = f'<p class="labkit-missing" style="display: none"><b>{_NO_EXTENSION}</b></p>'
    inside = wake_line() + missing + data["text/html"] + words(caption, settings)
    data["text/html"] = f'<div class="labkit-still {name}">{_STYLE}{inside}</div>'
    return data, metadata | {"explorer": {"settings": settings, "caption": caption}}
