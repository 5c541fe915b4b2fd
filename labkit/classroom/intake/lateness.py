"""How late is each attempt? A platform tells only of a student's newest hand-in, whatever it was.

So an attempt is as late as the earliest hand-in that held its notebook. Adding a file, or having
the assignment reopened, makes a later hand-in and changes nothing.
"""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from labkit.classroom.platforms.base import Standing

UNDATED = Standing(submitted=False)  # The work has come, but no sheet has told of it.


def standings_of(sightings: Sequence[tuple[dict[str, float], Standing]]) -> dict[str, Standing]:
    """Date each attempt. A sighting has the attempts in a download, and what the sheet said.

    With each attempt comes its head start: by how many days it is older than that hand-in.
    """
    said: dict[str, list[Standing]] = defaultdict(list)
    brought: dict[str, dict[str, float]] = {}  # by the time of a hand-in, its attempts
    for attempts, standing in sightings:
        is_new = not all(any(each.submitted for each in said[name]) for name in attempts)
        if standing.sent and standing.submitted and is_new:
            brought.setdefault(standing.sent, attempts)
        # A sheet that is older or newer than its download still speaks of its own hand-in.
        for name, head_start in brought.get(standing.sent, attempts).items():
            said[name].append(_earlier(standing, head_start))
        for name in attempts:
            said[name] = said[name] or [UNDATED]
    dated = {name: min(standings, key=_lateness) for name, standings in said.items()}
    extended = [each for standings in said.values() for each in standings if each.extended]
    if extended:
        newest = min(extended, key=_lateness)
        dated = {name: _extended(standing, newest) for name, standing in dated.items()}
    return dated


def _earlier(standing: Standing, days: float) -> Standing:
    left = max(math.ceil(standing.late_by - days), 0)
    if not standing.late_by or left == standing.days_late:
        return standing
    return replace(standing, days_late=left, sent=f"before {standing.sent}")


def _lateness(standing: Standing) -> tuple[int, float]:
    """Put what is known first, and of that the least late."""
    days = math.inf if standing.days_late is None else standing.days_late
    return [True, False, None].index(standing.submitted), days


def _extended(earlier: Standing, later: Standing) -> Standing:
    """Apply an extension to an attempt that had been replaced before it was granted."""
    if earlier.extended or earlier.days_late == 0 or not later.submitted:
        return earlier
    if later.days_late == 0:
        return replace(earlier, days_late=0)
    return replace(earlier, submitted=False)  # The sheet does not say how long the extension is.
