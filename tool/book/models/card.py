"""The files of swing rotation: a decision card, the state that it was written against, and the pending plan."""

from decimal import Decimal
from typing import Annotated, Literal

from tool.book.models.fields import Day, Flag, Model, Number, Parsed, Positive, Symbol
from tool.core.names import quoted

CardDepth = Literal["quick", "focused", "full"]
Sleeve = Literal["main", "scout"]
HOOKS = ("YES", "NO", "CONDITIONAL")


def parse_hook(text: str) -> str:
    """Another program's YAML writes YES as true."""
    word = {"TRUE": "YES", "FALSE": "NO"}.get(text.upper(), text.upper())
    if word not in HOOKS:
        raise ValueError(f"must be YES, NO or CONDITIONAL, not {quoted(text)}")
    return word


class Action(Model):
    """Without `shares`, a sale is of all that is held, and a purchase fills its sleeve."""

    side: Literal["buy", "sell"]
    symbol: Symbol
    sleeve: Sleeve
    date: Day
    shares: Positive | None = None
    why: str = ""


class NameNote(Model):
    hook: Annotated[str, Parsed(parse_hook, "YES, NO or CONDITIONAL")] | None = None
    condition: str = ""
    why: str = ""
    verdict: str = ""
    reasons: str = ""
    risk: str = ""
    watch: str = ""
    catalyst: str = ""


class Card(Model):
    """`card.yaml`."""

    advisor: str = ""
    depth: CardDepth = "quick"
    regime: str = ""
    market_context: str = ""
    names: dict[Symbol, NameNote] = {}
    cross_view: str = ""
    alignment: str = ""
    actions: list[Action] = []
    scenarios: str = ""
    risk_check: str = ""
    warnings: str = ""
    recheck: list[str] = []
    summary: str = ""

    @property
    def is_blank(self) -> bool:
        return not any(note.hook or note.why.strip() for note in self.names.values())


class Incoming(Model):
    amount: Number
    settles: Day


class SleeveAccount(Model):
    """`inputs/desk.yaml`: the account that the sleeves divide, as it stood, and what the card was asked."""

    account: str = ""
    # The first day on which a trade could be made.
    trade_day: Day
    value: Number | None = None
    settled: Number = Decimal(0)
    incoming: list[Incoming] = []
    cash_funds: Number = Decimal(0)
    # For written puts and short sales, if there are any.
    set_aside: Number | None = None
    # Why its cash cannot be relied on, or nothing.
    cash_doubt: str = ""
    shares: dict[Symbol, Number] = {}
    prices: dict[Symbol, Number] = {}
    splits: dict[Symbol, dict[Day, Positive]] = {}
    # Held, but a split puts the number of shares in doubt.
    uncounted: list[Symbol] = []
    main: Symbol | None = None
    scout: Symbol | None = None
    # What the pending plan sells out of, and the account still holds.
    leaving: dict[Symbol, Sleeve] = {}
    purchase_warnings: dict[Symbol, str] = {}
    # For a sale of all that is held.
    sale_warnings: dict[Symbol, list[str]] = {}
    roles: dict[Symbol, str] = {}
    # Set if a rename has changed a ticker of the policy's.
    tracklist: list[Symbol] | None = None
    names: list[Symbol] = []
    trade: Flag = False
    # What to supply. With any, the card steps down to scenarios.
    missing: list[str] = []

    @property
    def name(self) -> str:
        return self.account


class PendingPlan(Model):
    """`holdings/plan.yaml`. `scout`, `held` and the recent `splits` are as the account had them when it was made."""

    created: Day
    expires: Day
    account: str
    scout: Symbol | None = None
    held: dict[Symbol, Number] = {}
    splits: dict[Symbol, dict[Day, Positive]] = {}
    actions: list[Action] = []
