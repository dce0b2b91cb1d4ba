"""A sentence as a row of terms: measures in the catalogue's words, periods, companies and the words between."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from functools import cache, lru_cache
from typing import NamedTuple

from tool.book import runs
from tool.book.models.run import Watched, Watchlist
from tool.core.patterns import lazy_pattern
from tool.facts import catalog
from tool.facts.catalog.entry import Entry
from tool.facts.meaning import periods
from tool.facts.meaning.sentence import Sentence
from tool.facts.prose import MARK, word_set

MARKET = "SPY"


class Kind(Enum):
    WORD = auto()
    MEASURE = auto()
    PERIOD = auto()
    COMPANY = auto()
    NUMBER = auto()
    CITATION = auto()
    PAUSE = auto()


class Term(NamedTuple):
    kind: Kind
    # A word in lower case, a measure's phrase, the name of a `Said`, or a ticker.
    key: str
    start: int
    end: int


_WORD = r"[^\W_]+(?:[/&.][^\W_]+)*"
_TOKEN = lazy_pattern(rf"(?P<word>{_WORD})(?:'s?(?!\w))?|(?P<cited>{MARK}+)|[,;:()|\u2013\u2014=]| -+ ")
_PERIOD = lazy_pattern(periods.PHRASE, re.IGNORECASE)
# These start many names, and many sentences.
_COMMON = word_set(
    "the first general united american advanced international national global new best total target taiwan "
    "bank home texas southern public applied digital energy capital dollar real core strong next main"
)


def phrase_key(phrase: str) -> str:
    return " ".join(_stem(word) for word in re.findall(_WORD, phrase.lower()))


def _stem(word: str) -> str:
    """Only plurals that name what their singular does."""
    return (
        word[:-1]
        if word in ("margins", "revenues", "profits", "spreads", "averages", "highs", "lows")
        else word
    )


@cache
def words_of(entry: Entry) -> frozenset[str]:
    return frozenset(phrase_key(each) for each in entry.words.split(", ") if each)


@cache
def measures() -> dict[str, list[Entry]]:
    """The entries that each phrase may name."""
    found: dict[str, list[Entry]] = {}
    for entry in (each for section in catalog.SECTIONS.values() for each in section):
        for phrase in words_of(entry):
            found.setdefault(phrase, []).append(entry)
    return found


@lru_cache(maxsize=8)
def watched(run: runs.Run) -> dict[str, Watched]:
    watchlist = run.book.document(run.path(runs.WATCHLIST), Watchlist).value
    return watchlist.symbols if watchlist else {}


@lru_cache(maxsize=8)
def _phrases(run: runs.Run) -> tuple[dict[str, tuple[Kind, str]], set[str]]:
    """Every phrase, and every start of one. A company's has its capitals. A name that two share is neither's."""
    owners: dict[str, set[str]] = {"S&P 500": {MARKET}, "S&P": {MARKET}}
    for symbol, each in watched(run).items():
        words = re.findall(_WORD, each.name) if each.role == "stock" else []
        names = [" ".join(words[:count]) for count in range(1, len(words) + 1)]
        for name in (*names, *(name.title() for name in names), symbol):
            if name == symbol or name.lower() not in _COMMON:
                owners.setdefault(name, set()).add(symbol)
    found = {phrase: (Kind.MEASURE, phrase) for phrase in measures()} | {
        name: (Kind.COMPANY, min(symbols))
        for name, symbols in owners.items()
        if len(symbols) == 1
        and len(name) > 1
        and not name.islower()
        and (name.lower() not in measures() or MARKET in symbols)
    }
    starts = {
        " ".join(each.lower().split()[:count]) for each in found for count in range(1, each.count(" ") + 2)
    }
    return found, starts


def names_of(symbol: str, run: runs.Run) -> set[str]:
    """Whatever might stand for it, however loosely."""
    each = watched(run).get(symbol)
    return {symbol.lower(), *re.findall(_WORD, each.name.lower() if each else "")[:1]}


@lru_cache(maxsize=2)
def terms(sentence: Sentence) -> list[Term]:
    return list(_terms(sentence))


def _terms(sentence: Sentence) -> Iterator[Term]:
    first = sentence.start
    text = sentence.text[first : sentence.end].replace("\u2019", "'").replace("\n", " ").replace("\xa0", " ")
    for each in sentence.brackets:
        text = text[: each.start - first] + MARK * (each.end - each.start) + text[each.end - first :]
    numbers = {each.start - first: each.end - first for each in sentence.numbers}
    number_at = {at: start for start, end in numbers.items() for at in range(start, end)}
    figures = {each.start - first for each in sentence.figures}
    tokens, done = list(_TOKEN.finditer(text)), 0
    phrases, starts = _phrases(sentence.citable.run)
    for index, token in enumerate(tokens):
        start, end = token.span()
        if start < done:
            continue
        number = number_at.get(start)
        kind, key = Kind.WORD, (token["word"] or token[0]).lower()
        if number in figures:
            kind, start, end = Kind.NUMBER, number, numbers[number]
        elif not token["word"]:
            kind = Kind.CITATION if token["cited"] else Kind.PAUSE
        else:
            may_start_one = key in starts or _stem(key) in starts
            phrase = _longest(tokens[index : index + 6], phrases, starts) if may_start_one else None
            period = _PERIOD.match(text, start)
            if period and period.lastgroup and not (phrase and phrase.end >= period.end()):
                kind, key, end = Kind.PERIOD, period.lastgroup, period.end()
            elif phrase:
                kind, key, _, end = phrase
            elif number is not None:
                kind, start, end = Kind.NUMBER, number, numbers[number]
        done = end
        yield Term(kind, key, first + start, first + end)


def _longest(
    tokens: list[re.Match[str]], phrases: dict[str, tuple[Kind, str]], starts: set[str]
) -> Term | None:
    """The longest phrase that the tokens start with."""
    found = None
    typed = stems = ""
    for token in tokens:
        word = token["word"] or MARK
        typed, stems = f"{typed} {word}".lstrip(), f"{stems} {_stem(word.lower())}".lstrip()
        if stems not in starts and typed.lower() not in starts:
            break
        if known := phrases.get(typed) or phrases.get(stems):
            found = Term(*known, tokens[0].start(), token.end())
    return found
