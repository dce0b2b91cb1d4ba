"""Reading an account's file for an import or a sync, and writing it back with its layout kept."""

from datetime import date
from typing import Any

from tool.book.faults import Fault, Unreadable
from tool.book.files import decode_lines
from tool.book.models.account import Account, AccountKind
from tool.book.reader import Book
from tool.book.writes import write_file
from tool.book.yaml import reader as yaml_reader
from tool.book.yaml.edit_account import AccountText
from tool.brokers.account_import import AccountImport
from tool.brokers.statement import Statement
from tool.core import actions
from tool.core.errors import ToolError, WrongCall
from tool.ledger.completeness import future_date
from tool.portfolio.holdings import account_path, require_account


def open_account(
    book: Book, name: str, statements: list[Statement], kind: AccountKind | None
) -> AccountImport:
    """The account to merge these statements into, which is new if the book has none of that name."""
    path, others = account_path(name), book.accounts
    account = others.pop(name, None) or Account(kind=kind or _kind_of(statements, name))
    if kind not in (None, account.kind):
        raise WrongCall("wrong_kind", f"{name} is {account.kind}, not {kind}. To change that, edit {path}.")
    if doubt := future_date(name, account):
        # It decides from which day a sync reads, and it would outlast this import.
        raise book.refusal([Fault(path, str(doubt), ("complete_through",))])
    raw_rows = (yaml_reader.parse(path, book.text(path))[0] or {}).get("transactions", [])
    return AccountImport(name, account, raw_rows, others)


def _kind_of(statements: list[Statement], name: str) -> AccountKind:
    if kind := next((statement.kind for statement in statements if statement.kind), None):
        return kind
    raise WrongCall(
        "kind_needed",
        f"{name} is a new account, and the broker does not say how it is taxed. Add --kind with one of "
        f"{', '.join(actions.ACCOUNT_KINDS)}: an IRA taken for a taxable account would offer false harvests.",
    )


def save_account(book: Book, work: AccountImport, *, dry_run: bool) -> None:
    path = account_path(work.name)
    closed = work.before.closed
    if closed and (late := [each.row.date for each in work.rows.drafts if each.row.date > closed]):
        message = (
            f"{work.name} was closed on {closed}, but this has a row of {max(late)}, so nothing was written."
        )
        raise ToolError("account_closed", f"{message} Correct `closed` in {path}, or delete it.")
    before = book.files.read(path)
    content = _edited(before or f"kind: {work.before.kind}\n".encode(), work, is_new=not before)
    if not dry_run and content != before:
        write_file(book.files, path, content)


def _edited(content: bytes, work: AccountImport, *, is_new: bool) -> bytes:
    if not (is_new or work.keys or work.rows.drafts):
        return content
    text = AccountText(content)
    if not work.before.name:
        text.set("name", work.name)
    for key, value in work.keys.items():
        text.set(key, value if isinstance(value, dict) else str(value or "null"))
    after = None
    waiting: dict[int | None, list[dict[str, Any]]] = {}
    for entry in work.rows.entries:
        if entry.origin is None:
            waiting.setdefault(after, []).append(entry.fields)
        else:
            after = entry.origin
            if entry.draft:
                text.replace_row(after, entry.fields)
    for index, rows in waiting.items():
        text.insert_rows(index, rows)
    edited = text.to_bytes()
    # Parsed again, because a layout that the editing did not foresee must not cost a row.
    try:
        raw, faults = yaml_reader.parse("", decode_lines(edited))
    except Unreadable:
        raw, faults = {}, []
    if faults or raw.get("transactions", []) != [entry.fields for entry in work.rows.entries]:
        message = f"The layout of {account_path(work.name)} could not be kept, so nothing was written."
        raise ToolError("cannot_edit", f"{message} List its rows one a line.")
    return edited


def confirm_account(book: Book, name: str, through: date, key: str = "complete_through") -> None:
    _load(book, name)
    _set(book, name, key, through.isoformat())


def stop_reinvestment(book: Book, name: str, symbol: str, day: date) -> None:
    account = _load(book, name)
    if not any(
        symbol in (getattr(row, "symbol", None), getattr(row, "to", None)) for row in account.transactions
    ):
        raise ToolError("unknown_symbol", f"{name} has never held {symbol}.", actions.LIST_POSITIONS)
    days = account.reinvestment_off | {symbol: day}
    _set(book, name, "reinvestment_off", {each: since.isoformat() for each, since in days.items()})


def _load(book: Book, name: str) -> Account:
    require_account(book, name)
    return book.load(account_path(name), Account)


def _set(book: Book, name: str, key: str, value: str | dict[str, str]) -> None:
    path = account_path(name)
    text = AccountText(book.files.read(path) or b"")
    text.set(key, value)
    write_file(book.files, path, text.to_bytes())
