"""Dividing a filing into its items."""

import re
from itertools import pairwise
from typing import NamedTuple

from tool.sources.sec.forms import AFTERWORDS, NAMES, words_of
from tool.sources.sec.items import Mention, items_in
from tool.sources.sec.outline import Outline
from tool.sources.sec.pages import page_ranges
from tool.sources.sec.plain_text import CELL_BREAK
from tool.sources.sec.pointers import Pointer, follow, pointer_in

WIDTH = 110
_LINE = re.compile(rf"\S.{{0,{WIDTH - 1}}}(?= |$)|\S{{{WIDTH}}}")
_PART = re.compile(r"part (i+|iv|[12])\b\W*((financial|other) information\W*)?", re.IGNORECASE)
_EXHIBIT_ROW = re.compile(
    r"\W*(exhibit )?\(?13(\.0?1)?\)?[^\w.]*\.? .*\b(annual|financial) report", re.IGNORECASE
)
_FILE = re.compile(r"\w[\w.-]*\.(htm|html|txt)$")
# These may be printed inside another item.
_NESTED = ("market-risk", "legal")
# A 20-F gives these no item of their own. Each is a part of the item that its number starts with.
_INNER = ("3.d", "8.a.7")
_AFTER_LEGAL = re.compile(r"\b(dividends?|significant changes)\b")


class Section(NamedTuple):
    name: str
    item: str
    title: str
    paragraphs: list[str]
    # Where its text came from, if not from under its own heading.
    note: str = ""
    # Why its text is missing.
    gap: str = ""

    @property
    def lines(self) -> list[str]:
        """Prose is wrapped, so that a page of lines has a known size. Rows of figures are not."""
        lines = []
        for each in self.paragraphs:
            if len(each) <= WIDTH or (CELL_BREAK in each and len(each) < 3 * WIDTH):
                lines.append(each)
            else:
                lines += _LINE.findall(each)
        return lines


class Divided(NamedTuple):
    sections: list[Section]
    # Whether an item points to the annual report to shareholders, which is exhibit 13.
    needs_exhibit: bool = False
    # The name of that exhibit's file, if the list of exhibits links to it.
    exhibit_file: str = ""


class _Place(NamedTuple):
    item: str
    title: str
    stretches: list[range]
    note: str = ""
    gap: str = ""


def sections_of(form: str, outline: Outline, exhibit: Outline | None = None) -> Divided:
    """All the text is in at least one section. An item that only points elsewhere is given that text too."""
    names = NAMES.get(form, {})
    places = _places(form, outline)
    if not places:
        return Divided([Section("text", "", "The whole document", outline.texts)])
    covered = _merged([stretch for place in places for stretch in place.stretches])
    cover = outline.text(range(covered[0].start if covered else outline.whole.stop))
    sections = [Section("cover", "", "Cover", cover)] if cover else []
    rows = [each for each in outline.paragraphs if _EXHIBIT_ROW.match(each.text)] if "10-K" in form else []
    needs_exhibit = False
    for place in places:
        name = names.get(place.item, place.item)
        section = Section(
            name, place.item, place.title, _text(outline, place.stretches), place.note, place.gap
        )
        if len(place.stretches) == 1 and (pointer := pointer_in(form, name, _body(section))):
            is_outside = "10-K" in form and pointer.is_to_exhibit(one_is_listed=bool(rows))
            needs_exhibit |= is_outside
            section = _followed(section, pointer, place, outline, exhibit if is_outside else outline)
        sections.append(section)
    end = range(outline.whole.stop, outline.whole.stop)
    rest = [range(before.stop, after.start) for before, after in pairwise([*covered, end])]
    if other := [each for each in _text(outline, rest) if not _PART.fullmatch(each)]:
        sections.append(Section("other", "", "What belongs to no item", other))
    files = (found[0] for each in rows if (found := _FILE.search(each.link)))
    return Divided(sections, needs_exhibit, next(files, ""))


def find_section(sections: list[Section], asked: str) -> Section | None:
    """By name, by item number, or by words that only one title has."""
    words = re.sub(r"[\s_]+", "-", asked.lower().replace("&", "")).removeprefix("item").strip("-.")
    for item in (words, f"ii-{words}"):
        if found := next((each for each in sections if item and item in (each.name, each.item)), None):
            return found
    titled = [each for each in sections if words.replace("-", " ") in each.title.lower().replace("-", " ")]
    return titled[0] if len(titled) == 1 else None


def _places(form: str, outline: Outline) -> list[_Place]:
    """By its heading; or else by the pages that an index gives it; or else by its usual title."""
    names = NAMES.get(form, {})
    headings, listed = items_in(form, outline)
    headed = {item for each in headings for item in (each.item, each.also)}
    # An index at the back is a cross-reference, and says more than the contents page.
    entries = {each.item: each for each in listed if names and each.item not in headed}
    has_ranges = any(last for each in entries.values() for _, last in page_ranges(each.pages))
    found = {item: _indexed(each, names.get(item, ""), has_ranges, outline) for item, each in entries.items()}
    unheaded = range(headings[0].at) if headings else outline.whole
    for item, name in names.items():
        place = found.get(item)
        if item in headed or (place and (place.stretches or _is_left_out(entries[item]))):
            continue
        if stretch := _titled(name, outline, outline.whole if place else unheaded):
            title = place.title if place else outline.texts[stretch.start].partition(". ")[0][:WIDTH]
            found[item] = _Place(
                item, title, [stretch], note="Found by its title, since it has no item heading."
            )
    # An item that is given no last page ends where another starts, with a heading or without.
    starts = [
        each.stretches[0].start
        for item, each in found.items()
        if each.stretches and names.get(item) not in _NESTED
    ]
    if not has_ranges:
        ends = [*starts, *(each.at for each in headings)]
        found = {
            item: each._replace(stretches=[_until(ends, one) for one in each.stretches])
            for item, each in found.items()
        }
    for heading, stop in zip(
        headings, [*(each.at for each in headings[1:]), outline.whole.stop], strict=False
    ):
        stretch = _until(starts, range(heading.at, stop))
        if pattern := AFTERWORDS.get(names.get(heading.item, "")):
            later = outline.headings(stretch)[2:]
            stretch = _until(
                [each.at for each in later if each.rank.bold and pattern.match(each.words)], stretch
            )
        found[heading.item] = _Place(heading.item, heading.title, [stretch])
        if heading.also in names:
            found.setdefault(heading.also, found[heading.item]._replace(item=heading.also))
    if form == "20-F":
        found |= {item: place for item in _INNER if (place := _inner(item, names[item], found, outline))}
    places = [each for each in found.values() if each.stretches or each.item in names]
    return sorted(places, key=lambda each: each.stretches[0].start if each.stretches else outline.whole.stop)


def _until(ends: list[int], stretch: range) -> range:
    return range(stretch.start, min([stretch.stop, *(at for at in ends if at > stretch.start)]))


def _indexed(entry: Mention, name: str, has_ranges: bool, outline: Outline) -> _Place:
    """An index with no ranges gives only the page on which each item starts."""
    stretches = [
        outline.on_pages(first, last or (first if has_ranges else ""), name, words_of(entry.title))
        for first, last in page_ranges(entry.pages)
    ]
    if stretches and all(stretches):
        note = f"Found by the filing's index, which gives: {entry.pages}."
        return _Place(entry.item, entry.title, _merged([each for each in stretches if each]), note=note)
    if _is_left_out(entry):
        gap = f"The filing has no text for this item. Its index says: {entry.remark}."
    else:
        gap = "The filing's index lists this item, but its text was not found."
    return _Place(entry.item, entry.title, [], gap=gap)


def _is_left_out(entry: Mention) -> bool:
    return bool(re.match(r"not applicable|none|n/a", entry.remark, re.IGNORECASE))


def _titled(name: str, outline: Outline, within: range) -> range | None:
    if name == "financials":
        statements = outline.statements
        return statements if statements and statements.start in within else None
    heading = outline.titled(name, within)
    # The notes have headings such as "Legal Proceedings" of their own.
    if heading is None or heading.at in (outline.statements or ()):
        return None
    return outline.under(heading, name, within.stop)


def _inner(item: str, name: str, found: dict[str, _Place], outline: Outline) -> _Place | None:
    parent = found.get(item.partition(".")[0])
    for within in parent.stretches if parent else ():
        if heading := outline.titled(name, range(within.start + 1, within.stop)):
            later = outline.headings(range(heading.at + 1, within.stop))
            ends = (each.at for each in later if name == "legal" and _AFTER_LEGAL.search(each.words))
            stretch = range(heading.at, next(ends, within.stop))
            return _Place(item, outline.texts[heading.at], [stretch])
    return None


def _body(section: Section) -> list[str]:
    first, *rest = section.paragraphs
    return [first[first.lower().find(section.title.lower()) :].removeprefix(section.title), *rest]


def _followed(
    section: Section, pointer: Pointer, place: _Place, outline: Outline, source: Outline | None
) -> Section:
    if source is None:
        return section._replace(gap="This item only refers to exhibit 13, which is not shown here.")
    own = place.stretches[0] if source is outline else range(0)
    if not (stretches := follow(pointer, source, own)):
        if source is not outline:
            return section._replace(
                gap="The text that this item refers to was not found: look in exhibit-13."
            )
        return section._replace(gap="This item refers to other text, which was not found.")
    where = "elsewhere in the filing" if source is outline else "exhibit 13"
    note = f"From line {len(section.lines) + 1} on is the text that this item refers to, from {where}."
    return section._replace(paragraphs=section.paragraphs + _text(source, stretches), note=note)


def _merged(stretches: list[range]) -> list[range]:
    merged: list[range] = []
    for each in sorted(stretches, key=lambda each: each.start):
        if merged and each.start <= merged[-1].stop:
            merged[-1] = range(merged[-1].start, max(merged[-1].stop, each.stop))
        else:
            merged.append(each)
    return merged


def _text(outline: Outline, stretches: list[range]) -> list[str]:
    """Each without the headings at its end, which belong to what follows."""
    text: list[str] = []
    for stretch in stretches:
        stop = stretch.stop
        for at in reversed(stretch[1:][-4:]):
            line, is_bold = outline.texts[at], outline.paragraphs[at].bold
            is_heading = (
                is_bold and line.isupper() and not re.search(r"[\d|]", line) and at > stretch.start + 2
            )
            if _PART.fullmatch(line) or (is_heading and at == stop - 1):
                stop = at
            elif len(line) > WIDTH or line.endswith(".") or CELL_BREAK in line:
                break
        text += outline.texts[stretch.start : stop]
    return text
