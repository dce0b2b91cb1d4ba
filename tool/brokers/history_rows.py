"""From a row of a broker's history to an activity: the rules that hold for every broker."""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from itertools import pairwise
from typing import NamedTuple, TypeVar

from tool.brokers.export import Row, as_symbol
from tool.brokers.securities import Asset, as_cusip, label_of, masked
from tool.brokers.statement import Action, Activity, Day, Source, Statement
from tool.core.contracts import find_contract

T = TypeVar("T")
BY_HAND = "delete the row from the file and enter it in the account by hand"
SWEEP_MOVE = "a move between cash and the sweep fund"
INTERNAL_MOVE = "a move within the account"

_PURCHASES = frozenset((Action.BUY, Action.REINVESTED_BUY))
_TRADES = _PURCHASES | {Action.SELL, Action.SHORT_SALE, Action.CANCELLED_BUY, Action.CANCELLED_SELL}
_SHARES_ONLY = frozenset((Action.VEST, Action.SPLIT, Action.SPINOFF, Action.EXCHANGE))
_NOT_ANALYSED = {Asset.OPTION: Action.OPTION, Asset.BOND: Action.BOND, Asset.NO_TICKER: Action.OTHER_ASSET}
_MOVES_ASSETS = _TRADES | _SHARES_ONLY | {Action.TRANSFER, Action.CASH_MERGER, *_NOT_ANALYSED.values()}
# Wide, since a sales load or an unlisted fee is in the amount alone. A figure from the wrong column is further off.
_PLAUSIBLE_GAP = Decimal("0.25")
_PRICE_ROUNDING = Decimal("0.005")
_SIDE = re.compile(r"(?:you )?(?:(sell|sold|st[oc])|buy|bought|bt[oc])\b(?! cancel)", re.IGNORECASE)


class Skip(NamedTuple):
    reason: str


class Refuse(NamedTuple):
    reason: str


Meaning = Action | Skip | Refuse
_UNSAID = Refuse("this row does not say what happened")


def vocabulary(words: dict[Meaning, str]) -> dict[str, Meaning]:
    """Each meaning's phrases, separated by commas, as a table by lower-case phrase."""
    return {
        phrase.strip().lower(): meaning for meaning, phrases in words.items() for phrase in phrases.split(",")
    }


def look_up(words: str, table: Mapping[str, Meaning]) -> Meaning:
    return table.get(" ".join(words.lower().split())) or Action.UNKNOWN


def described(text: str, patterns: Mapping[str, T]) -> T | None:
    """For a word that covers several things, which only the text tells apart. The first that fits decides."""
    return next((meaning for pattern, meaning in patterns.items() if re.search(pattern, text)), None)


@dataclass(slots=True)
class Entry:
    """A row's columns. Shares are signed, except on a trade. A broker's zero for "none" may be left in."""

    row: Row
    date: date
    asset: Asset
    security: str
    description: str
    shares: Decimal | None = None
    price: Decimal | None = None
    amount: Decimal | None = None
    fees: Decimal | None = None
    cusip: str = ""
    group: str = ""
    # For a broker whose amount column is beyond doubt. `validate` still questions a price that is far from it.
    amount_is_sure: bool = False
    word: str = ""
    # What the broker's table of words says that `word` means.
    listed: Meaning = _UNSAID
    posted: Day | None = None

    def read_as(self, meaning: Meaning) -> Activity | Skip:
        """Raises NotUnderstood if the figures do not fit what the row's words mean."""
        self.row.check_width()
        self.listed = meaning
        if isinstance(meaning, Skip):
            return meaning
        if isinstance(meaning, Refuse):
            raise self.row.refusal(meaning.reason)
        if meaning is Action.UNKNOWN:
            is_option = self.asset is Asset.OPTION or find_contract(self.security)
            return self._not_analysed(Action.OPTION) if is_option else self._unknown()
        if meaning is Action.TRANSFER:
            return self._transfer()
        if meaning not in _MOVES_ASSETS:
            return self._cash(meaning)
        if meaning in _NOT_ANALYSED.values():
            return self._not_analysed(meaning)
        if self.asset is Asset.SWEEP:
            return Skip(SWEEP_MOVE)
        return self._trade(meaning) if meaning in _TRADES else self._corporate_action(meaning)

    def _listing(self, action: Action) -> Activity:
        return Activity(
            self.row.source, self.date, action, cusip=self._cusip, word=self.word, posted=self.posted
        )

    def _activity(
        self,
        action: Action,
        shares: Decimal | None = None,
        amount: Decimal | None = None,
        *,
        priced: bool = False,
    ) -> Activity:
        return self._listing(action)._replace(
            symbol=as_symbol(self.security, self.row.source) if self.asset is Asset.SHARES else None,
            shares=shares,
            price=(priced and self.price) or None,
            amount=amount,
            fees=abs(self.fees) if self.fees and shares and amount else None,
            description=" ".join(self.description.split()),
            group=self.group,
        )

    @property
    def _cusip(self) -> str:
        return as_cusip(self.cusip or (self.security if self.asset in (Asset.NO_TICKER, Asset.BOND) else ""))

    @property
    def _signed_shares(self) -> Decimal | None:
        side = _SIDE.match(self.word)
        if not self.shares or not (side or self.listed in (Action.BUY, Action.SELL)):
            return self.shares or None
        return -abs(self.shares) if self.listed is Action.SELL or (side and side[1]) else abs(self.shares)

    def _not_analysed(self, action: Action) -> Activity:
        # An option's symbol says more than its description, unless the symbol is only the underlying's.
        is_contract = action is Action.OPTION and " " in self.security
        return self._listing(action)._replace(
            shares=self._signed_shares,
            price=self.price or None,
            amount=self.amount or Decimal(0),
            fees=abs(self.fees) if self.fees else None,
            description=label_of(self.security, "" if is_contract else self.description),
            security=self.security,
            meant=self.listed if isinstance(self.listed, Action) else None,
        )

    def _unknown(self) -> Activity:
        if not self.word:
            raise self.row.refusal(f"{_UNSAID.reason}; fill that in, or {BY_HAND}")
        activity = self._activity(Action.UNKNOWN, self.shares or None, self.amount, priced=True)
        return activity._replace(word=masked(self.word), security=self.security, asset=self.asset)

    def _cash(self, action: Action) -> Activity | Skip:
        if self.amount:
            return self._activity(action, amount=self.amount)
        if self.shares:
            raise self.row.refusal(f"this row should move cash, but it has shares and no amount; {BY_HAND}")
        if self.amount is None:
            raise self.row.refusal("this row has no amount; fill it in, or delete the row from the file")
        return Skip("a note that moves no cash")

    def _transfer(self) -> Activity | Skip:
        if self.asset is Asset.SWEEP:
            self.amount = self.amount or self.shares or self.amount
        if not self.shares or self.asset in (Asset.SWEEP, Asset.NOTHING):
            return self._cash(Action.TRANSFER)
        # A figure beside shares that arrive or leave is their value that day: neither cash nor what was paid.
        self.amount = None
        if self.asset in _NOT_ANALYSED:
            return self._not_analysed(_NOT_ANALYSED[self.asset])
        return self._activity(Action.TRANSFER, self.shares)

    def _trade(self, action: Action) -> Activity:
        if self.amount is None and (self.price or self.asset is Asset.SHARES):
            raise self.row.refusal("this trade has no amount; fill in what was paid or received")
        if self.asset in _NOT_ANALYSED:
            return self._not_analysed(_NOT_ANALYSED[self.asset])
        shares, amount = self._shares_of_a_ticker(), self.amount or Decimal(0)
        if action is Action.REINVESTED_BUY and shares < 0 < amount:
            action = Action.CANCELLED_BUY
        self.row.check_points(shares, self.price, amount)
        self._check_figures(action, shares, amount)
        return self._activity(action, abs(shares), amount, priced=True)

    def _check_figures(self, action: Action, shares: Decimal, amount: Decimal) -> None:
        price, fees = self.price or Decimal(0), abs(self.fees or Decimal(0))
        worth = abs(shares) * price
        slack = worth * _PLAUSIBLE_GAP + abs(shares) * _PRICE_ROUNDING + fees + 1
        is_backwards = action in _PURCHASES and (amount > 0 or shares < 0)
        if is_backwards or price < 0 or (action is Action.SELL and amount < -fees):
            problem = f"the signs of {shares} shares at {price} for {amount} do not fit this trade"
        elif price and not self.amount_is_sure and abs(worth - abs(amount)) > slack:
            problem = f"{abs(shares)} shares at {price} come to {worth:.2f}, but the amount is {abs(amount)}"
        elif action in _PURCHASES and not price and not amount:
            problem = "this purchase has neither a price nor an amount"
        else:
            return
        raise self.row.refusal(
            f"{problem}; the columns may be mislabeled, so download the file again or correct the row"
        )

    def _shares_of_a_ticker(self) -> Decimal:
        if self.asset is not Asset.SHARES:
            raise self.row.refusal("this row has no ticker symbol; fill it in")
        if not self.shares:
            raise self.row.refusal(f"this row has no quantity; fill it in, or {BY_HAND}")
        return self.shares

    def _corporate_action(self, action: Action) -> Activity:
        # The old leg of a merger is often under a CUSIP, so having no ticker does not put it out of reach.
        if self.asset in (Asset.OPTION, Asset.BOND):
            return self._not_analysed(_NOT_ANALYSED[self.asset])
        shares, amount = self.shares or None, self.amount or None
        is_at_face_value = action is Action.CASH_MERGER and shares and abs(shares) == amount
        if self.asset is Asset.NO_TICKER and is_at_face_value:
            return self._not_analysed(Action.BOND)
        is_paid_out = action is Action.EXCHANGE and (shares or 0) <= 0 < (amount or 0)
        if (action is Action.CASH_MERGER or is_paid_out) and (shares or amount):
            return self._activity(Action.CASH_MERGER, shares, amount)
        if amount:
            raise self.row.refusal(f"it is not clear whether this row's amount is cash or a value; {BY_HAND}")
        if action is Action.EXCHANGE and shares:
            return self._activity(action, shares, priced=True)
        if self._shares_of_a_ticker() < 0:
            raise self.row.refusal(f"shares should arrive on this row, but they leave; {BY_HAND}")
        return self._activity(action, shares, priced=action is Action.VEST)


def plan_activity(
    row: Row,
    day: date,
    words: str,
    fund: str,
    units: Decimal | None,
    value: Decimal | None,
    price: Decimal | None = None,
) -> Activity:
    """An employer's plan holds funds with no ticker and no cash: money goes straight into units and out of them."""
    return Activity(
        row.source,
        day,
        Action.PLAN_UNITS,
        shares=-abs(units) if units and value and value < 0 else units,
        price=price or None,
        amount=Decimal(0),
        basis=value,
        description=label_of("", f"{words}: {fund}"),
        word=words,
        security=fund,
    )


class History:
    """Collects the rows of one file, which may be of several accounts, and puts them in order."""

    def __init__(self, *, is_usually_newest_first: bool = True) -> None:
        self._is_usually_newest_first = is_usually_newest_first
        self._posted: list[date] = []
        self._statements: dict[int, Statement] = {}

    def add(self, statement: Statement, source: Source, posted: date, outcome: Activity | Skip) -> None:
        """`posted` is the date that the file is sorted by, which an "as of" date is not."""
        self._posted.append(posted)
        self._statements[id(statement)] = statement
        if isinstance(outcome, Skip):
            statement.skip(source, outcome.reason)
        else:
            statement.activities.append(outcome)

    def finish(self) -> None:
        falls = sum((above > below) - (above < below) for above, below in pairwise(self._posted))
        for statement in self._statements.values():
            if falls > 0 or (falls == 0 and self._is_usually_newest_first):
                statement.activities.reverse()
            statement.activities.sort(key=lambda activity: activity.date)
            _skip_journal_pairs(statement)


def _skip_journal_pairs(statement: Statement) -> None:
    """The same shares out and in on one day never left. Booked as transfers, they would lose their basis."""
    waiting: dict[tuple[date, str | None, Decimal], list[Source]] = defaultdict(list)
    paired: set[int] = set()
    for leg in statement.activities:
        if leg.action is Action.TRANSFER and leg.shares:
            if opposites := waiting[leg.date, leg.symbol, -leg.shares]:
                for source in (opposites.pop(), leg.source):
                    paired.add(id(source))
                    statement.skip(source, INTERNAL_MOVE)
            else:
                waiting[leg.date, leg.symbol, leg.shares].append(leg.source)
    statement.activities = [each for each in statement.activities if id(each.source) not in paired]
