"""The pages that a scorer reads, and the blank files that it fills."""

from collections.abc import Callable
from typing import Any

from tool.book import runs
from tool.facts.model import Fact, by_id
from tool.facts.store import FactLines
from tool.facts.triggers import fired
from tool.lint.carrying import resolved_since
from tool.portfolio.companies import companies
from tool.portfolio.watchlist import active_theses
from tool.report.budget import Budget
from tool.report.build import shared_context
from tool.report.markdown import Markdown, cite, escaped, filled, render
from tool.report.release import release_note
from tool.review.gather.collect import Collection
from tool.scoring.memory import after_id
from tool.scoring.review import Review
from tool.scoring.theses import hypothesis_states, in_view, to_end

MAX_LOTS_SHOWN = 3
MAX_PACKET_BYTES = 4499
# Minor parts fill a packet only this far, so that twelve of them and their recall fit in one review's reading.
USUAL_PACKET_BYTES = 3400


def render_packets(review: Review, collection: Collection) -> dict[str, str]:
    """By path within the run."""
    book, shared = collection.book, shared_context(review)
    memory, status = collection.memory, collection.thesis_status
    shared |= {"memory": memory, "to_end": to_end(book, status, review.watchlist.theses)}
    pages = {runs.OVERVIEW: _overview(review, shared, collection)}
    for slug, thesis in active_theses(book, collection.day).items():
        states = hypothesis_states(book, status, slug, memory.observations)
        pages[f"theses/{slug}.md"] = render(
            "thesis.md",
            **shared,
            slug=slug,
            thesis=thesis,
            created=status.created(slug, thesis),
            hypotheses=[each.flat() for each in in_view(states, status.day)],
        )
    for symbol, watched in review.watchlist.symbols.items():
        pages[f"holdings/{symbol}.md"] = holding_page(symbol, shared, collection)
        if watched.needs_scores or watched.theses:
            pages[f"{runs.SCORES}/{symbol}.yaml"] = render("scores.yaml", **shared, symbol=symbol)
    return pages


def _overview(review: Review, shared: dict[str, Any], collection: Collection) -> str:
    """It leaves out what the last review had just the same."""
    book, last = collection.book, next(iter(collection.memory.runs), None)
    then = FactLines(last) if last else None

    def unchanged(facts: list[Fact]) -> bool:
        before = [then.get(each.id) if then else None for each in facts]
        return all(
            old and (old.value, old.as_of) == (new.value, new.as_of) and not new.doubt
            for old, new in zip(before, facts, strict=True)
        )

    standards = (book.soul, book.policy.guidance, book.rubric.dimensions)
    return render(
        "overview.md",
        **shared,
        **_listings(review, shared),
        soul=book.soul,
        last=last,
        unchanged=unchanged,
        same_standards=last and standards == (last.soul, last.policy.guidance, last.rubric.dimensions),
    )


def holding_page(symbol: str, shared: dict[str, Any], collection: Collection) -> str:
    book, memory, watched = collection.book, collection.memory, collection.watchlist.symbols[symbol]
    position = collection.portfolio.positions.get(symbol)
    ended = (
        resolved_since(book, watched.theses, watched.scored_in, collection.day) if watched.scored_in else ()
    )
    usual = USUAL_PACKET_BYTES if collection.plan.depth == "full" else None
    budget = Budget(MAX_PACKET_BYTES, where=f"`tool fact sheet {symbol}`", usual_bytes=usual)
    page = filled(
        "holding.md",
        **shared,
        part=budget.part,
        fired=fired,
        symbol=symbol,
        watched=watched,
        profile=companies(book, collection.day).profiles.get(symbol),
        own=shared["about"](symbol).unmarked(),
        release=release_note(symbol, by_id(collection.by_subject.get(symbol, [])), collection.day),
        lots=position.lot_rows(collection.day) if position else [],
        max_lots=MAX_LOTS_SHOWN,
        after_id=after_id,
        earlier=[
            each._replace(superseded=None)
            for each in memory.earlier_values(symbol, watched, collection.facts)
        ],
        reasons=[*watched.changes, *ended],
    )
    return budget.fitted(page)


def _listings(review: Review, shared: dict[str, Any]) -> dict[str, Callable[..., object]]:
    watched = {symbol: review.watchlist.symbols[symbol] for symbol in shared["symbols"]}

    def weighed(symbols: list[str]) -> Markdown:
        weights = {each: cite(shared["best"](f"{each}/weight")) or "not held" for each in symbols}
        return Markdown("; ".join(f"{escaped(symbol)} {weight}" for symbol, weight in weights.items()))

    return {
        "weighed": weighed,
        "in_thesis": lambda slug: [symbol for symbol, each in watched.items() if slug in each.theses],
        "outside_theses": lambda role: [
            symbol for symbol, each in watched.items() if each.role == role and not each.theses
        ],
    }
