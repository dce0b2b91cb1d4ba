"""What SEC had of one company on a day, as plain records."""

from collections.abc import Mapping, Sequence
from datetime import date, timedelta
from decimal import Decimal
from types import MappingProxyType
from typing import NamedTuple

from tool.book.models.security import Batch
from tool.core.doubts import Doubt
from tool.core.names import short_hash
from tool.net.terms import Unavailable

# How far back 8-Ks and insiders' trades are counted.
RECENT = timedelta(90)
# The longest from one annual report to the next, if that is late.
REPORTING_YEAR = timedelta(460)
PERIODIC = ("10-K", "10-Q", "10-KT", "10-QT")
FOREIGN_ANNUAL = ("20-F", "40-F")
FOREIGN = (*FOREIGN_ANNUAL, "6-K")
ANNUAL = ("10-K", "10-KT", *FOREIGN_ANNUAL)
# The forms that hold statements.
REPORTS = (*PERIODIC, *FOREIGN_ANNUAL)
# What a company says of itself, as against insiders' forms and prospectuses.
OWN_FORMS = (*PERIODIC, *FOREIGN, "8-K")


class NotAFiler(Unavailable):
    """There are no company reports under the symbol, so asking again will not help."""


class Filing(NamedTuple):
    accession: str
    form: str
    filed: date
    # The last day that a report covers.
    period: date | None = None
    items: tuple[str, ...] = ()
    link: str | None = None

    @property
    def id(self) -> str:
        """The name of its fact."""
        return f"filing_{short_hash(self.accession)}"

    @property
    def base_form(self) -> str:
        return self.form.removesuffix("/A")

    @property
    def is_amendment(self) -> bool:
        return self.form.endswith("/A")

    @property
    def submission(self) -> str:
        """The link to all its documents in one file, which alone says which is which exhibit."""
        return self.link_to(f"{self.accession}.txt")

    def link_to(self, file: str) -> str:
        return f"{(self.link or '').rpartition('/')[0]}/{file}"


class Reported(NamedTuple):
    """One figure as one filing gave it. A balance has no `start`."""

    start: date | None
    end: date
    value: Decimal
    filed: date
    # Read from the report itself, and not from SEC's data.
    is_inline: bool = False
    # Why nothing may be built on it.
    doubt: str = ""


class Segment(NamedTuple):
    """The revenue of a segment or a product, for each period that one report gives."""

    # As in its facts' ids.
    name: str
    label: str
    # How it is tagged. Two reports' figures compare only if this is the same.
    basis: str
    rows: list[Reported]
    is_product: bool = False


class Line(NamedTuple):
    """A line of the balance sheet. A subtotal has its `parts`."""

    label: str
    tag: str
    value: Decimal
    parts: tuple["Line", ...] = ()
    # It is the total of the current assets, or of the current liabilities.
    is_current_total: bool = False


class Face(NamedTuple):
    """What the latest report's statements show. Each is empty where that statement was not found."""

    assets: tuple[Line, ...] = ()
    claims: tuple[Line, ...] = ()
    income_tags: frozenset[str] = frozenset()
    investing_tags: frozenset[str] = frozenset()
    # Of the income statement's lines that are labelled as a cost of something sold.
    cost_tags: frozenset[str] = frozenset()


class Trade(NamedTuple):
    """`code` is Form 4's: P a purchase, S a sale, A an award, F shares withheld for tax. None is unknown."""

    owner: str
    day: date
    code: str
    shares: Decimal | None
    price: Decimal | None
    planned: bool = False


class Company(NamedTuple):
    name: str
    sic: str
    # The day asked for, or the earlier one on which the list of filings was fetched.
    through: date
    # Newest first.
    filings: Sequence[Filing]
    batches: dict[str, Batch]
    gaps: list[Doubt]
    last_earnings: date | None = None
    # By XBRL tag, in `currency` or in shares. The tags are those of `tags.py`.
    statements: Mapping[str, Sequence[Reported]] = MappingProxyType({})
    trades: Sequence[Trade] = ()
    # Each is a reason, or empty.
    why_no_statements: str = ""
    why_no_trades: str = ""
    why_not_per_share: str = ""
    why_no_ratio: str = ""
    currency: str = "USD"
    face: Face = Face()
    # The days of filing of the reports that were read themselves.
    reports_read: frozenset[date] = frozenset()
    # How many ordinary shares the listed one stands for, if it is a depositary share.
    shares_per_receipt: Decimal | None = None
    segments: Sequence[Segment] = ()
    # After a 10-K, those of the 10-Q and the 10-K before it.
    segments_last_quarter: Sequence[Segment] = ()
    segments_last_year: Sequence[Segment] = ()

    def with_own_reports_only(self) -> "Company":
        """The other forms are most of a list of filings, and give no fact."""
        return self._replace(filings=[each for each in self.filings if each.base_form in OWN_FORMS])

    def unpacked(self) -> "Company":
        """With its statements quick to read, and many times as large."""
        return self._replace(statements=dict(self.statements))

    @property
    def latest_report(self) -> Filing | None:
        return next((each for each in self.filings if each.form in REPORTS), None)

    @property
    def latest_annual(self) -> Filing | None:
        return next((each for each in self.filings if each.form in ANNUAL), None)

    @property
    def is_receipt(self) -> bool:
        return bool(self.shares_per_receipt or self.why_no_ratio)

    @property
    def reports_yearly(self) -> bool:
        return self.latest_report is not None and self.latest_report.form in FOREIGN_ANNUAL
