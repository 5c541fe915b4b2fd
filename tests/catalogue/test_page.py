"""The author's page grows its knapsack into a whole GA. Build that, and try loops on it."""

import json
import re
from pathlib import Path

import pytest
from labs import harness

from labkit import catalogue
from labkit.catalogue import loops
from labkit.grading.authoring import WORKS
from labkit.grading.lab.handout import reference_copy
from labkit.grading.lab.labs import load_lab, unpacked
from labkit.grading.lab.packing import packed
from labkit.grading.lab.vetting import vet

PAGE = (Path(__file__).parents[2] / "docs" / "writing-a-lab.md").read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    folder = tmp_path_factory.mktemp("page") / "knapsack"
    folder.mkdir()
    cells = []
    tutorial = PAGE.partition("\n## Partial points")[0]
    for language, text in re.findall(r"```(python|markdown)\n(.*?)\n```", tutorial, re.DOTALL):
        if named := re.match(r"# (?:at the end of )?knapsack/(\S+)\n", text):
            with (folder / named[1]).open("a", encoding="utf-8") as file:
                file.write(text + "\n")
        elif "open_lab" not in text and "lab." not in text:
            kind = "code" if language == "python" else "markdown"
            cells.append({"cell_type": kind, "source": text, "metadata": {}})
        elif "open_lab" in text:
            cells.append({"cell_type": "code", "source": text, "metadata": {}})
    master = {"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}
    (folder / "master.ipynb").write_text(json.dumps(master), encoding="utf-8")
    return load_lab(folder)


def solved(lab):
    return harness.run_cells(reference_copy(lab, lab.variant(1)), lab.variant(1))


def test_the_lab_can_be_issued_and_its_solution_passes_the_packed_checks(lab):
    vet(lab)
    issued = unpacked(lab.name, packed(lab, lab.variant(1)))
    verdicts = harness.marker(issued, lab.variant(1), solved(lab)).verdicts()
    assert [verdict.message for verdict in verdicts if not verdict.passed] == []
    assert len(verdicts) == 6


def test_the_loop_is_judged_with_stand_ins_that_no_file_holds(lab):
    namespace = solved(lab) | dict.fromkeys(("tournament", "cross", "flip"))
    (cell,) = re.findall(r"def score\(bag, weights.*?END SOLUTION", PAGE, re.DOTALL)
    exec(compile(cell, "<cell 9>", "exec"), namespace)
    verdict = harness.marker(lab, lab.variant(1), namespace).verdict("evolve")
    assert verdict.passed, verdict.message


@pytest.mark.parametrize(
    ("was", "source", "label", "stages"),
    [
        ("bags[tournament(scores, 3, rng)]", "tournament(scores, 3, rng)", "wrong-argument", 1),
        ("scores, 3,", "scores, 2,", "wrong-k", 5),
        ("new = [bags[scores.index(max(scores))]]", "new = []", "no-elite", 4),
        ("[max(scores)]", "[]", "wrong-history", 5),
        ("return bags[scores.index(max(scores))]", "return max(bags)", "not-the-best", 5),
        ("integers(0, 2,", "integers(0, 3,", "gene-above-bound", 5),
    ],
)
def test_a_loop_earns_an_equal_share_for_each_stage_that_works(lab, was, source, label, stages):
    namespace = solved(lab)
    (evolve,) = re.findall(r"def evolve\(.*?END SOLUTION", PAGE, re.DOTALL)
    assert was in evolve
    exec(compile(evolve.replace(was, source), "<cell 9>", "exec"), namespace)
    verdict = harness.marker(lab, lab.variant(1), namespace).verdict("evolve")
    assert (verdict.mistake, verdict.score) == (label, round(15 * WORKS * stages / 6, 2))


def test_the_page_names_every_definition_and_stage():
    names = {*catalogue.__all__, *loops.__all__} - {"Definition", "relative", "Run", "Decode"}
    assert [name for name in names if not re.search(rf"[`.]{name}\b", PAGE)] == []
