"""Earnings per share and the count of shares, brought to the shares of the review's day."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import date, timedelta
from decimal import Decimal
from fractions import Fraction
from itertools import accumulate

from tool.analysis.periods import CENT, NO_QUARTER, NO_YEAR_AGO, Figure, Lacking, Series, days_in
from tool.analysis.statements import Statements, growth
from tool.book.prices import is_plain_to_see, split_ratio
from tool.core.figures import cents
from tool.sources.sec import tags
from tool.sources.sec.company import Company, Reported

_UNCLEAR = "a split or spin-off since the filing leaves it unclear"
# How long before a split takes effect a filing may already show it.
_NOTICE = timedelta(60)
# An EPS under this is too coarse to give a count of shares.
_ROUNDING_MATTERS = Decimal("0.1")
# Up to this, the usual few percent of dilution are under a cent.
_DILUTION_MATTERS = Decimal("0.25")
# Beyond this, one of two counts was filed in thousands.
_MOST_CHANGE = Decimal(200)
# Up to this share of a year's EPS, a cent makes no difference to a multiple.
_SLIGHT = Decimal("0.003")


def _is_split(factor: Decimal) -> bool:
    """A spin-off or a dividend in shares gives an odd factor, such as 1.253."""
    ratio = max(factor, 1 / factor)
    return is_plain_to_see(factor) and abs(Fraction(ratio).limit_denominator(2) / Fraction(ratio) - 1) < 1e-4


def _shares_for(eps: Reported, averages: list[Reported]) -> Decimal:
    for row in averages:
        if (row.start, row.end, row.filed) == (eps.start, eps.end, eps.filed):
            return row.value
    raise Lacking(NO_QUARTER)


class PerShare:
    """`factors` are the price history's, up to the day. See `Prices.last_break`."""

    def __init__(
        self,
        company: Company,
        books: Statements,
        factors: Mapping[date, Decimal],
        last_break: date | None,
    ) -> None:
        self._company = company
        self._books = books
        restated = Series(eps := books.rows(books.lines.eps)).restatements
        # A depositary share also splits when its ratio changes, which leaves the ordinary shares as they were.
        self._splits = {
            day: factor for day, factor in factors.items() if _is_split(factor) and not company.is_receipt
        }
        shown_early = [
            day
            for day in self._splits
            for was, now in restated
            if day - _NOTICE < now.filed < day and now.value and is_plain_to_see(was.value / now.value)
        ]
        odd = factors.keys() - self._splits.keys()
        self._clear_from = max([*odd, *shown_early, last_break or date.min])
        self.eps = books.profit_series(
            [row._replace(value=row.value / self._since(row.filed)) for row in eps]
        )
        self._averages, self._basic_averages = (
            [row._replace(value=row.value * self._since(row.filed)) for row in books.rows(pick)]
            for pick in (books.lines.average_shares, books.lines.basic_average_shares)
        )
        self._profit = books.profit_series(books.rows(books.lines.income_to_common))

    def eps_year(self) -> Figure:
        """The sum of four quarters, as it is quoted. It differs from the sum of years to date as the shares change."""
        year = self._checked(self.eps.trailing_year(self._books.end))
        if len(year.parts) == 1:
            return year
        try:
            ends = accumulate(range(3), lambda end, _: self.eps.quarter_before(end), initial=year.end)
            quarters = [self._quarter_or_difference(end) for end in ends]
            self.eps.require_one_basis([part for each in quarters for part in each.parts])
        except Lacking:
            return year
        total = sum((each.value for each in quarters), Decimal(0))
        return year if self._differ_by_rounding(year, total) else year._replace(value=total)

    def _differ_by_rounding(self, year: Figure, quarters: Decimal) -> bool:
        """By one slight cent. The years to date then win: all three are filed, and one of the quarters is derived."""
        cent = CENT / self._since(max(row.filed for row in year.parts))
        return round(abs(quarters - year.value) / cent, 2) == 1 and cent <= abs(quarters) * _SLIGHT

    def _quarter_or_difference(self, end: date) -> Figure:
        try:
            return self.eps_quarter(end)
        except Lacking:
            return self._checked(self.eps.quarter(end))

    def eps_quarter(self, end: date) -> Figure:
        figure = self._checked(self.eps.quarter(end))
        return figure if len(figure.parts) == 1 else figure._replace(value=self._unreported_eps(figure))

    def eps_growth(self, end: date) -> Figure:
        now, before = self.eps_quarter(end), self.eps_quarter(self.eps.year_ago(end))
        self.eps.require_one_basis(now.parts + before.parts)
        return growth(now, before)

    def shares(self) -> Figure:
        """From the latest report's cover, or from its balance sheet where SEC's data has no count from the cover."""
        rows = self._company.statements.get(tags.SHARES_ON_COVER[0], ())
        current = {row for row in rows if row.filed >= self._books.known}
        newest = [row for row in current if row.filed == max(each.filed for each in current)]
        on_sheet = self._books.latest_balances.first(tags.SHARES_ON_BALANCE_SHEET)
        stated = newest[0] if len(newest) == 1 else on_sheet
        if stated is None or stated.doubt:
            reason = stated.doubt if stated else "no single count of shares is reported"
            raise Lacking(self._company.why_not_per_share or reason)
        count = self._checked(
            Figure(stated.value * self._since(stated.filed), stated.end, stated.filed, (stated,))
        )
        if stated is not on_sheet and self._since(stated.end) != self._since(stated.filed):
            raise Lacking(_UNCLEAR)
        # A balance sheet may count the shares in the treasury, so it has to come nearer than a cover.
        least, most = ("0.95", "1.03") if stated is on_sheet else ("0.8", "1.25")
        if not any(
            each * Decimal(least) < count.value < each * Decimal(most) for each in self._counts_implied()
        ):
            raise Lacking("the count of shares does not agree with the average, or with the profit and EPS")
        return count._replace(value=round(count.value, 0))

    def shares_growth(self) -> Figure:
        """Of the average count. Both are from one filing, so that a split cannot come between them."""
        if self._company.why_not_per_share:
            raise Lacking(self._company.why_not_per_share)
        now, before = self._year_apart(self._averages or self._basic_averages)
        losses = {(row.start, row.end) for row in self._books.rows(self._books.lines.eps) if row.value < 0}
        # A loss switches dilution off, which is no change in the count.
        if ((now.start, now.end) in losses) != ((before.start, before.end) in losses):
            now, before = self._year_apart(self._basic_averages)
        if (
            min(now.value, before.value) <= 0
            or not _MOST_CHANGE > now.value / before.value > 1 / _MOST_CHANGE
        ):
            raise Lacking("the two counts of shares are not on one scale")
        return Figure(now.value / before.value - 1, now.end, self._books.known, (now, before))

    def _year_apart(self, averages: list[Reported]) -> tuple[Reported, Reported]:
        """The shortest period that ends the latest report, and its like of a year before."""
        end = self._books.end
        filed = max((row.filed for row in averages if row.end == end), default=None)
        if filed is None:
            raise Lacking("the latest report tags no average count of shares")
        series = Series(row for row in averages if row.filed == filed)
        now, before = series.at(end).parts[0], series.at(series.year_ago(end)).parts[0]
        if abs(days_in(now) - days_in(before)) > 14:
            raise Lacking(NO_YEAR_AGO)
        return now, before

    def _counts_implied(self) -> Iterator[Decimal]:
        end = self._books.end
        for rows in (self._averages, self._basic_averages):
            with suppress(Lacking):
                yield Series(rows).at(end).value
        with suppress(Lacking):
            eps, profit = self.eps.at(end), self._profit.at(end)
            if abs(eps.value) >= _ROUNDING_MATTERS and eps.parts[0].start == profit.parts[0].start:
                yield profit.value / eps.value

    def _unreported_eps(self, difference: Figure) -> Decimal:
        """The quarter's profit over its own average shares. EPS less EPS is off whenever the count has moved."""
        profit = self._profit.quarter(difference.end)
        year, before = difference.parts
        # A loss switches dilution off, so periods of both signs have only their basic shares in common.
        one_sign = len({value > 0 for value in (profit.value, year.value, before.value)}) == 1
        averages = self._averages if one_sign else self._basic_averages
        # Companies average their quarters equally, even one of 14 weeks.
        quarters = round(days_in(year) / 91)
        shares = _shares_for(year, averages) * quarters - _shares_for(before, averages) * (quarters - 1)
        # It holds only if the year's own EPS comes out this way.
        in_year = _shares_for(year, self._averages)
        if shares <= 0 or in_year <= 0 or abs(profit.parts[0].value / in_year - year.value) > CENT:
            raise Lacking(NO_QUARTER)
        # Companies round it in the shares of the day.
        splits = self._since(year.filed)
        eps = cents(profit.value / shares * splits)
        if not one_sign and eps > _DILUTION_MATTERS:
            raise Lacking(NO_QUARTER)
        return eps / splits

    def _since(self, day: date) -> Decimal:
        return split_ratio(self._splits, day)

    def _checked(self, figure: Figure) -> Figure:
        if self._company.why_not_per_share:
            raise Lacking(self._company.why_not_per_share)
        if any(row.filed < self._clear_from for row in figure.parts):
            raise Lacking(_UNCLEAR)
        return figure
