"""The options and short sales that a positions export lists, as rows that say that they are open."""

from collections import defaultdict
from datetime import date
from decimal import Decimal

from tool.brokers.drafts import Draft, draft, with_ids
from tool.brokers.merging import Rows
from tool.brokers.statement import Snapshot, Source
from tool.core.contracts import find_contract


def open_drafts(rows: Rows, snapshot: Snapshot, day: date, already_open: set[str]) -> list[Draft]:
    """Of those that the account's own rows do not have open."""
    drafts = {}
    shorts: defaultdict[str, list[tuple[Source, Decimal]]] = defaultdict(list)
    for source, _ in snapshot.not_analysed:
        if contract := find_contract(snapshot.contracts.get(source, "")):
            name = str(contract)
            drafts[name] = draft(source, day, "option_held", same_if=("held", name), contract=name)
        elif short := snapshot.shorts.get(source):
            shorts[short[0]].append((source, short[1]))
    for symbol, lots in shorts.items():
        shares = sum(shares for _, shares in lots)
        drafts[symbol] = draft(lots[0][0], day, "short_held", symbol=symbol, shares=Decimal(shares))
    known = rows.by_id()
    unlisted = with_ids([each for name, each in drafts.items() if name not in already_open])
    return [each for each in unlisted if each.row.id not in known]


def is_open_position(snapshot: Snapshot, source: Source) -> bool:
    return source in snapshot.shorts or find_contract(snapshot.contracts.get(source, "")) is not None
