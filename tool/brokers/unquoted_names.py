"""One symbol for each plan fund and each bond of an account, whichever of its broker's files names it."""

import hashlib
import re
import unicodedata
from collections.abc import Iterable
from datetime import date

from tool.book.models.account import Account, Count, Trade, Transaction
from tool.brokers.debts import Debt
from tool.core.unquoted import DEBTS, Unquoted, unquoted

_LONGEST = 18
# A shortened name may leave out these words, and no others.
_OPTIONAL = frozenset(("VANGUARD", "FIDELITY", "FUND", "SHARES", "CLASS", "PORTFOLIO"))


class UnquotedNames:
    def __init__(self, rows: Iterable[Transaction], others: Iterable[Account]) -> None:
        self._funds: dict[tuple[str, ...], str] = {}
        self._debts: dict[str, Debt] = {}
        self._others = list(others)
        self.has_plan_funds = False
        for row in rows:
            if not (isinstance(row, Trade | Count) and row.symbol):
                continue
            kind = unquoted(row.symbol)
            self.has_plan_funds |= kind is Unquoted.PLAN
            if kind and kind in DEBTS:
                self.debt(Debt(row.symbol.removesuffix(kind), kind, row.matures))
            elif row.name:
                self.remember(row.name, row.symbol)

    def remember(self, name: str, symbol: str) -> None:
        self._funds[_words(name)] = symbol

    def known_fund(self, name: str) -> str | None:
        words = _words(name)
        alike = {
            symbol
            for known, symbol in self._funds.items()
            if _shortens(words, known) or _shortens(known, words)
        }
        return self._funds.get(words) or (alike.pop() if len(alike) == 1 else None)

    def fund(self, name: str) -> str:
        if not (symbol := self.known_fund(name)):
            stem = "".join(_words(name)) or "FUND"
            if len(stem) > _LONGEST:
                telling = "".join(word for word in _words(name) if word not in _OPTIONAL)
                stem = f"{telling[: _LONGEST - 4] or 'FUND'}-{hashlib.sha256(stem.encode()).hexdigest()[:3].upper()}"
            # Two plans price a fund of the same name differently, so each has its own symbol.
            taken = {row.symbol for account in self._others for row in account.transactions}
            taken.update(self._funds.values())
            endings = ("", *map(str, range(2, len(taken) + 2)))
            symbol = next(each for end in endings if (each := f"{stem}{end}{Unquoted.PLAN}") not in taken)
            self.remember(name, symbol)
        return symbol

    def debt(self, seen: Debt) -> Debt:
        """As first seen: a redemption's description is often cut short, and only one bill matures on a day."""
        if seen.stem not in self._debts:
            self._debts[seen.stem] = (
                self._bill_of(seen.matures) or seen if seen.kind is Unquoted.BILL else seen
            )
        known = self._debts[seen.stem]
        return known._replace(matures=known.matures or seen.matures)

    def _bill_of(self, matures: date | None) -> Debt | None:
        bills = (each for each in self._debts.values() if each.kind is Unquoted.BILL)
        return next((each for each in bills if matures and each.matures == matures), None)


def is_linked_account(name: str) -> bool:
    """Fidelity lists a plan's brokerage window as one of its funds, and again as an account of its own."""
    return "".join(_words(name)).startswith("BROKERAGELINK")


def _words(name: str) -> tuple[str, ...]:
    letters = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
    return tuple(re.findall("[A-Z0-9]+", letters.upper().replace("&", "")))


def _shortens(short: tuple[str, ...], full: tuple[str, ...]) -> bool:
    """Vanguard's history has `Tot Intl Stock Ix Inst` for `Vanguard Total International Stock Index Fund ...`."""
    if not full or not short:
        return not short and _OPTIONAL.issuperset(full)
    word, whole = short[0], full[0]
    # A lone letter or a number is a share class or a year.
    is_same = word == whole or (
        word[1:].isalpha() and len(whole) > 3 and bool(re.match(".*".join(word), whole))
    )
    return (is_same and _shortens(short[1:], full[1:])) or (whole in _OPTIONAL and _shortens(short, full[1:]))
