"""Cash in lieu: the fraction that a split, merger or spin-off would have given is received, and then sold.

15 shares that cost $900 split 3-for-2 into 22 and $25. The half share takes 1/45 of the basis, $20, and the holding
period of the shares that it came from (IRS Publication 550, Stock dividends: fractional shares; Reg 1.305-3(c)).
"""

from collections.abc import Sequence
from decimal import Decimal

from tool.book.models.account import CashRow, Exchange, Split, Transaction
from tool.core.doubts import Doubt
from tool.ledger.counts import ratios_giving, scaled
from tool.ledger.lots import DUST, ZERO, Lot, cast_doubt, shares_in, take_first
from tool.ledger.sales import Sale

# The cash comes once the fractions have been sold, which can take weeks. A broker may date the shares a little later.
DAYS_AFTER, DAYS_BEFORE = 45, 5
# They are not sold at the close.
_PRICE_OFF = Decimal("0.08")


def action_paid_for(rows: Sequence[Transaction], cash: CashRow) -> int | None:
    """The row that left the fraction. Brokers pay under the old symbol or the new."""
    near = [
        (abs(days), index)
        for index, row in enumerate(rows)
        if (type(row) is Split or (type(row) is Exchange and row.type != "rename"))
        and -DAYS_BEFORE <= (days := (cash.date - row.date).days) <= DAYS_AFTER
        and cash.symbol in (row.symbol, getattr(row, "to", None))
    ]
    return min(near)[1] if near else None


def sell_fraction(
    cash: CashRow, action: Split | Exchange, held: Decimal, lots: list[Lot], price: Decimal | None
) -> list[Sale]:
    """`lots` are what the action made of `held` shares, and are left without the fraction. `price` is a new share's."""
    got, doubt = shares_in(lots), None
    if action.ratio:
        # The ratio has left the fraction in the lots.
        fraction = cash.fraction or (got % 1 if held % 1 == 0 else None)
    elif cash.fraction:
        fraction = cash.fraction
    else:
        fraction, doubt = _fraction_withheld(cash, action, held, got, price)
    if not fraction or fraction < DUST or (action.ratio and fraction > got):
        cast_doubt(doubt, lots)
        return []
    if not action.ratio:
        for lot in lots:
            lot.shares *= (got + fraction) / got
    sold = take_first(lots, fraction)
    if lots:
        # Thirds must not leave the count a hair off the broker's.
        lots[-1].shares += (got - fraction if action.ratio else got) - shares_in(lots)
    for lot in lots:
        lot.unused = min(lot.unused, lot.shares)
    for lot in sold:
        lot.unused, lot.doubt = ZERO, lot.doubt or doubt
    return [Sale(lot, cash.date, cash.amount * lot.shares / fraction, "cash in lieu") for lot in sold]


def unknown_fraction(cash: CashRow) -> Doubt:
    return Doubt(
        f"the cash in lieu of {cash.symbol} on {cash.date} does not say what part of a share it is for",
        "give that row its `fraction`, and list the split, merger or spin-off that left it",
    )


def _fraction_withheld(
    cash: CashRow, action: Split | Exchange, held: Decimal, got: Decimal, price: Decimal | None
) -> tuple[Decimal | None, Doubt | None]:
    """Brokers list only the whole shares. Splits have round ratios; any other needs the price to bear it out."""
    fractions = [left for ratio in ratios_giving(held, got) if (left := scaled(held, ratio) - got) >= DUST]
    by_price = cash.amount / price if price else None
    if by_price:
        fractions = [each for each in fractions if abs(each - by_price) <= each * _PRICE_OFF]
    if len(fractions) == 1 and (by_price or type(action) is Split):
        return fractions[0], None
    return by_price if by_price and by_price < 1 else None, unknown_fraction(cash)
