"""Finding one of a company's filings, and fetching it as sections of text."""

import re
from collections.abc import Sequence
from contextlib import suppress
from functools import cache

from tool.net.cache import Recording
from tool.net.terms import Unavailable
from tool.sources.sec.company import OWN_FORMS, REPORTS, Filing
from tool.sources.sec.events import EXHIBITS, RESULTS
from tool.sources.sec.outline import Outline
from tool.sources.sec.parsed import require_whole
from tool.sources.sec.plain_text import Paragraph, paragraphs_of
from tool.sources.sec.sections import Divided, Section, sections_of
from tool.sources.sec.site import Site

_PICTURE = re.compile(r"<img\b", re.IGNORECASE)
# In characters. With less for each picture, the pictures are the pages.
_TEXT_OF_A_PAGE = 100
_SHORTEST_FILING = 400


def is_of_form(filing: Filing, form: str) -> bool:
    return _letters(form) in (_letters(filing.form), _letters(filing.base_form))


def find_filing(filings: Sequence[Filing], asked: str | None) -> Filing | None:
    """By default the latest annual or quarterly report. A form's name means the latest original of it."""
    if asked is None:
        return next((each for each in filings if each.form in REPORTS), None)
    wanted = _letters(re.sub(r".*/(?=filing_)", "", asked))
    return next(
        (each for each in filings if wanted in map(_letters, (each.form, each.id, each.accession))), None
    )


def read_each(site: Site, filings: Sequence[Filing]) -> tuple[list[tuple[Filing, list[Section]]], list[str]]:
    """Those that can be read, for a search, and what it will miss. It fails only if none can be read."""
    documents, gaps, failures = [], [], []
    for each in filings:
        try:
            sections, missing = read_filing(site, each)
        except Unavailable as failure:
            failures.append(failure)
            missing = [f"It was not searched: {failure}."]
        else:
            documents.append((each, sections))
            missing += [part.gap for part in sections if part.gap and part.name.startswith("exhibit-")]
        gaps += [f"{each.form} of {each.filed}: {gap}" for gap in missing]
    if failures and not documents:
        raise failures[0]
    return documents, gaps


def read_filing(site: Site, filing: Filing, *, wanted: str = "") -> tuple[list[Section], list[str]]:
    """Its sections, and what is missing from them. A filing is parsed once, and then read from the book's cache.

    No exhibit is fetched if the main document has the whole of the section that is `wanted`.
    """
    link = filing.link or ""
    if not link.lower().endswith((".htm", ".html", ".txt", ".xml")):
        raise Unavailable("this filing is not text; open its link in a browser")
    form = filing.base_form

    @cache
    def outline() -> Outline:
        return site.document(link, lambda reply: _main_text(filing, reply))

    def with_annual_report(file: str) -> Divided:
        report = _annual_report(site, filing, file)
        # Some filings bind the report into the main document.
        sections = sections_of(form, outline(), report or outline()).sections
        return Divided([*sections, _exhibit("13", report)] if report else sections)

    main = site.parsed(link, "main", Divided, lambda: sections_of(form, outline()))
    if any(each.name == wanted and not each.gap for each in main.sections):
        return main.sections, []
    try:
        if main.needs_exhibit:
            whole = site.parsed(link, "whole", Divided, lambda: with_annual_report(main.exhibit_file))
            return whole.sections, []
        if form == "6-K" or not {RESULTS, EXHIBITS}.isdisjoint(filing.items):
            releases = site.parsed(
                link, "exhibits", Divided, lambda: site.document(filing.submission, _releases)
            )
            return main.sections + releases.sections, []
    except Unavailable as failure:
        return main.sections, [f"Its exhibits could not be had: {failure}."]
    return main.sections, []


def _main_text(filing: Filing, reply: Recording) -> Outline:
    paragraphs = _whole_document(reply)
    opening = _letters("".join(each.text for each in paragraphs[:1000])[:20_000])
    if filing.base_form in OWN_FORMS and _letters(f"form{filing.base_form[:4]}") not in opening:
        raise ValueError("not the filing")
    return Outline(paragraphs)


def _whole_document(reply: Recording) -> list[Paragraph]:
    require_whole(reply.body)
    paragraphs = paragraphs_of(_decoded(reply.body))
    if sum(len(each.text) for each in paragraphs) < _SHORTEST_FILING:
        raise ValueError("not the document")
    return paragraphs


def _annual_report(site: Site, filing: Filing, file: str) -> Outline | None:
    """Exhibit 13, by its own link if possible: a 10-K's whole submission is many times its size."""
    if file:
        with suppress(Unavailable):
            return Outline(site.document(filing.link_to(file), _whole_document))
    parts = site.document(
        filing.submission, lambda reply: [paragraphs_of(text) for _, text in exhibits_in(reply, b"13")]
    )
    return Outline([each for part in parts for each in part]) if parts else None


def _releases(reply: Recording) -> Divided:
    return Divided([_release(number, document) for number, document in exhibits_in(reply, b"99")])


def _release(number: str, document: str) -> Section:
    if not is_text(document):
        return _exhibit(number, Outline([]))._replace(
            gap=f"Exhibit {number} is not text; open it in a browser."
        )
    exhibit = _exhibit(number, Outline(paragraphs_of(document)))
    pictures = len(_PICTURE.findall(document))
    if sum(map(len, exhibit.paragraphs)) < pictures * _TEXT_OF_A_PAGE:
        amount = "little" if exhibit.paragraphs else "no"
        return exhibit._replace(
            gap=f"Exhibit {number} is pictures, with {amount} text; open it in a browser."
        )
    return exhibit


def _exhibit(number: str, outline: Outline) -> Section:
    return Section(f"exhibit-{number}", number if number != "13" else "", f"Exhibit {number}", outline.texts)


def exhibits_in(reply: Recording, kind: bytes) -> list[tuple[str, str]]:
    """The number and the document of each exhibit of a kind."""
    if b"</SEC-DOCUMENT>" not in reply.body[-200:]:
        raise ValueError("not a whole submission")
    found = re.findall(rb"<TYPE>EX-(%b(?:\.[.\d]*)?)\s.*?<TEXT>(.*?)</TEXT>" % kind, reply.body, re.DOTALL)
    return [(number.decode(), _decoded(body)) for number, body in found]


def is_text(document: str) -> bool:
    """A PDF or a picture is uuencoded in a submission."""
    return not re.match(r"\s*(<PDF>|begin 6)", document)


def _decoded(body: bytes) -> str:
    try:
        return body.decode()
    except UnicodeDecodeError:
        return body.decode("cp1252", errors="replace")


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text).lower()
