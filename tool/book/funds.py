"""`holdings/funds.json`: what each held fund last reported, as gather stored it."""

from collections.abc import Mapping
from datetime import date
from decimal import Decimal

import msgspec

from tool.book import layout
from tool.book.reader import Book


class FundReport(msgspec.Struct, frozen=True):
    """Every figure is a share of the fund's net assets."""

    held_on: date
    filed: date
    source: str
    url: str
    sha256: str
    # By sector, which may be empty, and then by ticker. The empty ticker has the stocks that were not matched.
    stocks: dict[str, dict[str, Decimal]]
    bonds: Decimal
    # Derivatives, other funds, and whatever the report does not list.
    other: Decimal
    # False if a list of tickers or sectors could not be had, so that the next gather matches it again.
    is_settled: bool = True

    @property
    def unmatched(self) -> Decimal:
        return sum((each.get("", Decimal(0)) for each in self.stocks.values()), Decimal(0))

    def by_ticker(self) -> dict[str, Decimal]:
        return {ticker: share for each in self.stocks.values() for ticker, share in each.items() if ticker}


class Fund(msgspec.Struct, frozen=True):
    # The newest first. There are two after a backdated gather.
    reports: list[FundReport] = []
    why_none: str = ""

    def known_on(self, day: date) -> FundReport | None:
        return next((each for each in self.reports if each.filed <= day), None)

    def with_report(self, report: FundReport) -> "Fund":
        return Fund([*(each for each in self.reports[:1] if each.filed > report.filed), report])


def stored_funds(book: Book) -> dict[str, Fund]:
    """A damaged file counts as none: its funds are unseen until the next gather writes it again."""
    try:
        return msgspec.json.decode(book.files.read(layout.FUNDS) or b"{}", type=dict[str, Fund])
    except (msgspec.DecodeError, UnicodeDecodeError):
        return {}


def funds_json(funds: Mapping[str, Fund]) -> str:
    encode = msgspec.json.Encoder(decimal_format="number").encode
    lines = (b"%b:%b" % (encode(symbol), encode(funds[symbol])) for symbol in sorted(funds))
    return "{\n" + b",\n".join(lines).decode() + "\n}\n"
