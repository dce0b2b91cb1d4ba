"""The constitution of swing rotation: what a decision card may not say. No setting or waiver lifts these."""

from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING

from tool.book import layout, runs
from tool.book.faults import Fault, Keys
from tool.core.names import counted, did_you_mean
from tool.facts import catalog
from tool.facts.citations import cited_ids
from tool.facts.model import Fact
from tool.lint.rule import rule
from tool.lint.scope import Scope
from tool.lint.sized_purchases import sized_purchases

if TYPE_CHECKING:
    from tool.lint.cards import OpenCard

_CARDS_COMPARED = 5
# Shorter than this, the same words may be written twice in good faith.
_SHORTEST_PASTE = 40


@rule("error", locked=True)
def bad_card(scope: Scope) -> Iterator[Fault]:
    """A card strays from the names that it was gathered for, or has a depth, a trade or a condition that cannot be.

    It trades only its own names, though it may sell the main or scout name to make room for one. A trade is made on a
    trading day that has not passed, and a sale is of shares that are held. A quick card has one name and no trades,
    and a focused one at most two names. Each entry of `recheck` is a condition, such as `NVDA/close < NVDA/support`,
    or a later day.
    """
    for each in scope.passages.cards:
        from tool.swing.card_levels import why_no_recheck

        for symbol in each.card.names.keys() - set(each.account.names):
            hint = did_you_mean(symbol, each.account.names) or "; start another with `tool card new`"
            yield each.fault(f"this card is not about {symbol}{hint}", "names", symbol)._replace(on_key=True)
        yield from _too_shallow(each)
        yield from _stray_trades(each)
        for index, text in enumerate(each.card.recheck):
            if reason := why_no_recheck(text, each.run.date):
                yield each.fault(reason, "recheck", index)
        yield from each.objections("bad-card")


def _too_shallow(each: "OpenCard") -> Iterator[Fault]:
    depth, count = each.card.depth, len(each.account.names)
    if depth != "full" and count > 2:
        yield each.fault(f"a card on {count} names is a full card; put back `depth: full`", "depth")
    elif depth == "quick" and (count > 1 or each.account.trade):
        yield each.fault("a quick card is for one name and no trade; make it `depth: focused`", "depth")
    elif depth == "quick" and each.card.actions:
        yield each.fault("a quick card has no trades; start one with `tool card new --trade`", "depth")


def _stray_trades(each: "OpenCard") -> Iterator[Fault]:
    card, account = each.card, each.account
    wanted = {action.symbol for action in card.actions if action.side == "buy"}
    wanted |= {symbol for symbol, note in card.names.items() if note.hook == "YES"}
    making_room = (account.main, account.scout, *account.leaving) if wanted & set(account.names) else ()
    # A blank card holds the pending plan, which may be about other names.
    for index, action in enumerate(() if card.is_blank else card.actions):
        if action.symbol not in account.names and not (
            action.side == "sell" and action.symbol in making_room
        ):
            message = (
                f"this card is not about {action.symbol}, so it cannot {action.side} it; "
                f"take the trade out, or start a card that names {action.symbol} too"
            )
            yield each.fault(message, "actions", index, "symbol")


@rule("error", locked=True)
def blind_buy(scope: Scope) -> Iterator[Fault]:
    """A purchase gives a number of shares, though the account's cash is stale or unknown, or the name has no price.

    Bring the account up to date and start a new card, or leave `shares` out and write scenarios. Prose that says to
    buy so many shares or dollars counts too, even after an "if".
    """
    for each in scope.passages.cards:
        yield from each.objections("blind-buy")
        symbols = [*each.policy.tracklist, *each.account.names]
        for passage in scope.passages.of_card(each):
            for span, symbol in sized_purchases(passage, symbols):
                is_unpriced = symbol and symbol not in each.account.prices
                if doubt := each.account.cash_doubt or (is_unpriced and f"{symbol} has no fresh price"):
                    yield passage.fault(f"{doubt}, so give the purchase no size", *span)


@rule("error", locked=True)
def unsettled_money(scope: Scope) -> Iterator[Fault]:
    """A purchase is dated before the cash for it has settled. The cash sleeve is not there to bridge the gap.

    {side: buy, symbol: AMD, date: 2025-10-10}      # before: Friday, the day of the sale
    {side: buy, symbol: AMD, date: 2025-10-14}      # after: Monday is Columbus Day
    """
    for each in scope.passages.cards:
        yield from each.objections("unsettled-money")


@rule("error", locked=True)
def beyond_sleeves(scope: Scope) -> Iterator[Fault]:
    """A purchase overfills its sleeve, puts a second name in it, eats the cash sleeve, or is off the tracklist."""
    for each in scope.passages.cards:
        yield from each.objections("beyond-sleeves")


@rule("error", locked=True)
def unready_entry(scope: Scope) -> Iterator[Fault]:
    """A name is bought or given YES for the main sleeve, on an unclear timeframe, or past a gate that has not passed.

    A gate that is unknown has not passed. A name whose `role` is `scout` or `watch` is never ready.
    """
    for each in scope.passages.cards:
        from tool.swing.constitution import why_not_main

        yield from each.objections("unready-entry")
        for symbol, note in each.card.names.items():
            is_entry = note.hook == "YES" and symbol != each.account.main and symbol in each.account.names
            if is_entry and (reasons := "; ".join(why_not_main(symbol, each.account, each.citable))):
                yield each.fault(
                    f"{symbol} may not enter the main sleeve: {reasons}", "names", symbol, "hook"
                )


def _is_hearsay(fact: Fact) -> bool:
    return fact.subject == "research" or fact.id.partition("/")[2].startswith(("news_", "lead_"))


def _bears_on(fact: Fact, symbol: str, *, is_sale: bool) -> bool:
    """Whether it could be a reason beside a headline. The market or the account can be one to sell any name."""
    if _is_hearsay(fact) or fact.is_yours or fact.doubt or fact.id.endswith("/price_age"):
        return False
    return fact.subject == symbol or (is_sale and fact.subject in ("macro", "sleeve", "portfolio", "tax"))


@rule("error", locked=True)
def headline_action(scope: Scope) -> Iterator[Fault]:
    """A trade or a YES rests on nothing but headlines, leads or research.

    Beside them it needs a gathered fact of that name, or for a sale one of the market or the account.

        why: "It won a contract [AMD/news_3f2a9c]."                                         # before
        why: "It won a contract [AMD/news_3f2a9c], and is in an uptrend [AMD/timeframe]."   # after
    """
    for each in scope.passages.cards:
        reasons: list[tuple[str, str, bool, Keys]] = [
            (action.why, action.symbol, action.side == "sell", ("actions", index, "why"))
            for index, action in enumerate(each.card.actions)
        ]
        reasons += [
            (note.why, symbol, False, ("names", symbol, "why"))
            for symbol, note in each.card.names.items()
            if note.hook == "YES"
        ]
        for why, symbol, is_sale, keys in reasons:
            cited = each.cited(why)
            needs_more = not cited or any(map(_is_hearsay, cited))
            if (
                why.strip()
                and needs_more
                and not any(_bears_on(fact, symbol, is_sale=is_sale) for fact in cited)
            ):
                yield each.fault(
                    f"this rests on no gathered figure of {symbol}; cite one, or do not act", *keys
                )


@rule("error", locked=True)
def blind_rotation(scope: Scope) -> Iterator[Fault]:
    """One name is sold to buy another, and a reason cites no structure fact of its own name.

    Structure is the timeframe, an average, a level, the ATR, volume, strength or momentum. Where those are missing,
    there can be no rotation.

        why: "It is cheaper [AMD/pe]."                      # before
        why: "It ranks 1 [AMD/momentum_rank] now."          # after
    """
    for each in scope.passages.cards:
        trades = each.card.actions
        sold, bought = (
            {action.symbol for action in trades if action.side == side} for side in ("sell", "buy")
        )
        for index, action in enumerate(trades if sold and bought - sold else ()):
            own = [
                fact
                for fact in each.cited(action.why)
                if catalog.entry(fact.id).structure and fact.subject == action.symbol
            ]
            average = each.citable(f"{action.symbol}/sma_20")
            if average is None or average.missing:
                yield each.fault(
                    f"{action.symbol} has no structure facts, so write scenarios instead",
                    "actions",
                    index,
                    "symbol",
                )
            elif action.why.strip() and not own:
                yield each.fault(
                    f"cite the structure of {action.symbol}, such as [{action.symbol}/timeframe]",
                    "actions",
                    index,
                    "why",
                )


@rule("error", locked=True)
def needless_full_card(scope: Scope) -> Iterator[Fault]:
    """A full card is about one name. It is for choosing among several.

    depth: full                                 # before
    depth: focused                              # after
    """
    for each in scope.passages.cards:
        if each.card.depth == "full" and len(each.account.names) < 2:
            yield each.fault("one name takes a quick or a focused card", "depth")


@rule("error", locked=True)
def stale_conclusion(scope: Scope) -> Iterator[Fault]:
    """An old conclusion is passed off as fresh.

    That is a hook which repeats an earlier card's word for word, or cites only earlier runs, or a card that is still
    open after its trading day. Say what today's facts show, on a card of today's.
    """
    for each in scope.passages.cards:
        from tool.book.models.card import Card

        if not each.card.is_blank and scope.today > each.account.trade_day:
            age = counted((scope.today - each.run.date).days, "day")
            yield each.fault(f"this card's facts are {age} old; start again with `tool card new`", "depth")
        finals = (run for run in runs.all_runs(scope.book) if run.kind == "card" and run.status == "final")
        earlier = {
            (symbol, " ".join(note.why.split())): run.name
            for run in (islice(finals, _CARDS_COMPARED) if not each.card.is_blank else ())
            if run.date < each.run.date and (card := scope.book.document(run.path(runs.CARD), Card).value)
            for symbol, note in card.names.items()
        }
        for symbol, note in each.card.names.items():
            ids, words = cited_ids(note.why), " ".join(note.why.split())
            if ids and all("@" in id for id in ids):
                yield each.fault("this cites only earlier runs; cite today's facts", "names", symbol, "why")
            elif len(words) >= _SHORTEST_PASTE and (symbol, words) in earlier:
                yield each.fault(
                    f"this is word for word the hook of {earlier[symbol, words]}", "names", symbol, "why"
                )


@rule("error", locked=True)
def unapproved_thesis(scope: Scope) -> Iterator[Fault]:
    """A name that a card judges or trades has a `core_thesis` or `gates` that changed without the investor's approval.

    The investor runs `tool approve`, or the change is undone.
    """
    for each in scope.passages.cards:
        from tool.lint.approvals import unapproved_changes
        from tool.portfolio.companies import companies

        changed = {} if each.card.is_blank else unapproved_changes(scope.book)
        places: dict[str, Keys] = {symbol: ("names", symbol) for symbol in each.card.names}
        for index, action in enumerate(each.card.actions):
            places.setdefault(action.symbol, ("actions", index, "symbol"))
        for symbol, keys in places.items():
            files = companies(scope.book).profile_files.get(symbol, ())
            if changed.keys() & {layout.profile_path(symbol), *(file.path for file in files)}:
                message = (
                    f"the core thesis or a gate of {symbol} has changed; "
                    "the investor must run `tool approve`, or undo it"
                )
                yield each.fault(message, *keys)._replace(on_key=keys[0] == "names")
