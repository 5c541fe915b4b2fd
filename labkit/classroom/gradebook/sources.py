"""Where a gradebook's columns come from: a folder of results, or a table of other marks."""

import re
from dataclasses import dataclass, field, replace
from pathlib import Path

from labkit.classroom import ClassroomError
from labkit.classroom.intake.attempts import Status
from labkit.classroom.platforms import GROUP, base, platforms
from labkit.classroom.platforms.base import Person, Roster
from labkit.classroom.results.graded import GradedClass
from labkit.classroom.results.grades import Grade
from labkit.classroom.sheets import Sheet, label, number, read_sheet, tidy

EXEMPT = ("ex", "exempt", "excused")
BONUS = ("bonus", "бонус")
ABSENT = ("", "absent")  # as `label` reduces them, so a dash too
UNTITLED = ("grade", "mark", "marks", "score", "points", "result", "оцінка", "бал", "бали")
NO_MARKS = (
    *(*base.ID, *GROUP, "", "no", "n", "variant", "maximumgrade", "lastdownloadedfromthiscourse"),
    *("firstname", "lastname", "surname", "name"),
)
_MAXIMUM = re.compile(
    r"(?i) *(?:[(（] *(?:max\.?|out of|/)?|/|\bout of) *(\d+(?:[.,]\d+)?) *[)）]?$"
)
_FILE = re.compile(r"(?is)(.*?\.(?:csv|tsv|txt|xlsx)):(.*)")


@dataclass
class Mark:
    """What one source says of one person. Without a `score`, `why` says what is lacking."""

    score: float | None = None
    why: str = ""
    missing: bool = False  # whether nothing was handed in
    exempt: bool = False
    unfinished: bool = False  # whether it is still being marked
    entered: str = ""  # what somebody has entered on the platform instead, in words
    shown: str = ""  # and as "grade/maximum"


@dataclass
class Source:
    """One column of marks. A bonus has no `maximum`: it is added to the total in per cent."""

    path: Path
    title: str
    maximum: float | None
    marks: list[tuple[Person, Mark]]
    is_lab: bool = False
    renamed: list[tuple[str, str]] = field(default_factory=list)  # old and new addresses


def read_source(given: Path | str) -> Source:
    """Read a folder of results, a table, or `TABLE:HEADING`, which may end in `/MAXIMUM`."""
    if Path(given).is_dir():
        return _from_results(GradedClass.open(Path(given)))
    path, wanted = found.groups() if (found := _FILE.fullmatch(str(given))) else (given, "")
    return _from_table(Path(path), wanted)


def _from_results(graded: GradedClass) -> Source:
    state = graded.state
    source = Source(graded.folder, state.outline.name, state.maximum, [], is_lab=True)
    for grade in graded.grades.values():
        person = _lasting(graded, grade)
        source.marks.append((person, _mark(graded, grade)))
        if grade.student.email not in ("", person.email):
            source.renamed.append((grade.student.email, person.email))
        person.group = state.group_of(grade.student)
    return source


def _lasting(graded: GradedClass, grade: Grade) -> Person:
    """Describe a student by what stays the same from lab to lab."""
    student = grade.student
    account = graded.state.accounts.get(student.id, student)
    newer, older = (
        (account, student) if account.platform == student.platform else (student, account)
    )
    name, email = newer.name or older.name, newer.email or older.email
    others = list(dict.fromkeys([*student.other_ids, *account.other_ids]))
    if person := _identified(Person(student.id, name, email, student.platform, others)):
        return person
    raise ClassroomError(
        f"{graded.folder} was marked blind, so it does not say who {student.id} is. "
        "Reveal the students' names, and run `labkit grade` with the new --sheet."
    )


def _identified(person: Person) -> Person | None:
    """Replace a number that holds for one assignment only."""
    if platforms()[person.platform].ids_last:
        return person
    identity = next(filter(None, [*person.other_ids, person.email, person.name]), "")
    return replace(person, id=identity, platform="plain") if identity else None


def _mark(graded: GradedClass, grade: Grade) -> Mark:
    entered = graded.state.entered_on_platform.get(grade.student.id, "")
    shown = graded.state.shown_on_platform.get(grade.student.id, "")
    there, _, most = shown.rpartition("/")
    if grade.marks.exempt or (label(there) in EXEMPT and grade.marks.total is None):
        return Mark(exempt=True)
    if shown and not entered and (got := number(there)) is not None:  # by the platform's policy
        return Mark(got / (number(most) or 1) * grade.max_score)
    why = f"waits for the {' and the '.join(grade.awaited)}" if grade.awaited else str(grade.status)
    return Mark(
        grade.score if grade.final else None,
        why,
        missing=grade.status == Status.MISSING and not grade.awaited,
        unfinished=not grade.final and (bool(grade.awaited) or _is_held(grade)),
        entered=entered * bool(shown or grade.marks.total is None),
        shown=shown,
    )


def _is_held(grade: Grade) -> bool:
    return grade.status in (Status.CONFLICT, Status.NOT_JUDGED)


def _from_table(path: Path, wanted: str) -> Source:
    roster = _people_in(read_sheet(path))
    sheet, (heading, given_maximum) = roster.sheet, _split(wanted)
    column = _column(roster, heading, path)
    title, maximum = _split(sheet.cell(0, column))
    maximum = given_maximum or maximum or _stated_maximum(roster, column)
    title = re.sub(r" *\((Real|Percentage)\)$", "", title)
    if label(title) in BONUS:
        maximum = None
    elif not maximum:
        raise ClassroomError(
            f"{path} does not say what {title!r} is out of. If it is 40, head the column "
            f'"{title} (max 40)", or give the file as "{path}:{title}/40".'
        )
    source = Source(path, path.stem if label(title) in UNTITLED else title, maximum, [])
    for row, listed in roster.people.items():
        if not (person := _identified(listed)) or not person.id:
            raise sheet.error(row, "nothing says whose mark this is. Fill in an ID or an address.")
        person.group = sheet.cell(row, sheet.column(*GROUP))
        source.marks.append((person, _typed_mark(sheet, row, column, maximum)))
    if maximum and all(mark.missing for _, mark in source.marks):
        raise ClassroomError(f"{path} has no marks under {title!r}.")
    return source


def _people_in(sheet: Sheet) -> Roster:
    """Find who is in a table. One may have several rows, as for each try at a quiz."""
    roster = next(filter(None, (each.roster(sheet) for each in platforms().values())))
    for row, person in list(roster.people.items()):
        if label(person.name or person.id) in ("overallaverage", "groupaverage", "average"):
            del roster.people[row]
    return roster


def _split(heading: str) -> tuple[str, float | None]:
    """Part a heading from the maximum at its end.

    >>> _split("Exam (max 40)"), _split("Grade/10.00"), _split("Lab 1 (Real)")
    (('Exam', 40.0), ('Grade', 10.0), ('Lab 1 (Real)', None))
    """
    found = _MAXIMUM.search(heading)
    if not found or re.fullmatch(
        r" *[(（]\d+[)）]", found[0]
    ):  # That may be a year, or Canvas's ID.
        return heading, None
    return heading[: found.start()], number(found[1])


def _column(roster: Roster, wanted: str, path: Path) -> int:
    sheet = roster.sheet
    headings = {n: sheet.cell(0, n) for n in range(len(sheet.rows[0]))}
    numeric = {
        n: heading
        for n, heading in headings.items()
        if label(heading) not in NO_MARKS
        and not re.match(r"Q\. \d", heading)  # one question of a quiz
        and any(_is_a_mark(sheet.cell(row, n)) for row in roster.people)
    }
    named = [n for n, heading in headings.items() if label(wanted) in _names(heading)]
    if len(found := named if wanted else list(numeric)) == 1:
        return found[0]
    if not numeric:
        raise ClassroomError(f"{path} has no column of marks.")
    raise ClassroomError(
        f'Say which column of {path} to take, as in "{path}:{next(iter(numeric.values()))}". '
        f"It has: {'; '.join(numeric.values())}."
    )


def _is_a_mark(cell: str) -> bool:
    return number(cell.removesuffix("%")) is not None or label(cell) in EXEMPT


def _names(heading: str) -> set[str]:
    """Give all that `Quiz: Quiz 1 (Real)` may be called."""
    bare = re.sub(r" *[(（][^(（]*$", "", _split(heading)[0])
    return {label(each) for each in (heading, _split(heading)[0], bare, bare.partition(": ")[2])}


def _stated_maximum(roster: Roster, column: int) -> float | None:
    """Look for a maximum where the platforms put it: in a row, a column, or a per cent sign."""
    sheet = roster.sheet
    stated = [row[column] for row in sheet.rows if "pointspossible" in map(label, row)]
    stated += sheet.cells(sheet.column("maximumgrade"))[:1]
    stated += ["100" for cell in [sheet.cell(0, column), *sheet.cells(column)] if "%" in cell]
    return next(filter(None, map(number, stated)), None)


def _typed_mark(sheet: Sheet, row: int, column: int, maximum: float | None) -> Mark:
    cell = sheet.cell(row, column)
    if (score := number(tidy(cell.removesuffix("%")))) is None and label(cell) in ABSENT:
        return Mark(why="no mark", missing=True)
    if label(cell) in EXEMPT:
        return Mark(exempt=True)
    if score is not None and maximum and cell.endswith("%"):
        score *= maximum / 100
    if score is None or not 0 <= score <= (maximum or 100):
        raise sheet.error(
            row,
            f"{cell[:30]!r} under {sheet.cell(0, column)!r} must be a number from 0 to "
            f"{maximum or 100:g}, EX for an exemption, or empty. Extra points go in a column "
            "headed 'bonus'.",
        )
    return Mark(score)
