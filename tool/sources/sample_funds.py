"""The invented holdings of the fictional fund. Only a sample book is ever given them."""

import hashlib
from collections.abc import Iterable
from datetime import date, timedelta
from decimal import Decimal

from tool.book.funds import Fund, FundReport
from tool.sources.sec.fund_reports import FundsFound

_DAYS_TO_FILE = timedelta(58)
_PERCENTS = {
    "Technology": {"QUILL": "24", "ZEPHR": "19", "": "1.5"},
    "Industrials": {"VOLTA": "11", "FERRO": "6", "ANVIL": "14"},
    "Utilities": {"BRINE": "7"},
    "Health Care": {"SALVE": "16"},
}


def sample_funds(symbols: Iterable[str], day: date) -> FundsFound:
    latest = day - _DAYS_TO_FILE + timedelta(1)
    held_on = date(latest.year, (latest.month - 1) // 3 * 3 + 1, 1) - timedelta(1)
    stocks = {
        sector: {ticker: Decimal(percent) / 100 for ticker, percent in each.items()}
        for sector, each in _PERCENTS.items()
    }
    digest = hashlib.sha256(repr((held_on, stocks)).encode()).hexdigest()
    bonds, other = Decimal("0.01"), Decimal("0.005")
    report = FundReport(
        held_on, held_on + _DAYS_TO_FILE, "sample", "sample:WHOLE", digest, stocks, bonds, other
    )
    return FundsFound({symbol: Fund([report]) for symbol in symbols if symbol == "WHOLE"})
