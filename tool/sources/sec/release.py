"""A company's latest earnings release: the first exhibit 99 of the 8-K that gave its results."""

from datetime import timedelta
from functools import partial
from typing import Any, NamedTuple

from tool.book.models.security import Batch
from tool.net.cache import Recording
from tool.net.terms import Unavailable
from tool.sources.sec.company import Company, Filing
from tool.sources.sec.events import RESULTS
from tool.sources.sec.plain_text import paragraphs_of
from tool.sources.sec.reading import exhibits_in, is_text
from tool.sources.sec.release_text import opening_and_outlook
from tool.sources.sec.site import Site

# An outlook stands until the next quarter's results. A triage or a card asks only for what is news.
_STANDS, _IS_NEWS = timedelta(100), timedelta(7)


class EarningsRelease(NamedTuple):
    batch: Batch
    # Each is empty if none was found.
    opening: str
    outlook: str


def release_filing(company: Company, *, in_depth: bool) -> Filing | None:
    """The 8-K with the latest results, unless they are too old to quote."""
    day = company.last_earnings
    if day is None or company.through - day > (_STANDS if in_depth else _IS_NEWS):
        return None
    of_that_day = (each for each in company.filings if each.filed == day and each.form == "8-K")
    return next((each for each in of_that_day if RESULTS in each.items), None)


def fetch_release(site: Site, filing: Filing) -> EarningsRelease:
    """One request, whose reply `filing read` uses too."""
    if not filing.link:
        raise Unavailable("SEC lists no document for it")
    read = partial(site.document, filing.submission, _read)
    batch, opening, outlook = site.parsed(filing.submission, "release", tuple[dict[str, Any], str, str], read)
    return EarningsRelease(Batch(**batch), opening, outlook)


def quoted_release(document: str, batch: Batch) -> EarningsRelease:
    return EarningsRelease(batch, *opening_and_outlook(paragraphs_of(document) if is_text(document) else []))


def _read(reply: Recording) -> tuple[dict[str, Any], str, str]:
    _, document = min(exhibits_in(reply, b"99"), key=lambda each: (len(each[0]), each[0]), default=("", ""))
    batch, opening, outlook = quoted_release(document, reply.batch("sec"))
    return batch.model_dump(mode="json", exclude_none=True), opening, outlook
