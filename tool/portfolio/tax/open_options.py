"""What open options and short sales mean for a sale of their shares."""

from collections.abc import Iterator
from decimal import Decimal

from tool.core.doubts import Doubt
from tool.ledger.household import Household
from tool.ledger.lots import DUST, ZERO, Lots
from tool.ledger.open_positions import OpenPosition
from tool.portfolio.prices import Prices


def written_calls(household: Household, lots: Lots) -> list[OpenPosition]:
    return [
        each
        for each in household.options.lots.still_open(lots.symbol)
        if each.is_written_call and each.account == lots.account
    ]


def uncovered_by(household: Household, lots: Lots, sold: Decimal) -> list[str]:
    """Every written call on them in that account, if too few shares would be left for all."""
    calls = written_calls(household, lots)
    is_short = sum(each.shares for each in calls) - (lots.shares - sold) >= DUST
    return [each.symbol for each in calls] if is_short else []


def cash_set_aside(prices: Prices, account: str) -> Decimal:
    """What it would cost to take the shares of the account's written puts, and to cover its short sales."""
    needed = ZERO
    for each in prices.household.options.lots.still_open():
        if each.account != account or not each.is_short or each.is_written_call:
            continue
        if each.contract:
            needed += each.shares * each.contract.strike
        elif close := prices.close(each.symbol):
            needed += each.shares * close.price
    return needed


def warning(lots: Lots, contracts: list[str]) -> str:
    return f"Selling this {lots.symbol} in {lots.account} would leave the written {' and '.join(contracts)} uncovered."


def risks_to_a_loss(household: Household, symbols: list[str]) -> Iterator[Doubt]:
    """Shares from an assigned put are a purchase (IRC 1091(a)), and an offsetting position defers a loss (1092(a))."""
    for each in (position for symbol in symbols for position in household.options.lots.still_open(symbol)):
        if each.is_short and each.gains_on_a_rise:
            yield Doubt(f"{each} would wash it if assigned within 30 days")
        elif each.kind == "taxable" and not (each.gains_on_a_rise or each.is_written_call):
            yield Doubt(f"{each} offsets the shares, so the straddle rules may defer the loss")
