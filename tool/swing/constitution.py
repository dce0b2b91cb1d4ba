"""What a set of trades may not do. A card's rules and `sleeve plan` both ask here."""

from collections.abc import Iterator, Sequence
from datetime import date
from typing import NamedTuple

from tool.book.models.card import Action, SleeveAccount
from tool.book.models.policy import Policy
from tool.core.calendar import is_trading_day
from tool.core.figures import money, percent, quantity
from tool.facts import triggers
from tool.facts.model import FactOf
from tool.ledger.lots import ZERO
from tool.swing.funding import Funding, in_order


class Objection(NamedTuple):
    rule: str
    # The action's place in the list, and the key at fault.
    place: int
    key: str
    message: str


def objections(
    actions: Sequence[Action], account: SleeveAccount, policy: Policy, fact: FactOf
) -> Iterator[Objection]:
    funding, buyers = Funding(account, policy.sleeves), dict[str, str]()
    for index, action in in_order(actions):
        symbol, is_buy = action.symbol, action.side == "buy"
        if action.date < account.trade_day or not is_trading_day(action.date):
            message = f"no trade can be made then; the first day is {account.trade_day}"
            yield Objection("bad-card", index, "date", message)
        if is_buy:
            yield from _of_the_name(index, action, account, policy, fact)
            if buyers.setdefault(action.sleeve, symbol) != symbol:
                message = f"{buyers[action.sleeve]} is bought for the {action.sleeve} sleeve too"
                yield Objection("beyond-sleeves", index, "symbol", message)
        if symbol not in account.prices or account.value is None:
            continue
        if not is_buy and funding.shares_of(action) > funding.shares.get(symbol, 0):
            held = quantity(funding.shares.get(symbol, ZERO))
            yield Objection("bad-card", index, "shares", f"{account.name} holds {held} {symbol}")
        funding.make(action)
        if is_buy:
            yield from _of_the_money(index, action, funding, actions)


def why_not_main(symbol: str, account: SleeveAccount, fact: FactOf) -> Iterator[str]:
    if (role := account.roles.get(symbol)) in ("scout", "watch"):
        yield f"its role is {role}"
    label = fact(f"{symbol}/timeframe")
    if label is None or label.text == "unclear":
        yield "its timeframe is unclear"
    for gate in filter(None, (fact(f"{symbol}/gate_{number}") for number in range(1, 6))):
        if not triggers.holds(gate):
            yield f"{gate.id} {'has ' + gate.text if gate.text else 'is not known to pass: ' + str(gate.missing)}"


def _of_the_name(
    index: int, action: Action, account: SleeveAccount, policy: Policy, fact: FactOf
) -> Iterator[Objection]:
    symbol, tracklist = action.symbol, account.tracklist or policy.tracklist
    if symbol not in tracklist or (account.roles.get(symbol) == "watch" and action.sleeve == "scout"):
        why = "its role is watch" if symbol in tracklist else "it is not on the tracklist"
        yield Objection("beyond-sleeves", index, "symbol", f"{symbol} may fill no sleeve: {why}")
    elif action.sleeve == "main" and (reasons := "; ".join(why_not_main(symbol, account, fact))):
        message = f"{symbol} may not enter the main sleeve: {reasons}"
        yield Objection("unready-entry", index, "symbol", message)
    doubt = account.cash_doubt or ("" if symbol in account.prices else f"{symbol} has no fresh price")
    if doubt and action.shares is not None:
        yield Objection("blind-buy", index, "shares", f"{doubt}, so give no number of shares")


def _of_the_money(
    index: int, action: Action, funding: Funding, actions: Sequence[Action]
) -> Iterator[Objection]:
    account, sleeve, symbol = funding.account, action.sleeve, action.symbol
    incumbent = account.main if sleeve == "main" else account.scout
    # The old main name may stay on as the only scout, and the old scout may move up.
    can_scout = (
        sleeve == "main" and funding.whole_worth(incumbent) <= funding.size_of("scout") + funding.least
    )
    scouts = [
        *([account.scout] if funding.whole_worth(account.scout) > funding.least else []),
        *(each.symbol for each in actions if (each.side, each.sleeve) == ("buy", "scout")),
    ]
    rival = next((each for each in scouts if each not in (symbol, incumbent)), None)
    stays = incumbent != symbol and funding.whole_worth(incumbent) > funding.least
    moves_up = any((each.side, each.symbol, each.sleeve) == ("buy", incumbent, "main") for each in actions)
    if funding.room(symbol, sleeve) < 0:
        share = percent(funding.worth(symbol) / funding.value)
        size = percent(funding.size_of(sleeve) / funding.value)
        message = f"{symbol} would be {share} of {account.name}, and the {sleeve} sleeve is {size}"
        yield Objection("beyond-sleeves", index, "shares", message)
    elif stays and can_scout and rival:
        message = (
            f"what is left of {incumbent} would be a second scout beside {rival}; sell one of them first"
        )
        yield Objection("beyond-sleeves", index, "sleeve", message)
    elif stays and not can_scout and not (moves_up and sleeve == "scout"):
        message = f"{incumbent} is still in the {sleeve} sleeve; sell it first"
        yield Objection("beyond-sleeves", index, "sleeve", message)
    elif funding.free(action.date) < 0 and not (
        account.cash_doubt and action.shares is None and funding.free(date.max) < 0
    ):
        yield _of_the_cash(index, action, funding)


def _of_the_cash(index: int, action: Action, funding: Funding) -> Objection:
    short = money(-funding.free(action.date))
    when = funding.paid_on()
    if when is None:
        kept = "the cash sleeve"
        if funding.pledged_beyond_sleeve:
            kept = "what is set aside for written puts and short sales"
        return Objection("beyond-sleeves", index, "shares", f"this would take {short} from {kept}")
    message = f"on {action.date}, settled cash beyond the cash sleeve is {short} short; the proceeds settle on {when}"
    return Objection("unsettled-money", index, "date", message)
