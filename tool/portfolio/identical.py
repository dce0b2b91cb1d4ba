"""The tax policy's `identical` groups and swap partners, which follow a company through its renames."""

from collections.abc import Iterable

from tool.book.models.tax import TaxPolicy
from tool.portfolio.identity import Identity


def in_todays_tickers(policy: TaxPolicy, identity: Identity) -> TaxPolicy:
    partners: dict[str, list[str]] = {}
    for symbol, listed in policy.swap_partners.items():
        partners.setdefault(identity.meant_by(symbol), []).extend(map(identity.meant_by, listed))
    groups = _joined(map(identity.meant_by, group) for group in policy.identical)
    return policy.model_copy(update={"identical": groups, "swap_partners": partners})


def identical_groups(policy: TaxPolicy, identity: Identity) -> list[list[str]]:
    """For the ledger, which meets each trade under the ticker of its own day."""
    return _joined(
        [*group, *(old for each in group for old in identity.former(each) if identity.meant_by(old) == each)]
        for group in in_todays_tickers(policy, identity).identical
    )


def _joined(groups: Iterable[Iterable[str]]) -> list[list[str]]:
    """A rename can put one company in two groups, which makes them one."""
    found: list[list[str]] = []
    for group in map(list, groups):
        overlapping = [other for other in found if set(other) & set(group)]
        found = [other for other in found if other not in overlapping]
        found.append(list(dict.fromkeys(each for part in (*overlapping, group) for each in part)))
    return found
