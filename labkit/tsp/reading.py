"""Towns from a file, in either of the two forms."""

from pathlib import Path

from labkit._text import read_text
from labkit.tsp import spreadsheets, tsplib
from labkit.tsp.towns import Towns

MOST_BYTES = 20_000_000


def read(path: str | Path) -> Towns:
    """Read towns from a TSPLIB file or a CSV file. What is in it decides which it is.

    A TSPLIB file is measured as it says, with TSPLIB's rounding. A CSV file has one town a line.
    Its columns are headed `x` and `y`, or `latitude` and `longitude` for kilometres over the
    globe, and may have a `name` beside them. Two columns with no headings are x and y.
    The limits are 5,000 towns and 20 MB.
    """
    text = read_text(path, MOST_BYTES)
    try:
        return tsplib.parse(text) if tsplib.SIGN.search(text) else spreadsheets.parse(text)
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None
