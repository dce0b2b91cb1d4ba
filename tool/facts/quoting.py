"""Whether the figures in prose are those of the facts that it cites.

A figure answers to what is cited between it and the next figure, or, if nothing is, to anything that its sentence
cites. It must agree at the precision written, or be a true bound or range. Failing that, it may be one of the
forms in `implied`.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import chain
from operator import attrgetter
from typing import NamedTuple

from tool.core.names import quoted
from tool.facts import catalog, implied, prose
from tool.facts.citable import Citable
from tool.facts.citations import OWN, Citation, citations, is_formula
from tool.facts.formulas import is_a_change, worked_out
from tool.facts.model import DAYS, MULTIPLE, NUMBER, RATIO, RESEARCH, SHARES, Fact, FactOf
from tool.facts.prose import BARE, MONEY, PERCENT, Figure
from tool.facts.qualifiers import Qualifiers, qualifiers_of, strictest_qualifiers

_JOINS_A_RANGE = re.compile(r" ?(?:[-–—]|to|and) ?")  # noqa: RUF001


class Misquote(NamedTuple):
    """`facts` are those that it answered to, the likeliest first. There are none if its sentence cites nothing."""

    start: int
    end: int
    facts: list[Fact]
    # Those that would give the figure from what its sentence cites.
    formulas: tuple[str, ...] = ()


class _Quote(NamedTuple):
    """One figure, or the two ends of what may be a range."""

    figures: list[Figure]
    is_range: bool = False


class _Sentence(NamedTuple):
    # The whole masked text.
    text: str
    start: int
    end: int
    cited: Sequence[Citation]
    look_up: FactOf
    hypothesis: str | None

    def ids_between(self, start: int, end: int) -> list[str]:
        return list(dict.fromkeys(each.id for each in _between(self.cited, start, end)))

    def facts(self, ids: list[str]) -> list[Fact]:
        found = (
            worked_out(id, self.look_up) if is_formula(id) else self.look_up(id) for id in ids if id != OWN
        )
        return [fact for fact in found if fact and not (fact.missing and is_formula(fact.id))]

    def history(self, facts: list[Fact]) -> list[Fact]:
        """Only a whole run has any."""
        run = self.look_up
        return [each for fact in facts for each in run.history(fact.id)] if isinstance(run, Citable) else []

    @property
    def every_fact(self) -> list[Fact]:
        return self.facts(self.ids_between(self.start, self.end))

    def says(self, figure: Figure, fact: Fact) -> bool:
        return _agrees(figure, qualifiers_of(figure, self.text, self.start, self.end), fact)

    def says_as_shown(self, figure: Figure, fact: Fact) -> bool:
        return any(self.says(figure, each) for each in (fact, *implied.as_shown(figure, fact)))


class Reading(NamedTuple):
    """A figure, or a range, with what it answers to. The rules, the report's marks and the bot all use this."""

    figures: list[Figure]
    is_range: bool
    ids: list[str]
    # Fewer than the ids if one is `own`, names no fact or is a faulty formula, and then nothing is checked.
    facts: list[Fact]
    wrong: list[Figure]
    # Those that would give the first wrong figure.
    formulas: tuple[str, ...] = ()


def misquotes(text: str, look_up: FactOf, hypothesis: str | None = None) -> Iterator[Misquote]:
    for reading in readings(text, look_up, hypothesis):
        for each in reading.wrong[:1]:
            yield Misquote(each.start, each.end, likeliest_first(each, reading.facts), reading.formulas)


def readings(text: str, look_up: FactOf, hypothesis: str | None = None) -> Iterator[Reading]:
    """`hypothesis` is the id of the one that the text resolves, whose bar it may give with no citation."""
    masked, cited = prose.masked(text), citations(text)
    for start, end in prose.sentences(masked):
        sentence = _Sentence(masked, start, end, _between(cited, start, end), look_up, hypothesis)
        quotes = [quote for quote in _quotes(masked, start, end) if not _is_a_span(quote, sentence)]
        for number, quote in enumerate(quotes):
            until = quotes[number + 1].figures[0].start if number + 1 < len(quotes) else end
            near = sentence.ids_between(quote.figures[-1].end, until)
            ids = near or [id for id in sentence.ids_between(start, end) if id != OWN]
            facts = sentence.facts(ids)
            # An id that names no fact is reported as that, and might have been the right one.
            wrong = _wrong_figures(quote, facts, masked, start, end) if len(facts) == len(ids) else []
            reading = Reading(quote.figures, quote.is_range, ids, facts, wrong)
            yield from _reconsidered(reading, sentence, bool(near)) if wrong else [reading]


def truth_in_words(fact: Fact) -> str:
    if fact.text is not None:
        return f"any figure in {fact.id}, which says {quoted(fact.in_full or fact.text, 120)}"
    if is_formula(fact.id):
        hint = " (a percentage needs no * 100)" if re.search(r"\* 100(?!\S)|\b100 \*", fact.id) else ""
        return f"its formula, which gives {fact.shown}{hint}"
    return f"{fact.id}, which is " + (f"missing: {fact.missing}" if fact.value is None else fact.shown)


def _is_a_span(quote: _Quote, sentence: _Sentence) -> bool:
    last = quote.figures[-1]
    if last.kind != BARE:
        return False
    return implied.is_a_span(
        last, sentence.text, sentence.facts(sentence.ids_between(last.end, sentence.end))
    )


def _reconsidered(reading: Reading, sentence: _Sentence, is_cited_near: bool) -> Iterator[Reading]:
    """A figure that is none of its facts answers to one that they imply, if there is one."""
    left = list(reading.figures)
    for figure in reading.wrong:
        if fact := _implied(figure, reading.facts, sentence, is_cited_near):
            yield Reading([figure], False, [fact.id], [fact], [])
        elif (moved := _moved(figure, reading.facts, sentence)) and not sentence.history(moved):
            # An earlier value, with none on record to hold it against, has no source.
            yield Reading([figure], False, [], [], [figure])
        else:
            continue
        left.remove(figure)
    if left:
        wrong = [figure for figure in reading.wrong if figure in left]
        formulas = tuple(_formulas_for(wrong[0], sentence)) if wrong and len(reading.figures) == 1 else ()
        yield reading._replace(figures=left, wrong=wrong, formulas=formulas)


def _formulas_for(figure: Figure, sentence: _Sentence) -> Iterator[str]:
    # A gap to the close was tried as the sentence tells it. Turned about, it would prove the opposite.
    is_a_gap = qualifiers_of(figure, sentence.text, sentence.start, sentence.end).side
    for each in implied.formulas_of(sentence.every_fact, sentence.look_up):
        if sentence.says(figure, each) and not (is_a_gap and "/close" in each.id):
            yield each.id


def _implied(figure: Figure, facts: list[Fact], sentence: _Sentence, is_cited_near: bool) -> Fact | None:
    text, look_up = sentence.text, sentence.look_up
    # With a citation straight after it, a figure is given as that fact and no other.
    loose = [] if prose.is_before_citation(figure, text) else facts
    ids = [id for fact in loose if is_formula(fact.id) for id in fact.inputs]
    if sentence.hypothesis and (not is_cited_near or implied.is_told_as_a_bar(figure, text)):
        ids.append(sentence.hypothesis)
    candidates = chain(
        facts,
        sentence.facts(ids),
        implied.estimates(figure, text, loose, look_up),
        implied.gaps(figure, text, facts, look_up),
        sentence.history(_moved(figure, facts, sentence)),
    )
    said = (fact for fact in candidates if sentence.says_as_shown(figure, fact))
    return next(chain(said, (fact for fact in facts if implied.is_the_whole(figure, text, fact))), None)


def _moved(figure: Figure, facts: list[Fact], sentence: _Sentence) -> list[Fact]:
    """The facts that it may be an earlier value of: it is told as one, and the sentence gives today's too."""
    if not implied.is_told_as_earlier(figure, sentence.text):
        return []
    numbers = _every_number(sentence.text, sentence.start, sentence.end)
    others = [each for each in numbers if each.kind == figure.kind and each.end != figure.end]
    return [
        fact
        for fact in facts
        if fact.value is not None
        and not is_formula(fact.id)
        and any(sentence.says_as_shown(each, fact) for each in others)
    ]


def _between(cited: Sequence[Citation], start: int, end: int) -> Sequence[Citation]:
    first, last = (bisect_left(cited, place, key=attrgetter("start")) for place in (start, end))
    return cited[first:last]


def _quotes(text: str, start: int, end: int) -> list[_Quote]:
    found, quotes, index = prose.numbers(text, start, end), [], 0
    while index < len(found):
        pair = _as_pair(text, start, *found[index : index + 2]) if index + 1 < len(found) else None
        if pair or prose.counts_as_figure(found[index], text):
            quotes.append(pair or _Quote([found[index]]))
        index += 2 if pair else 1
    return quotes


def _every_number(text: str, start: int, end: int) -> list[Figure]:
    """The end of a range counts both as written and with what it borrows."""
    quoted_figures = [each for quote in _quotes(text, start, end) for each in quote.figures]
    return [*quoted_figures, *prose.numbers(text, start, end)]


def _as_pair(text: str, start: int, first: Figure, second: Figure) -> _Quote | None:
    """`4-6%`, `$170 to 190` and `between $4 and $6 billion`: each end borrows what the other spells out."""
    join, before = text[first.end : second.start], text[max(start, first.start - 30) : first.start].lower()
    if second.sign < 0 and not join:
        join, second = "-", second._replace(sign=0)
    if not _JOINS_A_RANGE.fullmatch(join) or ("and" in join and "between" not in before[-20:]):
        return None
    if BARE not in (first.kind, second.kind) and first.kind != second.kind:
        return None
    if first.kind == BARE and (prose.is_year(first, text) or second.kind == MONEY):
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


def is_figure_of(figure: Figure, fact: Fact, text: str, start: int, end: int) -> bool:
    """`start` and `end` are those of its sentence, in a masked text."""
    return not _wrong_figures(_Quote([figure]), [fact], text, start, end)


def _wrong_figures(quote: _Quote, facts: list[Fact], text: str, start: int, end: int) -> list[Figure]:
    if len(quote.figures) == 1:
        strictest = strictest_qualifiers(quote.figures[0], text, start, end)
        if any(_agrees(quote.figures[0], strictest, fact) for fact in facts):
            return []
    qualifiers = [qualifiers_of(figure, text, start, end) for figure in quote.figures]
    if quote.is_range and any(_in_range(quote.figures, qualifiers, fact) for fact in facts):
        return []
    pairs = zip(quote.figures, qualifiers, strict=True)
    return [figure for figure, said in pairs if not any(_agrees(figure, said, fact) for fact in facts)]


def _values(figure: Figure, fact: Fact) -> list[tuple[Decimal, int | None]]:
    """What the fact offers of the figure's kind. With a figure in a text comes its direction there."""
    if fact.text is not None:
        # A bare number may be copied from a table as it is printed. An amount has the table's scale.
        texts = [fact.in_full, fact.text] if figure.kind == BARE else [fact.in_full or fact.text]
        masked = prose.masked(" | ".join(filter(None, texts)))
        found = _every_number(masked, 0, len(masked))
        # A hypothesis's test may give 8% as 0.08.
        kinds = (figure.kind, BARE) if fact.is_hypothesis else (figure.kind,)
        fitting = [each for each in found if figure.kind == BARE or each.kind in kinds]
        return [(each.size, qualifiers_of(each, masked, 0, len(masked)).direction) for each in fitting]
    units = {MONEY: (figure.currency,), PERCENT: (RATIO,), prose.MULTIPLE: (MULTIPLE, NUMBER)}.get(
        figure.kind
    )
    if is_formula(fact.id) and figure.kind in (PERCENT, prose.MULTIPLE):
        units = (RATIO, MULTIPLE, NUMBER)
    if fact.value is None or (units and fact.unit not in units):
        return []
    # A bare number before a ratio may be its points.
    if not units and fact.unit == RATIO:
        return [(fact.value, None), (fact.value * 100, None)]
    return [(fact.value, None)]


def _comparable_values(figure: Figure, said: Qualifiers, fact: Fact) -> Iterator[Decimal]:
    """The fact's values that the figure's size may be compared with, its direction having been checked."""
    is_named_a_fall = fact.subject == RESEARCH and re.search("loss|drawdown|decline|debt", fact.id)
    is_size = catalog.entry(fact.id).is_size or is_named_a_fall or fact.unit in (SHARES, DAYS)
    is_size = is_size or (is_formula(fact.id) and not is_a_change(fact.id))
    if said.side and is_a_change(fact.id):
        said = said._replace(direction=said.direction or said.side)
    for value, direction in _values(figure, fact):
        if direction is not None:
            if direction * said.direction >= 0:
                yield value
        elif said.direction < 0:
            if value <= 0 or (is_size and not figure.sign):
                yield abs(value)
        elif value >= 0 or not said.direction:
            yield value
            if value < 0 and (said.may_be_size or is_size):
                yield -value


def _agrees(figure: Figure, said: Qualifiers, fact: Fact) -> bool:
    step = figure.step
    # After "about", the trailing zeros of a whole number are rounding.
    if said.is_rounded and step >= Decimal(1).scaleb(figure.power):
        step = max(step, Decimal(1).scaleb(int(figure.size.normalize().as_tuple().exponent)))
    # Below -5% is the larger fall, while "fell more than 5%" speaks of the size.
    bound = -said.bound if figure.sign < 0 else said.bound
    for value in _comparable_values(figure, said, fact):
        if abs(value - figure.size) * 2 <= step or (bound and (value - figure.size) * bound >= 0):
            return True
    return figure.sign < 0 < said.bound and any(value > 0 for value, _ in _values(figure, fact))


def _in_range(ends: list[Figure], qualifiers: list[Qualifiers], fact: Fact) -> bool:
    first, second = ends
    if first.sign or second.sign:
        low, high = sorted(each.size * (each.sign or 1) for each in ends)
        return any(low <= value <= high for value, _ in _values(second, fact))
    said = qualifiers[0] if qualifiers[0].direction else qualifiers[1]
    # Half a step of slack would let "4-6%" stand for 6.4%.
    return any(first.size <= value <= second.size for value in _comparable_values(second, said, fact))


def likeliest_first(figure: Figure, facts: list[Fact]) -> list[Fact]:
    def distance(fact: Fact) -> Decimal:
        return min(
            (abs(abs(value) - figure.size) for value, _ in _values(figure, fact)), default=Decimal("Infinity")
        )

    return sorted(facts, key=distance)
