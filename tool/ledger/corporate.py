"""What companies do to shares: splits, renames, mergers, spin-offs and returns of capital."""

from collections.abc import Iterator, Mapping
from datetime import date, timedelta
from decimal import Decimal
from fractions import Fraction

from tool.book.models.account import CashRow, Exchange, Split
from tool.core.doubts import Doubt
from tool.core.figures import quantity
from tool.ledger import in_lieu, spinoffs
from tool.ledger.account_ledger import SAME_COUNT, Change, Ledger, Problem
from tool.ledger.counts import scaled
from tool.ledger.lots import DUST, ZERO, Lot, Lots, cast_doubt, detached, shares_in
from tool.ledger.sales import Sale
from tool.ledger.spinoffs import Closes
from tool.ledger.washes import Washes


class CorporateActions:
    """Plays the rows that need another row, another account or a price to be understood."""

    def __init__(self, ledgers: Mapping[str, Ledger], washes: Washes, closes: Closes, through: date) -> None:
        self._ledgers, self._washes, self._closes, self._through = ledgers, washes, closes, through
        self._paid: dict[str, dict[int, tuple[int, CashRow]]] = {}
        # By account and cash row: the sales of its fraction, once the first of the two rows has been played.
        self._fractions: dict[tuple[str, int], list[Sale]] = {}

    def cash(self, ledger: Ledger, index: int, row: CashRow) -> list[Sale]:
        if not row.symbol:
            if row.type == "cash_in_lieu":
                cause = f"the cash in lieu on {row.date} does not say what was sold"
                ledger.doubt(row.date, Doubt(cause, "give that row its `symbol`"), "gains")
            return []
        if row.type != "cash_in_lieu":
            return list(_cash_on_shares(ledger, row, ledger.lots_of(row.symbol)))
        if (index, row) not in self._cash_in_lieu(ledger).values():
            return [_of_unknown_shares(ledger.lots_of(row.symbol), row)]
        return self._when_both_are_played(ledger, index, row, [])

    def after_split(self, ledger: Ledger, index: int, row: Split, held: Decimal) -> list[Sale]:
        lots = ledger.lots_of(row.symbol)
        if index not in self._cash_in_lieu(ledger):
            return []
        lots.average()
        sales = self._sell_fraction(ledger, index, row, held, lots.open)
        lots.refile()
        changes = ledger.changes[row.symbol]
        changes[-1] = changes[-1]._replace(left=lots.shares)
        return sales

    def exchange(self, ledger: Ledger, index: int, row: Exchange) -> list[Sale]:
        if row.type == "spinoff":
            row = spinoffs.completed(ledger, row, self._ledgers.values(), self._closes)
            if row.basis_share is None or not row.symbol:
                ledger.incomplete[index] = spinoffs.undivided(row)
        elif row.amount and self._price(row) is None:
            ledger.incomplete[index] = _unpriced(row)
        if row.symbol is None:
            _of_unknown_parent(ledger, index, row)
            return self._sell_fraction(ledger, index, row, ZERO, [])
        old, new = ledger.lots_of(row.symbol), ledger.lots_of(row.to)
        if row.type == "rename":
            self._washes.rename(row.symbol, row.to)
        if not _has_the_shares(ledger, index, row, old):
            return []
        held = old.shares
        ratio = row.ratio or Fraction(row.new_shares or held) / Fraction(held)
        if row.type == "spinoff":
            arriving = [_spun_off(lot, row) for lot in old.open]
            old.refile()
            # Price sources record a spin-off as a split, and this answers that it gave no new shares of the parent.
            ledger.changes[row.symbol].append(Change(index, row.date, held, ratio=Decimal(1)))
        else:
            arriving = detached(old.take(held))
            ledger.note(row.symbol, index, row.date, -held)
        sales = []
        for lot in arriving:
            if row.amount:
                price = self._price(row)
                worth = (
                    None
                    if price is None
                    else self._value(ledger, index, row, held, price) * lot.shares / held
                )
                sales.append(_cash_in_merger(lot, row, row.amount * lot.shares / held, worth))
            lot.shares, lot.holder = scaled(lot.shares, ratio), new
            # Only under a new name are they still the shares that were bought.
            lot.unused = lot.unused if row.type == "rename" else ZERO
        sales += self._sell_fraction(ledger, index, row, held, arriving)
        arrived = shares_in(arriving)
        for lot in arriving:
            new.add(lot)
            self._washes.bought(lot)
        ledger.cash += row.amount or ZERO
        ledger.note(row.to, index, row.date, arrived)
        return sales

    def _value(self, ledger: Ledger, index: int, row: Exchange, held: Decimal, price: Decimal) -> Decimal:
        """Of a merger's new shares, with any fraction that the broker left out of their count."""
        if row.ratio:
            return scaled(held, row.ratio) * price
        paid = self._cash_in_lieu(ledger).get(index)
        return (row.new_shares or ZERO) * price + (paid[1].amount if paid else ZERO)

    def _price(self, row: Split | Exchange) -> Decimal | None:
        """Of one new share."""
        if type(row) is Exchange and row.price is not None:
            return row.price
        # A split may be dated the evening before its first day.
        symbol, day = (
            (row.to, row.date) if isinstance(row, Exchange) else (row.symbol, row.date + timedelta(1))
        )
        bar = spinoffs.first_close(self._closes, symbol, day)
        return bar.close if bar else None

    def _cash_in_lieu(self, ledger: Ledger) -> dict[int, tuple[int, CashRow]]:
        """By the row that left the fraction."""
        if ledger.name not in self._paid:
            rows, paid = ledger.account.transactions, self._paid.setdefault(ledger.name, {})
            for index, row in enumerate(rows):
                if (
                    type(row) is CashRow
                    and row.type == "cash_in_lieu"
                    and row.symbol
                    and row.date <= self._through
                ):
                    action = in_lieu.action_paid_for(rows, row)
                    if action is not None and rows[action].date <= self._through:
                        paid.setdefault(action, (index, row))
        return self._paid[ledger.name]

    def _sell_fraction(
        self, ledger: Ledger, index: int, row: Split | Exchange, held: Decimal, lots: list[Lot]
    ) -> list[Sale]:
        if not (paid := self._cash_in_lieu(ledger).get(index)):
            return []
        sales = in_lieu.sell_fraction(paid[1], row, held, lots, self._price(row)) if lots else []
        return self._when_both_are_played(ledger, *paid, sales)

    def _when_both_are_played(
        self, ledger: Ledger, index: int, cash: CashRow, sales: list[Sale]
    ) -> list[Sale]:
        key = ledger.name, index
        if key not in self._fractions:
            self._fractions[key] = sales
            return []
        sales += self._fractions.pop(key)
        if ledger.is_taxable:
            self._washes.sold(sales)
        return sales or [_of_unknown_shares(ledger.lots_of(cash.symbol or ""), cash)]

    def doubt_unmatched_cash(self) -> None:
        """Cash in lieu whose split or merger could not be played is a gain all the same."""
        for name, paid in self._paid.items():
            for index, cash in paid.values():
                if (name, index) in self._fractions:
                    self._ledgers[name].doubt(cash.date, in_lieu.unknown_fraction(cash), "gains")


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


def _of_unknown_parent(ledger: Ledger, index: int, row: Exchange) -> None:
    """Nothing is known of the new shares but their count, and any holding may have given up basis to them."""
    child = Lot(None, row.new_shares or ZERO, None, -index - 1, date.min)
    ledger.lots_of(row.to).add(child)
    ledger.note(row.to, index, row.date, child.shares)
    if ledger.is_taxable:
        parents = (lot for lots in spinoffs.possible_parents(ledger, row) for lot in lots.open)
        cast_doubt(spinoffs.undivided(row), (child, *parents))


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


def _spun_off(parent: Lot, row: Exchange) -> Lot:
    """Until it is known how the basis is divided, neither company's is."""
    basis_share = row.basis_share
    if basis_share is None:
        cast_doubt(spinoffs.undivided(row), [parent])
    child = parent.part(parent.shares)
    if basis_share is None or parent.basis is None:
        parent.basis = child.basis = None
    else:
        child.basis, child.deferred = parent.basis * basis_share, parent.deferred * basis_share
        parent.basis -= child.basis
        parent.deferred -= child.deferred
    return child


def _unpriced(row: Exchange) -> Doubt:
    return Doubt(
        f"the gain on the cash for {row.symbol} on {row.date} depends on what the new {row.to} was worth",
        "give the merger row the `price` of one new share",
    )


def _cash_in_merger(lot: Lot, row: Exchange, cash: Decimal, worth: Decimal | None) -> Sale:
    """The gain is taxed up to the cash received, and a loss not at all. The rest of the cash lowers the basis.

    Each lot is judged alone, by what its new shares are `worth` (IRC 356(a)(1), (c) and 358(a); Rev. Rul. 68-23).
    """
    if worth is None:
        cast_doubt(_unpriced(row), [lot])
    sold = lot.part(lot.shares)
    if lot.basis is None or worth is None:
        lot.basis = sold.basis = None
    else:
        gain = max(ZERO, min(cash, worth + cash - lot.basis))
        sold.basis = cash - gain
        lot.basis -= sold.basis
    sold.shares = ZERO
    return Sale(sold, row.date, cash, "cash in a merger")


def _of_unknown_shares(lots: Lots, row: CashRow) -> Sale:
    unknown = Lot(None, ZERO, None, 0, row.date)
    unknown.holder = lots
    if row.type == "cash_in_lieu":
        unknown.doubt = in_lieu.unknown_fraction(row)
    return Sale(unknown, row.date, row.amount, row.type.replace("_", " "))


def _cash_on_shares(ledger: Ledger, row: CashRow, lots: Lots) -> Iterator[Sale]:
    """The effect on lots of a cash row that names a symbol."""
    if row.type == "return_of_capital" and lots.shares < DUST:
        yield _of_unknown_shares(lots, row)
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
