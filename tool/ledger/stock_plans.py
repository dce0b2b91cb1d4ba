"""An account's rows, completed by what its stock plan reports.

A `plan_lot` or `plan_sale` may describe shares that the account's other rows list too. Then it only supplies their
date, cost and lot. Whatever the other rows lack, it stands in for. This is worked out at each reading, so the order
of the imports does not matter. Rows keep their places, and a plan row with nothing left to do stays as it is.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from datetime import date, timedelta
from decimal import Decimal
from typing import Any

from tool.book.models.account import Account, CashRow, NamedLot, PlanLot, PlanSale, Split, Trade, Transfer
from tool.core.doubts import Doubt
from tool.ledger.account_ledger import SAME_COUNT
from tool.ledger.assumed_lots import COVER_DAYS
from tool.ledger.lots import ZERO, Lot
from tool.ledger.unsettled import Unsettled

# Shares reach the brokerage account up to a week after they vest.
_DELIVERY = timedelta(7)
_ESPP_KEYS = ("purchase_value", "offered", "offering_value")


class StockPlan:
    def __init__(self, name: str, account: Account) -> None:
        self._name = name
        self._rows = list(account.transactions)
        self.unsettled: list[Unsettled] = []
        # By the row that opens the lot.
        self.doubts: dict[int, Doubt] = {}
        # The basis of one ESPP share with its wages, by symbol, day bought and day sold.
        self._adjusted: dict[tuple[str, date | None, date], Decimal] = {}
        self._arrivals: defaultdict[str, dict[int, Trade | Transfer]] = defaultdict(dict)
        self._sells: defaultdict[tuple[str, date], dict[int, Trade]] = defaultdict(dict)
        self._stand_ins: list[tuple[PlanLot, Decimal]] = []
        self._splits: dict[str, date] = {}
        self._sold: defaultdict[tuple[str, date | None], list[PlanSale]] = defaultdict(list)
        self._sold_in_plan: defaultdict[tuple[str, date | None], list[Trade]] = defaultdict(list)
        lots: dict[int, PlanLot] = {}
        sales: defaultdict[tuple[str, date], dict[int, PlanSale]] = defaultdict(dict)
        for index, row in enumerate(self._rows):
            if type(row) is PlanLot:
                lots[index] = row
            elif type(row) is PlanSale and row.shares:
                sales[row.symbol, row.date][index] = row
                self._sold[row.symbol, row.acquired].append(row)
                if row.basis is not None:
                    self._adjusted[row.symbol, row.acquired, row.date] = row.basis / row.shares
            elif type(row) is Split:
                self._splits[row.symbol] = max(row.date, self._splits.get(row.symbol, row.date))
            elif type(row) is Trade and row.type == "sell":
                self._sells[row.symbol, row.date][index] = row
            elif type(row) is Trade or (type(row) is Transfer and row.type == "transfer_in"):
                self._arrivals[row.symbol][index] = row
        for (symbol, day), pieces in sales.items():
            self._complete_sale(symbol, day, pieces)
        # The latest first, so that a late delivery is not taken for that of an earlier vest.
        for index, lot in sorted(lots.items(), key=lambda each: each[1].date, reverse=True):
            self._complete_lot(index, lot)
        self.account = account.model_copy(update={"transactions": self._rows})

    def adjust(self, lot: Lot, sale: Trade) -> None:
        """Where the plan states the basis of ESPP shares that it sold, the wages are in it."""
        if each := self._adjusted.get((sale.symbol, lot.acquired, sale.date)):
            lot.basis, lot.discount = each * lot.shares + lot.deferred, None

    def doubt_if_listed_by(self, name: str, other: Account) -> None:
        """The plan's file and the brokerage history may have gone into two accounts."""
        vests = defaultdict[tuple[str, Decimal], list[date]](list)
        for row in other.transactions:
            if type(row) is Trade and (row.type == "vest" or row.is_espp):
                vests[row.symbol, row.shares].append(row.date)
        for lot, shares in self._stand_ins:
            if any(abs(day - lot.date) <= _DELIVERY for day in vests[lot.symbol, shares]):
                self._doubt_count(
                    lot,
                    f"the stock plan's {lot.symbol} in {self._name} may be the shares that {name} lists too",
                    f"import the plan's files into {name}, and delete their rows from {self._name}",
                )

    def _complete_sale(self, symbol: str, day: date, pieces: dict[int, PlanSale]) -> None:
        left = {index: piece.shares for index, piece in pieces.items()}
        for index, sell in self._take_sells(symbol, day, _shares(pieces.values())).items():
            taken: defaultdict[date | None, Decimal] = defaultdict(Decimal)
            for number in sorted(left, key=lambda number: left[number] != sell.shares):
                if shares := min(left[number], sell.shares - sum(taken.values())):
                    taken[pieces[number].acquired] += shares
                    left[number] -= shares
            if sell.shares - sum(taken.values()) > SAME_COUNT:
                self._sells[symbol, day][index] = sell
                if taken:
                    cause = (
                        f"the stock plan lists only a part of the {symbol} that {self._name} sold on {day}"
                    )
                    self.unsettled.append(
                        Unsettled(day, Doubt(cause, "export all the plan's sales"), ("gains",))
                    )
            elif None not in taken and not (sell.lot or sell.lots):
                named = tuple(NamedLot.model_construct(lot=lot, shares=part) for lot, part in taken.items())
                self._rows[index] = sell.model_copy(update={"date": day, "lots": named})
        for index, piece in pieces.items():
            if (shares := left[index]) > SAME_COUNT:
                amount = round(piece.proceeds * shares / piece.shares, 2)
                sale = _trade("sell", piece, shares, amount=amount, lot=piece.acquired, order="plan")
                self._rows[index] = sale
                self._sold_in_plan[symbol, piece.acquired].append(sale)
                # The plan paid the money out, or the account's own rows would list the sale.
                self._rows.append(CashRow.model_construct(date=day, type="withdrawal", amount=amount))

    def _take_sells(self, symbol: str, day: date, shares: Decimal) -> dict[int, Trade]:
        """The account's own rows of that sale. A history may date it by its settlement."""
        for later in range(COVER_DAYS.days + 1):
            sells = self._sells[symbol, day + timedelta(later)]
            same = {index: sell for index, sell in sells.items() if abs(sell.shares - shares) <= SAME_COUNT}
            if same:
                return {min(same): sells.pop(min(same))}
            if sells and (not later or abs(_shares(sells.values()) - shares) <= SAME_COUNT):
                return self._sells.pop((symbol, day + timedelta(later)))
        return {}

    def _complete_lot(self, index: int, lot: PlanLot) -> None:
        key = lot.symbol, lot.date
        sold = self._sold[key]
        gone = _shares(each for each in sold if lot.held and each.date <= lot.held)
        shares = max((lot.shares or ZERO) + gone, _shares(sold))
        listed = self._take_arrivals(lot, shares)
        lacking = shares - _shares(listed.values())
        if listed and (lot.held or not lot.shares):
            # Shares sold to cover inside the plan are not among those that were delivered.
            early = (each for each in self._sold_in_plan[key] if each.date - lot.date <= COVER_DAYS)
            lacking = max(lacking, _shares(early))
        doubt = None
        if self._splits.get(lot.symbol, date.min) > lot.date and abs(lacking) > SAME_COUNT:
            doubt = self._doubt_count(
                lot,
                f"{lot.symbol} has split since {lot.date}, and the stock plan may count that lot in new shares",
                "replace its `plan_lot` with a `vest` or `buy` as it was on that day",
            )
        elif not listed and lot.source is None:
            doubt = Doubt(
                f"the stock plan does not say whether {lot.symbol} of {lot.date} came from an ESPP, whose discount "
                "would join the basis",
                "import the account's history, or give that `plan_lot` a `source`, `vest` or `espp`",
            )
        elif not listed:
            self._doubt_stand_in(lot)
            self._stand_ins.append((lot, shares))
        is_espp = lot.source == "espp" or any(map(_is_espp, listed.values()))
        if doubt and listed:
            self.doubts |= dict.fromkeys(listed, doubt)
            return
        for number, row in listed.items():
            self._rows[number] = _completed(row, lot, is_espp=is_espp)
        if lacking > SAME_COUNT:
            self._rows[index] = _completed(_trade("vest", lot, lacking), lot, is_espp=is_espp)
            self.doubts |= {index: doubt} if doubt else {}

    def _take_arrivals(self, lot: PlanLot, shares: Decimal) -> dict[int, Trade | Transfer]:
        """The account's own rows of that lot: those of the nearest day, or a later transfer of as many shares."""
        free = self._arrivals[lot.symbol]
        fitting = {index: row for index, row in free.items() if _may_be(row, lot)}
        days = {row.date for row in fitting.values() if -timedelta(1) <= row.date - lot.date <= _DELIVERY}
        whole = [index for index, row in fitting.items() if row.date in days and row.shares == lot.shares]
        if whole and not lot.held:
            found = [min(whole, key=lambda index: abs(fitting[index].date - lot.date))]
        elif days:
            day = min(days, key=lambda day: abs(day - lot.date))
            found = [index for index, row in fitting.items() if row.date == day]
            rest = [index for index, row in fitting.items() if row.date in days and row.date != day]
            # Each award of one day may be delivered by itself.
            if _shares(free[index] for index in (*found, *rest)) - shares <= SAME_COUNT:
                found += rest
        else:
            found = [
                index
                for index, row in fitting.items()
                if type(row) is Transfer and row.date > lot.date and abs(row.shares - shares) <= SAME_COUNT
            ][:1]
        return {index: free.pop(index) for index in found}

    def _doubt_stand_in(self, lot: PlanLot) -> None:
        """The account's rows lack this lot's arrival, but may have moved its shares in another way."""
        arrivals = self._arrivals[lot.symbol].values()
        if any(type(row) is Transfer and row.date > lot.date and not row.acquired for row in arrivals):
            self._doubt_count(
                lot,
                f"the {lot.symbol} that was transferred into {self._name} may be the stock plan's, and count twice",
                "delete that `transfer_in` if so, or give it its `acquired` date",
            )
        elif lot.held and any(
            sells and symbol == lot.symbol and lot.date <= day <= lot.held
            for (symbol, day), sells in self._sells.items()
        ):
            self._doubt_count(
                lot,
                f"{self._name} sold {lot.symbol} that the stock plan's open lots may already leave out",
                "import the plan's closed lots",
            )

    def _doubt_count(self, lot: PlanLot, cause: str, remedy: str) -> Doubt:
        doubt = Doubt(cause, remedy)
        days = {day for (symbol, day), sells in self._sells.items() if sells and symbol == lot.symbol}
        days |= {each.date for each in self._sold[lot.symbol, lot.date]}
        self.unsettled.append(Unsettled(lot.date, doubt, ("shares",), lot.symbol))
        self.unsettled += [Unsettled(day, doubt, ("gains",)) for day in sorted(days) if day >= lot.date]
        return doubt


def stock_plans(accounts: Mapping[str, Account]) -> dict[str, StockPlan]:
    plans = {
        name: StockPlan(name, account)
        for name, account in accounts.items()
        if not {PlanLot, PlanSale}.isdisjoint(map(type, account.transactions))
    }
    for name, plan in plans.items():
        for other in sorted(accounts.keys() - {name}):
            plan.doubt_if_listed_by(other, accounts[other])
    return plans


def _is_espp(row: object) -> bool:
    return (type(row) is Trade and row.is_espp) or (type(row) is PlanLot and row.source == "espp")


def _may_be(row: Trade | Transfer, lot: PlanLot) -> bool:
    if isinstance(row, Transfer):
        return row.acquired in (None, lot.date)
    if row.type == "vest":
        return lot.source != "purchase"
    if lot.source == "vest":
        return False
    # A purchase on the market that week is told from the plan's by its price.
    price = row.net_amount / row.shares
    return row.is_espp or (lot.price is not None and abs(price - lot.price) <= price / 1000)


def _completed(row: Trade | Transfer, lot: PlanLot, *, is_espp: bool) -> Trade:
    trade = row if isinstance(row, Trade) else _trade("vest", row, row.shares)
    known: dict[str, Any] = {key: getattr(trade, key) or getattr(lot, key) for key in _ESPP_KEYS}
    if trade.type == "vest" and lot.price:
        known |= {"price": lot.price, "amount": None}
    return trade.model_copy(update={"date": lot.date, "espp": is_espp, **known})


def _trade(kind: str, row: PlanLot | PlanSale | Transfer, shares: Decimal, **keys: Any) -> Trade:
    return Trade.model_construct(date=row.date, type=kind, symbol=row.symbol, shares=shares, **keys)


def _shares(rows: Iterable[Trade | Transfer | PlanSale]) -> Decimal:
    return sum((row.shares for row in rows), ZERO)
