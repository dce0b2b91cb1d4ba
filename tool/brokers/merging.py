"""Adding drafts to an account's rows so that nothing is there twice."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from itertools import accumulate
from typing import Any

from tool.book.models.account import Count, Exchange, Trade, Transaction, Transfer
from tool.brokers.drafts import Draft, Entry, is_imported
from tool.brokers.matching import Span, adds_shares_for, content_of, matches, same_cash
from tool.brokers.upgrades import upgraded

# What the investor knows and a broker's export does not.
_KEPT_KEYS = (
    *("lot", "lots", "note", "order"),
    *("to_cover", "espp", "purchase_value", "offered", "offering_value"),
)


@dataclass
class Merged:
    added: int = 0
    already_there: int = 0


class Rows:
    """The account's rows in the order that the file will have them."""

    def __init__(self, rows: list[Transaction], raw: list[dict[str, Any]]) -> None:
        self.entries = [Entry(*each, index) for index, each in enumerate(zip(rows, raw, strict=True))]
        # Each typed row that a broker's replaced, with that broker's rows.
        self.replaced: list[tuple[Transaction, list[Draft]]] = []

    @property
    def rows(self) -> list[Transaction]:
        return [entry.row for entry in self.entries]

    @property
    def drafts(self) -> list[Draft]:
        """What is to be written."""
        return [entry.draft for entry in self.entries if entry.draft]

    def by_id(self) -> dict[str, Entry]:
        return {entry.row.id: entry for entry in self.entries if entry.row.id}

    def merge_imported(self, drafts: list[Draft], covers: Span) -> Merged:
        known = self.by_id()
        new = [draft for draft in drafts if draft.row.id not in known]
        for draft in drafts:
            stored = known.get(draft.row.id)
            if stored and (better := upgraded(stored.fields, draft)):
                stored.becomes(better)
        typed = [entry for entry in self.entries if not is_imported(entry.row)]
        taken: set[int] = set()
        kept = 0
        explained = [draft for draft in new if "word" not in draft.fields]
        for entry, fills in matches(typed, explained, covers):
            typed.remove(entry)
            if type(entry.row) in (Exchange, Transfer, Count):
                # The investor's version says more: a parent, a basis, the account it went to.
                kept += 1
            else:
                self._replace(entry, fills)
            taken.update(map(id, fills))
        for draft in new:
            if "word" in draft.fields and (same := same_cash(typed, draft.row)):
                # The investor has typed what the broker's unknown word was.
                typed.remove(same)
                taken.add(id(draft))
                kept += 1
        self.insert([draft for draft in new if id(draft) not in taken])
        return Merged(len(new) - len(taken), len(drafts) - len(new) + kept)

    def merge_typed(self, drafts: list[Draft]) -> Merged:
        """Rows of a plain CSV count as typed by hand, so they replace nothing."""
        existing = defaultdict[object, list[Entry]](list)
        for entry in self.entries:
            existing[content_of(entry.row)].append(entry)
        new = [draft for draft in drafts if not (same := existing[content_of(draft.row)]) or not same.pop()]
        imported = [entry for same in existing.values() for entry in same if is_imported(entry.row)]
        as_typed = [Entry.new(draft) for draft in new]
        brokers = [Draft(new[0].source, {}, entry.row) for entry in imported] if new else []
        matched = {entry for entry, _ in matches(as_typed, brokers, (date.min, date.max))}
        new = [entry.draft for entry in as_typed if entry.draft and entry not in matched]
        self.insert(new)
        return Merged(len(new), len(drafts) - len(new))

    def _replace(self, entry: Entry, fills: list[Draft]) -> None:
        self.replaced.append((entry.row, fills))
        kept = {key: value for key in _KEPT_KEYS if (value := entry.fields.get(key))}
        listed = fills[0].row
        if (
            type(entry.row) is Trade
            and entry.row.net_amount
            and listed.type == "vest"
            and not listed.net_amount
        ):
            # A broker lists a vest without its value.
            kept["price"] = round(entry.row.net_amount / entry.row.shares, 8)
        if fills[1:]:
            # The investor typed them as one trade, so they were one order.
            kept.setdefault("order", fills[0].row.id)
        first, *rest = (fill.changed(**kept) for fill in fills)
        entry.becomes(first)
        at = self.entries.index(entry) + 1
        self.entries[at:at] = map(Entry.new, rest)

    def overwrite(self, old: Sequence[Transaction], drafts: list[Draft]) -> list[Draft]:
        """Put drafts in the places of those rows, and return the rest. A row left over counts no shares."""
        entries = [entry for entry in self.entries if any(entry.row is row for row in old)]
        for number, entry in enumerate(entries):
            entry.becomes(
                drafts[number] if number < len(drafts) else drafts[0].changed(shares="0", basis="0")
            )
        return drafts[len(entries) :]

    def insert(self, drafts: list[Draft]) -> None:
        """Each goes after the last row that is not dated later."""
        earliest_from = list(accumulate((entry.row.date for entry in reversed(self.entries)), min))[::-1]
        placed = [(index, 1, entry) for index, entry in enumerate(self.entries)]
        for draft in sorted(drafts, key=lambda draft: draft.row.date):
            placed.append((bisect_right(earliest_from, draft.row.date), 0, Entry.new(draft)))
        self.entries = [entry for *_, entry in sorted(placed, key=lambda each: each[:2])]

    def put_purchases_first(self, sale: Entry) -> bool:
        """For a day whose order the export does not tell. Only new rows move. False if there are none to."""
        at = self.entries.index(sale)
        new = (entry for entry in self.entries[at + 1 :] if entry.origin is None)
        later = [entry for entry in new if adds_shares_for(sale.row, entry.row)]
        self.entries[at:] = later + [entry for entry in self.entries[at:] if entry not in later]
        return bool(later)
