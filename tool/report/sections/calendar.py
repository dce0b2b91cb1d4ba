"""The dates that lie ahead."""

from collections.abc import Iterator
from datetime import date, timedelta
from typing import NamedTuple

from tool.core.figures import money
from tool.facts.next_report import as_gathered
from tool.portfolio.watchlist import hypotheses_as_of
from tool.report import sealed
from tool.report.context import Context
from tool.report.model import Block, Cite, Code, Paragraph, Section, Text, bullets, holding_ref
from tool.report.plain_text import plain_text

_AHEAD = timedelta(days=45)


class Dated(NamedTuple):
    day: date
    text: Text
    cites: str = ""


def blocks(context: Context) -> Iterator[Block]:
    dates = sorted(_dates(context), key=lambda each: (each.day, plain_text(each.text)))
    found = bullets(
        [f"{each.day}: ", each.text, [" ", Cite(each.cites)] if each.cites else ""] for each in dates
    )
    if any((fact := context.facts.get(each.cites)) and fact.estimated for each in dates):
        cause = "An estimated date comes from the company's earlier filings; "
        found.append(Paragraph([cause, Code("next_earnings"), " in its profile settles it."]))
    yield Section("Calendar", found or [Paragraph("No date ahead is known.")])


def _dates(context: Context) -> Iterator[Dated]:
    day = context.review.manifest.date
    for fact in context.facts.values():
        if fact.id.endswith("/next_earnings") and (report := as_gathered(fact)):
            hour = f", {report.hour}" if report.hour else ""
            if not report.estimated or report.day <= day + _AHEAD:
                yield Dated(report.day, [holding_ref(fact.subject), f" reports{hour}{fact.caution}"], fact.id)
        elif fact.text and fact.id.startswith("macro/event_"):
            yield Dated(*sealed.event_of(fact), fact.id)
    for slug in context.review.watchlist.theses:
        for name, each in hypotheses_as_of(context.book, slug, day).items():
            if each.status == "active" and each.due and each.due <= day + _AHEAD:
                lead = "A bear case is due" if each.is_bear else "Due"
                yield Dated(each.due, f"{lead}: {each.forecast}", f"{slug}/{name}")
    for lot in context.tax.turning_long_term:
        if lot.gain and lot.gain > 0:
            gain = money(lot.gain) + context.caution(f"{lot.symbol}/value")
            yield Dated(
                lot.long_term_on,
                ["A lot of ", holding_ref(lot.symbol), f" with a gain of {gain} turns long-term"],
            )
    for row in context.tax.do_not_buy:
        yield Dated(
            row.through, ["Last day on which not to buy ", holding_ref(row.symbol), ", after a past sale"]
        )
    planned = {each.symbol: each.do_not_buy_through for each in context.trades if each.do_not_buy_through}
    for symbol, through in planned.items():
        yield Dated(
            through, ["Last day on which not to buy ", holding_ref(symbol), ", if you follow the plan"]
        )
