"""Try the bank on a real Moodle: python tools/try_moodle_questions.py SOURCE FOLDER

`labkit exam` makes papers of all the questions. A teacher imports questions.xml. For each paper a
student takes a quiz of its variants, types in what keys.html says, and must get full marks. Then
the student types in wrong answers, and must get none. See local_moodle.py for SOURCE and FOLDER.
"""

import argparse
import re
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from bs4 import BeautifulSoup, Tag
from local_moodle import Site, Visitor, running_moodle

from labkit.questions import bank

PEOPLE = [
    {"username": "teacher", "role": "editingteacher"},
    {"username": "student", "role": "student"},
]
BANK = "return $make->create_module('qbank', ['course' => $given->course])->cmid;"
# A quiz of every variant that has this number, all on one page.
QUIZ = """
require_once($CFG->dirroot . '/mod/quiz/locallib.php');
$quiz = $make->create_module('quiz', ['course' => $given->course, 'grade' => 100]);
$found = $DB->get_records_sql("SELECT q.id, q.name FROM {question} q
    JOIN {question_versions} v ON v.questionid = q.id
    JOIN {question_bank_entries} e ON e.id = v.questionbankentryid
    JOIN {question_categories} c ON c.id = e.questioncategoryid
    WHERE c.contextid = ? AND q.parent = 0 AND q.name LIKE ? ORDER BY q.id",
    [context_module::instance($given->bank)->id, "%, variant $given->variant"]);
foreach ($found as $question) quiz_add_quiz_question($question->id, $quiz, 1, 1);
\\mod_quiz\\quiz_settings::create($quiz->id)->get_grade_calculator()->recompute_quiz_sumgrades();
return [$quiz->cmid, array_column($found, 'name')];
"""
GRADE = "return (float) $DB->get_field('quiz_attempts', 'sumgrades', ['id' => $given->attempt]);"


def read_keys(path: Path) -> list[dict[str, list[str]]]:
    """For each paper, give what to type into the boxes of each question, by its title."""
    papers = BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser").select("article")
    return [dict(map(_title_and_keys, paper.select("section"))) for paper in papers]


def _title_and_keys(section: Tag) -> tuple[str, list[str]]:
    title = next(section.select("h2")[0].stripped_strings).partition(". ")[2]
    keys = ", ".join(key.text for key in section.select(".key"))
    return title, keys.replace("−", "-").split(", ")


def spoilt(key: str) -> str:
    """Make a wrong answer that is near the right one."""
    if re.fullmatch(r"-?\d+\.\d+", key):
        return f"{float(key) + 2 / 10 ** len(key.partition('.')[2]):f}"
    return str(int(key) + 1) if re.fullmatch(r"-?\d+", key) else key[1:]


def take(
    site: Site, student: Visitor, quiz: int, keys: list[list[str]], typing: Callable[[str], str]
) -> float:
    """Answer a quiz through its pages, and give the marks."""
    page = student.page("mod/quiz/startattempt.php", {"cmid": quiz, "sesskey": student.key})
    for picture in page.select(".que img[src*=pluginfile]"):
        assert student.fetch(str(picture["src"])).text.startswith("<svg")
    assert not page.select(".que .emoticon")
    typed = {}
    for question, answers in zip(page.select(".que"), keys, strict=True):
        assert not re.search(r"NUMERICAL|SHORTANSWER|\{#|\$", question.text), question.text
        for box, key in zip(question.select(".subquestion input"), answers, strict=True):
            typed[str(box["name"])] = typing(key)
    attempt = page.select("input[name=attempt]")[0]["value"]
    student.submit(page, **typed)
    finish = {"attempt": attempt, "finishattempt": 1, "cmid": quiz, "sesskey": student.key}
    student.page("mod/quiz/processattempt.php", finish)
    return float(site.php(GRADE, attempt=attempt))


def trial(site: Site, exam: Path) -> None:
    """Import an exam, and answer each of its papers rightly and wrongly."""
    course, _ = site.course(PEOPLE)
    questions = site.php(BANK, course=course)
    teacher, student = site.visitor("teacher"), site.visitor("student")
    form = teacher.page("question/bank/importquestions/import.php", cmid=questions)
    file = teacher.attach(form, "newfile", exam / "questions.xml")
    imported = teacher.submit(form, newfile=file, format="xml").select("#region-main")[0]
    assert not imported.select(".alert-danger"), imported.select(".alert-danger")
    print(*re.findall(r"Importing \d+ questions", imported.text))
    for paper, keys in enumerate(read_keys(exam / "keys.html"), 1):
        quiz, names = site.php(QUIZ, course=course, bank=questions, variant=paper)
        assert names == [f"{title}, variant {paper}" for title in keys]
        right, wrong = (take(site, student, quiz, [*keys.values()], how) for how in (str, spoilt))
        print(f"Paper {paper}: {right:g} of {len(keys)} from the keys, {wrong:g} from near misses.")
        assert (right, wrong) == (len(keys), 0)


def main() -> None:
    """Make an exam of the whole bank, and try it."""
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("source", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--papers", default="2")
    parser.add_argument("--seed", default="trial")
    given = parser.parse_args()
    with TemporaryDirectory() as exam, running_moodle(given.source, given.folder) as site:
        command = ["exam", "--lessons", f"0-{max(bank.lessons())}", "--questions", "all"]
        command += ["--papers", given.papers, "--variants", given.papers, "--seed", given.seed]
        command += ["--title", "Іспит 1/2 <b> & co", "-o", exam]
        subprocess.run([sys.executable, "-m", "labkit", *command], check=True)
        trial(site, Path(exam))


if __name__ == "__main__":
    main()
