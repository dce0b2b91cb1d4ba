"""What a broker's file says about one account, in terms that no longer depend on the broker."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from enum import Enum, auto
from fractions import Fraction
from typing import Literal, NamedTuple

from tool.book.models.account import AccountKind, LotMethod
from tool.brokers.securities import Asset
from tool.core.calendar import LAST_TRADE

# Inside a class with a field named `date`, the type needs another name.
Day = date


class Source(NamedTuple):
    """Where in the file something was read."""

    line: int
    text: str


class NotUnderstood(Exception):
    """Stops the import. `reason` says what is wrong and, where there is one, the way forward."""

    def __init__(self, source: Source | None, reason: str) -> None:
        super().__init__(reason)
        self.source = source
        self.reason = reason


class Action(Enum):
    # These need a symbol and shares. The action gives the direction, so the sign of the shares does not matter.
    BUY = auto()
    SELL = auto()
    REINVESTED_BUY = auto()  # only the purchase; the dividend is an activity of its own
    VEST = auto()  # no cash; `price` is the value taxed as wages, if the file gives it
    CANCELLED_BUY = auto()  # voids an earlier buy of the same symbol and shares
    CANCELLED_SELL = auto()
    SHORT_SALE = auto()  # or its cover, which has a negative amount

    # These need an amount, and may have a symbol. A reversal has the opposite sign.
    DIVIDEND = auto()
    QUALIFIED_DIVIDEND = auto()
    NONQUALIFIED_DIVIDEND = auto()
    LONG_TERM_GAIN = auto()  # a fund's distribution
    SHORT_TERM_GAIN = auto()
    EXEMPT_INTEREST = auto()
    INTEREST = auto()
    FEE = auto()  # margin interest too
    WITHHOLDING = auto()
    RETURN_OF_CAPITAL = auto()
    CASH_IN_LIEU = auto()
    ADJUSTMENT = auto()  # cash that is neither income nor the investor's own transfer

    # With signed shares, shares in or out (`basis` and `acquired` if truly given); else cash in or out by its sign.
    TRANSFER = auto()

    SPLIT = auto()  # `shares` are the added ones, or `ratio` is given
    SPINOFF = auto()  # `symbol` and `shares` are the new company's; `parent` if the file names it
    # One leg of a reverse split, rename or merger: negative shares leave, positive ones arrive. Legs of one date and
    # `group` are paired later. The old leg may have no symbol, only a `cusip` or a `description`.
    EXCHANGE = auto()
    # Shares bought out for cash. The shares and the amount may be on one activity, or on two of the same date.
    CASH_MERGER = auto()

    # Not analysed: only the amount counts, and it may be zero.
    OPTION = auto()
    BOND = auto()
    OTHER_ASSET = auto()  # futures, currency trades, funds with no ticker
    # Signed `shares` of the plan's fund named by `security`, worth `basis`. No cash moves; `word` says why they did.
    PLAN_UNITS = auto()

    # Under a `word` that the reader does not know, with whatever figures the row has. See `unknown_words.py`.
    UNKNOWN = auto()


class Activity(NamedTuple):
    """`amount` is the effect on the account's dollar cash, net of fees: negative for a purchase."""

    source: Source
    date: date
    action: Action
    symbol: str | None = None
    shares: Decimal | None = None
    price: Decimal | None = None
    amount: Decimal | None = None
    fees: Decimal | None = None
    description: str = ""
    cusip: str = ""
    group: str = ""
    order: str = ""
    ratio: Fraction | None = None
    parent: str | None = None
    basis: Decimal | None = None
    acquired: Day | None = None
    # The broker's own word for it, and the day that it was posted, which an "as of" `date` is before.
    word: str = ""
    posted: Day | None = None
    # For an option, a bond or another asset: the symbol column's text, and what the word alone means, such as BUY.
    # Its `shares` are the quantity, negative for a sale; where the word gives no side, signed as in the file.
    security: str = ""
    meant: Action | None = None
    asset: Asset | None = None
    matures: Day | None = None


class Held(NamedTuple):
    """A position, or with `acquired` one lot of it. `basis` is a total, and None when it is not given."""

    source: Source
    symbol: str
    shares: Decimal
    basis: Decimal | None = None
    acquired: date | None = None
    # Where a wash sale has made it earlier than `acquired`.
    held_since: date | None = None
    # What the file calls it and says that it is worth, by which a holding with no ticker is known and priced.
    name: str = ""
    value: Decimal | None = None
    matures: date | None = None


class ClosedLot(NamedTuple):
    """One lot of a sale. Amounts are totals, and `basis` is before any loss of this sale is `disallowed`."""

    source: Source
    sold: date
    symbol: str
    shares: Decimal
    acquired: date | None = None
    proceeds: Decimal | None = None
    basis: Decimal | None = None
    disallowed: Decimal | None = None
    term: Literal["short", "long"] | None = None
    # Whether the basis was reported to the IRS.
    covered: bool | None = None


PlanKind = Literal["vest", "espp", "purchase"]


class PlanShares(NamedTuple):
    """Shares of a stock plan: all that arrived on a day, those still held (`is_open`), or those `sold`."""

    source: Source
    symbol: str | None
    kind: PlanKind | None
    acquired: date | None
    shares: Decimal
    # A total. For a vest, the value taxed as wages.
    cost: Decimal | None = None
    is_open: bool = False
    sold: date | None = None
    proceeds: Decimal | None = None
    # For an ESPP: the total basis with the wages, and the values of one share.
    adjusted: Decimal | None = None
    purchase_value: Decimal | None = None
    offered: date | None = None
    offering_value: Decimal | None = None


@dataclass
class PlanReport:
    shares: list[PlanShares] = field(default_factory=list)
    income: list[Activity] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.shares) + len(self.income)


@dataclass
class Snapshot:
    """What the account held at the end of `date`, which is None if the file does not say."""

    date: date | None
    held: list[Held] = field(default_factory=list)
    # Sweep funds included. None if the file does not say.
    cash: Decimal | None = None
    # False for a file of some symbols' lots, which says nothing of the others.
    is_whole_account: bool = True
    # Options, bonds, short positions and the like, each with a few words that say what it is.
    not_analysed: list[tuple[Source, str]] = field(default_factory=list)
    # Of those, the options' contracts in the broker's spelling, and the shares sold short.
    contracts: dict[Source, str] = field(default_factory=dict)
    shorts: dict[Source, tuple[str, Decimal]] = field(default_factory=dict)
    # Those of them that are funds if the account is an employer's plan. They have no symbol yet.
    funds: list[Held] = field(default_factory=list)
    # By symbol, where the file states it.
    lot_methods: dict[str, LotMethod] = field(default_factory=dict)
    # The New York time at which it was taken, if the file says.
    taken: datetime | None = None

    def shares_by_symbol(self) -> defaultdict[str, Decimal]:
        shares = defaultdict[str, Decimal](Decimal)
        for each in self.held:
            shares[each.symbol] += each.shares
        return shares


@dataclass
class Statement:
    """Every data row of the file is an activity, part of the snapshot, or skipped with a reason."""

    # As in an account file's `broker`, such as "schwab". Empty for a format that many brokers share.
    broker: str
    # For people, such as "Schwab transactions".
    format: str
    # As the file gives them, masked or not. They pick and recognise the account, and are never stored.
    number: str = ""
    name: str = ""
    # Only if the file states it.
    kind: AccountKind | None = None
    # Oldest first, as far as the file's order tells. They are sorted by date later, stably.
    activities: list[Activity] = field(default_factory=list)
    # Rows already in the ledger's own words, from a plain CSV.
    typed: list[tuple[Source, dict[str, str]]] = field(default_factory=list)
    snapshot: Snapshot | None = None
    plan: PlanReport | None = None
    # Those that the closed lots were sold by.
    lot_methods: dict[str, LotMethod] = field(default_factory=dict)
    realized: list[ClosedLot] = field(default_factory=list)
    skipped: list[tuple[Source, str]] = field(default_factory=list)
    # The days for which the file states that it has every transaction. None where it does not say.
    first_day: date | None = None
    last_day: date | None = None
    # True for a file with no deposits, dividends or fees, such as an order history.
    has_only_trades: bool = False
    # Activities before this day are never added. They only help to recognise rows that are there already.
    adds_from: date = date.min
    # Nothing in the file shows a cash balance, as in most employers' plans.
    shows_no_cash: bool = False
    # The first row that was not understood. It stops the import of this account, and of no other in the file.
    refusal: NotUnderstood | None = None

    def skip(self, source: Source, reason: str) -> None:
        self.skipped.append((source, reason))

    @contextmanager
    def keeping_refusal(self) -> Iterator[None]:
        try:
            yield
        except NotUnderstood as error:
            self.refusal = self.refusal or error


def unless_refused(statements: list[Statement]) -> list[Statement]:
    """The refusal of a file's only account is the file's."""
    if len(statements) == 1 and statements[0].refusal:
        raise statements[0].refusal
    return statements


def holdings_day(taken: datetime) -> date:
    """The day whose end a snapshot taken at this New York time shows: before the opening bell, the day before."""
    return taken.date() - timedelta(taken.time() < time(9, 30))


def last_whole_day(downloaded: datetime) -> date:
    """The last day that a download made at this New York time is sure to cover. Give midnight for no time."""
    return downloaded.date() - timedelta(downloaded.time() < LAST_TRADE)
