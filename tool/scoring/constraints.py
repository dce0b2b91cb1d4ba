"""The limits that buying a symbol would break, read from a run's facts."""

from tool.book.models.decision import Cause, Restraint
from tool.book.models.policy import Limits
from tool.book.models.run import Watchlist
from tool.facts.model import Fact, Facts, over_priced, sector_id, value_of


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
    if watched.role == "stock":
        if own and (own.value or 0) >= limits.max_position:
            found.append(_restraint("max_position", own, limits.max_position))
        sector = _weight(facts, sector_id(watched.sector)) if watched.sector else None
        if sector and (sector.value or 0) >= limits.max_sector:
            found.append(_restraint("max_sector", sector, limits.max_sector))
    if cash and (cash.value or 0) < limits.min_cash:
        found.append(_restraint("min_cash", cash, limits.min_cash))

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
