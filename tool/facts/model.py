"""A fact: a value with its unit, its dates and where it came from, or the reason why there is none."""

from collections.abc import Callable, Iterable
from datetime import date
from decimal import Decimal
from enum import StrEnum
from typing import NamedTuple

from tool.core import figures
from tool.core.doubts import Doubt

RATIO = "ratio"
SHARES = "shares"
DAYS = "days"
MULTIPLE = "multiple"
NUMBER = "number"
TEXT = "text"
USD = "USD"
# The batch of facts that are drawn from earlier reviews.
RECORD_BATCH = "record"
# The batch of facts that the investor supplied.
USER_BATCH = "you"
RESEARCH = "research"
ESTIMATED = Doubt("estimated from its earlier filings", "`next_earnings` in its profile settles it")


class Period(StrEnum):
    """What a figure covers, in a label's words."""

    DAY = "1 day"
    WEEK = "1 week"
    MONTH = "1 month"
    MONTHS_3 = "3 months"
    MONTHS_6 = "6 months"
    YEAR = "1 year"
    YEAR_TO_DATE = "year to date"
    DAYS_14 = "14 days"
    DAYS_20 = "20 days"
    DAYS_50 = "50 days"
    DAYS_90 = "90 days"
    DAYS_200 = "200 days"
    WEEKS_52 = "52 weeks"
    QUARTER = "latest quarter"
    TTM = "TTM"
    FISCAL_YEAR = "latest year"


class Scope(NamedTuple):
    """What a gain, a return or a target covers."""

    since: date | None = None
    # The names of what it does not count.
    left_out: str = ""
    # The index fund's dividends are lacking.
    price_only: bool = False
    sector: str = ""

    @property
    def without(self) -> str:
        """What follows the figure's name."""
        return f" (without {self.left_out})" if self.left_out else ""

    @property
    def of_fund(self) -> str:
        """What follows the index fund's name."""
        return ", without its dividends" if self.price_only else ""


class Fact(NamedTuple):
    """It has a `batch`, or the `inputs` that it was computed from. Money has its currency as its unit."""

    id: str
    label: str
    value: Decimal | None = None
    unit: str | None = None
    as_of: date | None = None
    known: date | None = None
    batch: str | None = None
    inputs: tuple[str, ...] = ()
    # It is shown with the figure, which then decides nothing.
    doubt: Doubt | None = None
    missing: str | None = None
    # In place of a value: a quotation or a claim.
    text: str | None = None
    # Where a person can read the story or the filing.
    link: str | None = None
    # Only where it is not the catalogue's, as for a company that reports once a year.
    period: Period | None = None
    # The day of newer results, whose report is still to come. The figure is true, but no longer the latest.
    superseded: date | None = None
    # The text was found in the filing that it names.
    is_verified: bool = False
    # The text with its table's scale written out, where that differs.
    in_full: str | None = None
    scope: Scope | None = None
    is_hypothesis: bool = False

    @property
    def subject(self) -> str:
        return self.id.partition("/")[0]

    @property
    def estimated(self) -> bool:
        return self.doubt == ESTIMATED

    @property
    def is_yours(self) -> bool:
        return self.batch == USER_BATCH

    @property
    def is_unverified(self) -> bool:
        """Nobody but the investor or the scorer vouches for it."""
        return self.is_yours or (self.subject == RESEARCH and not self.is_verified)

    def decisive(self) -> Decimal | Doubt:
        """The value that a condition, test, gate or trigger may use, or else why there is none."""
        if self.value is None:
            return Doubt(f"{self.id} is missing")
        if self.doubt is None:
            return self.value
        if self.estimated:
            cause = f"{self.id} is only an estimate, {self.shown}"
            return Doubt(cause, "`next_earnings` in the profile settles it")
        return Doubt(f"{self.id} is provisional: {self.doubt.cause}", self.doubt.remedy)

    @property
    def note(self) -> str | None:
        """Its doubt in words, or that it is superseded, or whether anybody has checked it."""
        if self.doubt:
            return str(self.doubt) if self.estimated else f"provisional: {self.doubt}"
        if self.superseded:
            return f"superseded by the results of {self.superseded}, whose 10-Q or 10-K is still to come"
        if self.is_yours:
            return "yours, unverified"
        if self.is_verified:
            return "verified"
        return "unverified" if self.subject == RESEARCH else None

    @property
    def caution(self) -> str:
        """What follows it wherever it is shown."""
        if self.doubt:
            return " (estimated)" if self.estimated else " (provisional)"
        if self.superseded:
            return " (superseded)"
        return f" ({self.note})" if self.note else ""

    @property
    def shown(self) -> str:
        if self.text is not None:
            return f'"{self.text}"'
        return "missing" if self.value is None else show(self.value, self.unit or "")


Facts = dict[str, Fact]


def show(value: Decimal, unit: str) -> str:
    if unit == RATIO:
        return figures.percent(value)
    if (
        unit not in (MULTIPLE, NUMBER, DAYS)
        and abs(value) >= 10_000_000
        and value == value.to_integral_value()
    ):
        # A company's figures. The cents of a portfolio's keep it out of here.
        size = figures.abbreviated(abs(value))
        sign = "-" if value < 0 else ""
        return f"{sign}${size}" if unit == USD else f"{sign}{size} {unit}"
    if unit in (MULTIPLE, NUMBER):
        return figures.quantity(figures.rounded(value, 2)) + ("x" if unit == MULTIPLE else "")
    if unit in (SHARES, DAYS):
        return f"{figures.quantity(value)} {unit.removesuffix('s') if value == 1 else unit}"
    return figures.money(value, unit)


def by_id(facts: Iterable[Fact]) -> Facts:
    return {fact.id: fact for fact in facts}


def inherit_doubts(facts: Facts) -> Facts:
    """Give each figure the doubt of the first doubted fact that it was computed from, however indirectly."""
    found = dict(facts)
    waiting = [fact for fact in facts.values() if fact.inputs and not (fact.doubt or fact.missing)]
    while heirs := {
        fact.id: fact._replace(doubt=doubt)
        for fact in waiting
        if (doubt := next(filter(None, (found[id].doubt for id in fact.inputs if id in found)), None))
    }:
        found |= heirs
        waiting = [fact for fact in waiting if fact.id not in heirs]
    return found


# Given an id, the fact, if there is one.
FactOf = Callable[[str], Fact | None]


def by_subject(facts: Facts) -> dict[str, list[Fact]]:
    grouped: dict[str, list[Fact]] = {}
    for fact in facts.values():
        grouped.setdefault(fact.subject, []).append(fact)
    return grouped


def value_of(facts: Facts, id: str) -> Decimal | None:
    return facts[id].value if id in facts else None


def over_priced(id: str) -> str:
    """The stand-in for a total or a weight while some holding has no price: `NVDA/priced_weight`."""
    return id.replace("/", "/priced_")


def best_known(look_up: FactOf, id: str) -> Fact | None:
    """The fact, or its stand-in while some holding has no price."""
    return look_up(over_priced(id)) or look_up(id)


def thesis_fact_id(name: str, slug: str) -> str:
    return f"portfolio/{name}_thesis_{slug.replace('-', '_')}"


def sector_id(sector: str) -> str:
    words = "".join(letter if letter.isalnum() else " " for letter in sector.lower()).split()
    return f"portfolio/sector_{'_'.join(words)}"
