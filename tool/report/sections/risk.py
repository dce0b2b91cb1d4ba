"""Breached limits, exposure, risk, and drift from the targets."""

from collections.abc import Iterator

from tool.report import parts
from tool.report.context import Context
from tool.report.drift_tables import drift_tables
from tool.report.look_through_tables import look_through_section
from tool.report.model import Block, Chart, Drawing, Section


def blocks(context: Context) -> Iterator[Block]:
    own = context.about("portfolio")
    found = [
        *parts.fact_table("Limits breached", own.at("BREACHES")),
        *parts.fact_table("Exposure", own.at("SECTORS", "INDUSTRIES", "THESES", "CLUSTERS", "LARGEST")),
        *parts.fact_table("Risk", own.at("RISK")),
        *parts.missing(context, "portfolio"),
        *look_through_section(context.facts, own),
    ]
    if context.review.policy.targets or context.review.policy.sector_targets:
        found.append(Section("Drift from targets", list(drift_tables(context.facts))))
    yield Section("Risk and drift", [Drawing(Chart.ALLOCATION), *found])
