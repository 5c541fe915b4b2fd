"""Questions on lesson 4."""

import numpy as np

from labkit import ga
from labkit.questions.problems import Part, Problem
from labkit.questions.question import Draws, Lesson, integers, need
from labkit.questions.writing import added, bits, number, row, table

LESSON = Lesson(4, "Why and when it works")


def _schema(draws: Draws, length: int, order: int) -> tuple[str, list[int]]:
    """Draw a schema, and give its fixed places too."""
    fixed = sorted(draws.sample(range(length), order))
    return "".join(draws.choice("01") if at in fixed else "*" for at in range(length)), fixed


def _fits(schema: str, chromosome: np.ndarray) -> bool:
    return all(sign in ("*", str(bit)) for sign, bit in zip(schema, chromosome, strict=True))


@LESSON.question("Measure a schema", minutes=2)
def measure_a_schema(draws: Draws) -> Problem:
    length, order = draws.integer(8, 11), draws.integer(2, 5)
    schema, fixed = _schema(draws, length, order)
    span = fixed[-1] - fixed[0]
    return Problem(
        f"Here is a schema of {length} bits, in which a star means either bit: `{schema}`.",
        [
            Part(
                "Give its order, and then its defining length.",
                [order, span],
                f"It has {order} fixed genes. The first is in place {fixed[0] + 1} and the last "
                f"in place {fixed[-1] + 1}, so {span} gaps lie between them.",
                [
                    ([order, span + 1], "The defining length counts gaps, not genes."),
                    ([span, order], "The order is the number of fixed genes, and comes first."),
                ],
            ),
            Part(
                "How many different chromosomes are members of it?",
                2 ** (length - order),
                f"Each of the {length - order} stars doubles the number.",
                [(2**order, "The fixed genes leave no choice. The stars do.")],
            ),
        ],
    )


@LESSON.question("The schema theorem", minutes=5)
def schema_theorem(draws: Draws) -> Problem:
    schema, fixed = _schema(draws, 6, 2)
    population = np.reshape(integers(draws, 0, 1, 30), (5, 6))
    fitness = np.array(draws.sample(range(2, 30), 5))
    members = fitness[[_fits(schema, each) for each in population]]
    span, crossing, rate = fixed[1] - fixed[0], draws.integer(5, 9) / 10, draws.integer(2, 9) / 100
    need(2 <= len(members) <= 3 and span < 4 and len(np.unique(population, axis=0)) == 5)
    copies = members.sum() / fitness.mean()
    uncut, unflipped = 1 - crossing * span / 5, (1 - rate) ** 2
    return Problem(
        f"Follow the schema $H$ = `{schema}` in this population. A star means either bit."
        + table({"Chromosome": map(bits, population), "Fitness": fitness})
        + "The schema theorem says that its expected members in the next generation are at least"
        "\n\n"
        r"$m \cdot \dfrac{f(H)}{\overline{f}} \cdot \left(1 - p_c \dfrac{\delta(H)}{L - 1}\right) "
        r"\cdot (1 - p_m)^{o(H)}$"
        "\n\nHere $m$ is the number of members now, $f(H)$ is "
        r"their mean fitness, and $\overline{f}$ is that of the whole population.",
        [
            Part(
                "Roulette chooses five parents. How many of them do you expect to be members?",
                copies,
                f"The {len(members)} members' fitness over the mean of all: ({added(members)}) / "
                f"{number(fitness.mean())}.",
                [(copies / len(members), "That is for one member. Multiply by their number.")],
                places=2,
            ),
            Part(
                f"Work out the bound for the rates $p_c = {crossing}$ and $p_m = {rate}$.",
                copies * uncut * unflipped,
                f"The order is 2, and the defining length is {span}: {number(copies)} × "
                f"(1 − {crossing} × {span}/5) × (1 − {rate})².",
                [
                    (copies * (1 - crossing * span / 6) * unflipped, "Six genes have five gaps."),
                    (
                        copies * uncut * (1 - rate) ** 6,
                        "Only the fixed genes must escape mutation.",
                    ),
                ],
                places=2,
            ),
        ],
    )


@LESSON.question("Count a schema's survivors", minutes=3)
def schema_survivors(draws: Draws) -> Problem:
    schema, fixed = _schema(draws, 8, 3)
    mother = np.array([draws.integer(0, 1) if sign == "*" else int(sign) for sign in schema])
    father = np.array(integers(draws, 0, 1, 8))
    need(not _fits(schema, father))
    pairs = {cut: ga.cross_at(mother, father, cut) for cut in range(1, 8)}
    safe = [cut for cut, pair in pairs.items() if any(_fits(schema, child) for child in pair)]
    outside = 7 - (fixed[-1] - fixed[0])
    need(outside < len(safe) and (len(safe) < 7 or draws.integer(0, 3) == 0))
    return Problem(
        f"The mother {bits(mother)} is a member of the schema `{schema}`. The father "
        f"{bits(father)} is not. One-point crossover cuts both in one of the 7 gaps between "
        "their genes, and makes two children.",
        [
            Part(
                "The schema theorem assumes that every cut between the first and the last fixed "
                "gene destroys the schema. How many of the 7 cuts does it count as safe?",
                outside,
                f"The defining length is {7 - outside}, and 7 − {7 - outside} = {outside}.",
                [(7 - outside, "Those are the cuts inside the schema.")],
            ),
            Part(
                "For how many of the 7 cuts is at least one of these two children really a member?",
                len(safe),
                f"For the cuts after gene {row(safe)}, counted from 1. A cut inside does "
                "no harm if the father has the right bits on one side of it.",
                [(outside, "The father may supply the fixed bits that are cut off.")],
            ),
        ],
    )


@LESSON.question("Random keys", minutes=2)
def random_keys(draws: Draws) -> Problem:
    keys, tempos = (
        np.array(draws.sample(range(1, 100), 5)) / 100,
        draws.sample(range(60, 160, 5), 5),
    )
    order = keys.argsort()
    jumps = abs(np.diff(np.take(tempos, order)))
    return Problem(
        "A playlist is encoded by random keys: the songs are played from the lowest key to the "
        "highest." + table({"Song": range(5), "Key": keys, "Tempo": tempos}),
        [
            Part(
                "Give the songs' numbers in the order of play.",
                order,
                f"The keys in rising order are {row(np.sort(keys))}. Write the song of each.",
                [(order.argsort(), "Those are the songs' places. Give the song for each place.")],
            ),
            Part(
                "The cost is the total of the four jumps in tempo from a song to the next, each "
                "without its sign. What is it?",
                jumps.sum(),
                f"The tempos come as {row(np.take(tempos, order))}, so {added(jumps)}.",
                [(abs(np.diff(tempos)).sum(), "Take the songs in the order of their keys.")],
            ),
        ],
    )
