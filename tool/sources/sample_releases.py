"""Invented earnings releases for the fictional companies."""

from collections.abc import Sequence
from decimal import Decimal

from tool.sources.sec.company import Reported

_SAFE_HARBOR = (
    "<p><b>Forward-Looking Statements</b></p><p>This release holds forward-looking statements, "
    "including our outlook. Actual results may differ materially.</p>"
)


def sample_release(name: str, quarters: Sequence[Reported], eps: Decimal, growth: float) -> str:
    """The release of the last of these quarters' revenues. A company that shrinks gives no outlook."""
    last, millions = quarters[-1], float(quarters[-1].value) / 1e6
    outlook = (
        "<p><b>Outlook</b></p><p>For the next quarter, revenue is expected to be "
        f"${millions * (1 + growth):,.0f} million, plus or minus 2%.</p>"
    )
    return (
        f"<p><b>{name} Reports Quarterly Results</b></p>"
        f"<p>{name}, a fictional company, today reported its results for the quarter that ended on {last.end}.</p>"
        f"<p>Revenue was ${millions:,.1f} million, and diluted earnings per share were ${eps}.</p>"
        f"{outlook if growth > 0 else ''}{_SAFE_HARBOR}"
    )
