"""Which sector a stock is in, and where the portfolio is past the policy's limits, now or after a trade."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Literal, NamedTuple, Self

from tool.book import layout
from tool.book.models.policy import Limits
from tool.book.models.run import Watched
from tool.core.doubts import Doubt
from tool.core.figures import percent
from tool.core.names import quoted
from tool.core.sectors import SECTORS, nearest_sector, sector_holding, sector_named, spelling_key
from tool.facts.model import sector_id
from tool.ledger.lots import ZERO
from tool.portfolio.valuation import Portfolio

Limit = Literal["max_position", "max_sector", "min_cash"]


class SectorNames:
    """One name for each sector of a book. `own` are the policy's `own_sectors`, and `typed` the profiles' names."""

    def __init__(self, own: Collection[str], typed: Iterable[str] = ()) -> None:
        self._own = {spelling_key(name): " ".join(name.split()) for name in own}
        self._typed = {spelling_key(name): " ".join(name.split()) for name in sorted(typed, reverse=True)}

    def _known(self, text: str) -> str:
        return sector_named(text) or self._own.get(spelling_key(text)) or sector_holding(text)

    def sector(self, text: str) -> str:
        """An unknown name is a sector by itself."""
        return self._known(text) or self._typed.get(spelling_key(text), text.strip())

    def industry(self, text: str) -> str:
        """The name, where it is of only a part of its sector."""
        is_part = not sector_named(text) and self.sector(text) == sector_holding(text) != ""
        return self._typed.get(spelling_key(text), text) if is_part else ""

    def doubt(self, text: str, effect: str = "max_sector weighs it apart") -> Doubt | None:
        if not text.strip() or self._known(text):
            return None
        nearest = nearest_sector(text, self._own.values())
        eleven = ", ".join(each.name for each in SECTORS)
        choice = f"did you mean {nearest!r}? If not," if nearest else f"write one of {eleven}, or"
        return Doubt(
            f"{quoted(text)} is no known sector, so {effect}",
            f"{choice} list it under `own_sectors` in {layout.POLICY}",
        )

    def doubt_of_target(self, text: str) -> Doubt | None:
        """A target for an industry must not pass for its whole sector's."""
        effect = "no trade aims at its target"
        if not self.industry(text):
            return self.doubt(text, effect)
        return Doubt(
            f"{quoted(text)} is only a part of {self.sector(text)}, so {effect}",
            f"write {self.sector(text)}, or list it under `own_sectors` in {layout.POLICY}",
        )


def with_role(symbols: Iterable[str], watched: Mapping[str, Watched], role: str) -> list[str]:
    return [symbol for symbol in symbols if watched[symbol].role == role]


def sectors(symbols: Iterable[str], watched: Mapping[str, Watched]) -> dict[str, list[str]]:
    """The stocks among them, by the id of their sector's fact."""
    members: dict[str, list[str]] = {}
    for symbol in with_role(symbols, watched, "stock"):
        if watched[symbol].sector:
            members.setdefault(sector_id(watched[symbol].sector), []).append(symbol)
    return dict(sorted(members.items()))


def industries(symbols: Iterable[str], watched: Mapping[str, Watched]) -> dict[str, list[str]]:
    """Likewise, for stocks whose profiles name a part of a sector. No limit weighs these, but a condition may."""
    members: dict[str, list[str]] = {}
    for symbol in with_role(symbols, watched, "stock"):
        if industry := watched[symbol].industry:
            members.setdefault(sector_id(industry).replace("/sector_", "/industry_"), []).append(symbol)
    return dict(sorted(members.items()))


def limits_on(watched: Watched) -> list[Limit]:
    """Those that a trade in the symbol moves."""
    if watched.role != "stock":
        return ["min_cash"]
    return ["max_position", "max_sector", "min_cash"] if watched.sector else ["max_position", "min_cash"]


def doubt_of_kind(symbol: str, watched: Watched, target: Decimal, limits: Limits) -> Doubt | None:
    """Why `max_position` may not apply to what is taken for a stock. It then bars a purchase, and forces no sale.

    That is when its own target is one that no stock may have, and neither a type nor a sector shows that it is one.
    """
    if not watched.is_untyped or watched.sector or target <= limits.max_position:
        return None
    return Doubt(
        f"nothing says whether {symbol} is a stock, or a fund, which max_position does not limit",
        f"write `role: core` for a fund, or `role: stock`, in {layout.profile_path(symbol)}",
    )


def target_past_limit(symbol: str, watched: Watched, target: Decimal, limits: Limits) -> Doubt | None:
    """The limit outranks the target."""
    if watched.role != "stock" or target <= limits.max_position:
        return None
    return Doubt(
        f"{symbol} is taken for a stock, so the max_position of {percent(limits.max_position)} "
        f"keeps it from its target of {percent(target)}",
        f"if it is a fund, write `role: core` in {layout.profile_path(symbol)}, "
        "or else change the target or the limit",
    )


def bars_buying(limit: Limit, weight: Decimal, limits: Limits) -> bool:
    """A weight that is just at its maximum is no breach, but leaves no room."""
    return weight < limits.min_cash if limit == "min_cash" else weight >= getattr(limits, limit)


class Weighed(NamedTuple):
    """A stock, a sector or `cash`, beside its limit."""

    limit: Limit
    name: str
    symbols: list[str]
    weight: Decimal
    allowed: Decimal
    whole: str
    is_breached: bool

    @property
    def side(self) -> str:
        return "under" if self.limit == "min_cash" else "over"

    @property
    def text(self) -> str:
        return (
            f"{self.name} is {percent(self.weight)} of {self.whole}, "
            f"{self.side} the {self.limit} of {percent(self.allowed)}"
        )


@dataclass(frozen=True)
class Allocation:
    """What each symbol is worth, against the limits. While a holding has no price, weights are of the rest."""

    values: Mapping[str, Decimal]
    cash: Decimal
    watched: Mapping[str, Watched]
    limits: Limits
    total: Decimal
    # The cost of each holding that has no price, and whether anything at all is left out of the total.
    unpriced_cost: Decimal = ZERO
    is_partial: bool = False

    @classmethod
    def of(cls, portfolio: Portfolio, watched: Mapping[str, Watched], limits: Limits) -> Self:
        positions = portfolio.positions
        values = {symbol: position.value or ZERO for symbol, position in positions.items()}
        cost = sum((each.basis or ZERO for each in positions.values() if each.value is None), ZERO)
        return cls(
            values, portfolio.cash, watched, limits, portfolio.priced_value, cost, bool(portfolio.unvalued)
        )

    def value_of(self, symbols: Iterable[str]) -> Decimal:
        return sum((self.values.get(symbol, ZERO) for symbol in symbols), ZERO)

    def repriced(self, symbol: str, value: Decimal) -> Self:
        total = self.total + value - self.value_of([symbol])
        return replace(self, values={**self.values, symbol: value}, total=total)

    def after(self, symbol: str, bought: Decimal) -> Self:
        """A sale is a negative amount."""
        values = {**self.values, symbol: self.value_of([symbol]) + bought}
        return replace(self, values=values, cash=self.cash - bought)

    def bearing_on(self, symbol: str) -> list[Weighed]:
        """The limits that a trade in it moves. It needs a total above zero."""
        return [*self.maximums([symbol]), self._cash()]

    def breaches(self) -> list[Weighed]:
        every = [*self.maximums(self.values), self._cash()] if self.total > 0 else []
        return [each for each in every if each.is_breached]

    @property
    def spare_cash(self) -> Decimal:
        return self.cash + self.value_of(self._cash_funds) - self.limits.min_cash * self.total

    @property
    def _cash_funds(self) -> list[str]:
        return with_role(self.values, self.watched, "cash")

    @property
    def _whole(self) -> str:
        return "the priced holdings" if self.is_partial else "the portfolio"

    def maximums(self, symbols: Collection[str]) -> Iterator[Weighed]:
        for symbol in sorted(with_role(symbols, self.watched, "stock")):
            yield self._maximum("max_position", symbol, [symbol])
        members = sectors(dict.fromkeys([*self.values, *symbols]), self.watched)
        for id in sectors(symbols, self.watched):
            yield self._maximum("max_sector", self.watched[members[id][0]].sector, members[id])

    def _maximum(self, limit: Limit, name: str, symbols: list[str]) -> Weighed:
        value, allowed = self.value_of(symbols), getattr(self.limits, limit)
        return Weighed(
            limit, name, symbols, value / self.total, allowed, self._whole, self.is_over(limit, value)
        )

    def is_over(self, limit: Limit, value: Decimal) -> bool:
        # No alarm is raised for a weight that only looks large because other holdings have no price.
        allowed: Decimal = getattr(self.limits, limit)
        return value > allowed * (self.total + self.unpriced_cost)

    def _cash(self) -> Weighed:
        funds, least = self._cash_funds, self.limits.min_cash
        weight = (self.cash + self.value_of(funds)) / self.total
        return Weighed("min_cash", "cash", funds, weight, least, self._whole, weight < least)


def breaches(portfolio: Portfolio, watched: Mapping[str, Watched], limits: Limits) -> list[Weighed]:
    return Allocation.of(portfolio, watched, limits).breaches()
