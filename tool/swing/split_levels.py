"""Whether a level in dollars is in the same shares as the figure that it is compared with.

`OLD/close < $90` would fire on a 2-for-1 split from $100. So each level is dated by the first commit that held it,
which no other edit of the profile changes.
"""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import date, timedelta
from decimal import Decimal
from typing import NamedTuple

from pydantic import ValidationError

from tool.book import layout
from tool.book.faults import Unreadable
from tool.book.git.log import commit_before, commits_of
from tool.book.git.query import at, read_objects
from tool.book.models.security import Profile
from tool.book.prices import is_plain_to_see, shows_split
from tool.book.yaml import reader as yaml_reader
from tool.core.doubts import Doubt
from tool.core.figures import rounded
from tool.facts import catalog, triggers
from tool.facts.conditions import Condition, Figure
from tool.facts.model import Fact
from tool.portfolio.companies import companies
from tool.portfolio.prices import Prices

_RESTATE = "give the profile a new figure"


class Level(NamedTuple):
    fact: str
    figure: Decimal


class Version(NamedTuple):
    """Of a profile. It has no `commit` while it is only in the working tree."""

    commit: str | None
    day: date
    levels: set[Level]


class Levels:
    def __init__(self, prices: Prices) -> None:
        self._book, self._prices = prices.book, prices
        self._companies = companies(prices.book, prices.day)
        self._versions: dict[str, list[Version]] = {}

    def doubt(self, owner: str, known: Mapping[str, Fact], test: Condition) -> Doubt | None:
        """Why a split or a payout keeps this condition of `owner`'s profile from being judged."""
        level = _level(test)
        return level and (
            self._split_since(owner, known, level) or self._payout_since(owner, known, test, level)
        )

    def _split_since(self, owner: str, known: Mapping[str, Fact], level: Level) -> Doubt | None:
        subject = level.fact.partition("/")[0]
        if not (splits := self._prices.splits(subject)):
            return None
        on, ratio = max(splits.items())
        first, replaced = self._first_written(owner, level)
        is_restated = is_plain_to_see(ratio) and any(
            id == level.fact and min(old, level.figure) > 0 and shows_split(old, level.figure, ratio)
            for id, old in replaced
        )
        event = f"{subject} split on {on}"
        if first.day < on:
            return Doubt(f"{event}, after this level was written", _RESTATE)
        if not is_restated and (first.day == on or self._was_committed_late(first, level, on, ratio)):
            return Doubt(f"{event}, and this level may be older", _RESTATE)
        close = known.get(f"{subject}/close")
        if close and close.as_of and close.as_of < on:
            return Doubt(f"{event}, and there is no close since")
        return None

    def _payout_since(
        self, owner: str, known: Mapping[str, Fact], test: Condition, level: Level
    ) -> Doubt | None:
        """A spin-off or a distribution lowers the price at no loss. It matters only if it alone crosses the level."""
        fact, prices = known[test.fact], self._prices

        def paid_out(since: date) -> Decimal:
            return rounded(
                prices.price_ratio(fact.subject, since) / prices.split_ratio(fact.subject, since), 9
            )

        if fact.value is None or not catalog.entry(fact.id).is_a_price or paid_out(date.min) == 1:
            return None
        written = self._first_written(owner, level)[0].day
        with_payouts = fact.value * paid_out(written)
        if test.evaluate({fact.id: Figure(fact.value)}) != test.evaluate({fact.id: Figure(with_payouts)}):
            cause = f"{fact.subject} is past this level only by a spin-off or a distribution since {written}"
            return Doubt(cause, _RESTATE)
        return None

    def _was_committed_late(self, first: Version, level: Level, on: date, ratio: Decimal) -> bool:
        """Whether it is nearer the old price than the new, and the book had no commit between the split and it."""
        id, figure = level
        before = self._prices.history(id.partition("/")[0]).latest(on - timedelta(1))
        if not (before and catalog.entry(id).is_a_price and is_plain_to_see(ratio)) or shows_split(
            before.close, figure, ratio
        ):
            return False
        earlier = commit_before(self._book.root, first.commit)
        return not earlier or earlier.day <= on

    def _first_written(self, owner: str, level: Level) -> tuple[Version, set[Level]]:
        """And the levels that went when it came."""
        if owner not in self._versions:
            # Under each of the company's tickers, so that moving the file makes no level new.
            former = map(layout.profile_path, self._companies.identity.former(owner))
            paths = dict.fromkeys([*former, *(each.path for each in self._companies.profile_files[owner])])
            committed = [version for path in paths for version in self._committed(owner, path)]
            now = Version(None, self._prices.day, _levels(self._companies.profiles[owner]))
            self._versions[owner] = [*sorted(committed, key=lambda version: version.day), now]
        before: set[Level] = set()
        for version in self._versions[owner]:
            if level in version.levels:
                break
            before = version.levels
        return version, before - version.levels

    def _committed(self, owner: str, path: str) -> Iterator[Version]:
        log = [(commit.id, commit.day) for commit in commits_of(self._book.root, path)]
        texts = read_objects(self._book.root, (at(commit, path) for commit, _ in log))
        for commit, day in log:
            with suppress(Unreadable, ValidationError):
                data, _ = yaml_reader.parse(path, texts.get(at(commit, path), b"").decode(errors="replace"))
                if isinstance(data, dict):
                    # A fault in another key does not hide the conditions.
                    profile = Profile.model_validate({k: data[k] for k in ("gates", "triggers") if k in data})
                    yield Version(
                        commit, day, _levels(self._companies.in_todays_tickers(owner, path, profile))
                    )


def _levels(profile: Profile) -> set[Level]:
    return set(filter(None, map(_level, triggers.conditions_of(profile))))


def _level(test: Condition) -> Level | None:
    """No split moves a level of zero."""
    if isinstance(test.against, Figure) and test.against.value and catalog.entry(test.fact).per_share:
        return Level(test.fact, test.against.value)
    return None
