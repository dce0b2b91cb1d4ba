"""Schwab's positions, of one account or all, and the open lots of one symbol."""

import re

from tool.brokers.export import Export, Row, Sheet, Table
from tool.brokers.holding_rows import add_cash, add_holding, lot_basis, lot_date, stated_cost
from tool.brokers.statement import NotUnderstood, Snapshot, Statement
from tool.brokers.titles import DATE, name_and_number, statement_for, titled_snapshot

_QUANTITY = ("Quantity", "Qty (Quantity)", "Qty")
_VALUE = ("Market Value", "Mkt Val (Market Value)", "Mkt Val")
_POSITIONS = [("Symbol", "Description", quantity) for quantity in _QUANTITY]
_LOTS = ("Open Date", "Quantity", "Cost/Share")
_POSITIONS_TITLE = re.compile(r"Positions for (?:account (.*?)|.*?) as of ", re.IGNORECASE)
_LOTS_TITLE = re.compile(r"(.+?) Lot Details for +(.*?) as of ", re.IGNORECASE)
_CASH = ("cash & cash investments", "cash & money market")


def read(export: Export) -> list[Statement] | None:
    if sheet := export.sheet(*_LOTS):
        return [_lots(sheet)]
    if export.mentions("positions for ") or export.mentions("cash & "):
        for header in _POSITIONS:
            if (sheet := export.sheet(*header)) and (statements := _positions(sheet, sheet.tables(header))):
                return statements
    return None


def _positions(sheet: Sheet, tables: list[Table]) -> list[Statement]:
    title, found = sheet.find(_POSITIONS_TITLE) or (None, None)
    if not title and not any(row.cells[0].lower() in _CASH for row in sheet.rows):
        return []
    statements = []
    for table in tables:
        label = found[1] if found and found[1] else _account_line(table)
        statement = statement_for("schwab", "Schwab positions", *name_and_number(label))
        statement.snapshot = titled_snapshot(title)
        for row in table.rows:
            if row.is_total:
                statement.skip(row.source, "a total")
            elif not row.is_note:
                with statement.keeping_refusal():
                    _add_position(statement.snapshot, row)
        statements.append(statement)
    return statements


def _account_line(table: Table) -> str:
    """In a file of all accounts, each is named above its header."""
    notes = (row.cells[0] for row in reversed(table.above) if row.is_note)
    return next((note for note in notes if name_and_number(note)[1] and not re.search(DATE, note)), "")


def _add_position(snapshot: Snapshot, row: Row) -> None:
    security = row.security("Symbol")
    if security.lower() in _CASH:
        add_cash(snapshot, row, row.number(*_VALUE))
    elif security.lower().startswith("futures "):
        snapshot.not_analysed.append((row.source, security.lower()))
    else:
        basis = stated_cost(row, "Cost Basis", "Cost Basis (CB)")
        add_holding(snapshot, row, security, row.text("Description"), row.number(*_QUANTITY), basis)


def _lots(sheet: Sheet) -> Statement:
    title, found = sheet.find(_LOTS_TITLE) or (None, None)
    if not found:
        raise NotUnderstood(
            None, "these Schwab lot details have lost the title that names their symbol; download them again"
        )
    statement = statement_for("schwab", "Schwab lot details", *name_and_number(found[2]))
    snapshot = statement.snapshot = titled_snapshot(title)
    snapshot.is_whole_account = False
    for row in sheet.under(*_LOTS):
        if row.is_total:
            statement.skip(row.source, "a total")
        elif _LOTS_TITLE.match(row.sentence):
            raise row.refusal("a second symbol's lots start here; import each symbol's file on its own")
        elif not row.is_note:
            shares = row.number("Quantity")
            basis = lot_basis(row, "Cost Basis", "Cost/Share", shares)
            # After a wash sale, Open Date is moved back and Transaction Open has the real day.
            opened = lot_date(row, "Open Date")
            bought = lot_date(row, "Transaction Open") if row.text("Transaction Open") else opened
            held_since = opened if opened != bought else None
            add_holding(snapshot, row, found[1], "", shares, basis, bought, held_since)
    return statement
