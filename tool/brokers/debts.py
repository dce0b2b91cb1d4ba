"""Telling a Treasury bill, a CD and any other bond apart, and naming each, from what brokers write."""

import re
from contextlib import suppress
from datetime import date
from decimal import Decimal
from typing import NamedTuple

from tool.brokers.export import is_cusip
from tool.core.unquoted import Unquoted

_TREASURY = re.compile(r"\b(U ?S|UNITED STATES) TREAS|^TREASURY\b|\bT-?BILL")
_BILL = re.compile(r"\bTREAS\w* BIL|\bT-?BILL")
_CD = re.compile(r"\bC/?D\b|\bCTF DEP|CERT\w* OF DEP|\bFDIC\b")
# Vanguard also gives the day of issue, after DTD.
_DAY = re.compile(r"(?<!DTD )(?<![\d/])(?:(\d{4})-(\d\d)-(\d\d)|(\d\d?)/(\d\d?)/(\d{4}|\d\d))\b")
_COUPON = re.compile(r"(\d*\.?\d+) ?%")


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
    rate = f"C{int(Decimal(coupon[1]) * 100)}" if coupon and not is_bill else ""
    return Debt(f"{issuer}{matures:%y%m%d}{rate}"[:19], kind, matures)


def face_value(quantity: Decimal, worth: Decimal | None) -> Decimal:
    """Most brokers count dollars of face value, and some count bonds of $100 or $1,000."""
    each = abs((worth or 0) / quantity)
    return quantity * (1000 if each > 200 else 100 if each > 20 else 1)


def _maturity(words: str) -> date | None:
    days = []
    for year, month, day, *american in _DAY.findall(words):
        if not year:
            month, day, year = american
        with suppress(ValueError):
            days.append(date(int(year) + 2000 * (len(year) == 2), int(month), int(day)))
    return max(days, default=None)
