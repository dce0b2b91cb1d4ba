"""Revenue by segment and by product, from a report's inline XBRL. The parts nest, so they are never added."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import date
from decimal import Decimal
from typing import NamedTuple

from tool.core.text import outside_text
from tool.sources.sec import tags
from tool.sources.sec.company import Reported, Segment
from tool.sources.sec.inline import Inline, Tagged

# The better first.
_REVENUE = (*tags.TOTAL_REVENUE, *tags.SALES)
_VIEWS = ("", "OperatingSegmentsMember", "OperatingSegmentsExcludingIntersegmentEliminationMember")
_VIEW_AXES = ("ConsolidationItemsAxis", "SegmentConsolidationItemsAxis")
_SEGMENT_AXES = ("StatementBusinessSegmentsAxis", "SegmentsAxis")
# The finest first.
_PRODUCT_AXES = ("ProductOrServiceAxis", "ProductsAndServicesAxis", "SubsegmentsAxis", "ReportingUnitAxis")
# A company's own axis for the division that a segment belongs to.
_DIVISION_AXIS = re.compile(r"Business(Unit|Group)")
_NO_BUSINESS = re.compile(
    r"(?i)eliminat|intersegment|intercompany|reconcil|unallocated|incentives|^corporate(and|non|other|segment|member)"
    r"|^(total|all|reportable|operating|business|segments?|aggregation|before|other(?=operating))+member$"
)
# Alone, such a name would pass for the whole company's.
_GENERIC = re.compile(r"(?i)(products?|services?|and|all|total|other|revenues?)+member")
_WORD = re.compile(r"[A-Z]{2,}(?![a-z])\d*|[A-Z]?[a-z]+\d*|[A-Z]\d*|\d+")
# Other words that end so are two, as in `WearablesHomeandAccessories`.
_ENDS_IN_AND = re.compile(r"(?i)(|\w*b|[bg]r|dem|comm|\w*[^aei]l|l|thail|irel|zeal|h|s|st|thous)and")
_FILLER = re.compile(r"(?i)\b(other|total|net|operating|segment|revenues?|sales)\b|\W")
# Where contracts with customers bring less than this of revenue, as at a bank, they are not a segment's whole.
_NEARLY_ALL = Decimal("0.95")
_LEAST_PRODUCT = Decimal("0.005")


class _Cut(NamedTuple):
    """One way in which the report tags a part of its revenue. `within` has its other members."""

    segment: str
    product: str
    view: str
    within: tuple[str, ...]
    tag: str


def read_segments(report: Inline, filed: date, currency: str) -> list[Segment]:
    """The largest first."""
    figures = [
        each
        for each in report.figures
        if each.tag in _REVENUE and each.unit == currency and each.setting.start and each.setting.end <= filed
    ]
    wholes = [each for each in figures if not each.setting.members]
    if not wholes:
        return []
    # The year, or the year to date, has every part that the quarter has.
    period = max(wholes, key=lambda each: (each.setting.end, each.value)).setting.period
    totals = {each.tag: each.value for each in wholes if each.setting.period == period}
    by_cut: dict[_Cut, list[Tagged]] = defaultdict(list)
    for each in figures:
        if cut := _cut_of(each):
            by_cut[cut].append(each)
    end = period[1]
    ceilings = {each.setting.period: each.value for each in sorted(wholes, key=lambda each: each.value)}
    shares = {
        cut: max(each.value / ceilings[each.setting.period] for each in latest)
        for cut, rows in by_cut.items()
        if (latest := [e for e in rows if e.setting.end == end and ceilings.get(e.setting.period, 0) > 0])
    }
    cuts = [cut for cut in _best_cuts(shares, totals) if _is_a_part(cut, shares[cut])]
    labels = _row_labels(report, cuts)
    wording = " ".join(row.label for table in report.tables for row in table)
    found: dict[str, Segment] = {}
    # A segment has the first claim on a name, and then a product that is spelt just so.
    for cut in sorted(cuts, key=lambda cut: (bool(cut.product), len(cut.product), cut)):
        rows = [Reported(*each.setting.period, each.value, filed, is_inline=True) for each in by_cut[cut]]
        for words in _names(cut, cuts, wording):
            if (name := "_".join(words).lower()) not in found:
                label = labels.get(cut) or " ".join(words)
                if cut.segment and cut.product and not _NO_BUSINESS.search(cut.segment):
                    label += f", in {' '.join(_trimmed(_words(cut.segment, wording)))}"
                basis = " ".join((cut.segment, cut.product, cut.view, *cut.within, cut.tag))
                found[name] = Segment(name, label, basis, rows, is_product=bool(cut.product))
                break
            if set(rows) <= set(found[name].rows):
                break
    return sorted(found.values(), key=lambda each: -max(row.value for row in each.rows if row.end == end))


def _cut_of(figure: Tagged) -> _Cut | None:
    """None for a figure with any other dimension, such as a country, a customer or an elimination."""
    members = dict(figure.setting.members)
    view = next((members.pop(axis) for axis in _VIEW_AXES if axis in members), "")
    segment = next((members.pop(axis) for axis in _SEGMENT_AXES if axis in members), "")
    product = next((members.pop(axis) for axis in _PRODUCT_AXES if axis in members), "")
    is_plain = all(axis in _PRODUCT_AXES or _DIVISION_AXIS.search(axis) for axis in members)
    if not (is_plain and view in _VIEWS and (segment or product)):
        return None
    if any(map(_NO_BUSINESS.search, (product or segment, *members.values()))):
        return None
    if product and _NO_BUSINESS.search(segment) and not re.match(r"Reportable|Total|Operating", segment):
        return None
    return _Cut(segment, product, view, tuple(members.values()), figure.tag)


def _best_cuts(shares: dict[_Cut, Decimal], totals: dict[str, Decimal]) -> Iterator[_Cut]:
    """One for each segment and product. A product that the company gives whole is not also given by segment."""
    rivals: dict[tuple[str, str], list[_Cut]] = defaultdict(list)
    whole = max(totals.values())
    for cut in shares:
        is_only_fees = cut.tag in tags.SALES and totals.get(cut.tag, whole) < whole * _NEARLY_ALL
        if cut.product or not is_only_fees:
            rivals[cut.segment, cut.product].append(cut)
    # Segments are all read from one table: either all have their sales to each other, or none has.
    segments_in = Counter((cut.view, cut.tag) for cut in shares if not cut.product)

    def rank(cut: _Cut) -> tuple[int, ...]:
        view, tag = _VIEWS.index(cut.view), _REVENUE.index(cut.tag)
        if cut.product:
            return len(cut.within), view, tag
        return len(cut.within), cut.tag in tags.SALES, -segments_in[cut.view, cut.tag], tag, not view, view

    for (segment, product), cuts in rivals.items():
        best, *others = sorted(cuts, key=rank)
        # Two of one rank are pieces of it, and neither is the whole.
        is_a_piece = others and rank(others[0]) == rank(best)
        if not (is_a_piece or (segment and product and ("", product) in rivals)):
            yield best


def _is_a_part(cut: _Cut, share: Decimal) -> bool:
    return _LEAST_PRODUCT <= share <= 1 if cut.product else 0 < share < 1


def _row_labels(report: Inline, cuts: list[_Cut]) -> dict[_Cut, str]:
    """What the tables call each part, where a row is that part's alone and says more than "Net sales"."""
    labels: dict[_Cut, str] = {}
    for row in (row for table in report.tables for row in table):
        own = {_cut_of(each) for each in row.figures if each.tag in _REVENUE}.intersection(cuts)
        label = re.sub(r"^Total (?=[A-Z])|\s*(\(\w{1,2}\)|[®™*:])|(?<=[a-z])\d$", "", row.label)
        if len(own) == 1 and (cut := own.pop()) and _FILLER.sub("", label) and len(label) <= 60:
            labels.setdefault(cut, outside_text(label, 60))
    uses = Counter(labels.values())
    return {cut: label for cut, label in labels.items() if uses[label] == 1}


def _names(cut: _Cut, cuts: list[_Cut], wording: str) -> Iterator[list[str]]:
    """The words of its name, and others for when that is taken. Members outlast the wording of tables."""
    words = _words(cut.product or cut.segment, wording)
    is_shared = sum(other.product == cut.product for other in cuts) > 1
    if cut.segment and cut.product and (is_shared or _GENERIC.fullmatch(cut.product)):
        words = _trimmed(_words(cut.segment, wording)) + words
    if words:
        yield _trimmed(words)
        yield words
        yield [*words, "product" if cut.product else "segment"]


def _words(member: str, wording: str) -> list[str]:
    """`IPhone` is one word, and so is `YouTube` where the tables write it so."""
    words: list[str] = []
    for word in _WORD.findall(member.removesuffix("Member"))[:12]:
        if words and (len(words[-1]) == 1 or words[-1] + word in wording):
            words[-1] += word
        elif word.endswith("and") and not _ENDS_IN_AND.fullmatch(word):
            words += [word.removesuffix("and"), "and"]
        else:
            words.append(word)
    return words


def _trimmed(words: list[str]) -> list[str]:
    while words[1:] and words[-1] in ("Segment", "Segments", "Reportable", "Division", "Revenue", "Revenues"):
        words = words[:-1]
    return words
