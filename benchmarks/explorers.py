"""How quickly explorers answer: python benchmarks/explorers.py [browser | kernel]

browser  Slider-to-picture time in Chromium and JupyterLab, for the course's mechanism and for
         plain `interact`. Both call the same drawing code, and their moves alternate.
kernel   CPU time for a frame of every explorer in the course.
"""

import argparse
import os
import shutil
import sys
from contextlib import redirect_stdout
from io import StringIO
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import process_time

import nbformat
import numpy as np
from nbformat.v4 import new_code_cell, new_notebook

sys.path.append(str(Path(__file__).resolve().parents[1] / "tests"))
from lessons import reading
from lessons.jupyterlab import open_jupyterlab

MOVES = 20
WARM_UP = 3

# Each figure is a pair of functions: what never changes, and what follows the slider.
FIGURES = {
    "population and fitness curves": """
result = ga.evolve(lambda bits: bits.sum(axis=1), ga.Bits(40), population=30, generations=60,
                   record=True, seed=1)
def scenery(panels):
    panels[1].plot([], [], color="C0", label="best"); panels[1].plot([], [], "C1", label="mean")
    panels[1].legend(loc="lower right")
    panels[1].set(xlim=(0, 60), ylim=(15, 41), xlabel="Generation", ylabel="Fitness")
    return panels
def draw(panels, generation):
    plots.chromosomes(result.history.populations[generation], title="Population", ax=panels[0])
    panels[1].plot(result.history.best[: generation + 1], color="C0")
    panels[1].plot(result.history.mean[: generation + 1], color="C1")
""",
    "the moths of lesson 0": """
result = moths.evolve()
def scenery(panels):
    return [plots.start.garden(panels[0]), plots.start.progress_axes(60, panels[1])]
def draw(panels, generation):
    plots.start.flights(result.history.populations[generation], panels[0])
    plots.start.progress(result, generation, panels[1])
""",
}
IMPORTS = """
import matplotlib.pyplot as plt
from ipywidgets import IntSlider, interact
from labkit import explorers, ga, moths, plots
"""
MECHANISMS = {
    "Explorer": """
explorers.Explorer(draw, scenery(plots.panels(2)), alt="Two panels.",
                   generation=explorers.slider("Generation", 0, 60))
""",
    "interact": """
@interact(generation=IntSlider(0, 0, 60))
def plain(generation):
    draw(scenery(plt.subplots(1, 2, figsize=(9, 3.4), layout="constrained")[1]), generation)
    plt.show()
""",
}

# From the key press until the new picture is decoded and the browser is about to paint it.
TIME_ONE_MOVE = """cell => new Promise(resolve => {
    const started = performance.now();
    const loaded = () => requestAnimationFrame(() => resolve(performance.now() - started));
    cell.addEventListener("load", event => event.target.decode().then(loaded),
                          {capture: true, once: true});
    cell.querySelector(".noUi-handle")
        .dispatchEvent(new KeyboardEvent("keydown", {key: "ArrowRight"}));
})"""


def in_the_browser():
    chromium = shutil.which("chromium") or sys.exit("chromium is not on PATH")
    print("| Figure | Explorer, ms | `interact`, ms | Ratio |\n|---|--:|--:|--:|")
    with (
        TemporaryDirectory() as scratch,
        open_jupyterlab(scratch, chromium, size=(1200, 1800)) as lab,
    ):
        for number, (name, figure) in enumerate(FIGURES.items()):
            cells = [
                new_code_cell(code.strip()) for code in (IMPORTS + figure, *MECHANISMS.values())
            ]
            kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
            nbformat.write(new_notebook(cells=cells, metadata=kernel), f"{scratch}/{number}.ipynb")
            lab.open(f"{number}.ipynb")
            lab.run_all()
            lab.cell(2).locator("img").wait_for()
            ours, plain = np.median([time_both(lab) for _ in range(WARM_UP + MOVES)][WARM_UP:], 0)
            print(f"| {name} | {ours:.0f} | {plain:.0f} | {plain / ours:.1f}× |")
    print(f"\nMedians of {MOVES} moves. Load average: {os.getloadavg()[0]:.1f}.\n")


def time_both(lab):
    times = []
    for index in 1, 2:
        lab.page.wait_for_timeout(250)  # let the last move's messages die down
        times.append(lab.cell(index).evaluate(TIME_ONE_MOVE))
    return times


def in_the_kernel():
    print("| Lesson | Explorer | Median, ms | Slowest, ms |\n|---|---|--:|--:|")
    medians = []
    for path in reading.LESSONS:
        for explorer, call in explorers_of(path):
            times = frame_times(explorer)
            medians.append(median(times))
            print(f"| {path.name[:2]} | `{call}` | {median(times):.0f} | {max(times):.0f} |")
    print(f"\n{len(medians)} explorers; the median one takes {median(medians):.0f} ms a frame.")


def explorers_of(path):
    """Make a lesson's explorers, running its other cells only as far as they are needed."""
    names, waiting = {"display": print}, []
    for cell in reading.cells(path, "code"):
        if not any("explorer" in output.get("metadata", {}) for output in cell["outputs"]):
            waiting.append(cell["source"])
            continue
        before, marker, call = cell["source"].rpartition("explorers.")
        waiting.append(before)
        while True:
            try:
                yield eval(marker + call, names), call.partition("(")[0]
                break
            except NameError:
                with redirect_stdout(StringIO()):
                    exec(waiting.pop(0), names)


def frame_times(explorer):
    """Time each control's moves to its extremes and back, with whatever they must recompute."""
    times = []
    for name, control in explorer.controls.items():
        for value in (*control.extremes, explorer.settings[name]):
            if not np.array_equal(value, explorer.settings[name]):
                started = process_time()
                explorer.set(**{name: value})
                times.append(1000 * (process_time() - started))
    return times


if __name__ == "__main__":
    parts = {"browser": in_the_browser, "kernel": in_the_kernel}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("part", nargs="?", choices=parts)
    chosen = parser.parse_args().part
    for part in [chosen] if chosen else parts:
        parts[part]()
