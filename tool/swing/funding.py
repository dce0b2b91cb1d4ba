"""Filling fixed sleeves with whole shares, spending only cash that has settled.

With $100,000 in sleeves of 60%, 10% and 30%, the main name is sold on Friday for $60,000. The $30,000 of settled cash
is the cash sleeve, so nothing is bought that day. The new name is bought when the $60,000 settles.
"""

from collections.abc import Iterator, Sequence
from datetime import date
from decimal import Decimal
from math import ceil, floor

from tool.book.models.card import Action, Sleeve, SleeveAccount
from tool.book.models.policy import Sleeves
from tool.core.calendar import settlement_day
from tool.core.figures import money, percent
from tool.core.names import some_of
from tool.ledger.cash import covered_on, settled_on
from tool.ledger.lots import ZERO

_SMALLEST_TRADE = Decimal("0.01")


class Funding:
    """What the account's cash allows, as trades are added to it."""

    def __init__(self, account: SleeveAccount, sleeves: Sleeves) -> None:
        self.account, self.sleeves, self.value = account, sleeves, account.value or ZERO
        self.shares = dict(account.shares)
        self.waiting = [(each.settles, each.amount) for each in account.incoming]
        # Settled or not.
        self.cash = account.settled + sum(each.amount for each in account.incoming)
        # Cash funds fill the cash sleeve too, though they cannot pay for anything.
        sleeve = max(sleeves.cash * self.value - account.cash_funds, ZERO)
        self.reserve = max(sleeve, account.set_aside or ZERO)
        self.pledged_beyond_sleeve = self.reserve - sleeve

    @property
    def least(self) -> Decimal:
        """A smaller trade is not worth making."""
        return _SMALLEST_TRADE * self.value

    def size_of(self, sleeve: Sleeve) -> Decimal:
        return (self.sleeves.main if sleeve == "main" else self.sleeves.scout) * self.value

    def worth(self, symbol: str | None) -> Decimal:
        return self.shares.get(symbol or "", ZERO) * self.account.prices.get(symbol or "", ZERO)

    def whole_worth(self, symbol: str | None) -> Decimal:
        """Nothing for a mere fraction of a share, which no plan sells."""
        return self.worth(symbol) if self.shares.get(symbol or "", ZERO) >= 1 else ZERO

    def room(self, symbol: str, sleeve: Sleeve) -> Decimal:
        """In shares; below zero if it is over."""
        return (self.size_of(sleeve) - self.worth(symbol)) / self.account.prices[symbol]

    def settled(self, day: date) -> Decimal:
        return settled_on(day, self.cash, self.waiting)

    def free(self, day: date) -> Decimal:
        return self.settled(day) - self.reserve

    def paid_on(self) -> date | None:
        """When settled cash will cover what has been bought. None if it never will, or needs no proceeds."""
        return covered_on(self.cash - self.reserve, self.waiting) if self.cash >= self.reserve else None

    def days(self) -> list[date]:
        """On which there is more to spend than before."""
        first = self.account.trade_day
        return sorted({first, *(max(settles, first) for settles, _ in self.waiting)})

    def shares_of(self, action: Action) -> Decimal:
        if action.shares is not None:
            return action.shares
        if action.side == "sell":
            return self.shares.get(action.symbol, ZERO)
        return Decimal(max(floor(self.room(action.symbol, action.sleeve)), 0))

    def make(self, action: Action) -> Action:
        shares = self.shares_of(action) * (1 if action.side == "buy" else -1)
        cost = shares * self.account.prices[action.symbol]
        if action.side == "sell":
            self.waiting.append((settlement_day(action.date), -cost))
        self.cash -= cost
        self.shares[action.symbol] = self.shares.get(action.symbol, ZERO) + shares
        return action


def in_order(actions: Sequence[Action]) -> list[tuple[int, Action]]:
    """With their places in the list: by day, and each day's sales first."""
    return sorted(enumerate(actions), key=lambda each: (each[1].date, each[1].side == "buy"))


def plan_trades(account: SleeveAccount, sleeves: Sleeves, main: str, scout: str | None) -> list[Action]:
    """With no `scout`, the present one is left as it is. Outside the sleeves, only a sale begun is finished."""
    funding = Funding(account, sleeves)
    wanted: dict[str, Sleeve] = {**({scout: "scout"} if scout else {}), main: "main"}
    staying = _staying_scout(account, main, scout)
    actions = [funding.make(each) for each in _sales(funding, wanted, staying)]
    for symbol, sleeve in wanted.items():
        # The scout's money is its own, even while that sleeve is empty.
        kept = max(funding.size_of("scout") - funding.worth(staying), ZERO) if sleeve == "main" else ZERO
        for day in funding.days():
            shares = floor(
                min(funding.room(symbol, sleeve), (funding.free(day) - kept) / account.prices[symbol])
            )
            if shares * account.prices[symbol] >= funding.least and shares > 0:
                actions.append(funding.make(_action("buy", symbol, sleeve, day, shares)))
    return [action for _, action in in_order(actions)]


def shortfalls(
    account: SleeveAccount, sleeves: Sleeves, main: str, scout: str | None, cash_funds: Sequence[str]
) -> Iterator[str]:
    """Each sleeve that the plan leaves short, and where the money is instead."""
    funding = Funding(account, sleeves)
    for action in plan_trades(account, sleeves, main, scout):
        funding.make(action)
    staying = _staying_scout(account, main, scout)
    reasons = []
    if (spare := account.cash_funds - sleeves.cash * funding.value) >= funding.least:
        reasons.append(
            f"{money(spare)} beyond the cash sleeve is in {some_of(cash_funds)}, and pays for nothing until sold"
        )
    if funding.pledged_beyond_sleeve >= funding.least:
        reasons.append(f"{money(funding.reserve)} is set aside for written puts and short sales")
    outside = [
        each for each, held in funding.shares.items() if held and each not in (main, staying, *cash_funds)
    ]
    if (worth := sum(map(funding.worth, outside), ZERO)) >= funding.least:
        reasons.append(f"{money(worth)} is outside the sleeves, in {some_of(outside)}")
    if (over := funding.worth(staying) - funding.size_of("scout")) >= funding.least:
        reasons.append(f"{staying} is {money(over)} over the scout sleeve")
    wanted: dict[str | None, Sleeve] = {main: "main", scout: "scout"}
    for symbol, sleeve in wanted.items():
        if symbol and (gap := funding.size_of(sleeve) - funding.worth(symbol)) >= funding.least:
            price = account.prices[symbol]
            why = "; ".join(reasons) if gap >= price else ""
            share, size = (
                percent(each / funding.value) for each in (funding.worth(symbol), funding.size_of(sleeve))
            )
            how = (
                "falls short of"
                if account.cash_doubt
                else f"would be {share} of {account.name}, {money(gap)} short of"
            )
            yield f"{symbol} {how} the {sleeve} sleeve's {size}: {why or f'one more share costs {money(price)}'}."


def _staying_scout(account: SleeveAccount, main: str, scout: str | None) -> str | None:
    return scout or (account.scout if account.scout != main else None)


def _sales(funding: Funding, wanted: dict[str, Sleeve], staying: str | None) -> Iterator[Action]:
    account = funding.account
    present: dict[str | None, Sleeve] = {account.scout: "scout", account.main: "main"}
    present.update(account.leaving.items())
    for symbol in dict.fromkeys(filter(None, (account.main, account.scout, *account.leaving, *wanted))):
        held = floor(account.shares.get(symbol, ZERO))
        if symbol in wanted:
            shares = min(ceil(-funding.room(symbol, wanted[symbol])), held)
            if shares * account.prices[symbol] < funding.least:
                continue
        else:
            shares = 0 if symbol == staying else held
        if shares > 0:
            yield _action("sell", symbol, present.get(symbol) or wanted[symbol], account.trade_day, shares)


def _action(side: str, symbol: str, sleeve: Sleeve, day: date, shares: int) -> Action:
    return Action.model_validate(
        {"side": side, "symbol": symbol, "sleeve": sleeve, "date": day, "shares": str(shares)}
    )
