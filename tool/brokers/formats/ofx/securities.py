"""What each record is of: shares, a sweep fund, an option, a bond, or something with no ticker."""

from datetime import date
from typing import NamedTuple

from tool.brokers.export import is_cusip
from tool.brokers.formats.ofx.records import SWEEP_MEMO, TRADES, memo_of, stated_day
from tool.brokers.markup import Element, ticker
from tool.brokers.securities import ETRADE_SWEEPS, fidelity_ticker, is_fidelity_sweep
from tool.brokers.statement import Action
from tool.core.contracts import SHARES_EACH, find_contract

IS_CASH = "a sweep fund is counted as cash"


class Security(NamedTuple):
    name: str = ""
    symbol: str | None = None
    cusip: str = ""
    # None for a stock or fund with a ticker.
    not_analysed_as: Action | None = Action.OTHER_ASSET
    is_sweep: bool = False
    matures: date | None = None
    contract: str = ""


class Securities:
    def __init__(self, listed: dict[str, Element], records: list[Element], broker: str) -> None:
        self._listed = listed
        self._swept = {
            record.text("UNIQUEID")
            for record in records
            if record.tag in TRADES and record.number("UNITPRICE") == 1 and SWEEP_MEMO.search(memo_of(record))
        }
        # At another broker VMFXX is bought by hand, like any fund.
        self._sweep_funds = ETRADE_SWEEPS | {"VMFXX"} if "vanguard" in broker.lower() else ETRADE_SWEEPS
        self._found: dict[tuple[str, str], Security] = {}

    def of(self, record: Element) -> Security:
        key = record.text("UNIQUEID"), record.tag
        if key not in self._found:
            self._found[key] = self._look_up(record)
        return self._found[key]

    def _look_up(self, record: Element) -> Security:
        identifier = record.text("UNIQUEID")
        info = self._listed.get(identifier, record)
        written = info.text("TICKER") or (identifier if record.text("UNIQUEIDTYPE") == "TICKER" else "")
        name = info.text("SECNAME") or identifier
        cusip = identifier if is_cusip(identifier) else ""
        written = written.rstrip("*")
        if identifier in self._swept or written in self._sweep_funds or is_fidelity_sweep(written, name):
            return Security(name, is_sweep=True)
        if record.tag.endswith("OPT") or info.tag == "OPTINFO":
            return Security(name, None, cusip, Action.OPTION, contract=self._contract(info) or written)
        if record.tag.endswith("DEBT") or info.tag == "DEBTINFO":
            return Security(name, None, cusip, Action.BOND, matures=stated_day(info, "DTMAT"))
        symbol = ticker(fidelity_ticker(written))
        return Security(name, symbol, cusip, None if symbol else Action.OTHER_ASSET)

    def _contract(self, info: Element) -> str:
        """From the option's own terms, unless its ticker spells them, which also tells an adjusted one."""
        part = info.child("SECID") if info.tag == "OPTINFO" else None
        shares = self._listed.get(part.text("UNIQUEID")) if part else None
        if not shares or find_contract(info.text("TICKER")) or info.number("SHPERCTRCT") != SHARES_EACH:
            return ""
        terms = stated_day(info, "DTEXPIRE"), info.number("STRIKEPRICE"), info.text("OPTTYPE")
        return " ".join(map(str, (shares.text("TICKER"), *terms)))
