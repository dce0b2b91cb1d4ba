"""The Activity Statement as CSV. Each line names its section, then says whether it is a header, data or a total."""

import re

from tool.brokers.export import Export, Row, column_key, is_cusip
from tool.brokers.formats.ibkr.records import record_from
from tool.brokers.history_rows import described
from tool.brokers.markup import Element
from tool.brokers.titles import written_date

_CATEGORIES = {
    "Stocks": "STK",
    "Mutual Funds": "FUND",
    "Equity and Index Options": "OPT",
    "Options On Futures": "FOP",
    "Futures": "FUT",
    "CFDs": "CFD",
    "Forex CFDs": "FXCFD",
    "Forex": "CASH",
    "Cash": "CASH",
    "Bonds": "BOND",
    "Treasury Bills": "BILL",
}
_CASH_SECTIONS = {
    "Deposits & Withdrawals": "Deposits & Withdrawals",
    "Dividends": "Dividends",
    "Payment In Lieu Of Dividends": "Payment In Lieu Of Dividends",
    "Withholding Tax": "Withholding Tax",
    "Commission Adjustments": "Commission Adjustments",
    **dict.fromkeys(
        ("Interest", "Broker Interest Received", "Bond Interest Received"), "Broker Interest Received"
    ),
    **dict.fromkeys(
        ("Fees", "Other Fees", "Advisor Fees", "Broker Fees", "Broker Interest Paid"), "Other Fees"
    ),
    "Bond Interest Paid": "Bond Interest Paid",
}
_MOVING = frozenset((*_CASH_SECTIONS, "Trades", "Corporate Actions", "Transfers"))
_DESCRIBED_CASH = {
    "Dividends": {"payment in lieu": "Payment In Lieu Of Dividends"},
    "Interest": {
        "debit interest|borrow fee|loan interest": "Broker Interest Paid",
        "purchase accrued interest": "Bond Interest Paid",
    },
}
_ACTION_TYPES = {
    r"\) ?spinoff": "SO",
    r"\) ?merged": "TC",
    r"\) ?tendered": "TO",
    r"\) ?stock dividend": "SD",
    r"\) ?(cusip/isin|name|symbol) change": "IC",
    r"\) ?delisted": "DW",
    r"rights issue|expire dividend right": "RI",
    r"maturity": "BM",
}
_BEFORE_TIME = re.compile(r",? (?=\d\d?:\d\d)")
_SPLIT = re.compile(r"\) ?split +(\d{1,9}) for (\d{1,9})")
_PAYER = re.compile(r"([A-Z0-9. ]{1,20}?) ?\([A-Z0-9]{9,12}\)")
_LEG = re.compile(r"\(([^(),]+),(?:[^()]|\([^()]*\))*\)$")
_YIELD = re.compile(r" +-?[\d.]+%$")
_COMMON = {"currency": "Currency", "symbol": "Symbol", "description": "Description", "notes": "Code"}
_TRADE = {
    "quantity": "Quantity",
    "tradePrice": "T. Price",
    "proceeds": "Proceeds",
    "ibCommission": "Comm/Fee",
}
_CORPORATE = {"quantity": "Quantity", "proceeds": "Proceeds", "value": "Value"}
_TRANSFER = {"quantity": "Qty", "cashTransfer": "Cash Amount"}
_POSITION = {
    "position": "Quantity",
    "costBasisMoney": "Cost Basis",
    "positionValue": "Value",
    "levelOfDetail": "DataDiscriminator",
}
_ABOUT = {
    "Account Alias": "acctAlias",
    "Account Type": "accountType",
    "Customer Type": "customerType",
    "Base Currency": "currency",
}


def statement_accounts(export: Export) -> list[Element] | None:
    sheet = export.sheet("Header", "Field Name", "Field Value") or export.sheet("Header", "DataDiscriminator")
    if not sheet:
        return None
    accounts = [_Account()]
    names: dict[str, int] = {}
    for row in sheet.rows:
        section, kind, *_ = *row.cells, ""
        if kind.lower() == "header":
            names = {column_key(cell): index for index, cell in enumerate(row.cells) if cell and index}
            if section == "Statement" and accounts[-1].element.fields:
                accounts.append(_Account())
        elif kind == "Data" and names:
            accounts[-1].add(section, row.named(names))
        elif (
            any(cell in _MOVING for cell in row.cells)
            and row.has_figure
            and kind not in ("Total", "SubTotal", "Notes")
        ):
            raise row.refusal(
                "this line is no header, data or total of a section; download the statement again"
            )
    return [account.finished() for account in accounts]


class _Account:
    def __init__(self) -> None:
        self.information = Element("AccountInformation", 1)
        self.trades, self.others = Element("Trades", 1), Element("CashTransactions", 1)
        self.positions = Element("OpenPositions", 1)
        self.element = Element("ActivityStatement", 1, children=[self.information, self.trades, self.others])
        self._last_trade: Element | None = None

    def finished(self) -> Element:
        if self.positions.children:
            self.element.children.append(self.positions)
        # An order's fills follow it if the statement was asked for them, and then stand for it.
        order = None
        for trade in self.trades.children:
            if trade.text("levelOfDetail") == "ORDER":
                order, trade.fields["levelOfDetail"] = trade, "EXECUTION"
            elif order and trade.tag == "Trade" and trade.text("symbol") == order.text("symbol"):
                order.fields["levelOfDetail"] = "ORDER"
                trade.fields["ibOrderID"] = re.sub(r"\D", "", order.text("dateTime"))
        return self.element

    def add(self, section: str, row: Row) -> None:
        if section in ("Statement", "Account Information"):
            self._note(row, row.text("Field Name"), ", ".join(filter(None, row.cells[3:])))
        elif any(cell.startswith("Total") for cell in row.cells[2:4]):
            self.others.children.append(Element("Total", row.source.line, {"type": section}))
        elif section == "Trades":
            self.trades.children.append(self._trade(row))
        elif section.endswith("Open Positions"):
            position = _record(row, "OpenPosition", _POSITION)
            if row.text("Open"):
                position.fields["openDateTime"] = _moment(row, "Open")
            self.positions.children.append(position)
        else:
            self.others.children.append(_other(section, row))

    def _note(self, row: Row, name: str, value: str) -> None:
        if name == "Period":
            first, _, last = value.partition(" - ")
            for key, text in (("fromDate", first), ("toDate", last or first)):
                self.element.fields[key] = written_date(text, row.source).isoformat()
        elif name == "Accounts Included" and "," in value:
            raise row.refusal("this statement merges several accounts; download one for each account")
        elif name == "Account":
            self.element.fields["accountId"] = value.partition(" ")[0]
        elif name in _ABOUT:
            self.information.fields[_ABOUT[name]] = value

    def _trade(self, row: Row) -> Element:
        level = row.text("DataDiscriminator")
        if level == "ClosedLot" and self._last_trade:
            # Its date is that of the purchase. The sale is the trade above it.
            lot = _record(
                row, "Lot", {"quantity": "Quantity", "cost": "Basis", "fifoPnlRealized": "Realized P/L"}
            )
            lot.fields["openDateTime"] = _moment(row, "Date/Time")
            lot.fields["dateTime"] = self._last_trade.text("dateTime")
            lot.fields["buySell"] = "SELL" if self._last_trade.text("quantity").startswith("-") else "BUY"
            return lot
        if level.replace(" ", "").lower() == "washsale":
            return _record(row, "WashSale", {})
        if level not in ("Order", "Trade", ""):
            raise row.refusal(
                "this line of Trades is not an order, a fill or a closed lot; delete it from the file"
            )
        trade = self._last_trade = _record(row, "Trade", _TRADE, "Date/Time")
        trade.fields["levelOfDetail"] = "ORDER" if level == "Order" else "EXECUTION"
        if row.has("Comm in USD"):
            commission = record_from(row, "", {"ibCommission": "Comm in USD"})
            trade.fields |= commission.fields | {"ibCommissionCurrency": "USD"}
        return trade


def _moment(row: Row, *columns: str) -> str:
    day, *time = _BEFORE_TIME.split(row.text(*columns))
    return f"{row.as_date(day, columns[0])};{''.join(time)}"


def _record(row: Row, tag: str, columns: dict[str, str], *dated_by: str) -> Element:
    record = record_from(row, tag, _COMMON | {"accountId": "Account"} | columns)
    # Such as "Stocks - Held with Interactive Brokers (U.K.) Limited".
    category = row.text("Asset Category").partition(" - ")[0]
    record.fields["assetCategory"] = _CATEGORIES.get(category, category)
    _name_debt(record)
    if dated_by:
        record.fields["dateTime"] = _moment(row, *dated_by)
    return record


def _name_debt(record: Element) -> None:
    """A bill's symbol is its CUSIP, and a bond's is its name. That of a trade ends in the day's yield."""
    if record.text("assetCategory") in ("BILL", "BOND"):
        name = record.fields["symbol"] = _YIELD.sub("", record.text("symbol"))
        if is_cusip(name):
            record.fields["cusip"] = name
        elif name:
            record.fields["description"] = name


def _other(section: str, row: Row) -> Element:
    if section in _CASH_SECTIONS:
        return _cash(section, row)
    if section == "Corporate Actions":
        return _corporate_action(row)
    if section == "Transfers":
        transfer = _record(row, "Transfer", _TRANSFER, "Date")
        transfer.fields["direction"] = row.text("Direction").upper()
        return transfer
    if section == "Cash Report" and row.text("Currency Summary") == "Ending Cash":
        cash = record_from(row, "CashReportCurrency", {"currency": "Currency", "endingCash": "Total"})
        cash.fields["currency"] = cash.text("currency").replace("Base Currency Summary", "BASE_SUMMARY")
        return cash
    return Element(
        "TradeTransfer" if "Trade Transfers" in section else section[:60], row.source.line, {"type": section}
    )


def _cash(section: str, row: Row) -> Element:
    record = _record(row, "CashTransaction", {"amount": "Amount"}, "Date", "Settle Date")
    description = row.text("Description")
    kind = described(description.lower(), _DESCRIBED_CASH.get(section, {}))
    record.fields["type"] = kind or _CASH_SECTIONS[section]
    if payer := _PAYER.match(description):
        record.fields["symbol"] = payer[1]
    return record


def _corporate_action(row: Row) -> Element:
    """The statement says the kind, and the leg's own symbol, only in the description."""
    leg = _record(row, "CorporateAction", _CORPORATE, "Date/Time", "Report Date")
    description = row.text("Description")[:400]
    kind = described(description.lower(), _ACTION_TYPES) or "not known"
    if split := _SPLIT.search(description.lower()):
        kind = "FS" if int(split[1]) > int(split[2]) else "RS"
    if not (named := _LEG.search(description)):
        raise leg.unknown("a corporate action that names no security")
    leg.fields |= {"type": kind, "symbol": named[1], "actionID": description[: named.start()]}
    _name_debt(leg)
    if kind == "BM":
        # Its time is the evening before, which may be in another tax year.
        leg.fields["dateTime"] = _moment(row, "Report Date", "Date/Time")
    return leg
