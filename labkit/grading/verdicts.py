"""What checking one answer produces: a verdict. Labs and the lessons' exercises share it."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

Status = Literal["passed", "partial", "failed", "not attempted", "not judged"]
#: The labels of mistakes that were seen, but whose cause was not found.
VAGUE = {"wrong-value", "wrong-shape", "wrong-chances", "unreadable-result"}


def clip(text: object, limit: int = 600) -> str:
    """Return text that is short enough to show and safe to encode.

    >>> clip("abcdef", 4)
    'abc…'
    """
    whole = str(text)
    short = whole if len(whole) <= limit else whole[: limit - 1] + "…"
    return short.encode("utf-8", "replace").decode("utf-8")


@dataclass(frozen=True)
class Frequencies:
    """A picture for a failed random operator: each outcome's expected and observed share, 0 to 1.

    `title` says what was counted, such as "How often each position won, in 2,000 spins".
    """

    title: str
    outcomes: Sequence[str]
    expected: Sequence[float]
    observed: Sequence[float]

    def __post_init__(self) -> None:
        # Checks count with NumPy, and a report is stored as JSON.
        for name, kind in (("outcomes", str), ("expected", float), ("observed", float)):
            object.__setattr__(self, name, [kind(item) for item in getattr(self, name)])


class CannotJudge(OSError):
    """The machine, and not the answer, kept a check from being finished."""


class Mistake(Exception):
    """Raised by a check to fail its task.

    `label` is a short stable name by which a class's mistakes are counted. `hint` names the
    likely cause without giving away the code. `call`, `expected`, `got` and `picture` show the
    evidence. `rerun` is Python that repeats the failing call in full, in the student's notebook.
    `retest(backend)` is quick to ask. It gives less than 1 if the mistake is surely still there,
    and the more, the nearer to right an answer is.
    """

    def __init__(
        self,
        label: str,
        hint: str,
        call: object = "",
        expected: object = "",
        got: object = "",
        *,
        picture: Frequencies | None = None,
        rerun: str = "",
    ) -> None:
        super().__init__(hint)
        self.label = label
        self.hint = hint
        self.call = clip(call, 4000)
        self.expected = clip(expected)
        self.got = clip(got)
        self.picture = picture
        self.rerun = rerun
        self.retest: Callable[[Any], float] = lambda backend: True
        #: Whether the hint gives the whole cause, and which arguments a right answer may ignore.
        self.explained = False
        self.needless: set[int] = set()


@dataclass(frozen=True)
class Verdict:
    """The outcome of a lab's task, or of an exercise, which has no name and no points.

    It is only data. `headline` replaces the usual heading of title, status and points. `risk`
    bounds the chance that the check would fail a correct answer. `packages` are those from
    outside the course on which the answer relies.
    """

    name: str = ""
    title: str = ""
    score: float = 0
    max_score: float = 0
    status: Status = "not attempted"
    mistake: str = ""
    hint: str = ""
    call: str = ""
    expected: str = ""
    got: str = ""
    note: str = ""
    risk: float = 0.0
    headline: str = ""
    picture: Frequencies | None = None
    rerun: str = ""
    packages: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, mistake: Mistake, **fields: Any) -> "Verdict":
        """Make the failed verdict that shows a mistake; `fields` add to it or replace its parts."""
        names = ("call", "expected", "got", "picture", "rerun")
        evidence = {name: getattr(mistake, name) for name in names}
        told = {"status": "failed", "mistake": mistake.label, "hint": clip(mistake.hint)}
        parts: dict[str, Any] = evidence | told | fields
        return cls(**parts)

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> "Verdict":
        """Rebuild a verdict from `dataclasses.asdict`."""
        picture = data.get("picture")
        return replace(cls(**data), picture=Frequencies(**picture) if picture else None)

    @property
    def passed(self) -> bool:
        """Whether the answer is right, and earned all its points."""
        return self.status == "passed"

    @property
    def warning(self) -> str:
        """What the student must know about `packages`, if there are any."""
        return bool(self.packages) * (
            f"Warning: this relies on {listed(self.packages)}, which is not part of the course. If "
            "your instructor does not have it, your work cannot be marked. NumPy and SciPy are "
            "safe."
        )

    @property
    def details(self) -> list[tuple[str, str]]:
        """The labelled parts of the explanation, without the empty ones."""
        parts = {
            "Input": self.call,
            "Expected": self.expected,
            "Got": self.got,
            "Hint": self.hint,
            "Note": f"{self.note} {self.warning}".strip(),
        }
        return [(label, text) for label, text in parts.items() if text]

    @property
    def message(self) -> str:
        """The whole explanation as plain text."""
        lines = [f"{label}: {text}" for label, text in self.details]
        return "\n".join([f"{self.status.capitalize()}.", *lines])


def listed(names: Iterable[str]) -> str:
    """Write names as code, in alphabetical order."""
    return ", ".join(f"`{name}`" for name in sorted(names))


def with_line(verdict: Verdict, line: str) -> Verdict:
    """Add the line at fault to a verdict's hint, as a paragraph of its own."""
    return replace(verdict, hint=f"{verdict.hint}\n{line}".strip())


def with_note(verdict: Verdict, note: str) -> Verdict:
    """Add a sentence to a verdict's note."""
    return replace(verdict, note=f"{verdict.note} {note}".strip())
