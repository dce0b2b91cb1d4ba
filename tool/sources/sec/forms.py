"""The items of SEC's forms: what we call them, and the headings that they go by."""

import re

_ANNUAL = {
    "1": "business",
    "1a": "risk-factors",
    "1c": "cybersecurity",
    "2": "properties",
    "3": "legal",
    "7": "mda",
    "7a": "market-risk",
    "8": "financials",
    "9a": "controls",
    "15": "exhibits",
}
_QUARTERLY = {
    "1": "financials",
    "2": "mda",
    "3": "market-risk",
    "4": "controls",
    "ii-1": "legal",
    "ii-1a": "risk-factors",
    "ii-6": "exhibits",
}
_FOREIGN = {
    "3.d": "risk-factors",
    "4": "business",
    "5": "mda",
    "8.a.7": "legal",
    "11": "market-risk",
    "15": "controls",
    "16k": "cybersecurity",
    "18": "financials",
    "19": "exhibits",
}
NAMES = {"10-K": _ANNUAL, "10-KT": _ANNUAL, "10-Q": _QUARTERLY, "10-QT": _QUARTERLY, "20-F": _FOREIGN}
QUARTERLY = ("10-Q", "10-QT")


def _patterns(patterns: dict[str, str]) -> dict[str, re.Pattern[str]]:
    return {name: re.compile(pattern) for name, pattern in patterns.items()}


# Each matches the whole of a heading, as `words_of` gives it.
TITLES = _patterns(
    {
        "business": r"(our |description of (the )?)?business( summary| overview| description)?"
        r"|information on the company",
        "risk-factors": r"([a-z] )?risk factors",
        "cybersecurity": r"cybersecurity",
        "properties": r"properties",
        "legal": r"(\w ){0,3}legal( and \w+| or arbitration)? proceedings",
        "mda": r"(combined )?managements? (s )?discussion( and analysis.*)?|financial review"
        r"|operating and financial reviews?( and prospects)?",
        "market-risk": r"(quantitative and qualitative|qualitative and quantitative) disclosures? .*market risks?",
        "financials": r"((condensed|consolidated|unaudited|audited) )*financial statements"
        r"( and (supplementa\w+ (data|details)|notes))?( unaudited)?",
        "controls": r"(disclosure )?controls and procedures",
        "exhibits": r"exhibits?( index|( and)? financial statement schedules?)?|index to exhibits",
        # These only end the section before them.
        "": r"signatures?|unresolved staff comments|mine safety disclosures?|market for (the )?registrant.*"
        r"|unregistered sales of equity.*|changes in and disagreements with.*|directors executive officers.*"
        r"|other information|market information|security ownership of certain.*|(form 10 [kq] )?cross reference index",
    }
)
# Words in a heading of the company's own that show it to be on the subject.
SUBJECTS = _patterns(
    {
        "business": r"^(about|overview)\b|\bbusiness\b",
        "legal": r"\b(legal|litigation|environmental)\b",
        "market-risk": r"\b(market|interest rate|currency|exchange|price) risks?\b",
        "financials": r"statements? of|balance sheet|financial statements|report of independent",
        "controls": r"\bcontrols? (over|and)\b|disclosure controls",
        "exhibits": r"\bexhibits?\b",
    }
)
# What filings put after an item with no item heading, though it is no part of it.
AFTERWORDS = _patterns(
    {
        "market-risk": r"management s (annual )?report on internal control|report of independent registered",
        "financials": r"(cautionary|forward looking) (statement|language|note)",
        "controls": r"(cautionary|forward looking) (statement|language|note)",
    }
)


def words_of(text: str) -> str:
    return " ".join(re.findall(r"[a-z0-9]+", text.lower().replace("&", " and ")))
