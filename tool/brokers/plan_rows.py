"""A stock plan's report as `plan_lot` and `plan_sale` rows."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import date
from decimal import Decimal

from tool.book.models.account import PlanLot, PlanSale
from tool.brokers.activity_rows import drafts_of
from tool.brokers.drafts import Draft, Entry, draft, draft_from, refuse_if_late, typed_draft, with_ids
from tool.brokers.merging import Merged, Rows
from tool.brokers.statement import NotUnderstood, PlanReport, PlanShares
from tool.core import clock
from tool.core.figures import cents

_DETAILS = ("source", "price", "purchase_value", "offered", "offering_value")


def merge_plan(rows: Rows, report: PlanReport, symbol: str | None, as_of: date | None) -> Merged:
    """`symbol` is for a file that names none, and `as_of` is the day of its open lots."""
    if any(each.symbol is None for each in report.shares) and not symbol:
        raise NotUnderstood(None, "this stock plan file does not name its symbol; give it with --symbol")
    pieces = [each._replace(symbol=each.symbol or symbol) for each in report.shares]
    lots = with_ids(list(_lots(pieces, as_of or clock.today())))
    others = with_ids([*(_sale(each) for each in pieces if each.sold), *_income(report)])
    refuse_if_late([*lots, *others])
    known, added = rows.by_id(), 0
    for lot in lots:
        if entry := known.get(lot.row.id):
            added += _update(entry, lot)
        else:
            _insert_first_of_its_day(rows, lot)
            added += 1
    new = [each for each in others if each.row.id not in known]
    _refuse_recut_sales(rows, new, others)
    rows.insert(new)
    return Merged(added + len(new), len(lots) + len(others) - added - len(new))


def _lots(pieces: list[PlanShares], as_of: date) -> Iterator[Draft]:
    """One for each day's vests, and one for its ESPP purchases."""
    groups = defaultdict[tuple[str | None, date, bool], list[PlanShares]](list)
    for each in pieces:
        if each.acquired:
            groups[each.symbol, each.acquired, each.kind == "espp"].append(each)
    for (symbol, day, _), group in sorted(groups.items(), key=lambda each: each[0][2]):
        unsold = [each for each in group if not each.sold]
        priced = [(each.cost, each.shares) for each in unsold or group if each.cost]
        first, price = (unsold or group)[0], None
        if len(priced) == len(unsold or group):
            price = round(sum((cost for cost, _ in priced), Decimal(0)) / sum(part for _, part in priced), 8)
        offerings = {(each.offered, each.offering_value) for each in unsold or group}
        yield draft(
            first.source,
            day,
            "plan_lot",
            same_if=("plan_lot", symbol),
            symbol=symbol,
            shares=sum((each.shares for each in unsold), Decimal(0)) if unsold else None,
            held=as_of if first.is_open else None,
            price=price,
            purchase_value=first.purchase_value,
            offered=first.offered if len(offerings) == 1 else None,
            offering_value=first.offering_value if len(offerings) == 1 else None,
        ).changed(source=first.kind)


def _update(entry: Entry, new: Draft) -> bool:
    """Add what a stored lot lacks. A count of all its shares outranks one of those left, and a later an earlier."""
    old, lot, fields = entry.row, new.row, dict(entry.fields)
    if type(old) is not PlanLot or type(lot) is not PlanLot:
        return False
    fields |= {key: new.fields[key] for key in _DETAILS if key in new.fields and key not in fields}
    is_later = old.held and (not lot.held or (lot.held >= old.held and lot.shares != old.shares))
    if lot.shares is not None and (old.shares is None or is_later):
        fields.pop("held", None)
        fields |= {key: new.fields[key] for key in ("shares", "held") if key in new.fields}
    if fields == entry.fields:
        return False
    entry.becomes(typed_draft(new.source, fields))
    return True


def _insert_first_of_its_day(rows: Rows, lot: Draft) -> None:
    """Its shares may be sold that very day."""
    later = (index for index, entry in enumerate(rows.entries) if entry.row.date >= lot.row.date)
    rows.entries.insert(next(later, len(rows.entries)), Entry.new(lot))


def _sale(piece: PlanShares) -> Draft:
    if piece.sold is None or piece.proceeds is None:
        raise NotUnderstood(piece.source, "this sale has no proceeds; fill them in")
    return draft(
        piece.source,
        piece.sold,
        "plan_sale",
        same_if=("plan_sale", piece.symbol, piece.shares, piece.acquired),
        symbol=piece.symbol,
        shares=piece.shares,
        proceeds=cents(piece.proceeds),
        acquired=piece.acquired,
        basis=piece.adjusted if piece.kind == "espp" else None,
    )


def _refuse_recut_sales(rows: Rows, new: list[Draft], listed: list[Draft]) -> None:
    """A broker cuts a sale into other rows once a wash sale reaches it, and both cuts would count."""
    ids = {each.row.id for each in listed}
    gone = {
        (row.date, row.symbol, row.acquired)
        for row in rows.rows
        if type(row) is PlanSale and row.id not in ids
    }
    for each in new:
        if type(row := each.row) is PlanSale and (row.date, row.symbol, row.acquired) in gone:
            raise NotUnderstood(
                each.source,
                f"an earlier file gave other shares for this sale; delete the `plan_sale` rows of {row.date}, and "
                "import this again",
            )


def _income(report: PlanReport) -> Iterator[Draft]:
    """A plan's cash is not followed, so each dividend and its tax are paid out at once."""
    for each in report.income:
        amount = cents(each.amount or Decimal(0))
        yield from drafts_of(each)
        kind = "withdrawal" if amount > 0 else "deposit"
        yield draft_from(each, kind, same_if=("paid out", amount), amount=-amount)
