"""The investor's verdicts."""

from collections.abc import Iterator

from tool.book.faults import Fault
from tool.book.models.run import Watchlist
from tool.book.runs import TRADE_PLAN, WATCHLIST, Run
from tool.core.names import did_you_mean, parse_symbol
from tool.lint.rule import rule
from tool.lint.scope import Scope


@rule("error")
def stray_verdict(scope: Scope) -> Iterator[Fault]:
    """A verdict is on a symbol that its review did not cover, is given twice, or is dated before the review.

    A sale that you follow under a mistyped symbol would start no do-not-buy window.

        FERO: followed                              # before
        FERRO: followed                             # after
    """
    for run, document in scope.verdict_documents:
        watchlist = scope.book.document(run.path(WATCHLIST), Watchlist).value
        if not (document.value and document.raw and watchlist and run.read(WATCHLIST)):
            continue
        seen = set()
        for typed in document.raw:
            symbol = parse_symbol(typed)
            day = document.value.root[symbol].date
            if symbol not in watchlist.symbols and not _is_planned(run, symbol):
                message = f"{symbol} is not in this review{did_you_mean(symbol, watchlist.symbols)}"
                yield Fault(document.path, message, (typed,), on_key=True)
            elif symbol in seen:
                yield Fault(document.path, f"{symbol} has a verdict above; keep one", (typed,), on_key=True)
            elif day and day < run.date:
                yield Fault(document.path, f"{day} is before the review, of {run.date}", (typed, "date"))
            seen.add(symbol)


def _is_planned(run: Run, symbol: str) -> bool:
    """A plan may buy a swap partner that the review did not watch."""
    from tool.book.models.trade_plan import TradePlan

    plan = run.book.document(run.path(TRADE_PLAN), TradePlan).value if run.read(TRADE_PLAN) else None
    return plan is not None and any(trade.symbol == symbol for trade in plan.trades)


@rule("warning")
def idle_verdict(scope: Scope) -> Iterator[Fault]:
    """Verdicts are in a run that is open, abandoned or daily, where they are not read.

    Only a final weekly review has decisions. Finalize the run, or move the file to the review that you meant.
    """
    for run, document in scope.verdict_documents:
        if document.raw and (not run.is_weekly or run.status != "final"):
            yield Fault(
                document.path, "these verdicts are not read, because this is not a final weekly review"
            )
