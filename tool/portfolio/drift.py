"""The policy's targets for symbols and sectors, what counts toward each, and how far the portfolio is from them."""

from collections.abc import Iterator, Mapping
from decimal import Decimal
from typing import Literal, NamedTuple

from tool.book.models.policy import Policy
from tool.book.models.run import Watched
from tool.core.doubts import Doubt, all_of
from tool.core.names import some_of
from tool.facts.model import sector_id
from tool.portfolio.identical import in_todays_tickers
from tool.portfolio.identity import Identity
from tool.portfolio.limits import SectorNames, sectors
from tool.portfolio.prices import Prices
from tool.portfolio.valuation import Portfolio

# A drift is left alone under a percentage point, or under a quarter of a target too small for that.
_BAND, _BAND_OF_TARGET = Decimal("0.01"), Decimal("0.25")


class Target(NamedTuple):
    kind: Literal["symbol", "sector"]
    # Today's ticker, or the book's one name for the sector.
    name: str
    share: Decimal
    # All that counts toward it, held or not: a symbol and then its swap partners, or a sector's watched stocks.
    symbols: tuple[str, ...]
    # About the name.
    doubt: Doubt | None = None

    @property
    def band(self) -> Decimal:
        """The drift either way that is left alone, as a share of the portfolio."""
        return min(_BAND, self.share * _BAND_OF_TARGET)


class Drift(NamedTuple):
    """The figures are None while the portfolio has no value or the name means nothing: `doubt` says which."""

    target: Target
    # Those of the target's symbols that are held.
    held: tuple[str, ...]
    weight: Decimal | None
    # In dollars over the target.
    amount: Decimal | None
    doubt: Doubt | None
    # The doubt, where it rules out a trade. One about another holding only blurs the total.
    obstacle: Doubt | None

    @property
    def drift(self) -> Decimal | None:
        return None if self.weight is None else self.weight - self.target.share

    @property
    def is_outside_band(self) -> bool:
        return self.drift is not None and abs(self.drift) > self.target.band

    @property
    def stand_ins(self) -> list[str]:
        """The swap partners that are held in a symbol's place."""
        return [each for each in self.held if self.target.kind == "symbol" and each != self.target.name]


def symbol_targets(policy: Policy, identity: Identity) -> dict[str, Decimal]:
    """By today's ticker. A target under that ticker overrules one under a former."""
    found: dict[str, Decimal] = {}
    for ticker, share in policy.targets.items():
        symbol = identity.meant_by(ticker)
        found[symbol] = policy.targets.get(symbol, share)
    return found


def drifts(prices: Prices, portfolio: Portfolio, watched: Mapping[str, Watched]) -> list[Drift]:
    """Symbols and then sectors, in the policy's order."""
    targets = [*_of_symbols(prices), *_of_sectors(prices.book.policy, watched)]
    return [_drift(target, portfolio) for target in targets]


def _of_symbols(prices: Prices) -> Iterator[Target]:
    if not prices.book.policy.targets:
        return
    shares = symbol_targets(prices.book.policy, prices.identity)
    tax = in_todays_tickers(prices.book.tax, prices.identity)
    # No dollar counts twice: a partner of two targets stands in for the first.
    taken = set(shares)
    for symbol, share in shares.items():
        partners = [each for each in tax.partners_of(symbol) if each not in taken]
        taken.update(partners)
        yield Target("symbol", symbol, share, (symbol, *partners))


def _of_sectors(policy: Policy, watched: Mapping[str, Watched]) -> Iterator[Target]:
    names = SectorNames(policy.own_sectors, (each.sector for each in watched.values()))
    members = sectors(watched, watched)
    for text, share in policy.sector_targets.items():
        name = names.industry(text) or names.sector(text)
        symbols = tuple(members.get(sector_id(name), ()))
        yield Target("sector", name, share, symbols, names.doubt_of_target(text))


def _drift(target: Target, portfolio: Portfolio) -> Drift:
    held = tuple(each for each in target.symbols if each in portfolio.positions)
    value = portfolio.value_of(held)
    weight = portfolio.weight(value)
    if weight is None:
        missing = portfolio.doubt_of_cash or Doubt("the portfolio has no value above zero")
        if portfolio.unvalued:
            missing = Doubt(f"there is no value for {some_of(portfolio.unvalued)}")
        return Drift(target, held, None, None, missing, missing)
    if target.doubt and not held:
        return Drift(target, held, None, None, target.doubt, target.doubt)
    own = [doubt for doubt in (target.doubt, *(portfolio.positions[each].doubt for each in held)) if doubt]
    obstacle = all_of(own) if own else None
    amount = value - target.share * portfolio.priced_value
    return Drift(target, held, weight, amount, obstacle or portfolio.doubt, obstacle)
