"""From the settings of `evolve` to its parts: defaults filled in, and conflicts refused."""

import math
from dataclasses import dataclass
from typing import Any

from labkit.ga.archive import Archive
from labkit.ga.arguments import is_auto, one_of, whole_number
from labkit.ga.crossover import Crossover
from labkit.ga.local_search import LocalSearch
from labkit.ga.mutation import Mutation
from labkit.ga.own import as_crossover, as_mutation, as_selection
from labkit.ga.pareto import Pareto
from labkit.ga.ranking import ByFitness, FeasibilityFirst, Ranking
from labkit.ga.real_operators import Polynomial, SimulatedBinary
from labkit.ga.selection import Everyone, Selection, Tournament
from labkit.ga.settings import EvolutionSettings
from labkit.ga.structure import Structure
from labkit.ga.survival import BestOfBoth, Generational, SelectedFromBoth, Survival
from labkit.ga.vectors import Reals


@dataclass(frozen=True)
class Plan:
    """The parts of a genetic algorithm, and what follows from them."""

    ranking: Ranking
    selection: Selection
    crossover: Crossover
    mutation: Mutation
    survival: Survival
    structure: Structure
    local_search: LocalSearch | None
    archive: Archive | None
    groups: int
    births: int
    cost: int  # evaluations in one step of one run
    retests: int  # more, in each group, if the fitness turns out to be noisy
    needs_parents: bool
    keeps_scores: bool
    may_tolerate: bool  # see `tolerance.py`
    trusted = True  # if all its parts are


def plan_for(settings: EvolutionSettings) -> Plan:
    """The parts that the settings name."""
    if archive := _part("archive", settings.archive, Archive):
        settings = archive.suited(settings)
    names_parents = settings.record and not (archive and archive.gives_parents)
    encoding, size = settings.encoding, settings.population
    structure = _part("structure", settings.structure, Structure) or Structure()
    groups = structure.groups(size)
    ranking = _ranking(settings)
    selection = _selection(settings, ranking)
    survival = _survival(settings, ranking, selection, groups)
    births = whole_number("births", survival.births(size), 1)
    if births != size and settings.structure is not None:
        raise ValueError("On islands or a grid, every place has a child in each generation.")
    search = _part("local_search", settings.local_search, LocalSearch)
    return Plan(
        ranking=ranking,
        # Selection acts once a generation: on the parents, or else on the survivors.
        selection=Everyone() if isinstance(survival, SelectedFromBoth) else selection,
        crossover=as_crossover(_operator(settings, "crossover", SimulatedBinary()), encoding),
        mutation=as_mutation(_operator(settings, "mutation", Polynomial()), encoding),
        survival=survival,
        structure=structure,
        local_search=search.ready_for(encoding) if search else None,
        archive=archive,
        groups=groups,
        births=births,
        cost=births + (search.learners(births) * search.steps if search else 0),
        retests=0 if archive else min(survival.retests(size // groups), size // groups),
        needs_parents=names_parents or survival.needs_parents,
        keeps_scores=ranking.only_order and groups == 1,
        may_tolerate=is_auto(settings.ranking)
        and isinstance(ranking, FeasibilityFirst)
        and (groups, archive) == (1, None)
        and "Reals" in getattr(encoding, "kinds", [encoding.kind]),
    )


def _operator(settings: EvolutionSettings, role: str, for_fronts: Any) -> Any:
    """The operator given. For several objectives, NSGA-II's replaces the default of `Reals`."""
    given, default = getattr(settings, role), f"default_{role}"
    inherited = getattr(type(settings.encoding), default) is getattr(Reals, default)
    return for_fronts if is_auto(given) and settings.objectives and inherited else given


def _part(name: str, given: Any, kind: type) -> Any:
    if isinstance(given, type):
        raise TypeError(f"Add the brackets: {name}={given.__name__}().")
    if given is not None and not isinstance(given, kind):
        raise TypeError(f"{name} must be a {kind.__name__} from labkit.ga; got {given!r}.")
    return given


def _ranking(settings: EvolutionSettings) -> Ranking:
    if not is_auto(settings.ranking) and settings.ranking is not None:
        ranking = _part("ranking", settings.ranking, Ranking)
    elif settings.objectives:
        ranking = Pareto()
    else:
        ranking = ByFitness() if settings.constraints is None else FeasibilityFirst()
    ranking.check(settings)
    return ranking.ready_for(settings.encoding)


def _selection(settings: EvolutionSettings, ranking: Ranking) -> Selection:
    usual = getattr(settings.survivors, "usual_selection", None) or ranking.usual_selection
    given = (usual or Tournament(2)) if is_auto(settings.selection) else settings.selection
    selection = as_selection(given)
    if ranking.only_order and selection.is_proportional():
        raise ValueError(
            f"{type(selection).__name__} needs to know how much better an individual is, but with "
            "constraints or several objectives only the order is known. "
            "Use ga.Tournament() or ga.Rank()."
        )
    return selection


def _usual_survival(settings: EvolutionSettings, ranking: Ranking, group: int) -> tuple[str, int]:
    """The rule and the elite where neither is given, for a population or island of `group`.

    An elite keeps what has been found. Unlike "best", it leaves most places to the children, so
    the population stays varied, and with a noisy fitness few parents must be evaluated again.
    """
    if settings.objectives or group == 1:
        return "best", 0
    return "children", math.ceil(ranking.usual_elite * group)


def _survival(
    settings: EvolutionSettings, ranking: Ranking, selection: Selection, groups: int
) -> Survival:
    rule, size = settings.survivors, settings.population
    elite = whole_number("elite", 0 if settings.elite is None else settings.elite, 0)
    if is_auto(rule) and settings.elite is None:
        rule, elite = _usual_survival(settings, ranking, size // groups)
    elif is_auto(rule):
        rule = "best" if settings.objectives else "children"
    if isinstance(rule, str) or rule is None:
        rules = {
            "children": Generational(elite),
            "best": BestOfBoth(),
            "selected": SelectedFromBoth(selection, elite),
        }
        one_of("survivors", rule, rules)
        survival = rules[str(rule)]
    else:
        survival = _part("survivors", rule, Survival)
        if elite:
            raise ValueError(f"{type(rule).__name__} decides who lives on: leave out elite.")
        elite = getattr(survival, "elite", 0)
    if groups > 1 and (isinstance(survival, SelectedFromBoth) or survival.needs_parents):
        raise ValueError('On islands or a grid, survivors must be "children" or "best".')
    if elite and groups == size > 1:
        raise ValueError('On a grid, use survivors="best" in place of an elite.')
    if elite >= size // groups:
        raise ValueError(f"An elite of {elite} leaves no room among {size // groups}.")
    return survival.ready_for(settings.encoding)
