"""Interactive Brokers Flex XML: activity statements and trade confirmations.

The user picks the sections, the fields and the date format, so anything may be missing.
"""

import re
from collections.abc import Callable, Iterator
from datetime import date
from decimal import Decimal
from fractions import Fraction
from functools import cache

from tool.book.models.account import AccountKind
from tool.book.spellings import DateReader
from tool.brokers.export import Export
from tool.brokers.markup import (
    NO_SHORT_SALES,
    ZERO,
    Element,
    one_per_account,
    read_xml,
    ticker,
    without_account_numbers,
)
from tool.brokers.statement import Action, Activity, Held, NotUnderstood, Snapshot, Statement
from tool.core.names import quoted

_DATE_FIELDS = (
    *("fromDate", "toDate", "whenGenerated", "reportDate", "tradeDate", "dateTime", "date", "settleDate"),
    *("openDateTime", "holdingPeriodDateTime"),
)
# The time follows a semicolon, a comma, a space or nothing.
_DAY_AND_TIME = re.compile(r"(\d{8}|\d{4}-\d\d-\d\d|[^;, ]*)[;, T]*(.*)", re.DOTALL)
# Around a corporate action a symbol is marked for a while, as in ABC.OLD or 20250818172441ABC.
_TEMPORARY_MARK = re.compile(r"^\d{8,14}(?=[A-Z])|\.(OLD|NEW)\d*$")
_PARENT = re.compile(r"([A-Z0-9. ]+?) ?\(")
_SPLIT_RATIO = re.compile(r"SPLIT +([1-9]\d{0,8}) FOR ([1-9]\d{0,8}) ")

_NOT_SHARES = {
    **dict.fromkeys(("OPT", "FOP", "FSFOP", "FSOPT"), Action.OPTION),
    **dict.fromkeys(("BOND", "BILL"), Action.BOND),
}
# The proceeds of these are the value of the contract, which is never paid.
_NOTIONAL = frozenset(("FUT", "CFD", "FXCFD", "FSFOP", "FSOPT"))
_SIDES = {
    "BUY": Action.BUY,
    "SELL": Action.SELL,
    "BUY (Ca.)": Action.CANCELLED_BUY,
    "SELL (Ca.)": Action.CANCELLED_SELL,
}
_CASH_TYPES = {
    "Dividends": Action.DIVIDEND,
    "Payment In Lieu Of Dividends": Action.NONQUALIFIED_DIVIDEND,
    "Bond Interest Paid": Action.BOND,  # accrued interest, paid to the seller
    **dict.fromkeys(("Deposits & Withdrawals", "Deposits/Withdrawals"), Action.TRANSFER),
    **dict.fromkeys(("Withholding Tax", "871(m) Withholding"), Action.WITHHOLDING),
    **dict.fromkeys(("Broker Interest Received", "Bond Interest Received"), Action.INTEREST),
    **dict.fromkeys(("Broker Interest Paid", "Other Fees", "Broker Fees", "Advisor Fees"), Action.FEE),
    "Commission Adjustments": Action.FEE,
    **dict.fromkeys(("Other Income", "Price Adjustments"), Action.ADJUSTMENT),
}
_DIVIDEND_KINDS = (
    (r"\(RETURN OF CAPITAL\)", Action.RETURN_OF_CAPITAL),
    (r"\(LONG.TERM CAP[^()]*\)", Action.LONG_TERM_GAIN),
    (r"\(SHORT.TERM CAP[^()]*\)", Action.SHORT_TERM_GAIN),
    (r"\((TAX.)?EXEMPT[^()]*\)", Action.EXEMPT_INTEREST),
)
_SPLITS = frozenset(("FS", "FI", "RS", "SD"))
_TAKEOVERS = frozenset(("TC", "TO", "TI"))
_RIGHTS = frozenset(("RI", "DI", "ED"))

_TRADES = ("Trade", "TradeConfirm")
_EVENTS = frozenset((*_TRADES, "CashTransaction", "CorporateAction", "Transfer"))
_BALANCES = frozenset(("OpenPosition", "CashReportCurrency"))
_REPEATS_TRADES = frozenset(("Order", "SymbolSummary", "AssetSummary", "Lot", "WashSale", "OptionEAE"))
_REPEATED = "repeats other records at another level of detail"


def read(export: Export) -> list[Statement] | None:
    if not re.match(r"\s*<", export.text) or not re.search(r"<Flex(Query|Statement)Response\b", export.text):
        return None
    document = read_xml(export.text)
    accounts = list(document.find("FlexQueryResponse", "FlexStatements", "FlexStatement"))
    if not accounts:
        raise NotUnderstood(None, "this Flex response holds no statement; run the Flex query again")
    texts = {
        record.text(name) for each in accounts for record in (each, *_records(each)) for name in _DATE_FIELDS
    }
    read_date = cache(DateReader(_day_and_time(text)[0] for text in texts))
    return one_per_account(_Account(account, read_date).read() for account in accounts)


def _records(element: Element) -> Iterator[Element]:
    for child in element.children:
        if child.fields:
            yield child
        if child.children:
            yield from _records(child)


def _day_and_time(text: str) -> tuple[str, str]:
    parts = _DAY_AND_TIME.match(text)
    return (parts[1], parts[2]) if parts else (text, "")


def _missing(record: Element, name: str) -> NotUnderstood:
    return record.refusal(
        f"the record has no {name}; select all fields of this section in the Flex query and run it again"
    )


def _stated(record: Element, *names: str) -> str:
    if text := record.text(*names):
        return text
    raise _missing(record, names[0])


def _figure(record: Element, name: str) -> Decimal:
    if (number := record.number(name)) is None:
        raise _missing(record, name)
    return number


def _codes(record: Element) -> list[str]:
    return record.text("notes", "code").split(";")


def _is_detail(record: Element) -> bool:
    level = record.text("levelOfDetail").upper()
    return level in ("DETAIL", "EXECUTION") if level else record.fields.get("accountId") != "-"


@cache
def _ticker(text: str) -> str | None:
    return ticker(_TEMPORARY_MARK.sub("", text))


def _symbol(record: Element) -> str | None:
    """None for anything but a stock or fund with a ticker."""
    is_share = _stated(record, "assetCategory") in ("STK", "FUND") and record.text("subCategory") != "RIGHT"
    if is_share and "symbol" not in record.fields:
        raise _missing(record, "symbol")
    return _ticker(record.text("symbol")) if is_share else None


def _kind(information: Element) -> AccountKind | None:
    """An IRA is also called Individual, and a bare IRA may be of either kind."""
    words = set(
        re.findall("[A-Z]+", f"{information.text('customerType')} {information.text('accountType')}".upper())
    )
    if "ROTH" in words:
        return "roth"
    return "ira" if "IRA" in words and words & {"TRADITIONAL", "ROLLOVER", "SEP", "SIMPLE"} else None


def _action_id(leg: Element) -> str:
    # The legs of one action have the same description, up to the brackets that name each leg's security.
    return leg.text("actionID") or leg.text("description").rpartition("(")[0].strip()


class _Account:
    def __init__(self, account: Element, read_date: Callable[[str], date]) -> None:
        self.account = account
        self.read_date = read_date
        self.records = list(_records(account))
        self.information = account.child("AccountInformation") or Element("", account.line)
        is_confirmations = account.child("TradeConfirms") is not None
        self.statement = Statement(
            "ibkr",
            f"Interactive Brokers Flex {'trade confirmations' if is_confirmations else 'activity'}",
            number=account.text("accountId"),
            name=self.information.text("acctAlias"),
            kind=_kind(self.information),
        )
        # A dollar dividend on a foreign listing comes under that listing's symbol, which may be another US stock's.
        self.foreign_listings = {
            record.text("symbol")
            for record in self.records
            if record.tag in (*_TRADES, "OpenPosition") and record.text("currency") != "USD"
        }
        self.legs: dict[tuple[date, str], list[Element]] = {}

    def read(self) -> Statement:
        statement = self.statement
        # Without its trades, a statement does not show that nothing was bought in these days.
        if self.account.child("Trades"):
            statement.first_day = self._stated_day(self.account, "fromDate")
            statement.last_day = self._stated_day(self.account, "toDate")
        events = sorted(((self._moment(event), event) for event in self._events()), key=lambda each: each[0])
        for (day, *_), event in events:
            if event.tag == "CorporateAction":
                self.legs.setdefault((day, _action_id(event)), []).append(event)
        for (day, *_), event in events:
            statement.activities += self._activities(event, day)
        statement.snapshot = self._snapshot()
        return statement

    def _skip(self, record: Element, reason: str) -> None:
        self.statement.skipped.append((record.source, reason))

    def _day(self, record: Element, *names: str) -> date:
        try:
            return self.read_date(_day_and_time(_stated(record, *names))[0])
        except ValueError as error:
            raise record.refusal(
                f"{names[0]}: {error} (the date format is a setting of the Flex query)"
            ) from None

    def _stated_day(self, record: Element, *names: str) -> date | None:
        return self._day(record, *names) if record.text(*names) else None

    def _moment(self, event: Element) -> tuple[date, date, str]:
        """The day it counts for, then when it took place: an overnight trade counts for the next day."""
        # A trade's settlement or report date would move its holding period and its wash window.
        others = ("dateTime",) if event.tag in _TRADES else ("date", "settleDate", "reportDate")
        day = self._day(event, "tradeDate" if event.tag in _TRADES else "dateTime", *others)
        return day, self._stated_day(event, "dateTime") or day, _day_and_time(event.text("dateTime"))[1]

    def _events(self) -> Iterator[Element]:
        """The records that move cash or shares, each once."""
        detailed = {record.tag for record in self.records if _is_detail(record)}
        for record in self.records:
            is_trade = record.tag in _TRADES
            if not (record.text("accountId") or self.statement.number).startswith(self.statement.number):
                raise record.refusal(
                    "the statement mixes accounts; run the Flex query for one account at a time"
                )
            if record.tag in _EVENTS and (_is_detail(record) or not (is_trade or record.tag in detailed)):
                yield record
            elif (is_trade or record.tag in _REPEATS_TRADES) and detailed.isdisjoint(_TRADES):
                raise record.refusal("the trades themselves are missing; select Executions in the Flex query")
            elif record.tag in _EVENTS or record.tag in _REPEATS_TRADES:
                self._skip(record, _REPEATED)
            elif record.tag == "TradeTransfer":
                raise record.unknown("a trade handed to or from another broker")
            elif record.tag not in _BALANCES and record is not self.information:
                self._skip(record, f"{record.tag} records are not read")

    def _activities(self, event: Element, day: date) -> list[Activity]:
        # What is known so far. As it stands, it is a record that is not analysed and moves no cash.
        listing = Activity(
            event.source,
            day,
            _NOT_SHARES.get(event.text("assetCategory"), Action.OTHER_ASSET),
            amount=ZERO,
            description=_description(event),
            cusip=event.text("cusip"),
            order=event.text("ibOrderID", "orderID"),
        )
        if event.tag in _TRADES and _stated(event, "assetCategory") == "CASH":
            return [
                listing._replace(
                    amount=_dollar_leg(event), description=f"currency trade {event.text('symbol')}"
                )
            ]
        if (currency := _stated(event, "currency")) != "USD":
            return [
                listing._replace(
                    action=Action.OTHER_ASSET, description=f"{listing.description} (in {currency})"
                )
            ]
        if event.tag in _TRADES:
            return [_trade(event, listing), *_accrued_interest(event, listing)]
        if event.tag == "CashTransaction":
            return [self._cash_transaction(event, listing)]
        if event.tag == "Transfer":
            return [_transfer(event, listing)]
        return [_corporate_action(event, listing, self.legs[day, _action_id(event)])]

    def _cash_transaction(self, record: Element, listing: Activity) -> Activity:
        if (kind := _stated(record, "type")) not in _CASH_TYPES:
            raise record.unknown(f"the cash transaction type {quoted(kind)}")
        action, written = _CASH_TYPES[kind], record.text("symbol")
        is_share = (
            record.text("assetCategory") in ("STK", "FUND", "") and written not in self.foreign_listings
        )
        symbol = _ticker(written) if is_share else None
        if action is Action.DIVIDEND:
            words = listing.description.upper()
            action = next((each for pattern, each in _DIVIDEND_KINDS if re.search(pattern, words)), action)
        if action is Action.RETURN_OF_CAPITAL and not symbol:
            action = listing.action
        return listing._replace(action=action, symbol=symbol, amount=_figure(record, "amount"))

    def _snapshot(self) -> Snapshot | None:
        positions = [record for record in self.records if record.tag == "OpenPosition"]
        balances = [record for record in self.records if record.tag == "CashReportCurrency"]
        has_positions = self.account.child("OpenPositions") is not None
        if not has_positions and not balances:
            return None
        day = self._stated_day(positions[0], "reportDate") if positions else None
        snapshot = Snapshot(day or self._stated_day(self.account, "toDate"), is_whole_account=has_positions)
        by_security: dict[tuple[str, str], list[Element]] = {}
        for position in positions:
            if self._stated_day(position, "reportDate") != day:
                raise position.refusal("the positions are of several days; run the Flex query for one period")
            by_security.setdefault((position.text("conid", "symbol"), position.text("currency")), []).append(
                position
            )
        for rows in by_security.values():
            for position in self._lots_or_summary(rows):
                self._hold(position, snapshot)
        self._count_cash(balances, snapshot)
        return snapshot

    def _lots_or_summary(self, rows: list[Element]) -> list[Element]:
        lots: list[Element] = []
        summary: list[Element] = []
        for row in rows:
            level = row.text("levelOfDetail").upper() or ("LOT" if row.text("openDateTime") else "SUMMARY")
            (lots if level == "LOT" else summary).append(row)
        in_lots, in_summary = (sum(_figure(row, "position") for row in each) for each in (lots, summary))
        if summary and in_lots != in_summary:
            for lot in lots:
                self._skip(lot, "the lots do not add up to the position, so the position is taken whole")
            return summary
        for row in summary if lots else ():
            self._skip(row, _REPEATED)
        return lots or summary

    def _hold(self, position: Element, snapshot: Snapshot) -> None:
        shares, name = _figure(position, "position"), _description(position)
        if not shares:
            self._skip(position, "a position of no shares")
        elif (currency := _stated(position, "currency")) != "USD":
            snapshot.not_analysed.append((position.source, f"{name} (in {currency})"))
        elif shares < 0:
            snapshot.not_analysed.append((position.source, f"{name} (short)"))
        elif symbol := _symbol(position):
            # After a wash sale the basis is adjusted, and the holding period is the date that goes with it.
            acquired = self._stated_day(position, "holdingPeriodDateTime", "openDateTime")
            # Shares that came without a basis are shown with one of zero.
            basis = position.number("costBasisMoney") or None
            snapshot.held.append(Held(position.source, symbol, shares, basis, acquired))
        else:
            snapshot.not_analysed.append((position.source, name))

    def _count_cash(self, balances: list[Element], snapshot: Snapshot) -> None:
        dollars = [row for row in balances if row.text("currency") == "USD"]
        if not dollars and self._is_all_in_dollars():
            dollars = [row for row in balances if row.text("currency") == "BASE_SUMMARY"]
        for row in balances:
            currency, cash = row.text("currency"), row.number("endingCash")
            if dollars == [row] and cash is not None:
                snapshot.cash = cash
            elif cash and currency not in ("USD", "BASE_SUMMARY", ""):
                snapshot.not_analysed.append((row.source, f"cash (in {currency})"))
            else:
                self._skip(row, "not the account's balance in dollars")

    def _is_all_in_dollars(self) -> bool:
        """Only then is BASE_SUMMARY, the sum of all currencies in the base currency, dollar cash."""
        rows = [row for row in self.records if row.text("currency") not in ("", "BASE_SUMMARY")]
        is_base_known = any(row is self.information or row.number("fxRateToBase") == 1 for row in rows)
        return is_base_known and all(row.text("currency") == "USD" for row in rows)


def _description(record: Element) -> str:
    # That of a deposit or a transfer names people and their other accounts.
    if record.tag == "Transfer" or _CASH_TYPES.get(record.text("type")) is Action.TRANSFER:
        return record.text("symbol") or "cash transfer"
    description = record.text("description", "symbol", "type")
    return description if record.text("symbol") else without_account_numbers(description)


def _dollar_commission(trade: Element) -> Decimal:
    is_in_dollars = trade.text("ibCommissionCurrency", "commissionCurrency", "currency") == "USD"
    return (is_in_dollars and trade.number("ibCommission", "commission")) or ZERO


def _proceeds(trade: Element) -> Decimal:
    if (proceeds := trade.number("proceeds")) is not None:
        return proceeds
    price = trade.number("tradePrice", "price")
    if price is None or trade.text("assetCategory") not in ("STK", "FUND", "CASH"):
        raise _missing(trade, "proceeds")
    return -_figure(trade, "quantity") * price


def _dollar_leg(trade: Element) -> Decimal:
    bought, _, paid_with = _stated(trade, "symbol").partition(".")
    leg = _figure(trade, "quantity") if bought == "USD" else _proceeds(trade) if paid_with == "USD" else ZERO
    return leg + _dollar_commission(trade)


def _trade(trade: Element, listing: Activity) -> Activity:
    charges = _dollar_commission(trade) + (trade.number("taxes", "tax") or ZERO)
    if trade.text("assetCategory") in _NOTIONAL:
        return listing._replace(amount=charges)
    if (amount := trade.number("netCash")) is None:
        _stated(trade, "ibCommission", "commission")
        amount = _proceeds(trade) + charges
    if not (symbol := _symbol(trade)):
        return listing._replace(amount=amount)
    shares = _figure(trade, "quantity")
    return listing._replace(
        action=_side(trade, shares),
        symbol=symbol,
        shares=abs(shares),
        price=trade.number("tradePrice", "price") or None,
        amount=amount,
        # A rebate is already in the amount.
        fees=-charges if charges < 0 else None,
    )


def _side(trade: Element, shares: Decimal) -> Action:
    codes = _codes(trade)
    if "Ca" in codes or trade.text("transactionType").endswith("Cancel"):
        by_sign = "BUY (Ca.)" if shares < 0 else "SELL (Ca.)"
    else:
        by_sign = "BUY" if shares > 0 else "SELL"
    side = trade.text("buySell") or by_sign
    if side not in _SIDES or not shares or (side == "BUY" and shares < 0):
        raise trade.unknown(f"a {quoted(side)} of {shares} shares")
    opens_or_closes = (*trade.text("openCloseIndicator").split(";"), *codes)
    if {"BUY": "C", "SELL": "O"}.get(side) in opens_or_closes:
        raise trade.refusal(NO_SHORT_SALES)
    return Action.REINVESTED_BUY if side == "BUY" and "R" in codes else _SIDES[side]


def _accrued_interest(trade: Element, listing: Activity) -> Iterator[Activity]:
    """An activity statement has it as a cash transaction; a confirmation has it only here."""
    if trade.tag == "TradeConfirm" and (accrued := trade.number("accruedInt")):
        action = _CASH_TYPES["Bond Interest Received" if accrued > 0 else "Bond Interest Paid"]
        yield listing._replace(
            action=action, amount=accrued, description=f"accrued interest on {listing.description}"
        )


def _transfer(transfer: Element, listing: Activity) -> Activity:
    direction, is_cancelled = transfer.text("direction"), "Ca" in _codes(transfer)
    is_cash = transfer.text("assetCategory") == "CASH" or not _figure(transfer, "quantity")
    size = _figure(transfer, "cashTransfer" if is_cash else "quantity")
    signed = -abs(size) if direction == "OUT" and not is_cancelled else size
    if is_cash:
        return listing._replace(action=Action.TRANSFER, amount=signed)
    if transfer.number("cashTransfer"):
        raise transfer.unknown("a transfer of shares and cash in one record")
    if not (symbol := _symbol(transfer)):
        return listing
    if direction == "IN" and size < 0 and not is_cancelled:
        raise transfer.refusal(NO_SHORT_SALES)
    return listing._replace(action=Action.TRANSFER, symbol=symbol, shares=signed, amount=None)


def _corporate_action(leg: Element, listing: Activity, legs: list[Element]) -> Activity:
    kind, symbol, shares = _stated(leg, "type"), _symbol(leg), _figure(leg, "quantity")
    cash = _figure(leg, "proceeds") if kind in _TAKEOVERS or not symbol else leg.number("proceeds") or ZERO
    if not symbol or kind in _RIGHTS:
        return listing._replace(amount=cash)
    if "Ca" in _codes(leg):
        raise leg.unknown("a cancelled corporate action")
    moved = listing._replace(symbol=symbol, shares=shares, amount=None)
    is_exchange = {_figure(each, "quantity").compare(0) for each in legs} >= {-1, 1}
    if kind in _TAKEOVERS and not is_exchange and shares < 0 < cash:
        return moved._replace(action=Action.CASH_MERGER, amount=cash)
    if cash:
        # How much of the cash is a gain depends on the terms of the deal, which the file does not give.
        raise leg.unknown("a corporate action of both cash and shares")
    if kind in (*_SPLITS, *_TAKEOVERS, "IC") and (is_exchange or kind not in _SPLITS):
        return moved._replace(action=Action.EXCHANGE, group=_action_id(leg))
    return _lone_leg(leg, kind, moved, shares)


def _lone_leg(leg: Element, kind: str, moved: Activity, shares: Decimal) -> Activity:
    words = leg.text("description").upper()
    parent = _ticker(named[1]) if (named := _PARENT.match(words)) else None
    if shares > 0 and (kind == "SO" or (kind == "SD" and parent not in (None, moved.symbol))):
        return moved._replace(action=Action.SPINOFF, parent=parent)
    if shares > 0 and kind in _SPLITS and kind != "RS":
        return moved._replace(action=Action.SPLIT)
    if shares < 0 and kind == "RS" and (ratio := _SPLIT_RATIO.search(words)):
        return moved._replace(action=Action.SPLIT, shares=None, ratio=Fraction(int(ratio[1]), int(ratio[2])))
    if shares < 0 and kind == "DW":
        return moved._replace(action=Action.SELL, shares=-shares, amount=ZERO)
    raise leg.unknown(f"a corporate action of type {quoted(kind)} for {shares} shares")
