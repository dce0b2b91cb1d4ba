"""All the facts that come from a company's filings."""

from collections.abc import Iterator
from datetime import date

from tool.analysis.fundamental_facts import fundamental_facts
from tool.analysis.insider_facts import absent_insider_facts, insider_facts
from tool.analysis.periods import Lacking
from tool.analysis.segment_facts import segment_facts
from tool.analysis.valuations import Conversion
from tool.book.prices import PriceHistory
from tool.facts.declared import declared
from tool.facts.model import Fact
from tool.sources.sec.company import ANNUAL, RECENT, Company
from tool.sources.sec.events import GRAVE, RESULTS, subject_of
from tool.sources.sec.forms import QUARTERLY

_HEADLINES = ("revenue_ttm", "revenue_yoy", "pe")
_NO_CONVERSION = Conversion()
_REPORTS = (ANNUAL, QUARTERLY)
_MOST_EVENTS = 3


def company_facts(
    symbol: str,
    company: Company,
    history: PriceHistory,
    day: date,
    last_break: date | None = None,
    conversion: Conversion = _NO_CONVERSION,
) -> list[Fact]:
    try:
        facts = fundamental_facts(symbol, company, history, day, last_break, conversion)
    except Lacking as lack:
        facts = _absent_headlines(symbol, str(lack))
    facts += segment_facts(symbol, company)
    splits = [*history.splits, *filter(None, [last_break])]
    return [*facts, *insider_facts(symbol, company, splits), *filing_facts(symbol, company)]


def absent_company_facts(symbol: str, reason: str) -> list[Fact]:
    return _absent_headlines(symbol, reason) + absent_insider_facts(symbol, reason)


def filing_facts(symbol: str, company: Company) -> Iterator[Fact]:
    """The latest reports and a few 8-Ks, of which a grave one is never crowded out by routine ones."""
    reports = [next((each for each in company.filings if each.form in forms), None) for forms in _REPORTS]
    events = [
        each for each in company.filings if each.base_form == "8-K" and each.filed > company.through - RECENT
    ]
    events.sort(key=lambda each: (GRAVE.isdisjoint(each.items), RESULTS not in each.items))
    # What is fresh is news, however routine.
    fresh = [each for each in events[_MOST_EVENTS:] if (company.through - each.filed).days <= 7]
    chosen = [*filter(None, reports), *events[:_MOST_EVENTS], *fresh[:_MOST_EVENTS]]
    for filing in sorted(chosen, key=lambda each: each.filed, reverse=True):
        text = f"{filing.form}: {subject}" if (subject := subject_of(filing)) else filing.form
        yield declared(f"{symbol}/{filing.id}").worded(
            text, filing.filed, batch=f"filings:{symbol}", link=filing.link
        )


def _absent_headlines(symbol: str, reason: str) -> list[Fact]:
    return [declared(f"{symbol}/{name}").absent(reason) for name in _HEADLINES]
