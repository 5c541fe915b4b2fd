"""Read a text file that somebody typed or saved: glyphs, or a truth table."""

from pathlib import Path


def read_text(path: str | Path, limit: int) -> str:
    """Read UTF-8, stopping one character past `limit` so that the caller can see the excess."""
    try:
        with Path(path).open(encoding="utf-8-sig") as file:
            return file.read(limit + 1)
    except UnicodeDecodeError:
        raise ValueError(
            f'{path} is not UTF-8 text. Save it again as UTF-8; a spreadsheet calls it "CSV UTF-8".'
        ) from None
