"""A decision card: how deep it goes, what it lacks, and the page that it becomes."""

from collections.abc import Iterable

from tool.book.models.card import Card, SleeveAccount
from tool.core.figures import quantity
from tool.lint.cards import prose_of
from tool.report.build import shared_context
from tool.report.markdown import render
from tool.scoring.review import Review
from tool.swing.funding import Funding, in_order
from tool.swing.sleeves import priced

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


def render_card(review: Review, card: Card, account: SleeveAccount) -> str:
    funding, rows = Funding(account, review.policy.sleeves), []
    for _, action in in_order(card.actions):
        is_priced = action.symbol in account.prices and account.value is not None
        if is_priced:
            funding.make(action)
        left = funding.settled(action.date) if is_priced and not account.cash_doubt else None
        rows.append({**priced(action, account)._asdict(), "why": action.why, "settled_after": left})
    bought, sold = ([each.symbol for each in card.actions if each.side == side] for side in ("buy", "sell"))
    # A YES invites a purchase even on a card that lists none.
    bought += [symbol for symbol, note in card.names.items() if note.hook != "NO"]
    return render(
        "card.md",
        **shared_context(review),
        card=card,
        account=account,
        trades=rows,
        decides_trades=decides_trades(card, account),
        trade_warnings=trade_warnings(account, bought, sold),
        text="\n\n".join(text for _, text in prose_of(card)),
    )
