"""E*TRADE's stock plan: Gains & Losses, and the sellable lots of Holdings by Status."""

from decimal import Decimal

from tool.brokers.export import Export, Row
from tool.brokers.history_rows import BY_HAND
from tool.brokers.statement import NotUnderstood, PlanKind, PlanReport, PlanShares, Statement

_HEADER = ("Record Type", "Symbol", "Plan Type", "Date Acquired")
_VESTS = ("rs", "rsu", "rsa", "ps", "psu", "rest. stock", "perf. shares", "restricted stock")


def read(export: Export) -> list[Statement] | None:
    sheet = export.sheet(*_HEADER, "Date Sold") or export.sheet(*_HEADER, "Sellable Qty.")
    if not sheet:
        if export.sheet("Record Type", "Plan Type") or export.sheet("Record Type", "Sellable Qty."):
            raise NotUnderstood(
                None, "of an E*TRADE stock plan, download Gains & Losses or Holdings by Status, expanded"
            )
        return None
    report = PlanReport()
    statement = Statement("etrade", "E*TRADE stock plan", plan=report)
    for row in sheet.under(*_HEADER):
        record = row.text("Record Type").lower()
        if record == "summary" or "total" in record:
            statement.skip(row.source, "a total")
        elif not row.is_note:
            row.check_width()
            columns = ("Quantity", "Qty.", "Qty") if row.has("Date Sold") else ("Sellable Qty.",)
            if shares := row.number(*columns):
                report.shares.append(_sold(row, shares) if row.has("Date Sold") else _held(row, shares))
            elif shares is None:
                raise row.refusal("this row has no quantity; fill it in, or delete the row from the file")
            else:
                statement.skip(row.source, "no shares")
    return [statement]


def _lot(row: Row, shares: Decimal) -> PlanShares:
    plan = row.text("Plan Type")
    if plan.lower() not in (*_VESTS, "espp"):
        raise row.refusal(f"only restricted stock and ESPP shares are read, not {plan!r}; {BY_HAND}")
    kind: PlanKind = "espp" if plan.lower() == "espp" else "vest"
    lot = PlanShares(row.source, row.symbol("Symbol"), kind, row.date("Date Acquired"), shares)
    if kind == "vest":
        return lot
    return lot._replace(
        purchase_value=row.number("Purchase Date Fair Mkt. Value", "Purchase Date FMV") or None,
        offered=row.date_or_none("Grant Date"),
        offering_value=row.number("Grant Date FMV") or None,
    )


def _sold(row: Row, shares: Decimal) -> PlanShares:
    lot, adjusted = _lot(row, shares), row.number("Adjusted Cost Basis") or None
    return lot._replace(
        # The Acquisition Cost of a vest is zero.
        cost=adjusted if lot.kind == "vest" else row.number("Acquisition Cost"),
        sold=row.date("Date Sold"),
        proceeds=row.number("Total Proceeds"),
        adjusted=adjusted,
    )


def _held(row: Row, shares: Decimal) -> PlanShares:
    lot = _lot(row, shares)
    # The estimated basis of ESPP shares may hold the wages already.
    each = row.number("Est. Cost Basis (per share):" if lot.kind == "vest" else "Purchase Price")
    return lot._replace(cost=each * shares if each else None, is_open=True)
