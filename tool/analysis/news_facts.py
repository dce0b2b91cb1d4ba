"""The few stories worth a scorer's time, each with its age and what the price has done since."""

import re
from collections.abc import Iterator
from datetime import datetime, timedelta

from tool.analysis.headlines import (
    RETOLD_WITHIN,
    STORIES_KEPT,
    Weight,
    names_of,
    says_the_same,
    weight_of,
    words_of,
)
from tool.book.prices import split_ratio
from tool.core import calendar, clock
from tool.core.names import counted, short_hash
from tool.core.text import outside_text
from tool.facts.declared import declared
from tool.facts.model import Fact
from tool.portfolio.prices import Prices
from tool.sources.records import NEWS_WINDOW, News, Story

_HEADLINE_LENGTH = 120
_EVENTS_FIRST = 2


def news_facts(symbol: str, name: str, news: News, prices: Prices, moment: datetime) -> list[Fact]:
    """`moment` is the review's. Nothing later counts, and ages are measured from it."""
    facts: list[Fact] = []
    for story in _chosen(symbol, name, news.stories, moment):
        key, day = short_hash(f"{story.published.date()} {words_of(story.headline)}"), story.published.date()
        publisher, age = outside_text(story.publisher, 24) or "News", _age(moment - story.published)
        fact = declared(f"{symbol}/news_{key}", publisher=publisher, age=age)
        link = story.link if re.fullmatch(r"https?://[!#-;=?-~]{1,400}", story.link) else None
        text = outside_text(story.headline, _HEADLINE_LENGTH)
        facts.append(fact.worded(text, day, batch=f"news:{symbol}", link=link))
        facts += _move_since(symbol, key, story.published, prices, moment)
    if moment.date() < clock.today():
        return facts or [no_news(symbol, "the source has no story from so far back")]
    return facts or [no_news(symbol, f"no story of the last {NEWS_WINDOW.days} days was found")]


def no_news(symbol: str, reason: str) -> Fact:
    return declared(f"{symbol}/news").absent(reason)


def _chosen(symbol: str, name: str, stories: list[Story], moment: datetime) -> list[Story]:
    """Its latest events come first, then what else names it. A story told again keeps the time it was first told."""
    recent = [
        each
        for each in stories
        if moment - NEWS_WINDOW <= each.published <= moment and words_of(each.headline)
    ]
    recent.sort(key=lambda each: each.published)
    names = names_of(symbol, name)
    # Finnhub lists much that only mentions a rival. Where nothing names the company, its choice is all there is.
    relevant = [
        each for each in recent if each.summary is None or names.search(f"{each.headline} {each.summary}")
    ] or recent
    words = {each.headline: set(words_of(each.headline)) for each in relevant}
    ranked = sorted(
        relevant, key=lambda each: (bool(names.search(each.headline)), each.published), reverse=True
    )
    # Else a day's comment on a large company crowds out the week's lawsuit.
    events = [each for each in ranked if weight_of(each.headline, names) == Weight.EVENT][:_EVENTS_FIRST]
    chosen: list[Story] = []
    for story in (*events, *ranked):
        first = next(each for each in relevant if _is_retold(each, story, words))
        if first not in chosen:
            chosen.append(first)
        if len(chosen) == STORIES_KEPT:
            break
    return chosen


def _is_retold(first: Story, story: Story, words: dict[str, set[str]]) -> bool:
    is_same = says_the_same(words[first.headline], words[story.headline])
    return story.published - first.published <= RETOLD_WITHIN and (is_same or first.link == story.link != "")


def _age(span: timedelta) -> str:
    hours = span // timedelta(hours=1)
    return counted(hours, "hour") if hours < 72 else counted(span.days, "day")


def _move_since(
    symbol: str, key: str, published: datetime, prices: Prices, moment: datetime
) -> Iterator[Fact]:
    """From the last close before the story. Nothing until there has been a close since."""
    history = prices.history(symbol)
    start, last = calendar.last_close(published), history.latest(moment.date())
    before = history.close_on(start)
    if before and last and last.date > start:
        splits = split_ratio(history.splits, start, last.date)
        change = last.close * splits / before - 1
        yield declared(f"{symbol}/since_{key}", day=start).measured(
            change, last.date, batch=f"prices:{symbol}", doubt=prices.doubt(symbol, start, last.date)
        )
