"""The open decision card, as its rules read it."""

from collections.abc import Iterator
from functools import cached_property

from tool.book import runs
from tool.book.faults import Fault, Keys
from tool.book.models.card import Card, SleeveAccount
from tool.book.models.policy import Policy
from tool.facts.citable import Citable
from tool.facts.citations import cited_ids
from tool.facts.conditions import decisive_figures, usable_condition
from tool.facts.model import Fact
from tool.swing.constitution import Objection, objections


def prose_of(card: Card) -> Iterator[tuple[Keys, str]]:
    yield from (
        ((key,), text) for key, text in card if isinstance(text, str) and key not in ("advisor", "depth")
    )
    for symbol, note in card.names.items():
        yield from ((("names", symbol, key), text) for key, text in note if key not in ("hook", "condition"))
    yield from ((("actions", index, "why"), action.why) for index, action in enumerate(card.actions))


class OpenCard:
    def __init__(
        self, run: runs.Run, card: Card, account: SleeveAccount, policy: Policy, citable: Citable
    ) -> None:
        self.run, self.card, self.account, self.policy, self.citable = run, card, account, policy, citable

    @property
    def prose(self) -> Iterator[tuple[Keys, str]]:
        return prose_of(self.card)

    def fault(self, message: str, *keys: str | int) -> Fault:
        return Fault(self.run.path(runs.CARD), message, keys)

    def cited(self, text: str) -> list[Fact]:
        """Those that have a value or a text."""
        return [fact for fact in map(self.citable, cited_ids(text)) if fact and not fact.missing]

    def is_met(self, condition: str) -> bool | None:
        test = usable_condition(condition)
        if test is None:
            return None
        return test.evaluate(decisive_figures(filter(None, map(self.citable, test.facts))))

    @cached_property
    def _objections(self) -> list[Objection]:
        return list(objections(self.card.actions, self.account, self.policy, self.citable))

    def objections(self, rule: str) -> Iterator[Fault]:
        for each in self._objections:
            if each.rule == rule:
                given = getattr(self.card.actions[each.place], each.key) is not None
                yield self.fault(each.message, "actions", each.place, each.key if given else "symbol")


def open_card(run: runs.Run, citable: Citable) -> OpenCard | None:
    card = run.book.document(run.path(runs.CARD), Card).value
    account = run.book.document(run.path(runs.SLEEVE_ACCOUNT), SleeveAccount).value
    policy = run.book.document(run.path(runs.POLICY), Policy).value
    return OpenCard(run, card, account, policy, citable) if card and account and policy else None
