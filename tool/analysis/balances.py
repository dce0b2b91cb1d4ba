"""Cash, marketable securities and debt: from the balance sheet's own lines, or from the tags where it was not read."""

import re
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

from tool.analysis.debt_tags import debt_by_tags, debt_due_soon, has_moved_to_long_term
from tool.analysis.lines import Column, is_near
from tool.analysis.periods import NOT_REPORTED, Lacking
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
_DEBT = re.compile(
    r"(?i)\bdebts?\b|borrowing|\bloans?\b|\bnotes\b|\bnote payable|commercial paper|debenture|\bbonds?\b|mortgage"
    r"|(credit|financing) facilit|lines? of credit|revolv|overdraft"
)
_NOT_DEBT = re.compile(
    r"(?i)^(accounts|trade|accrued|interest|derivative|deferred|total (current |non.?current )?liab|liabilities)"
    r"|stock|shares|equity|warrant|hedge|operating lease|commitments|other (\S+ )?liabilities"
)


class Amount(NamedTuple):
    value: Decimal
    # Read from the report itself.
    is_inline: bool = False


class _Found(NamedTuple):
    value: Decimal
    is_current: bool


class Balances:
    """`column` has the latest balances. `in_use` has the tags with any figure in the last year's reports."""

    def __init__(self, column: Column, face: Face, in_use: frozenset[str]) -> None:
        self._column, self._face, self._in_use = column, face, in_use

    def cash(self, *, is_financial: bool) -> Amount:
        column = self._column
        if (stated := column.value(tags.CASH)) is not None:
            return Amount(stated)
        if lines := list(_picked(self._face.assets, lambda line, _: bool(_CASH.match(line.label)))):
            return Amount(sum((each.value for each in lines), Decimal(0)), is_inline=True)
        wholes = set(column.values(tags.CASH_WITH_RESTRICTED))
        if not wholes and (plain := column.value(tags.PLAIN_CASH)) is not None and not self._face.assets:
            return Amount(plain)
        if not wholes:
            raise Lacking(NOT_REPORTED)
        parts = (column.value(tags.RESTRICTED_CASH_CURRENT), column.value(tags.RESTRICTED_CASH_NONCURRENT))
        restricted = column.value(tags.RESTRICTED_CASH) or sum(filter(None, parts))
        is_untold = not restricted and any(
            "restricted" in line.label.lower() for line in _leaves(self._face.assets) if line.value in wholes
        )
        # A bank's restricted cash is mostly its reserves, which its balance sheet counts as cash.
        if len(wholes) > 1 or is_untold or (restricted and is_financial):
            raise Lacking("it is given only together with restricted cash")
        return Amount(wholes.pop() - restricted)

    def securities(self) -> Amount:
        """Current and non-current. Long-term investments count only as far as they are said to be marketable."""
        column, later = self._column, self._column.value(tags.NONCURRENT_SECURITIES)
        if self._face.assets:
            lines = list(_picked(self._face.assets, _is_security))
            is_split = any(line.is_current_total for line in _all(self._face.assets))
            in_notes = later if is_split and all(each.is_current for each in lines) else None
            return Amount(sum((each.value for each in lines), in_notes or Decimal(0)), is_inline=True)
        soon = max(column.values(tags.CURRENT_SECURITIES), default=None)
        together, cash = column.value(tags.CASH_WITH_SECURITIES), column.value(tags.CASH)
        if together is not None and cash is not None and together >= cash:
            soon = together - cash
        elif soon and cash and all("Debt" in tag for tag in tags.CURRENT_SECURITIES if tag in column.rows):
            soon += self._current_equities(cash + soon)
        if soon is None and (column.first(tags.ASSETS) is None or self._in_use & {*tags.SIGNS_OF_SECURITIES}):
            raise Lacking("the securities are not tagged as a line of the balance sheet")
        return Amount((soon or Decimal(0)) + (later or 0))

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
        lines = list(_picked(self._face.claims, _is_debt))
        if not lines:
            borrows = any(map(tags.is_sign_of_debt, self._in_use))
            return Amount(debt_by_tags(self._column, may_borrow=borrows and not self._face.claims))
        shown = sum((each.value for each in lines), Decimal(0))
        is_split = any(line.is_current_total for line in _all(self._face.claims))
        # What is due within a year may lie among the accrued liabilities, so that only the notes give it.
        if (
            is_split
            and not any(each.is_current for each in lines)
            and not has_moved_to_long_term(self._column, shown)
        ):
            shown += debt_due_soon(self._column, shown)
        totals = self._column.values(tags.ALL_DEBT)
        if totals and all(total > shown and not is_near(total, shown, "0.15") for total in totals):
            raise Lacking("the balance sheet's lines of debt come to less than the total in the notes")
        return Amount(shown, is_inline=True)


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
    """By its label, or by its tag where the label only names a business. Leases on a line of their own are not."""
    label = re.sub(r"(?i)\([^)]*\)?|\b(see )?notes? \d+", "", line.label).strip()
    if _NOT_DEBT.search(label.partition(",")[0]):
        return False
    says_debt = _DEBT.search(label)
    if "lease" in label.lower() and not says_debt:
        return False
    return bool(says_debt or (_DEBT.search(words := _words(line.tag)) and not _NOT_DEBT.search(words)))
