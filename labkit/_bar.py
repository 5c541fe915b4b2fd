"""A progress bar that leaves nothing behind, in a terminal or in a saved notebook.

tqdm's own bar for notebooks is a widget, which a saved notebook reopens as "model not found".
"""

from typing import Any

from labkit import place


def bar(**options: Any) -> Any:
    """Make a `tqdm` with these options. It vanishes when it is closed."""
    from tqdm import tqdm  # slow to import, and short runs never need it

    if place.has_kernel():
        options |= {"file": _Output(), "ncols": 80, "mininterval": 0.25}
    return tqdm(leave=False, **options)


class _Output:
    """A file for tqdm to write to: one output of a cell, which shows the latest line."""

    encoding = "utf-8"

    def __init__(self) -> None:
        self._shown: Any = None

    def write(self, text: str) -> None:
        from IPython.display import display

        line = text.strip()
        data = {"text/plain": line} if line else {}
        if self._shown:
            self._shown.update(data, raw=True)
        elif line:
            self._shown = display(data, raw=True, display_id=True)

    def flush(self) -> None:
        pass
