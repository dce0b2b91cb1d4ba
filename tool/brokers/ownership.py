"""Whose export it is. Rows in the wrong account would make its holdings wrong, and offer false harvests."""

import hashlib
import re
from collections.abc import Mapping

from tool.book.models.account import Account, Trade
from tool.brokers.drafts import is_imported
from tool.brokers.statement import Statement
from tool.core import actions
from tool.core.errors import ToolError
from tool.core.names import quoted
from tool.core.text import one_line


def fingerprint(statement: Statement) -> str:
    """Of the last three digits, which is all that some exports show. The number cannot be had back from it."""
    digits = re.sub(r"\D", "", statement.number)[-3:]
    return "f" + hashlib.sha256(digits.encode()).hexdigest()[:6] if len(digits) == 3 else ""


def label(statement: Statement) -> str:
    ending = re.sub(r"[^0-9A-Za-z]", "", statement.number)[-4:]
    parts = one_line(statement.name)[:40], ending and f"…{ending}"
    return " ".join(filter(None, parts)) or "an account with no name"


def pick(
    statements: list[Statement],
    wanted: str | None,
    account: Account | None,
    file: str,
    option: str = "--from",
) -> Statement:
    """By the end of its number or its name; or else the only one, or the one that the account came from."""
    if wanted and any(each.number or each.name for each in statements):
        ending = wanted.lstrip("….").casefold()
        found = [each for each in statements if ending in (each.name.casefold(), each.number.casefold())] or [
            each
            for each in statements
            if each.number.casefold().endswith(ending) or ending in each.name.casefold()
        ]
    elif len(statements) > 1:
        mark = account.fingerprint if account else ""
        found = [each for each in statements if mark and fingerprint(each) == mark]
    else:
        found = statements
    if len(found) == 1:
        return found[0]
    if not statements:
        raise ToolError("empty_export", f"{file} has no rows.")
    problem = f"{file} holds several accounts"
    if wanted:
        problem = f"{quoted(wanted)} does not pick one account of {file}"
    choices = "; ".join(map(label, statements))
    raise ToolError(
        "several_accounts", f"{problem}: {choices}. Give the end of its number, or its name, with {option}."
    )


def check_owner(
    statement: Statement, ids: set[str], name: str, own: Account, others: Mapping[str, Account], file: str
) -> list[str]:
    """Refuse another account's export, and return warnings. `ids` are those that the export's rows would get."""
    warnings = []
    mark = fingerprint(statement)
    reason = None
    if statement.kind and statement.kind != own.kind:
        reason = f"the export's kind is {statement.kind}, but the account's is {own.kind}"
    elif statement.broker and own.broker and statement.broker != own.broker:
        reason = f"it is from {statement.broker}, but the account's file says `broker: {own.broker}`"
    elif mark and own.fingerprint and mark != own.fingerprint:
        reason = (
            f"it is for {label(statement)}, which is not the number that {name} was imported from "
            "(if that changed, delete `fingerprint` in its file)"
        )
    elif not (mark and mark == own.fingerprint):
        shared = len(ids & {row.id for row in own.transactions})
        for other, account in others.items():
            is_apart = (mark and account.fingerprint and mark != account.fingerprint) or (
                statement.broker and account.broker and statement.broker != account.broker
            )
            there = len(ids & {row.id for row in account.transactions})
            is_same_number = bool(mark) and mark == account.fingerprint
            if is_apart or not (is_same_number or (there > shared and there * 2 > len(ids))):
                continue
            # An account whose exports are numbered has a twin only if that is known to have a number of its own.
            is_unnumbered = not mark and bool(own.fingerprint or not account.fingerprint)
            if is_unnumbered and _may_trade_alike(statement, ids, own, account):
                warnings.append(
                    f"Most rows of {file} are in {other} too, and it names no account. They are taken as the same "
                    f"trades made in two accounts; if it is {other}'s export, undo this import."
                )
            else:
                reason = (
                    f"it belongs to the account {other} (if it went there by mistake, delete its rows, and the keys "
                    f"broker, fingerprint and complete_through, from holdings/accounts/{other}.yaml; if both made "
                    "these trades, import the positions first, or export a range long enough to differ)"
                )
    if reason:
        raise ToolError(
            "wrong_account", f"{file} was not imported into {name}: {reason}.", actions.LIST_ACCOUNTS
        )
    return warnings


def _may_trade_alike(statement: Statement, ids: set[str], own: Account, other: Account) -> bool:
    """As spouses' accounts may: it is new or has traded like the other, and the export lacks none of its trades."""
    trades = [row for row in own.transactions if type(row) is Trade and is_imported(row)]
    days = [activity.date for activity in statement.activities]
    first, last = min(days), max(days)
    if any(first < row.date < last and row.id not in ids for row in trades):
        return False
    return not trades or not {row.id for row in trades}.isdisjoint(row.id for row in other.transactions)
