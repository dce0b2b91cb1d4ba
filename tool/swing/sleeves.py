"""`sleeve status`, `rank` and `plan`, from the stored prices and the latest run's other facts."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from decimal import Decimal
from functools import cached_property
from operator import attrgetter

from tool.book import layout
from tool.book.models.card import Action, SleeveAccount
from tool.book.reader import Book
from tool.core import actions, calendar, clock
from tool.core.errors import ToolError, WrongCall
from tool.core.figures import cents, money, quantity, six_digits
from tool.core.names import did_you_mean
from tool.facts import triggers
from tool.facts.model import Fact, Facts, by_subject, value_of
from tool.portfolio.performance.summary import benchmarks_of
from tool.portfolio.positions import Positions
from tool.portfolio.tax.sale_preview import tax_of_sale_on
from tool.swing.between_runs import BetweenRuns
from tool.swing.constitution import Objection, objections, why_not_main
from tool.swing.facts import Supplied, Swing
from tool.swing.funding import Funding, plan_trades, shortfalls
from tool.swing.level_watch import watched_levels
from tool.swing.pending import pending_actions, plan_file
from tool.swing.plan_progress import readable_plan, steps_of
from tool.swing.results import (
    AccountState,
    PlanView,
    PricedAction,
    RankedName,
    Ranking,
    Settlement,
    SleeveState,
    Status,
    Switch,
    TriggerState,
)
from tool.swing.trade_warnings import purchase_warnings, sale_warnings


def require_tracklist(book: Book) -> None:
    if not book.policy.tracklist:
        raise ToolError(
            "no_tracklist", f"There is no tracklist. List its tickers under `tracklist` in {layout.POLICY}."
        )


class Sleeves:
    def __init__(self, book: Book, supplied: Supplied) -> None:
        require_tracklist(book)
        self.book, self._positions = book, Positions(book)
        self._swing = Swing(self._positions, self._positions.watched, supplied)
        self.account = self._swing.account
        self._earlier = readable_plan(book)

    @cached_property
    def _known(self) -> BetweenRuns:
        return BetweenRuns(self._positions)

    @cached_property
    def facts(self) -> Facts:
        return self._swing.facts(self._known.facts, self._known.price_facts)

    def status(self) -> Status:
        account, facts = self.account, self.facts
        holders = {"main": account.main, "scout": account.scout, "cash": None}
        unknown = [
            each
            for each in facts.values()
            if each.missing and triggers.kind_of(each.id) not in (None, "gate")
        ]
        return Status(
            sleeves=[self._sleeve(name, symbol) for name, symbol in holders.items()],
            outside=[each for each in account.shares if each not in (*holders.values(), *self._cash_funds)],
            fired=_trigger_states(triggers.fired(facts.values()), attrgetter("text")),
            past_your_price=_trigger_states(self._swing.past_your_prices(facts), triggers.finding),
            unknown=_trigger_states(unknown, attrgetter("missing")),
            pending=pending_actions(self.book, account),
            levels=watched_levels(self._positions, facts.get, self._swing.supplied.prices),
        )

    def _sleeve(self, name: str, symbol: str | None) -> SleeveState:
        weight, value = value_of(self.facts, f"sleeve/{name}_weight"), None
        if weight is not None:
            funding = Funding(self.account, self.book.policy.sleeves)
            cash = funding.cash + self.account.cash_funds
            value = cents(cash if name == "cash" else funding.worth(symbol))
        target = getattr(self.book.policy.sleeves, name)
        return SleeveState(name, symbol, self.account.shares.get(symbol or ""), value, weight, target)

    def rank(self) -> Ranking:
        account, facts, own = self.account, self.facts, by_subject(self.facts)
        barred = {row["symbol"]: row["through"] for row in self._positions.harvest.do_not_buy}
        lead = value_of(facts, f"{account.main}/momentum")
        market = benchmarks_of(self.book.policy)[0].lower()

        def ranked(symbol: str) -> RankedName:
            place, momentum = facts.get(f"{symbol}/momentum_rank"), value_of(facts, f"{symbol}/momentum")
            over = None
            if symbol != account.main and lead is not None and momentum is not None:
                over = six_digits(momentum - lead)
            return RankedName(
                symbol=symbol,
                sleeve={account.scout: "scout", account.main: "main"}.get(symbol),
                rank=value_of(facts, f"{symbol}/momentum_rank"),
                ranked_on=place.as_of if place else None,
                unranked=place.missing if place else "it is not on the tracklist",
                momentum=momentum,
                over_incumbent=over,
                strength_1m=value_of(facts, f"{symbol}/strength_{market}_1m"),
                timeframe=facts[f"{symbol}/timeframe"].text,
                fired=[fact.id.partition("/")[2] for fact in triggers.fired(own[symbol])],
                bars=list(why_not_main(symbol, account, facts.get)),
                do_not_buy_through=barred.get(symbol),
            )

        names = list(map(ranked, dict.fromkeys([*self._swing.tracklist, *filter(None, [account.main])])))
        names.sort(key=lambda each: (each.symbol != account.main, each.rank is None, each.rank or 0))
        return Ranking(account.main, self._switch(), names)

    def _switch(self) -> Switch | None:
        gain, tax, days = (value_of(self.facts, f"sleeve/switch_{name}") for name in ("gain", "tax", "days"))
        if days is None or not self.account.main:
            return None
        notes = list(self._sale_notes(self.account.main, None))
        return Switch(gain, tax, days, calendar.settlement_day(self.account.trade_day), notes)

    def plan(self, main: str, scout: str | None) -> tuple[list[Action], list[Objection]]:
        """On cash that cannot be relied on, purchases have no number of shares."""
        account, policy = self.account, self.book.policy
        if main == scout:
            raise WrongCall("usage", "One name cannot fill both sleeves.")
        for symbol in filter(None, (main, scout)):
            if symbol not in self._swing.tracklist:
                hint = did_you_mean(symbol, self._swing.tracklist) or "."
                raise ToolError("not_tracked", f"{symbol} is not on the tracklist{hint}")
            close = self._positions.prices.close(symbol)
            if symbol not in account.prices:
                if close and close.flaw:
                    raise ToolError("no_price", f"There can be no plan: {close.flaw}.", actions.VALIDATE)
                message = f"{symbol} has no fresh price. Fetch one, or give it with --price {symbol}=PRICE."
                raise ToolError("no_price", message, actions.TRIAGE)
        if account.value is None:
            message = f"There can be no plan: {account.cash_doubt}."
            raise ToolError("unknown_cash", message, actions.TRIAGE, actions.LIST_ACCOUNTS)
        planned = plan_trades(account, policy.sleeves, main, scout)
        if account.cash_doubt:
            buys = (each for each in planned if each.side == "buy")
            last_buys = {each.symbol: each.model_copy(update={"shares": None}) for each in buys}
            planned = [*(each for each in planned if each.side == "sell"), *last_buys.values()]
        return planned, list(objections(planned, account, policy, self.facts.get))

    def keep(self, planned: list[Action]) -> None:
        """Make these the pending actions, in place of any earlier plan."""
        from tool.book.writes import write_file

        write_file(self.book.files, layout.PLAN, plan_file(self.account, self.book.policy, planned).encode())

    def plan_view(self, planned: Sequence[Action], main: str, scout: str | None) -> PlanView:
        account, funding = self.account, Funding(self.account, self.book.policy.sleeves)
        rows = [priced(funding.make(each), account) for each in planned]
        sales = (each for each in planned if each.side == "sell")
        notes = [note for each in sales for note in self._sale_notes(each.symbol, each.shares)]
        bought = {each.symbol for each in planned if each.side == "buy"}
        notes += [text for symbol, text in purchase_warnings(self._swing).items() if symbol in bought]
        notes += shortfalls(account, self.book.policy.sleeves, main, scout, self._cash_funds)
        notes += self._dropped_sales(planned)
        if clock.today() == account.trade_day and calendar.is_past_the_bell(clock.now()):
            notes.append("The regular session has ended. If you trade on the next day instead, plan again.")
        return PlanView(
            today=[row for row in rows if row.date == account.trade_day],
            waiting=[row for row in rows if row.date > account.trade_day],
            cash_after=None if account.cash_doubt else cents(funding.cash),
            notes=notes,
        )

    def _dropped_sales(self, planned: Sequence[Action]) -> Iterator[str]:
        """Of a sale that was begun and not finished, even under a plan that has expired."""
        sold, earlier = {each.symbol for each in planned if each.side == "sell"}, self._earlier
        for action, made, left, _ in steps_of(earlier, self.account) if earlier else ():
            if action.side == "sell" and made and left and action.symbol not in sold:
                yield f"The earlier plan had {quantity(left)} {action.symbol} left to sell. This one keeps them."

    def _sale_notes(self, symbol: str, shares: Decimal | None) -> Iterator[str]:
        sale = self._swing.sale(symbol, shares)
        if self._positions.household.ledgers[self.account.name].is_taxable and shares:
            gain, tax = (
                "an unknown amount" if each is None else money(each) for each in (sale.gain, sale.tax)
            )
            whose = tax_of_sale_on(self._positions.day)
            yield f"Selling {quantity(shares)} {symbol} realizes {gain}, and changes {whose} by {tax}."
        yield from sale_warnings(self._swing, symbol, shares)

    def state(self) -> AccountState:
        account = self.account
        return AccountState(
            account=account.name,
            trade_day=account.trade_day,
            value=account.value,
            settled=account.settled,
            incoming=[Settlement(each.amount, each.settles) for each in account.incoming],
            cash_doubt=account.cash_doubt or None,
            your_prices=dict(self._swing.supplied.prices),
            # Unless it was worked out afresh after all, as the structure facts are.
            from_runs=[
                note for id, note in self._known.notes.items() if self.facts[id] is self._known.facts[id]
            ],
        )

    @property
    def _cash_funds(self) -> list[str]:
        return [each for each in self.account.shares if self._positions.watched[each].role == "cash"]


def _trigger_states(facts: Iterable[Fact], text: Callable[[Fact], str]) -> list[TriggerState]:
    """Emergencies first."""
    states = (TriggerState(fact.id, triggers.kind_of(fact.id), text(fact)) for fact in facts)
    return sorted(states, key=lambda each: each.kind != "emergency")


def priced(action: Action, account: SleeveAccount) -> PricedAction:
    price = account.prices.get(action.symbol)
    return PricedAction(
        **action.model_dump(exclude={"why"}),
        price=price,
        amount=cents(action.shares * price) if action.shares and price else None,
        settles=calendar.settlement_day(action.date) if action.side == "sell" else None,
    )
