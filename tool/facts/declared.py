"""Making a fact, with the label and the unit that the catalogue gives it."""

import sys
from collections.abc import Iterable
from datetime import date
from decimal import Decimal
from typing import NamedTuple

from tool.core.doubts import Doubt
from tool.core.figures import six_digits
from tool.facts import catalog
from tool.facts.model import RATIO, USD, Fact, Period, Scope


class Declared(NamedTuple):
    """A fact that still lacks its value."""

    id: str
    label: str
    unit: str
    period: Period | None

    def measured(
        self,
        value: Decimal | float,
        as_of: date | None,
        *,
        known: date | None = None,
        currency: str = USD,
        batch: str | None = None,
        inputs: Iterable[str] = (),
        doubt: Doubt | None = None,
        scope: Scope | None = None,
    ) -> Fact:
        """Unless `known` says otherwise, it was known on the day that it was true, as a price is."""
        number = six_digits(value) if self.unit == RATIO or isinstance(value, float) else value
        unit = currency if self.unit == USD else self.unit
        return Fact(
            self.id,
            self.label,
            number,
            unit,
            as_of,
            known or as_of,
            batch,
            tuple(inputs),
            doubt,
            period=self.period,
            scope=scope,
        )

    def worded(
        self,
        text: str,
        as_of: date | None,
        *,
        known: date | None = None,
        batch: str | None = None,
        inputs: Iterable[str] = (),
        link: str | None = None,
    ) -> Fact:
        fact = Fact(self.id, self.label, None, self.unit, as_of, known or as_of, batch, tuple(inputs))
        return fact._replace(text=text, link=link)

    def absent(self, reason: str) -> Fact:
        return Fact(self.id, self.label, missing=reason)


def declared(id: str, aside: str = "", yearly: bool = False, **slots: object) -> Declared:
    """`slots` fill the label and `aside` follows it. A company that reports `yearly` has no trailing year."""
    entry = catalog.entry(id)
    if entry is catalog.UNDECLARED:
        raise LookupError(f"{id} is not in the catalogue")
    period = Period.FISCAL_YEAR if yearly and entry.period is Period.TTM else None
    # Interned, since every company's facts have the same labels.
    label = sys.intern(entry.label.format(period=period or entry.period, **slots) + aside)
    return Declared(id, label, entry.unit, period)
