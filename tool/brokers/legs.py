"""Corporate actions that brokers write as two rows, the old shares often under a CUSIP or no symbol at all."""

from collections.abc import Callable, Iterable, Iterator
from datetime import date
from decimal import Decimal
from functools import partial

from tool.book.models.account import Transaction, Transfer
from tool.brokers.activity_rows import trade_drafts, transfer_draft
from tool.brokers.drafts import Draft, draft, draft_from
from tool.brokers.payouts import DAYS_APART, cash_in_lieu, company
from tool.brokers.statement import Action, Activity, NotUnderstood
from tool.ledger.account_ledger import SAME_COUNT

PAIRED = (Action.EXCHANGE, Action.CASH_MERGER, Action.CASH_IN_LIEU)
_BY_HAND = "enter it in the account by hand, and delete its rows from the export"

# The shares held of each symbol on the morning of a day.
Holdings = Callable[[date], dict[str, Decimal]]
# The account's row with that draft's id.
Stored = Callable[[Draft], Transaction | None]


class Legs:
    def __init__(self, activities: list[Activity], holdings: Holdings, stored: Stored) -> None:
        self._activities, self._stored = activities, stored
        self._named = [each for each in activities if each.symbol and each.action not in PAIRED]
        self._waiting = [each for each in activities if each.action in PAIRED]
        self._holdings = holdings

    def drafts_of(self, leg: Activity) -> Iterator[Draft]:
        """Nothing for a leg that an earlier one has taken as its partner."""
        if not any(leg is each for each in self._waiting):
            return
        self._take(leg)
        if leg.action is Action.CASH_IN_LIEU:
            yield from cash_in_lieu(leg, self._activities)
            return
        if leg.action is Action.CASH_MERGER:
            yield from self._bought_out(leg)
            return
        partner = self._partner(leg, lambda other: (other.shares or 0) * (leg.shares or 0) < 0)
        if partner is None:
            yield transfer_draft(
                leg, leg.symbol or (self._old_symbol(leg, None) if (leg.shares or 0) < 0 else None)
            )
        else:
            out, into = sorted((leg, partner), key=lambda each: each.shares or 0)
            cash = (out.amount or 0) + (into.amount or Decimal(0))
            if cash > 0 and into.symbol and (old := self._old_symbol(out, into)) not in (None, into.symbol):
                yield from self._for_cash_and_stock(out._replace(symbol=old, amount=cash), into)
                return
            yield from self._exchanged(out, into)
        for each in (leg, partner):
            if each and each.amount:
                note = "paid in an exchange of shares"
                yield draft_from(each, "adjustment", amount=each.amount, note=note)

    def _take(self, leg: Activity) -> None:
        self._waiting = [each for each in self._waiting if each is not leg]

    def _partner(self, leg: Activity, completes: Callable[[Activity], bool]) -> Activity | None:
        near = [
            other
            for other in self._waiting
            if (other.action, other.group) == (leg.action, leg.group)
            and abs((other.date - leg.date).days) <= DAYS_APART
            and completes(other)
        ]
        likeness = partial(_likeness, leg)
        near.sort(key=likeness, reverse=True)
        if (
            len(near) > 1
            and likeness(near[0]) == likeness(near[1])
            and _what_moves(near[0]) != _what_moves(near[1])
        ):
            raise NotUnderstood(leg.source, f"several rows could be the other half of this one; {_BY_HAND}")
        if near:
            self._take(near[0])
        return near[0] if near else None

    def _exchanged(self, out: Activity, into: Activity) -> Iterator[Draft]:
        gone, new = -(out.shares or Decimal(0)), into.shares or Decimal(0)
        old, day = self._old_symbol(out, into), max(out.date, into.date)
        if old is None or into.symbol is None:
            yield from (transfer_draft(leg, symbol) for leg, symbol in ((out, old), (into, into.symbol)))
        elif old == into.symbol:
            yield draft(
                into.source, day, "split", same_if=("split", old), symbol=old, shares=gone, added=new - gone
            )
        elif new == gone:
            yield _exchange("rename", out._replace(symbol=old), into)
        else:
            yield _exchange(
                "merger", out._replace(symbol=old), into, new_shares=new, price=into.price or None
            )

    def _for_cash_and_stock(self, out: Activity, into: Activity) -> Iterator[Draft]:
        merger = _exchange(
            "merger", out, into, new_shares=into.shares, amount=out.amount, price=into.price or None
        )
        # Release 0.1.0 stored a sale for the cash, and shares from nowhere.
        arrival = transfer_draft(into, into.symbol)
        if out.meant is not Action.CASH_MERGER or not (stored := self._stored(arrival)):
            yield merger
            return
        [sale] = trade_drafts(out._replace(action=Action.SELL))
        if type(stored) is Transfer and (stored.basis is not None or stored.acquired):
            yield from (sale, arrival)
        else:
            yield merger.succeeding(sale)
            yield draft_from(into, "adjustment", amount="0", note="part of a merger").succeeding(arrival)

    def _bought_out(self, leg: Activity) -> Iterator[Draft]:
        is_whole = leg.shares and leg.amount
        other = None if is_whole else self._partner(leg, lambda each: bool(each.shares) != bool(leg.shares))
        with_shares, with_cash = (leg, other or leg) if leg.shares else (other or leg, leg)
        if not with_shares.shares or with_cash.amount is None:
            raise NotUnderstood(leg.source, f"this cash merger lacks its shares or its cash; {_BY_HAND}")
        symbol = with_cash.symbol or self._old_symbol(with_shares, None)
        if symbol is None:
            raise NotUnderstood(leg.source, f"this cash merger names no holding; {_BY_HAND}")
        yield from trade_drafts(
            with_shares._replace(action=Action.SELL, symbol=symbol, amount=with_cash.amount, price=None)
        )

    def _old_symbol(self, out: Activity, into: Activity | None) -> str | None:
        """By its CUSIP or its name on another row, or as the one holding of that many shares."""
        if out.symbol:
            return out.symbol
        earlier = [each for each in self._named if each.date <= out.date]
        if by_cusip := [each.symbol for each in earlier if out.cusip and each.cusip == out.cusip]:
            return by_cusip[-1]
        count = abs(out.shares or Decimal(0))
        by_count = {
            symbol for symbol, held in self._holdings(out.date).items() if abs(held - count) <= SAME_COUNT
        }
        name = company(out)

        def named_alike(rows: Iterable[Activity | None]) -> set[str]:
            return {each.symbol for each in rows if each and each.symbol and name and company(each) == name}

        by_name, same = named_alike(earlier), named_alike([into])
        for found in (by_count & by_name, by_count & same, by_name, by_count, same):
            if len(found) == 1:
                return found.pop()
        if len(by_count) > 1:
            raise NotUnderstood(
                out.source,
                f"this row names no ticker, and could be {' or '.join(sorted(by_count))}; {_BY_HAND}",
            )
        # A holding from before the export began is known by nothing else.
        return out.cusip or None


def _exchange(kind: str, out: Activity, into: Activity, **more: object) -> Draft:
    fields = {"symbol": out.symbol, "to": into.symbol, "shares": -(out.shares or 0), **more}
    return draft(into.source, max(out.date, into.date), kind, same_if=("exchange", into.symbol), **fields)


def _likeness(leg: Activity, other: Activity) -> tuple[int, ...]:
    """The surest sign comes first."""
    same_symbol, same_cusip = (
        leg.symbol and leg.symbol == other.symbol,
        leg.cusip and leg.cusip == other.cusip,
    )
    shared_words = sum(company(leg, words) == company(other, words) for words in range(1, 5))
    same_count = abs(other.shares or 0) == abs(leg.shares or 0)
    return other.date == leg.date, bool(same_symbol or same_cusip), shared_words > 0, same_count, shared_words


def _what_moves(leg: Activity) -> object:
    return leg.symbol or leg.cusip or company(leg), leg.shares, leg.price
