"""A loop and its parts: who is at fault, what a slip costs, and what the first edition allows."""

import pytest
from labs import harness

from labkit.diophantine import Equation
from labkit.grading.authoring import WORKS
from labkit.grading.lab.labs import load_lab

LAB = load_lab("diophantine")
LISTS_ONLY = """
def crossover(mother, father, rng):
    cut = rng.integers(1, len(mother))
    return mother[:cut] + father[cut:], father[:cut] + mother[cut:]
"""
RETURNS_AN_ARRAY = """
def reset(chromosome, bounds, rate, rng):
    return np.where(rng.random(len(bounds)) < rate, rng.integers(bounds) + 1, chromosome)
"""
SORTED_PICKS = """
def roulette(errors, count, rng):
    chances = 1 / np.array(errors)
    return np.repeat(range(len(errors)), rng.multinomial(count, chances / chances.sum()))
"""
SLOW_BOUNDS = """
def upper_bounds(coefficients, target):
    while target > 10**5:
        pass
    return [(target - sum(coefficients)) // factor + 1 for factor in coefficients]
"""


def judged(source, task, lab=LAB, **options):
    variant = lab.variant(3)
    with harness.solved(lab, variant, source) as namespace:
        return harness.judge(lab, variant, namespace, task, changed=source, **options)


def test_parts_that_pass_alone_but_not_together_are_named_and_the_loop_keeps_its_points():
    verdict = judged(LISTS_ONLY + RETURNS_AN_ARRAY, "solve")
    assert verdict.passed
    assert "`crossover` works only with lists. `reset` returns arrays." in verdict.note


def test_a_part_that_is_too_slow_is_named_and_the_loop_keeps_its_points():
    verdict = judged(SLOW_BOUNDS, "solve", seconds=0.6)
    assert verdict.passed
    assert "`upper_bounds`" in verdict.note and "too slow" in verdict.note


def test_the_order_of_picks_is_demanded_only_where_the_text_demands_it():
    assert judged(SORTED_PICKS, "roulette").mistake == "sorted-picks"
    assert judged(SORTED_PICKS, "roulette", LAB.edition_of({})).passed


def test_one_personal_equation_in_five_is_unsolvable_but_none_of_the_first_edition():
    def unsolvable(lab):
        variants = (lab.variant(student=f"Student {number:03}") for number in range(500))
        return [
            v
            for v in variants
            if not Equation(v.data["coefficients"], v.data["target"]).has_solution()
        ]

    assert not unsolvable(LAB.edition_of({}))
    found = unsolvable(LAB)
    assert len(found) == pytest.approx(100, abs=25)
    with harness.solved(LAB, found[0]) as namespace:
        assert namespace["obstacle"] in (3, 5, 7)
        assert all(
            verdict.passed for verdict in harness.marker(LAB, found[0], namespace).verdicts()
        )


def test_a_wrong_call_from_a_loop_names_its_line_and_blames_no_part():
    lab = load_lab("tours")
    specimen = harness.Specimen("evolve", "", "pmx(mother,", "pmx(population[mother],")
    verdict = harness.judge_mistake(lab, specimen)
    assert verdict.mistake == "wrong-argument"
    assert "If that is a position" in verdict.hint and "line 9" in verdict.hint


def test_a_loop_that_ignores_its_operators_loses_their_stages():
    source = harness.source_of(LAB, harness.Specimen("solve", "", "roulette(", "select("))
    verdict = judged(source.replace("mutate(", "reset("), "solve")
    assert verdict.mistake == "operator-not-used"
    assert verdict.score == round(20 * WORKS * 4 / 6, 2)


def test_a_history_of_positions_and_a_nested_stretch_are_told_as_such():
    positions = harness.Specimen("evolve", "", "np.argmax(scores))", "max(scores))")
    source = harness.source_of(load_lab("driver"), positions).replace("[max(", "[np.argmax(")
    verdict = harness.judge_mistake(load_lab("driver"), harness.Specimen("evolve", "", source))
    assert "the position of the best" in verdict.hint
    nested = harness.Specimen("move_stretch", "", "tour[old : old", "*tour[old : old")
    assert "as one item" in harness.judge_mistake(load_lab("tours"), nested).hint


def test_a_long_input_is_named_and_can_still_be_run_again():
    lab = load_lab("rucksack")
    specimen = harness.Specimen(
        "next_generation", "", "min(len(population), 20):", "len(population):"
    )
    verdict = harness.judge_mistake(lab, specimen)
    assert len(verdict.call) < 200 < 2000 < len(verdict.rerun)
    assert 'lab.rerun("next_generation")' in verdict.call


def test_twin_generations_on_a_tiny_equation_are_told_apart():
    source = harness.specimens("diophantine").CORRECT["beginner"]
    for seed in range(3):
        assert not (verdict := judged(source, "solve", seed=seed)).note and verdict.passed


@pytest.mark.parametrize("seed", [183, 350, 426])
def test_two_populations_with_the_same_standings_do_not_fail_a_right_loop(seed):
    reference = harness.Specimen("nsga2", "", "", "")
    assert harness.judge_mistake(load_lab("pareto"), reference, seed).passed
