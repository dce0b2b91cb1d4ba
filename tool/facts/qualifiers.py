"""What the words around a figure claim: a direction, a bound, or rounding."""

import re
from functools import lru_cache
from typing import NamedTuple

from tool.core.patterns import lazy_pattern
from tool.facts.prose import MARK, Figure, word_set

_DOWN = word_set(
    "fell fall falls falling fallen down dropped drop drops dropping declined decline declines declining lost lose "
    "loses losing loss losses slid slide slides slipped slips shed sheds shrank shrunk shrinks shrinking sank sunk "
    "tumbled plunged slumped dipped dip decreased decrease decreases contracted contraction negative minus retreated "
    "lower drawdown pullback selloff sell-off slump trailed trails lagged lags underperformed underperforms "
    "slip slipping sliding shedding sinking tumbling plunging slumping dips dipping decreasing retreating"
)
_UP = word_set(
    "rose rise rises rising risen up grew grow grows growing grown gained gain gains gaining climbed climbs climbing "
    "jumped jump jumps surged surge soared rallied rally advanced increased increase increases higher positive "
    "outperformed outperforms"
)
# With any of these in its sentence, a figure with no sign may be the size of a negative fact.
_ANY_SIGN = _DOWN | word_set(
    "below under off behind underweight underwater red trail trailing lagging lag underperformance underperforming "
    "short shortfall miss missed moved move moves swing swung gap change changed away drift drifted inverted "
    "inversion burn burned burning outflow deficit cut cuts worse weaker cost costs gave erased discount shy "
    "correction eased narrowed compressed sold hit owe owes overdrawn within beneath "
    "give gives given giving beat beats outperformed tighter tightened narrower softer softened cheaper smaller"
)
# English has more words for a fall than a list can hold. So any verb before a figure, or comparative after it, may be
# one, except these, which report a value or a rise.
_NO_FALL = _UP | word_set(
    "returned returning posted posting reported reporting delivered delivering generated generating produced producing "
    "yielded yielding earned earning reached reaching recorded printed logged booked showed showing totalled totaled "
    "averaged managed achieved added adding improved improving expanded expanding appreciated accelerated rebounded "
    "recovered bounced compounded compounding advancing rallying surging soaring jumping increasing exceeded topped "
    "leading beating outpaced outpacing trailing during "
    "better bigger larger greater richer stronger faster dearer firmer "
    "after over per under quarter year other either whether however together earlier later"
)
_NET_DEBT = lazy_pattern(r"\bnet[ -](?:debt|borrowings?)\b")
_NOUNS_AFTER = word_set(
    "lower higher drop decline loss fall pullback selloff slide gain rise jump rally increase decrease"
)
_ABOUT = word_set(
    "about around roughly approximately approx nearly almost near some circa ca c ~ ≈ essentially"
)
_FILLERS = _ABOUT | word_set(
    "by of just only a an another further well still sharply fully slightly mere "
    "more less than over under at least most"
)
_BOUND = lazy_pattern(
    r"(?P<not>\b(?:no|not|never) (?:\w+ )?)?(?:(?P<over>\b(?:over|above|beyond|past|(?:more|greater|higher|better) than"
    r"|at least|north of|upwards? of|in excess of|exceed\w*|top(?:s|ped|ping)|surpass\w*)|>=?|≥)"
    r"|\b(?:under|below|beneath|within|sub"
    r"|(?:less|fewer|lower|worse) than|at most|south of|(?:shy|short) of|up to)|<=?|≤)"
    r"[ -]?(?:the |an? )?[*_(]*$"
)
_WORD = lazy_pattern(rf"[a-z]+(?:-off)?|[~≈,;:]|{MARK}+|\d+")
_SIDE = lazy_pattern(
    rf"[\s*{MARK}]*(?:(above|higher than|north of|clear of|ahead of|premium to|over(?= (?:its|their) ))"
    r"|below|under|beneath|lower than|south of|short of|shy of|discount to)\b"
)
_NEXT_WORD = lazy_pattern(rf"[\s*{MARK}]*([a-z]+)")


class Qualifiers(NamedTuple):
    # 1 or -1 if a sign or a word says which, else 0.
    direction: int
    # 1 for "over", -1 for "under", else 0.
    bound: int
    is_rounded: bool
    # The words near it leave its sign open, as in "12% below its high".
    may_be_size: bool
    # 1 if "above" follows it, -1 if "below". That is the sign of a gap, and of nothing else.
    side: int


def _around(figure: Figure, text: str, start: int, end: int) -> tuple[str, str]:
    before = text[max(start, figure.start - 70) : figure.start].lower().replace("\n", " ")
    return before, text[figure.end : min(end, figure.end + 40)].lower()


@lru_cache(maxsize=4096)
def strictest_qualifiers(figure: Figure, text: str, start: int, end: int) -> Qualifiers:
    """Its direction alone. Every other word only allows more, so most figures need no further reading."""
    before, after = _around(figure, text, start, end)
    return Qualifiers(figure.sign or _direction(_WORD.findall(before), after), 0, False, False, _side(after))


def qualifiers_of(figure: Figure, text: str, start: int, end: int) -> Qualifiers:
    """`start` and `end` are those of its sentence, in a masked text."""
    before, after = _around(figure, text, start, end)
    earlier = _WORD.findall(before)
    bound = 0
    if found := _BOUND.search(before[-40:]):
        bound = (1 if found["over"] else -1) * (-1 if found["not"] else 1)
    elif found := re.match(
        rf"\+|[\s*{MARK}]*(?:-plus|or (?:more|higher|better|above|(less|lower|below)))\b", after
    ):
        bound = -1 if found[1] else 1
    is_rounded = (
        bool(_ABOUT.intersection(earlier[-2:]))
        or before.endswith("close to ")
        or bool(re.match("-ish| or so", after))
    )
    in_brackets = before.endswith("(") and after.startswith(")")
    may_be_size = in_brackets or _leaves_signs_open(text, start, end) or _may_tell_a_fall(before, after)
    return Qualifiers(figure.sign or _direction(earlier, after), bound, is_rounded, may_be_size, _side(after))


@lru_cache(maxsize=8)
def _leaves_signs_open(text: str, start: int, end: int) -> bool:
    """Kept, since every figure of the sentence asks."""
    return not _ANY_SIGN.isdisjoint(_WORD.findall(text[start:end].lower()))


def _may_tell_a_fall(before: str, after: str) -> bool:
    verb, following = _word_before(_WORD.findall(before)), _NEXT_WORD.match(after)
    return (
        (verb.endswith(("ed", "ing")) and verb not in _NO_FALL)
        or bool(following and following[1].endswith("er") and following[1] not in _NO_FALL)
        or bool(_NET_DEBT.search(before.rpartition(MARK)[2]) or _NET_DEBT.search(after))
    )


def _word_before(earlier: list[str]) -> str:
    return next((word for word in reversed(earlier) if word not in _FILLERS), "")


def _side(after: str) -> int:
    found = _SIDE.match(after)
    return 0 if not found else 1 if found[1] else -1


def _direction(earlier: list[str], after: str) -> int:
    """By the word just before it, or else the one just after. "Fell to" and "down from" lead to a level."""
    word = _word_before(earlier)
    if earlier[-2:] in (["lower", "than"], ["higher", "than"]):
        return 0
    if word not in _DOWN and word not in _UP:
        following = _NEXT_WORD.match(after)
        word = following[1] if following and following[1] in _NOUNS_AFTER else ""
    return -1 if word in _DOWN else 1 if word in _UP else 0
