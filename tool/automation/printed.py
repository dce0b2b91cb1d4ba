"""What `tool` printed for the agent while it answered a question, so that its figures can be held against that."""

import json
from collections.abc import Iterator
from contextlib import suppress
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple

from tool.core.figures import json_value
from tool.facts import prose
from tool.facts.citations import citations
from tool.facts.model import Fact
from tool.facts.qualifiers import Qualifiers

# What the commands call a fact, where that is not a word of its name.
_KEYS = {"close": "price", "weight": "direct", "made": "gain", "cash": "total"}
_SIGNED = ("gain", "gain_pct", "ahead")


class Printed(NamedTuple):
    command: str
    value: Decimal
    # Known only for a figure inside a text.
    kind: str | None
    # Its key in the JSON, or in a text the fact that is cited for it.
    key: str
    # The texts of the records that hold it, such as a symbol.
    about: frozenset[str]

    def is_written_as(self, figure: prose.Figure, claim: Qualifiers) -> bool:
        # Only of these does the sign tell a rise from a fall: a tax of -50 saves $50.
        if self.key in _SIGNED and self.value * claim.direction < 0:
            return False
        step = figure.step
        if claim.is_rounded and figure.size:
            step = max(step, Decimal(1).scaleb(int(figure.size.normalize().as_tuple().exponent)))
        return self.kind in (None, prose.BARE, figure.kind) and abs(abs(self.value) - figure.size) * 2 <= step

    def measures(self, fact: Fact) -> bool:
        """Whether it is that fact's measure, of that symbol, as it may be on a later day."""
        words = fact.id.partition("/")[2].split("_")
        keys = {*words, *(_KEYS[word] for word in words if word in _KEYS)}
        is_of_it = fact.subject in self.about or not fact.subject.isupper()
        return self.key == fact.id or (
            is_of_it and "/" not in self.key and not keys.isdisjoint(self.key.split("_"))
        )


def record(log: Path, command: str, output: object) -> None:
    """An agent's sandbox may forbid it. Its figures are then marked as unverified."""
    with suppress(OSError), log.open("a", encoding="utf-8") as file:
        file.write(json.dumps([command, output], default=json_value) + "\n")


def read_printed(log: Path) -> list[Printed]:
    found: list[Printed] = []
    for line in log.read_text(encoding="utf-8", errors="replace").splitlines():
        # Commands that ran at once may have garbled a line.
        with suppress(ValueError):
            command, output = json.loads(line, parse_float=Decimal, parse_int=Decimal)
            found += _figures(command, output, "", frozenset())
    return found


def _figures(command: str, value: object, key: str, about: frozenset[str]) -> Iterator[Printed]:
    if isinstance(value, Decimal):
        yield Printed(command, value, None, key, about)
    elif isinstance(value, str):
        text, cited = prose.masked(value), {start: id for id, start in citations(value)}
        for each in prose.numbers(text, 0, len(text)):
            # As in the sheet of a later triage: "$100.00 [ACME/close]".
            yield Printed(command, each.size, each.kind, cited.get(each.end + len(" ["), key), about)
    elif isinstance(value, list):
        for item in value:
            yield from _figures(command, item, key, about)
    elif isinstance(value, dict):
        about |= {each for each in value.values() if isinstance(each, str)}
        for name, item in value.items():
            yield from _figures(command, item, name, about)
