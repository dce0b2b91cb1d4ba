"""What a scorer said of a symbol last time, and what the investor did about it."""

from datetime import date
from functools import cached_property
from typing import NamedTuple

from tool.book import runs
from tool.book.models.decision import Action, Decision
from tool.book.models.fields import Score
from tool.book.models.run import ScoreSheet
from tool.book.models.trade_plan import PlannedTrade
from tool.book.verdicts import REFUSAL_STANDS, comes_after, given_verdicts, planned_by_symbol
from tool.core import clock
from tool.facts.citations import dated
from tool.portfolio.companies import companies
from tool.portfolio.decided_trades import Made, trades_from
from tool.portfolio.prices import Prices
from tool.scoring.memory import Memory, citable_name
from tool.scoring.verdict_notes import VerdictState, verdict_state

_VERDICTS_SHOWN = 3


class Reason(NamedTuple):
    dimension: str
    score: Score | None
    # Each citation names the review that it was written in.
    why: str


class LastScores(NamedTuple):
    run: str
    action: Action
    held: bool
    reasons: list[Reason]


class Recalled(NamedTuple):
    last: LastScores | None
    # Newest first.
    verdicts: list[VerdictState]
    # By the last review.
    planned: list[PlannedTrade]
    # Since it was last scored.
    traded: list[Made]


class Recall:
    """Read from the book as it stands, since a verdict or a trade may be recorded after the gather."""

    def __init__(self, run: runs.Run) -> None:
        self._book, self._day = run.book, run.judged_through
        self._prices = Prices(run.book, min(self._day, clock.today()))
        self._memory = Memory(run.book, run.date, self._prices)
        self._named = companies(run.book, run.date).named

    def of(self, symbol: str) -> Recalled:
        verdicts = [each for each in self._verdicts if self._is(symbol, each.symbol, each.run)]
        if not self._memory.runs:
            return Recalled(None, verdicts, [], [])
        latest = since = self._memory.runs[0]
        last = None
        if scored := self._memory.last_written(symbol):
            since, decision = scored
            last = self._last_scores(since, decision)
        return Recalled(
            last,
            verdicts[:_VERDICTS_SHOWN],
            [
                trade
                for ticker, trades in planned_by_symbol(latest).items()
                if self._is(symbol, ticker, latest.name)
                for trade in trades
            ],
            [
                each
                for each in self._trades
                if self._named(each.symbol, each.date) == symbol and comes_after(since, each.date)
            ],
        )

    def _last_scores(self, run: runs.Run, decision: Decision) -> LastScores:
        sheet = self._book.load(run.path(f"{runs.SCORES}/{decision.symbol}.yaml"), ScoreSheet)
        reasons = [
            Reason(name, each.score, dated(each.why, citable_name(run.name)))
            for name, each in sheet.scores.items()
        ]
        return LastScores(run.name, decision.action, decision.held, reasons)

    def _is(self, symbol: str, ticker: str, run: str) -> bool:
        return self._named(ticker, date.fromisoformat(run[:10])) == symbol

    @cached_property
    def _verdicts(self) -> list[VerdictState]:
        return list(map(verdict_state, given_verdicts(self._book, self._day, self._day - REFUSAL_STANDS)))

    @cached_property
    def _trades(self) -> list[Made]:
        return trades_from(self._prices.household, self._memory.runs[-1].date)
