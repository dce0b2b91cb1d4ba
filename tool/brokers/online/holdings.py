"""A broker's holdings as they are now, set against the ledger or made into its opening."""

from collections import defaultdict
from dataclasses import replace
from datetime import date

from tool.brokers.statement import Action, Activity, Held, NotUnderstood, Snapshot
from tool.core.figures import cents, money, quantity
from tool.ledger.account_ledger import SAME_COUNT, Ledger
from tool.ledger.lots import ZERO

_PURCHASES = (Action.BUY, Action.REINVESTED_BUY)


def differences(snapshot: Snapshot, ledger: Ledger) -> list[str]:
    stated = snapshot.shares_by_symbol()
    counts = ((each, stated[each], ledger.lots_of(each).shares) for each in sorted({*stated, *ledger.held}))
    found = [
        f"{quantity(theirs)} {symbol} where the ledger has {quantity(ours)}"
        for symbol, theirs, ours in counts
        if abs(theirs - ours) > SAME_COUNT
    ]
    if snapshot.cash is not None and cents(snapshot.cash) != cents(ledger.cash):
        found.append(f"{money(snapshot.cash)} of cash where the ledger has {money(ledger.cash)}")
    return found


def at_end_of(day: date, now: Snapshot, activities: list[Activity]) -> Snapshot:
    """Undoes what came after that day. An opening on a day that is not over would swallow the rest of its trades."""
    later = [each for each in activities if each.date > day]
    trades = defaultdict[str, list[Activity]](list)
    for each in later:
        if each.symbol and each.action in (*_PURCHASES, Action.SELL):
            trades[each.symbol].append(each)
        elif each.shares or each.ratio:
            raise NotUnderstood(each.source, "the account cannot start while today's shares are moving")
    held = [each for each in now.held if each.symbol not in trades]
    for symbol, traded in trades.items():
        held += _before(traded, [each for each in now.held if each.symbol == symbol], symbol, day)
    cash = None if now.cash is None else now.cash - sum(each.amount or ZERO for each in later)
    return replace(now, date=day, held=held, cash=cash)


def _before(trades: list[Activity], lots: list[Held], symbol: str, day: date) -> list[Held]:
    gained = sum((each.shares or ZERO) * (1 if each.action in _PURCHASES else -1) for each in trades)
    shares = sum((lot.shares for lot in lots), ZERO) - gained
    if shares < -SAME_COUNT:
        raise NotUnderstood(trades[0].source, "the holdings do not show today's trades yet")
    if shares <= SAME_COUNT:
        return []
    older = [lot for lot in lots if lot.acquired and lot.acquired <= day]
    if all(each.action in _PURCHASES for each in trades):
        if sum(lot.shares for lot in older) == shares:
            return older
        if len(lots) == 1 and lots[0].basis:
            basis = lots[0].basis + sum(each.amount or ZERO for each in trades)
            return [Held(lots[0].source, symbol, shares, basis if basis > 0 else None)]
    # The broker no longer says what the shares that were sold had cost.
    return [Held(trades[0].source, symbol, shares)]
