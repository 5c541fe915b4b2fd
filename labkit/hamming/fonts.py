"""The digits and capital letters drawn for this course, 7 pixels high and 5 wide."""

from importlib.resources import files

from labkit.hamming.glyphs import Glyphs
from labkit.hamming.reading import read_glyphs


def digits() -> Glyphs:
    """Return the glyphs "0" to "9"."""
    return _font("digits.txt")


def letters() -> Glyphs:
    """Return the glyphs "A" to "Z"."""
    return _font("letters.txt")


def _font(name: str) -> Glyphs:
    return read_glyphs(files("labkit.hamming").joinpath(name).read_text(encoding="utf-8"))
