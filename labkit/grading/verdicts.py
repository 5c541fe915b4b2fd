"""What checking produces: a verdict for each task, and a report for a notebook."""

from dataclasses import asdict, dataclass, field
from typing import Any, Literal

Status = Literal["passed", "partial", "failed", "not attempted"]


def clip(text: object, limit: int = 600) -> str:
    """Return text that is short enough to show and safe to encode.

    >>> clip("abcdef", 4)
    'abc…'
    """
    whole = str(text)
    short = whole if len(whole) <= limit else whole[: limit - 1] + "…"
    return short.encode("utf-8", "replace").decode("utf-8")


class Mistake(Exception):
    """Raised by a check to fail its task.

    `label` is a short stable name by which a class's mistakes are counted. `hint` names the
    likely cause without giving away the code. `call`, `expected` and `got` show the evidence.
    """

    def __init__(
        self, label: str, hint: str, call: object = "", expected: object = "", got: object = ""
    ) -> None:
        super().__init__(hint)
        self.label = label
        self.hint = hint
        self.call = clip(call)
        self.expected = clip(expected)
        self.got = clip(got)


@dataclass(frozen=True)
class Verdict:
    """The outcome of one task. `risk` bounds the chance that it would fail a correct answer."""

    name: str
    title: str
    score: float
    max_score: float
    status: Status
    mistake: str = ""
    hint: str = ""
    call: str = ""
    expected: str = ""
    got: str = ""
    note: str = ""
    risk: float = 0.0

    @property
    def passed(self) -> bool:
        """Whether the task earned all its points."""
        return self.status == "passed"

    @property
    def details(self) -> list[tuple[str, str]]:
        """The labelled parts of the explanation, without the empty ones."""
        parts = {
            "Input": self.call,
            "Expected": self.expected,
            "Got": self.got,
            "Hint": self.hint,
            "Note": self.note,
        }
        return [(label, text) for label, text in parts.items() if text]

    @property
    def message(self) -> str:
        """The whole explanation as plain text."""
        lines = [f"{label}: {text}" for label, text in self.details]
        return "\n".join([f"{self.status.capitalize()}.", *lines])


@dataclass(frozen=True)
class CellError:
    """An error met while running a notebook. Cells count from 1, text cells included."""

    cell: int
    line: int | None
    message: str

    def __str__(self) -> str:
        line = f", line {self.line}" if self.line else ""
        return f"Cell {self.cell}{line}: {self.message}"


@dataclass(frozen=True)
class Answer:
    """A written answer in Markdown; `text` is empty if the student wrote nothing."""

    title: str
    text: str


@dataclass(frozen=True)
class Report:
    """Everything learnt from one notebook. Any text in it may come from the student."""

    tasks: list[Verdict]
    errors: list[CellError] = field(default_factory=list)
    answers: list[Answer] = field(default_factory=list)
    figures: list[str] = field(default_factory=list)
    printed: str = ""

    @property
    def score(self) -> float:
        """The automatic score; written answers are marked by the instructor."""
        return round(sum(task.score for task in self.tasks), 2)

    @property
    def max_score(self) -> float:
        """The most that the checked tasks can earn."""
        return round(sum(task.max_score for task in self.tasks), 2)

    @property
    def passed(self) -> bool:
        """Whether every checked task passed."""
        return all(task.passed for task in self.tasks)

    def to_dict(self) -> dict[str, Any]:
        """Return the report as data that JSON can hold."""
        return asdict(self)

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> "Report":
        """Rebuild a report from `to_dict`."""
        return cls(
            [Verdict(**task) for task in data["tasks"]],
            [CellError(**error) for error in data["errors"]],
            [Answer(**answer) for answer in data["answers"]],
            data["figures"],
            data["printed"],
        )
