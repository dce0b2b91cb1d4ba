"""Schedule D: netting a year's gains, the limit on losses, and what carries forward.

Short -2,000 and long -5,000 deduct 3,000 from other income, the short-term loss first, and carry long -4,000.
"""

from decimal import Decimal
from typing import NamedTuple

from tool.book.models.tax import TaxPolicy
from tool.ledger.lots import ZERO


class Terms(NamedTuple):
    """Gains are positive and losses negative."""

    short: Decimal = ZERO
    long: Decimal = ZERO

    def plus(self, other: "Terms") -> "Terms":
        return Terms(self.short + other.short, self.long + other.long)


class Netted(NamedTuple):
    taxable: Terms
    deduction: Decimal
    carried_forward: Terms
    # Negative when the deduction lowers the tax on other income.
    tax: Decimal


def net(year: Terms, policy: TaxPolicy) -> Netted:
    """`year` includes the carryover into it."""
    short, long = year
    if short * long < 0:
        short, long = (short + long, ZERO) if abs(short) > abs(long) else (ZERO, short + long)
    from_short = min(policy.loss_limit, max(ZERO, -short))
    from_long = min(policy.loss_limit - from_short, max(ZERO, -long))
    taxable, deduction = Terms(max(ZERO, short), max(ZERO, long)), from_short + from_long
    tax = (taxable.short - deduction) * policy.short_term_rate + taxable.long * policy.long_term_rate
    return Netted(taxable, deduction, Terms(min(ZERO, short + from_short), min(ZERO, long + from_long)), tax)
