"""Gates and triggers as facts: `NVDA/gate_1`, `NVDA/emergency_2`. The text starts with the state."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from datetime import date

from tool.book.models.security import Profile
from tool.core.doubts import Doubt
from tool.facts import catalog
from tool.facts.conditions import MIRRORED, Condition, decisive_figures, parse_condition, why_unusable
from tool.facts.declared import declared
from tool.facts.model import USD, Fact

KINDS = ("gate", "entry", "upgrade", "downgrade", "emergency")
_ID = re.compile(rf"[^/]+/({'|'.join(KINDS)})_[1-9](?:@.*)?")
_GATE_STATES = {True: "passed", False: "failed"}
_TRIGGER_STATES = {True: "fired", False: "not fired"}


def written(profile: Profile) -> Iterator[tuple[str, int, str]]:
    """Each one's kind, its number from 1, and its condition."""
    for kind, texts in (("gate", profile.gates), *profile.triggers):
        yield from ((kind, number, text) for number, text in enumerate(texts, 1))


def conditions_of(profile: Profile) -> Iterator[Condition]:
    return (parse_condition(text) for _, _, text in written(profile) if not why_unsound(text))


def why_unsound(text: str) -> str | None:
    """Why it cannot serve as a trigger. Dollars a share and dollars in all share a unit, but are not alike."""
    if reason := why_unusable(text):
        return reason
    test = parse_condition(text)
    each = next((id for id in test.facts if catalog.entry(id).per_share), None)
    whole = next(filter(_is_a_total, test.facts), None)
    if not (each and whole):
        return None
    symbol, _, name = whole.partition("/")
    if name == "cost_basis":
        comparison = test.comparison if each == test.fact else test.comparison.translate(MIRRORED)
        remedy = f"for breakeven, write {symbol}/gain_pct {comparison} 0%"
    else:
        remedy = f"compare like with like; a stop at breakeven is {each.partition('/')[0]}/gain_pct < 0%"
    return f"{each} is for one share, but {whole} is a total; {remedy}"


def _is_a_total(id: str) -> bool:
    entry = catalog.entry(id)
    return entry.unit == USD and not (entry.per_share or entry.is_quote)


def kind_of(id: str) -> str | None:
    found = _ID.fullmatch(id)
    return found[1] if found else None


def _as_stored(fact: Fact) -> tuple[bool | None, str]:
    """The one reader of the text, which is all that a sealed run holds of the state."""
    if fact.text is None:
        return None, ""
    state, _, rest = fact.text.partition(": ")
    return state in (_GATE_STATES[True], _TRIGGER_STATES[True]), rest


def holds(fact: Fact) -> bool | None:
    """Whether a trigger has fired, or a gate passed."""
    return _as_stored(fact)[0]


def finding(fact: Fact) -> str:
    """The condition and the figures that decided it, without the state."""
    return _as_stored(fact)[1]


def condition_of(fact: Fact) -> Condition:
    """Of one that was judged."""
    return parse_condition(finding(fact).rpartition(", at ")[0])


def fired(facts: Iterable[Fact], *kinds: str) -> list[Fact]:
    return [fact for fact in facts if kind_of(fact.id) in (kinds or KINDS[1:]) and holds(fact)]


def trigger_facts(
    symbol: str,
    profile: Profile,
    known: Mapping[str, Fact],
    day: date,
    oldest: int,
    level_doubt: Callable[[Condition], Doubt | None],
) -> Iterator[Fact]:
    """`level_doubt` says why a split or a payout keeps a condition from being judged, if one does."""
    for kind, number, text in written(profile):
        fact = declared(f"{symbol}/{kind}_{number}")
        words = " ".join(text.split())
        flaw = why_unsound(text)
        test = None if flaw else parse_condition(text).spelt_as_in(known)
        doubt = (why_unjudged(test, known, oldest) or level_doubt(test)) if test else flaw
        figures = decisive_figures(known[each] for each in test.facts) if test and not doubt else {}
        result = test.evaluate(figures) if test else None
        if result is None:
            yield fact.absent(f"{words} is unknown: {doubt or 'its two sides are not alike'}")
            continue
        state = (_GATE_STATES if kind == "gate" else _TRIGGER_STATES)[result]
        seen = " and ".join(known[each].shown for each in figures)
        yield fact.worded(f"{state}: {words}, at {seen}", day, inputs=figures)


def why_unjudged(test: Condition, known: Mapping[str, Fact], oldest: int) -> str:
    """Empty if its figures are there, firm, and from prices at most `oldest` days old."""
    for id in test.facts:
        subject = id.partition("/")[0]
        if id not in known:
            return f"{id} was not gathered"
        if isinstance(doubt := known[id].decisive(), Doubt):
            return str(doubt)
        age = known.get(f"{subject}/price_age")
        if age and (age.value or 0) > oldest and not catalog.is_reported(id):
            return f"the price of {subject} is {age.shown} old"
    return ""
