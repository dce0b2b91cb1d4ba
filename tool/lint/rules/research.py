"""Research that names a filing, or should."""

from collections.abc import Iterator

from tool.book import runs
from tool.book.faults import Fault
from tool.core.doubts import Doubt
from tool.core.names import short_hash
from tool.core.patterns import lazy_pattern
from tool.facts.citable import Citable
from tool.lint.rule import rule
from tool.lint.scope import Scope

_ARCHIVE = lazy_pattern(r"(?i)sec\.gov/.*?edgar/data/0*(\d+)/(\d{10})-?(\d\d)-?(\d{6})")


@rule("error", locked=True)
def unproved_quote(scope: Scope) -> Iterator[Fault]:
    """A research entry's `quote` is not in the `filing` that it names, or that filing is not in the cache.

    Case, spacing and punctuation are free, and `...` marks words left out. The message gives the nearest passage, or
    the command that fetches the filing.

        quote: "Data Center 44,096"         # before
        quote: "Data Center 41,096"         # after
    """
    for run in scope.open_runs:
        for name, proof in scope.passages.citable(run).proofs.items():
            if isinstance(proof, Doubt):
                yield Fault(run.path(runs.RESEARCH), str(proof), (name, "quote"))


@rule("warning")
def filing_by_url(scope: Scope) -> Iterator[Fault]:
    """A research entry gives a filing of one of the run's companies by its `url`, so its quote is not checked.

    sales: {url: "https://www.sec.gov/Archives/...", date: 2025-08-27, quote: ...}      # before
    sales: {filing: NVDA/filing_3f2a9c, quote: ...}                                     # after
    """
    for run in scope.open_runs:
        citable = scope.passages.citable(run)
        for name, source in (citable.research or {}).items():
            if (address := _ARCHIVE.search(source.url or "")) and (symbol := _filer(citable, address[1])):
                id = f"{symbol}/filing_{short_hash('-'.join(address.groups()[1:]))}"
                message = f"write `filing: {id}` in place of `url` and `date`, and the quote will be checked"
                yield Fault(run.path(runs.RESEARCH), message, (name, "url"))


def _filer(citable: Citable, cik: str) -> str | None:
    filings = filter(None, (citable(id) for id in citable.facts.ids if "/filing_" in id))
    return next((each.subject for each in filings if f"/data/{cik}/" in (each.link or "")), None)


@rule("error", locked=True)
def future_research(scope: Scope) -> Iterator[Fault]:
    """Research is dated after its review, so the review could not have known it."""
    for run in scope.open_runs:
        for name, source in (scope.passages.citable(run).research or {}).items():
            if source.date and source.date.isoformat() > run.name[:10]:
                message = (
                    f"{source.date} is after this review's date, {run.name[:10]}; keep it for the next review"
                )
                yield Fault(run.path(runs.RESEARCH), message, (name, "date"))
