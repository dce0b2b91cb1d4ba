"""Dividing a filing into its items."""

import re
from itertools import pairwise
from typing import NamedTuple

from tool.sources.sec.forms import NAMES
from tool.sources.sec.outline import Outline
from tool.sources.sec.places import Place, merged, places_in
from tool.sources.sec.plain_text import CELL_BREAK
from tool.sources.sec.pointers import Pointer, follow, pointer_in

WIDTH = 110
_LINE = re.compile(rf"\S.{{0,{WIDTH - 1}}}(?= |$)|\S{{{WIDTH}}}")
_PART = re.compile(r"part (i+|iv|[12])\b\W*((financial|other) information\W*)?", re.IGNORECASE)
_EXHIBIT_ROW = re.compile(
    r"\W*(exhibit )?\(?13(\.0?1)?\)?[^\w.]*\.? .*\b(annual|financial) report", re.IGNORECASE
)
_FILE = re.compile(r"\w[\w.-]*\.(htm|html|txt)$")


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
        return [line for each in self.paragraphs for line in wrapped(each)]


def wrapped(paragraph: str) -> list[str]:
    """Prose is wrapped, so that a page of lines has a known size. Rows of figures are not."""
    if len(paragraph) <= WIDTH or (CELL_BREAK in paragraph and len(paragraph) < 3 * WIDTH):
        return [paragraph]
    return _LINE.findall(paragraph)


class Divided(NamedTuple):
    sections: list[Section]
    # Whether an item points to the annual report to shareholders, which is exhibit 13.
    needs_exhibit: bool = False
    # The name of that exhibit's file, if the list of exhibits links to it.
    exhibit_file: str = ""


def sections_of(form: str, outline: Outline, exhibit: Outline | None = None) -> Divided:
    """All the text is in at least one section. An item that only points elsewhere is given that text too."""
    names = NAMES.get(form, {})
    places = places_in(form, outline)
    if not places:
        return Divided([Section("text", "", "The whole document", outline.texts)])
    covered = merged([stretch for place in places for stretch in place.stretches])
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


def _body(section: Section) -> list[str]:
    first, *rest = section.paragraphs
    return [first[first.lower().find(section.title.lower()) :].removeprefix(section.title), *rest]


def _followed(
    section: Section, pointer: Pointer, place: Place, outline: Outline, source: Outline | None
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
