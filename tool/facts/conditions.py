"""A condition compares a fact with a figure or with another fact. It is true, false, or unknown (None)."""

import operator
import re
from collections.abc import Callable, Collection, Iterable, Mapping
from decimal import Decimal
from typing import NamedTuple

from tool.core.names import parse_symbol, quoted
from tool.core.sectors import respelt_id
from tool.facts import catalog
from tool.facts.model import DAYS, MULTIPLE, NUMBER, RATIO, SHARES, TEXT, USD, Fact

_COMPARISONS: dict[str, Callable[[Decimal, Decimal], bool]] = {
    "<=": operator.le,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    ">": operator.gt,
}
MIRRORED = str.maketrans("<>", "><")
_SPELLINGS = {"≤": "<=", "≥": ">=", "≠": "!=", "=": "=="}
_FACT = r"[^\s<>]+/\w[\w.@~-]*"
_FIGURE = (
    r"([-+]?\$?|\$[-+])((?:[0-9]{1,20}|[0-9]{1,3}(?:,[0-9]{3}){1,5})(?:\.[0-9]{1,20})?|\.[0-9]{1,20}) ?(\D*)"
)
# What may follow a number: its power of ten, and its unit.
_ENDINGS: dict[str, tuple[int, str | None]] = {
    "": (0, None),
    "%": (-2, RATIO),
    **dict.fromkeys(("bp", "bps"), (-4, RATIO)),
    **dict.fromkeys(("x", "\N{MULTIPLICATION SIGN}"), (0, MULTIPLE)),
    **dict.fromkeys(("day", "days"), (0, DAYS)),
    **dict.fromkeys(("share", "shares"), (0, SHARES)),
    **dict.fromkeys(("k", "thousand"), (3, None)),
    **dict.fromkeys(("m", "mm", "million"), (6, None)),
    **dict.fromkeys(("b", "bn", "billion"), (9, None)),
    **dict.fromkeys(("t", "trillion"), (12, None)),
}
_UNIT_WORDS = {
    RATIO: "a percentage",
    USD: "money",
    MULTIPLE: "a multiple",
    SHARES: "a number of shares",
    DAYS: "a number of days",
    NUMBER: "a plain number",
}


class Figure(NamedTuple):
    """A bare number has no unit, and takes that of whatever it is compared with."""

    value: Decimal
    unit: str | None = None


class Condition(NamedTuple):
    fact: str
    comparison: str
    against: str | Figure

    @property
    def facts(self) -> tuple[str, ...]:
        return (self.fact, self.against) if isinstance(self.against, str) else (self.fact,)

    def spelt_as_in(self, ids: Collection[str]) -> "Condition":
        """With a run's own names for the sectors."""
        against = respelt_id(self.against, ids) if isinstance(self.against, str) else self.against
        return Condition(respelt_id(self.fact, ids), self.comparison, against)

    def mirrored(self) -> "Condition":
        """The same comparison of two facts, the other way round."""
        return Condition(str(self.against), self.comparison.translate(MIRRORED), self.fact)

    def evaluate(self, known: Mapping[str, Figure]) -> bool | None:
        left = known.get(self.fact)
        right = known.get(self.against) if isinstance(self.against, str) else self.against
        if left is None or right is None or _are_unlike(left.unit, right.unit):
            return None
        return _COMPARISONS[self.comparison](left.value, right.value)


def decisive_figures(facts: Iterable[Fact]) -> dict[str, Figure]:
    """By id, without those that are missing or doubted."""
    return {
        fact.id: Figure(value, fact.unit) for fact in facts if isinstance(value := fact.decisive(), Decimal)
    }


def parse_condition(text: str) -> Condition:
    """Raises ValueError, with the remedy."""
    words = " ".join(text.split())
    parts = len(words) <= 200 and re.fullmatch(rf"({_FACT}) ?([<>=!]=|[<>=≤≥≠]) ?([^<>≤≥]+)", words)
    if not parts:
        raise ValueError(
            f"{quoted(words)} is not one comparison of a fact, such as NVDA/close > $150 or NVDA/close > NVDA/sma_50"
        )
    fact, comparison, other = parts.groups()
    against = _fact_id(other) if re.fullmatch(_FACT, other) else _figure(other)
    return Condition(_fact_id(fact), _SPELLINGS.get(comparison, comparison), against)


def why_impossible(condition: Condition) -> str | None:
    """Why no facts could ever decide it."""
    for id in condition.facts:
        if not catalog.can_exist(id):
            return f"there is no such fact as {id}{_nearest(id)}"
        if catalog.entry(id).unit == TEXT:
            return f"{id} is a text, so it cannot be compared; name a figure"
    fact, _, against = condition
    if fact == against:
        return f"{fact} is compared with itself; compare it with a figure or another fact"
    left = catalog.entry(fact).unit
    right = catalog.entry(against).unit if isinstance(against, str) else against.unit
    if right and _are_unlike(left, right):
        other = against if isinstance(against, str) else "the figure"
        return f"{fact} is {_UNIT_WORDS[left]}, but {other} is {_UNIT_WORDS[right]}; compare like with like"
    if left == RATIO and isinstance(against, Figure) and right is None and abs(against.value) > 1:
        return f"{fact} is a percentage; did you mean {against.value:f}%?"
    return None


def _nearest(id: str) -> str:
    from difflib import SequenceMatcher

    subject, _, name = id.lower().partition("/")
    words = set(name.split("_"))

    def likeness(other: str) -> float:
        its_subject, _, its_name = other.lower().partition("/")
        shared = len(words & set(its_name.split("_"))) / len(words)
        return SequenceMatcher(None, name, its_name).ratio() + shared / 2 + (its_subject == subject) / 4

    ranked = sorted(catalog.figures_like(id), key=likeness, reverse=True)
    nearest = list(dict.fromkeys(map(catalog.gathered_id, ranked)))[:3]
    return f"; the nearest are {', '.join(nearest)}" if nearest else "; only gathered figures can be compared"


def why_unusable(text: str) -> str | None:
    try:
        return why_impossible(parse_condition(text))
    except ValueError as error:
        return str(error)


def waits_for_ever(text: str) -> bool:
    """Whether it is a well-formed condition that no facts could decide."""
    try:
        return why_impossible(parse_condition(text)) is not None
    except ValueError:
        return False


def usable_condition(text: str) -> Condition | None:
    return None if why_unusable(text) else parse_condition(text)


def _are_unlike(one: str | None, other: str | None) -> bool:
    return bool(one and other and one != other)


def _fact_id(text: str) -> str:
    """In capitals, TAX is a ticker."""
    subject, _, name = text.rpartition("/")
    subject = (
        subject.lower() if subject.lower() in catalog.SUBJECTS and subject != "TAX" else parse_symbol(subject)
    )
    return catalog.gathered_id(f"{subject}/{name.lower()}")


def _figure(text: str) -> Figure:
    parts = re.fullmatch(_FIGURE, text.replace("\N{MINUS SIGN}", "-").lower())
    if parts and parts[3] in _ENDINGS:
        power, unit = _ENDINGS[parts[3]]
        value = Decimal(parts[2].replace(",", "")).scaleb(power)
        if not ("$" in parts[1] and unit):
            return Figure(-value if "-" in parts[1] else value, USD if "$" in parts[1] else unit)
    raise ValueError(f"{quoted(text)} is neither a fact nor a figure such as 40%, $150, $46.7B, 31x or 25bps")
