"""Label, of the company: the sentence gives one company's figure as another's."""

import re
from collections.abc import Iterator

from tool.facts.catalog.entry import SYMBOL, Place
from tool.facts.meaning.labels import preceding
from tool.facts.meaning.mentions import PRESENT, PRONOUNS, TURNS, Mention, is_stated, lists
from tool.facts.meaning.sentence import Contradiction, Sentence, truth_of
from tool.facts.meaning.terms import MARKET, Kind, Term, names_of, terms, watched
from tool.facts.prose import word_set

# With one of these, the figure may be of a company that goes unnamed.
_ANOTHER = word_set(
    "peer peers rival rivals competitor competitors customer customers supplier suppliers partner holding holdings "
    "other others another elsewhere alternative alternatives sibling neighbour leader winner loser laggard sector "
    "than versus vs against compared comparison contrast unlike like beside next while whereas when whose who "
    "where former latter instead rather swap switch prefer behind ahead trails lags beats match matches one "
    "something someone counterpart benchmark dream envy envies lacks needs wants offsets"
)
_OPENERS = (
    TURNS | word_set("and that with as since meanwhile , ; : ( \u2014 \u2013 even now today") | {"", " - "}
)


def wrong_companies(sentence: Sentence) -> Iterator[Contradiction]:
    for mention in (run[0] for run in lists(sentence) if len({each.cited.fact.subject for each in run}) == 1):
        if mention.cited.entry.subject != SYMBOL or not mention.cited.entry.name:
            continue
        term = _attached(sentence, mention) or _implied(sentence, mention)
        if term and is_stated(sentence, mention):
            fact = mention.cited.fact
            remedy = f"name {fact.subject}, whose figure it is, or cite that of the company that you mean"
            yield Contradiction(term.start, term.end, truth_of(fact), remedy)


def _is_rival(sentence: Sentence, mention: Mention, term: Term) -> bool:
    own, known = mention.cited.fact.subject, watched(sentence.citable.run)
    if term.kind is not Kind.COMPANY or term.key == own:
        return False
    # A fund goes by the name of its index, and a relative figure names what it is relative to.
    if term.key == MARKET or known[term.key].role != "stock":
        is_stock = own in known and known[own].role == "stock"
        return is_stock and mention.cited.entry.name.startswith("return_")
    return "peers" not in mention.cited.entry.name


def _names_own(sentence: Sentence, mention: Mention, start: int, end: int) -> bool:
    words = re.findall(r"\w+(?:\.\w+)?", re.sub(r"\[[^][]*\]", " ", sentence.text[start:end].lower()))
    return not names_of(mention.cited.fact.subject, sentence.citable.run).isdisjoint(words)


def _attached(sentence: Sentence, mention: Mention) -> Term | None:
    row = terms(sentence)
    left = next((term for term in mention.before if term.kind is Kind.COMPANY), None)
    right = next((term for term in mention.after if term.kind is Kind.COMPANY), None)
    owning = ("at", "for", "on", "in") if Place.POSITION in mention.cited.entry.places else ("at", "for")
    if right and preceding(row, right) in owning and mention.figure and not _is_possessive(sentence, right):
        term = right
    elif left and _is_owner(sentence, mention, left):
        term = left
    else:
        return None
    # What is plainly "Mirado's" is not excused by another name in the clause.
    near = mention.near or [row[mention.at]]
    is_excused = not _is_possessive(sentence, term) and _names_own(
        sentence, mention, near[0].start, near[-1].end
    )
    is_own_attached = any(each and each.key == mention.cited.fact.subject for each in (left, right))
    return term if _is_rival(sentence, mention, term) and not is_excused and not is_own_attached else None


def _is_possessive(sentence: Sentence, term: Term) -> bool:
    return bool(re.search("['\u2019]s?$", sentence.text[term.start : term.end]))


def _is_owner(sentence: Sentence, mention: Mention, term: Term) -> bool:
    """As the clause's subject, in "Halden's margin of", or in "the margin at Halden"."""
    row, links = terms(sentence), mention.before[: mention.before.index(term)]
    at = row.index(term)
    if preceding(row, term) in _OPENERS or row[at - 1].kind is Kind.PERIOD:
        return bool(mention.figure or links)
    if _is_possessive(sentence, term):
        # "Ahead of Halden's at 9%" gives the other's figure.
        return bool(mention.figure) and (not links or links[0].key == "of")
    is_its_measure = at == 1 or row[at - 2].kind is Kind.MEASURE or row[at - 2].key == "insiders"
    return row[at - 1].key in ("at", "for", "of") and is_its_measure and bool(mention.figure)


def _implied(sentence: Sentence, mention: Mention) -> Term | None:
    """The one company that the sentence is about, where nothing in the passage names the figure's own."""
    row, own = terms(sentence), mention.cited.fact.subject
    known = watched(sentence.citable.run)
    if (
        not mention.figure
        or own == sentence.symbol
        or own not in known
        or known[own].role != "stock"
        or not _ANOTHER.isdisjoint(term.key for term in row)
        or _names_own(sentence, mention, 0, sentence.end)
    ):
        return None
    named = [term for term in row if _is_rival(sentence, mention, term) and term.key != MARKET]
    first = mention.at - len(mention.before)
    has_no_other_subject = first == 0 or row[first - 1].key in _OPENERS - {"that", "which"}
    if not named:
        # In a score file, "it" and "the stock" are the company that is scored.
        subject = next((each for each in mention.before if each.key in PRONOUNS | {"stock", "shares"}), None)
        is_bare = first == 0 and mention.before and all(each.kind is not Kind.COMPANY for each in row)
        return (subject or row[mention.at]) if sentence.symbol and is_bare else None
    term = named[0]
    if len({each.key for each in named}) > 1 or preceding(row, term) not in _OPENERS | (
        {"for", "at"} if row[1] == term else set()
    ):
        return None
    between = row[row.index(term) + 1 : first]
    is_its_predicate = term in mention.near and len(between) <= 3 and term.start < row[mention.at].start
    if _is_possessive(sentence, term) and PRESENT.isdisjoint(each.key for each in mention.before):
        is_its_predicate = False
    return term if has_no_other_subject or is_its_predicate else None
