"""Choosing the passages of an earnings release to quote: its opening and its outlook. No figure is read from them."""

import re
from collections.abc import Iterable, Sequence
from itertools import takewhile
from typing import NamedTuple

from tool.core.text import LINE_BREAK, OMISSION, shortened
from tool.sources.sec.plain_text import CELL_BREAK, Paragraph

# In characters.
_OPENING, _OUTLOOK, _HEADING, _HEADLINE = 450, 900, 90, 200
# Each heading's section may run to the end, so trying them all would take quadratic time.
_MOST_HEADINGS = 30


def _words(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)


_FIGURE = _words(r"[$€£] ?\(?\d|\d ?(%|percent|million|billion)|digits?\b")
_PERIOD = _words(r"quarter|\byear\b|fiscal|annual|\b(Q[1-4]|[1-4]Q|FY ?\d+|20\d\d)")
_TELLS = _words(r"\b(report|announce|deliver|post|release)(s|e?d)\b|\b(results|earnings)\b")
_DATELINE = _words(r"\b(reported|announced|released|today)\b|\((NYSE|Nasdaq)")
_AHEAD = _words(r"\b(outlook|guidance|forecast|expectations|targets|looking ahead)\b")
_NOT_AHEAD = _words(
    r"reconcil|caution|harbou?r|risk|regarding"
    r"|\b(above|exceed\w*|beat\w*|ahead of|versus|vs|compared|in line|within)\b"
)
_EXPECTS = _words(
    r"\b(expect(s|ing)?|anticipates?|forecasts|projects \w+ (of|to)|(is|are) (now )?(expected|projected) to)\b"
    r"|\b(rais|lower|reaffirm|reiterat|maintain|updat|narrow|provid|issu)\w+\b.{0,60}\b(guidance|outlook)\b"
    r"|\b(guidance|outlook)(:| (of|is|for)\b)"
)
_MEASURE = _words(r"revenue|sales|earnings|\bEPS\b|income|margin|EBITDA|cash flow|per share|\bFFO\b")
_LEGAL = _words(
    r"forward[- \u2010\u2011]looking (statement|information)|safe[- ]harbou?r|cautionary|litigation reform"
    r"|differ materially|risks and uncertainties|undue reliance|no obligation|unreasonable effort"
)
_LEGAL_OPENING = _words(
    r"\W*(safe.harbo|forward.looking statements|cautionary|(certain |the )?statements (contained |made )?in this"
    r"|this (\w+ )?release (contains|includes|may))"
)
_BACK_MATTER = _words(
    r"^about\b|conference call|webcast|^non-gaap (financial )?(measures|information)|contacts?\b"
    r"|balance sheets?|statements? of|reconciliation"
)
_SENTENCE_END = re.compile(r"(?<=[a-z\d%)]{2}\.)(?<!Inc\.)(?<!vs\.)(?<!Corp\.) (?=[A-Z“])")
_PLACE_AND_WIRE = re.compile(
    r"^[A-Z]{3}[^$%]{0,70}(--|\u2014| [-\u2013]) ?(?=[A-Z][^\d$%]{0,60}\((NYSE|(?i:Nasdaq)))"
)
_BULLET = re.compile(r"^[•●▪◦·■]\s*(\| )?")


class _Passage(NamedTuple):
    # Its place in the release.
    number: int
    text: str
    bold: bool

    @property
    def has_figure(self) -> bool:
        return bool(_FIGURE.search(self.text))

    @property
    def is_row(self) -> bool:
        return CELL_BREAK in self.text

    @property
    def is_title(self) -> bool:
        is_prose = self.has_figure or self.text[:1].islower() or self.text.endswith((".", "”", ";", ","))
        return len(self.text) <= _HEADING and not is_prose

    @property
    def heads_outlook(self) -> bool:
        return self.is_title and bool(_AHEAD.search(self.text)) and not _NOT_AHEAD.search(self.text)


def opening_and_outlook(paragraphs: Sequence[Paragraph]) -> tuple[str, str]:
    """Either is empty if it is not found."""
    texts = [each for each in paragraphs if not (each.text.isdigit() or each.text.startswith("EX-99"))]
    passages = [_Passage(number, _BULLET.sub("", each.text), each.bold) for number, each in enumerate(texts)]
    # What stands above the dateline is a headline, even if it speaks of guidance.
    lead = next(
        (each.number for each in passages[:40] if len(each.text) > _HEADING and _DATELINE.search(each.text)),
        0,
    )
    if passages:
        passages[lead] = passages[lead]._replace(text=_PLACE_AND_WIRE.sub("", passages[lead].text))
    own = _without_legal_text(passages, lead)
    return _quoted(_opening(own, lead), _OPENING), _quoted(_outlook(own, lead), _OUTLOOK)


def _without_legal_text(passages: list[_Passage], lead: int) -> list[_Passage]:
    """A safe harbour runs from its heading to the next one. A caveat ends only its own paragraph."""
    kept, is_inside = [], False
    for each in passages:
        is_legal = bool(_LEGAL.search(each.text))
        if each.is_title and each.number > lead:
            # "Outlook and Forward-Looking Statements" heads guidance too.
            is_inside = is_legal = is_legal and not each.heads_outlook
        elif is_legal and each.number > lead and _LEGAL_OPENING.match(each.text):
            is_inside = True
        if is_inside:
            continue
        if is_legal:
            before = " ".join(takewhile(lambda text: not _LEGAL.search(text), _SENTENCE_END.split(each.text)))
            kept += [each._replace(text=before + OMISSION.rstrip())] if _FIGURE.search(before) else []
        else:
            kept.append(each)
    return kept


def _opening(passages: list[_Passage], lead: int) -> list[_Passage]:
    """The headline, and the first sentences with figures."""
    headlines = (
        each
        for each in passages
        if each.number <= lead
        and not each.is_row
        and len(each.text) <= _HEADLINE
        and _TELLS.search(each.text)
    )
    first = next(headlines, None) or next((each for each in passages if each.number == lead > 0), None)
    chosen, title = [first] if first else [], None
    for each in passages[:60]:
        if first and each.number <= first.number:
            continue
        if each.number > lead and each.heads_outlook:
            break
        if each.is_title and not each.is_row:
            # It says whether the figures below are the quarter's or the year's.
            title = each if _PERIOD.search(each.text) and each.number > lead else None
        elif each.has_figure and not each.is_row and not each.text.startswith(("“", "'")):
            if title and not _PERIOD.search(each.text):
                chosen.append(title)
            chosen.append(each)
            title = None
    return chosen


def _outlook(passages: list[_Passage], lead: int) -> list[_Passage]:
    """A section with figures, or else sentences that expect one, or else a section in words alone."""
    headings = [index for index, each in enumerate(passages) if each.number > lead and each.heads_outlook]
    sections = [
        section for index in headings[:_MOST_HEADINGS] if len(section := _section(passages[index:])) > 1
    ]
    for section in sections:
        if first := next((index for index, each in enumerate(section) if each.has_figure), 0):
            # Of the preamble, only what says which period and columns the figures are of.
            start = first
            while start > 1 and (section[start - 1].is_title or section[start - 1].is_row):
                start -= 1
            is_named = any(_PERIOD.search(each.text) for each in (section[0], *section[start : first + 1]))
            naming = [] if is_named else [each for each in section[1:start] if _PERIOD.search(each.text)]
            return [section[0], *naming[-1:], *section[start:]]
    return _expectations(passages) or next(iter(sections), [])


def _section(passages: list[_Passage]) -> list[_Passage]:
    """From its heading to the next. A period's name or a table's head does not end it."""
    section = passages[:1]
    for each in passages[1:]:
        if each.is_title and not each.is_row:
            is_past = re.search(r"(?i)results|highlights|summary|review|ended", each.text)
            continues = each.heads_outlook or each.text.endswith((":", ")")) or _PERIOD.search(each.text)
            if _BACK_MATTER.search(each.text) or (is_past and not each.heads_outlook):
                break
            if not continues and (each.bold or not passages[0].bold):
                break
        elif each.number > section[-1].number + 3:
            # What follows a long legal text is no longer under this heading.
            break
        section.append(each)
    while section and section[-1].is_title:
        section.pop()
    return section


def _expectations(passages: list[_Passage]) -> list[_Passage]:
    found = []
    for each in passages:
        sentences = [] if each.is_row else _SENTENCE_END.split(each.text)
        guiding = [
            text
            for text in sentences
            if all(words.search(text) for words in (_EXPECTS, _FIGURE, _PERIOD, _MEASURE))
            and not re.search(
                r"(?i)\b(above|exceed\w*|beat\w*|ahead of|within)\b.{0,40}(guidance|outlook)", text
            )
        ]
        if guiding:
            found.append(each._replace(text=OMISSION.join(guiding)))
    return found


def _quoted(passages: Iterable[_Passage], most: int) -> str:
    text, last = "", 0
    for each in passages:
        if text:
            is_cut = text.endswith("…")
            text += " " if is_cut else LINE_BREAK if each.number == last + 1 else OMISSION
        text, last = text + each.text, each.number
    return shortened(text, most)
