"""Starting an account from a day's positions or lots, with whatever history comes before it.

The `opening` rows of a day say what was held at its end. Earlier rows are still played, for their gains, washes
and income, on top of as many older shares of unknown cost as it takes to arrive at the snapshot. Then the snapshot
takes over, so nothing counts twice.
"""

from collections.abc import Callable, Iterator
from datetime import date, timedelta
from decimal import Decimal

from tool.book.models.account import Count, Exchange, Split, Trade, Transaction, Transfer
from tool.core.figures import cents, money, quantity
from tool.core.unquoted import unquoted
from tool.ledger.account_ledger import SAME_COUNT, Ledger, Problem
from tool.ledger.counts import scaled
from tool.ledger.gifts import keep_origin
from tool.ledger.lot_choices import Shares
from tool.ledger.lots import ZERO, Lot, Lots, detached, shares_in, total
from tool.ledger.market_splits import MarketSplit
from tool.ledger.reconcile import Reconciler
from tool.ledger.reported_sales import reported_earlier
from tool.ledger.sales import Sale
from tool.ledger.stated_basis import may_hold_a_wash, restate
from tool.ledger.washes import Washes

Numbered = list[tuple[int, Count]]


def held_before(
    rows: list[Transaction], openings: dict[date, Numbered], first_day: date, last: date | None
) -> dict[str, Decimal]:
    """The shares from before the first row. A snapshot of a symbol says more than the fewest that its sales need."""
    counted = {row.symbol for numbered in openings.values() for _, row in numbered}
    found = {}
    if None not in counted:
        if last:
            # As if the account had then been found empty, which takes the fewest earlier shares.
            found = earlier_shares(rows, {last: [(0, Count.model_construct(type="opening"))]})
        for symbol, shares in reported_earlier(rows, first_day):
            found[symbol] = max(shares, found.get(symbol, ZERO))
    found = {symbol: shares for symbol, shares in found.items() if symbol not in counted}
    return found | (earlier_shares(rows, openings) if openings else {})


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


def finds_older_shares(
    ledger: Ledger, index: int, row: Split, market: MarketSplit, new_purchase: Callable[[], int]
) -> bool:
    """The shares that a split added tell how many were held. True if that is all that can be done with it."""
    lots, added = ledger.lots_of(row.symbol), row.added or ZERO
    older, is_done = ZERO, False
    if market.price_ratio and market.price_ratio > 1:
        older = round(added / (market.price_ratio - 1) - lots.shares, 2)
    elif not lots.open and row.date <= (ledger.account.earlier_shares_through or date.min):
        older, is_done = added, True
    if older >= 1 or is_done:
        lots.add(Lot(None, older, None, new_purchase(), date.min))
        ledger.note(row.symbol, index, row.date - timedelta(not is_done), older)
    return is_done


def take_over(
    reconciler: Reconciler, openings: Numbered, washes: Washes, new_purchase: Callable[[], int]
) -> None:
    ledger = reconciler.ledger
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
        _adopt(reconciler, lots, rows, washes, new_purchase)
        _count_confirmed(lots)
        ledger.note(symbol, numbered[0][0] if numbered else index, first.date, confirmed=True)


def check_basis(reconciler: Reconciler, row: Count, washes: Washes, new_purchase: Callable[[], int]) -> None:
    """A balance whose count agrees also tells the basis, and perhaps the lots."""
    if row.symbol and row.shares and not unquoted(row.symbol) and (row.lots or row.basis is not None):
        lots = reconciler.ledger.lots_of(row.symbol)
        rows = [row.model_copy(update=dict(lot)) for lot in row.lots] or [row]
        if abs(lots.shares - row.shares) <= SAME_COUNT:
            _adopt(reconciler, lots, rows, washes, new_purchase)
        elif row.lots and not reconciler.ledger.changes[row.symbol][-1].confirmed:
            reconciler.doubt_lots(lots, row.date)


def _adopt(
    reconciler: Reconciler, lots: Lots, rows: list[Count], washes: Washes, new_purchase: Callable[[], int]
) -> None:
    """Where history gives the count of a snapshot that has no dates, its lots say more than the snapshot."""
    shares = sum((row.shares or ZERO for row in rows), ZERO)
    agrees = abs(lots.shares - shares) <= SAME_COUNT
    lots.average()
    if agrees and not any(row.acquired for row in rows):
        if rows and rows[0].type == "opening":
            _round_to(lots, lots.open, shares)
        if rows and (stated := total(row.basis for row in rows)) is not None:
            reconciler.check_total(lots, stated, rows[0].date)
            _complete_basis(lots, stated, reconciler.sales)
        return
    if agrees:
        left = [
            Shares(row.acquired, row.shares, row.basis and row.basis / row.shares)
            for row in rows
            if row.shares
        ]
        reconciler.check_lots(lots, left, rows[0].date)
    else:
        reconciler.start_again(lots.symbol)
    for lot in list(_replace(reconciler, lots, rows, new_purchase)):
        washes.bought(lot, from_snapshot=True)


def _round_to(lots: Lots, some: list[Lot], stated: Decimal) -> None:
    """Statements round, and a later sale of the stated count must find every share."""
    if some:
        largest = max(some, key=lambda lot: lot.shares)
        difference = stated - shares_in(some)
        largest.shares += difference
        largest.unused = largest.unused and largest.unused + difference
        lots.refile()


def _complete_basis(lots: Lots, stated: Decimal, sales: list[Sale]) -> None:
    """What the broker's total says of the lots whose basis history cannot give."""
    unknown = [lot for lot in lots.open if lot.basis is None]
    rest = stated - sum(lot.basis or ZERO for lot in lots.open)
    if not unknown and rest < 1:
        return
    if len(unknown) == 1 and rest >= 0 and not any(lot.deferred for lot in lots.open):
        unknown[0].basis, unknown[0].doubt = rest, None
    elif not unknown and rest >= 1:
        near = may_hold_a_wash(lots, sales)
        for lot in near:
            lot.held_since = None
            lot.basis = (lot.basis or ZERO) + rest if len(near) == 1 else None
    lots.refile()


def _count_confirmed(lots: Lots) -> None:
    for lot in lots.open:
        lot.behind = None


def _replace(
    reconciler: Reconciler, lots: Lots, rows: list[Count], new_purchase: Callable[[], int]
) -> Iterator[Lot]:
    """Keep the lots that the snapshot confirms, at its basis: history knows their washes. Yields the new ones."""
    played: dict[date | None, list[Lot]] = {}
    for lot in lots.open:
        played.setdefault(lot.acquired, []).append(lot)
    # After a wash, a broker may give only the day that a lot is held since.
    moved = {
        lot.held_since: lot.acquired for lot in lots.open if lot.deferred and lot.held_since not in played
    }
    rows = [
        row.model_copy(update={"acquired": moved[row.acquired]})
        if row.acquired and row.acquired in moved
        else row
        for row in rows
    ]
    listed: dict[date | None, list[Count]] = {}
    for row in rows:
        listed.setdefault(row.acquired, []).append(row)
    kept: set[date] = set()
    changed: set[date] = set()
    earlier = [(lot.shares, lot) for lot in lots.open if lot.gift or lot.is_inherited]
    for day, same_day in played.items():
        stated = listed.get(day, [])
        shares, basis = sum((row.shares or ZERO for row in stated), ZERO), total(row.basis for row in stated)
        if not day or abs(shares_in(same_day) - shares) > SAME_COUNT or _says_more(stated, same_day):
            detached(lots.take(shares_in(same_day), same_day))
            continue
        kept.add(day)
        if basis is not None and restate(reconciler.ledger, same_day, basis, reconciler.sales):
            changed.add(day)
        _take_dates(stated, same_day)
        if shares != shares_in(same_day):
            _round_to(lots, same_day, shares)
    lots.refile()
    if rows:
        reconciler.doubt_cost(lots, changed, rows[0].date)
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
            keep_origin(lot, earlier)
            if row.held_since:
                # Only a wash sale sets it apart, so these shares have replaced a loss already.
                lot.held_since, lot.unused = row.held_since, ZERO
            lots.add(lot)
            yield lot


def _take_dates(stated: list[Count], played: list[Lot]) -> None:
    """A wash that history missed, or could not date, is in the broker's holding period."""
    since = stated[0].held_since if len(stated) == 1 else None
    for lot in played:
        if since and not (lot.deferred and lot.held_since):
            lot.held_since, lot.unused = since, ZERO
        elif not lot.deferred:
            lot.held_since = lot.held_since or lot.acquired


def _says_more(stated: list[Count], played: list[Lot]) -> bool:
    """Several lots of one day, each with its own cost, where history has no wash to lose."""
    if any(lot.deferred or lot.unused < lot.shares for lot in played) and total(lot.basis for lot in played):
        return False
    return len(stated) > 1 and all(row.basis is not None for row in stated)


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
