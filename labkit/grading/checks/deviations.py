"""Put into words, and into a picture, the plainest way in which a sample differs from its law."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from labkit.grading.checks.chance import distances
from labkit.grading.checks.laws import Law, tally
from labkit.grading.verdicts import Frequencies

_MOST_BARS = 16
#: A view that is this surprising shows a real difference, so it can be the one that is told.
_CLEAR = math.log(1000)


class Words(NamedTuple):
    """What an outcome is, such as "the cut"; what its places are; and names for its values."""

    what: str
    place: str
    names: Mapping[Any, str]

    def name(self, *values: Any) -> str:
        """Write one value, or several."""
        return ", ".join(self.names.get(value) or f"{value:g}" for value in values)


class Deviation(NamedTuple):
    """What was seen. `row` is an outcome that shows it, where a single one can."""

    label: str
    hint: str
    expected: str
    got: str
    picture: Frequencies
    row: int = 0


def deviation(law: Law, rows: np.ndarray, words: Words) -> Deviation:
    """Describe a sample that does not follow its law, by the simplest view that shows it."""
    if rows.shape[1] != len(law.alone):
        raise ValueError(f"outcomes of {rows.shape[1]} places, for a law of {len(law.alone)}")
    impossible = law.impossible(rows)
    if impossible.any():
        row = int(impossible.argmax())
        strange = (law.marks(rows[row : row + 1])[0] * law.alone).sum(axis=1) == 0
        view = _at(law, rows, words, [strange.argmax()]) if strange.any() else None
        return (view or _whole(law, rows, words))._replace(row=row)
    found = law.surprises(rows)
    view_name = next((name for name in found if found[name] > _CLEAR), "whole")
    views = {"alone": _alone, "together": _together, "tallies": _tallies, "whole": _whole}
    return views[view_name](law, rows, words)


def _alone(law: Law, rows: np.ndarray, words: Words) -> Deviation:
    counts = law.marks(rows).sum(axis=0)
    worst = distances(counts, len(rows), law.alone).max(axis=1)
    alike = np.allclose(law.alone, law.alone[0])
    even = distances(counts, len(rows), counts.mean(axis=0) / len(rows)).max() < 2 * _CLEAR
    return _at(law, rows, words, range(len(worst)) if alike and even else [worst.argmax()])


def _at(law: Law, rows: np.ndarray, words: Words, places: Sequence[Any]) -> Deviation:
    """Compare the values at one place, or at all places pooled."""
    everywhere = len(places) == len(law.alone)
    what = words.what if everywhere else f"{words.what} at {words.place} {places[0]}"
    chances = dict(zip(law.values.tolist(), law.alone[places[0]], strict=True))
    counts = Counter(rows[:, list(places)].ravel().tolist())
    keys = sorted({key for key in (*chances, *counts) if chances.get(key) or counts[key]})
    bars = {words.name(key): (chances.get(key, 0), counts[key]) for key in keys}
    return _compared(what, bars)


def _together(law: Law, rows: np.ndarray, words: Words) -> Deviation:
    marks, n, size = law.marks(rows), len(rows), len(law.alone)
    both = np.tensordot(marks, marks, (0, 0))
    worst = distances(both, n, law.together).max(axis=(1, 3)) * (1 - np.eye(size))
    a, b = sorted(np.unravel_index(np.nan_to_num(worst).argmax(), worst.shape))
    bars = {
        words.name(x, y): (law.together[a, i, b, j], both[a, i, b, j])
        for i, x in enumerate(law.values.tolist())
        for j, y in enumerate(law.values.tolist())
        if law.together[a, i, b, j] or both[a, i, b, j]
    }
    pair = f"{words.place}s {a} and {b}"
    seen = _compared(f"the pair at {pair}", bars)
    equal, chance = np.trace(both[a, :, b]), np.trace(law.together[a, :, b])
    hint = f"Each {words.place} on its own has the right chances, but not together with the others."
    if equal / n > chance and distances(equal, n, chance) > _CLEAR:
        hint += (
            f" {words.what.capitalize()} is the same at {pair} in {equal / n:.0%} of calls, not "
            f"{chance:.0%}: they move together"
        )
        hint += ", as when one random draw serves for several." if equal == n else "."
        return seen._replace(label="one-draw-for-all", hint=hint)
    return seen._replace(label="not-independent", hint=f"{hint} {seen.hint}")


def _tallies(law: Law, rows: np.ndarray, words: Words) -> Deviation:
    counts = tally(law.marks(rows))
    at = distances(counts, len(rows), law.tallies).max(axis=1).round(6)[::-1].argmax()
    value = len(counts) - 1 - at
    pairs = enumerate(zip(law.tallies[value], counts[value], strict=True))
    bars = {str(k): (chance, count) for k, (chance, count) in pairs if chance > 1e-3 or count}
    name = words.name(law.values[value].item())
    seen = _compared(f"the number of {words.place}s where {words.what} is {name}", bars)
    hint = f"Each {words.place} on its own has the right chances, but they depend on each other."
    return seen._replace(label="not-independent", hint=f"{hint} {seen.hint}")


def _whole(law: Law, rows: np.ndarray, words: Words) -> Deviation:
    if not law.whole:  # too many outcomes to list, so show the block that goes most wrong
        return _together(law, rows, words)
    counts = Counter(map(tuple, rows.tolist()))
    keys = sorted({*law.whole, *counts})
    whole = words.what if rows.shape[1] == 1 else "the whole result"
    return _compared(whole, {words.name(*k): (law.whole.get(k, 0), counts[k]) for k in keys})


def _compared(what: str, bars: dict[str, tuple[Any, Any]]) -> Deviation:
    """Tell the worst of some outcomes, each with its chance and its count, and draw them all."""
    names, (chances, counts) = list(bars), np.array(list(bars.values()), dtype=float).T
    n = int(counts.sum())
    shares, each = counts / n, distances(counts, n, chances)
    missing = (counts == 0) & (each > _CLEAR)
    at = int(np.where(missing, each, 0).argmax() if missing.any() else each.argmax())
    subject = what[0].upper() + what[1:]
    quoted = [f'"{name}"' if name.strip("-.0123456789") else name for name in names]
    if (chances == 0).any():
        at = int((counts * (chances == 0)).argmax())
        label, hint = "impossible-outcome", f"{subject} is sometimes {quoted[at]}, which cannot be."
    elif shares.max() == 1:
        label, hint = "not-random", f"{subject} is always {quoted[shares.argmax()]}."
    elif missing.any():
        never = " or ".join(np.array(quoted)[missing][:4])
        label, hint = "never-appears", f"{subject} is never {never}."
    else:
        amount = "often" if shares[at] > chances[at] else "seldom"
        label, hint = "wrong-chances", f"{subject} is {quoted[at]} too {amount}."
    shown = np.sort(np.argsort(-each, kind="stable")[:_MOST_BARS])
    title = f"{subject}, counted {n:,} times"
    picture = Frequencies(title, [names[i] for i in shown], chances[shown], shares[shown])
    listed = shown if len(shown) <= 8 else [at]

    def written(figures: np.ndarray) -> str:
        return "; ".join(f"{names[i]}: {100 * figures[i]:.3g}%" for i in listed)

    expected, got = f"{what} to be {written(chances)}", f"{written(shares)} (of {n:,})"
    return Deviation(label, hint, expected, got, picture)
