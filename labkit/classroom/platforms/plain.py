"""A class list that somebody typed, or exported from anywhere."""

from collections.abc import Iterator
from dataclasses import replace

from labkit.classroom.platforms.base import ID, Person, Platform, Roster, is_address, other_ids
from labkit.classroom.sheets import Sheet, label

# Only these: any other column of addresses may be a tutor's or a parent's.
EMAIL = (
    *("email", "emailaddress", "studentemail", "mail", "emailadresse", "adressedecourriel"),
    *("courriel", "correo", "correoelectrónico", "пошта", "електроннапошта", "елпошта"),
    *("адресаелектронноїпошти", "почта", "электроннаяпочта", "адресэлектроннойпочты"),
)
WHOLE_NAME = (
    *("name", "fullname", "піб", "піп", "фио", "прізвищеімя", "прізвищетаімя"),
    *("прізвищеімяпобатькові", "прізвищеімятапобатькові", "фамилияимя", "фамилияимяотчество"),
)
WHOSE = ("", "ofstudent", "ofthestudent", "студента", "студентів", "здобувача", "слухача", "учня")
NAME = (
    *(name + whose for name in WHOLE_NAME for whose in WHOSE),
    *("studentname", "studentsname", "student", "студент", "імя", "имя", "nom"),
)
FIRST_NAME = ("firstname", "givenname", "forename", "first", "vorname", "prénom", "імя", "имя")
LAST_NAME = ("lastname", "surname", "familyname", "last", "nachname", "прізвище", "фамилия", "nom")


class Plain(Platform):
    """No platform: the instructor hands out and collects the notebooks."""

    name = "plain"
    order = 100

    def roster(self, sheet: Sheet) -> Roster:
        """Take the ID from its column; without one, the address serves, or else the name."""
        sheet = _from_header(sheet)
        header = [label(cell) for cell in sheet.rows[0]]
        id_columns, email_column = _filled(sheet, ID), next(iter(_filled(sheet, EMAIL)), None)
        names, roster = _name_columns(sheet), Roster(self, sheet, {})
        headed = max(n for n, cell in enumerate(sheet.rows[0]) if cell.strip() or n in names)
        for row in range(1, len(sheet.rows)):
            if list(map(label, sheet.rows[row])) == header:
                continue  # The header again, where two lists were pasted together.
            if _numbers_the_columns(sheet, row, [*names, email_column]):
                continue
            if "".join(sheet.rows[row][headed + 1 :]).strip():
                raise sheet.error(
                    row, "there are more cells than headings. Put quotes round a name with a comma."
                )
            name = " ".join(sheet.cell(row, column) for column in names).strip()
            address = sheet.cell(row, email_column)
            email = address if is_address(address) else ""
            identity = name if email_column is None else address
            if id_columns and not (identity := sheet.cell(row, id_columns[0])) and email:
                identity = email
                roster.notes.append(f"{sheet.place(row)}: there is no ID, so {email} serves.")
            others = other_ids(sheet, row, id_columns, identity)
            roster.people[row] = Person(identity, name, email, self.name, others)
        return roster

    def cautions(self, roster: Roster) -> list[str]:
        """Point out a column of IDs that went unnoticed, and rows that may be only a footer."""
        people = roster.people.values()
        if any(person.id == person.name for person in people):
            return [
                f"{roster.sheet.name} has no column headed 'id', so names serve as IDs. If it has "
                "IDs under another heading, change that to 'id' and release into a new folder."
            ]
        nameless = [repr(person.id) for person in people if not person.name]
        if 0 < len(nameless) < len(people):
            return [f"Taken as students, although they have no name: {', '.join(nameless)}."]
        return []


def _from_header(whole: Sheet) -> Sheet:
    known = {*ID, *EMAIL, *NAME, *LAST_NAME}
    sheet = whole.from_header(lambda labels: len(known.intersection(labels)) > 1)
    sheet = sheet or whole.from_header(lambda labels: not known.isdisjoint(labels))
    if sheet is None:
        raise whole.error(
            0,
            f"expected a header, but found {', '.join(whole.rows[0])[:80]!r}. "
            "Head one column 'id' and another 'name'.",
        )
    return _with_subheadings(sheet)


def _with_subheadings(sheet: Sheet) -> Sheet:
    """Join a heading that is merged over `Surname` and `First name` with the row of those two."""
    below = sheet.from_header(
        lambda labels: all(not set(part).isdisjoint(labels) for part in (FIRST_NAME, LAST_NAME))
    )
    if below is None or below.numbers != sheet.numbers[1:]:
        return sheet
    header = [lower.strip() or upper for upper, lower in zip(*sheet.rows[:2], strict=True)]
    return replace(below, rows=[header, *below.rows[1:]])


def _numbers_the_columns(sheet: Sheet, row: int, worded: list[int | None]) -> bool:
    """Tell the row `1 2 3` of a printed form. A student has no number in a `worded` column."""
    cells = [cell for column in range(len(sheet.rows[row])) if (cell := sheet.cell(row, column))]
    counts = len(cells) > 1 and cells == [str(n + 1) for n in range(len(cells))]
    return counts and any(sheet.cell(row, column) for column in worded)


def _filled(sheet: Sheet, labels: tuple[str, ...]) -> list[int]:
    return [column for column in sheet.columns(*labels) if any(sheet.cells(column))]


def _name_columns(sheet: Sheet) -> list[int | None]:
    first, last = sheet.column(*FIRST_NAME, "name"), sheet.column(*LAST_NAME)
    if None not in (first, last):
        return [first, last]
    column = sheet.column(*NAME, *LAST_NAME)
    return [column] if column is None else [column, *_merged_with(sheet, column)]


def _merged_with(sheet: Sheet, column: int) -> Iterator[int]:
    """Find the rest of names that begin with one word, under a heading merged over columns."""

    def mostly(facts: list[bool]) -> bool:
        return sum(facts) > len(facts) / 2

    if mostly([" " not in name for name in sheet.cells(column)]):
        for other in range(column + 1, sheet.widths[0]):
            if sheet.cell(0, other) or not mostly([bool(cell) for cell in sheet.cells(other)]):
                break
            yield other


PLATFORM = Plain()
