"""Telling a Treasury bill, a CD and any other bond apart, and naming each, from what brokers write."""

import re
from contextlib import suppress
from datetime import date
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from tool.brokers.export import is_cusip
from tool.core.unquoted import Unquoted

_TREASURY = re.compile(r"\b(U ?S|UNITED STATES) TREAS|^TREASURY\b|\bT-?BILL")
_BILL = re.compile(r"\bTREAS\w* BIL|\bT-?BILL")
_CD = re.compile(r"\bC/?D\b|\bCTF DEP|CERT\w* OF DEP|\bFDIC\b")
# Vanguard also gives the day of issue, after DTD. Schwab may run the country on to the year.
_DAY = re.compile(r"(?<!DTD )(?<![\d/])(?:(\d{4})-(\d\d)-(\d\d)|(\d\d?)/(\d\d?)/(\d{4}|\d\d))(?:US)?\b")
_MONTHS = ("JAN", "FEB", "MAR", "APR", "MAY", "JUN", "JUL", "AUG", "SEP", "OCT", "NOV", "DEC")
_SPELLED_DAY = re.compile(rf"\b({'|'.join(_MONTHS)}) (\d\d?),? (20\d\d)\b")
_COUPON = re.compile(r"(\d*\.?\d+) ?%")
# Interactive Brokers writes `T 2 1/2 05/31/27`.
_BARE_COUPON = re.compile(r"[A-Z]+ (\d\d?(?:\.\d{1,6})?)(?: (\d\d?/[1-9]\d?))? \d\d/\d\d/\d\d")


class Debt(NamedTuple):
    stem: str
    kind: Unquoted
    matures: date | None

    @property
    def symbol(self) -> str:
        return self.stem + self.kind


def debt_of(cusip: str, description: str) -> Debt | None:
    """Named by its CUSIP, or else by its issuer, coupon and maturity. None if the row gives neither."""
    words = " ".join(description.upper().split())
    is_bill = re.match("91279[4-7]", cusip) or _BILL.search(words)
    kind = Unquoted.BILL if is_bill else Unquoted.CD if _CD.search(words) else Unquoted.BOND
    matures = _maturity(words)
    if is_cusip(cusip):
        return Debt(cusip, kind, matures)
    if matures is None:
        return None
    issuer = "UST" if _TREASURY.search(words) else re.sub("[^A-Z]", "", words)[:7].replace("UST", "US")
    coupon = _COUPON.search(words)
    percent = Fraction(coupon[1]) if coupon else _bare_coupon(words)
    rate = f"C{int(percent * 100)}" if percent is not None and not is_bill else ""
    return Debt(f"{issuer}{matures:%y%m%d}{rate}"[:19], kind, matures)


def _bare_coupon(words: str) -> Fraction | None:
    found = _BARE_COUPON.match(words)
    return Fraction(found[1]) + Fraction(found[2] or 0) if found else None


def face_value(quantity: Decimal, worth: Decimal | None) -> Decimal:
    """Most brokers count dollars of face value, and some count bonds of $100 or $1,000."""
    each = abs((worth or 0) / quantity)
    return quantity * (1000 if each > 200 else 100 if each > 20 else 1)


def _maturity(words: str) -> date | None:
    words = _SPELLED_DAY.sub(lambda day: f"{_MONTHS.index(day[1]) + 1}/{day[2]}/{day[3]}", words)
    days = []
    for year, month, day, *american in _DAY.findall(words):
        if not year:
            month, day, year = american
        with suppress(ValueError):
            days.append(date(int(year) + 2000 * (len(year) == 2), int(month), int(day)))
    return max(days, default=None)
