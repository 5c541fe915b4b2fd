"""Small charts in black and white, on a grid from which every value can be read exactly.

They are written straight as SVG, because a class needs hundreds, each with its own numbers.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from labkit.questions.problems import Picture
from labkit.questions.writing import number, point

WIDTH, HEIGHT = 480, 250
LEFT, RIGHT, TOP, BOTTOM = 56, 462, 28, 208
_LOOKS = (("none", "black"), ("6 4", "white"))  # the dashes of a curve, and the fill of its dots
Point = Sequence[float]


class Axis(NamedTuple):
    """A title, and the values that get a line of the grid."""

    title: str
    ticks: Sequence[float]

    def place(self, value: float, start: int, end: int) -> float:
        """Say where a value lies on the page."""
        share = (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])
        return round(start + share * (end - start), 1)


def curves(lines: Mapping[str, Sequence[Point]], across: Axis, up: Axis) -> Picture:
    """Draw one or two named curves, with a dot at each point."""
    marks = []
    for at, ((name, points), (dashes, fill)) in enumerate(zip(lines.items(), _LOOKS, strict=False)):
        key = LEFT + 215 * at
        for path in [_placed(each, across, up) for each in points], [(key, 10), (key + 30, 10)]:
            corners = " ".join(f"{x},{y}" for x, y in path)
            look = f'fill="none" stroke="black" stroke-width="1.5" stroke-dasharray="{dashes}"'
            marks += [
                f'<polyline points="{corners}" {look}/>',
                *(_dot(x, y, fill) for x, y in path),
            ]
        marks.append(_words(key + 40, 14, name, "start"))
    told = (f"{name}: {', '.join(map(point, points))}" for name, points in lines.items())
    return _framed(marks, across, up, ". ".join(told))


def scatter(points: Mapping[str, Point], across: Axis, up: Axis) -> Picture:
    """Draw named points."""
    marks = []
    for name, each in points.items():
        x, y = _placed(each, across, up)
        marks += [_dot(x, y, "black"), _words(x + 6, y - 4, name, "start")]
    return _framed(
        marks, across, up, ", ".join(f"{name} {point(xy)}" for name, xy in points.items())
    )


def _framed(marks: list[str], across: Axis, up: Axis, told: str) -> Picture:
    grid, labels = "", []
    for tick in across.ticks:
        x = across.place(tick, LEFT, RIGHT)
        grid += f"M{x} {TOP}V{BOTTOM}"
        labels.append(_words(x, BOTTOM + 16, number(tick)))
    for tick in up.ticks:
        y = up.place(tick, BOTTOM, TOP)
        grid += f"M{LEFT} {y}H{RIGHT}"
        labels.append(_words(LEFT - 8, y + 4, number(tick), "end"))
    svg = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{HEIGHT}" '
        f'viewBox="0 0 {WIDTH} {HEIGHT}" font-family="sans-serif" font-size="12">'
        f'<rect width="100%" height="100%" fill="white"/>'
        f'<path d="{grid}" stroke="#aaa" stroke-width=".7"/>{"".join(labels + marks)}'
        f"{_words((LEFT + RIGHT) / 2, HEIGHT - 8, across.title)}"
        f'<g transform="rotate(-90)">{_words(-(TOP + BOTTOM) / 2, 14, up.title)}</g></svg>'
    )
    return Picture(svg, f"A plot with the points ({across.title}, {up.title}). {told}.")


def _placed(xy: Point, across: Axis, up: Axis) -> tuple[float, float]:
    return across.place(xy[0], LEFT, RIGHT), up.place(xy[1], BOTTOM, TOP)


def _dot(x: float, y: float, fill: str) -> str:
    return f'<circle cx="{x}" cy="{y}" r="3.2" fill="{fill}" stroke="black"/>'


def _words(x: float, y: float, text: str, anchor: str = "middle") -> str:
    return f'<text x="{x:g}" y="{y:g}" text-anchor="{anchor}">{text}</text>'
