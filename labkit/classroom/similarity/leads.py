"""Rank the pairs of a class by their evidence, and join them into groups."""

import statistics
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from labkit.classroom.similarity.evidence import Evidence
from labkit.classroom.similarity.families import FAMILY_TRAITS, components
from labkit.classroom.similarity.owners import find_owners
from labkit.classroom.similarity.passages import MAX_CHARACTERS, Reader
from labkit.classroom.similarity.work import Finding, Work
from labkit.grading.lab.notebooks import Notebook

REFERENCE = "(reference solution)"
#: The scores from which a pair is a lead. A rare line of code gives about 6, and a word 2.
WEAK, STRONG = 70, 120
#: Notebooks are nearly identical if they share this much, names and prose included,
IDENTICAL = 0.9
#: and have this many traits: about seven lines of code. Less can be the same by chance.
ENOUGH_TRAITS = 40
#: The shares of the reference solution's code from which a notebook is a lead.
SOME_OF_REFERENCE, MOST_OF_REFERENCE = 0.45, 0.65
#: A larger group lists only enough of its pairs to connect it.
SMALL_GROUP = 6


@dataclass
class Pair:
    """Two students, or a student and the reference solution, and the evidence that links them."""

    a: Work
    b: Work
    code: float
    wording: float
    prose: float
    identical: bool
    findings: list[Finding]

    @property
    def score(self) -> float:
        """All the evidence from shared passages."""
        return self.code + self.wording + self.prose

    @property
    def traced(self) -> bool:
        """Whether one has something that can only be the other's."""
        return any(finding.strength == "strong" for finding in self.findings)

    @property
    def strength(self) -> str:
        """The evidence in a word."""
        if self.identical:
            return "identical"
        return "strong" if self.traced or self.score >= STRONG else "weak"


@dataclass
class Lead:
    """Students whose work is linked, with the likeliest pair first."""

    pairs: list[Pair]

    @property
    def students(self) -> list[Work]:
        """Everyone in the group, without the reference solution."""
        works = {work.id: work for pair in self.pairs for work in (pair.a, pair.b)}
        return [works[id] for id in sorted(works) if id != REFERENCE]

    @property
    def identical(self) -> int:
        """How many of this class handed in nearly the same notebook as another of the group."""
        twins = [pair for pair in self.pairs if pair.identical and pair.b.id != REFERENCE]
        return len({work.id for pair in twins for work in (pair.a, pair.b) if not work.earlier})

    @property
    def matches_reference(self) -> bool:
        """Whether the reference solution is in the group."""
        return any(pair.b.id == REFERENCE for pair in self.pairs)


@dataclass
class Copies:
    """What the search found. `positions` says where each ID is in the `evidence`."""

    evidence: Evidence
    positions: dict[str, int]
    compared: int
    notes: list[str]
    pairs: list[Pair] = field(default_factory=list)
    leads: list[Lead] = field(default_factory=list)

    @property
    def alarm(self) -> bool:
        """Whether any students handed in nearly the same notebook, or a large group is linked."""
        return any(lead.identical or len(lead.students) > SMALL_GROUP for lead in self.leads)

    @property
    def summary(self) -> str:
        """The result in a few sentences, the worst first."""
        strong = sum(lead.pairs[0].strength != "weak" for lead in self.leads)
        found = f"Leads on copied work: {strong} strong, {len(self.leads) - strong} weak."
        sentences = [found if self.leads else "No leads on copied work.", *self.notes]
        largest = max(self.leads, key=lambda lead: len(lead.students), default=Lead([]))
        if len(largest.students) > max(2, largest.identical):
            sentences.insert(1, f"The largest group has {len(largest.students)} students.")
        if twins := [lead.identical for lead in self.leads if lead.identical]:
            groups = "one group" if len(twins) == 1 else f"{len(twins)} groups"
            verb = "is nearly identical to another" if sum(twins) == 1 else "are nearly identical"
            alarm = f"{sum(twins)} of {self.compared} notebooks {verb}, in {groups}."
            sentences.insert(0, alarm)
        return " ".join(sentences)


def find_copies(
    works: Sequence[Work], reference: Notebook | None = None, findings: Iterable[Finding] = ()
) -> Copies:
    """Compare a class, one `Work` to an ID. `findings` come from elsewhere, such as the checks.

    Work that has no solution, as a project has none, is given no `reference`.
    """
    works = sorted(works, key=lambda work: work.id)
    reader = Reader(work.handout for work in works)
    everyone = [*works, Work(REFERENCE, "", reference, {}, earlier=True)]
    read = [reader.read(work.notebook or {"cells": []}) for work in everyone]
    evidence = Evidence([passages for passages, _ in read])

    notes = []
    of_reference = evidence.code_held(len(works))
    if of_reference[-1] >= ENOUGH_TRAITS:
        findings = [*findings, *_built_on_reference(works, of_reference[:-1] / of_reference[-1])]
    elif reference is not None:
        notes.append("The reference solution was not compared: this copy of the lab has none.")
    if earlier := sum(work.earlier and work.notebook is not None for work in works):
        notes.append(f"Notebooks of earlier classes that were compared: {earlier}.")
    if cut := [work.id for work, (_, too_long) in zip(everyone, read, strict=True) if too_long]:
        notes.append(f"Only {MAX_CHARACTERS:,} characters were compared for {', '.join(cut)}.")
    positions = {work.id: position for position, work in enumerate(everyone)}
    compared = sum(not work.earlier and work.notebook is not None for work in works)
    copies = Copies(evidence, positions, compared, notes)

    totals = total_scores(evidence)
    found: dict[tuple[int, int], list[Finding]] = defaultdict(list)
    for finding in [
        *findings,
        *find_owners(works, lambda a, b: totals[positions[a], positions[b]]),
    ]:
        a, b = sorted((positions[finding.id], positions[finding.other_id]))
        found[a, b].append(finding)
    identical = _identical(evidence)
    linked = identical | (totals >= WEAK)
    for place, some in found.items():
        linked[place] |= any(finding.strength != "chance" for finding in some)

    pairs = []
    for a, b in np.argwhere(np.triu(linked, 1)).tolist():
        if not _worth_comparing(everyone[a], everyone[b]):
            continue
        both_ways = (
            [scores[way] for scores in evidence.scores.values()] for way in ((a, b), (b, a))
        )
        code, wording, prose = (round(float(score), 3) for score in max(both_ways, key=sum))
        same = bool(identical[a, b])
        pairs.append(
            Pair(everyone[a], everyone[b], code, wording, prose, same, found.get((a, b), []))
        )
    pairs.sort(key=lambda pair: (not pair.identical, not pair.traced, -pair.score))
    _group(copies, pairs)
    return copies


def _built_on_reference(works: Sequence[Work], shares: np.ndarray) -> Iterator[Finding]:
    """Rarity is no guide here: a solution that has leaked may be in every notebook."""
    for work, share in zip(works, shares, strict=True):
        if share >= SOME_OF_REFERENCE:
            text = f"The work of {work.id} has {share:.0%} of the reference solution's code."
            yield Finding(
                work.id, REFERENCE, text, "strong" if share >= MOST_OF_REFERENCE else "weak"
            )


def _worth_comparing(a: Work, b: Work) -> bool:
    """Earlier work is not compared with earlier work, nor with its own author's."""
    if a.earlier == b.earlier:
        return not a.earlier
    return not a.is_same_person(b)


def total_scores(evidence: Evidence) -> np.ndarray:
    """Score each pair by the way round that shows more, since padding dilutes only the copy."""
    one_way = np.sum(list(evidence.scores.values()), axis=0)
    return np.maximum(one_way, one_way.T)


def _identical(evidence: Evidence) -> np.ndarray:
    sizes = np.array([len(traits) for traits in evidence.traits])
    # Students who stop after the first easy tasks may well have written the same.
    usual = statistics.median(sizes[sizes > 0].tolist() or [0])
    enough = np.clip(usual / 2, ENOUGH_TRAITS, 2 * FAMILY_TRAITS)
    return (evidence.alike >= IDENTICAL) & (np.minimum.outer(sizes, sizes) >= enough)


def _group(copies: Copies, ranked: list[Pair]) -> None:
    """Fill in the leads. Only strong pairs join into groups: weak ones would chain strangers."""
    at = copies.positions
    strong = [(at[pair.a.id], at[pair.b.id]) for pair in ranked if pair.strength != "weak"]
    groups = components(len(at), strong)
    connected = list(range(len(at)))
    leads: dict[tuple[int, int], Lead] = {}
    for pair in ranked:
        a, b = at[pair.a.id], at[pair.b.id]
        key = min(groups[a], groups[b]), max(groups[a], groups[b])
        if groups[a] != groups[b]:
            # One weak pair speaks for two groups, and nobody reads more leads than students.
            if not pair.findings and (key in leads or len(leads) >= len(at)):
                continue
        elif connected[a] != connected[b]:
            old, new = connected[b], connected[a]
            connected = [new if label == old else label for label in connected]
        elif groups.count(groups[a]) > SMALL_GROUP and not pair.findings and pair.b.id != REFERENCE:
            continue
        leads.setdefault(key, Lead([])).pairs.append(pair)
        copies.pairs.append(pair)
    copies.leads = list(leads.values())
