"""The private record of a release: its terms, who has which variant, and the grading seed."""

import hashlib
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from labkit.classroom import ClassroomError
from labkit.classroom.files import reading_record, write_record
from labkit.classroom.platforms.base import Person
from labkit.classroom.release import project
from labkit.classroom.sheets import Sheet, read_sheet
from labkit.grading.lab.labs import Lab, LabError, load_lab

RECORD = Path("private", "release.json")
FORMAT_1_SHEET = Path("private", "platform-sheet.csv")


@dataclass(kw_only=True)
class Recipient(Person):
    """A person who has been given a notebook."""

    folder: str  # the ID, made safe and unique as a file name
    variant: dict[str, Any]  # as `Lab.variant_from` takes it
    problem: dict[str, Any]  # the variant's data on the day, to notice if the lab changes later

    @property
    def account(self) -> Person:
        """The row of the roster that the notebook was issued for."""
        return Person(self.id, self.name, self.email, self.platform, self.other_ids, self.group)


@dataclass
class Release:
    """One lab, handed out to one class."""

    lab: str
    source: str  # what `load_lab` was given: a name, or the folder of a lab of one's own
    seed: str
    terms: dict[str, Any] | None  # the tasks and points that were issued; format 1 kept none
    numbered: bool = False
    students: list[Recipient] = field(default_factory=list)
    sheet: Sheet | None = None  # the platform's, if that was the roster
    resit: bool = False  # whether its numbers are new to those who have had the lab
    project: bool = False  # whether it is the term project, whose lab lies inside the release
    install_from: str | None = None  # the address in each notebook's first cell

    @property
    def fingerprint(self) -> str:
        """What tells releases apart without giving the seed away."""
        return hashlib.sha256(self.seed.encode()).hexdigest()[:16]

    def as_issued(self) -> Lab:
        """Load the lab with the tasks and points that this class was given."""
        try:
            lab = load_lab(self.source)
        except LabError as error:
            raise ClassroomError(
                f"{error} If the lab's folder has moved, give it with --lab."
            ) from None
        if lab.name != self.lab:
            raise ClassroomError(f"The release is of the lab {self.lab!r}, not {lab.name!r}.")
        return lab.as_issued(self.terms)

    def save(self, folder: Path) -> None:
        """Write the record, readable by its owner alone."""
        write_record(folder / RECORD, asdict(self), mode=0o600)


def load_release(folder: Path) -> Release:
    """Read the record in a folder that `labkit release` made."""
    if not (folder / RECORD).is_file():
        raise ClassroomError(
            f"{folder} has no {RECORD.as_posix()}. Give the folder that `labkit release` made."
        )
    with reading_record(folder / RECORD) as record:
        students = [Recipient(**student) for student in record["students"]]
        basics = record["lab"], record["source"], record["seed"]
        release = Release(*basics, record.get("terms"), record.get("numbered", False), students)
        release.install_from = record.get("install_from")
        release.resit, release.project = record.get("resit", False), record.get("project", False)
        if release.project:  # The release may have moved.
            release.source = str((folder / project.FOLDER).resolve())
        if record.get("sheet"):
            release.sheet = Sheet(**record["sheet"])
        elif (folder / FORMAT_1_SHEET).exists():
            # Format 1 kept the platform's file in any code page. The record has its people too.
            with suppress(ClassroomError):
                release.sheet = read_sheet(folder / FORMAT_1_SHEET)
        return release


def notebook_path(folder: Path, lab: str, student: Recipient) -> Path:
    """Say where a student's notebook lies in a release."""
    return folder / "students" / student.folder / f"{lab}.ipynb"
