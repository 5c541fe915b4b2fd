"""The store of marks: a file of edits, one a line, which is only ever added to.

An edit names the edits that it replaces. Two markers' journals therefore merge by putting their
lines together: where neither saw the other's edit of a field, both stand, and that is a conflict.
The edits of one merge or decision carry its name, a step. To undo the step is one more edit.
"""

import json
import os
import secrets
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace
from dataclasses import field as made
from datetime import UTC, datetime
from pathlib import Path

Value = float | str | None
UNDO = "undo"  # in place of a field, in an edit whose value is a step


@dataclass(frozen=True)
class Edit:
    """One value given to one `field` of one student's marks. None clears the field."""

    student: str
    field: str
    value: Value
    work: str = ""  # what it was given for: see `Work`
    by: str = ""
    replaces: tuple[str, ...] = ()
    stamp: str | None = None  # of the row of a marks.csv that it was typed into
    steps: tuple[str, ...] = ()  # If any of these is undone, so is the edit.
    time: str = made(default_factory=lambda: datetime.now(UTC).isoformat(timespec="seconds"))
    id: str = made(default_factory=lambda: secrets.token_hex(8))


def new_step(label: str) -> str:
    """Name a merge or a decision. The `label` follows the first space."""
    return f"{secrets.token_hex(6)} {label}"


def live(edits: Iterable[Edit]) -> list[Edit]:
    """Leave out the edits that have been undone."""
    kept: dict[str, Edit] = {}
    undone: set[Value] = set()
    for edit in reversed(list(edits)):
        if undone.isdisjoint([edit.id, *edit.steps]):
            kept[edit.id] = edit
            undone |= {edit.value} if edit.field == UNDO else set()
    return list(kept.values())[::-1]


def current(edits: Iterable[Edit]) -> dict[str, list[Edit]]:
    """Give, by field, the edits that have been neither undone nor replaced."""
    edits = list(edits)
    kept, replaced = live(edits), set[str]()
    earlier = {edit.id: edit.replaces for edit in edits}
    waiting = [name for edit in kept for name in edit.replaces]
    while waiting:  # What an undone edit replaced does not come back under a later one.
        if (name := waiting.pop()) not in replaced:
            replaced.add(name)
            waiting += earlier.get(name, ())
    fields = defaultdict(list)
    for edit in kept:
        if edit.id not in replaced and edit.field != UNDO:
            fields[edit.field].append(edit)
    return dict(fields)


def values(edits: Iterable[Edit]) -> list[Value]:
    """Give the different values of a field's current edits. More than one is a conflict."""
    return list(dict.fromkeys(edit.value for edit in edits))


class Journal:
    """The edits of a class. Several processes may add to it at once."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.history: dict[str, list[Edit]] = defaultdict(list)  # by student, oldest first
        self.damaged = 0  # lines that could not be read
        self._read: set[tuple[str, ...]] = set()
        self._steps: list[str] = []
        self._read_bytes = 0
        self.refresh()

    def current(self, student: str) -> dict[str, list[Edit]]:
        """Give the edits that stand for a student, by field."""
        return current(self.history.get(student, ()))

    def refresh(self) -> set[str]:
        """Read what has been added since the last time, and say whose marks that touched."""
        if not self.path.exists():
            return set()
        with self.path.open("rb") as file:
            file.seek(self._read_bytes)
            whole, end, _ = file.read().rpartition(b"\n")
        self._read_bytes += len(whole + end)
        touched = set()
        for line in filter(bytes.strip, whole.split(b"\n")):
            try:
                record = json.loads(line)
                lists = {"replaces": record["replaces"], "steps": record.get("steps", ())}
                edit = Edit(**record | {name: tuple(each) for name, each in lists.items()})
            except (ValueError, TypeError, KeyError):
                self.damaged += 1
                continue
            if (edit.id, *edit.steps) not in self._read:  # A merge may be undone, and made again.
                self._read.add((edit.id, *edit.steps))
                self.history[edit.student].append(edit)
                self._steps += edit.steps[-1:]
                touched.add(edit.student)
        return touched

    def add(self, edits: Iterable[Edit]) -> set[str]:
        """Put edits safely on the disk, and `refresh`."""
        lines = "".join(json.dumps(asdict(edit)) + "\n" for edit in edits)
        if lines or not self.path.exists():
            with self.path.open("ab") as file:
                # The blank line parts these from any line that a power cut left unfinished.
                file.write(f"\n{lines}".encode("ascii"))
                file.flush()
                os.fsync(file.fileno())
        return self.refresh()

    def lacks(self, other: "Journal") -> list[Edit]:
        """Give the edits of another marker's journal that are not in this one."""
        found = []
        for student, theirs in other.history.items():
            ours = self.history.get(student, [])
            standing, known = {edit.id for edit in live(ours)}, {edit.id for edit in ours}
            undone = {edit.value for edit in live(ours) if edit.field == UNDO}
            wanted = [e for e in live(theirs) if undone.isdisjoint([e.id, *e.steps])]
            found += [
                replace(edit, stamp=None)
                for edit in theirs
                if edit.id not in known or (edit.id not in standing and edit in wanted)
            ]
        return found

    def steps(self) -> dict[str, list[Edit]]:
        """Give the merges and decisions that can be undone, oldest first, each with its edits."""
        found: dict[str, list[Edit]] = {step: [] for step in self._steps}
        for edit in (edit for history in self.history.values() for edit in live(history)):
            if edit.steps and edit.field != UNDO:
                found[edit.steps[-1]].append(edit)
        return {step: edits for step, edits in found.items() if edits}

    def undo(self, step: str, by: str = "") -> set[str]:
        """Take back a step, or one edit by its ID, and `refresh`."""
        return self.add(
            [
                Edit(student, UNDO, step, by=by)
                for student, edits in self.history.items()
                if any(step in (edit.id, *edit.steps) for edit in edits)
            ]
        )
