"""The face of a report's statements: the lines that they show, as against the figures that only the notes give."""

import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from decimal import Decimal
from typing import NamedTuple

from tool.sources.sec import tags
from tool.sources.sec.company import Face, Line
from tool.sources.sec.inline import Inline, Row, Tagged

_PLANT = re.compile(
    r"(?i)(capital|construction) (expenditure|spending|addition)|additions to .*(propert|plant|equipment)"
    r"|property,? (plant|and equipment)|fixed assets"
)
_INTANGIBLES = re.compile(
    r"(?i)(capitaliz|purchase|addition|expenditure|develop).*software|software.*(capitaliz|development)"
    r"|^(purchases?|acquisitions?) of (other )?intangible"
)
_NOT_SPENDING = re.compile(
    r"(?i)^(proceeds|sales?|dispos|total|other|(net )?(change|increase|decrease))|proceeds from|business|reimburs"
    r"|incentive|cash acquired|payable"
)
_OTHER_INVESTING = re.compile(
    r"(?i)acquisition|divest|securities|maturit|\bloans?\b|receivable|derivative|hedg|settle|collect|deposit|advance"
    r"|(of|in) .*investments|distribution|contribution|equity|\bfunds?\b|\bnotes\b|trust|\bcash\b|grant|licen"
)
_COST = re.compile(r"(?i)costs? of (?!.*(debt|financ|capital))")
# No subtotal of a balance sheet has more lines.
_MOST_PARTS = 100


class _Shown(NamedTuple):
    """A row's figure for the report's own day."""

    table: int
    label: str
    figure: Tagged

    def is_total(self, names: Sequence[str]) -> bool:
        return self.figure.tag in names and not self.figure.setting.members


def read_face(report: Inline, end: date, currency: str) -> Face:
    balances = [
        _Shown(number, row.label, figure)
        for number, table in enumerate(report.tables)
        for row in table
        if (figure := _balance_in(row, end, currency))
    ]
    assets, claims = _balance_sheet(balances)
    income = next((table for table in report.tables if _is_income_statement(_tags_in(table))), [])
    return Face(
        _lines(assets, tags.CURRENT_ASSETS),
        _lines(claims, tags.CURRENT_LIABILITIES),
        _tags_in(income),
        # The tags that mean different things at different companies count only by their label.
        _tags_in(
            row
            for row in _investing_rows(report)
            if _kind_of_spending(row.label) or _tags_in([row]).isdisjoint(tags.OTHER_ASSETS_BOUGHT)
        ),
        _tags_in(row for row in income if _COST.match(row.label)),
    )


def own_spending(report: Inline) -> Iterator[Tagged]:
    """Investing lines under the company's own tags, added up by what their labels say that they bought."""
    sums: dict[Tagged, Decimal] = {}
    for row in _investing_rows(report):
        tag = _kind_of_spending(row.label)
        for each in row.figures:
            if tag and ":" in each.tag and not each.setting.members:
                key = each._replace(tag=tag, value=Decimal(0))
                sums[key] = sums.get(key, Decimal(0)) + abs(each.value)
    return (key._replace(value=value) for key, value in sums.items())


def _kind_of_spending(label: str) -> str | None:
    if _NOT_SPENDING.search(label):
        return None
    if _PLANT.search(label):
        return tags.OWN_PLANT
    if _INTANGIBLES.search(label):
        return tags.OWN_INTANGIBLES
    return None if _OTHER_INVESTING.search(label) else tags.OWN_UNKNOWN


def _balance_in(row: Row, end: date, currency: str) -> Tagged | None:
    """Where the columns are the businesses and their total, the total."""
    figures = (each for each in row.figures if each.setting.period == (None, end) and each.unit == currency)
    return min(figures, key=lambda each: len(each.setting.members), default=None)


def _balance_sheet(rows: list[_Shown]) -> tuple[list[_Shown], list[_Shown]]:
    """The assets, and the claims on them. It may run over two tables, and a summary of it may come first."""
    found: list[tuple[list[_Shown], list[_Shown]]] = []
    total = None
    for index, row in enumerate(rows):
        if row.is_total(tags.ASSETS):
            total = index
        elif row.is_total(tags.ALL_CLAIMS) and total is not None and row.table - rows[total].table <= 2:
            assets = [each for each in rows[:total] if each.table == rows[total].table]
            found.append((assets, rows[total + 1 : index]))
    assets, claims = max(found, key=lambda sides: sum(map(len, sides)), default=([], []))
    return (assets, claims) if assets and claims else ([], [])


def _lines(rows: list[_Shown], current_total: Sequence[str]) -> tuple[Line, ...]:
    """Each subtotal holds the lines that add up to it."""
    lines: list[Line] = []
    for row in rows:
        is_deducted = row.label.lower().startswith("less")
        value = -abs(row.figure.value) if is_deducted else row.figure.value
        is_current = row.is_total(current_total)
        first = _first_part(lines, value, is_total=is_current or row.label.lower().startswith("total"))
        if first is None and is_current:
            # Its lines do not add up, so they are those since the last subtotal.
            first = next((index for index in range(len(lines), 0, -1) if _is_main(lines[index - 1])), 0)
        parts = () if first is None else tuple(lines[first:])
        lines[len(lines) - len(parts) :] = [Line(row.label[:160], row.figure.tag, value, parts, is_current)]
    return tuple(lines)


def _is_main(line: Line) -> bool:
    return "Noncurrent" in line.tag and bool(line.parts)


def _first_part(lines: list[Line], total: Decimal, *, is_total: bool) -> int | None:
    """A line that equals the one before is its total only if it says so."""
    running, counted = Decimal(0), 0
    # Each line is rounded on its own.
    slack = abs(total) / 5000 if is_total else 0
    for index in reversed(range(len(lines))[-_MOST_PARTS:]):
        running, counted = running + lines[index].value, counted + bool(lines[index].value)
        if total and abs(running - total) <= slack and (is_total or counted > 1):
            return index
    return None


def _tags_in(rows: Iterable[Row]) -> frozenset[str]:
    return frozenset(each.tag for row in rows for each in row.figures)


def _is_income_statement(shown: frozenset[str]) -> bool:
    kinds = (
        (*tags.TOTAL_REVENUE, *tags.SALES, *tags.FEES),
        (*tags.NET_INCOME, *tags.INCOME_WITH_MINORITIES),
        tags.INCOME_TAX,
    )
    return not any(shown.isdisjoint(kind) for kind in kinds)


def _investing_rows(report: Inline) -> list[Row]:
    rows: list[Row] | None = None
    for row in (row for table in report.tables for row in table):
        whole = {each.tag for each in row.figures if not each.setting.members}
        if not whole.isdisjoint(tags.OPERATING_CASH_FLOW):
            rows = []
        elif rows and not whole.isdisjoint(tags.INVESTING_CASH_FLOW):
            return rows
        elif rows is not None and row.figures:
            rows.append(row)
    return []
