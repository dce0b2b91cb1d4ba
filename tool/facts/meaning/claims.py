"""A claim made in words: who it is said of, for when, and which cited facts it rests on."""

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import cache
from typing import NamedTuple

from tool.facts.meaning.sentence import Contradiction, Sentence, truth_of
from tool.facts.model import Fact, Period
from tool.facts.prose import MARK

STOCK = "stock|shares?|price|close|px|name|position|holding|it|they"
COMPANY = "company|business|firm|it|they"
# What a sentence calls a fact when it is the subject. The first name that fits is taken.
_NOUNS = {
    r"(?:revenue|segment).*": "revenues?|sales|line|turnover",
    r"eps_surprise|earnings_beats": f"eps|earnings|results?|quarter|print|report|management|{COMPANY}",
    r"eps_.*|net_income.*": "eps|earnings|profits?|income|line|share",
    r"free_cash.*|fcf_(?!margin).*": "fcf|flow|yield",
    r".*margin.*": "margins?|profitability",
    r"shares_yoy": "count",
    r"inventory.*": "inventory|inventories",
    r"oil.*": "oil|crude|wti|prices?",
    r"dollar.*": "dollar|greenback|index",
    r"credit_spread.*": "spreads?",
    r"yield_.*": "yields?|rates?|year",
    r"fed_funds": "rates?|funds",
    r"payrolls.*": "payrolls?|employment|jobs",
    r".*cpi_yoy": "cpi|prices",
    r"index_sp500.*": "market|index|s&p|spy|stocks",
    r"sector_.*": "sector",
    r"twr|mwr": "portfolio|book|we|returns?",
    r"(?:return|since|excess|strength)_.*|gain.*|close|from_high|momentum": f"{STOCK}|returns?|momentum",
    r"pe|ps|ev_sales": "multiple|valuation|e|s",
    r"cash.*": "cash",
    r"debt": "debt|borrowings",
    r"weight": "weight|position",
    r"volatility.*|vix": "volatility|vol|vix",
    r"unemployment": "unemployment|rate",
}
_PERIODS = {
    Period.DAY: r"today|yesterday|(?:the|one|a) day|session|(?:mon|tues|wednes|thurs|fri)day|1d",
    Period.MONTHS_3: r"(?:three|3)[ -]months?|quarter(?:ly)?|90 days|3m",
    Period.MONTHS_6: r"(?:six|6)[ -]months?|half[ -]year|6m",
    Period.YEAR_TO_DATE: r"year[ -]to[ -]date|ytd|this year|since january",
    Period.YEAR: r"(?:twelve|12)[ -]months?|52[ -]weeks?|year(?![ -]to)|yoy|y/y|1y",
    Period.WEEK: r"week(?:ly)?",
    Period.MONTH: r"month(?:ly)?|30 days|1m",
    None: r"years|months|weeks|days|quarters|decades?|since|sequential\w*|qoq|q/q|quarter[ -]o\w+[ -]quarter|from (?:its|the)|off (?:its|the) (?:low|high)s?",
}
_PERIOD = "|".join(rf"\b({words})\b" for words in _PERIODS.values())
ADVERBS = (
    r"(?!(?:briefly|previously|formerly|usually|normally|typically|historically|rarely|hardly|initially|likely|"
    r"possibly|probably|temporarily|occasionally|supply)\b)\w+ly|still|now|also|just|already|again|well|far|much|even|back|both|too"
)
_HELPERS = "is|are|was|were|has|have|been|remains?|remained|stays?|stayed|keeps?|kept|continues?|continued"
_BREAK = r"[;:()\u2013\u2014]|,\s| -+ |\b(?:and|but|yet|while|whereas|(?:al)?though|so|because|which|despite|after|with|as(?! (?:much|large|big|high|fast)))\b"
_NOT_NOW = (
    r"\b(?:expect\w*|forecast\w*|guid(?:e[sd]?|ance|ing)|project\w*|predict\w*|hop(?:e|es|ing)|wants?|needs?|should|must|can"
    r"|fears?|feared|worr\w+|claims?|argues?|says?|said|thought|next|used to|had|earlier|previously|briefly|then|until|before"
    r"|excluding|ex|adjusted|organic\w*|underlying|constant|intraday|seems?|looks? (?:like|set)|rarely|seldom|hardly|often|usually"
    r"|(?:in|during|through) (?:the )?(?:early |late |mid-?)?(?:jan|feb|mar(?:ch)?\b|apr|may|jun|jul|aug|sep|oct|nov|dec|spring|summer|autumn|winter|20\d\d)\w*)\b|@@"
)
_CLAUSE_START = re.compile(_BREAK)


def name_of(fact: Fact) -> str:
    return fact.id.partition("/")[2]


def nouns_of(fact: Fact) -> str:
    name = re.split("[~@]", name_of(fact))[0]
    return next((nouns for names, nouns in _NOUNS.items() if re.fullmatch(names, name)), "(?!)")


def sure_value(fact: Fact | None) -> Decimal | None:
    """A doubted figure contradicts nothing."""
    return None if fact is None or fact.doubt else fact.value


def sibling(sentence: Sentence, fact: Fact, name: str) -> Fact | None:
    """Another figure of the same subject, if it is sure."""
    found = sentence.citable(f"{fact.subject}/{name}")
    return None if sure_value(found) is None else found


def words_in(text: str) -> list[str]:
    return re.findall(r"[^\W\d_][\w&]*", re.sub(r"['\u2019]s\b|\d[\d.,]*[a-z]{0,3}\b", " ", text.lower()))


@cache
def _links(more: str) -> re.Pattern[str]:
    return re.compile(f"{_HELPERS}|{ADVERBS}|{more}")


def last_noun(text: str, more_links: str = "at") -> str:
    """The word that a verb at the end of the text is said of, or nothing."""
    links = _links(more_links)
    text = re.sub(r"\b(continue[sd]?) to\b", r"\1", text)
    return next((word for word in reversed(words_in(text)) if not links.fullmatch(word)), "")


def periods_in(text: str) -> set[Period | None]:
    """None stands for a stretch that no fact covers."""
    periods = list(_PERIODS)
    return {periods[(found.lastindex or 0) - 1] for found in re.finditer(_PERIOD, text)}


class Claim(NamedTuple):
    """Some words that a sentence states of the present, with the rest of their clause in lower case."""

    sentence: Sentence
    match: re.Match[str]
    head: str
    tail: str

    @property
    def words(self) -> str:
        return self.match[0].lower()

    @property
    def clause(self) -> str:
        return self.head + self.words + self.tail

    @property
    def before(self) -> str:
        """From the start of the sentence."""
        return self.sentence.masked[self.sentence.start : self.match.start()].lower()

    @property
    def lead(self) -> str:
        """From the words to the next citation."""
        return self.tail.partition(MARK)[0]

    def cited_between(self, start: int, end: int) -> list[Fact]:
        return [each.fact for each in self.sentence.cited if start <= each.start < end]

    @property
    def cited_before(self) -> list[Fact]:
        return self.cited_between(self.match.start() - len(self.head), self.match.start())

    @property
    def cited_after(self) -> list[Fact]:
        return self.cited_between(self.match.end(), self.match.end() + len(self.tail))

    @property
    def facts(self) -> list[Fact]:
        """The sure figures in its clause's next brackets, or else those before it, or else after a comma."""
        later = next((each for each in self.sentence.brackets if each.start >= self.match.end()), None)
        gap = self.sentence.masked[self.match.end() + len(self.tail) : later.start] if later else ""
        is_near = later and (
            MARK in self.tail or (not self.cited_before and re.fullmatch(r"(?:[,:]| \(| with) ?(?:at |an? |with )?[^a-z]*x?\W*", gap))
        )
        if later and is_near:
            found = [each.fact for each in later.cited] if later.is_plain else []
        else:
            found = self.cited_before
        return [fact for fact in found if sure_value(fact) is not None]

    def is_said_of(self, fact: Fact, nouns: str, more_links: str = "at") -> bool:
        """Whether its subject is one of the nouns, or the fact's company."""
        head = re.sub(r"\b(?:over|in|for|on) the (?:past |last |latest )?(?:\w+ )?(?:week|months?|quarter|year)\b", "", self.head)
        noun = last_noun(head, more_links)
        if re.search(r"\b(?:peers?|rivals?|competitors?|others?|industry|customers?|segment|division|unit)\b", head):
            return False
        if self.sentence.companies_in(self.match.start() - len(self.head), self.match.start()) - {fact.subject}:
            return False
        return bool(re.fullmatch(nouns, noun)) or (noun != "" and self.names(fact, noun) and "|it|" in f"|{nouns}|")

    def names(self, fact: Fact, word: str) -> bool:
        return word in self.sentence.names_of(fact.subject)

    def refuted(self, remedy: str, *facts: Fact) -> Contradiction:
        return Contradiction(*self.match.span(), ", and ".join(map(truth_of, facts)), remedy)


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![\w-])(?:{pattern})(?!\w)", re.IGNORECASE)


def claims(sentence: Sentence, pattern: str) -> Iterator[Claim]:
    """Each use of the words, but for those that are denied, supposed, forecast, quoted or told of the past."""
    for match in _compiled(pattern).finditer(sentence.masked, sentence.start, sentence.end):
        clause = sentence.clause(*match.span())
        head = _CLAUSE_START.split(clause.before.lower())[-1]
        tail = _CLAUSE_START.split(clause.after.lower())[0]
        is_quoted = len(re.findall('["\u201c\u201d]', clause.before)) % 2
        is_supposed = re.search(r"\b(?:would|could|will|might|may|is (?:my|the|our))\b", tail)
        # "Nearly doubled" states something, though "nearly fired" does not.
        stated = clause._replace(before=re.sub(r"(?i)\b(?:nearly|almost) (?=$|an? )", "", clause.before))
        if stated.is_stated and not (is_quoted or is_supposed or re.search(_NOT_NOW, f"{head} {tail.partition(MARK)[0]}")):
            yield Claim(sentence, match, head, tail)
