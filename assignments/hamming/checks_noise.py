"""Checks of the damage done to glyphs, and of the accuracy measured under it."""

from typing import Any

import numpy as np

from labkit import hamming
from labkit.grading.authoring import (
    RNG,
    Call,
    Mistake,
    Student,
    expect_given_rng,
    expect_numbers,
    expect_unchanged,
    plausible,
    same,
)


def check_add_noise(student: Student) -> None:
    sizes = [(1, 2), (2, 2), (2, 3), (7, 5)]
    for shape in sizes:
        grid = student.rng.integers(0, 2, shape)
        grid.flat[:2] = 1, 0  # both colours, always
        cases = [(grid, flips, RNG) for flips in (0, 1, 2, grid.size // 2, grid.size)]
        calls = student.calls("add_noise", cases, times=12)
        expect_unchanged(calls)
        noisy = expect_numbers(calls, shape, "a grid of the same shape")
        for call, result in zip(calls, noisy, strict=True):
            if not np.isin(result, (0, 1)).all():
                raise call.mistake("not-bits", "The grid holds 0 and 1: turn each into the other.")
        for call, result in zip(calls, noisy, strict=True):
            _expect_exact_flips(call, result)
    student.earned(0.5)
    glyph, times, flips = np.array(student.variant.glyphs[0]), 600, 9
    calls = student.sample("add_noise", glyph, flips, RNG, times=times)
    expect_given_rng(student, "add_noise", glyph, flips, RNG)
    changed = (np.array([call.value for call in calls]) != glyph).reshape(times, -1)
    n = glyph.size
    if not plausible(student, changed.sum(axis=0), times, flips / n):
        counts = changed.sum(axis=0)
        got = f"pixel {counts.argmin()} flipped {counts.min()} times and another {counts.max()}"
        expected = f"each flipped about {times * flips // n} times in {times} calls"
        raise calls[0].mistake("uneven-noise", "Every pixel must be as likely.", expected, got)
    together = (changed[:, 1:] & changed[:, :-1]).sum(axis=0)
    if not plausible(student, together, times, flips * (flips - 1) / (n * (n - 1))):
        hint = "Neighbours flip together too often or too seldom. Pick each position freely."
        raise calls[0].mistake("uneven-noise", hint)


def _expect_exact_flips(call: Call, result: np.ndarray) -> None:
    grid, flips, _ = call.arguments
    changed = int((result != grid).sum())
    if changed != flips:
        hint = "Flip exactly `flips` pixels. If a position can be picked twice, some are lost."
        raise call.mistake("wrong-flip-count", hint, f"{flips} changed", f"{changed} changed")


def check_accuracy(student: Student) -> None:
    rng, own = student.rng, np.array(student.variant.glyphs)
    corners = np.array([[[0, 0], [0, 0]], [[1, 1], [0, 0]], [[1, 1], [1, 1]]])
    cases = [(corners, flips, int(rng.integers(2, 9)), RNG) for flips in (0, 1, 1, 2, 4)]
    cases += [(own[:3], 11, 7, RNG), (own, 12, 3, RNG)]
    calls = student.calls("accuracy", cases, watch=["add_noise", "recognise"])
    for call, share in zip(calls, expect_numbers(calls, (), "one number"), strict=True):
        _expect_counted_share(call, float(share))
    rigged = student.call("accuracy", own[:4], 0, 2, RNG, replace={"recognise": "always_first"})
    if not same(rigged.value, 0.25):
        hint = "Count the answers that your `recognise` gives."
        raise Mistake("own-parts-unused", hint, got="a result that does not follow it")
    options: dict[str, Any] = {"times": 12, "replace": {"recognise": "recognise"}}
    expect_given_rng(student, "accuracy", own[:4], 13, 3, RNG, **options)


def _expect_counted_share(call: Call, share: float) -> None:
    """Work out the true share for the very copies that the student's code made."""
    glyphs, flips, copies = np.array(call.arguments[0]).tolist(), *call.arguments[1:3]
    if not all(call.counts.values()):
        hint = "Measure it: damage copies with your `add_noise` and show them to your `recognise`."
        raise call.mistake("own-parts-unused", hint)
    made = [seen for seen in call.log if seen.name == "add_noise"]
    if sorted(seen.arguments[:2] for seen in made) != sorted([g, flips] for g in glyphs * copies):
        hint = "Make `copies` copies of every glyph, each afresh from the clean glyph."
        if any(seen.arguments[0] not in glyphs for seen in made):
            got = "a call to add_noise with a grid that is not one of `glyphs`"
            raise call.mistake("wrong-copies", hint, got=got)
        expected = f"{copies * len(glyphs)} calls to add_noise, with {flips} flips each"
        raise call.mistake("wrong-copies", hint, expected, f"{len(made)} calls")
    answers = hamming.Network(glyphs).classify([seen.value for seen in made])
    right = answers.winners == [glyphs.index(seen.arguments[0]) for seen in made]
    if not same(share, right.mean()):
        label, hint = "wrong-value", "Divide the right answers by all answers."
        if same(share, 100 * right.mean()):
            label, hint = "percent", "Give a share from 0 to 1, not a percentage."
        elif same(share, (right | answers.tied).mean()):
            label, hint = "ties-counted", "A tie is not a right answer."
        elif any(seen.value == "unknown" for seen in call.log):
            label, hint = "rejects", "Some copies came back 'unknown'. Pass a larger limit."
        raise call.mistake(label, hint, f"{right.mean():.4g}, for the copies that you made")
