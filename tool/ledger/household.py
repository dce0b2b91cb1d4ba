"""Every account's transactions, played together in order of date, since washes and transfers cross accounts."""

from collections.abc import Iterable, Mapping
from copy import copy
from datetime import date
from decimal import ROUND_HALF_UP, Decimal
from itertools import count

from tool.book.models.account import (
    Account,
    CashRow,
    Count,
    Exchange,
    OptionTrade,
    ShortTrade,
    Split,
    Trade,
    Transaction,
    Transfer,
)
from tool.core.unquoted import unquoted
from tool.ledger import corporate, doubts, option_washes, snapshots, special_rules, split_day, time_of_day
from tool.ledger.account_ledger import Change, Ledger
from tool.ledger.advised_sales import Advised
from tool.ledger.espp import Discount
from tool.ledger.lots import ZERO, Lot
from tool.ledger.market_splits import MarketSplit, SplitPrices, market_splits
from tool.ledger.merger_sales import doubt_merger_sales
from tool.ledger.options import Expiry, Options
from tool.ledger.reconcile import Choice, Reconciler, last_count
from tool.ledger.sales import Sale
from tool.ledger.stock_plans import stock_plans
from tool.ledger.time_of_day import Later
from tool.ledger.timeline import Timeline
from tool.ledger.trades_only import doubt_income
from tool.ledger.transfers import Leg, Transfers, with_unlabelled_splits
from tool.ledger.unknown_words import doubt_if_unexplained
from tool.ledger.unquoted import doubt_what_is_unseen, sales_of
from tool.ledger.washes import Washes

_CENT = Decimal("0.01")


class Household:
    """The accounts at the end of the day `through`, and every taxable sale up to then."""

    def __init__(
        self,
        accounts: Mapping[str, Account],
        through: date,
        identical: Iterable[list[str]] = (),
        prices: SplitPrices = lambda _: None,
        closes: SplitPrices = lambda _: None,
        advised: Advised = lambda symbol, day: False,
    ) -> None:
        self._accounts, self.identical, self._advised = accounts, list(identical), advised
        self._prices, self._closes = prices, closes
        # What a broker says later also tells which lots a sale took.
        counted = max(through, last_count(accounts.values()))
        self._play(counted, {})
        choices = {name: each.learned for name, each in self._reconcilers.items() if each.learned}
        if choices or counted > through:
            self._play(through, choices)

    def _play(self, through: date, choices: dict[str, dict[int, Choice]]) -> None:
        """From the start. `choices` are the lots that sales are known to have taken, by account and row."""
        self.through, self._choices = through, choices
        accounts, prices = self._accounts, self._prices
        self._plans = stock_plans(accounts)
        accounts = {**accounts, **{name: plan.account for name, plan in self._plans.items()}}
        accounts = split_day.with_splits_on_first_days(with_unlabelled_splits(accounts), prices)
        self.ledgers = {name: Ledger(name, account) for name, account in accounts.items()}
        self.sales: list[Sale] = []
        self.washes = Washes(self.identical)
        self._reconcilers = {
            name: Reconciler(ledger, self.sales, choices.get(name, {}), self._advised)
            for name, ledger in self.ledgers.items()
        }
        self._new_purchase = count(1).__next__
        self._purchases: dict[tuple[str, date, str, str], int] = {}
        self._unfinished_orders: dict[tuple[str, date, str, str], list[Sale]] = {}
        self._timeline = timeline = Timeline(market_splits(accounts, prices), through, prices)
        self._actions = corporate.CorporateActions(self.ledgers, self.washes, self._closes, through)

        for ledger in self.ledgers.values():
            self._start(ledger, timeline.add(ledger, has_plan=ledger.name in self._plans))
            doubt_income(ledger, through)
        self.options = options = Options(self.ledgers, self.washes, self.sales, self._new_purchase)
        events = timeline.in_order(options.expiries(through))
        self.transfers = Transfers(timeline.legs, self.ledgers, self.washes, self._new_purchase)
        for _, ledger, index, row in events:
            if type(row) is Trade:
                if row.symbol in options.symbols:
                    options.trade(ledger, index, row, self._trade)
                else:
                    self._trade(ledger, index, row)
            elif isinstance(row, Expiry):
                options.expire(ledger, index, row)
            elif isinstance(row, MarketSplit):
                row.reach(self.ledgers, self.washes)
            elif isinstance(row, Later):
                self._later(ledger, index, row)
            else:
                self._other(ledger, index, row)
            ledger.cash_by_day[row.date] = ledger.cash
            if ledger.cash >= 0:
                ledger.overdrawn_since = None
            elif ledger.overdrawn_since is None:
                ledger.overdrawn_since = index
        self._finish(through)

    def _finish(self, through: date) -> None:
        self.options.finish(through)
        for ledger in self.ledgers.values():
            doubt_what_is_unseen(ledger, through)
        for name, plan in self._plans.items():
            self.ledgers[name].unsettled += [each for each in plan.unsettled if each.day <= through]
        for ledger in self.ledgers.values():
            for lots in ledger.lots.values():
                lots.average()
        self._actions.doubt_unmatched_cash()
        for reconciler in self._reconcilers.values():
            reconciler.finish()
        option_washes.doubt_losses(
            self.ledgers, self.sales, self.options.lots.still_open(), self.washes.group_of
        )
        paired = {into.key for _, into in self.transfers.pairs}
        for ledger in self.ledgers.values():
            doubt_merger_sales(ledger, self.sales, paired)
        doubts.spread(self.ledgers, self.sales, self.washes.group_of)
        special_rules.doubt_losses_after_exempt_dividends(self.ledgers, self.sales)
        if self.options.symbols:
            special_rules.doubt_calls_in_the_money(self.ledgers, self.sales, self._closes)

    def alone(self, name: str) -> "Household":
        """One account as its broker sees it."""
        return Household({name: self._accounts[name]}, self.through, (), self._prices, self._closes)

    def after(self, trades: Iterable[tuple[str, Trade]]) -> "Household":
        """A copy in which these accounts go on to make these trades, and nothing else happens."""
        later = copy(self)
        later._play(self.through, self._choices)
        places = {name: place for place, name in enumerate(later.ledgers)}
        # In the order in which they would be played from the accounts' files.
        for name, row in sorted(trades, key=lambda each: (each[1].date, places[each[0]])):
            ledger = later.ledgers[name]
            rows = ledger.account.transactions
            ledger.account = ledger.account.model_copy(update={"transactions": [*rows, row]})
            later._trade(ledger, len(rows), row)
        return later

    def _start(self, ledger: Ledger, rows: list[Transaction]) -> None:
        """Add the shares that were held before the first row."""
        openings, last = self._timeline.openings[ledger.name], ledger.account.earlier_shares_through
        if openings:
            ledger.starts_on = min(openings) if min(openings) > self.through else None
        elif not last and not self._reconcilers[ledger.name].has_reports:
            return
        first_day = min((row.date for row in rows if row.type != "realized"), default=date.min)
        for symbol, shares in snapshots.held_before(rows, openings, first_day, last).items():
            ledger.lots_of(symbol).add(Lot(None, shares, None, self._new_purchase(), first_day))
            ledger.note(symbol, 0, first_day, shares)

    def _later(self, ledger: Ledger, index: int, later: Later) -> None:
        ledger.played_late[index] = later.date
        if type(later.row) is Trade:
            self.options.trade(ledger, index, later.row, self._trade)
        else:
            self._other(ledger, index, later.row)
        for changes in ledger.changes.values():
            if changes and changes[-1].row == index:
                changes[-1] = changes[-1]._replace(date=later.date)

    def _trade(self, ledger: Ledger, index: int, row: Trade) -> None:
        symbol, day, kind, amount = row.symbol, row.date, row.type, row.net_amount
        lots = ledger.lots.get(symbol) or ledger.lots_of(symbol)
        if kind == "sell":
            ledger.cash += amount.quantize(_CENT, ROUND_HALF_UP)
            self._sell(ledger, index, row, amount)
            ledger.changes[symbol].append(Change(index, day, lots.shares, -row.shares, row))
            return
        # A reinvestment is the dividend and the purchase in one row, and a vest is pay: neither moves cash.
        if kind == "buy":
            ledger.cash -= amount.quantize(_CENT, ROUND_HALF_UP)
        purchase = self._new_purchase()
        if row.order:
            purchase = self._purchases.setdefault((ledger.name, day, symbol, row.order), purchase)
        lot = Lot(day, row.shares, None if kind == "vest" and not amount else amount, purchase, day)
        if row.is_espp and ledger.is_taxable:
            lot.discount = Discount.of(row)
        if self._plans and (plan := self._plans.get(ledger.name)):
            lot.doubt = plan.doubts.get(index)
        lots.add(lot)
        self.washes.bought(lot)
        ledger.changes[symbol].append(Change(index, day, lots.shares, row.shares, row, purchase=purchase))

    def _sell(self, ledger: Ledger, index: int, row: Trade, proceeds: Decimal) -> None:
        sold = self._reconcilers[ledger.name].take(index, row)
        for lot in sold:
            lot.unused = ZERO
            if lot.discount and (plan := self._plans.get(ledger.name)):
                plan.adjust(lot, row)
            if lot.behind:
                # New shares are being sold out of a lot that is still counted in old ones.
                lot.basis = None
        if unquoted(row.symbol):
            self.sales += sales_of(ledger, index, row, sold)
            return
        if not ledger.is_taxable:
            return
        day, each = row.date, proceeds / row.shares
        sales = (
            [Sale(lot, day, each * lot.shares, row=index) for lot in sold]
            if len(sold) > 1
            else [Sale(lot, day, proceeds, row=index) for lot in sold]
        )
        self.sales += sales
        if row.order:
            order = ledger.name, row.date, row.symbol, row.order
            self._unfinished_orders.setdefault(order, []).extend(sales)
            sales = self._unfinished_orders.pop(order) if self._timeline.last_fills[order] == index else []
        self.washes.sold(sales)

    def _other(self, ledger: Ledger, index: int, row: Transaction) -> None:
        sales: list[Sale] = []
        if type(row) is CashRow:
            ledger.cash += row.cash_change
            self._reconcilers[ledger.name].note_cash(row)
            if row.word:
                doubt_if_unexplained(ledger, row)
            sales = self._actions.cash(ledger, index, row)
        elif type(row) is OptionTrade or type(row) is ShortTrade:
            self.options.apply(ledger, index, row)
        elif type(row) is Split:
            sales = self._split(ledger, index, row)
        elif type(row) is Exchange:
            sales = self._actions.exchange(ledger, index, row)
        elif type(row) is Transfer:
            self.transfers.apply(Leg(ledger, index, row))
        elif type(row) is Count and row.type == "balance":
            row = time_of_day.at_end_of_day(ledger, row)
            snapshots.check_balance(ledger, index, row)
            snapshots.check_basis(self._reconcilers[ledger.name], row, self.washes, self._new_purchase)
        elif (openings := self._timeline.openings[ledger.name][row.date])[0][0] == index:
            snapshots.take_over(self._reconcilers[ledger.name], openings, self.washes, self._new_purchase)
            time_of_day.raise_doubts(ledger, row.date, self._timeline.unshown[ledger.name])
        if ledger.is_taxable:
            self.sales += sales

    def _split(self, ledger: Ledger, index: int, row: Split) -> list[Sale]:
        market = self._timeline.market_split[ledger.name, index]
        if (
            row.added
            and row.added > 0
            and not row.shares
            and snapshots.finds_older_shares(ledger, index, row, market, self._new_purchase)
        ):
            return []
        held = ledger.lots_of(row.symbol).shares
        ratio = corporate.split(ledger, index, row)
        if doubt := self._timeline.unsure_splits.get((ledger.name, index)):
            split_day.raise_doubt(ledger, row, doubt, self.sales)
        # An account that lists it weeks after another has only now caught up, and it is not a second split.
        lots = ledger.lots_of(row.symbol).open
        is_catching_up = any(lot.behind for lot in lots)
        for lot in lots if ratio else ():
            lot.behind = None
        market.ratio = Decimal(1) if is_catching_up else market.ratio or ratio
        return self._actions.after_split(ledger, index, row, held) if ratio else []
