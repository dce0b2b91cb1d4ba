"""What a plan's orders leave undone, and why."""

from collections.abc import Iterator, Sequence
from decimal import Decimal

from tool.book.models.trade_plan import AIMS, Aim
from tool.core.doubts import Doubt, all_of
from tool.core.figures import cents
from tool.ledger.lots import ZERO
from tool.trades.problem import Asset, Band, Order, Shortfall, Wish
from tool.trades.solver.needs import CENT, Needs

_TOO_SMALL = Doubt(
    "what is left is less than a share or than the smallest trade", "lower `sizing.min_trade`, or leave it"
)
_UNDER_A_SHARE = Doubt("the policy's size comes to less than half a share", "raise `sizing.buy`, or leave it")
_WASHED = Doubt("a purchase of the last 30 days would wash the loss", "wait for it to clear")
_SELLS_NOTHING = Doubt("a plan for new cash sells nothing", "run `tool trade plan` without `--invest`")
_STOPPED = Doubt("the search stopped before it found a way", "make these trades, then plan again")


def unmet(needs: Needs, orders: Sequence[Order], is_best: bool) -> list[Shortfall]:
    undone = _Undone(needs, orders, is_best)
    found = [*undone.of_wishes(), *undone.of_limits(), *undone.of_cash(), *undone.of_targets()]
    return sorted(found, key=lambda shortfall: AIMS.index(shortfall.aim))


def _short(aim: Aim, name: str, amount: Decimal, reasons: Sequence[Doubt]) -> Shortfall:
    return Shortfall(aim, name, cents(amount), all_of(reasons))


class _Undone:
    """The accounts as the orders leave them."""

    def __init__(self, needs: Needs, orders: Sequence[Order], is_best: bool) -> None:
        self.needs, self.problem, self.orders = needs, needs.problem, orders
        self.assets = needs.problem.assets
        self.otherwise = _TOO_SMALL if is_best else _STOPPED
        self.cash = {
            purse.name: purse.cash - self._bought([each for each in orders if each.account == purse.name])
            for purse in needs.purses
        }
        risky = [order for order in orders if not self.assets[order.symbol].is_cash_fund]
        self.spare_cash = needs.spare_cash - self._bought(risky)
        self.taxable_cash = sum((self.cash[purse.name] for purse in needs.purses if purse.is_taxable), ZERO)

    def _bought(self, orders: Sequence[Order]) -> Decimal:
        """Less what is sold."""
        signed = (
            order.shares * (self.assets[order.symbol].price or ZERO) * (1 if order.side == "buy" else -1)
            for order in orders
        )
        return sum(signed, ZERO)

    def _after(self, band: Band) -> Decimal:
        return self.problem.value_of(band) + self._bought(
            [each for each in self.orders if each.symbol in band.symbols]
        )

    def _least(self, asset: Asset) -> Decimal:
        return max(self.problem.min_trade, asset.step * (asset.price or ZERO), CENT)

    def _trades(self, side: str, symbol: str) -> list[Order]:
        return [order for order in self.orders if (order.side, order.symbol) == (side, symbol)]

    def _twins(self, asset: Asset) -> list[Asset]:
        return [each for _, each in sorted(self.assets.items()) if each.group == asset.group]

    def _bars_to_selling(self, asset: Asset, *, only_taxable: bool = False) -> Iterator[Doubt]:
        symbol = asset.symbol
        if self.problem.invest:
            yield _SELLS_NOTHING
            return
        if asset.no_sale or not asset.price:
            yield asset.no_sale or Doubt(f"{symbol} has no sure price", "record its price")
            return
        if self._trades("buy", symbol):
            yield Doubt(f"the plan buys {symbol}", "plan again after the next review")
        sold = {order.account: order.shares for order in self._trades("sell", symbol)}
        for purse in self.needs.purses:
            lots = self.needs.held.get((purse.name, symbol), [])
            if not purse.is_taxable or sum(lot.shares for lot in lots) <= sold.get(purse.name, ZERO):
                continue
            if symbol not in self.needs.exits and any(lot.basis is None for lot in lots):
                yield Doubt(f"the cost of some {symbol} in {purse.name} is not known", "record its basis")
            if any(lot.basis is None or lot.basis > asset.price for lot in lots):
                yield from self._bars_to_a_loss(asset)
        if not only_taxable and not any(self.needs.held.get((name, symbol)) for name in self.cash):
            yield Doubt(f"no open account holds shares of {symbol}", "check the holdings")

    def _bars_to_a_loss(self, asset: Asset) -> Iterator[Doubt]:
        if asset.no_loss:
            yield asset.no_loss
        for twin in self._twins(asset):
            yield from (why for _, why in sorted(twin.reinvested_in.items()))
            if twin is not asset and self._trades("buy", twin.symbol):
                yield Doubt(
                    f"the plan's purchase of {twin.symbol} would wash a loss", "plan again in 31 days"
                )

    def _bars_to_buying(self, asset: Asset) -> Iterator[Doubt]:
        symbol, least = asset.symbol, self._least(asset)
        purses = [purse for purse in self.needs.purses if self.needs.can_buy(purse, asset)]
        if asset.no_buy or not asset.price:
            yield asset.no_buy or Doubt(f"{symbol} has no sure price", "record its price")
        elif symbol in self.needs.cuts or self._trades("sell", symbol):
            yield Doubt(f"{symbol} is being sold", "plan again after the next review")
        elif not purses:
            yield Doubt(f"no account that may spend offers {symbol}", "add cash to one that does")
        elif full := [
            b.name for b in self.problem.limits if symbol in b.symbols and b.most - self._after(b) < least
        ]:
            yield Doubt(
                f"more would pass the limit on {full[0]}", "raise the limit, or sell some of what fills it"
            )
        elif losing := [twin.symbol for twin in self._twins(asset) if self._loses(twin)]:
            yield Doubt(f"buying {symbol} would wash the plan's loss on {losing[0]}", "plan again in 31 days")
        else:
            yield from self._lack_of_cash(
                asset, [purse.name for purse in purses if purse.is_taxable], [p.name for p in purses]
            )

    def _lack_of_cash(self, asset: Asset, taxable: list[str], accounts: list[str]) -> Iterator[Doubt]:
        least, invest = self._least(asset) + CENT, self.problem.invest
        able = [name for name in accounts if self.cash[name] >= least]
        if not able or (invest and invest[1] - self._bought(self.orders) < least):
            held = {symbol for account, symbol in self.needs.held if account in accounts}
            funds = sorted(each for each in held - {asset.symbol} if self.assets[each].is_cash_fund)
            remedy = "add cash with `--invest`"
            if funds and not invest and self.spare_cash >= least:
                remedy = f"sell some {funds[0]}, or {remedy}"
            yield Doubt(f"no account that can buy {asset.symbol} has the cash left", remedy)
        elif (
            self.problem.wanted
            and set(able) <= set(taxable)
            and self.taxable_cash - self.problem.wanted < least
        ):
            yield Doubt("the cash that is left is being raised", "raise less")
        elif self.problem.min_cash > 0 and not asset.is_cash_fund and self.spare_cash < least:
            yield Doubt("more would take cash below its minimum", "add cash, or lower the minimum")

    def _loses(self, asset: Asset) -> bool:
        return any(
            lot.acquired in dict(order.lots) and (lot.basis is None or lot.basis > (asset.price or ZERO))
            for order in self._trades("sell", asset.symbol)
            for lot in self.needs.held[order.account, asset.symbol]
        )

    def of_wishes(self) -> Iterator[Shortfall]:
        for wish in self.needs.wishes:
            asset = self.assets[wish.symbol]
            if wish.aim == "harvest":
                yield from self._of_harvest(wish, asset)
                continue
            side = "buy" if wish.aim == "buy" else "sell"
            bars = self._bars_to_buying if side == "buy" else self._bars_to_selling
            done = abs(
                self._bought([order for order in self._trades(side, wish.symbol) if not order.replaces])
            )
            size = wish.amount if wish.aim == "exit" else self.needs.size_of(wish)
            if not done or size - done >= (self._least(asset) if side == "buy" else CENT):
                is_small = not self.needs.size_of(wish)
                small = (
                    _UNDER_A_SHARE
                    if wish.aim == "buy" and wish.amount >= self.problem.min_trade
                    else _TOO_SMALL
                )
                why = [small] if is_small else [*bars(asset)] or [self.otherwise]
                yield _short(wish.aim, wish.symbol, wish.amount - done, why)

    def _of_harvest(self, wish: Wish, asset: Asset) -> Iterator[Shortfall]:
        done = -self._bought(
            [order for order in self._trades("sell", wish.symbol) if "harvest" in order.aims]
        )
        if not done or wish.amount - done >= self._least(asset):
            why = [*self._bars_to_selling(asset, only_taxable=True)]
            if wish.wash:
                why.append(wish.wash)
            elif self._was_bought_lately(asset):
                why.append(_WASHED)
            yield _short("harvest", wish.symbol, wish.amount - done, why or [self.otherwise])
        if done and wish.partners and not any(order.replaces == wish.symbol for order in self.orders):
            partners = [self.assets[symbol] for symbol in wish.partners if symbol in self.assets]
            why = [bar for partner in partners for bar in self._bars_to_buying(partner)]
            yield _short("harvest", wish.partners[0], done, why or [self.otherwise])

    def _held_back(self, symbols: Sequence[str]) -> list[Doubt]:
        held = [self.assets[symbol] for symbol in sorted(symbols) if symbol in self.assets]
        return [bar for asset in held if asset.value > 0 for bar in self._bars_to_selling(asset)]

    def of_limits(self) -> Iterator[Shortfall]:
        for band in self.needs.breached:
            if (over := self._after(band) - band.most) >= CENT:
                yield _short("breach", band.name, over, self._held_back(band.symbols) or [self.otherwise])

    def of_cash(self) -> Iterator[Shortfall]:
        problem = self.problem
        if self.needs.cash_lacking and self.spare_cash <= -CENT:
            why = self._held_back(list(self.assets)) or [Doubt("nothing more can be sold", "add cash")]
            yield _short("breach", "cash", -self.spare_cash, why)
        if problem.wanted and (lacking := problem.wanted - max(ZERO, self.taxable_cash)) >= CENT:
            taxable = [purse.name for purse in self.needs.purses if purse.is_taxable]
            held = sorted(
                {symbol for account, symbol in self.needs.held if account in taxable} & set(self.assets)
            )
            why = [
                bar
                for symbol in held
                for bar in self._bars_to_selling(self.assets[symbol], only_taxable=True)
            ]
            spent = Doubt("the taxable accounts have nothing more that can be sold", "raise less")
            yield _short("raise", "cash", lacking, [_STOPPED if self.otherwise is _STOPPED else spent, *why])
        least = max(problem.min_trade, Decimal(1))
        if problem.invest and (left := problem.invest[1] - self._bought(self.orders)) >= least:
            under = [
                band
                for band in problem.targets
                if (band.target or ZERO) - self._after(band) >= problem.min_trade
            ]
            why = [bar for band in under for bar in self._kept_under(band)]
            met = Doubt("no buy or target has room for another trade", "add to `targets` in the policy")
            yield _short("invest", "cash", left, why or [met])

    def _kept_under(self, band: Band) -> list[Doubt]:
        if band.conflict:
            return [band.conflict]
        assets = [self.assets[symbol] for symbol in sorted(band.symbols) if symbol in self.assets]
        if not assets:
            return [
                Doubt(f"nothing that is held or watched belongs to {band.name}", "add a symbol that does")
            ]
        return [bar for asset in assets for bar in self._bars_to_buying(asset)]

    def _kept_over(self, band: Band) -> list[Doubt]:
        held = (self.assets[symbol] for symbol in band.symbols if symbol in self.assets)
        return (
            self._held_back(band.symbols) or [_WASHED for each in held if self._was_bought_lately(each)][:1]
        )

    def _was_bought_lately(self, asset: Asset) -> bool:
        twins = {twin.symbol for twin in self._twins(asset)}
        return any(lot.unused > 0 and lot.symbol in twins for lot in self.problem.lots)

    def of_targets(self) -> Iterator[Shortfall]:
        for band in self.problem.targets:
            after = self._after(band)
            if band.least - CENT < after < band.most + CENT:
                continue
            why = self._kept_over(band) if after > band.most else self._kept_under(band)
            yield _short("drift", band.name, abs(after - (band.target or ZERO)), why or [self.otherwise])
