"""Cash, marketable securities and debt: from the balance sheet's own lines, or from the tags where it was not read."""

import re
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

from tool.analysis.debt_tags import debt_by_tags, debt_due_soon, has_moved_to_long_term
from tool.analysis.lines import Column
from tool.analysis.periods import Lacking, NotReported
from tool.sources.sec import tags
from tool.sources.sec.company import Face, Line

_CASH = re.compile(r"(?i)^(total )?cash(,| and| &)?( cash)?( equivalents?| items)?\W*(\(.*\))?\W*$")
_SECURITIES = re.compile(
    r"(?i)marketable|(short|current).?term investment|available.?for.?sale|held.?to.?maturity|treasury bills"
    r"|(investment|debt|trading) securities|time deposits|certificates of deposit"
)
_CURRENT_SECURITIES = re.compile(r"(?i)\binvestments\b|\bsecurities\b|financial assets at")
_NOT_SECURITIES = re.compile(
    r"(?i)\bcash\b|non.?marketable|restricted|customer|client|\busers?\b|pledged|receivable|lease|affiliate|method"
    r"|other (current |non.?current )?assets|prepaid"
)
_MAY_HOLD_SECURITIES = re.compile(
    r"(?i)^(other )?(current )?financial assets|^cash.*(investments|securities)"
)
_NO_LINE = "the securities are not tagged as a line of the balance sheet"
_DEBT = re.compile(
    r"(?i)\bdebts?\b|indebtedness|borrowing|\bloans?\b|\bnotes\b|\bnote payable|commercial paper|debenture|\bbonds?\b"
    r"|mortgage|(credit|financing|securitization) facilit|lines? of credit|revolv|overdraft|interest.bearing"
    r"|secured financing|^long.term (obligations(,|$)|liabilities.*current portion)"
)
_NOT_DEBT = re.compile(
    r"(?i)accounts payable|^(trade|accrued|derivative|deferred|total (current |non.?current )?liab|liabilities)"
    r"|interest payable|\b(stock|shares|warrants?|commitments)\b|(holders.?|total) equity|hedge|^operating lease"
)


class Amount(NamedTuple):
    value: Decimal
    # Read from the report itself.
    is_inline: bool = False


class _Found(NamedTuple):
    value: Decimal
    is_current: bool


class Balances:
    """`column` has the latest balances. `flows` has the tags of what moved in the last year."""

    def __init__(self, column: Column, face: Face, flows: frozenset[str]) -> None:
        self._column, self._face, self._flows = column, face, flows
        self._held = frozenset(tag for tag, row in column.rows.items() if row.value)

    def cash(self, *, is_financial: bool) -> Amount:
        column, stated = self._column, self._column.value(tags.CASH)
        parts = (column.value(tags.RESTRICTED_CASH_CURRENT), column.value(tags.RESTRICTED_CASH_NONCURRENT))
        restricted = column.value(tags.RESTRICTED_CASH) or sum(filter(None, parts))
        lines = [
            each.value for each in _picked(self._face.assets, lambda line, _: bool(_CASH.match(line.label)))
        ]
        shown = sum(lines, Decimal(0))
        # The tag may be a note's part of the line, or the line less the restricted cash in it.
        if stated is not None and (not lines or stated + restricted >= shown * Decimal("0.9")):
            return Amount(stated)
        if lines:
            return Amount(shown, is_inline=True)
        wholes = set(column.values(tags.CASH_WITH_RESTRICTED))
        if not wholes and (plain := column.value(tags.PLAIN_CASH)) is not None and not self._face.assets:
            return Amount(plain)
        if not wholes:
            raise NotReported
        is_untold = not restricted and any(
            "restricted" in line.label.lower() for line in _leaves(self._face.assets) if line.value in wholes
        )
        # A bank's restricted cash is mostly its reserves, which its balance sheet counts as cash.
        if len(wholes) > 1 or is_untold or (restricted and is_financial):
            raise Lacking("it is given only together with restricted cash")
        return Amount(wholes.pop() - restricted)

    def securities(self) -> Amount:
        """Current and non-current. Long-term investments count only as far as they are said to be marketable."""
        column, later = self._column, self._column.value(tags.NONCURRENT_SECURITIES) or Decimal(0)
        together, cash = column.value(tags.CASH_WITH_SECURITIES), column.value(tags.CASH)
        beside_cash = together - cash if together and cash and together >= cash else None
        if self._face.assets:
            return Amount(self._securities_shown(beside_cash, later), is_inline=True)
        soon = (
            max(column.values(tags.CURRENT_SECURITIES), default=None) if beside_cash is None else beside_cash
        )
        if (
            beside_cash is None
            and soon
            and cash
            and all("Debt" in tag for tag in self._held & {*tags.CURRENT_SECURITIES})
        ):
            soon += self._current_equities(cash + soon)
        has_signs = not (self._held | self._flows).isdisjoint(tags.SIGNS_OF_SECURITIES)
        has_balances = cash is not None or column.first(tags.ASSETS) is not None
        if soon is None and (has_signs or not has_balances):
            raise Lacking(_NO_LINE)
        return Amount((soon or Decimal(0)) + later)

    def _securities_shown(self, beside_cash: Decimal | None, later: Decimal) -> Decimal:
        """Those that share a line with cash or with other assets are given only in the notes."""
        lines = list(_picked(self._face.assets, _is_security))
        total = sum((each.value for each in lines), Decimal(0))
        if lines and not _is_split(self._face.assets):
            return total
        if not any(each.is_current for each in lines):
            soon = beside_cash or self._column.value(tags.CURRENT_SECURITIES[:2])
            if soon is None and any(
                _MAY_HOLD_SECURITIES.search(each.label) for each in _leaves(self._face.assets)
            ):
                raise Lacking(_NO_LINE)
            total += soon or 0
        return total + later if all(each.is_current for each in lines) else total

    def _current_equities(self, counted: Decimal) -> Decimal:
        """Their tag is also used for non-current ones, so they count only if the current assets have room for them."""
        column = self._column
        rest = (
            (column.value(tags.CURRENT_ASSETS) or 0)
            - counted
            - sum(column.values(tags.RECEIVABLES, tags.INVENTORY))
        )
        equities = column.value(tags.CURRENT_EQUITIES) or Decimal(0)
        return equities if rest / 2 < equities <= rest else Decimal(0)

    def debt(self) -> Amount:
        column, lines = self._column, list(_picked(self._face.claims, _is_debt))
        if not lines:
            # A balance sheet with no line of debt outweighs borrowing that was repaid during the year.
            signs = self._held if self._face.claims else self._held | self._flows
            return Amount(debt_by_tags(column, may_borrow=any(map(tags.is_sign_of_debt, signs))))
        soon = sum((each.value for each in lines if each.is_current), Decimal(0))
        later = sum((each.value for each in lines if not each.is_current), Decimal(0))
        # What is due within a year may lie among the accrued liabilities, so that only the notes give it.
        if _is_split(self._face.claims) and not has_moved_to_long_term(column, later):
            maturing = column.value(tags.LONG_TERM_DEBT_DUE_SOON) or 0
            if not any(each.is_current for each in lines):
                soon = debt_due_soon(column, later)
            elif maturing > soon * Decimal("1.05") and later + maturing in column.values(tags.LONG_TERM_DEBT):
                soon += maturing
        if any(
            total > (soon + later) * Decimal("1.15")
            for total in column.values(tags.ALL_DEBT, tags.LONG_TERM_DEBT)
        ):
            raise Lacking("the balance sheet's lines of debt come to less than the total in the notes")
        return Amount(soon + later, is_inline=True)


def _is_split(lines: Sequence[Line]) -> bool:
    """Into current and non-current."""
    return any(line.is_current_total for line in _all(lines))


def _picked(
    lines: Sequence[Line], wanted: Callable[[Line, bool], bool], is_current: bool = False
) -> Iterator[_Found]:
    """A subtotal that is wanted stands for its parts."""
    for line in lines:
        if not line.is_current_total and wanted(line, is_current):
            yield _Found(line.value, is_current)
        else:
            yield from _picked(line.parts, wanted, is_current or line.is_current_total)


def _all(lines: Sequence[Line]) -> Iterator[Line]:
    for line in lines:
        yield line
        yield from _all(line.parts)


def _leaves(lines: Sequence[Line]) -> Iterator[Line]:
    return (line for line in _all(lines) if not line.parts)


def _words(tag: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])", " ", tag.rpartition(":")[2])


def _is_security(line: Line, is_current: bool) -> bool:
    if _NOT_SECURITIES.search(line.label):
        return False
    is_tagged = line.tag in (*tags.CURRENT_SECURITIES, *tags.NONCURRENT_SECURITIES)
    return is_tagged or bool(
        _SECURITIES.search(line.label) or (is_current and _CURRENT_SECURITIES.search(line.label))
    )


def _is_debt(line: Line, _: bool) -> bool:
    """A standard tag says so, or else the label. Leases on a line of their own are not debt."""
    label = re.sub(r"(?i)\([^)]*\)?|\b(see )?notes? \d+", "", line.label).strip()
    words, says_debt = _words(line.tag), _DEBT.search(label)
    if "lease" in label.lower() and not says_debt:
        return False
    if _NOT_DEBT.search(words) and ":" not in line.tag:
        return False
    is_tagged = _DEBT.search(words) and not _NOT_DEBT.search(words)
    return bool(is_tagged or (says_debt and not _NOT_DEBT.search(label.partition(",")[0])))
