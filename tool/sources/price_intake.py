"""One symbol's prices as the sources' replies come in, and the days that they still lack."""

from datetime import date, timedelta

from tool.book.models.security import Batch, Security
from tool.book.price_checks import Flaw
from tool.book.prices import WATCHED, PriceHistory
from tool.book.seal import fingerprint
from tool.core import calendar, clock
from tool.net.terms import Unavailable
from tool.sources.price_file import PriceFile
from tool.sources.price_joining import Joining
from tool.sources.price_screen import Screen
from tool.sources.quotes import Quotes

# A session that a source has dropped comes back within days. After this long, nothing traded.
_ASK_AGAIN_FOR = timedelta(30)


class Intake:
    def __init__(self, file: PriceFile, through: date, screen: Screen, joining: Joining) -> None:
        self.file, self.through, self._screen, self.joining = file, through, screen, joining
        self.symbol, self.history = file.symbol, file.stored
        self.taken: list[Quotes] = []
        self.batch: Batch | None = None
        self.failures: list[Unavailable] = []

    def take(self, source: str, reply: Quotes) -> None:
        """Raises Mismatch, and then nothing of the reply is taken."""
        quotes, withheld, vouched = self._screen.check(source, reply)
        days = {bar.date for bar in quotes.bars}
        if withheld == days:
            return
        history = self.joining.join(self.history, quotes, withheld)
        adds_to_the_last_close = history.rows != self.history.rows and history.date_at(-1) in days
        if self.batch is None or adds_to_the_last_close:
            self.batch = quotes.batch
        self.history = history
        self._screen.confirmed |= vouched
        self.taken.append(quotes)

    @property
    def wants_another_source(self) -> bool:
        if not self.taken or self.refusals() or self.unmended():
            return True
        return self.file.has_calendar and (
            self.history.date_at(-1) < self.through or bool(self.fresh_holes())
        )

    def refusals(self) -> list[tuple[str, Flaw]]:
        """The flaws that leave a day without a close, each with its source."""
        return [
            (source, flaw)
            for source, flaw in self._screen.flaws
            if any(day <= self.through and self.history.close_on(day) is None for day in flaw.days)
        ]

    def stored_flaws(self, since: date) -> list[Flaw]:
        return self.file.flaws_left_in(self.history, since, self._screen.confirmed)

    def unmended(self) -> set[date]:
        return self.joining.unmended(self.history, self._screen.confirmed)

    def days_to_ask_again(self) -> list[date]:
        """The first day of each run that is lacking, until it has been asked for a month after it was missed."""
        fetched = self.file.last_fetched
        return self._still_hoped_for(fetched.date() if fetched else date.min)

    def fresh_holes(self) -> list[date]:
        since = min(self._still_hoped_for(clock.today()), default=date.max)
        return [day for day in self._holes() if day >= since]

    def _still_hoped_for(self, asked: date) -> list[date]:
        return [day for day, seen in self._lacking().items() if asked < seen + _ASK_AGAIN_FOR]

    def _holes(self) -> list[date]:
        is_daily = (
            self.file.has_calendar and (self.file.known or self.taken) and self.history.currency == "USD"
        )
        return _days_without_rows(self.history, self.through - WATCHED) if is_daily else []

    def _lacking(self) -> dict[date, date]:
        today, history, earlier = clock.today(), self.history, self.file.lacking
        refused = [day for _, flaw in self.refusals() for day in flaw.days]
        runs: dict[date | None, date] = {}
        for day in sorted({*self._holes(), *refused, *earlier}):
            before = history.latest(day)
            if history.rows and day < history.date_at(-1) and (before is None or before.date < day):
                runs.setdefault(before and before.date, day)
        # Closes that do not fit a split are known to exist, so they are never given up.
        kept_open = {day for _, flaw in self.refusals() if flaw.kind == "split" for day in flaw.days}
        return {day: today if day in kept_open else earlier.get(day, today) for day in runs.values()}

    def security(self) -> Security | None:
        """The new entry of a symbol that some source answered for."""
        if self.batch is None:
            return None
        file, known, first = self.file, self.file.known, self.taken[0]
        # Earlier requests count only if the rows that they brought are still there.
        is_intact = known and file.stored.rows and known.first == file.stored.date_at(0)
        # Asking again on the same day, to no effect, leaves the book as it was.
        is_same = file.is_as_fetched and self.history.rows == file.stored.rows
        is_repeat = is_same and file.last_fetched and file.last_fetched.date() == clock.today()
        return Security(
            name=first.name or (known.name if known else ""),
            type=first.type or (known.type if known else ""),
            asked_from=min(first.asked_from, known.asked_from) if known and is_intact else first.asked_from,
            first=self.history.date_at(0),
            file=fingerprint(self.history.to_csv().encode()),
            batch=known.batch if known and is_repeat and not file.may_be_corrected else self.batch,
            lacking=self._lacking() or None,
            confirmed=sorted(self._screen.confirmed) or None,
            typed=file.is_typed and not self._gave_every_stored_row(),
        )

    def _gave_every_stored_row(self) -> bool:
        """As after a gather that was killed between a new price file and its entry."""
        return {bar.to_row() for quotes in self.taken for bar in quotes.bars}.issuperset(
            self.file.stored.rows
        )


def _days_without_rows(history: PriceHistory, since: date) -> list[date]:
    """New York trading days, between the first row and the last."""
    if not history.rows:
        return []
    first, last = max(since, history.date_at(0)), history.date_at(-1)
    present = {row[:10] for row in history.between(first, last)}
    return [day for day in calendar.trading_days(first, last) if day.isoformat() not in present]
