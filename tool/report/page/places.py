"""The places of a page, and the links that lead to and from them."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from tool.report.model import Block, Items, PageOnly, Place, Report, Section

# A thesis of one word cannot be told from an ordinary word, nor can a symbol of one letter outside a list.
_LISTED_LETTER = r"(?<=, )[A-Z](?=[,);]| \(|$)|(?<![^ (])[A-Z](?=, [A-Z][A-Z.]*(?:[,);]|$))"
_NAME = re.compile(
    rf"(?<![\w/.-])(?:[A-Z0-9][A-Z0-9.-]*[A-Z0-9]|[a-z0-9]+(?:-[a-z0-9]+)+|{_LISTED_LETTER})(?![\w/-])"
)
_MOST_WAYS_BACK = 2


class Anchor(NamedTuple):
    id: str
    title: str


class Places:
    def __init__(self, report: Report) -> None:
        self._ids: dict[Place, str] = {}
        # Two sections may be equal, so each is known by its identity.
        self._of_section: dict[int, str] = {}
        self._ways_back: dict[str, dict[str, Anchor]] = {}
        taken = {"top", "contents"}
        sections = list(_sections([*report.opening, *report.rest]))
        for section in sections:
            place = section.place or Place("section", section.title)
            name = re.sub(r"[^\w.]+", "-", f"{place.kind} {place.name}")
            while name in taken:
                name += "_"
            taken.add(name)
            self._of_section[id(section)] = name
            self._ids.setdefault(place, name)
        self._named = {place.name: place for place in self._ids if place.kind in ("holding", "thesis")}

    def named(self, name: str) -> Place | None:
        """The holding with that symbol, or the thesis with that id."""
        return self._named.get(name)

    def mentions(self, words: str) -> Iterator[tuple[str, Place | None]]:
        """The words in pieces, each with the place that it names."""
        start = 0
        for found in _NAME.finditer(words):
            if place := self.named(found[0]):
                yield from ((words[start : found.start()], None), (found[0], place))
                start = found.end()
        yield words[start:], None

    def id_of(self, place: Place) -> str | None:
        return self._ids.get(place)

    def anchor(self, section: Section) -> Anchor:
        return Anchor(self._of_section[id(section)], section.title)

    def depart(self, origin: Anchor, target: str) -> str | None:
        """Note a link. Return an id for it if it is the first from that section, so that the way back ends on it."""
        ways = self._ways_back.setdefault(target, {})
        if origin.id in ways:
            return None
        ways[origin.id] = Anchor(f"{origin.id}--{target}", origin.title)
        return ways[origin.id].id

    def ways_back(self, target: str, around: Anchor) -> list[Anchor]:
        """To the first links met, which are the most pressing, and to the section around it."""
        ways = self._ways_back.get(target, {})
        others = [way for origin, way in ways.items() if origin != around.id]
        return [*others[:_MOST_WAYS_BACK], ways.get(around.id, around)]


def _sections(blocks: Iterable[Block]) -> Iterator[Section]:
    for block in blocks:
        if isinstance(block, Section):
            yield block
        if isinstance(block, Section | PageOnly):
            yield from _sections(block.blocks)
        elif isinstance(block, Items):
            for item in block.items:
                yield from _sections(item.details)
