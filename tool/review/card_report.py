"""A decision card as a report: first what to trade and which prices to watch, then the case for each name."""

from collections.abc import Iterator
from datetime import date
from decimal import Decimal
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from tool.book.models.card import Card, SleeveAccount
from tool.core import calendar
from tool.core.figures import money, quantity
from tool.core.text import capitalized
from tool.facts import triggers
from tool.lint.cards import prose_of
from tool.report import parts
from tool.report.marks import Marker
from tool.report.model import (
    WARNINGS_TITLE,
    Block,
    Column,
    Paragraph,
    Place,
    Prose,
    Quote,
    Ref,
    Report,
    Section,
    Strong,
    Table,
    Text,
    bullets,
    figures,
    holding_ref,
    section_if_any,
)
from tool.review.cards import decides_trades, trade_warnings
from tool.scoring.review import Review
from tool.swing import level_words as words
from tool.swing.card_levels import Level, days_of, entry_of, holds, levels_of
from tool.swing.funding import Funding, in_order
from tool.swing.level_watch import WatchedLevel
from tool.swing.results import PricedAction
from tool.swing.sleeves import priced

_TITLES = {"quick": "Quick answer", "focused": "Note", "full": "Decision card"}
_HOOKS = ("YES", "CONDITIONAL", "NO")


class _Trade(NamedTuple):
    action: PricedAction
    why: str
    settled_after: Decimal | None


def card_report(review: Review, card: Card, account: SleeveAccount, earlier: list[WatchedLevel]) -> Report:
    """`earlier` are the levels of earlier cards that this one leaves standing."""
    writer = _Writer(review, card, account, earlier)
    return Report(
        f"{_TITLES[card.depth]} of {review.manifest.date}", list(writer.first_screen()), list(writer.rest())
    )


class _Writer:
    def __init__(
        self, review: Review, card: Card, account: SleeveAccount, earlier: list[WatchedLevel]
    ) -> None:
        self._review, self._card, self._account, self._earlier = review, card, account, earlier
        self._day, self._fact_of = review.manifest.date, review.citable
        self._marker = Marker(review.citable)
        self._levels = sorted(levels_of(card, account, self._fact_of), key=lambda each: each.kind != "stop")
        self._names = sorted(account.names, key=lambda each: _HOOKS.index(card.names[each].hook or "NO"))

    def first_screen(self) -> Iterator[Block]:
        yield from parts.banner(self._review)
        yield from parts.emergencies(self._review)
        if decides_trades(self._card, self._account):
            yield from self._trades_by_day()
        if missing := self._account.missing:
            thin: Text = [Strong("The inputs were too thin for a precise answer."), " For one, supply:"]
            yield Section("What is lacking", [Paragraph(thin), *bullets(map(Prose, missing))])
        yield from section_if_any(WARNINGS_TITLE, bullets(map(Prose, self._warnings())), is_about_orders=True)
        answers = ([holding_ref(each), ": ", self._answer(each)] for each in self._names)
        yield Section("Does it deserve the main sleeve?", bullets(answers))
        yield from section_if_any("Levels to watch", self._watched())
        yield from self._prose("Summary", self._card.summary)
        yield from parts.unapproved(self._review)

    def rest(self) -> Iterator[Block]:
        card, review = self._card, self._review
        traded = (each.symbol for each in card.actions)
        yield Section("Names", [self._name(each) for each in dict.fromkeys([*self._names, *traded])])
        for title, text in (
            ("Across the names", card.cross_view),
            ("Regime", card.regime),
            ("Market context", card.market_context),
            ("Timeframe alignment", card.alignment),
            ("Scenarios", card.scenarios),
            ("Risk check", card.risk_check),
            ("Risk warnings", card.warnings),
        ):
            yield from self._prose(title, text)
        if self._trades or card.depth == "full":
            yield Section("Cash", list(self._cash()))
        cited = parts.evidence(review, "\n\n".join(text for _, text in prose_of(card)))
        tally = [each.text for each in self._marker.count() if isinstance(each, Paragraph)]
        yield Section("Facts cited", cited, summary=tally, folded=bool(cited))
        yield from parts.missing_or_stale(review.grouped_notices() + review.watchlist.gaps)
        yield from parts.waivers(review)
        yield Paragraph(
            f"The words are those of {card.advisor or 'an unnamed advisor'}. Nothing here places an order, and "
            "positions change only when you record or import a trade."
        )

    def _prose(self, title: str, text: str) -> Iterator[Block]:
        if text.strip():
            yield Section(title, [Quote(self._marker.marked(text))])

    @cached_property
    def _trades(self) -> list[_Trade]:
        account, trades = self._account, []
        funding = Funding(account, self._review.policy.sleeves)
        for _, action in in_order(self._card.actions):
            is_priced = action.symbol in account.prices and account.value is not None
            if is_priced:
                funding.make(action)
            left = funding.settled(action.date) if is_priced and not account.cash_doubt else None
            trades.append(_Trade(priced(action, account), action.why, left))
        return trades

    def _when(self, day: date) -> str:
        near = {0: "Today, ", 1: "Tomorrow, "}.get((day - self._day).days, "")
        return near + words.day_in_words(day)

    def _trades_by_day(self) -> Iterator[Block]:
        """The first two days on which one could trade are given even if they have no trade."""
        if not self._trades:
            yield Section("Trades", [Paragraph("None. Any that were pending are withdrawn.")])
            return
        first = self._account.trade_day
        by_day = {day: list(each) for day, each in groupby(self._trades, lambda each: each.action.date)}
        for day in sorted({first, calendar.trading_day_after(first), *by_day}):
            lines: list[Text] = [
                [Strong(_order(each.action)), self._cost(each.action)] for each in by_day.get(day, ())
            ]
            yield Section(self._when(day), bullets(lines) or [Paragraph("No trade.")])

    def _cost(self, action: PricedAction) -> str:
        whose = "your price of" if f"{action.symbol}/your_price" in self._review.facts else "about"
        price = f" at {whose} {money(action.price)}" if action.price else ""
        amount = f", {money(action.amount)} in all" if action.amount else ""
        way = "out of" if action.side == "sell" else "for" if action.shares else "to fill"
        return f"{price}{amount}, {way} the {action.sleeve} sleeve."

    def _warnings(self) -> list[str]:
        card = self._card
        bought, sold = (
            [each.symbol for each in card.actions if each.side == side] for side in ("buy", "sell")
        )
        # A YES invites a purchase even on a card that lists none.
        bought += [symbol for symbol, note in card.names.items() if note.hook != "NO"]
        return trade_warnings(self._account, bought, sold)

    def _answer(self, symbol: str) -> Text:
        if entry := entry_of(self._card, symbol, self._fact_of):
            already = ", which holds now" if holds(entry.test, self._fact_of) else ""
            return [Strong("Only if"), f" {words.in_words(entry, self._fact_of)}{already}."]
        return Strong("Yes." if self._card.names[symbol].hook == "YES" else "No.")

    def _watched(self) -> list[Block]:
        lines = [self._level(each) for each in self._levels if each.kind != "entry"]
        lines += (
            [Strong("Look again"), f" on {words.day_in_words(each)}."]
            for each in days_of(self._card, self._day)
        )
        lines += (each.text for each in self._earlier)
        return bullets(lines)

    def _level(self, level: Level) -> Text:
        before, symbol, after = words.in_words(level, self._fact_of).partition(level.subject)
        fact, state = self._fact_of(level.test.fact), ""
        if level.doubt:
            state = f" It cannot be watched: {level.doubt.cause}."
        elif fact and fact.value is not None:
            state = f" {'Last close' if level.price else 'Now'}: {fact.shown}{fact.caution}"
            state += ", already past it." if holds(level.test, self._fact_of) else "."
        return [
            Strong(words.purpose(level)),
            " if ",
            before,
            holding_ref(symbol) if symbol else "",
            f"{after}.",
            state,
        ]

    def _name(self, symbol: str) -> Section:
        note, marked = self._card.names.get(symbol), self._marker.marked
        blocks: list[Block] = []
        lines: list[Text] = []
        if note:
            blocks.append(
                Paragraph([Strong("Main sleeve?"), " ", self._answer(symbol), " ", Prose(marked(note.why))])
            )
            lines += (
                [Strong(f"{key.capitalize()}:"), " ", Prose(marked(text))]
                for key in ("verdict", "reasons", "catalyst", "risk", "watch")
                if (text := getattr(note, key)).strip()
            )
        lines += (
            [Strong(f"{_verb(action)} on {action.date:%A}:"), " ", Prose(marked(why))]
            for action, why, _ in self._trades
            if action.symbol == symbol
        )
        lines += (self._level(each) for each in self._levels if each.about == symbol and each.kind != "entry")
        lines += self._triggers(symbol)
        return Section(symbol, [*blocks, *bullets(lines)], Place("holding", symbol), self._standing(symbol))

    def _standing(self, symbol: str) -> str:
        account, close, trend = (
            self._account,
            *(self._fact_of(f"{symbol}/{each}") for each in ("close", "timeframe")),
        )
        sleeve = {account.scout: "the scout", account.main: "in the main sleeve"}.get(symbol)
        said = [
            sleeve or ("held" if symbol in account.shares else "not held"),
            f"last close {close.shown}{close.caution}" if close and close.value is not None else "no price",
            f"trend: {trend.text.replace('_', ' ')}" if trend and trend.text else "",
        ]
        return capitalized("; ".join(filter(None, said))) + "."

    def _triggers(self, symbol: str) -> Iterator[Text]:
        """Those of its profile that were judged."""
        for fact in self._review.facts.values():
            kind = triggers.kind_of(fact.id)
            if fact.subject == symbol and kind not in (None, "gate") and fact.text:
                condition = words.in_words(Level("recheck", triggers.condition_of(fact)), self._fact_of)
                state = Strong("It has fired.") if triggers.holds(fact) else "It has not fired."
                yield [f"Your {kind} trigger is that {condition}. ", state]

    def _cash(self) -> Iterator[Block]:
        account = self._account
        if account.cash_doubt:
            yield Paragraph(["The cash cannot be relied on: ", Prose(account.cash_doubt), "."])
        else:
            incoming = "".join(
                f", and {money(each.amount)} that settles on {each.settles}" for each in account.incoming
            )
            yield Paragraph(f"The account {account.name} has {money(account.settled)} settled{incoming}.")
        rows: list[list[Text]] = [
            [
                _order(action),
                str(action.date),
                str(action.settles or ""),
                "" if left is None else money(left),
            ]
            for action, _, left in self._trades
        ]
        if rows:
            columns = [Column("Trade"), Column("Day"), Column("Proceeds settle", minor=True)]
            yield Table([*columns, *figures("Settled cash after")], rows)


def _verb(action: PricedAction) -> str:
    size = quantity(action.shares) if action.shares else "all" if action.side == "sell" else ""
    return f"{action.side.capitalize()} {size}".strip()


def _order(action: PricedAction) -> list[str | Ref]:
    return [f"{_verb(action)} ", holding_ref(action.symbol)]
