"""The lines of the income and cash flow statements, picked from their tags and checked by their own arithmetic.

Companies change tags, so each pick is made for one period of one filing. A line that fails carries its doubt.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import date
from decimal import Decimal

from tool.analysis.periods import CENT
from tool.sources.sec import tags
from tool.sources.sec.company import Company, Reported

# Averages of shares are sometimes filed in thousands or in millions.
_SCALES = (1, 10**3, 10**6)


def is_near(one: Decimal, other: Decimal, within: str = "0.005") -> bool:
    return abs(one - other) <= max(abs(one), abs(other)) * Decimal(within)


class Column:
    """What one filing gives for one period."""

    def __init__(self) -> None:
        self.rows: dict[str, Reported] = {}

    def all(self, *groups: Iterable[str]) -> list[Reported]:
        return [self.rows[tag] for group in groups for tag in group if tag in self.rows]

    def first(self, *groups: Iterable[str]) -> Reported | None:
        for group in groups:
            for tag in group:
                if tag in self.rows:
                    return self.rows[tag]
        return None

    def tagged(self, tag: str) -> Reported | None:
        return self.rows.get(tag)

    def value(self, *groups: Iterable[str]) -> Decimal | None:
        return row.value if (row := self.first(*groups)) else None

    def values(self, *groups: Iterable[str]) -> list[Decimal]:
        return [self.rows[tag].value for group in groups for tag in group if tag in self.rows]

    def doubt_of_asset(self, value: Decimal) -> str:
        is_too_large = any(value > total for total in self.values(tags.ASSETS))
        return "it is tagged as more than all the assets" if is_too_large else ""


Pick = Callable[[Column], Reported | None]


def columns_of(statements: Mapping[str, Sequence[Reported]]) -> dict[tuple[date | None, date, date], Column]:
    """By start, end and day of filing."""
    columns: dict[tuple[date | None, date, date], Column] = {}
    for tag, rows in statements.items():
        for row in rows:
            if (key := (row.start, row.end, row.filed)) not in columns:
                columns[key] = Column()
            columns[key].rows[tag] = row
    return columns


class Lines:
    """Each method picks a line from a column, or gives None if the column has no such line."""

    def __init__(self, company: Company, *, is_lender: bool, has_sales: bool) -> None:
        self._company, self._is_lender = company, is_lender
        self._has_sales = has_sales
        self._revenues: dict[Column, Reported | None] = {}
        income, investing = company.face.income_tags, company.face.investing_tags
        self._revenue = sorted((*tags.TOTAL_REVENUE, *tags.SALES), key=lambda tag: tag not in income)
        self._gross_profit = self._shown(tags.GROSS_PROFIT, income)
        self._cost = self._shown(tags.COST_OF_REVENUE, income)
        self._operating_income = self._shown(tags.OPERATING_INCOME, income)
        self._plant = self._shown(tags.PLANT_BOUGHT, investing)
        self._assets = self._shown(tags.ASSETS_BOUGHT, investing)
        self._kinds_of_plant = self._shown(tags.KINDS_OF_PLANT_BOUGHT, investing)
        self._other_assets = self._shown(tags.OTHER_ASSETS_BOUGHT, investing)
        self._intangibles = self._shown(tags.INTANGIBLES_BOUGHT, investing)
        # What a year lacks if its report could not be read.
        own = (row.value for tag in tags.OWN_SPENDING for row in company.statements.get(tag, ()))
        self._own_spending = max(own, default=Decimal(0))
        self._with_minorities = {
            row.filed for tag in tags.MINORITIES for row in company.statements.get(tag, ()) if row.value
        }

    def _shown(self, names: Sequence[str], on_face: frozenset[str]) -> list[str]:
        """Without the tags that the latest report uses only in its notes, where they are a part or a segment's."""
        latest = self._company.latest_report
        return [
            tag
            for tag in names
            if tag in on_face
            or tag.startswith("own:")
            or not (
                on_face
                and latest
                and any(r.filed == latest.filed for r in self._company.statements.get(tag, ()))
            )
        ]

    def revenue(self, column: Column) -> Reported | None:
        """Kept, since the profits are checked against it."""
        if column not in self._revenues:
            self._revenues[column] = self._picked_revenue(column)
        return self._revenues[column]

    def _picked_revenue(self, column: Column) -> Reported | None:
        if self._is_lender and (total := _lender_s_revenue(column)):
            return total
        candidates = column.all(self._revenue)
        if not self._has_sales:
            candidates = column.all(tags.TOTAL_REVENUE) or [
                row for row in candidates if _is_whole_revenue(column, row)
            ]
        if not candidates:
            return None
        chosen = candidates[0]
        implied = _revenue_implied(column)
        confirmed = [row for row in candidates if any(is_near(row.value, each) for each in implied)]
        # A total is no smaller than the sales in it.
        if chosen not in confirmed and (larger := [row for row in confirmed if row.value > chosen.value]):
            return larger[0]
        others = [*implied, *(row.value for row in candidates)]
        if chosen not in confirmed and max(others) > abs(chosen.value) * Decimal("1.25"):
            return chosen._replace(doubt="the revenue that is tagged is less than its own parts")
        return chosen

    def gross_profit(self, column: Column) -> Reported | None:
        revenue, stated, costs = (
            self.revenue(column),
            column.first(self._gross_profit),
            column.all(self._cost),
        )
        if revenue is None or revenue.doubt:
            return stated
        if stated:
            # A tagged cost may be only the main part of the costs, and the revenue may hold other income.
            most = (revenue.value - max((row.value for row in costs), default=0)) + abs(revenue.value) / 20
            least = most - abs(revenue.value) / 4
            fits = stated.value <= most and (
                not costs or stated.value >= least or _leads_to_income(column, stated)
            )
            return stated if fits else stated._replace(doubt="the gross profit is not revenue less its cost")
        if not costs:
            return None
        cost = max(costs, key=lambda row: row.value)
        # The statement may show a second line of costs under a tag of the company's own.
        shown = self._company.face.cost_tags
        is_one_line = (
            shown <= {*tags.COST_OF_REVENUE} or len(costs) > 1 or tags.COST_OF_REVENUE[0] in column.rows
        )
        is_whole = is_one_line and _is_whole_cost(column, revenue.value, cost.value)
        doubt = "" if is_whole else "only part of the cost of sales is tagged"
        return cost._replace(value=revenue.value - cost.value, doubt=doubt)

    def operating_income(self, column: Column) -> Reported | None:
        income, revenue = column.first(self._operating_income), self.revenue(column)
        if income is None or revenue is None or revenue.doubt:
            return income
        # Either tag is used with the cost of sales in it, and without.
        if not (costs := column.values(tags.ALL_COSTS, tags.OPERATING_COSTS)):
            return income
        implied = [revenue.value - each for each in costs]
        implied += [a - b for a in column.values(tags.GROSS_PROFIT) for b in costs]
        # Gains and other income lie between, so the profit before tax may vouch for it instead.
        implied += column.values(tags.INCOME_BEFORE_TAX)
        implied += [revenue.value - a - b for a in column.values(self._cost) for b in costs]
        if any(abs(income.value - each) <= abs(revenue.value) / 10 + abs(each) / 10 for each in implied):
            return income
        return income._replace(doubt="the operating income is not revenue less costs")

    def net_income(self, column: Column) -> Reported | None:
        """The owners' part, before any preferred dividends."""
        stated, whole = column.first(tags.NET_INCOME), column.first(tags.INCOME_WITH_MINORITIES)
        minorities, common = column.value(tags.INCOME_OF_MINORITIES), column.all(tags.INCOME_TO_COMMON)
        if minorities is None and (parts := column.values(tags.PARTS_OF_INCOME_OF_MINORITIES)):
            minorities = sum(parts, Decimal(0))
        derived = None
        if whole and (minorities is not None or whole.filed not in self._with_minorities):
            derived = whole._replace(value=whole.value - (minorities or 0))
        # The owners' tag is sometimes put on the line that includes the minorities.
        is_whole = stated and whole and minorities and stated.value == whole.value
        if is_whole and derived and any(row.value == derived.value for row in common):
            return derived
        income = stated or derived
        if income is None and common:
            income = common[-1]._replace(
                value=common[-1].value + (column.value(tags.PREFERRED_DIVIDENDS) or 0)
            )
        if income is None:
            return None
        witnesses = [row.value for row in (whole, derived, *common) if row and row != income]
        by_eps = _profit_by_eps(column, income.value)
        if by_eps is False and not any(is_near(income.value, each, "0.02") for each in witnesses):
            return income._replace(doubt="the profit does not agree with EPS and the count of shares")
        return income

    def income_to_common(self, column: Column) -> Reported | None:
        return column.first(tags.INCOME_TO_COMMON) or self.net_income(column)

    def eps(self, column: Column) -> Reported | None:
        eps = column.first(tags.EPS)
        profits = column.values(tags.INCOME_TO_COMMON, tags.NET_INCOME, tags.INCOME_WITH_MINORITIES)
        if eps and profits and all(_profit_by_eps(column, each) is False for each in profits):
            return eps._replace(doubt="EPS does not agree with the profit and the count of shares")
        return eps

    def average_shares(self, column: Column) -> Reported | None:
        """Diluted, or basic where nothing dilutes."""
        eps = column.value(tags.EPS)
        is_undiluted = eps is not None and eps == column.value(tags.BASIC_EPS)
        return self._scaled(
            column, column.first(tags.AVERAGE_SHARES, tags.BASIC_AVERAGE_SHARES if is_undiluted else ())
        )

    def basic_average_shares(self, column: Column) -> Reported | None:
        return self._scaled(column, column.first(tags.BASIC_AVERAGE_SHARES))

    def _scaled(self, column: Column, average: Reported | None) -> Reported | None:
        """In whole shares, however they were filed."""
        eps, profit = column.value(tags.EPS), self.income_to_common(column)
        if not (average and eps and profit):
            return average
        scale = min(_SCALES, key=lambda scale: abs(average.value * scale * eps - profit.value))
        return average._replace(value=average.value * scale)

    def operating_cash_flow(self, column: Column) -> Reported | None:
        return column.first(tags.OPERATING_CASH_FLOW)

    def capital_spending(self, column: Column) -> Reported | None:
        """On plant and equipment, software and intangibles."""
        if not (rows := self._spending(column)):
            return None
        # One amount under two tags is one payment.
        total = sum({abs(row.value) for row in rows}, Decimal(0))
        is_part = (
            any(each > total for each in column.values([tags.OWN_UNKNOWN]))
            or any(each > 3 * total for each in column.values(tags.BOUGHT_TO_LEASE))
            or (rows[0].filed not in self._company.reports_read and self._own_spending > total / 100)
        )
        doubt = "only part of the capital spending can be told" if is_part or rows[0].value < 0 else ""
        return rows[0]._replace(value=total, doubt=doubt)

    def _spending(self, column: Column) -> list[Reported]:
        plant, assets = column.first(self._plant), column.first(self._assets)
        # Beside a larger line for plant, the wider tag is used for something else, such as businesses bought.
        main = max(filter(None, (plant, assets)), key=lambda row: row.value, default=None)
        rows = column.all(self._kinds_of_plant, self._other_assets)
        if main:
            # A smaller amount may be a note's part of the main line, unless the statement shows both.
            rows = [
                main,
                *(row for row in rows if self._company.face.investing_tags or row.value > main.value),
            ]
        is_all_in = plant and assets and assets.value > plant.value
        return rows + column.all(self._intangibles) if rows and not is_all_in else rows


def _lender_s_revenue(column: Column) -> Reported | None:
    """Interest less its cost, plus fees."""
    interest, fees, stated = (
        column.first(tags.NET_INTEREST),
        column.value(tags.FEES),
        column.first(tags.TOTAL_REVENUE),
    )
    if interest is None or fees is None:
        return None
    total = interest._replace(value=interest.value + fees)
    if (
        stated is None
        or is_near(stated.value, total.value, "0.02")
        or stated is column.first(tags.TOTAL_REVENUE[:1])
    ):
        return stated or total
    return stated._replace(doubt="the revenue is not net interest plus fees")


def _revenue_implied(column: Column) -> list[Decimal]:
    """By each profit and the costs that lead to it."""
    sums = (
        (tags.GROSS_PROFIT, tags.COST_OF_REVENUE),
        ((*tags.OPERATING_INCOME, *tags.INCOME_BEFORE_TAX), tags.ALL_COSTS),
    )
    found = [[a + b for a in column.values(profits) for b in column.values(costs)] for profits, costs in sums]
    revenues = column.values(tags.TOTAL_REVENUE, tags.SALES)
    # Of several, the one that comes nearest to a tagged revenue is the statement's own sum.
    return [min(each, key=lambda total: min(abs(total - r) for r in revenues)) for each in found if each]


def _is_whole_revenue(column: Column, sales: Reported) -> bool:
    incomes, costs = column.values(tags.OPERATING_INCOME), column.values(tags.ALL_COSTS, tags.OPERATING_COSTS)
    return any(is_near(sales.value, income + cost) for income in incomes for cost in costs)


def _leads_to_income(column: Column, gross_profit: Reported) -> bool:
    costs, income = column.value(tags.OPERATING_COSTS), column.value(tags.OPERATING_INCOME)
    return costs is not None and income is not None and is_near(gross_profit.value, costs + income)


def _is_whole_cost(column: Column, revenue: Decimal, cost: Decimal) -> bool:
    """It is not if larger costs than it are unaccounted for, as the cost of services is beside that of goods."""
    if sum(column.values(tags.CLAIMS_PAID)) > cost / 20:
        return False
    income = column.value(tags.OPERATING_INCOME, tags.INCOME_BEFORE_TAX)
    return income is None or revenue - income - cost - sum(column.values(tags.OVERHEADS)) <= max(
        cost, revenue / 10
    )


def _profit_by_eps(column: Column, profit: Decimal) -> bool | None:
    """Whether EPS times the shares comes near the profit. Preferred dividends and dilution lie between."""
    eps, averages = column.value(tags.EPS), column.values(tags.AVERAGE_SHARES, tags.BASIC_AVERAGE_SHARES)
    counts = [each * scale for each in averages for scale in _SCALES if each > 0]
    if eps is None or not counts:
        return None
    return any(abs(profit / count - eps) <= max(abs(eps) * Decimal("0.15"), CENT) for count in counts)
