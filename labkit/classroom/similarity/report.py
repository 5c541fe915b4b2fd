"""Write the leads for the instructor: similar.csv, and similar.html with the work side by side."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

import jinja2

from labkit._csv import as_text
from labkit._files import write_text
from labkit.classroom.sheets import write_sheet
from labkit.classroom.similarity.evidence import Evidence
from labkit.classroom.similarity.leads import REFERENCE, STRONG, WEAK, Copies, Pair, find_copies
from labkit.classroom.similarity.passages import Passage
from labkit.classroom.similarity.work import Finding, Work
from labkit.grading.lab.notebooks import Notebook

COLUMNS = "id_a id_b strength score code wording prose findings lead students name_a name_b"
# These bound the page, however large the class and its notebooks are.
MAX_PAIRS, MAX_PAIRS_OF_LEAD, MAX_PASSAGES, MAX_EXCERPT = 60, 3, 10, 2500


@dataclass
class Excerpt:
    """A passage as runs of text, each shared or not."""

    cell: int
    is_prose: bool
    runs: list[tuple[str, bool]]
    is_cut: bool


def report_copies(
    out: Path,
    title: str,
    works: Sequence[Work],
    reference: Notebook | None,
    findings: Iterable[Finding] = (),
) -> Copies:
    """Compare a class, and write `similar.csv` and `similar.html` in the folder `out`."""
    copies = find_copies(works, reference, findings)
    write_sheet(out / "similar.csv", [COLUMNS.split(), *_rows(copies)])
    # Every lead gets its first pair shown before any gets a second.
    turns = [
        pair
        for turn in range(MAX_PAIRS_OF_LEAD)
        for lead in copies.leads
        for pair in lead.pairs[turn : turn + 1]
        if not (turn and pair.identical and lead.identical == len(lead.students) > 2)
    ]
    shown = {(pair.a.id, pair.b.id): side_by_side(copies, pair) for pair in turns[:MAX_PAIRS]}
    source = Path(__file__).with_name("similar.html").read_text("utf-8")
    page = jinja2.Template(source, autoescape=True, trim_blocks=True, lstrip_blocks=True)
    text = page.render(
        title=title, copies=copies, shown=shown, weak=WEAK, strong=STRONG, most=MAX_PASSAGES
    )
    write_text(out / "similar.html", text)
    return copies


def _rows(copies: Copies) -> Iterator[list[str]]:
    leads: dict[int, tuple[int, int]] = {}
    for number, lead in enumerate(copies.leads, 1):
        leads |= dict.fromkeys(map(id, lead.pairs), (number, len(lead.students)))
    for pair in copies.pairs:
        scores = map(round, (pair.score, pair.code, pair.wording, pair.prose))
        findings = " ".join(finding.text for finding in pair.findings)
        row = [pair.a.id, pair.b.id, pair.strength, *scores, findings, *leads[id(pair)]]
        yield [as_text(str(cell)) for cell in (*row, pair.a.name, pair.b.name)]


def side_by_side(copies: Copies, pair: Pair) -> list[tuple[Excerpt, Excerpt]]:
    """Match the passages of a pair, with the most telling first."""
    evidence = copies.evidence
    a, b = copies.positions[pair.a.id], copies.positions[pair.b.id]
    mine, theirs = _pieces(evidence, a), _pieces(evidence, b)
    # What makes notebooks identical, or comes from the reference solution, need not be rare.
    in_full = pair.identical or pair.b.id == REFERENCE
    shared = {
        trait
        for trait in evidence.traits[a] & evidence.traits[b]
        if in_full or evidence.weight(trait)
    }
    home = {t: n for n, piece in enumerate(theirs) for passage in piece for t in passage.traits}
    matches = []
    for piece in mine:
        weights: dict[int, float] = {}
        for trait in (t for passage in piece for t in passage.traits if t in shared):
            weights[home[trait]] = weights.get(home[trait], 0) + (evidence.weight(trait) or 0.01)
        if weights:
            partner = theirs[max(weights, key=weights.__getitem__)]
            score = max(
                sum(evidence.passage_score(a, passage, b) for passage in piece),
                sum(evidence.passage_score(b, passage, a) for passage in partner),
            )
            matches.append((min(score, max(weights.values())), piece, partner))
    matches.sort(key=lambda match: -match[0])
    return [
        (_excerpt(piece, partner, shared), _excerpt(partner, piece, shared))
        for score, piece, partner in matches[:MAX_PASSAGES]
        if score >= 2 or in_full
    ]


def _pieces(evidence: Evidence, position: int) -> list[list[Passage]]:
    """Put the structure and the wording of each piece of code together again."""
    places = groupby(evidence.notebooks[position], key=lambda passage: (passage.cell, passage.span))
    return [list(passages) for _, passages in places]


def _excerpt(piece: list[Passage], partner: list[Passage], shared: set[int]) -> Excerpt:
    source, (start, end) = piece[0].source, piece[0].span
    wanted = shared.intersection(trait for passage in partner for trait in passage.traits)
    marked = bytearray(len(source))
    for passage in piece:
        for left, right in _marks(passage, wanted, partner):
            marked[left:right] = b"\1" * (right - left)
    at = 0
    for line in piece[0].own.split("\n"):  # A statement or a phrase can span a handed-out line.
        if line.isspace():
            marked[at : at + len(line)] = bytes(len(line))
        at += len(line) + 1
    if end - start > MAX_EXCERPT:
        start = max(start, marked.find(1, start) - 200)
    text = source[start:end][:MAX_EXCERPT].rstrip()
    blank = len(text) - len(text.lstrip("\n"))
    letters = zip(text[blank:], marked[start + blank :], strict=False)
    runs = [
        ("".join(letter for letter, _ in run), bool(is_shared))
        for is_shared, run in groupby(letters, key=lambda letter: letter[1])
    ]
    is_cut = end - piece[0].span[0] > MAX_EXCERPT
    return Excerpt(piece[0].cell, piece[0].kind == "prose", runs, is_cut)


def _marks(passage: Passage, wanted: set[int], partner: list[Passage]) -> set[tuple[int, int]]:
    """Mark shared phrases, and each statement that has most of its structure in the partner."""
    if passage.kind != "code":
        return {place for t, places in passage.traits.items() if t in wanted for place in places}
    votes: dict[tuple[int, int], int] = {}
    for trait, places in passage.traits.items():
        vote = 1 if any(trait in other.traits for other in partner) else -1
        for place in places:
            votes[place] = votes.get(place, 0) + vote
    return {place for place, vote in votes.items() if vote > 0}
