"""Invented earnings releases for the fictional companies."""

from collections.abc import Sequence
from datetime import date, timedelta
from decimal import Decimal

from tool.sources.sec.company import Company, Filing, Reported
from tool.sources.sec.events import RESULTS

# This one's 10-K follows its release by two weeks, so that the demo has superseded figures.
_LATE_FILER, _WAIT = "FERRO", timedelta(14)
_SAFE_HARBOR = (
    "<p><b>Forward-Looking Statements</b></p><p>This release holds forward-looking statements, "
    "including our outlook. Actual results may differ materially.</p>"
)


def in_reports(symbol: str, released: Sequence[Reported], day: date) -> list[Reported]:
    """The quarters whose 10-Q or 10-K is filed by the day, each dated by it."""
    dated = (
        each._replace(filed=each.filed + _WAIT) if symbol == _LATE_FILER and each.end.month == 12 else each
        for each in released
    )
    return [each for each in dated if each.filed <= day]


def results_notice(symbol: str, quarter: Reported) -> Filing:
    return Filing(f"{symbol}-{quarter.end}-8-K", "8-K", quarter.filed, quarter.end, (RESULTS,))


def announced(company: Company, symbol: str, released: Sequence[Reported]) -> Company:
    """With an 8-K for each quarter's results."""
    notices = [results_notice(symbol, each) for each in released]
    filings = sorted([*company.filings, *notices], key=lambda each: each.filed, reverse=True)
    return company._replace(filings=filings, last_earnings=released[-1].filed if released else None)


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
