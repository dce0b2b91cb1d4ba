"""Label: a word attached to a figure names another measure or period, and its clause does not name the fact's own."""

from collections.abc import Iterator

from tool.core.patterns import lazy_pattern
from tool.facts.catalog.entry import Entry, Known
from tool.facts.meaning.mentions import (
    DETERMINERS,
    MOVES,
    PRESENT,
    TURNS,
    Mention,
    is_stated,
    lists,
)
from tool.facts.meaning.periods import Said, own_and_rival
from tool.facts.meaning.sentence import Contradiction, Sentence, truth_of
from tool.facts.meaning.terms import Kind, Term, measures, terms, words_of
from tool.facts.model import MULTIPLE, NUMBER, RATIO, USD
from tool.facts.prose import word_set

# These confirm a fact that has them, but are too common to contradict another.
_VAGUE = word_set(
    "return price stock shares close average high low peak support resistance value worth position cost basis gain "
    "loss target limit minimum move fall median history sector industry thesis exposure largest portfolio account "
    "market momentum beat miss beats expected estimate consensus yield weight drift overweight underweight stocks "
    "bonds equity tax dollar bill shift breach investments earned surprise saving cluster matched rank "
    "closed bought sold plan plans planned core headline spread estimates expect "
    "drawdown expects paid nasdaq unplanned discretionary"
) | {
    "of the portfolio",
    "of the book",
    "small caps",
    "s&p 500",
    "the index",
    "the benchmark",
    "short term",
    "long term",
    "total return",
    "moving average",
    "on cost",
}
# The vague words that do contradict a fact, since they name its opposite number.
_OPPOSITES = {
    "cost_basis": ("worth",),
    "value": ("paid", "cost"),
    "high_52w": ("low",),
    "low_52w": ("high",),
    "eps_actual": ("expect", "expects", "consensus", "estimate"),
    "insider_buys": ("sold",),
    "insider_sales": ("bought",),
}
# A plain return is not measured from a high, or against the index.
_FROM_A_HIGH = lazy_pattern(r"[\s\x00]*((?:below|off|under) (?:its|the) (?:[\w-]+ )?(?:highs?|peak))\b")
_AGAINST_THE_INDEX = lazy_pattern(
    r"\b((?:beat(?:en)?|(?:out|under)performed|lagged|trailed) (?:the )?(?:index|market|benchmark|SPY|@+)) by $"
)
_THE_STOCK = ("stock", "shares", "price", "share price")
PREPOSITIONS = word_set(
    "of on to from over per against vs versus than above below under near by into for behind beside off at in "
    "unlike like less minus plus after before through despite excluding including since until beat missed topped"
)
# Another subject starts in "despite the debt it trades at", and an object in "sales delivered a 9% gain".
_DETACHING = word_set(
    "it they its company produced produces delivered delivers generated generates offers makes pays"
)
_DATING = word_set(
    "of through after since until by ended ends finished finishes closed entered started began"
)
_WITHIN_A_FIGURE = word_set("ahead behind of better worse than more less against relative to the a per share")
_AFTER_A_NOUN = (
    PREPOSITIONS | PRESENT | TURNS | DETERMINERS | MOVES | word_set("and was with it multiple that as")
)


def wrong_labels(sentence: Sentence) -> Iterator[Contradiction]:
    for mention in (run[0] for run in lists(sentence) if len(run) == 1):
        row = terms(sentence)
        measure = _rival_measure(mention, row) or _rival_base(sentence, mention)
        for term, what in ((measure, "measure"), (_rival_period(mention, row), "period")):
            if term and is_stated(sentence, mention):
                remedy = f"name that {what}, or cite the fact that you mean"
                yield Contradiction(term.start, term.end, truth_of(mention.cited.fact), remedy)
                break


def preceding(row: list[Term], term: Term) -> str:
    """The word before it, articles aside."""
    return next((each.key for each in reversed(row[: row.index(term)]) if each.key not in DETERMINERS), "")


def _rival_measure(mention: Mention, row: list[Term]) -> Term | None:
    entry, own = mention.cited.entry, words_of(mention.cited.entry)
    left, right = _measure_before(mention, row), _measure_after(mention, row)
    attached = [term for term in (left, right) if term]
    # A vague word of the fact's own excuses only where it is the nearest.
    if not own or any(term.key in own and (term.key not in _VAGUE or term is right) for term in mention.near):
        return None
    following = next((term.key for term in row[mention.at + 1 :] if term.kind is not Kind.CITATION), "")
    # In "comes at a 61% margin", the noun after the figure is the one that it gives.
    is_named_after = mention.figure and any(phrase.endswith(f" {following}") for phrase in own)
    if left and (left.key in own or is_named_after):
        attached.remove(left)
    for term in attached:
        if term.key in _THE_STOCK:
            has_moved = term is left and not MOVES.isdisjoint(each.key for each in mention.before)
            if has_moved and mention.figure and entry.known is Known.REPORT and "_yoy" in entry.name:
                return term
        elif _names_another(term.key, entry) and (mention.figure or " " in term.key):
            return term
    return None


def _rival_base(sentence: Sentence, mention: Mention) -> Term | None:
    if not mention.figure or not mention.cited.entry.name.startswith("return_"):
        return None
    found = _FROM_A_HIGH.match(sentence.masked, mention.figure.end) or _AGAINST_THE_INDEX.search(
        sentence.masked, sentence.start, mention.figure.start
    )
    return Term(Kind.MEASURE, found[1], *found.span(1)) if found else None


def _names_another(phrase: str, entry: Entry) -> bool:
    if phrase in _OPPOSITES.get(entry.name, ()):
        return True
    # "Inflation" may be short for "core inflation".
    if phrase in _VAGUE or any(
        f" {phrase} " in f" {own} " for own in words_of(entry) if phrase not in ("cash", "sales")
    ):
        return False
    if phrase == "cash" and "cash" in entry.words:
        return False
    return any(_sort(other) == _sort(entry) for other in measures()[phrase])


def _sort(entry: Entry) -> tuple[str, bool]:
    return MULTIPLE if entry.unit == NUMBER else entry.unit, entry.per_share and entry.unit == USD


def _measure_before(mention: Mention, row: list[Term]) -> Term | None:
    term = next((each for each in mention.before if each.kind is Kind.MEASURE), None)
    if term is None:
        return None
    links = [each.key for each in mention.before[: mention.before.index(term)]]
    if _DETACHING.intersection(links):
        return None
    # An "earnings jump of 8%" is the stock's.
    if term.key == "earnings" and links[:1] == ["of"] and not mention.cited.entry.of_company and links[1:]:
        return None
    if preceding(row, term) in PREPOSITIONS:
        # "Return on sales of 9%" and "near its high at $9" give no figure for the word. "On sales of $9" does.
        is_a_base = mention.cited.entry.unit != USD and " " not in term.key and term.key.isalpha()
        if is_a_base or (links and links[-1] != "of"):
            return None
    # In "lifts the revenue multiple to" and "supports earnings at", the figure may be of anything.
    return None if links[-1:] in (["for"], ["in"], ["on"], ["a"], ["an"], ["the"]) else term


def _measure_after(mention: Mention, row: list[Term]) -> Term | None:
    term = next((each for each in mention.after if each.kind is Kind.MEASURE), None)
    if term is None:
        return None
    links = {each.key for each in mention.after[: mention.after.index(term)]}
    # A share "of sales" is not sales.
    if links & {"at", "for", "on", "a", "an", "its"} or ("of" in links and mention.cited.entry.unit == RATIO):
        return None
    following = row[row.index(term) + 1 :][:1]
    is_adjective = any(
        each.kind in (Kind.WORD, Kind.MEASURE) and each.key not in _AFTER_A_NOUN for each in following
    )
    return None if is_adjective and " " not in term.key and mention.cited.entry.unit != MULTIPLE else term


def _rival_period(mention: Mention, row: list[Term]) -> Term | None:
    own, rivals = own_and_rival(mention.cited.fact, mention.cited.entry)
    if not rivals or any(term.kind is Kind.PERIOD and Said[term.key] in own for term in mention.near):
        return None
    keys = {term.key for term in mention.before}
    if keys & {"high", "low"}:
        return None
    # "Fell to 8% this week" says when it got there, and "from" leads to another figure.
    if "to" in keys or "from" in (preceding(row, row[mention.at]), *(each.key for each in mention.after)):
        rivals = rivals & {Said.SEQUENTIAL, Said.FORWARD}
    if "@" in mention.cited.fact.id or "~" in mention.cited.fact.id:
        rivals = rivals - {Said.YEAR, Said.AGO}
    today = next((term for term in mention.after if term.key == "today"), None)
    if today and Said.DAY in rivals and keys & MOVES and not keys & PRESENT:
        return today
    # A period before the figure may say when it stood there, as in "ended the week up 36% since January".
    says_when = keys & {"still", "reached", "now"} or any(
        term.key in ("since", "from") for term in mention.near
    )
    leading = [term for term in mention.before if not says_when and preceding(row, term) not in _DATING]
    attached = [*mention.after, *leading]
    if not says_when and not any(term.kind is Kind.PERIOD for term in attached):
        attached = _elsewhere(mention, row)
    return next((term for term in attached if term.kind is Kind.PERIOD and Said[term.key] in rivals), None)


def _elsewhere(mention: Mention, row: list[Term]) -> list[Term]:
    """A period that opens the sentence, as in "Over the past year, it rose 8%", or that ends the figure's clause."""
    first = mention.at - len(mention.before)
    if first == 2 and row[1].key == "," and mention.figure:
        return row[:1]
    later = [
        term for term in mention.near if term.start > row[mention.at].start and term.kind is not Kind.CITATION
    ]
    keys = [term.key for term in later if term.kind is Kind.WORD]
    return later if set(keys) <= _WITHIN_A_FIGURE else []
