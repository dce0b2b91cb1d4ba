"""What is kept of a report's inline XBRL: the figures in use, its classes of shares, and its statements' lines."""

import re
from collections import Counter
from datetime import date
from decimal import Decimal
from typing import NamedTuple

from tool.sources.sec import tags
from tool.sources.sec.company import Face, Reported, Segment
from tool.sources.sec.face import own_spending, read_face
from tool.sources.sec.inline import Inline, Setting
from tool.sources.sec.receipts import mentions_receipts, shares_per_receipt
from tool.sources.sec.segments import read_segments
from tool.sources.sec.xbrl import is_currency

_CLASS_AXES = ("StatementClassOfStockAxis", "ClassesOfShareCapitalAxis", "ClassesOfOrdinarySharesAxis")
_BY_CLASS = (*tags.SHARES_ON_COVER, *tags.EPS, *tags.BASIC_EPS)


class Listing(NamedTuple):
    """A row of the cover's table of listed securities. `member` is empty where it names no class."""

    ticker: str
    title: str
    member: str


class TaggedReport(NamedTuple):
    filed: date
    # The day of its balance sheet, or of its filing if it has none.
    end: date
    currency: str
    by_tag: dict[str, list[Reported]]
    # By the class's member, then by tag.
    by_class: dict[str, dict[str, list[Reported]]]
    listings: list[Listing]
    has_receipts: bool
    shares_per_receipt: Decimal | None
    face: Face
    segments: list[Segment]

    @property
    def has_statements(self) -> bool:
        """They may be in an exhibit."""
        return not self.by_tag.keys().isdisjoint(tags.ASSETS)

    @property
    def has_eps_by_class(self) -> bool:
        """It has an EPS for each class, and none for the company."""
        is_given = any(by_tag.keys() - {*tags.SHARES_ON_COVER} for by_tag in self.by_class.values())
        return is_given and self.by_tag.keys().isdisjoint(tags.EPS)

    @property
    def has_own_lines(self) -> bool:
        """Lines that SEC's data never has."""
        return self.has_eps_by_class or not self.by_tag.keys().isdisjoint(tags.OWN_SPENDING)


def tagged_report(report: Inline, filed: date) -> TaggedReport:
    currencies = Counter(each.unit for each in report.figures if is_currency(each.unit))
    currency = max(currencies, key=currencies.__getitem__, default="USD")
    by_tag: dict[str, list[Reported]] = {}
    by_class: dict[str, dict[str, list[Reported]]] = {}
    for tag, setting, unit, value in (*report.figures, *own_spending(report)):
        if unit not in (currency, f"{currency}/shares", "shares") or setting.end > filed:
            continue
        row = Reported(setting.start, setting.end, value, filed, is_inline=True)
        if not setting.members and (tags.is_read(tag) or tag == tags.OWN_UNKNOWN):
            by_tag.setdefault(tag, []).append(row)
        elif tag in _BY_CLASS and (member := _class_of(setting)):
            by_class.setdefault(member, {}).setdefault(tag, []).append(row)
    end = max((row.end for tag in tags.ASSETS for row in by_tag.get(tag, ())), default=filed)
    return TaggedReport(
        filed,
        end,
        currency,
        by_tag,
        by_class,
        _listings(report),
        mentions_receipts(report.cover_text),
        shares_per_receipt(report.cover_text),
        read_face(report, end, currency),
        read_segments(report, filed, currency),
    )


def _class_of(setting: Setting) -> str:
    """A figure with any other dimension is a subsidiary's, or a part."""
    return setting.members[0][1] if len(setting.members) == 1 and setting.members[0][0] in _CLASS_AXES else ""


def _listings(report: Inline) -> list[Listing]:
    titles = {each.setting: each.text for each in report.cover_facts if each.tag == "Security12bTitle"}
    return [
        Listing(
            re.sub(r"[^A-Z0-9]", "", each.text.upper()),
            titles.get(each.setting, "")[:200],
            next((member for axis, member in each.setting.members if axis in _CLASS_AXES), ""),
        )
        for each in report.cover_facts
        if each.tag == "TradingSymbol"
    ]
