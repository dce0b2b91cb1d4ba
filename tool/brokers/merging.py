"""Adding drafts to an account's rows so that nothing is there twice."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from itertools import accumulate
from typing import Any

from tool.book.models.account import (
    CashRow,
    Count,
    Exchange,
    OptionTrade,
    ShortTrade,
    Split,
    Trade,
    Transaction,
    Transfer,
)
from tool.brokers.drafts import Draft, is_imported
from tool.brokers.upgrades import upgraded
from tool.core.figures import cents

_FAMILIES = {"reinvest": "buy", "vest": "buy", "rename": "arrival", "merger": "arrival", "spinoff": "arrival"}
_FAMILIES["transfer_in"] = "arrival"
_FAMILIES |= {f"{side}_to_{end}": f"{side}_option" for side in ("buy", "sell") for end in ("open", "close")}
# People type the day that they noticed, or the day that it settled.
DAYS_OFF = 5
_SPLIT_DAYS_OFF = 45
# What the investor knows and a broker's export does not.
_KEPT_KEYS = (
    "lot",
    "lots",
    "note",
    "order",
    "to_cover",
    "espp",
    "purchase_value",
    "offered",
    "offering_value",
)


@dataclass(eq=False)
class Entry:
    """A row of the account. `origin` is its place in the file, and `draft` is set if it is to be written."""

    row: Transaction
    origin: int | None = None
    draft: Draft | None = None
    fields: dict[str, Any] | None = None

    def becomes(self, draft: Draft) -> None:
        self.row, self.draft, self.fields = draft.row, draft, draft.fields


@dataclass
class Merged:
    added: int = 0
    already_there: int = 0


class Rows:
    """The account's rows in the order that the file will have them."""

    def __init__(self, rows: list[Transaction], raw: list[dict[str, Any]]) -> None:
        self.entries = [
            Entry(row, index, None, fields) for index, (row, fields) in enumerate(zip(rows, raw, strict=True))
        ]
        # Each typed row that a broker's replaced, with that broker's rows.
        self.replaced: list[tuple[Transaction, list[Draft]]] = []

    @property
    def rows(self) -> list[Transaction]:
        return [entry.row for entry in self.entries]

    def by_id(self) -> dict[str, Entry]:
        return {entry.row.id: entry for entry in self.entries if entry.row.id}

    def merge_imported(self, drafts: list[Draft], covers: tuple[date, date]) -> Merged:
        known = self.by_id()
        new = [draft for draft in drafts if draft.row.id not in known]
        for draft in drafts:
            stored = known.get(draft.row.id)
            if stored and stored.fields and (better := upgraded(stored.fields, draft)):
                stored.becomes(better)
        typed = [entry for entry in self.entries if not is_imported(entry.row)]
        taken: set[int] = set()
        kept = 0
        explained = [draft for draft in new if "word" not in draft.fields]
        for entry, fills in _matches(typed, explained, covers):
            typed.remove(entry)
            if type(entry.row) in (Exchange, Transfer, Count):
                # The investor's version says more: a parent, a basis, the account it went to.
                kept += 1
            else:
                self._replace(entry, fills)
            taken.update(map(id, fills))
        for draft in new:
            if "word" in draft.fields and (same := _same_cash(typed, draft.row)):
                # The investor has typed what the broker's unknown word was.
                typed.remove(same)
                taken.add(id(draft))
                kept += 1
        self.insert([draft for draft in new if id(draft) not in taken])
        return Merged(len(new) - len(taken), len(drafts) - len(new) + kept)

    def twins_among(self, drafts: list[Draft], covers: tuple[date, date]) -> list[Draft]:
        """Those that are here under another id: a broker's API and its files can date or divide an event differently.

        Only a row of the covered days that the drafts do not name can be a twin, so a repeated trade is never one.
        """
        known, named = self.by_id(), {draft.row.id for draft in drafts}
        unnamed = [
            entry
            for entry in self.entries
            if is_imported(entry.row)
            and type(entry.row) is not Count
            and entry.row.id not in named
            and covers[0] <= entry.row.date <= covers[1]
        ]
        new = [draft for draft in drafts if draft.row.id not in known]
        here, there = _daily_totals(each.row for each in unnamed), _daily_totals(each.row for each in new)
        same = {key for key, total in here.items() if there.get(key) == total}
        rest = _matches(
            [entry for entry in unnamed if _day_and_kind(entry.row) not in same],
            [draft for draft in new if _day_and_kind(draft.row) not in same],
            covers,
        )
        return [draft for draft in new if _day_and_kind(draft.row) in same] + [
            fill for _, fills in rest for fill in fills
        ]

    def merge_typed(self, drafts: list[Draft]) -> Merged:
        """Rows of a plain CSV count as typed by hand, so they replace nothing."""
        existing = defaultdict[object, list[Entry]](list)
        for entry in self.entries:
            existing[_content(entry.row)].append(entry)
        new = [draft for draft in drafts if not (same := existing[_content(draft.row)]) or not same.pop()]
        imported = [entry for same in existing.values() for entry in same if is_imported(entry.row)]
        as_typed = [Entry(draft.row, draft=draft) for draft in new]
        brokers = [Draft(new[0].source, {}, entry.row) for entry in imported] if new else []
        matched = {entry for entry, _ in _matches(as_typed, brokers, (date.min, date.max))}
        new = [entry.draft for entry in as_typed if entry.draft and entry not in matched]
        self.insert(new)
        return Merged(len(new), len(drafts) - len(new))

    def _replace(self, entry: Entry, fills: list[Draft]) -> None:
        self.replaced.append((entry.row, fills))
        kept = {key: value for key in _KEPT_KEYS if (value := (entry.fields or {}).get(key))}
        if type(entry.row) is Trade and entry.row.net_amount and _is_unvalued_vest(fills[0].row):
            # A broker lists a vest without its value.
            kept["price"] = round(entry.row.net_amount / entry.row.shares, 8)
        if fills[1:]:
            # The investor typed them as one trade, so they were one order.
            kept.setdefault("order", fills[0].row.id)
        first, *rest = (fill.changed(**kept) for fill in fills)
        entry.becomes(first)
        at = self.entries.index(entry) + 1
        self.entries[at:at] = [Entry(draft.row, None, draft, draft.fields) for draft in rest]

    def overwrite(self, old: Sequence[Transaction], drafts: list[Draft]) -> list[Draft]:
        """Put drafts in the places of those rows, and return the rest. A row left over counts no shares."""
        entries = [entry for entry in self.entries if any(entry.row is row for row in old)]
        for number, entry in enumerate(entries):
            entry.becomes(
                drafts[number] if number < len(drafts) else drafts[0].changed(shares="0", basis="0")
            )
        return drafts[len(entries) :]

    def insert(self, drafts: list[Draft]) -> None:
        """Each goes after the last row that is not dated later."""
        earliest_from = list(accumulate((entry.row.date for entry in reversed(self.entries)), min))[::-1]
        placed = [(index, 1, entry) for index, entry in enumerate(self.entries)]
        for draft in sorted(drafts, key=lambda draft: draft.row.date):
            placed.append(
                (bisect_right(earliest_from, draft.row.date), 0, Entry(draft.row, None, draft, draft.fields))
            )
        self.entries = [entry for *_, entry in sorted(placed, key=lambda each: each[:2])]

    def put_purchases_first(self, sale: Entry) -> bool:
        """For a day whose order the export does not tell. Only new rows move. False if there are none to."""
        at, key = self.entries.index(sale), (sale.row.date, sale.row.symbol)
        later = [
            entry
            for entry in self.entries[at + 1 :]
            if entry.origin is None
            and (entry.row.date, _symbol(entry.row)) == key
            and _family(entry.row) in ("buy", "arrival", "split")
        ]
        self.entries[at:] = later + [entry for entry in self.entries[at:] if entry not in later]
        return bool(later)


def _same_cash(typed: list[Entry], row: Transaction) -> Entry | None:
    cash_rows = (each for each in typed if type(each.row) is CashRow and _amount(each.row) == _amount(row))
    return next((each for each in cash_rows if abs((each.row.date - row.date).days) <= DAYS_OFF), None)


def _is_unvalued_vest(row: Transaction) -> bool:
    return row.type == "vest" and not row.net_amount


def _day_and_kind(row: Transaction) -> object:
    return row.date, _family(row), _symbol(row)


def _daily_totals(rows: Iterable[Transaction]) -> dict[object, Decimal]:
    """Of shares, or else of cash. They are the same however a day's trade is divided into fills."""
    totals = defaultdict[object, Decimal](Decimal)
    for row in rows:
        totals[_day_and_kind(row)] += _shares(row) or _amount(row) or 0
    return totals


def _matches(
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


def _same_figures(row: Transaction, candidates: list[Draft], covers: tuple[date, date]) -> list[Draft]:
    return [
        each
        for each in candidates
        if each.row.date == row.date and _is_alike(row, each.row, Decimal("0.001"))
    ][:1]


def _same_day(row: Transaction, candidates: list[Draft], covers: tuple[date, date]) -> list[Draft]:
    """Of a trade, the day and the shares are enough: its price may be the very thing that was mistyped."""
    same = (each for each in candidates if each.row.date == row.date and type(each.row) is Trade is type(row))
    return [each for each in same if _shares(each.row) == _shares(row)][:1]


def _several_fills(row: Transaction, candidates: list[Draft], covers: tuple[date, date]) -> list[Draft]:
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


def _tolerance(row: Transaction, covers: tuple[date, date]) -> Decimal:
    """Outside the export's days a typed row may well be another trade, so it must agree more closely."""
    return Decimal("0.02" if covers[0] <= row.date <= covers[1] else "0.001")


def _near_day(row: Transaction, candidates: list[Draft], covers: tuple[date, date]) -> list[Draft]:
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
    return _shares(one) == _shares(other) and (
        not first
        or not second
        or abs(first - second)
        <= abs(first) * tolerance + 10 * (type(one) in (Trade, OptionTrade, ShortTrade))
    )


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
    return (
        row.cash_change
        if isinstance(row, CashRow | OptionTrade | ShortTrade)
        else getattr(row, "amount", None)
    )


def _content(row: Transaction) -> object:
    return (
        row.date,
        row.type,
        row.symbol,
        _symbol(row),
        _shares(row),
        _amount(row),
        getattr(row, "acquired", None),
    )
