"""Play the instructor's guide on a real Moodle 5.0: python tools/try_on_moodle.py SOURCE

SOURCE is a folder with Moodle's source; `local_moodle.py` says what else is needed. The teacher's
downloads and uploads go through Moodle's own pages, and `labkit` runs as a command. Settings and
the students' hand-ins are made through Moodle's PHP interface, which can date them in the past.
"""

import argparse
import json
import sys
import tempfile
import time
from contextlib import chdir
from pathlib import Path
from typing import Any

from bs4 import BeautifulSoup
from local_moodle import Site, run, running_moodle

from labkit.classroom.release.record import load_release
from labkit.classroom.sheets import read_sheet, write_sheet
from labkit.grading.lab.handout import reference_copy
from labkit.grading.lab.notebooks import dumps

LAB, DAY, VIEW = "hamming", 86_400, "mod/assign/view.php"
SPOILT = "def to_bipolar(pattern):\n    raise NotImplementedError"  # It costs 5 points of 100.
OPEN = """require_once($CFG->dirroot . '/mod/assign/locallib.php');
[$course, $cm] = get_course_and_cm_from_cmid($given->module);
$context = context_module::instance($cm->id);
$assign = new assign($context, $cm, $course);
$item = $assign->get_grade_item();
$user = $given->user;
"""


def labkit(command: str) -> str:
    """Run a command of the guide, and give what it said."""
    words = [sys.executable, "-m", "labkit", *command.split()]
    return run(words)


def expect(what: str, found: object, wanted: object) -> None:
    """Report one step, and stop at the first that goes wrong."""
    if found != wanted:
        raise SystemExit(f"FAILED  {what}: {found!r}, and not {wanted!r}")
    print(f"ok      {what}", flush=True)


class Assignment:
    """An assignment that was due six days ago, released as in steps 1 to 3 of the guide."""

    def __init__(self, site: Site, name: str, students: str, **settings: Any) -> None:
        self.site, self.name, self.due = site, name, int(time.time()) - 6 * DAY
        people = [
            {"username": each, "role": "student", "email": f"{each}@example.org"}
            | {"firstname": "Student", "lastname": each}
            for each in students.split()
        ]
        course, self.users = site.course(
            [{"username": "teacher", "role": "editingteacher"}, *people]
        )
        self.students = students.split()
        kinds = ["submission_file", "feedback_comments", "feedback_file", "feedback_offline"]
        settings = {f"assign{kind}_enabled": 1 for kind in kinds} | {
            **{"course": course, "duedate": self.due, "submissiondrafts": 0, "maxattempts": 3},
            **{"assignsubmission_file_maxfiles": 5, "assignsubmission_file_maxsizebytes": 0},
            **{"attemptreopenmethod": "manual", **settings},
        }
        make = "return $make->create_module('assign', (array) $given->settings)->cmid;"
        self.module = site.php(make, settings=settings)
        self.teach_from("UTC")
        self.download_worksheet()
        labkit(f"release {LAB} --roster worksheet.csv -o {name}")
        self.upload_zip(Path(name, "moodle-handout.zip"))

    def php(self, code: str, student: str = "teacher", **given: Any) -> Any:
        """Run PHP that finds `$assign`, its grade `$item`, and the number of a `$user`."""
        return self.site.php(OPEN + code, module=self.module, user=self.users[student], **given)

    def teach_from(self, zone: str, language: str = "en") -> None:
        """Log the teacher in, with a time zone and a language."""
        change = "$DB->update_record('user', ['id' => $user] + (array) $given->fields);"
        self.php(change, fields={"timezone": zone, "lang": language})
        self.teacher = self.site.visitor("teacher")

    # What students do.

    def hand_in(self, student: str, day: float, *code: str, pdf: bool = False) -> None:
        """Hand in a solved notebook with more `code`, or add a PDF. It was due on day 0."""
        release = load_release(Path(self.name))
        lab, (own,) = release.as_issued(), (s for s in release.students if s.name.endswith(student))
        notebook = reference_copy(lab, lab.variant_from(own.variant))
        notebook["cells"] += [{"cell_type": "code", "source": each} for each in code]
        files = {"sketch.pdf": "%PDF"} if pdf else {"work.ipynb": dumps(notebook)}
        Path("files.json").write_text(json.dumps(files), encoding="utf-8")
        self.php(
            """\\core\\session\\manager::set_user($DB->get_record('user', ['id' => $user]));
            $draft = 0; $notices = []; $submission = $assign->get_user_submission($user, true);
            file_prepare_draft_area($draft, $context->id, 'assignsubmission_file',
                'submission_files', $submission->id);
            $place = ['contextid' => context_user::instance($user)->id, 'component' => 'user',
                'filearea' => 'draft', 'itemid' => $draft, 'filepath' => '/'];
            foreach (json_decode(file_get_contents($given->files)) as $name => $text) {
                get_file_storage()->create_file_from_string($place + ['filename' => $name], $text);
            }
            $form = (object) ['files_filemanager' => $draft];
            if (!$assign->save_submission($form, $notices)) throw new Exception(join($notices));
            $DB->set_field_select('files', 'timemodified', $given->time,
                "filearea = 'submission_files' AND timemodified > ?", [time() - 600]);
            $newest = ['id' => $submission->id];
            $DB->set_field('assign_submission', 'timemodified', $given->time, $newest);""",
            student,
            files=str(Path("files.json").resolve()),
            time=int(self.due + day * DAY),
        )

    def feedback(self, student: str) -> dict[str, str]:
        """Fetch, as a student, the files under the assignment's feedback."""
        visitor = self.site.visitor(student)
        links = visitor.page(VIEW, id=self.module).select('a[href*="assignfeedback_file"]')
        return {link.text: visitor.fetch(str(link["href"])).text for link in links}

    # What the teacher does.

    def _plugin(self, plugin: str, action: str) -> dict[str, Any]:
        page = {"id": self.module, "action": "viewpluginpage", "pluginsubtype": "assignfeedback"}
        return page | {"plugin": plugin, "pluginaction": action}

    def download_worksheet(self) -> str:
        """Choose *Download grading worksheet*."""
        sheet = self.teacher.fetch(VIEW, **self._plugin("offline", "downloadgrades")).content
        Path("worksheet.csv").write_bytes(sheet)
        return sheet.decode()

    def _upload(self, plugin: str, action: str, field: str, path: Path) -> BeautifulSoup:
        page = self.teacher.page(VIEW, **self._plugin(plugin, action))
        confirmation = self.teacher.submit(page, **{field: self.teacher.attach(page, field, path)})
        if confirmation.select("#region-main form[method=post] [name=submitbutton]"):
            self.teacher.submit(confirmation, confirm="true")
        return confirmation

    def upload_zip(self, path: Path) -> None:
        """Choose *Upload feedback files in a zip*."""
        self._upload("file", "uploadzip", "feedbackzip", path)

    def grade(self, options: str = "") -> str:
        """Take step 4."""
        download = self.teacher.fetch(VIEW, id=self.module, action="downloadall").content
        if download.startswith(b"PK"):  # Otherwise Moodle says that there is nothing to download.
            Path("submissions.zip").write_bytes(download)
        self.download_worksheet()
        return labkit(
            f"grade {self.name} submissions.zip -o {self.name}-results --sheet worksheet.csv "
            f"--late-penalty 10 {options}"
        )

    def mark(self, student: str, **cells: object) -> None:
        """Type into marks.csv."""
        path = Path(f"{self.name}-results", "marks.csv")
        header, *rows = read_sheet(path).rows
        (row,) = (row for row in rows if row[1] == f"Student {student}")
        for name, value in cells.items():
            row[[each.partition(" (")[0] for each in header].index(name)] = str(value)
        write_sheet(path, [header, *rows])

    def upload(self) -> None:
        """Take steps 6 and 7."""
        for sheet in sorted(Path(f"{self.name}-results").glob("moodle-worksheet*.csv")):
            self._upload("offline", "uploadgrades", "gradesfile", sheet)
        for pages in sorted(Path(f"{self.name}-results").glob("moodle-feedback*.zip")):
            self.upload_zip(pages)

    def reopen(self, student: str) -> None:
        """Choose *Allow another attempt*."""
        who = {"userid": self.users[student], "sesskey": self.teacher.key}
        self.teacher.page(VIEW, id=self.module, action="addattempt", **who)

    def edit_by_hand(self, student: str, grade: float) -> None:
        """Enter a grade in Moodle, five minutes from now."""
        self.php(
            """$grade = $assign->get_user_grade($user, true); $grade->grade = $given->grade;
            $assign->update_grade($grade);
            $DB->set_field('assign_grades', 'timemodified', time() + 300, ['id' => $grade->id]);""",
            student,
            grade=grade,
        )

    # What comes of it.

    def in_moodle(self) -> list[float | None]:
        """Give each student's grade in the course's gradebook."""
        read = (
            "return array_map(fn($id) => $item->get_final($id)->finalgrade ?? null, $given->ids);"
        )
        grades = self.php(read, ids=[self.users[student] for student in self.students])
        return [grade and round(float(grade), 2) for grade in grades]

    def in_labkit(self) -> list[float | None]:
        """Give each student's total in `labkit gradebook`."""
        labkit(f"gradebook {self.name}-results -o semester.csv")
        totals = {row[1]: row[-2] for row in read_sheet(Path("semester.csv")).rows}
        return [float(t) if (t := totals[f"Student {each}"]) else None for each in self.students]


def second_attempts(site: Site) -> None:
    """A late student, an extension, a file added late, a reopened attempt and edits by hand."""
    lab = Assignment(site, "lab1", "pdf late extended reopened edited overridden")
    expect("a student finds the notebook", list(lab.feedback("late")), [f"{LAB}.ipynb"])
    days = {"pdf": -1, "late": 1.5, "extended": 1.5, "edited": -1, "overridden": -1}
    for student, day in days.items():
        lab.hand_in(student, day)
    lab.hand_in("reopened", -1, SPOILT)
    lab.hand_in("pdf", 3, pdf=True)  # before anything has been graded
    lab.grade()
    for student in lab.students:
        lab.mark(student, report=17.2)
    lab.grade()
    lab.upload()
    expect("the first upload", lab.in_moodle(), [97.2, 77.2, 77.2, 92.2, 97.2, 97.2])

    lab.hand_in("late", 5, pdf=True)
    lab.php("$assign->save_user_extension($user, $given->to);", "extended", to=lab.due + 2 * DAY)
    lab.reopen("reopened")
    lab.edit_by_hand("edited", 60)
    lab.php("$item->update_final_grade($user, 55, 'gradebook');", "overridden")
    expect("a reopened attempt waits", "waits for the new work" in lab.grade(), True)
    lab.upload()
    expect("Moodle after the changes", lab.in_moodle(), [97.2, 77.2, 97.2, 92.2, 60, 55])
    expect("labkit after the changes", lab.in_labkit(), [97.2, 77.2, 97.2, 92.2, None, None])
    page = lab.feedback("edited")[f"{LAB}-feedback.html"]
    expect(
        "the page tells of Moodle's grade", ("60.00 / 100" in page, "97.2" in page), (True, False)
    )

    lab.hand_in("reopened", 5.5)
    lab.mark("edited", total=60)
    lab.mark("overridden", total=55)
    lab.grade()
    lab.upload()
    final = [97.2, 77.2, 97.2, 92.2, 60, 55]
    expect("the better attempt counts in both", (lab.in_moodle(), lab.in_labkit()), (final, final))

    lab.php(
        """$DB->set_field('assign', 'grade', 10, ['id' => $cm->instance]);
        $item->grademax = 10; $item->decimals = 1; $item->update();
        assign_rescale_activity_grades($course, $cm, 0, 100, 0, 10);"""
    )
    lab.grade()
    expect("a new maximum, with one decimal", ",9.7,10.0," in lab.download_worksheet(), True)
    expect("our grades are still ours", lab.in_labkit(), final)


def zones_and_languages(site: Site) -> None:
    """Wherever the teacher is, our rows go in, but not over what was entered after the download."""
    _add_ukrainian_dates(site)
    lab = Assignment(site, "lab2", "ours edited")
    for student in lab.students:
        lab.hand_in(student, -1)
    lab.grade()
    places = [("America/New_York", "en"), ("Europe/Kyiv", "en"), ("Europe/Kyiv", "uk")]
    for turn, (zone, language) in enumerate(places, 1):
        lab.teach_from(zone, language)
        lab.php("$DB->set_field('assign_grades', 'timemodified', time() - 60);")
        for student in lab.students:
            lab.mark(student, report=turn)
        expect(f"the dates are in {language}", "день" in lab.download_worksheet(), language == "uk")
        lab.grade("--overwrite all")
        lab.edit_by_hand("edited", 50 + turn)
        lab.upload()
        expect(f"an upload from {zone} in {language}", lab.in_moodle(), [80 + turn, 50 + turn])


def _add_ukrainian_dates(site: Site) -> None:
    """Install a language that has nothing but its dates, since no real pack can be fetched."""
    site.php(
        """make_writable_directory($folder = $CFG->dataroot . '/lang/uk');
        file_put_contents($folder . '/langconfig.php', '<?php $string = ["thislanguage" => "uk",
            "strftimedaydatetime" => "день %d, місяць %m, %Y, %H:%M", "decsep" => ","];');
        get_string_manager()->reset_caches();"""
    )


def automatic_reopening(site: Site) -> None:
    """Against step 1, attempts are granted automatically. No further upload may use them up."""
    lab = Assignment(site, "lab3", "ours", attemptreopenmethod="automatic")
    lab.hand_in("ours", -1)
    lab.grade("--tasks-only")
    lab.upload()
    said = lab.grade()
    expect(
        "automatic reopening is noticed", ("'Manually'" in said, "\nUpload " in said), (True, False)
    )


def main() -> None:
    """Play every scene in a scratch folder."""
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("source", type=Path)
    parser.add_argument("--keep", type=Path, help="a folder for the site, to use again next time")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch).chmod(0o711)  # The database may run as another user.
        with (
            running_moodle(options.source, options.keep or Path(scratch, "site")) as site,
            chdir(scratch),
        ):
            for scene in (second_attempts, zones_and_languages, automatic_reopening):
                scene(site)


if __name__ == "__main__":
    main()
