"""The course in a real JupyterLab, used as a learner would. Most tests start a plain one."""

import json
import shutil

import nbformat
import pytest
from lessons import reading
from lessons.jupyterlab import NOTEBOOK, PATIENCE, open_page, serve
from nbformat.sign import NotebookNotary
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from playwright.sync_api import expect

LESSON = reading.LESSONS[0]
LIVE = ".labkit-explorer"
EVERY_CONTROL = """
import gc, time
from matplotlib.figure import Figure
from labkit import explorers as e, plots
drawn = []
@e.refining
def run(size):
    yield "rough"
    while size == 99:
        time.sleep(0.05)
    return "full"
def draw(ax, n, size, cross, step, bits, way):
    drawn.append(n)
    time.sleep(0.3 * (n > 0))
    assert n < 100, "too far"
    head = f"{run(size)} size={size} cross={cross} way={way}"
    return f"{head} step={step} bits={bits} n={n} {len(drawn)}"
e.Explorer(
    draw, plots.panels(size=(2, 1)), alt="An empty panel.", n=e.slider("n", 0, 100),
    size=e.steps("Size", [10, 50, 100]), cross=e.dropdown("Cross", {"one": 1, "none": None}),
    step=e.play("Step", 3, interval=50), bits=e.cells("Pack", [0, 0], names=["tent", "map"]),
    way=e.route("Way", [(0, 0), (5, 9), (9, 3)], "ABX"),
)
"""
SMALL = """from labkit.explorers import Explorer, slider
Explorer(lambda ax, n: ax.plot([0, n]), alt="A line.", n=slider("n", 1, 9))"""
SLOW_BAR = "from labkit._bar import bar\nwith bar(total=2) as shown: shown.update()"
COUNT_FIGURES = "gc.collect(); print('alive:', sum(type(x) is Figure for x in gc.get_objects()))"

expect.set_options(timeout=PATIENCE * 1000)


@pytest.fixture(scope="module")
def page(browser_program):
    with open_page(browser_program) as page:
        page.on("dialog", lambda dialog: dialog.accept())
        yield page


def test_on_the_second_day_a_saved_lesson_shows_stills_that_wake(page, tmp_path):
    shutil.copy(LESSON, tmp_path)
    (tmp_path / "data").mkdir()
    NotebookNotary(data_dir=str(tmp_path / "data")).sign(nbformat.read(LESSON, as_version=4))
    count = len(reading.stills(LESSON))
    wake = page.get_by_role("button", name="Run the notebook down to here")

    def outputs():
        return " ".join(page.locator(".jp-OutputArea").all_inner_texts())

    for day in 1, 2:
        with serve(tmp_path, page, tmp_path) as lab:
            lab.open(LESSON.name)
            expect(wake).to_have_count(count)
            if day == 2:
                expect(page.locator(".labkit-still img:visible")).to_have_count(count)
                # JupyterLab has given up on every widget by now, and we have hidden its message.
                errors = page.locator(".jp-OutputArea").get_by_text("Error displaying widget")
                expect(errors).to_have_count(count)
            assert "Error" not in outputs()

            wake.last.click()  # with a new kernel, and no cell above it run
            expect(page.locator(f"{LIVE} img")).to_have_count(count)
            expect(wake).to_have_count(0)
            assert "Error" not in outputs()
            first = page.locator(LIVE).first
            before = first.locator("img").get_attribute("src")
            first.get_by_role("slider").last.press("End")
            expect(first.locator("img")).not_to_have_attribute("src", before)
            lab.command("docmanager:save")
            page.goto("about:blank")


def write(path, *cells):
    kernel = nbformat.read(LESSON, as_version=4).metadata
    nbformat.write(new_notebook(cells=list(cells), metadata=kernel), path)


def test_waking_stops_at_an_error_and_wipes_nothing(page, tmp_path):
    cells = ["assert not __import__('os').path.exists('trouble')", "", "print('kept')", SLOW_BAR]
    cells = [*map(new_code_cell, cells), new_markdown_cell("text\n\n" * 60), new_code_cell(SMALL)]
    write(tmp_path / "a.ipynb", *cells)
    wake = page.get_by_role("button", name="Run the notebook down to here")
    still = page.locator(".labkit-still")
    with serve(tmp_path, page, tmp_path) as lab:
        lab.open("a.ipynb")
        lab.run_all()
        page.locator(LIVE).get_by_role("slider").press("End")
        expect(still).to_contain_text("n: 9")
        lab.command("docmanager:save")
        assert [out["data"] for out in reading.cells(tmp_path / "a.ipynb")[3]["outputs"]] == [{}]
        page.evaluate(f"{NOTEBOOK}.sessionContext.restartKernel()")

        (tmp_path / "trouble").touch()
        wake.click()
        expect(page.get_by_text("The run stopped at this cell")).to_be_in_viewport()
        expect(lab.cell(2).locator(".jp-OutputArea-output")).to_have_text("kept")
        expect(still).to_contain_text("n: 9")
        (tmp_path / "trouble").unlink()
        wake.click()
        expect(page.locator(LIVE)).to_be_in_viewport()

        # A notebook that nobody has signed gets words, and no button that would ask about trust.
        saved = (tmp_path / "a.ipynb").read_text(encoding="utf-8")
        (tmp_path / "b.ipynb").write_text(saved.replace("kept", "other"), encoding="utf-8")
        lab.open("b.ipynb")
        expect(page.get_by_text("run the cells above it")).to_be_visible()
        expect(wake).to_have_count(0)
        assert "model not found" not in page.inner_text(".jp-Notebook")


@pytest.mark.parametrize("extension", ["anywidget", "@jupyter-widgets/jupyterlab-manager"])
def test_a_missing_extension_is_named(page, tmp_path, extension):
    write(tmp_path / "a.ipynb", new_code_cell(SMALL))
    (tmp_path / "config/labconfig").mkdir(parents=True)
    settings = json.dumps({"disabledExtensions": {extension: True}})
    (tmp_path / "config/labconfig/page_config.json").write_text(settings, encoding="utf-8")
    with serve(tmp_path, page, tmp_path) as lab:
        lab.open("a.ipynb")
        lab.run_all()
        expect(page.get_by_text("lacks the extension anywidget")).to_be_visible()
        expect(page.locator(".labkit-still img")).to_be_visible()


def test_labkit_start_opens_a_front_page_that_follows_the_learner(page, tmp_path):
    with serve(tmp_path, page, tmp_path, ("labkit", "start")) as lab:
        lab.open()
        front = page.locator(".labkit-front-page")
        expect(front).to_contain_text("Begin with 0. Start here")
        front.get_by_role("link").first.click()
        lab.wait_until_idle(LESSON.name)
        exercise = reading.exercises(LESSON)[0]
        set_source = f"code => {NOTEBOOK}.model.cells.get(1).sharedModel.setSource(code)"
        page.evaluate(set_source, exercise.check)  # as on the second day, with nothing run above
        lab.run_cell(1)
        expect(page.get_by_text("Is that name made in a cell above?")).to_be_visible()
        answer = f"from labkit import exercises\n{exercise.solution}\n{exercise.check}"
        page.evaluate(set_source, answer)
        lab.run_cell(1)
        page.get_by_role("tab", name="front-page").click()
        expect(front).to_contain_text("Go on with 0. Start here")
        expect(front.get_by_role("row").first).to_contain_text("1 of ")
        assert not page.evaluate(f"{NOTEBOOK}.model.dirty")  # or saving it would meet our changes
        assert "Jupyter news" not in page.inner_text("body")

        front.get_by_role("link", name="Glossary").click()
        glossary = page.get_by_role("tabpanel", name="glossary.ipynb")
        expect(glossary.get_by_label("Find a word")).to_be_visible()
        glossary.get_by_role("heading", name="Terms").click()
        page.keyboard.press("Control+f")
        page.keyboard.type("Хромосома")
        expect(glossary.get_by_text("The row of genes")).to_be_in_viewport()
        assert "**" not in glossary.inner_text() and "accuracy" not in glossary.inner_text()


class TestAnExplorer:
    @pytest.fixture(scope="class")
    @classmethod
    def lab(cls, page, tmp_path_factory):
        folder = tmp_path_factory.mktemp("course")
        write(folder / "controls.ipynb", new_code_cell(EVERY_CONTROL), new_code_cell(COUNT_FIGURES))
        with serve(folder, page, folder) as lab:
            lab.open("controls.ipynb")
            yield lab

    @pytest.fixture
    def status(self, lab):
        lab.run_cell(0)
        status = lab.page.locator(LIVE).get_by_role("status")
        expect(status).to_contain_text("n=0 1")
        return status

    def test_is_worked_by_keyboard_alone(self, lab, page, status):
        before = lab.sources()
        page.get_by_label("Cross").focus()
        for key in "x", "a", "d", "d", "ArrowDown":
            page.keyboard.press(key)
        expect(status).to_contain_text("cross=None")
        assert page.get_by_label("Cross").input_value() == "none"
        for key in "Tab", "Tab", "Tab", "Enter", "Tab", "x", "ArrowRight", "Space":
            page.keyboard.press(key)
        expect(status).to_contain_text("step=3 bits=[0 1]")
        expect(page.get_by_role("button", name="map", pressed=True)).to_be_focused()
        assert lab.sources() == before

    def test_a_route_is_drawn_by_clicks_arrows_and_letters(self, lab, page, status):
        before, way = lab.sources(), page.get_by_role("group", name="Way")
        way.get_by_role("button", name="B", exact=True).click()
        for key in "x", "Backspace", "ArrowDown", "Space", "x":
            page.keyboard.press(key)
        expect(status).to_contain_text("way=(1, 0, 2)")
        expect(way).to_contain_text("B A X B")
        way.get_by_role("button", name="A", exact=True).click()
        expect(status).to_contain_text("way=(1, 2)")
        way.get_by_role("button", name="Start again").click()
        expect(status).to_contain_text("way=()")
        assert lab.sources() == before

    def test_obeys_a_typed_number_and_stops_when_interrupted(self, lab, page, status):
        field = page.get_by_label("Size: type a number")
        field.focus()
        page.keyboard.type("99\n")
        expect(status).to_contain_text("Still computing… rough size=99")
        page.wait_for_function(f"{NOTEBOOK}.sessionContext.session.kernel.status === 'busy'")
        page.wait_for_timeout(1000)
        lab.command("notebook:interrupt-kernel")
        expect(status).to_contain_text("Stopped.")
        expect(page.locator(f"{LIVE} img")).to_be_hidden()
        field.fill("33")
        field.press("Tab")
        expect(status).to_contain_text("full size=33")
        expect(page.locator(f"{LIVE} img")).to_be_visible()

    def test_skips_ahead_when_slow_is_freed_and_shows_errors(self, lab, page, status):
        slider = page.get_by_role("slider", name="n", exact=True)
        slider.evaluate("""slider => {
            for (let step = 0; step < 50; step++) {
                slider.stepUp();
                slider.dispatchEvent(new Event("input"));
            }
        }""")
        expect(status).to_contain_text("n=50 3")
        lab.run_cell(0)
        lab.run_cell(1)
        expect(lab.cell(1).locator(".jp-OutputArea-output")).to_have_text("alive: 1")
        expect(status).to_contain_text("n=0 1")
        slider.press("End")
        expect(status).to_contain_text("too far")

    def test_falls_asleep_when_its_kernel_restarts_or_ends(self, lab, page, status):
        wake = page.get_by_role("button", name="Run the notebook down to here")
        page.evaluate(f"{NOTEBOOK}.sessionContext.restartKernel()")
        wake.click()
        expect(status).to_contain_text("n=0 1")
        lab.wait_until_idle()
        page.evaluate(f"{NOTEBOOK}.sessionContext.shutdown()")
        page.get_by_role("button", name="tent").click()
        expect(wake).to_be_visible()
