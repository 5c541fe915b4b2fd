"""Right and wrong answers to the parity lab, written to test its checks."""

from labs.harness import Specimen

_FINISH = """
my_weights = next(
    weights
    for weights, used in (train(as_used(my_rows), as_used(my_answers), 4, 60, s) for s in range(30))
    if used < 60
)
"""

_BEGINNER = """
as_used = list

def neuron(weights, inputs):
    total = 0
    for i in range(len(weights) - 1):
        if inputs[i] == 1:
            total = total + weights[i]
    if total + weights[len(weights) - 1] > 0:
        return 1
    return 0

def forward(weights, inputs, hidden):
    answers = []
    for k in range(hidden):
        answers = answers + [neuron(weights[: len(inputs) + 1], inputs)]
        weights = weights[len(inputs) + 1 :]
    return neuron(weights, answers)

def count_right(weights, rows, answers, hidden):
    wrong = 0
    for i in range(len(answers)):
        wrong += abs(forward(weights, rows[i], hidden) - answers[i])
    return len(answers) - wrong

def decode_weight(bits, fraction_bits):
    worth, size = 2 ** (len(bits) - 2 - fraction_bits), 0
    for i in range(1, len(bits)):
        size += bits[i] * worth
        worth = worth / 2
    return size * (-1) ** bits[0]

def decode_weights(chromosome, width, fraction_bits):
    weights = []
    for k in range(len(chromosome) // width):
        weights.append(decode_weight(chromosome[k * width : k * width + width], fraction_bits))
    return weights

def cross_segments(mother, father, width, rng):
    first, second = [], []
    for start in range(0, len(mother), width):
        a, b = mother[start : start + width], father[start : start + width]
        cut = 1 + int(rng.random() * (width - 1))
        first += a[:cut] + b[cut:]
        second += b[:cut] + a[cut:]
    return [first, second]

def mutate_segments(chromosome, width, rate, rng):
    mutant = []
    for start in range(0, len(chromosome), width):
        segment = chromosome[start : start + width]
        position = int(rng.random() * width)
        if rng.random() >= 1 - rate:
            segment[position] = 0 if segment[position] else 1
        mutant += segment
    return mutant

def train(rows, answers, hidden, generations, seed):
    def fitness(bits):
        weights = decode_weights(bits.tolist(), width=8, fraction_bits=4)
        return count_right(weights, rows, hidden=hidden, answers=answers)
    def cross(mother, father, rng):
        return cross_segments(list(mother), list(father), 8, rng)
    def mutate(bits, rng):
        return mutate_segments(list(bits), 8, 0.1, rng)
    length = 8 * ((len(rows[0]) + 2) * hidden + 1)
    result = ga.evolve(ga.each(fitness), ga.Bits(length), crossover=cross, mutation=mutate,
                       target=len(answers), generations=generations, seed=seed, **shared)
    print("best:", fitness(result.best))
    return [decode_weights(result.best.tolist(), 8, 4), result.generations]

rival = {"hidden": 8, "fraction_bits": 4, "cuts_per": "segment", "rate": 0.1, "tournament": 3}
"""

_ARRAYS = """
as_used = np.array

def neuron(weights, inputs):
    return (inputs @ weights[:-1] + weights[-1] > 0).astype(int)

def forward(weights, inputs, hidden):
    layer = weights[: -hidden - 1].reshape(hidden, -1)
    return neuron(weights[-hidden - 1 :], neuron(layer.T, inputs))

def count_right(weights, rows, answers, hidden):
    return (forward(weights, rows, hidden) == answers).sum()

def decode_weight(bits, fraction_bits):
    worth = 2.0 ** (np.arange(bits.shape[-1] - 1)[::-1] - fraction_bits)
    return (1 - 2 * bits[..., 0]) * (bits[..., 1:] @ worth)

def decode_weights(chromosome, width, fraction_bits):
    return decode_weight(chromosome.reshape(-1, width), fraction_bits)

def cross_segments(mother, father, width, rng):
    heads = (np.arange(width) < rng.integers(1, width, (mother.size // width, 1))).ravel()
    return np.where(heads, [mother, father], [father, mother])

def mutate_segments(chromosome, width, rate, rng):
    segments = chromosome.reshape(-1, width).copy()
    chosen = np.flatnonzero(rng.random(len(segments)) < rate)
    segments[chosen, rng.integers(width, size=len(chosen))] ^= 1
    return segments.ravel()

def train(rows, answers, hidden, generations, seed):
    def weights(bits):
        return decode_weights(bits, WIDTH, FRACTION_BITS)
    result = ga.evolve(
        lambda population: [count_right(weights(b), rows, answers, hidden) for b in population],
        ga.Bits(WIDTH * (hidden * (rows.shape[1] + 2) + 1)),
        crossover=lambda mother, father, rng: cross_segments(mother, father, WIDTH, rng),
        mutation=lambda bits, rng: mutate_segments(bits, WIDTH, RATE, rng),
        target=answers.size, generations=generations, seed=seed, **shared,
    )
    return weights(result.best), result.generations

rival = dict(baseline, rate=1)
"""

_OWN_LOOP = """
import operator
as_used = tuple

def pieces(items, size):
    return list(zip(*[iter(items)] * size))

def neuron(weights, inputs):
    return sum(map(operator.mul, weights, inputs)) > -weights[-1]

def forward(weights, inputs, hidden):
    layer = pieces(weights, len(inputs) + 1)[:hidden]
    return neuron(weights[-1 - hidden :], [neuron(own, inputs) for own in layer])

def count_right(weights, rows, answers, hidden):
    return sum(forward(weights, row, hidden) == y for row, y in zip(rows, answers))

def decode_weight(bits, fraction_bits):
    return int("+-"[bits[0]] + "".join(map(str, bits[1:])), 2) * 0.5**fraction_bits

def decode_weights(chromosome, width, fraction_bits):
    return tuple(decode_weight(bits, fraction_bits) for bits in pieces(chromosome, width))

def cross_segments(mother, father, width, rng):
    cuts = rng.choice(width - 1, len(mother) // width).tolist()
    pairs = enumerate(zip(mother, father))
    return tuple(zip(*(pair if i % width <= cuts[i // width] else pair[::-1] for i, pair in pairs)))

def mutate_segments(chromosome, width, rate, rng):
    count = len(chromosome) // width
    chosen = rng.permutation(count)[: rng.binomial(count, rate)]
    places = set((chosen * width + rng.integers(width, size=len(chosen))).tolist())
    return tuple(bit ^ (i in places) for i, bit in enumerate(chromosome))

def train(rows, answers, hidden, generations, seed):
    rng = np.random.default_rng(seed)
    population = rng.integers(0, 2, (50, 8 * (hidden * (len(rows[0]) + 2) + 1))).tolist()
    for used in range(generations + 1):
        networks = [decode_weights(bits, 8, 4) for bits in population]
        scores = [count_right(weights, rows, answers, hidden) for weights in networks]
        best = scores.index(max(scores))
        if scores[best] == len(rows) or used == generations:
            return networks[best], used
        entrants = rng.integers(0, 50, (50, 3)).tolist()
        parents = [population[max(three, key=scores.__getitem__)] for three in entrants]
        children = [c for pair in pieces(parents, 2) for c in cross_segments(*pair, 8, rng)]
        population = [mutate_segments(c, 8, 0.1, rng) for c in children[1:]] + [population[best]]

rival = {**baseline, "fraction_bits": 0}
"""

CORRECT = {
    "plain lists": _BEGINNER + _FINISH,
    "arrays only": _ARRAYS + _FINISH,
    "tuples and a loop of its own": _OWN_LOOP + _FINISH,
}

_TRAIN = "def train(rows, answers, hidden, generations, seed):\n"
_GUESSING = """
    rng, count = np.random.default_rng(seed), hidden * (len(rows[0]) + 2) + 1
    guesses = [decode_weights(rng.integers(0, 2, 8 * count), 8, 4) for _ in range(250)]
    return max(guesses, key=lambda w: count_right(w, rows, answers, hidden)), generations
"""
_THEIRS = """
    examples = perceptron.Examples(rows, answers)
    (run,) = perceptron.train(examples, hidden, generations=generations, runs=1, seed=seed)
    return run.best, run.generations
"""
_CROSS = "def cross_segments(mother, father, width, rng):\n"
_ONE_CUT = """
    cut = rng.integers(1, len(mother))
    return [*mother[:cut], *father[cut:]], [*father[:cut], *mother[cut:]]
"""
_BY_MASK = """
    count = len(mother) // width
    heads = np.ravel({})
    return np.where(heads, mother, father), np.where(heads, father, mother)
"""
_ALTERNATING = "(np.arange(width) < rng.integers(1, width, (count, 1))) ^ (np.c_[:count] % 2 == 1)"
_LISTS_ONLY = """
def cross_segments(mother, father, width, rng):
    first, second = [], []
    for start in range(0, len(mother), width):
        cut, end = start + rng.integers(1, width), start + width
        first.extend(mother[start:cut] + father[cut:end])
        second.extend(father[start:cut] + mother[cut:end])
    return first, second

def train(rows, answers, hidden, generations, seed):
    fitness = ga.each(lambda bits: count_right(decode_weights(bits, 8, 4), rows, answers, hidden))
    cross = lambda mother, father, rng: cross_segments(mother, father, 8, rng)
    result = ga.evolve(
        fitness, ga.Bits(8 * (hidden * (len(rows[0]) + 2) + 1)), crossover=cross,
        mutation=lambda bits, rng: mutate_segments(bits, 8, RATE, rng),
        target=len(rows), generations=generations, seed=seed, **shared,
    )
    return decode_weights(result.best, 8, 4), result.generations
"""
_MUTATE = "def mutate_segments(chromosome, width, rate, rng):\n"
_ONE_DRAW = """
    segments = np.reshape(chromosome, (-1, width)).copy()
    segments[:, rng.integers(width)] ^= rng.random(len(segments)) < rate
    return segments.ravel()
"""
_OF_VARIANT_1 = """
my_weights = np.array([-80, -45, 117, 102, 15, -17, 124, -123, -33, -64, -40, -42, 124]
    + [-72, 80, 62, -52, 46, -7, -83, 9, -8, 107, -87, -84]) / 16
"""
_SLICE = "weights[k * size : (k + 1) * size]"
_CUT = "rng.integers(1, width)"
_PLACE = "start + rng.integers(0, width)"
_FLIP = "1 - mutant[position]"
_SIGNED = "-size if bits[0] == 1 else size"
_CROSSED = "cross_segments(mother.tolist(), father.tolist(), WIDTH, rng)"
_MUTATED = "mutate_segments(chromosome.tolist(), WIDTH, RATE, rng)"
_BEST = "decode_weights(result.best.tolist(), WIDTH, FRACTION_BITS)"

MISTAKES = [
    Specimen(
        "train",
        "wrong-budget",
        "(mother, father) if rng.random() < 0.2 else cross_segments(",
        "cross_segments(",
    ),
    Specimen("cross_segments", "wrong-length", _CROSS + "    return [[*mother, *father]] * 2"),
    Specimen(
        "train",
        "",
        "sum(forward(weights, r, hidden) == a for r, a in zip(rows, answers))",
        was="count_right(weights, rows, answers, hidden)",
    ),
    Specimen(
        "train",
        "",
        "[decode_weight(s, 4) for s in chromosome.reshape(-1, 8)]",
        was="decode_weights(chromosome.tolist(), WIDTH, FRACTION_BITS)",
    ),
    Specimen(
        "train",
        "",
        "w = [decode_weight(s, 4) for s in chromosome.reshape(-1, 8)]\n"
        "        return sum(forward(w, r, hidden) == a for r, a in zip(rows, answers))",
        was="weights = decode_weights(chromosome.tolist(), WIDTH, FRACTION_BITS)\n"
        "        return count_right(weights, rows, answers, hidden)",
    ),
    Specimen("train", "", "target=len(rows) - 0.5", was="target=len(rows)"),
    Specimen(
        "train",
        "no-target",
        "count_right(weights, rows, answers, hidden) / len(rows)",
        was="count_right(weights, rows, answers, hidden)",
    ),
    Specimen("train", "crash", "len(row[0])", was="len(rows[0])"),
    Specimen(
        "decode_weight",
        "point-fixed",
        "def decode_weight(b, f): return (1 - 2 * b[0]) * np.polyval(b[:0:-1], 0.5) * 4",
    ),
    Specimen(
        "mutate_segments",
        "position-drawn-twice",
        "1 - mutant[start + rng.integers(0, width)]",
        was="1 - mutant[position]",
    ),
    Specimen(
        "forward",
        "fires-at-zero",
        "def forward(w, x, h):\n"
        "    sums = np.reshape(w[: -h - 1], (h, -1)) @ [*x, 1]\n"
        "    return neuron(w[-h - 1 :], 1 * (sums >= 0))",
    ),
    Specimen("neuron", "fires-at-zero", "total >= 0", was="total > 0"),
    Specimen("neuron", "no-bias", "0", was="weights[-1]"),
    Specimen("neuron", "bias-subtracted", "-weights[-1]", was="weights[-1]"),
    Specimen("neuron", "bias-first", "def neuron(w, x): return int(w[0] + np.dot(w[1:], x) > 0)"),
    Specimen("neuron", "no-step", "total", was="1 if total > 0 else 0"),
    Specimen("neuron", "answers-minus-one", "else -1", was="else 0"),
    Specimen("forward", "wrong-stride", "weights[k * (size - 1) :][:size]", was=_SLICE),
    Specimen("forward", "same-neuron", "weights[:size]", was=_SLICE),
    Specimen("forward", "weight-order", "weights[k : hidden * size : hidden]", was=_SLICE),
    Specimen("forward", "hidden-layer-skipped", ":], inputs)", was=":], fired)"),
    Specimen("forward", "no-step", f"np.dot({_SLICE}, [*inputs, 1])", f"neuron({_SLICE}, inputs)"),
    Specimen("forward", "no-bias", "[*weights[-hidden - 1 : -1], 0]", "weights[hidden * size :]"),
    Specimen("forward", "wrong-value", "hidden + 1", was="len(inputs) + 1"),
    Specimen(
        "forward",
        "borrowed-from-labkit",
        "def forward(w, x, h): return perceptron.Network(len(x), h, 1).predict(w, x)[0]",
    ),
    Specimen("count_right", "counts-errors", "!= answers[i]", was="== answers[i]"),
    Specimen("count_right", "answers-ignored", "== 1", was="== answers[i]"),
    Specimen("count_right", "share", "return right / len(rows)", was="return right"),
    Specimen("count_right", "return-in-loop", "        return right", was="    return right"),
    Specimen("count_right", "last-skipped", "len(rows) - 1", was="len(rows)"),
    Specimen("decode_weight", "sign-reversed", "bits[0] == 0", was="bits[0] == 1"),
    Specimen("decode_weight", "sign-ignored", "size", was=_SIGNED),
    Specimen("decode_weight", "sign-in-size", "in bits:", was="in bits[1:]:"),
    Specimen("decode_weight", "reversed-bits", "bits[:0:-1]", was="bits[1:]"),
    Specimen("decode_weight", "divides-by-2^n-1", "(2**fraction_bits - 1)", "2**fraction_bits"),
    Specimen("decode_weight", "fraction-lost", "number //", was="number /"),
    Specimen("decode_weight", "point-misplaced", "2 ** (fraction_bits - 1)", "2**fraction_bits"),
    Specimen(
        "decode_weights", "wrong-segment", "len(chromosome) // width", "0, len(chromosome), width"
    ),
    Specimen("decode_weights", "last-weight-lost", "len(chromosome) - width", "len(chromosome)"),
    Specimen("cross_segments", "whole-chromosome", _CROSS + _ONE_CUT),
    Specimen("cross_segments", "cut-at-end", "rng.integers(0, width)", was=_CUT),
    Specimen("cross_segments", "cut-at-end", "rng.integers(1, width + 1)", was=_CUT),
    Specimen("cross_segments", "range-off-by-one", "rng.integers(1, width - 1)", was=_CUT),
    Specimen("cross_segments", "wrong-length", "= father[cut:]", was="= father[cut:end]"),
    Specimen("cross_segments", "fixed-cut", "width // 2", was=_CUT),
    Specimen("cross_segments", "rng-ignored", "np.random.randint(1, width)", was=_CUT),
    Specimen("cross_segments", "changed-in-place", "mother, father", "list(mother), list(father)"),
    Specimen("cross_segments", "same-children", "= first[cut:end]", was="= mother[cut:end]"),
    Specimen("cross_segments", "averaging", _CROSS + "    return [np.add(mother, father) / 2] * 2"),
    Specimen("cross_segments", "heads-alternate", _CROSS + _BY_MASK.format(_ALTERNATING)),
    Specimen(
        "cross_segments",
        "uniform-crossover",
        _CROSS + _BY_MASK.format("rng.random(len(mother)) < 0.5"),
    ),
    Specimen(
        "cross_segments",
        "one-draw-for-all",
        _CROSS + _BY_MASK.format(f"[np.arange(width) < {_CUT}] * count"),
    ),
    Specimen(
        "cross_segments",
        "borrowed-from-labkit",
        _CROSS + "    return ga.OnePoint(1)(mother, father, rng)",
    ),
    Specimen("mutate_segments", "changed-in-place", "chromosome", was="list(chromosome)"),
    Specimen("mutate_segments", "wrong-segment", "rng.integers(0, width)", was=_PLACE),
    Specimen("mutate_segments", "range-off-by-one", "integers(1, width)", "integers(0, width)"),
    Specimen("mutate_segments", "range-off-by-one", "integers(width - 1)", "integers(0, width)"),
    Specimen("mutate_segments", "one-way-flip", "1", was=_FLIP),
    Specimen("mutate_segments", "redrawn-not-flipped", "rng.integers(2)", was=_FLIP),
    Specimen("mutate_segments", "not-bits", "-mutant[position]", was=_FLIP),
    Specimen("mutate_segments", "stops-early", f"{_FLIP}; break", was=_FLIP),
    Specimen("mutate_segments", "rate-reversed", "> rate", was="< rate"),
    Specimen("mutate_segments", "wrong-chances", "< rate / 2 + 0.2", was="< rate"),
    Specimen("mutate_segments", "rng-ignored", "np.random.random()", was="rng.random()"),
    Specimen("mutate_segments", "one-draw-for-all", _MUTATE + _ONE_DRAW),
    Specimen(
        "mutate_segments",
        "rate-per-bit",
        _MUTATE + "    return [bit ^ (rng.random() < rate) for bit in chromosome]",
    ),
    Specimen("train", "not-a-ga", _TRAIN + "    return my_weights, 17"),
    Specimen("train", "not-a-ga", _TRAIN + _GUESSING),
    Specimen("train", "borrowed-from-labkit", _TRAIN + _THEIRS),
    Specimen("train", "operator-not-used", "crossover=ga.OnePoint()", was="crossover=cross"),
    Specimen("train", "operator-not-used", "", was="mutation=mutate,"),
    Specimen("train", "parts-mismatched", _LISTS_ONLY),
    Specimen("train", "result-dropped", f"[mother, father, {_CROSSED}][:2]", was=_CROSSED),
    Specimen("train", "result-dropped", f"[chromosome, {_MUTATED}][0]", was=_MUTATED),
    Specimen("train", "wrong-rate", "WIDTH, 0.5", was="WIDTH, RATE"),
    Specimen("train", "wrong-length", "+ hidden + 2", was="+ hidden + 1"),
    Specimen("train", "wrong-length", "len(rows[0])", was="(len(rows[0]) + 1)"),
    Specimen("train", "wrong-budget", "", was="generations=generations,"),
    Specimen(
        "train", "notebook-variable", "weights, my_rows, my_answers", was="weights, rows, answers"
    ),
    Specimen("train", "wrong-setting", "target=12", was="target=len(rows)"),
    Specimen("train", "wrong-setting", "goal='min'", was="target=len(rows)"),
    Specimen("train", "wrong-shape", "result.best", was=_BEST),
    Specimen("train", "wrong-count", "generations", was="result.generations"),
    Specimen("train", "wrong-setting", "population=50, selection=None", was="**shared"),
    Specimen("train", "seed-ignored", "", was="seed=seed,"),
    Specimen("my_weights", "wrong-shape", "my_weights = my_weights, 17"),
    Specimen("my_weights", "another-variant", _OF_VARIANT_1),
    Specimen("my_weights", "not-perfect", "my_weights = [0] * 25"),
    Specimen("my_weights", "not-from-train", "my_weights = [w * 1.01 for w in my_weights]"),
    Specimen("rival", "nothing-changed", "rival = baseline"),
    Specimen("rival", "not-controlled", "rival = baseline | {'hidden': 8, 'rate': 0.2}"),
    Specimen("rival", "wrong-shape", "rival = baseline | {'hiden': 8}"),
    Specimen("rival", "impossible-setting", "rival = baseline | {'rate': 20}"),
    Specimen(
        "train",
        "one-parent",
        "father.tolist(), father.tolist()",
        was="mother.tolist(), father.tolist()",
    ),
    Specimen("train", "no-target", "", was="target=len(rows),"),
    Specimen("train", "wrong-budget", "", was="**shared,"),
    Specimen(
        "cross_segments",
        "wrong-segment",
        "rng.integers(1, width), start",
        was="start + rng.integers(1, width), start",
    ),
    Specimen(
        "mutate_segments",
        "several-flips",
        "rng.integers(0, len(mutant))",
        was="start + rng.integers(0, width)",
    ),
    Specimen("mutate_segments", "crash", "rng.integers(0, width+1)", was="rng.integers(0, width)"),
    Specimen(
        "train",
        "not-decoded",
        "weights = chromosome.tolist()",
        was="weights = decode_weights(chromosome.tolist(), WIDTH, FRACTION_BITS)",
    ),
    Specimen("train", "wrong-setting", "target=sum(answers)", was="target=len(rows)"),
    Specimen(
        "decode_weight",
        "fraction-not-halved",
        """
def decode_weight(bits, fraction_bits):
    p = len(bits) - fraction_bits
    a = sum(int(b) * 2**i for i, b in enumerate(bits[1:p][::-1]))
    f = sum(int(b) / (2 * (i + 1)) for i, b in enumerate(bits[p:]))
    return -(a + f) if bits[0] else a + f
""",
    ),
    Specimen(
        "decode_weight",
        "reversed-bits",
        """
def decode_weight(bits, fraction_bits):
    p = len(bits) - fraction_bits
    a = sum(int(b) * 2**i for i, b in enumerate(bits[1:p]))
    f = sum(int(b) / 2 ** (i + 1) for i, b in enumerate(bits[p:]))
    return -(a + f) if bits[0] else a + f
""",
    ),
    Specimen(
        "decode_weights",
        "notebook-variable",
        """
def decode_weights(chromosome, width, fraction_bits):
    return [
        decode_weight(chromosome[i : i + width], FRACTION_BITS)
        for i in range(0, len(chromosome), width)
    ]
""",
    ),
    Specimen(
        "mutate_segments",
        "draw-reused",
        """
def mutate_segments(chromosome, width, rate, rng):
    c = list(chromosome)
    for s in range(0, len(c), width):
        u = rng.random()
        if u < rate:
            j = s + int(u * width)
            c[j] = 1 - c[j]
    return c
""",
    ),
]


def effort(namespace, seed):
    """The generations that the reference needs, up to its limit of 100."""
    return namespace["train"](namespace["my_rows"], namespace["my_answers"], 4, 100, seed)[1]


def _bits(rng, *shape):
    return rng.integers(0, 2, shape).tolist()


def _weights(rng, count):
    return (rng.integers(-12, 13, count) / 4).tolist()


def _network(rng, *rows):
    inputs, hidden = rng.integers(1, 6, 2).tolist()
    weights = _weights(rng, hidden * (inputs + 2) + 1)
    return weights, _bits(rng, *rows, inputs), *(_bits(rng, count) for count in rows), hidden


def _segmented(rng, parents):
    width = int(rng.integers(3, 9))
    return *_bits(rng, parents, width * rng.integers(1, 5)), width


INPUTS = {
    "neuron": lambda rng: (_weights(rng, (count := rng.integers(1, 6)) + 1), _bits(rng, count)),
    "forward": _network,
    "count_right": lambda rng: _network(rng, rng.integers(1, 13)),
    "decode_weight": lambda rng: (_bits(rng, rng.integers(6, 12)), int(rng.integers(5))),
    "decode_weights": lambda rng: (*_segmented(rng, 1), int(rng.integers(2))),
    "cross_segments": lambda rng: (*_segmented(rng, 2), rng),
    "mutate_segments": lambda rng: (*_segmented(rng, 1), rng.uniform(0.2, 1), rng),
    "train": lambda rng: (_bits(rng, 7, 3), _bits(rng, 7), int(rng.integers(1, 4)), 2, 5),
}
