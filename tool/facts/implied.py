"""Numbers that are honest though they are not the cited fact: its span, its earlier value, a gap to it."""

import re
from collections.abc import Iterator
from decimal import Decimal
from itertools import permutations

from tool.core.patterns import lazy_pattern
from tool.facts import catalog, prose
from tool.facts.citations import is_formula
from tool.facts.formulas import worked_out
from tool.facts.model import DAYS, USD, Fact, FactOf, Period
from tool.facts.prose import BARE, MARK, PERCENT, Figure

# From trading days to calendar days.
_DAYS_IN = {
    Period.DAY: (1, 1),
    Period.WEEK: (5, 7),
    Period.DAYS_14: (14, 14),
    Period.MONTH: (20, 31),
    Period.MONTHS_3: (60, 93),
    Period.DAYS_90: (90, 92),
    Period.MONTHS_6: (120, 184),
    Period.YEAR: (250, 366),
}
_COUNTS = "one two three four five six seven eight nine ten eleven twelve"
_PLACES = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"
_NUMBERS = {word: at for words in (_COUNTS, _PLACES) for at, word in enumerate(words.split(), 1)}
_NUMBERS |= {"none": 0, "top": 1, "once": 1, "twice": 2}
_HEDGE = r"(?:(?:about|around|roughly|nearly|just|only|over|under|an?|the) |[~*])*"
_PART_OF = lazy_pattern(
    r"\b(?:(\d{1,6})(?:st|nd|rd|th)?|([a-z]+)) (?:times? |quarters? )?(?:out of|of|in|for) "
    r"(?:the |its |our |my )?(?:last |past )?$"
)
_EARLIER_BEFORE = lazy_pattern(
    rf"(?:\b(?:from|versus|vs\.?|against|compared (?:with|to)|after|was|were|been|previously|prior)|'s) {_HEDGE}$"
)
_EARLIER_AFTER = lazy_pattern(
    r" ?(?:→|->)|\W*(?:\w+ ){0,3}(?:ago|earlier|before|previously|prior"
    r"|(?:last|previous) (?:week|month|quarter|year|review))\b"
)
_SPAN = lazy_pattern(
    rf"(?:\b(?:past|last|latest|prior|previous|trailing|recent|over|in|within|for|across|during) |\(){_HEDGE}$"
)
_ESTIMATE = lazy_pattern(r"\b(?:consensus|estimat|expect|forecast|street|analyst)")
_BAR = lazy_pattern(
    r"\b(?:bar|threshold|test|hurdle|target|needed|required|floor|ceiling|limit|line|predict\w+|my|i set)\b"
)
_GAP = lazy_pattern(
    r"(?:(?:,| and|, and) [\d.]+%)*"
    r"[ *]*(?:above|over|below|under|beneath|off|from|since|(?:higher|lower) than|(?:premium|discount) to"
    r"|away from|(?:north|south|clear|ahead|short|shy) of|(?P<of>of))\b"
    r"(?P<to_close> (?:the|its|today's) (?:current |last |latest |share |stock )?(?:price|close)\b"
    r"(?! (?:of|in|on|at) [a-z@]))?"
)


def _before(figure: Figure, text: str) -> str:
    return " ".join(text[max(0, figure.start - 40) : figure.start].lower().split("\n"))


def _after(figure: Figure, text: str) -> str:
    return " ".join(text[figure.end : figure.end + 60].lower().split("\n"))


def _beside(figure: Figure, text: str) -> str:
    """The few words on either side, short of another figure, citation or clause."""
    edge = rf"[\d,;.{MARK}]"
    before, after = re.split(edge, _before(figure, text))[-1], re.split(edge, _after(figure, text))[0]
    return " ".join([*before.split()[-4:], *after.split()[:3]])


def is_a_span(figure: Figure, text: str, facts: list[Fact]) -> bool:
    """As in "rose 8% over the past 30 days". A window that is not the fact's own is still a wrong figure."""
    if figure.kind != BARE or not _after(figure, text).startswith(" day"):
        return False
    if not _SPAN.search(_before(figure, text)) or any(fact.unit == DAYS or fact.text for fact in facts):
        return False
    windows = [_DAYS_IN.get(fact.period or catalog.entry(fact.id).period or Period.TTM) for fact in facts]
    return any(window is None or window[0] <= figure.size <= window[1] for window in windows)


def is_the_whole(figure: Figure, text: str, fact: Fact) -> bool:
    """The 8 of "7th of 8", where the fact is the 7. Its label may say how many there are."""
    found = _PART_OF.search(_before(figure, text)) if figure.kind == BARE else None
    if not found or fact.value is None:
        return False
    whole = re.search(r"\bof (?:the last )?(\d+)", fact.label)
    part = int(found[1]) if found[1] else figure.size if found[2] == "last" else _NUMBERS.get(found[2])
    return part == fact.value and (figure.size == int(whole[1]) if whole else figure.size >= fact.value)


def is_told_as_earlier(figure: Figure, text: str) -> bool:
    return bool(_EARLIER_BEFORE.search(_before(figure, text)) or _EARLIER_AFTER.match(_after(figure, text)))


def is_told_as_a_bar(figure: Figure, text: str) -> bool:
    return bool(_BAR.search(_beside(figure, text)))


def as_shown(figure: Figure, fact: Fact) -> Iterator[Fact]:
    """A writer who is shown 6.45% rounds it to 6.5%, though the fact may be 6.446%."""
    if fact.value is not None:
        shown = fact.shown
        for number in prose.numbers(shown, 0, len(shown))[:1]:
            if number.step < figure.step:
                yield fact._replace(value=number.size.copy_sign(fact.value))


def estimates(figure: Figure, text: str, facts: list[Fact], look_up: FactOf) -> Iterator[Fact]:
    """For "beat the $1.89 consensus", the estimate that a cited result was held against."""
    if _ESTIMATE.search(_beside(figure, text)):
        for fact in facts:
            id, is_a_result = re.subn(r"/eps_(?:actual|surprise|q)\b", "/eps_last_estimate", fact.id)
            if is_a_result and not is_formula(id) and (estimate := look_up(id)):
                yield estimate


def gaps(figure: Figure, text: str, facts: list[Fact], look_up: FactOf) -> Iterator[Fact]:
    """For "21% below its 50-day average", the gap between a cited price and the close."""
    found = _GAP.match(_after(figure, text)) if figure.kind == PERCENT else None
    if not found or (found["of"] and "within" not in _before(figure, text)):
        return
    for fact in facts:
        close = f"{fact.subject}/close"
        if fact.id == close or is_formula(fact.id) or not _is_a_level(fact):
            continue
        first, second = (fact.id, close) if found["to_close"] else (close, fact.id)
        yield worked_out(f"= {first} / {second} - 1", look_up)


def _is_a_level(fact: Fact) -> bool:
    entry = catalog.entry(fact.id.partition("@")[0])
    return entry.unit == USD and (entry.per_share or entry.is_a_price) and "/eps" not in fact.id


def formulas_of(facts: list[Fact], look_up: FactOf) -> Iterator[Fact]:
    """Each difference, ratio, share and change of two of the facts, or of a price and the close."""
    figures = [fact for fact in facts if fact.value is not None and not is_formula(fact.id)][:6]
    pairs = list(permutations((fact.id for fact in figures), 2))
    for fact in filter(_is_a_level, figures):
        pairs += [(f"{fact.subject}/close", fact.id), (fact.id, f"{fact.subject}/close")]
    for first, second in dict.fromkeys(pairs):
        # A change runs forward in time: the other way round, a rise would pass for a fall.
        if first == second or re.match(rf"{re.escape(second)}[~@]", first):
            continue
        for formula in (f"= {first} - {second}", f"= {first} / {second}", f"= {first} / {second} - 1"):
            value = (fact := worked_out(formula, look_up)).value
            is_mirrored = " / " not in formula and not second.startswith(first) and (value or Decimal(0)) < 0
            if value is not None and not is_mirrored:
                yield fact
