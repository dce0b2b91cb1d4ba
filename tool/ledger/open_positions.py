"""Options and short sales while they are open. Their lots count shares, a hundred to a contract."""

from datetime import date
from decimal import Decimal
from typing import NamedTuple

from tool.core.contracts import SHARES_EACH, Contract
from tool.core.doubts import Doubt
from tool.core.figures import plain, rounded
from tool.ledger.account_ledger import Ledger
from tool.ledger.lots import Lots


class OpenLot(NamedTuple):
    """`paid` is the cash paid or received for it, if a row says."""

    seen: date
    shares: Decimal
    paid: Decimal | None


class UnseenClose(NamedTuple):
    """The end of an option or a short sale that no row opened. `worth` is the cash that it brought in, or cost."""

    account: str
    symbol: str
    day: date
    worth: Decimal
    doubt: Doubt


class OpenPosition(Lots):
    """One contract, bought or written, or one symbol sold short. A short lot's `basis` is the cash received."""

    def __init__(self, ledger: Ledger, what: Contract | str, *, is_short: bool) -> None:
        super().__init__(ledger.name, ledger.account.kind, "fifo", str(what))
        self.contract = what if isinstance(what, Contract) else None
        self.underlying = what.symbol if isinstance(what, Contract) else what
        self.is_short = is_short
        # Why its gains are not worked out at all.
        self.left_out: Doubt | None = None
        # A trade that opened it did not say so.
        self.may_be_a_close = False
        # The last day on which it was closed at a loss, in part or whole.
        self.lost_on: date | None = None
        # At the end of each day on which it changed.
        self.open_by_day: dict[date, tuple[OpenLot, ...]] = {}

    def note(self, day: date) -> None:
        # A washed loss is in the basis, but was not paid.
        self.open_by_day[max([day, *self.open_by_day])] = tuple(
            OpenLot(lot.seen, lot.shares, None if lot.basis is None else lot.basis - lot.deferred)
            for lot in self.open
        )

    def open_on(self, day: date) -> tuple[OpenLot, ...]:
        return next((lots for on, lots in reversed(self.open_by_day.items()) if on <= day), ())

    @property
    def gains_on_a_rise(self) -> bool:
        return self.is_short != (self.contract is None or self.contract.is_call)

    @property
    def is_written_call(self) -> bool:
        return self.is_short and self.contract is not None and self.contract.is_call

    def describe(self, shares: Decimal) -> str:
        if not self.contract:
            return f"{super().describe(shares)} sold short"
        return f"{plain(rounded(shares / SHARES_EACH, 9))} {self.symbol}{' written' if self.is_short else ''}"

    def __str__(self) -> str:
        return f"{self.describe(self.shares)} in {self.account}"
