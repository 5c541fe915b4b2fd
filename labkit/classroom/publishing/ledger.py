"""Whose grade or comment is that on the platform: ours, or a person's?"""

import html

from labkit.classroom.platforms.base import Column
from labkit.classroom.results.state import State
from labkit.classroom.sheets import number, tidy


class Ledger:
    """Tells our own grades and comments on the platform from those that a person entered.

    For each cell it keeps what may be there by our doing: what the last sheet showed, if that was
    nothing or ours, and whatever has been written for upload since. Only these may be replaced.
    """

    def __init__(self, state: State, column: Column) -> None:
        self._known, self._column = state.replaceable, column

    def _key(self, account: str, part: str) -> str:
        return f"{self._column.identity}/{account}/{part}"

    def known(self, account: str, part: str) -> list[str]:
        """Give all that may be in a cell by our doing, oldest first."""
        return self._known.setdefault(self._key(account, part), [""])

    def shows(self, part: str, there: str, ours: str) -> bool:
        """Tell whether a cell is `ours`, as far as the sheet's decimals can show."""
        shown, meant = number(there), number(ours)
        if part == "comment" or shown is None or meant is None:
            return plain(there) == plain(ours)
        return abs(shown - meant) <= 0.5 * 10**-self._column.decimals + 1e-9

    def allows(self, account: str, part: str, there: str) -> bool:
        """Tell whether what is `there` may be replaced."""
        return any(self.shows(part, there, ours) for ours in self.known(account, part))

    def see(self, account: str, part: str, there: str) -> None:
        """Learn from a new sheet which of the things that may be there is, if any."""
        known = self.known(account, part)
        known[:] = [ours for ours in known if self.shows(part, there, ours)] or known

    def restart(self, account: str, part: str, there: str) -> None:
        """Take what a sheet shows as the one thing that is there, and that may be replaced."""
        self.known(account, part)[:] = [plain(there)]

    def rescale(self, factor: float) -> None:
        """Allow for a new maximum. The platform may have scaled the grades to it, or not."""
        for key, known in self._known.items():
            if key.startswith(f"{self._column.identity}/") and key.endswith("/grade"):
                known += [f"{n * factor:.2f}" for n in map(number, known) if n]

    def offer(self, account: str, part: str, ours: str) -> bool:
        """Record what we want there, and tell whether it has to be sent."""
        known = self.known(account, part)
        known[:] = [*(each for each in known if each != plain(ours)), plain(ours)]
        return len(known) > 1


def plain(cell: str) -> str:
    """Reduce a cell to what survives a platform, which drops line breaks and respells numbers."""
    value = number(cell)
    return "".join(tidy(html.unescape(cell)).split()) if value is None else f"{value:.2f}"
