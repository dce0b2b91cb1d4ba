"""`sleeve status`, `rank` and `plan`, from the stored prices and the latest run's other facts."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from decimal import Decimal
from functools import cached_property
from typing import Any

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
from tool.swing.between_runs import BetweenRuns
from tool.swing.constitution import Objection, objections, why_not_main
from tool.swing.facts import Supplied, Swing
from tool.swing.funding import Funding, plan_trades, shortfalls
from tool.swing.pending import pending_rows
from tool.swing.plan_progress import readable_plan, steps_of
from tool.swing.trade_warnings import purchase_warnings, sale_warnings

Row = dict[str, Any]


def require_tracklist(book: Book) -> None:
    if not book.policy.tracklist:
        raise ToolError(
            "no_tracklist", f"There is no tracklist. List its tickers under `tracklist` in {layout.POLICY}."
        )


class Sleeves:
    def __init__(self, book: Book, supplied: Supplied) -> None:
        require_tracklist(book)
        self.book, self._positions = book, Positions(book)
        self._swing = Swing(
            book, self._positions.harvest, self._positions.watched, self._positions.prices, supplied
        )
        self.desk = self._swing.desk
        self._earlier = readable_plan(book)

    @cached_property
    def _known(self) -> BetweenRuns:
        return BetweenRuns(self._positions)

    @cached_property
    def facts(self) -> Facts:
        return self._swing.facts(self._known.facts, self._known.price_facts)

    def status(self) -> Row:
        desk, sleeves = self.desk, self.book.policy.sleeves
        holders = {"main": desk.main, "scout": desk.scout, "cash": None}
        rows = [
            {
                "sleeve": name,
                "symbol": symbol,
                "shares": desk.shares.get(symbol or ""),
                "value": None
                if weight is None
                else cents(self._worth(symbol) if symbol or name != "cash" else self._cash),
                "weight": weight,
                "target": getattr(sleeves, name),
            }
            for name, symbol in holders.items()
            for weight in [value_of(self.facts, f"sleeve/{name}_weight")]
        ]
        unknown = (
            fact
            for fact in self.facts.values()
            if fact.missing and triggers.kind_of(fact.id) not in (None, "gate")
        )
        return {
            **self._state(),
            "sleeves": rows,
            "outside": [each for each in desk.shares if each not in (*holders.values(), *self._cash_funds)],
            "fired": _trigger_rows(triggers.fired(self.facts.values())),
            "past_your_price": [
                {"id": fact.id, "kind": triggers.kind_of(fact.id), "text": triggers.finding(fact)}
                for fact in _emergencies_first(self._swing.past_your_prices(self.facts))
            ],
            "unknown": _trigger_rows(unknown),
            "pending": pending_rows(self.book, desk),
        }

    def rank(self) -> Row:
        desk, facts, own = self.desk, self.facts, by_subject(self.facts)
        barred = {row["symbol"]: row["through"] for row in self._positions.harvest.do_not_buy}
        lead = value_of(facts, f"{desk.main}/momentum")
        market = benchmarks_of(self.book.policy)[0].lower()
        rows = [
            {
                "symbol": symbol,
                "sleeve": {desk.scout: "scout", desk.main: "main"}.get(symbol),
                "rank": value_of(facts, f"{symbol}/momentum_rank"),
                "ranked_on": place.as_of if (place := facts.get(f"{symbol}/momentum_rank")) else None,
                "unranked": place.missing if place else "it is not on the tracklist",
                "momentum": (momentum := value_of(facts, f"{symbol}/momentum")),
                "over_incumbent": None
                if symbol == desk.main or lead is None or momentum is None
                else six_digits(momentum - lead),
                "strength_1m": value_of(facts, f"{symbol}/strength_{market}_1m"),
                "timeframe": facts[f"{symbol}/timeframe"].text,
                "fired": [fact.id.partition("/")[2] for fact in triggers.fired(own[symbol])],
                "bars": list(why_not_main(symbol, desk, facts.get)),
                "do_not_buy_through": barred.get(symbol),
            }
            for symbol in dict.fromkeys([*self._swing.tracklist, *filter(None, [desk.main])])
        ]
        rows.sort(key=lambda row: (row["symbol"] != desk.main, row["rank"] is None, row["rank"] or 0))
        switch: Row = {name: value_of(facts, f"sleeve/switch_{name}") for name in ("gain", "tax", "days")}
        if switch["days"] is not None and desk.main:
            switch |= {
                "settles": calendar.settlement_day(desk.trade_day),
                "notes": list(self._sale_notes(desk.main, None)),
            }
        return {
            **self._state(),
            "incumbent": desk.main,
            "switch": switch if switch["days"] is not None else None,
            "names": rows,
        }

    def plan(self, main: str, scout: str | None) -> tuple[list[Action], list[Objection]]:
        """On cash that cannot be relied on, purchases have no number of shares."""
        desk, policy = self.desk, self.book.policy
        if main == scout:
            raise WrongCall("usage", "One name cannot fill both sleeves.")
        for symbol in filter(None, (main, scout)):
            if symbol not in policy.tracklist:
                raise ToolError(
                    "not_tracked",
                    f"{symbol} is not on the tracklist{did_you_mean(symbol, policy.tracklist) or '.'}",
                )
            if symbol not in desk.prices:
                raise ToolError(
                    "no_price",
                    f"{symbol} has no fresh price. Fetch one, or give it with --price {symbol}=PRICE.",
                    actions.TRIAGE,
                )
        if desk.value is None:
            raise ToolError(
                "unknown_cash",
                f"There can be no plan: {desk.cash_doubt}.",
                actions.TRIAGE,
                actions.LIST_ACCOUNTS,
            )
        planned = plan_trades(desk, policy.sleeves, main, scout)
        if desk.cash_doubt:
            last_buys = {
                each.symbol: each.model_copy(update={"shares": None})
                for each in planned
                if each.side == "buy"
            }
            planned = [*(each for each in planned if each.side == "sell"), *last_buys.values()]
        return planned, list(objections(planned, desk, policy, self.facts.get))

    def plan_view(self, planned: Sequence[Action], main: str, scout: str | None) -> Row:
        desk, funding = self.desk, Funding(self.desk, self.book.policy.sleeves)
        rows = [action_row(funding.make(each), desk) for each in planned]
        notes = [
            note
            for each in planned
            if each.side == "sell"
            for note in self._sale_notes(each.symbol, each.shares)
        ]
        bought = {each.symbol for each in planned if each.side == "buy"}
        notes += [text for symbol, text in purchase_warnings(self._swing).items() if symbol in bought]
        notes += shortfalls(desk, self.book.policy.sleeves, main, scout, self._cash_funds)
        notes += self._dropped_sales(planned)
        if clock.today() == desk.trade_day and clock.now().time() >= calendar.CLOSING_BELL:
            notes.append("The regular session has ended. If you trade on the next day instead, plan again.")
        return {
            **self._state(),
            "today": [row for row in rows if row["date"] == desk.trade_day],
            "waiting": [row for row in rows if row["date"] > desk.trade_day],
            "cash_after": None if desk.cash_doubt else cents(funding.settled(date.max)),
            "notes": notes,
        }

    def _dropped_sales(self, planned: Sequence[Action]) -> Iterator[str]:
        """Of a sale that was begun and not finished, even under a plan that has expired."""
        sold, earlier = {each.symbol for each in planned if each.side == "sell"}, self._earlier
        for action, made, left, _ in steps_of(earlier, self.desk) if earlier else ():
            if action.side == "sell" and made and left and action.symbol not in sold:
                yield f"The earlier plan had {quantity(left)} {action.symbol} left to sell. This one keeps them."

    def _sale_notes(self, symbol: str, shares: Decimal | None) -> Iterator[str]:
        sale = self._swing.sale(symbol, shares)
        if self._positions.household.ledgers[self.desk.account].is_taxable and shares:
            gain, tax = (
                "an unknown amount" if each is None else money(each) for each in (sale.gain, sale.tax)
            )
            yield f"Selling {quantity(shares)} {symbol} realises {gain}, and changes this year's tax by {tax}."
        yield from sale_warnings(self._swing, symbol, shares)

    def _state(self) -> Row:
        desk = self.desk
        return {
            **desk.model_dump(include={"account", "trade_day", "value", "settled", "incoming"}),
            "cash_doubt": desk.cash_doubt or None,
            "your_prices": dict(self._swing.supplied.prices),
            # Unless it was worked out afresh after all, as the structure facts are.
            "from_runs": [
                note for id, note in self._known.notes.items() if self.facts[id] is self._known.facts[id]
            ],
        }

    @property
    def _cash_funds(self) -> list[str]:
        return [each for each in self.desk.shares if self._positions.watched[each].role == "cash"]

    def _worth(self, symbol: str | None) -> Decimal:
        return Funding(self.desk, self.book.policy.sleeves).worth(symbol)

    @property
    def _cash(self) -> Decimal:
        return self.desk.settled + self.desk.cash_funds + sum(each.amount for each in self.desk.incoming)


def _trigger_rows(facts: Iterable[Fact]) -> list[Row]:
    return [
        {"id": fact.id, "kind": triggers.kind_of(fact.id), "text": fact.text or fact.missing}
        for fact in _emergencies_first(facts)
    ]


def _emergencies_first(facts: Iterable[Fact]) -> list[Fact]:
    return sorted(facts, key=lambda fact: triggers.kind_of(fact.id) != "emergency")


def action_row(action: Action, desk: SleeveAccount) -> Row:
    price = desk.prices.get(action.symbol)
    return {
        **action.model_dump(exclude={"why"}),
        "price": price,
        "amount": cents(action.shares * price) if action.shares and price else None,
        "settles": calendar.settlement_day(action.date) if action.side == "sell" else None,
    }
