"""Questions on lesson 17."""

import numpy as np

from labkit.questions import charts
from labkit.questions.labs import driver
from labkit.questions.problems import Part, Problem
from labkit.questions.question import Draws, Lesson, integers, need
from labkit.questions.writing import LETTERS, added, number, row, table

LESSON = Lesson(17, "Learning to drive")


@LESSON.question("A policy acts", minutes=3)
def policy_acts(draws: Draws) -> Problem:
    state, weights = np.array(integers(draws, -9, 9, 4)) / 10, np.array(integers(draws, -3, 3, 4))
    bias, force = draws.integer(-9, 9) / 10, draws.integer(5, 15)
    total = state @ weights + bias
    need(state.all() and weights.all() and bias and 0.25 < abs(total) < 1.6)
    names = "Place", "Speed", "Angle", "Turning"
    return Problem(
        f"A cart-pole's policy is one neuron, with the bias {number(bias)}. Its inputs are the "
        "four numbers of the state." + table({"": names, "State": state, "Weight": weights}),
        [
            Part(
                "What is the neuron's sum, bias included?",
                total,
                f"{added([*state * weights, bias])}.",
                [(total - bias, "The bias is missing.")],
            ),
            Part(
                rf"The cart is pushed with the force ${force} \cdot \tanh(\text{{sum}})$, where "
                r"$\tanh(s) = (e^{2s} - 1) / (e^{2s} + 1)$. What is that force, with its sign?",
                force * np.tanh(total),
                f"{force} × tanh({number(total)}) = {force} × {number(np.tanh(total))}.",
                [
                    (force * total, "The sum goes through tanh first."),
                    (force * np.sign(total), "That is a step. With tanh, a push can be gentle."),
                ],
                places=2,
            ),
        ],
    )


@LESSON.question("You get what you reward", minutes=3)
def rewards(draws: Draws) -> Problem:
    still, circling = (draws.integer(0, 3), 15), (draws.integer(4, 19), draws.integer(10, 14))
    others = [(2 * draws.integer(20, 130), draws.integer(4, 14)) for _ in range(2)]
    safe = draws.integer(50, 120), 15
    progress, seconds = np.transpose(draws.sample([still, circling, *others, safe], 5))
    price = draws.integer(8, 30)
    careful, charged = (
        np.where(seconds < 15, progress / 2, progress),
        progress - price * (15 - seconds),
    )
    need(len(set(careful)) == 5 == len(set(charged)) == len(set(progress)))

    def best_three(reward: np.ndarray) -> list[str]:
        return [LETTERS[at] for at in np.argsort(-reward)[:3]]

    need(best_three(careful) != best_three(charged))
    return Problem(
        "An episode lasts 15 seconds. A car that stayed on the road for fewer has crashed."
        + table({"Car": "ABCDE", "Metres of progress": progress, "Seconds on the road": seconds})
        + "Name the three cars with the highest reward, best first, under each rule.",
        [
            Part(
                "A car that crashed earns half of its progress. Any other earns all of it.",
                best_three(careful),
                f"A to E earn {row(careful)}.",
                [(best_three(progress), "A crash halves the progress.")],
                signs="ABCDE",
            ),
            Part(
                f"A car earns its progress, minus {price} for each of the 15 seconds that it was "
                "not on the road.",
                best_three(charged),
                f"A to E earn {row(charged)}. A high price lets a car that hardly moves beat one "
                "that drives well and crashes.",
                [(best_three(progress), "Take away the price of the missing seconds.")],
                signs="ABCDE",
            ),
        ],
    )


@LESSON.question("The winner's curse", minutes=3)
def final_round(draws: Draws) -> Problem:
    first = np.array(draws.sample(range(150, 260, 5), 4))
    again = 3 * np.reshape(integers(draws, 35, 80, 12), (3, 4))
    means, lucky = again.sum(axis=0) // 3, first.argmax()
    need(len(set(means)) == 4 and first[lucky] > means[lucky] + 10)
    need(again.max(axis=0).argmax() != means.argmax())
    drives = {f"New drive {at}": each for at, each in enumerate(again, 1)}
    return Problem(
        "The sensors are noisy. These four drivers are the last population of a run, which "
        "reports the highest fitness among them. Then each drives three more times, in a final "
        "round. Higher is better." + table({"Driver": "ABCD", "Fitness": first, **drives}),
        [
            Part(
                "By how much does the reported fitness lie above that driver's mean in the final "
                "round?",
                first[lucky] - means[lucky],
                f"{LETTERS[lucky]} was reported: {first[lucky]} − ({added(again[:, lucky])}) / 3.",
            ),
            Part(
                "Who wins the final round, which goes by the mean of the three new drives?",
                LETTERS[means.argmax()],
                f"The means of A to D are {row(means)}.",
                [
                    (LETTERS[lucky], "Its fitness came from one lucky episode."),
                    (LETTERS[again.max(axis=0).argmax()], "One good drive may be luck too."),
                ],
                signs="ABCD",
            ),
        ],
    )


@LESSON.question("Knowing the tracks by heart", minutes=3)
def overfitting(draws: Draws) -> Problem:
    training = sorted((draws.choice(range(120, 201, 20)) for _ in range(6)), reverse=True)
    test = sorted(draws.choice(range(20, 141, 20)) for _ in range(6))
    gaps, allowed = np.subtract(training, test), draws.choice([30, 50, 70])
    tracks, size, last = (
        int(np.argmax(gaps <= allowed)) + 1,
        10 * draws.integer(2, 6),
        draws.integer(14, 39),
    )
    need(gaps.min() >= 0 and tracks > 1)
    return Problem(
        "A driver is evolved on a training set of 1 to 6 tracks. The plot shows the winner's mean "
        "progress on those tracks, and on a test set of tracks that it has never seen.",
        [
            Part(
                "What is the fewest tracks with which the two scores differ by less than "
                f"{allowed} "
                "metres?",
                tracks,
                f"For 1 to 6 tracks they differ by {row(gaps)}.",
            ),
            Part(
                f"A run has {size} individuals, and makes generation 0 and then {last} more. Every "
                "individual of each drives once on every training track. How many episodes does "
                "it cost, with that number of tracks?",
                size * (last + 1) * tracks,
                f"{size} × {last + 1} × {tracks}.",
                [
                    (size * last * tracks, "Generation 0 drives too."),
                    (size * (last + 1), "Each track is an episode of its own."),
                ],
            ),
        ],
        charts.curves(
            {"training set": [*enumerate(training, 1)], "test set": [*enumerate(test, 1)]},
            charts.Axis("training tracks", range(1, 7)),
            charts.Axis("metres", range(0, 201, 20)),
        ),
    )


LESSON.add("lab-driver", "Score three drivers, and breed one", 5, driver.QUESTION.make)
