"""Read a text file that somebody typed or saved: a roster, marks, towns, glyphs, a truth table."""

import io
import json
from pathlib import Path


def read_text(path: str | Path, limit: int) -> str:
    """Read up to `limit` bytes of Unicode: UTF-8, UTF-16 or UTF-32, with or without a BOM."""
    with Path(path).open("rb") as file:
        data = file.read(limit + 1)
    if len(data) > limit:
        raise ValueError(f"{path} is too large: it is over {limit // 10**6} MB.")
    try:
        return io.TextIOWrapper(io.BytesIO(data), json.detect_encoding(data)).read()
    except UnicodeError:
        # An older code page could only be guessed, and a wrong guess would misspell names.
        raise ValueError(
            f"{path} is not Unicode text, so its letters cannot be read with certainty. "
            "Save it again as UTF-8; in a spreadsheet, save as 'CSV UTF-8'."
        ) from None
