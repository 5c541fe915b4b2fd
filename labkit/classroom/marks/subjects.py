"""What a mark was given for, and so for which of a student's attempts it stands.

Every edit names its `Work`. The mark for an answer stands for each attempt with that answer, and a
task's points for each attempt with that code. A comment on the whole lab stands for them all.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from labkit.classroom.intake.attempts import NOTHING, Attempt
from labkit.classroom.marks.fields import CONFIRM
from labkit.classroom.marks.journal import Edit

FOR_THE_STUDENT = ("comment", "total", "defence", "bonus", "exempt")
TASKS_ONLY = " tasks only"


@dataclass(frozen=True)
class Work:
    """What a marker had before them: one attempt, of how many, and on which scale.

    >>> Work.read(str(Work("ab12", 2, tasks_only=True)))
    Work(attempt='ab12', count=2, tasks_only=True)
    """

    attempt: str
    count: int = 0
    tasks_only: bool = False

    def __str__(self) -> str:
        return f"{self.attempt}.{self.count}{TASKS_ONLY * self.tasks_only}"

    @classmethod
    def read(cls, text: str) -> "Work":
        """Undo `str`."""
        attempt, _, count = text.removesuffix(TASKS_ONLY).partition(".")
        return cls(attempt, int(count) if count.isdecimal() else 0, text.endswith(TASKS_ONLY))


@dataclass(frozen=True)
class Subjects:
    """One student's attempts, as far as marks depend on them.

    `parts` has, by attempt, a digest of its `code`, its `report` and each `answer NAME`. `renamed`
    gives today's name for work that an earlier format named.
    """

    attempts: Sequence[Attempt]
    parts: Mapping[str, Mapping[str, str]]
    renamed: Mapping[str, str]

    def work(self, text: str) -> Work:
        """Read an edit's `work`. One that names none is from before any second hand-in."""
        name, first = text.removesuffix(TASKS_ONLY), self.attempts[0]
        if name or name in self.renamed:
            work = Work.read(self.renamed.get(name, name))
        else:
            work = Work(first.id, max(a.number for a in self.attempts if a.files is first.files))
        return replace(work, tasks_only=text.endswith(TASKS_ONLY))

    def number(self, edit: Edit) -> int:
        """Say for which attempt an edit was made; 0 if for none of these."""
        name = self.work(edit.work).attempt
        return next((attempt.number for attempt in self.attempts if attempt.id == name), 0)

    def subject(self, field: str, attempt: str) -> str:
        """Name the part of an attempt that a field is about."""
        kind, _, name = field.partition(" ")
        if field in FOR_THE_STUDENT:
            return ""
        part = {"task": "code", "comment": f"answer {name}"}.get(kind, field)
        return self.parts.get(attempt, {}).get(part, attempt)

    def own(self, current: dict[str, list[Edit]], attempt: str) -> dict[str, list[Edit]]:
        """Keep, of a student's current edits, those that stand for an attempt."""
        kept = {
            field: [e for e in edits if self._about(e) == self.subject(field, attempt)]
            for field, edits in current.items()
        }
        return {field: edits for field, edits in kept.items() if edits}

    def outdated(self, current: dict[str, list[Edit]], attempt: Attempt) -> dict[str, Edit]:
        """Give, where this attempt has no mark, the newest that was given for other work."""
        own, found = self.own(current, attempt.id), dict[str, Edit]()
        for field, edits in current.items():
            given = [edit for edit in edits if edit.value is not None]
            if given and field not in (*own, "file", "set aside", CONFIRM):
                found[field] = given[-1]
        if "days late" in found and self.number(found["days late"]) > attempt.number:
            del found["days late"]  # How late a later attempt is says nothing about this one.
        return found if attempt.id != NOTHING else {}

    def covered(self, total: Edit) -> int:
        """Say how many of the attempts were there when a total was set."""
        return self.work(total.work).count if self.number(total) else 0

    def _about(self, edit: Edit) -> str:
        return self.subject(edit.field, self.work(edit.work).attempt)
