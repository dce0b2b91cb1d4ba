"""Whether a level in dollars is in the same shares as the figure that it is compared with.

`OLD/close < $90` would fire on a 2-for-1 split from $100. So each level is dated by the first commit that held it,
which no other edit of the profile changes.
"""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from datetime import date, timedelta
from decimal import Decimal
from typing import NamedTuple

from pydantic import ValidationError

from tool.book.faults import Unreadable
from tool.book.git.log import commit_before, commits_of
from tool.book.git.query import at, read_objects
from tool.book.models.security import Profile
from tool.book.prices import PriceHistory, is_plain_to_see, shows_split
from tool.book.reader import Book
from tool.book.yaml import reader as yaml_reader
from tool.facts import catalog, triggers
from tool.facts.conditions import Condition, Figure
from tool.facts.model import Fact

# A fact's id, and the figure that it is held against.
Level = tuple[str, Decimal]


class Version(NamedTuple):
    """Of a profile. It has no `commit` while it is only in the working tree."""

    commit: str | None
    day: date
    levels: set[Level]


class Levels:
    def __init__(
        self,
        book: Book,
        day: date,
        prices: Callable[[str], PriceHistory],
        splits: Callable[[str], Mapping[date, Decimal]],
    ) -> None:
        self._book, self._day, self._prices, self._splits = book, day, prices, splits
        self._versions: dict[str, list[Version]] = {}

    def doubt(self, owner: str, known: Mapping[str, Fact], test: Condition) -> str:
        """Why this condition of `owner`'s profile cannot be judged, or nothing."""
        level, subject = _level(test), test.fact.partition("/")[0]
        if level is None or not (splits := self._splits(subject)):
            return ""
        on, ratio = max(splits.items())
        first, replaced = self._first_written(owner, level)
        is_restated = is_plain_to_see(ratio) and any(
            id == level[0] and min(old, level[1]) > 0 and shows_split(old, level[1], ratio)
            for id, old in replaced
        )
        if first.day < on:
            return f"{subject} split on {on}, after this level was written; give the profile a new figure"
        if not is_restated and (first.day == on or self._was_committed_late(first, level, on, ratio)):
            return f"{subject} split on {on}, and this level may be older; give the profile a new figure"
        close = known.get(f"{subject}/close")
        if close and close.as_of and close.as_of < on:
            return f"{subject} split on {on}, and there is no close since"
        return ""

    def _was_committed_late(self, first: Version, level: Level, on: date, ratio: Decimal) -> bool:
        """Whether it is nearer the old price than the new, and the book had no commit between the split and it."""
        id, figure = level
        before = self._prices(id.partition("/")[0]).latest(on - timedelta(1))
        is_a_price = catalog.is_priced(id) or catalog.is_structure(id)
        if not (before and is_a_price and is_plain_to_see(ratio)) or shows_split(before.close, figure, ratio):
            return False
        earlier = commit_before(self._book.root, first.commit)
        return not earlier or earlier.day <= on

    def _first_written(self, owner: str, level: Level) -> tuple[Version, set[Level]]:
        """And the levels that went when it came."""
        if owner not in self._versions:
            document = self._book.profile_documents[owner]
            now = Version(None, self._day, _levels(document.value) if document.value else set())
            self._versions[owner] = [*self._committed(document.path), now]
        before: set[Level] = set()
        for version in self._versions[owner]:
            if level in version.levels:
                break
            before = version.levels
        return version, before - version.levels

    def _committed(self, path: str) -> Iterator[Version]:
        log = [(commit.id, commit.day) for commit in commits_of(self._book.root, path)]
        texts = read_objects(self._book.root, (at(commit, path) for commit, _ in log))
        for commit, day in log:
            with suppress(Unreadable, ValidationError):
                data, _ = yaml_reader.parse(path, texts.get(at(commit, path), b"").decode(errors="replace"))
                if isinstance(data, dict):
                    # A fault in another key does not hide the conditions.
                    profile = Profile.model_validate({k: data[k] for k in ("gates", "triggers") if k in data})
                    yield Version(commit, day, _levels(profile))


def _levels(profile: Profile) -> set[Level]:
    return set(filter(None, map(_level, triggers.conditions_of(profile))))


def _level(test: Condition) -> Level | None:
    """No split moves a level of zero."""
    if isinstance(test.against, Figure) and test.against.value and catalog.is_per_share(test.fact):
        return test.fact, test.against.value
    return None
