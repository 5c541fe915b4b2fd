"""The marking desk, driven as its page drives it."""

import asyncio
import itertools
import json
import re
import shutil
import zipfile
from pathlib import Path

import pytest
from classroom.examples import answering, moodle_path, plus, worksheet_rows
from hypothesis import given, settings
from hypothesis import strategies as st
from tornado.httpclient import AsyncHTTPClient
from typer.testing import CliRunner

from labkit.classroom.desk import server
from labkit.classroom.desk.actions import Desk, Refused
from labkit.classroom.desk.names import BLOT, Names
from labkit.classroom.marks.journal import Journal
from labkit.classroom.release.record import Recipient
from labkit.classroom.results.state import State
from labkit.cli import app
from labkit.grading.lab.notebooks import dumps

_serial = itertools.count()


class Tab:
    """A page that knows only what it was last told."""

    def __init__(self, desk, hidden=False):
        self.desk, self.hidden, self.rows, self.news = desk, hidden, {}, {"revision": 0}
        self.act("news")

    def act(self, name, **request):
        request |= {"hidden": self.hidden, "since": self.news["revision"]}
        reply = json.loads(json.dumps(self.desk.act(name, request)))
        self.news = reply["news"]
        for row in self.news["rows"]:
            (shown,) = (each for each in row["attempts"] if each["attempt"] == row["toMark"])
            self.rows[row["place"] + 1] = row | shown
        return reply

    def save(self, number, field, value):
        row = self.rows[number]
        seen = [edit["id"] for edit in row["marks"].get(field, [])]
        edit = {"student": row["key"], "field": field, "value": value, "work": row["work"]}
        edit |= {"seen": seen, "id": f"edit-{next(_serial)}"}
        self.act("save", **edit)
        return edit

    def values(self, number, field):
        return [edit["value"] for edit in self.rows[number]["marks"].get(field, [])]

    def button(self, label):
        for card in self.act("cases")["html"].split("<article")[1:]:
            if found := re.search(rf'(?:data-choice|value)="(\d+)">{re.escape(label)}<', card):
                return {"case": re.search(r'data-case="(\w+)"', card)[1], "choice": int(found[1])}
        raise AssertionError(f"No button says {label!r}.")

    def until_idle(self, name, **request):
        async def wait():
            self.act(name, **request)
            while self.news["doing"]:
                await asyncio.sleep(0.01)
                self.act("news")

        asyncio.run(wait())

    def click(self, label):
        self.until_idle("settle", **self.button(label))


@pytest.fixture
def books(course):
    books = course.release()
    course.grade({moodle_path(n): dumps(books[f"50{n}"]) for n in (1, 2, 3)})
    return books


@pytest.fixture
def tab(course, books):
    return Tab(Desk(course.out, "A"))


def test_marks_reach_the_table_the_page_and_the_upload(course, tab):
    assert not tab.news["behind"]
    tab.save(1, "answer method", "3,5")
    tab.save(1, "answer results", "6")
    tab.save(1, "comment method", "Say when it stops.")
    assert [row["place"] for row in tab.news["rows"]] == [0]  # Only what changed is sent.
    assert (tab.rows[1]["score"], tab.rows[1]["final"]) == ("29.5", True)
    assert course.open().grades["501"].score == 29.5
    tab.until_idle("publish")
    assert not tab.news["behind"] and not tab.news["failure"]
    assert course.scores["501"] == ("graded", "29.5")
    assert "Say when it stops." in course.text("marks.csv")
    assert "Say when it stops." in course.delivered["501"]
    assert "moodle-feedback.zip" in tab.act("outcome")["html"]


@pytest.mark.parametrize(
    "field, value", [("answer method", "4.5"), ("answer method", "x"), ("file", "a"), ("no", "1")]
)
def test_a_wrong_mark_is_refused(course, tab, field, value):
    with pytest.raises(Refused):
        tab.save(1, field, value)
    assert not course.open().journal.history


def test_an_edit_sent_twice_counts_once_and_undoes_nothing(tab):
    first = tab.save(1, "answer method", "1")
    tab.save(1, "answer method", "2")
    tab.act("save", **first)
    assert Tab(tab.desk).values(1, "answer method") == ["2"]


@pytest.mark.parametrize("own_desk", [False, True])
def test_two_tabs_overwrite_nothing_that_they_have_not_shown(course, tab, own_desk):
    other = Tab(Desk(course.out, "A") if own_desk else tab.desk)
    tab.save(1, "answer method", "1")
    other.save(1, "answer method", "2")
    assert (other.values(1, "answer method"), other.rows[1]["score"]) == (["1", "2"], "")
    stale = other.button("2 (A)")
    tab.click("1 (A)")
    with pytest.raises(Refused, match="settled elsewhere"):
        other.act("settle", **stale)
    assert course.open().grades["501"].marks.answers == {"method": 1}


def test_marks_csv_may_be_edited_while_the_desk_is_open(course, tab):
    tab.save(1, "answer method", "3")
    course.type("502", answer_method="nine")
    tab.save(3, "answer method", "1")
    assert "'nine'" in tab.news["trouble"]
    course.type("502", answer_method=2)  # This copy still shows no mark for the others.
    tab.act("news")
    assert [tab.values(n, "answer method") for n in (1, 2, 3)] == [["3"], ["2"], ["1"]]
    assert not tab.news["trouble"]


def test_a_changed_answer_is_shown_beside_the_old_one_and_takes_no_mark_unread(course, books, tab):
    tab.save(1, "answer results", "2")
    course.grade({moodle_path(1): answering(books["501"], method="Written again.")})
    tab.save(1, "answer method", "3")  # The page still shows the first attempt.
    assert [tab.values(1, f"answer {name}") for name in ("method", "results")] == [[], ["2"]]
    shown = tab.act("answer", student=tab.rows[1]["key"], question="method")["html"]
    assert re.search("Written again.*Attempt 1 was given 3.*Look for the", shown, re.S)
    tab.click("Keep these marks")
    assert (tab.rows[1]["score"], tab.rows[1]["final"]) == ("25", True)
    tab.click("Undo")
    assert (tab.rows[1]["status"], tab.rows[1]["final"]) == ("changed", False)


def test_two_markers_merge_and_settle_where_they_differ(course, tab, tmp_path):
    theirs = Tab(Desk(shutil.copytree(course.out, tmp_path / "copy"), "B"))
    for marker, marks in ((tab, {1: "1", 3: "3"}), (theirs, {2: "2", 3: "4"})):
        for number, value in marks.items():
            marker.save(number, "answer method", value)
    with pytest.raises(Refused, match="nowhere"):
        tab.act("merge", path=str(tmp_path / "nowhere"))
    assert tab.act("merge", path=f'"{tmp_path / "copy"}"')["merged"] == 2
    assert tab.news["held"] == 1
    tab.click("4 (B)")
    assert tab.act("merge", path=str(tmp_path / "copy"))["merged"] == 0
    assert [tab.rows[n]["score"] for n in (1, 2, 3)] == ["21", "22", "24"]
    for _ in ("the choice", "the merge"):
        tab.click("Undo")
    assert [tab.rows[n]["score"] for n in (1, 2, 3)] == ["21", "20", "23"]


@pytest.fixture
def held(course):
    books = course.release(worksheet_rows(4))
    files = {
        moodle_path(1, "old.ipynb"): plus(books["501"], "# fails flip"),
        moodle_path(1, "new.ipynb"): plus(books["501"], "# mended"),
        moodle_path(2): dumps(books["503"]),
        moodle_path(3): dumps(books["503"]),
        "stray.ipynb": plus(books["503"], "# stray"),
    }
    course.grade(files)
    return Tab(Desk(course.out, "A"))


def test_held_cases_are_settled_and_graded_with_a_click(held):
    assert "stray" in held.act("file", case=held.button("Ignore it")["case"], file=0)["html"]
    assert "Grade it as 501" in held.act("cases")["html"]  # although 501 has work
    for label in ("Grade small.ipynb", "Undo", "Grade small.ipynb"):
        held.click(label)
    held.click("Grade it as 504 Student 004")
    assert [row["score"] for row in held.rows.values()] == ["20"] * 4
    assert held.news["held"] == 0


def test_ignoring_a_file_can_be_undone(held):
    before = held.news["held"]
    held.click("Ignore it")
    assert held.news["held"] == before - 1
    held.click("Undo")
    assert held.news["held"] == before


def test_without_the_release_the_desk_says_what_to_run(course, held):
    (course.folder / "release").rename(course.folder / "elsewhere")
    held.click("Grade it as 504 Student 004")
    assert f'SUBMISSIONS -o "{course.out}"' in held.news["failure"]
    assert course.open().grades["504"].marks.file == "stray.ipynb"


def test_hidden_names_are_in_nothing_that_the_page_is_sent(course):
    books = course.release([["id", "name"], ["ab1234", "Qarno Zevik"], ["ab5678", "Ulmi Troval"]])
    signed = "# Qarno Zevik, AB1234, with Troval Ulmi"
    files = {"ab1234/zevikq.ipynb": plus(books["ab1234"], signed, kind="markdown")}
    files |= {f"ab5678/тровал{n}.ipynb": plus(books["ab1234"], f"{signed} {n}") for n in (1, 2)}
    course.grade(files | {"zevik.ipynb": dumps(books["ab1234"])})

    def everything(tab):
        student, case = tab.rows[1]["key"], tab.button("Give 0")["case"]
        replies = [tab.act("answer", student=student, question=""), tab.act("cases"), tab.rows]
        replies += [tab.act("work", student=student), tab.act("file", case=case, file=0)]
        tab.until_idle("publish")
        return json.dumps([*replies, tab.act("outcome")], ensure_ascii=False).lower()

    desk, secrets = Desk(course.out, "A"), ["qarno", "zevik", "troval", "тровал", "ab1234", "ab56"]
    shown, hidden = everything(Tab(desk)), everything(Tab(desk, hidden=True))
    assert [word for word in secrets if word in shown] == secrets
    assert [word for word in secrets if word in hidden] == []


def names_of(*people):
    students = [Recipient(*person, folder="", variant={}, problem={}) for person in people]
    return Names(State("release", None, students))


@pytest.mark.parametrize(
    "text, left",
    [
        ("By MAX ZÉVIKO (z.m@example.org), id501", "By # (#), id#"),
        ("zeviko_lab1.ipynb, ZevikoMax, Zevika's", "#_lab1.ipynb, #, #'s"),
        ("Роботу Тровалко Улмі, KM-21/07", "Роботу #, #"),
        ("It was issued to 7.", "It was issued to #."),
        ("are those of 7 or km-21/07 Улмі Тровалко.", "are those of # or #."),
        ("max(errors) is 7, 0.501 or 5010 in [5, 01]", None),
        ("base64,AA/501/Zeviko+A==", None),
    ],
)
def test_what_is_blotted_out(text, left):
    people = [("501", "Max Zeviko", "z.m@example.org"), ("km-21/07", "Улмі Тровалко"), ("7",)]
    assert names_of(*people).blotted(text, "501").replace(BLOT, "#") == (left or text)


@settings(max_examples=50, derandomize=True, deadline=None)
@given(st.text(max_size=30), st.text(max_size=30))
def test_a_name_is_blotted_out_whatever_stands_round_it(before, after):
    names = names_of(("501", "Qarno Zevik"))
    assert "Zevik" not in names.blotted(f"{before} Zevik {after}", "501")


def served(desk, visit):
    """Run `visit(fetch, address)` against the desk's own server."""

    async def run():
        listening, address = server.listen(desk, 0)

        async def fetch(url, body=None, **headers):
            method = "GET" if body is None else "POST"
            options = {"method": method, "body": body, "headers": headers, "raise_error": False}
            return await AsyncHTTPClient().fetch(url, **options)

        try:
            await visit(fetch, address)
        finally:
            listening.stop()
            await listening.close_all_connections()

    asyncio.run(run())


def test_only_the_desks_own_page_is_answered(tab):
    async def visit(fetch, address):
        origin, news = address.rsplit("/", 2)[0], '{"hidden": false}'
        assert origin.startswith("http://127.0.0.1:")
        page = await fetch(address.rstrip("/"))
        assert "script-src 'self';" in page.headers["Content-Security-Policy"]
        similar = await fetch(address + "similar.html")
        assert similar.code == 200 and "script" not in similar.headers["Content-Security-Policy"]
        assert (await fetch(f"{address}feedback-{tab.rows[1]['key']}.html")).code == 200
        assert (await fetch(address + "do/news", news, Origin=origin)).code == 200
        refused = [
            await fetch(origin + "/"),
            await fetch(origin + "/wrong/do/news", news, Origin=origin),
            await fetch(address, Host="example.org"),
            await fetch(address + "do/news", news, Origin="http://example.org"),
            await fetch(address + "do/news", news),
        ]
        assert {response.code for response in refused} == {403}
        for name in ("marks.csv", "..%2Fserver.py", "feedback-nobody.html"):
            assert (await fetch(address + name)).code == 404
        for body in ("{", "[]", news, b"\xff"):
            assert (await fetch(address + "do/save", body, Origin=origin)).code == 400

    served(tab.desk, visit)


def test_a_full_disk_is_told_as_something_to_try_again(tab, monkeypatch):
    def add(self, edits):
        raise OSError(28, "No space left on device")

    async def visit(fetch, address):
        edit = {"student": tab.rows[1]["key"], "field": "report", "value": "1", "hidden": False}
        body = json.dumps(edit | {"work": "", "seen": [], "id": "1"})
        response = await fetch(address + "do/save", body, Origin=address.rsplit("/", 2)[0])
        assert response.code == 503 and b"No space left" in response.body

    monkeypatch.setattr(Journal, "add", add)
    served(tab.desk, visit)


@pytest.mark.usefixtures("shared_server")
def test_results_of_format_1_open_with_their_marks(tmp_path, monkeypatch):
    async def serve(desk, port, ready):
        tab = Tab(desk)
        assert [row["score"] for row in tab.rows.values()] == ["97.5", "2", "40"]
        part, *_ = tab.news["lab"]["parts"]
        shown = tab.act("answer", student=tab.rows[1]["key"], question=part["name"])["html"]
        assert "A model-written sample answer." in shown
        tab.save(1, "report", "19")

    with zipfile.ZipFile(Path(__file__).with_name("format-1") / "hamming.zip") as archive:
        archive.extractall(tmp_path)
    monkeypatch.setattr(server, "serve", serve)
    typed = f"{tmp_path / 'release'}\n{tmp_path / 'submissions'}\n"
    run = CliRunner().invoke(
        app, ["mark", str(tmp_path / "results")], typed, catch_exceptions=False
    )
    assert run.exit_code == 0, run.output
    assert ",99,100,graded" in (tmp_path / "results/grades.csv").read_text(encoding="utf-8")


def test_a_folder_without_results_is_refused(tmp_path):
    run = CliRunner().invoke(app, ["mark", str(tmp_path)])
    assert run.exit_code == 2 and "holds no results" in run.output
