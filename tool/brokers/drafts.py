"""A row that an import is about to write: checked, and known again by its id."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from fractions import Fraction
from functools import cache
from typing import Annotated, Any

from pydantic import Field, TypeAdapter, ValidationError

from tool.book.models.account import Account, Transaction
from tool.book.schema_faults import schema_faults
from tool.brokers.securities import masked
from tool.brokers.statement import Activity, NotUnderstood, Source
from tool.core import clock
from tool.core.figures import plain
from tool.core.text import one_line

NO_LINE = Source(1, "")
_IMPORTED_ID = re.compile("b[0-9a-f]{12}")


@dataclass
class Draft:
    """A row to be written. `identity` is what makes it the same row in another download, in any format."""

    source: Source
    fields: dict[str, Any]
    row: Transaction
    identity: str = ""
    # The fields that release 0.1.0 stored for this row. See `upgrades.py`.
    was: dict[str, Any] | None = None

    def succeeding(self, old: "Draft") -> "Draft":
        return Draft(self.source, self.fields, self.row, old.identity, old.fields)

    def changed(self, **fields: object) -> "Draft":
        changed = self.fields | as_text(fields)
        return Draft(self.source, changed, _checked(self.source, changed), self.identity, self.was)


@dataclass(eq=False)
class Entry:
    """A row of the account. `origin` is its place in the file, and `draft` is set if it is to be written."""

    row: Transaction
    fields: dict[str, Any]
    origin: int | None = None
    draft: Draft | None = None

    @classmethod
    def new(cls, draft: Draft) -> "Entry":
        return cls(draft.row, draft.fields, draft=draft)

    @property
    def source(self) -> Source:
        return self.draft.source if self.draft else NO_LINE

    def becomes(self, draft: Draft) -> None:
        self.row, self.draft, self.fields = draft.row, draft, draft.fields


def draft(
    source: Source, day: date, type: str, *, same_if: tuple[object, ...] | None = None, **values: object
) -> Draft:
    fields = as_text({"date": day, "type": type, **values})
    parts = same_if or (type, fields.get("symbol"), fields.get("shares"), fields.get("amount"))
    return Draft(source, fields, _checked(source, fields), repr((str(day), *map(_text, parts))))


def draft_from(activity: Activity, type: str, **values: Any) -> Draft:
    return draft(activity.source, activity.date, type, **values)


def typed_draft(source: Source, fields: dict[str, Any]) -> Draft:
    return Draft(source, fields, _checked(source, fields))


def is_imported(row: Transaction) -> bool:
    return bool(_IMPORTED_ID.fullmatch(row.id))


def with_ids(drafts: list[Draft]) -> list[Draft]:
    """Two identical fills are the first and the second of their kind, in every download that has them."""
    seen: Counter[str] = Counter()
    for each in drafts:
        seen[each.identity] += 1
        each.fields["id"] = (
            "b" + hashlib.sha256(f"{each.identity}{seen[each.identity]}".encode()).hexdigest()[:12]
        )
        each.row = each.row.model_copy(update={"id": each.fields["id"]})
    return drafts


def refuse_if_late(drafts: Iterable[Draft]) -> None:
    today = clock.today()
    if late := next((each for each in drafts if each.row.date > today), None):
        raise NotUnderstood(late.source, f"this is dated {late.row.date}, which is after today")


def note_from(description: str) -> str:
    return masked(one_line(description))[:60].strip()


def _text(value: object) -> Any:
    if isinstance(value, Decimal):
        return plain(value)
    if isinstance(value, Fraction):
        return f"{value.numerator}:{value.denominator}"
    return value.isoformat() if isinstance(value, date) else value


def as_text(values: dict[str, object]) -> dict[str, Any]:
    return {key: _text(value) for key, value in values.items() if value is not None}


@cache
def _adapter() -> TypeAdapter[Transaction]:
    return TypeAdapter(Annotated[Transaction, Field(discriminator="type")])


def _checked(source: Source, fields: dict[str, Any]) -> Transaction:
    try:
        return _adapter().validate_python(fields)
    except ValidationError:
        pass
    try:
        Account.model_validate({"kind": "taxable", "transactions": [fields]})
    except ValidationError as error:
        raise NotUnderstood(
            source, "; ".join(fault.message for fault in schema_faults("", Account, error))
        ) from None
    raise AssertionError(fields)
