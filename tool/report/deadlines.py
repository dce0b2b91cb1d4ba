"""By when to act, and why. A reason is given only where it is true of that very trade."""

from datetime import date, timedelta
from typing import NamedTuple

from tool.book.models.trade_plan import AIM_OF_ACTION, PlannedTrade, Unmet
from tool.core.calendar import sale_day, trading_day_before
from tool.facts.next_report import as_gathered
from tool.report.context import Context

# A week's scores answer for that week.
_NEXT_REVIEW = timedelta(weeks=1)


class Deadline(NamedTuple):
    day: date
    # What sets it, if not the next review.
    because: str = ""

    def __str__(self) -> str:
        return f"By {self.day}, {self.because}." if self.because else f"By {self.day}."


def next_review(context: Context) -> Deadline:
    return Deadline(context.review.manifest.date + _NEXT_REVIEW)


def of_harvest(context: Context, unmet: list[Unmet]) -> Deadline | None:
    """None unless a loss that the plan leaves can still count this year: by a remedy, or once its wash clears."""
    last, remedies = context.tax.totals.last_trading_day, {each.name: each.remedy for each in unmet}
    for lot in context.tax.harvest:
        if lot.symbol in remedies and (lot.clears_on <= last if lot.clears_on else remedies[lot.symbol]):
            return Deadline(last, f"for the loss to count in {last.year}")
    return None


def of_scores(context: Context, symbol: str, first_day: date | None = None) -> Deadline:
    """Scores hold until the next review, or until the company reports, if one can still trade before that."""
    usual = next_review(context)
    report = as_gathered(context.facts.get(f"{symbol}/next_earnings"))
    if report is None or report.estimated:
        return usual
    last = report.day if report.is_after_the_close else trading_day_before(report.day)
    if last < (first_day or sale_day(context.review.manifest.date)):
        return usual
    return min(usual, Deadline(last, f"before it reports on {report.day}"))


def of_trade(context: Context, trade: PlannedTrade) -> Deadline:
    replaced = [each for each in context.trades if (each.symbol, each.side) == (trade.replaces, "sell")]
    if replaced and trade.aims == ["harvest"]:
        return Deadline(
            max(trade.day, of_trade(context, replaced[0]).day), f"with the sale of {trade.replaces}"
        )
    found = []
    last = context.tax.totals.last_trading_day
    # `gain` is of the lots that are sold, after any wash, and is zero in a sheltered account.
    if trade.gain is not None and trade.gain < 0 and trade.day <= last:
        found.append(Deadline(last, f"for the loss on these shares to count in {last.year}"))
    if any(aim in trade.aims for aim in AIM_OF_ACTION.values()):
        found.append(of_scores(context, trade.symbol, trade.day))
    elif trade.aims != ["harvest"] or not found:
        found.append(next_review(context))
    return max(min(found), Deadline(trade.day))
