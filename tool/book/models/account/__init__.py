"""An account and its transactions."""

from datetime import date as Date
from typing import TYPE_CHECKING, Annotated, Literal

from pydantic import Field

from tool.book.models.account.cash import CashRow
from tool.book.models.account.moves import Exchange, Split, Transfer
from tool.book.models.account.row import Day, Row, Symbol
from tool.book.models.account.statements import Count, HeldLot, PlanLot, PlanSale, Realized
from tool.book.models.account.trades import NamedLot, OptionTrade, ShortTrade, Trade
from tool.book.models.fields import EACH_SYMBOL_ONCE, Model
from tool.book.models.treatments import Treatment
from tool.core.brokers import ONLINE

__all__ = [
    "Account",
    "AccountKind",
    "CashRow",
    "Count",
    "Exchange",
    "HeldLot",
    "LotMethod",
    "NamedLot",
    "OptionTrade",
    "PlanLot",
    "PlanSale",
    "Realized",
    "Row",
    "ShortTrade",
    "Split",
    "Trade",
    "Transaction",
    "Transfer",
    "is_money_fund",
    "is_mutual_fund",
]

AccountKind = Literal["taxable", "ira", "roth", "401k", "hsa"]
LotMethod = Literal["fifo", "lifo", "hifo", "average"]
if TYPE_CHECKING:
    OnlineBroker = str
else:
    OnlineBroker = Literal[("", *ONLINE)]


def is_mutual_fund(symbol: str) -> bool:
    """Nasdaq gives mutual funds five letters that end in X."""
    return len(symbol) == 5 and symbol.isalpha() and symbol.endswith("X")


def is_money_fund(symbol: str) -> bool:
    """Nasdaq gives money-market funds five letters that end in XX."""
    return symbol[3:] == "XX"


Transaction = (
    CashRow
    | Trade
    | Split
    | Exchange
    | Transfer
    | Count
    | Realized
    | OptionTrade
    | ShortTrade
    | PlanLot
    | PlanSale
)


class Account(Model):
    name: str = ""
    kind: AccountKind
    lot_method: LotMethod = "fifo"
    lot_methods: Annotated[dict[Symbol, LotMethod], EACH_SYMBOL_ONCE] = {}
    complete_through: Day | None = None
    lots_confirmed_through: Day | None = None
    reinvestment_off: Annotated[dict[Symbol, Day], EACH_SYMBOL_ONCE] = {}
    closed: Day | None = None
    earlier_shares_through: Day | None = None
    trades_only_since: Day | None = None
    broker: str = ""
    fingerprint: str = ""
    sync: OnlineBroker = ""
    treat: dict[str, Treatment] = {}
    offers: list[Symbol] = []
    notes: str = ""
    transactions: list[Annotated[Transaction, Field(discriminator="type")]] = []

    def method_of(self, symbol: str) -> LotMethod:
        if self.lot_method == "average" and not is_mutual_fund(symbol):
            return self.lot_methods.get(symbol, "fifo")
        return self.lot_methods.get(symbol, self.lot_method)

    def is_closed_on(self, day: Date) -> bool:
        """Whether it is too late to trade in it."""
        return self.closed is not None and self.closed <= day
