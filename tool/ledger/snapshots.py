"""Starting an account from a day's positions or lots, with whatever history comes before it.

The `opening` rows of a day say what was held at its end. Earlier rows are still played, for their gains, washes
and income, on top of as many older shares of unknown cost as it takes to arrive at the snapshot. Then the snapshot
takes over, so nothing counts twice.
"""

from collections.abc import Callable, Iterator
from datetime import date
from decimal import Decimal

from tool.book.models.account import Count, Exchange, Split, Trade, Transaction, Transfer
from tool.core.figures import cents, money, quantity
from tool.ledger.account_ledger import SAME_COUNT, Ledger, Problem
from tool.ledger.counts import scaled
from tool.ledger.lots import ZERO, Lot, Lots, detached, shares_in, total
from tool.ledger.sales import Sale
from tool.ledger.washes import WINDOW, Washes

Numbered = list[tuple[int, Count]]


def earlier_shares(rows: list[Transaction], snapshots: dict[date, Numbered]) -> dict[str, Decimal]:
    """What must have been held before the first row, found by undoing the rows from the snapshot backwards."""
    needed: dict[str, Decimal] = {}
    touched: set[str] = set()
    covers_all, days = False, sorted(snapshots)
    history = sorted((row for row in rows if row.date <= days[-1]), key=lambda row: row.date)
    for row in reversed(history):
        if days and row.date <= days[-1]:
            counts = [count for _, count in snapshots[days.pop()]]
            if any(count.symbol is None for count in counts):
                covers_all, needed, touched = True, {}, set()
            for symbol in {count.symbol for count in counts if count.symbol}:
                needed[symbol] = sum(
                    (count.shares or ZERO for count in counts if count.symbol == symbol), ZERO
                )
                touched.discard(symbol)
        for symbol, before in _undone(row, needed):
            if covers_all or symbol in needed or (type(row) is Exchange and row.to in needed):
                needed[symbol] = max(ZERO, before)
                touched.add(symbol)
    return {symbol: needed[symbol] for symbol in sorted(touched) if needed[symbol] > SAME_COUNT}


def _undone(row: Transaction, after: dict[str, Decimal]) -> list[tuple[str, Decimal]]:
    if type(row) is Trade or type(row) is Transfer:
        leaves = row.type in ("sell", "transfer_out")
        return [(row.symbol, after.get(row.symbol, ZERO) + (row.shares if leaves else -row.shares))]
    if type(row) is Split:
        if row.shares:
            return [(row.symbol, row.shares)]
        shares = after.get(row.symbol, ZERO)
        return [(row.symbol, scaled(shares, 1 / row.ratio) if row.ratio else shares - (row.added or ZERO))]
    if type(row) is not Exchange:
        return []
    new, old = after.get(row.to, ZERO), after.get(row.symbol or "", ZERO)
    if row.type != "spinoff":
        old = row.shares or (scaled(new, 1 / row.ratio) if row.ratio else new)
    arrived = row.new_shares or (scaled(old, row.ratio) if row.ratio else old)
    return [(row.to, new - arrived), *([(row.symbol, old)] if row.symbol else [])]


def take_over(
    ledger: Ledger, openings: Numbered, washes: Washes, new_purchase: Callable[[], int], sales: list[Sale]
) -> None:
    by_symbol: dict[str, Numbered] = {}
    for index, row in openings:
        if row.symbol:
            by_symbol.setdefault(row.symbol, []).append((index, row))
    whole = [(index, row) for index, row in openings if not row.symbol]
    if cash := [row.amount for _, row in whole if row.amount is not None]:
        ledger.cash_restated[whole[0][1].date] = sum(cash, ZERO) - ledger.cash
        ledger.cash = sum(cash, ZERO)
    index, first = (whole or openings)[0]
    for symbol in [*by_symbol, *(ledger.held.keys() - by_symbol.keys() if whole else ())]:
        lots, numbered = ledger.lots_of(symbol), by_symbol.get(symbol, [])
        rows = [row for _, row in numbered if row.shares]
        if _explains(lots, rows):
            _complete_basis(lots, total(row.basis for row in rows), sales)
        else:
            for lot in list(_replace(lots, rows, new_purchase)):
                washes.bought(lot, from_snapshot=True)
        _count_confirmed(lots)
        ledger.note(symbol, numbered[0][0] if numbered else index, first.date, confirmed=True)


def _explains(lots: Lots, rows: list[Count]) -> bool:
    """Whether history gives the count of a snapshot that has no dates. Its lots then say more than the snapshot."""
    if (
        any(row.acquired for row in rows)
        or abs(lots.shares - sum(row.shares or ZERO for row in rows)) > SAME_COUNT
    ):
        return False
    _round_to(lots, lots.open, sum((row.shares or ZERO for row in rows), ZERO))
    return True


def _round_to(lots: Lots, some: list[Lot], stated: Decimal) -> None:
    """Statements round, and a later sale of the stated count must find every share."""
    if some:
        largest = max(some, key=lambda lot: lot.shares)
        difference = stated - shares_in(some)
        largest.shares += difference
        largest.unused = largest.unused and largest.unused + difference
        lots.refile()


def _complete_basis(lots: Lots, stated: Decimal | None, sales: list[Sale]) -> None:
    """What the broker's total says of the lots whose basis history cannot give."""
    if stated is None:
        return
    unknown = [lot for lot in lots.open if lot.basis is None]
    rest = stated - sum(lot.basis or ZERO for lot in lots.open)
    # A sale of unknown basis may have been a loss that the broker washed into a purchase near it.
    days = {sale.sold for sale in sales if sale.lot.basis is None and sale.lot.holder is lots}
    near = [
        lot for lot in lots.open if lot.acquired and any(abs(lot.acquired - day) <= WINDOW for day in days)
    ]
    if len(unknown) == 1 and rest >= 0 and not any(lot.deferred for lot in lots.open):
        unknown[0].basis = rest
    elif not unknown and rest >= 1:
        for lot in near:
            lot.held_since = None
            lot.basis = (lot.basis or ZERO) + rest if len(near) == 1 else None
    lots.refile()


def _count_confirmed(lots: Lots) -> None:
    for lot in lots.open:
        lot.behind = None


def _replace(lots: Lots, rows: list[Count], new_purchase: Callable[[], int]) -> Iterator[Lot]:
    """Keep the lots that the snapshot confirms and that history knows more about. Yields the new ones."""
    played = {day: lots.bought_on(day) for day in {lot.acquired for lot in lots.open}}
    kept = set()
    for day, same_day in played.items():
        stated = [row for row in rows if row.acquired == day]
        agrees = day and abs(shares_in(same_day) - sum(row.shares or ZERO for row in stated)) <= SAME_COUNT
        knows_more = any(lot.deferred or lot.unused < lot.shares for lot in same_day) or any(
            row.basis is None for row in stated
        )
        if agrees and knows_more and total(lot.basis for lot in same_day) is not None:
            kept.add(day)
            _round_to(lots, same_day, sum((row.shares or ZERO for row in stated), ZERO))
        else:
            detached(lots.take(shares_in(same_day), same_day))
    for row in rows:
        if row.acquired not in kept:
            purchase = (
                played[row.acquired][0].purchase
                if row.acquired and row.acquired in played
                else new_purchase()
            )
            lot = Lot(row.acquired, row.shares or ZERO, row.basis, purchase, row.date)
            # A broker's list of lots has what was paid for ESPP shares, without the wages.
            lot.discount = next((old.discount for old in played.get(row.acquired, ()) if old.discount), None)
            if row.held_since:
                # Only a wash sale sets it apart, so these shares have replaced a loss already.
                lot.held_since, lot.unused = row.held_since, ZERO
            lots.add(lot)
            yield lot


def check_balance(ledger: Ledger, index: int, row: Count) -> None:
    if row.symbol and row.shares is not None:
        held = ledger.lots_of(row.symbol).shares
        agrees = abs(held - row.shares) <= SAME_COUNT
        ledger.note(row.symbol, index, row.date, confirmed=agrees)
        if agrees:
            _count_confirmed(ledger.lots_of(row.symbol))
        key, figures = (
            "shares",
            (f"{quantity(row.shares)} {row.symbol}", quantity(held), quantity(abs(held - row.shares))),
        )
    else:
        stated = row.amount or ZERO
        agrees = cents(stated) == cents(ledger.cash)
        key, figures = "amount", (money(stated), money(ledger.cash), money(abs(ledger.cash - stated)))
    if not agrees:
        message = "the balance is {}, but the transactions give {}, a difference of {}".format(*figures)
        ledger.problems.append(Problem("balance-mismatch", index, key, message))
