"""What the portfolio is worth, and whether it is ahead of the index fund."""

from collections.abc import Iterator

from tool.facts.model import over_priced
from tool.portfolio.performance.returns import too_short
from tool.portfolio.performance.summary import benchmarks_of
from tool.report import parts, sealed
from tool.report.context import IN_DOUBT, Context
from tool.report.markdown import shown
from tool.report.model import Block, KeyFigure, KeyFigures, Place, Ref, Text
from tool.trades.wording import dollars

_PERFORMANCE = Place("section", "Performance")


def blocks(context: Context) -> Iterator[Block]:
    yield KeyFigures([_worth(context), *_lead(context)])


def _worth(context: Context) -> KeyFigure:
    facts = context.facts
    whole, priced = facts["portfolio/value"], facts.get(over_priced("portfolio/value"))
    if priced and priced.value is not None:
        rest = (
            f"Cash and the priced holdings come to {shown(priced)}, and the weights below are shares of that"
        )
        return KeyFigure("Worth", "not known", f"because {whole.missing}. {rest}")
    if whole.value is None:
        return KeyFigure("Worth", "not known", f"because {whole.missing}")
    return KeyFigure("Worth", shown(whole), f"of which {shown(facts['portfolio/cash'])} is cash")


def _lead(context: Context) -> Iterator[KeyFigure]:
    lead = context.facts.get("portfolio/recent_ahead") or context.facts.get("portfolio/ahead")
    if lead is None:
        return
    if lead.value is None:
        yield KeyFigure("Against the index fund", "not known", ["because ", parts.why_missing(context, lead)])
        return
    fund, scope = benchmarks_of(context.review.policy)[0], sealed.scope_of(lead)
    since = scope.since
    side = "Level with" if abs(lead.value) < 1 else "Ahead of" if lead.value > 0 else "Behind"
    note: list[Text] = [f"against the same deposits in {fund}", f" since {since}" if since else ""]
    note += [scope.without, scope.of_fund]
    if since and (short := too_short(since, context.review.manifest.date)):
        note.append(f"; {short}")
    if lead.doubt:
        note += ["; it is ", IN_DOUBT]
    figure = "$0" if abs(lead.value) < 1 else dollars(lead.value)
    yield KeyFigure(Ref(f"{side} the index fund", _PERFORMANCE), figure + lead.caution, note)
