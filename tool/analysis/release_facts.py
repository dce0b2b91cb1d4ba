"""The facts of an earnings release, and the figures that it supersedes until the report arrives."""

from collections.abc import Iterator
from datetime import timedelta

from tool.facts import catalog
from tool.facts.catalog.entry import is_earlier_quarter
from tool.facts.declared import declared
from tool.facts.model import Fact
from tool.net.terms import Unavailable
from tool.sources.sec.company import Company, Filing
from tool.sources.sec.events import awaited_after
from tool.sources.sec.release import EarningsRelease

# Less than the shortest quarter, and more than a company takes to give its results.
_BEFORE_THE_NEXT = timedelta(80)


def release_facts(symbol: str, filing: Filing, release: EarningsRelease | Unavailable) -> Iterator[Fact]:
    opening, outlook = (declared(f"{symbol}/release_{part}") for part in ("opening", "outlook"))
    which = f"the release of {filing.filed}"
    if isinstance(release, Unavailable):
        yield from (each.absent(f"{which} could not be had: {release}") for each in (opening, outlook))
        return
    if not (release.opening or release.outlook):
        reason = (
            f"the 8-K of {filing.filed} has no release to quote; see `tool filing read {symbol} {filing.id}`"
        )
        yield from (each.absent(reason) for each in (opening, outlook))
        return
    for fact, text, part in ((opening, release.opening, "opening"), (outlook, release.outlook, "outlook")):
        if text:
            yield fact.worded(text, filing.filed, batch=f"release:{symbol}", link=filing.link)
        else:
            yield fact.absent(f"no {part} was found in {which}")


def superseded_facts(company: Company, own: list[Fact]) -> list[Fact]:
    """Those of a company's facts that its latest results have overtaken, and those computed from them, marked."""
    period = awaited_after(company.filings)
    if period is None:
        return []
    ids = {
        fact.id
        for fact in own
        # A figure of an earlier quarter never claimed to be the latest.
        if catalog.is_reported(fact.id) and not is_earlier_quarter(fact.id)
        if fact.value is not None and fact.as_of and fact.as_of < period + _BEFORE_THE_NEXT
    }
    while heirs := {fact.id for fact in own if fact.id not in ids and not ids.isdisjoint(fact.inputs)}:
        ids |= heirs
    return [fact._replace(superseded=company.last_earnings) for fact in own if fact.id in ids]
