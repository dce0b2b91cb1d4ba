"""Breached limits, exposure, risk, and drift from the targets."""

from collections.abc import Iterator

from tool.core.figures import money, quantity
from tool.report import parts
from tool.report.context import Context
from tool.report.drift_tables import drift_tables
from tool.report.markdown import optional_money
from tool.report.model import Block, Chart, Paragraph, Section, bullets
from tool.report.run_inputs import MendingTrade


def blocks(context: Context) -> Iterator[Block]:
    own = context.about("portfolio")
    found = [
        *parts.fact_table("Limits breached", own.at("BREACHES")),
        *parts.fact_table("Exposure", own.at("SECTORS", "INDUSTRIES", "THESES", "CLUSTERS", "LARGEST")),
        *parts.fact_table("Risk", own.at("RISK")),
        *parts.missing(context, "portfolio"),
    ]
    if context.review.policy.targets or context.review.policy.sector_targets:
        found.append(Section("Drift from targets", list(_drift(context))))
    yield Section("Risk and drift", found, Chart.ALLOCATION)


def _drift(context: Context) -> Iterator[Block]:
    tax = context.tax
    yield from drift_tables(context.facts)
    if tax.trades:
        caution = context.caution("portfolio/value")
        yield Paragraph(f"These trades{caution} would mend it, idle cash and sheltered accounts first:")
        yield from bullets(map(_trade, tax.trades), first_number=1)
    yield from bullets(
        f"{row.symbol} is not mended, because {context.without_repeats(row.why)}."
        for row in tax.drift
        if row.why
    )


def _trade(trade: MendingTrade) -> str:
    text = f"In {trade.account}, {trade.side} {quantity(trade.shares)} {trade.symbol} ({money(trade.amount)})"
    if trade.lots:
        text += (
            f": gain {optional_money(trade.gain) or 'unknown'}, tax {optional_money(trade.tax) or 'unknown'}"
        )
    return f"{text}." if trade.wash == "clear" else f"{text}; a wash cannot be ruled out."
