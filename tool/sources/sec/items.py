"""The lines of a filing that name an item: which are its headings, and which only list it in an index."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from tool.sources.sec.forms import NAMES, QUARTERLY, TITLES, words_of
from tool.sources.sec.outline import PROSE, Outline
from tool.sources.sec.pages import PAGE, page_ranges
from tool.sources.sec.plain_text import CELL_BREAK

_NUMBER = r"\d\.\d\d|\d\d?(?:[a-k]|\([a-c]\)|[. ][a-c](?=[.:]))?"
_ITEM = re.compile(
    rf"(?:part (?:i+|iv|[12])\b[\s.,:|—\u2013-]*)?items?[ |]*({_NUMBER})(?:\.? ?(?:and|&) ({_NUMBER}))?"
    r"(?:\s*[.:|—\u2013-]+|\s|$|(?=(?-i:[A-Z][a-z])))[\s|]*(.*)",
    re.IGNORECASE,
)
# A row of an index may leave out the word "Item".
_BARE_ROW = re.compile(r"(\d\d?[A-K]?)\.?() \| ([A-Z].* \| .*)")
_PART = re.compile(r"part (i{1,2}|[12])\b", re.IGNORECASE)
_PAGES = re.compile(
    rf"(?:\| |\.{{3}} ?)((?:pages? )?{PAGE}(?!\w)(?:[\d ,\u2013—-]|[A-Z]-|and|\(\w\))*)$", re.I
)
_SECOND_PART = re.compile(r"legal|risk factors|unregistered|equity sec|purchases|defaults|mine safety", re.I)
_FIRST_PART = re.compile(r"financial statements|discussion|market risk|controls", re.IGNORECASE)
_LONGEST_TITLE = 200


class Mention(NamedTuple):
    at: int
    item: str
    title: str
    # The second item of a heading such as "Items 1 and 2".
    also: str = ""
    # What an index gives: the item's pages, or words such as "Not applicable".
    pages: str = ""
    remark: str = ""
    # The page of the first of the rows under it, if it has no page of its own.
    first_page: str = ""


def items_in(form: str, outline: Outline) -> tuple[list[Mention], list[Mention]]:
    """The heading of each item that has one, in order, and the entries of the indexes."""
    mentions = list(_mentions(form, outline))
    last = {each.item: each.at for each in mentions}
    candidates, listed = [], []
    for run in _runs(mentions, outline):
        paged = sum(bool(each.pages) for each in run)
        repeated = sum(last[each.item] > run[-1].at for each in run)
        is_index = len(run) > 3 and (paged > len(run) / 3 or repeated > len(run) * 2 / 3)
        for each, after in zip(run, [*run[1:], run[-1]], strict=True):
            if is_index or each.pages:
                listed.append(_with_rows(each, outline.text(range(each.at + 1, after.at))))
            elif not outline.texts[each.at][0].isdigit():
                candidates.append(each)
    return _headings(candidates, outline), listed


def _mentions(form: str, outline: Outline) -> Iterator[Mention]:
    in_second_part, rows_until = False, -1
    for at, line in enumerate(outline.texts):
        if line[0] not in "IiPp" and at > rows_until and len(line) < 60 and "reference index" in line.lower():
            rows_until = at + 60
        if line[0] in "Pp" and len(line) < _LONGEST_TITLE and (part := _PART.match(line)):
            in_second_part = part[1].lower() in ("ii", "2")
        found = _ITEM.fullmatch(line) or (_BARE_ROW.fullmatch(line) if at <= rows_until else None)
        # "Item 7 of this report" is a sentence.
        if not found or found[3][:1].islower():
            continue
        item, also = (re.sub(r"[() ]|\.(?=\D)", "", each or "").lower() for each in (found[1], found[2]))
        title, _, remark = found[3].partition(CELL_BREAK)
        if len(title) > _LONGEST_TITLE:
            title = title.partition(". ")[0]
            if len(title) > _LONGEST_TITLE or not (outline.paragraphs[at].bold or _is_usual(title)):
                continue
        following = "".join(outline.texts[at + 1 : at + 2])
        pages = _PAGES.search(line if title else following)
        title = title or following.partition(CELL_BREAK)[0][:110]
        if form in QUARTERLY and _is_of_second_part(item, title, in_second_part):
            item = f"ii-{item}"
        elif form == "20-F" and item != "4a" and not item.startswith("16"):
            item = item.rstrip("abcdefghijk")
        elif form in NAMES and item.startswith("15"):
            item = "15"
        yield Mention(at, item, title.rstrip("."), also, pages[1] if pages else "", remark)


def _with_rows(entry: Mention, rows: list[str]) -> Mention:
    """An index may give the pages of an item's parts in place of its own."""
    pages = ", ".join(found[1] for row in rows if (found := _PAGES.search(row)))
    ranges = page_ranges(pages)
    if entry.pages or not ranges:
        return entry
    return (
        entry._replace(pages=pages)
        if any(last for _, last in ranges)
        else entry._replace(first_page=ranges[0][0])
    )


def _is_usual(title: str) -> bool:
    return any(pattern.fullmatch(words_of(title)) for pattern in TITLES.values())


def _is_of_second_part(item: str, title: str, after_its_heading: bool) -> bool:
    """A 10-Q numbers its second part from 1 again, and the parts' own headings are often missing."""
    if item not in ("1", "2", "3", "4") or _SECOND_PART.search(title):
        return True
    return after_its_heading and not _FIRST_PART.search(title)


def _runs(mentions: list[Mention], outline: Outline) -> Iterator[list[Mention]]:
    """Mentions of different items with no prose between them."""
    run: list[Mention] = []
    for each in mentions:
        if run and (
            each.at - run[-1].at > 60
            or any(other.item == each.item for other in run)
            or any(
                len(text) > PROSE and CELL_BREAK not in text
                for text in outline.texts[run[-1].at + 1 : each.at]
            )
        ):
            yield run
            run = []
        run.append(each)
    if run:
        yield run


def _headings(candidates: list[Mention], outline: Outline) -> list[Mention]:
    """Of an item's mentions, the one that looks most like a heading, then is in order, then has most text."""
    titled = {each.item for each in candidates if each.title in outline.texts[each.at]}
    # Some filings repeat the item's number at the top of each page.
    candidates = [
        each for each in candidates if each.item not in titled or each.title in outline.texts[each.at]
    ]
    looks = {each.at: _looks(each, outline) for each in candidates}
    best: dict[str, tuple[bool, bool]] = {}
    for each in candidates:
        best[each.item] = max(best.get(each.item, looks[each.at]), looks[each.at])
    end = Mention(outline.whole.stop, "", "")
    alike = [each for each in candidates if looks[each.at] == best[each.item]]
    firsts = [each for before, each in pairwise([end, *alike]) if before.item != each.item]
    scored = [
        (
            not before.item or _order(before.item) < _order(each.item),
            outline.length(range(each.at, after.at)),
            each,
        )
        for before, each, after in zip([end, *firsts], firsts, [*firsts[1:], end], strict=False)
    ]
    return sorted({each.item: each for *_, each in sorted(scored)}.values())


def _looks(mention: Mention, outline: Outline) -> tuple[bool, bool]:
    paragraph = outline.paragraphs[mention.at]
    return not re.search(r"[“”]|\b(see|above|below|herein)\b", mention.title), paragraph.bold


def _order(item: str) -> tuple[bool, float, str]:
    number = item.removeprefix("ii-")
    return number != item, float(number.rstrip("abcdefghijk")), number
