"""The investor's verdicts on the decisions of final reviews."""

from collections.abc import Iterator
from datetime import date, timedelta
from typing import TYPE_CHECKING, NamedTuple

from tool.book import runs
from tool.book.models.verdict import Verdict, Verdicts
from tool.book.reader import Book, Document
from tool.book.runs import Run
from tool.core import clock
from tool.core.calendar import CLOSING_BELL

if TYPE_CHECKING:
    from tool.book.models.decision import Decision
    from tool.book.models.trade_plan import PlannedTrade, Side

REFUSAL_STANDS = timedelta(weeks=8)
# How long after any other verdict a trade is taken to come of it.
TIME_TO_TRADE = timedelta(30)
# How much older than its verdict a review is looked for, unless it was still the latest.
_LATE_VERDICT = timedelta(weeks=4)


def verdict_document(run: Run) -> Document[Verdicts] | None:
    is_there = runs.VERDICTS in run.book.files.names(run.folder)
    return run.book.document(run.path(runs.VERDICTS), Verdicts) if is_there else None


def verdicts_of(run: Run) -> dict[str, Verdict]:
    """By symbol. Empty if the run has no such file; refuses if the file has a fault."""
    document = verdict_document(run)
    return run.book.require(document).root if document else {}


def decisions_by_symbol(run: Run) -> dict[str, "Decision"]:
    from tool.book.models.decision import Decisions

    return {each.symbol: each for each in run.book.load(run.path(runs.DECISIONS), Decisions).decisions}


def planned_by_symbol(run: Run) -> dict[str, list["PlannedTrade"]]:
    """The trades of its sealed plan, if it has one."""
    from tool.book.models.trade_plan import TradePlan

    path = run.path(runs.TRADE_PLAN)
    by_symbol: dict[str, list[PlannedTrade]] = {}
    for trade in run.book.load(path, TradePlan).trades if run.book.files.has(path) else ():
        by_symbol.setdefault(trade.symbol, []).append(trade)
    return by_symbol


def comes_after(run: Run, traded: date) -> bool:
    """A trade on the review's own day counts only if the market had not closed at the gather."""
    return traded > run.date or (traded == run.date and run.manifest.gathered < f"{traded}T{CLOSING_BELL}")


class GivenVerdict(NamedTuple):
    """A verdict, with what it was given on. A fund that is harvested, or is in the plan, may have had no decision."""

    run: Run
    symbol: str
    given: Verdict
    decision: "Decision | None"

    @property
    def day(self) -> date:
        return self.given.date or self.run.date

    @property
    def side(self) -> "Side | None":
        """The trade that the decision called for."""
        if self.decision and self.decision.action == "BUY_MORE":
            return "buy"
        is_sale = self.decision and self.decision.held and self.decision.action in ("TRIM", "EXIT")
        return "sell" if is_sale else None

    @property
    def promised(self) -> str | None:
        """The trade that the investor said they would make."""
        given = self.given
        if given.harvest:
            return "sell"
        if given.trade and given.verdict != "refused":
            return given.trade
        return self.side if given.verdict == "followed" else None

    @property
    def turned_down(self) -> set["Side"]:
        """The decision's trade and the sealed plan's, but for one that the investor said they would make."""
        if self.given.verdict == "followed":
            return set()
        planned = planned_by_symbol(self.run).get(self.symbol, [])
        sides = {trade.side for trade in planned if trade.side != self.promised}
        return sides | {self.side} if self.side else sides

    @property
    def lapses(self) -> date:
        return self.day + (REFUSAL_STANDS if self.given.verdict == "refused" else TIME_TO_TRADE)

    def covers(self, traded: date) -> bool:
        return traded <= self.lapses and comes_after(self.run, traded)


def given_verdicts(book: Book, day: date, since: date | None = None) -> Iterator[GivenVerdict]:
    """As known on the day, newest review first. With `since`, only those given from then on, in few reads."""
    for run in runs.all_runs(book):
        if not run.is_weekly or run.date > day or run.status != "final":
            continue
        for symbol, given in verdicts_of(run).items():
            # Seen from a past day, one with no date may have been given later.
            is_known = day >= clock.today() or (given.date or date.max) <= day
            if is_known and (given.date or run.date) >= (since or date.min):
                yield GivenVerdict(run, symbol, given, decisions_by_symbol(run).get(symbol))
        if since and run.date < since - _LATE_VERDICT:
            return
