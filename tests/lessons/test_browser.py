"""Explorers in real JupyterLab, driven as a student would."""

import shutil

import nbformat
import pytest
from lessons import reading
from lessons.jupyterlab import PATIENCE, open_jupyterlab
from nbformat.v4 import new_code_cell, new_notebook
from playwright.sync_api import expect

LESSON = reading.FOLDER / "05-diophantine-by-hand.ipynb"
PICTURE = "img.widget-image"
SLOW_EXPLORER = """
import gc, time
from matplotlib.figure import Figure
from labkit.explorers import Explorer, slider
drawn = []
def draw(ax, n):
    time.sleep(0.5)
    drawn.append(n)
    assert n < 100, "too far"
    return f"{n} is frame {len(drawn)}."
Explorer(draw, alt="An empty panel.", n=slider("n", 0, 100))
"""
COUNT_FIGURES = "gc.collect(); print('alive:', sum(type(x) is Figure for x in gc.get_objects()))"

expect.set_options(timeout=PATIENCE * 1000)


@pytest.fixture(scope="module")
def lab(chromium, tmp_path_factory):
    folder = tmp_path_factory.mktemp("course")
    shutil.copy(LESSON, folder)
    cells = [new_code_cell(SLOW_EXPLORER), new_code_cell(COUNT_FIGURES)]
    kernel = nbformat.read(LESSON, as_version=4).metadata
    nbformat.write(new_notebook(cells=cells, metadata=kernel), folder / "slow.ipynb")
    with open_jupyterlab(folder, chromium) as lab:
        yield lab


def test_a_lesson_opens_with_stills_and_its_explorers_come_to_life(lab):
    lab.open(LESSON.name)
    stills = lab.page.get_by_text("A still of an explorer")
    expect(stills).to_have_count(len(reading.stills(LESSON)))
    expect(lab.page.get_by_text("Error displaying widget")).to_have_count(0)

    lab.run_all()
    expect(lab.page.locator(PICTURE)).to_have_count(len(reading.stills(LESSON)))
    expect(stills).to_have_count(0)
    playable = lab.page.locator(".jp-Cell", has=lab.page.locator(".widget-play")).first
    index = playable.evaluate("cell => [...document.querySelectorAll('.jp-Cell')].indexOf(cell)")
    cell = lab.cell(index)
    picture = cell.locator(PICTURE)
    assert picture.get_attribute("title")

    slider = cell.locator(".widget-slider:has(+ .widget-play)")
    for key in "End", "Home":
        before, pixels = picture.get_attribute("src"), picture.screenshot()
        slider.locator(".noUi-handle").press(key)
        expect(picture).not_to_have_attribute("src", before)
        assert picture.screenshot() != pixels

    before, first = picture.get_attribute("src"), slider.locator(".widget-readout").inner_text()
    cell.locator(".widget-play button").first.click()
    expect(slider.locator(".widget-readout")).not_to_have_text(first)
    expect(picture).not_to_have_attribute("src", before)

    lab.run_cell(index)
    expect(picture).to_have_count(1)
    expect(cell.locator(".jp-OutputArea img")).to_have_count(1)


def test_a_slow_explorer_skips_ahead_is_freed_when_run_again_and_shows_errors(lab):
    lab.open("slow.ipynb")
    lab.run_cell(0)
    cell = lab.cell(0)
    handle, status = cell.locator(".noUi-handle"), cell.get_by_role("status")

    handle.evaluate("""async handle => {
        for (let step = 0; step < 50; step++) {
            handle.dispatchEvent(new KeyboardEvent("keydown", {key: "ArrowRight"}));
            await new Promise(resolve => setTimeout(resolve, 5));
        }
    }""")
    expect(status).to_contain_text("50 is frame")
    assert int(status.inner_text().strip(".").split()[-1]) < 25

    lab.run_cell(0)
    lab.run_cell(1)
    assert lab.cell(1).locator(".jp-OutputArea-output").inner_text().strip() == "alive: 1"

    expect(status).to_contain_text("0 is frame 1.")
    handle.press("End")
    expect(status).to_contain_text("too far")
