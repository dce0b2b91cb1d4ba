"""Where a sentence gives a fact, and the terms attached there: those that only linking words keep from it."""

from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

from tool.facts.meaning.sentence import Cited, Sentence
from tool.facts.meaning.terms import Kind, Term, terms
from tool.facts.prose import Figure, word_set

MOVES = word_set(
    "up down rose rise rises risen rising fell fall falls fallen falling grew grow grows grown growing growth gained "
    "gains climbed climbing climbs jumped jump surged soared rallied rally advanced increased increase dropped drop "
    "drops declined decline slid slide slipped sank shrank shrunk shrinking tumbled plunged slumped lost shed added "
    "returned eased widened narrowed expanded improved contracted accelerated slowed cooled bounced bounce higher "
    "lower dipped rebounded pullback"
)
PRESENT = word_set(
    "is are stands sits trades runs has have yields carries holds remains trading sitting running makes"
)
NOW = word_set("now today currently current presently latest present")
DETERMINERS = word_set("a an the its their our my this")
PRONOUNS = word_set("it its they their company firm business name")
_ADJECTIVES = word_set(
    "just only about around roughly nearly almost some still already also another mere full healthy strong solid "
    "robust hefty rich thin modest attractive impressive steep lofty cheap low high huge massive weak fat slim "
    "trailing reported total diluted adjusted gaap net annualised annualized realised realized sharply alone own "
    "remarkable striking stellar respectable comfortable generous meagre negative positive"
)
_LINKS = (MOVES | PRESENT | NOW | DETERMINERS | PRONOUNS | _ADJECTIVES) | word_set(
    "of at by to for on was were been had came comes in out stood sat traded ran reached reaches hit hits totalled "
    "totaled totals amounts amounted posted posts reports delivered delivers generated generates booked earns earned "
    "boasts sports shows showed pays offers produced produces managed held ratio rate multiple level priced valued "
    "treasury accounts represents continues run brought"
)
_LINKS_AFTER = MOVES | NOW | _ADJECTIVES | word_set("of in a an for at on its so far")
TURNS = word_set("but while whereas although though so because yet when which")
_NAMED = (Kind.MEASURE, Kind.PERIOD, Kind.COMPANY)


class Mention(NamedTuple):
    cited: Cited
    # None where the fact is cited with no figure.
    figure: Figure | None
    # Its place among the sentence's terms.
    at: int
    # The attached terms, the nearest first.
    before: list[Term]
    after: list[Term]
    # Its clause, as far as the figures on either side.
    near: list[Term]


def attached_before(row: list[Term], at: int) -> list[Term]:
    # In "a P/E (27x)" and "P/E: 27x", the mark links.
    opener = row[at - 1 : at] if at and row[at - 1].key in ("(", ":", "=") else []
    # So does any one adjective, as in "a blistering 58%".
    if (
        at > 1
        and row[at].kind is Kind.NUMBER
        and row[at - 1].kind is Kind.WORD
        and row[at - 2].key in ("a", "an")
    ):
        opener = [row[at - 1]]
    # And so does the comma of "the margin, at 9%, is thin".
    if at > 2 and [term.key for term in row[at - 2 : at]] == [",", "at"] and row[at - 3].kind is Kind.MEASURE:
        is_subject = all(term.kind in _NAMED or term.key in DETERMINERS for term in row[: at - 2])
        opener = [row[at - 1], row[at - 2]] if is_subject else []
    earlier = reversed(row[: at - len(opener)])
    return opener + list(takewhile(lambda term: term.kind in _NAMED or term.key in _LINKS, earlier))


def _attached_after(row: list[Term], at: int) -> list[Term]:
    later = row[at + 1 :]
    if later and later[0].kind is Kind.CITATION:
        later = later[1:]
    return list(takewhile(lambda term: term.kind in _NAMED or term.key in _LINKS_AFTER, later))


def _near(row: list[Term], at: int, reach: int) -> list[Term]:
    def goes_on(term: Term) -> bool:
        return term.kind not in (Kind.NUMBER, Kind.PAUSE) and term.key not in TURNS

    before = list(takewhile(goes_on, reversed(row[: at - reach])))
    after = list(takewhile(lambda term: goes_on(term) and term.key != "and", row[at + 1 :]))
    return [*reversed(before), *row[at - reach : at], *after]


@lru_cache(maxsize=2)
def mentions(sentence: Sentence) -> list[Mention]:
    """A figure that two cited facts could be is left out, as is one that none is."""
    row, found = terms(sentence), []
    valued = {each.fact.id: each for each in sentence.cited if each.fact.value is not None}
    places = {term.start: at for at, term in enumerate(row)} if valued else {}

    def mention(cited: Cited, figure: Figure | None, at: int) -> Mention:
        before = attached_before(row, at)
        after = _attached_after(row, at) if figure else []
        return Mention(cited, figure, at, before, after, _near(row, at, len(before)))

    for figure in (each for each in sentence.numbers if each.start in places):
        following = sentence.brackets_after(figure.end)
        if row[places[figure.start]].kind is not Kind.NUMBER or (following and not following.is_plain):
            continue
        fitting = {
            each.fact.id: each
            for each in (following.cited if following else valued.values())
            if each.fact.id in valued and sentence.gives(figure, each.fact)
        }
        if len(fitting) == 1:
            found.append(mention(fitting.popitem()[1], figure, places[figure.start]))
    if not sentence.figures and not found:
        for each in sentence.brackets:
            if (
                each.is_plain
                and len(each.cited) == 1
                and each.cited[0].fact.id in valued
                and each.start in places
            ):
                found.append(mention(each.cited[0], None, places[each.start]))
    return found


def is_stated(sentence: Sentence, mention: Mention) -> bool:
    term = terms(sentence)[mention.at]
    return sentence.clause(term.start, term.end).is_stated


@lru_cache(maxsize=2)
def lists(sentence: Sentence) -> list[list[Mention]]:
    """The runs of figures that only commas and "and" part, whose words stand together elsewhere."""
    row, found = terms(sentence), list[list[Mention]]()
    for each in mentions(sentence):
        between = row[found[-1][-1].at + 1 : each.at] if found else None
        if between is not None and all(
            term.kind is Kind.CITATION or term.key in (",", "and") for term in between
        ):
            found[-1].append(each)
        else:
            found.append([each])
    return found
