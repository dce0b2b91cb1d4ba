"""The trades that a plan may make, as columns of the program: whole steps, and none too small."""

from collections.abc import Sequence
from decimal import Decimal
from math import ceil

from tool.book.models.trade_plan import Aim
from tool.ledger.lots import ZERO
from tool.trades.problem import Asset, OpenLot, Purse
from tool.trades.solver.needs import CENT, step_of
from tool.trades.solver.program import Program
from tool.trades.solver.sums import Sum


class Trade:
    """`most` is in dollars. With `lots` it is a sale of them."""

    def __init__(
        self,
        program: Program,
        purse: Purse,
        asset: Asset,
        most: Decimal,
        min_trade: Decimal,
        lots: Sequence[OpenLot] = (),
        replaces: str | None = None,
    ) -> None:
        assert asset.price
        self.program, self.purse, self.asset, self.lots, self.replaces = program, purse, asset, lots, replaces
        self.symbol, self.price, self.step = asset.symbol, asset.price, step_of(asset)
        self.step_value = self.step * self.price
        self.held = sum((lot.shares for lot in lots), ZERO)
        self.fewest = max(1, ceil(min_trade / self.step_value))
        whole, self.odd = divmod(self.held, self.step)
        count = int(most / self.step_value)
        count = min(count, int(whole)) if lots else count
        self.steps, self.is_made = program.size(count), program.switch()
        self.sells_out = Sum()
        if (
            lots
            and most >= self.held * self.price
            and (self.odd or whole < self.fewest or asset.reinvested_in)
        ):
            self.sells_out = program.switch()
            program.at_most(self.sells_out, self.is_made)
            program.at_most(self.sells_out * whole, self.steps)
        program.at_most(self.steps, self.is_made * count)
        program.at_most((self.is_made - self.sells_out) * self.fewest, self.steps)
        self.shares = self.steps * self.step + self.sells_out * self.odd
        self.dollars = self.shares * self.price
        # A broker rounds each trade to the cent, perhaps against us.
        is_exact = not self.step_value % CENT and not self.odd * self.price % CENT
        rounding = self.is_made * (0 if is_exact else CENT / 2)
        self.cash = (self.dollars if lots else self.dollars * -1) - rounding
        # It is made only while one of these switches is on.
        self.reasons: list[tuple[Aim, Sum]] = []
        # The dollars of it that each reason answers for.
        self.parts: list[Sum] = []
        # Aims that it serves whenever it is made.
        self.serves: set[Aim] = set()

    def reason(self, aim: Aim) -> Sum:
        switch = self.program.switch()
        self.program.at_most(switch, self.is_made)
        self.reasons.append((aim, switch))
        return switch

    def chosen(self) -> Decimal:
        """The exact shares in the best solution."""
        if self.program.value(self.sells_out) > 0.5:
            return self.held
        return round(self.program.value(self.steps)) * self.step
