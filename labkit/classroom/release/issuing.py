"""Give each student of a roster a notebook: the whole of `labkit release`."""

import hashlib
import re
import secrets
import unicodedata
from collections import Counter
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from labkit._files import write_text
from labkit.classroom import ClassroomError
from labkit.classroom.files import locked, write_zips
from labkit.classroom.platforms import platforms, read_roster, roster_in
from labkit.classroom.platforms.base import Person, Roster
from labkit.classroom.release import project
from labkit.classroom.release.directory import Directory, names_differ
from labkit.classroom.release.record import (
    RECORD,
    Recipient,
    Release,
    load_release,
    notebook_path,
)
from labkit.classroom.sheets import Sheet, number
from labkit.grading.checking import expect_solution_passes
from labkit.grading.lab.handout import student_copy
from labkit.grading.lab.installing import checked_address, with_install_cell
from labkit.grading.lab.labs import Lab, find_lab
from labkit.grading.lab.master import filled
from labkit.grading.lab.notebooks import Notebook, dumps
from labkit.grading.lab.variants import NUMBERS, Variant

DRAWS = 30  # tries at a personal variant that is still free
VARIANT = ("variant", "variantnumber", "варіант", "вариант", "номерваріанта", "номерварианта")
WINDOWS_DEVICES = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.I)


@dataclass
class Released:
    """What a run of `release_lab` did. `handouts` are zips for a platform to hand out."""

    release: Release
    added: list[Recipient]
    handouts: list[Path]
    warnings: list[str]


def release_lab(
    source: str,
    roster_path: Path,
    folder: Path,
    numbered: bool | None = None,
    install_from: str | None = None,
    resit: bool = False,
) -> Released:
    """Write `folder/students/<id>/<lab>.ipynb` for everyone on the roster, and the private record.

    Run again on the same folder, it only adds: nobody is dropped, and no variant, notebook, point
    or seed changes. The roster may then be the whole class or just the latecomers. Unless
    `numbered` says, variants are numbered if the roster gives numbers or the first run's were.
    For a `resit`, they are personal ones that nobody has had.
    """
    notebook, roster = project.notebook_of(source), read_roster(roster_path)
    lab = None if notebook else find_lab(source)
    address = checked_address(install_from) if install_from else None
    warnings = roster.notes + roster.platform.cautions(roster)
    if folder.is_file():
        raise ClassroomError(f"{folder} is a file. After -o, name a folder for the release.")
    with locked(folder / RECORD.parent):
        release = _open(lab or _project(notebook or Path(), folder), folder)
        release.project = notebook is not None
        _settle_sitting(release, resit, bool(numbered))
        numbers = {} if numbered is False or release.resit else _numbers(roster)
        lab = release.as_issued()
        release.terms = lab.terms
        release.numbered = (release.numbered or bool(numbers)) if numbered is None else numbered
        if release.students and address not in (None, release.install_from):
            raise ClassroomError(
                "The notebooks here were issued without that --install-from, and never change. "
                "If nobody has them yet, release into a new folder."
            )
        release.install_from = address or release.install_from
        newcomers = _newcomers(release, roster, numbers, warnings)
        added = _add(release, lab, newcomers, numbers)
        warnings += [] if release.project else _sharing(release)
        notebooks = {
            path: dumps(with_install_cell(_notebook(release, lab, student), release.install_from))
            for student in release.students
            if not (path := notebook_path(folder, lab.name, student)).exists()
        }
        if notebooks and lab.tasks and not lab.built_in:  # the project's tests see to its own labs
            expect_solution_passes(lab, lab.variant_from(release.students[-1].variant))
        if roster.platform.upload:
            release.sheet = _joined(release, roster)
        release.save(folder)  # First, so that no notebook ever exists without its record.
        for path, text in notebooks.items():
            write_text(path, text)
        return Released(release, added, _write_handouts(folder, release), warnings)


def _settle_sitting(release: Release, resit: bool, numbered: bool) -> None:
    if resit and release.students and not release.resit:
        raise ClassroomError("That folder holds the first sitting. Give a resit its own folder.")
    release.resit |= resit
    if release.resit and numbered:
        raise ClassroomError("A resit has personal variants. Leave out --variants.")


def _notebook(release: Release, lab: Lab, student: Recipient) -> Notebook:
    variant = lab.variant_from(student.variant)
    return filled(lab, variant, False) if release.project else student_copy(lab, variant)


def _project(notebook: Path, folder: Path) -> Lab:
    if (folder / RECORD).exists() and not (release := load_release(folder)).project:
        raise ClassroomError(f"{folder} holds the lab {release.lab!r}. Give each its own folder.")
    return project.project_lab(notebook, folder)


def _open(lab: Lab, folder: Path) -> Release:
    source = lab.name if lab.built_in else str(lab.folder)
    if not (folder / RECORD).exists():
        if (folder / "students").exists():
            raise ClassroomError(
                f"{folder} has a students folder but no {RECORD.as_posix()}. "
                "Put the record back, or release into a new folder."
            )
        return Release(lab.name, source, secrets.token_hex(16), lab.terms)
    release = load_release(folder)
    if release.lab != lab.name:
        raise ClassroomError(
            f"{folder} holds the lab {release.lab!r}. Give each lab its own folder."
        )
    return replace(release, source=source)


def _numbers(roster: Roster) -> dict[int, int]:
    """Read the roster's `variant` column, by row. A cell may be empty."""
    sheet, column, numbers = roster.sheet, roster.sheet.column(*VARIANT), {}
    for row in roster.people:
        if cell := sheet.cell(row, column):
            if (value := number(cell)) is None or value not in NUMBERS:
                raise sheet.error(
                    row,
                    f"the variant {cell!r} is not from 1 to {NUMBERS[-1]}. "
                    "To ignore this column, add --variants personal.",
                )
            numbers[row] = int(value)
    return numbers


def _newcomers(
    release: Release, roster: Roster, numbers: dict[int, int], warnings: list[str]
) -> dict[int, Person]:
    """Give the rows of those who have no notebook yet, and say how any other row was taken."""
    by_id, newcomers = {student.id: student for student in release.students}, {}
    alike, linked = _alike(release, roster), Directory.of(by_id).link(roster.people)
    for row, person in roster.people.items():
        known, place = by_id.get(person.id) or alike.get(row), roster.sheet.place(row)
        if known is None or (row in alike and not _is_same(known, person)):
            newcomers[row] = person
            if known:
                warnings.append(f"{place}: {person.id} was added, although like {known.label}.")
            continue
        if row not in alike:
            _update(known, roster, row, linked.get(row) == known.id, warnings)
        elif person.platform == known.platform == "plain":
            warnings.append(f"{place}: {person.id} was taken to be {known.label}.")
        known.group = person.group or known.group
        if row in numbers and numbers[row] != known.variant.get("variant"):
            warnings.append(f"{place}: {known.label} keeps the variant that was issued before.")
    return newcomers


def _alike(release: Release, roster: Roster) -> dict[int, Recipient]:
    """Find, by row, who may be on the roster under another kind of ID, or without leading zeros."""
    known, listed = {s.id for s in release.students}, {p.id for p in roster.people.values()}
    unlisted = {student.id: student for student in release.students if student.id not in listed}
    strangers = {row: person for row, person in roster.people.items() if person.id not in known}
    alike = {row: unlisted[key] for row, key in Directory.of(unlisted).link(strangers).items()}
    unpadded = {(student.id.lstrip("0"), student.name): student for student in unlisted.values()}
    for row, person in strangers.items():
        if student := unpadded.pop((person.id.lstrip("0"), person.name), None):
            alike[row] = student
    return alike


def _is_same(known: Person, person: Person) -> bool:
    """Tell a person under a new ID from a namesake, and from one who shares an address."""
    if names_differ(known.name, person.name) and person.platform == "plain":
        return False
    known_as = {known.email.casefold(), *known.other_ids} - {""}
    now = {person.email.casefold(), *person.other_ids}
    unpadded = known.platform == person.platform and known.id.lstrip("0") == person.id.lstrip("0")
    return unpadded or known.id in now or not known_as.isdisjoint({person.id, *now})


def _update(known: Recipient, roster: Roster, row: int, linked: bool, warnings: list[str]) -> None:
    person = roster.people[row]
    if not (linked or Directory.of({known.id: known}).link({row: person})):
        raise roster.sheet.error(
            row,
            f"the ID {person.id!r} was released to {known.name!r}, who seems to be somebody else. "
            "If this is another class, release into a new folder.",
        )
    if person.name and known.name != person.name:
        warnings.append(f"{person.id} was {known.name!r} and is now {person.name!r}.")
    known.name, known.email = person.name or known.name, person.email or known.email


def _add(
    release: Release, lab: Lab, newcomers: dict[int, Person], numbers: dict[int, int]
) -> list[Recipient]:
    folders = {student.folder.casefold() for student in release.students}
    problems = {repr(student.problem) for student in release.students}
    given = Counter(student.variant.get("variant") for student in release.students)
    given.update(numbers[row] for row in newcomers if row in numbers)
    added, sitting = [], f"#resit-{release.fingerprint[:4]}" * release.resit
    for row, person in newcomers.items():
        if release.numbered:
            turn = numbers.get(row) or min(NUMBERS, key=lambda each: given[each])
            given[turn] += row not in numbers
            variant = lab.variant(turn, issued_to=person.id)
        else:
            variant = _free_variant(lab, person.id, problems, sitting)
        name, problem = folder_name(person.id, folders), variant.data
        added.append(
            Recipient(**asdict(person), folder=name, variant=variant.record, problem=problem)
        )
        folders.add(name.casefold())
        problems.add(repr(problem))
    release.students += added
    return added


def _free_variant(lab: Lab, identity: str, taken: set[str], sitting: str) -> Variant:
    for draw in range(1, DRAWS + 1):
        key = identity + sitting + f"#{draw}" * (draw > 1)
        variant = lab.variant(student=key, issued_to=identity)
        is_old = sitting and variant.data == lab.variant(student=identity).data
        if repr(variant.data) not in taken and not is_old:
            return variant
    return lab.variant(student=identity + sitting, issued_to=identity)


def _sharing(release: Release) -> list[str]:
    problems = Counter(repr(s.problem) for s in release.students if "student" in s.variant)
    sharing = sum(count for count in problems.values() if count > 1)
    return [f"The lab has too few variants: {sharing} students share theirs."] * bool(sharing)


def folder_name(identity: str, taken: set[str]) -> str:
    """Use the ID itself if every file system allows it and, ignoring case, it is not `taken`.

    >>> folder_name("007", set()), folder_name("../x", set()), folder_name("AB", {"ab"})
    ('007', 'x-d6b96a97', 'AB-38164fbd')
    """
    safe = re.sub(r"[^\w@.+' -]", "_", unicodedata.normalize("NFKC", identity))[:56].strip("._- ")
    if safe == identity and safe.casefold() not in taken and not WINDOWS_DEVICES.fullmatch(safe):
        return safe
    digest = hashlib.sha256(identity.encode("utf-8")).hexdigest()[:8]
    return f"{safe.replace('.', '_') or 'student'}-{digest}"


def _joined(release: Release, roster: Roster) -> Sheet:
    """Give the sheet for `grade` to fill in. A sheet of latecomers joins the earlier one."""
    new = roster.sheet
    if release.sheet is None or release.sheet.rows[0] != new.rows[0]:
        return new
    old, directory = roster_in(release.sheet), Directory.of({s.id: s for s in release.students})
    listed, earlier = set(directory.link(roster.people).values()), directory.link(old.people)
    top = min(roster.people)
    # A sheet may have rows that are nobody's, such as the maxima, straight under the header.
    kept = old.sheet.rows[1 : min(old.people)] if top == 1 else []
    kept += [old.sheet.rows[row] for row in sorted(earlier) if earlier[row] not in listed]
    rows = [*new.rows[:top], *kept, *new.rows[top:]]
    numbers, widths = list(range(1, len(rows) + 1)), list(map(len, rows))
    return replace(new, rows=rows, numbers=numbers, widths=widths)


def _write_handouts(folder: Path, release: Release) -> list[Path]:
    """Address the notebooks by the newest sheet: an assignment may have numbers of its own."""
    if release.sheet is None:
        return []
    roster, students = roster_in(release.sheet), {s.id: s for s in release.students}
    accounts: dict[str, Person] = dict(students)
    links = Directory.of(students).link(roster.people)
    accounts |= {student: roster.people[row] for row, student in links.items()}
    members = [
        (f"{to}/{release.lab}.ipynb", notebook_path(folder, release.lab, students[student]))
        for student, account in accounts.items()
        if (to := platforms()[account.platform].folder(account))
    ]
    return write_zips(folder / f"{roster.platform.name}-handout.zip", members)
