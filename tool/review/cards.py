"""A decision card: how deep it goes, and what it lacks."""

from collections.abc import Iterable

from tool.book.models.card import Card, SleeveAccount
from tool.core.figures import quantity

OF_A_NAME = {
    "quick": ("hook", "why"),
    "focused": ("hook", "why", "verdict", "reasons", "risk", "watch"),
    "full": ("hook", "why", "verdict"),
}
_OF_A_FULL_CARD = ("regime", "market_context", "cross_view", "alignment", "warnings", "recheck", "summary")


def decides_trades(card: Card, account: SleeveAccount) -> bool:
    """Whether its actions, even none, take the place of the pending plan."""
    return bool(card.depth == "full" or account.trade or card.actions)


def trade_warnings(account: SleeveAccount, bought: Iterable[str], sold: Iterable[str]) -> list[str]:
    return [
        *(
            account.purchase_warnings[each]
            for each in dict.fromkeys(bought)
            if each in account.purchase_warnings
        ),
        *(
            f"If all {quantity(account.shares[each])} {each} are sold: {' '.join(account.sale_warnings[each])}"
            for each in dict.fromkeys(sold)
            if each in account.sale_warnings
        ),
    ]


def wanted_keys(card: Card, account: SleeveAccount) -> list[str]:
    keys = list(_OF_A_FULL_CARD) if card.depth == "full" else []
    if decides_trades(card, account):
        keys.append("risk_check")
    if account.missing:
        keys.append("scenarios")
    return keys


def blanks(card: Card, account: SleeveAccount) -> list[str]:
    """What its depth calls for and it lacks."""
    return [
        *(
            f"names.{symbol}.{key}"
            for symbol in account.names
            for key in OF_A_NAME[card.depth]
            if symbol not in card.names or not str(getattr(card.names[symbol], key) or "").strip()
        ),
        *(f"actions.{number}.why" for number, action in enumerate(card.actions, 1) if not action.why.strip()),
        *(key for key in wanted_keys(card, account) if not str(getattr(card, key) or "").strip()),
    ]
