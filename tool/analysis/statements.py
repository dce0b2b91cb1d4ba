"""A company's figures in its own currency, all for its latest reported period."""

from datetime import date, timedelta
from decimal import Decimal
from functools import cached_property

from tool.analysis.balances import Amount, Balances
from tool.analysis.lines import Column, Lines, Pick, columns_of, is_near
from tool.analysis.periods import MATERIAL, Figure, Lacking, Restatement, Series
from tool.sources.sec import tags
from tool.sources.sec.company import Company, Reported

# By SIC code: banks, lenders, brokers and insurers; and real estate trusts.
_FINANCIAL, _LENDERS = range(6000, 6400), range(6000, 6300)
_LANDLORD = 6798
# Exchanges, advisers and health plans borrow and spend as other companies do.
_NO_LENDERS = (6200, 6282, 6324)
# A note on later events may tag a line past the period, but none of these.
_MAIN_LINES = (*tags.NET_INCOME, *tags.INCOME_WITH_MINORITIES, *tags.INCOME_TO_COMMON, *tags.EPS)
# Enough for a trailing year and its comparisons, with the restatements that bear on them.
_HISTORY = timedelta(4 * 366)
# Fiscal periods end near, not on, the day that the list of filings gives.
_SAME_PERIOD = timedelta(45)


def growth(now: Figure, before: Figure) -> Figure:
    if before.value <= 0:
        raise Lacking("the year-earlier figure is not positive")
    return now._replace(value=now.value / before.value - 1)


def margin_on(revenue: Figure, profit: Figure) -> Figure:
    if revenue.value <= 0:
        raise Lacking("revenue is not positive")
    return profit._replace(value=profit.value / revenue.value)


class Statements:
    """Each figure raises Lacking if the latest report does not give it: an older one would pass for current."""

    def __init__(self, company: Company) -> None:
        self._company = company
        sic = int(company.sic) if company.sic.isdecimal() else 0
        self.is_financial, self._lives_on_debt = (
            sic in _FINANCIAL,
            sic in _FINANCIAL and sic not in _NO_LENDERS,
        )
        self.lines = Lines(
            company, is_lender=sic in _LENDERS, has_sales=not self.is_financial and sic != _LANDLORD
        )
        rows = self._rows(_MAIN_LINES) or self._rows((*tags.TOTAL_REVENUE, *tags.SALES))
        if not rows:
            raise Lacking(company.why_no_statements or "no statements are tagged")
        self.end: date = max(row.end for row in rows)
        self.known: date = min(row.filed for row in rows if row.end == self.end)
        if (latest := company.latest_report) and latest.period and latest.period > self.end + _SAME_PERIOD:
            raise Lacking(f"the figures of the {latest.form} filed on {latest.filed} could not be had yet")
        first = self.end - _HISTORY
        self._columns = columns_of(
            {tag: [row for row in rows if row.end > first] for tag, rows in company.statements.items()}
        )
        self._periods = [column for key, column in self._columns.items() if key[0]]
        self.revenue = self.series(self.lines.revenue)

    def rows(self, pick: Pick) -> list[Reported]:
        return [row for column in self._periods if (row := pick(column))]

    def series(self, pick: Pick) -> Series:
        return Series(self.rows(pick))

    def balances(self, pick: Pick) -> Series:
        columns = (column for (start, *_), column in self._columns.items() if not start)
        return Series(filter(None, map(pick, columns)))

    def profit_series(self, rows: list[Reported], material: Decimal = MATERIAL) -> Series:
        """For a line that moves with the profit, which a disposal does not restate."""
        return Series(rows, is_harmless=lambda change: change.period in self._recast, material=material)

    def year_of(self, pick: Pick) -> Figure:
        return self.series(pick).trailing_year(self.end)

    def net_income(self) -> Figure:
        return self.profit_series(self.rows(self.lines.net_income)).trailing_year(self.end)

    def revenue_growth(self, end: date) -> Figure:
        now, before = self.revenue.quarter(end), self.revenue.quarter(self.revenue.year_ago(end))
        self.revenue.require_one_basis(now.parts + before.parts)
        return growth(now, before)

    def margin(self, profit: Figure) -> Figure:
        return margin_on(self.revenue.trailing_year(profit.end), profit)

    def require_not_financial(self) -> None:
        _refuse_if(self.is_financial)

    def capital_spending(self) -> Figure:
        _refuse_if(self._lives_on_debt)
        return self.year_of(self.lines.capital_spending)

    def free_cash_flow(self) -> Figure:
        _refuse_if(self._lives_on_debt)
        inflow, spent = self.year_of(self.lines.operating_cash_flow), self.capital_spending()
        return inflow._replace(value=inflow.value - spent.value, parts=inflow.parts + spent.parts)

    def cash(self) -> Figure:
        return self._asset(self._balances.cash(is_financial=self.is_financial))

    def securities(self) -> Figure:
        _refuse_if(self.is_financial)
        return self._asset(self._balances.securities())

    def debt(self) -> Figure:
        _refuse_if(self._lives_on_debt)
        return self._balance(self._balances.debt())

    def net_cash(self) -> Figure:
        debt, cash, securities = self.debt(), self.cash(), self.securities()
        value = cash.value + securities.value - debt.value
        return cash._replace(value=value, parts=cash.parts + securities.parts + debt.parts)

    @cached_property
    def latest_balances(self) -> Column:
        column = Column()
        for key in sorted(
            (key for key in self._columns if key[:2] == (None, self.end)), key=lambda key: key[2]
        ):
            column.rows |= self._columns[key].rows
        return column

    @cached_property
    def _balances(self) -> Balances:
        year_before = self.end - timedelta(360)
        flows = frozenset(
            tag
            for (start, end, _), column in self._columns.items()
            for tag, row in column.rows.items()
            if row.value and start and end > year_before
        )
        return Balances(self.latest_balances, self._company.face, flows)

    @cached_property
    def _recast(self) -> set[tuple[date | None, date, date]]:
        """Parts of a year whose profit was restated with no change to the year's closing equity.

        The annual report was then on the new basis already, as when a standard is adopted in the fourth quarter.
        """
        equity = [
            row for column in self._columns.values() if (row := column.first(tags.EQUITY)) and not row.start
        ]

        def is_recast(change: Restatement) -> bool:
            repeated = [
                is_near(was.value, now.value, "0.0005")
                for now in equity
                for was in equity
                if now.filed == change.now.filed > was.filed and was.end == now.end > change.now.end
            ]
            return bool(repeated) and all(repeated)

        return {each.period for each in self.series(self.lines.net_income).restatements if is_recast(each)}

    def _asset(self, amount: Amount) -> Figure:
        if doubt := self.latest_balances.doubt_of_asset(amount.value):
            raise Lacking(doubt)
        return self._balance(amount)

    def _balance(self, amount: Amount) -> Figure:
        if amount.value < 0:
            raise Lacking("its parts come to less than nothing")
        is_inline = amount.is_inline or any(row.is_inline for row in self.latest_balances.rows.values())
        row = Reported(None, self.end, amount.value, self.known, is_inline)
        return Figure(amount.value, self.end, self.known, (row,))

    def _rows(self, names: tuple[str, ...]) -> list[Reported]:
        return [row for tag in names for row in self._company.statements.get(tag, ())]


def _refuse_if(is_financial: bool) -> None:
    if is_financial:
        raise Lacking("not meaningful for a bank or insurer")
