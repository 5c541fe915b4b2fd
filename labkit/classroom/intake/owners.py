"""Whose file is this? The platform says who sent it, and a notebook says whom it was issued to.

A folder or file that bears a student's whole ID, address or name counts as the sender. A word in
a longer name is only ever a hint: `4_hamming.ipynb` is not student 4's.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

from labkit.classroom.intake.submissions import Submission
from labkit.classroom.platforms import sender_of
from labkit.classroom.platforms.base import Person, Sender
from labkit.classroom.release.directory import Directory, names_differ, words
from labkit.classroom.release.record import Recipient
from labkit.grading.lab.variants import normalise_id

Shared = set[tuple[str, ...]]
_ENDINGS = re.compile(r"( ?\(\d+\))?(\.(ipynb|json|txt|zip|pdf|py|html))*$", re.I)


def identity(record: Mapping[str, Any]) -> tuple[object, ...]:
    """Give what makes a variant one student's, whichever format its record has."""
    number = record.get("variant")
    whom = record.get("student") if number is None else record.get("issued_to")
    return record.get("lab"), record.get("edition", 1), number, whom


def issued(students: Iterable[Recipient]) -> dict[tuple[object, ...], str]:
    """Give the ID of the one student who has each `identity`."""
    holders = defaultdict(list)
    for student in students:
        holders[identity(student.variant)].append(student.id)
    return {variant: ids[0] for variant, ids in holders.items() if len(ids) == 1}


class Owners:
    """Finds the owners of a download's files. `accounts` are the students on a platform."""

    def __init__(self, students: list[Recipient], accounts: Mapping[str, Person]) -> None:
        self._accounts = accounts
        self._by_number = {(a.platform, a.id): student for student, a in accounts.items()}
        self._issued, self._labels = issued(students), {s.id: s.label for s in students}
        self._by_id = {name: s.id for s in students for name in (s.folder, s.id)}
        self._by_spelling = {normalise_id(s.id): s.id for s in students}
        self._directory = Directory.of({student.id: student for student in students})
        for student, account in accounts.items():
            self._directory.add(student, account)

    def assign(self, files: list[Submission]) -> list[Submission]:
        """Give each file its owner or a doubt. A PDF goes with the notebook beside it."""
        shared = _shared_folders(files)
        for file in files:
            self._by_path(file, shared)
        self._by_claim([file for file in files if not (file.owner or file.doubt)], files)
        owners = defaultdict(set)
        for file in filter(lambda file: file.owner, files):
            for bundle in _bundles(file, shared):
                owners[bundle].add(file.owner)
        for file in files:
            if not (file.owner or file.copy or file.broken):
                near = set().union(*(owners[bundle] for bundle in _bundles(file, shared)))
                file.owner = near.pop() if len(near) == 1 else ""
        return files

    def _issued_to(self, file: Submission) -> str:
        if file.claim is None:
            return ""
        named = file.claim.get("issued_to") or file.claim.get("student")
        return self._issued.get(identity(file.claim)) or self._by_spelling.get(str(named), "")

    def _by_path(self, file: Submission, shared: Shared) -> None:
        sender, name = sender_of(file.path), file.path.rpartition("/")[2]
        folders = (folder[-1] for folder in _folders(file) if folder not in shared)
        labelled = next(filter(None, map(self._called, folders)), set())
        if sender and (sender.certain or (not labelled and self._seems_real(sender))):
            self._by_sender(file, sender)
            return
        stem = _ENDINGS.sub("", name)
        # A short number may be the lab's, so it does not outweigh the notebook's own word.
        if not labelled and not (self._issued_to(file) and re.fullmatch(r"\d\d?", stem)):
            labelled = self._called(stem)
        if len(labelled) == 1:
            file.owner = min(labelled)
        file.suspects = tuple(sorted(labelled))

    def _called(self, text: str) -> set[str]:
        text, find = text.removesuffix(".zip"), self._directory.find
        if text in self._by_id:
            return {self._by_id[text]}
        return find("id", text) | find("email", text) | find("login", text) or (
            self._directory.named(text)
        )

    def _seems_real(self, sender: Sender) -> bool:
        on_platform = any(platform == sender.platform for platform, _ in self._by_number)
        return on_platform or bool(self._called(sender.name))

    def _by_sender(self, file: Submission, sender: Sender) -> None:
        if student := self._by_number.get((sender.platform, sender.id)):
            known = self._accounts[student].name
            if names_differ(known, sender.name) and self._issued_to(file) != student:
                self._doubt(file, f"The sheet has {known!r} under this sender's number.", student)
            else:
                file.owner, file.sent_by_owner = student, True
        elif sender.name:
            # Someone whom the sheet knows under another number is a namesake, not the sender.
            named = {
                student
                for student in self._called(sender.name)
                if student not in self._accounts
                or self._accounts[student].platform != sender.platform
            }
            if len(named) == 1:
                file.owner, file.sent_by_owner = min(named), True
            elif named:
                file.suspects = tuple(sorted(named))
            elif self._issued_to(file) != sender.id:
                self._doubt(file, "Its sender is not in the release.")
        elif sender.id.isdigit():  # blind, but not a number that hides who it is
            account = self._accounts.get(self._issued_to(file))
            if account and account.platform == sender.platform:
                self._doubt(file, "Its sender is not in the release.")

    def _by_claim(self, unplaced: list[Submission], files: list[Submission]) -> None:
        """What a notebook says of itself can be copied, so it displaces no other evidence."""
        has_work = {file.owner for file in files if file.copy or file.broken}
        claims = defaultdict(set)
        for file in unplaced:
            if sender := sender_of(file.path):
                claims[sender.id].add(self._issued_to(file))
        hints = {file.path: self._hinted(file.path) for file in unplaced}
        signed = {owner for f in unplaced if (owner := self._issued_to(f)) in hints[f.path]}
        for file in unplaced:
            owner, sender = self._issued_to(file), sender_of(file.path)
            if not owner or (file.suspects and owner not in file.suspects):
                self._doubt(file, file.problem or "Nothing says whose it is.", *hints[file.path])
            elif owner in has_work or (owner in signed and owner not in hints[file.path]):
                self._doubt(file, f"{owner} has handed in other work.", *hints[file.path])
            elif sender and len(claims[sender.id] - {""}) > 1:
                self._doubt(file, "Its sender handed in several students' notebooks.")
            else:
                file.owner = owner

    def _hinted(self, path: str) -> set[str]:
        found = words(_ENDINGS.sub("", path))[-20:]
        runs = {"".join(found[i:j]) for j in range(len(found) + 1) for i in range(j)}
        find = self._directory.find
        ids = {self._by_spelling[run] for run in runs if run in self._by_spelling}
        return ids | find("id", *runs) | find("name", *runs)

    def _doubt(self, file: Submission, reason: str, *suspects: str) -> None:
        owner = self._issued_to(file)
        file.doubt = f"{reason} It was issued to {self._labels[owner]}." if owner else reason
        others = sorted({*file.suspects, *suspects} - {owner})
        if others:
            file.doubt += f" Its path suggests {'; '.join(self._labels[s] for s in others)}."
        file.suspects = tuple(filter(None, [owner, *others]))


def _folders(file: Submission) -> list[tuple[str, ...]]:
    *names, _ = file.path.split("/")
    return [tuple(names[: depth + 1]) for depth in range(len(names))]


def _shared_folders(files: list[Submission]) -> Shared:
    """Find the folders of a class or a group, which are no one student's whatever their names."""
    claims = defaultdict(set)
    for file in files:
        for folder in [(), *_folders(file)] if file.claim else []:
            claims[folder].add(identity(file.claim or {}))
    everyone = len(claims[()])
    return {folder for folder, found in claims.items() if len(found) > min(2, max(everyone - 1, 1))}


def _bundles(file: Submission, shared: Shared) -> set[object]:
    """Name what a file came with: its sender, its folder, and its name without the ending."""
    sender, own = sender_of(file.path), set(_folders(file)[-1:]) - shared
    return {_ENDINGS.sub("", file.path), *own, *([(sender.platform, sender.id)] if sender else [])}
