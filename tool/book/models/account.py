"""An account and its transactions."""

from datetime import date as Date
from datetime import datetime
from decimal import Decimal
from typing import TYPE_CHECKING, Annotated, Literal, Self

from pydantic import Field, model_validator

from tool.book.models import fields
from tool.book.models.fields import Flag, Model, Ratio, Share, Typed
from tool.book.models.treatments import Treatment
from tool.core.brokers import ONLINE
from tool.core.contracts import SHARES_EACH, Contract, contract_in, parse_contract
from tool.core.names import parse_symbol
from tool.core.unquoted import DEBTS, unquoted

AccountKind = Literal["taxable", "ira", "roth", "401k", "hsa"]
LotMethod = Literal["fifo", "lifo", "hifo", "average"]
DividendKind = Literal["qualified", "nonqualified", "long_term_gain", "short_term_gain", "exempt"]
if TYPE_CHECKING:
    OnlineBroker = str
else:
    OnlineBroker = Literal[("", *ONLINE)]

Day = Annotated[Date, Typed(fields.parse_date, "a date")]
Moment = Annotated[datetime, Typed(fields.parse_moment, "a day and a time")]
Number = Annotated[Decimal, Typed(fields.parse_number, "a number")]
Positive = Annotated[Decimal, Typed(fields.parse_positive, "a number")]
NotNegative = Annotated[Decimal, Typed(fields.parse_not_negative, "a number")]
Symbol = Annotated[str, Typed(parse_symbol, "a ticker symbol")]

_ZERO = Decimal(0)
_PAYMENTS = ("withdrawal", "fee", "withholding")


def _check_face_value(symbol: str | None, price: Decimal) -> None:
    if price > 20 and unquoted(symbol) in DEBTS:
        raise ValueError("shares are dollars of face value, so a quote of 98.5 is a price of 0.985")


def is_mutual_fund(symbol: str) -> bool:
    """Nasdaq gives mutual funds five letters that end in X."""
    return len(symbol) == 5 and symbol.isalpha() and symbol.endswith("X")


class Row(Model):
    date: Day
    id: str = ""
    note: str = ""
    posted: Day | None = None


class CashRow(Row):
    type: Literal[
        "deposit",
        "withdrawal",
        "dividend",
        "interest",
        "fee",
        "withholding",
        "return_of_capital",
        "cash_in_lieu",
        "adjustment",
        "option",
        "bond",
        "other_asset",
    ]
    amount: Number
    symbol: Symbol | None = None
    kind: DividendKind | None = None
    refund: Flag = False
    fraction: Positive | None = None
    foreign: Flag = False
    word: str = ""

    @model_validator(mode="after")
    def _is_clear(self) -> Self:
        if self.type == "deposit" and self.amount < 0:
            raise ValueError("a deposit cannot be negative; money taken out is `type: withdrawal`")
        is_unnamed = self.type == "return_of_capital" and not self.symbol
        if self.type in ("return_of_capital", "cash_in_lieu") and (is_unnamed or self.amount < 0):
            raise ValueError(f"a {self.type} needs a symbol, and an amount that is not negative")
        if self.fraction and (self.type != "cash_in_lieu" or self.fraction >= 1):
            raise ValueError("only a cash_in_lieu has a fraction, which is less than one share")
        if self.kind and self.type != "dividend":
            raise ValueError("only a dividend has a kind")
        if self.foreign and self.type != "withholding":
            raise ValueError("only a withholding can be foreign")
        if self.refund and self.type not in ("fee", "withholding"):
            raise ValueError("only a fee or a withholding can be a refund")
        return self

    @property
    def cash_change(self) -> Decimal:
        # Statements print money going out with a minus sign, and people type it without.
        if self.type in _PAYMENTS:
            return abs(self.amount) if self.refund else -abs(self.amount)
        return self.amount


class NamedLot(Model):
    lot: Day
    shares: Positive


class Trade(Row):
    type: Literal["buy", "sell", "reinvest", "vest"]
    symbol: Symbol
    shares: Positive
    price: NotNegative | None = None
    fees: NotNegative = _ZERO
    amount: Number | None = None
    order: str = ""
    lot: Day | None = None
    lots: tuple[NamedLot, ...] = ()
    reinvested: Flag = False
    name: str = ""
    matures: Day | None = None
    to_cover: Flag = False
    espp: Flag = False
    purchase_value: Positive | None = None
    offered: Day | None = None
    offering_value: Positive | None = None

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        if self.amount is None:
            if self.price is None and self.type != "vest":
                raise ValueError(f"a {self.type} needs a price or an amount")
        elif self.amount < 0 and self.type == "sell":
            raise ValueError("a sale's amount is the cash received, so it cannot be negative")
        if self.matures:
            _check_face_value(self.symbol, self.price or self.net_amount / self.shares)
        if self.offered and self.offered > self.date:
            raise ValueError("the offering cannot have begun after the purchase")
        if self.is_espp if self.type == "sell" else self.to_cover:
            raise ValueError("to_cover belongs on a sale, and the ESPP keys on the purchase")
        if self.lot or self.lots:
            if self.type != "sell":
                raise ValueError("only a sale can name lots")
            if self.lot and self.lots:
                raise ValueError("give lot or lots, not both")
            if self.lots and (named := sum(lot.shares for lot in self.lots)) != self.shares:
                raise ValueError(f"the named lots hold {named} shares, but {self.shares} are sold")
        return self

    @property
    def is_espp(self) -> bool:
        return bool(self.espp or self.purchase_value or self.offered or self.offering_value)

    @property
    def net_amount(self) -> Decimal:
        """What a purchase cost or a sale brought in, after fees. Zero for a vest of unknown value."""
        if self.amount is not None:
            return abs(self.amount)
        gross = self.shares * (self.price or _ZERO)
        return gross - self.fees if self.type == "sell" else gross + self.fees


class OptionTrade(Row):
    """`buy_option` and `sell_option` close what is open and open the rest. `option_held` only says that it is held."""

    type: Literal[
        "buy_to_open",
        "sell_to_open",
        "buy_to_close",
        "sell_to_close",
        "buy_option",
        "sell_option",
        "expired",
        "assigned",
        "exercised",
        "option_held",
    ]
    contract: Annotated[str, Typed(parse_contract, "an option's contract")]
    contracts: Positive | None = None
    price: NotNegative | None = None
    fees: NotNegative = _ZERO
    amount: Number | None = None

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        if self.type.startswith(("buy", "sell")):
            if not self.contracts or (self.price is None and self.amount is None):
                raise ValueError(f"a {self.type} needs contracts, and a price or an amount")
        elif self.price or (self.amount or _ZERO) > 0:
            raise ValueError(
                "this row takes only fees; the shares of an assignment are a `buy` or `sell` of their own"
            )
        return self

    @property
    def terms(self) -> Contract:
        return contract_in(self.contract)

    @property
    def symbol(self) -> str:
        return self.terms.symbol

    @property
    def cash_change(self) -> Decimal:
        is_sale = self.type.startswith("sell")
        if self.amount is not None:
            # Closing a worthless option can cost more in fees than it brings.
            return self.amount if self.type == "sell_to_close" else abs(self.amount) * (1 if is_sale else -1)
        gross = (self.contracts or _ZERO) * SHARES_EACH * (self.price or _ZERO)
        return (gross if is_sale else -gross) - self.fees


class ShortTrade(Row):
    """A plain `buy` covers a short sale too. `short_held` only says how many shares are owed."""

    type: Literal["sell_short", "buy_to_cover", "short_held"]
    symbol: Symbol
    shares: Positive
    price: NotNegative | None = None
    fees: NotNegative = _ZERO
    amount: Number | None = None

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        if self.type == "short_held":
            if self.price or self.amount or self.fees:
                raise ValueError("a short_held moves no cash; the sale itself is a sell_short")
        elif self.price is None and self.amount is None:
            raise ValueError(f"a {self.type} needs a price or an amount")
        return self

    @property
    def cash_change(self) -> Decimal:
        sign = 1 if self.type == "sell_short" else -1
        if self.amount is not None:
            return sign * abs(self.amount)
        return sign * self.shares * (self.price or _ZERO) - self.fees

    @property
    def net_amount(self) -> Decimal:
        return abs(self.cash_change)


class Split(Row):
    """Brokers give the shares that a split `added`, which are negative for a reverse split, and not its ratio."""

    type: Literal["split"]
    symbol: Symbol
    ratio: Ratio | None = None
    added: Number | None = None
    # What was held before it, if the broker says.
    shares: Positive | None = None

    @model_validator(mode="after")
    def _has_one_size(self) -> Self:
        if (self.ratio is None) == (self.added is None):
            raise ValueError("a split needs either a ratio or the shares added")
        return self


class Exchange(Row):
    """A rename or a merger turns `symbol` into `to`. A spin-off leaves `symbol`, and adds `to`."""

    type: Literal["rename", "merger", "spinoff"]
    symbol: Symbol | None = None
    to: Symbol
    shares: Positive | None = None
    ratio: Ratio | None = None
    new_shares: Positive | None = None
    basis_share: Share | None = None
    amount: NotNegative | None = None
    price: NotNegative | None = None

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        if not self.symbol and (self.type != "spinoff" or not self.new_shares):
            raise ValueError(f"a {self.type} needs the symbol that was held")
        if self.symbol == self.to:
            raise ValueError("symbol and to are the same; a change in the count of shares is a split")
        sizes = (self.ratio is not None) + (self.new_shares is not None)
        if sizes != (self.type != "rename"):
            needs = "no ratio or new_shares" if self.type == "rename" else "either a ratio or new_shares"
            raise ValueError(f"a {self.type} takes {needs}")
        if self.basis_share is not None and self.type != "spinoff":
            raise ValueError("only a spinoff has a basis_share")
        if (self.amount or self.price) and self.type != "merger":
            raise ValueError("only a merger has an amount and a price")
        return self


class Transfer(Row):
    type: Literal["transfer_in", "transfer_out"]
    symbol: Symbol
    shares: Positive
    basis: NotNegative | None = None
    acquired: Day | None = None
    lot: Day | None = None
    to: str = ""
    received_as: Literal["gift", "inheritance"] | None = None
    value: NotNegative | None = None

    @model_validator(mode="after")
    def _fits_its_direction(self) -> Self:
        if self.type == "transfer_in" and (self.lot or self.to):
            raise ValueError("lot and to belong on the transfer_out")
        if self.type == "transfer_out" and (self.basis is not None or self.acquired):
            raise ValueError("basis and acquired belong on the transfer_in")
        if self.received_as and self.type != "transfer_in":
            raise ValueError("received_as belongs on a transfer_in")
        if self.value is not None and not self.received_as:
            raise ValueError("only a gift or an inheritance has a value; say which with received_as")
        if self.acquired and self.acquired > self.date:
            raise ValueError("the shares cannot have been acquired after they arrived")
        return self


class HeldLot(Model):
    acquired: Day | None = None
    shares: Positive
    basis: NotNegative | None = None
    held_since: Day | None = None


class Count(Row):
    """What is there at the end of the day. A `balance` is checked against the ledger; an `opening` is taken as it."""

    type: Literal["balance", "opening"]
    symbol: Symbol | None = None
    shares: NotNegative | None = None
    amount: Number | None = None
    basis: NotNegative | None = None
    acquired: Day | None = None
    held_since: Day | None = None
    price: Positive | None = None
    name: str = ""
    matures: Day | None = None
    taken: Moment | None = None
    shows: tuple[str, ...] = ()
    lots: tuple[HeldLot, ...] = ()

    @model_validator(mode="after")
    def _counts_one_thing(self) -> Self:
        if self.price:
            if not unquoted(self.symbol):
                raise ValueError("only a symbol that ends in -PLAN, -BILL, -CD or -BOND takes a price here")
            _check_face_value(self.symbol, self.price)
        given = (self.symbol is not None, self.shares is not None, self.amount is not None)
        if given not in ((True, True, False), (False, False, True)) and (
            any(given) or self.type == "balance"
        ):
            raise ValueError("give either symbol and shares, or the cash as amount")
        if self.basis is not None and not self.symbol:
            raise ValueError("only a count of shares has a basis")
        if (self.acquired or self.held_since) and not (self.type == "opening" and self.symbol):
            raise ValueError("only an opening with a symbol has an acquired date; a balance lists its `lots`")
        if self.lots and (self.type != "balance" or sum(lot.shares for lot in self.lots) != self.shares):
            raise ValueError("only a balance lists lots, and they must add up to its shares")
        if any(day and day > self.date for day in (self.acquired, *(lot.acquired for lot in self.lots))):
            raise ValueError("the shares cannot have been acquired after this day")
        return self


class Realized(Row):
    """One lot of that day's sale, as the broker reports it. It moves no shares and no cash."""

    type: Literal["realized"]
    symbol: Symbol
    shares: NotNegative
    acquired: Day | None = None
    proceeds: Number | None = None
    basis: NotNegative | None = None
    disallowed: NotNegative = _ZERO
    term: Literal["short", "long"] | None = None
    # Whether the broker reported the basis to the IRS.
    covered: Flag | None = None

    @model_validator(mode="after")
    def _was_bought_first(self) -> Self:
        if self.acquired and self.acquired > self.date:
            raise ValueError("the shares cannot have been acquired after they were sold")
        return self


class PlanLot(Row):
    """A day's vest or purchase, as a stock plan reports it. It counts as far as no other row lists the shares."""

    type: Literal["plan_lot"]
    symbol: Symbol
    source: Literal["vest", "espp", "purchase"] | None = None
    shares: NotNegative | None = None
    held: Day | None = None
    price: Positive | None = None
    purchase_value: Positive | None = None
    offered: Day | None = None
    offering_value: Positive | None = None


class PlanSale(Row):
    """One lot of a sale, as a stock plan reports it. It counts as far as no other row lists the sale."""

    type: Literal["plan_sale"]
    symbol: Symbol
    shares: NotNegative
    proceeds: NotNegative
    acquired: Day | None = None
    basis: NotNegative | None = None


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
    lot_methods: dict[Symbol, LotMethod] = {}
    complete_through: Day | None = None
    lots_confirmed_through: Day | None = None
    closed: Day | None = None
    earlier_shares_through: Day | None = None
    trades_only_since: Day | None = None
    broker: str = ""
    fingerprint: str = ""
    sync: OnlineBroker = ""
    treat: dict[str, Treatment] = {}
    notes: str = ""
    transactions: list[Annotated[Transaction, Field(discriminator="type")]] = []

    def method_of(self, symbol: str) -> LotMethod:
        if self.lot_method == "average" and not is_mutual_fund(symbol):
            return self.lot_methods.get(symbol, "fifo")
        return self.lot_methods.get(symbol, self.lot_method)

    def is_closed_on(self, day: Date) -> bool:
        """Whether it is too late to trade in it."""
        return self.closed is not None and self.closed <= day
