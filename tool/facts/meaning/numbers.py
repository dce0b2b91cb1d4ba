"""A number that is no figure, or a date, claims the fact all the same: "a P/E of 27", "14 points", "on 3 March"."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, timedelta

from tool.core.patterns import lazy_pattern
from tool.facts.meaning.mentions import MOVES, attached_before
from tool.facts.meaning.sentence import Cited, Contradiction, Sentence, truth_of
from tool.facts.meaning.terms import Kind, Term, terms, words_of
from tool.facts.model import DAYS, MULTIPLE, NUMBER, RATIO, SHARES, USD
from tool.facts.prose import BARE, Figure, is_year, word_set

_REMEDY = "give that, or follow your own number with [own]"
# What follows a number in a fact's own unit.
_UNITS = {
    DAYS: r" (?:more )?days?(?= (?:away|out|off|to|until|from|ahead|left)\b|\W*(?:\x00|$)|,)",
    SHARES: r" shares?\b",
    MULTIPLE: r" times\b",
}
_BEFORE_ANOTHER_COUNT = word_set("last past first bought sold buy sell add trim added another for")
_DIFFERENCES = lazy_pattern(r"excess_|strength_|drift|after_|curve_|sector_.*_\dm|.*_change_")
# With these, the number is a yardstick, and not the fact.
_A_YARDSTICK = lazy_pattern(
    r"(?i)\b(?:my|market|peers?|sector|average|typical\w*|usual\w*|normal\w*|histor\w+"
    r"|fair value|target|ceiling|floor|limit|threshold|ago|was|were|last)\b"
)
_DISOWNED = lazy_pattern(
    r"\b(?:would|nowhere|far from|not|ago|last|my|usual\w*|normal\w*|typical\w*|peers)\b"
)
_A_SCORE = lazy_pattern(r"(?i)\b(?:scor|rat(?:ing|ed)|dock|deduct|mark(?:ed|ing)?\b|worth|conviction)")
_COUNTED = lazy_pattern(r" (?:different |separate )?(?:insiders|buyers|sellers|directors|executives)\b")
_ENDS_A_PHRASE = lazy_pattern(
    r"\s*(?:[,;:.)\x00\u2014]|$)|\s(?:and|but|which|is|was|with|on|in|so|for|today|now"
    r"|\w{3,}(?<!day)(?<!week)(?<!month)(?<!year)(?<!quarter)(?<!time)(?<!point)s)\b"
)
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_DAY = r"(\d\d?)(?:st|nd|rd|th)?\b"
_DATE = lazy_pattern(
    r"\b\d{4}-(?P<iso>\d\d)-(\d\d)\b"
    rf"|\b(?:{_DAY} (?:of )?)?(?P<month>Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?"
    rf"|Sep(?:t|tember)?|Oct(?:ober)?|(?:Nov|Dec)(?:ember)?)\b(?:\.? {_DAY})?"
)
_REPORTS_ON = lazy_pattern(
    r"(?i)\b(?:reports?|earnings|results|print|date|due)(?: (?:is|are|next|again|due|comes?|lands?|arrives?|falls?|set"
    r"|scheduled|expected|slated|out|on|in|for|the|early|late|mid|(?:mon|tues|wednes|thurs|fri)day))*,?[ (-]+$"
)


def wrong_numbers(sentence: Sentence) -> Iterator[Contradiction]:
    loose = [each for each in sentence.numbers if each.kind == BARE and each not in sentence.figures]
    for number in loose:
        brackets = sentence.brackets_after(number.end)
        row = terms(sentence)
        at = next(
            (at for at, term in enumerate(row) if term.start == number.start and term.kind is Kind.NUMBER),
            None,
        )
        if (
            at is None
            or (brackets and not brackets.is_plain)
            or any(sentence.gives(number, each.fact) for each in sentence.cited)
        ):
            continue
        for cited in (each for each in sentence.cited if each.fact.value is not None):
            if (
                _claims(sentence, number, cited, row, at)
                and not any(sentence.gives(other, cited.fact) for other in sentence.numbers)
                and sentence.clause(number.start, number.end).is_stated
            ):
                yield Contradiction(number.start, number.end, truth_of(cited.fact), _REMEDY)
                break


def _claims(sentence: Sentence, number: Figure, cited: Cited, row: list[Term], at: int) -> bool:
    typed, rest = sentence.masked[number.start : number.end], sentence.masked[number.end : sentence.end]
    before, unit = attached_before(row, at), cited.fact.unit or ""
    links = [term.key for term in before]
    if is_year(number, sentence.masked) or re.match(r" ?(?:to|or|-|\u2013) ?\d", rest):
        return False
    if re.search(r"(?:points?|pts?)$", typed) and unit == RATIO:
        # Points are a difference, so only a fact that is one can be claimed.
        is_a_score = _A_SCORE.search(sentence.masked, sentence.start, number.start)
        return not is_a_score and bool(_DIFFERENCES.match(cited.entry.name))
    if cited.entry.name == "earnings_beats":
        return (
            bool(re.match(r" (?:out )?of (?:the |its )?(?:last |past )?(?:4|four)\b", rest))
            and "beat" in sentence.words
            and "miss" not in sentence.words
        )
    if unit in _UNITS and re.match(_UNITS[unit], rest):
        return not (at and row[at - 1].key in _BEFORE_ANOTHER_COUNT) and not re.match(
            r" days? (?:ago|after|before|later)", rest
        )
    if unit == NUMBER and cited.entry.name.startswith("insider"):
        return bool(_COUNTED.match(rest))
    measure = next((term for term in before if term.kind is Kind.MEASURE), None)
    if not measure or measure.key not in words_of(cited.entry) or not _ENDS_A_PHRASE.match(rest):
        return False
    if _A_YARDSTICK.search(sentence.masked, sentence.start, number.start) or _DISOWNED.search(rest):
        return False
    is_a_change = not MOVES.isdisjoint(links) and links[0] != "to"
    return (
        not is_a_change
        and unit in (MULTIPLE, NUMBER, USD, RATIO)
        and links[0] not in ("a", "an", "the", "in", "for")
    )


def wrong_dates(sentence: Sentence) -> Iterator[Contradiction]:
    for cited in sentence.cited:
        due = _report_day(sentence, cited)
        dates = list(_DATE.finditer(sentence.text, sentence.start, cited.start)) if due else []
        if not due or any(_is_day(each, due, exactly=not cited.fact.estimated) for each in dates):
            continue
        for each in dates[-1:]:
            head = sentence.text[sentence.start : each.start()]
            is_attached = _REPORTS_ON.search(head) or not sentence.text[each.end() : cited.start].strip(" [")
            is_past = re.search(
                r"(?i)\b(?:last|previous|since|after|before|by|until|reported|was|were)\b", head
            )
            if is_attached and not is_past and not re.search(r"(?i)\b(?:not|if)\b", head):
                yield Contradiction(
                    *each.span(), f"{cited.fact.id} puts the next report on {due}", "give that day"
                )


def _report_day(sentence: Sentence, cited: Cited) -> date | None:
    fact = cited.fact
    if "@" not in fact.id and cited.entry.name == "days_to_earnings" and fact.value is not None:
        return sentence.citable.run.date + timedelta(int(fact.value))
    if cited.entry.name == "next_earnings" and (found := re.search(r"\d{4}-\d\d-\d\d", fact.text or "")):
        with suppress(ValueError):
            return date.fromisoformat(found[0])
    return None


def _is_day(found: re.Match[str], due: date, *, exactly: bool) -> bool:
    """An estimate may be a week out."""
    month = int(found["iso"]) if found["iso"] else _MONTHS.index(found["month"][:3].lower()) + 1
    day = found[2] or found[3] or found[5]
    near = [due] if exactly else [due + timedelta(days) for days in range(-7, 8)]
    return any(each.month == month and int(day or each.day) == each.day for each in near)
