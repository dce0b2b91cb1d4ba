"""Which of a company's securities a ticker is, and the company's EPS and count of shares in that one's terms."""

import re
from collections.abc import Sequence
from decimal import Decimal

from tool.core.doubts import Doubt
from tool.core.figures import rounded
from tool.sources.sec import tags
from tool.sources.sec.company import Company, Reported
from tool.sources.sec.packed import Packed
from tool.sources.sec.receipts import mentions_receipts
from tool.sources.sec.report import Listing, TaggedReport

_NOT_COMMON = re.compile(r"(?i)prefer|warrant|\bnotes?\b|debenture|\bbonds?\b|\bunits?,? each|^rights?\b")
# What may follow in the title of a common share.
_ASIDE = re.compile(r"(?i)\(|\b(including|together with|with|and)\b")
_LETTER = re.compile(r"(?:Class|Series|CLASS|class) ?([A-Z])-?(\d?)(?![a-z])")
# Nasdaq marks a class of common shares by these last letters.
_CLASS_MARK = re.compile(r"[ABCKL]$")
_SEVERAL = "the company has several classes of shares, and its report does not say how they compare"
NO_RATIO = Doubt("a depositary share may stand for several", "set adr_ratio in the symbol's profile")


def in_shares_of(company: Company, ticker: str, tickers: list[str], reports: list[TaggedReport]) -> Company:
    """`tickers` are all the company's, the main one first. `reports` begin with the latest, if it could be read."""
    latest = reports[0] if reports else None
    listed = latest.listings if latest else []
    listing = next((each for each in listed if each.ticker == ticker.replace("-", "")), None)
    if reason := _why_not_common(company, ticker, tickers, listing):
        return company._replace(why_not_per_share=reason)
    company = _with_receipts(company, latest, listing.title if listing else "")
    if latest is None:
        return company
    own = _class_name(listing.member or listing.title) if listing else None
    own = ticker[-1] if re.search(r"-[A-C]$", ticker) else own
    statements = Packed.copy_of(company.statements)
    if latest.has_eps_by_class:
        statements[tags.EPS[0]] = [row for each in reports for row in _eps_by_class(each).get(own or "", ())]
        statements.update(
            dict.fromkeys((*tags.EPS[1:], *tags.AVERAGE_SHARES, *tags.BASIC_AVERAGE_SHARES), ())
        )
    if count := _count_of_classes(latest, own):
        statements[tags.SHARES_ON_COVER[0]] = [count]
    return company._replace(statements=statements)


def _why_not_common(company: Company, ticker: str, tickers: list[str], listing: Listing | None) -> str:
    if listing and listing.title:
        is_other = _NOT_COMMON.search(_ASIDE.split(listing.title)[0])
        return "not the company's common shares" if is_other else ""
    if any(re.search(r"-[A-C]$", each) for each in tickers):
        return _SEVERAL
    if ticker == tickers[0]:
        return ""
    # SEC's data has no count from a cover that gives one for each class.
    has_classes = not company.statements.get(tags.SHARES_ON_COVER[0])
    stems = [{each, _CLASS_MARK.sub("", each)} for each in (ticker, tickers[0])]
    return "" if has_classes and stems[0] & stems[1] else "not the company's main listing"


def _with_receipts(company: Company, latest: TaggedReport | None, title: str) -> Company:
    """A 20-F's table may list the ordinary shares, and leave the receipts to a footnote."""
    is_registered = any(each.form.startswith("F-6") for each in company.filings)
    if latest is None:
        # Where SEC has no such document, only a foreign issuer's own currency hints at receipts.
        has_receipts = is_registered or (
            company.reports_yearly and (company.currency != "USD" or bool(company.gaps))
        )
    elif company.reports_yearly or is_registered:
        has_receipts = latest.has_receipts or (is_registered and not latest.listings)
    else:
        has_receipts = mentions_receipts(title)
    if not has_receipts:
        return company
    ratio = latest.shares_per_receipt if latest else None
    return company._replace(shares_per_receipt=ratio, why_no_ratio="" if ratio else str(NO_RATIO))


def _class_name(words: str) -> str:
    """`A` for any spelling of class A, and `common` for shares with no letter."""
    if letter := _LETTER.search(words):
        return letter[1] + letter[2]
    return "common" if re.search(r"(?i)common|ordinary", words) else words


def _eps_by_class(report: TaggedReport) -> dict[str, Sequence[Reported]]:
    """Where no diluted figure is given, nothing dilutes."""
    return {
        _class_name(member): rows
        for member, by_tag in report.by_class.items()
        if (rows := next((by_tag[tag] for tag in (*tags.EPS, *tags.BASIC_EPS) if tag in by_tag), None))
    }


def _count_of_classes(report: TaggedReport, own: str | None) -> Reported | None:
    """The cover's classes added up, each at what it earns beside the ticker's. None if the cover has no classes."""
    cover = tags.SHARES_ON_COVER[0]
    counts = {member: by_tag[cover][-1] for member, by_tag in report.by_class.items() if cover in by_tag}
    if not counts or cover in report.by_tag:
        return None
    latest = max(counts.values(), key=lambda row: row.end)
    names = [_class_name(member) for member in counts]
    if len(set(names)) < len(names) or any(re.search("Preferred|Warrant", member) for member in counts):
        return latest._replace(doubt="the cover counts shares of unlike kinds")
    eps = _eps_by_class(report) if report.has_eps_by_class else {}
    total = Decimal(0)
    for name, count in zip(names, counts.values(), strict=True):
        weight = _weight(eps.get(name, ()), eps.get(own or "", ())) if eps and count.value else Decimal(1)
        if weight is None:
            return latest._replace(doubt=_SEVERAL)
        total += count.value * weight
    return latest._replace(value=total)


def _weight(theirs: Sequence[Reported], ours: Sequence[Reported]) -> Decimal | None:
    """How many of our shares one of theirs stands for: the roundest number that the two rounded EPS allow."""
    pairs = [
        (a, b) for a in theirs for b in ours if (a.start, a.end) == (b.start, b.end) and a.value * b.value > 0
    ]
    if not pairs:
        return None
    other, own = max(pairs, key=lambda pair: (pair[0].end, abs(pair[0].value)))
    ratio = other.value / own.value
    # A class with a slightly smaller dividend is still a share like the others.
    if Decimal("0.8") < ratio < Decimal("1.25"):
        return Decimal(1)
    slack = Decimal("0.005") / abs(own.value) + Decimal("0.005") / abs(other.value)
    candidates = (rounded(ratio, places) for places in range(-ratio.adjusted(), 12))
    return next(each for each in candidates if abs(each / ratio - 1) <= slack) if slack < 0.02 else None
