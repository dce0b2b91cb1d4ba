"""From a row of positions or lots to a part of a snapshot: the rules that hold for every broker."""

from collections.abc import Callable, Iterable
from datetime import date
from decimal import Decimal

from tool.book.models.account import LotMethod
from tool.brokers.debts import debt_of, face_value
from tool.brokers.export import Row, as_symbol
from tool.brokers.securities import Asset, as_cusip, asset_of, label_of
from tool.brokers.statement import Held, Snapshot, Statement
from tool.core.figures import cents

_METHODS: dict[str, LotMethod] = {
    **dict.fromkeys(("avgcost", "averagecost", "average", "avg", "acsc"), "average"),
    **dict.fromkeys(("fifo", "firstinfirstout"), "fifo"),
    **dict.fromkeys(("lifo", "lastinfirstout"), "lifo"),
    **dict.fromkeys(("hifo", "highcost", "highestinfirstout"), "hifo"),
}
_UNKNOWN = frozenset(("", "incomplete", "unknown", "various", "not available", "missing"))
_WHAT = {Asset.OPTION: "an option", Asset.BOND: "a bond or CD"}
_VALUE = ("Current Value", "Total Value", "Market Value", "Mkt Val (Market Value)", "Mkt Val", "Value")


def read_positions(
    rows: Iterable[Row],
    owner: Callable[[Row], Statement],
    add: Callable[[Snapshot, Row], None],
    empty: Callable[[], Snapshot] = lambda: Snapshot(None),
) -> None:
    """Add each row to its account's snapshot. One that is not understood stops only the import of that account."""
    for row in rows:
        statement = owner(row)
        statement.snapshot = statement.snapshot or empty()
        with statement.keeping_refusal():
            add(statement.snapshot, row)


def add_cash(snapshot: Snapshot, row: Row, amount: Decimal | None) -> None:
    row.check_width()
    if amount is not None:
        snapshot.cash = amount + (snapshot.cash or 0)


def add_holding(
    snapshot: Snapshot,
    row: Row,
    security: str,
    description: str,
    shares: Decimal | None,
    basis: Decimal | None = None,
    acquired: date | None = None,
    held_since: date | None = None,
) -> None:
    row.check_width()
    asset = asset_of(security, description)
    if asset in (Asset.OPTION, Asset.NO_TICKER):
        snapshot.contracts[row.source] = security
    elif asset is Asset.SHARES and shares and shares < 0 and (short := as_symbol(security, row.source)):
        snapshot.shorts[row.source] = short, -shares
    if asset is not Asset.SHARES and asset is not Asset.OPTION and shares and shares > 0:
        own = Held(
            row.source, "", shares, basis, acquired, name=description or security, value=row.number(*_VALUE)
        )
        if hold_without_ticker(snapshot, own, as_cusip(security), is_debt=asset is Asset.BOND):
            return
    if asset is not Asset.SHARES:
        label = label_of(security, "" if asset is Asset.OPTION else description)
        snapshot.not_analysed.append((row.source, f"{_WHAT.get(asset, 'no ticker')}: {label}"))
    elif shares is None:
        raise row.refusal("this holding has no quantity; fill it in, or delete the row from the file")
    elif shares <= 0:
        snapshot.not_analysed.append(
            (row.source, f"{'a short position' if shares else 'no shares'}: {security}")
        )
    elif basis and basis < 0:
        raise row.refusal(f"a cost of {basis} cannot be right; correct it, or empty the cell")
    elif symbol := as_symbol(security, row.source):
        snapshot.held.append(Held(row.source, symbol, shares, basis, acquired, held_since, name=description))
        if method := stated_method(row):
            snapshot.lot_methods[symbol] = method


def hold_without_ticker(snapshot: Snapshot, held: Held, cusip: str, *, is_debt: bool) -> bool:
    """True for a bond that can be named. Anything else is not analysed, unless the account proves to be a plan."""
    if not (debt := debt_of(cusip, held.name) if is_debt else None):
        snapshot.funds.append(held)
        return False
    face = face_value(held.shares, held.value or held.basis)
    snapshot.held.append(held._replace(symbol=debt.symbol, shares=face, matures=held.matures or debt.matures))
    return True


def stated_method(row: Row) -> LotMethod | None:
    """None too for a method that only the broker can follow, such as specific lots or least tax."""
    words = row.text("Cost basis method", "Cost method", "Disposal method", "Lot method")
    return _METHODS.get("".join(filter(str.isalpha, words.lower())))


def stated_cost(row: Row, *columns: str) -> Decimal | None:
    """Brokers show zero, or a word, for a cost that they were never told."""
    return None if row.text(*columns).lower() in _UNKNOWN else row.number(*columns) or None


def lot_basis(row: Row, total: str, per_share: str, shares: Decimal | None) -> Decimal | None:
    """The cost of one share is rounded, so it serves only where there is no total."""
    if cost := stated_cost(row, total):
        return cost
    each = stated_cost(row, per_share)
    return cents(each * shares) if each and shares else None


def lot_date(row: Row, column: str) -> date | None:
    return None if row.text(column).lower() in _UNKNOWN else row.date(column)
