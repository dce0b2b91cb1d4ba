"""What each aim asks for before anything is traded, and so which trades are worth a column."""

from collections import defaultdict
from decimal import Decimal

from tool.ledger.lots import ZERO
from tool.trades.problem import Asset, Band, OpenLot, Problem, Purse, Wish

CENT = Decimal("0.01")


def step_of(asset: Asset) -> Decimal:
    """A step worth less than a cent is lost in the solver's arithmetic."""
    step = asset.step
    while asset.price and step * asset.price < CENT:
        step *= 10
    return step


class Needs:
    def __init__(self, problem: Problem) -> None:
        self.problem, assets = problem, problem.assets
        self.purses = sorted(problem.purses, key=lambda purse: (purse.is_taxable, purse.name))
        self.held: defaultdict[tuple[str, str], list[OpenLot]] = defaultdict(list)
        for lot in problem.lots:
            if lot.shares > 0:
                self.held[lot.account, lot.symbol].append(lot)
        self.exits = {wish.symbol for wish in problem.wishes if wish.aim == "exit"}
        self.cuts = self.exits | {wish.symbol for wish in problem.wishes if wish.aim == "trim"}
        self.wishes = [wish for wish in problem.wishes if wish.symbol in assets]
        taxable = [purse for purse in self.purses if purse.is_taxable]
        lots = (
            lot for purse in taxable for symbol in assets for lot in self.held.get((purse.name, symbol), ())
        )
        # The groups of identical symbols in which a taxable sale could take a purchase that would wash a loss.
        self.bought_lately = {assets[lot.symbol].group for lot in lots if lot.unused}
        self.taxable_cash = sum((purse.cash for purse in taxable), ZERO)
        self.wanted = problem.wanted
        if self.wanted:
            sellable = (self.sellable(purse, asset) for purse in taxable for asset in assets.values())
            self.wanted = max(ZERO, min(self.wanted, sum(sellable, self.taxable_cash)))
        self.to_raise = max(ZERO, self.wanted - self.taxable_cash) if problem.wanted else ZERO
        funds = sum((asset.value for asset in assets.values() if asset.is_cash_fund), ZERO)
        self.spare_cash = sum((purse.cash for purse in self.purses), funds) - self.wanted - problem.min_cash
        # An overdraft breaches no minimum where the policy sets none.
        self.cash_lacking = max(ZERO, -self.spare_cash) if problem.min_cash > 0 else ZERO
        # Where the rest of the cash covers the minimum, the sales that raise cash see to both.
        in_funds = (
            self.sellable(purse, each) for purse in taxable for each in assets.values() if each.is_cash_fund
        )
        self.must_sell_for_minimum = self.cash_lacking > max(ZERO, self.to_raise - sum(in_funds))
        self.breached = [band for band in problem.limits if self.problem.value_of(band) > band.most]

    def sellable(self, purse: Purse, asset: Asset) -> Decimal:
        """In dollars."""
        if not asset.price or asset.no_sale or self.problem.invest:
            return ZERO
        needs_basis = purse.is_taxable and asset.symbol not in self.exits
        lots = self.held.get((purse.name, asset.symbol), [])
        return (
            sum((lot.shares for lot in lots if lot.basis is not None or not needs_basis), ZERO) * asset.price
        )

    def can_buy(self, purse: Purse, asset: Asset) -> bool:
        if self.problem.invest and self.problem.invest[0] != purse.name:
            return False
        is_offered = purse.offers is None or asset.symbol in purse.offers
        return bool(asset.price) and is_offered and not asset.no_buy and asset.symbol not in self.cuts

    def size_of(self, wish: Wish) -> Decimal:
        """In dollars of whole steps: a trim to the nearest, and a buy rounded down."""
        asset = self.problem.assets[wish.symbol]
        if not asset.price or wish.aim == "harvest":
            return wish.amount
        if wish.aim == "exit" or (wish.aim == "trim" and wish.amount >= asset.value):
            return asset.value
        step = step_of(asset) * asset.price
        size = int(wish.amount / step + (Decimal("0.5") if wish.aim == "trim" else 0)) * step
        if size < self.problem.min_trade:
            # Rounding down alone cancels no trim, nor a buy of half a share or more.
            is_rounded_up = wish.amount >= max(
                self.problem.min_trade, step / 2 if wish.aim == "buy" else ZERO
            )
            return size + step if is_rounded_up else ZERO
        return min(size, asset.value) if wish.aim == "trim" else size

    def goals(self, band: Band) -> tuple[Decimal, Decimal]:
        """What purchases may bring it up to, and sales down to. Within its band it is only kept there."""
        value, target = self.problem.value_of(band), band.target or ZERO
        is_under = value < band.least or (self.problem.invest is not None and value < target)
        return target if is_under else band.least, target if value > band.most else band.most

    @property
    def is_idle(self) -> bool:
        problem = self.problem
        has_drifted = any(
            not band.least <= self.problem.value_of(band) <= band.most for band in problem.targets
        )
        return not (
            self.wishes
            or self.breached
            or self.to_raise
            or self.cash_lacking
            or has_drifted
            or problem.invest
        )
