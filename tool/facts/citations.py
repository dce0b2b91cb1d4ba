"""Citations in prose: `[NVDA/close]`, several ids in one pair of brackets, or `[own]`."""

import re
from functools import lru_cache
from typing import NamedTuple

OWN = "own"
# Quarters back, then a review. A report escapes the tilde.
_EARLIER = r"(?:\\?~\d{1,3})?(?:@[\w-]{1,40})?"
# The name starts in lower case or is a hypothesis, so that [P/E] and [N/A] are not citations.
_ID = rf"(?:[\^\w][\w.=&-]{{0,63}}/(?:[a-z0-9][\w-]{{1,80}}|[A-Z]++[a-z0-9_][\w-]{{0,80}}+){_EARLIER}|{OWN})"
CITATION = re.compile(rf"\[ *(`?{_ID}`?(?:(?:[,;] *| +)`?{_ID}`?)*) *\](?!\((?:https?:|[./#]))")
# What follows `EVIDENCE:` in an observation.
EVIDENCE = re.compile(r"\[?([\w/-]+)\]?,? +((?i:supports|contradicts))\b")
_ONE_ID = re.compile(r"[^,;`\s]+")


class Citation(NamedTuple):
    id: str
    start: int


@lru_cache(maxsize=4096)
def citations(text: str) -> tuple[Citation, ...]:
    """Kept, since several rules ask about each reason."""
    groups = CITATION.finditer(text)
    return tuple(
        Citation(each[0].replace("\\", ""), each.start())
        for group in groups
        for each in _ONE_ID.finditer(text, *group.span(1))
    )


def cited_ids(text: str) -> list[str]:
    """In the order of first mention."""
    return list(dict.fromkeys(each.id for each in citations(text) if each.id != OWN))
