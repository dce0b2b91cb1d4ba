"""Where each item of a filing is: by its heading, or else by the pages that an index gives, or else by its title."""

import re
from typing import NamedTuple

from tool.sources.sec.forms import AFTERWORDS, NAMES, words_of
from tool.sources.sec.items import Mention, items_in
from tool.sources.sec.outline import Outline
from tool.sources.sec.pages import page_ranges

# These may be printed inside another item.
_NESTED = ("market-risk", "legal")
# A 20-F gives these no item of their own. Each is a part of the item that its number starts with.
_INNER = ("3.d", "8.a.7")
_AFTER_LEGAL = re.compile(r"\b(dividends?|significant changes)\b")
# These fill their pages, whatever the heading at their top.
_LONG = ("business", "mda", "financials")
_LONGEST_TITLE = 110


class Place(NamedTuple):
    item: str
    title: str
    stretches: list[range]
    note: str = ""
    gap: str = ""


def places_in(form: str, outline: Outline) -> list[Place]:
    """In the order of the document."""
    names = NAMES.get(form, {})
    headings, listed = items_in(form, outline)
    found = _without_headings(names, headings, listed, outline)
    ends = [*_sure_starts(names, found, outline), *(each.at for each in headings)]
    for heading in headings:
        stretch = _until(ends, range(heading.at, outline.whole.stop))
        if afterword := AFTERWORDS.get(names.get(heading.item, "")):
            later = outline.headings(stretch)[2:]
            stretch = _until(
                [each.at for each in later if each.rank.bold and afterword.match(each.words)], stretch
            )
        found[heading.item] = Place(heading.item, heading.title, [stretch])
        if heading.also in names:
            found.setdefault(heading.also, Place(heading.also, heading.title, [stretch]))
    if form == "20-F":
        found |= {item: place for item in _INNER if (place := _inner(item, names[item], found, outline))}
    places = [each for each in found.values() if each.stretches or each.item in names]
    return sorted(places, key=lambda each: each.stretches[0].start if each.stretches else outline.whole.stop)


def merged(stretches: list[range]) -> list[range]:
    merged: list[range] = []
    for each in sorted(stretches, key=lambda each: each.start):
        if merged and each.start <= merged[-1].stop:
            merged[-1] = range(merged[-1].start, max(merged[-1].stop, each.stop))
        else:
            merged.append(each)
    return merged


def _without_headings(
    names: dict[str, str], headings: list[Mention], listed: list[Mention], outline: Outline
) -> dict[str, Place]:
    headed = {item for each in headings for item in (each.item, each.also)}
    # An index at the back is a cross-reference, and says more than the contents page.
    entries = {each.item: each for each in listed if names and each.item not in headed}
    has_ranges = any(last for each in entries.values() for _, last in page_ranges(each.pages))
    found = {item: _indexed(each, names.get(item, ""), has_ranges, outline) for item, each in entries.items()}
    unheaded = range(headings[0].at) if headings else outline.whole
    for item, name in names.items():
        entry = entries.get(item)
        if item in headed or (entry and (found[item].stretches or _is_left_out(entry))):
            continue
        if stretch := _titled(name, outline, outline.whole if entry else unheaded):
            title = entry.title if entry else outline.texts[stretch.start].partition(". ")[0][:_LONGEST_TITLE]
            found[item] = Place(item, title, [stretch], "Found by its title, since it has no item heading.")
        elif entry and not has_ranges and (page := outline.pages.get(entry.first_page)):
            stretch = range(page.start, outline.whole.stop)
            found[item] = Place(item, entry.title, [stretch], "Found by the filing's contents page.")
    if has_ranges:
        return found
    # An item that is given no last page ends where another starts.
    ends = [*_sure_starts(names, found, outline), *(each.at for each in headings)]
    return {
        item: place._replace(stretches=[_until(ends, each) for each in place.stretches])
        for item, place in found.items()
        if item in names or not headings or _opens_with_its_title(place, outline)
    }


def _sure_starts(names: dict[str, str], found: dict[str, Place], outline: Outline) -> list[int]:
    """Those that may end another item. A heading that is merely on the right page may be one of that item's own."""
    return [
        place.stretches[0].start
        for item, place in found.items()
        if place.stretches
        and names.get(item) not in _NESTED
        and (names.get(item) in _LONG or _opens_with_its_title(place, outline))
    ]


def _opens_with_its_title(place: Place, outline: Outline) -> bool:
    opening = "".join(outline.texts[each.start][:_LONGEST_TITLE] for each in place.stretches[:1] if each)
    return words_of(opening).split()[:2] == words_of(place.title).split()[:2]


def _until(ends: list[int], stretch: range) -> range:
    return range(stretch.start, min([stretch.stop, *(at for at in ends if at > stretch.start)]))


def _indexed(entry: Mention, name: str, has_ranges: bool, outline: Outline) -> Place:
    """An index with no ranges gives only the page on which each item starts."""
    stretches = [
        outline.on_pages(first, last or (first if has_ranges else ""), name, words_of(entry.title))
        for first, last in page_ranges(entry.pages)
    ]
    if stretches and all(stretches):
        note = f"Found by the filing's index, which gives: {entry.pages}."
        return Place(entry.item, entry.title, merged([each for each in stretches if each]), note=note)
    if _is_left_out(entry):
        gap = f"The filing has no text for this item. Its index says: {entry.remark}."
    else:
        gap = "The filing's index lists this item, but its text was not found."
    return Place(entry.item, entry.title, [], gap=gap)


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


def _inner(item: str, name: str, found: dict[str, Place], outline: Outline) -> Place | None:
    parent = found.get(item.partition(".")[0])
    for within in parent.stretches if parent else ():
        if heading := outline.titled(name, range(within.start + 1, within.stop)):
            later = outline.headings(range(heading.at + 1, within.stop))
            ends = (each.at for each in later if name == "legal" and _AFTER_LEGAL.search(each.words))
            stretch = range(heading.at, next(ends, within.stop))
            return Place(item, outline.texts[heading.at], [stretch])
    return None
