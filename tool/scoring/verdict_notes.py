"""What reports and listings say of the investor's verdicts, and of the trades that followed."""

from collections.abc import Iterator
from datetime import date, timedelta
from typing import Literal, NamedTuple

from tool.book import runs
from tool.book.models.decision import Action, Decision
from tool.book.reader import Book
from tool.book.verdicts import REFUSAL_STANDS, GivenVerdict, comes_after, decisions_by_symbol, given_verdicts
from tool.core import clock
from tool.facts.store import load_input
from tool.ledger.completeness import completeness_in
from tool.ledger.household import Household
from tool.portfolio.companies import companies
from tool.portfolio.decided_trades import Made, Match, matches, trades_from
from tool.portfolio.prices import Prices
from tool.portfolio.watchlist import watched_symbols
from tool.scoring.changes import material_changes
from tool.scoring.review import Review
from tool.scoring.wording import action_word

# A trade imported later than this is left to `tool verdicts`.
_LATE_IMPORT = timedelta(weeks=13)


class Refusal(NamedTuple):
    run: str
    date: date
    action: Action
    why: str


class VerdictState(NamedTuple):
    run: str
    symbol: str
    action: Action | None
    held: bool
    verdict: str
    why: str
    date: date
    harvest: bool
    # The side of the plan's trade, where the plan was followed.
    trade: str | None


class FollowedUp(NamedTuple):
    """A verdict with the trades that came of it."""

    verdict: VerdictState
    outcome: Literal["traded", "against", "awaited", "not_traded"] | None
    trades: list[Made]
    given: GivenVerdict
    # The trades that do not go against it.
    matched: list[Made]


class VerdictRecord(NamedTuple):
    """Newest first."""

    verdicts: list[FollowedUp]
    # The trades that have no verdict, or go against one.
    unmatched: list[Match]


def standing_refusals(prices: Prices, review: Review) -> dict[str, Refusal]:
    """A refusal ends with a later verdict, another action, a material change, or eight weeks."""
    book, day = prices.book, prices.day
    # A verdict on last week's review may come between this week's gather and its finalize.
    known_by = day if review.manifest.backdated else max(day, clock.today())
    latest: dict[str, GivenVerdict] = {}
    for verdict in given_verdicts(book, known_by, since=day - REFUSAL_STANDS):
        symbol = companies(book, day).named(verdict.symbol, verdict.run.date)
        if symbol and verdict.run.date <= day and verdict.run.name != review.name:
            latest.setdefault(symbol, verdict)
    standing = {}
    for now in review.decisions.decisions:
        last = latest.get(now.symbol)
        if not (last and last.decision and last.given.verdict == "refused" and day < last.lapses):
            continue
        if not is_overtaken(last, prices, review):
            standing[now.symbol] = Refusal(last.run.name, last.day, _call(last.decision)[0], last.given.why)
    return standing


def is_overtaken(refusal: GivenVerdict, prices: Prices, review: Review) -> bool:
    """By another action or a material change, as of that later review. What is not scored has neither."""
    symbol = companies(prices.book, prices.day).named(refusal.symbol, refusal.run.date)
    now = next((each for each in review.decisions.decisions if each.symbol == symbol), None)
    if now is None or refusal.decision is None:
        return False
    return not _has_stayed(refusal, now, prices.day) or bool(
        material_changes(prices, now.symbol, refusal.run, review.facts, now.theses, review.policy)
    )


def _call(decision: Decision) -> tuple[Action, bool]:
    """Carrying a score holds a buy back, but is no change of mind."""
    is_carried = {each.cause for each in decision.causes} == {"carried"}
    return decision.held_back if is_carried and decision.held_back else decision.action, decision.held


def _has_stayed(verdict: GivenVerdict, now: Decision, day: date) -> bool:
    """In every review since: an action that went away and came back is a new call."""
    for run in runs.final_reviews(verdict.run.book):
        tickers = companies(run.book, day).tickers_in(now.symbol, run.date) if run.date <= day else []
        then = next(filter(None, (decisions_by_symbol(run).get(each) for each in tickers)), None)
        if then and then.action != "UNSCORED" and _call(then) != _call(now):
            return False
        if run.name == verdict.run.name:
            break
    return True


def unexplained_trades(book: Book, household: Household) -> list[dict[str, object]]:
    """The trades that are new since the last weekly review, and have no verdict or go against one."""
    day = household.through
    last = next((run for run in runs.final_reviews(book) if run.date <= day), None)
    if last is None:
        return []
    then = load_input(
        last, runs.TAX, lambda tax: {row["account"]: row["complete_through"] for row in tax["cash"]}
    )

    def is_new(trade: Made) -> bool:
        """Or made before that review, in days that have only since been imported."""
        was, now = then.get(trade.account), completeness_in(household, trade.account).through
        return comes_after(last, trade.date) or bool(was and now and was < str(trade.date) <= str(now))

    trades = list(filter(is_new, _decided_trades(book, household, last.date - _LATE_IMPORT)))
    found = (
        matches(
            trades, given_verdicts(book, day, since=trades[0].date - REFUSAL_STANDS), companies(book, day)
        )
        if trades
        else ()
    )
    return [
        {**each.trade._asdict(), "date": str(each.trade.date), "note": note_on(each)}
        for each in found
        if each.fit != "matched"
    ]


def verdict_record(book: Book, household: Household) -> VerdictRecord:
    day = household.through
    every = list(given_verdicts(book, day))
    found = list(matches(_decided_trades(book, household, date.min), every, companies(book, day)))[::-1]
    own: dict[tuple[str, str], list[Match]] = {}
    for each in found:
        if each.verdict:
            own.setdefault((each.verdict.run.name, each.verdict.symbol), []).append(each)
    return VerdictRecord(
        [_with_trades(each, own.get((each.run.name, each.symbol), []), day) for each in every],
        [each for each in found if each.fit != "matched"],
    )


def verdict_state(verdict: GivenVerdict) -> VerdictState:
    decision, given = verdict.decision, verdict.given
    action, held = (decision.action, decision.held) if decision else (None, True)
    return VerdictState(
        verdict.run.name,
        verdict.symbol,
        action,
        held,
        given.verdict,
        given.why,
        verdict.day,
        given.harvest,
        given.trade,
    )


def _with_trades(verdict: GivenVerdict, own: list[Match], day: date) -> FollowedUp:
    state, trades = verdict_state(verdict), [each.trade for each in own]
    matched = [each.trade for each in own if each.fit == "matched"]
    if own:
        return FollowedUp(state, "traded" if matched == trades else "against", trades, verdict, matched)
    if verdict.promised:
        return FollowedUp(state, "awaited" if day <= verdict.lapses else "not_traded", [], verdict, [])
    return FollowedUp(state, None, [], verdict, [])


def _decided_trades(book: Book, household: Household, since: date) -> Iterator[Made]:
    """From the first review on. Moving money in and out of a cash fund decides nothing."""
    first = next(
        (run for run in reversed(runs.all_runs(book)) if run.is_weekly and run.status == "final"), None
    )
    if first is None:
        return iter(())
    trades = trades_from(household, max(since, first.date))
    watched = watched_symbols(book, {each.symbol for each in trades}, book.securities)
    return (each for each in trades if comes_after(first, each.date) and watched[each.symbol].role != "cash")


def note_on(match: Match) -> str:
    verdict = match.verdict
    if verdict is None or verdict.decision is None:
        return "no verdict"
    action = action_word(verdict.decision.action, verdict.decision.held)
    return f"against your verdict: you {verdict.given.verdict} {action} on {verdict.day}"
