"""Fidelity NetBenefits: a stock plan's open lots and closed lots. Neither names the symbol."""

import re

from tool.brokers.export import Export, Row
from tool.brokers.holding_rows import stated_cost
from tool.brokers.statement import PlanKind, PlanReport, PlanShares, Statement

_SOLD = "Date sold or transferred"
_OPEN = ("Date acquired", "Quantity", "Cost basis/share")
_CLOSED = ("Date acquired", "Quantity", _SOLD, "Proceeds")
_SOURCES: dict[str, PlanKind] = {"RS": "vest", "DO": "vest", "SP": "espp"}
_CURRENCY = re.compile(r"The values are displayed in (\w+)")
_MARKUP = re.compile(r"</?span[^>]*>")


def read(export: Export) -> list[Statement] | None:
    if export.mentions(_SOLD) and export.mentions("<span"):
        # A header comes wrapped in HTML, whose commas would cut it up.
        export = Export(export.name, _MARKUP.sub("", export.text).encode())
    header = _CLOSED if export.mentions(_SOLD) else _OPEN
    if not (sheet := export.sheet(*header)) or export.sheet(*header, "Symbol"):
        return None
    if (footer := sheet.find(_CURRENCY)) and footer[1][1] != "USD":
        raise footer[0].refusal(
            "only dollars are supported; choose USD at NetBenefits, and download it again"
        )
    lots = [_lot(row) for row in sheet.data_under(*header)]
    return [Statement("fidelity", "Fidelity stock plan lots", plan=PlanReport(lots))]


def _lot(row: Row) -> PlanShares:
    row.check_width()
    shares, kind = row.number("Quantity"), _SOURCES.get(row.text("Share source", "Stock source").upper())
    if not shares or shares < 0:
        raise row.refusal("this lot has no quantity; fill it in, or delete the row from the file")
    acquired = row.as_date(_dashed(row.text("Date acquired")), "Date acquired")
    lot = PlanShares(row.source, None, kind, acquired, shares, stated_cost(row, "Cost basis"))
    if not row.has(_SOLD):
        offered = row.date_or_none("Grant date") if kind == "espp" else None
        return lot._replace(is_open=True, offered=offered)
    if not (proceeds := row.number("Proceeds")):
        raise row.refusal("these shares were transferred, not sold; delete the row from the file")
    return lot._replace(sold=row.as_date(_dashed(row.text(_SOLD)), _SOLD), proceeds=proceeds)


def _dashed(day: str) -> str:
    """Closed lots are dated MAR/02/2026."""
    return day.replace("/", "-") if day[:1].isalpha() else day
