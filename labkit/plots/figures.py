"""Make figures in the course's style and show them.

The figures never pass through pyplot, so none appears unasked and none stays in memory.
"""

from base64 import b64encode
from collections.abc import Sequence
from html import escape
from io import BytesIO
from typing import Any

import matplotlib.style
import numpy as np
from IPython.display import display
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

SHARPNESS = 1.5  # image pixels for each pixel of the page


def panels(
    columns: int = 1,
    rows: int = 1,
    *,
    size: tuple[float, float] | None = None,
    widths: Sequence[float] | None = None,
    heights: Sequence[float] | None = None,
    projections: Sequence[str | None] | None = None,
    sharex: bool = False,
    sharey: bool = False,
) -> Any:
    """Make a figure and return its Axes: one alone, or several in a list, row by row.

    `size` is the width and height in inches, `widths` and `heights` are the panels'
    proportions, and `projections` has `None`, "3d" or "polar" for each panel. This also
    switches matplotlib to the course's style, so that whatever you add matches.

    >>> left, right = panels(2)
    >>> left.figure is right.figure
    True
    """
    matplotlib.style.use("labkit.course")
    size = size or (6.4 if columns == 1 else 9.0, 0.8 + 2.6 * rows)
    figure = Figure(figsize=size, layout="constrained")
    FigureCanvasAgg(figure)
    grid = figure.add_gridspec(rows, columns, width_ratios=widths, height_ratios=heights)
    for place in range(rows * columns):
        first = figure.axes[0] if place else None
        figure.add_subplot(
            grid[place],
            projection=projections[place] if projections else None,
            sharex=first if sharex else None,
            sharey=first if sharey else None,
        )
    return figure.axes[0] if rows * columns == 1 else figure.axes


def axes(ax: Axes | None = None, size: tuple[float, float] | None = None) -> Axes:
    """Return `ax`, or the Axes of a new figure of `size` inches if it is `None`."""
    return panels(size=size) if ax is None else ax


def show(picture: Axes | Figure | Sequence[Axes], alt: str) -> None:
    """Display the whole figure that `picture` belongs to.

    `alt` says what the picture shows, for a reader who cannot see it.
    """
    figure = np.ravel(np.array(picture, dtype=object))[0].figure
    png = BytesIO()
    figure.savefig(png, format="png", dpi=SHARPNESS * figure.dpi)
    data, metadata = picture_bundle(png.getvalue(), alt, round(figure.bbox.width))
    display(data, metadata=metadata, raw=True)


def picture_bundle(png: bytes, alt: str, width: int) -> tuple[dict[str, Any], dict[str, Any]]:
    """Pack a picture and its alternative text as the data and metadata of a notebook output."""
    if not alt.strip():
        raise ValueError("alt is empty: say in a sentence what the picture shows")
    encoded = b64encode(png).decode("ascii")
    # JupyterLab gives a picture its alt text only when the picture comes as HTML.
    html = f'<img alt="{escape(alt)}" width="{width}" src="data:image/png;base64,{encoded}">'
    data = {"image/png": encoded, "text/html": html, "text/plain": alt}
    return data, {"image/png": {"alt": alt, "width": width}}
