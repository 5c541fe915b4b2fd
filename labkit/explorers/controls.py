"""The controls of an explorer: sliders, lists, a play button and a grid or a map to click."""

from collections.abc import Iterable, Mapping
from math import isclose
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from labkit.explorers._kinds import Cells, Choice, Control, Route, Scale, read_number

FIRST: Any = object()  # "start on the first option"; None may be an option itself
MOST_STOPS = 2000  # a slider has only a few hundred pixels; any other number can be typed

Options = Iterable[Any] | Mapping[str, Any]


def slider(
    label: str, low: float, high: float, value: float | None = None, step: float | None = None
) -> Scale:
    """Make a slider. It gives whole numbers if all the numbers given here are whole."""
    value = min(max(low if value is None else value, low), high)
    stops: list[Any]
    if all(isinstance(number, Integral) for number in (low, high, value, step or 1)):
        stride = int(step or 1) * (1 + int(high - low) // int(step or 1) // MOST_STOPS)
        stops = [*range(int(low), int(high), stride), int(high)]
        return Scale(label, int(value), "slider", [str(stop) for stop in stops], stops)
    step = max(step or (high - low) / 100, (high - low) / MOST_STOPS)
    decimals = max(len(f"{number:.10f}".rstrip("0").partition(".")[2]) for number in (low, step))
    marks = [*np.arange(low, high - step / 2, step), high]
    stops = [round(float(mark), 10) + 0.0 for mark in marks]  # adding 0.0 turns -0.0 into 0.0
    texts = [f"{stop:.{decimals}f}" for stop in stops]
    return Scale(label, float(value), "slider", texts, stops)


def log_slider(label: str, low: float, high: float, value: float | None = None) -> Control:
    """Make a slider whose round values (1, 1.5, 2, 3, 5, 7, 10, ...) span several powers of ten.

    It gives whole numbers if `low` and `high` are whole.
    """
    if not 0 < low < high:
        raise ValueError(f"A log slider needs 0 < low < high, but got {low} and {high}")
    value = low if value is None else value
    powers = range(int(np.floor(np.log10(low))), int(np.log10(high)) + 1)
    marks = [float(f"{digits}e{power}") for power in powers for digits in (1, 1.5, 2, 3, 5, 7)]
    kind = int if isinstance(low, int) and isinstance(high, int) else float
    values = {kind(mark) for mark in (low, high, value, *marks) if low <= mark <= high}
    return steps(label, sorted(values), kind(value))


def steps(label: str, options: Options, value: Any = FIRST, *, between: bool = True) -> Control:
    """Make a slider that stops at the given values, or at named ones: `{"name": value}`.

    If the stops are numbers or percentages, the reader may type any number between the ends.
    With `between=False`, for a `draw` that knows only the stops, there is no field to type in.
    """
    choice = _choice("slider", label, options, value)
    for percent in (False, True) if between else ():
        pairs = zip(choice.texts, choice.values, strict=True)
        if all(_spells(text, option, percent) for text, option in pairs):
            return Scale(label, choice.value, "slider", choice.texts, choice.values, percent)
    return choice


def dropdown(label: str, options: Options, value: Any = FIRST) -> Control:
    """Make a list to choose from: of values, or of named ones, `{"name": value}`."""
    return _choice("list", label, options, value)


def checkbox(label: str, value: bool = False) -> Control:
    """Make a box to tick."""
    return _choice("box", label, {"no": False, "yes": True}, bool(value))


def play(
    label: str, last: int, value: int = 0, *, first: int = 0, step: int = 1, interval: int = 200
) -> Control:
    """Make a slider with a play button, which takes a step every `interval` milliseconds."""
    control = slider(label, first, last, value, step)
    control.interval = interval
    return control


def cells(
    label: str,
    start: ArrayLike,
    *,
    digits: bool = False,
    names: ArrayLike | None = None,
    presets: Mapping[str, ArrayLike] | None = None,
) -> Control:
    """Make a row or grid of cells to click. It gives zeros and ones in the shape of `start`.

    Cells above zero start switched on. `digits` writes 0 or 1 in each cell, `names` makes each a
    tile with its name on it, and each of the `presets` gets a button that loads it.
    """
    first = _bits(start)
    titles = None if names is None else [str(name) for name in np.reshape(names, first.size)]
    loaded = {
        str(name): _bits(bits).reshape(first.size).tolist()
        for name, bits in (presets or {}).items()
    }
    return Cells(label, first, digits, titles, loaded)


def route(label: str, points: ArrayLike, names: Iterable[str]) -> Control:
    """Make a map whose points are clicked one after another. It gives a tuple of their numbers.

    A point whose name is one letter can also be picked by typing that letter.
    """
    places = np.asarray(points, dtype=float) - np.min(points, axis=0)
    return Route(label, (), list(names), (places / (places.max() or 1)).tolist())


def _choice(kind: str, label: str, options: Options, value: Any) -> Choice:
    if isinstance(options, Mapping):
        texts, values = [str(name) for name in options], list(options.values())
    else:
        values = list(options)
        texts = [f"{item:.6g}" if isinstance(item, float) else str(item) for item in values]
    unset = value is FIRST or (value is None and all(option is not None for option in values))
    choice = Choice(label, values[0] if unset else value, kind, texts, values)
    choice.move(choice.state()["position"])  # refuses a value that is not an option
    return choice


def _spells(text: str, value: Any, percent: bool) -> bool:
    """Whether `text` is just the number `value`, written out."""
    if not isinstance(value, Real) or percent != text.endswith("%"):
        return False
    number = read_number(text, isinstance(value, Integral))
    return number is not None and isclose(number / (100 if percent else 1), value, rel_tol=1e-2)


def _bits(pattern: ArrayLike) -> NDArray[np.int64]:
    return (np.asarray(pattern) > 0).astype(np.int64)
