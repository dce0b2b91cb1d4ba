"""Fitting a page into so many bytes, by leaving out its least important parts and saying where they are."""

import re
from collections.abc import Callable
from typing import NamedTuple

from tool.report.markdown import Markdown, tidied

# Outside text cannot hold this mark, since control characters are taken out of it.
_MARK = re.compile(r"\0(\d+)\0")
_BARE_HEADING = re.compile(r"^## .*\n\s*(?=^## |\Z)", re.MULTILINE)
# A part of a lower priority is kept only while the page is within its usual size.
_MINOR = 35


class Part(NamedTuple):
    priority: int
    name: str
    # The command or file that shows it, as Markdown.
    where: str
    text: str
    # It is a longer form of the part before it, and takes its place.
    fuller: bool


class Budget:
    """A template wraps each part that may be left out in `{% call part(priority, name) %}`. Parts do not nest."""

    def __init__(self, most_bytes: int, where: str, usual_bytes: int | None = None) -> None:
        self._most_bytes, self._usual_bytes, self._where = most_bytes, usual_bytes or most_bytes, where
        self._parts: list[Part] = []

    def part(
        self, priority: int, name: str, where: str = "", *, fuller: bool = False, caller: Callable[[], str]
    ) -> Markdown:
        text = caller()
        if not text.strip():
            return Markdown(text)
        self._parts.append(Part(priority, name, where or self._where, text, fuller))
        return Markdown(f"\0{len(self._parts) - 1}\0")

    def fitted(self, page: str) -> str:
        """Parts are taken by falling priority, and one that is too large makes way for smaller ones."""
        kept = set(range(len(self._parts)))
        if len((whole := self._with(page, kept)).encode()) <= self._usual_bytes:
            return whole
        kept.clear()
        for number in sorted(range(len(self._parts)), key=lambda each: -self._parts[each].priority):
            room = self._usual_bytes if self._parts[number].priority < _MINOR else self._most_bytes
            if len(self._with(page, kept | {number}).encode()) <= room:
                kept.add(number)
        return self._with(page, kept)

    def _with(self, page: str, kept: set[int]) -> str:
        replaced = {number - 1 for number in kept if self._parts[number].fuller}
        shown = kept - replaced
        page = _MARK.sub(lambda mark: self._parts[int(mark[1])].text if int(mark[1]) in shown else "", page)
        page = _BARE_HEADING.sub("", page)
        names: dict[str, dict[str, None]] = {}
        for number, part in enumerate(self._parts):
            if number not in kept and number not in replaced:
                names.setdefault(part.where, {})[part.name] = None
        left_out = "; ".join(f"{', '.join(listed)}: {where}" for where, listed in names.items())
        return tidied(f"{page}\n\nLeft out for room: {left_out}." if left_out else page)
