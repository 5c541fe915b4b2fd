"""Right and wrong answers to the Hamming lab, written to test its checks."""

import numpy as np
from labs.harness import Specimen

_LISTS = """
def to_bipolar(grid):
    return [1 if pixel == 1 else -1 for row in grid for pixel in row]

def first_layer(patterns):
    return [[pixel * 0.5 for pixel in pattern] for pattern in patterns], len(patterns[0]) / 2

def match_scores(weights, bias, x):
    return [bias + sum(w * pixel for w, pixel in zip(row, x)) for row in weights]

def choose_epsilon(m):
    return 1 / m

def maxnet_step(outputs, epsilon, n):
    new = []
    for j in range(len(outputs)):
        others = sum(outputs[:j] + outputs[j + 1:])
        new.append(max(0, outputs[j] - epsilon * others))
    return new

def maxnet(scores, epsilon, n, max_steps=1000):
    trace = [scores]
    while len(trace) <= max_steps:
        new = maxnet_step(trace[-1], epsilon, n)
        if new == trace[-1]:
            return trace
        trace.append(new)
    return trace

def recognise(glyphs, grid, limit):
    x = to_bipolar(grid)
    weights, bias = first_layer(list(map(to_bipolar, glyphs)))
    scores = match_scores(weights, bias, x)
    if max(scores) < len(x) - limit:
        return "unknown"
    if scores.count(max(scores)) >= 2:
        return "tie"
    last = maxnet(scores, choose_epsilon(len(scores)), len(x))[-1]
    return last.index(max(last))

def read_message():
    text = ""
    for grid in lab.variant.message:
        answer = recognise(lab.variant.glyphs, grid, 8)
        text += "?" if answer == "tie" else "_" if answer == "unknown" else my_names[answer]
    return text

def add_noise(grid, flips, rng):
    new, done = [list(row) for row in grid], set()
    while len(done) < flips:
        done.add((rng.integers(len(grid)), rng.integers(len(grid[0]))))
    for row, column in done:
        new[row][column] = 0 if new[row][column] else 1
    return new

def accuracy(glyphs, flips, copies, rng):
    hits = [
        recognise(glyphs, add_noise(glyphs[i], flips, rng), 10**6) == i
        for _ in range(copies)
        for i in range(len(glyphs))
    ]
    return hits.count(True) / len(hits)

def breaking_point(rng):
    flips = 0
    while accuracy(lab.variant.glyphs, flips, 30, rng) >= 0.8:
        flips += 1
    return flips
"""

_MATRICES = """
def to_bipolar(grid):
    return np.where(grid.flatten() > 0, 1.0, -1.0)

def first_layer(patterns):
    m, n = patterns.shape
    return 0.5 * patterns, np.full(m, n / 2)

def match_scores(weights, bias, x):
    return (weights * x).sum(axis=1) + bias

def choose_epsilon(m):
    return np.float64(0.5) / m

def maxnet_step(outputs, epsilon, n):
    links = np.full((outputs.size, outputs.size), -epsilon)
    np.fill_diagonal(links, 1)
    return np.maximum(links @ outputs, 0)

def maxnet(scores, epsilon, n, max_steps=1000):
    trace = scores[None]
    for _ in range(max_steps):
        trace = np.vstack([trace, maxnet_step(trace[-1], epsilon, n)])
        if (trace[-1] == trace[-2]).all():
            break
    return trace

def recognise(glyphs, grid, limit):
    layer = first_layer(np.stack([to_bipolar(glyph) for glyph in glyphs]))
    scores = match_scores(*layer, to_bipolar(grid))
    second, best = np.sort(scores)[-2:]
    if grid.size - best > limit or second == best:
        return "unknown" if grid.size - best > limit else "tie"
    return maxnet(scores, choose_epsilon(scores.size), grid.size)[-1, :].nonzero()[0][0]

def read_message():
    answers = [recognise(my_glyphs, grid, my_limit) for grid in my_message]
    return "".join({"tie": "?", "unknown": "_"}.get(a) or my_names[a] for a in answers)

def add_noise(grid, flips, rng):
    return grid ^ (rng.permutation(grid.size) < flips).reshape(grid.shape)

def accuracy(glyphs, flips, copies, rng):
    truth = np.repeat(np.arange(len(glyphs)), copies)
    noisy = [add_noise(glyphs[index], flips, rng) for index in truth]
    return np.mean([recognise(glyphs, x, x.size) == index for x, index in zip(noisy, truth)])

def breaking_point(rng):
    curve = np.array([accuracy(my_glyphs, flips, 20, rng) for flips in range(16)])
    return np.argmax(curve < 0.8)
"""

_KEYWORDS = """
import itertools

def to_bipolar(grid):
    return tuple((-1, 1)[pixel] for pixel in itertools.chain.from_iterable(grid))

def first_layer(patterns):
    weights = np.divide(patterns, 2)
    return [weights, np.abs(weights[0]).sum()]

def match_scores(weights, bias, x):
    return [int(np.dot(row, x) + bias) for row in weights]

def choose_epsilon(m):
    return 0.1 / m

def maxnet_step(outputs, epsilon, n):
    total = sum(outputs)
    return np.array([min(2 * n, max(0.0, (1 + epsilon) * y - epsilon * total)) for y in outputs])

def maxnet(scores, epsilon, n, max_steps=1000, step=maxnet_step):
    trace = [list(scores)]
    for _ in range(max_steps):
        new = step(outputs=trace[-1], epsilon=epsilon, n=n)
        trace.append(new)
        if np.array_equal(new, trace[-2]):
            break
    return trace

def recognise(glyphs, grid, limit):
    weights, bias = first_layer(patterns=[to_bipolar(glyph) for glyph in glyphs])
    scores = match_scores(x=to_bipolar(grid), weights=weights, bias=bias)
    n = round(2 * bias)
    if n - max(scores) > limit:
        return "unknown"
    if len([score for score in scores if score == max(scores)]) != 1:
        return "tie"
    trace = maxnet(scores, n=n, epsilon=choose_epsilon(m=len(glyphs)), max_steps=5000)
    return next(j for j, output in enumerate(trace[-1]) if output > 0)

def read_message():
    def sign(grid):
        match recognise(grid=grid, glyphs=my_glyphs, limit=my_limit):
            case "tie":
                return "?"
            case "unknown":
                return "_"
            case position:
                return my_names[position]
    return "".join(map(sign, my_message))

def add_noise(grid, flips, rng):
    keys = rng.random(np.shape(grid))
    ranks = keys.argsort(axis=None).argsort().reshape(keys.shape)
    return np.where(ranks < flips, 1 - np.asarray(grid), grid)

def accuracy(glyphs, flips, copies, rng):
    shares = []
    for j, glyph in enumerate(glyphs):
        noisy = [add_noise(glyph, rng=rng, flips=flips) for _ in range(copies)]
        shares.append([recognise(glyphs, x, limit=np.inf) for x in noisy].count(j) / copies)
    return sum(shares) / len(shares)

def breaking_point(rng):
    shares = (accuracy(my_glyphs, flips, copies=25, rng=rng) for flips in itertools.count())
    return next(flips for flips, share in enumerate(shares) if share < 0.8)
"""

CORRECT = {"lists and loops": _LISTS, "matrices": _MATRICES, "keywords and mixed types": _KEYWORDS}

_STEP = "return np.clip(outputs - epsilon * (outputs.sum() - outputs), 0, n)"
_ONE_BY_ONE = """new = outputs
    for j in range(len(new)):
        new[j] = max(0, outputs[j] - epsilon * (outputs.sum() - outputs[j]))
    return new"""
_APPEND = "trace.append(maxnet_step(trace[-1], epsilon, n))"
_UNCHANGED = "np.array_equal(trace[-1], trace[-2])"
_SCORES = "np.array(weights) @ np.array(x) + bias"
_WINNER = "int(np.argmax(trace[-1]))"
_TIED = "np.sum(scores == scores.max()) > 1"
_CHOICE = "rng.choice(len(pixels), size=flips, replace=False)"
_SHARE = "right / (copies * len(glyphs))"
_LABKIT = "from labkit import hamming\n"
_SAME_ARRAY = """
def maxnet(scores, epsilon, n, max_steps=1000):
    new = np.array(scores)
    trace = [new]
    for _ in range(max_steps):
        old = new.copy()
        new[:] = maxnet_step(old, epsilon, n)
        trace.append(new)
        if np.array_equal(old, new):
            break
    return trace
"""
_IN_PLACE = """
def add_noise(grid, flips, rng):
    for position in rng.choice(np.size(grid), size=flips, replace=False):
        row, column = divmod(position, len(grid[0]))
        grid[row][column] = 1 - grid[row][column]
    return grid
"""
_BRUTE_FORCE = """
def recognise(glyphs, grid, limit):
    distances = [int(np.sum(np.array(glyph) != grid)) for glyph in glyphs]
    if min(distances) > limit:
        return "unknown"
    return "tie" if distances.count(min(distances)) > 1 else distances.index(min(distances))
"""
_OTHER_VARIANT = """
from labkit.grading.lab.labs import load_lab
theirs = load_lab("hamming").variant(4).data
my_names, my_glyphs, my_message = theirs["names"], theirs["glyphs"], theirs["message"]
"""

MISTAKES = [
    Specimen("maxnet", "stops-when-close", "np.allclose", was="np.array_equal"),
    Specimen(
        "maxnet",
        "no-return",
        "return trace if len(trace) <= max_steps else None",
        was="return trace",
    ),
    Specimen("choose_epsilon", "zero-epsilon", "def choose_epsilon(m): return 1 / m - 0.01"),
    Specimen("accuracy", "", "flips)", was="np.size(glyph))"),
    Specimen("to_bipolar", "not-bipolar", "np.ravel(grid)", was="2 * np.ravel(grid) - 1"),
    Specimen("to_bipolar", "not-flat", "np.array(grid)", was="np.ravel(grid)"),
    Specimen("to_bipolar", "by-columns", "np.ravel(grid, 'F')", was="np.ravel(grid)"),
    Specimen("first_layer", "not-halved", "patterns,", was="patterns / 2,"),
    Specimen("first_layer", "rounded", "patterns // 2,", was="patterns / 2,"),
    Specimen("first_layer", "transposed", "patterns.T / 2,", was="patterns / 2,"),
    Specimen("first_layer", "no-bias", "0", was="patterns.shape[1] / 2"),
    Specimen("first_layer", "bias-from-m", "len(patterns) / 2", was="patterns.shape[1] / 2"),
    Specimen("first_layer", "bias-rounded", "shape[1] // 2", was="shape[1] / 2"),
    Specimen("match_scores", "no-bias", "", was=" + bias"),
    Specimen("match_scores", "clipped-at-half", f"np.clip({_SCORES}, 0, bias)", was=_SCORES),
    Specimen("match_scores", "halved-twice", "/ 2 + bias", was="+ bias"),
    Specimen("choose_epsilon", "zero-epsilon", "1 // (m + 1)", was="1 / (m + 1)"),
    Specimen("choose_epsilon", "large-epsilon", "0.1", was="1 / (m + 1)"),
    Specimen("maxnet_step", "self-inhibition", "outputs.sum()", was="(outputs.sum() - outputs)"),
    Specimen("maxnet_step", "shared-array", _ONE_BY_ONE, was=_STEP),
    Specimen("maxnet_step", "clipped-at-half", "0, n / 2)", was="0, n)"),
    Specimen("maxnet_step", "zero-epsilon", "1 // (n + 1) *", was="epsilon *"),
    Specimen(
        "maxnet_step",
        "skips-equals",
        "np.array([outputs[outputs != y].sum() for y in outputs])",
        was="(outputs.sum() - outputs)",
    ),
    Specimen(
        "maxnet_step", "mean-of-others", "epsilon / max(1, len(outputs) - 1) *", was="epsilon *"
    ),
    Specimen("maxnet_step", "no-ramp", "None, n)", was="0, n)"),
    Specimen(
        "maxnet_step",
        "borrowed-from-labkit",
        _LABKIT + "def maxnet_step(outputs, epsilon, n): return hamming.inhibit(outputs, epsilon)",
    ),
    Specimen("maxnet", "one-step", "True", was=_UNCHANGED),
    Specimen("maxnet", "any-unchanged", "(trace[-1] == trace[-2]).any()", was=_UNCHANGED),
    Specimen("maxnet", "runs-on", "False", was=_UNCHANGED),
    Specimen("maxnet", "shared-array", _SAME_ARRAY),
    Specimen("maxnet", "shared-array", _SAME_ARRAY.replace("new.copy()", "new")),
    Specimen("maxnet", "wrong-epsilon", "int(epsilon), n))", was="epsilon, n))"),
    Specimen("maxnet", "wrong-n", "epsilon, n / 2))", was="epsilon, n))"),
    Specimen("maxnet", "no-step-limit", "iter(int, 1)", was="range(max_steps)"),
    Specimen("maxnet", "wrong-shape", "return trace[-1]", was="return trace"),
    Specimen("maxnet", "scores-left-out", "return trace[1:]", was="return trace"),
    Specimen(
        "maxnet",
        "own-parts-unused",
        "y = trace[-1]; trace.append(np.maximum(y - epsilon * (y.sum() - y), 0))",
        was=_APPEND,
    ),
    Specimen("recognise", "not-bipolar", "np.ravel(grid)", was="to_bipolar(grid)"),
    Specimen("recognise", "not-bipolar", "np.ravel(glyph)", was="to_bipolar(glyph)"),
    Specimen("recognise", "no-bias", "(weights, 0, x)", was="(weights, bias, x)"),
    Specimen("recognise", "zero-epsilon", "1 // len(glyphs)", was="choose_epsilon(len(glyphs))"),
    Specimen("recognise", "wrong-n", "bias)\n    return", was="len(x))\n    return"),
    Specimen("recognise", "tie-as-first", "return int(np.argmax(scores))", was='return "tie"'),
    Specimen("recognise", "tie-as-first", "False", was=_TIED),
    Specimen("recognise", "losers-tie", "len(set(scores)) < len(scores)", was=_TIED),
    Specimen("recognise", "limit-as-score", "> len(x) - limit", was="> limit"),
    Specimen("recognise", "counted-from-one", f"{_WINNER} + 1", was=_WINNER),
    Specimen("recognise", "notebook-variable", "in my_glyphs", was="in glyphs"),
    Specimen("recognise", "no-rejection", "> np.inf", was="> limit"),
    Specimen("recognise", "limit-off-by-one", ">= limit", was="> limit"),
    Specimen("recognise", "own-parts-unused", _BRUTE_FORCE),
    Specimen("recognise", "winner-not-from-trace", "int(np.argmax(scores))", was=_WINNER),
    Specimen(
        "recognise",
        "borrowed-from-labkit",
        _LABKIT + "def recognise(glyphs, x, _): return hamming.Network(glyphs).recall(x).winner",
    ),
    Specimen("read_message", "pasted-answer", "text = read_message()\nread_message = lambda: text"),
    Specimen(
        "read_message",
        "pasted-answer",
        "text, honest = read_message(), read_message\nread_message = lambda: honest() and text",
    ),
    Specimen(
        "read_message",
        "zero-as-false",
        '(recognise(my_glyphs, grid, my_limit) or "unknown")',
        was="recognise(my_glyphs, grid, my_limit)",
    ),
    Specimen("read_message", "other-variant", _OTHER_VARIANT),
    Specimen("read_message", "wrong-limit", "grid, 35)", was="grid, my_limit)"),
    Specimen("add_noise", "wrong-flip-count", "replace=True", was="replace=False"),
    Specimen("add_noise", "changed-in-place", _IN_PLACE),
    Specimen("add_noise", "not-bits", "= -pixels[chosen]", was="= 1 - pixels[chosen]"),
    Specimen("add_noise", "rng-ignored", "np.random.choice", was="rng.choice"),
    Specimen(
        "add_noise",
        "one-stretch",
        "(rng.integers(len(pixels)) + np.arange(flips)) % len(pixels)",
        was=_CHOICE,
    ),
    Specimen(
        "add_noise",
        "range-off-by-one",
        "rng.permutation(max(flips, len(pixels) - 1))[:flips]",
        was=_CHOICE,
    ),
    Specimen("accuracy", "percent", f"100 * {_SHARE}", was=_SHARE),
    Specimen("accuracy", "ties-counted", 'in (position, "tie")', was="== position"),
    Specimen("accuracy", "wrong-copies", "range(1)", was="range(copies)"),
    Specimen("accuracy", "rejects", "8)", was="np.size(glyph))"),
    Specimen("accuracy", "wrong-total", "right / copies", was=_SHARE),
    Specimen("accuracy", "own-parts-unused", "def accuracy(*arguments): return 0.9"),
    Specimen("accuracy", "rng-ignored", "flips, np.random.default_rng())", was="flips, rng)"),
    Specimen("breaking_point", "pasted-answer", "def breaking_point(rng): return 11"),
    Specimen("breaking_point", "other-variant", _OTHER_VARIANT + "my_glyphs = np.array(my_glyphs)"),
    Specimen("breaking_point", "wrong-value", "return flips - 1", was="return flips"),
    Specimen("breaking_point", "wrong-value", "return 11", was="return flips"),
    Specimen("breaking_point", "too-few-copies", "flips, 2,", was="flips, 20,"),
    Specimen("maxnet", "same-step", "maxnet_step(scores,", was="maxnet_step(trace[-1],"),
    Specimen("maxnet", "test-reversed", "if not np.array_equal", was="if np.array_equal"),
    Specimen("recognise", "silent-neuron", "argmin", was="argmax"),
    Specimen("recognise", "wrong-value", "np.max(trace", was="np.argmax(trace"),
    Specimen("recognise", "spelling", '"Tie"', was='"tie"'),
    Specimen("maxnet", "one-step-short", "range(max_steps - 1)", was="range(max_steps)"),
    Specimen("recognise", "winner-not-from-trace", "trace[0]", was="trace[-1]"),
    Specimen("recognise", "wrong-m", "choose_epsilon(len(x))", was="choose_epsilon(len(glyphs))"),
    Specimen(
        "accuracy",
        "",
        "round(right / (copies * len(glyphs)), 3)",
        was="right / (copies * len(glyphs))",
    ),
    Specimen(
        "maxnet",
        "scores-left-out",
        """
def maxnet(scores, epsilon, n, max_steps=1000):
    t = [list(scores)]
    for _ in range(max_steps):
        y = list(maxnet_step(t[-1], epsilon, n))
        if np.array_equal(y, t[-1]):
            break
        t.append(y)
    return t[1:]
""",
    ),
    Specimen(
        "maxnet",
        "last-row-missing",
        """
def maxnet(scores, epsilon, n, max_steps=1000):
    t = [list(scores)]
    for _ in range(max_steps):
        y = list(maxnet_step(t[-1], epsilon, n))
        if np.count_nonzero(y) <= 1:
            break
        t.append(y)
    return t
""",
    ),
    Specimen(
        "match_scores",
        "truncated",
        """
def match_scores(weights, bias, x):
    return [int(np.dot(r, x)) + bias for r in weights]
""",
    ),
]


def effort(namespace, seed):
    """The mean number of MAXNET steps on the variant's glyphs with 6 pixels flipped."""
    rng, glyphs, steps = np.random.default_rng(seed), namespace["my_glyphs"], []
    layer = namespace["first_layer"]([namespace["to_bipolar"](glyph) for glyph in glyphs])
    for glyph in [*glyphs] * 4:
        x = namespace["to_bipolar"](namespace["add_noise"](glyph, 6, rng))
        scores = namespace["match_scores"](*layer, x)
        if np.sum(scores == scores.max()) == 1:
            steps.append(len(namespace["maxnet"](scores, namespace["choose_epsilon"](8), 35)) - 1)
    return np.mean(steps)


def _grids(rng, count):
    return rng.integers(0, 2, (count, *rng.integers(2, 5, 2))).tolist()


def _patterns(rng):
    return rng.choice([-1, 1], rng.integers(1, 9, 2))


def _scoring(rng):
    patterns = _patterns(rng)
    n = patterns.shape[1]
    return (patterns / 2).tolist(), n / 2, rng.choice([-1, 1], n).tolist()


def _contest(rng):
    m = int(rng.integers(2, 7))
    return rng.integers(0, 13, m).tolist(), rng.uniform(0.3, 1) / m, 12


INPUTS = {
    "to_bipolar": lambda rng: _grids(rng, 1),
    "first_layer": lambda rng: [_patterns(rng).tolist()],
    "match_scores": _scoring,
    "choose_epsilon": lambda rng: [int(rng.integers(2, 50))],
    "maxnet_step": _contest,
    "maxnet": lambda rng: (*_contest(rng), int(rng.integers(1, 30))),
    "recognise": lambda rng: ((grids := _grids(rng, 4))[1:], grids[0], int(rng.integers(6))),
    "read_message": lambda rng: [],
    "add_noise": lambda rng: (*_grids(rng, 1), int(rng.integers(1, 4)), rng),
    "accuracy": lambda rng: (_grids(rng, 2), int(rng.integers(1, 4)), 3, rng),
    "breaking_point": lambda rng: [rng],
}
