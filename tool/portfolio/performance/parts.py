"""Who made the money: each company's gain, and its lead over the same money in the index on the same days."""

from collections.abc import Iterable, Sequence
from datetime import date
from decimal import Decimal
from functools import cached_property
from typing import NamedTuple

from tool.core.doubts import Doubt, all_of
from tool.core.figures import cents, money
from tool.ledger.lots import ZERO
from tool.portfolio.performance import returns
from tool.portfolio.performance.caveats import of_holdings, of_unnamed_dividends
from tool.portfolio.performance.index import NoLevel
from tool.portfolio.performance.money_in import MoneyIn, Pot
from tool.portfolio.performance.summary import Measured
from tool.portfolio.valuation import Portfolio

REST = "Cash, fees and interest"
_CENT = Decimal("0.01")


class Part(NamedTuple):
    """A figure is None for the reason in `missing`. Money was in it from `since` through `until`."""

    name: str
    gain: Decimal | None
    ahead: Decimal | None
    symbols: tuple[str, ...]
    since: date
    until: date
    missing: str | None = None
    doubt: Doubt | None = None

    @property
    def too_short(self) -> str | None:
        return returns.too_short(self.since, self.until) if self.symbols else None

    def row(self) -> dict[str, object]:
        """As the JSON has it."""
        return self._asdict() | {"doubt": self.doubt and str(self.doubt), "too_short": self.too_short}


def largest_first(parts: Iterable[Part]) -> list[Part]:
    return sorted(parts, key=lambda part: (part.gain is not None, -(part.gain or 0), part.name))


class Parts:
    """Of a period's gain and lead. No part is worked out from the whole, so that their sum checks it."""

    def __init__(self, measured: Measured, portfolio: Portfolio) -> None:
        self.measured = measured
        self._period, self._flows = measured.period, measured.flows
        self._doubts = [*measured.doubts, *of_holdings(measured.flows, portfolio, measured.prices)]
        self._doubts += of_unnamed_dividends(self._flows, self._period.row["since"] or self._flows.end)

    @cached_property
    def by_symbol(self) -> list[Part]:
        """The largest gain first, and the rest last. Empty if no money has been put in."""
        if self._period.row["since"] is None:
            return []
        money_in = MoneyIn(self._flows, self.measured.prices, self._period.since)
        groups = {name: [name] for name in money_in.companies}
        for old, new in money_in.inseparable:
            joined = list(dict.fromkeys(groups[old] + groups[new]))
            groups |= dict.fromkeys(joined, joined)
        companies = (
            self._part(names, [money_in.companies[name] for name in names])
            for names in dict.fromkeys(map(tuple, groups.values()))
        )
        return self._checked([*largest_first(companies), self._part((), [money_in.cash])])

    def _part(self, symbols: tuple[str, ...], pots: Sequence[Pot]) -> Part:
        end, put_in = self._flows.end, [each for pot in pots for each in pot.put_in.items()]
        days = [day for day, _ in put_in] or [end]
        tickers = {ticker for pot in pots for ticker in pot.tickers}
        doubts = [each.doubt for each in self._doubts if each.touches(tickers)]
        doubts += [doubt for pot in pots for doubt in pot.doubts]
        until = max(min(days), *(pot.until for pot in pots))
        part = Part(" + ".join(symbols) or REST, None, None, symbols, min(days), until)
        if missing := next((pot.missing for pot in pots if pot.missing), None):
            return part._replace(missing=missing)
        gain = sum((pot.value for pot in pots), ZERO) - sum(amount for _, amount in put_in)
        part = part._replace(gain=cents(gain), doubt=all_of(doubts) if doubts else None)
        try:
            in_index = self._gain_in_index(put_in) + (0 if symbols else self._spared_interest())
        except NoLevel as lack:
            return part._replace(missing=str(lack))
        return part._replace(ahead=cents(gain - Decimal(in_index)))

    def _gain_in_index(self, put_in: Iterable[tuple[date, Decimal]]) -> float:
        index, end = self._period.indexes[0], self._flows.end
        return sum(float(amount) * index.return_of(day, end) for day, amount in put_in if amount)

    def _spared_interest(self) -> float:
        """The whole's fund owes what it could not pay out at no interest, which is no holding's doing."""
        index, amounts, end = self._period.indexes[0], self._period.amounts, self._flows.end
        if not amounts:
            raise NoLevel(self._period.missing["gain"])
        value = returns.grown(amounts, {day: index.level(day) for day in [*amounts, end]})
        return value - float(sum(amounts.values())) - self._gain_in_index(amounts.items())

    def _checked(self, parts: list[Part]) -> list[Part]:
        """Only what rounding each part can explain is evened out, a cent at a time."""
        whole = self._period.row
        for key, total in (("gain", whole["gain"]), ("ahead", whole["benchmarks"][0]["ahead"])):
            figures = [getattr(part, key) for part in parts]
            if total is None or None in figures:
                continue
            left = total - sum(figures)
            if abs(left) > _CENT * len(parts):
                doubt = Doubt(f"the parts and the whole differ by {money(abs(left))}")
                return [part._replace(doubt=all_of([*filter(None, [part.doubt]), doubt])) for part in parts]
            for at in sorted(range(len(parts)), key=lambda at: -abs(figures[at]))[: int(abs(left) / _CENT)]:
                parts[at] = parts[at]._replace(**{key: figures[at] + _CENT.copy_sign(left)})
        return parts
