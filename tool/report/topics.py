"""Laying a subject's facts out on a page, so that each is shown once and none is left out."""

import re

from tool.core.names import some_of
from tool.facts.model import Fact


class Topics:
    def __init__(self, facts: list[Fact]) -> None:
        self._left = [fact for fact in facts if not fact.missing]
        self._missing = [fact for fact in facts if fact.missing]

    def take(self, *starts: str) -> list[Fact]:
        """Those not yet taken whose name starts with one of these patterns, or all that are left."""
        pattern = re.compile("|".join(starts))
        taken = [fact for fact in self._left if pattern.match(fact.id.partition("/")[2])]
        self._left = [fact for fact in self._left if fact not in taken]
        return taken

    def missing(self, most: int = 6) -> dict[str, str]:
        """By reason, the names."""
        names: dict[str, list[str]] = {}
        for fact in self._missing:
            names.setdefault(fact.missing or "", []).append(fact.id.partition("/")[2])
        return {reason: some_of(listed, most) for reason, listed in names.items()}
