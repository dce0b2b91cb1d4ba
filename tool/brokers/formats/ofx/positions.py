"""Positions and the cash balance, as a snapshot."""

from decimal import Decimal

from tool.brokers.formats.ofx.records import currency_of, figure, flattened, moment
from tool.brokers.formats.ofx.securities import IS_CASH, Securities, Security
from tool.brokers.holding_rows import hold_without_ticker
from tool.brokers.markup import Element
from tool.brokers.statement import Action, Held, Snapshot, Statement, holdings_day
from tool.ledger.lots import ZERO


def snapshot_of(
    account: Element, positions: Element, securities: Securities, statement: Statement
) -> Snapshot:
    day, taken = moment(account, "DTASOF") if account.text("DTASOF") else (None, None)
    snapshot = Snapshot(holdings_day(taken) if taken else day, taken=taken and taken.replace(tzinfo=None))
    swept = ZERO
    for position in map(flattened, positions.children):
        security, units = securities.of(position), figure(position, "UNITS")
        is_short = units < 0 or position.text("POSTYPE") == "SHORT"
        if position.tag == "POSOPT":
            snapshot.contracts[position.source] = security.contract or security.name
        elif security.symbol and units and is_short:
            snapshot.shorts[position.source] = security.symbol, abs(units)
        if (currency := currency_of(position, account)) != "USD":
            snapshot.not_analysed.append((position.source, f"{security.name} (in {currency})"))
        elif security.is_sweep:
            swept += position.number("MKTVAL") or units
            statement.skip(position.source, IS_CASH)
        elif not units:
            statement.skip(position.source, "a position of no shares")
        elif is_short:
            snapshot.not_analysed.append((position.source, f"{security.name} (short)"))
        elif security.symbol:
            snapshot.held.append(Held(position.source, security.symbol, units, name=security.name))
        elif not _holds_without_ticker(snapshot, position, security, units):
            snapshot.not_analysed.append((position.source, security.name))
    if (balances := account.child("INVBAL")) and currency_of(balances, account) == "USD":
        snapshot.cash = _cash(balances, swept)
    return snapshot


def _holds_without_ticker(snapshot: Snapshot, position: Element, security: Security, units: Decimal) -> bool:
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
