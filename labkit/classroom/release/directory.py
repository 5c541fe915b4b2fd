"""Which student is this? Only whole IDs, addresses and names count, never parts of them."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping

from labkit.classroom.platforms.base import Person
from labkit.classroom.sheets import APOSTROPHES


def words(text: str) -> list[str]:
    """Split into words without case, accents or punctuation."""
    plain = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    return re.findall(rf"[^\W_{APOSTROPHES}]+", plain.casefold())


def spellings(name: str) -> set[str]:
    """Give a name's forms: "Given Middle Family" is "Family, Given Middle" elsewhere."""
    parts = words(name)[:12]
    return {"".join(parts[start:] + parts[:start]) for start in range(len(parts))}


def names_differ(one: str, other: str) -> bool:
    """Tell whether two names are both known, and are not forms of one."""
    ours, theirs = spellings(one), spellings(other)
    return bool(ours and theirs) and ours.isdisjoint(theirs)


class Directory:
    """People, looked up by whatever a platform or a folder calls them. Each has a key."""

    def __init__(self) -> None:
        self._index: dict[tuple[str, str], set[str]] = defaultdict(set)
        self._people: dict[str, Person] = {}

    @classmethod
    def of(cls, people: Mapping[str, Person]) -> "Directory":
        """Index people by their keys."""
        directory = cls()
        for key, person in people.items():
            directory.add(key, person)
        return directory

    def add(self, key: str, person: Person) -> None:
        """Learn what somebody is called. One key may be added from several lists."""
        self._people.setdefault(key, person)
        local = person.email.partition("@")[0]
        entries = [(f"on {person.platform}", person.id), ("email", person.email), ("login", local)]
        entries += [("id", other) for other in person.other_ids]
        entries += [("id", person.id)] * (person.platform == "plain")
        entries += [("name", form) for form in spellings(person.name)]
        for kind, text in entries:
            if text:
                self._index[kind, _exact(kind, text)].add(key)

    def find(self, kind: str, *texts: str) -> set[str]:
        """Give the keys of all who have one of these as their `email`, `id` or `login`."""
        return {key for text in texts for key in self._index.get((kind, _exact(kind, text)), ())}

    def named(self, name: str) -> set[str]:
        """Give the keys of all who have this whole name."""
        return self.find("name", "".join(words(name)))

    def link(self, people: Mapping[int, Person]) -> dict[int, str]:
        """Pair the rows of a sheet with keys, best evidence first. A doubt pairs nobody."""
        evidence: list[Callable[[Person], set[str]]] = [
            lambda person: self.find(f"on {person.platform}", person.id),
            lambda person: self.find("email", person.email),
            lambda person: self.find("email", person.email) & self.named(person.name),
            lambda person: self.find("id", *person.other_ids),
            lambda person: self.find("id", person.id) if person.platform == "plain" else set(),
            lambda person: self.find("id", person.email, person.email.partition("@")[0]),
            lambda person: self.named(person.name) & self.find("id", person.id),
            lambda person: self.named(person.name),
        ]
        links: dict[int, str] = {}
        for candidates_for in evidence:
            taken = set(links.values())
            found = {
                row: {key for key in candidates_for(person) - taken if self._may_be(key, person)}
                for row, person in people.items()
                if row not in links
            }
            wanted = Counter(key for keys in found.values() for key in keys)
            for row, keys in found.items():
                if len(keys) == 1 and wanted[min(keys)] == 1:
                    links[row] = min(keys)
        return links | self._renamed(people, links)

    def _renamed(self, people: Mapping[int, Person], links: dict[int, str]) -> dict[int, str]:
        """Trust a platform's number against a new name and address, if most others bear it out."""
        numbered = {
            row: min(keys)
            for row, person in people.items()
            if person.platform != "plain"
            and (keys := self.find(f"on {person.platform}", person.id))
        }
        agreed = sum(links.get(row) == key for row, key in numbered.items())
        if agreed <= len(numbered) / 2:
            return {}
        taken = set(links.values())
        return {row: key for row, key in numbered.items() if row not in links and key not in taken}

    def _may_be(self, key: str, person: Person) -> bool:
        """Rule out one who has both another address and another name."""
        known = self._people[key]
        addresses = {known.email.casefold(), person.email.casefold()} - {""}
        return len(addresses) < 2 or not names_differ(known.name, person.name)


def _exact(kind: str, text: str) -> str:
    return text if kind.startswith("on ") else unicodedata.normalize("NFC", text).casefold()
