"""What cannot wait for the weekly report, and which of it the investor has not yet been told."""

from collections.abc import Iterator
from datetime import date, timedelta
from typing import NamedTuple

from tool.book import runs
from tool.core import calendar, clock
from tool.core.figures import money
from tool.core.names import counted, some_of
from tool.core.text import capitalized
from tool.facts import triggers
from tool.facts.store import FactLines
from tool.portfolio.companies import companies
from tool.portfolio.limits import breaches
from tool.portfolio.positions import Positions
from tool.review.gather.plan import last_close_by
from tool.review.gather.triage import Triage
from tool.swing.level_watch import watched_levels
from tool.swing.level_words import as_found

_YEAR_END_NOTICE = timedelta(30)
# Each reinvested dividend is a lot, and the term of a few dollars is no news.
_LEAST_LOSS = 100


class Alerts(NamedTuple):
    """`standing` has each one's text by its key. `lacking` are the holdings with no price, or a stale one."""

    standing: dict[str, str]
    unknown: set[str]
    lacking: list[str]

    def still_raised(self, raised: dict[str, list[str]]) -> dict[str, list[str]]:
        """An alert has not cleared if it is out of sight only for want of data that it had."""
        return {
            key: self.lacking if key in self.standing else lacked
            for key, lacked in raised.items()
            if key in self.standing
            or key in self.unknown
            or (not key.startswith(("trigger ", "card ")) and not set(self.lacking) <= set(lacked))
        }


def alerts_of(run: runs.Run) -> Alerts:
    positions, limits = Positions(run.book, run.date), run.book.policy.limits
    portfolio = positions.portfolio
    lacking = [
        symbol
        for symbol, each in portfolio.positions.items()
        if each.value is None or (each.close and each.close.stale)
    ]
    states = dict(_triggers(run)) | dict(_levels(run, positions))
    priced = {
        f"limit {each.limit} {each.name}": f"Limit breached: {each.text}."
        for each in breaches(portfolio, positions.watched, limits)
    } | dict(_harvest_deadlines(positions))
    caveat = f" There is no recent price for {some_of(lacking)}." if lacking else ""
    standing = {key: text for key, text in states.items() if text}
    standing |= {key: text + caveat for key, text in priced.items()}
    if lacking and len(lacking) == len(portfolio.positions):
        standing["prices"] = "No holding has a recent price, so silence means nothing. Run `tool doctor`."
    return Alerts(standing, {key for key, text in states.items() if text is None}, lacking)


def _triggers(run: runs.Run) -> Iterator[tuple[str, str | None]]:
    """The text is empty if it has not fired, and None if that is unknown. A key outlasts a reordering."""
    facts = FactLines(run)
    for symbol, profile in companies(run.book, run.date).profiles.items():
        for kind, number, condition in triggers.written(profile):
            if kind == "gate":
                continue
            key, fact = (
                f"trigger {symbol} {kind} {''.join(condition.split())}",
                facts.get(f"{symbol}/{kind}_{number}"),
            )
            if fact is None or triggers.holds(fact) is None:
                yield key, None
            elif triggers.holds(fact):
                found = capitalized(as_found(triggers.condition_of(fact), facts.get))
                yield key, f"{symbol}: your {kind} trigger fired. {found}."
            else:
                yield key, ""


def _levels(run: runs.Run, positions: Positions) -> Iterator[tuple[str, str | None]]:
    """As for triggers. That a stop cannot be checked is an alert too, since silence would say that it holds."""
    for each in watched_levels(positions, FactLines(run).get):
        key = f"card {each.card} {each.written}"
        yield key, {"passed": each.text, "not_passed": "", "unknown": None}[each.state]
        if each.state == "unknown" and each.kind == "stop":
            yield f"{key} unchecked", each.text


def _harvest_deadlines(positions: Positions) -> Iterator[tuple[str, str]]:
    if not positions.harvest.losers:
        return
    summary = positions.harvest.summary
    last_day = summary["last_trading_day"]
    if calendar.last_close(clock.now()) < last_day <= positions.day + _YEAR_END_NOTICE:
        washed = f" {money(summary['disallowed'])} would be washed today." if summary["disallowed"] else ""
        yield (
            f"harvest {last_day.year}",
            f"Harvest deadline: {last_day} is the last day to sell for this tax year, and you have "
            f"{money(summary['loss'])} of losses in {counted(summary['lots'], 'taxable lot')}.{washed}",
        )
    for lot in summary["turning_long_term"]:
        if lot["gain"] is not None and -lot["gain"] >= _LEAST_LOSS:
            yield (
                f"term {lot['account']} {lot['symbol']} {lot['lot']}",
                f"Harvest deadline: a loss of {money(-lot['gain'])} on {lot['symbol']} in {lot['account']} "
                f"turns long-term on {lot['long_term_on']}.",
            )


def triage_items(triage: Triage, run: runs.Run) -> dict[str, date]:
    """A key for each, the same on each day that it is listed. Only another day's large move is news again."""
    close, large = last_close_by(run.date), run.policy.daily_move
    keys = [
        *(f"moved {row.symbol}" for row in triage.moved),
        *(
            f"moved {row.symbol} {close}"
            for row in triage.moved
            if row.return_1d and abs(row.return_1d) >= large
        ),
        # An overdue estimate moves on each day.
        *(f"reports {row.symbol} {'soon' if row.estimated else row.date}" for row in triage.reporting),
        *(row.id for row in triage.filed),
        *(f"{row.id} {row.result} {row.days <= 0}" for row in triage.hypotheses),
    ]
    return dict.fromkeys(keys, run.date)
