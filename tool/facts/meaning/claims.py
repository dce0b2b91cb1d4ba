"""A claim made in words: who it is said of, for when, and which cited facts it rests on."""

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import cache, lru_cache
from typing import NamedTuple

from tool.facts.meaning.clauses import Clause
from tool.facts.meaning.periods import Said
from tool.facts.meaning.sentence import Contradiction, Sentence, truth_of
from tool.facts.meaning.terms import MARKET, Kind, names_of, terms, watched
from tool.facts.model import Fact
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
    r"fed_funds": "rates?|funds|fed",
    r"payrolls.*": "payrolls?|employment|jobs|economy",
    r".*cpi_yoy": "cpi|prices",
    r"index_sp500.*": "market|index|s&p|spy|stocks",
    r"sector_.*": "sector",
    r"twr|mwr": "portfolio|book|we|returns?",
    r"(?:return|since|excess|strength)_.*|gain.*|close|from_high|momentum": f"{STOCK}|returns?|momentum",
    r"pe|ps|ev_sales": "multiple|valuation|e|s",
    r"cash.*": "cash",
    r"debt": "debt|borrowings",
    r"weight|value": "weight|position",
    r"volatility.*|vix": "volatility|vol|vix",
    r"unemployment": "unemployment|rate",
}
# Stretches of time that no fact covers.
_VAGUE = (
    r"\b(?:years|months|weeks|days|quarters|decades?|since|lately|recent(?:ly)?|today|at (?:first"
    r"|times|one point)|most of|part of"
    r"|on the (?:news|print|report|results|call)|(?:from|off) (?:its|the|their) (?:\w+ )?(?:low"
    r"|high|peak|bottom|trough)s?)\b"
)
ADVERBS = (
    r"(?!(?:briefly|previously|formerly|usually|normally|typically|historically|rarely|hardly"
    r"|initially|likely|"
    r"possibly|probably|temporarily|occasionally|supply)\b)\w+ly|still|now|also|just|already|again"
    r"|well|far|much|even|back|both|too"
)
_HELPERS = "is|are|was|were|has|have|been|remains?|remained|stays?|stayed|keeps?|kept|continues?|continued"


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
    return re.findall(
        r"[^\W\d_][\w&]*", re.sub(r"['\u2019]s\b|\d[\d.,]*(?:[a-z]{0,3}\b)?", " ", text.lower())
    )


@cache
def _links(more: str) -> re.Pattern[str]:
    return re.compile(f"{_HELPERS}|{ADVERBS}|{more}")


def last_noun(text: str, more_links: str = "at") -> str:
    """The word that a verb at the end of the text is said of, or nothing."""
    links = _links(more_links)
    text = re.sub(r"\b(continue[sd]?) to\b", r"\1", text)
    return next((word for word in reversed(words_in(text)) if not links.fullmatch(word)), "")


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

    @property
    def periods(self) -> set[Said | None]:
        """Those that its clause names. None stands for a stretch that no fact covers."""
        first, (start, end) = self.match.start() - len(self.head), self.match.span()
        found: set[Said | None] = set()
        rest = self.clause
        for term in terms(self.sentence):
            if (
                term.kind is Kind.PERIOD
                and first <= term.start < end + len(self.tail)
                and not (term.start < end and start < term.end)
            ):
                found.add(Said[term.key])
                rest = rest.replace(self.sentence.masked[term.start : term.end].lower(), " ")
        return found | {None} if re.search(_VAGUE, rest) else found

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
        later = self.sentence.brackets_after(self.match.end())
        gap = self.sentence.masked[self.match.end() + len(self.tail) : later.start] if later else ""
        is_near = later and (
            MARK in self.tail
            or (
                not self.cited_before
                and re.fullmatch(r"(?:[,:]|\(|with) ?(?:at |an? |with |up |down )?[^a-z]*x?\W*", gap)
            )
        )
        if later and is_near:
            found = [each.fact for each in later.cited] if later.is_plain else []
        elif later and re.fullmatch(r"(?:after|despite) [^,;]*", gap):
            found = [each.fact for each in later.cited if "/since_" in each.fact.id]
        else:
            # In "despite a 9% loss the stock is rising", the subject comes after the citation.
            has_new_subject = re.search(r"\b(?:the|its|it) \w", self.head.rpartition(MARK)[2])
            found = [] if has_new_subject else self.cited_before
        return [fact for fact in found if sure_value(fact) is not None]

    def is_said_of(self, fact: Fact, nouns: str, more_links: str = "at") -> bool:
        """Whether its subject is one of the nouns, or the fact's company."""
        head = re.sub(
            r"\b(?:over|in|for|on) the (?:past |last |latest )?(?:\w+ )?(?:week|months?|quarter|year)\b",
            "",
            self.head,
        )
        # In "sales at Halden", the subject is the sales.
        if (owner := re.search(r"(?<=\w) (?:at|for) (\w+)", head)) and self.names(fact, owner[1]):
            head = head.replace(owner[0], "")
        noun = last_noun(re.sub(r"(?<=closed) the (?:week|day)", "", head), more_links)
        if re.search(
            r"\b(?:peers?|rivals?|competitors?|others?|industry|customers?|segment|division|unit)\b", head
        ):
            return False
        if self.names_another(fact):
            return False
        return bool(re.fullmatch(nouns, noun)) or (
            noun != "" and self.names(fact, noun) and "|it|" in f"|{nouns}|"
        )

    def names(self, fact: Fact, word: str) -> bool:
        run = self.sentence.citable.run
        company = watched(run).get(fact.subject)
        return word in names_of(fact.subject, run) or bool(
            company and f" {word}" in company.name.lower() and company.name.lower() in self.before
        )

    def names_another(self, fact: Fact, reach: int = 0) -> bool:
        """Whether another company comes before its words, or within `reach` of their start."""
        start = self.match.start()
        return any(
            term.kind is Kind.COMPANY and term.key not in (fact.subject, MARKET)
            for term in terms(self.sentence)
            if start - len(self.head) <= term.start < start + reach
        )

    def refuted(self, remedy: str, *facts: Fact) -> Contradiction:
        return Contradiction(*self.match.span(), ", and ".join(map(truth_of, facts)), remedy)


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    # Every claim starts with a word, and saying so spares trying each of them at every other place.
    return re.compile(rf"(?<![\w-])(?=\w)(?:{pattern})(?!\w)", re.IGNORECASE)


@lru_cache(maxsize=2)
def _with_indexes(text: str, masked: str) -> str:
    """The masked text, with "S&P 500" put back."""
    return re.sub(
        "@+",
        lambda found: (
            name if (name := text[found.start() : found.end()]).startswith(("S&P", "Nasdaq")) else found[0]
        ),
        masked,
    )


def claims(sentence: Sentence, pattern: str) -> Iterator[Claim]:
    """Each use of the words, but for those that are denied, supposed, forecast, quoted or told of the past."""
    text = _with_indexes(sentence.text, sentence.masked)
    for match in _compiled(pattern).finditer(text, sentence.start, sentence.end):
        clause = Clause(text[sentence.start : match.start()], text[match.end() : sentence.end])
        if clause.is_plain_fact:
            head, tail = clause.core
            # The passive turns a comparison round.
            if not (
                re.search(r"\b(?:is|are|was|were|been|being) (?:\w+ )?$", head)
                and re.match(r"\w+(?:ed|en|run)$", match[0])
                and tail.startswith(" by ")
            ):
                yield Claim(sentence, match, head, tail)
