"""The attempt: one notebook that a student handed in, and when.

Each download adds `Delivery` records, and nothing is ever replaced. The attempts are worked out
from all of them, so it does not matter in which order the downloads are graded.
"""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum

from labkit.classroom.files import digest
from labkit.classroom.intake.lateness import standings_of
from labkit.classroom.intake.owners import identity
from labkit.classroom.intake.submissions import Submission
from labkit.classroom.platforms.base import Standing
from labkit.classroom.release.record import Recipient
from labkit.classroom.sheets import tidy

NOTHING = "0"  # in place of an attempt's ID, for one who has handed nothing in


class Status(StrEnum):
    """What became of an attempt. Only the first comes with a score unasked."""

    GRADED = "graded"
    WRONG_VARIANT = "wrong-variant"
    MISSING = "missing"
    NOT_IN_DOWNLOAD = "not-in-download"
    UNREADABLE = "unreadable"
    WRONG_LAB = "wrong-lab"
    NOT_JUDGED = "not-judged"
    CHANGED = "changed"
    CONFLICT = "conflict"


@dataclass
class Delivery:
    """What one download held of one student, and what the platform then said of it."""

    student: str  # empty for the files that are nobody's
    files: list[Submission]
    standing: Standing = field(default_factory=Standing)
    received: str = field(default="", compare=False)  # the day on which it was first graded


@dataclass
class Attempt:
    """One notebook, or files that hold none. Students do not see the `private_notes`."""

    student: Recipient
    id: str
    files: list[Submission] = field(default_factory=list)  # with all that first came beside it
    status: Status = Status.MISSING
    notebook: Submission | None = None
    number: int = 0  # from 1, in the order of arrival
    received: str = ""
    standing: Standing = field(default_factory=Standing)
    chosen: bool = False  # whether the instructor named its file
    passed_over: bool = False  # whether they named another that came with it
    notes: list[str] = field(default_factory=list)
    private_notes: list[str] = field(default_factory=list)

    @property
    def key(self) -> str:
        """Names this attempt of this student."""
        return f"{self.student.id} {self.id}"

    @property
    def time(self) -> str:
        """When it was handed in, in the platform's words; or else when it was first graded."""
        return self.standing.sent or self.received


def find_file(files: Sequence[Submission], path: str, student: str) -> Submission | None:
    """Find a file by a typed path. Of several at one path, the student's own newest."""
    wanted = tidy(path.replace("\\", "/"))
    found = [file for file in files[::-1] if tidy(file.path.replace("\\", "/")) == wanted]
    return max(found, key=lambda file: file.owner == student, default=None)


def attempts_of(
    student: Recipient,
    deliveries: Sequence[Delivery],
    chosen: Collection[str] = (),
    holders: Mapping[tuple[object, ...], str] | None = None,
) -> list[Attempt]:
    """Give a student's attempts, or one that says why there are none.

    `chosen` has the IDs of the files that the instructor named, and `holders` who has each variant.
    """
    attempts: dict[str, Attempt] = {}
    sightings = []
    for delivery in deliveries:
        found = _attempts_in(student, delivery.files, chosen)
        sightings.append(
            ({attempt.id: _head_start(attempt) for attempt in found}, delivery.standing)
        )
        new = [attempt for attempt in found if attempt.id not in attempts]
        for attempt in new:
            attempt.number, attempt.received = len(attempts) + 1, delivery.received
            attempt.passed_over = not attempt.chosen and any(each.chosen for each in new)
            attempts[attempt.id] = attempt
            _compare_variants(attempt, holders or {})
    for name, standing in standings_of(sightings).items():
        attempts[name].standing = standing
    return list(attempts.values()) or [_nothing(student, deliveries)]


def _head_start(attempt: Attempt) -> float:
    """Say how many days before the last of its files the work itself was sent to the platform."""
    work = [file for file in attempt.files if file is attempt.notebook or file.kept]
    if not work or not all(file.sent_by_owner and file.modified for file in attempt.files):
        return 0
    newest, ours = (max(file.modified for file in files) for files in (attempt.files, work))
    return (newest - ours) / 86_400


def _nothing(student: Recipient, deliveries: Sequence[Delivery]) -> Attempt:
    if not deliveries:
        why = "No download has covered this student yet."
    elif any(delivery.standing.submitted or delivery.standing.reopened for delivery in deliveries):
        why = "The sheet shows a submission, but no download has held it."
    else:
        return Attempt(student, NOTHING, notes=["Nothing was handed in."])
    return Attempt(student, NOTHING, status=Status.NOT_IN_DOWNLOAD, private_notes=[why])


def notebooks_among(files: Sequence[Submission], lab: str) -> list[Submission]:
    """Give the different notebooks of a lab. One that names no lab serves if nothing else may."""
    ours = [file for file in files if file.claim and file.claim.get("lab") == lab]
    if not ours and not any(f.broken and re.search(r"(?i)\.(ipynb|zip)", f.name) for f in files):
        ours = [file for file in files if file.copy and not file.claim]
    return list({file.id: file for file in ours}.values())


def _attempts_in(
    student: Recipient, files: list[Submission], chosen: Collection[str]
) -> list[Attempt]:
    lab, broken = student.variant["lab"], [file.problem for file in files if file.broken]
    named = notebooks_among([file for file in files if file.id in chosen], lab)
    if notebooks := {file.id: file for file in notebooks_among(files, lab) + named}:
        return [
            Attempt(student, name, files, Status.GRADED, file, chosen=name in chosen, notes=broken)
            for name, file in notebooks.items()
        ]
    if not files:
        return []
    name = digest(sorted({file.digest for file in files}))[:12]
    if not broken and (other := next((file.claim for file in files if file.claim), None)):
        note = f"The notebook is for another lab, {str(other.get('lab'))[:40]!r}."
        return [Attempt(student, name, files, Status.WRONG_LAB, notes=[note])]
    problems = broken or [file.problem for file in files]
    return [Attempt(student, name, files, Status.UNREADABLE, notes=problems[:5])]


def _compare_variants(attempt: Attempt, holders: Mapping[tuple[object, ...], str]) -> None:
    if attempt.notebook is None:
        return
    claim, own = attempt.notebook.claim, attempt.student.variant
    if claim is None:
        has_numbers = bool(attempt.student.problem)  # A project has none.
        attempt.private_notes += ["The notebook does not say which variant it is."] * has_numbers
        return
    if identity(claim) == identity(own):
        return
    attempt.status = Status.WRONG_VARIANT
    attempt.notes = [*attempt.notes, "The notebook is not of the variant that was handed out."]
    if holder := holders.get(identity(claim)):
        attempt.private_notes.append(f"It was issued to {holder}.")
    elif claim.get("edition", 1) != own.get("edition", 1):
        attempt.private_notes.append("It is of another edition of the lab.")
    elif claim.get("variant") and not claim.get("issued_to"):
        attempt.private_notes.append(f"It is variant {claim['variant']}, which anyone can start.")
