"""OFX and QFX investment statements, version 1 (SGML) and version 2 (XML)."""

import re
from collections.abc import Iterator
from datetime import date, datetime, time, timedelta, timezone
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from tool.book.models.fields import parse_date
from tool.brokers.export import Export, is_cusip
from tool.brokers.holding_rows import hold_without_ticker
from tool.brokers.markup import (
    DOWNLOAD_AGAIN,
    NO_SHORT_SALES,
    ZERO,
    Element,
    one_per_account,
    read_sgml,
    ticker,
    without_account_numbers,
)
from tool.brokers.securities import ETRADE_SWEEPS, fidelity_ticker, is_fidelity_sweep
from tool.brokers.statement import (
    Action,
    Activity,
    Held,
    NotUnderstood,
    Snapshot,
    Statement,
    holdings_day,
    last_whole_day,
)
from tool.core.clock import NEW_YORK
from tool.core.contracts import SHARES_EACH, find_contract
from tool.core.names import quoted

_START = re.compile(r"^[ \t]*OFXHEADER\b|<\?OFX\b|<OFX[\s>]", re.MULTILINE | re.IGNORECASE)
_MOMENT = re.compile(
    r"(\d{4})-?(\d\d)-?(\d\d)(?:T?(\d\d):?(\d\d)[\d.:]*)? ?(?:\[(?:([-+]?\d\d?)\b)?[^\]]*\]|Z)?", re.ASCII
)
_CENT = Decimal("0.01")
_FEES = ("COMMISSION", "FEES", "TAXES", "LOAD")

_TRADES = frozenset(
    side + asset for side in ("BUY", "SELL") for asset in ("STOCK", "MF", "DEBT", "OPT", "OTHER")
)
_SWEEP_MEMO = re.compile(r"\bSWEEP\b|MONEY FUND (PURCHASE|REDEMPTION)|CORE ACCOUNT")
_IS_CASH = "a sweep fund is counted as cash"

_INCOME_TYPES = {
    "DIV": Action.DIVIDEND,
    "INTEREST": Action.INTEREST,
    "CGLONG": Action.LONG_TERM_GAIN,
    "CGSHORT": Action.SHORT_TERM_GAIN,
    "MISC": Action.ADJUSTMENT,
}
_BANK_TYPES = {
    "INT": Action.INTEREST,
    "DIV": Action.DIVIDEND,
    "OTHER": Action.ADJUSTMENT,
    **dict.fromkeys(("FEE", "SRVCHG"), Action.FEE),
    **dict.fromkeys(("CREDIT", "DEBIT", "DEP", "XFER", "CASH", "CHECK", "ATM", "POS"), Action.TRANSFER),
    **dict.fromkeys(("PAYMENT", "DIRECTDEP", "DIRECTDEBIT", "REPEATPMT"), Action.TRANSFER),
}
# The memo of these names a payee or payer, so TUITION FEE there is no fee of the broker's.
_WITH_OUTSIDERS = frozenset(("CHECK", "ATM", "POS", "PAYMENT", "DIRECTDEP", "DIRECTDEBIT", "REPEATPMT"))

# Brokers file many things under one record type and tell them apart in the memo. The first match wins.
_Meanings = tuple[tuple[str, Action], ...]
_CHARGES: _Meanings = (
    (r"WITHH[EO]LD|\bW/H|\b(FOREIGN|FRGN|FGN|NRA|FED(ERAL)?|STATE) TAX", Action.WITHHOLDING),
    (r"\bFEES?\b|MARGIN INT", Action.FEE),
)
_CASH_MEMOS: _Meanings = (
    (r"^(DIRECT DE|DEBIT CARD|BILL PAY|CHECK)", Action.TRANSFER),
    *_CHARGES,
    (r"LIEU OF DIV", Action.NONQUALIFIED_DIVIDEND),
    (r"\bIN LIEU\b", Action.CASH_IN_LIEU),
    (r"\bINTEREST\b", Action.INTEREST),
    (r"\bDIVIDEND\b", Action.DIVIDEND),
    (r"TRANSFER|CONTRIBUTION|WITHDRAWAL|ROLLOVER|\b(DEPOSIT|ACH|EFT|WIRE)\b", Action.TRANSFER),
)
_SHARE_MEMOS: _Meanings = (
    (r"TRANSFER OF A|\bACATS?\b", Action.TRANSFER),
    (r"SPIN[- ]?OFF", Action.SPINOFF),
    (r"REVERSE (STOCK )?SPLIT|\bR/S\b|MERGER|(NAME|CUSIP|SYMBOL) CHANGE|CLASS CONVERSION", Action.EXCHANGE),
    (r"\bSPLIT|STOCK DIV", Action.SPLIT),
)


class _Security(NamedTuple):
    name: str = ""
    symbol: str | None = None
    cusip: str = ""
    # None for a stock or fund with a ticker.
    not_analysed_as: Action | None = Action.OTHER_ASSET
    is_sweep: bool = False
    matures: date | None = None
    contract: str = ""


def read(export: Export) -> list[Statement] | None:
    if not _START.search(export.text, 0, 4096):
        return None
    root = read_sgml(export.text).child("OFX")
    if root is None:
        raise NotUnderstood(None, f"the OFX file is empty or cut short; {DOWNLOAD_AGAIN}")
    accounts = list(root.find("INVSTMTMSGSRSV1", "INVSTMTTRNRS", "INVSTMTRS"))
    banking = [child for child in root.children if child.tag.startswith(("BANKMSGS", "CREDITCARDMSGS"))]
    if not accounts:
        what = "a bank or credit-card statement, not an" if banking else "an OFX file with no"
        raise NotUnderstood(
            None, f"this is {what} investment statement; download the brokerage account's file"
        )
    listed = {
        _flattened(info).text("UNIQUEID"): info
        for info_list in root.find("SECLISTMSGSRSV1", "SECLIST")
        for info in info_list.children
    }
    sign_on = next(root.find("SIGNONMSGSRSV1", "SONRS"), root)
    readers = [_Account(account, listed) for account in accounts]
    for reader in readers:
        with reader.statement.keeping_refusal():
            reader.read(sign_on)
    statements = one_per_account(reader.statement for reader in readers)
    for statement in statements:
        statement.skipped += [(each.source, "a bank or credit-card statement") for each in banking]
    return statements


def _flattened(record: Element) -> Element:
    """Gives the record the leaves of all its parts. The first of a name wins: an option's own SECID is first."""
    # Under ORIGCURRENCY the amounts are already in the statement's currency; under CURRENCY they are not.
    for part in record.children:
        if part.tag != "ORIGCURRENCY":
            record.fields = _flattened(part).fields | record.fields
    return record


@lru_cache(maxsize=2**12)
def _read_moment(text: str) -> tuple[date, datetime | None]:
    """The day as written, and the time in New York. Midnight stands for no time of day."""
    if not (parts := _MOMENT.fullmatch(text)):
        raise ValueError(f"{quoted(text)} is not a date such as 20260131")
    day = parse_date("-".join(parts.group(1, 2, 3)))
    clock = time(int(parts[4] or 0), int(parts[5] or 0))
    zone = timezone(timedelta(hours=int(parts[6]))) if parts[6] else NEW_YORK
    return day, None if clock == time() else datetime.combine(day, clock, zone).astimezone(NEW_YORK)


def _moment(record: Element, *names: str) -> tuple[date, datetime | None]:
    try:
        return _read_moment(record.text(*names))
    except ValueError as error:
        raise record.refusal(f"{names[0]}: {error}; {DOWNLOAD_AGAIN}") from None


def _day(record: Element) -> date:
    return _moment(record, "DTTRADE", "DTPOSTED")[0]


def _stated_day(record: Element | None, name: str) -> date | None:
    return _moment(record, name)[0] if record and record.text(name) else None


def _figure(record: Element, name: str) -> Decimal:
    if (number := record.number(name)) is None:
        raise record.unknown(f"a record with no {name}")
    return number


def _sum_of(record: Element, *names: str) -> Decimal:
    return sum((abs(record.number(name) or ZERO) for name in names if name in record.fields), ZERO)


def _memo(record: Element) -> str:
    memo = " ".join(record.text("MEMO").split())
    half = memo[: len(memo) // 2].strip()
    # Vanguard writes it twice.
    memo = half if memo in (half + half, f"{half} {half}") else memo
    name = " ".join(record.text("NAME").split())
    return (memo if name in memo else f"{name} {memo}").upper()


def _meaning(memo: str, meanings: _Meanings, otherwise: Action) -> Action:
    return next((action for pattern, action in meanings if re.search(pattern, memo)), otherwise)


def _income_key(record: Element) -> tuple[date, str, str, Decimal]:
    return _day(record), record.text("UNIQUEID"), record.text("INCOMETYPE"), abs(_figure(record, "TOTAL"))


class _Account:
    def __init__(self, account: Element, listed: dict[str, Element]) -> None:
        self.account = account
        self.listed = listed
        identity = account.child("INVACCTFROM") or account
        self.statement = Statement("", "OFX investment statement", number=identity.text("ACCTID"))
        self.records = [
            _flattened(record) for each in account.find("INVTRANLIST") for record in each.children
        ]
        self.paid_in_cash = {_income_key(record) for record in self.records if record.tag == "INCOME"}
        self.swept = {
            record.text("UNIQUEID")
            for record in self.records
            if record.tag in _TRADES and record.number("UNITPRICE") == 1 and _SWEEP_MEMO.search(_memo(record))
        }
        # At another broker VMFXX is bought by hand, like any fund.
        is_vanguard = "vanguard" in identity.text("BROKERID").lower()
        self.sweep_funds = ETRADE_SWEEPS | {"VMFXX"} if is_vanguard else ETRADE_SWEEPS
        self.securities: dict[tuple[str, str], _Security] = {}

    def read(self, sign_on: Element) -> Statement:
        statement, period = self.statement, self.account.child("INVTRANLIST")
        has_sources = any(record.text("INV401KSOURCE") for record in self.records)
        if has_sources or self.account.child("INV401K") or self.account.child("INV401KBAL"):
            statement.kind = "401k"
        statement.first_day, statement.last_day = _stated_day(period, "DTSTART"), _stated_day(period, "DTEND")
        if statement.last_day and sign_on.text("DTSERVER"):
            day, downloaded = _moment(sign_on, "DTSERVER")
            covered = last_whole_day(downloaded or datetime.combine(day, time()))
            statement.last_day = min(statement.last_day, covered)
        days = [_day(record) for record in self.records]
        is_newest_first = days == sorted(days, reverse=True) and days[:1] != days[-1:]
        for record in sorted(reversed(self.records) if is_newest_first else self.records, key=_day):
            statement.activities += self._activities(record)
        _settle_legs(statement.activities)
        statement.shows_no_cash = not (
            any(each.number("AVAILCASH") for each in self.account.find("INVBAL"))
            or any(record.tag == "INVBANKTRAN" or self._security(record).is_sweep for record in self.records)
        )
        if positions := self.account.child("INVPOSLIST"):
            statement.snapshot = self._snapshot(positions)
        elif balances := self.account.child("INVBAL"):
            self._skip(balances, "a balance without positions may leave out the sweep fund")
        for orders in self.account.find("INVOOLIST"):
            statement.skipped += [(_flattened(order).source, "an open order") for order in orders.children]
        return statement

    def _skip(self, record: Element, reason: str) -> list[Activity]:
        self.statement.skipped.append((record.source, reason))
        return []

    def _currency(self, record: Element) -> str:
        if currency := record.text("CURSYM") or self.account.text("CURDEF"):
            return currency.upper()
        raise self.account.refusal(f"the statement names no currency (CURDEF); {DOWNLOAD_AGAIN}")

    def _security(self, record: Element) -> _Security:
        key = record.text("UNIQUEID"), record.tag
        if key not in self.securities:
            self.securities[key] = self._look_up(record)
        return self.securities[key]

    def _look_up(self, record: Element) -> _Security:
        identifier = record.text("UNIQUEID")
        info = self.listed.get(identifier, record)
        written = info.text("TICKER") or (identifier if record.text("UNIQUEIDTYPE") == "TICKER" else "")
        name = info.text("SECNAME") or identifier
        cusip = identifier if is_cusip(identifier) else ""
        written = written.rstrip("*")
        if identifier in self.swept or written in self.sweep_funds or is_fidelity_sweep(written, name):
            return _Security(name, is_sweep=True)
        if record.tag.endswith("OPT") or info.tag == "OPTINFO":
            return _Security(name, None, cusip, Action.OPTION, contract=self._contract(info) or written)
        if record.tag.endswith("DEBT") or info.tag == "DEBTINFO":
            return _Security(name, None, cusip, Action.BOND, matures=_stated_day(info, "DTMAT"))
        symbol = ticker(fidelity_ticker(written))
        return _Security(name, symbol, cusip, None if symbol else Action.OTHER_ASSET)

    def _contract(self, info: Element) -> str:
        """From the option's own terms, unless its ticker spells them, which also tells an adjusted one."""
        part = info.child("SECID") if info.tag == "OPTINFO" else None
        shares = self.listed.get(part.text("UNIQUEID")) if part else None
        if not shares or find_contract(info.text("TICKER")) or info.number("SHPERCTRCT") != SHARES_EACH:
            return ""
        terms = _stated_day(info, "DTEXPIRE"), info.number("STRIKEPRICE"), info.text("OPTTYPE")
        return " ".join(map(str, (shares.text("TICKER"), *terms)))

    def _activities(self, record: Element) -> list[Activity]:
        if record.tag in ("JRNLFUND", "JRNLSEC"):
            return self._skip(record, "a move between the cash and margin sides of the account")
        security = self._security(record)
        # What is known so far. As it stands, it is a record that is not analysed and moves no cash.
        listing = Activity(
            record.source,
            _day(record),
            security.not_analysed_as or Action.OTHER_ASSET,
            amount=ZERO,
            description=security.name or without_account_numbers(_memo(record)),
            cusip=security.cusip,
            word=record.text("INCOMETYPE", "TRNTYPE") or record.tag,
            security="" if security.symbol else security.name,
            matures=security.matures,
        )
        if (currency := self._currency(record)) != "USD":
            return [listing._replace(description=f"{listing.description} (in {currency})")]
        if record.tag in _TRADES:
            return self._trade(record, security, listing)
        if record.text("REVERSALFITID"):
            raise record.unknown("the reversal of anything but a trade")
        if record.tag == "CLOSUREOPT":
            word, units = record.text("OPTACTION"), record.number("UNITS")
            return [listing._replace(word=word, security=security.contract, shares=units)]
        if record.tag == "TRANSFER":
            return [_transfer(record, security, listing)]
        if record.tag == "SPLIT":
            return _split(record, security, listing)
        if record.tag == "INVBANKTRAN":
            return self._bank_transaction(record, listing)
        if record.tag == "REINVEST":
            return self._reinvestment(record, security, listing)
        return _payment(record, security, listing)

    def _trade(self, record: Element, security: _Security, listing: Activity) -> list[Activity]:
        withheld = list(_withheld(record, listing._replace(symbol=security.symbol)))
        if security.is_sweep:
            return withheld or self._skip(record, _IS_CASH)
        units, price = _figure(record, "UNITS"), record.number("UNITPRICE")
        fees, value = _sum_of(record, *_FEES), abs(units * (price or ZERO))
        is_buy = record.tag.startswith("BUY")
        action, total = _side_and_cash(record, is_buy, units, 0 < value <= fees)
        # Tax withheld from a sale is part of its proceeds.
        total -= sum(each.amount or ZERO for each in withheld)
        if security.not_analysed_as is Action.OPTION:
            word = (
                f"{record.text('OPTBUYTYPE') or record.text('OPTSELLTYPE')} {'' if total else _memo(record)}"
            )
            listing = listing._replace(word=word, meant=action, security=security.contract, fees=fees)
            listing = listing._replace(shares=abs(units) if is_buy else -abs(units), price=price)
        elif security.not_analysed_as:
            signed = abs(units).copy_sign(-total) if total else units
            listing = listing._replace(shares=signed, price=price, word=_memo(record))
        if security.not_analysed_as:
            return [listing._replace(amount=total), *withheld]
        if record.text("BUYTYPE") == "BUYTOCOVER" or record.text("SELLTYPE") == "SELLSHORT":
            if action not in (Action.BUY, Action.SELL):
                raise record.unknown("a cancelled short sale")
            action = Action.SHORT_SALE
        if not units and not is_buy and "IN LIEU" in _memo(record):
            return [listing._replace(action=Action.CASH_IN_LIEU, symbol=security.symbol, amount=total)]
        if not units:
            raise record.unknown("a trade of no shares")
        if not total and not 0 < value < _CENT + (ZERO if is_buy else fees):
            return [_trade_without_cash(record, security, listing, units if is_buy else -abs(units))]
        trade = Activity(
            listing.source,
            listing.date,
            action,
            security.symbol,
            abs(units),
            price or None,
            total,
            fees or None,
            security.name,
            security.cusip,
        )
        return [trade, *withheld]

    def _reinvestment(self, record: Element, security: _Security, listing: Activity) -> list[Activity]:
        units, total = _figure(record, "UNITS"), _figure(record, "TOTAL")
        if units < 0 and total < 0:
            raise record.unknown("a reinvestment that takes shares away")
        if not security.is_sweep and not (units and total):
            raise record.unknown("a reinvestment with no shares or no amount")
        paid = abs(total).copy_sign(units)
        income = listing._replace(action=_income_action(record, paid), symbol=security.symbol, amount=paid)
        # A broker that also sends the income as a record of its own has not paid it twice.
        incomes = [] if _income_key(record) in self.paid_in_cash else [income]
        if security.is_sweep:
            return incomes or self._skip(record, _IS_CASH)
        purchase = listing._replace(amount=-paid, shares=units)
        if security.symbol:
            purchase = purchase._replace(
                action=Action.REINVESTED_BUY if units > 0 else Action.CANCELLED_BUY,
                symbol=security.symbol,
                shares=abs(units),
                price=record.number("UNITPRICE") or None,
                fees=_sum_of(record, *_FEES) or None,
            )
        return [*incomes, purchase]

    def _bank_transaction(self, record: Element, listing: Activity) -> list[Activity]:
        kind, memo, amount = record.text("TRNTYPE"), _memo(record), _figure(record, "TRNAMT")
        if kind not in _BANK_TYPES:
            return [listing._replace(action=Action.UNKNOWN, amount=amount)]
        action = _BANK_TYPES[kind]
        if action not in (Action.TRANSFER, Action.ADJUSTMENT):
            action = _meaning(memo, _CHARGES, action) if amount < 0 else action
        elif kind not in _WITH_OUTSIDERS:
            action = _meaning(memo, _CASH_MEMOS, action)
        if action in (Action.TRANSFER, Action.ADJUSTMENT) and _SWEEP_MEMO.search(memo):
            return self._skip(record, _IS_CASH)
        # The memo of a transfer names people and their other accounts.
        description = "" if action is Action.TRANSFER else listing.description
        return [listing._replace(action=action, amount=amount, description=description)]

    def _snapshot(self, positions: Element) -> Snapshot:
        day, taken = _moment(self.account, "DTASOF") if self.account.text("DTASOF") else (None, None)
        snapshot, swept = (
            Snapshot(holdings_day(taken) if taken else day, taken=taken and taken.replace(tzinfo=None)),
            ZERO,
        )
        for position in map(_flattened, positions.children):
            security, units = self._security(position), _figure(position, "UNITS")
            if position.tag == "POSOPT":
                snapshot.contracts[position.source] = security.contract or security.name
            elif security.symbol and units and (units < 0 or position.text("POSTYPE") == "SHORT"):
                snapshot.shorts[position.source] = security.symbol, abs(units)
            if (currency := self._currency(position)) != "USD":
                snapshot.not_analysed.append((position.source, f"{security.name} (in {currency})"))
            elif security.is_sweep:
                swept += position.number("MKTVAL") or units
                self._skip(position, _IS_CASH)
            elif not units:
                self._skip(position, "a position of no shares")
            elif units < 0 or position.text("POSTYPE") == "SHORT":
                snapshot.not_analysed.append((position.source, f"{security.name} (short)"))
            elif security.symbol:
                snapshot.held.append(Held(position.source, security.symbol, units, name=security.name))
            elif not _holds_without_ticker(snapshot, position, security, units):
                snapshot.not_analysed.append((position.source, security.name))
        if (balances := self.account.child("INVBAL")) and self._currency(balances) == "USD":
            snapshot.cash = _cash(balances, swept)
        return snapshot


def _holds_without_ticker(snapshot: Snapshot, position: Element, security: _Security, units: Decimal) -> bool:
    if security.not_analysed_as is Action.OPTION:
        return False
    is_debt = security.not_analysed_as is Action.BOND
    value = position.number("MKTVAL") or (None if is_debt else units * (position.number("UNITPRICE") or ZERO))
    held = Held(position.source, "", units, name=security.name, value=value, matures=security.matures)
    return hold_without_ticker(snapshot, held, security.cusip, is_debt=is_debt)


def _cash(balances: Element, swept: Decimal) -> Decimal | None:
    """Brokers differ on whether AVAILCASH includes the sweep fund and the margin balance."""
    available = balances.number("AVAILCASH")
    if available is None or (balances.number("MARGINBALANCE") or available) != available:
        return None
    if available and swept:
        return available if available == swept else None
    return available + swept


def _side_and_cash(
    record: Element, is_buy: bool, units: Decimal, fees_exceed_value: bool
) -> tuple[Action, Decimal]:
    """Some brokers leave the signs out, so only both signs reversed, or the file's word, make a cancellation."""
    total, memo = _figure(record, "TOTAL"), _memo(record)
    is_reversed = units < 0 < total if is_buy else total < 0 < units and not fees_exceed_value
    if is_reversed or record.text("REVERSALFITID") or re.search(r"\bCANCEL(L?ED)?\b", memo):
        return (Action.CANCELLED_BUY, abs(total)) if is_buy else (Action.CANCELLED_SELL, -abs(total))
    if not is_buy:
        return Action.SELL, total if fees_exceed_value else abs(total)
    if units < 0:
        raise record.unknown("a purchase that takes shares away")
    return Action.REINVESTED_BUY if "REINVEST" in memo else Action.BUY, -abs(total)


def _withheld(record: Element, listing: Activity) -> Iterator[Activity]:
    if tax := _sum_of(record, "WITHHOLDING", "STATEWITHHOLDING"):
        yield listing._replace(action=Action.WITHHOLDING, amount=-tax)
    if penalty := _sum_of(record, "PENALTY"):
        yield listing._replace(action=Action.FEE, amount=-penalty)


def _income_action(record: Element, total: Decimal) -> Action:
    if (kind := record.text("INCOMETYPE")) not in _INCOME_TYPES:
        return Action.UNKNOWN
    action = _INCOME_TYPES[kind]
    if record.text("TAXEXEMPT") == "Y" and kind in ("DIV", "INTEREST"):
        action = Action.EXEMPT_INTEREST
    if kind == "MISC":
        return _meaning(_memo(record), _CASH_MEMOS, action)
    return _meaning(_memo(record), _CHARGES, action) if total < 0 else action


def _payment(record: Element, security: _Security, listing: Activity) -> list[Activity]:
    if record.tag not in ("INCOME", "INVEXPENSE", "MARGININTEREST", "RETOFCAP"):
        units, total = record.number("UNITS"), record.number("TOTAL")
        if not units and total is None:
            raise record.unknown(f"the record type {record.tag}")
        return [listing._replace(action=Action.UNKNOWN, symbol=security.symbol, shares=units, amount=total)]
    total = _figure(record, "TOTAL")
    payment = listing._replace(symbol=security.symbol, amount=total)
    if record.tag == "RETOFCAP":
        return [payment._replace(action=security.not_analysed_as or Action.RETURN_OF_CAPITAL)]
    if record.tag != "INCOME":
        return [payment._replace(action=_meaning(_memo(record), _CHARGES, Action.FEE), word=_memo(record))]
    # TOTAL is the cash received, so the income is that and the tax withheld. A reversal gives both back.
    tax = _sum_of(record, "WITHHOLDING").copy_sign(total)
    income = payment._replace(action=_income_action(record, total), amount=total + tax)
    if income.action is Action.WITHHOLDING:
        income = income._replace(word=_memo(record))
    withheld = payment._replace(action=Action.WITHHOLDING, amount=-tax, word=_memo(record))
    return [income, withheld] if tax else [income]


def _shares_moved(record: Element, security: _Security, listing: Activity, shares: Decimal) -> Activity:
    memo = _memo(record)
    action = _meaning(memo, _SHARE_MEMOS, Action.TRANSFER)
    if shares < 0 and action is not Action.TRANSFER:
        action = Action.EXCHANGE
    # A company that is gone has often lost its ticker too.
    is_old_leg = shares < 0 and action is Action.EXCHANGE and listing.action is Action.OTHER_ASSET
    if not security.symbol and not is_old_leg:
        return listing
    return listing._replace(action=action, symbol=security.symbol, shares=shares, amount=None)


def _trade_without_cash(record: Element, security: _Security, listing: Activity, shares: Decimal) -> Activity:
    """Taken as a trade, it would give a basis or proceeds of zero."""
    if shares < 0 and "WORTHLESS" in _memo(record):
        return listing._replace(action=Action.SELL, symbol=security.symbol, shares=-shares)
    moved = _shares_moved(record, security, listing, shares)
    if moved.action is Action.TRANSFER and "TRANSFER" not in _memo(record):
        raise record.unknown("a trade with a TOTAL of zero")
    return moved


def _transfer(record: Element, security: _Security, listing: Activity) -> Activity:
    units, direction = _figure(record, "UNITS"), record.text("TFERACTION")
    if direction not in ("IN", "OUT"):
        raise record.unknown("a transfer that is neither IN nor OUT")
    shares = abs(units) if direction == "IN" else -abs(units)
    if security.is_sweep:
        return listing._replace(action=Action.TRANSFER, amount=shares)
    if security.symbol and record.text("POSTYPE") == "SHORT":
        raise record.refusal(NO_SHORT_SALES)
    moved = _shares_moved(record, security, listing, shares) if shares else listing
    if moved is listing and shares and listing.action is not Action.OPTION:
        price = record.number("UNITPRICE")
        return listing._replace(shares=shares, price=price, meant=Action.TRANSFER, word=_memo(record))
    if moved.action is not Action.TRANSFER or shares < 0:
        return moved
    # The format does not say whether this is for one share or for all, so it is shown but not used.
    if cost := record.number("AVGCOSTBASIS"):
        moved = moved._replace(description=f"{security.name} (average cost basis given as {cost})")
    return moved._replace(acquired=_stated_day(record, "DTPURCHASE"))


def _split(record: Element, security: _Security, listing: Activity) -> list[Activity]:
    cash = record.number("FRACCASH") or ZERO
    if not security.symbol:
        return [listing._replace(amount=cash)]
    split = listing._replace(action=Action.SPLIT, symbol=security.symbol, amount=None)
    in_lieu = [split._replace(action=Action.CASH_IN_LIEU, amount=cash)] if cash else []
    old, new = record.number("OLDUNITS") or ZERO, record.number("NEWUNITS") or ZERO
    # Shares rather than the ratio, since the cash and margin sides each have a record of the same split.
    if 0 < old < new:
        return [split._replace(shares=new - old), *in_lieu]
    if 0 < new < old:
        return [*(split._replace(action=Action.EXCHANGE, shares=shares) for shares in (-old, new)), *in_lieu]
    after, before = _figure(record, "NUMERATOR"), _figure(record, "DENOMINATOR")
    if min(after, before) <= 0 or min(old, new) < 0:
        raise record.unknown("a split with these figures")
    return [split._replace(ratio=Fraction(after) / Fraction(before)), *in_lieu]


def _settle_legs(activities: list[Activity]) -> None:
    """OFX does not tie the legs of an exchange together, so what one leg is can depend on the rest of its day."""
    legs = [
        (index, each, each.shares > 0)
        for index, each in enumerate(activities)
        if each.action in (Action.EXCHANGE, Action.SPLIT) and each.shares
    ]
    leaving = {(leg.date, leg.symbol) for _, leg, arrives in legs if not arrives}
    arriving = {(leg.date, leg.symbol) for _, leg, arrives in legs if arrives}
    days_with_arrivals = {day for day, _ in arriving}
    for index, leg, _ in legs:
        if (leg.date, leg.symbol) in leaving and (leg.date, leg.symbol) in arriving:
            activities[index] = leg._replace(action=Action.EXCHANGE, group=leg.symbol or "")
        elif leg.action is Action.SPLIT and (leg.date, None) in leaving:
            activities[index] = leg._replace(action=Action.EXCHANGE)
        elif not leg.symbol and leg.date not in days_with_arrivals:
            activities[index] = leg._replace(action=Action.OTHER_ASSET, shares=None, amount=ZERO)
