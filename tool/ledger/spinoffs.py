"""A spin-off's parent, and the part of the basis that goes with the new company, where its row does not say.

Basis is divided by the two companies' market values just after it (IRC 358(b); Reg 1.358-2(a)(2)). The issuer's figure
wins, from any account's row; then what the broker states next; then the first closes.
"""

from collections.abc import Callable, Iterable, Sequence
from datetime import date, timedelta
from decimal import Decimal

from tool.book.models.account import Count, Exchange, Realized, Transaction
from tool.book.prices import Bar, PriceHistory
from tool.core.doubts import Doubt
from tool.ledger.account_ledger import SAME_COUNT, Ledger
from tool.ledger.counts import Counted, scaled
from tool.ledger.lots import ZERO, Lots, total

Closes = Callable[[str], PriceHistory | None]
_NEAR = timedelta(7)
_SAME_EVENT = timedelta(45)


def completed(ledger: Ledger, row: Exchange, ledgers: Iterable[Ledger], closes: Closes) -> Exchange:
    if row.symbol and row.basis_share is not None:
        return row
    alike = [
        other
        for each in ledgers
        for other in each.account.transactions
        if type(other) is Exchange
        and (other.type, other.to) == ("spinoff", row.to)
        and abs(other.date - row.date) <= _SAME_EVENT
        and other.symbol in ledger.held
        and row.symbol in (None, other.symbol)
    ]
    parent = row.symbol or next((other.symbol for other in alike), None) or _parent(ledger, row, closes)
    if parent is None or parent not in ledger.held:
        return row
    lots = ledger.held[parent]
    shares = (
        *(other.basis_share for other in (row, *alike)),
        _as_stated(ledger, row, lots),
        _by_value(row, lots, closes),
    )
    share = next((each for each in shares if each is not None), None)
    return row.model_copy(update={"symbol": parent, "basis_share": share})


def possible_parents(ledger: Ledger, row: Exchange) -> list[Lots]:
    return [
        lots
        for symbol, lots in ledger.held.items()
        if symbol != row.to and any(not lot.acquired or lot.acquired < row.date for lot in lots.open)
    ]


def undivided(row: Exchange) -> Doubt:
    return Doubt(
        f"the spin-off of {row.to} on {row.date} took an unknown part of the basis of {row.symbol or 'a holding'}",
        "import the lots of both companies, or give the spinoff row the parent as `symbol`, and its `basis_share`",
    )


def first_close(closes: Closes, symbol: str, day: date) -> Bar | None:
    history = closes(symbol)
    bar = history.earliest(day) if history and history.currency == "USD" else None
    return bar if bar and bar.date - day <= _NEAR else None


def _parent(ledger: Ledger, row: Exchange, closes: Closes) -> str | None:
    held = possible_parents(ledger, row)
    child = _next_stated(ledger, row, row.to, row.new_shares or ZERO)
    days, child_basis = {lot.acquired for lot in child}, total(lot.basis for lot in child)

    counted = {each.symbol for each in ledger.account.transactions if type(each) in (Count, Realized)}

    def lost_basis(lots: Lots) -> bool:
        lost = _basis_lost(ledger, row, lots) if lots.symbol in counted else None
        return lost is not None and (not child_basis or abs(lost - child_basis) < 1)

    def has_its_dates(lots: Lots) -> bool:
        return None not in days and days == {lot.acquired for lot in lots.open}

    def is_marked(lots: Lots) -> bool:
        # Price sources record a spin-off as a split of the parent, by a ratio that no split has.
        history = closes(lots.symbol)
        marks = history.splits.items() if history else ()
        return any(abs(day - row.date) <= _NEAR and ratio > 1 and ratio * 4 % 1 for day, ratio in marks)

    def fell_by_its_value(lots: Lots) -> bool:
        history, share = closes(lots.symbol), _by_value(row, lots, closes)
        last = history.latest(row.date - timedelta(1)) if history else None
        first = first_close(closes, lots.symbol, row.date)
        if not (share and last and first) or share < Decimal("0.1") or row.date - last.date > _NEAR:
            return False
        return abs(1 - first.close / last.close - share) < share / 4

    for sign in (lost_basis, has_its_dates, is_marked, fell_by_its_value):
        if len(found := [lots.symbol for lots in held if sign(lots)]) == 1:
            return found[0]
    return None


def _next_stated(ledger: Ledger, row: Exchange, symbol: str, shares: Decimal) -> Sequence[Count | Realized]:
    """The broker's next statement of a holding's basis, if nothing else has happened to the holding by then."""
    return _next_counted(ledger, row, symbol, shares) or _sold_whole(ledger, row, symbol, shares)


def _sold_whole(ledger: Ledger, row: Exchange, symbol: str, shares: Decimal) -> list[Realized]:
    later = [other for other in ledger.account.transactions if other.date >= row.date and other is not row]
    day = min((other.date for other in later if _changes(other, symbol)), default=None)
    that_day = [other for other in later if other.date == day]
    sold = [other for other in that_day if type(other) is Realized and other.symbol == symbol]
    is_only_sold = all(other.type == "sell" for other in that_day if _changes(other, symbol))
    return sold if is_only_sold and abs(sum(each.shares for each in sold) - shares) <= SAME_COUNT else []


def _changes(row: Transaction, symbol: str) -> bool:
    return (
        Counted(symbol).is_moved_by(row)
        or (row.symbol == symbol and row.type == "return_of_capital")
        or (row.type == "spinoff" and row.symbol in (None, symbol))
    )


def _next_counted(ledger: Ledger, row: Exchange, symbol: str, shares: Decimal) -> list[Count]:
    counts = [
        each
        for each in ledger.account.transactions
        if type(each) is Count
        and each.symbol == symbol
        and each.date >= row.date
        and (each.basis or each.lots)
    ]
    if not counts:
        return []
    later = [other for other in ledger.account.transactions if other.date >= row.date and other is not row]
    day = min(count.date for count in counts)
    counts = [count for count in counts if count.date == day]
    if counts[-1].type == "balance":
        last = next((count for count in counts if count.lots), counts[-1])
        counts = [last.model_copy(update=dict(lot)) for lot in last.lots] or [last]
    else:
        counts = [count for count in counts if count.type == "opening"]
    is_changed = any(other.date <= day and _changes(other, symbol) for other in later)
    return [] if is_changed or abs(Counted(symbol).stated(counts) - shares) > SAME_COUNT else counts


def _basis_lost(ledger: Ledger, row: Exchange, lots: Lots) -> Decimal | None:
    stated = total(count.basis for count in _next_stated(ledger, row, lots.symbol, lots.shares))
    if not stated or not lots.basis or any(lot.deferred for lot in lots.open):
        return None
    return lots.basis - stated if lots.basis - stated >= 1 else None


def _new_shares(row: Exchange, parent: Lots) -> Decimal:
    return scaled(parent.shares, row.ratio) if row.ratio else row.new_shares or ZERO


def _as_stated(ledger: Ledger, row: Exchange, parent: Lots) -> Decimal | None:
    child = _next_stated(ledger, row, row.to, _new_shares(row, parent))
    moved = _basis_lost(ledger, row, parent) or total(count.basis for count in child)
    return moved / parent.basis if moved and parent.basis and moved < parent.basis else None


def _by_value(row: Exchange, parent: Lots, closes: Closes) -> Decimal | None:
    # A row dated the day of the distribution comes before the parent trades without the new company.
    history = closes(parent.symbol)
    marked = [day for day in (history.splits if history else ()) if abs(day - row.date) <= _NEAR]
    new = first_close(closes, row.to, max([row.date, *marked]))
    old = first_close(closes, parent.symbol, new.date) if new else None
    if not new or not old:
        return None
    value = new.close * _new_shares(row, parent)
    return value / (value + old.close * parent.shares)
