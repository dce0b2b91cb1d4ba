"""Drift from the policy's targets, and the trades that would mend it at the least cost in tax.

Idle cash is spent first. Then what is over its target is sold in sheltered accounts, and last in taxable ones.
Each account buys only with its own cash.
"""

from collections.abc import Mapping
from decimal import ROUND_DOWN, Decimal
from typing import Any

from tool.book.models.policy import Policy
from tool.book.models.run import Watched
from tool.core.figures import cents, six_digits
from tool.core.names import some_of
from tool.ledger.lots import ZERO, Lots
from tool.portfolio.limits import Allocation, with_role
from tool.portfolio.tax import open_options
from tool.portfolio.tax.harvest import Harvest

Row = dict[str, Any]

# A drift is left alone under a percentage point, or under a quarter of a target too small for that.
_BAND, _BAND_OF_TARGET = Decimal("0.01"), Decimal("0.25")
_SMALLEST_TRADE = Decimal("0.001")
_FUND_SHARE, _WHOLE_SHARE = Decimal("0.001"), Decimal(1)


def mending_trades(harvest: Harvest, watched: Mapping[str, Watched], policy: Policy) -> dict[str, list[Row]]:
    """`drift` has a row for each target, and `trades` are in the order to make them."""
    portfolio = harvest.portfolio
    if portfolio.weight(ZERO) is not None:
        plan = _Plan(harvest, watched, policy)
        return {"drift": plan.drift(), "trades": plan.trades}
    why = "the portfolio has no value above zero"
    if portfolio.unvalued:
        why = f"there is no value for {some_of(portfolio.unvalued)}"
    unknown = dict.fromkeys(("weight", "drift", "amount", "drift_after"))
    rows = [
        {"symbol": symbol, "target": target, **unknown, "why": why}
        for symbol, target in policy.targets.items()
    ]
    return {"drift": rows, "trades": []}


class _Plan:
    def __init__(self, harvest: Harvest, watched: Mapping[str, Watched], policy: Policy) -> None:
        self.harvest = harvest
        self.portfolio = portfolio = harvest.portfolio
        self.ledgers = harvest.household.ledgers
        self.policy = policy
        self.watched = {symbol: Watched.model_construct() for symbol in policy.targets} | dict(watched)
        self.total = portfolio.priced_value
        self.before = self.now = Allocation.of(portfolio, self.watched, policy.limits)
        # Of the accounts that can still trade.
        self.cash = {
            name: cash - open_options.cash_set_aside(harvest.prices, name)
            for name, cash in portfolio.cash_by_account.items()
            if not self.ledgers[name].account.is_closed_on(harvest.household.through)
        }
        self.trades: list[Row] = []
        self.obstacles: dict[str, str] = {}
        self.prices: dict[str, Decimal] = {}
        for symbol in filter(self._has_drifted, policy.targets):
            self._admit(symbol)
        self.under = sorted((symbol for symbol in self.prices if self._excess(symbol) < 0), key=self._excess)
        over = sorted(self.prices.keys() - self.under, key=lambda symbol: (-self._excess(symbol), symbol))
        self._buy("cash")
        for step in ("sheltered", "taxable"):
            for symbol in over:
                self._sell(symbol, step)
            self._buy(step)

    def _excess(self, symbol: str) -> Decimal:
        return self.now.value_of([symbol]) - self.policy.targets[symbol] * self.total

    def _has_drifted(self, symbol: str) -> bool:
        band = min(_BAND, self.policy.targets[symbol] * _BAND_OF_TARGET)
        return abs(self._excess(symbol)) > band * self.total

    def _admit(self, symbol: str) -> None:
        close, position = self.harvest.prices.close(symbol), self.portfolio.positions.get(symbol)
        barred = next((row for row in self.harvest.do_not_buy if row["symbol"] == symbol), None)
        if doubt := (position and position.doubt) or (close and close.doubt):
            self.obstacles[symbol] = str(doubt)
        elif close is None or close.dollars is None:
            self.obstacles[symbol] = "there is no price in dollars"
        elif barred and self._excess(symbol) < 0:
            self.obstacles[symbol] = f"a purchase through {barred['through']} could wash a loss"
        else:
            self.prices[symbol] = close.price

    def _shares(self, symbol: str, amount: Decimal) -> Decimal:
        """As many as the amount covers, or none if that is too little to be worth a trade."""
        unit = _WHOLE_SHARE if self.watched[symbol].role == "stock" else _FUND_SHARE
        shares = (amount / self.prices[symbol]).quantize(unit, ROUND_DOWN)
        return shares if shares * self.prices[symbol] >= _SMALLEST_TRADE * self.total else ZERO

    def _buy(self, step: str) -> None:
        for symbol in self.under:
            holders = {name for name in self.cash if self.ledgers[name].lots.get(symbol)}
            for name in sorted(self.cash, key=lambda name: (name not in holders, -self.cash[name])):
                # A 401(k) has a short menu, of which only what it has held is known.
                if self.ledgers[name].account.kind == "401k" and name not in holders:
                    continue
                spare = self.total if self.watched[symbol].role == "cash" else self.now.spare_cash
                amount = min(-self._excess(symbol), self.now.room_for(symbol), self.cash[name], spare)
                if shares := self._shares(symbol, amount):
                    self._record(
                        step, name, symbol, shares, wash="unknown" if self.harvest.out_of_date else "clear"
                    )
            if self.now.room_for(symbol) < -self._excess(symbol):
                self.obstacles[symbol] = "the target is past max_position or max_sector"

    def _sell(self, symbol: str, step: str) -> None:
        held = [holding.lots for holding in self.portfolio.positions[symbol].holdings]
        # Where the shares cost most, the gain is least.
        for lots in sorted(held, key=lambda lots: -(lots.basis or ZERO) / lots.shares):
            if lots.account not in self.cash or (lots.kind == "taxable") != (step == "taxable"):
                continue
            excess = self._excess(symbol)
            sells_out = not self.policy.targets[symbol] or lots.shares * self.prices[symbol] <= excess
            shares = lots.shares if sells_out else self._shares(symbol, excess)
            if shares and (calls := open_options.uncovered_by(self.harvest.household, lots, shares)):
                self.obstacles[symbol] = (
                    f"a sale in {lots.account} would leave the written {some_of(calls)} uncovered"
                )
            elif shares and step == "taxable":
                self._sell_taxable(lots, shares)
            elif shares:
                self._record(step, lots.account, symbol, -shares)

    def _sell_taxable(self, lots: Lots, shares: Decimal) -> None:
        symbol, harvest = lots.symbol, self.harvest
        outcome = harvest.what_if.cheapest(lots, shares, self.prices[symbol])
        may_lose = outcome.gain is None or any(sale.unmatched for sale in outcome.sales)
        group = harvest.policy.identical_to(symbol)
        twins = [each for each in group if each in self.under]
        if outcome.washed_by:
            clears = harvest.what_if.clears_on(sale.lot for sale in outcome.sales)
            self.obstacles[symbol] = f"a sale in {lots.account} before {clears} would be a wash sale"
        elif may_lose and twins:
            self.obstacles[symbol] = f"buying {some_of(twins)} could wash a sale in {lots.account}"
        else:
            reinvests = any(each["symbol"] in group for each in harvest.reinvestments)
            is_unknown = (
                outcome.gain is None
                or outcome.doubts
                or (may_lose and (reinvests or harvest.doubts(symbol, [])))
            )
            self._record(
                "taxable",
                lots.account,
                symbol,
                -shares,
                gain=outcome.gain,
                tax=outcome.tax,
                lots=[{"acquired": row["acquired"], "shares": row["shares"]} for row in outcome.lot_rows()],
                wash="unknown" if is_unknown else "clear",
                do_not_buy_through=harvest.do_not_buy_through if may_lose else None,
            )

    def _record(self, step: str, account: str, symbol: str, shares: Decimal, **more: object) -> None:
        amount = cents(shares * self.prices[symbol])
        self.now = self.now.after(symbol, amount)
        self.cash[account] -= amount
        self.trades.append(
            {
                "step": step,
                "account": account,
                "side": "buy" if shares > 0 else "sell",
                "symbol": symbol,
                "shares": abs(shares),
                "price": self.prices[symbol],
                "amount": abs(amount),
                "gain": None,
                "tax": ZERO,
                "lots": [],
                "wash": "clear",
                "do_not_buy_through": None,
                **more,
            }
        )

    def drift(self) -> list[Row]:
        rows: list[Row] = [
            {
                "symbol": symbol,
                "target": target,
                "weight": six_digits(self.before.value_of([symbol]) / self.total),
                "drift": six_digits(self.before.value_of([symbol]) / self.total - target),
                "amount": cents(self.before.value_of([symbol]) - target * self.total),
                "drift_after": six_digits(self._excess(symbol) / self.total),
                "why": self._why_left(symbol) if self._has_drifted(symbol) else None,
            }
            for symbol, target in self.policy.targets.items()
        ]
        return sorted(rows, key=lambda row: -abs(row["drift"]))

    def _why_left(self, symbol: str) -> str:
        if symbol in self.obstacles:
            return self.obstacles[symbol]
        if self._excess(symbol) > 0 or not self._shares(symbol, -self._excess(symbol)):
            return "the rest is under a share, or too small to trade"
        funds = some_of(with_role(self.harvest.portfolio.positions, self.watched, "cash"))
        remedy = f"sell some {funds} first" if funds else "add cash, or sell something that has no target"
        return f"no account that can buy it has cash to spare; {remedy}"
