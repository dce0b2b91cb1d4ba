"""Why a year's gains or tax may be wrong, apart from the sales that `TaxYears` lists as `unknown`.

These doubt a total, and so the tax of any further sale. They say nothing against the loss on a lot that is still held.
"""

from tool.core.doubts import Doubt
from tool.ledger.doubts import distinct
from tool.ledger.tax_years import TaxYears
from tool.portfolio.mistyped_lots import mistyped_lots
from tool.portfolio.prices import Prices
from tool.portfolio.tax.partial_years import PartialYears


class YearDoubts:
    def __init__(self, years: TaxYears, prices: Prices) -> None:
        self._years, self._prices = years, prices
        self.partial_years = PartialYears(prices.household)

    def of_tax(self, year: int) -> list[Doubt]:
        return distinct([*self.of_gains(year), self._of_carryover(year)])

    def of_gains(self, year: int) -> list[Doubt]:
        """The year's own, before any carryover."""
        mistyped = mistyped_lots(self._prices).sales
        return distinct(
            [
                *self._years.doubts_in_rows(year),
                *(doubt for sale, doubt in mistyped.items() if sale.sold.year == year),
                *self.partial_years.doubts(year),
            ]
        )

    def _of_carryover(self, year: int) -> Doubt | None:
        """Any earlier year may have left a loss, back to one whose carryover the policy states."""
        years = self._years
        stated = max((each for each in years.policy.carryover if each <= year), default=0)
        for earlier in sorted((each for each in years.recorded if stated <= each < year), reverse=True):
            if years.unknown(earlier) or self.of_gains(earlier):
                how = (
                    "leaves out sales of unknown basis"
                    if years.unknown(earlier)
                    else "rests on gains in doubt"
                )
                return Doubt(
                    f"the carryover {how} in {earlier}",
                    f"see `tool tax gains --year {earlier}`, or put your own for {year} in policy/tax.yaml",
                )
        return None
