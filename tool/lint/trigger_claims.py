"""Where prose says that a trigger has fired or a gate passed, and which facts it means.

A claim is known by its grammar, not by a word: "the stop has fired" is one, and "sell on a fired stop" is none.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tool.core.patterns import lazy_pattern
from tool.facts import prose, triggers
from tool.facts.citations import citations
from tool.facts.meaning.clauses import Clause, clause_at
from tool.facts.model import Fact
from tool.facts.prose import MARK
from tool.lint.passages import Passage

_KIND = "|".join(triggers.KINDS[1:])
_SYMBOL = r"(?-i:[A-Z][A-Z0-9]*(?:[.-][A-Z])?)"
_OWNS = r"['\u2019]s"
_THING = r"(?:triggers?|stop[ -]loss|stops?|gates?)"
_KINDS = rf"(?:{_KIND})(?:(?:,|,? and|,? or)\s(?:{_KIND}))*"
_NOUN = rf"(?:{_KINDS}(?:\s(?:exit|{_THING}))?|(?:thesis\s)?{_THING})"
_VERB = r"(?P<verb>fired|triggered|tripped|passed|passes|hit|breached|activated)\b"
_HELPERS = (
    r"(?P<helpers>(?:\s+(?:has|have|had|is|are|was|were|been|got"
    r"|just|already|now|also|both|all|finally|indeed|clearly))*)"
)
_WHICH = rf"(?:\s(?:of|on|for)\s{_SYMBOL}\b)?(?:\s(?:at|of)\s\$[\d,.]*\d)?(?:\s*{MARK}+)?"
_FORMS = (
    # The stop has fired.
    rf"(?i)\b(?P<noun>{_NOUN}){_WHICH}{_HELPERS}\s+{_VERB}",
    # It has tripped its stop.
    rf"(?i)\b(?:it|{_SYMBOL}|(?=ha(?:s|ve)\b)\w+){_HELPERS}\s+{_VERB}\s(?:its|the|their|both)\s(?P<noun>{_NOUN})\b(?!-|\s(?:level|price|zone|area))",
    # It fired [OLD/emergency_1].
    rf"(?i)(?:^|(?<=[.:;])|\b(?:it|they|both|which|{_SYMBOL}|(?=ha(?:s|ve)\b)\w+))(?P<noun>){_HELPERS}\s*\b"
    rf"(?!hit|breached){_VERB}(?=\s*{MARK})",
)
_ANY_VERB = lazy_pattern(_VERB, re.IGNORECASE)
# "It is hit" tells of now, but "it is hit at $90" tells how it works.
_NOTHING_MORE = rf"(?i)(?:[\s.!*_\"{MARK}]|\b(?:now|today|already|too|again)\b)*"
# In "the trigger above the stop has fired", the stop is not the subject.
_ASIDE = r"(?i)\b(?:above|below|under|near|of|than|to|from|unlike|besides)\s+(?:\S+\s+)?$"
_OTHERS = rf"(?i)\b(?:incumbent|main name|scout|holding|position)\b|\w{_OWNS}\b"


class Claim(NamedTuple):
    span: tuple[int, int]
    # For it to be true, at least one fact of each group must hold.
    groups: list[list[Fact]]


def claims(passage: Passage) -> list[Claim]:
    if not _ANY_VERB.search(passage.text):
        return []
    text, found = prose.masked(passage.text), dict[tuple[int, int], Claim]()
    for match in (match for form in _FORMS for match in re.finditer(form, text)):
        start = match.end() - len(match[0].lstrip())
        clause, span = clause_at(text, start, match.end()), match.span("verb")
        if span not in found:
            is_claim = (
                clause.is_stated and not re.search(_ASIDE, clause.head) and _is_of_now(match, clause, passage)
            )
            found[span] = Claim(span, list(_meant(match, clause, passage)) if is_claim else [])
    return [claim for _, claim in sorted(found.items()) if claim.groups]


def _is_of_now(match: re.Match[str], clause: Clause, passage: Passage) -> bool:
    helpers = set(match["helpers"].lower().split())
    cited = passage.text[match.start() : match.end() + len(clause.tail)]
    # With an earlier run's fact cited, a claim about then can be checked.
    if "@" not in cited and ("had" in helpers or clause.is_of_another_time):
        return False
    if clause.is_answered_no:
        return False
    # "Case A: the stop has fired" is supposed.
    if passage.keys == ("scenarios",) and re.search(r":|->|\u2192", clause.before + clause.after):
        return False
    if helpers & {"has", "have", "was", "were"}:
        return True
    # These keys list what may happen, often with no "if".
    if passage.keys[-1:] in (("watch",), ("scenarios",)):
        return False
    if helpers & {"is", "are"}:
        return bool(re.fullmatch(_NOTHING_MORE, clause.tail))
    # With no helper it may be a noun or an adjective: "a stop hit", "any trigger fired overnight".
    is_noun = match["verb"].lower() == "hit" and match.start("noun") < match.start("verb")
    is_label = re.match(rf"[\s{MARK}]*(?::|=|->|\u2192)", clause.after)
    return not (
        is_noun or is_label or re.search(r"(?i)\b(?:an?|any|each|every|on|with)\s+(?:\S+\s+)?$", clause.head)
    )


def _meant(match: re.Match[str], clause: Clause, passage: Passage) -> Iterator[list[Fact]]:
    noun = match["noun"].lower()
    is_gate = match["verb"].lower().startswith("pass")
    if noun and is_gate != ("gate" in noun):
        return
    named = re.findall(_KIND, noun)
    kinds = ["gate"] if is_gate else named or triggers.KINDS[1:]
    # Where another trigger is spoken of, what is cited is that one's.
    reach = re.split(rf"(?i)\b{_NOUN}\b|;", clause.after if named else clause.tail)[0]
    cited = [
        fact
        for id, at in citations(passage.text)
        if match.start() <= at < match.end() + len(reach)
        and triggers.kind_of(id) in kinds
        and (fact := passage.citable(id))
    ]
    if cited:
        is_plural = noun.endswith(("triggers", "stops", "gates")) or "both" in match[0].lower()
        yield from ([fact] for fact in cited) if is_plural else [cited]
    # An upgrade may be an analyst's, so without a citation it takes the whole name.
    elif passage.is_of_card and re.search(_THING, noun):
        owners = _owners(match, clause, passage)
        for kind in named:
            ids = (f"{owner}/{kind}_{number}" for owner in owners for number in range(1, 6))
            absent = Fact(f"{owners[0]}/{kind}_1" if len(owners) == 1 else f"any {kind} trigger", "")
            yield list(filter(None, map(passage.citable, ids))) or [absent]


def _owners(match: re.Match[str], clause: Clause, passage: Passage) -> list[str]:
    """The names whose trigger it could be."""
    every = [id.partition("/")[0] for id in passage.citable.facts.ids if id.endswith("/timeframe")]

    def named_in(words: str) -> list[str]:
        return [symbol for symbol in every if re.search(rf"(?<![\w/]){re.escape(symbol)}(?![\w/])", words)]

    possessive = re.search(rf"\S+{_OWNS}\s+(?:own\s+)?$", clause.head)
    if owners := named_in(f"{possessive[0] if possessive else ''} {match[0]}"):
        return owners
    if passage.keys[:1] != ("names",) or re.search(_OTHERS, f"{clause.before} {clause.tail}"):
        return every
    return list(dict.fromkeys([str(passage.keys[1]), *named_in(passage.text)]))
