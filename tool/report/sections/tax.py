"""This year's gains and income, and the lots at a loss. Which of them to sell is for the plan to say."""

from collections.abc import Iterator

from tool.core.figures import money, quantity
from tool.core.names import counted
from tool.report import parts
from tool.report.context import Context
from tool.report.markdown import optional_money
from tool.report.model import Block, Code, Column, Paragraph, Section, Strong, Table, Text, bullets, figures

_COLUMNS = [
    *map(Column, ("Account", "Symbol", "Lot")),
    *figures("Shares", "Loss", "Saves, sold alone"),
    Column("Status"),
]


def blocks(context: Context) -> Iterator[Block]:
    gains = [
        fact for fact in context.about("tax").at("TAX") if fact.id in ("tax/short_term", "tax/long_term")
    ]
    found = parts.fact_table("Taxable accounts", gains)
    if (realised := context.facts.get("tax/short_term")) and realised.missing:
        found.append(Paragraph(f"This year's realised gains are missing, because {realised.missing}."))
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
    harvest = Section("Tax-loss harvest", [*_losses(context), *bullets(_warnings(context))])
    yield Section("Tax and income", [*found, harvest])


def _losses(context: Context) -> Iterator[Block]:
    tax, totals, caution = context.tax, context.tax.totals, context.harvest_caution
    if not totals.lots:
        assessed = " that could be assessed" if totals.warnings else ""
        yield Paragraph(
            f"No taxable lot{assessed} is at a loss. The year's last trading day is {totals.last_trading_day}."
        )
        return
    hold = "hold" if totals.lots > 1 else "holds"
    yield Paragraph(
        [
            f"{counted(totals.lots, 'taxable lot')} {hold} ",
            Strong(money(totals.loss) + caution),
            f" of losses. Realised by {totals.last_trading_day}, ",
            f"they are worth {money(totals.tax_saving)}{caution} of {context.tax_of_a_sale}{tax.at_rates}",
            f", and carry {money(totals.carried_forward)} forward." if totals.carried_forward else ".",
            f" {money(totals.disallowed)} would be washed today." if totals.disallowed else "",
            " The plan says which to sell, if any. ",
            Code("tool trade plan --harvest"),
            " plans a harvest before November.",
        ]
    )
    rows = [
        [
            lot.account,
            lot.symbol,
            str(lot.lot or "no date"),
            quantity(lot.shares),
            money(lot.loss) + context.caution(f"{lot.symbol}/value"),
            "" if lot.tax_saving is None else money(lot.tax_saving) + context.caution(f"{lot.symbol}/value"),
            f"wash, clears on {lot.clears_on}" if lot.status == "wash" else lot.status,
        ]
        for lot in tax.harvest
    ]
    yield Table(_COLUMNS, rows)
    if totals.lots > len(rows):
        yield Paragraph(
            [f"These are the first {len(rows)}; ", Code("tool tax harvest --limit 0"), " lists them all."]
        )


def _warnings(context: Context) -> Iterator[Text]:
    tax, totals = context.tax, context.tax.totals
    for behind in totals.out_of_date if totals.lots else ():
        yield f"{behind.account} is not up to date, so a wash cannot be ruled out: import {behind.fetch}."
    for each in totals.reinvestments:
        if any(lot.symbol == each.symbol for lot in tax.harvest):
            yield (
                f"{each.account} is expected to reinvest a dividend of {each.symbol} about {each.expected}, "
                "which would wash part of its loss."
            )
    yield from map(context.without_repeats, totals.warnings)
    for row in tax.do_not_buy:
        because = f": {row.because}" if row.because else ""
        yield [Strong(f"Do not buy {row.symbol} through {row.through}"), f", in any account{because}."]
