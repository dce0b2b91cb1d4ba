"""The state of the portfolio. None of it is false or broken, so these are all warnings."""

from collections.abc import Iterable, Iterator

from tool.book import layout
from tool.book.faults import Fault
from tool.book.models.policy import Policy
from tool.book.models.run import Watched
from tool.book.models.security import Securities
from tool.core.errors import ToolError
from tool.core.figures import percent
from tool.core.names import counted
from tool.ledger.completeness import completeness
from tool.ledger.lots import ZERO
from tool.lint.rule import rule
from tool.lint.scope import Scope
from tool.portfolio.companies import companies
from tool.portfolio.drift import symbol_targets
from tool.portfolio.holdings import account_path, unsound
from tool.portfolio.limits import SectorNames, Weighed, breaches, doubt_of_kind
from tool.portfolio.valuation import value_portfolio
from tool.portfolio.watchlist import watched_symbols


def _watched(scope: Scope, held: Iterable[str], *, with_types: bool) -> dict[str, Watched]:
    """Empty while a file that it depends on has a fault.

    What the price source calls a symbol takes milliseconds to read and can only excuse it, so each rule looks
    without that first.
    """
    book = scope.book
    try:
        types = book.load(layout.SECURITIES, Securities).symbols if with_types else {}
        return {symbol: each for symbol, each in watched_symbols(book, set(held), types).items() if each.held}
    except ToolError:
        return {}


def _at_first_row(scope: Scope, account: str, symbol: str, message: str) -> Fault:
    named = (
        ("transactions", index, key)
        for index, row in enumerate(scope.ledgers[account].account.transactions)
        for key in ("symbol", "to")
        if getattr(row, key, None) == symbol
    )
    return Fault(account_path(account), message, next(named, ()))


@rule("warning")
def no_thesis(scope: Scope) -> Iterator[Fault]:
    """A stock is held, but is in no active thesis and has no `core_thesis` in its profile.

    With no reason written down, nothing can show that the reason is gone. `role: core` and `role: cash` in
    `holdings/symbols/<SYMBOL>.yaml` exempt a holding, and funds have those roles by default.

        symbols: [NVDA]                             # before: AMD is held too
        symbols: [NVDA, AMD]                        # after
    """
    holders = {symbol: name for name, ledger in reversed(scope.ledgers.items()) for symbol in ledger.held}
    profiles = {symbol: files[-1].value for symbol, files in companies(scope.book).profile_files.items()}

    def unexplained(*, with_types: bool) -> list[str]:
        return [
            symbol
            for symbol, each in _watched(scope, holders, with_types=with_types).items()
            if each.role == "stock"
            and not each.theses
            and not ((profile := profiles.get(symbol)) and profile.core_thesis.strip())
        ]

    for symbol in unexplained(with_types=False) and unexplained(with_types=True):
        message = (
            f"{symbol} is held with no thesis; add it to an active one, "
            f"or give {layout.profile_path(symbol)} a `core_thesis` or `role: core`"
        )
        yield _at_first_row(scope, holders[symbol], symbol, message)


@rule("warning")
def unknown_sector(scope: Scope) -> Iterator[Fault]:
    """A profile's `sector` is none of the eleven, under any common name, and no industry within one.

    Or a name in the policy's `sector_targets` is no whole sector, and no trade aims at it. A profile's sector
    is weighed by itself, so a slip of spelling lets a sector pass `max_sector`. To keep a sector of your own,
    list it under `own_sectors` in the policy.

        sector: Technolgy                           # before
        sector: Technology                          # after
    """
    policy = scope.book.document(layout.POLICY, Policy).value
    if not policy:
        return
    names = SectorNames(policy.own_sectors)
    for document in scope.book.profile_documents.values():
        profile = document.value
        # A fund's sector is only a label: no limit weighs it.
        if profile and profile.role not in ("core", "cash") and (doubt := names.doubt(profile.sector)):
            yield Fault(document.path, str(doubt), ("sector",))
    for name in policy.sector_targets:
        if doubt := names.doubt_of_target(name):
            yield Fault(layout.POLICY, str(doubt), ("sector_targets", name))


@rule("warning")
def target_past_limit(scope: Scope) -> Iterator[Fault]:
    """A sector's target is above `max_sector`. No trade passes a limit, so the target cannot be reached.

    sector_targets: {Technology: 45%}           # before: max_sector is 40%
    sector_targets: {Technology: 40%}           # after
    """
    policy = scope.book.document(layout.POLICY, Policy).value
    if not policy:
        return
    for name, share in policy.sector_targets.items():
        if share > policy.limits.max_sector:
            message = (
                f"the target of {percent(share)} for {name} is over the max_sector of "
                f"{percent(policy.limits.max_sector)}, so it cannot be reached; lower it, or raise the limit"
            )
            yield Fault(layout.POLICY, message, ("sector_targets", name))


@rule("warning")
def doubted_price(scope: Scope) -> Iterator[Fault]:
    """A holding's last close cannot be believed: a bad tick, a leap with no split, adjusted closes or no currency.

    The holding has no value until that is settled, so a limit may be breached unseen.

        2026-03-02,45.00,                           # before: 100.00 the day before, and no split
        2026-03-02,45.00,1                          # after: a `split` of 1 says that the move was real
    """
    if not scope.has_every_ledger or any(map(unsound, scope.ledgers.values())):
        return
    holders = {symbol: name for name, ledger in reversed(scope.ledgers.items()) for symbol in ledger.held}
    for symbol, account in sorted(holders.items()):
        if (close := scope.prices.close(symbol)) and close.flaw:
            message = f"{symbol} has no value, so its limits are not checked: {close.flaw}"
            yield _at_first_row(scope, account, symbol, message)


@rule("warning")
def limit_breached(scope: Scope) -> Iterator[Fault]:
    """A stock or a sector weighs more than the policy allows, or cash less, at the latest stored prices.

    Trade back within the limit, or change it if you no longer mean it. While a holding has no price, weights
    are of the rest, and are over a limit only if they would be with that holding at its cost.

        max_position: 15%                           # before: NVDA is 18% of the portfolio
        max_position: 20%                           # after
    """
    policy = scope.book.document(layout.POLICY, Policy).value
    if not policy or not scope.has_every_ledger or any(map(unsound, scope.ledgers.values())):
        return

    def found(*, closely: bool) -> list[Fault]:
        portfolio = value_portfolio(scope.prices, checked=closely)
        watched = _watched(scope, portfolio.positions, with_types=closely)
        if len(watched) != len(portfolio.positions):
            return []
        return [fault(each, watched) for each in breaches(portfolio, watched, policy.limits)]

    def fault(breach: Weighed, watched: dict[str, Watched]) -> Fault:
        remedy = "raise cash" if breach.limit == "min_cash" else "trim it"
        message = f"{breach.text}; {remedy}, or change the limit"
        if breach.limit == "max_position":
            target = symbol_targets(policy, scope.prices.identity).get(breach.name, ZERO)
            if doubt := doubt_of_kind(breach.name, watched[breach.name], target, policy.limits):
                message = f"{breach.text}, but {doubt}"
            elif watched[breach.name].is_untyped and not watched[breach.name].theses:
                message += "; if it is a fund, write `role: core` in its profile"
        return Fault(layout.POLICY, message, ("limits", breach.limit))

    yield from found(closely=False) and found(closely=True)


@rule("warning")
def stale_account(scope: Scope) -> Iterator[Fault]:
    """An account is not known to be complete within the policy's `stale_account_days`, 35 by default.

    Weights and wash sales are only as current as the accounts. With no `complete_through`, the latest
    transaction counts. Import a newer export, or move the date if nothing has happened.

        complete_through: 2025-06-30                # before
        complete_through: 2026-03-13                # after
    """
    policy = scope.book.document(layout.POLICY, Policy).value
    for name, document in scope.book.account_documents.items():
        account = document.value
        if not policy or not account:
            continue
        known = completeness(name, account, scope.today)
        if (
            (through := known.last_known)
            and not known.mistake
            and known.is_older_than(policy.stale_account_days)
        ):
            age = (scope.today - through).days
            message = (
                f"nothing is known of {name} after {through}, {counted(age, 'day')} ago; "
                "import a newer export, or set `complete_through` if nothing is missing"
            )
            rows = {row.date: index for index, row in enumerate(account.transactions)}
            keys = ("complete_through",) if known.through else ("transactions", rows[through], "date")
            yield Fault(document.path, message, keys)
