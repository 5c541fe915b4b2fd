"""Which marks are one person's? Lists are joined by a lasting ID, an address or a whole name."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from labkit.classroom import ClassroomError
from labkit.classroom.gradebook.sources import Mark, Source
from labkit.classroom.platforms.base import Person
from labkit.classroom.release.directory import Directory, names_differ, spellings


@dataclass
class Row:
    """One person's marks, by the column's title. A resit gives a column a second mark."""

    person: Person
    marks: dict[str, list[Mark]] = field(default_factory=dict)
    scores: dict[str, float] = field(default_factory=dict)  # those that count
    notes: list[str] = field(default_factory=list)
    total: float | None = None  # in per cent, once every column has a final score


def joined(sources: list[Source], same: Iterable[tuple[str, str]]) -> list[Row]:
    """Give a row for each person. Each pair in `same` names one person, before and after."""
    _restore_zeros(sources)
    for old, new in (pair for source in sources for pair in source.renamed):
        _rename(sources, _called(sources, old), _called(sources, new))
    for old, new in same:
        _rename(sources, _one_called(sources, old), _one_called(sources, new))
    rows, directory = list[Row](), Directory()
    for source in sorted(sources, key=lambda source: not source.is_lab):
        distinct = {_identity(person): person for person, _ in source.marks}
        people = dict(enumerate(distinct.values()))
        links, own = directory.link(people), {}
        for n, person in people.items():
            row = rows[int(links[n])] if n in links else None
            if row is None or _are_two(row.person, person):
                links[n] = str(len(rows))
                rows.append(row := Row(person))
            email, group = row.person.email or person.email, person.group or row.person.group
            row.person, own[_identity(person)] = replace(row.person, email=email, group=group), row
        for person, mark in source.marks:
            own[_identity(person)].marks.setdefault(source.title, []).append(mark)
        for n, person in people.items():
            directory.add(links[n], person)
        _refuse_namesakes(source)
    _refuse_shared_ids(rows)
    return rows


def _restore_zeros(sources: list[Source]) -> None:
    """A spreadsheet saves the ID 007 as 7. Put the zeros back, where nothing speaks against it."""
    padded = defaultdict(list)
    for person in (person for source in sources for person, _ in source.marks):
        for name in (person.id, *person.other_ids):
            if name.isdecimal() and name.startswith("0"):
                padded[name.lstrip("0")].append((name, person))
    # Where one list has both 7 and 007, they are two people.
    for ids in ({person.id for person, _ in source.marks} for source in sources):
        for bare in ids & padded.keys():
            if any(name in ids for name, _ in padded[bare]):
                del padded[bare]
    for person in (person for source in sources for person, _ in source.marks):
        found = padded.get(person.id, []) if person.platform == "plain" else []
        names = {name for name, _ in found}
        if len(names) == 1 and not any(_contradict(person, other) for _, other in found):
            person.id = names.pop()


def _contradict(one: Person, other: Person) -> bool:
    addresses = {one.email.casefold(), other.email.casefold()} - {""}
    return len(addresses) > 1 or names_differ(one.name, other.name)


def _identity(person: Person) -> tuple[str, str, str]:
    return person.id, person.name, person.email.casefold()


def _called(sources: list[Source], text: str) -> list[Person]:
    def is_called(person: Person) -> bool:
        signs = (person.id, person.email, *person.other_ids)
        is_name = not spellings(text).isdisjoint(spellings(person.name))
        return is_name or text.casefold() in map(str.casefold, signs)

    return [person for source in sources for person, _ in source.marks if is_called(person)]


def _one_called(sources: list[Source], text: str) -> list[Person]:
    found = _called(sources, text)
    addresses = {person.email.casefold() for person in found} - {""}
    if not found or len(addresses) > 1:
        who = "may be several people" if found else "is nobody's address, ID or name"
        raise ClassroomError(f"After --same, {text!r} {who}. Give the address.")
    return found


def _rename(sources: list[Source], old: list[Person], new: list[Person]) -> None:
    for source in sources if new else ():
        source.marks = [
            (replace(new[0], group=person.group) if person in old else person, mark)
            for person, mark in source.marks
        ]


def _are_two(one: Person, other: Person) -> bool:
    """Tell namesakes apart, and two people to whom two lists gave one ID."""
    if one.email and other.email:
        alike = one.id == other.id or not set(one.other_ids).isdisjoint(other.other_ids)
        return one.email.casefold() != other.email.casefold() and not alike
    if one.id == other.id:
        return names_differ(one.name, other.name)
    numbered = all(person.id not in (person.name, person.email) for person in (one, other))
    linked = one.id in other.other_ids or other.id in one.other_ids
    return numbered and one.platform == other.platform and not linked


def _refuse_namesakes(source: Source) -> None:
    """Two rows with one address are two tries. Two with only a name may be two people."""
    names = [person.id for person, _ in source.marks if person.id == person.name]
    if len(set(names)) < len(names):
        twice = max(names, key=names.count)
        raise ClassroomError(
            f"{source.path} has {twice!r} twice. Add a column of IDs or addresses."
        )


def _refuse_shared_ids(rows: list[Row]) -> None:
    first: dict[str, Person] = {}
    for row in rows:
        if (other := first.setdefault(row.person.id, row.person)) is not row.person:
            raise ClassroomError(
                f"{other.id!r} may be two people: {other.name!r} and {row.person.name!r}. If it is "
                "one, add --same OLD=NEW with the two addresses or names. If not, use lists that "
                "give everybody an ID of their own."
            )
