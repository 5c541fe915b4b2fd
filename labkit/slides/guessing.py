"""Guess which settings of an explorer tell most: move the control that the lesson speaks of."""

import re
from collections.abc import Iterator
from itertools import zip_longest
from typing import Any

import numpy as np

from labkit.explorers import Control
from labkit.explorers._kinds import Cells, Choice

MOST_FRAMES = 4


def at_the_end(controls: dict[str, Control]) -> dict[str, Any]:
    """The effect of a setting shows at the end of a run."""
    return {name: control.extremes[-1] for name, control in controls.items() if _plays(control)}


def guessed(
    controls: dict[str, Control], said: str, starts_on_answer: bool
) -> list[dict[str, Any]]:
    """Choose frames by what is `said`. The last stays while the answer is read."""
    changes = _changes(controls, said.lower())
    return changes + [{}] * (starts_on_answer and not at_the_end(controls))


def _changes(controls: dict[str, Control], said: str) -> list[dict[str, Any]]:
    """List settings: along the control that is spoken of most, or a step along each of several."""
    interest = {name: _interest(control, said) for name, control in controls.items()}
    first, *others = sorted(controls, key=lambda name: -interest[name])
    base = at_the_end(controls)
    along_first = [base | {first: value} for value in _stops(controls[first], said)]
    least = 0.5 if len(along_first) > 2 else 0.01 if interest[first] > 1 else 0
    also = [name for name in others if interest[name] >= least and name not in base]
    if not also or _plays(controls[first]):
        return along_first
    steps = [
        [base | {name: value} for value in _moves(controls[name], said)] for name in (first, *also)
    ]
    best_first = [change for turn in zip_longest(*steps) for change in turn if change]
    return [base, *best_first[: MOST_FRAMES - 1][::-1]]


def _plays(control: Control) -> bool:
    return bool(getattr(control, "interval", None))


def _interest(control: Control, said: str) -> float:
    """Score a control by how much of its label, or of its options' names, the lesson uses here."""
    if re.search(r"\bseed\b", control.label, re.I):
        return -1
    stems = [word[:6] for word in re.findall("[a-z]{3,}", control.label.lower()) if word != "the"]
    score = sum(bool(re.search(rf"\b{stem}", said)) for stem in stems) / max(len(stems), 1)
    if isinstance(control, Choice) and control.kind != "box" and not _plays(control):
        others = (text.lower() for text in control.texts if text != control.state()["text"])
        if score or control.kind == "list":  # a number alone may belong to any slider
            score += 0.5 * any(_names(said, text) for text in others if len(text) > 1)
    if not isinstance(
        control, Choice
    ):  # we cannot know which cells or places the reader would pick
        return 0.4 * score
    return score * 0.6 + 0.3 if _plays(control) else score


def _stops(control: Control, said: str) -> Iterator[Any]:
    """Give a control's start, the settings that the lesson names, and its ends, in their order."""
    if isinstance(control, Cells):
        presets = (np.reshape(bits, control.value.shape) for bits in control.presets.values())
        yield from (
            [control.value, *presets][:MOST_FRAMES] if control.presets else _flipped(control.value)
        )
    elif not isinstance(control, Choice):
        yield from [control.value, *control.extremes]
    else:
        last, now = len(control.values) - 1, control.state()["position"]
        named = [n for n, text in enumerate(control.texts) if _names(said, text.lower())]
        spread = [0, last, last // 2] if control.kind == "slider" else range(last + 1)
        wanted = [0, last // 8, last // 3, last] if _plays(control) else [now, *named[:2], *spread]
        chosen = list(dict.fromkeys(wanted))[:MOST_FRAMES]
        yield from (control.values[n] for n in (sorted(chosen) if len(chosen) > 2 else chosen))


def _moves(control: Control, said: str) -> list[Any]:
    """Give those stops that differ from the start, and first the ones that the lesson names."""
    if not isinstance(control, Choice):
        return list(_stops(control, said))[1:]
    texts = {
        id(value): text.lower() for value, text in zip(control.values, control.texts, strict=True)
    }
    moves = [value for value in _stops(control, said) if not np.array_equal(value, control.value)]
    return sorted(moves, key=lambda value: not _names(said, texts[id(value)]))


def _names(said: str, text: str) -> bool:
    return bool(re.search(rf"(?<![\w.,]){re.escape(text)}(?![\w%]|[.,]\d)", said))


def _flipped(bits: Any) -> Iterator[Any]:
    """Give a pattern, and the same after one click, two and three."""
    clicks = np.random.default_rng(1).permutation(bits.size).reshape(bits.shape)
    return (bits ^ (clicks < count) for count in range(MOST_FRAMES))
