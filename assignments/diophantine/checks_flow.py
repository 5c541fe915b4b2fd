"""Follow the chromosomes through a watched run, to see that each step feeds the next."""

import itertools

from labkit.diophantine import Equation
from labkit.grading.authoring import Call, Seen, as_numbers, same, show


def _calls_to(run: Call, name: str) -> list[Seen]:
    return [seen for seen in run.log if seen.name == name and seen.value is not None]


def errors_by_generation(run: Call, select: str) -> list[list[int]]:
    """The errors given to selection, once for a generation however often it was called."""
    given = (seen.arguments[0] for seen in run.log if seen.name == select)
    return [errors for errors, _ in itertools.groupby(given)]


#: What each operator takes first, which is always one flat list of numbers.
_TAKES = {
    "roulette": "`select` takes the list of errors, not the population.",
    "crossover": "`crossover` takes two chromosomes. `select` gives only their positions.",
    "reset": "`mutate` takes one chromosome at a time. `crossover` returns two.",
}


def expect_no_crash(run: Call) -> None:
    """Blame the loop, not the operator, for a crash on an argument of the wrong kind."""
    if not run.crash or run.crash.kind == "WorkLimit":
        return
    for seen in run.log:
        if seen.name in _TAKES and seen.arguments:
            numbers = as_numbers(seen.arguments[0])
            if numbers is None or numbers.ndim != 1:
                got = f"{seen.name} was given {show(seen.arguments[0])}"
                raise run.mistake("wrong-argument", _TAKES[seen.name], "a list of numbers", got)
    run.expect_no_crash()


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


def expect_genetic_flow(run: Call, equation: Equation, select: str, mutate: str) -> None:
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


def expect_size(run: Call, select: str, size: int, slack: int) -> None:
    sizes = sorted({len(seen.arguments[0]) for seen in _calls_to(run, select)})
    if sizes[0] < size - slack or sizes[-1] > size + slack:
        hint = "Every generation must have `size` individuals, the elite included."
        got = f"from {sizes[0]} to {sizes[-1]}"
        raise run.mistake("population-size", hint, f"{size} individuals", got)


def expect_two_parents(run: Call) -> None:
    couples = [seen.arguments[:2] for seen in _calls_to(run, "crossover")]
    if couples and all(mother == father for mother, father in couples):
        hint = "Each parent is crossed with itself, which only copies it. Take two of the picks."
        raise run.mistake("one-parent", hint, "couples of two parents", show(couples[0]))


def expect_rate(run: Call, mutate: str, genes: int) -> None:
    """One call with the right rate will do, since a rate of 0 is a fair way to copy the elite."""
    rates = [seen.arguments[2] for seen in _calls_to(run, mutate) if len(seen.arguments) > 2]
    if rates and not any(same(rate, 1 / genes, tolerance=0.01) for rate in rates):
        hint = "Mutate at a rate of 1 / number of genes, so that about one gene of a child changes."
        expected = f"a rate of {1 / genes:.3f}, for {genes} genes"
        raise run.mistake("wrong-rate", hint, expected, show(rates[0]))
