"""The limits that buying a symbol would break, read from a run's facts."""

from tool.book.models.decision import Cause, Restraint
from tool.book.models.policy import Limits
from tool.book.models.run import Watchlist
from tool.facts.model import Fact, Facts, over_priced, sector_id, value_of
from tool.ledger.lots import ZERO
from tool.portfolio.limits import Limit, bars_buying

_OF_A_SYMBOL = ("/price_age", "/wash_days", "/weight", over_priced("/weight"))


def may_constrain(id: str) -> bool:
    """Whether `constraints_on` may read that fact."""
    return id.startswith("portfolio/") or id.endswith(_OF_A_SYMBOL)


def constraints_on(symbol: str, watchlist: Watchlist, facts: Facts, limits: Limits) -> list[Restraint]:
    watched = watchlist.symbols[symbol]
    found = []

    age = value_of(facts, f"{symbol}/price_age")
    if age is None:
        found.append(Restraint(cause="no_price", fact=f"{symbol}/close"))
    elif age > limits.max_price_age_days:
        found.append(_restraint("stale_price", facts[f"{symbol}/price_age"], limits.max_price_age_days))

    if wash := facts.get(f"{symbol}/wash_days"):
        found.append(Restraint(cause="wash_sale", fact=wash.id, value=wash.value))

    cash = _weight(facts, "portfolio/cash_weight")
    own = _weight(facts, f"{symbol}/weight")
    weights: dict[Limit, Fact | None] = {}
    if watched.role == "stock":
        # The run's own name for the sector is the one that its facts were weighed under.
        sector = _weight(facts, sector_id(watched.sector)) if watched.sector else None
        weights = {"max_position": own, "max_sector": sector}
    weights["min_cash"] = cash
    for limit, fact in weights.items():
        if fact and bars_buying(limit, fact.value or ZERO, limits):
            found.append(_restraint(limit, fact, getattr(limits, limit)))

    holds_anything = any(each.held for each in watchlist.symbols.values())
    if age is not None and ((watched.held and not own) or (holds_anything and not cash)):
        found.append(
            Restraint(cause="no_weight", fact=f"{symbol}/weight" if watched.held else "portfolio/cash_weight")
        )
    return found


def _weight(facts: Facts, id: str) -> Fact | None:
    return next((facts[each] for each in (id, over_priced(id)) if value_of(facts, each) is not None), None)


def _restraint(cause: Cause, fact: Fact, limit: object) -> Restraint:
    return Restraint.model_validate(
        {"cause": cause, "fact": fact.id, "value": fact.value, "limit": str(limit)}
    )
