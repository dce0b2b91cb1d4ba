"""`report.md`, from the run, and from the book the refusals that stand and the hypotheses just ended."""

from collections import Counter
from collections.abc import Iterator
from datetime import date
from functools import partial
from typing import Any

from tool.book import layout
from tool.book.models.account import Account
from tool.book.models.decision import Decision
from tool.book.models.run import Notice
from tool.book.reader import Book
from tool.core import clock
from tool.core.figures import percent, plain
from tool.core.names import some_of
from tool.facts.citations import cited_ids
from tool.facts.model import best_known, by_subject, over_priced, value_of
from tool.facts.triggers import fired
from tool.ledger.completeness import Completeness
from tool.portfolio.watchlist import hypotheses_as_of
from tool.report.agenda import agenda, dates_ahead
from tool.report.markdown import render
from tool.report.topics import Topics
from tool.report.what_changed import since_last_review
from tool.scoring import wording
from tool.scoring.review import Review
from tool.scoring.verdict_notes import standing_refusals


def shared_context(review: Review) -> dict[str, Any]:
    facts = review.facts

    grouped = by_subject(facts)
    symbols = review.watchlist.symbols
    return {
        "about": lambda subject: Topics(grouped.get(subject, [])),
        "review": review,
        "wording": wording,
        "some_of": some_of,
        "evidence": lambda text: [(id, review.citable(id)) for id in cited_ids(text)],
        "emergencies": fired(facts.values(), "emergency"),
        "manifest": review.manifest,
        "facts": facts,
        "best": partial(best_known, facts.get),
        "is_partial": over_priced("portfolio/value") in facts,
        "symbols": sorted(
            symbols, key=lambda each: (not symbols[each].held, -(value_of(facts, f"{each}/value") or 0))
        ),
        "notices": review.grouped_notices() + review.watchlist.gaps,
    }


def _stale_accounts(book: Book, review: Review) -> Iterator[Notice]:
    day = review.manifest.date
    for row in review.tax["cash"]:
        name = row["account"]
        account = book.document(f"{layout.ACCOUNTS}/{name}.yaml", Account).value or Account(kind="taxable")
        # As the run recorded it, whatever has been imported since.
        through = date.fromisoformat(row["complete_through"]) if row["complete_through"] else None
        known = Completeness(name, account, day, through)
        if known.is_older_than(review.policy.stale_account_days):
            yield Notice(subject=name, text=f"nothing is known of this account after {known.last_known}")


def render_report(book: Book, review: Review, *, final: bool) -> str:
    def arithmetic(decision: Decision) -> str:
        weights = {name: review.rubric.dimensions[name].weight for name in decision.scores}
        terms = " + ".join(
            f"{plain(weights[name])} x {plain(score)}" for name, score in decision.scores.items()
        )
        text = f"({terms}) / {sum(weights.values()):.4g} / 10 = {wording.composite_text(decision.composite)}"
        return (
            text
            if decision.weight_scored == 1
            else f"{text}, on {percent(decision.weight_scored)} of the weight"
        )

    cash = value_of(review.facts, "portfolio/cash")
    total = value_of(review.facts, "portfolio/value") or value_of(
        review.facts, over_priced("portfolio/value")
    )
    refusals, batches = standing_refusals(book, review), review.manifest.batches
    fetches: dict[tuple[str, str], Counter[str]] = {}
    for key, batch in batches.items():
        if batch.fetched:
            fetches.setdefault((batch.source, batch.fetched[:10]), Counter())[key.partition(":")[0]] += 1
    return render(
        "report.md",
        **shared_context(review),
        final=final,
        refusals=refusals,
        agenda=agenda(review, refusals),
        since=since_last_review(book, review),
        stale_accounts=list(_stale_accounts(book, review)),
        dates=dates_ahead(book, review),
        ended=[
            (f"{slug}/{name}", each)
            for slug in review.watchlist.theses
            for name, each in hypotheses_as_of(book, slug, clock.today()).items()
            if each.status != "active"
            and (each.resolved_in == review.name or each.resolved == review.manifest.date)
        ],
        unexplained=[
            name for name, each in review.watchlist.symbols.items() if each.needs_scores and not each.theses
        ],
        cash_share=percent(cash / total, fixed=True) if cash is not None and total and total > 0 else "",
        decisions=wording.by_urgency(review.decisions.decisions),
        arithmetic=arithmetic,
        fetches=fetches,
        own_files=[batch.url for batch in batches.values() if not batch.fetched],
    )
