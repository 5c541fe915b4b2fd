"""Verdicts as a notebook and a terminal show them."""

import html
import re
from collections.abc import Sequence
from dataclasses import dataclass

from labkit.grading.reports import Report
from labkit.grading.verdicts import Frequencies, Verdict

# A sign and a word go with each colour, and the tints suit light and dark themes alike.
_LOOKS = {
    "passed": ("✓", "Passed", "#009e73"),
    "partial": ("◐", "Partly right", "#e69f00"),
    "failed": ("✗", "Not right yet", "#d55e00"),
    "not attempted": ("○", "Not attempted", "#888888"),
    "not judged": ("?", "Not judged", "#0072b2"),
}
_CELL = "text-align:left;vertical-align:top;padding:2px 14px 2px 0"


@dataclass(frozen=True, repr=False)
class Box:
    """Something to display, as text and as HTML."""

    text: str
    html: str

    def __repr__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        return self.html


class ShownVerdict(Verdict):
    """A verdict that shows itself as the last line of a cell."""

    def __repr__(self) -> str:
        return verdict_box(self).text

    def _repr_html_(self) -> str:
        return verdict_box(self).html


def prose(text: str) -> str:
    """Turn a hint into HTML. All of it stays text, and what is between backticks is set as code."""
    return re.sub(r"`([^`]+)`", r"<code>\1</code>", html.escape(text)).replace("\n", "<br>")


def _box(colour: str, heading: str, body: str) -> str:
    return (
        f'<div class="tex2jax_ignore mathjax_ignore" style="border-left:4px solid {colour};'
        f'background:{colour}1a;padding:8px 12px;margin:2px 0;max-width:60em;line-height:1.5">'
        f"<b>{prose(heading)}</b>{body}</div>"
    )


def _grid(rows: list[list[str]], columns: str) -> str:
    cells = "".join(f'<div style="{_CELL}">{cell}</div>' for row in rows for cell in row)
    return f'<div style="display:grid;grid-template-columns:{columns}">{cells}</div>'


def _points(item: Verdict | Report) -> str:
    if item.score is None:
        return "no score"
    return f"{item.score:g} of {item.max_score:g} points"


def verdict_box(verdict: Verdict, ways_to_debug: str = "") -> Box:
    """Show one verdict with its input, what was expected, what came back and the hint."""
    words = _LOOKS[verdict.status][1]
    usual = words
    if verdict.title:
        usual = f"{verdict.title}: {words.lower()}"
        usual += f", {_points(verdict)}" if verdict.status != "not judged" else ""
    details = [*verdict.details, *[("Debug", ways_to_debug)] * bool(ways_to_debug)]
    return status_box(verdict.status, verdict.headline or usual, details, verdict.picture)


def status_box(
    status: str,
    headline: str,
    details: Sequence[tuple[str, str]],
    picture: Frequencies | None = None,
) -> Box:
    """Show a headline with the sign and colour of a task's `status`, and labelled details."""
    sign, _, colour = _LOOKS[status]
    heading = f"{sign} {headline}"
    fixed = (
        "font-family:var(--jp-code-font-family,monospace);white-space:pre-wrap;"
        "display:block;max-height:9em;overflow-y:auto"  # a long input must not bury the hint
    )
    rows = [
        [
            label,
            prose(text)
            if label in ("Hint", "Note", "Debug")
            else f'<span style="{fixed};overflow-wrap:anywhere">{html.escape(text)}</span>',
        ]
        for label, text in details
    ]
    if picture:
        bars = frequencies_box(picture)
        rows, details = [*rows, ["Counts", bars.html]], [*details, ("Counts", bars.text)]
    indent = "\n" + " " * 14
    lines = [f"    {label + ':':10}" + text.replace("\n", indent) for label, text in details]
    return Box("\n".join([heading, *lines]), _box(colour, heading, _grid(rows, "auto 1fr")))


def frequencies_box(picture: Frequencies) -> Box:
    """Draw each outcome's expected share as a pale bar, with the observed share right under it."""
    longest = max([*picture.expected, *picture.observed, 1e-9])
    digits = 1 if longest >= 0.02 else 3

    def bar(share: float, colour: str, word: str) -> str:
        size = f"display:inline-block;height:0.7em;width:{18 * share / longest + 0.1:.2f}em"
        label = f"{share:.{digits}%} {word}"
        return (
            f'<div style="white-space:nowrap;line-height:1.1;font-size:90%">'
            f'<span style="{size};background:{colour}"></span> {label}</div>'
        )

    shares = list(zip(picture.outcomes, picture.expected, picture.observed, strict=True))
    rows = [
        [html.escape(outcome), bar(right, "#999999", "expected") + bar(seen, "#0072b2", "yours")]
        for outcome, right, seen in shares
    ]
    lines = [
        f"{o}: {right:.{digits}%} expected, {seen:.{digits}%} yours" for o, right, seen in shares
    ]
    return Box("\n".join([picture.title, *lines]), prose(picture.title) + _grid(rows, "auto 1fr"))


def summary_box(subject: str, report: Report) -> Box:
    """Show the score of `subject`, task by task."""
    heading = f"{subject}: {_points(report)}"
    rows = [
        [f"{_LOOKS[task.status][0]} {task.title}", _LOOKS[task.status][1], _points(task)]
        for task in report.tasks
    ]
    colour = _LOOKS["passed" if report.passed else "not attempted"][2]
    grid = _grid([list(map(html.escape, row)) for row in rows], "auto auto 1fr")
    return Box("\n".join([heading, *map(", ".join, rows)]), _box(colour, heading, grid))


def notice_box(heading: str, lines: list[str], good: bool = False) -> Box:
    """Show a warning, or a reassurance if it is `good`."""
    body = "".join(f"<div>{prose(line)}</div>" for line in lines)
    colour = _LOOKS["passed" if good else "partial"][2]
    return Box("\n".join([heading, *lines]), _box(colour, heading, body))
