"""The news of a company that its last scoring had not seen."""

from collections.abc import Iterable, Iterator
from datetime import date

from tool.analysis.headlines import (
    RETOLD_WITHIN,
    STORIES_KEPT,
    Weight,
    is_reworded,
    names_of,
    says_the_same,
    weight_of,
    words_of,
)
from tool.book.models.run import Change
from tool.book.runs import Run
from tool.facts.model import Fact
from tool.portfolio.companies import Companies


def fresh_news(symbol: str, name: str, since: Run, own: list[Fact], known: Companies) -> Iterator[Change]:
    """One change at most, which names the weightiest story. Gather records it, so no later release adds to it."""
    stories, names = _stories(own), names_of(symbol, name)
    # Some companies do something every day. Of those, only an event counts.
    is_always_in_the_news = sum(bool(names.search(each.text or "")) for each in stories) >= STORIES_KEPT
    least = Weight.EVENT if is_always_in_the_news else Weight.OWN
    weights = {each: weight for each in stories if (weight := weight_of(each.text or "", names)) >= least}
    seen = _stories(known.facts_in(since.name, symbol, "news_")) if weights else []
    # An older story that a full packet had no room for was passed over, and has not become news since.
    first_day = since.date if len(seen) >= STORIES_KEPT else date.min
    fresh = [
        each for each in weights if _day(each) >= first_day and not any(_retells(each, old) for old in seen)
    ]
    if fresh:
        story = max(fresh, key=lambda each: (weights[each], _day(each)))
        yield Change(kind="news", text=f'news of {story.as_of}, "{story.text}" [{story.id}]')


def _stories(facts: Iterable[Fact]) -> list[Fact]:
    return [each for each in facts if "/news_" in each.id and each.text]


def _day(story: Fact) -> date:
    return story.as_of or date.min


def _retells(story: Fact, seen: Fact) -> bool:
    told, retold = seen.text or "", story.text or ""
    return (
        bool(story.link and story.link == seen.link)
        or says_the_same(set(words_of(told)), set(words_of(retold)))
        or (_day(story) - _day(seen) <= RETOLD_WITHIN and is_reworded(told, retold))
    )
