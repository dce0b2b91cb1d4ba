"""Citations in prose: `[NVDA/close]`, several ids in one pair of brackets, `[= a formula]`, or `[own]`."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

OWN = "own"
# Quarters back, then a review. A report escapes the tilde.
_EARLIER = r"(?:\\?~\d{1,3})?(?:@[\w-]{1,40})?"
# The name starts in lower case or is a hypothesis, so that [P/E] and [N/A] are not citations.
_FACT = rf"[\^\w][\w.=&-]{{0,63}}/(?:[a-z0-9][\w-]{{1,80}}|[A-Z]++[a-z0-9_][\w-]{{0,80}}+){_EARLIER}"
_ID = rf"(?:{_FACT}|{OWN})"
CITATION = re.compile(
    rf"\[ *(=[^\[\]]{{1,2000}}+|`?{_ID}`?(?:(?:[,;] *| +)`?{_ID}`?)*) *\](?!\((?:https?:|[./#]))"
)
# Within a formula, where 365/90 is a division without its spaces.
FACT_ID = re.compile(rf"(?<![^\s(=`\N{{MINUS SIGN}}-])(?![\d.]+/){_FACT}(?![^\s)`])")
# What follows `EVIDENCE:` in an observation.
EVIDENCE = re.compile(r"\[?([\w/-]+)\]?,? +((?i:supports|contradicts))\b")
_ONE_ID = re.compile(r"[^,;`\s]+")


class Citation(NamedTuple):
    id: str
    start: int


def is_formula(id: str) -> bool:
    return id.startswith("=")


def _plain(id: str) -> str:
    return id.replace("\\~", "~")


@lru_cache(maxsize=4096)
def citations(text: str) -> tuple[Citation, ...]:
    """A formula is one citation, whose id is its text on one line. Kept, since several rules ask about each reason."""
    found = []
    for group in CITATION.finditer(text):
        if is_formula(group[1]):
            found.append(Citation(" ".join(["=", *_plain(group[1][1:]).split()]), group.start(1)))
        else:
            found += [
                Citation(_plain(each[0]), each.start()) for each in _ONE_ID.finditer(text, *group.span(1))
            ]
    return tuple(found)


def mentions(text: str) -> Iterator[Citation]:
    """Each place where a fact is cited, within a formula or not."""
    for each in citations(text):
        if is_formula(each.id):
            operands = FACT_ID.finditer(text, each.start, text.index("]", each.start))
            yield from (Citation(_plain(operand[0]), operand.start()) for operand in operands)
        elif each.id != OWN:
            yield each


def cited_ids(text: str) -> list[str]:
    """The facts, with those in formulas, in the order of first mention."""
    return list(dict.fromkeys(each.id for each in mentions(text)))


def dated(text: str, when: str) -> str:
    """With each citation naming its run, so that it stays true when quoted in a later one."""
    for id, start in reversed(list(mentions(text))):
        if "@" not in id:
            end = start + len(id if text.startswith(id, start) else id.replace("~", "\\~"))
            text = f"{text[:end]}@{when}{text[end:]}"
    return text
