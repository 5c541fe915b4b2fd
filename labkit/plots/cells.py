"""Chromosomes drawn as rows of coloured cells."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PathCollection, PolyCollection
from matplotlib.colors import to_rgba_array
from matplotlib.path import Path
from matplotlib.textpath import TextPath
from matplotlib.transforms import Affine2D
from numpy.typing import ArrayLike, NDArray

from labkit.plots.colours import BLUE, CHANGED, INK
from labkit.plots.figures import axes

MOST_CELLS_WITH_TEXT = 600
CORNERS = np.array([(-0.5, -0.4), (0.5, -0.4), (0.5, 0.4), (-0.5, 0.4)])


def chromosomes(
    rows: ArrayLike,
    labels: Sequence[str] | None = None,
    *,
    colours: Any = BLUE,
    cuts: Sequence[Any] = (),
    highlight: ArrayLike | None = None,
    notes: Sequence[Any] | None = None,
    text: bool | None = None,
    title: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw chromosomes one under another, a cell for each gene. In bits, the ones are dark.

    Args:
        rows: One chromosome, or several in rows. Genes are numbers or short strings.
        labels: A name to the left of each row.
        colours: One colour, one for each row, or one for each gene of each row.
        cuts: Cuts through all rows, as `[3, 7]`, or a list for each row, as `[[3], []]`.
            Cut 3 falls after the third gene.
        highlight: True for each gene to frame, such as `before != after`.
        notes: A remark to the right of each row, such as its fitness.
        text: Whether to write the genes in their cells. By default, when they fit.
        title: The title of the panel.
        ax: Where to draw. By default, on a new figure.
    """
    genes = np.atleast_2d(rows)
    count, length = genes.shape
    gene_width = 0.32 if _are_bits(genes) else 0.6
    ax = axes(ax, (min(9.0, 3.0 + gene_width * length), min(5.0, 0.7 + 0.4 * count)))
    row, column = np.indices(genes.shape).reshape(2, -1)
    centres = np.column_stack([column + 1, row])
    outlines = centres[:, None] + CORNERS
    faces = _faces(genes, colours)
    room = np.array(ax.bbox.size) * 72 / ax.figure.dpi / (length, count)  # of one cell, in points

    if genes.size <= MOST_CELLS_WITH_TEXT:
        ax.add_collection(PolyCollection(outlines, facecolors=faces, edgecolors="white"))
    else:  # one mesh draws far faster than thousands of polygons
        edges = np.arange(length + 1) + 0.5, np.arange(count + 1) - 0.5
        ax.pcolormesh(*edges, faces.reshape(count, length, 4))
    if text or (text is None and genes.size <= MOST_CELLS_WITH_TEXT and room.min() >= 7):
        _write(ax, genes, centres, faces, room)
    if highlight is not None:
        framed = outlines[np.broadcast_to(np.asarray(highlight, bool), genes.shape).ravel()]
        for colour, width in ("white", 5), (CHANGED, 2.5):  # a halo sets the frame off any colour
            frames = PolyCollection(framed, facecolors="none", edgecolors=colour)
            frames.set(linewidth=width * min(1, room.min() / 12), clip_on=False)
            ax.add_collection(frames)
    _cut(ax, cuts, count)
    for number, note in enumerate([] if notes is None else notes):
        place: dict[str, Any] = {"xy": (1, number), "xycoords": ax.get_yaxis_transform()}
        ax.annotate(str(note), xytext=(6, 0), textcoords="offset points", va="center", **place)

    ax.set(xlim=(0.5, length + 0.5), ylim=(count - 0.5, -0.5), frame_on=False, xticks=[])
    ax.set_yticks([] if labels is None else range(count), labels)
    ax.tick_params(length=0)
    ax.grid(False)
    if title is not None:
        ax.set_title(title)
    return ax


def _are_bits(genes: NDArray[Any]) -> bool:
    return genes.dtype.kind in "biu" and bool(np.isin(genes, (0, 1)).all())


def _faces(genes: NDArray[Any], colours: Any) -> NDArray[np.float64]:
    """Give each cell its colour: full for a one, pale for a zero or any other gene."""
    names = np.asarray(colours)
    if names.ndim == 1 and len(genes) > 1:
        names = names[:, None]
    palette, which = np.unique(names, return_inverse=True)
    full = to_rgba_array(list(palette))[np.broadcast_to(which.reshape(names.shape), genes.shape)]
    strength = np.where(genes, 1.0, 0.18)[..., None] if _are_bits(genes) else 0.3
    return (1 - strength * (1 - full)).reshape(-1, 4)


def _write(
    ax: Axes, genes: NDArray[Any], centres: NDArray[Any], faces: NDArray[Any], room: NDArray[Any]
) -> None:
    """Write all genes as one collection of outlines: a Text for each would slow a slider."""
    shown = genes.astype(int) if genes.dtype == bool else genes
    words = [f"{gene:.3g}" if isinstance(gene, float) else str(gene) for gene in shown.flat]
    size = min(10.5, 0.85 * room[1], 1.15 * room[0] / max(1, *map(len, words)))
    brightness = faces[:, :3] @ (0.3, 0.6, 0.1)
    writing = PathCollection(
        [_outline(word) for word in words],
        offsets=centres,
        offset_transform=ax.transData,
        transform=Affine2D().scale(size / 72) + ax.figure.dpi_scale_trans,
        facecolors=np.where(brightness < 0.5, "white", INK).tolist(),
        linewidths=0,
        snap=False,
    )
    ax.add_collection(writing, autolim=False)


@lru_cache(maxsize=4096)
def _outline(word: str) -> Path:
    """Return the outline of `word`, one unit high and centred on the origin."""
    if not word.strip():
        return Path(np.empty((0, 2)))
    path = TextPath((0, 0), word, size=1)
    x = np.asarray(path.vertices)[np.asarray(path.codes) != Path.CLOSEPOLY, 0]
    return path.transformed(Affine2D().translate(-(x.min() + x.max()) / 2, -0.36))


def _cut(ax: Axes, cuts: Sequence[Any], count: int) -> None:
    by_row = cuts if len(cuts) and np.ndim(cuts[0]) else [cuts] * count
    lines = [
        [(cut + 0.5, row - 0.5), (cut + 0.5, row + 0.5)]
        for row, places in enumerate(by_row)
        for cut in places
    ]
    if lines:
        ax.add_collection(LineCollection(lines, colors=INK, linewidths=2.5, zorder=3))
