"""The words for a period, and the facts that each cannot describe."""

import re
from enum import Enum, auto

from tool.facts.catalog.entry import Entry, Known
from tool.facts.model import MULTIPLE, RATIO, USD, Fact, Period


class Said(Enum):
    """A period as a sentence names it."""

    DAY = auto()
    WEEK = auto()
    MONTH = auto()
    QUARTER = auto()
    HALF = auto()
    YEAR = auto()
    YEARS = auto()
    TO_DATE = auto()
    # "On the year" is either the calendar's or the last twelve months.
    ANY_YEAR = auto()
    TRAILING = auto()
    YEAR_ON_YEAR = auto()
    SEQUENTIAL = auto()
    FORWARD = auto()
    HELD = auto()
    AGO = auto()


_LAST = r"(?:(?:the )?(?:last|past|latest|trailing|most recent) )?"
_ONE = r"(?:(?:a single|a|one|1|this|that|the(?: last| past| latest| most recent)?|last|past|latest)[ -])"
_BASE = r"(?:from|on|versus|vs\.?|against|over|than|compared (?:with|to))"
# The first that fits is taken.
_PHRASES = {
    Said.YEAR_ON_YEAR: rf"year[ -](?:on|over)[ -]year|yoy|y/y|{_BASE} (?:a year (?:ago|earlier|before)|last year"
    r"|the (?:same|year[ -]ago) (?:quarter|period)(?: last year| a year (?:ago|earlier))?)",
    Said.SEQUENTIAL: r"sequential(?:ly)?|(?:quarter|month)[ -](?:on|over|to)[ -](?:quarter|month)|qoq|q/q|m/m"
    rf"|{_BASE} (?:the )?(?:(?:prior|previous|preceding) quarter|quarter before)|(?:from|versus|vs\.?) last quarter",
    Said.AGO: r"\w+ (?:week|month|quarter|year)s? (?:ago|earlier)|at (?:the|my|our) (?:last|previous) review",
    Said.TO_DATE: r"year[ -]to[ -]date|ytd|(?:so far )?this year|so far in 20\d\d"
    r"|since (?:january|new year|the (?:start|beginning|turn) of (?:the year|20\d\d)|the year began)",
    Said.HELD: r"since (?:(?:we|i) (?:first )?(?:bought|entered)|(?:our |my )?(?:purchase|entry))|on (?:our |my )?cost",
    Said.FORWARD: r"forward|next (?:year|quarter)|next twelve months|ntm",
    Said.TRAILING: rf"ttm|ltm|trailing(?= (?:revenue|sales|eps|earnings))|{_LAST}four quarters|(?:full|fiscal)[ -]year",
    Said.YEARS: rf"{_LAST}(?:two|three|five|ten|[235])[ -]years?",
    Said.HALF: rf"{_LAST}(?:six|6)[ -]months?|half a year|half[ -]year|(?-i:6M)",
    Said.QUARTER: rf"{_LAST}(?:(?:three|3)[ -]months?|(?:90|ninety)[ -]days?|(?:13|thirteen)[ -]weeks?)"
    rf"|(?:first|second|third|fourth)[ -]quarter|{_ONE}quarter(?! of)|quarterly|q[1-4]|(?-i:3M)",
    Said.ANY_YEAR: r"(?:on|for) the year|the year",
    Said.YEAR: rf"{_LAST}(?:(?:twelve|12)[ -]months?|52 weeks)|{_ONE}year|annual(?:ly)?|yearly|(?-i:1Y)",
    Said.MONTH: rf"{_LAST}(?:(?:30|thirty)[ -]days?|(?:four|4)[ -]weeks?)|{_ONE}month|monthly|(?-i:1M)",
    Said.WEEK: rf"{_LAST}(?:five|seven|5|7)[ -](?:trading )?(?:days?|sessions)|{_ONE}week|weekly|(?-i:1W)",
    Said.DAY: rf"{_ONE}(?:trading )?(?:day|session)|yesterday|overnight|on (?:mon|tues|wednes|thurs|fri)day",
}
PHRASE = (
    r"(?:(?:over|in|during|for|across|within|on) (?:just |only )?(?:the )??)??(?:"
    + "|".join(f"(?P<{said.name}>{pattern})" for said, pattern in _PHRASES.items())
    + r")(?:'s)?(?![\w-])"
)

_A_YEAR = {Said.YEAR, Said.ANY_YEAR, Said.TRAILING, Said.YEAR_ON_YEAR}
_WINDOWS = {
    Period.DAY: {Said.DAY},
    Period.WEEK: {Said.WEEK},
    Period.MONTH: {Said.MONTH, Said.SEQUENTIAL},
    Period.MONTHS_3: {Said.QUARTER, Said.SEQUENTIAL},
    Period.DAYS_90: {Said.QUARTER},
    Period.MONTHS_6: {Said.HALF},
    Period.YEAR: _A_YEAR,
    Period.YEAR_TO_DATE: {Said.TO_DATE, Said.ANY_YEAR},
}
_SPANS = {said for window in _WINDOWS.values() for said in window} | {Said.YEARS, Said.HELD}
_MOVES = re.compile(r"(?:return|excess|strength|index|sector)_|.*_change_")


def own_and_rival(fact: Fact, entry: Entry) -> tuple[set[Said], set[Said]]:
    """The periods that describe the fact, and those that contradict it. Any other proves nothing."""
    period = fact.period or entry.period
    if period in _WINDOWS and _MOVES.match(entry.name):
        return _WINDOWS[period], _SPANS - _WINDOWS[period]
    if period is Period.DAYS_90 and entry.unit == USD:
        return {Said.QUARTER}, {Said.DAY, Said.WEEK}
    if "_yoy" in entry.name:
        of_a_quarter = {Said.TRAILING, Said.FORWARD} if period is Period.QUARTER else set()
        return {Said.YEAR_ON_YEAR}, {Said.SEQUENTIAL} | of_a_quarter
    if entry.name == "gain_pct":
        return {Said.HELD}, {Said.DAY, Said.WEEK, Said.MONTH, Said.QUARTER, Said.TO_DATE}
    if period is Period.QUARTER and entry.unit != RATIO:
        return {Said.QUARTER}, {Said.YEAR, Said.TRAILING, Said.ANY_YEAR}
    if period in (Period.TTM, Period.FISCAL_YEAR) and entry.unit != MULTIPLE:
        return _A_YEAR, {Said.FORWARD} | (set() if entry.unit == RATIO else {Said.QUARTER, Said.MONTH})
    if entry.known is not Known.REPORT and entry.name in ("pe", "ps", "ev_sales", "close", "weight"):
        earlier = set() if "@" in fact.id else {Said.AGO}
        return {Said.TRAILING}, earlier | ({Said.FORWARD} if entry.unit == MULTIPLE else set())
    return set(), set()
