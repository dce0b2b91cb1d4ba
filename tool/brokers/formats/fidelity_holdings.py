"""Fidelity's positions, which have no lots."""

import re

from tool.brokers.export import Export, Row
from tool.brokers.holding_rows import add_cash, add_holding, read_positions, stated_cost
from tool.brokers.securities import fidelity_ticker, is_fidelity_sweep
from tool.brokers.statement import Snapshot, Statement
from tool.brokers.titles import DATE, Accounts, titled_snapshot, written_date

_HEADER = ("Symbol", "Description", "Quantity", "Last Price", "Current Value")


def read(export: Export) -> list[Statement] | None:
    if not (sheet := export.sheet(*_HEADER)):
        return None
    footer, _ = sheet.find(re.compile("Date downloaded")) or (None, None)
    in_name = re.match(rf"Portfolio_Positions_({DATE})", export.file_name)
    accounts = Accounts("fidelity", "Fidelity positions")

    def owner(row: Row) -> Statement:
        return accounts.get(row.text("Account Name"), row.text("Account Number", "Account Name/Number"))

    def empty() -> Snapshot:
        snapshot = titled_snapshot(footer)
        snapshot.date = snapshot.date or (written_date(in_name[1], None) if in_name else None)
        return snapshot

    read_positions(sheet.data_under(*_HEADER), owner, _add_position, empty)
    return accounts.statements


def _add_position(snapshot: Snapshot, row: Row) -> None:
    security, description = fidelity_ticker(row.security("Symbol")), row.text("Description")
    if "pending activity" in (security.lower(), description.lower()):
        # Trades not yet settled: their shares are already in the positions, so their cash must count too.
        add_cash(snapshot, row, row.number("Current Value") or row.number("Last Price Change"))
    elif security.endswith("**") or is_fidelity_sweep(security, description):
        add_cash(snapshot, row, row.number("Current Value" if row.text("Current Value") else "Quantity"))
    else:
        basis = stated_cost(row, "Cost Basis Total", "Cost Basis")
        add_holding(snapshot, row, security, description, row.number("Quantity"), basis)
