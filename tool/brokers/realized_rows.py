"""A broker's closed lots as `realized` rows."""

from tool.book.models.account import Realized
from tool.brokers.drafts import Draft, draft, with_ids
from tool.brokers.merging import Merged, Rows
from tool.brokers.statement import ClosedLot, NotUnderstood
from tool.core import clock
from tool.core.figures import cents


def merge_realized(rows: Rows, closed: list[ClosedLot]) -> Merged:
    """A report lists every lot of a day's sales of a symbol, so it takes the place of an earlier one's."""
    by_sale: dict[object, list[Draft]] = {}
    for each in with_ids([_draft(lot) for lot in closed]):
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
    if lot.sold > clock.today():
        raise NotUnderstood(lot.source, f"this is dated {lot.sold}, which is after today")
    values = {
        "symbol": lot.symbol,
        "shares": abs(lot.shares),
        "acquired": lot.acquired,
        "proceeds": None if lot.proceeds is None else cents(lot.proceeds),
        "basis": None if lot.basis is None else cents(lot.basis),
        "disallowed": cents(abs(lot.disallowed)) if lot.disallowed else None,
        "term": lot.term,
        "covered": None if lot.covered is None else str(lot.covered).lower(),
    }
    return draft(lot.source, lot.sold, "realized", same_if=("realized", *values.values()), **values)
