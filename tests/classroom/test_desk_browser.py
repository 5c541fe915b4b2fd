"""An evening at the marking desk, in a real Chromium."""

import base64
import io
import shutil
import signal
import sys
from urllib.parse import urlsplit

import pytest
from classroom.course import Marker
from classroom.desk import running_desk
from classroom.examples import answering, moodle_path, plus, worksheet_rows
from lessons.jupyterlab import PATIENCE, open_page
from PIL import Image
from playwright.sync_api import expect

from labkit.grading.lab.notebooks import dumps

ANSWER = (
    "Student 001 found $e = \\frac{a}{b}$. ![wheel](attachment:wheel.png)\n\n"
    '<script>document.title = "ran"</script><img src="x" onerror="document.title = `ran`">'
)


def hand_in(course):
    Image.new("RGB", (30, 20)).save(picture := io.BytesIO(), "png")
    png = base64.b64encode(picture.getvalue()).decode()
    books = course.release(worksheet_rows(4))
    answer = next(c for c in books["501"]["cells"] if c["source"].startswith("**Your answer"))
    answer["source"] += f"\n\n{ANSWER}\n\n" + "And so on. " * 2000
    answer["attachments"] = {"wheel.png": {"image/png": png}}
    files = {moodle_path(n): dumps(books[f"50{n}"]) for n in (2, 3)}
    course.grade(files | {moodle_path(1): plus(books["501"], f"# draws {png}")})


@pytest.mark.skipif(sys.platform == "win32", reason="Ctrl+C cannot be sent to one process")
def test_marking_a_class(course, chromium):
    hand_in(course)
    theirs = shutil.copytree(course.out, course.folder / "theirs")
    Marker.open(theirs).set_mark("501", "answer method", 1, by="B")
    expect.set_options(timeout=PATIENCE * 1000)
    with open_page(chromium, (1366, 768)) as page:
        keys, slips, asked = page.keyboard, [], []
        page.on("pageerror", lambda error: slips.append(error))
        page.on("request", lambda request: asked.append(request.url))

        def see(selector, text):
            expect(page.locator(selector)).to_contain_text(text)

        with running_desk(course.out, "--port", "0", "--marker", "A") as (_, address):
            page.goto(address)
            see("#asked", "Describe the method.")
            see("#asked .guide", "Look for the method.")
            see("#answer", "<script>")
            see("#answer .notice", "too long to show in full")
            expect(page.locator("#answer math mfrac")).to_be_visible()
            for picture in ('#answer img[alt="wheel"]', "#cells img"):
                expect(page.locator(picture)).to_have_js_property("naturalWidth", 30)
            assert "ran" not in page.title()

            page.check("#hidden")
            see("#student", "No. ")
            see("#answer", "▒▒▒ found")
            assert "Student 001" not in page.content() and "501" not in page.inner_text("body")
            page.uncheck("#hidden")
            see("#student", "501")

            keys.type("9\n")
            see("#last", "from 0 to 4")
            keys.type("3")
            keys.press("Tab")
            keys.type("Say when it stops.\n")
            keys.type("a2+\n4\n")  # Four keys for a comment and a half, and no waiting between.
            see("#asked", "Describe the results.")
            keys.type("6\n")
            see("#saving", "All saved")

            course.type("503", answer_results=1)  # a spreadsheet, open since before the marking
            see("#parts button:nth-child(2)", "2 of 3")

        keys.type("5+\n")  # The desk has been killed.
        see("#alarm", "502 Student 002, answer results: 5.5")
        see("#saving", "1 not saved")

        page.on("dialog", lambda dialog: dialog.accept())
        with running_desk(course.out, "--port", str(urlsplit(address).port)) as (process, address):
            page.goto(address + "#held")
            page.click("#cases >> text=Give 0")
            see("#cases", "Nothing is held")
            page.click('nav [href="#finish"]')
            page.fill("#other", str(theirs))
            keys.press("Enter")
            see("#merged", "You differ on 1 student")
            page.click('nav [href="#class"]')
            page.click("#students >> text=3 or 1")
            page.click("#rivals >> text=3 (A)")
            page.click('nav [href="#class"]')
            see("#students tr:nth-child(2)", "5.5")
            page.click("#students tr:nth-child(3) a")
            page.click('[data-tab="checks"]')
            page.fill('[data-field="task flip"]', "2")
            page.click('nav [href="#finish"]')
            see("#standing", "Every answer is marked. Final scores: 4 of 4.")
            see("#freshness", "lack your newest marks")
            process.send_signal(signal.SIGINT)
            assert "Upload" in process.communicate(timeout=PATIENCE)[0]

    assert [score for _, score in course.scores.values()] == ["29", "28", "22", "0"]
    assert "Say when it stops." in course.delivered["502"]
    assert not slips
    assert {urlsplit(url).hostname for url in asked} <= {"127.0.0.1", None}


def test_slips_of_the_keys_shares_groups_and_attempts(course, chromium):
    books = course.release(
        [["id", "group"], ["a", "One"], ["b", "One"], ["c", "Two"], ["d", "Two"]]
    )
    course.grade({f"{student}.ipynb": dumps(book) for student, book in books.items()}, defence=10)
    graded = course.open()
    for name, value in {"answer method": 1, "answer results": 2, "comment method": "Old."}.items():
        graded.set_mark("d", name, value)
    course.grade({"d.ipynb": answering(books["d"], method="Written again.")})
    expect.set_options(timeout=PATIENCE * 1000)
    with open_page(chromium, (1366, 650)) as page, running_desk(course.out, "--port", "0") as desk:
        keys = page.keyboard

        def see(selector, text):
            expect(page.locator(selector)).to_contain_text(text)

        page.goto(desk[1])
        see("#asked", "Describe the method.")
        keys.type("1\tGood.\n")
        keys.type("2a well-argued")  # `a` is a reusable comment, and Tab was forgotten.
        expect(page.locator("#comment")).to_have_value("a well-argued")
        keys.type("\n3++")
        see("#student", "c")
        keys.type("\n1")
        page.wait_for_timeout(1000)
        keys.type("2")
        see("#saving", "Not saved yet")
        assert "method" not in course.open().grades["d"].to_mark.marks.answers

        see("#answer .earlier", "Attempt 1 was given 1")
        page.fill("#points", "0")
        keys.press("Tab")  # Now the first attempt counts, but the second stays on the screen.
        see("#attempts button:last-child", "Attempt 2: 22")
        keys.type("Worse.\n")
        page.click('nav [href="#class"]')
        page.select_option("#group", "Two")
        page.select_option("#share", "1/2")
        expect(page.locator("#students tr")).to_have_count(2)
        page.click('nav [href="#mark"]')
        see("#student", "c")
        page.click("#parts >> text=Defence")
        keys.type("8\n")
        see("#saving", "All saved")

    a, b, c, d = course.open().grades.values()
    assert [grade.marks.answers["method"] for grade in (a, b, c, d)] == [1, 2, 3.5, 1]
    assert (a.marks.comments, c.marks.comments, c.marks.defence) == ({"method": "Good."}, {}, 8)
    assert [each.marks.comments["method"] for each in d.attempts] == ["Old.", "Worse."]
