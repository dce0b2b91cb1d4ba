"""The report's section on what the funds hold."""

from collections.abc import Iterator

from tool.facts.model import Facts, best_known
from tool.report import parts
from tool.report.markdown import shown
from tool.report.model import Block, Column, Paragraph, Section, Table, bullets, figures
from tool.report.topics import Topics

_PARTS = ("matched", "unmatched", "bonds", "other")
_MOST_STOCKS = 10


def look_through_section(facts: Facts, own: Topics) -> Iterator[Block]:
    if (unseen := best_known(facts.get, "portfolio/unseen")) is None:
        return
    whole = "the portfolio" if unseen.id == "portfolio/unseen" else "the priced holdings"
    blocks: list[Block] = [
        Paragraph(f"Limits are on direct holdings. Inside funds, {shown(unseen)} of {whole} is unseen."),
        *parts.fact_table("Past a limit with funds", own.at("PAST_LIMITS")),
    ]
    stocks = [
        fact
        for fact in facts.values()
        if fact.id.endswith(("/exposure", "/priced_exposure")) and fact.value and fact.value > 0
    ]
    stocks.sort(key=lambda fact: -(fact.value or 0))
    if rows := [
        [each.subject, shown(best_known(facts.get, f"{each.subject}/weight")), shown(each)]
        for each in stocks[:_MOST_STOCKS]
    ]:
        blocks.append(Table([Column("Stock"), *figures("Direct", "With funds")], rows))
    blocks += parts.fact_table("Sectors and overlap", own.at("WITH_FUNDS", "OVERLAP"))
    funds = [fact for fact in facts.values() if fact.id.endswith("/fund_matched")]
    if rows := [
        [each.subject, str(each.as_of), *(shown(facts[f"{each.subject}/fund_{name}"]) for name in _PARTS)]
        for each in funds
        if not each.missing
    ]:
        shares = figures("Stocks matched", "Not matched", "Bonds and cash", "Derivatives and other")
        blocks.append(Table([Column("Fund"), Column("Holdings of"), *shares], rows))
    blocks += bullets(f"{each.subject} is unseen, because {each.missing}." for each in funds if each.missing)
    yield Section("Through funds", blocks)
