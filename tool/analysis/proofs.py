"""Checking a run's quotations against the filings in the book's cache."""

from tool.book.models.research import Proof, Source
from tool.book.runs import Run
from tool.core.doubts import Doubt
from tool.net.terms import Unavailable
from tool.portfolio.companies import companies
from tool.sources.sample_context import sample_document
from tool.sources.sec.company import Filing, NotAFiler
from tool.sources.sec.edgar import Edgar
from tool.sources.sec.quotations import Quotable, find_quotation
from tool.sources.sec.reading import find_filing, read_filing


def prove(run: Run, sources: dict[str, Source]) -> dict[str, Proof | Doubt]:
    """For each entry, its proof or why it has none. No connection is opened."""
    edgar = Edgar(run.book.root, offline=True)
    results: dict[str, Proof | Doubt] = {}
    for id in dict.fromkeys(source.filing for source in sources.values() if source.filing):
        own = {name: source for name, source in sources.items() if source.filing == id}
        results |= _prove_from(run, edgar, id, own)
    return results


def _prove_from(run: Run, edgar: Edgar, id: str, sources: dict[str, Source]) -> dict[str, Proof | Doubt]:
    symbol, _, name = id.partition("/")
    fetch = f"fetch it with `tool filing read {symbol} {name} --date {run.date}`"
    try:
        gaps: list[str] = []
        if run.manifest.sample:
            if (invented := sample_document(symbol, name, run.date)) is None:
                return dict.fromkeys(sources, Doubt("in a sample book, only an earnings release has a text"))
            filing, sections = invented
        elif known := _known_filing(run, edgar, symbol, name):
            filing, (sections, gaps) = known, read_filing(edgar.site, known)
        else:
            cause = f"the cached list of {symbol}'s filings up to {run.date} has no {name}"
            return dict.fromkeys(sources, Doubt(cause, f"see `tool filing list {symbol} --date {run.date}`"))
    except NotAFiler as reason:
        return dict.fromkeys(sources, Doubt(f"{symbol}: {reason}"))
    except Unavailable:
        return dict.fromkeys(sources, Doubt(f"{id} is not in the cache, so this cannot be checked", fetch))
    quotable = [Quotable(each) for each in sections]

    def proof_of(source: Source) -> Proof | Doubt:
        try:
            found = find_quotation(quotable, source.quote)
        except ValueError as reason:
            return Doubt(f"the exhibits of {id} are not in the cache", fetch) if gaps else Doubt(str(reason))
        return Proof(
            of=source.digest,
            form=filing.form,
            filed=filing.filed,
            link=filing.link or "",
            section=found.section,
            passage=found.passage,
            in_full=None if found.in_full == found.passage else found.in_full,
        )

    return {name: proof_of(source) for name, source in sources.items()}


def _known_filing(run: Run, edgar: Edgar, symbol: str, name: str) -> Filing | None:
    profile = companies(run.book).profiles.get(symbol)
    company = edgar.company(symbol, run.date, cik=profile.cik if profile else None, filings_only=True)
    return find_filing(company.filings, name)
