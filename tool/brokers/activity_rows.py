"""A broker's activities as rows of the ledger."""

from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from tool.brokers.drafts import Draft, draft_from, note_from
from tool.brokers.foreign_tax import is_foreign_tax
from tool.brokers.option_rows import option_fields
from tool.brokers.securities import Asset
from tool.brokers.statement import Action, Activity, NotUnderstood
from tool.core.figures import cents, cents_or_none
from tool.core.text import one_line

_DIVIDENDS = {
    Action.DIVIDEND: None,
    Action.QUALIFIED_DIVIDEND: "qualified",
    Action.NONQUALIFIED_DIVIDEND: "nonqualified",
    Action.LONG_TERM_GAIN: "long_term_gain",
    Action.SHORT_TERM_GAIN: "short_term_gain",
    Action.EXEMPT_INTEREST: "exempt",
}
# How Schwab marks what belongs on the last year's Form 1099.
_PRIOR_YEAR = "pr yr "
_NOT_ANALYSED = (Action.OPTION, Action.BOND, Action.OTHER_ASSET)
_TRADES = (Action.BUY, Action.SELL, Action.REINVESTED_BUY, Action.VEST)


def drafts_of(activity: Activity) -> Iterator[Draft]:
    """For every action but those that need another activity to be understood."""
    action, symbol = activity.action, activity.symbol
    if action in _TRADES:
        yield from trade_drafts(activity)
    elif action is Action.SHORT_SALE:
        yield _short_draft(activity)
    elif action in (Action.OPTION, Action.OTHER_ASSET) and (option := option_fields(activity)):
        kind, fields = option
        # It is the same row as one that holds only its cash.
        yield draft_from(
            activity, kind, same_if=(action.name.lower(), None, None, fields["amount"]), **fields
        )
    elif action is Action.SPLIT:
        size = {"added": activity.shares} if activity.shares else {"ratio": activity.ratio}
        yield draft_from(activity, "split", same_if=("split", symbol), symbol=symbol, **size)
    elif action is Action.SPINOFF:
        new = {"to": symbol, "new_shares": activity.shares}
        yield draft_from(activity, "spinoff", same_if=("exchange", symbol), symbol=activity.parent, **new)
    elif action is Action.TRANSFER and activity.shares:
        yield transfer_draft(activity, symbol)
    elif action in _NOT_ANALYSED:
        amount, note = cents(activity.amount or Decimal(0)), note_from(activity.description) or None
        yield draft_from(activity, action.name.lower(), amount=amount, note=note)
    elif activity.amount is None:
        raise NotUnderstood(activity.source, "this row moves cash, but has no amount")
    else:
        yield _cash_draft(activity, cents(activity.amount))


def trade_drafts(activity: Activity) -> Iterator[Draft]:
    kind = {Action.SELL: "sell", Action.VEST: "vest"}.get(activity.action, "buy")
    shares, price, amount = abs(activity.shares or Decimal(0)), activity.price or None, activity.amount
    if kind == "vest":
        amount = None
    elif kind == "buy" and not amount and (amount is not None or not price):
        # Shares that cost nothing were given or moved here, and their basis is not zero but unknown.
        yield transfer_draft(activity._replace(shares=shares), activity.symbol)
        return
    elif kind == "buy" and amount and amount > 0:
        raise NotUnderstood(activity.source, "this purchase has a positive amount, as if it brought cash in")
    elif kind == "sell" and amount and amount < 0:
        # Its fees were more than its proceeds.
        yield draft_from(activity, "fee", symbol=activity.symbol, amount=amount)
        amount, price = Decimal(0), None
    yield draft_from(
        activity,
        kind,
        symbol=activity.symbol,
        shares=shares,
        price=price,
        fees=abs(activity.fees) if activity.fees else None,
        amount=cents_or_none(amount),
        order=activity.order or None,
        reinvested="true" if activity.action is Action.REINVESTED_BUY else None,
    )


def _short_draft(activity: Activity) -> Draft:
    if not activity.amount:
        raise NotUnderstood(activity.source, "this short sale or cover has no amount; fill it in")
    shares, amount = abs(activity.shares or Decimal(0)), cents(activity.amount)
    # Another of the broker's formats may call it a plain trade.
    kind, plainly = ("sell_short", "sell") if amount > 0 else ("buy_to_cover", "buy")
    fields = {"symbol": activity.symbol, "shares": shares, "price": activity.price or None, "amount": amount}
    return draft_from(activity, kind, same_if=(plainly, activity.symbol, shares, amount), **fields)


def transfer_draft(activity: Activity, symbol: str | None) -> Draft:
    shares = activity.shares or Decimal(0)
    if symbol is None:
        return draft_from(activity, "other_asset", amount="0", note=note_from(activity.description) or None)
    if shares < 0:
        return draft_from(activity, "transfer_out", symbol=symbol, shares=-shares)
    known = {"basis": activity.basis, "acquired": activity.acquired}
    return draft_from(activity, "transfer_in", symbol=symbol, shares=shares, **known)


def _cash_draft(activity: Activity, amount: Decimal) -> Draft:
    action, symbol = activity.action, activity.symbol
    more: dict[str, Any] = {}
    if action in _DIVIDENDS:
        kind, more = "dividend", {"kind": _DIVIDENDS[action]}
    elif action is Action.UNKNOWN:
        kind, more = "adjustment", {"word": one_line(activity.word)}
        if activity.asset in (Asset.OPTION, Asset.BOND, Asset.NO_TICKER):
            more["note"] = note_from(activity.description or activity.security) or None
    elif action is Action.TRANSFER:
        kind, symbol = "deposit" if amount >= 0 else "withdrawal", None
    elif action in (Action.RETURN_OF_CAPITAL, Action.CASH_IN_LIEU) and (not symbol or amount < 0):
        kind, more = "adjustment", {"note": action.name.lower().replace("_", " ")}
    else:
        kind = action.name.lower()
        more = {"refund": "true"} if action in (Action.FEE, Action.WITHHOLDING) and amount > 0 else {}
        if action is Action.WITHHOLDING and is_foreign_tax(f"{activity.word}; {activity.description}"):
            more["foreign"] = "true"
    if kind in ("dividend", "withholding") and activity.word.lower().startswith(_PRIOR_YEAR):
        more["prior_year"] = "true"
    # Formats disagree on whether cash is a dividend, interest or a fee, and on naming its symbol.
    return draft_from(activity, kind, same_if=("cash", amount), symbol=symbol, amount=amount, **more)
