"""Schwab's Equity Awards, as CSV or JSON. Each transaction is followed by rows of details."""

import json
from collections.abc import Iterator
from datetime import date
from decimal import Decimal

from tool.brokers.export import Export, Row, Sheet
from tool.brokers.history_rows import BY_HAND
from tool.brokers.statement import Action, Activity, NotUnderstood, PlanReport, PlanShares, Source, Statement

_HEADER = ("Date", "Action", "Symbol", "Quantity")
_MARKS = ("VestFairMarketValue", "FairMarketValuePrice", "PurchaseFairMarketValue")
_DETAILS = "TransactionDetails"
_SALES = ("sale", "quick sale", "forced quick sell")
_INCOME = {
    "dividend": Action.DIVIDEND,
    "tax withholding": Action.WITHHOLDING,
    "tax reversal": Action.WITHHOLDING,
}
_CASH = ("journal", "wire transfer", "forced disbursement", "check", "service fee")

Transaction = tuple[Row, list[Row]]


def read(export: Export) -> list[Statement] | None:
    if not any(map(export.mentions, _MARKS)):
        return None
    if export.text.lstrip().startswith("{"):
        transactions = _from_json(export)
    elif sheet := export.sheet(*_HEADER):
        transactions = _from_csv(sheet)
    else:
        return None
    report, lapses = PlanReport(), list[PlanShares]()
    statement = Statement("schwab", "Schwab Equity Awards", plan=report)
    for row, details in transactions:
        action = row.text("Action").lower()
        if action == "lapse":
            lapses += _lapse(row, _only(row, details))
        elif action == "deposit":
            report.shares.append(_deposit(row, _only(row, details)))
        elif action in _SALES:
            report.shares += _sale(row, details)
        elif action in _INCOME:
            paid = Activity(row.source, row.date("Date"), _INCOME[action], row.symbol("Symbol"))
            report.income.append(paid._replace(amount=row.number("Amount")))
        elif action in _CASH and not row.number("Quantity"):
            statement.skip(row.source, "the plan's cash")
        else:
            raise row.refusal(f"{row.text('Action')!r} is not an action that this reader knows; {BY_HAND}")
    deposited = {
        (each.symbol, each.acquired) for each in report.shares if each.kind == "vest" and not each.sold
    }
    for each in lapses:
        if (each.symbol, each.acquired) in deposited:
            statement.skip(each.source, "a lapse that repeats a deposit")
        else:
            report.shares.append(each)
    report.shares = [each for each in report.shares if each.shares]
    _refuse_mixed_shares(report.shares)
    return [statement]


def _from_csv(sheet: Sheet) -> list[Transaction]:
    transactions: list[Transaction] = []
    for row in sheet.under(*_HEADER):
        row.check_width()
        if row.text("Action"):
            transactions.append((row, []))
        elif transactions and not row.text("Date"):
            transactions[-1][1].append(row)
        elif row.is_data:
            raise row.refusal(
                "these details follow no transaction; download the file again, and do not sort it"
            )
    return transactions


def _from_json(export: Export) -> list[Transaction]:
    sheet = Sheet()

    def as_row(record: dict[str, object]) -> Row:
        cells = {key: value.strip() for key, value in record.items() if isinstance(value, str)}
        sheet.rows.append(sheet.row_of(Source(1, json.dumps(cells)), cells))
        return sheet.rows[-1]

    try:
        return [
            (as_row(each), [as_row(part.get("Details", part)) for part in each.get(_DETAILS) or ()])
            for each in json.loads(export.text, parse_float=str, parse_int=str)["Transactions"]
        ]
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise NotUnderstood(None, f"this Schwab JSON file is damaged ({error}); download it again") from None


def _only(row: Row, details: list[Row]) -> Row:
    if len(details) != 1:
        raise row.refusal("this should have one row of details; download the file again, and do not sort it")
    return details[0]


def _count(row: Row, column: str) -> Decimal:
    if (shares := row.number(column)) is None:
        raise row.refusal(f"this row has no {column}; fill it in, or {BY_HAND}")
    return shares


def _lapse(row: Row, detail: Row) -> Iterator[PlanShares]:
    day, gross, net = row.date("Date"), _count(row, "Quantity"), _count(detail, "NetSharesDeposited")
    taxed = detail.number("SharesSoldWithheldForTaxes") or gross - net
    # After a split Schwab restates the quantity and the value, but not these two counts.
    ratio = gross / (net + taxed) if net + taxed else 1
    value, price = detail.number("FairMarketValuePrice"), detail.number("SalePrice")
    shares = gross if price else net * ratio
    lot = PlanShares(row.source, row.symbol("Symbol"), "vest", day, shares, value * shares if value else None)
    yield lot
    if price:
        yield lot._replace(shares=taxed * ratio, cost=None, sold=day, proceeds=price * taxed * ratio)


def _deposit(row: Row, detail: Row) -> PlanShares:
    net = detail.number("NetSharesDeposited")
    return _lot(row, detail, _count(row, "Quantity") if net is None else net)


def _sale(row: Row, details: list[Row]) -> Iterator[PlanShares]:
    shares, amount = _count(row, "Quantity"), _count(row, "Amount")
    if not shares or sum(_count(each, "Shares") for each in details) != shares:
        raise row.refusal(f"the lots of this sale do not add up to its quantity; correct them, or {BY_HAND}")
    worth = [_count(each, "Shares") * (each.number("SalePrice") or 1) for each in details]
    for detail, part in zip(details, worth, strict=True):
        lot = _lot(row, detail, _count(detail, "Shares"))
        yield lot._replace(sold=row.date("Date"), proceeds=amount * part / sum(worth))


def _lot(row: Row, detail: Row, shares: Decimal) -> PlanShares:
    symbol = row.symbol("Symbol")
    if detail.text("VestDate"):
        value = detail.number("VestFairMarketValue")
        return PlanShares(
            row.source, symbol, "vest", detail.date("VestDate"), shares, value and value * shares
        )
    price, offered = detail.number("PurchasePrice"), detail.text("SubscriptionDate")
    is_espp = offered or "ESPP" in (row.text("Description"), detail.text("Type"))
    return PlanShares(
        row.source,
        symbol,
        "espp" if is_espp else "purchase",
        detail.date("PurchaseDate"),
        shares,
        price and price * shares,
        purchase_value=(detail.number("PurchaseFairMarketValue") or None) if is_espp else None,
        offered=detail.date_or_none("SubscriptionDate"),
        offering_value=detail.number("SubscriptionFairMarketValue") or None,
    )


def _refuse_mixed_shares(pieces: list[PlanShares]) -> None:
    """A sale from before a split keeps its old figures, though its vest is restated."""
    prices: dict[tuple[str | None, date | None, str | None], Decimal] = {}
    for each in sorted(pieces, key=lambda each: bool(each.sold)):
        if each.cost:
            price = each.cost / each.shares
            of_its_lot = prices.setdefault((each.symbol, each.acquired, each.kind), price)
            if abs(of_its_lot / price - 1) > Decimal("0.3"):
                raise NotUnderstood(
                    each.source, f"this is in shares from before a split, and its lot is not; {BY_HAND}"
                )
