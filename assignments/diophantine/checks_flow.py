"""Follow the chromosomes through a watched run, to see that each step feeds the next."""

import itertools

from labkit.diophantine import Equation
from labkit.grading.authoring import Call, Seen


def _calls_to(run: Call, name: str) -> list[Seen]:
    return [seen for seen in run.log if seen.name == name and seen.value is not None]


def errors_by_generation(run: Call, select: str) -> list[list[int]]:
    """The errors given to selection, once for a generation however often it was called."""
    given = (seen.arguments[0] for seen in run.log if seen.name == select)
    return [errors for errors, _ in itertools.groupby(given)]


def expect_operators_used(run: Call) -> None:
    roles = {"roulette": "the `select` that it is given", "reset": "the `mutate` that it is given"}
    for name, count in run.counts.items():
        if count == 0:
            role = roles.get(name, f"your `{name}`")
            hint = f"`solve` must call {role}, not leave that step out or do it another way."
            raise run.mistake("operator-not-used", hint, f"calls to {name}", "none")


def _mostly(items: list, pool: set) -> bool:
    """A right loop passes on nearly everything and a wrong one nearly nothing."""
    return sum(item in pool for item in items) >= len(items) / 3


def expect_genetic_flow(run: Call, equation: Equation, select: str, mutate: str, size: int) -> None:
    selections, crossings, mutations = (_calls_to(run, n) for n in (select, "crossover", mutate))

    def error_of(genes: list) -> int:
        return equation.error([int(gene) for gene in genes])

    def fail(label: str, hint: str, got: str) -> Exception:
        expected = "select, cross, mutate, evaluate: each step working on the one before"
        return run.mistake(label, hint, expected, got)

    parents = {tuple(parent) for seen in crossings for parent in seen.arguments[:2]}
    children = [
        tuple(child) for seen in crossings for child in seen.value if child not in seen.arguments
    ]
    if not _mostly(children, {tuple(seen.arguments[0]) for seen in mutations}):
        hint = "Mutate the children that `crossover` returns, not their parents."
        raise fail("crossover-ignored", hint, "the children never reach mutation")

    # The last generation is evaluated, but nothing is selected from it.
    last = max(index for index, seen in enumerate(run.log) if seen.name == select)
    mutants = [
        seen.value
        for seen in run.log[:last]
        if seen.name == mutate and seen.value != seen.arguments[0]
    ]
    if not mutants:
        hint = "Mutate the children of every generation, at a rate of 1 / number of genes."
        raise fail("no-mutation", hint, "no mutant came before any selection")
    weighed = {error for seen in selections for error in seen.arguments[0]}
    if not _mostly([error_of(mutant) for mutant in mutants], weighed):
        if parents.intersection(map(tuple, mutants)):
            hint = "Work out the errors again after mutation: the old ones no longer fit."
            raise fail("stale-fitness", hint, "mutants are selected by errors that are not theirs")
        hint = "`mutate` returns a new chromosome. Keep that one, and make it the next generation."
        raise fail("mutation-ignored", hint, "the mutants never join the population")

    picked: set[int] = set()
    strangers, errors = 0, None
    for seen in run.log:
        if seen.name == select and seen.value is not None:
            if seen.arguments[0] != errors:
                picked, errors = set(), seen.arguments[0]
            picked.update(seen.arguments[0][int(position)] for position in seen.value)
        elif seen.name == "crossover":
            strangers += any(error_of(parent) not in picked for parent in seen.arguments[:2])
    if strangers > len(crossings) / 20:
        hint = "`select` returns positions. Cross the chromosomes at those positions."
        raise fail("selection-ignored", hint, "parents that selection did not pick")

    sizes = sorted({len(seen.arguments[0]) for seen in selections})
    if sizes[0] < size - 1 or sizes[-1] > size + 1:
        hint = "Every generation must have `size` individuals, the elite included."
        got = f"from {sizes[0]} to {sizes[-1]}"
        raise run.mistake("population-size", hint, f"{size} individuals", got)
