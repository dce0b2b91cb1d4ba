"""Stale: the figure of an earlier review or quarter is given as today's."""

import re
from collections.abc import Iterator

from tool.core.patterns import lazy_pattern
from tool.facts.meaning.mentions import NOW, PRESENT, PRONOUNS, TURNS, Mention, is_stated, mentions
from tool.facts.meaning.sentence import Contradiction, Sentence, truth_of
from tool.facts.meaning.terms import Kind, terms

_EARLIER = lazy_pattern(r"[@~].*")
_IS = {"is", "are", "remains", "trades", "looks", "seems", "offers", "leaves"}
_THEN = lazy_pattern(
    r"\b(?:(?i:ago|earlier|previous\w*|prior|then|before|review|last time|back|old|once|entry|as of"
    r"|had|spring|summer|autumn|winter)"
    r"|Jan\w*|Feb\w*|Mar(?:ch)?|Apr\w*|May|June?|July?|Aug\w*|Sep\w*|Oct\w*|Nov\w*|Dec\w*|Q[1-4]|20\d\d)\b"
)


def stale_figures(sentence: Sentence) -> Iterator[Contradiction]:
    for mention in mentions(sentence):
        fact, figure = mention.cited.fact, mention.figure
        today = sentence.citable(_EARLIER.sub("", fact.id)) if _EARLIER.search(fact.id) else None
        if not figure or not today or today.value is None:
            continue
        if sentence.gives(figure, today):
            continue
        if _is_given_as_today(sentence, mention) and is_stated(sentence, mention):
            truth = f"{fact.id} is an earlier figure, and {truth_of(today)}"
            yield Contradiction(figure.start, figure.end, truth, "say when it was, or give the latest")


def _is_given_as_today(sentence: Sentence, mention: Mention) -> bool:
    row = terms(sentence)

    def speaks_of_then(start: int, end: int) -> bool:
        return bool(_THEN.search(re.sub(r"\[[^][]*\]", "", sentence.text[start:end])))

    if not mention.near or speaks_of_then(mention.near[0].start, mention.near[-1].end):
        return False
    attached = [*mention.before, *mention.after]
    said = {
        word for term in attached for word in re.findall(r"\w+", sentence.text[term.start : term.end].lower())
    }
    first = mention.at - len(mention.before)
    opens_clause = (
        first == 0 or row[first - 1].kind is Kind.PAUSE or row[first - 1].key in TURNS | {"and", "with"}
    )
    # "Up from $9 today" and "above the $9 now" do not say that it is $9.
    is_at_now = (
        mention.before[:1]
        and mention.before[0].key == "at"
        and any(term.key == "now" for term in row[max(0, first - 3) : first])
    )
    if is_at_now or (
        said & (NOW | {"friday", "yesterday"})
        and (opens_clause or any(term.key in NOW for term in mention.before))
    ):
        return True
    has_today = any(each.fact.id == _EARLIER.sub("", mention.cited.fact.id) for each in sentence.cited)
    if has_today or not opens_clause or speaks_of_then(sentence.start, sentence.end):
        return False
    if said & PRESENT or re.match(r"(?i)\W*it['\u2019]s", sentence.text[sentence.start : sentence.end]):
        return any(
            term.kind in (Kind.MEASURE, Kind.COMPANY) or term.key in PRONOUNS for term in mention.before
        )
    # "At 24x, it is cheap" and "a margin of 9% is thin" have their verb after the figure.
    verbs = (
        term.key
        for term in row[mention.at :]
        if term.key in PRESENT | _IS or re.fullmatch(r"was|were|\w{3,}ed", term.key)
    )
    is_subject = first <= 1 and bool(mention.before) and mention.before[0].key in ("at", "of")
    return is_subject and not said & {"was", "were", "our", "my"} and next(verbs, "") in _IS
