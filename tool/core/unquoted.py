"""Holdings that have no ticker. The ending of the symbol says what one is, and its account's rows give its price."""

from enum import StrEnum
from functools import lru_cache


class Unquoted(StrEnum):
    PLAN = "-PLAN"  # a fund of an employer's plan, counted in units
    # These are counted in dollars of face value.
    BILL = "-BILL"
    CD = "-CD"
    BOND = "-BOND"


DEBTS = (Unquoted.BILL, Unquoted.CD, Unquoted.BOND)
# A plan gives a price each payday or statement, so at least monthly.
PRICE_LASTS_DAYS = 35
# The Treasury's CUSIPs, and the name that an import gives to one of its notes that has none.
_TREASURY = ("9127", "9128", "UST")


@lru_cache(maxsize=4096)
def unquoted(symbol: str | None) -> Unquoted | None:
    return next((kind for kind in Unquoted if symbol and symbol.endswith(kind)), None)


def is_treasury(symbol: str | None) -> bool:
    kind = unquoted(symbol)
    return kind is Unquoted.BILL or (kind is Unquoted.BOND and (symbol or "").startswith(_TREASURY))
