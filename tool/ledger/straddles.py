"""Positions that offset each other. They defer losses and restart holding periods (IRC 1092, 1233(b), 1259), and
neither is worked out here, so what they touch is doubted."""

from datetime import date

from tool.core.doubts import Doubt
from tool.ledger.account_ledger import Ledger
from tool.ledger.lots import Lots, cast_doubt
from tool.ledger.open_positions import OpenPosition
from tool.ledger.sales import term_on

_REMEDY = "work it out on Form 6781"
# A covered call is no straddle only if it was written longer than this before its expiry (IRC 1092(c)(4)).
_QUALIFYING_DAYS = 30


def _shares_held(ledgers: dict[str, Ledger], symbol: str) -> list[Lots]:
    held = (ledger.lots.get(symbol) for ledger in ledgers.values() if ledger.is_taxable)
    return [lots for lots in held if lots and lots.open]


def mark(positions: list[OpenPosition], ledgers: dict[str, Ledger], symbol: str, day: date) -> None:
    taxable = [each for each in positions if each.kind == "taxable"]
    rising = [each for each in taxable if each.gains_on_a_rise]
    shares = _shares_held(ledgers, symbol)
    for falling in (each for each in taxable if not each.gains_on_a_rise):
        is_covered = falling.is_written_call and sum(lots.shares for lots in shares) >= falling.shares
        hedged = [] if falling.is_written_call else shares
        if is_covered or not (rising or hedged):
            continue
        other = rising[0].symbol if rising else f"the shares of {symbol}"
        doubt = Doubt(
            f"{falling.describe(falling.shares)} and {other} offset each other, as a straddle", _REMEDY
        )
        ledgers[falling.account].doubt(day, doubt, "gains")
        options = (lot for each in (falling, *rising) for lot in each.open)
        young = (lot for lots in hedged for lot in lots.open if term_on(lot.held_since, day) != "long")
        cast_doubt(doubt, (*options, *young))


def unqualified_call(position: OpenPosition, written: date, ledgers: dict[str, Ledger]) -> Doubt | None:
    """Why a loss on this written call may have to wait until its shares are sold."""
    contract = position.contract
    if not contract or not contract.is_call or (contract.expiry - written).days > _QUALIFYING_DAYS:
        return None
    cause = f"{contract} was written within {_QUALIFYING_DAYS} days of its expiry, so it is a straddle with the shares"
    return Doubt(cause, _REMEDY) if _shares_held(ledgers, contract.symbol) else None
