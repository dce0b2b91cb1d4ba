"""A positions or lots export as `opening` rows, which start an account, or `balance` rows, which check it."""

from collections.abc import Iterator
from datetime import date
from decimal import Decimal
from typing import Any

from tool.book.models.account import Count
from tool.brokers.drafts import NO_LINE, Draft, as_text, draft, note_from, with_ids
from tool.brokers.merging import Merged, Rows
from tool.brokers.open_rows import is_open_position, open_drafts
from tool.brokers.statement import Held, Snapshot
from tool.core.figures import cents_or_none
from tool.ledger.account_ledger import SAME_COUNT, Ledger
from tool.ledger.lots import ZERO, total
from tool.ledger.unquoted import FOREIGN_CASH


def merge_snapshot(
    rows: Rows, snapshot: Snapshot, day: date, ledger: Ledger, *, starts_account: bool
) -> Merged:
    """`ledger` is the account at the end of that day, without the snapshot."""
    by_symbol: dict[str, list[Held]] = {}
    for held in snapshot.held:
        by_symbol.setdefault(held.symbol, []).append(held)
    if snapshot.is_whole_account and not starts_account:
        by_symbol |= {symbol: [] for symbol in ledger.held if symbol not in by_symbol}
    counted: dict[str | None, list[Count]] = {}
    for row in rows.rows:
        if type(row) is Count and row.date == day:
            counted.setdefault(row.symbol, []).append(row)

    result, new = Merged(), []
    for symbol, drafts in _drafts(snapshot, by_symbol, day, ledger, starts_account):
        before = counted.get(symbol, [])
        if before and not _says_more(drafts, before):
            result.already_there += len(drafts)
            continue
        # The day's earlier count of this symbol gives way, so that the two do not add up.
        if drafts[0].row.type == "opening":
            result.added += min(len(before), len(drafts))
            drafts = rows.overwrite(before, drafts)
        elif same := [row for row in before if row.id == drafts[0].row.id]:
            result.added += 1
            drafts = rows.overwrite(same[:1], drafts)
        new += drafts
    new += _unpriced(rows, snapshot, day, ledger, starts_account)
    rows.insert(new)
    result.added += len(new)
    return result


def _unpriced(rows: Rows, snapshot: Snapshot, day: date, ledger: Ledger, starts_account: bool) -> list[Draft]:
    """The new rows for what it lists besides shares and cash."""
    known, unnamed, new = rows.by_id(), [], []
    unlisted = [
        draft(source, day, "other_asset", amount="0", note=note_from(what))
        for source, what in snapshot.not_analysed
    ]
    for each in unlisted:
        each.identity += "held"
    for each in with_ids(unlisted):
        if not starts_account and not each.row.note.startswith(FOREIGN_CASH):
            continue
        if is_open_position(snapshot, each.source):
            unnamed += [known[each.row.id].row] if each.row.id in known else []
        elif each.row.id not in known:
            new.append(each)
    # Release 0.1.0 stored an option as an `other_asset`, which gives way to the row that names it.
    named = open_drafts(rows, snapshot, day, set() if unnamed else ledger.open_positions)
    return new + rows.overwrite(unnamed[: len(named)], named)


def _drafts(
    snapshot: Snapshot, by_symbol: dict[str, list[Held]], day: date, ledger: Ledger, starts_account: bool
) -> Iterator[tuple[str | None, list[Draft]]]:
    cash = cents_or_none(snapshot.cash)
    if starts_account and snapshot.is_whole_account:
        yield None, with_ids([draft(NO_LINE, day, "opening", amount=cash)])
    elif cash is not None and not starts_account:
        yield None, with_ids([draft(NO_LINE, day, "balance", amount=cash)])
    for symbol, listed in by_symbol.items():
        shares = sum((held.shares for held in listed), ZERO)
        if starts_account or _fills_a_gap(listed, shares, ledger, is_whole=snapshot.is_whole_account):
            drafts = [draft(held.source, day, "opening", symbol=symbol, **_lot(held)) for held in listed]
        else:
            drafts = [_balance(symbol, listed, shares, day)]
        yield symbol, with_ids(drafts)


def _lot(held: Held) -> dict[str, Any]:
    return {key: getattr(held, key) for key in ("shares", "basis", "acquired", "held_since")}


def _balance(symbol: str, listed: list[Held], shares: Decimal, day: date) -> Draft:
    if not any(held.acquired for held in listed):
        basis = total(held.basis for held in listed) if listed else None
        source = listed[0].source if listed else NO_LINE
        return draft(source, day, "balance", symbol=symbol, shares=shares, basis=basis)
    lots = [as_text({"acquired": held.acquired} | _lot(held)) for held in listed]
    return draft(listed[0].source, day, "balance", symbol=symbol, shares=shares, lots=lots)


def _fills_a_gap(listed: list[Held], shares: Decimal, ledger: Ledger, *, is_whole: bool) -> bool:
    """Lots that agree with the ledger's count, and give dates or costs that it lacks, are taken as they are."""
    if not listed:
        return False
    lots, is_dated = ledger.lots_of(listed[0].symbol), all(held.acquired for held in listed)
    if not ledger.changes.get(lots.symbol):
        # Brokers export lots a symbol at a time, so a new symbol is the next file, not a discrepancy.
        return is_dated and not is_whole
    if is_dated and shares - lots.shares > SAME_COUNT and _adds_only_older_shares(listed, ledger):
        return True
    gives_basis = lots.basis is None and all(held.basis is not None for held in listed)
    gives_dates = is_dated and any(not lot.acquired for lot in lots.open)
    return abs(lots.shares - shares) <= SAME_COUNT and (gives_basis or gives_dates)


def _adds_only_older_shares(listed: list[Held], ledger: Ledger) -> bool:
    """Whether the lots that the rows lack were bought before the first row, and no opening has counted them."""
    rows, symbol = [row for row in ledger.account.transactions if row.type != "realized"], listed[0].symbol
    if any(row.type == "opening" and row.symbol in (None, symbol) for row in rows):
        return False
    first_day = min(row.date for row in rows)
    bought = {change.date for change in ledger.changes[symbol] if change.trade and change.moved > 0}
    lacking = [held.acquired for held in listed if held.acquired and held.acquired not in bought]
    return bool(lacking) and max(lacking) < first_day


def _detail(rows: list[Count]) -> tuple[bool, bool]:
    has_dates = any(row.acquired or row.lots for row in rows)
    return has_dates, all(row.basis is not None or row.amount is not None or row.lots for row in rows)


def _says_more(drafts: list[Draft], before: list[Count]) -> bool:
    now = [each.row for each in drafts if type(each.row) is Count]
    openings = [row for row in before if row.type == "opening"]
    if now[0].type == "opening":
        return not openings or _detail(now) > _detail(openings)
    # A second balance for one day is news only if it differs, or adds a basis or lots.
    stated = [(row.shares, row.amount) for row in before if row.type == "balance"]
    opening_shares = sum((row.shares or ZERO for row in openings), ZERO) if now[0].symbol else None
    stated.append((opening_shares, next((row.amount for row in openings), None)))
    if (now[0].shares, now[0].amount) not in stated:
        return True
    return all(_detail(now) > _detail([row]) for row in before) and now[0].symbol is not None
