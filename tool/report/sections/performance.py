"""The accounts' returns, and each holding's."""

from collections.abc import Iterator

from tool.core.figures import percent, quantity
from tool.report import parts
from tool.report.context import HOLDING_FACTS, Context, by_size
from tool.report.markdown import shown
from tool.report.model import Block, Chart, Column, Drawing, Paragraph, Section, Table, figures

_COLUMNS = [
    Column("Symbol"),
    *figures("Shares", "Close", "Value", "Weight", "Gain on cost", "1 month", "3 months"),
]


def blocks(context: Context) -> Iterator[Block]:
    returns = parts.fact_table("Performance", context.about("portfolio").at("PERFORMANCE"))
    yield Section("Performance", [Drawing(Chart.VALUE), *returns, Section("Holdings", _holdings(context))])


def _holdings(context: Context) -> list[Block]:
    rows = [_holding(context, symbol) for symbol in by_size(context.review)]
    if cash := context.facts.get("portfolio/cash"):
        total, share = context.best("portfolio/value"), ""
        if cash.value is not None and total and total.value and total.value > 0:
            share = percent(cash.value / total.value, fixed=True) + context.caution(
                cash.id, "portfolio/value"
            )
        rows.append(["Cash", "", "", shown(cash), share, "", "", ""])
    if not rows:
        return [Paragraph("Nothing is held or watched.")]
    fund = context.review.policy.benchmark
    month, quarter = (context.facts.get(f"{fund}/return_{span}") for span in ("1m", "3m"))
    compared = ", has too few prices to compare with"
    if month and month.value is not None:
        compared = f": {shown(month)} over 1 month, {shown(quarter) or 'missing'} over 3 months"
    return [
        Table(_COLUMNS, rows),
        Paragraph(f"Returns are of the price, without dividends. The benchmark, {fund}{compared}."),
    ]


def _holding(context: Context, symbol: str) -> list[str]:
    shares = context.facts.get(f"{symbol}/shares")
    held = quantity(shares.value) + shares.caution if shares and shares.value is not None else shown(shares)
    return [symbol, held or "not held", *(shown(context.best(f"{symbol}/{name}")) for name in HOLDING_FACTS)]
