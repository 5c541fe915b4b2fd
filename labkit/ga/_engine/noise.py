"""Noticing that a function is noisy: one chromosome gets two values.

A child is often an exact copy of its parent, so in a GA this costs no evaluation until they
disagree. Without copies, a function that shows signs of drawing random numbers is asked twice.
"""

import weakref
from typing import Any

from labkit.ga._engine.arrays import pick
from labkit.ga._engine.calls import same_values
from labkit.ga._engine.runs import reaches_target
from labkit.ga.arguments import Array
from labkit.ga.population import Population

CHILDREN = 500  # in a larger generation, only about so many are looked at
ENOUGH = 5  # copies that agree with their parents. Then it looks ever more rarely
LONG = 16  # generations: a long time to go without any copy


class NoiseWatch:
    """Watches a search's evaluations, and sets `evaluator.noisy`."""

    def __init__(self, search: Any) -> None:
        self.runs, self.evaluator = search.runs, search.evaluator
        self.search = weakref.proxy(search)  # or its arrays would outlive the run
        self.agreed, self.next_look = 0, 1
        self.asked = False  # whether any evaluations have been spent on the question

    def compare(self, children: Population, parents: Population, couples: Array) -> None:
        """Compare the values of children that are copies of their mothers."""
        generation = self.runs.generation + 1
        if generation < self.next_look:
            return
        mothers = couples[0, : max(1, CHILDREN // children.size), :CHILDREN]
        runs, count = mothers.shape  # the first child of couple c has place c
        alike = children.chromosomes[:runs, :count] == pick(parents.tested[:runs], mothers)
        run, place = alike.all(axis=2).nonzero()
        if len(run) and _differ(children, parents, (run, place), (run, mothers[run, place])):
            self._ask_again(children)
        else:
            self.agreed += len(run)
            self.check_without_copies(children, now=generation == LONG)
        sure = self.agreed >= ENOUGH or self.asked or generation >= LONG
        self.next_look = 4 * generation if sure else generation + 1

    def check_without_copies(self, newcomers: Population, now: bool) -> None:
        """Pay to know, if it is time `now` or if luck may have reached the target."""
        runs = self.runs
        if self.agreed or self.asked:
            return
        won = runs.settings.target is not None and reaches_target(runs.best, runs.settings).any()
        if (won or now) and self.evaluator.uses_chance:
            self._ask_again(newcomers)

    def _ask_again(self, newcomers: Population) -> None:
        """Repeat the very same call. A fitness that is scaled by the population is not noisy."""
        # In the middle of a step, the budget must also last for the rest of it, such as learning.
        needed = newcomers.size if self.runs.population is None else self.search.cost
        if needed <= self.runs.unspent and not self.runs.settings.cache:
            again = self.search.evaluate(newcomers.tested)
            self.asked = True
            if _differ(newcomers, again):
                self.evaluator.note_noise()


def _differ(these: Population, those: Population, here: Any = ..., there: Any = ...) -> bool:
    for ours, theirs in (these.fitness, those.fitness), (these.violation, those.violation):
        if ours is not None and theirs is not None:
            one, other = ours[here], theirs[there]
            if (one != other).any() and not same_values(one, other, ours).all():
                return True
    return False
