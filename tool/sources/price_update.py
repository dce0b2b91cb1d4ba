"""Bringing a book's prices up to date, in memory. Gather writes them together with the run."""

from bisect import bisect_left
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, timedelta
from functools import partial

from tool.book import layout
from tool.book.models.security import Batch, Securities, Security
from tool.book.prices import PriceHistory
from tool.book.reader import Book
from tool.book.yaml.writer import to_yaml
from tool.core import calendar
from tool.core.doubts import Doubt
from tool.core.names import is_us_listing
from tool.core.unquoted import unquoted
from tool.net.terms import Unavailable
from tool.sources.lanes import Lanes
from tool.sources.price_doubts import price_doubts, why_not_current
from tool.sources.price_file import PriceFile
from tool.sources.price_intake import Intake
from tool.sources.price_joining import Extending
from tool.sources.price_merge import OVERLAP_ROWS, Mismatch
from tool.sources.price_screen import Screen
from tool.sources.quotes import PriceSource, UnknownSymbol
from tool.sources.records import attempt

_A_WEEK = timedelta(7)


@dataclass
class PriceUpdate:
    histories: dict[str, PriceHistory]
    securities: dict[str, Security]
    batches: dict[str, Batch] = field(default_factory=dict)
    # Why a symbol that needed newer prices did not get them.
    failures: dict[str, str] = field(default_factory=dict)
    mismatched: set[str] = field(default_factory=set)
    # Those that no source would answer for.
    refused: dict[str, Doubt] = field(default_factory=dict)
    # Those that were answered for, but that another source might complete.
    incomplete: list[str] = field(default_factory=list)
    # What is lacking or in doubt, and the symbols that it is true of.
    gaps: dict[Doubt, list[str]] = field(default_factory=dict)
    # What to write, by path.
    files: dict[str, str] = field(default_factory=dict)


def plan_fetches(
    book: Book, needed_from: Mapping[str, date], through: date, manual: Collection[str]
) -> dict[str, date]:
    """The first day to ask for, for each symbol whose stored prices fall short."""
    return _starts(book, _intakes(book, needed_from, through), needed_from, manual)


def update_prices(
    book: Book,
    needed_from: Mapping[str, date],
    through: date,
    sources: Sequence[PriceSource],
    lanes: Lanes,
    manual: Collection[str],
) -> PriceUpdate:
    intakes = _intakes(book, needed_from, through)
    starts = _starts(book, intakes, needed_from, manual)
    ask_in_turn(sources, {intakes[symbol]: start for symbol, start in starts.items()}, lanes)
    securities, files = what_to_write(book, intakes.values())
    update = PriceUpdate({symbol: each.history for symbol, each in intakes.items()}, securities, files=files)
    for symbol, intake in intakes.items():
        if intake.batch:
            update.batches[symbol] = intake.batch
        elif intake.file.stored.rows:
            unchanged = intake.file.known if intake.file.is_as_fetched else None
            update.batches[symbol] = unchanged.batch if unchanged else book.batch_of(book.price_path(symbol))
        if is_kept_by_hand(book, symbol, manual):
            update.failures[symbol] = f"{book.price_path(symbol)} is kept by hand"
            continue
        if why := why_not_current(intake):
            # No gap tells of these, so their remedy goes with the cause.
            is_own = any(isinstance(each, Mismatch | UnknownSymbol) for each in intake.failures)
            update.failures[symbol] = str(why) if is_own else why.cause
        for gap in price_doubts(intake):
            update.gaps.setdefault(gap, []).append(symbol)
        if symbol not in starts:
            continue
        if intake.taken or intake.refusals():
            if intake.wants_another_source and is_us_listing(symbol):
                update.incomplete.append(symbol)
        elif any(isinstance(each, Mismatch) for each in intake.failures):
            update.mismatched.add(symbol)
        elif why and not isinstance(intake.failures[-1], UnknownSymbol):
            update.refused[symbol] = why
    return update


def ask_in_turn(sources: Sequence[PriceSource], starts: Mapping[Intake, date], lanes: Lanes) -> None:
    """Symbols are fetched in the order given. Each later source is asked for those that still lack something."""
    waiting = dict(starts)
    for source in sources:
        pending = {
            intake: lanes.submit(
                source.name, partial(source.fetch, intake.symbol, start), workers=source.workers
            )
            for intake, start in waiting.items()
        }
        for intake, future in pending.items():
            quotes = future.result()
            failure = quotes if isinstance(quotes, Unavailable) else attempt(intake.take, source.name, quotes)
            if failure:
                intake.failures.append(failure)
            elif intake.taken:
                intake.failures.clear()
            if isinstance(failure, UnknownSymbol) or not intake.wants_another_source:
                del waiting[intake]


def what_to_write(book: Book, intakes: Iterable[Intake]) -> tuple[dict[str, Security], dict[str, str]]:
    """The securities as they now are, and the text of each file that has changed."""
    securities, files = dict(book.securities), {}
    for intake in intakes:
        if security := intake.security():
            securities[intake.symbol] = security
            if intake.history.rows != intake.file.stored.rows:
                files[book.price_path(intake.symbol)] = intake.history.to_csv()
    if securities != book.securities:
        listing = Securities(symbols=dict(sorted(securities.items())))
        files[layout.SECURITIES] = to_yaml(listing, "Written by gather: where each price file came from.")
    return securities, files


def is_kept_by_hand(book: Book, symbol: str, manual: Collection[str]) -> bool:
    """`manual` are the tickers whose profile says so."""
    return symbol in manual or bool(unquoted(symbol)) or book.prices(symbol).annotated


def _intakes(book: Book, symbols: Iterable[str], through: date) -> dict[str, Intake]:
    files, last = (PriceFile(book, symbol) for symbol in symbols), calendar.trading_day_through(through)
    return {file.symbol: Intake(file, last, Screen(file.confirmed), Extending(file)) for file in files}


def _starts(
    book: Book, intakes: Mapping[str, Intake], needed_from: Mapping[str, date], manual: Collection[str]
) -> dict[str, date]:
    return {
        symbol: start
        for symbol, intake in intakes.items()
        if not is_kept_by_hand(book, symbol, manual)
        and (start := _start(intake, needed_from[symbol], sample=book.policy.sample))
    }


def _start(intake: Intake, first_needed: date, *, sample: bool) -> date | None:
    stored, known = intake.file.stored, intake.file.known
    if not stored.rows:
        return first_needed
    starts = [_with_overlap(stored, day) for day in intake.days_to_ask_again()]
    # A young listing has no older prices, however often they are asked for.
    asked_before = known and known.asked_from <= first_needed and known.first == stored.date_at(0)
    # A typed file is asked about once even if it is current, for its dividends and its kind.
    is_due = stored.date_at(-1) < intake.through or intake.file.may_be_corrected or not (known or sample)
    if (stored.date_at(0) > first_needed + _A_WEEK and not asked_before) or (is_due and not known):
        starts.append(first_needed)
    return min(*starts, _with_overlap(stored, date.max), date.max) if starts or is_due else None


def _with_overlap(stored: PriceHistory, day: date) -> date:
    """Some rows before the day, against which what is fetched can be checked."""
    return min(day, stored.date_at(max(0, bisect_left(stored.rows, day.isoformat()) - OVERLAP_ROWS)))
