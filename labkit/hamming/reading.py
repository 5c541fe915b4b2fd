"""Turn whatever holds glyphs (arrays, text, files, images) into ±1 arrays."""

import os
import re
from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from numpy.typing import ArrayLike, NDArray
from PIL import Image

from labkit._text import read_text
from labkit.hamming import text
from labkit.hamming.glyphs import Glyphs
from labkit.hamming.images import dark_pixels
from labkit.hamming.pixels import Pixels, bipolar, describe

Source = ArrayLike | str | PathLike | Image.Image | Glyphs | Sequence[Any] | Mapping[Any, Any]
Shape = tuple[int, int] | None
Named = tuple[ArrayLike, Sequence[object] | None]

IMAGE_SUFFIXES = {".png", ".bmp", ".gif", ".jpg", ".jpeg", ".pbm", ".pgm", ".tif", ".tiff"}
FILE_NAME = re.compile(r"[^\n]*\w\)?\.[A-Za-z]{3,4}")


def read_glyph(source: Source, shape: Shape = None) -> Pixels:
    r"""Read one pattern from a ±1 or 0/1 array, text, a text file or an image.

    Text is a grid of `0 1`, `+1 -1` or `#.`, or CSV; files are Unicode, up to 50 MB. In an
    image, of up to 16 million pixels, dark is ink. `shape` (rows, columns) resizes an image,
    and folds a flat row into a grid. A letter drawn with a thin pen is traced, and loses its
    margins in each direction in which it spans half of the picture or more.

    >>> read_glyph("#.\n##")
    array([[ 1, -1],
           [ 1,  1]])
    """
    content = _open(source, shape)
    if isinstance(content, str):
        blocks = text.parse(content)
        if len(blocks) > 1:
            raise ValueError(
                f"Expected one glyph, but another begins at line {blocks[1].line}. Remove any "
                "blank lines inside it, or use read_glyphs for several."
            )
        content = blocks[0].rows
    pixels = bipolar(content)
    if pixels.ndim == 2 and len(pixels) == 1:
        pixels = pixels[0]
    return _fold(pixels[None], shape)[0]


def read_glyphs(source: Source, shape: Shape = None) -> Glyphs:
    r"""Read several patterns from an array, text, a file, a folder, a list or a dictionary.

    In text, blank lines or names (`A:`) separate grids. Text with neither holds one pattern a
    line, unless `shape` says otherwise. A folder, a list or a dictionary holds one
    pattern an item, in any form that `read_glyph` reads; file names or keys become the names.

    >>> read_glyphs("L:\n#.\n##\n\nT:\n##\n.#").names
    ('L', 'T')
    >>> read_glyphs("1 0 1 1\n1 1 0 1", shape=(2, 2)).pixels.shape
    (2, 2, 2)
    """
    return Glyphs(*read_many(source, shape))


def read_many(source: Source, shape: Shape = None) -> Named:
    """Find the patterns in a source, and their names. An array is passed on without a copy."""
    if isinstance(source, Glyphs):
        return _fold(source.pixels, shape), source.names
    if isinstance(source, Mapping):
        return _read_each(list(source.values()), list(source), shape)
    if isinstance(source, str | PathLike) and _is_folder(source):
        suffixes = IMAGE_SUFFIXES | {".txt", ".csv"}
        files = sorted(Path(source).glob("[!.]*"))
        source = [file for file in files if file.suffix.lower() in suffixes]
    if isinstance(source, list | tuple) and any(map(_needs_reading, source)):
        names = [Path(item).stem if _is_file(item) else i for i, item in enumerate(source)]
        return _read_each(source, names, shape)
    content = _open(source, shape)
    if isinstance(content, str):
        return _from_text(content, shape)
    if _needs_reading(source):  # one image is one pattern
        return [content], [Path(str(source)).stem if _is_file(source) else 0]
    return content if shape is None else _fold(bipolar(content), shape), None


def _from_text(content: str, shape: Shape) -> Named:
    blocks = text.parse(content)
    grids = text.stack(blocks)
    names = [block.name or index for index, block in enumerate(blocks)]
    if grids.shape[1] == 1:  # each block is a single line
        return _fold(grids[:, 0], shape), names
    if len(grids) == 1 and grids.shape[1:] != shape:
        rows = grids[0]
        if shape is not None and rows.shape[1] == shape[1] and len(rows) % shape[0] == 0:
            return rows.reshape(-1, *shape), None  # grids with no gaps between them
        return _fold(rows, shape), None
    return _fold(grids, shape), names


def _read_each(items: Sequence[Source], names: Sequence[object], shape: Shape) -> Named:
    patterns: list[Pixels] = []
    for name, item in zip(names, items, strict=True):
        try:
            patterns.append(read_glyph(item, shape))
        except ValueError as error:
            raise ValueError(f"Pattern {name!r}: {error}") from error
        if patterns[-1].shape != patterns[0].shape:
            raise ValueError(
                f"Pattern {name!r} has {describe(patterns[-1].shape)}, but the first has "
                f"{describe(patterns[0].shape)}. All patterns must be of one size."
            )
    return patterns, names


def _open(source: Any, shape: Shape) -> Any:
    """Replace a file or an image by its content, which is text or an array."""
    if isinstance(source, Image.Image):
        return dark_pixels(source, shape)
    if isinstance(source, list | tuple) and source and all(isinstance(x, str) for x in source):
        return "\n".join(source)
    if not _is_file(source):
        return source
    path = Path(source)
    if path.suffix.lower() in IMAGE_SUFFIXES:
        with Image.open(path) as image:
            return dark_pixels(image, shape)
    return read_text(path, text.MAX_CHARACTERS)


def _fold(patterns: NDArray, shape: Shape) -> NDArray:
    if shape is None or patterns.shape[1:] == tuple(shape):
        return patterns
    if patterns.shape[1:] != (shape[0] * shape[1],):
        raise ValueError(f"Expected {describe(shape)}, but found {describe(patterns.shape[1:])}.")
    return patterns.reshape(-1, *shape)


def _is_file(source: object) -> bool:
    if isinstance(source, str):
        return FILE_NAME.fullmatch(source) is not None
    return isinstance(source, PathLike)


def _is_folder(source: str | PathLike) -> bool:
    # Pixels such as "." or "..." must not be taken for the name of a folder.
    named = isinstance(source, PathLike) or any(map(str.isalpha, source[:1000]))
    return named and os.path.isdir(source)  # noqa: PTH112 - Path.is_dir raises on long text


def _needs_reading(source: object) -> bool:
    if isinstance(source, list | tuple) and source:  # a grid given as a list of text rows
        return isinstance(source[0], str)
    return isinstance(source, str | PathLike | Image.Image)
