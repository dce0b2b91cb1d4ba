"""Telling shares from what else a broker puts in its symbol column."""

import re
from enum import Enum, auto
from functools import lru_cache


class Asset(Enum):
    SHARES = auto()
    SWEEP = auto()
    OPTION = auto()
    BOND = auto()
    NO_TICKER = auto()
    NOTHING = auto()


ETRADE_SWEEPS = frozenset(("MSBNK", "#2145605"))
_FIDELITY_SWEEPS = frozenset(("SPAXX", "FDRXX", "FZFXX", "FCASH"))
_FIDELITY_CLASSES = frozenset(("BRKA", "BRKB", "BFA", "BFB", "HEIA", "LENB", "MOGA", "MOGB"))
# `SPY 03/31/2020 284.00 P`, `-SPY180125C260` and `EXMP Jan 17 '25 $130 Put`.
_OPTION = re.compile(
    r"\S+ \d\d/\d\d/\d+ [\d.,]+ [CP]|\S+ *\d{6}[CP][\d.]+|.*\d (Call|Put)\b.*", re.IGNORECASE
)
# US tickers have no digits. Preferred shares, warrants and rights are spelled differently by every broker.
_NO_TICKER = re.compile(r"[ -/:-~]*\d[ -~]*|[A-Z]+[/ ](PR|WS|WT|RT)[A-Z/ ]*|[A-Z]+\+[A-Z]?")
_BOND = re.compile(r"\d ?%|\bTREAS\w* (BILL|NOTE|BOND|NT|BD)|\b(CD|CPN|MATURED|T-?BILL)\b", re.IGNORECASE)
_TREASURY_CUSIP = re.compile("912[78][0-9A-Z]{5}")
_NAMED_LIKE_A_BOND = re.compile(r"PFD|\b(ETF|FUND|FDS?)\b", re.IGNORECASE)


@lru_cache(maxsize=4096)
def asset_of(security: str, description: str) -> Asset:
    """`security` is the text in the symbol column. Which funds are sweeps depends on the broker."""
    if _OPTION.fullmatch(security):
        return Asset.OPTION
    if security and not _NO_TICKER.fullmatch(security):
        return Asset.SHARES
    if _TREASURY_CUSIP.fullmatch(security) or (
        _BOND.search(description) and not _NAMED_LIKE_A_BOND.search(description)
    ):
        return Asset.BOND
    return Asset.NO_TICKER if security else Asset.NOTHING


def as_cusip(text: str) -> str:
    """With the leading zeros that a spreadsheet drops from one made only of digits."""
    return text.zfill(9) if text.isdigit() else text


def masked(text: str) -> str:
    """For a text that is stored: long runs of digits may be account numbers."""
    return re.sub(r"\d[\d-]{3,}\d", "#", text)


def label_of(security: str, description: str) -> str:
    """A few words for something that is not analysed."""
    return " ".join((description or security).split())[:80].rstrip()


def is_fidelity_sweep(security: str, description: str) -> bool:
    if security in _FIDELITY_SWEEPS or description.startswith("FDIC INSURED DEPOSIT"):
        return True
    return description == "CASH" and asset_of(security, "") is Asset.NO_TICKER


def fidelity_ticker(security: str) -> str:
    """Fidelity runs a share class into the ticker. Left so, a wash sale across brokers would be missed."""
    return f"{security[:-1]}.{security[-1]}" if security in _FIDELITY_CLASSES else security
