"""What a broker's row of an option says, whatever its format."""

import re
from decimal import Decimal
from typing import Any

from tool.brokers.statement import Action, Activity
from tool.core.contracts import find_contract
from tool.core.figures import cents

_CANCELS = re.compile(r"cancel|correct|\(ca\.\)")
_ENDINGS = {
    "expired": r"expir|\boexp\b",
    "assigned": r"assign|\boasgn\b",
    "exercised": r"exercis|\boexcs\b",
}
_OPENS = re.compile(r"to[ _]?open|\bopening\b|\b[bs]to\b|sel?l ?short|sold short|short sale")
_CLOSES = re.compile(r"to[ _]?close|\bclosing\b|\b[bs]tc\b|to ?cover|short cover")
_PRICED = (Action.BUY, Action.SELL, Action.SHORT_SALE)


def option_fields(activity: Activity) -> tuple[str, dict[str, Any]] | None:
    """The row's type and keys. None if its contract, or what happened to it, cannot be read."""
    texts = (activity.security, activity.description, activity.word)
    contract = next(filter(None, map(find_contract, texts)), None)
    kind = _type_of(activity)
    if not contract or not kind:
        return None
    return kind, {
        "contract": str(contract),
        "contracts": abs(activity.shares) if activity.shares else None,
        "price": abs(activity.price) if activity.price and kind not in _ENDINGS else None,
        "amount": cents(activity.amount or Decimal(0)),
    }


def _type_of(activity: Activity) -> str | None:
    # Fidelity goes on to name the company, whose name could be any word.
    word, amount = re.split(r" (?:call|put) \(", activity.word.lower())[0], activity.amount or 0
    if _CANCELS.search(word) or activity.meant not in (None, Action.OPTION, Action.UNKNOWN, *_PRICED):
        return None
    opens, closes = _OPENS.search(word), _CLOSES.search(word)
    # Some brokers list an ending as a trade for nothing, and name it only in the description.
    told = word if amount or activity.price else f"{word} {activity.description.lower()}"
    for words in (word, told):
        if not opens and (
            ending := next((each for each in _ENDINGS if re.search(_ENDINGS[each], words)), None)
        ):
            # Cash beyond a fee is a settlement, or the shares' price on the option's own row.
            return ending if -50 <= amount <= 0 else None
    if not activity.shares or not amount:
        return None
    side = "buy" if activity.shares > 0 else "sell"
    # Only fees above a sale's proceeds turn its sign.
    if amount > 0 if side == "buy" else amount < 0 and (opens or amount < -(activity.fees or 0)):
        return None
    return f"{side}_to_open" if opens else f"{side}_to_close" if closes else f"{side}_option"
