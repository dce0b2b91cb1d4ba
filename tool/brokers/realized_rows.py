"""A broker's closed lots as `realized` rows."""

from tool.book.models.account import Realized
from tool.brokers.drafts import Draft, draft, refuse_if_late, with_ids
from tool.brokers.merging import Merged, Rows
from tool.brokers.statement import ClosedLot
from tool.core.figures import cents, cents_or_none


def merge_realized(rows: Rows, closed: list[ClosedLot]) -> Merged:
    """A report lists every lot of a day's sales of a symbol, so it takes the place of an earlier one's."""
    by_sale: dict[object, list[Draft]] = {}
    listed = with_ids([_draft(lot) for lot in closed])
    refuse_if_late(listed)
    for each in listed:
        by_sale.setdefault((each.row.date, each.row.symbol), []).append(each)
    before: dict[object, list[Realized]] = {}
    for row in rows.rows:
        if type(row) is Realized and row.shares:
            before.setdefault((row.date, row.symbol), []).append(row)

    result, new = Merged(), []
    for sale, drafts in by_sale.items():
        old = before.get(sale, [])
        if {each.row.id for each in drafts} <= {row.id for row in old} or _says_less(drafts, old):
            result.already_there += len(drafts)
        else:
            result.added += len(drafts)
            new += rows.overwrite(old, drafts) if old else drafts
    rows.insert(new)
    return result


def _says_less(drafts: list[Draft], old: list[Realized]) -> bool:
    """A summary gives no purchase dates, and must not displace the lots of a detailed report."""
    return any(row.acquired for row in old) and not any("acquired" in each.fields for each in drafts)


def _draft(lot: ClosedLot) -> Draft:
    values = {
        "symbol": lot.symbol,
        "shares": abs(lot.shares),
        "acquired": lot.acquired,
        "proceeds": cents_or_none(lot.proceeds),
        "basis": cents_or_none(lot.basis),
        "disallowed": cents(abs(lot.disallowed)) if lot.disallowed else None,
        "term": lot.term,
        "covered": None if lot.covered is None else str(lot.covered).lower(),
    }
    return draft(lot.source, lot.sold, "realized", same_if=("realized", *values.values()), **values)
