"""Fetching a company's Form 4s. Its insiders' trades are known only if every one was read."""

import hashlib
import re
from collections.abc import Sequence

from tool.book.models.security import Batch
from tool.net.terms import Unavailable
from tool.sources.sec.company import FOREIGN, PERIODIC, RECENT, Company, Filing
from tool.sources.sec.form4 import Form4, read_form4, trades_of
from tool.sources.sec.site import Site

Fetched = tuple[Form4, Batch]


def why_no_trades(company: Company) -> str:
    latest = next((each.form for each in company.filings if each.form in (*PERIODIC, *FOREIGN)), "")
    return "a foreign issuer, whose insiders need not report" if latest in FOREIGN else company.why_no_trades


def recent_forms(company: Company) -> list[Filing]:
    return [
        each for each in company.filings if each.base_form == "4" and each.filed > company.through - RECENT
    ]


def fetch_form4(site: Site, filing: Filing) -> Fetched:
    # The xsl folder holds a rendering for browsers, and the folder above it the XML.
    link = re.sub(r"/xsl[^/]*/", "/", filing.link or "")
    return site.document(link, lambda reply: (read_form4(reply.body, filing.filed), reply.batch("sec")))


def with_trades(symbol: str, cik: int, company: Company, answers: Sequence[Fetched | Unavailable]) -> Company:
    if failures := [each for each in answers if isinstance(each, Unavailable)]:
        reason = f"{len(failures)} of {len(answers)} Form 4s could not be had"
        company.gaps.append(failures[0].costing(f"no insider totals, since {reason}"))
        return company._replace(why_no_trades=reason)
    forms = [each for each in answers if not isinstance(each, Unavailable)]
    # The list is part of the evidence: it says that there were no other forms.
    listing = company.batches[f"filings:{symbol}"]
    hashes = [listing.sha256, *sorted(batch.sha256 for _, batch in forms)]
    digest = hashlib.sha256("\n".join(hashes).encode()).hexdigest()
    company.batches[f"insiders:{symbol}"] = listing.model_copy(update={"sha256": digest})
    return company._replace(trades=trades_of((form for form, _ in forms), cik))
