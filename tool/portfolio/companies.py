"""What was written of a company under any of its tickers: its profile, theses, verdicts and earlier facts.

`Identity` knows the renames. This applies them, so that a stop in `OLD.yaml` still guards the shares once they are
called `NEW`, and never guards another company that takes `OLD`.
"""

import re
from collections.abc import Collection
from datetime import date, datetime, timedelta
from functools import cached_property, lru_cache

from tool.book import layout, runs
from tool.book.git.log import first_added
from tool.book.models.security import Profile
from tool.book.models.thesis import Thesis
from tool.book.reader import Book, Document
from tool.core import clock
from tool.core.names import parse_symbol
from tool.facts.model import Fact
from tool.facts.next_report import NextReport, as_gathered, as_typed
from tool.facts.store import FactLines
from tool.portfolio.identity import Identity

# A review goes on using the old ticker until the rename is imported.
_LATE_IMPORT = timedelta(30)
_RUNS_SEARCHED = 8
_SUBJECT = re.compile(r"[^\s<>=!≤≥≠]+(?=/\w)")


class Companies:
    """Every symbol that it returns or is asked about is the ticker of `day`."""

    def __init__(self, book: Book, day: date) -> None:
        self._book, self.day = book, day
        self._runs: dict[str, FactLines] = {}
        self._meanings: dict[tuple[str, date], str | None] = {}

    @cached_property
    def identity(self) -> Identity:
        return Identity.of(self._book, self.day)

    def named(self, ticker: str, on: date) -> str | None:
        """The company that a review, a trade or a test of that day meant. None if it has lost its ticker to another."""
        if not self.identity.renames:
            return ticker
        if (ticker, on) not in self._meanings:
            left = self.identity.given_up(ticker)
            is_late = left and left.day <= on <= left.day + _LATE_IMPORT
            meant = self.identity.meant_by(ticker) if is_late else self.identity.today(ticker, on)
            self._meanings[ticker, on] = meant
        return self._meanings[ticker, on]

    def _edited_since(self, ticker: str, written: date, beside: Collection[str]) -> str:
        """For a file that people keep up to date, where a ticker may be newer than the file."""
        meant = self.named(ticker, written) or ticker
        is_reused = not self.identity.given_up(ticker) or self.identity.is_taken_again(ticker)
        return ticker if meant in beside and is_reused else meant

    def _was_renamed(self, ticker: str) -> bool:
        return any(rename.old == ticker for rename in self.identity.renames)

    def _undated(self, ticker: str, path: str, beside: Collection[str]) -> str:
        """A file may reach git long after it was written, so a late commit alone does not mean another company."""
        first = self._first_commits.get(path)
        written = first.astimezone(clock.NEW_YORK).date() if first else self.day
        meant, renamed = self._edited_since(ticker, written, beside), self.identity.meant_by(ticker)
        if meant != ticker or renamed in beside or self._has_thesis_as_another(ticker):
            return meant
        return renamed

    def _has_thesis_as_another(self, ticker: str) -> bool:
        theses = (document.value for document in self._book.thesis_documents.values())
        return any(
            each and each.created and ticker in each.symbols and self.named(ticker, each.created) == ticker
            for each in theses
        )

    @cached_property
    def _first_commits(self) -> dict[str, datetime]:
        root = self._book.root
        return first_added(root, layout.PROFILES) | first_added(root, layout.THESES)

    def thesis(self, slug: str, thesis: Thesis) -> Thesis:
        if not any(map(self._was_renamed, thesis.symbols)):
            return thesis
        if thesis.created:
            symbols = [self._edited_since(each, thesis.created, thesis.symbols) for each in thesis.symbols]
        else:
            path = f"{layout.THESES}/{slug}.yaml"
            symbols = [self._undated(each, path, thesis.symbols) for each in thesis.symbols]
        return thesis.model_copy(update={"symbols": list(dict.fromkeys(symbols))})

    @cached_property
    def tracklist(self) -> list[str]:
        return list(dict.fromkeys(map(self.identity.meant_by, self._book.policy.tracklist)))

    @cached_property
    def profile_files(self) -> dict[str, list[Document[Profile]]]:
        """Each company's, with the one under today's ticker last."""
        documents, found = self._book.profile_documents, dict[str, list[Document[Profile]]]()
        for ticker, document in documents.items():
            symbol = ticker
            if self._was_renamed(ticker):
                symbol = self._undated(ticker, document.path, documents)
            files = found.setdefault(symbol, [])
            files.insert(len(files) if symbol == ticker else 0, document)
        return found

    @cached_property
    def profiles(self) -> dict[str, Profile]:
        """Of two files, the later overrules the keys and the kinds of trigger that it gives. Refuses a faulty one."""
        found: dict[str, Profile] = {}
        for symbol, files in self.profile_files.items():
            for document in files:
                profile = self.in_todays_tickers(symbol, document.path, self._book.require(document))
                found[symbol] = _overruled(found[symbol], profile) if symbol in found else profile
        return found

    @cached_property
    def priced_by_hand(self) -> set[str]:
        """Each ticker that still means a company whose profile says `prices: manual`."""
        manual = {symbol for symbol, profile in self.profiles.items() if profile.prices == "manual"}
        former = (rename.old for rename in self.identity.renames)
        return manual | {ticker for ticker in former if self.identity.meant_by(ticker) in manual}

    def in_todays_tickers(self, owner: str, path: str, profile: Profile) -> Profile:
        """With its gates and triggers reworded."""
        if not self.identity.renames:
            return profile

        def subject(match: re.Match[str]) -> str:
            try:
                ticker = parse_symbol(match[0])
            except ValueError:
                return match[0]
            if not self._was_renamed(ticker):
                return match[0]
            return self._undated(ticker, path, ()) if ticker != owner else owner

        def reworded(conditions: list[str]) -> list[str]:
            return [_SUBJECT.sub(subject, each) for each in conditions]

        given = profile.triggers.model_fields_set
        triggers = {kind: reworded(each) for kind, each in profile.triggers if kind in given}
        gates = {"gates": reworded(profile.gates)} if profile.gates else {}
        return profile.model_copy(update={"triggers": profile.triggers.model_copy(update=triggers), **gates})

    def tickers_in(self, symbol: str, on: date) -> list[str]:
        """Those under which a review of that day may know the company."""
        return [each for each in (symbol, *self.identity.former(symbol)) if self.named(each, on) == symbol]

    def fact_in(self, run: str, id: str) -> Fact | None:
        """A fact of an earlier run, under today's id."""
        symbol, _, name = id.partition("/")
        for ticker in self.tickers_in(symbol, date.fromisoformat(run[:10])):
            if fact := self._lines(run).get(f"{ticker}/{name}"):
                return fact._replace(id=id)
        return None

    def facts_in(self, run: str, symbol: str, prefix: str) -> list[Fact]:
        """The company's facts in an earlier run whose names start so."""
        starts = tuple(
            f"{ticker}/{prefix}" for ticker in self.tickers_in(symbol, date.fromisoformat(run[:10]))
        )
        lines = self._lines(run)
        return [fact for id in lines.ids if id.startswith(starts) and (fact := lines.get(id))]

    def _lines(self, run: str) -> FactLines:
        if run not in self._runs:
            self._runs[run] = FactLines(runs.Run(self._book, run))
        return self._runs[run]

    def next_report(self, symbol: str, found_since: date = date.min) -> NextReport | None:
        """As typed in the profile, or else as found by the latest run that had it."""
        if typed := as_typed(self.profiles.get(symbol), self.day):
            return typed
        recent = (run for run in runs.all_runs(self._book)[:_RUNS_SEARCHED] if run.date >= found_since)
        reports = (as_gathered(self.fact_in(run.name, f"{symbol}/next_earnings")) for run in recent)
        found = next(filter(None, reports), None)
        return found if found and found.day >= self.day else None


def companies(book: Book, day: date | None = None) -> Companies:
    """By default today. Those who ask about one book and day share the answer."""
    return _shared(book, day or clock.today())


_shared = lru_cache(maxsize=4)(Companies)


def _overruled(earlier: Profile, later: Profile) -> Profile:
    kinds = {kind: getattr(later.triggers, kind) for kind in later.triggers.model_fields_set}
    keys = {key: getattr(later, key) for key in later.model_fields_set}
    return earlier.model_copy(update=keys | {"triggers": earlier.triggers.model_copy(update=kinds)})
