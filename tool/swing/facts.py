"""The facts of swing rotation: structure, gates and triggers, the sleeves, and what the investor supplied."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from datetime import date
from decimal import Decimal
from functools import cached_property, partial
from typing import NamedTuple

from tool.analysis import structure_facts as structure
from tool.analysis.portfolio_facts import LEDGER_BATCH, POLICY_BATCH
from tool.analysis.risk import Risk
from tool.analysis.risk_facts import beta_fact
from tool.book.models.card import SleeveAccount
from tool.book.models.run import Watched
from tool.book.prices import is_plain_to_see, shows_split
from tool.core import clock
from tool.core.calendar import settlement_day
from tool.core.doubts import Doubt
from tool.core.errors import WrongCall
from tool.core.figures import cents, money
from tool.core.sectors import SECTORS
from tool.core.text import outside_text
from tool.facts import catalog, triggers
from tool.facts.declared import declared
from tool.facts.model import USER_BATCH, Fact, Facts, by_id, inherit_doubts
from tool.portfolio.companies import companies
from tool.portfolio.performance.summary import benchmarks_of
from tool.portfolio.positions import Positions
from tool.portfolio.price_facts import price_facts as facts_of_prices
from tool.portfolio.tax.rows import rates_of
from tool.portfolio.tax.sale_preview import Preview, tax_of_sale_on
from tool.swing.sleeve_account import oldest_price, sleeve_account_of
from tool.swing.split_levels import Levels

# Further from the close than this, a typed price is a slip of the finger.
_WIDEST_GAP = Decimal(2)


class Lead(NamedTuple):
    symbol: str
    day: date | None
    text: str


class Supplied(NamedTuple):
    prices: Mapping[str, Decimal] = {}
    leads: tuple[Lead, ...] = ()


class Swing:
    def __init__(self, positions: Positions, watched: Mapping[str, Watched], supplied: Supplied) -> None:
        self.positions, self._watched, self.supplied = positions, watched, supplied
        self.book, self.day, self._prices = positions.book, positions.day, positions.prices
        known = companies(self.book, self.day)
        self.tracklist, self._oldest = known.tracklist, oldest_price(self.book.policy, self.day)
        self._profiles = {
            symbol: profile
            for symbol, profile in known.profiles.items()
            if symbol in watched and any(triggers.written(profile))
        }
        for symbol in (*supplied.prices, *(lead.symbol for lead in supplied.leads)):
            if symbol not in watched:
                raise WrongCall("usage", f"{symbol} is neither on the tracklist nor held.")
        self._levels = Levels(self._prices)
        for symbol, price in supplied.prices.items():
            self._check_price(symbol, price)

    def _check_price(self, symbol: str, price: Decimal) -> None:
        last = self._prices.filed(symbol).latest(self.day)
        known = self._prices.close(symbol, account=self.account.name)
        if not (last and known):
            return
        close = known.price
        ratio = last.close / close
        is_unsplit = is_plain_to_see(ratio) and not shows_split(last.close, price, ratio)
        if is_unsplit or not 1 / _WIDEST_GAP < price / close < _WIDEST_GAP:
            split = f", which is {money(close)} after the split" if ratio != 1 else ""
            raise WrongCall(
                "usage",
                f"{money(price)} is far from {symbol}'s close of {money(last.close)} on {last.date}{split}. "
                "Check it, and check for a split.",
            )

    @cached_property
    def account(self) -> SleeveAccount:
        return sleeve_account_of(self._prices, self.positions.portfolio, self._watched, self.supplied.prices)

    def facts(self, known: Facts, price_facts: Callable[[str], Facts]) -> Facts:
        """`known` is the run's other facts, and `price_facts` gives any symbol's."""
        policy, found = self.book.policy, dict(known)
        markets = benchmarks_of(policy)

        def add(facts: Iterable[Fact]) -> None:
            found.update(by_id(facts))

        stocks = [symbol for symbol, each in self._watched.items() if each.held and each.role == "stock"]
        for symbol in dict.fromkeys([*self.tracklist, *self._profiles, *(stocks if self.tracklist else ())]):
            add(structure.structure_facts(symbol, self._prices, found))
            add(list(structure.strength_facts(symbol, markets, found)))
            if f"{symbol}/beta" not in found:
                add([beta_fact(symbol, self._risk)])
        if self.tracklist:
            funds = [] if policy.sample else [sector.fund for sector in SECTORS]
            of_funds = {id: fact for fund in funds for id, fact in price_facts(fund).items()}
            add(list(structure.momentum_facts(self.tracklist, found, self._oldest, self._price_facts_on)))
            add([structure.regime_fact(markets, found)])
            add([structure.breadth_fact("macro/tracklist_breadth", self.tracklist, found, POLICY_BATCH)])
            if funds:
                add([structure.breadth_fact("macro/breadth", funds, of_funds, f"prices:{markets[0]}")])
            add([*self._sleeves(), *self._switch(), *self._yours()])
        found = inherit_doubts(found)
        return found | by_id(self._triggers(found))

    def _triggers(self, known: Facts) -> Iterator[Fact]:
        for symbol, profile in self._profiles.items():
            doubt = partial(self._levels.doubt, symbol, known)
            yield from triggers.trigger_facts(symbol, profile, known, self.day, self._oldest, doubt)

    def past_your_prices(self, facts: Facts) -> list[Fact]:
        """The triggers that have not fired, but would on a close at the investor's own prices."""
        supposed = dict(facts)
        for symbol, price in self.supplied.prices.items():
            last = self._prices.history(symbol).latest(self.day)
            is_comparable = (
                last
                and (self.day - last.date).days <= self._oldest
                and self._prices.price_ratio(symbol, last.date) == 1
            )
            # What the price moves goes, and so do averages that are stale or in other shares.
            supposed = {
                id: fact
                for id, fact in supposed.items()
                if fact.subject != symbol or (is_comparable and catalog.entry(id).per_share)
            }
            supposed |= by_id(self._at_price(symbol, price))
        return [
            fact for fact in triggers.fired(self._triggers(supposed)) if not triggers.holds(facts[fact.id])
        ]

    def _at_price(self, symbol: str, price: Decimal) -> Iterator[Fact]:
        figures = {"close": price}
        position = self.positions.portfolio.positions.get(symbol)
        if position and not position.doubts:
            value = cents(position.shares * price)
            figures["value"] = value
            if basis := position.basis:
                figures |= {"gain": value - basis, "gain_pct": value / basis - 1}
        return (declared(f"{symbol}/{name}").measured(value, self.day) for name, value in figures.items())

    def _price_facts_on(self, symbol: str, day: date) -> Facts:
        return by_id(facts_of_prices(symbol, self._prices, day))

    @cached_property
    def _risk(self) -> Risk:
        return Risk(self.positions.portfolio, self._watched, self._prices, self.day)

    def _sleeves(self) -> Iterator[Fact]:
        account, sleeves, day = self.account, self.book.policy.sleeves, self.day
        for name in ("main", "scout", "cash"):
            yield declared(f"policy/sleeve_{name}").measured(getattr(sleeves, name), day, batch=POLICY_BATCH)
        if account.value is None:
            yield declared("sleeve/value", account="the sleeves' account").absent(account.cash_doubt)
            return
        doubt = Doubt(account.cash_doubt) if account.cash_doubt else None
        unsettled = sum((each.amount for each in account.incoming), Decimal(0))
        figures = [
            (declared("sleeve/value", account=account.name), account.value),
            (declared("sleeve/settled"), account.settled),
            (declared("sleeve/unsettled"), unsettled),
        ]
        for name, symbol in (("main", account.main), ("scout", account.scout)):
            worth = account.shares[symbol] * account.prices[symbol] if symbol else Decimal(0)
            figures.append(
                (declared(f"sleeve/{name}_weight", symbol=symbol or "nothing"), worth / account.value)
            )
        cash = account.settled + unsettled + account.cash_funds
        figures.append((declared("sleeve/cash_weight"), cash / account.value))
        for fact, value in figures:
            yield fact.measured(value, day, batch=LEDGER_BATCH, doubt=doubt)

    def sale(self, symbol: str, shares: Decimal | None = None) -> Preview:
        """With the account's own choice of lots."""
        lots = self.positions.household.ledgers[self.account.name].lots_of(symbol)
        return self.positions.harvest.what_if.in_order(
            lots.open, shares or lots.shares, self.account.prices[symbol]
        )

    def _switch(self) -> Iterator[Fact]:
        account, day = self.account, self.day
        if account.main is None or account.value is None:
            return
        sale, settles = self.sale(account.main), settlement_day(account.trade_day)
        assumed = ", at assumed rates" if rates_of(self.book.tax)["assumed"] else ""
        for name, aside, value in (("gain", "", sale.gain), ("tax", assumed, sale.tax)):
            fact = declared(f"sleeve/switch_{name}", aside, symbol=account.main, tax=tax_of_sale_on(day))
            if value is None:
                yield fact.absent("a basis is not known")
            else:
                yield fact.measured(value, day, batch=LEDGER_BATCH)
        wait = Decimal((settles - account.trade_day).days)
        yield declared("sleeve/switch_days", day=settles).measured(wait, day, batch=LEDGER_BATCH)

    def _yours(self) -> Iterator[Fact]:
        for symbol, price in self.supplied.prices.items():
            fact = declared(f"{symbol}/your_price", time=f"{clock.now():%H:%M}")
            yield fact.measured(price, self.day, batch=USER_BATCH)
        counts = Counter[str]()
        for symbol, day, text in self.supplied.leads:
            counts[symbol] += 1
            fact = declared(f"{symbol}/lead_{counts[symbol]}", "" if day else ", of unknown age")
            yield fact.worded(outside_text(text, 300), day, known=self.day, batch=USER_BATCH)
