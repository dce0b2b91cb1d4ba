"""A fact: a value with its unit, its dates and where it came from, or the reason why there is none."""

from collections.abc import Callable, Iterable
from datetime import date
from decimal import Decimal
from typing import NamedTuple

from tool.core import figures

RATIO = "ratio"
SHARES = "shares"
DAYS = "days"
MULTIPLE = "multiple"
NUMBER = "number"
TEXT = "text"
USD = "USD"
# The batch of facts that are drawn from earlier reviews.
RECORD_BATCH = "record"
# The note on a fact that the investor supplied.
YOURS = "yours, unverified"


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
    note: str | None = None
    missing: str | None = None
    # In place of a value: a quotation or a claim.
    text: str | None = None
    # Where a person can read the story or the filing.
    link: str | None = None
    # It is shown, and decides no condition.
    estimated: bool = False

    @property
    def subject(self) -> str:
        return self.id.partition("/")[0]

    @property
    def caution(self) -> str:
        """What follows it wherever it is shown."""
        if self.estimated:
            return " (estimated)"
        return f" ({YOURS if self.note == YOURS else 'provisional'})" if self.note else ""

    @property
    def shown(self) -> str:
        if self.text is not None:
            return f'"{self.text}"'
        return "missing" if self.value is None else show(self.value, self.unit or "")


Facts = dict[str, Fact]


def measured(
    id: str,
    label: str,
    value: Decimal | float,
    unit: str,
    as_of: date,
    *,
    batch: str | None = None,
    inputs: Iterable[str] = (),
    note: str | None = None,
) -> Fact:
    """A fact that was known on the day it was true, as a price or a position is."""
    number = figures.six_digits(value) if unit == RATIO or isinstance(value, float) else value
    return Fact(id, label, number, unit, as_of, as_of, batch, tuple(inputs), note)


def absent(id: str, label: str, reason: str) -> Fact:
    return Fact(id, label, missing=reason)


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
        return "-" * (value < 0) + (f"${size}" if unit == USD else f"{size} {unit}")
    if unit in (MULTIPLE, NUMBER):
        return figures.quantity(figures.rounded(value, 2)) + "x" * (unit == MULTIPLE)
    if unit in (SHARES, DAYS):
        return f"{figures.quantity(value)} {unit.removesuffix('s') if value == 1 else unit}"
    return figures.money(value, unit)


def by_id(facts: Iterable[Fact]) -> Facts:
    return {fact.id: fact for fact in facts}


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


def best_known(look_up: Callable[[str], Fact | None], id: str) -> Fact | None:
    """The fact, or its stand-in while some holding has no price."""
    return look_up(over_priced(id)) or look_up(id)


def sector_id(sector: str) -> str:
    words = "".join(letter if letter.isalnum() else " " for letter in sector.lower()).split()
    return f"portfolio/sector_{'_'.join(words)}"
