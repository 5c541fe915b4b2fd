"""From a download to grades, feedback and a sheet to upload: the whole of `labkit grade`."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from labkit.classroom import ClassroomError
from labkit.classroom.files import locked
from labkit.classroom.intake.download import open_download
from labkit.classroom.marks.fields import Outline
from labkit.classroom.platforms import read_roster, roster_in
from labkit.classroom.platforms.base import Roster
from labkit.classroom.publishing.copying import earlier_classes, look_for_copies
from labkit.classroom.publishing.publish import Published, write_results
from labkit.classroom.publishing.uploads import column_of, see_new_sheet
from labkit.classroom.release import project
from labkit.classroom.release.record import RECORD, Release, load_release
from labkit.classroom.results import arrivals
from labkit.classroom.results.graded import GradedClass
from labkit.classroom.results.saved import save_as_it_is
from labkit.classroom.results.state import INSIDE, Rules, State, open_state, refuse_to_overwrite
from labkit.classroom.sandbox.batch import Progress, check_all
from labkit.classroom.sandbox.checks import Job, Settings, checker_fingerprint, load_result
from labkit.grading.lab.labs import Lab
from labkit.grading.lab.master import questions


def grade_class(
    release_folder: Path,
    download: Path,
    out: Path,
    *,
    sheet: Path | None = None,
    lab_folder: Path | None = None,
    overwrite: Collection[str] = (),
    group: str = "",
    against: Collection[Path] = (),
    settings: Settings = Settings(),  # noqa: B008 (frozen)
    progress: Progress = lambda done, total: None,
    **rules: Any,
) -> Published:
    """Grade a release into `out`. All that the instructor gave is read before any notebook runs.

    The `sheet`, and each of the `Rules` that is given and is not None, are remembered.
    `group` names the group that the sheet lists. The earlier results to compare `against` are
    remembered too.
    """
    if (download / RECORD).exists():
        raise ClassroomError(
            f"{download} is a release, not the students' work. "
            "Give the release first and the submissions second."
        )
    release = load_release(release_folder)
    if lab_folder is not None:
        release.source = str(lab_folder.resolve())
    lab = release.as_issued()
    if unknown := set(overwrite) - {"all", *(student.id for student in release.students)}:
        raise ClassroomError(f"After --overwrite, {min(unknown)!r} is no student's ID.")
    inputs = [download, *filter(None, [sheet])]
    refuse_to_overwrite(out, inputs)
    if group and not sheet:
        raise ClassroomError("With --group, give that group's own worksheet as --sheet.")
    skip = out, release_folder
    with open_download(download, skip, release.project) as files, locked(out / INSIDE):
        state = open_state(out, release, _outline(lab, release))
        state.students, state.settings = release.students, settings
        state.release_folder, state.lab_source = str(release_folder.resolve()), release.source
        state.checker = checker_fingerprint(release, lab, settings)
        _remember_earlier(state, against, out)
        chosen = replace(state.rules, **{k: v for k, v in rules.items() if v is not None})
        _refuse_odd_rules(chosen, state.outline)
        state.rules.column = chosen.column
        roster = read_roster(sheet) if sheet else None
        new_sheet = _take_sheets(state, release, roster)
        if sheet and roster and (new_sheet or _is_another_export(sheet, roster, state)):
            state.sheet_saved, state.sent_from_sheet = roster.platform.saved(sheet), {}
            state.sheet = roster.sheet
        state.groups |= dict.fromkeys(sorted(arrivals.listed(state)) if group else (), group)
        graded = GradedClass(out, state)
        arrivals.take_in(graded, files, new_sheet)
        graded.read_table()
        state.rules = chosen  # Only now: what is in marks.csv was typed under the old ones.
        graded.notes += roster.notes if roster else []
        graded.recount()
        state.save(out)
        checked = _check(graded, release, progress, [release_folder, *inputs])
        look_for_copies(graded, lab)
        return replace(write_results(graded, overwrite), checked=checked)


def check(graded: GradedClass) -> int:
    """Run each notebook that has no verdicts yet, and say how many. It needs the release."""
    state, folder = graded.state, Path(graded.state.release_folder)
    if not _waiting(graded):
        return 0
    release = replace(load_release(folder), source=state.lab_source)
    lab = release.as_issued()
    if checker_fingerprint(release, lab, state.settings) != state.checker:
        raise ClassroomError("The release or labkit has changed. Run `labkit grade` again.")
    checked = _check(graded, release, lambda done, total: None, [folder])
    look_for_copies(graded, lab)
    state.save(graded.folder)
    return checked


def _remember_earlier(state: State, given: Collection[Path], out: Path) -> None:
    classes = earlier_classes(given, out, state.outline.name).values()
    state.against = [str(each.folder) for each in classes] or state.against


def _refuse_odd_rules(rules: Rules, outline: Outline) -> None:
    if rules.platform_policies and rules.late_penalty:
        raise ClassroomError(
            "With --platform-policies, give --late-penalty 0: one penalty is enough."
        )
    if rules.tasks_only and not outline.tasks:
        raise ClassroomError("This work has no tasks, so --tasks-only would count nothing.")


def _is_another_export(sheet: Path, roster: Roster, state: State) -> bool:
    """Tell a new export that says just what the last one said, where it matters how old it is."""
    last = Path(state.sheet.name).name if state.sheet else ""
    return not roster.platform.keeps_newer and sheet.name != last


def _waiting(graded: GradedClass) -> list[Job]:
    attempts = (each for grade in graded.grades.values() for each in grade.attempts)
    jobs = (graded.job(each.student.id, each.attempt) for each in attempts if not each.set_aside)
    results = ((job, load_result(job.result)) for job in filter(None, jobs))
    return [job for job, result in results if not result or result.unjudged or result.failure]


def _check(graded: GradedClass, release: Release, progress: Progress, private: list[Path]) -> int:
    jobs, lab = _waiting(graded), release.as_issued()
    if release.project:
        for job in jobs:
            save_as_it_is(job, lab)
    elif jobs:
        hidden = [*private, graded.folder, lab.folder, *map(Path, graded.state.against)]
        check_all(jobs, release, graded.state.settings, hidden, progress)
    arrivals.compare_attempts(graded)
    return len(jobs)


def _outline(lab: Lab, release: Release) -> Outline:
    tasks = {task.name: (task.title, task.points) for task in lab.tasks}
    # With no data, the questions are those of the class and not of one student.
    anybody = replace(lab.variant_from(release.students[0].variant), data={})
    asked = (project.parts_of if release.project else questions)(lab, anybody)
    return Outline(lab.name, lab.title, tasks, asked, lab.written_points, release.project)


def _maximum(state: State) -> str:
    """Give the maximum in the sheet that is about to be replaced."""
    with suppress(ClassroomError):  # It may lack the column that is now named.
        if found := column_of(state):
            return found[1].maximum
    return ""


def _take_sheets(state: State, release: Release, roster: Roster | None) -> bool:
    """Learn who is who on the platform, and tell whether the `roster` is a new sheet."""
    issued_to = {s.id: s.account for s in state.students if s.platform != "plain"}
    state.accounts, state.release_sheet = issued_to | state.accounts, release.sheet
    if release.sheet and state.sheet is None:
        arrivals.link(state, roster_in(release.sheet))
    is_new = roster is not None and (state.sheet is None or state.sheet.rows != roster.sheet.rows)
    if roster and is_new:
        maximum, standings = _maximum(state), dict(state.standings)
        state.sheet = roster.sheet
        arrivals.link(state, roster)
        see_new_sheet(state, maximum, standings)
    elif state.sheet:  # It may list somebody who has been released to since.
        arrivals.link(state, roster_in(state.sheet), keep_standings=True)
    column_of(state)  # If the sheet cannot be filled in, say so before any notebook runs.
    return is_new
