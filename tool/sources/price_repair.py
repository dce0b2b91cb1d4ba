"""`prices repair`: fetching a price file's whole span again, and replacing the rows that were wrong."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from pathlib import Path
from typing import Literal

from tool.book import runs
from tool.book.prices import WATCHED, Bar, PriceHistory
from tool.book.reader import Book
from tool.book.writes import changing, exclusive
from tool.core import calendar, clock
from tool.core.errors import ToolError
from tool.core.names import counted, did_you_mean, some_of
from tool.sources import registry
from tool.sources.lanes import Lanes, Progress
from tool.sources.price_doubts import price_doubts
from tool.sources.price_file import PriceFile
from tool.sources.price_intake import Intake
from tool.sources.price_joining import Replacing
from tool.sources.price_merge import with_events
from tool.sources.price_screen import Screen
from tool.sources.price_update import ask_in_turn, is_kept_by_hand, what_to_write
from tool.sources.quotes import PriceSource
from tool.sources.sample import SamplePrices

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


def repair(
    root: Path,
    symbols: Sequence[str],
    manual: Collection[str],
    progress: Progress,
    *,
    typed: bool,
    accept: bool,
    dry_run: bool,
) -> list[FileRepair]:
    """Repair those files, or all, and commit them. Runs keep the figures that they were gathered with."""
    with exclusive(root, commits=not dry_run) as repository:
        book = Book(root)
        book.refuse_copies()
        runs.refuse_if_half_final(book)
        through = calendar.last_close(clock.now())
        chosen = [PriceFile(book, symbol) for symbol in _chosen(book, symbols, accept=accept)]
        by_symbol: dict[str, FileRepair] = {}
        asked: dict[Intake, date] = {}
        for file in chosen:
            if why := _why_skipped(book, file, manual, typed=typed):
                by_symbol[file.symbol] = FileRepair(file.symbol, "skipped", [why])
                continue
            first = min([file.stored.date_at(0), *file.lacking]) if file.stored.rows else through - WATCHED
            screen = Screen(file.confirmed, accepts_all=accept)
            asked[Intake(file, through, screen, Replacing(file, first, accept=accept))] = first
        with closing(Lanes(progress)) as lanes:
            ask_in_turn(_sources(book), asked, lanes)
        for intake in asked:
            intake.history = _without_unmended(intake)
            by_symbol[intake.symbol] = _result(intake, accept=accept)
        results = [by_symbol[file.symbol] for file in chosen]
        repaired = {each.symbol: each for each in results if each.outcome == "repaired"}
        _, files = what_to_write(book, (each for each in asked if each.symbol in repaired or accept))
        if files and not dry_run:
            # What is replaced must be in git, or the investor's own rows would be lost.
            if edits := repository.uncommitted(*files):
                repository.commit(edits, "Keep the prices as they were before a repair")
            with changing(book.files) as change:
                change.write_all(files)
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


def _why_skipped(book: Book, file: PriceFile, manual: Collection[str], *, typed: bool) -> str | None:
    path = book.price_path(file.symbol)
    if is_kept_by_hand(book, file.symbol, manual):
        return f"{path} is kept by hand"
    if file.is_typed and not typed:
        return f"you wrote or edited {path}; to replace your rows too, name it and add --typed"
    return None


def _sources(book: Book) -> list[PriceSource]:
    if book.policy.sample:
        return [SamplePrices()]
    clients = registry.connect(book.root, offline=False).values()
    for client in clients:
        client.feed.distrust_cache()
    return [client for client in clients if isinstance(client, PriceSource)]


def _without_unmended(intake: Intake) -> PriceHistory:
    """A row that fails a check and that no source could replace is better missing."""
    history, unmended = intake.history, intake.unmended() if intake.taken else set()
    flaws = intake.stored_flaws(date.min) if unmended else []
    # The closes after a lasting step may well be right, so they stay, in doubt.
    wrong = {day: flaw.kind for flaw in flaws if flaw.kind != "leap" for day in flaw.days if day in unmended}
    bars = [Bar.from_row(row) for row in history.rows] if wrong else []
    kept = {bar.date: bar for bar in bars if bar.date not in wrong}
    # A bad tick leaves its day's dividend right. A row in the wrong shares may not.
    dividends = {
        bar.date: bar.dividend for bar in bars if bar.dividend and wrong.get(bar.date) in (None, "tick")
    }
    return (
        PriceHistory.of(with_events(kept, dividends, history.splits), history.currency) if kept else history
    )


def _result(intake: Intake, *, accept: bool) -> FileRepair:
    symbol, stored, notes = intake.symbol, intake.file.stored, list(map(str, price_doubts(intake)))
    if not intake.taken:
        failures = [] if intake.refusals() else [str(each.doubt) for each in intake.failures]
        return FileRepair(symbol, "failed", failures + notes)
    changes = list(_changes(symbol, stored, intake.history))
    # Days since the last row are no repair, and are left to the next gather.
    if not accept and stored.rows and all(each.date > stored.date_at(-1) for each in changes):
        changes = []
    if changes and intake.file.is_typed:
        notes.insert(0, "this file had rows of your own; git keeps it as it was")
    return FileRepair(symbol, "repaired" if changes else "unchanged", notes, changes)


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
