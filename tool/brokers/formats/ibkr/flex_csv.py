"""A Flex query saved as CSV, with or without its header and trailer records and its section codes."""

from tool.brokers.export import Export, Row, column_key
from tool.brokers.formats.ibkr.records import record_from
from tool.brokers.markup import Element

# Each attribute of the XML has its own name as a column, in any case, but for these.
_RENAMED = {
    "ClientAccountID": "accountId",
    "AccountAlias": "acctAlias",
    "CurrencyPrimary": "currency",
    "AssetClass": "assetCategory",
    "Buy/Sell": "buySell",
    "Date/Time": "dateTime",
    "Notes/Codes": "notes",
    "Open/CloseIndicator": "openCloseIndicator",
    "Put/Call": "putCall",
    "CostBasis": "cost",
}
_SAME = (
    "accountType customerType subCategory symbol description conid cusip type code direction levelOfDetail "
    "transactionType ibOrderID orderID actionID ibCommissionCurrency commissionCurrency fromDate toDate reportDate "
    "tradeDate dateTime date settleDate openDateTime holdingPeriodDateTime quantity tradePrice price proceeds taxes "
    "tax ibCommission commission netCash amount accruedInt cashTransfer costBasisMoney endingCash fxRateToBase "
    "fifoPnlRealized multiplier strike expiry underlyingSymbol value positionValue maturity"
)
_ATTRIBUTES = {name.lower(): name for name in _SAME.split()} | {
    column.lower(): name for column, name in _RENAMED.items()
}
# A section is known by its columns, and the first that fits decides.
_SECTIONS = (
    ({"endingcash"}, "CashReport", "CashReportCurrency"),
    ({"activitycode"}, "StmtFunds", "StatementOfFundsLine"),
    ({"activitydescription"}, "StmtFunds", "StatementOfFundsLine"),
    ({"totalcommission"}, "UnbundledCommissionDetails", "UnbundledCommissionDetail"),
    ({"collateralamount"}, "SLBActivities", "SLBActivity"),
    ({"direction", "stage"}, "UnsettledTransfers", "UnsettledTransfer"),
    ({"direction", "deliveredreceived"}, "TradeTransfers", "TradeTransfer"),
    ({"direction"}, "Transfers", "Transfer"),
    ({"commisionsandtax"}, "OptionEAE", "OptionEAE"),
    ({"transaction type"}, "OptionEAE", "OptionEAE"),
    ({"taxdescription"}, "TransactionTaxes", "TransactionTax"),
    ({"tradeprice"}, "Trades", "Trade"),
    ({"ibcommission"}, "Trades", "Trade"),
    ({"buy/sell", "price"}, "TradeConfirms", "TradeConfirm"),
    ({"buy/sell"}, "Trades", "Trade"),
    ({"type", "quantity"}, "CorporateActions", "CorporateAction"),
    ({"type", "amount"}, "CashTransactions", "CashTransaction"),
    ({"type", "date/time"}, "CashTransactions", "CashTransaction"),
    ({"amount", "date/time"}, "CashTransactions", "CashTransaction"),
    ({"quantity", "costbasismoney"}, "OpenPositions", "OpenPosition"),
    ({"quantity", "positionvalue"}, "OpenPositions", "OpenPosition"),
    ({"quantity", "markprice"}, "OpenPositions", "OpenPosition"),
    ({"customertype"}, "", "AccountInformation"),
)
_LEVELS = {"CLOSED_LOT": "Lot", "WASH_SALE": "WashSale"}
_MARKS = ("ClientAccountID", "CurrencyPrimary", "IBCommission")
_FRAME = frozenset(("BOF", "BOA", "BOS", "EOS", "EOA", "EOF", "MSG"))


def flex_accounts(export: Export) -> list[Element] | None:
    sheet = next(filter(None, map(export.sheet, _MARKS)), None)
    if not sheet:
        return None
    accounts: dict[str, Element] = {}
    period: dict[str, str] = {}
    names: dict[str, int] = {}
    tag, section, number = "", "", ""
    sections: set[str] = set()
    for row in sheet.rows:
        if row.cells[0] == "BOF":
            period = dict(zip(("fromDate", "toDate"), row.cells[4:6], strict=False))
        elif row.cells[0] == "BOA":
            number = "".join(row.cells[1:2])
        elif row.cells[0] in _FRAME:
            continue
        elif row.cells[0] == "HEADER" or _is_header(row):
            names = {column_key(cell): index for index, cell in enumerate(row.cells) if cell}
            section, tag = next(
                (each[1:] for each in _SECTIONS if each[0] <= names.keys()), ("Other", "Other")
            )
            sections.add(section)
        elif names and not (row.is_note and len(names) > 2) and not row.is_total:
            record = _record(row.named(names), tag)
            number = record.text("accountId") or number
            account = accounts.setdefault(
                number, Element("FlexStatement", record.line, {"accountId": number, **period})
            )
            if record.tag == "CashReportCurrency":
                account.fields = {name: record.text(name) for name in ("fromDate", "toDate")} | account.fields
            _section(account, section).children.append(record)
    # A section with no rows still says that there were none.
    for account in accounts.values():
        for section in sorted(sections):
            _section(account, section)
    return list(accounts.values()) or [Element("FlexStatement", 1, {"accountId": number})]


def _is_header(row: Row) -> bool:
    return sum(cell.lower() in _ATTRIBUTES for cell in row.cells) > 1 and not row.has_figure


def _section(account: Element, name: str) -> Element:
    if name and not account.child(name):
        account.children.append(Element(name, account.line))
    return account.child(name) or account


def _record(row: Row, tag: str) -> Element:
    columns = {_ATTRIBUTES[column]: column for column in row.names if column in _ATTRIBUTES}
    if tag == "OpenPosition":
        columns["position"] = columns.pop("quantity")
    record = record_from(row, _LEVELS.get(row.text("LevelOfDetail").upper(), tag), columns)
    record.fields |= {
        name: record.text(name).upper() for name in ("assetCategory", "currency") if record.text(name)
    }
    if row.has("ClientAccountID") and not record.text("accountId"):
        # The mark of a row that sums up others.
        record.fields["accountId"] = "-"
    return record
