"""What a check tells the reader."""

from dataclasses import dataclass, field
from html import escape
from typing import Literal

Status = Literal["right", "wrong", "unanswered"]
LOOKS = {
    "right": ("✓", "#009E73"),
    "wrong": ("✗", "#D55E00"),
    "unanswered": ("○", "#767676"),
}


@dataclass(frozen=True, repr=False)
class Verdict:
    """What a check found. `details` holds the input, what was expected and what came back."""

    status: Status
    message: str
    details: dict[str, str] = field(default_factory=dict)
    hint: str = ""

    def __repr__(self) -> str:
        lines = [f"{LOOKS[self.status][0]} {self.message}"]
        lines += [f"{name}: {text}" for name, text in self.details.items()]
        return "\n".join([*lines, f"Hint: {self.hint}"] if self.hint else lines)

    def _repr_html_(self) -> str:
        sign, colour = LOOKS[self.status]
        html = f"<b>{sign}</b> {_prose(self.message)}"
        if self.details:
            lines = (
                f"{name + ':':<10}" + text.replace("\n", "\n" + " " * 10)
                for name, text in self.details.items()
            )
            listing = escape("\n".join(lines))
            html += f'<pre style="margin: 6px 0">{listing}</pre>'
        if self.hint:
            html += f"<div><b>Hint:</b> {_prose(self.hint)}</div>"
        return f'<div style="padding: 6px 10px; border-left: 4px solid {colour}">{html}</div>'


UNANSWERED = Verdict(
    "unanswered", "Not answered yet. Replace each `...` with your own code and run the cell again."
)


def _prose(text: str) -> str:
    """Escape `text`, setting what stands between backticks as code."""
    pieces = escape(text).split("`")
    return "".join(f"<code>{piece}</code>" if n % 2 else piece for n, piece in enumerate(pieces))
