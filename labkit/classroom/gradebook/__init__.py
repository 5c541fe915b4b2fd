"""Join labs and other marks into one table, by person: the whole of `labkit gradebook`.

`sources` reads each column, `people` finds whose marks they are, and this module adds them up.
"""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from labkit._csv import as_text
from labkit.classroom import ClassroomError
from labkit.classroom.gradebook.people import Row, joined
from labkit.classroom.gradebook.sources import Mark, Source, read_source
from labkit.classroom.sheets import number, points, write_sheet

TOTAL = "total (%)"


def write_gradebook(
    given: Sequence[Path | str],
    path: Path,
    weights: Sequence[float] = (),
    missing_as_zero: bool = False,
    letters: Mapping[str, float] | None = None,
    same: Iterable[tuple[str, str]] = (),
) -> list[Row]:
    """Write a row for each person. Folders of one lab share a column, where the better counts.

    `letters` gives the lowest total for each letter.
    """
    _refuse_to_overwrite(path)
    sources = [read_source(each) for each in given]
    if any(source.path.resolve() == path.resolve() for source in sources):
        raise ClassroomError(f"{path} is to be read. After -o, name another file.")
    maxima = _columns(sources)
    weighted = [title for title, most in maxima.items() if most]
    weights = weights or [1] * len(weighted)
    if len(weights) != len(weighted) or min(weights, default=0) < 0 or not sum(weights):
        raise ClassroomError(f"Give a weight, not below 0, for each of: {', '.join(weighted)}.")
    _name_folders(sources)
    rows = joined(sources, same)
    _note_absentees(rows, sources)
    for row in rows:
        _add_up(row, maxima, dict(zip(weighted, weights, strict=True)), missing_as_zero)
    groups = any(row.person.group for row in rows)
    table = [_cells(row, maxima, letters or {}, groups) for row in rows]
    lines = [list(table[0]), *(list(cells.values()) for cells in table)]
    write_sheet(path, (list(map(as_text, line)) for line in lines), bom=False)  # as grades.csv
    return rows


def _refuse_to_overwrite(path: Path) -> None:
    if path.suffix.lower() == ".xlsx" or path.is_dir():
        raise ClassroomError(f"After -o, name a CSV file, not {path}.")
    if path.exists():
        with path.open("rb") as file:
            if TOTAL.encode() not in file.readline(10_000):
                raise ClassroomError(f"{path} is there already, and is no gradebook of labkit's.")


def _columns(sources: list[Source]) -> dict[str, float | None]:
    """Give each column's maximum by its title. Tables share one only if they share no student."""
    maxima: dict[str, float | None] = {}
    labs = {source.title for source in sources if source.is_lab}
    listed: dict[str, set[str]] = {}
    for source in sources:
        if not source.is_lab:
            people = {(p.email or p.id).casefold() for p, _ in source.marks}
            if source.title in labs or people & listed.get(source.title, set()):
                source.title = f"{source.title} in {source.path}"
            listed.setdefault(source.title, set()).update(people)
        if maxima.setdefault(source.title, source.maximum) != source.maximum:
            raise ClassroomError(f"{source.path} has {source.title!r} too, but on another scale.")
    return maxima


def _name_folders(sources: list[Source]) -> None:
    """Where a lab and its resit share a column, say in which of them the marking is unfinished."""
    for source in sources:
        if sum(other.title == source.title for other in sources) > 1:
            for _, mark in source.marks:
                mark.why += f" in {source.path}" * mark.unfinished


def _note_absentees(rows: list[Row], sources: list[Source]) -> None:
    """Say why somebody is not in a table. While a row of it matches nobody, that may be theirs."""
    labs = {source.title for source in sources if source.is_lab}
    strangers = [row for row in rows if labs and labs.isdisjoint(row.marks)]
    for source in sources:
        unmatched = any(source.title in row.marks for row in strangers)
        why = "not released to them" if source.is_lab else "no mark"
        why += ", unless a row that matches nobody is theirs" * unmatched
        for row in rows:
            row.marks.setdefault(source.title, [Mark(why=why, missing=why == "no mark")])
    for row in strangers:
        row.notes.append("In no lab. If they are there under another name, add --same OLD=NEW.")


def _add_up(
    row: Row, maxima: dict[str, float | None], weights: dict[str, float], missing_as_zero: bool
) -> None:
    earned, whole, complete = 0.0, 0.0, True
    for title, most in maxima.items():
        marks, weight = row.marks[title], weights.get(title, 0)
        scores = [mark.score for mark in marks if mark.score is not None]
        if obstacle := _obstacle(marks, scores, most):
            row.notes.append(f"{title}: {obstacle}.")
            complete &= not weight
        elif scores:
            row.scores[title] = max(scores)
            earned, whole = earned + weight * max(scores) / (most or 1), whole + weight
            both = " and ".join(map(points, sorted(scores)))
            row.notes += [f"{title}: the better of {both}."] * (len(set(scores)) > 1)
        elif any(mark.exempt for mark in marks):
            row.notes.append(f"{title}: exempt.")
        elif most:
            zero = missing_as_zero and all(mark.missing for mark in marks)
            why = min(marks, key=lambda mark: mark.missing).why
            row.notes.append(f"{title}: {why}{', counted as 0' * zero}.")
            whole, complete = whole + weight, complete and (zero or not weight)
    if complete and whole:
        bonus = sum(score for title, score in row.scores.items() if not maxima[title])
        row.total = round(100 * earned / whole + bonus, 2)


def _obstacle(marks: list[Mark], scores: list[float], maximum: float | None) -> str:
    """Say why none of the scores can count yet, if so."""

    def is_ours(shown: str) -> bool:
        there, most = (number(each) for each in shown.rpartition("/")[::2])
        ours = (min(score / (maximum or 1), 1) * (most or 0) for score in scores)
        return there is not None and any(abs(there - each) < 0.0051 for each in ours)

    for mark in marks:
        if mark.entered and not is_ours(mark.shown):  # Only the instructor knows which counts.
            return f"on the platform, {mark.entered}. Enter the right one as the total"
    return next((mark.why for mark in marks if mark.unfinished), "")


def _cells(
    row: Row, maxima: dict[str, float | None], letters: Mapping[str, float], groups: bool
) -> dict[str, str]:
    cells = {"id": row.person.id, "name": row.person.name, "email": row.person.email}
    cells |= {"group": row.person.group} if groups else {}
    for title, most in maxima.items():
        exempt = "EX" * any(mark.exempt for mark in row.marks[title])
        heading = f"{title} (max {most:g})" if most else f"{title} (+%)"
        cells[heading] = points(row.scores.get(title)) or exempt
    cells[TOTAL] = points(row.total)
    if letters:
        reached = (each for each in letters if row.total is not None and row.total >= letters[each])
        cells["letter"] = max(reached, key=letters.__getitem__, default="")
    return cells | {"notes": " ".join(row.notes)}
