"""`policy/tax.yaml`."""

from decimal import Decimal
from typing import Annotated, Literal

from pydantic import AfterValidator

from tool.book.models.fields import EACH_SYMBOL_ONCE, Model, Number, Share, Symbol, Whole

ASSUMED_SHORT_TERM = Decimal("0.24")
ASSUMED_LONG_TERM = Decimal("0.15")


class Rates(Model):
    short_term: Share | None = None
    long_term: Share | None = None


class Carryover(Model):
    """Losses, with or without a minus sign."""

    short_term: Number = Decimal(0)
    long_term: Number = Decimal(0)


def _apart(groups: list[list[str]]) -> list[list[str]]:
    symbols = [symbol for group in groups for symbol in set(group)]
    if twice := sorted({symbol for symbol in symbols if symbols.count(symbol) > 1}):
        raise ValueError(f"{twice[0]} is in two groups; make them one")
    return groups


def _by_year(carryover: dict[int, Carryover]) -> dict[int, Carryover]:
    if odd := [year for year in carryover if not 1900 <= year < 2200]:
        raise ValueError(f"{odd[0]} is not a year such as 2026")
    return carryover


class TaxPolicy(Model):
    filing_status: Literal["single", "joint", "separate", "head_of_household"] = "single"
    rates: Rates = Rates.model_construct()
    carryover: Annotated[dict[Whole, Carryover], AfterValidator(_by_year)] = {}
    identical: Annotated[list[list[Symbol]], AfterValidator(_apart)] = []
    swap_partners: Annotated[dict[Symbol, list[Symbol]], EACH_SYMBOL_ONCE] = {}

    @property
    def loss_limit(self) -> Decimal:
        return Decimal(1500 if self.filing_status == "separate" else 3000)

    @property
    def short_term_rate(self) -> Decimal:
        return ASSUMED_SHORT_TERM if self.rates.short_term is None else self.rates.short_term

    @property
    def long_term_rate(self) -> Decimal:
        return ASSUMED_LONG_TERM if self.rates.long_term is None else self.rates.long_term

    @property
    def rates_are_assumed(self) -> bool:
        return self.rates.short_term is None or self.rates.long_term is None

    def partners_of(self, symbol: str) -> list[str]:
        """Declared either way round."""
        others = (other for other, listed in self.swap_partners.items() if symbol in listed)
        return list(dict.fromkeys([*self.swap_partners.get(symbol, ()), *others]))

    def identical_to(self, symbol: str) -> list[str]:
        """The symbol itself included."""
        return next((group for group in self.identical if symbol in group), [symbol])
