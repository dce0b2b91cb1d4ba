"""Whether the figures in prose are those of the facts that it cites.

A figure answers to what is cited between it and the next figure, or, if nothing is, to anything that its sentence
cites. It must agree at the precision written, or be a true bound or range.
"""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from operator import attrgetter
from typing import NamedTuple

from tool.core.names import quoted
from tool.facts import catalog, prose
from tool.facts.citations import OWN, Citation, citations
from tool.facts.model import DAYS, MULTIPLE, NUMBER, RATIO, RESEARCH, SHARES, Fact
from tool.facts.prose import BARE, MONEY, PERCENT, Figure
from tool.facts.qualifiers import Claim, claim_about, strictest_claim

_JOINS_A_RANGE = re.compile(r" ?(?:[-–—]|to|and) ?")  # noqa: RUF001


class Misquote(NamedTuple):
    """`facts` are those that it answered to, the likeliest first. There are none if its sentence cites nothing."""

    start: int
    end: int
    facts: list[Fact]


class _Quote(NamedTuple):
    """One figure, or the two ends of what may be a range."""

    figures: list[Figure]
    is_range: bool = False


class Reading(NamedTuple):
    """A figure, or a pair, with what it answers to. The rules, the report's marks and the bot all use this."""

    figures: list[Figure]
    is_range: bool
    ids: list[str]
    # Fewer than the ids if one is `own` or names no fact, and then nothing is checked.
    facts: list[Fact]
    wrong: list[Figure]


def misquotes(text: str, look_up: Callable[[str], Fact | None]) -> Iterator[Misquote]:
    for reading in readings(text, look_up):
        for each in reading.wrong[:1]:
            yield Misquote(each.start, each.end, likeliest_first(each, reading.facts))


def readings(text: str, look_up: Callable[[str], Fact | None]) -> Iterator[Reading]:
    masked, cited = prose.masked(text), citations(text)
    for start, end in prose.sentences(masked):
        in_sentence = _between(cited, start, end)
        quotes = _quotes(masked, start, end)
        for number, quote in enumerate(quotes):
            until = quotes[number + 1].figures[0].start if number + 1 < len(quotes) else end
            ids = _ids_for(quote, until, in_sentence)
            facts = [fact for id in ids if id != OWN and (fact := look_up(id))]
            # An id that names no fact is reported as that, and might have been the right one.
            wrong = _wrong_figures(quote, facts, masked, start, end) if len(facts) == len(ids) else []
            yield Reading(quote.figures, quote.is_range, ids, facts, wrong)


def truth_in_words(fact: Fact) -> str:
    if fact.text is not None:
        return f"any figure in {fact.id}, which says {quoted(fact.in_full or fact.text, 120)}"
    return f"{fact.id}, which is " + (f"missing: {fact.missing}" if fact.value is None else fact.shown)


def _between(cited: Sequence[Citation], start: int, end: int) -> Sequence[Citation]:
    first, last = (bisect_left(cited, place, key=attrgetter("start")) for place in (start, end))
    return cited[first:last]


def _ids_for(quote: _Quote, until: int, in_sentence: Sequence[Citation]) -> list[str]:
    near = [each.id for each in _between(in_sentence, quote.figures[-1].end, until)]
    return list(dict.fromkeys(near or (each.id for each in in_sentence if each.id != OWN)))


def _quotes(text: str, start: int, end: int) -> list[_Quote]:
    found, quotes, index = prose.numbers(text, start, end), [], 0
    while index < len(found):
        pair = _as_pair(text, start, *found[index : index + 2]) if index + 1 < len(found) else None
        if pair or prose.counts_as_figure(found[index], text):
            quotes.append(pair or _Quote([found[index]]))
        index += 2 if pair else 1
    return quotes


def _as_pair(text: str, start: int, first: Figure, second: Figure) -> _Quote | None:
    """`4-6%`, `$170 to 190` and `between $4 and $6 billion`: each end borrows what the other spells out."""
    join, before = text[first.end : second.start], text[max(start, first.start - 30) : first.start].lower()
    if second.sign < 0 and not join:
        join, second = "-", second._replace(sign=0)
    if not _JOINS_A_RANGE.fullmatch(join) or ("and" in join and "between" not in before[-20:]):
        return None
    if BARE not in (first.kind, second.kind) and first.kind != second.kind:
        return None
    if first.kind == BARE and (
        re.fullmatch(r"(19|20)\d\d", text[first.start : first.end]) or second.kind == MONEY
    ):
        return None
    if second.kind == BARE and first.kind != BARE:
        if first.kind != MONEY or "to" in join:
            return None
        second = second._replace(kind=MONEY, currency=first.currency)
    if not prose.counts_as_figure(second, text):
        return None
    if not first.power and first.size.scaleb(second.power) < second.size * 100:
        first = first._replace(
            size=first.size.scaleb(second.power), step=first.step.scaleb(second.power), power=second.power
        )
    is_range = not re.search(r"\bfrom\W*(\w+ )?$", before) or "rang" in before or "anywhere" in before
    return _Quote([first._replace(kind=second.kind), second], is_range)


def _wrong_figures(quote: _Quote, facts: list[Fact], text: str, start: int, end: int) -> list[Figure]:
    if len(quote.figures) == 1:
        strictest = strictest_claim(quote.figures[0], text, start, end)
        if any(_agrees(quote.figures[0], strictest, fact) for fact in facts):
            return []
    claims = [claim_about(figure, text, start, end) for figure in quote.figures]
    if quote.is_range and any(_in_range(quote.figures, claims, fact) for fact in facts):
        return []
    pairs = zip(quote.figures, claims, strict=True)
    return [figure for figure, claim in pairs if not any(_agrees(figure, claim, fact) for fact in facts)]


def _values(figure: Figure, fact: Fact) -> list[tuple[Decimal, int | None]]:
    """What the fact offers of the figure's kind. With a figure in a text comes its direction there."""
    if fact.text is not None:
        # A bare number may be copied from a table as it is printed. An amount has the table's scale.
        texts = [fact.in_full, fact.text] if figure.kind == BARE else [fact.in_full or fact.text]
        masked = prose.masked(" | ".join(filter(None, texts)))
        quotes = _quotes(masked, 0, len(masked))
        found = [
            *(each for quote in quotes for each in quote.figures),
            *prose.numbers(masked, 0, len(masked)),
        ]
        fitting = [each for each in found if figure.kind in (each.kind, BARE)]
        return [(each.size, claim_about(each, masked, 0, len(masked)).direction) for each in fitting]
    units = {MONEY: (figure.currency,), PERCENT: (RATIO,), prose.MULTIPLE: (MULTIPLE, NUMBER)}.get(
        figure.kind
    )
    if fact.value is None or (units and fact.unit not in units):
        return []
    # A bare number before a ratio may be its points.
    return [(fact.value, None), *([(fact.value * 100, None)] if not units and fact.unit == RATIO else [])]


def _readings(figure: Figure, claim: Claim, fact: Fact) -> Iterator[Decimal]:
    """The fact's values that the figure's size may be compared with, its direction having been checked."""
    is_named_a_fall = fact.subject == RESEARCH and re.search("loss|drawdown|decline|debt", fact.id)
    is_size = catalog.entry(fact.id).is_size or is_named_a_fall or fact.unit in (SHARES, DAYS)
    for value, direction in _values(figure, fact):
        if direction is not None:
            if direction * claim.direction >= 0:
                yield value
        elif claim.direction < 0:
            if value <= 0 or (is_size and not figure.sign):
                yield abs(value)
        elif value >= 0 or not claim.direction:
            yield value
            if value < 0 and (claim.may_be_size or is_size):
                yield -value


def _agrees(figure: Figure, claim: Claim, fact: Fact) -> bool:
    step = figure.step
    # After "about", the trailing zeros of a whole number are rounding.
    if claim.is_rounded and step >= Decimal(1).scaleb(figure.power):
        step = max(step, Decimal(1).scaleb(int(figure.size.normalize().as_tuple().exponent)))
    # Below -5% is the larger fall, while "fell more than 5%" speaks of the size.
    bound = -claim.bound if figure.sign < 0 else claim.bound
    for value in _readings(figure, claim, fact):
        if abs(value - figure.size) * 2 <= step or (bound and (value - figure.size) * bound >= 0):
            return True
    return figure.sign < 0 < claim.bound and any(value > 0 for value, _ in _values(figure, fact))


def _in_range(ends: list[Figure], claims: list[Claim], fact: Fact) -> bool:
    first, second = ends
    if first.sign or second.sign:
        low, high = sorted(each.size * (each.sign or 1) for each in ends)
        return any(low <= value <= high for value, _ in _values(second, fact))
    claim = claims[0] if claims[0].direction else claims[1]
    # Half a step of slack would let "4-6%" stand for 6.4%.
    return any(first.size <= value <= second.size for value in _readings(second, claim, fact))


def likeliest_first(figure: Figure, facts: list[Fact]) -> list[Fact]:
    def distance(fact: Fact) -> Decimal:
        return min(
            (abs(abs(value) - figure.size) for value, _ in _values(figure, fact)), default=Decimal("Infinity")
        )

    return sorted(facts, key=distance)
