"""Where a class list comes from and where grades go.

A platform is one file here that defines `PLATFORM`, an instance of `base.Platform`. Nothing else
names it: this module finds it, and the rest of the classroom goes through the interface.
"""

import importlib
import pkgutil
import re
from functools import cache
from pathlib import Path

from labkit.classroom import ClassroomError
from labkit.classroom.platforms.base import Platform, Roster, Sender
from labkit.classroom.sheets import Sheet, read_sheet

MAX_STUDENTS = 5000
GROUP = ("group", "groups", "section", "gruppe", "groupe", "grupo", "група", "группа")
_MONTH = (  # as spreadsheets shorten them in English, German, Ukrainian and Russian
    "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|mär|mrz|mai|okt|dez"
    "|січ|лют|бер|кві|тра|чер|лип|сер|вер|жов|лис|гру"
    "|янв|фев|мар|апр|ма[йя]|июн|июл|авг|сен|окт|ноя|дек)[а-я]{0,2}[.]?"
)
_REFORMATTED = re.compile(
    r"\d([.,]\d+)?E\+\d+|\d+[.,]0+|\d{1,3}([,. ]\d{3})+|\d{4}-\d\d-\d\d 00:00:00"
    rf"|\d\d?[-. ]+{_MONTH}([-. ]\d\d)?|{_MONTH}[-. ]\d\d|\d\d?[./]\d\d?[./](19|20)\d\d",
    re.I,
)


@cache
def platforms() -> dict[str, Platform]:
    """Give every platform by its name, in the order in which they try a sheet or a path."""
    names = (module.name for module in pkgutil.iter_modules(__path__) if module.name != "base")
    found = [importlib.import_module(f"{__name__}.{name}").PLATFORM for name in names]
    return {each.name: each for each in sorted(found, key=lambda each: each.order)}


def sender_of(path: str) -> Sender | None:
    """Read what a platform wrote into the path of a file that was handed in."""
    return next(filter(None, (each.sender(path) for each in platforms().values())), None)


def read_roster(path: Path) -> Roster:
    """Read a class of up to 5,000 from a file, telling the platform from its contents."""
    return roster_in(read_sheet(path))


def roster_in(sheet: Sheet) -> Roster:
    """Find the class in a sheet. Each row becomes a student, or a note or refusal that names it."""
    roster = next(filter(None, (each.roster(sheet) for each in platforms().values())))
    if not roster.people:
        raise ClassroomError(f"{sheet.name} has a header but no students.")
    if len(roster.people) > MAX_STUDENTS:
        raise ClassroomError(f"{sheet.name} lists over {MAX_STUDENTS:,} students. Split the class.")
    first_row: dict[str, int] = {}
    for row, person in list(roster.people.items()):
        _check_id(roster.sheet, row, person.id)
        if (earlier := first_row.setdefault(person.id, row)) != row:
            _drop_repeat(roster, row, earlier)
    column = roster.sheet.column(*GROUP)
    for row, person in roster.people.items():
        person.group = roster.sheet.cell(row, column)
    return roster


def _check_id(sheet: Sheet, row: int, identity: str) -> None:
    if not identity:
        raise sheet.error(row, "there is no ID. Fill it in, or delete the row.")
    if len(identity) > 150:
        raise sheet.error(row, "the ID is over 150 characters long. Is this the right column?")
    if _REFORMATTED.fullmatch(identity):
        raise sheet.error(
            row,
            f"the ID {identity!r} looks like a number or a date that a spreadsheet has "
            "reformatted. Format the column as text, and enter the IDs again.",
        )


def _drop_repeat(roster: Roster, row: int, earlier: int) -> None:
    person, sheet = roster.people.pop(row), roster.sheet
    also = f"is also in row {sheet.numbers[earlier]}"
    if person.id == person.name:  # Two people can have one name.
        raise sheet.error(
            row, f"{person.name!r} {also}. Add a column headed 'id' that tells them apart."
        )
    if person != roster.people[earlier]:
        raise sheet.error(row, f"the ID {person.id!r} {also}. Give each student their own.")
    roster.notes.append(f"{sheet.place(row)}: {person.label} {also}, and counts once.")
