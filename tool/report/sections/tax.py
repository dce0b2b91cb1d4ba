"""This year's gains and income, and the lots at a loss."""

from collections.abc import Iterator

from tool.report import parts
from tool.report.context import Context
from tool.report.markdown import optional_money
from tool.report.model import Block, Paragraph, Section
from tool.report.sections import harvest


def blocks(context: Context) -> Iterator[Block]:
    gains = [
        fact for fact in context.about("tax").at("TAX") if fact.id in ("tax/short_term", "tax/long_term")
    ]
    found = parts.fact_table("Taxable accounts", gains)
    if (realized := context.facts.get("tax/short_term")) and realized.missing:
        found.append(Paragraph(f"This year's realized gains are missing, because {realized.missing}."))
    for each in context.tax.income:
        total, dividends, sheltered = (
            optional_money(amount) or "an unknown amount"
            for amount in (each.total, each.dividends, each.sheltered)
        )
        taxable = f"{total} in taxable accounts, of which {dividends} is dividends"
        caution = "" if each.complete else " (provisional)"
        found.append(
            Paragraph(
                f"Income recorded in {each.year}{caution}: {taxable}, and {sheltered} in sheltered ones."
            )
        )
    yield Section("Tax and income", [*found, harvest.section(context)])
