"""Invented risk factors for the fictional companies' annual reports."""

from tool.sources.sec.company import Filing
from tool.sources.sec.comparison import compare
from tool.sources.sec.risk_factors import RISK_FACTORS, RiskChanges
from tool.sources.sec.sections import Section

_EVERY_YEAR = (
    "A recession would lower demand for what we sell.",
    "Our competitors may cut their prices.",
    "We depend on a few suppliers.",
    "Storms and fires can close our sites.",
    "An attack on our systems could stop our work.",
    "New rules could raise our costs.",
    "We may fail to keep skilled staff.",
    "Lawsuits could cost more than we have set aside.",
    "Higher interest rates would make our debt dearer.",
)
_NEW = {
    "BRINE": "The regulator may refuse the rates that we have asked for.",
    "FERRO": "If freight rates stay low, we may breach the covenants of our loans.",
    "QUILL": "Our second plant may open late or cost more than planned.",
    "VOLTA": "Customers can cancel much of our backlog without a penalty.",
}


def sample_risk_changes(symbol: str, report: Filing) -> RiskChanges:
    def section(customers: str, *more: str) -> Section:
        largest = f"Our {customers} largest customers bring a third of our revenue."
        return Section(RISK_FACTORS, "1a", "Risk Factors", [*_EVERY_YEAR, largest, *more])

    return RiskChanges(report, compare(section("ten"), section("six", _NEW[symbol])))
