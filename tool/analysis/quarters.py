"""A company's figures for its latest quarter and for each of those before it."""

from collections.abc import Callable, Iterator
from datetime import date
from decimal import Decimal
from functools import partial

from tool.analysis.lines import Pick
from tool.analysis.per_share import PerShare
from tool.analysis.periods import Figure, Lacking, NotReported, Series
from tool.analysis.statements import Statements, margin_on
from tool.facts.catalog.entry import QUARTERS, quarters_back

_DAYS_A_QUARTER = 365.25 / 4
# A quarter of 17 weeks ends four weeks from where an even one would.
_DAYS_OFF = 30
# A fourth quarter takes the whole of any change to its year, so a far smaller restatement matters to it.
_MATERIAL_TO_A_DIFFERENCE = Decimal("0.002")
_NOT_TAGGED = "the reports tag no figure for that quarter"
_OTHER_BASIS = "a later report restated other periods, and not this one"


class Quarters:
    def __init__(self, books: Statements, per_share: PerShare) -> None:
        self._books, self._per_share = books, per_share
        lines = books.lines
        self._revenue = _Line(books, lines.revenue)
        self._gross_profit = _Line(books, lines.gross_profit)
        self._operating_income = _Line(books, lines.operating_income)
        self._net_income = _Line(books, lines.net_income, moves_with_profit=True)
        self._ends = sorted(self._revenue.ends | self._net_income.ends)

    def figures(self) -> Iterator[tuple[str, Callable[[], Figure]]]:
        """By the fact's name: `revenue_q`, then `revenue_q~1` and so on."""
        measures: dict[str, Callable[[date], Figure]] = {
            "revenue_q": self._sales,
            "revenue_yoy": self._growth,
            "gross_margin_q": partial(self._gross_margin, self._margin),
            "operating_margin_q": partial(self._margin, self._operating_income),
            "net_margin_q": partial(self._margin, self._net_income),
            "eps_q": self._eps,
            "eps_yoy": self._per_share.eps_growth,
            "gross_margin": partial(self._gross_margin, self._margin_of_year),
            "operating_margin": partial(self._margin_of_year, self._operating_income),
            "net_margin": partial(self._margin_of_year, self._net_income),
        }
        for name, measure in measures.items():
            for back in range(QUARTERS):
                yield quarters_back(name, back), partial(self._earlier, measure, back)

    def _earlier(self, measure: Callable[[date], Figure], back: int) -> Figure:
        """Counted by the calendar, so that a quarter with no figures does not move those before it."""
        if not back:
            return measure(self._books.end)

        def days_off(end: date) -> float:
            return abs((self._books.end - end).days - back * _DAYS_A_QUARTER)

        end = min(self._ends, key=days_off, default=None)
        if end is None or days_off(end) > _DAYS_OFF:
            raise Lacking(_NOT_TAGGED)
        try:
            return measure(end)
        except NotReported:
            raise Lacking(_NOT_TAGGED) from None

    def _sales(self, end: date) -> Figure:
        revenue = self._revenue.quarter(end)
        if revenue.value < 0 and len(revenue.parts) > 1:
            raise Lacking("the year's revenue is less than that of its first months")
        return self._comparable(revenue, self._books.revenue)

    def _growth(self, end: date) -> Figure:
        growth = self._books.revenue_growth(end)
        if end != self._books.end:
            # Either quarter may fail the stricter test of an earlier one.
            for each in (end, self._books.revenue.year_ago(end)):
                self._revenue.quarter(each)
        return growth

    def _gross_margin(self, margin: Callable[["_Line", date], Figure], end: date) -> Figure:
        self._books.require_not_financial()
        return margin(self._gross_profit, end)

    def _margin(self, line: "_Line", end: date) -> Figure:
        profit, revenue = line.quarter(end), self._sales(end)
        margin = margin_on(revenue, profit)._replace(parts=profit.parts + revenue.parts)
        self._books.revenue.require_one_basis(margin.parts)
        return self._comparable(margin, line.series)

    def _margin_of_year(self, line: "_Line", end: date) -> Figure:
        margin = self._books.margin(line.series.trailing_year(end))
        self._comparable(self._books.revenue.trailing_year(end), self._books.revenue)
        return self._comparable(margin, line.series)

    def _eps(self, end: date) -> Figure:
        """A split that the price file lacks shows as a restatement."""
        return self._comparable(self._per_share.eps_quarter(end), self._per_share.eps)

    def _comparable(self, figure: Figure, series: Series) -> Figure:
        """A quarter from before a disposal would show a fall that never happened."""
        if figure.end != self._books.end and not series.is_current(figure.parts):
            raise Lacking(_OTHER_BASIS)
        return figure


class _Line:
    def __init__(self, books: Statements, pick: Pick, *, moves_with_profit: bool = False) -> None:
        rows, self._latest = books.rows(pick), books.end
        series = books.profit_series if moves_with_profit else Series
        self.ends = {row.end for row in rows}
        self.series = series(rows)
        self._exact = series(rows, material=_MATERIAL_TO_A_DIFFERENCE)

    def quarter(self, end: date) -> Figure:
        return (self.series if end == self._latest else self._exact).quarter(end)
