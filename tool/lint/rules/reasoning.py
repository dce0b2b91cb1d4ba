"""Reasoning that is thin, borrowed, or out of date."""

import re
from collections.abc import Iterator
from datetime import date, timedelta

from tool.book import layout, runs
from tool.book.faults import Fault
from tool.book.models.policy import Policy
from tool.core.calendar import trading_day_after
from tool.core.names import counted
from tool.facts import prose
from tool.facts.citations import EVIDENCE, cited_ids
from tool.facts.meaning.clauses import clause_at, denies
from tool.facts.model import Fact
from tool.lint.passages import Passage, Reason
from tool.lint.rule import rule
from tool.lint.scope import Scope

_NEWS = r"research/|[^/]+/(news|filing|lead)_"
_FRESH = r"(?m)^CATALYST_STATE:\s*(?:[A-Z.]+ *\|? +)?(FRESH|NEW)\b(?s:.*?)(?=\n\s*\n|\n[A-Z_]{4,}:|\Z)"
_CALLED_FRESH = (
    r"(?i)\b(?:(?:fresh|breaking|today['\u2019]s|(?-i:[Nn]ew))\s(?:catalyst|news|headline)s?(?:\stoday)?"
    r"|(?:catalyst|news)\s(?:today|is\s(?:still\s)?(?:fresh|(?-i:new))))\b"
)
_NOT_YET = (
    r"(?i)\b(?:(?:need|lack|await|want|require)\w*|absent|little|hardly|than|from|last|was|since|old|stale)\b"
)


def _cited(reason: Reason) -> list[str]:
    return cited_ids(reason.answer.why) if reason.answer.score is not None else []


def _is_hearsay(id: str, passage: Passage) -> bool:
    if id.startswith("research/"):
        return not ((fact := passage.citable(id)) and fact.is_verified)
    return "/news_" in id


@rule("warning")
def headline_only(scope: Scope) -> Iterator[Fault]:
    """A score other than `news_sentiment` rests on nothing but headlines or unverified research.

    why: "Demand is soaring [research/hbm]."                                        # before
    why: "Demand is soaring [research/hbm], and it is up 8% [NVDA/return_1m]."      # after
    """
    for reason in scope.passages.reasons:
        ids = _cited(reason) if reason.dimension != "news_sentiment" else []
        if ids and all(_is_hearsay(id, reason.passage) for id in ids):
            yield reason.fault(
                f"{reason.dimension} rests only on headlines or research; cite a gathered figure too"
            )


@rule("warning")
def borrowed_facts(scope: Scope) -> Iterator[Fault]:
    """A score cites other symbols' facts and none of its own, as when a reason is copied from the wrong file.

    why: "It rose 8.2% [AMD/return_1m]."        # before, in NVDA.yaml
    why: "It rose 3.1% [NVDA/return_1m]."       # after
    """
    for reason in scope.passages.reasons:
        subjects = {id.partition("/")[0].replace("-", ".") for id in _cited(reason)}
        if (
            subjects
            and all(each.isupper() for each in subjects)
            and reason.symbol.replace("-", ".") not in subjects
        ):
            others = ", ".join(sorted(subjects))
            yield reason.fault(f"{reason.dimension} of {reason.symbol} rests only on facts about {others}")


def _fresh_catalysts(scope: Scope) -> Iterator[tuple[Passage, tuple[int, int], list[Fact]]]:
    """Each with the place to point at, and the dated news that it cites. A card's `catalyst` is always called fresh."""
    for passage in scope.passages.every:
        found = re.finditer(_FRESH, passage.text) if "CATALYST_STATE" in passage.text else ()
        claims = [(each[0], each.span(1)) for each in found]
        claims += _called_fresh(passage) if passage.is_of_card else []
        for text, span in [(passage.text, (0, 20))] if _is_catalyst_key(passage) else claims:
            cited = filter(None, map(passage.citable, cited_ids(text)))
            yield passage, span, [fact for fact in cited if fact.as_of and re.match(_NEWS, fact.id)]


def _called_fresh(passage: Passage) -> Iterator[tuple[str, tuple[int, int]]]:
    """The sentences that cite news and call it fresh, each with the place of those words."""
    text = prose.masked(passage.text)
    for found in re.finditer(_CALLED_FRESH, text):
        clause = clause_at(text, *found.span())
        around = f"{clause.head} {clause.tail}"
        if not clause.is_stated or denies(clause.tail) or re.search(_NOT_YET, around):
            continue
        sentence = passage.text[found.start() - len(clause.before) : found.end() + len(clause.after)]
        is_dismissed = re.match(r"(?i)\W*(?:none|no|nothing)\b", clause.after)
        if not is_dismissed and any(re.match(_NEWS, id) for id in cited_ids(sentence)):
            yield sentence, found.span()


def _is_catalyst_key(passage: Passage) -> bool:
    return passage.keys[:1] + passage.keys[2:] == ("names", "catalyst")


def _days_in_play(published: date, today: date) -> int:
    """News does not age while the market waits for its first session since."""
    if published >= today:
        return 0
    return (today - trading_day_after(published) + timedelta(1)).days


@rule("error")
def stale_catalyst(scope: Scope) -> Iterator[Fault]:
    """A catalyst is called fresh, but the newest news cited for it is older than `news_window_hours`.

    The age is counted in whole days, back from the review's date, less any on which the market was shut straight
    after the news: Friday's is a day old on Monday. On a card, a name's `catalyst` must cite such news, and a sentence
    that speaks of a "fresh catalyst" is checked under any key.

        CATALYST_STATE: FRESH | New orders [research/orders]            # before: nine days old
        CATALYST_STATE: PRICED_IN | New orders [research/orders]        # after
    """
    for passage, span, news in _fresh_catalysts(scope):
        run = passage.citable.run
        policy = scope.book.document(run.path(runs.POLICY), Policy).value
        if not news and _is_catalyst_key(passage):
            yield passage.fault("cite the dated news that makes this a catalyst, or leave it out", *span)
        if news and policy:
            newest = max(news, key=lambda fact: fact.as_of or date.min)
            day = newest.as_of or run.date
            if _days_in_play(day, run.date) * 24 > policy.news_window_hours:
                age = counted((run.date - day).days, "day")
                message = f"{newest.id} is {age} old, and news is fresh for {policy.news_window_hours} hours"
                yield passage.fault(message, *span)


@rule("warning")
def undated_catalyst(scope: Scope) -> Iterator[Fault]:
    """A catalyst is called fresh, but cites no news or research that would show its age."""
    for passage, span, news in _fresh_catalysts(scope):
        if not (news or _is_catalyst_key(passage)):
            yield passage.fault("cite the news or research that makes this fresh", *span)


@rule("warning")
def unlinked_evidence(scope: Scope) -> Iterator[Fault]:
    """An `EVIDENCE:` observation does not start with a hypothesis of its thesis and `supports` or `contradicts`.

    EVIDENCE: Orders are up [NVDA/revenue_yoy]                  # before
    EVIDENCE: H1 supports | Orders are up [NVDA/revenue_yoy]    # after; or `other-thesis/H1`
    """
    for passage in (each for each in scope.passages.every if not each.keys):
        for prefix in re.finditer(r"(?m)^(EVIDENCE):\s+", passage.text):
            found = EVIDENCE.match(passage.text, prefix.end())
            if found is None:
                yield passage.fault(
                    "start with the hypothesis, as in `H1 supports |` or `H1 contradicts |`", *prefix.span(1)
                )
            elif not passage.citable(
                id := found[1] if "/" in found[1] else f"{layout.stem(passage.path)}/{found[1]}"
            ):
                yield passage.fault(f"there is no hypothesis {id}", *found.span(1))
