"""The symbols that a review covers: those of active theses, those held, and the tracklist."""

from collections.abc import Collection, Mapping
from datetime import date

from tool.book.models.account import is_money_fund, is_mutual_fund
from tool.book.models.run import Watched
from tool.book.models.security import Profile, Role, Security
from tool.book.models.thesis import Hypothesis, Thesis
from tool.book.reader import Book
from tool.core import actions, clock
from tool.core.errors import ToolError
from tool.core.names import did_you_mean, quoted
from tool.core.unquoted import Unquoted, unquoted
from tool.portfolio.companies import companies
from tool.portfolio.limits import SectorNames

# By a profile's role, or else the price source's type. The sleeves' roles are all stocks.
_ROLES: dict[str, Role] = {
    "core": "core",
    "cash": "cash",
    "etf": "core",
    "mutualfund": "core",
    "moneymarket": "cash",
}


def _role(symbol: str, profile: Profile, security: Security | None) -> Role:
    if kind := unquoted(symbol):
        usual: Role = "cash" if kind in (Unquoted.BILL, Unquoted.CD) else "core"
        return _ROLES.get(profile.role or "", usual)
    stated = profile.role or (security.type if security else "")
    if not stated and is_mutual_fund(symbol):
        # Neither Tiingo nor a typed price file says what is a fund.
        return "cash" if is_money_fund(symbol) else "core"
    return _ROLES.get(stated, "stock")


def active_theses(book: Book, day: date | None = None) -> dict[str, Thesis]:
    """With the tickers of the day, by default today."""
    theses, known = book.values(book.thesis_documents), companies(book, day)
    return {slug: known.thesis(slug, thesis) for slug, thesis in theses.items() if thesis.status == "active"}


def require_thesis(book: Book, slug: str) -> Thesis:
    if slug not in book.thesis_documents:
        message = f"There is no thesis named {quoted(slug)}{did_you_mean(slug, book.thesis_documents) or '.'}"
        raise ToolError("unknown_thesis", message, actions.LIST_THESES)
    return companies(book).thesis(slug, book.require(book.thesis_documents[slug]))


def hypotheses_as_of(book: Book, slug: str, day: date) -> dict[str, Hypothesis]:
    """In order of name. For a past day, what came later and what cannot be dated are left out."""
    found = dict(
        sorted(book.values(book.hypothesis_documents(slug)).items(), key=lambda each: (len(each[0]), each[0]))
    )
    if day >= clock.today():
        return found
    unresolved = {
        "status": "active",
        "resolved": None,
        "resolution": "",
        "resolved_in": "",
        "replaced_by": "",
    }
    return {
        name: each.model_copy(update=unresolved) if (each.resolved or date.max) > day else each
        for name, each in found.items()
        if (each.created or date.max) <= day
    }


def watched_symbols(
    book: Book,
    held: Collection[str],
    securities: Mapping[str, Security],
    sectors: Mapping[str, str] | None = None,
    day: date | None = None,
) -> dict[str, Watched]:
    slugs: dict[str, list[str]] = {symbol: [] for symbol in (*held, *companies(book, day).tracklist)}
    for slug, thesis in active_theses(book, day).items():
        for symbol in set(thesis.symbols):
            slugs.setdefault(symbol, []).append(slug)
    profiles = companies(book, day).profiles
    fetched = book.sectors if sectors is None else sectors
    names = SectorNames(book.policy.own_sectors, (each.sector for each in profiles.values()))
    watched = {}
    for symbol in sorted(slugs):
        profile, security = profiles.get(symbol) or Profile.model_construct(), securities.get(symbol)
        watched[symbol] = Watched.model_construct(
            name=profile.name or (security.name if security else ""),
            sector=names.sector(profile.sector.strip() or fetched.get(symbol, "")),
            industry=names.industry(profile.sector) or None,
            role=_role(symbol, profile, security),
            is_untyped=not (profile.role or (security and security.type)),
            held=symbol in held,
            theses=slugs[symbol],
        )
    return watched
