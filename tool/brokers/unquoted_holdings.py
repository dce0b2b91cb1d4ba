"""A snapshot's plan funds, bills, CDs and bonds as ordinary counts, with the statement's prices."""

import re
from dataclasses import replace
from datetime import date

from tool.book.models.account import Count
from tool.brokers.debts import Debt
from tool.brokers.drafts import draft, is_imported, note_from, typed_draft, with_ids
from tool.brokers.merging import Rows
from tool.brokers.statement import Held, Snapshot
from tool.brokers.unquoted_names import UnquotedNames, is_linked_account
from tool.brokers.unquoted_rows import no_effect
from tool.core.figures import rounded
from tool.core.text import one_line
from tool.core.unquoted import Unquoted, unquoted
from tool.ledger.account_ledger import SAME_COUNT, Ledger
from tool.ledger.lots import ZERO


def with_unquoted(snapshot: Snapshot, names: UnquotedNames, *, is_plan: bool) -> Snapshot:
    """The snapshot with its plan funds held, and its bonds under the symbols that the account has for them."""
    held = []
    for each in snapshot.held:
        if kind := unquoted(each.symbol):
            debt = names.debt(Debt(each.symbol.removesuffix(kind), kind, each.matures))
            each = each._replace(symbol=debt.symbol, matures=debt.matures)
        elif is_plan and each.name:
            names.remember(each.name, each.symbol)
        held.append(each if kind or is_plan else each._replace(name=""))
    if not is_plan:
        return replace(snapshot, held=held)
    own = (each for each in snapshot.funds if not is_linked_account(each.name))
    funds = [each._replace(symbol=names.fund(each.name)) for each in own]
    lines = {each.source for each in snapshot.funds}
    rest = [each for each in snapshot.not_analysed if each[0] not in lines]
    return replace(snapshot, held=held + funds, not_analysed=rest, funds=funds)


def state_prices(rows: Rows, snapshot: Snapshot, day: date) -> None:
    """Give the day's counts the statement's prices and names, and end the rows that only said that they were held."""
    described = {each.symbol: each for each in snapshot.held if each.name or unquoted(each.symbol)}
    unvalued = [each for each in described.values() if unquoted(each.symbol)]
    for entry in rows.entries if described else ():
        row = entry.row
        if row.date != day:
            continue
        if type(row) is Count and (held := described.get(row.symbol or "")):
            price = rounded(held.value / held.shares, 10) if held.value and unquoted(row.symbol) else None
            more = {"price": price, "matures": held.matures, "name": one_line(held.name)[:80] or None}
            if more := {key: value for key, value in more.items() if value and key not in entry.fields}:
                entry.becomes(typed_draft(held.source, entry.fields).changed(**more))
        elif row.type == "other_asset" and is_imported(row) and not entry.draft and not row.amount:
            noted = [each for each in unvalued if _is_note_of(row.note, each)]
            if noted:
                entry.becomes(no_effect(entry, noted[0]))


def note_unvalued(rows: Rows, snapshot: Snapshot, day: date) -> int:
    """Add a row for each holding with no ticker that no row shows, so that the portfolio's value is doubted."""
    start = max((row.date for row in rows.rows if row.type == "opening" and not row.symbol), default=date.min)
    noted = [row.note for row in rows.rows if row.type in ("bond", "other_asset") and row.date >= start]
    new = [
        draft(each.source, day, "other_asset", amount="0", note=note, same_if=("held", note))
        for each in snapshot.funds
        if not each.symbol and not any(_is_note_of(other, each) for other in noted)
        for note in [note_from(each.name) or None]
    ]
    rows.insert(with_ids(new))
    return len(new)


def _is_note_of(note: str, held: Held) -> bool:
    """A note is cut short, and its long numbers are masked."""
    noted, name = (re.sub("[^A-Za-z]", "", text) for text in (note.split(": ", 1)[-1], held.name))
    return name.startswith(noted) and bool(noted or not name)


def restates_unquoted(snapshot: Snapshot, ledger: Ledger) -> bool:
    """Whether the account must start afresh from it: a plan's history seldom reaches back to its first units.

    So must one whose only difference is bonds that its rows never bought.
    """
    stated = snapshot.shares_by_symbol()
    counts = {symbol: lots.shares for symbol, lots in ledger.held.items()}
    differing = [
        unquoted(symbol)
        for symbol in stated.keys() | counts.keys()
        if abs(stated[symbol] - counts.get(symbol, ZERO)) > SAME_COUNT
    ]
    is_short = any(unquoted(symbol) and shares and symbol not in counts for symbol, shares in stated.items())
    return snapshot.is_whole_account and (Unquoted.PLAN in differing or (is_short and all(differing)))
