"""Which written calls a sale of shares would leave uncovered."""

from decimal import Decimal

from tool.ledger.household import Household
from tool.ledger.lots import DUST, Lots


def uncovered_by(household: Household, lots: Lots, sold: Decimal) -> list[str]:
    """Every written call on them in that account, if too few shares would be left for all."""
    calls = [
        each
        for each in household.options.still_open(lots.symbol)
        if each.is_written_call and each.account == lots.account
    ]
    is_short = sum(each.shares for each in calls) - (lots.shares - sold) >= DUST
    return [each.symbol for each in calls] if is_short else []


def warning(lots: Lots, contracts: list[str]) -> str:
    return f"Selling this {lots.symbol} in {lots.account} would leave the written {' and '.join(contracts)} uncovered."
