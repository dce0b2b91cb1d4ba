"""What companies do to shares: splits, renames, mergers, spin-offs and returns of capital."""

from collections.abc import Iterator
from datetime import date
from decimal import Decimal
from fractions import Fraction

from tool.book.models.account import CashRow, Exchange, Split
from tool.core.figures import quantity
from tool.ledger.account_ledger import SAME_COUNT, Change, Ledger, Problem
from tool.ledger.lots import DUST, ZERO, Lot, Lots, detached
from tool.ledger.sales import Sale
from tool.ledger.washes import Washes


def scaled(number: Decimal, ratio: Fraction) -> Decimal:
    return number * ratio.numerator / ratio.denominator


def split(ledger: Ledger, index: int, row: Split) -> Decimal | None:
    """Each lot keeps its basis and dates. Returns the ratio, unless the row could not be applied."""
    lots, changes = ledger.lots_of(row.symbol), ledger.changes[row.symbol]
    if row.ratio and changes and changes[-1].date == row.date and changes[-1].ratio not in (None, 1):
        message = f"the split of {row.symbol} on {row.date} is listed twice; keep one row"
        ledger.problems.append(Problem("repeated-split", index, "date", message))
        return None
    if row.shares and not _has_the_shares(ledger, index, row, lots):
        return None
    ratio = row.ratio
    if ratio is None:
        added = row.added or ZERO
        if not lots.open or lots.shares + added <= 0:
            ledger.problems.append(
                ledger.shortfall(index, row.symbol, -added if added < 0 < lots.shares else None)
            )
            return None
        ratio = Fraction(lots.shares + added) / Fraction(lots.shares)
    for lot in lots.open:
        lot.shares, lot.unused = scaled(lot.shares, ratio), scaled(lot.unused, ratio)
    lots.refile()
    factor = scaled(Decimal(1), ratio)
    changes.append(Change(index, row.date, lots.shares, ratio=factor, confirmed=row.ratio is None))
    return factor


def exchange(ledger: Ledger, index: int, row: Exchange, washes: Washes) -> Iterator[Sale]:
    if row.symbol is None:
        # A broker's spin-off row names no parent, so nothing is known of the new shares but their count.
        shares = row.new_shares or ZERO
        ledger.lots_of(row.to).add(Lot(None, shares, None, -index - 1, date.min))
        ledger.note(row.to, index, row.date, shares)
        return
    old = ledger.lots_of(row.symbol)
    if row.type == "rename":
        washes.rename(row.symbol, row.to)
    if not _has_the_shares(ledger, index, row, old):
        return
    held = old.shares
    ratio = row.ratio or Fraction(row.new_shares or held) / Fraction(held)
    if row.type == "spinoff":
        arriving = [_spun_off(lot, row.basis_share) for lot in old.open]
        old.refile()
        # Price sources record a spin-off as a split, and this answers that it gave no new shares of the parent.
        ledger.changes[row.symbol].append(Change(index, row.date, held, ratio=Decimal(1)))
    else:
        arriving = detached(old.take(held))
        ledger.note(row.symbol, index, row.date, -held)
    for lot in arriving:
        if row.amount:
            yield _cash_in_merger(lot, row, row.amount * lot.shares / held, scaled(lot.shares, ratio))
        lot.shares = scaled(lot.shares, ratio)
        # Only under a new name are they still the shares that were bought.
        lot.unused = lot.unused if row.type == "rename" else ZERO
        ledger.lots_of(row.to).add(lot)
        washes.bought(lot)
    ledger.cash += row.amount or ZERO
    ledger.note(row.to, index, row.date, scaled(held, ratio))


def _has_the_shares(ledger: Ledger, index: int, row: Exchange | Split, lots: Lots) -> bool:
    if row.shares and row.shares - lots.shares > SAME_COUNT:
        ledger.problems.append(ledger.shortfall(index, lots.symbol, row.shares))
    elif row.shares and lots.shares - row.shares > SAME_COUNT:
        held = quantity(lots.shares)
        message = f"this {row.type} is of {quantity(row.shares)} {lots.symbol}, but the account holds {held}"
        ledger.problems.append(Problem("balance-mismatch", index, "shares", message))
    # With nothing held, a rename still tells what would wash an earlier loss.
    elif not lots.open and not (row.type == "rename" and ledger.changes.get(lots.symbol)):
        ledger.problems.append(ledger.shortfall(index, lots.symbol, None))
    return bool(lots.open)


def _spun_off(parent: Lot, basis_share: Decimal | None) -> Lot:
    """Until the issuer's percentage is given, neither company's basis is known."""
    child = parent.part(parent.shares)
    if basis_share is None or parent.basis is None:
        parent.basis = child.basis = None
    else:
        child.basis, child.deferred = parent.basis * basis_share, parent.deferred * basis_share
        parent.basis -= child.basis
        parent.deferred -= child.deferred
    return child


def _cash_in_merger(lot: Lot, row: Exchange, cash: Decimal, new_shares: Decimal) -> Sale:
    """The gain is taxed up to the cash received, and a loss not at all. The rest of the cash lowers the basis."""
    sold = lot.part(lot.shares)
    if lot.basis is None or row.price is None:
        lot.basis = sold.basis = None
    else:
        gain = max(ZERO, min(cash, new_shares * row.price + cash - lot.basis))
        sold.basis = cash - gain
        lot.basis -= sold.basis
    sold.shares = ZERO
    return Sale(sold, row.date, cash, "cash in a merger")


def cash_on_shares(ledger: Ledger, row: CashRow, lots: Lots) -> Iterator[Sale]:
    """The effect on lots of a cash row that names a symbol."""
    if row.type == "cash_in_lieu" or (row.type == "return_of_capital" and lots.shares < DUST):
        # The row does not say which fraction of which lot was paid for.
        unknown = Lot(None, ZERO, None, 0, row.date)
        unknown.holder = lots
        yield Sale(unknown, row.date, row.amount, row.type.replace("_", " "))
    elif row.type == "return_of_capital":
        lots.average()
        for lot in lots.open:
            paid = row.amount * lot.shares / lots.shares
            if lot.basis is not None and paid > lot.basis:
                excess = lot.part(lot.shares)
                excess.shares = excess.basis = ZERO
                yield Sale(excess, row.date, paid - lot.basis, "return of capital over basis")
            lot.basis = None if lot.basis is None else max(ZERO, lot.basis - paid)
        lots.refile()
    elif row.kind == "long_term_gain" and ledger.is_taxable:
        for lot in lots.open:
            lot.distributions += row.amount * lot.shares / lots.shares
