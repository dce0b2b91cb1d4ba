"""Our sales beside the broker's report of them, and why the two differ.

A broker need report only the washes within one account and one security (IRC 6045(g)(2)(B)(ii)), so a difference
that goes when the account is played alone comes from the others. It may not add the wages in a plan's shares to
their basis (Reg 1.6045-1(d)(6)(ii)(A)). Any other difference beyond rounding and fees is unexplained, and a doubt.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import date, timedelta
from decimal import Decimal
from functools import cached_property
from typing import Literal, NamedTuple

from tool.book.models.account import Realized, Trade
from tool.core.doubts import Doubt
from tool.core.figures import cents, money, quantity
from tool.core.names import some_of
from tool.ledger.account_ledger import Ledger
from tool.ledger.household import Household
from tool.ledger.in_lieu import DAYS_AFTER, DAYS_BEFORE
from tool.ledger.lots import ZERO, total
from tool.ledger.sales import Sale
from tool.ledger.washes import WINDOW

Reason = Literal["rounding", "wash", "plan", "fees", "no_basis", "lots", "unexplained", "missing"]
_CENT = Decimal("0.01")
# Brokers print shares to three places or more.
_SAME_SHARES = Decimal("0.001")
# The cash for a fraction or of a merger comes days after the sale that a broker reports.
_PAID_AFTER = sorted(range(-DAYS_BEFORE, DAYS_AFTER + 1), key=abs)


class Figures(NamedTuple):
    shares: Decimal
    proceeds: Decimal | None
    basis: Decimal | None
    disallowed: Decimal
    terms: frozenset[str]

    @property
    def gain(self) -> Decimal | None:
        if self.proceeds is None or self.basis is None:
            return None
        return self.proceeds - self.basis + self.disallowed


def ours(sales: list[Sale]) -> Figures:
    return Figures(
        sum((sale.lot.shares for sale in sales), ZERO),
        total(sale.proceeds for sale in sales),
        total(sale.lot.basis for sale in sales),
        sum((sale.disallowed for sale in sales), ZERO),
        frozenset(sale.term for sale in sales if sale.term),
    )


def theirs(rows: list[Realized]) -> Figures:
    return Figures(
        sum((row.shares for row in rows), ZERO),
        total(row.proceeds for row in rows),
        total(row.basis for row in rows),
        sum((row.disallowed for row in rows), ZERO),
        frozenset(row.term for row in rows if row.term),
    )


class Pair(NamedTuple):
    """Shares sold in one account on one day, as each side has them. Usually one lot."""

    account: str
    symbol: str
    sold: date
    sales: list[Sale]
    rows: list[Realized]

    @property
    def tolerance(self) -> Decimal:
        """Brokers round each lot, and a fund's basis for each share to four places."""
        return _CENT * (1 + len(self.rows)) + min(Decimal(1), theirs(self.rows).shares * Decimal("0.00005"))


class Compared(NamedTuple):
    pair: Pair
    # Each with its explanation. Empty if the two agree to the cent.
    reasons: dict[Reason, str]

    @property
    def doubt(self) -> Doubt | None:
        account, symbol, sold, _, _ = self.pair
        sale = f"{symbol} sold in {account} on {sold}"
        if "missing" in self.reasons:
            return Doubt(
                f"the broker reports {sale}, which the account lacks", "import that day's transactions"
            )
        if "unexplained" in self.reasons:
            return Doubt(
                f"nothing explains why the broker's report differs on {sale}: {self.reasons['unexplained']}",
                "import the newest report and the transactions since that purchase, or correct the row that is wrong",
            )
        return None


class Differences:
    def __init__(self, household: Household) -> None:
        self._household = household
        self._alone: dict[tuple[str, int], dict[int, list[Sale]]] = {}

    @cached_property
    def _reported(self) -> dict[int, dict[tuple[str, str, date], list[Realized]]]:
        found: dict[int, dict[tuple[str, str, date], list[Realized]]] = {}
        for name, ledger in self._household.ledgers.items():
            for row in ledger.account.transactions if ledger.is_taxable else ():
                if type(row) is Realized and row.date <= self._household.through:
                    found.setdefault(row.date.year, {}).setdefault((name, row.symbol, row.date), []).append(
                        row
                    )
        return found

    @property
    def years(self) -> list[int]:
        return list(self._reported)

    def of_year(self, year: int, sales: list[Sale]) -> list[Compared]:
        """`sales` are that year's. Those of a day and symbol that no report has are left out."""
        found = [each for pairs in self._pairs(year, sales) for each in self._of_day(pairs)]
        return sorted(found, key=lambda each: each.pair.sold)

    def foreseen(self, sales: list[Sale]) -> Iterator[Compared]:
        """Of sales that no report has, those that a wash elsewhere makes differ from their account played alone."""
        household = self._household
        if len(household.ledgers) + len(household.identical) < 2 or not any(
            sale.disallowed for sale in household.sales
        ):
            return
        alone: dict[str, dict[_Sold, list[Sale]]] = {}
        for key, own in _by_purchase(sales).items():
            if key.account not in alone:
                alone[key.account] = _by_purchase(household.alone(key.account).sales)
            seen = alone[key.account].get(key, [])
            our, their = ours(own), ours(seen)
            is_known = their.basis is not None and abs(our.shares - their.shares) <= _SAME_SHARES
            pair = Pair(key.account, key.symbol, key.sold, own, list(map(_as_row, seen if is_known else own)))
            if our.basis is None:
                continue
            if not is_known:
                if washed := sum(sale.lot.deferred for sale in own):
                    why = f"the basis holds {money(washed)} of washed loss, which the broker's may lack"
                    yield Compared(pair, {"wash": why})
            elif _gaps(our, their, pair).keys() - {"disallowed"} or (their.disallowed and not our.disallowed):
                yield Compared(pair, {"wash": self._wash_elsewhere(pair)})

    def _pairs(self, year: int, sales: Iterable[Sale], only: str | None = None) -> Iterator[list[Pair]]:
        reported = self._reported.get(year, {})
        home = {id(row): key for key, rows in reported.items() for row in rows}
        by_day: defaultdict[tuple[str, str, date], list[Sale]] = defaultdict(list)
        for sale in sorted(sales, key=lambda sale: bool(sale.what)) if reported else ():
            lots = sale.lot.holder
            key = home.get(id(sale.reported), (lots.account, lots.symbol, sale.sold))
            if sale.what and key not in reported:
                near = ((lots.account, lots.symbol, sale.sold - timedelta(days)) for days in _PAID_AFTER)
                free = (
                    each for each in near if each in reported and all(other.what for other in by_day[each])
                )
                key = next(free, key)
            by_day[key].append(sale)
        for key, rows in reported.items():
            if only in (None, key[0]):
                yield [Pair(*key, *sides) for sides in _paired(by_day[key], rows)]

    def _of_day(self, pairs: list[Pair]) -> list[Compared]:
        found = [Compared(pair, self._reasons(pair)) for pair in pairs]
        odd = [each.pair for each in found if "unexplained" in each.reasons]
        if not odd:
            return found
        whole = odd[0]._replace(
            sales=[sale for pair in odd for sale in pair.sales],
            rows=[row for pair in odd for row in pair.rows],
        )
        our, their = ours(whole.sales), theirs(whole.rows)
        is_same_gain = our.gain is not None and their.gain is not None and _near(our.gain, their.gain, whole)
        if len(odd) > 1 and is_same_gain and len(our.terms | their.terms) == 1:
            same: dict[Reason, str] = {
                "lots": "the broker divides the same gain among the lots in another way"
            }
            return [Compared(each.pair, same) if "unexplained" in each.reasons else each for each in found]
        return found

    def _reasons(self, pair: Pair) -> dict[Reason, str]:
        our, their = ours(pair.sales), theirs(pair.rows)
        if not pair.sales:
            is_at_a_dollar = their.proceeds == their.shares and not their.gain
            return {} if is_at_a_dollar else {"missing": "the account does not list this sale"}
        if abs(our.shares - their.shares) > _SAME_SHARES * len(pair.rows) and our.shares:
            return {
                "unexplained": f"it has {quantity(their.shares)} shares, and we have {quantity(our.shares)}"
            }
        reasons: dict[Reason, str] = {}
        if _gaps(our, their, pair) and len(self._household.ledgers) + len(self._household.identical) > 1:
            alone = ours(self._played_alone(pair))
            if alone.shares == our.shares and _gaps(our, alone, pair):
                reasons["wash"], our = self._wash_elsewhere(pair), alone
        for figure, text in _gaps(our, their, pair).items():
            reason, why = self._cause(figure, pair, our, their) or ("unexplained", text)
            reasons[reason] = f"{reasons[reason]}, and {why}" if reason in reasons else why
        if their.basis is None:
            reasons["no_basis"] = "the broker gives no basis"
        if not reasons and any(
            mine is not None and other is not None and cents(mine) != other
            for mine, other in (
                (our.proceeds, their.proceeds),
                (our.basis, their.basis),
                (our.gain, their.gain),
            )
        ):
            reasons["rounding"] = "rounding"
        return reasons

    def _cause(self, figure: str, pair: Pair, our: Figures, their: Figures) -> tuple[Reason, str] | None:
        ledger = self._household.ledgers[pair.account]
        if figure == "proceeds" and _near(their.proceeds, (our.proceeds or ZERO) + _fees(ledger, pair), pair):
            return "fees", "the broker's proceeds are before fees"
        is_lower = (their.basis or ZERO) < (our.basis or ZERO)
        if is_lower and figure in ("basis", "disallowed") and self._is_from_a_plan(pair):
            if figure == "basis":
                return "plan", "the broker's basis leaves out what was taxed as wages"
            if their.disallowed < our.disallowed:
                return "plan", "so it sees less of the loss that is washed"
        if figure == "disallowed" and their.basis is None:
            return "no_basis", ""
        return None

    def _is_from_a_plan(self, pair: Pair) -> bool:
        return all((pair.symbol, sale.lot.acquired) in self._plan_lots for sale in pair.sales)

    @cached_property
    def _plan_lots(self) -> set[tuple[str, date]]:
        rows = (row for ledger in self._household.ledgers.values() for row in ledger.account.transactions)
        return {
            (row.symbol, row.date)
            for row in rows
            if type(row) is Trade and (row.type == "vest" or row.is_espp)
        }

    def _played_alone(self, pair: Pair) -> list[Sale]:
        key = pair.account, pair.sold.year
        if key not in self._alone:
            sales = [sale for sale in self._household.alone(pair.account).sales if sale.sold.year == key[1]]
            days = self._pairs(key[1], sales, pair.account)
            self._alone[key] = {id(each.rows[0]): each.sales for pairs in days for each in pairs}
        return self._alone[key].get(id(pair.rows[0]), [])

    def _wash_elsewhere(self, pair: Pair) -> str:
        group_of = self._household.washes.group_of
        bought = [sale.lot.acquired for sale in pair.sales if sale.lot.deferred and sale.lot.acquired]
        sold = [pair.sold] if any(sale.disallowed for sale in pair.sales) else []
        places = dict.fromkeys(
            f"{symbol} in {name}"
            for name, ledger in self._household.ledgers.items()
            for symbol, changes in ledger.changes.items()
            if group_of(symbol) == group_of(pair.symbol) and (name, symbol) != (pair.account, pair.symbol)
            for change in changes
            if change.trade
            and any(abs(change.date - day) <= WINDOW for day in (sold if change.moved > 0 else bought))
        )
        return f"a wash with {some_of(places) if places else 'shares held elsewhere'}, which the broker does not see"


class _Sold(NamedTuple):
    """What one row sold of one day's purchases, which is the same however the account is played."""

    account: str
    symbol: str
    sold: date
    row: int | None
    acquired: date | None


def _by_purchase(sales: list[Sale]) -> dict[_Sold, list[Sale]]:
    found: dict[_Sold, list[Sale]] = {}
    for sale in sales:
        if not sale.what:
            lots = sale.lot.holder
            key = _Sold(lots.account, lots.symbol, sale.sold, sale.row, sale.lot.acquired)
            found.setdefault(key, []).append(sale)
    return found


def _as_row(sale: Sale) -> Realized:
    lot = sale.lot
    return Realized.model_construct(
        date=sale.sold,
        type="realized",
        symbol=lot.holder.symbol,
        shares=lot.shares,
        acquired=lot.acquired,
        basis=lot.basis,
        disallowed=sale.disallowed,
        term=sale.term,
    )


def _paired(sales: list[Sale], rows: list[Realized]) -> Iterator[tuple[list[Sale], list[Realized]]]:
    """A row with the sales that are linked to it, if their shares agree. What is left over goes together."""
    linked: defaultdict[int, list[Sale]] = defaultdict(list)
    for sale in sales:
        linked[id(sale.reported)].append(sale)
    left = []
    for row in rows:
        if id(row) in linked and abs(ours(linked[id(row)]).shares - row.shares) <= _SAME_SHARES:
            yield linked.pop(id(row)), [row]
        else:
            left.append(row)
    if left:
        yield [sale for pieces in linked.values() for sale in pieces], left


def _near(one: Decimal | None, other: Decimal | None, pair: Pair) -> bool:
    return one is None or other is None or abs(one - other) <= pair.tolerance


def _gaps(our: Figures, their: Figures, pair: Pair) -> dict[str, str]:
    """The figures that both give, and that differ by more than rounding."""
    figures = (
        ("proceeds", "proceeds are", our.proceeds, their.proceeds),
        ("basis", "basis is", our.basis, their.basis),
        ("disallowed", "washed loss is", our.disallowed, their.disallowed),
    )
    found = {
        name: f"its {words} {money(cents(other or ZERO))} against our {money(cents(mine or ZERO))}"
        for name, words, mine, other in figures
        if not _near(mine, other, pair)
    }
    if our.terms and their.terms and our.terms != their.terms:
        found["term"] = f"it calls the sale {' and '.join(sorted(their.terms))}-term"
    return found


def _fees(ledger: Ledger, pair: Pair) -> Decimal:
    rows = ((sale, ledger.account.transactions[sale.row]) for sale in pair.sales if sale.row is not None)
    return sum((row.fees * sale.lot.shares / row.shares for sale, row in rows if type(row) is Trade), ZERO)
