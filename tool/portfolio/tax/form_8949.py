"""The rows of Form 8949, by its instructions for columns (f) and (g).

Proceeds are those of the broker's report, and so is a basis that the IRS was given. Column (g) then corrects them:
code B for the basis, E for fees, W for a wash, and T for the term. A basis that the IRS was not given is corrected in
column (e) itself. Shares that vested at $5,000, sold for $5,200 and were reported with a basis of 0 are, in box A,
5,200, 0, B, -5,000 and 200; in box B they are 5,200, 5,000, B, 0 and 200.
"""

import csv
import io
from collections.abc import Callable, Iterable, Iterator
from datetime import date
from decimal import Decimal
from typing import NamedTuple

from tool.book.models.account import Realized
from tool.core.doubts import Doubt
from tool.core.figures import cents, cents_or_none, plain, rounded
from tool.core.text import spreadsheet_text
from tool.ledger.differences import Compared, Differences, ours, theirs
from tool.ledger.lots import ZERO
from tool.ledger.sales import Sale, joined

_COLUMNS = (
    *(
        "Description",
        "Date acquired",
        "Date sold",
        "Proceeds",
        "Cost basis",
        "Code",
        "Adjustment",
        "Gain or loss",
    ),
    *("Part", "Account", "Box", "Note"),
)
_PARTS = {"short": "I", "long": "II", None: ""}
_BOXES: dict[tuple[str | None, bool | None], str] = {
    ("short", True): "A",
    ("short", False): "B",
    ("long", True): "D",
    ("long", False): "E",
}
# Brokers report the basis of stock bought from 2011, and of funds from 2012 (IRC 6045(g)(3)(C)).
_STOCKS_COVERED, _FUNDS_COVERED = 2011, 2012
_ASSUMED = "box assumed from the purchase date"
_FORESEEN = f"no report gives the broker's basis; {_ASSUMED}"


class _Line(NamedTuple):
    description: str
    acquired: set[date | None]
    sold: date
    account: str
    term: str | None
    covered: bool | None
    proceeds: Decimal | None
    basis: Decimal | None
    codes: str = ""
    adjustment: Decimal = ZERO
    note: str = ""
    is_inherited: bool = False

    def cells(self) -> list[str]:
        gain = (
            None
            if self.proceeds is None or self.basis is None
            else self.proceeds - self.basis + self.adjustment
        )
        acquired = "VARIOUS" if len(self.acquired) > 1 else _day(next(iter(self.acquired)))
        adjustment = cents(self.adjustment) if self.codes else None
        figures = (self.proceeds, self.basis, "".join(sorted(self.codes)), adjustment, gain)
        return [
            self.description,
            "INHERITED" if self.is_inherited else acquired,
            _day(self.sold),
            *("" if each is None else str(each) for each in figures),
            _PARTS[self.term],
            spreadsheet_text(self.account),
            _BOXES.get((self.term, self.covered), ""),
            spreadsheet_text(self.note),
        ]


def form_8949(
    sales: list[Sale],
    compared: list[Compared],
    differences: Differences,
    doubt_of: Callable[[Sale], Doubt | None],
) -> str:
    """Short-term rows first. What is not known is blank."""
    in_report = {sale for each in compared for sale in each.pair.sales}
    unlisted = [sale for sale in sales if sale not in in_report and not sale.is_of_money_fund]
    foreseen = list(differences.foreseen([sale for sale in unlisted if _assumed_covered(sale)]))
    corrected = {sale for each in foreseen for sale in each.pair.sales}
    own = joined(sale for sale in unlisted if sale not in corrected)
    lines = [line for sale in own for line in _finished(_unreported(sale, doubt_of(sale)), [sale])]
    lines += [
        line._replace(note=f"{line.note}; {_FORESEEN}")
        for each in foreseen
        for line in _reported(each, doubt_of)
    ]
    for each in compared:
        is_inherited = bool(each.pair.sales) and all(sale.lot.is_inherited for sale in each.pair.sales)
        lines += [line._replace(is_inherited=is_inherited) for line in _reported(each, doubt_of)]
    lines.sort(key=lambda line: (_PARTS[line.term] or "~", line.sold))
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([_COLUMNS, *(line.cells() for line in lines)])
    return text.getvalue()


def _unreported(sale: Sale, doubt: Doubt | None) -> _Line:
    lot, washed = sale.lot, cents(sale.disallowed)
    symbol = lot.holder.symbol
    covered = _assumed_covered(sale)
    note = "" if covered is None else _ASSUMED
    return _Line(
        f"{sale.what} on {symbol}" if sale.what else lot.holder.describe(lot.shares),
        {lot.acquired},
        sale.sold,
        lot.holder.account,
        sale.term,
        covered,
        cents(sale.proceeds),
        cents_or_none(lot.basis),
        "W" if washed else "",
        washed,
        f"in doubt: {doubt.cause}" if doubt else note,
    )


def _reported(compared: Compared, doubt_of: Callable[[Sale], Doubt | None]) -> Iterator[_Line]:
    pair, reasons = compared
    if all(sale.is_of_money_fund for sale in pair.sales) and "missing" not in reasons:
        return
    doubt = compared.doubt or next(filter(None, map(doubt_of, pair.sales)), None)
    note = f"in doubt: {doubt.cause}" if doubt else "; ".join(reasons.values())
    by_term: dict[str | None, list[Sale]] = {}
    for sale in pair.sales:
        by_term.setdefault(sale.term, []).append(sale)
    # Only a difference that is explained corrects the broker.
    if compared.doubt or (not reasons.keys() - {"rounding", "lots"} and len(by_term) == 1):
        lines = [_as_reported(row, compared, note) for row in pair.rows]
        yield from lines[:-1]
        yield from _finished(lines[-1], [] if compared.doubt else pair.sales)
        return
    for term, sales in by_term.items():
        yield from _finished(_corrected(compared, sales, term, note), sales)


def _as_reported(row: Realized, compared: Compared, note: str) -> _Line:
    """What the report leaves blank is ours, if it is of this row alone."""
    pair = compared.pair
    own = pair.sales if len(pair.rows) == 1 else []
    our = ours(own)
    acquired = {sale.lot.acquired for sale in own} if own and not row.acquired else {row.acquired}
    terms = ours(pair.sales).terms
    return _Line(
        f"{plain(rounded(row.shares, 9))} sh {row.symbol}",
        acquired,
        row.date,
        pair.account,
        row.term or (next(iter(terms)) if len(terms) == 1 else None),
        _covered([row], acquired),
        cents_or_none(our.proceeds if row.proceeds is None and own else row.proceeds),
        cents_or_none(row.basis),
        "W" if row.disallowed else "",
        row.disallowed,
        note,
    )


def _corrected(compared: Compared, sales: list[Sale], term: str | None, note: str) -> _Line:
    """`sales` are those of one term, which take their part of the broker's figures."""
    pair, our = compared.pair, ours(sales)
    their, all_shares = theirs(pair.rows), ours(pair.sales).shares
    part = our.shares / all_shares if all_shares else 1
    acquired = {sale.lot.acquired for sale in sales}
    covered = _covered(pair.rows, acquired)
    proceeds, basis = cents(our.proceeds or ZERO), cents_or_none(our.basis)
    codes, adjustment = "", cents(our.disallowed)
    if adjustment or their.disallowed:
        codes += "W"
    if their.terms and term and term not in their.terms:
        codes += "T"
    if their.proceeds is not None:
        shown = cents(their.proceeds * part)
        if "fees" in compared.reasons:
            codes, adjustment = codes + "E", adjustment + proceeds - shown
        proceeds = shown
    if their.basis is not None and basis is not None:
        shown = cents(their.basis * part)
        if abs(shown - basis) <= pair.tolerance:
            basis = shown
        elif covered is False:
            codes += "B"
        else:
            codes, adjustment, basis = codes + "B", adjustment + shown - basis, shown
    description = sales[0].lot.holder.describe(our.shares or their.shares)
    return _Line(
        description,
        acquired,
        pair.sold,
        pair.account,
        term,
        covered,
        proceeds,
        basis,
        codes,
        adjustment,
        note,
    )


def _finished(line: _Line, sales: list[Sale]) -> Iterator[_Line]:
    """Mark inherited shares, and move to Part II the part of a loss that a fund's distributions make long-term."""
    if sales and all(sale.lot.is_inherited for sale in sales):
        line = line._replace(is_inherited=True)
    recast = cents(sum((sale.recast_loss for sale in sales), ZERO))
    if not recast or line.basis is None:
        yield line
        return
    if "B" in line.codes or any(sale.reported for sale in sales):
        yield line._replace(codes=line.codes + "O", adjustment=line.adjustment + recast)
    else:
        yield line._replace(basis=line.basis - recast)
    description = f"{line.description}, loss made long-term by distributions"
    yield _Line(description, line.acquired, line.sold, line.account, "long", None, cents(ZERO), recast)


def _assumed_covered(sale: Sale) -> bool | None:
    return None if sale.what or sale.lot.is_inherited else _covered_by_law([sale.lot.acquired])


def _covered(rows: list[Realized], acquired: Iterable[date | None]) -> bool | None:
    if stated := {row.covered for row in rows} - {None}:
        return stated.pop() if len(stated) == 1 else None
    return False if any(row.basis is None for row in rows) else _covered_by_law(acquired)


def _covered_by_law(acquired: Iterable[date | None]) -> bool | None:
    years = [day.year if day else _STOCKS_COVERED for day in acquired]
    if min(years) >= _FUNDS_COVERED:
        return True
    return False if max(years) < _STOCKS_COVERED else None


def _day(day: date | None) -> str:
    return f"{day:%m/%d/%Y}" if day else ""
