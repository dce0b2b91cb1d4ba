"""Importing an export again completes the rows that release 0.1.0 stored from it.

A draft with a stored row's id upgrades it in three ways, and what the investor typed on the row always stays:

- It has keys that 0.1.0 did not know. They are added.
- The stored row holds only the cash of an option, a bond or another asset. It takes the draft's type and keys.
- It was made by `new.succeeding(old)`, where `old` is the draft that 0.1.0 made. This also gives it that row's id.

A row kept under an unknown word is upgraded too, by an export that says what it is.
"""

from typing import Any

from tool.brokers.drafts import Draft, typed_draft
from tool.brokers.statement import NotUnderstood

_CASH_ONLY = ("option", "bond", "other_asset")
# Where a stored row lacks one of these, its format did not give it or the investor deleted it.
_FIRST_KEYS = frozenset(
    """date id note type amount symbol kind refund shares price fees order lot lots reinvested ratio added to
    new_shares basis_share basis acquired held_since""".split()  # noqa: SIM905
)


def upgraded(stored: dict[str, Any], new: Draft) -> Draft | None:
    """None if the stored row stays as it is."""
    if "word" in new.fields:
        return None
    was = new.was or {}
    if stored["type"] == "adjustment" and "word" in stored:
        was = {"type": "adjustment", "word": stored["word"]}
    is_same_type = stored["type"] == new.fields["type"]
    if stored["type"] == was.get("type") or (stored["type"] in _CASH_ONLY and _says_more(new, stored)):
        kept = {key: value for key, value in stored.items() if key != "type" and value != was.get(key)}
        fields = new.fields | kept
    elif is_same_type:
        fields = stored | {key: new.fields[key] for key in new.fields if key not in _FIRST_KEYS} | stored
    else:
        return None
    if fields == stored:
        return None
    try:
        return typed_draft(new.source, fields)
    except NotUnderstood:
        # The investor's keys do not fit the new row, and theirs is the last word.
        return None


def _says_more(new: Draft, stored: dict[str, Any]) -> bool:
    return new.fields["type"] not in _CASH_ONLY or bool(new.fields.keys() - stored.keys() - {"note"})
