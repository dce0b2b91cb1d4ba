"""`tool import`: read the files, merge them, check the result, and only then write."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Any, NamedTuple

from tool.book.faults import Fault, Unreadable
from tool.book.files import MAX_FILE_BYTES, decode_lines
from tool.book.models.account import Account, AccountKind
from tool.book.models.treatments import Treatment
from tool.book.reader import Book
from tool.book.writes import write_file
from tool.book.yaml import reader as yaml_reader
from tool.book.yaml.edit_account import AccountText, flow
from tool.brokers import ownership
from tool.brokers.account_import import AccountImport
from tool.brokers.export import Export
from tool.brokers.lot_methods import evident_methods
from tool.brokers.merging import Entry, Merged
from tool.brokers.plan_rows import merge_plan
from tool.brokers.realized_rows import merge_realized
from tool.brokers.recognise import read_statements
from tool.brokers.statement import NotUnderstood, Statement
from tool.core import actions
from tool.core.errors import ToolError, WrongCall
from tool.core.text import one_line
from tool.ledger.completeness import future_date
from tool.portfolio.holdings import NOT_ANALYSED, account_path, require_account


class Options(NamedTuple):
    kind: AccountKind | None = None
    source_account: str | None = None
    as_of: date | None = None
    symbol: str | None = None
    opening: bool = False
    earlier_shares: bool = False
    dry_run: bool = False
    treat: tuple[tuple[str, Treatment], ...] = ()


@dataclass
class FileRead:
    """Every row of the file is a transaction, a holding, or skipped."""

    file: str
    format: str
    transactions: int
    holdings: int
    holdings_not_analysed: list[str]
    # How many rows, by reason.
    skipped: dict[str, int]
    added: int
    already_there: int


@dataclass
class Replaced:
    """A typed row, and the broker's rows that took its place."""

    date: date
    type: str
    symbol: str | None
    by: list[str]


@dataclass
class Imported:
    account: str
    kind: AccountKind
    created: bool
    dry_run: bool
    added: int
    already_there: int
    replaced: list[Replaced]
    not_analysed: int
    complete_through: date | None
    files: list[FileRead]
    notes: list[str]
    rows: list[str]


def import_files(book: Book, paths: Sequence[Path], name: str, options: Options) -> Imported:
    if not paths:
        require_account(book, name)
    known = book.accounts.get(name)
    statements = [(file.name, _statement_of(file, known, options)) for file in paths]
    statements.sort(
        key=lambda each: min((activity.date for activity in each[1].activities), default=date.max)
    )
    work = open_account(book, name, [statement for _, statement in statements], options.kind)
    work.remember(dict(options.treat), [statement for _, statement in statements])

    files: list[FileRead] = []
    file_of: dict[Entry, str] = {}
    for file, statement in statements:
        with _reading(file):
            merged = work.add_history(statement, file)
            if statement.plan is not None:
                merged = merge_plan(work.rows, statement.plan, options.symbol, options.as_of)
        file_of |= {entry: file for entry in work.rows.entries if entry.draft and entry not in file_of}
        files.append(_accounting(file, statement, merged))
    work.mend_unknown_words()
    for summary, (file, statement) in sorted(
        zip(files, statements, strict=True), key=lambda each: _snapshot_order(each[1][1])
    ):
        with _reading(file):
            work.take_methods(statement.lot_methods)
            closed = merge_realized(work.rows, statement.realized)
            merged = work.add_snapshot(statement, options.as_of, as_opening=options.opening)
        summary.added += merged.added + closed.added
        summary.already_there += merged.already_there + closed.already_there
    work.take_methods(evident_methods(work.account))
    if options.earlier_shares:
        work.assume_earlier_shares()
    for entry, reason in work.check():
        with _reading(file_of.get(entry, statements[0][0] if statements else name), "oversold"):
            raise NotUnderstood(
                entry.draft.source if entry.draft else None,
                f"{reason}. The export starts after those shares were bought: import it together with the account's "
                "positions or its earlier history, or add --earlier-shares to take them as held, at an unknown cost",
            )
    if statements:
        work.advance_completeness()
        work.mark_trades_only()

    save_account(book, work, dry_run=options.dry_run)
    new = [entry.draft for entry in work.rows.entries if entry.draft]
    return Imported(
        account=name,
        kind=work.before.kind,
        created=known is None,
        dry_run=options.dry_run,
        added=sum(each.added for each in files),
        already_there=sum(each.already_there for each in files),
        replaced=[
            Replaced(row.date, row.type, row.symbol, [flow(fill.fields) for fill in fills])
            for row, fills in work.rows.replaced
        ],
        not_analysed=sum(each.row.type in NOT_ANALYSED for each in new),
        complete_through=work.account.complete_through,
        files=files,
        notes=work.notes,
        rows=[flow(each.fields) for each in new],
    )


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


def save_account(book: Book, work: AccountImport, *, dry_run: bool) -> None:
    path = account_path(work.name)
    closed = work.before.closed
    if closed and (
        late := [each.row.date for each in work.rows.entries if each.draft and each.row.date > closed]
    ):
        message = (
            f"{work.name} was closed on {closed}, but this has a row of {max(late)}, so nothing was written."
        )
        raise ToolError("account_closed", f"{message} Correct `closed` in {path}, or delete it.")
    before = book.files.read(path)
    content = _edited(before or f"kind: {work.before.kind}\n".encode(), work, is_new=not before)
    if not dry_run and content != before:
        write_file(book.files, path, content)


def confirm_account(book: Book, name: str, through: date, key: str = "complete_through") -> None:
    require_account(book, name)
    path = account_path(name)
    book.load(path, Account)
    text = AccountText(book.files.read(path) or b"")
    text.set(key, through.isoformat())
    write_file(book.files, path, text.to_bytes())


@contextmanager
def _reading(file: str, code: str = "not_understood") -> Iterator[None]:
    try:
        yield
    except NotUnderstood as error:
        line, text = error.source or (None, "")
        place, shown = f"{file}:{line}" if line else file, f"\n  {one_line(text)[:300]}" if text else ""
        reason = error.reason if error.reason.endswith("?") else f"{error.reason.rstrip('.')}."
        raise ToolError(code, f"{place}: {reason}{shown}\nNothing was written.") from None


def _statement_of(file: Path, account: Account | None, options: Options) -> Statement:
    if not file.is_file():
        raise WrongCall("unknown_path", f"There is no file {file}.")
    with _reading(file.name):
        if file.stat().st_size > MAX_FILE_BYTES:
            raise NotUnderstood(
                None, f"it is over the limit of {MAX_FILE_BYTES >> 20} MB; export a shorter range"
            )
        statements = read_statements(Export(file.name, file.read_bytes()))
        statement = ownership.pick(statements, options.source_account, account, file.name)
        if statement.refusal:
            raise statement.refusal
    return statement


def _kind_of(statements: list[Statement], name: str) -> AccountKind:
    if kind := next((statement.kind for statement in statements if statement.kind), None):
        return kind
    raise WrongCall(
        "kind_needed",
        f"{name} is a new account, and the broker does not say how it is taxed. Add --kind with one of "
        f"{', '.join(actions.ACCOUNT_KINDS)}: an IRA taken for a taxable account would offer false harvests.",
    )


def _snapshot_order(statement: Statement) -> tuple[date, bool]:
    snapshot = statement.snapshot
    return (snapshot.date or date.max, not snapshot.is_whole_account) if snapshot else (date.max, True)


def _accounting(file: str, statement: Statement, merged: Merged) -> FileRead:
    snapshot = statement.snapshot
    held, not_analysed = (snapshot.held, snapshot.not_analysed) if snapshot else ([], [])
    return FileRead(
        file=file,
        format=statement.format,
        transactions=len(statement.activities)
        + len(statement.plan or ())
        + len(statement.typed)
        + len(statement.realized),
        holdings=len(held) + len(not_analysed),
        holdings_not_analysed=[one_line(what)[:80] for _, what in not_analysed],
        skipped=dict(Counter(reason for _, reason in statement.skipped)),
        added=merged.added,
        already_there=merged.already_there,
    )


def _edited(content: bytes, work: AccountImport, *, is_new: bool) -> bytes:
    if not (is_new or work.keys or any(entry.draft for entry in work.rows.entries)):
        return content
    text = AccountText(content)
    if not work.before.name:
        text.set("name", work.name)
    for key, value in work.keys.items():
        text.set(key, value if isinstance(value, dict) else str(value or "null"))
    after = None
    waiting: dict[int | None, list[dict[str, Any]]] = {}
    for entry in work.rows.entries:
        if entry.origin is not None:
            after = entry.origin
        if entry.draft and entry.origin is None:
            waiting.setdefault(after, []).append(entry.draft.fields)
        elif entry.draft and entry.origin is not None:
            text.replace_row(entry.origin, entry.draft.fields)
    for index, rows in waiting.items():
        text.insert_rows(index, rows)
    edited = text.to_bytes()
    # Parsed again, because a layout that the editing did not foresee must not cost a row.
    try:
        raw, faults = yaml_reader.parse("", decode_lines(edited))
    except Unreadable:
        raw, faults = {}, []
    if faults or raw.get("transactions", []) != [entry.fields for entry in work.rows.entries]:
        message = (
            f"The layout of {account_path(work.name)} could not be kept, so "
            "nothing was written. List its rows one a line."
        )
        raise ToolError("cannot_edit", message)
    return edited
