"""What a transaction from Schwab's API means. It has a broad type, and only its description says more."""

import re
from collections.abc import Iterable
from datetime import date, datetime, time

from pydantic import AwareDatetime, Field

from tool.brokers.export import Row
from tool.brokers.history_rows import INTERNAL_MOVE, SWEEP_MOVE, Entry, Meaning, Refuse, Skip, described
from tool.brokers.online.reader import as_row
from tool.brokers.online.replies import Figure, Record
from tool.brokers.securities import Asset, asset_of
from tool.brokers.statement import Action, Activity
from tool.core import clock
from tool.ledger.lots import ZERO

_CASH_MOVES = (
    *("ACH_RECEIPT", "ACH_DISBURSEMENT", "CASH_RECEIPT", "CASH_DISBURSEMENT"),
    *("ELECTRONIC_FUND", "WIRE_IN", "WIRE_OUT"),
)
_MARGIN_NOTES = ("MARGIN_CALL", "SMA_ADJUSTMENT")
TYPES = (
    *("TRADE", "RECEIVE_AND_DELIVER", "DIVIDEND_OR_INTEREST", "JOURNAL", "MEMORANDUM", "MONEY_MARKET"),
    *_CASH_MOVES,
    *_MARGIN_NOTES,
)
_WITH_TICKERS = ("EQUITY", "COLLECTIVE_INVESTMENT", "MUTUAL_FUND")
_ASSETS = {"OPTION": Asset.OPTION, "FIXED_INCOME": Asset.BOND, "CASH_EQUIVALENT": Asset.SWEEP}
_TICKER = re.compile(r"~([A-Z][A-Z./]{0,6})$")
_UNCLEAR = Refuse("Schwab does not say what this is")
# A description may be just a fund's name, so single words are not enough.
_CHARGES: dict[str, Meaning] = {
    r"WITHHOLDING|FOREIGN TAX|\bNRA TAX": Action.WITHHOLDING,
    r"MARGIN INT|\bFEE\b": Action.FEE,
}
_INCOME: dict[str, Meaning] = _CHARGES | {
    r"^(BANK|SCHWAB1|CREDIT|BOND|CD|FREE BALANCE) INT(EREST)?\b|^INTEREST( \d|~|$)": Action.INTEREST,
    r"(LONG.TERM|\bLT) (CAP\w* )?GAIN": Action.LONG_TERM_GAIN,
    r"(SHORT.TERM|\bST) (CAP\w* )?GAIN": Action.SHORT_TERM_GAIN,
    "RETURN OF CAPITAL": Action.RETURN_OF_CAPITAL,
    "IN LIEU OF FRAC|CASH IN LIEU": Action.CASH_IN_LIEU,
    "NON-TAXABLE DIV": Action.EXEMPT_INTEREST,
    "NON.?QUALIFIED DIV": Action.NONQUALIFIED_DIVIDEND,
    "QUALIFIED DIV": Action.QUALIFIED_DIVIDEND,
}
_TRANSFERS: dict[str, Meaning] = {
    r"^(SYSTEM |INTERNAL |SECURITY |FUNDS )?TRANSFER\b|^(JOURNAL|TFR|TRF)\b": Action.TRANSFER
}
_JOURNALS: dict[str, Meaning] = {
    r"\bSWEEP\b|^TRF F\w+ (TO|FRM) TYPE": Skip(INTERNAL_MOVE),
    **_CHARGES,
    **_TRANSFERS,
}


class Instrument(Record):
    asset_type: str
    symbol: str = ""
    description: str = ""

    @property
    def asset(self) -> Asset:
        if self.asset_type in _WITH_TICKERS:
            return asset_of(self.symbol, self.description)
        return _ASSETS.get(self.asset_type, Asset.NO_TICKER)


class Tickers:
    """Tickers by the names that Schwab gives them. Only a whole name counts, since funds' names start alike."""

    def __init__(self, instruments: Iterable[Instrument]) -> None:
        self._tickers: dict[str, set[str]] = {}
        for each in instruments:
            if each.asset is Asset.SHARES and (name := _letters(each.description)):
                self._tickers.setdefault(name, set()).add(each.symbol)

    def of(self, name: str) -> str:
        """Empty unless just one has that name."""
        found = self._tickers.get(_letters(name), set())
        return next(iter(found)) if len(found) == 1 else ""


def _letters(name: str) -> str:
    return re.sub(r"\W", "", name.upper())


class _Item(Record):
    instrument: Instrument = Instrument.model_validate({"assetType": "CURRENCY"})
    amount: Figure = ZERO
    cost: Figure = ZERO
    price: Figure | None = None
    position_effect: str = ""


class Transaction(Record):
    activity_id: str
    time: AwareDatetime
    trade_date: datetime | None = None
    type: str
    status: str
    description: str = ""
    net_amount: Figure
    qualified_dividend: bool = False
    transfer_items: list[_Item] = Field(default_factory=list)

    @property
    def day(self) -> date:
        moment = self.trade_date or self.time
        # A bare date may be sent as its midnight in UTC, which in New York is the evening before.
        is_date = moment.tzinfo is None or moment.time() == time.min
        return moment.date() if is_date else moment.astimezone(clock.NEW_YORK).date()

    @property
    def is_income(self) -> bool:
        return self.type == "DIVIDEND_OR_INTEREST"

    @property
    def securities(self) -> list[_Item]:
        return [item for item in self.transfer_items if item.instrument.asset_type != "CURRENCY"]

    @property
    def row(self) -> Row:
        item = next(iter(self.securities), _Item())
        what = {"Type": self.type, "Symbol": item.instrument.symbol}
        return as_row({**what, "Quantity": item.amount, "Amount": self.net_amount, "Text": self.description})

    def payer(self, tickers: Tickers) -> str:
        """The ticker of a row whose only item is its cash. It follows a tilde, or only the company's name is given."""
        if given := _TICKER.search(self.description):
            return given[1]
        return tickers.of(self.description.rpartition("~")[2]) if self.gives_only_a_name else ""

    @property
    def gives_only_a_name(self) -> bool:
        is_dividend = self.is_income and self._described(_INCOME) is not Action.INTEREST
        return is_dividend and not (self.securities or _TICKER.search(self.description))

    def translate(self, tickers: Tickers, row: Row) -> Activity | Skip:
        if self.status != "VALID":
            return Skip("pending, or voided by Schwab")
        if self.type in _MARGIN_NOTES:
            return Skip("a note of margin")
        if self.securities[1:] and any(item.instrument.asset is not Asset.OPTION for item in self.securities):
            raise row.refusal("it moves several securities at once")
        entry = self._entry(tickers, row)
        return entry.read_as(self._meaning(entry))

    def _entry(self, tickers: Tickers, row: Row) -> Entry:
        if not self.securities:
            symbol = self.payer(tickers)
            return Entry(
                row, self.day, asset_of(symbol, ""), symbol, self.description, amount=self.net_amount
            )
        item = self.securities[0]
        security = item.instrument
        entry = Entry(
            row, self.day, security.asset, security.symbol, security.description, amount=self.net_amount
        )
        if security.asset is Asset.OPTION and not self.securities[1:]:
            # The cash of several legs cannot be divided among them, so such a row stays unread.
            entry.word = (
                item.position_effect if self.type == "TRADE" and self.net_amount else self.description
            )
        elif security.asset is Asset.OPTION:
            return entry
        if not self.is_income:
            entry.shares, entry.price = item.amount, item.price
            entry.fees = sum((each.cost for each in self.transfer_items if each not in self.securities), ZERO)
        return entry

    def _meaning(self, entry: Entry) -> Meaning:
        if self.is_income:
            return self._income(entry)
        if entry.asset is Asset.OPTION:
            return Action.OPTION
        if self.type == "MONEY_MARKET" and entry.asset is not Asset.SHARES:
            return Skip(SWEEP_MOVE)
        if self.type == "TRADE" and self.net_amount:
            return self._trade(entry)
        if entry.shares:
            # A split, a merger or a gift can each be shares with only the company's name beside them.
            return (not self.net_amount and self._described(_TRANSFERS)) or _UNCLEAR
        if not self.net_amount:
            return Skip("a note that moves no cash")
        if self.type in _CASH_MOVES:
            return self._described(_CHARGES) or Action.TRANSFER
        entry.word = self.description or self.type
        return self._described(_JOURNALS) or Action.UNKNOWN

    def _trade(self, entry: Entry) -> Meaning:
        if not entry.shares:
            return _UNCLEAR
        is_purchase = entry.shares > 0
        if entry.asset is Asset.SHARES and self.securities[0].position_effect == (
            "CLOSING" if is_purchase else "OPENING"
        ):
            return Action.SHORT_SALE
        if not is_purchase:
            return Action.SELL
        return Action.REINVESTED_BUY if "REINVEST" in self.description.upper() else Action.BUY

    def _income(self, entry: Entry) -> Meaning:
        stated = Action.INTEREST if entry.asset is Asset.BOND else self._described(_INCOME)
        if self.net_amount < 0 and stated in (None, Action.INTEREST):
            # With no words, money going out may be a tax, a fee or a dividend taken back.
            return Action.FEE if stated else Action.ADJUSTMENT
        return stated or (Action.QUALIFIED_DIVIDEND if self.qualified_dividend else Action.DIVIDEND)

    def _described(self, meanings: dict[str, Meaning]) -> Meaning | None:
        return described(self.description.upper(), meanings)
