"""Checks of the accuracy that is measured under noise."""

from collections.abc import Callable
from typing import Any

import numpy as np

from labkit import hamming
from labkit.grading.authoring import (
    RNG,
    WORKS,
    Call,
    Mistake,
    Student,
    expect_given_rng,
    expect_numbers,
    expect_unchanged,
)

from .checks_reading import OTHER_VARIANT, PASTED

#: A share may be rounded to three decimals.
_ROUNDING = 5.1e-4


def check_accuracy(student: Student) -> None:
    rng, own = student.rng, np.array(student.variant.glyphs)
    corners = np.array([[[0, 0], [0, 0]], [[1, 1], [0, 0]], [[1, 1], [1, 1]]])
    cases = [(corners, flips, int(rng.integers(4, 9)), RNG) for flips in (1, 1, 2, 3)]
    cases += [(own[:2], 13, 11, RNG), (own[:3], 11, 7, RNG), (own, 12, 3, RNG), (own, 9, 1, RNG)]
    calls = student.calls("accuracy", cases, watch=["add_noise", "recognise"])
    shares = expect_numbers(calls, (), "one number")
    for call in calls:
        _expect_fresh_copies(call)
    student.earned(WORKS / 2)
    _expect_counted_shares(calls, shares)
    student.earned(WORKS)
    expect_unchanged(calls)
    clean = student.call("accuracy", corners, 0, 2, RNG)
    if clean.value != 1:
        raise clean.mistake("wrong-value", "With no flips, every copy is recognised.", 1.0)
    rigged = student.call("accuracy", own[:4], 1, 2, RNG, replace={"recognise": "always_first"})
    if rigged.value != 0.25:
        hint = "Count the answers that your `recognise` gives."
        raise Mistake("own-parts-unused", hint, got="a result that does not follow it")
    options: dict[str, Any] = {"times": 12, "replace": {"recognise": "recognise"}}
    expect_given_rng(student, "accuracy", own[:4], 13, 3, RNG, **options)


def _expect_fresh_copies(call: Call) -> None:
    glyphs, flips, copies = call.arguments[0].tolist(), *call.arguments[1:3]
    if unused := [name for name, count in call.counts.items() if not count]:
        hint = (
            f"It never calls your `{unused[0]}`. Damage copies with `add_noise`, and show them to"
            " `recognise`."
        )
        raise call.mistake("own-parts-unused", hint)
    made, shown = call.seen("add_noise"), call.seen("recognise")
    sources = [seen.arguments[0] for seen in made]
    fresh = "Make `copies` copies of every glyph, each afresh from the clean glyph."
    faults = [
        (
            any(grid in [seen.value for seen in made] and grid not in glyphs for grid in sources),
            "wrong-copies",
            f"A damaged copy is damaged again, so the noise piles up. {fresh}",
        ),
        (
            any(grid not in glyphs for grid in sources),
            "wrong-copies",
            f"`add_noise` gets a grid that is not one of `glyphs`. {fresh}",
        ),
        (
            any(seen.arguments[1] != flips for seen in made),
            "wrong-flips",
            "`add_noise` gets another number of flips. Pass on the `flips` that you are given.",
        ),
        (
            any(glyph not in sources for glyph in glyphs),
            "wrong-copies",
            f"Some glyphs are never tried. {fresh}",
        ),
        (
            sorted(sources) != sorted(glyphs * copies),
            "wrong-copies",
            f"It makes {len(made)} copies in all, of {len(glyphs)} glyphs. {fresh}",
        ),
        (
            any(seen.arguments[0] != glyphs for seen in shown),
            "ignores-glyphs",
            "`recognise` must get all of the `glyphs` that are passed in, and no others.",
        ),
        (
            not all(seen.value in [s.arguments[1] for s in shown] for seen in made),
            "noise-ignored",
            "The damaged copies never reach `recognise`. Show it what `add_noise` returns.",
        ),
    ]
    for found, label, hint in faults:
        if found:
            expected = f"{copies * len(glyphs)} copies of clean glyphs, with {flips} flips each"
            clean = sum(grid in glyphs for grid in sources)
            got = f"{len(made)} calls to add_noise, {clean} of them on a clean glyph"
            got += f": {', '.join(str(sources.count(glyph)) for glyph in glyphs)} on each in turn"
            raise call.mistake(label, hint, expected, got)


def _expect_counted_shares(calls: list[Call], shares: np.ndarray) -> None:
    """Work out the true share for the very copies that the student's code made."""
    tables = []
    for call in calls:
        glyphs, made = call.arguments[0].tolist(), call.seen("add_noise")
        answers = hamming.Network(glyphs).classify([seen.value for seen in made])
        truth = np.array([glyphs.index(seen.arguments[0]) for seen in made])
        tables.append((answers.winners == truth, np.asarray(answers.tied), truth))

    def misses(share: Callable[..., Any]) -> np.ndarray:
        return np.abs(shares - [share(*table) for table in tables]) > _ROUNDING

    if not (wrong := misses(lambda right, tied, truth: right.mean())).any():
        return
    causes: list[tuple[str, Callable[..., Any], str]] = [
        ("percent", lambda r, t, g: 100 * r.mean(), "Give a share from 0 to 1, not a percentage."),
        ("ties-counted", lambda r, t, g: (r | t).mean(), "A tie is not a right answer."),
        ("ties-counted", lambda r, t, g: (r + t / 2).mean(), "A tie is not half right."),
        (
            "ties-left-out",
            lambda r, t, g: r.sum() / max(1, (~t).sum()),
            "Ties are left out of the total. They count as wrong.",
        ),
        (
            "any-winner",
            lambda r, t, g: (~t).mean(),
            "Every winner counts as right. It must be the glyph that the copy came from.",
        ),
        ("errors-counted", lambda r, t, g: 1 - r.mean(), "That is the share that it gets wrong."),
        ("not-a-share", lambda r, t, g: r.sum(), "That is the count. Divide it by all the copies."),
        (
            "wrong-total",
            lambda r, t, g: r.sum() / (g == 0).sum(),
            "You divide by the copies of one glyph. Divide by all the copies.",
        ),
        (
            "wrong-total",
            lambda r, t, g: r.sum() / (g.max() + 1),
            "You divide by the number of glyphs. Divide by all the copies.",
        ),
        (
            "wrong-total",
            lambda r, t, g: r.sum() / (g == 0).sum() * (g.max() + 1),
            (
                "You divide by one of `copies` and the number of glyphs, and multiply by the other."
                " Check your brackets."
            ),
        ),
        (
            "wrong-total",
            lambda r, t, g: r.sum() * (g == 0).sum() / (g.max() + 1),
            (
                "You divide by one of `copies` and the number of glyphs, and multiply by the other."
                " Check your brackets."
            ),
        ),
        ("rounded", lambda r, t, g: int(r.mean()), "The share is rounded down to a whole number."),
        ("rounded", lambda r, t, g: round(r.mean(), 2), "Do not round the share."),
        ("rounded", lambda r, t, g: round(r.mean(), 1), "Do not round the share."),
        (
            "zero-as-false",
            lambda r, t, g: (r & (g > 0)).mean(),
            "Right answers for glyph 0 are not counted: in an `if`, 0 is False.",
        ),
        (
            "count-restarted",
            lambda r, t, g: (r & (g == g.max())).mean(),
            "Only the last glyph's right answers are counted. Start the count before the loop.",
        ),
        (
            "count-restarted",
            lambda r, t, g: r[g == g.max()].mean(),
            "That is the share for the last glyph alone.",
        ),
    ]
    label, hint = "wrong-value", "Divide the answers that name the copy's own glyph by all answers."
    if any(seen.value == "unknown" for call in calls for seen in call.log):
        label, hint = "rejects", "Some copies came back 'unknown'. Pass a larger limit."
    label, hint = next(
        ((name, told) for name, share, told in causes if not misses(share).any()), (label, hint)
    )
    at = int(wrong.argmax())
    raise calls[at].mistake(
        label, hint, f"{tables[at][0].mean():.4g}, for the copies that you made"
    )


def check_breaking_point(student: Student) -> None:
    for measure in "fragile_accuracy", "accuracy":
        options: dict[str, Any] = {"watch": ["accuracy"], "replace": {"accuracy": measure}}
        call = student.call("breaking_point", RNG, max_calls=200, **options)
        if not call.log:
            raise call.mistake("pasted-answer", PASTED.format("accuracy"))
        if any(seen.arguments[0] != student.variant.glyphs for seen in call.log):
            raise call.mistake("other-variant", f"Measure on all of `my_glyphs`. {OTHER_VARIANT}")
        if any(seen.arguments[2] < 20 for seen in call.log):
            hint = "Measure on at least 20 copies of each glyph. `flips` comes before `copies`."
            raise call.mistake("too-few-copies", hint)
        _expect_first_below(call)
    student.earned(WORKS)
    if student.edition > 1:
        expect_given_rng(student, "breaking_point", RNG, replace={"accuracy": "lucky_accuracy"})


def _expect_first_below(call: Call) -> None:
    shares = {seen.arguments[1]: seen.value for seen in reversed(call.log)}
    first = next(flips for flips in range(201) if shares.get(flips, 0) < 0.8)
    if first in shares and call.value == first:
        return
    told = ""
    if isinstance(call.value, int) and call.value in shares and shares[call.value] >= 0.8:
        told = (
            f"At {call.value} flips the accuracy is {shares[call.value]:g}, which is not below 0.8."
        )
    elif first not in shares:
        told = f"It never measures {first} flips."
    elif call.value == shares[first]:
        told = "That is the accuracy. Return the number of flips."
    elif isinstance(call.value, int) and call.value > first:
        told = f"The accuracy was below 0.8 already at {first} flips."
    hint = f"{told} Try 0, 1, 2, … flips, and return the first number that measures below 0.8."
    measured = ", ".join(f"{flips}: {shares[flips]:.3f}" for flips in sorted(shares))
    raise call.mistake("wrong-value", hint.strip(), f"the first below 0.8 among {measured}")
