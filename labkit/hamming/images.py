"""Glyphs as pictures: dark is ink, and light or transparent is paper."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps

from labkit.hamming.glyphs import MAX_PIXELS


def dark_pixels(image: Image.Image, shape: tuple[int, int] | None) -> NDArray[np.bool_]:
    """Return True for each dark pixel, after resizing to `shape` if that is given."""
    if image.width * image.height > MAX_PIXELS:
        raise ValueError(f"An image may have at most {MAX_PIXELS:,} pixels, not {image.size}.")
    image = ImageOps.exif_transpose(image)
    if image.has_transparency_data:
        paper = Image.new("RGBA", image.size, "white")
        image = Image.alpha_composite(paper, image.convert("RGBA"))
    grey = image.convert("F")
    darkest, lightest = np.asarray(grey).min(), np.asarray(grey).max()
    # Halfway between this picture's own extremes, so that pencil on grey paper works too.
    threshold = (darkest + lightest) / 2 if darkest < lightest else 128
    if shape is not None:
        grey = grey.resize((shape[1], shape[0]), Image.Resampling.BOX)
    return np.asarray(grey) < threshold
