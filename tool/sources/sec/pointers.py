"""Following an item that only says where its text is: in a note, under a heading, on other pages, in an exhibit."""

import re
from typing import NamedTuple

from tool.sources.sec.forms import QUARTERLY, SUBJECTS, TITLES, words_of
from tool.sources.sec.outline import Outline
from tool.sources.sec.pages import PAGE, page_ranges

# In characters. An item any longer has something of its own to say.
_LONGEST = {
    "business": 800,
    "risk-factors": 800,
    "legal": 1200,
    "mda": 2000,
    "market-risk": 800,
    "financials": 6000,
    "controls": 600,
}
_SENTENCE_END = re.compile(
    r"(?<!Item \d)(?<!Item \d\w)(?<!Note \d)(?<!Note \d\d)\. (?=[A-Z])|(?<=\.[”']) (?=[A-Z])"
)
_REFERS = re.compile(
    r"\b(see|refer\w*|incorporated|set forth|(included|contained|found|presented|discussed|described|disclosed"
    r"|appears?|appearing|provided|submitted|listed|filed) (in|on|under|at|as|beginning|elsewhere|herein))\b",
    re.IGNORECASE,
)
_EXHIBIT = re.compile(
    r"exhibit 13|report to (its |our )?(share|stock|security ?)(hold|own)ers", re.IGNORECASE
)
# This may be the filing's word for itself.
_ANNUAL_REPORT = re.compile(r"(?<!this )annual report(?! on form| on internal)", re.IGNORECASE)
_EARLIER_REPORT = re.compile(r"10.K|annual report", re.IGNORECASE)
_THIS_REPORT = re.compile(r"this (form 10.Q|quarterly|report)", re.IGNORECASE)
_NOTE = re.compile(r"\b[Nn](?:otes?|OTE) \(?(\d\d?|[A-Z]\b)(?:,? and (\d\d?)\b)?")
_PAGES = re.compile(rf"\bpages? ((?:{PAGE}|[, \u2013—-]|through|to|and)+)")
_QUOTED = re.compile(r"“(.+?)”|(?<!\w)'(.+?)'(?!\w)")
_NOT_LEGAL = re.compile(
    r"\b(indemnifications?|guarantees?|taxes|commitments|leases|warranties|letters of credit)\b"
)


class Pointer(NamedTuple):
    name: str
    sentences: list[str]

    def is_to_exhibit(self, *, one_is_listed: bool) -> bool:
        text = " ".join(self.sentences)
        return bool(_EXHIBIT.search(text) or (one_is_listed and _ANNUAL_REPORT.search(text)))


def pointer_in(form: str, name: str, body: list[str]) -> Pointer | None:
    """None if the item holds its own text, or points only to an earlier filing."""
    if name not in _LONGEST or sum(map(len, body)) > _LONGEST[name]:
        return None
    sentences = [each for text in body for each in _SENTENCE_END.split(text) if _REFERS.search(each)]
    if form in QUARTERLY:
        sentences = [
            _EARLIER_REPORT.sub("", each)
            for each in sentences
            if _THIS_REPORT.search(each) or not _EARLIER_REPORT.search(each)
        ]
        if name == "risk-factors":
            return None
    # With no statements in it, the item can only be an index of them.
    is_index = name == "financials" and not any("$" in text for text in body)
    return Pointer(name, sentences) if sentences or is_index else None


def follow(pointer: Pointer, outline: Outline, own: range) -> list[range]:
    """The stretches that it means. `own` is the item itself, and is empty if `outline` is of an exhibit."""
    found = [
        stretch for sentence in pointer.sentences for stretch in _named(pointer.name, sentence, outline, own)
    ]
    if not found and (usual := _usual_place(pointer.name, outline, own)):
        found = [usual]
    stretches: list[range] = []
    for each in found:
        if each and not any(each.start in other for other in (own, *stretches)):
            stretches = [*(other for other in stretches if other.start not in each), each]
    return stretches


def _named(name: str, sentence: str, outline: Outline, own: range) -> list[range]:
    paths = [
        [words_of(step) for step in re.split(r" ?[—\u2013] ?| - ", first or second)]
        for first, second in _QUOTED.findall(sentence)
    ]
    found: list[range] = []
    if name in ("legal", "market-risk"):
        numbers = [number.lower() for pair in _NOTE.findall(sentence) for number in pair if number]
        notes = [note for number in numbers if (note := outline.note(number))]
        if name == "legal" and notes:
            return [_legal_part(note, sentence, outline) for note in notes]
        found += notes
        if notes and "discussion and analysis" in sentence.lower() and not paths:
            found[:0] = filter(None, [_usual_place(name, outline, own)])
    ranges = [each for pages in _PAGES.findall(sentence) for each in page_ranges(pages)]
    caption = paths[0][-1] if paths else ""
    if paged := [each for first, last in ranges if (each := outline.on_pages(first, last, name, caption))]:
        # "Beginning on page F-1" gives the statements no end.
        return [] if name == "financials" and not any(last for _, last in ranges) else found + paged
    if name == "financials":
        return []
    return found + [each for path in paths if (each := _captioned(name, path, outline, own))]


def _captioned(name: str, path: list[str], outline: Outline, own: range) -> range | None:
    """The text under the last heading of a path such as "Financial Review - Risk Management"."""
    if path[-1].startswith(("item ", "note ")) or any(
        title.fullmatch(path[-1]) for other, title in TITLES.items() if other != name
    ):
        return None
    start, heading = 0, None
    for step in path:
        later = outline.headings(range(start, outline.whole.stop))
        if heading := outline.best([each for each in later if each.words == step and each.at not in own]):
            start = heading.at
    return outline.under(heading, name, outline.whole.stop) if heading else None


def _usual_place(name: str, outline: Outline, own: range) -> range | None:
    if name == "financials":
        return outline.statements
    others = [each for each in outline.headings(outline.whole) if each.at not in own]
    heading = outline.best([each for each in others if TITLES[name].fullmatch(each.words)])
    if heading is None and name == "market-risk":
        heading = outline.best([each for each in others if re.search(r"\bmarket risks?$", each.words)])
    return outline.under(heading, name, outline.whole.stop) if heading else None


def _legal_part(note: range, sentence: str, outline: Outline) -> range:
    """A note on contingencies holds other matters too, which are left out if the lawsuits have a heading."""
    title, *headings = outline.headings(note)
    if SUBJECTS["legal"].search(title.words):
        return note
    for heading in headings:
        words = re.sub(r"^\w ", "", heading.words)
        if SUBJECTS["legal"].search(words) and words in words_of(sentence):
            ends = (
                each.at
                for each in headings
                if each.at > heading.at and each.rank >= heading.rank and _NOT_LEGAL.search(each.words)
            )
            return range(heading.at, next(ends, note.stop))
    return note
