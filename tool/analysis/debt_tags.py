"""Debt from its tags alone. They overlap, and companies use them loosely, so each amount needs a sum to prove it."""

from decimal import Decimal

from tool.analysis.lines import Column, is_near
from tool.analysis.periods import Lacking
from tool.sources.sec import tags

_UNCLEAR = "the parts of the debt cannot be told apart"
_ZERO = Decimal(0)


def debt_by_tags(column: Column, *, may_borrow: bool) -> Decimal:
    """`may_borrow` says that the company shows signs of debt, so that no tagged balance does not mean none."""
    later = column.value(tags.DEBT_DUE_LATER)
    kinds = set(filter(None, column.values(tags.KINDS_OF_DEBT)))
    if later is None and len(kinds) == 1 and not column.first(tags.LONG_TERM_DEBT, tags.ALL_DEBT):
        later = max(kinds)
    if later is None:
        total = _from_a_total(column, may_borrow=may_borrow)
    elif has_moved_to_long_term(column, later) and column.value(tags.PRINCIPAL_DUE_IN_A_YEAR) == 0:
        total = later
    else:
        total = later + debt_due_soon(column, later)
    wholes = column.values(tags.ALL_DEBT, tags.LONG_TERM_DEBT, tags.LONG_TERM_DEBT_IN_ALL)
    if (
        any(kind > total for kind in kinds)
        or any(whole > total and not is_near(whole, total, "0.06") for whole in wholes)
        or any(column.values(tags.BONDS_BESIDE_BORROWINGS))
    ):
        raise Lacking(_UNCLEAR)
    return total


def has_moved_to_long_term(column: Column, later: Decimal) -> bool:
    """Debt that is due soon counts as long-term where it will be refinanced. Then the long-term part is the whole."""
    if (
        column.first(tags.DEBT_DUE_SOON)
        or not column.value(tags.LONG_TERM_DEBT) == column.value(tags.DEBT_DUE_LATER) == later
    ):
        return False
    principal, maturing = column.value(tags.PRINCIPAL), column.value(tags.LONG_TERM_DEBT_DUE_SOON)
    return not (principal and maturing and abs(later + maturing - principal) < abs(later - principal))


def debt_due_soon(column: Column, later: Decimal) -> Decimal:
    """Short-term borrowing and the maturing part of long-term debt, either of which may hold the other."""
    if (stated := column.value(tags.DEBT_DUE_SOON)) is not None:
        return stated
    # These are sets, since one amount under two tags is one debt.
    parts = sum(set(column.values(tags.PARTS_OF_SHORT_TERM_DEBT)), _ZERO)
    kinds = sum(set(column.values(tags.KINDS_OF_DEBT_DUE_SOON)), _ZERO)
    maturing, stated_short = column.value(tags.LONG_TERM_DEBT_DUE_SOON), column.value(tags.SHORT_TERM_DEBT)
    short = stated_short or parts
    if kinds and kinds not in (maturing, short):
        if maturing or short:
            raise Lacking(_UNCLEAR)
        return kinds
    if not maturing or not short:
        return maturing or short
    for whole in column.values(tags.ALL_DEBT):
        for soon in (short + maturing, short):
            if is_near(later + soon, whole, "0.0005"):
                return soon
    if is_near(short, maturing, "0.002") or (
        stated_short and parts and is_near(short, maturing + parts, "0.02")
    ):
        return short
    if short < maturing or is_near(short, parts, "0.02"):
        return short + maturing
    raise Lacking(_UNCLEAR)


def _from_a_total(column: Column, *, may_borrow: bool) -> Decimal:
    long_term = column.value(tags.LONG_TERM_DEBT)
    if (whole := column.value(tags.ALL_DEBT)) is not None:
        return whole
    if long_term is None:
        soon = debt_due_soon(column, _ZERO)
        if may_borrow or column.first(tags.ASSETS) is None or any(column.values(tags.KINDS_OF_DEBT)):
            raise Lacking("its debt is not tagged as a line of the balance sheet")
        return soon
    soon = debt_due_soon(column, long_term)
    maturing = column.value(tags.LONG_TERM_DEBT_DUE_SOON, tags.DEBT_DUE_SOON, tags.KINDS_OF_DEBT_DUE_SOON)
    if not maturing:
        return long_term + soon
    if long_term - maturing in column.values(tags.KINDS_OF_DEBT) and soon == maturing:
        return long_term
    # Whether the total holds its maturing part is told by the principal, which is near one reading only.
    if principal := column.value(tags.PRINCIPAL):
        near, far = sorted((long_term, long_term + maturing), key=lambda each: abs(each - principal))
        if is_near(near, principal, "0.06") and abs(far - principal) > 2 * abs(near - principal):
            if near > long_term:
                return long_term + soon
            if column.first(tags.LONG_TERM_DEBT_DUE_SOON):
                return long_term + soon - maturing
    raise Lacking(_UNCLEAR)
