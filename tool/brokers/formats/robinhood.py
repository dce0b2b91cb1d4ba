"""Robinhood's account activity report. It names no account, and has no column for fees."""

import re

from tool.brokers.export import Export
from tool.brokers.history_rows import Entry, Skip, vocabulary
from tool.brokers.history_table import Layout
from tool.brokers.securities import Asset, asset_of
from tool.brokers.statement import Action, Activity, Statement

_HEADER = ("Activity Date", "Instrument", "Trans Code", "Quantity", "Amount")
_CODES = vocabulary(
    {
        Action.BUY: "Buy",
        Action.SELL: "Sell",
        Action.CANCELLED_BUY: "BCXL",
        Action.CANCELLED_SELL: "SCXL",
        Action.SHORT_SALE: "SS, BC",
        Action.DIVIDEND: "CDIV",
        # Paid in place of a dividend on shares that were lent out.
        Action.NONQUALIFIED_DIVIDEND: "MDIV",
        Action.LONG_TERM_GAIN: "LCAP",
        Action.SHORT_TERM_GAIN: "SCAP",
        Action.INTEREST: "INT, SLIP",
        Action.FEE: "GOLD, AFEE, DFEE, MINT",
        Action.WITHHOLDING: "DTAX",
        Action.RETURN_OF_CAPITAL: "ROC",
        Action.CASH_IN_LIEU: "CIL",
        Action.ADJUSTMENT: "MTCH, GDBP, GMPC, MISC",
        Action.TRANSFER: "ACH, RTP, DCF, ITRF, XENT, XENT_CC, CFIR, REC, ACATI, ACATO, WIRE, FUTSWP",
        Action.SPLIT: "SPL",
        Action.SPINOFF: "SOFF",
        Action.EXCHANGE: "SPR, MRGS, SXCH, CONV",
        Action.CASH_MERGER: "MRGC",
        Action.OPTION: "BTO, STO, BTC, STC, OEXP, OASGN, OEXCS, OCA",
    }
)
_CONTRACT = re.compile(r"\d/\d{4} (Call|Put) \$")
_CUSIP_LINE = re.compile(r"(?<!\s)\s*CUSIP: *(\w+)")


def read(export: Export) -> list[Statement] | None:
    if not (sheet := export.sheet(*_HEADER)):
        return None
    statement = Statement("robinhood", "Robinhood activity")
    _LAYOUT.read(sheet.under(*_HEADER), statement)
    return [statement]


def _interpret(entry: Entry) -> Activity | Skip:
    row, description = entry.row, entry.description
    entry.asset = Asset.OPTION if _CONTRACT.search(description) else asset_of(entry.security, "")
    entry.description = _CUSIP_LINE.sub("", description)
    if cusip := _CUSIP_LINE.search(description):
        entry.cusip = cusip[1]
    if quantity := row.text("Quantity"):
        shares = row.as_number(quantity.removesuffix("S"), "Quantity")
        # The quantity has no sign. An S after it marks shares that leave.
        entry.shares = -abs(shares) if quantity.endswith("S") or entry.word.upper() == "ACATO" else shares

    meaning = entry.listed
    if meaning is Action.BUY and "dividend reinvestment" in description.lower():
        meaning = Action.REINVESTED_BUY
    elif meaning is Action.BUY and entry.shares and not entry.price and not entry.amount:
        # Gift stock.
        meaning = Action.TRANSFER
    return entry.read_as(meaning)


_LAYOUT = Layout(
    words=_CODES,
    posted=("Activity Date",),
    word=("Trans Code",),
    symbol=("Instrument",),
    shares=(),
    interpret=_interpret,
)
