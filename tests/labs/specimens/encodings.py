"""Right and wrong answers to the encodings lab, written to test its checks."""

import numpy as np
from labs.harness import Specimen

_FINISH = """
def f(point):
    x, y = point[0] - lab.variant.centre[0], point[1] - lab.variant.centre[1]
    ripples = sum(np.sin(wave * value) for wave, value in zip(lab.variant.waves, point))
    return x * (x + y / 2) + y * y + 3 * ripples

bounds = as_used(my_lows), as_used(my_highs)
best_by_floats = min((search_floats(f, *bounds, 0.1, seed) for seed in range(5)), key=f)
best_by_bits = min((search_bits(f, *bounds, 0.001, True, 1, seed) for seed in range(6)), key=f)
"""

_BEGINNER = """
as_used = list

def bits_needed(low, high, precision):
    for count in range(1, 100):
        if 2**count - 1 >= (high - low) / precision:
            return count

def decode(bits, low, high):
    g = 0
    for i in range(len(bits)):
        g = g + bits[i] * 2 ** (len(bits) - 1 - i)
    gap = (high - low) / (2 ** len(bits) - 1)
    return low + g * gap

def encode(x, low, high, count):
    g = int((x - low) / ((high - low) / (2**count - 1)) + 0.5)
    bits = []
    while g > 0:
        bits.insert(0, g % 2)
        g = g // 2
    return [0] * (count - len(bits)) + bits

def to_gray(bits):
    gray = bits[:1]
    for i in range(1, len(bits)):
        gray.append(0 if bits[i] == bits[i - 1] else 1)
    return gray

def from_gray(bits):
    binary = bits[:1]
    for i in range(1, len(bits)):
        binary.append(binary[i - 1] if bits[i] == 0 else 1 - binary[i - 1])
    return binary

def decode_point(chromosome, lows, highs, widths, gray):
    left, point = list(chromosome), []
    for i in range(len(widths)):
        segment = [left.pop(0) for _ in range(widths[i])]
        point.append(decode(from_gray(segment) if gray else segment, lows[i], highs[i]))
    return point

def flip(bits, rate, rng):
    mutant = bits.copy()
    for i in range(len(bits)):
        if rng.random() > 1 - rate:
            mutant[i] = 1 if bits[i] == 0 else 0
    return mutant

def nudge(point, lows, highs, rate, step, rng):
    mutant = []
    for i in range(len(point)):
        noise = rng.normal() * step * (highs[i] - lows[i])
        value = point[i] + noise if rng.random() <= rate else point[i]
        if value < lows[i]:
            value = lows[i]
        if value > highs[i]:
            value = highs[i]
        mutant.append(value)
    return mutant

def search_floats(function, lows, highs, step, seed):
    def cost(point):
        return function(point.tolist())
    def mutate(point, rng):
        return nudge(point.tolist(), lows, highs, rate=0.25, step=step, rng=rng)
    result = ga.evolve(ga.each(cost), ga.Reals(lows, highs), mutation=mutate, seed=seed, **shared)
    print("found", cost(result.best))
    return result.best.tolist()

def search_bits(function, lows, highs, precision, gray, flips, seed):
    widths = []
    for i in range(len(lows)):
        widths.append(bits_needed(lows[i], highs[i], precision))
    def point_of(bits):
        return decode_point(bits.tolist(), lows, highs, gray=gray, widths=widths)
    def cost(bits):
        return function(point_of(bits))
    def mutate(bits, rng):
        return flip(bits.tolist(), flips / len(bits), rng)
    result = ga.evolve(ga.each(cost), ga.Bits(sum(widths)), mutation=mutate, seed=seed, **shared)
    return point_of(result.best)

def count_hits(points, minimum, precision):
    hits = 0
    for point in points:
        if not [1 for got, best in zip(point, minimum) if abs(got - best) > precision]:
            hits += 1
    return hits
"""

_ARRAYS = """
as_used = np.array

def bits_needed(low, high, precision):
    return int(np.ceil(np.log2((high - low) / precision + 1)))

def decode(bits, low, high):
    worth = 2 ** np.arange(bits.size)[::-1]
    return low + (high - low) * (bits @ worth) / worth.sum()

def encode(x, low, high, count):
    number = np.rint(np.interp(x, [low, high], [0, 2**count - 1])).astype(int)
    return number >> np.arange(count)[::-1] & 1

def to_gray(bits):
    return np.abs(np.diff(bits, prepend=0))

def from_gray(bits):
    return bits.cumsum() % 2

def decode_point(chromosome, lows, highs, widths, gray):
    segments = np.split(chromosome, np.cumsum(widths)[:-1])
    segments = map(from_gray, segments) if gray else segments
    return np.array(list(map(decode, segments, lows, highs)))

def flip(bits, rate, rng):
    return bits ^ (rng.random(bits.shape) < rate)

def nudge(point, lows, highs, rate, step, rng):
    noise = rng.normal(0, step * (highs - lows))
    return (point + noise * (rng.random(point.shape) < rate)).clip(lows, highs)

def search_floats(function, lows, highs, step, seed):
    return ga.evolve(
        lambda points: np.apply_along_axis(function, 1, points),
        ga.Reals(lows, highs),
        mutation=lambda point, rng: nudge(point, lows, highs, 1 / 4, step, rng),
        seed=np.random.default_rng(seed),
        **shared,
    ).best

def search_bits(function, lows, highs, precision, gray, flips, seed):
    widths = np.vectorize(bits_needed)(lows, highs, precision)
    result = ga.evolve(
        ga.each(lambda bits: function(decode_point(bits, lows, highs, widths, gray))),
        ga.Bits(widths.sum()),
        mutation=lambda bits, rng: flip(bits, flips / widths.sum(), rng),
        seed=seed,
        **shared,
    )
    return decode_point(result.best.astype(int), lows, highs, widths, gray)

def count_hits(points, minimum, precision):
    return np.sum(np.abs(points - minimum).max(axis=1) <= precision)
"""

_OWN_LOOP = """
import itertools, operator
as_used = tuple

def bits_needed(low, high, precision):
    return math.ceil((high - low) / precision).bit_length()

def decode(bits, low, high):
    share = int("".join(map(str, bits)), 2) / int("1" * len(bits), 2)
    return low * (1 - share) + high * share

def encode(x, low, high, count):
    return tuple(map(int, format(round((x - low) * (2**count - 1) / (high - low)), f"0{count}b")))

def to_gray(bits):
    return tuple(a != b for a, b in zip([0, *bits], bits))

def from_gray(bits):
    return tuple(itertools.accumulate(bits, operator.xor))

def decode_point(chromosome, lows, highs, widths, gray):
    bits, convert = iter(chromosome), from_gray if gray else tuple
    segments = (convert(list(itertools.islice(bits, width))) for width in widths)
    return tuple(map(decode, segments, lows, highs))

def flip(bits, rate, rng):
    chosen = set(rng.permutation(len(bits))[: rng.binomial(len(bits), rate)].tolist())
    return tuple(int(bit) ^ (i in chosen) for i, bit in enumerate(bits))

def nudge(point, lows, highs, rate, step, rng):
    def moved(gene, low, high):
        return sorted([low, gene + (high - low) * step * rng.standard_normal(), high])[1]
    return tuple(g[0] if rng.uniform() >= rate else moved(*g) for g in zip(point, lows, highs))

def loop(cost, population, cross, mutate, rng):
    for generation in range(40):
        ranked = sorted(population, key=cost)
        pairs = rng.integers(0, 30, (29, 2, 3)).min(axis=2)
        population = [ranked[0], *(mutate(cross(ranked[a], ranked[b])) for a, b in pairs)]
    return ranked[0]

def search_floats(function, lows, highs, step, seed):
    rng = np.random.default_rng(seed)
    def cross(a, b):
        return np.clip(a + rng.uniform(-0.5, 1.5, len(a)) * np.subtract(b, a), lows, highs)
    def mutate(point):
        return nudge(point, lows, highs, 0.25, step, rng)
    return loop(function, rng.uniform(lows, highs, (30, len(lows))).tolist(), cross, mutate, rng)

def search_bits(function, lows, highs, precision, gray, flips, seed):
    rng = np.random.default_rng(seed)
    widths = [bits_needed(*ends, precision) for ends in zip(lows, highs)]
    def point(bits):
        return decode_point(bits, lows, highs, widths, gray)
    def cross(a, b):
        cut = rng.integers(1, len(a))
        return (*a[:cut], *b[cut:])
    def mutate(bits):
        return flip(bits, flips / len(bits), rng)
    first = rng.integers(0, 2, (30, sum(widths))).tolist()
    return point(loop(lambda bits: function(point(bits)), first, cross, mutate, rng))

def count_hits(points, minimum, precision):
    return sum(all(abs(a - b) <= precision for a, b in zip(p, minimum)) for p in points)
"""

CORRECT = {
    "plain lists": _BEGINNER + _FINISH,
    "arrays only": _ARRAYS + _FINISH,
    "tuples and a loop of its own": _OWN_LOOP + _FINISH,
}

_FLOATS = "def search_floats(function, lows, highs, step, seed):\n"
_BITS = "def search_bits(function, lows, highs, precision, gray, flips, seed):\n"
_CACHED = f"""
seen = dict()
{_BITS}
    widths = [bits_needed(low, high, precision) for low, high in zip(lows, highs)]
    def point(bits):
        if (key := {{}}) not in seen:
            seen[key] = decode_point(bits, lows, highs, widths, gray)
        return seen[key]
    def mutate(chromosome, rng):
        return flip(chromosome.tolist(), flips / sum(widths), rng)
    cost = ga.each(lambda chromosome: function(point(chromosome.tolist())))
    result = ga.evolve(cost, ga.Bits(sum(widths)), mutation=mutate, seed=seed, **shared)
    return point(result.best.tolist())
"""
_GUESSING = """
    points = np.random.default_rng(seed).uniform(lows, highs, (1200, len(lows)))
    return min(points, key=function)
"""
_GUESSING_FOR_SHOW = """
    rng = np.random.default_rng(seed)
    points = rng.uniform(lows, highs, (1200, len(lows)))
    return min((nudge(point, lows, highs, 0.25, step, rng) for point in points), key=function)
"""
_GRID = """
    xs, ys = (np.arange(low, high, precision) for low, high in zip(lows, highs))
    return min(((x, y) for x in xs for y in ys), key=function)
"""
_THEIR_CODING = """
    coding = ga.BinaryCoded(lows, highs, 14, gray)
    mutation = lambda bits, rng: flip(bits, flips / len(bits), rng)
    return ga.evolve(ga.each(function), coding, mutation=mutation, seed=seed, **shared).best
"""
_FLIP_IN_PLACE = """
def flip(bits, rate, rng):
    for i in range(len(bits)):
        bits[i] ^= int(rng.random() < rate)
    return bits
"""
_FLIP_BY_VALUE = """
def flip(bits, rate, rng):
    mutant = list(bits)
    for bit in bits:
        mutant[bit] ^= int(rng.random() < rate)
    return mutant
"""
_SHARED_NOISE = """
def nudge(point, lows, highs, rate, step, rng):
    noise = rng.normal() * step * np.subtract(highs, lows)
    return np.clip(point + noise * (rng.random(len(point)) < rate), lows, highs)
"""
_ALL_FLIPS = "1 - bit if rng.random() < rate else bit for bit in bits"
_NOISE = "rng.normal(0, step * (highs[i] - lows[i]))"
_CLIPPED = "min(max(moved, lows[i]), highs[i])"
_ANSWER = "decode_point(result.best.tolist(), lows, highs, widths, gray)"
_FLIPPED = "flip(chromosome.tolist(), flips / length, rng)"
_HIT = "(misses <= precision).all(axis=1)"

MISTAKES = [
    Specimen("search_floats", "wrong-setting", "seed=seed, patience=2", "seed=seed"),
    Specimen(
        "decode",
        "xor-for-power",
        "def decode(b, low, high): return low + int(np.polyval(b, 2)) * (high"
        " - low) / ((2 ^ len(b)) - 1)",
    ),
    Specimen(
        "decode",
        "floor-division",
        "def decode(b, low, high): return low + int(np.polyval(b, 2)) * ((high"
        " - low) // (2 ** len(b) - 1))",
    ),
    Specimen(
        "encode",
        "argument-rounded",
        "def encode(x, a, b, n):\n"
        "    k = round((round(x) - a) / (b - a) * (2**n - 1))\n"
        "    return [min(max(k, 0), 2**n - 1) >> i & 1 for i in range(n)][::-1]",
    ),
    Specimen(
        "count_hits",
        "relative-tolerance",
        "np.isclose(points, minimum, atol=precision)",
        was="(misses <= precision)",
    ),
    Specimen(
        "search_bits", "", "def bits_needed(a, b, gap): return np.ceil(np.log2((b - a) / gap + 1))"
    ),
    Specimen("bits_needed", "divides-by-2^n", "2**count", was="(2**count - 1)"),
    Specimen("bits_needed", "too-few-bits", "return count - 1", was="return count"),
    Specimen("bits_needed", "too-many-bits", ">= precision", was="> precision"),
    Specimen("bits_needed", "argument-ignored", "high", was="(high - low)"),
    Specimen("decode", "divides-by-2^n", "2 ** len(bits)", was="(2 ** len(bits) - 1)"),
    Specimen("decode", "reversed-bits", "in bits[::-1]", was="in bits"),
    Specimen("decode", "low-ignored", "return number", was="return low + number"),
    Specimen("decode", "wrong-span", "high", was="(high - low)"),
    Specimen("decode", "not-stretched", "return number #", was="return low"),
    Specimen(
        "decode",
        "borrowed-from-labkit",
        "def decode(bits, low, high): return ga.BinaryCoded(low, high, len(bits)).decode(bits)[0]",
    ),
    Specimen("encode", "truncated", "int(", was="round("),
    Specimen("encode", "divides-by-2^n", "2**count", was="(2**count - 1)"),
    Specimen("encode", "no-offset", "x /", was="(x - low) /"),
    Specimen("encode", "reversed-bits", "bits", was="bits[::-1]"),
    Specimen("encode", "not-padded", "while number:", was="for _ in range(count):"),
    Specimen("encode", "text-not-bits", "''.join(map(str, bits[::-1]))", was="bits[::-1]"),
    Specimen("to_gray", "wrong-neighbour", "def to_gray(bits): return np.cumsum(bits) % 2"),
    Specimen("to_gray", "first-bit-lost", "", was="[bits[0]] + "),
    Specimen("from_gray", "gray-as-binary", "bit", was="binary[-1] ^ bit"),
    Specimen("from_gray", "wrong-neighbour", "from_gray = to_gray"),
    Specimen("decode_point", "gray-as-binary", "if False:", was="if gray:"),
    Specimen("decode_point", "gray-ignored", "if True:", was="if gray:"),
    Specimen(
        "decode_point",
        "gray-across-segments",
        "from_gray(chromosome)[start : start + width]",
        was="from_gray(segment)",
    ),
    Specimen("decode_point", "wrong-segment", "pass", was="start += width"),
    Specimen("decode_point", "wrong-segment", "start = width", was="start += width"),
    Specimen("decode_point", "one-range", "segment, lows[0], highs[0]", was="segment, low, high"),
    Specimen("flip", "changed-in-place", _FLIP_IN_PLACE),
    Specimen("flip", "value-as-index", _FLIP_BY_VALUE),
    Specimen("flip", "rate-reversed", "> rate", was="< rate"),
    Specimen("flip", "redrawn-not-flipped", "rng.integers(2) if", was="1 - bit if"),
    Specimen("flip", "one-way-flip", "1 if", was="1 - bit if"),
    Specimen("flip", "not-bits", "-bit if", was="1 - bit if"),
    Specimen("flip", "rng-ignored", "np.random.random()", was="rng.random()"),
    Specimen(
        "flip",
        "one-draw-for-all",
        "bit ^ (draw < rate) for draw in [rng.random()] for bit in bits",
        was=_ALL_FLIPS,
    ),
    Specimen("nudge", "changed-in-place", "point", was="list(point)"),
    Specimen("nudge", "rate-ignored", "True", was="rng.random() < rate"),
    Specimen("nudge", "step-not-scaled", "rng.normal(0, step)", was=_NOISE),
    Specimen("nudge", "wrong-sigma", "rng.normal(0, step * highs[i])", was=_NOISE),
    Specimen("nudge", "one-way-step", f"abs({_NOISE})", was=_NOISE),
    Specimen(
        "nudge", "not-gaussian", "rng.uniform(-1, 1) * step * (highs[i] - lows[i])", was=_NOISE
    ),
    Specimen("nudge", "gene-replaced", "moved = ", was="moved = mutant[i] + "),
    Specimen("nudge", "one-draw-for-all", _SHARED_NOISE),
    Specimen("nudge", "out-of-range", "moved", was=_CLIPPED),
    Specimen("nudge", "rng-ignored", "np.random.normal", was="rng.normal"),
    Specimen("f", "term-missing", "", was="+ 0.5 * u * v "),
    Specimen("f", "wrong-sign", "x + a, y + b", was="x - a, y - b"),
    Specimen("search_floats", "not-a-ga", _FLOATS + "    return best_by_floats"),
    Specimen("search_floats", "function-ignored", "ga.each(f)", was="ga.each(function)"),
    Specimen("search_floats", "not-a-ga", _FLOATS + _GUESSING),
    Specimen("search_floats", "function-ignored", _FLOATS + _GUESSING_FOR_SHOW),
    Specimen("search_floats", "operator-not-used", "", was="mutation=mutate, "),
    Specimen("search_floats", "wrong-budget", "goal='min'", was="**shared"),
    Specimen("search_floats", "wrong-setting", "**shared | {'goal': 'max'}", was="**shared"),
    Specimen("search_floats", "wrong-rate", "step, 0.25", was="0.25, step"),
    Specimen("search_floats", "wrong-shape", ".best_fitness", was=".best"),
    Specimen("search_floats", "seed-ignored", "", was="seed=seed, "),
    Specimen("search_floats", "seed-ignored", "seed=1", was="seed=seed"),
    Specimen("search_bits", "not-a-ga", _BITS + _GRID),
    Specimen("search_bits", "operator-not-used", _BITS + _THEIR_CODING),
    Specimen("search_bits", "result-dropped", f"[{_FLIPPED}, chromosome][1]", was=_FLIPPED),
    Specimen("search_bits", "remembers-earlier-calls", _CACHED.format("tuple(bits)")),
    Specimen("search_bits", "", _CACHED.format("repr((bits, lows, highs, widths, gray))")),
    Specimen("search_bits", "wrong-rate", "flips / 100", was="flips / length"),
    Specimen("search_bits", "wrong-widths", "16", was="bits_needed(low, high, precision)"),
    Specimen("search_bits", "wrong-gray", "widths, True", was="widths, gray"),
    Specimen("search_bits", "wrong-gray", _ANSWER.replace("gray", "False"), was=_ANSWER),
    Specimen("search_bits", "wrong-shape", "result.best", was=_ANSWER),
    Specimen("best_by_floats", "wrong-search", "best_by_floats = best_by_bits"),
    Specimen("best_by_floats", "not-precise", "best_by_floats = best_by_floats + 0.003"),
    Specimen("best_by_floats", "local-minimum", "best_by_floats = best_by_floats + [1.8, 0]"),
    Specimen("best_by_floats", "wrong-shape", "best_by_floats = f(best_by_floats)"),
    Specimen("best_by_bits", "wrong-search", "best_by_bits = best_by_floats"),
    Specimen("best_by_bits", "another-variant", "best_by_bits = [3.0621, -0.4968]"),
    Specimen(
        "f",
        "another-variant",
        "[3.18, -0.38], [3.6, 3.1]",
        was="lab.variant.centre, lab.variant.waves",
    ),
    Specimen("count_hits", "one-variable", _HIT.replace("all", "any"), was=_HIT),
    Specimen("count_hits", "signed-distance", "", was="np.abs"),
    Specimen(
        "count_hits", "straight-distance", "(np.linalg.norm(misses, axis=1) <= precision)", was=_HIT
    ),
    Specimen(
        "search_bits", "", "lambda pop: np.array([cost(c) for c in pop])", was="ga.each(cost)"
    ),
    Specimen(
        "search_floats",
        "wrong-argument",
        "ga.evolve(function,",
        was="ga.evolve(ga.each(function),",
    ),
    Specimen(
        "search_floats", "rng-restarted", "step, np.random.default_rng(seed))", was="step, rng)"
    ),
    Specimen("search_bits", "wrong-length", "length = max(widths)", was="length = sum(widths)"),
    Specimen("search_bits", "wrong-goal", "return -function(", was="return function("),
    Specimen("nudge", "truncated", "np.array(point)", was="list(point)"),
    Specimen(
        "nudge",
        "wrong-sigma",
        "rng.normal(0, step * highs[i])",
        was="rng.normal(0, step * (highs[i] - lows[i]))",
    ),
    Specimen("decode", "floor-division", "(high - low) // (2", was="(high - low) / (2"),
    Specimen("encode", "first-missing", "range(count - 1)", was="range(count)"),
    Specimen("from_gray", "last-missing", "bits[1:-1]", was="bits[1:]"),
    Specimen(
        "bits_needed",
        "steps-cut-off",
        "def bits_needed(low, high, precision): return int((high - low) // precision).bit_length()",
    ),
    Specimen(
        "decode",
        "wrong-range",
        """
def decode(bits, low, high):
    k = 0
    for b in bits:
        k = 2 * k + int(b)
    return low + k * ((abs(high) + abs(low)) / (2 ** len(bits) - 1))
""",
    ),
]


def effort(namespace, seed):
    """The evaluations until the reference's Gray search first hits the minimum (or 1,200)."""
    f, points = namespace["f"], []

    def recorded(point):
        points.append(point)
        return f(point)

    problem = namespace["my_lows"], namespace["my_highs"], namespace["my_precision"]
    namespace["search_bits"](recorded, *problem, True, 1, seed)
    hits = np.abs(points - namespace["best_by_floats"]).max(axis=1) <= namespace["my_precision"]
    return hits.argmax() + 1 if hits.any() else len(points)


def _bits(rng, size=None):
    return rng.integers(0, 2, size or rng.integers(1, 15)).tolist()


def _box(rng, size):
    lows = rng.integers(-9, 9, size)
    return lows.tolist(), (lows + rng.integers(1, 20, size)).tolist()


def _range(rng):
    return [ends[0] for ends in _box(rng, 1)]


def _segments(rng):
    widths = rng.integers(1, 7, rng.integers(1, 5)).tolist()
    return _bits(rng, sum(widths)), *_box(rng, len(widths)), widths, bool(rng.integers(2))


def _points(rng, shape):
    return (rng.integers(-4, 5, shape) / 4).tolist()


INPUTS = {
    "bits_needed": lambda rng: (*_range(rng), float(rng.choice([2, 1, 0.5, 0.3, 0.01]))),
    "decode": lambda rng: (_bits(rng), *_range(rng)),
    "encode": lambda rng: (rng.uniform(*(ends := _range(rng))), *ends, int(rng.integers(1, 15))),
    "to_gray": lambda rng: [_bits(rng)],
    "from_gray": lambda rng: [_bits(rng)],
    "decode_point": _segments,
    "flip": lambda rng: (_bits(rng), rng.random(), rng),
    "nudge": lambda rng: (
        rng.uniform(*(box := _box(rng, 3))).tolist(),
        *box,
        0.6,
        rng.random(),
        rng,
    ),
    "f": lambda rng: [rng.uniform(-9, 9, 2).tolist()],
    "search_floats": lambda rng: ("f", *_box(rng, 2), 0.05, int(rng.integers(99))),
    "search_bits": lambda rng: ("f", *_box(rng, 2), 0.01, bool(rng.integers(2)), 2, 7),
    "count_hits": lambda rng: (_points(rng, (rng.integers(1, 9), 2)), _points(rng, 2), 0.5),
}
