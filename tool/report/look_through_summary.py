"""What `tool risk` says of the funds' holdings, as plain rows."""

from decimal import Decimal

from tool.analysis.look_through import Exposure, LookThrough
from tool.book.models.policy import Limits
from tool.core.figures import rounded, six_digits
from tool.report.risk_rows import LookThroughSummary, WithFunds


def look_through_summary(seen: LookThrough, limits: Limits) -> LookThroughSummary | None:
    """None for a book with no fund."""
    if not seen.is_measured:
        return None

    def weight(value: Decimal) -> Decimal:
        return six_digits(value / seen.portfolio.priced_value)

    def row(each: Exposure) -> WithFunds:
        return {
            "name": each.name,
            "direct": weight(each.direct),
            "through_funds": weight(each.through_funds),
            "exposure": weight(each.value),
            "value": rounded(each.value, 2),
        }

    shown = {*(each.name for each in seen.largest()), *filter(seen.is_priced, seen.own_stocks)}
    return {
        "unseen": weight(seen.unseen),
        "bonds": weight(seen.bonds),
        "no_sector": weight(seen.no_sector),
        "doubt": str(seen.doubt) if seen.doubt else None,
        "funds": [
            {
                "symbol": fund,
                "held_on": each.held_on,
                "filed": each.filed,
                "matched": six_digits(sum(each.by_ticker().values(), Decimal(0))),
                "unmatched": six_digits(each.unmatched),
                "bonds": six_digits(each.bonds),
                "other": six_digits(each.other),
            }
            for fund, each in seen.reports.items()
        ],
        "unseen_funds": [{"symbol": fund, "why": why} for fund, why in seen.why_unseen.items()],
        "stocks": [row(each) for each in seen.stocks.values() if seen.reports and each.name in shown],
        "sectors": [row(each) for each in seen.sectors if seen.reports],
        "past_limits": [
            {**row(each), "limit": limit, "allowed": getattr(limits, limit)}
            for limit, each in seen.past_limits()
        ],
        "overlaps": [
            {"funds": list(each.funds), "share": six_digits(each.share)} for each in seen.overlaps()
        ],
    }
