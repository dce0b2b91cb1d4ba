"""What a report's cover says, in words, of depositary shares."""

import re
from decimal import Decimal

_UNITS = "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
_WORDS = {
    **{word: number for number, word in enumerate(_UNITS.split(), 1)},
    **{"eighteen": 18, "twenty": 20, "twenty five": 25, "thirty": 30, "forty": 40, "fifty": 50},
    **{"sixty": 60, "one hundred": 100},
}
_PARTS = {"half": 2, "third": 3, "quarter": 4, "fourth": 4, "fifth": 5, "sixth": 6, "eighth": 8, "tenth": 10}
_RECEIPTS = re.compile(r"(?i)(American|Global)\s?Deposit[ao]ry|New York Regist(ry|ered) Shares")
_RATIO = re.compile(
    r"(?i)(?P<subject>(?:\b(?:each|every|one)\b(?: [\w()\"“”]+){0,7}?|shares|receipts),?) represent(?:s|ing)"
    r"(?: the right to receive| ownership of)? "
    r"(?P<amount>[\w./ -]{1,30}?)(?: \([\d./]+\))?(?: of (?:one|an?|our|the))?"
    r"(?: (?:class|series) \w)?(?: (?:ordinary|common|equity|[A-H]))? shares?\b"
)


def mentions_receipts(cover: str) -> bool:
    return bool(_RECEIPTS.search(cover))


def shares_per_receipt(cover: str) -> Decimal | None:
    """None unless the cover gives one ratio, and no other."""
    near = (cover[max(0, each.start() - 40) : each.end() + 200] for each in _RECEIPTS.finditer(cover))
    ratios = {
        _amount(match["amount"]) if _is_of_one(match["subject"]) else None
        for text in near
        for match in _RATIO.finditer(text)
    }
    return ratios.pop() if len(ratios) == 1 else None


def _is_of_one(subject: str) -> bool:
    """Some ratios are of several receipts: "each three representing two shares"."""
    return all(_amount(word) in (None, 1) for word in re.findall(r"\w+", subject))


def _amount(words: str) -> Decimal | None:
    words = words.lower().replace("-", " ")
    if figures := re.fullmatch(r"(\d{1,5}(?:\.\d{1,6})?)(?:/([1-9]\d{0,4}))?", words):
        return Decimal(figures[1]) / Decimal(figures[2] or 1) or None
    if words in _WORDS:
        return Decimal(_WORDS[words])
    count, _, part = words.rpartition(" ")
    if count in _WORDS and (parts := _PARTS.get(part.removesuffix("s"))):
        return Decimal(_WORDS[count]) / parts
    return None
