"""Rates and indexes, with the two best and the two worst sectors."""

from collections.abc import Iterator

from tool.report import parts
from tool.report.context import Context
from tool.report.model import Block, Section

_PLACES = ("REGIME", "RATES", "RATE_PATH", "ECONOMY", "STRESS", "INDEXES")


def blocks(context: Context) -> Iterator[Block]:
    macro = context.about("macro")
    sectors = sorted(macro.at("SECTORS_3M"), key=lambda fact: -(fact.value or 0))
    measures = [*macro.at(*_PLACES), *sectors[:2], *sectors[2:][-2:]]
    yield Section("Market", [*parts.fact_table("Measure", measures), *parts.missing(context, "macro", 3)])
