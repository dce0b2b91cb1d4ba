"""Every fact that a gather can produce, declared once. Adding a fact is one entry and its arithmetic."""

import re
from collections.abc import Mapping
from functools import cache, lru_cache

from tool.core.sectors import SECTORS
from tool.facts.catalog import companies, market, portfolio, symbols
from tool.facts.catalog.entry import SYMBOL, Entry, Known, is_earlier_quarter
from tool.facts.model import RESEARCH, TEXT, sector_id

# By the reference's headings.
SECTIONS = {
    "Prices": symbols.PRICES,
    "Positions": symbols.POSITION,
    "Structure and triggers": symbols.STRUCTURE,
    "Reported figures": companies.REPORTED,
    "Segments and products": companies.SEGMENTS,
    "Valuation": companies.VALUATION,
    "Earnings": companies.EARNINGS,
    "Insiders": companies.INSIDERS,
    "News": symbols.NEWS,
    "Portfolio": portfolio.PORTFOLIO,
    "Tax": portfolio.TAX,
    "Policy": portfolio.POLICY,
    "Sleeves": portfolio.SLEEVES,
    "Calibration": portfolio.RECORD,
    "Market": market.MARKET,
}
ENTRIES = tuple(
    each for section in SECTIONS.values() for entry in section for each in (entry, *entry.earlier)
)
# What a fact can be about, besides a symbol.
SUBJECTS = (*dict.fromkeys(each.subject for each in ENTRIES if each.subject != SYMBOL), RESEARCH)
UNDECLARED = Entry("", "", "")

_BY_ID = {f"{each.subject}/{start}{each.name}": each for each in ENTRIES for start in ("", each.partial)}
_SYNONYMS = {f"{each.subject}/{other}": each.name for each in ENTRIES for other in each.synonyms}
_PART = re.compile(r"<(\w+)>")
# The parts of names that can be only one of a few words.
_CHOICES = {
    "fund": ["spy", "qqq"],
    "sector": [sector_id(each.name).removeprefix("portfolio/sector_") for each in SECTORS],
}
_SHAPES = {
    "n": r"[1-9]\d*",
    "limit": r"min_cash|max_(?:position|sector)_[\w.-]+",
    "review": r"\d{8}\w*",
    "hash": r"[0-9a-f]{6}",
    **{part: "|".join(words) for part, words in _CHOICES.items()},
    # WHOLE is the sample books' index fund.
    "fund": "spy|qqq|whole",
}
# The most particular first.
_FAMILIES = sorted((each for each in _BY_ID if "<" in each), key=len, reverse=True)


def _key(id: str) -> str:
    """With no date, and SYMBOL in place of a ticker."""
    subject, _, name = id.partition("/")
    name = re.sub(r"@\d{4}-\d\d-\d\d.*", "", name) if "@" in name else name
    return f"{subject if subject in SUBJECTS else SYMBOL}/{name}"


def _fits(key: str, family: str, shapes: Mapping[str, str]) -> bool:
    if not key.startswith(family.partition("<")[0]):
        return False
    pattern = _PART.sub(lambda part: f"(?:{shapes.get(part[1], '.+')})", re.escape(family))
    return bool(re.fullmatch(pattern, key))


@cache
def _declaration(key: str) -> Entry:
    """A family's parts may be anything here, since a stored run may spell them in its own way."""
    if key in _BY_ID:
        return _BY_ID[key]
    return next((_BY_ID[family] for family in _FAMILIES if _fits(key, family, {})), UNDECLARED)


@lru_cache(maxsize=2048)
def entry(id: str) -> Entry:
    """UNDECLARED if there is none. An earlier figure, `NVDA/close@2026-03-08`, tells nothing of today."""
    found = _declaration(_key(id))
    if "@" in id:
        return found._replace(
            structure=False, known=Known.GATHER if found.known is Known.CLOSE else found.known
        )
    return found


def can_exist(id: str) -> bool:
    """Whether some gather could produce it."""
    key = _key(id)
    return key in _BY_ID or any(_fits(key, family, _SHAPES) for family in _FAMILIES)


def gathered_id(id: str) -> str:
    """With the catalogue's own name in place of a synonym."""
    subject, _, name = id.partition("/")
    key = f"{subject if subject in SUBJECTS else SYMBOL}/{name}"
    return f"{subject}/{_SYNONYMS.get(key, name)}"


def figures_like(id: str) -> list[str]:
    """The figures that a mistaken id could have been meant as."""
    subject = id.partition("/")[0]
    names = (*(each.id for each in ENTRIES if each.unit != TEXT), *_SYNONYMS)
    ids = [
        each for each in names if "<" not in each and (is_earlier_quarter(id) or not is_earlier_quarter(each))
    ]
    for part, words in _CHOICES.items():
        ids += [each.replace(f"<{part}>", word) for each in names if f"<{part}>" in each for word in words]
    if subject in SUBJECTS:
        return [each for each in ids if each.startswith(f"{subject}/")]
    return [each.replace(f"{SYMBOL}/", f"{subject}/") for each in ids]


def is_priced(id: str) -> bool:
    return entry(id).known is Known.CLOSE


def is_reported(id: str) -> bool:
    return entry(id).known is Known.REPORT
