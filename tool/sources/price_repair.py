"""`prices repair`: fetching a price file's whole span again, and replacing the rows that were wrong."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from pathlib import Path
from typing import Literal

from tool.book import runs
from tool.book.prices import Bar, PriceHistory
from tool.book.reader import Book
from tool.book.writes import changing, exclusive
from tool.core import calendar, clock, config
from tool.core.errors import ToolError
from tool.core.names import counted, did_you_mean, some_of
from tool.sources.lanes import Lanes, Progress
from tool.sources.price_intake import WATCHED, Intake
from tool.sources.price_merge import Mismatch, Overlap, agree, with_events
from tool.sources.price_update import ask_in_turn, is_kept_by_hand, what_to_write
from tool.sources.quotes import PriceSource, Quotes
from tool.sources.sample import SamplePrices
from tool.sources.tiingo import Tiingo
from tool.sources.yahoo import Yahoo

_FIGURES = ("close", "dividend", "split")


@dataclass
class Change:
    """`was` is None for what was added, and `now` for what was removed."""

    symbol: str
    date: date
    figure: str
    was: Decimal | None
    now: Decimal | None


@dataclass
class FileRepair:
    symbol: str
    outcome: Literal["repaired", "unchanged", "skipped", "failed"]
    notes: list[str]
    changes: list[Change] = field(default_factory=list)


class _Refetch(Intake):
    """Here the fetched bars win, where a gather keeps the stored ones."""

    def __init__(self, book: Book, symbol: str, through: date, *, accept: bool) -> None:
        super().__init__(book, symbol, through)
        self.accept = accept
        self._refetched: set[date] = set()

    @property
    def first_day(self) -> date:
        if not self.stored.rows:
            return self.through - WATCHED
        return min([self.stored.date_at(0), *self._lacking])

    def _is_vouched_for(self, bar: Bar) -> bool:
        return self.accept or super()._is_vouched_for(bar)

    def _joined(self, quotes: Quotes, withheld: set[date]) -> PriceHistory:
        # Each repair would otherwise add the day by which its request is padded.
        spanned = [bar for bar in quotes.bars if bar.date >= self.first_day]
        quotes = quotes._replace(bars=spanned or quotes.bars)
        overlap = Overlap(self.history, quotes, withheld)
        wrong = {each.stored.date for each in overlap.differences} - self._refetched
        # The ticker may have gone to another company, whose prices must not replace these.
        is_unlike = len(wrong) == len(overlap.compared) > 1 and not _differ_by_a_split(overlap, quotes)
        if is_unlike and not (self.accept or self.is_typed):
            raise Mismatch(
                f"no fetched close agrees with the file, so they may be another company's; if they are right, "
                f"run `tool prices repair {self.symbol} --accept`"
            )
        new = {bar.date for bar in quotes.bars} - withheld - self._refetched
        self._refetched |= new
        # Sources differ in the events that they list, so only the file's own may take one away.
        is_same_source = self.known and self.known.batch.source == quotes.batch.source and not self.is_typed
        return overlap.joined(wrong, new if is_same_source else (), sample=self._sample)

    @property
    def wants_another_source(self) -> bool:
        return super().wants_another_source or bool(self._unmended())

    def _unmended(self) -> set[date]:
        return {day for flaw in self.stored_flaws(date.min) for day in flaw.days} - self._refetched

    def drop_unmended(self) -> None:
        """A row that fails a check and that no source could replace is better missing."""
        wrong = self._unmended() if self.is_answered else set()
        bars = map(Bar.from_row, self.history.rows if wrong else ())
        if kept := {bar.date: bar for bar in bars if bar.date not in wrong}:
            dividends = {day: bar.dividend for day, bar in kept.items() if bar.dividend}
            splits = {day: bar.split for day, bar in kept.items() if bar.split} | self.history.splits
            self.history = PriceHistory.of(with_events(kept, dividends, splits), self.history.currency)


def _differ_by_a_split(overlap: Overlap, quotes: Quotes) -> bool:
    stored, fetched = overlap.differences[-1]
    splits = (bar.split for bar in (*quotes.bars, *quotes.later) if bar.split)
    return any(
        agree(stored, fetched._replace(close=close))
        for split in splits
        for close in (fetched.close * split, fetched.close / split)
    )


def repair(
    root: Path, symbols: Sequence[str], progress: Progress, *, typed: bool, accept: bool, dry_run: bool
) -> list[FileRepair]:
    """Repair those files, or all, and commit them. Runs keep the figures that they were gathered with."""
    with exclusive(root, commits=not dry_run) as repository:
        book = Book(root)
        book.refuse_copies()
        runs.refuse_if_half_final(book)
        through = calendar.last_close(clock.now())
        refetches = [
            _Refetch(book, symbol, through, accept=accept) for symbol in _chosen(book, symbols, accept=accept)
        ]
        skipped = {each: why for each in refetches if (why := _why_skipped(book, each, typed=typed))}
        asked = [each for each in refetches if each not in skipped]
        with closing(Lanes(progress)) as lanes:
            ask_in_turn(_sources(book), {each: each.first_day for each in asked}, lanes)
        for each in asked:
            each.drop_unmended()
        results = [
            FileRepair(each.symbol, "skipped", [skipped[each]]) if each in skipped else _result(each)
            for each in refetches
        ]
        repaired = {each.symbol: each for each in results if each.outcome == "repaired"}
        _, files = what_to_write(book, (each for each in asked if each.symbol in repaired or accept))
        if files and not dry_run:
            # What is replaced must be in git, or the investor's own rows would be lost.
            if edits := repository.uncommitted(*files):
                repository.commit(edits, "Keep the prices as they were before a repair")
            with changing(book.files) as change:
                for path, text in files.items():
                    change.write(path, text)
                if changes := repository.uncommitted(*files):
                    repository.commit(changes, _message(list(repaired.values()), symbols))
    return results


def _chosen(book: Book, symbols: Sequence[str], *, accept: bool) -> list[str]:
    """A symbol of which nothing was stored has no file, so with `--accept` it may be any."""
    for symbol in () if accept else symbols:
        if symbol not in book.price_paths:
            hint = did_you_mean(symbol, book.price_paths) or "."
            raise ToolError("unknown_symbol", f"{symbol} has no price file{hint}", *runs.next_steps(book))
    return list(dict.fromkeys(symbols)) or sorted(book.price_paths)


def _why_skipped(book: Book, refetch: _Refetch, *, typed: bool) -> str | None:
    path = book.price_path(refetch.symbol)
    if is_kept_by_hand(book, refetch.symbol):
        return f"{path} is kept by hand"
    if refetch.is_typed and not typed:
        return f"you wrote or edited {path}; to replace your rows too, name it and add --typed"
    return None


def _sources(book: Book) -> list[PriceSource]:
    if book.policy.sample:
        return [SamplePrices()]
    sources: list[PriceSource] = [Yahoo(book.root, offline=False, reuse=False)]
    if key := config.header_setting("TIINGO", "KEY"):
        sources.append(Tiingo(book.root, key, offline=False))
    return sources


def _result(refetch: _Refetch) -> FileRepair:
    notes = [f"{gap.cause}; {gap.remedy}" for gap in refetch.gaps()]
    if not refetch.is_answered:
        return FileRepair(
            refetch.symbol, "failed", notes if refetch.refusals else [*map(str, refetch.failures), *notes]
        )
    changes = list(_changes(refetch.symbol, refetch.stored, refetch.history))
    # Days since the last row are no repair, and are left to the next gather.
    if (
        not refetch.accept
        and refetch.stored.rows
        and all(each.date > refetch.stored.date_at(-1) for each in changes)
    ):
        changes = []
    if changes and refetch.is_typed:
        notes.insert(0, "this file had rows of your own; git keeps it as it was")
    return FileRepair(refetch.symbol, "repaired" if changes else "unchanged", notes, changes)


def _changes(symbol: str, before: PriceHistory, after: PriceHistory) -> Iterator[Change]:
    old, new = ({row[:10]: row for row in history.rows} for history in (before, after))
    for day in sorted(day for day in old | new if old.get(day) != new.get(day)):
        bars = [Bar.from_row(rows[day]) if day in rows else None for rows in (old, new)]
        for figure in _FIGURES:
            was, now = (getattr(bar, figure) if bar else None for bar in bars)
            if was != now:
                yield Change(symbol, date.fromisoformat(day), figure, was, now)


def _message(repaired: list[FileRepair], named: Sequence[str]) -> str:
    """No trailer: those mark the steps of a run, after which the whole book is known to be valid."""
    lines = (f"{each.symbol}: {counted(len(each.changes), 'figure')} changed." for each in repaired)
    return f"Repair the prices of {some_of([each.symbol for each in repaired] or named)}\n\n" + "\n".join(
        lines
    )
