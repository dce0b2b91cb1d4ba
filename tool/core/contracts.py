"""An option's contract, read from any broker's spelling."""

import re
from datetime import date
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from tool.core.figures import plain

SHARES_EACH = 100

_INDEXES = frozenset(
    ("SPX", "SPXW", "XSP", "NANOS", "OEX", "XEO", "NDX", "NDXP", "XND", "NQX", "DJX", "DJXW")
) | {"RUT", "RUTW", "MRUT", "VIX", "VIXW", "MXEA", "MXEF"}
_SHARE_CLASSES = frozenset(("BRKA", "BRKB", "BFA", "BFB", "HEIA", "LENB", "MOGA", "MOGB"))
_MONTHS = ("JAN", "FEB", "MAR", "APR", "MAY", "JUN", "JUL", "AUG", "SEP", "OCT", "NOV", "DEC")

_ROOT = r"(?<![\w./])\$?(?P<root>[A-Z]{1,6}(?:[./][A-Z])?\d?)"
_STRIKE = r"[$@]? ?(?P<strike>\d[\d,]*(?:\.\d+)?|\.\d+)"
_RIGHT = r"(?P<right>CALL|PUT|C|P)\b"
_MONTH = f"(?P<month>{'|'.join(_MONTHS)})"
_YEAR = r"'?(?P<year>\d{4}|\d\d)"
_DAYS = (
    rf"(?P<month>\d\d?)/(?P<day>\d\d?)/{_YEAR}",
    r"(?P<year>\d{4})-(?P<month>\d\d)-(?P<day>\d\d)",
    rf"{_MONTH} (?P<day>\d\d?),? {_YEAR}",
    rf"(?P<day>\d\d?) ?{_MONTH} ?{_YEAR}",
)
_PACKED = rf"{_ROOT} ?(?P<year>\d\d)(?P<month>\d\d)(?P<day>\d\d) ?(?P<right>[CP]) ?"
_SPELLINGS = (
    # The OCC's `SPY   180125C00260000`, then Fidelity's `-SPY180125C260` and Vanguard's `SPY 180125 C 260.00`.
    rf"{_PACKED}(?P<thousandths>\d{{8}})\b",
    rf"{_PACKED}{_STRIKE}",
    # E*TRADE's `PUT MDB 07/17/26 312.500`, and Fidelity's `CALL (SPY) SPDR S&P 500 ETF JAN 25 18 $260`.
    *(rf"\b(?P<right>CALL|PUT) {_ROOT} {day} {_STRIKE}" for day in _DAYS),
    rf"\b(?P<right>CALL|PUT) \({_ROOT}\) .*?{_DAYS[2]} {_STRIKE}",
    # Schwab's `SPY 03/31/2020 284.00 P`, E*TRADE's `EXMP Jan 17 '25 $130 Put` and IBKR's `HYG 15NOV19 87.0 P`.
    *(rf"^{_ROOT} {day} {_STRIKE} ?{_RIGHT}" for day in _DAYS),
    # Robinhood's `Option Expiration for WHEL 7/17/2026 Call $60.00`.
    *(rf"(?:^|\bFOR |\bOF |\b\d+ ){_ROOT} {day} {_RIGHT} {_STRIKE}" for day in _DAYS),
)


class Contract(NamedTuple):
    # The ticker of the shares. A digit after it marks a contract that a split or a merger has adjusted.
    root: str
    expiry: date
    strike: Decimal
    is_call: bool

    def __str__(self) -> str:
        return f"{self.root} {self.expiry} {plain(self.strike)} {'call' if self.is_call else 'put'}"

    @property
    def symbol(self) -> str:
        return self.root.rstrip("0123456789")

    @property
    def is_adjusted(self) -> bool:
        return self.root != self.symbol

    @property
    def is_on_index(self) -> bool:
        return self.root in _INDEXES


@lru_cache(maxsize=4096)
def find_contract(text: str) -> Contract | None:
    text = " ".join(text.upper().split())
    found = next(filter(None, (re.search(spelling, text) for spelling in _SPELLINGS)), None)
    if not found:
        return None
    parts = found.groupdict()
    root, month = parts["root"].replace("/", "."), parts["month"]
    try:
        number = _MONTHS.index(month) + 1 if month in _MONTHS else int(month)
        expiry = date(2000 + int(parts["year"]) % 100, number, int(parts["day"]))
    except ValueError:
        return None
    if "thousandths" in parts:
        strike = Decimal(parts["thousandths"]) / 1000
    elif re.fullmatch(r"(\d{1,3}(,\d{3})+|\d*)(\.\d+)?", parts["strike"]):
        strike = Decimal(parts["strike"].replace(",", ""))
    else:
        return None
    root = f"{root[:-1]}.{root[-1]}" if root in _SHARE_CLASSES else root
    return Contract(root, expiry, strike, parts["right"].startswith("C"))


def contract_in(text: str) -> Contract:
    if contract := find_contract(text):
        return contract
    raise ValueError("give the ticker, expiry, strike and kind, such as AAPL 2027-06-18 250 call")


def parse_contract(text: str) -> str:
    """In the book's own spelling."""
    return str(contract_in(text))
