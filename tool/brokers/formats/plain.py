"""A CSV with the ledger's own columns: date, type, symbol, shares, price, amount and so on."""

from typing import get_args

from tool.book.models.account import Transaction
from tool.book.spellings import DateReader
from tool.brokers.export import Export, Row, column_key
from tool.brokers.statement import Statement
from tool.core.figures import plain
from tool.core.names import did_you_mean, quoted

_KEYS = {name for model in get_args(Transaction) for name in model.model_fields} - {"lots"}
_DATES = ("date", "lot", "acquired")
_NUMBERS = ("shares", "contracts", "price", "fees", "amount", "basis", "added", "new_shares")
_WORDS = ("type", "kind")


def read(export: Export) -> list[Statement] | None:
    sheet = export.sheet("date", "type")
    if sheet is None:
        return None
    header = next(row for row in sheet.rows if row.is_header("date", "type"))
    columns = [column_key(cell) for cell in header.cells if cell]
    for column in columns:
        if column not in (*_KEYS, "account") or columns.count(column) > 1:
            hint = did_you_mean(column, _KEYS - set(columns)) or "; delete or rename it"
            raise header.refusal(
                f"the column {quoted(column)} is not one of the ledger's, or is given twice{hint}"
            )
    rows = list(sheet.under("date", "type"))
    # Unlike a broker's, a person's dates may have the day first.
    read_date = DateReader(row.text(column) for row in rows for column in _DATES)
    statements: dict[str, Statement] = {}
    for row in rows:
        name = row.text("account")
        statement = statements.setdefault(name, Statement("", "Plain CSV", name=name))
        with statement.keeping_refusal():
            if any(row.cells[len(header.cells) :]):
                raise row.refusal("this row has more cells than the header; is there a comma in a number?")
            row.check_points(row.number("shares"), row.number("price"), row.number("amount"))
            keys = (key for key in columns if key != "account" and row.text(key))
            statement.typed.append((row.source, {key: _value(row, key, read_date) for key in keys}))
    for statement in statements.values():
        if statement.typed and statement.typed[0][1].get("date", "") > statement.typed[-1][1].get("date", ""):
            statement.typed.reverse()
    return list(statements.values()) or [Statement("", "Plain CSV")]


def _value(row: Row, key: str, read_date: DateReader) -> str:
    cell = row.text(key)
    if key in _DATES:
        try:
            return read_date(cell).isoformat()
        except ValueError as error:
            raise row.refusal(f"{key}: {error}") from None
    if key in _NUMBERS:
        number = row.as_number(cell, key)
        return plain(abs(number) if key == "shares" and row.text("type").lower() == "sell" else number)
    return cell.lower() if key in _WORDS else cell
