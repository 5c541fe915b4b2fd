"""The bank agrees with the package.

A question that takes its answer from the package or the catalogue agrees by itself. Where the
package does the same work as another question, it does so here, from the numbers in the text.
"""

import itertools
import re

import numpy as np
import pytest

from labkit import experiments, ga, hamming, perceptron, programs, tsp
from labkit.diophantine import Equation
from labkit.ga import structure
from labkit.lessons.theory import schemata
from labkit.questions import bank
from labkit.questions.bank import encodings, orders, selection
from labkit.questions.bank import hamming as hamming_questions
from labkit.questions.faults import run
from labkit.simulations.policy import Policy

QUESTIONS = {question.name: question for question in bank.everything()}
SOLVERS = {}


def solver(function):
    SOLVERS[function.__name__.replace("_", "-")] = function
    return function


def numbers(text):
    found = re.findall(r"(?<![\w.])-?\d+(?:\.\d+)?", text.replace("−", "-"))
    return [float(each) if "." in each else int(each) for each in found]


def after(words, problem, count=None):
    """The number, or so many numbers, that follow these words."""
    found = numbers(problem.statement.partition(words)[2])
    return np.array(found[:count]) if count else found[0]


def line(name, problem):
    return np.array(numbers(re.search(rf"^\| {name} \|(.*)", problem.text, re.M)[1]))


def codes(problem):
    return re.findall("`([^`\n]+)`", problem.statement)


def equation(problem):
    left, right = re.search(r"\$(.*?) = (\d+)\$", problem.text).groups()
    return Equation([int(term[:-1] or 1) for term in left.split(" + ")], int(right))


def plotted(problem):
    return [np.array(numbers(each)[1::2]) for each in problem.picture.alt.split(":")[1:]]


def population(fitness, genes=None):
    return ga.Population(np.reshape(fitness if genes is None else genes, (1, -1, 1)), fitness[None])


def rank(everybody):
    return ga.ByFitness().scores(everybody, "max")


def evaluations(size, generations, **more):
    settings = {"population": int(size), "generations": int(generations), "survivors": "children"}
    return ga.evolve(lambda bits: bits.sum(axis=1), ga.Bits(4), **settings, **more).evaluations


@solver
def price_of_a_run(problem):
    one = evaluations(after("run has", problem), after("ends with", problem))
    return one, one * after("compare", problem) * after("rules, with", problem)


@solver
def survivors(problem):
    parents, children = (
        population(after("fitnesses", problem, 4)),
        population(after("children have", problem, 4)),
    )
    kept = (
        rule.survivors(children, parents, rank, None)
        for rule in (ga.Generational(1), ga.BestOfBoth())
    )
    return [np.sort(each.fitness[0])[::-1] for each in kept]


@solver
def migration(problem):
    everybody = population(np.reshape(numbers(problem.text)[:12], (3, 4))[:, 1:].ravel())
    moved = everybody.take(ga.Islands(3, every=1).moves(everybody, rank, 1))
    return moved.fitness.reshape(3, 3)[[0, 2]]


@solver
def diffusion(problem):
    cells = np.array(numbers(problem.text))[structure._neighbourhoods(4, 4)].max(axis=1)
    near = structure._neighbourhoods(after("grid has", problem), after("rows and", problem))
    reached, steps = np.arange(len(near)) == 0, 0
    while not reached.all():
        reached, steps = reached[near].any(axis=1), steps + 1
    return cells[:4] if "top" in problem.parts[0].ask else cells[-4:], steps


@solver
def feasibility_first(problem):
    broken = sum(np.maximum(line(rf"\$g_{at}\$", problem), 0) for at in (1, 2))
    everybody = population(line("Value", problem))._replace(violation=broken[None])
    rankings = ga.FeasibilityFirst(), ga.Penalty(after("value −", problem))
    ranked = (each.scores(everybody, "max").best_first()[0] for each in rankings)
    return broken, *(["ABCD"[at] for at in each] for each in ranked)


@solver
def crowding(problem):
    everybody = population(line("Fitness", problem), line("Position", problem))
    parents, children = everybody.take(np.array([[0, 1]])), everybody.take(np.array([[2, 3]]))
    rule = ga.Crowding().ready_for(ga.Reals(0, 40, length=1))
    kept = rule.survivors(
        children._replace(parents=np.array([[[0, 1], [1, 0]]])), parents, rank, None
    )
    return [["ABCD"[[*everybody.fitness[0]].index(each)] for each in kept.fitness[0]]]


@solver
def axes(problem):
    plans = np.reshape(after("np.array", problem, 9), (3, 3))
    return [eval(code, {"plans": plans}) for code in codes(problem)]


@solver
def positions_and_masks(problem):
    return [eval(code, {"distances": after("np.array", problem, 7)}) for code in codes(problem)]


@solver
def convergence_plot(problem):
    best, _ = plotted(problem)
    generation = np.flatnonzero(best >= after("a fitness of", problem))[0]
    return best.max(), evaluations(after("too, has", problem), generation)


@solver
def hill_climber(problem):
    def score(packing):
        fits = packing @ line("Weight", problem) <= after("above", problem)
        return fits * (packing @ line("Value", problem))

    packing, scores = ga.as_bits(codes(problem)[0]), []
    for thing in after("tries the things", problem, 4):
        tried = ga.flip(packing, thing - 1)
        scores.append(score(tried))
        packing = tried if scores[-1] >= score(packing) else packing
    return scores, packing


@solver
def universal_sampling(problem):
    fitness, first = line("Fitness", problem), after("stops at", problem)
    return [np.bincount(ga.StochasticUniversal().spin(fitness, first + np.arange(5) / 5), None, 5)]


@solver
def takeover(problem):
    size, champions = after("population of", problem, 2)
    fitness = np.arange(size) < champions
    share = ga.Tournament(after("tournament of", problem)).chances(1.0 * fitness)[fitness].sum()
    return share, np.ceil(np.log(size / champions) / np.log(after("best 1/", problem)) - 1e-9)


@solver
def team_of_genes(problem):
    length, _, *team = numbers(problem.text)
    schema = "".join("1" if at + 1 in team else "*" for at in range(length))
    coins = list(itertools.product((0, 1), repeat=len(team)))
    return schemata.survival(schema, 1, 0), np.mean([len(set(each)) == 1 for each in coins])


@solver
def error_threshold(problem):
    length, rate = numbers(problem.text)
    threshold = problem.parts[1].answer
    assert after("$k =", problem) * schemata.survival("1" * length, 0, threshold) == pytest.approx(
        1
    )
    return schemata.survival("1" * length, 0, rate), threshold


@solver
def measure_a_schema(problem):
    (schema,) = codes(problem)
    members = schemata.matches(schema, perceptron.all_inputs(len(schema))).sum()
    return [schemata.order(schema), schemata.defining_length(schema)], members


@solver
def schema_theorem(problem):
    schema, *chromosomes = codes(problem)
    given = schema, ga.as_bits(chromosomes), line("Fitness", problem)
    return schemata.bound(*given, 0, 0), schemata.bound(*given, *after("the rates", problem, 2))


@solver
def schema_survivors(problem):
    mother, schema, father = codes(problem)
    pairs = [ga.cross_at(ga.as_bits(mother), ga.as_bits(father), cut) for cut in range(1, 8)]
    return 7 * schemata.survival(schema, 1, 0), sum(
        schemata.matches(schema, it).any() for it in pairs
    )


@solver
def rescues(problem):
    genes, values = after("chromosome", problem, 4), range(1, after("from 1 to", problem) + 1)
    mutants = [np.where(np.arange(4) == at, value, genes) for at in range(4) for value in values]
    return equation(problem).error(genes), (equation(problem).error(mutants) == 0).sum()


@solver
def error_floor(problem):
    given = equation(problem)
    near = (given.target + way * miss for miss in range(99) for way in (1, -1))
    nearest = next(each for each in near if Equation(given.coefficients, each).has_solution())
    return np.gcd.reduce(given.coefficients), abs(nearest - given.target)


@solver
def success_curves(problem):
    first, second = plotted(problem)
    unsolved = after("made", problem) * (1 - first[after("unsolved after", problem)] / 100)
    return unsolved, np.flatnonzero(second > first)[0]


@solver
def enough_bits(problem):
    def gap(bits):
        coding = ga.BinaryCoded(*numbers(problem.text), bits)
        return (coding.decode([0] * (bits - 1) + [1]) - coding.decode([0] * bits))[0]

    enough = next(it for it in range(2, 20) if gap(it) <= after("at most", problem) + 1e-12)
    return gap(after("values with", problem)), enough


@solver
def chromosome_length(problem):
    inputs, hidden, _, *bits = numbers(problem.text)
    count = perceptron.Network(inputs, hidden, 1).weight_count
    return ga.FixedPoint(count, *bits).length, count * after("weight has a", problem) / 100


@solver
def false_alarms(problem):
    level, pairs = (
        after("$p <", problem),
        len([*itertools.combinations(range(after("compare", problem)), 2)]),
    )
    limit = problem.parts[1].answer
    assert experiments.holm([limit], family=pairs)[0] == pytest.approx(level)
    return 1 - np.prod([1 - level] * after("You make", problem)), limit


@solver
def safe_flips(problem):
    pixels, dot = after("patterns of", problem), after("dot product", problem)
    distance = next(
        it for it in range(pixels) if np.where(np.arange(pixels) < it, -1, 1).sum() == dot
    )
    rows = np.where(np.arange(pixels) < np.c_[: distance + 1], -1, 1)
    network = hamming.Network(rows[[0, -1]])
    return distance, (network.classify(rows).winners == 0).sum() - 1


@solver
def fatal_epsilon(problem):
    scores, epsilon = numbers(problem.text.partition(".")[0]), problem.parts[0].answer
    assert hamming.inhibit(scores, epsilon * 0.999).any()
    assert not hamming.inhibit(scores, epsilon * 1.001).any()
    return [epsilon]


@solver
def cost_of_learning(problem):
    size, _, percent, steps = numbers(problem.text)
    learning = {"local_search": ga.LocalSearch(percent / 100, steps)}
    cost = evaluations(size, 1, **learning) - size
    return cost, (after("budget of", problem) - size) // cost


@solver
def sharing(problem):
    who = "ABCDE".index(problem.parts[0].ask[-2])
    sharing = ga.Sharing(after("$r =", problem)).ready_for(ga.Reals(0, 1, length=1))
    count = sharing.niche_counts(line("Position", problem).reshape(1, -1, 1))[0, who]
    return count, line("Fitness", problem)[who] / count


@solver
def covariance(problem):
    steps = np.reshape(after("the steps", problem, 8), (4, 2))
    good = np.cov(np.vstack([steps, -steps]).T, bias=True)
    keep, learn = after("It becomes", problem, 2)
    return [each[np.triu_indices(2)] for each in (good, keep * np.eye(2) + learn * good)]


@solver
def parsimony(problem):
    tree = programs.Trees("+ *", "x", constants=range(10)).parse(codes(problem)[0])
    error = np.sqrt(np.mean((tree(line(r"\$x\$", problem)) - line(r"\$y\$", problem)) ** 2))
    size, other = after("rival has", problem, 2)
    return error, (error - other) / (size - tree.size)


@solver
def edge_table(problem):
    mother, father = ({frozenset(it) for it in tsp.edges(numbers(code))} for code in codes(problem))
    town = after("next to town", problem)
    return sorted(min(it - {town}) for it in mother | father if town in it), len(mother & father)


@solver
def possible_children(problem):
    mother, father = ga.as_bits(codes(problem))
    every = np.unique(np.where(perceptron.all_inputs(9), mother, father), axis=0)
    cut = np.vstack([mother, father, *(ga.cross_at(mother, father, at) for at in range(1, 9))])
    return len(every), len(np.unique(cut, axis=0)) - 2, every.sum(axis=1).max()


@solver
def one_fifth_rule(problem):
    parent, sigma, grow = (after(it, problem) for it in ("the cost", "sigma =", "$ by"))
    wins = 0
    for cost in after("the costs", problem, 8):
        wins, sigma = (wins + 1, sigma * grow) if cost <= parent else (wins, sigma / grow**0.25)
        parent = min(parent, cost)
    return wins, sigma


@solver
def policy_acts(problem):
    weights = [*line("Weight", problem), after("the bias", problem)]
    action = Policy(4, 1).act(weights, line("State", problem))
    return np.arctanh(action), after("the force", problem) * action


@solver
def novelty(problem):
    places = np.reshape(numbers(problem.text)[:12], (6, 2))
    scores = ga.Novelty((0, 0), (1, 1), neighbours=3).of(places[:3], places[3:])
    return [scores["ABC".index(problem.parts[0].ask[-2])]]


def mapped(flights, behaviours, *cells):
    """The map that MAP-Elites makes of just these moths."""
    moths = np.column_stack([flights, behaviours])
    first = {"initial": np.c_[: len(moths)], "population": len(moths), "generations": 0}
    encoding, archive = ga.Integers(0, len(moths) - 1, 1), ga.MapElites(*cells)
    return ga.evolve(
        lambda it: moths[it[:, 0]], encoding, goal="min", archive=archive, **first
    ).archive


@solver
def fill_a_map(problem):
    behaviours, cells = line("Behaviour", problem), [*after("behaviour, from", problem, 2), 4]
    held = mapped(line("Flight", problem), behaviours, *cells).grid
    return ga.MapElites(*cells).cell_of(np.c_[behaviours]), held


@solver
def quality_and_diversity(problem):
    drawn, worst = problem.text.split("```")[1].split()[1:], after("flight is", problem)
    moths = [(int(it), at + 0.5) for at, it in enumerate(drawn) if it != "."]
    new = np.reshape(after("A flight of", problem, 6), (2, 3))
    later = [*moths, *((flight, 4 * row + column - 4.5) for flight, row, column in new)]
    before, afterwards = (mapped(*np.transpose(it), 0, 12, 12) for it in (moths, later))
    return before.coverage, before.score(worst), afterwards.score(worst) - before.score(worst)


@pytest.mark.parametrize("name", SOLVERS)
def test_the_key_follows_from_the_text(name):
    for seed in range(30):
        problem = QUESTIONS[name].draw(seed)
        for part, answer in zip(problem.parts, SOLVERS[name](problem), strict=True):
            assert part.is_right(answer), (problem.statement, part.key, answer)


def test_the_listings_are_right_before_they_get_their_faults():
    rng = np.random.default_rng(1)
    for _ in range(50):
        fitness, drawn = rng.permutation(9), rng.integers(9, size=(4, 3))
        winners = drawn[range(4), fitness[drawn].argmax(axis=1)]
        assert run(selection.TOURNAMENTS.source, [fitness, drawn]) == winners.tolist()
        gray = rng.integers(2, size=5).tolist()
        value = ga.BinaryCoded(7, 7 + 31 * 3, 5, gray=True).decode(gray)[0]
        assert run(encodings.GRAY.source, [gray, 7, 3]) == pytest.approx(value)
        outputs = hamming.inhibit(fitness, 0.125).tolist()
        assert run(hamming_questions.MAXNET.source, [fitness, 0.125]) == outputs
        mother, father = rng.permutation(7), rng.permutation(7)
        (child,) = ga.OrderCrossover().children(mother[None], father[None], np.r_[2], np.r_[5])
        assert run(orders.ORDER.source, [[*mother], [*father], 2, 5]) == child.tolist()


@pytest.mark.parametrize(
    "listing", [selection.TOURNAMENTS, encodings.GRAY, hamming_questions.MAXNET, orders.ORDER]
)
def test_a_fault_changes_one_line_of_ten(listing):
    right = listing.source.split("\n")
    assert len(right) == 10
    for fault in listing.faults:
        faulty = listing.with_fault(fault).split("\n")
        assert sum(one != other for one, other in zip(right, faulty, strict=True)) == 1
