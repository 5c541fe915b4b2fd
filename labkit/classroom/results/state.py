"""What a folder of results remembers between runs. With the journal, it is all that counts."""

from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from labkit.classroom import ClassroomError
from labkit.classroom.files import reading_record, write_record
from labkit.classroom.intake.attempts import NOTHING, Delivery
from labkit.classroom.intake.submissions import Submission
from labkit.classroom.marks.fields import Outline
from labkit.classroom.marks.journal import Journal
from labkit.classroom.platforms import platforms
from labkit.classroom.platforms.base import Person, Standing
from labkit.classroom.release.record import Recipient, Release
from labkit.classroom.results.upgrade import from_format_2
from labkit.classroom.sandbox.checks import Settings
from labkit.classroom.sheets import Sheet
from labkit.grading.lab.master import Question

INSIDE = Path(".labkit")
STATE = INSIDE / "state.json"
JOURNAL = INSIDE / "marks.jsonl"
COPIES = INSIDE / "notebooks"
CHECKS = INSIDE / "checks"


@dataclass
class Rules:
    """What the instructor has chosen for the whole class. Penalties are in per cent of the lab."""

    tasks_only: bool = False
    late_penalty: float = 0  # for each begun day
    late_limit: float = 100
    column: str | None = None  # the assignment, in a gradebook that has several
    defence: float = 0  # the defence's share of the score
    platform_policies: bool = False  # whether the platform marks late and missing work down itself


@dataclass
class State:
    """One release's class, what it handed in, and what was written for the platform."""

    release: str  # its fingerprint
    outline: Outline
    students: list[Recipient] = field(default_factory=list)
    rules: Rules = field(default_factory=Rules)
    # Where to check a notebook again, and how.
    release_folder: str = ""
    lab_source: str = ""
    settings: Settings = field(default_factory=Settings)
    checker: str = ""
    # What came in. By student: who they are on the platform, and what it says of their work.
    deliveries: list[Delivery] = field(default_factory=list)
    sheet: Sheet | None = None  # the last one given with --sheet
    sheet_saved: float = 0  # when it was downloaded; 0 if that is not known
    release_sheet: Sheet | None = None
    accounts: dict[str, Person] = field(default_factory=dict)
    standings: dict[str, Standing] = field(default_factory=dict)
    groups: dict[str, str] = field(default_factory=dict)  # as given with --group
    absent: list[str] = field(default_factory=list)  # who has work, but none in the last download
    # By student: see `Subjects`.
    parts: dict[str, dict[str, dict[str, str]]] = field(default_factory=dict)
    renamed: dict[str, dict[str, str]] = field(default_factory=dict)
    # What went out.
    replaceable: dict[str, list[str]] = field(default_factory=dict)  # see `Ledger`
    uploads: list[str] = field(default_factory=list)
    sent_from_sheet: dict[str, str] = field(default_factory=dict)  # by column, a digest of changes
    entered_on_platform: dict[str, str] = field(default_factory=dict)  # as `Uploads.kept`
    shown_on_platform: dict[str, str] = field(default_factory=dict)  # as `Uploads.shown`
    grades_digest: str = ""  # of grades.csv as the last run left it
    against: list[str] = field(default_factory=list)  # the earlier results to compare with
    copying: dict[str, Any] = field(default_factory=dict)  # what the search for copies found
    by_hand_of: dict[str, list[str]] = field(default_factory=dict)  # whose values, by `Attempt.key`

    @property
    def maximum(self) -> float:
        """The one scale of the class."""
        written = 0 if self.rules.tasks_only else self.outline.written_points
        return self.outline.task_points + written

    @property
    def files(self) -> list[Submission]:
        """All that has been handed in, oldest first."""
        return [file for delivery in self.deliveries for file in delivery.files]

    def group_of(self, student: Recipient) -> str:
        """Name a student's group, if anything has told it."""
        account = self.accounts.get(student.id, student)
        return self.groups.get(student.id) or account.group or student.group

    def save(self, folder: Path) -> None:
        """Write the state into a folder of results."""
        write_record(folder / STATE, {"lab": self.outline.name, **asdict(self)})


def load_state(folder: Path) -> State:
    """Read the state of a folder that `labkit grade` made."""
    if not (folder / STATE).is_file():
        raise ClassroomError(
            f"{folder} holds no results. Give the folder that `labkit grade` made."
        )
    with reading_record(folder / STATE) as record:
        if (stored_as := record.pop("format")) == 1:
            raise ClassroomError(
                f"{folder} is from labkit 0.1. Run `labkit grade` on it once more."
            )
        del record["lab"]
        if stored_as == 2:
            del record["format_1_handed_in"]
            files, elsewhere = _files(record.pop("submissions") or []), record.pop("elsewhere")
        state, outline = State(**record), record["outline"]
        tasks = {name: tuple(task) for name, task in outline["tasks"].items()}
        questions = [Question(**question) for question in outline["questions"]]
        state.outline = Outline(**outline | {"tasks": tasks, "questions": questions})
        state.students = [Recipient(**student) for student in record["students"]]
        state.rules, state.settings = Rules(**record["rules"]), Settings(**record["settings"])
        state.deliveries = [
            Delivery(d["student"], _files(d["files"]), Standing(**d["standing"]), d["received"])
            for d in record.get("deliveries", [])
        ]
        state.sheet = record["sheet"] and Sheet(**record["sheet"])
        state.release_sheet = record["release_sheet"] and Sheet(**record["release_sheet"])
        state.accounts = {key: Person(**each) for key, each in record["accounts"].items()}
        state.standings = {key: Standing(**each) for key, each in record["standings"].items()}
        if stored_as == 2:
            from_format_2(state, files, elsewhere, Journal(folder / JOURNAL))
        return state


def _files(records: list[dict[str, Any]]) -> list[Submission]:
    return [Submission(**record) for record in records]


def _written_names() -> list[str]:
    """Name what a run replaces. marks.csv is not here, so it can be carried into a new folder."""
    names = ["class.html", "grades.csv", "unmatched.csv", "similar.csv", "similar.html"]
    return [*names, "feedback", "figures", "notebooks", *_upload_names()]


def _upload_names() -> list[str]:
    uploading = [platform for platform in platforms().values() if platform.upload]
    return [name for each in uploading for name in (each.upload, f"{each.name}-feedback.zip")]


def refuse_to_overwrite(folder: Path, inputs: list[Path]) -> None:
    """Accept a folder only if writing the results there would replace nothing else."""
    if folder.is_file():
        raise ClassroomError(f"{folder} is a file. After -o, name a folder for the results.")
    written = {folder.resolve(), *(folder.resolve() / name for name in _written_names())}
    for path in inputs:
        if path.resolve() in written:
            raise ClassroomError(
                f"{path} is to be read, but the results would be written there. "
                "Move it, or name another folder after -o."
            )
    found = [name for name in _written_names() if (folder / name).exists()]
    if found and not (folder / STATE).exists():
        raise ClassroomError(
            f"{folder} already holds {', '.join(found)}, which the results would replace. "
            "Name a new folder after -o."
        )


def open_state(folder: Path, release: Release, outline: Outline) -> State:
    """Give the state to go on from: a new one, the folder's own, or its format 1 brought up."""
    state = State(release.fingerprint, outline)
    if not (folder / STATE).exists():
        return state
    with reading_record(folder / STATE) as record:
        if record["lab"] != release.lab:
            raise ClassroomError(
                f"{folder} holds the grades of {record['lab']!r}. Use another folder."
            )
        if record.get("release") not in (None, release.fingerprint):
            raise ClassroomError(
                f"{folder} holds the grades of another release of {release.lab!r}. Use another "
                "folder. If the students are the same, copy marks.csv into it."
            )
        if record["format"] > 1:
            state = load_state(folder)
            state.outline = outline
        else:
            state.grades_digest, state.uploads = record["grades"][:32], _upload_names()
            everybody = {student.id for student in release.students}
            without_work = everybody - set(record.get("handed_in", everybody))
            state.renamed = {student: {"": NOTHING} for student in sorted(without_work)}
    if not (folder / JOURNAL).exists() and not (folder / "marks.csv").exists():
        raise ClassroomError(
            f"{folder / 'marks.csv'} is gone, and grading without it would drop your marks. "
            "Put it back, or name a new folder after -o."
        )
    return state
