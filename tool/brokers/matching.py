"""Which rows are one event, though they were typed, dated or divided differently."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import date
from decimal import Decimal
from itertools import accumulate

from tool.book.models.account import (
    CashRow,
    Count,
    Exchange,
    OptionTrade,
    ShortTrade,
    Split,
    Trade,
    Transaction,
)
from tool.brokers.drafts import Draft, Entry, is_imported
from tool.core.figures import cents

_FAMILIES = {
    **dict.fromkeys(("reinvest", "vest"), "buy"),
    **dict.fromkeys(("rename", "merger", "spinoff", "transfer_in"), "arrival"),
    **{f"{side}_to_{end}": f"{side}_option" for side in ("buy", "sell") for end in ("open", "close")},
}
# People type the day that they noticed, or the day that it settled.
DAYS_OFF = 5
_SPLIT_DAYS_OFF = 45
Span = tuple[date, date]


def matches(
    typed: list[Entry], drafts: list[Draft], covers: tuple[date, date]
) -> Iterator[tuple[Entry, list[Draft]]]:
    """Each typed row with the broker's rows that are the same event. The surest matches are made first."""
    free = defaultdict[tuple[str, str | None], list[Draft]](list)
    for draft in drafts if typed else ():
        free[_family(draft.row), _symbol(draft.row)].append(draft)
    waiting = list(typed)
    for find in (_same_figures, _same_day, _several_fills, _near_day):
        unmatched = []
        for entry in waiting:
            candidates = free[_family(entry.row), _symbol(entry.row)]
            if fills := find(entry.row, candidates, covers):
                candidates[:] = [draft for draft in candidates if not any(draft is fill for fill in fills)]
                yield entry, fills
            else:
                unmatched.append(entry)
        waiting = unmatched


def twins_among(drafts: list[Draft], entries: list[Entry], covers: Span) -> list[Draft]:
    """Those stored under another id: a broker's API and its files can date or divide an event differently.

    Only a row of the covered days that the drafts do not name can be a twin, so a repeated trade is never one.
    """
    known, named = {entry.row.id for entry in entries}, {draft.row.id for draft in drafts}
    unnamed = [
        entry
        for entry in entries
        if is_imported(entry.row)
        and type(entry.row) is not Count
        and entry.row.id not in named
        and covers[0] <= entry.row.date <= covers[1]
    ]
    new = [draft for draft in drafts if draft.row.id not in known]
    here, there = _daily_totals(each.row for each in unnamed), _daily_totals(each.row for each in new)
    same = {key for key, total in here.items() if there.get(key) == total}
    rest = matches(
        [entry for entry in unnamed if _day_and_kind(entry.row) not in same],
        [draft for draft in new if _day_and_kind(draft.row) not in same],
        covers,
    )
    by_day = [draft for draft in new if _day_and_kind(draft.row) in same]
    return by_day + [fill for _, fills in rest for fill in fills]


def _same_figures(row: Transaction, candidates: list[Draft], covers: Span) -> list[Draft]:
    return [
        each
        for each in candidates
        if each.row.date == row.date and _is_alike(row, each.row, Decimal("0.001"))
    ][:1]


def _same_day(row: Transaction, candidates: list[Draft], covers: Span) -> list[Draft]:
    """Of a trade, the day and the shares are enough: its price may be the very thing that was mistyped."""
    same = (each for each in candidates if each.row.date == row.date and type(each.row) is Trade is type(row))
    return [each for each in same if _shares(each.row) == _shares(row)][:1]


def _several_fills(row: Transaction, candidates: list[Draft], covers: Span) -> list[Draft]:
    if type(row) is not Trade or row.lots:
        return []
    days = {each.row.date for each in candidates if abs((each.row.date - row.date).days) <= DAYS_OFF}
    for day in sorted(days, key=lambda day: abs(day - row.date)):
        fills = [each for each in candidates if each.row.date == day]
        for start in range(min(len(fills), 50)):
            totals = list(accumulate(_shares(each.row) or Decimal(0) for each in fills[start:]))
            run = fills[start : start + totals.index(row.shares) + 1] if row.shares in totals else []
            paid = sum((_amount(each.row) or 0 for each in run), Decimal(0))
            if run[1:] and (
                day == row.date or abs(paid - row.net_amount) <= paid * _tolerance(row, covers) + 10
            ):
                return run
    return []


def _tolerance(row: Transaction, covers: Span) -> Decimal:
    """Outside the export's days a typed row may well be another trade, so it must agree more closely."""
    return Decimal("0.02" if covers[0] <= row.date <= covers[1] else "0.001")


def _near_day(row: Transaction, candidates: list[Draft], covers: Span) -> list[Draft]:
    tolerance = _tolerance(row, covers)
    days = _SPLIT_DAYS_OFF if type(row) in (Split, Exchange) else 0 if type(row) is Count else DAYS_OFF
    near = [
        each
        for each in candidates
        if abs((each.row.date - row.date).days) <= days and _is_alike(row, each.row, tolerance)
    ]
    return sorted(near, key=lambda each: abs(each.row.date - row.date))[:1]


def _is_alike(one: Transaction, other: Transaction, tolerance: Decimal) -> bool:
    if type(one) in (Split, Exchange) or type(other) in (Split, Exchange):
        return True
    first, second = _amount(one), _amount(other)
    if type(one) is CashRow and (one.type != "dividend" or not one.symbol or one.symbol != other.symbol):
        return first == second and (one.symbol == other.symbol or not one.symbol or not other.symbol)
    if type(one) is OptionTrade and not one.contracts:
        return True
    fees = 10 if type(one) in (Trade, OptionTrade, ShortTrade) else 0
    is_near = not first or not second or abs(first - second) <= abs(first) * tolerance + fees
    return _shares(one) == _shares(other) and is_near


def same_cash(typed: list[Entry], row: Transaction) -> Entry | None:
    cash_rows = (each for each in typed if type(each.row) is CashRow and _amount(each.row) == _amount(row))
    return next((each for each in cash_rows if abs((each.row.date - row.date).days) <= DAYS_OFF), None)


def adds_shares_for(sale: Transaction, row: Transaction) -> bool:
    is_same_holding = (row.date, _symbol(row)) == (sale.date, sale.symbol)
    return is_same_holding and _family(row) in ("buy", "arrival", "split")


def _day_and_kind(row: Transaction) -> object:
    return row.date, _family(row), _symbol(row)


def _daily_totals(rows: Iterable[Transaction]) -> dict[object, Decimal]:
    """Of shares, or else of cash. They are the same however a day's trade is divided into fills."""
    totals = defaultdict[object, Decimal](Decimal)
    for row in rows:
        totals[_day_and_kind(row)] += _shares(row) or _amount(row) or 0
    return totals


def _family(row: Transaction) -> str:
    return _FAMILIES.get(row.type, row.type)


def _symbol(row: Transaction) -> str | None:
    # People leave the symbol off a dividend or a fee.
    if type(row) is CashRow:
        return None
    if type(row) is OptionTrade:
        return row.contract
    return row.to if type(row) is Exchange else row.symbol


def _shares(row: Transaction) -> Decimal | None:
    return row.contracts if type(row) is OptionTrade else getattr(row, "shares", None)


def _amount(row: Transaction) -> Decimal | None:
    if type(row) is Trade:
        return cents(row.net_amount)
    if isinstance(row, CashRow | OptionTrade | ShortTrade):
        return row.cash_change
    return getattr(row, "amount", None)


def content_of(row: Transaction) -> object:
    acquired = getattr(row, "acquired", None)
    return row.date, row.type, row.symbol, _symbol(row), _shares(row), _amount(row), acquired
