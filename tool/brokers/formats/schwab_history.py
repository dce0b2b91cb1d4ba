"""Schwab's transactions, as CSV or JSON."""

import json
import re
from datetime import datetime, time

from tool.brokers.export import Export, Sheet
from tool.brokers.history_rows import Entry, Skip, vocabulary
from tool.brokers.history_table import Layout
from tool.brokers.securities import asset_of
from tool.brokers.statement import Action, Activity, NotUnderstood, Source, Statement, last_whole_day
from tool.brokers.titles import name_and_number, statement_for, timestamp, written_date

_COLUMNS = ("Date", "Action", "Symbol", "Description", "Quantity", "Price", "Fees & Comm", "Amount")
_HEADER = ("Date", "Action", "Symbol", "Quantity", "Fees & Comm", "Amount")
_ACTIONS = vocabulary(
    {
        Action.BUY: "Buy",
        Action.SELL: "Sell",
        Action.SHORT_SALE: "Sell Short, Buy to Cover",
        Action.CANCELLED_BUY: "Cancel Buy",
        Action.CANCELLED_SELL: "Cancel Sell",
        Action.REINVESTED_BUY: "Reinvest Shares, Reinvestment Adj",
        Action.VEST: "Stock Plan Activity",
        Action.DIVIDEND: """Cash Dividend, Reinvest Dividend, Special Dividend, Div Adjustment, Pr Yr Cash Div,
            Pr Yr Div Reinvest, Pr Yr Special Div""",
        Action.QUALIFIED_DIVIDEND: """Qualified Dividend, Qual Div Reinvest, Special Qual Div, Pr Yr Qual Div,
            Pr Yr Qualified Div""",
        Action.NONQUALIFIED_DIVIDEND: """Non-Qualified Div, Special Non Qual Div, Pr Yr Non Qual Div,
            Pr Yr Non-Qual Div""",
        Action.LONG_TERM_GAIN: "Long Term Cap Gain, Long Term Cap Gain Reinvest",
        Action.SHORT_TERM_GAIN: "Short Term Cap Gain, Short Term Cap Gain Reinvest",
        Action.INTEREST: "Bank Interest, Credit Interest, Bond Interest, CD Interest, Promotional Award, Interest Adj",
        Action.WITHHOLDING: """Foreign Tax Paid, Foreign Tax Reclaim, NRA Tax Adj, NRA Withholding, IRS Withhold Adj,
            Pr Yr NRA Tax, NRAPTPTAX_1446f, Tax Withholding""",
        Action.FEE: "ADR Mgmt Fee, Advisor Fee, Service Fee, Margin Interest",
        Action.RETURN_OF_CAPITAL: "Return Of Capital",
        Action.CASH_IN_LIEU: "Cash In Lieu",
        Action.ADJUSTMENT: "Misc Cash Entry, Misc Credits, Adjustment, Schwab ATM Rebate",
        Action.TRANSFER: """MoneyLink Transfer, MoneyLink Deposit, MoneyLink Adj, Wire Funds, Wire Sent,
            Wire Received, Wire Funds Received, Wire Funds Adj, Funds Received, Funds Paid, Bank Transfer,
            Visa Purchase, ATM Withdrawal, Journal, Journaled Shares, Security Transfer, Internal Transfer""",
        Action.SPLIT: "Stock Split, Stock Div Dist",
        Action.SPINOFF: "Spin-off",
        Action.EXCHANGE: "Reverse Split, Stock Merger, Cash/Stock Merger, Name Change, Conversion",
        Action.CASH_MERGER: """Cash Merger, Cash Merger Adj, Full Redemption, Full Redemption Adj, Final Cash Liquid,
            Final Cash Liquid Adj""",
        Action.BOND: "CD Deposit Funds, CD Deposit Adj",
        Action.OPTION: """Buy to Open, Sell to Open, Buy to Close, Sell to Close, Expired, Assigned,
            Exchange or Exercise""",
    }
)
_TITLE = re.compile(r"Transactions +for account (.*?) as of ", re.IGNORECASE)
_FILE_NAME = re.compile(r"(?:(.*)_)?(X+-?\d+)_Transactions")
_MOVED_FROM_AMERITRADE = re.compile(r"TDA TRAN - .*\(([A-Z.]{1,6})\)")


def read(export: Export) -> list[Statement] | None:
    if export.text.lstrip().startswith("{") and '"BrokerageTransactions"' in export.text:
        return _read_json(export)
    if not (sheet := export.sheet(*_HEADER)):
        return None
    statement = _named_by_file(export)
    if titled := sheet.find(_TITLE):
        title, found = titled
        statement = statement_for("schwab", statement.format, *name_and_number(found[1]))
        downloaded = timestamp(title, otherwise=time.min)
        statement.last_day = last_whole_day(downloaded) if downloaded else None
    _LAYOUT.read(sheet.under(*_HEADER), statement)
    return [statement]


def _named_by_file(export: Export) -> Statement:
    found = _FILE_NAME.match(export.file_name)
    return statement_for("schwab", "Schwab transactions", *(found.groups("") if found else ()))


def _read_json(export: Export) -> list[Statement]:
    try:
        document = json.loads(export.text, parse_float=str, parse_int=str)
        records = [
            {column: (each.get(column) or "").strip() for column in _COLUMNS}
            for each in document["BrokerageTransactions"]
        ]
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise NotUnderstood(None, f"this Schwab JSON file is damaged ({error}); download it again") from None
    counts = (line.count('"Action"') for line in export.text.split("\n"))
    lines = [number for number, count in enumerate(counts, 1) for _ in range(count)]
    sheet = Sheet()
    for index, record in enumerate(records):
        source = Source(lines[index] if len(lines) == len(records) else 1, json.dumps(record))
        sheet.rows.append(sheet.row_of(source, record))

    statement = _named_by_file(export)
    statement.first_day, statement.last_day = (
        written_date(str(document[key]), None) if document.get(key) else None
        for key in ("FromDate", "ToDate")
    )
    # A range may end on the day of the download, when that day was not over.
    if statement.last_day and (
        stamp := re.search(rf"{statement.last_day:%Y%m%d}-([01]\d|2[0-3])", export.file_name)
    ):
        statement.last_day = last_whole_day(datetime.combine(statement.last_day, time(int(stamp[1]))))
    _LAYOUT.read(sheet.rows, statement)
    return [statement]


def _interpret(entry: Entry) -> Activity | Skip:
    if entry.security in ("", "NO NUMBER"):
        moved = _MOVED_FROM_AMERITRADE.fullmatch(entry.description)
        entry.security = moved[1] if moved else ""
        entry.asset = asset_of(entry.security, entry.description)
    meaning = entry.listed
    if entry.word.lower() == "reinvestment adj" and (entry.amount or 0) > 0:
        meaning = Action.CANCELLED_BUY
    elif meaning is Action.NONQUALIFIED_DIVIDEND and "NON-TAXABLE DIVIDENDS" in entry.description:
        meaning = Action.EXEMPT_INTEREST
    elif meaning is Action.EXCHANGE:
        entry.group = entry.word.lower()
    return entry.read_as(meaning)


_LAYOUT = Layout(words=_ACTIONS, fees=("Fees & Comm",), as_of=("Date",), interpret=_interpret)
