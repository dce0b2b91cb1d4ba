"""What the ledger does differently for plan funds, bills, CDs and bonds.

A Treasury bill's discount is interest in the year that it matures. Sold earlier, the gain is interest up to the
discount times the days held over the days from purchase to maturity; the rest, or a loss, is short-term (IRC 1271(a)(3)
and 454(b); Publication 550, "Short-term government obligations"). $10,000 bought for $9,800 with 100 days to run, and
sold after 60 for $9,950, gives $120 of interest and a gain of $30.
"""

from datetime import date
from decimal import Decimal

from tool.book.models.account import CashRow, Count, Trade
from tool.core.doubts import Doubt
from tool.core.figures import cents
from tool.core.names import some_of
from tool.core.unquoted import Unquoted, unquoted
from tool.ledger.account_ledger import Ledger
from tool.ledger.lots import ZERO, Lot
from tool.ledger.sales import Sale, term_on

_LONG_WEEKEND = 4
# The notes of an Interactive Brokers import.
FOREIGN_CASH, CURRENCY_TRADE = "cash (in ", "currency trade "
_FROM_1099 = "take its gain and interest from your Form 1099"
_IMPORT_POSITIONS = "import the account's positions with --opening"


def maturity(ledger: Ledger, symbol: str) -> date | None:
    rows = (ledger.account.transactions[change.row] for change in ledger.changes.get(symbol, ()))
    stated = (row.matures for row in rows if isinstance(row, Trade | Count) and row.symbol == symbol)
    return next(filter(None, stated), None)


def sales_of(ledger: Ledger, index: int, row: Trade, sold: list[Lot]) -> list[Sale]:
    """Book the discount that was earned, and return what is left for Form 8949."""
    kind, sales = unquoted(row.symbol), []
    is_at_par = cents(row.net_amount) == cents(row.shares)
    matures = row.matures or maturity(ledger, row.symbol) or (row.date if is_at_par else None)
    for lot in sold:
        proceeds = row.net_amount * lot.shares / row.shares
        if kind in (Unquoted.BILL, Unquoted.CD) and lot.basis is not None:
            if interest := _discount_earned(lot, lot.basis, proceeds, row.date, matures):
                ledger.discounts.append((row.date, row.symbol, interest))
                lot.basis += interest
            is_multi_year = kind is Unquoted.CD and term_on(lot.acquired, matures or row.date) != "short"
            if interest and is_multi_year and ledger.is_taxable:
                cause = f"{row.symbol} ran for over a year, so its discount may have been taxed year by year"
                ledger.doubt(row.date, Doubt(cause, _FROM_1099), "income")
        sale = Sale(lot, row.date, proceeds, row=index)
        if sale.gain is not None and not cents(sale.gain) and kind is not Unquoted.PLAN:
            continue
        if ledger.is_taxable and (doubt := _doubt_of(ledger.name, sale, kind, matures)):
            sale.doubt = doubt
            if kind is not Unquoted.PLAN:
                ledger.doubt(row.date, doubt, "income")
        sales.append(sale)
    return sales if ledger.is_taxable else []


def _discount_earned(lot: Lot, basis: Decimal, proceeds: Decimal, day: date, matures: date | None) -> Decimal:
    discount = lot.shares - basis
    if matures is None or (day < matures and lot.acquired is None):
        return ZERO
    # Interactive Brokers dates a redemption the evening before. Only a redemption pays the whole face value.
    is_redeemed = cents(proceeds) == cents(lot.shares) and (matures - day).days <= _LONG_WEEKEND
    if lot.acquired and day < matures and not is_redeemed:
        discount = discount * (day - lot.acquired).days / (matures - lot.acquired).days
    return cents(max(ZERO, min(discount, proceeds - basis)))


def _doubt_of(account: str, sale: Sale, kind: Unquoted | None, matures: date | None) -> Doubt | None:
    what = f"{sale.symbol}, which left {account} on {sale.sold},"
    if sale.lot.basis is None:
        return Doubt(f"the cost of {what} is not known", "import the history that has its purchase")
    if kind is Unquoted.PLAN:
        return Doubt(f"{what} has no ticker, so a wash may be missed", "give its rows the fund's ticker")
    if kind is not Unquoted.BILL:
        return Doubt(f"the discount, premium and accrued interest of {what} are not worked out", _FROM_1099)
    if matures is None or sale.lot.acquired is None:
        cause = f"the gain on {what} cannot be divided into interest and capital gain"
        return Doubt(cause, "give its purchase a date and `matures`")
    return None


def doubt_what_is_unseen(ledger: Ledger, through: date) -> None:
    """Holdings that the portfolio's value may lack."""
    rows = ledger.account.transactions
    if ledger.account.is_closed_on(through):
        return
    unread = [
        row
        for row in rows
        if type(row) is CashRow and row.type in ("bond", "other_asset") and row.date <= through
        # A positions file lists these though they hold nothing.
        if not row.note.startswith(("no shares", "futures "))
    ]
    funds = [symbol for symbol in ledger.changes if unquoted(symbol) is Unquoted.PLAN]
    if not unread and not funds:
        return
    counts = [row for row in rows if type(row) is Count]
    starts = (row.date for row in counts if row.type == "opening" and not row.symbol and row.date <= through)
    start = max(starts, default=date.min)
    # A statement of the cash has a row for each other currency that is left.
    stated = (row.date for row in counts if not row.symbol and row.amount is not None and row.date <= through)
    counted = max(stated, default=date.min)
    unread = [
        row
        for row in unread
        if row.date >= start
        and not (row.note.startswith(CURRENCY_TRADE) and row.date <= counted)
        and not (row.note.startswith(FOREIGN_CASH) and row.date < counted)
    ]
    if unread:
        names = some_of(dict.fromkeys(row.note or row.type.replace("_", " ") for row in unread), 3)
        cause = f"{ledger.name} may hold what is not valued ({names})"
        remedy = f"import those days again, enter it as a -BOND or -PLAN holding, or {_IMPORT_POSITIONS}"
        if all(row.note.startswith((CURRENCY_TRADE, FOREIGN_CASH)) for row in unread):
            remedy = "once it has only dollars, import a statement with its Cash Report"
        ledger.doubt(unread[-1].date, Doubt(cause, remedy), "shares")
    if any(row.symbol for row in counts):
        return
    # A plan's download seldom goes back to the first payday. Rows typed by hand are the investor's word.
    doubt = Doubt(
        f"{ledger.name} counts only the units bought in the days that were imported",
        "import the plan's positions, or add a `balance` row for each fund",
    )
    for symbol in funds:
        if rows[ledger.changes[symbol][0].row].id:
            ledger.doubt(through, doubt, "shares", symbol=symbol)
