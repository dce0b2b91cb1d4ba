"""Citations in prose: `[NVDA/close]`, several ids in one pair of brackets, or `[own]`."""

import re
from collections.abc import Iterator
from typing import NamedTuple

OWN = "own"
# The name starts in lower case or is a hypothesis, so that [P/E] and [N/A] are not citations.
_ID = rf"(?:[\^\w][\w.=&-]{{0,63}}/(?:[a-z0-9][\w-]{{1,80}}|[A-Z]++[a-z0-9_][\w-]{{0,80}}+)(?:@[\w-]{{1,40}})?|{OWN})"
CITATION = re.compile(rf"\[ *(`?{_ID}`?(?:(?:[,;] *| +)`?{_ID}`?)*) *\](?!\((?:https?:|[./#]))")


class Citation(NamedTuple):
    id: str
    start: int


def citations(text: str) -> Iterator[Citation]:
    for group in CITATION.finditer(text):
        for each in re.finditer(r"[^,;`\s]+", group[1]):
            yield Citation(each[0], group.start(1) + each.start())


def cited_ids(text: str) -> list[str]:
    """In the order of first mention."""
    return list(dict.fromkeys(each.id for each in citations(text) if each.id != OWN))
