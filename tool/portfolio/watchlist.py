"""The symbols that a review covers: those of active theses, and those held."""

from collections.abc import Collection, Mapping

from tool.book.models.run import Watched
from tool.book.models.security import Profile, Role, Security
from tool.book.models.thesis import Thesis
from tool.book.reader import Book

_ROLE_OF_TYPE: dict[str, Role] = {"etf": "core", "mutualfund": "core", "moneymarket": "cash"}


def active_theses(book: Book) -> dict[str, Thesis]:
    theses = book.values(book.thesis_documents)
    return {slug: thesis for slug, thesis in theses.items() if thesis.status == "active"}


def watched_symbols(
    book: Book, held: Collection[str], securities: Mapping[str, Security]
) -> dict[str, Watched]:
    slugs: dict[str, list[str]] = {symbol: [] for symbol in held}
    for slug, thesis in active_theses(book).items():
        for symbol in set(thesis.symbols):
            slugs.setdefault(symbol, []).append(slug)
    profiles = book.values(book.profile_documents)
    watched = {}
    for symbol in sorted(slugs):
        profile, security = profiles.get(symbol) or Profile.model_construct(), securities.get(symbol)
        watched[symbol] = Watched.model_construct(
            name=profile.name or (security.name if security else ""),
            sector=profile.sector,
            role=profile.role or _ROLE_OF_TYPE.get(security.type if security else "", "stock"),
            held=symbol in held,
            theses=slugs[symbol],
        )
    return watched
