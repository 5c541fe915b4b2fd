"""What an open lab does around each cell of the student's kernel."""

import sys
from typing import Any

from IPython.core.getipython import get_ipython

from labkit import place
from labkit.grading.running.definitions import Definitions

MAX_LINES = 2000
MAX_CHARACTERS = 200_000
_ENOUGH = (
    "\n[This cell has printed too much, so the rest is hidden. If it does not end, it may be in "
    "an endless loop: {}.]\n"
)


class _Limited:
    """Passes text on to a stream until there is too much of it for a notebook to hold."""

    def __init__(self, stream: Any) -> None:
        self.stream = stream
        self._lines = self._characters = 0

    def __getattr__(self, name: str) -> Any:
        return getattr(self.stream, name)

    def write(self, text: str) -> int:
        if self._lines <= MAX_LINES and self._characters <= MAX_CHARACTERS:
            self.stream.write(text[:MAX_CHARACTERS])
            self._lines += text.count("\n")
            self._characters += len(text)
            if self._lines > MAX_LINES or self._characters > MAX_CHARACTERS:
                self.stream.write(_ENOUGH.format(place.here().interrupt))
        return len(text)


class _Hooks:
    """Notes the answers after each cell, and keeps a cell's printing within bounds."""

    def __init__(self, shell: Any) -> None:
        self.definitions = Definitions({}, {})
        shell.events.register("pre_run_cell", self._before)
        shell.events.register("post_run_cell", self._after)

    def _before(self, info: Any) -> None:
        sys.stdout = _Limited(sys.stdout)

    def _after(self, result: Any) -> None:
        if isinstance(sys.stdout, _Limited):
            sys.stdout = sys.stdout.stream
        self.definitions.note(getattr(getattr(result, "info", None), "raw_cell", "") or "")


_hooks: _Hooks | None = None


def follow(namespace: dict[str, Any], uses: dict[str, tuple[str, ...]]) -> Definitions:
    """Follow the answers in a namespace from cell to cell. Opening a lab again forgets none."""
    global _hooks
    shell = get_ipython()
    if shell is None or shell.user_ns is not namespace:
        return Definitions(namespace, uses)
    _hooks = _hooks or _Hooks(shell)
    if _hooks.definitions.uses != uses:
        _hooks.definitions = Definitions(namespace, uses)
    return _hooks.definitions
