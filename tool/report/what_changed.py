"""What has changed since the last final review, and which facts moved it."""

from collections.abc import Iterator
from datetime import date
from decimal import Decimal
from typing import NamedTuple

from tool.book import layout, runs
from tool.book.models.decision import Decision, Decisions
from tool.book.models.run import Watchlist
from tool.book.reader import Book
from tool.core.figures import money, plain
from tool.facts.citations import cited_ids
from tool.facts.model import Fact, value_of
from tool.scoring import wording
from tool.scoring.changes import facts_then, other_value_then
from tool.scoring.review import Review

# A composite that moved by less, to the same action, is not news.
_NOTABLE = Decimal("0.05")
_DIMENSIONS_NAMED = 2
_FACTS_NAMED = 2
_EVENTS = ("earnings", "filing", "move", "trigger")


class Moved(NamedTuple):
    symbol: str
    text: str
    # Each as it was, or None if it is new, and as it is.
    facts: list[tuple[Fact | None, Fact]]


class Since(NamedTuple):
    day: date
    value: Fact | None
    flows: str
    moved: list[Moved]
    health: list[str]
    opened: list[str]
    closed: list[str]


def since_last_review(book: Book, review: Review) -> Since | None:
    own = layout.run_order(review.name)
    last = next((run for run in runs.final_reviews(book) if layout.run_order(run.name) < own), None)
    # A run that cannot be read has lost its seal, which `validate` reports.
    recorded = last and book.document(last.path(runs.DECISIONS), Decisions).value
    watchlist = last and book.document(last.path(runs.WATCHLIST), Watchlist).value
    if not (last and recorded and watchlist):
        return None
    was, now = (
        {symbol for symbol, each in one.symbols.items() if each.held} for one in (watchlist, review.watchlist)
    )
    health = [
        f"{slug} was {recorded.theses[slug].health}, and is {standing.health}"
        for slug, standing in review.standings.items()
        if slug in recorded.theses and recorded.theses[slug].health != standing.health
    ]
    value, gain = map(facts_then(book, last.name).get, ("portfolio/value", "portfolio/gain"))
    moved = _moved(book, review, last.name, {each.symbol: each for each in recorded.decisions})
    flows = _flows(review, value, gain)
    return Since(last.date, value, flows, moved, health, sorted(now - was), sorted(was - now))


def _flows(review: Review, value_then: Fact | None, gain_then: Fact | None) -> str:
    """Two values side by side read as a gain or a loss, so money that came or went is told apart."""
    value, gain = value_of(review.facts, "portfolio/value"), review.facts.get("portfolio/gain")
    if value is None or value_then is None or value_then.value is None:
        return ""
    change = value - value_then.value
    # The label holds the day from which a gain is measured.
    if (
        not (gain and gain_then and gain.label == gain_then.label)
        or gain.value is None
        or gain_then.value is None
    ):
        return "How much of the change in value is money put in or taken out is not known" if change else ""
    earned = gain.value - gain_then.value
    if abs(put_in := change - earned) < 1:
        return ""
    return (
        f"{money(abs(put_in))} was {'put in' if put_in > 0 else 'taken out'}, net; apart from that, the portfolio "
        f"{'lost' if earned < 0 else 'gained'} {money(abs(earned))}{gain.caution or gain_then.caution}"
    )


def _moved(book: Book, review: Review, last: str, earlier: dict[str, Decision]) -> list[Moved]:
    """Changes of action, then of composite, then events; in each, the largest holding first."""
    ranked = []
    for now in review.decisions.decisions:
        symbol, before = now.symbol, earlier.get(now.symbol)
        events = [each.text for each in review.watchlist.symbols[symbol].changes if each.kind in _EVENTS]
        size = -(value_of(review.facts, f"{symbol}/value") or 0)
        if before and _is_news(before, now):
            names = _dimensions_moved(review, before, now)
            facts = list(_facts_moved(book, review, last, now, names))[:_FACTS_NAMED]
            text = _change_text(before, now, names)
            ranked.append((int(before.action == now.action), size, Moved(symbol, text, facts)))
        elif events:
            scored_in = (review.watchlist.symbols[symbol].scored_in or last)[:10]
            since = "" if scored_in == last[:10] else f"since it was scored on {scored_in}, "
            ranked.append((2, size, Moved(symbol, since + "; ".join(events), [])))
    return [each for *_, each in sorted(ranked, key=lambda entry: entry[:2])]


def _is_news(before: Decision, now: Decision) -> bool:
    if before.composite is None or now.composite is None:
        return False
    words = {wording.action_word(each.action, now.held) for each in (before, now)}
    return len(words) > 1 or abs(now.composite - before.composite) >= _NOTABLE


def _dimensions_moved(review: Review, before: Decision, now: Decision) -> list[str]:
    """Those that pushed the composite the way it went, the hardest first."""
    way = 1 if (now.composite or 0) >= (before.composite or 0) else -1
    push = {
        name: way * (score - before.scores[name]) * review.rubric.dimensions[name].weight
        for name, score in now.scores.items()
        if name in before.scores
    }
    return sorted((name for name in push if push[name] > 0), key=lambda name: -push[name])[:_DIMENSIONS_NAMED]


def _change_text(before: Decision, now: Decision, dimensions: list[str]) -> str:
    was, is_now = (wording.action_word(each.action, each.held) for each in (before, now))
    old, new = (wording.composite_text(each.composite) for each in (before, now))
    parts = [
        f"{f'still {was}' if was == is_now else f'{was} → {is_now}'} ({new if old == new else f'{old} → {new}'})",
        *(f"{name} {plain(before.scores[name])} → {plain(now.scores[name])}" for name in dimensions),
    ]
    if was != is_now and (now.held_back or now.unraised):
        parts.append(wording.decision_note(now))
    elif was != is_now and (before.held_back or before.unraised):
        parts.append(f"last time, {wording.decision_note(before)}")
    return "; ".join(parts)


def _facts_moved(
    book: Book, review: Review, last: str, now: Decision, dimensions: list[str]
) -> Iterator[tuple[Fact | None, Fact]]:
    """Of the facts that the scorer cited for those dimensions."""
    answers = review.sheets[now.symbol].scores
    for id in cited_ids(" ".join(answers[name].why for name in dimensions)):
        if (fact := review.facts.get(id)) is None:
            continue
        splits = book.prices(fact.subject).splits if fact.subject in review.watchlist.symbols else {}
        if before := other_value_then(book, last, fact, splits):
            yield before, fact
        elif fact.text is not None and not facts_then(book, last).get(id):
            yield None, fact
