"""One symbol's prices as the sources' replies come in: each is checked, and only what passes is taken."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from typing import NamedTuple

from tool.book.models.security import Batch, Security
from tool.book.price_checks import Flaw, flaws, holes
from tool.book.prices import WATCHED, Bar, PriceHistory
from tool.book.reader import Book
from tool.book.seal import fingerprint
from tool.core import clock
from tool.core.names import is_us_listing, some_of
from tool.net.terms import Unavailable
from tool.sources.price_merge import Difference, Mismatch, Overlap, agree
from tool.sources.quotes import Quotes

# A session that a source has dropped comes back within days. After this long, nothing traded.
_ASK_AGAIN_FOR = timedelta(30)
_CORRECTED_UNTIL = time(20)


class PriceGap(NamedTuple):
    cause: str
    remedy: str


class Intake:
    def __init__(self, book: Book, symbol: str, through: date) -> None:
        self.symbol, self.through = symbol, through
        self.stored = self.history = book.prices(symbol)
        self.known = book.securities.get(symbol)
        content = book.files.read(book.price_path(symbol)) or b""
        self.is_as_fetched = self.known is not None and self.known.file == fingerprint(content)
        self._sample = book.policy.sample
        self._has_calendar = is_us_listing(symbol) and not self._sample
        known = self.known if self.stored.rows else None
        self.is_typed = bool(self.stored.rows) and (not self.is_as_fetched or bool(known and known.typed))
        self._lacking = dict(known.lacking or {}) if known else {}
        self._confirmed = set(known.confirmed or ()) if known else set()
        self._taken: list[Quotes] = []
        self._flaws: list[tuple[str, Flaw]] = []
        self._doubted_bars: dict[date, Bar] = {}
        self._differences: list[Difference] = []
        self.batch: Batch | None = None
        self.failures: list[Unavailable] = []

    @property
    def last_fetched(self) -> datetime | None:
        with suppress(ValueError):
            return datetime.fromisoformat((self.known and self.known.batch.fetched) or "")
        return None

    @property
    def may_be_corrected(self) -> bool:
        """Whether the last row was fetched so soon after its close that the source may have a better one now."""
        fetched = self.last_fetched
        if not (self.is_as_fetched and self._has_calendar and fetched and self.stored.rows):
            return False
        is_early = fetched.date() == self.stored.date_at(-1) and fetched.time() < _CORRECTED_UNTIL
        return is_early and fetched.timestamp() < clock.now().timestamp()

    def days_to_ask_again(self) -> list[date]:
        """The first day of each run that is lacking, until it has been asked for a month after it was missed."""
        return self._still_hoped_for(self.last_fetched.date() if self.last_fetched else date.min)

    def _still_hoped_for(self, asked: date) -> list[date]:
        return [day for day, seen in self._lacking_now().items() if asked < seen + _ASK_AGAIN_FOR]

    def take(self, source: str, quotes: Quotes) -> None:
        """Raises Mismatch, and then nothing of the reply is taken."""
        found = flaws([*quotes.bars, *quotes.later])
        bars = {bar.date: bar for bar in quotes.bars}
        doubted = {day: bars[day] for flaw in found for day in flaw.days if day in bars}
        vouched = {day for day, bar in doubted.items() if self._is_vouched_for(bar)}
        withheld = doubted.keys() - vouched
        # Nothing says which shares the dividends of those days are in.
        unsure = withheld & {day for flaw in found if flaw.kind != "tick" for day in flaw.days}
        checked = [bar._replace(dividend=None) if bar.date in unsure else bar for bar in quotes.bars]
        # A source may send a day more than was asked for, which is no loss.
        wanted = {day for day in withheld if day >= quotes.asked_from}
        for flaw in found:
            if days := [day for day in flaw.days if day in wanted]:
                self._flaws.append((source, flaw._replace(days=days)))
        self._doubted_bars |= doubted
        if len(withheld) == len(bars):
            return
        history = self._joined(quotes._replace(bars=checked), withheld)
        adds_to_the_last_close = history.rows != self.history.rows and history.date_at(-1) in bars
        if self.batch is None or adds_to_the_last_close:
            self.batch = quotes.batch
        self.history = history
        self._confirmed |= vouched
        self._taken.append(quotes)

    def _is_vouched_for(self, bar: Bar) -> bool:
        """Two sources that agree on a close outweigh any check."""
        earlier = self._doubted_bars.get(bar.date)
        return bar.date in self._confirmed or (earlier is not None and agree(earlier, bar))

    def _joined(self, quotes: Quotes, withheld: set[date]) -> PriceHistory:
        overlap = Overlap(self.history, quotes, withheld)
        corrected = self._corrected(overlap, quotes)
        differences = [each for each in overlap.differences if each.stored.date not in corrected]
        is_by_hand = self.stored.rows and not self.is_as_fetched and not self._taken
        if differences and (is_by_hand or not overlap.mostly_agrees):
            words = differences[0].words(quotes.currency)
            raise Mismatch(f"{words}, so nothing was added; if the file is wrong, run `{self._repair}`")
        if is_by_hand and not overlap.compared:
            raise Mismatch("no fetched close that can be believed is of a day in the price file")
        if not self._taken:
            self._differences = differences
        return overlap.joined(corrected, sample=self._sample)

    def _corrected(self, overlap: Overlap, quotes: Quotes) -> list[date]:
        """The last close that was fetched is the source's to correct, in a newer reply that agrees on the rest."""
        if self._taken or not (self.is_as_fetched and self.stored.rows and self.known):
            return []
        last, differing = self.stored.date_at(-1), [each.stored.date for each in overlap.differences]
        is_newer = (quotes.batch.fetched or "") >= (self.known.batch.fetched or "")
        is_doubted = self.may_be_corrected or (last in differing and len(overlap.compared) > 1)
        return [last] if is_newer and is_doubted else []

    @property
    def _repair(self) -> str:
        return f"tool prices repair {self.symbol}{' --typed' if self.is_typed else ''}"

    @property
    def is_answered(self) -> bool:
        return bool(self._taken)

    @property
    def wants_another_source(self) -> bool:
        if not self._taken or self._open_flaws():
            return True
        return self._has_calendar and (self.history.date_at(-1) < self.through or bool(self._fresh_holes()))

    def _open_flaws(self) -> list[tuple[str, Flaw]]:
        """Those that leave a day without a close."""
        return [
            (source, flaw)
            for source, flaw in self._flaws
            if any(day <= self.through and self.history.close_on(day) is None for day in flaw.days)
        ]

    def _holes(self) -> list[date]:
        is_daily = self._has_calendar and (self.known or self._taken) and self.history.currency == "USD"
        return holes(self.history, self.through - WATCHED) if is_daily else []

    def _lacking_now(self) -> dict[date, date]:
        today, history = clock.today(), self.history
        refused = [day for _, flaw in self._open_flaws() for day in flaw.days]
        runs: dict[date | None, date] = {}
        for day in sorted({*self._holes(), *refused, *self._lacking}):
            before = history.latest(day)
            if history.rows and day < history.date_at(-1) and (before is None or before.date < day):
                runs.setdefault(before and before.date, day)
        # Closes that do not fit a split are known to exist, so they are never given up.
        kept_open = {day for _, flaw in self._open_flaws() if flaw.kind == "split" for day in flaw.days}
        return {day: today if day in kept_open else self._lacking.get(day, today) for day in runs.values()}

    def _fresh_holes(self) -> list[date]:
        since = min(self._still_hoped_for(clock.today()), default=date.max)
        return [day for day in self._holes() if day >= since]

    @property
    def refusals(self) -> list[str]:
        """Why some of what was fetched was not stored."""
        return [f"{source} {flaw.why}" for source, flaw in self._open_flaws()]

    @property
    def why_not_current(self) -> str:
        causes = [*self.refusals[:1], *map(str, self.failures)]
        if self._taken and self.failures and not self.refusals:
            causes.insert(0, f"{self._taken[0].batch.source.title()} has no later close")
        return ", and ".join(dict.fromkeys(causes))

    def gaps(self) -> Iterator[PriceGap]:
        """What is still lacking or in doubt."""
        others = "".join(f", and {failure}" for failure in self.failures)
        if refusals := self.refusals:
            more = f" (and {len(refusals) - 1} more)" if refusals[1:] else ""
            yield PriceGap(
                f"{refusals[0]}{more}, so that was not stored{others}",
                f"later gathers ask again; if the prices are right, run `{self._repair} --accept`",
            )
        elif self._taken and (days := self._fresh_holes()):
            yield PriceGap(
                f"no close was given for {some_of(list(map(str, days)), 3)}{others}",
                "later gathers ask again",
            )
        if flaw := next(iter(self.stored_flaws(self.through - WATCHED)), None):
            yield PriceGap(
                f"the price file {flaw.why}, so figures that span it may be wrong", f"run `{self._repair}`"
            )
        elif self._differences:
            yield PriceGap(self._differences[0].words(self.history.currency), f"run `{self._repair}`")

    def stored_flaws(self, since: date) -> list[Flaw]:
        """In rows that an earlier gather stored. A last row that leaps has been checked against later trades."""
        if not (self.known and self.stored.rows) or self._sample:
            return []
        bars = [Bar.from_row(row) for row in self.history.between(since, date.max)]
        return [
            flaw
            for flaw in flaws(bars)
            if flaw.days != [bars[-1].date]
            and any(day not in self._confirmed and self.stored.close_on(day) for day in flaw.days)
        ]

    def security(self) -> Security | None:
        """The new entry of a symbol that some source answered for."""
        if self.batch is None:
            return None
        known, first = self.known, self._taken[0]
        # Earlier requests count only if the rows that they brought are still there.
        is_intact = known and self.stored.rows and known.first == self.stored.date_at(0)
        # Asking again on the same day, to no effect, leaves the book as it was.
        is_same = self.is_as_fetched and self.history.rows == self.stored.rows
        is_repeat = is_same and self.last_fetched and self.last_fetched.date() == clock.today()
        return Security(
            name=first.name or (known.name if known else ""),
            type=first.type or (known.type if known else ""),
            asked_from=min(first.asked_from, known.asked_from) if known and is_intact else first.asked_from,
            first=self.history.date_at(0),
            file=fingerprint(self.history.to_csv().encode()),
            batch=known.batch if known and is_repeat and not self.may_be_corrected else self.batch,
            lacking=self._lacking_now() or None,
            confirmed=sorted(self._confirmed) or None,
            typed=self.is_typed or None,
        )
