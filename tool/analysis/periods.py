"""Quarters and trailing years from what filings report, which is mostly years and years to date."""

from collections.abc import Callable, Iterable, Sequence
from datetime import date, timedelta
from decimal import Decimal
from typing import NamedTuple

from tool.sources.sec.company import Reported

# In days. A quarter has 12 to 17 weeks, and a year 52 or 53.
QUARTER = range(80, 122)
YEAR = range(357, 375)
_DAY = timedelta(1)
MATERIAL = Decimal("0.02")
CENT = Decimal("0.01")
NO_QUARTER = "no figure for the quarter alone"
NO_YEAR_AGO = "no figure for a year earlier"
ONLY_YEARLY = "a foreign issuer tags only its annual report"


class Lacking(Exception):
    """The message says why a figure cannot be given."""


class NotReported(Lacking):
    def __init__(self) -> None:
        super().__init__("not in the latest report")


class Figure(NamedTuple):
    value: Decimal
    end: date
    # When the period was first reported.
    known: date
    # The reported figures that it is made of, its own period's first.
    parts: tuple[Reported, ...]


class Restatement(NamedTuple):
    was: Reported
    now: Reported

    @property
    def period(self) -> tuple[date | None, date, date]:
        """Its start and end, and the day of the filing that restated it."""
        return self.now.start, self.now.end, self.now.filed


def days_in(row: Reported) -> int:
    return (row.end - row.start).days + 1 if row.start else 0


class Series:
    """One line of the statements. Each period has its latest value."""

    def __init__(
        self,
        rows: Iterable[Reported],
        is_harmless: Callable[[Restatement], bool] | None = None,
        material: Decimal = MATERIAL,
    ) -> None:
        self._latest: dict[tuple[date | None, date], Reported] = {}
        self._first_filed: dict[date, date] = {}
        self.restatements: list[Restatement] = []
        for row in sorted(rows, key=lambda row: row.filed):
            was = self._latest.get((row.start, row.end))
            # A note that repeats one figure of an earlier period cannot show that it is right, or wrong.
            if was and row.doubt and row.value == was.value:
                continue
            if was and abs(row.value - was.value) > max(abs(was.value) * material, CENT):
                change = Restatement(was, row)
                if not (is_harmless and is_harmless(change)):
                    self.restatements.append(change)
            self._latest[row.start, row.end] = row
            self._first_filed.setdefault(row.end, row.filed)

    def at(self, end: date) -> Figure:
        """The balance on that day, or else the shortest period that ends on it."""
        for row in self._ending(end):
            return self._figure(row.value, row)
        raise NotReported

    def quarter(self, end: date) -> Figure:
        """As reported, or as the difference of two years to date."""
        rows = self._ending(end)
        for row in rows:
            if days_in(row) in QUARTER:
                return self._figure(row.value, row)
        for row in reversed(rows):
            for before in self._latest.values():
                if before.start == row.start and (end - before.end).days in QUARTER:
                    return self._figure(row.value - before.value, row, before)
        raise Lacking(NO_QUARTER) if rows else NotReported()

    def quarter_before(self, end: date) -> date:
        for row in self._latest.values():
            if (end - row.end).days in QUARTER:
                return row.end
        raise Lacking("no figure for the quarter before")

    def year_ago(self, end: date) -> date:
        for row in self._latest.values():
            if (end - row.end).days in YEAR:
                return row.end
        raise Lacking(NO_YEAR_AGO)

    def trailing_year(self, end: date) -> Figure:
        """The last fiscal year, plus this year to date, less the same part of that year."""
        rows = self._ending(end)
        for row in reversed(rows):
            if days_in(row) in YEAR:
                return self._figure(row.value, row)
            for year in self._ending(row.start - _DAY) if row.start else ():
                for before in self._latest.values() if days_in(year) in YEAR else ():
                    if before.start == year.start and (end - before.end).days in YEAR:
                        return self._figure(row.value + year.value - before.value, row, year, before)
        raise Lacking("the rest of the twelve months is not reported") if rows else NotReported()

    def require_one_basis(self, parts: Sequence[Reported]) -> None:
        """After a disposal or a split, a new filing restates the periods that it repeats and no others."""
        if self._is_restated(min(row.filed for row in parts), max(row.filed for row in parts)):
            raise Lacking("only part of the period has been restated")

    def is_current(self, parts: Sequence[Reported]) -> bool:
        """Whether they are on the basis of the latest report."""
        return not self._is_restated(min(row.filed for row in parts), date.max)

    def _is_restated(self, oldest: date, newest: date) -> bool:
        # If the oldest filing was restating already, it is on the new basis too.
        return any(
            oldest < now.filed <= newest
            and not any(was.filed < other.now.filed <= oldest for other in self.restatements)
            for was, now in self.restatements
        )

    def _ending(self, end: date) -> list[Reported]:
        return sorted((row for row in self._latest.values() if row.end == end), key=days_in)

    def _figure(self, value: Decimal, *parts: Reported) -> Figure:
        for part in parts:
            if part.doubt:
                raise Lacking(part.doubt)
        self.require_one_basis(parts)
        return Figure(value, parts[0].end, self._first_filed[parts[0].end], parts)
