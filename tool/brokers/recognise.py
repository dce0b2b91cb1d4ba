"""Finding the format that a file is in."""

import pkgutil
from importlib import import_module

from tool.brokers import formats
from tool.brokers.export import Export
from tool.brokers.statement import NotUnderstood, Statement, unless_refused
from tool.core.brokers import BROKERS

_WORKBOOK_STARTS = ("PK\x03\x04", "\ufffd\ufffd\x11")


def read_statements(export: Export) -> list[Statement]:
    """One for each account in the file."""
    if not export.text.strip():
        raise NotUnderstood(None, "this file is empty; download it again")
    if export.text.startswith(_WORKBOOK_STARTS):
        raise NotUnderstood(None, "this is a spreadsheet workbook; download or save it as CSV")
    # A broker's file may have the plain CSV's columns among its own.
    for module in sorted(pkgutil.iter_modules(formats.__path__), key=lambda module: module.name == "plain"):
        statements: list[Statement] | None = import_module(f"{formats.__name__}.{module.name}").read(export)
        if statements is not None:
            return unless_refused(statements)
    *others, last = (broker.title for broker in BROKERS.values())
    raise NotUnderstood(
        None,
        f"this is not an export of {', '.join(others)} or {last}, an OFX file, "
        "or a CSV with the ledger's own columns (date, type, symbol, shares, price, amount)",
    )
