"""Finding the sentences of a text, and the figures in them with the words that qualify each."""

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from tool.core.patterns import lazy_pattern
from tool.facts.citations import CITATION

MONEY, PERCENT, MULTIPLE, BARE = "money", "percent", "multiple", "bare"
# Stands for each character of a citation, so that positions are kept.
MARK = "\x00"

_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*\.?"
_NOT_FIGURES = lazy_pattern(
    r"https?://[^\s)]+|<!--(?:(?!<!--).)*?-->"
    r"|\b\d{4}-\d\d(?:-\d\d)?\b(?![%.]\d|%)|\b\d\d?/\d\d?(?:/\d{2,4})?\b|\b\d\d?:\d\d\b"
    rf"|\b{_MONTH} \d\d?\b(?![.,]\d|%| ?(?:bps|x\b|percent))"
    r"|(?:S&P|Russell|Nasdaq|FTSE|Fortune|Nikkei|Form|Item|Rule)[ -]\d[\d.]*\b(?!%)"
    r"|\b[Rr]ule[ -]of[ -]\d+\b(?![.,]\d|%)|(?:(?<=every )|(?<=each ))\$1(?:\.00)?(?![.,]?\w| [mbt]r?illion)"
)
_FIGURE = lazy_pattern(
    r"(?<![\w.,/#$€£])(?P<sign>(?<![\d%])[-+−–](?=[$€£\d.]))?"  # noqa: RUF001
    r"(?P<currency>(?:US)?[$€£]|USD ?)?(?P<inner>(?<=[$€£])[-+−])?"  # noqa: RUF001
    r"(?P<digits>(?:\d{1,3}(?:,\d{3}){1,6}|\d{1,20})(?:\.\d{1,20})?|\.\d{1,20})(?!\d)"
    r"(?:[ -]?(?P<scale>(?i:thousand|million|billion|trillion|trn|mn|mm|bn|tn)"
    r"|(?<![ -])[kKmMbBT]|(?<= )[KMBT](?![-&]))\b)?"
    r"(?:[ -]?(?P<unit>%|¢|×|(?i:percentage[ -]points?|per ?cent|pct|ppts?|pp|basis[ -]points?|bps|bp|(?<=\d)x|times"  # noqa: RUF001
    r"|dollars?|usd|cents?|points?|pts?)\b))?"
)
_SCALES = {"k": 3, "th": 3, "m": 6, "b": 9, "t": 12}
_CURRENCIES = {"€": "EUR", "£": "GBP"}
_BEFORE_CITATION = lazy_pattern(rf"(?: (?:shares?|days?))?[\s*_)\"”+]*{MARK}")
_TIMES_WHAT = lazy_pattern(r" (?:\w+ )?(?:earnings|sales|revenue|book|ebitda|cash|eps)", re.IGNORECASE)
_OF_A_DOLLAR = lazy_pattern(
    rf"[ {MARK}]+(?:\w+ ){{0,4}}?(?:of|on|in|from|for|per) (?:(?:every|each|the|a) )?(?:\w+ )?"
    r"(?:dollar\b|(?<=every )@|(?<=each )@)"
)
_BREAK = lazy_pattern(
    rf"[.!?][\"”’)*_]*(?:[ \t]*{MARK}++)*+(?=\s+[^\sa-z{MARK}]|\s*$)"  # noqa: RUF001
    r"|\n(?=[ \t]*(?:\n|[-*+>|#] |\d+[.)] |[A-Z_]{4,}:))"
)
_ABBREVIATION = lazy_pattern(
    r"(?:\b(?:[A-Z]\.[A-Z]|e\.g|i\.e|vs|Inc|Corp|Co|Ltd|No|Mr|Ms|Dr|St|approx|est|cf|ca|avg|incl|c|Sept|Jan|Feb|Mar|Apr|Jun|Jul|Aug|Sep|Oct|Nov|Dec))$"
)


class Figure(NamedTuple):
    """`size` has no sign and is in the fact's own terms: 8.2% is 0.082, and `step` is its last written place."""

    start: int
    end: int
    kind: str
    size: Decimal
    step: Decimal
    sign: int
    currency: str
    # What was written after the digits, which the first end of a range borrows from the second.
    power: int


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


@lru_cache(maxsize=4096)
def masked(text: str) -> str:
    """With citations marked, and with dates, addresses and names that hold digits blanked out."""
    text = CITATION.sub(lambda found: MARK * len(found[0]), text.replace(MARK, " ").replace("\xa0", " "))
    return _NOT_FIGURES.sub(lambda found: "@" * len(found[0]), text)


def sentences(text: str) -> Iterator[tuple[int, int]]:
    """The spans in a masked text. Citations just after a full stop belong to the sentence that it ends."""
    start = 0
    for found in _BREAK.finditer(text):
        if (
            MARK in found[0]
            or found[0][0] != "."
            or not _ABBREVIATION.search(text, max(start, found.start() - 8), found.start())
        ):
            yield start, found.end()
            start = found.end()
    if text[start:].strip():
        yield start, len(text)


@lru_cache(maxsize=4096)
def numbers(text: str, start: int, end: int) -> tuple[Figure, ...]:
    """Every number of a masked text, whether or not it counts as a figure. Kept, since several rules ask."""
    found = []
    for match in _FIGURE.finditer(text, start, end):
        follows = text[match.end() : match.end() + 2]
        has_unit = match["currency"] or match["unit"]
        # Part of a name: 10-K, 200-day, 3nm, 1st.
        if has_unit or not (follows[:1].isalpha() or (follows[:1] == "-" and follows[1:].isalpha())):
            found.append(_figure(match, text))
    return tuple(found)


def counts_as_figure(number: Figure, text: str) -> bool:
    return number.kind != BARE or (not is_year(number, text) and is_before_citation(number, text))


def is_year(number: Figure, text: str) -> bool:
    return bool(re.fullmatch(r"(19|20)\d\d", text[number.start : number.end]))


def is_before_citation(number: Figure, text: str) -> bool:
    return bool(_BEFORE_CITATION.match(text, number.end))


def _figure(match: re.Match[str], text: str) -> Figure:
    unit, scale = (match["unit"] or "").lower(), (match["scale"] or "").casefold()
    power = _SCALES["th" if scale == "thousand" else scale[0]] if scale else 0
    kind = BARE
    if match["currency"] or unit.startswith(("dollar", "usd", "cent", "¢")):
        kind, power = MONEY, power - 2 * unit.startswith(("cent", "¢"))
    elif unit.startswith("b"):
        kind, power = PERCENT, power - 4
    elif unit.startswith(("%", "per", "pc", "pp")):
        kind, power = PERCENT, power - 2
    elif unit in ("x", "\N{MULTIPLICATION SIGN}") or (
        unit == "times" and _TIMES_WHAT.match(text, match.end())
    ):
        kind = MULTIPLE
    digits = Decimal(match["digits"].replace(",", ""))
    # "77 cents of every dollar" is 77%.
    if kind == MONEY and digits.scaleb(power) < 1 and _OF_A_DOLLAR.match(text, match.end()):
        kind = PERCENT
    step = Decimal(1).scaleb(int(digits.as_tuple().exponent) + power)
    mark = match["sign"] or match["inner"]
    currency = _CURRENCIES.get(match["currency"] or "", "USD")
    sign = 0 if not mark else 1 if mark == "+" else -1
    return Figure(match.start(), match.end(), kind, digits.scaleb(power), step, sign, currency, power)
