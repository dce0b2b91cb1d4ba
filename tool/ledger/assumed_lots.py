"""Sales that name no lot, and that the account's method may not describe: to cover a vest's tax, or of a fund."""

from datetime import timedelta

from tool.book.models.account import Trade, is_mutual_fund
from tool.core.doubts import Doubt
from tool.ledger.account_ledger import Ledger
from tool.ledger.lots import DUST, Lot, Lots, cast_doubt, shares_in

# A sale to cover is made within a few trading days of its vest.
COVER_DAYS = timedelta(5)


def take_for_sale(ledger: Ledger, index: int, row: Trade) -> list[Lot]:
    lots = ledger.lots_of(row.symbol)
    doubt = None
    near = [day for day in ledger.vest_days.get(row.symbol, ()) if abs(day - row.date) <= COVER_DAYS]
    vested = [lot for day in sorted(near, reverse=True) for lot in lots.bought_on(day)]
    if near and not vested and max(near) >= row.date and (row.id or row.to_cover):
        doubt = Doubt(
            f"the sale of {row.symbol} in {ledger.name} on {row.date} may have been of the vest listed after it, "
            "to cover its tax",
            "give that sale the `lot` that it took, after moving the vest to its true day if it is that one, or "
            "import the stock plan's own export",
        )
    elif lots.shares - row.shares >= DUST and len(lots.open) > 1:
        if row.to_cover and row.shares - shares_in(vested) < DUST:
            return lots.take(row.shares, vested)
        if row.to_cover or (near and row.id and _may_cover(row, lots, vested)):
            doubt = Doubt(
                f"the sale of {row.symbol} in {ledger.name} on {row.date} may have been of a vest's shares, to "
                "cover its tax",
                "give that sale the `lot` that it took, or import the stock plan's own export",
            )
        elif ledger.may_average and is_mutual_fund(row.symbol):
            doubt = _doubt_of_method(ledger, lots)
    sold = ledger.take(index, row.symbol, row.shares)
    if doubt and ledger.is_taxable:
        cast_doubt(doubt, (*sold, *lots.open))
    return sold


def _may_cover(row: Trade, lots: Lots, vested: list[Lot]) -> bool:
    return not vested or (row.shares < shares_in(vested) and lots.open[0] not in vested)


def _doubt_of_method(ledger: Ledger, lots: Lots) -> Doubt | None:
    costs = {round(lot.basis / lot.shares, 2) for lot in lots.open if lot.basis is not None and lot.shares}
    if len(costs) < 2 or lots.symbol in ledger.account.lot_methods:
        return None
    return Doubt(
        f"{lots.symbol} in {ledger.name} is taken as sold oldest first, but its broker's default for a mutual fund "
        "is average cost",
        "set the account's `lot_method` to `average` or `fifo`, as the broker shows it",
    )
