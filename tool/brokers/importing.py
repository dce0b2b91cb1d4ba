"""`tool import`: read the files, merge them, check the result, and only then write."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import NamedTuple

from tool.book.files import MAX_FILE_BYTES
from tool.book.models.account import Account, AccountKind
from tool.book.models.treatments import Treatment
from tool.book.reader import Book
from tool.book.yaml.spans import flow
from tool.brokers import ownership
from tool.brokers.account_file import open_account, save_account
from tool.brokers.drafts import Entry
from tool.brokers.export import Export
from tool.brokers.lot_methods import evident_methods
from tool.brokers.merging import Merged
from tool.brokers.plan_rows import merge_plan
from tool.brokers.realized_rows import merge_realized
from tool.brokers.recognise import read_statements
from tool.brokers.statement import NotUnderstood, Statement
from tool.core.errors import ToolError, WrongCall
from tool.core.text import one_line
from tool.portfolio.holdings import NOT_ANALYSED, require_account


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
    # The holdings that an export states are not what the rows come to.
    disagrees: bool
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
    new = work.rows.drafts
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
        disagrees=work.disagrees,
        rows=[flow(each.fields) for each in new],
    )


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


def _snapshot_order(statement: Statement) -> tuple[date, bool]:
    snapshot = statement.snapshot
    return (snapshot.date or date.max, not snapshot.is_whole_account) if snapshot else (date.max, True)


def _accounting(file: str, statement: Statement, merged: Merged) -> FileRead:
    snapshot = statement.snapshot
    held, not_analysed = (snapshot.held, snapshot.not_analysed) if snapshot else ([], [])
    rows = statement.activities, statement.plan or (), statement.typed, statement.realized
    return FileRead(
        file=file,
        format=statement.format,
        transactions=sum(map(len, rows)),
        holdings=len(held) + len(not_analysed),
        holdings_not_analysed=[one_line(what)[:80] for _, what in not_analysed],
        skipped=dict(Counter(reason for _, reason in statement.skipped)),
        added=merged.added,
        already_there=merged.already_there,
    )
