"""What has changed since the last final review, and which facts moved it."""

from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from tool.book import runs, words
from tool.book.models.decision import Decision, Decisions
from tool.book.models.run import Watchlist
from tool.core.figures import money, plain
from tool.facts.citations import cited_ids
from tool.facts.model import Fact, value_of
from tool.portfolio.companies import companies
from tool.report import parts
from tool.report.context import Context
from tool.report.markdown import sentence, shown
from tool.report.model import Block, Cite, Paragraph, Section, Strong, Text, bullets, thesis_ref
from tool.scoring import wording
from tool.scoring.changes import other_value_then
from tool.scoring.review import Review

# A composite that moved by less, to the same action, is not news.
_NOTABLE = Decimal("0.05")
_DIMENSIONS_NAMED = 2
_FACTS_NAMED = 2
_MOST_MOVED = 8
_TITLE = "What changed"
_EVENTS = ("earnings", "filing", "move", "trigger")


class Moved(NamedTuple):
    symbol: str
    text: Text
    # Each as it was, or None if it is new, and as it is.
    facts: list[tuple[Fact | None, Fact]]


def blocks(context: Context) -> Iterator[Block]:
    book, review = context.book, context.review
    last = runs.final_before(book, review.name)
    # A run that cannot be read has lost its seal, which `validate` reports.
    recorded = last and book.document(last.path(runs.DECISIONS), Decisions).value
    watchlist = last and book.document(last.path(runs.WATCHLIST), Watchlist).value
    if not (last and recorded and watchlist):
        yield Section(_TITLE, [Paragraph("There is no earlier final review to compare with.")])
        return
    opening: list[Text] = ["Since ", parts.report_link(f"the review of {last.date}", last.name)]
    lines: list[Text] = []
    then = companies(book, review.manifest.date).fact_in(last.name, "portfolio/value")
    now = value_of(review.facts, "portfolio/value")
    if then and then.value is not None and now is not None:
        opening.append(f", when the portfolio was worth {shown(then)}")
        lines += _flows(context, last, now - then.value, then.caution)
    lines += _changes(context, last, recorded, watchlist)
    yield Section(
        _TITLE,
        [
            Paragraph([*opening, ":"]),
            *bullets(lines or ["Nothing of note, in what was gathered and scored."]),
        ],
    )


def _flows(context: Context, last: runs.Run, change: Decimal, caution_then: str) -> Iterator[str]:
    """Two values side by side read as a gain or a loss, so what was not earned is told apart."""
    flows = next((each for each in context.tax.flows if each.run == last.name), None)
    if flows is None:
        if change:
            yield "How much of the change in value is money put in or taken out is not known."
        return
    caution, told = context.caution("portfolio/gain", "portfolio/value") or caution_then, []
    if abs(flows.put_in) >= 1:
        told.append(f"{money(abs(flows.put_in))} was {'put in' if flows.put_in > 0 else 'taken out'}, net")
    if abs(flows.corrected) >= 1:
        way = "raises" if flows.corrected > 0 else "lowers"
        told.append(
            f"rows dated {last.date} or earlier were added or corrected, which {way} that value by "
            f"{money(abs(flows.corrected))}{caution_then}"
        )
    if told:
        earned = change - flows.put_in - flows.corrected
        outcome = f"{'lost' if earned < 0 else 'gained'} {money(abs(earned))}{caution}"
        yield sentence(f"{'; '.join(told)}; apart from that, the portfolio {outcome}")


def _changes(context: Context, last: runs.Run, recorded: Decisions, watchlist: Watchlist) -> Iterator[Text]:
    review = context.review
    known = companies(context.book, review.manifest.date)
    # A rename may have been imported since this review was gathered.
    own = {known.named(symbol, known.day): symbol for symbol in review.watchlist.symbols}

    def named(ticker: str) -> str:
        return own.get(known.named(ticker, last.date), "")

    moved = _moved(context, last.name, {named(each.symbol): each for each in recorded.decisions})
    for each in moved[:_MOST_MOVED]:
        line: list[Text] = [Strong(each.symbol), ": ", each.text, "."]
        for before, fact in each.facts:
            lead = f"{fact.label}: {shown(before)} →" if before else "New:"
            line += [f" {lead} {shown(fact)} ", Cite(fact.id), "."]
        yield line
    if others := moved[_MOST_MOVED:]:
        yield ["Also changed: ", parts.holding_refs([each.symbol for each in others]), "."]
    for slug, standing in review.health_by_thesis.items():
        if slug in recorded.theses and recorded.theses[slug].health != standing.health:
            yield [thesis_ref(slug), f" was {recorded.theses[slug].health}, and is {standing.health}."]
    for id, hypothesis in context.ended.items():
        slug, _, name = id.partition("/")
        kind = "Bear case" if hypothesis.is_bear else "Hypothesis"
        yield [f"{kind} {name} of ", thesis_ref(slug), f" is {hypothesis.status}: {hypothesis.forecast}"]
    was = {named(symbol) or symbol for symbol, each in watchlist.symbols.items() if each.held}
    now = {symbol for symbol, each in review.watchlist.symbols.items() if each.held}
    for lead, symbols in (("Newly held", now - was), ("No longer held", was - now)):
        if symbols:
            yield [f"{lead}: ", parts.holding_refs(sorted(symbols)), "."]


def _moved(context: Context, last: str, earlier: dict[str, Decision]) -> list[Moved]:
    """Changes of action, then of composite, then events; in each, the largest holding first."""
    review, ranked = context.review, []
    for now in review.decisions.decisions:
        symbol, before = now.symbol, earlier.get(now.symbol)
        events = [each.text for each in review.watchlist.symbols[symbol].changes if each.kind in _EVENTS]
        size = -(value_of(review.facts, f"{symbol}/value") or 0)
        if before and _is_news(before, now):
            names = _dimensions_moved(review, before, now)
            facts = list(_facts_moved(context, last, now, names))[:_FACTS_NAMED]
            text = _change_text(before, now, names)
            ranked.append((int(before.action == now.action), size, Moved(symbol, text, facts)))
        elif events:
            scored_in = review.watchlist.symbols[symbol].scored_in or last
            link = parts.report_link(scored_in[:10], scored_in)
            since: Text = "" if scored_in[:10] == last[:10] else ["since it was scored on ", link, ", "]
            ranked.append((2, size, Moved(symbol, [since, "; ".join(events)], [])))
    return [each for *_, each in sorted(ranked, key=lambda entry: entry[:2])]


def _is_news(before: Decision, now: Decision) -> bool:
    if before.composite is None or now.composite is None:
        return False
    actions = {words.action(each.action, now.held) for each in (before, now)}
    return len(actions) > 1 or abs(now.composite - before.composite) >= _NOTABLE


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
    was, is_now = (words.action(each.action, each.held) for each in (before, now))
    old, new = (wording.composite_text(each.composite) for each in (before, now))
    action = f"still {was}" if was == is_now else f"{was} → {is_now}"
    told = [
        f"{action} ({words.COMPOSITE} {new if old == new else f'{old} → {new}'})",
        *(
            f"{words.dimension(name)} {plain(before.scores[name])} → {plain(now.scores[name])}"
            for name in dimensions
        ),
    ]
    if was != is_now and (now.held_back or now.unraised):
        told.append(wording.decision_note(now))
    elif was != is_now and (before.held_back or before.unraised):
        told.append(f"last time, {wording.decision_note(before)}")
    return "; ".join(told)


def _facts_moved(
    context: Context, last: str, now: Decision, dimensions: list[str]
) -> Iterator[tuple[Fact | None, Fact]]:
    """Of the facts that the scorer cited for those dimensions."""
    review, prices = context.review, context.prices
    answers = review.sheets[now.symbol].scores
    for id in cited_ids(" ".join(answers[name].why for name in dimensions)):
        if (fact := review.facts.get(id)) is None:
            continue
        if before := other_value_then(prices, last, fact):
            yield before, fact
        elif fact.text is not None and not companies(prices.book, prices.day).fact_in(last, id):
            yield None, fact
