"""What is left to do of the latest review's actions, after the trades that were made for them.

A review says to trim 100 shares, and 10 are sold: 15 are left. The next review says the same from carried scores, or
within `wait_days` of the sale. That is the same trim, and still 15 are left.
"""

from collections.abc import Callable, Iterator
from datetime import date, timedelta
from decimal import Decimal
from typing import NamedTuple

from tool.book import runs
from tool.book.models.decision import Decision, Decisions
from tool.book.models.trade_plan import Side
from tool.book.prices import split_ratio
from tool.book.verdicts import REFUSAL_STANDS, TIME_TO_TRADE, GivenVerdict, given_verdicts
from tool.core.doubts import Doubt
from tool.ledger.lots import ZERO
from tool.portfolio.companies import companies
from tool.portfolio.positions import Positions

# A fall in the composite that makes a trim a new one: two points on a dimension that weighs a quarter.
_WORSE_BY = Decimal("0.05")
# Whether a later review has ended a refusal before its time, which scoring judges.
HasEnded = Callable[[GivenVerdict], bool]


class Review(NamedTuple):
    name: str
    day: date
    # By today's ticker.
    decisions: dict[str, Decision]


class Fill(NamedTuple):
    day: date
    # `buy`, `sell`, or what nobody decides, such as `vest`.
    kind: str
    # In today's shares.
    shares: Decimal
    amount: Decimal


class Ruled(NamedTuple):
    """What the verdicts that still stand rule out, and the symbols that the investor chose to harvest."""

    bars: dict[tuple[str, Side], Doubt]
    harvests: set[str]


def _bar(verdict: GivenVerdict, symbol: str, side: Side) -> Doubt:
    word = verdict.given.verdict
    cause = f"you {word} {'buying' if side == 'buy' else 'selling'} {symbol} on {verdict.day}"
    if word == "refused":
        cause += f", which stands through {verdict.lapses}"
    return Doubt(cause, f"to go ahead, run `tool decide {verdict.symbol} follow --run {verdict.run.name}`")


class Actions:
    """`decisions` are those of a run that is being sealed. Without them, the latest final review's count."""

    def __init__(self, positions: Positions, decisions: Decisions | None = None) -> None:
        self._positions, self._sizing = positions, positions.book.policy.sizing
        self._companies = companies(positions.book, positions.day)
        self._unread = self._newest_first(decisions)
        self._reviews: list[Review] = []
        self.latest = self._review(0)
        self.decisions = self.latest.decisions if self.latest else {}

    def shares_to_trim(self, symbol: str) -> Decimal:
        fills = self._fills_toward(symbol, "sell")
        sold = sum((each.shares for each in fills if each.kind == "sell"), ZERO)
        added = sum((each.shares for each in fills if each.kind != "sell"), ZERO)
        held_then = self._positions.portfolio.positions[symbol].shares + sold - added
        return max(ZERO, held_then * self._sizing.trim - sold)

    def dollars_to_buy(self, symbol: str, total: Decimal) -> Decimal:
        """Once a purchase is begun, neither a deposit nor a rise in prices makes it larger."""
        if not (spent := self.spent_on(symbol)):
            return total * self._sizing.buy
        then = self._companies.fact_in(self._first_called(symbol, "buy").name, "portfolio/value")
        return max(ZERO, min(total, (then and then.value) or total) * self._sizing.buy - spent)

    def spent_on(self, symbol: str) -> Decimal:
        return sum((each.amount for each in self._fills_toward(symbol, "buy") if each.kind == "buy"), ZERO)

    def is_begun(self, symbol: str, side: Side) -> bool:
        return any(each.kind == side for each in self._fills_toward(symbol, side))

    def was_traded(self, symbol: str, side: Side, since: date | None = None) -> bool:
        """By default, since the latest review."""
        return any(each.kind == side for each in self._fills(symbol, since or self._reviews[0].day))

    def ruled(self, has_ended: HasEnded | None) -> Ruled:
        """The newest verdict on a trade stands. A deferral lasts only until the next review asks again."""
        day, ruled = self._positions.day, Ruled({}, set())
        seen: set[tuple[str, str]] = set()
        for each in given_verdicts(self._positions.book, day, since=day - REFUSAL_STANDS):
            symbol, word = self._companies.named(each.symbol, each.run.date), each.given.verdict
            if symbol is None or each.lapses < day:
                continue
            if each.given.harvest and (symbol, "sell") not in seen:
                ruled.harvests.add(symbol)
            is_latest = self.latest and each.run.name == self.latest.name
            is_standing = is_latest or (word == "refused" and not (has_ended and has_ended(each)))
            for side in sorted(each.turned_down) if is_standing else ():
                if (symbol, side) not in seen:
                    ruled.bars[symbol, side] = _bar(each, symbol, side)
            seen.update((symbol, side) for side in (each.side, each.promised, *each.turned_down) if side)
        return ruled

    def _newest_first(self, sealing: Decisions | None) -> Iterator[Review]:
        book = self._positions.book
        if sealing:
            yield self._in_todays_tickers(sealing)
        for run in runs.final_reviews(book):
            if run.date <= self._positions.day and not (sealing and run.name == sealing.run):
                yield self._in_todays_tickers(book.load(run.path(runs.DECISIONS), Decisions))

    def _in_todays_tickers(self, decided: Decisions) -> Review:
        named = ((self._companies.named(each.symbol, decided.date), each) for each in decided.decisions)
        return Review(decided.run, decided.date, {symbol: each for symbol, each in named if symbol})

    def _review(self, age: int) -> Review | None:
        while len(self._reviews) <= age and (review := next(self._unread, None)):
            self._reviews.append(review)
        return self._reviews[age] if age < len(self._reviews) else None

    def _fills(self, symbol: str, first: date) -> Iterator[Fill]:
        prices = self._positions.prices
        for account, changes in prices.changes(symbol).items():
            for change in reversed(changes):
                if change.date < first:
                    break
                if trade := change.trade:
                    ratio = split_ratio(prices.splits(symbol, account), change.date, prices.day)
                    kind = "reinvest" if trade.reinvested else trade.type
                    amount = trade.net_amount if kind == "buy" else ZERO
                    yield Fill(change.date, kind, trade.shares * ratio, amount)

    def _fills_toward(self, symbol: str, side: Side) -> list[Fill]:
        """A row has no time, so those of the review's own day count: the other mistake would trade twice."""
        return list(self._fills(symbol, self._first_called(symbol, side).day))

    def _first_called(self, symbol: str, side: Side) -> Review:
        """The review whose action the latest one only repeats, or else the latest."""
        first, age = self._reviews[0], 0
        while earlier := self._review(age := age + 1):
            now, then = first.decisions[symbol], earlier.decisions.get(symbol)
            recent = self._fills(symbol, first.day - timedelta(self._sizing.wait_days))
            traded = [each.day for each in recent if each.kind == side and each.day < first.day]
            is_carried = now.carried_from is not None and now.carried_from[:10] <= str(earlier.day)
            if not is_carried and not any(day <= earlier.day + TIME_TO_TRADE for day in traded):
                break
            if then is None or then.action != now.action:
                continue
            if side == "sell" and (then.composite or ZERO) - (now.composite or ZERO) >= _WORSE_BY:
                break
            has_same_scores = is_carried and now.carried_from in (earlier.name, then.carried_from)
            if has_same_scores or any(earlier.day <= day for day in traded):
                first = earlier
        return first
