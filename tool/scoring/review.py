"""A run in memory: its frozen inputs, and the judgement written into it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from functools import cached_property
from typing import Any

from tool.analysis.citing import citable_in
from tool.book import layout, runs
from tool.book.models.decision import Decision, Decisions, Resolution, Restraint, Standing, ThresholdsMet
from tool.book.models.policy import Policy, Rubric
from tool.book.models.run import Manifest, Notice, Oversight, ScoreSheet, Watchlist
from tool.core.figures import rounded
from tool.core.names import some_of
from tool.core.text import outside_text
from tool.facts.citations import cited_ids
from tool.facts.model import Fact, Facts
from tool.facts.store import load_charts, load_facts, load_input
from tool.lint.carrying import origin_of
from tool.scoring import actions
from tool.scoring.constraints import constraints_on, may_constrain
from tool.theses.health import healthiest, standing
from tool.theses.observations import Observation, read_observations, read_prose, without_waivers
from tool.theses.status import ThesisStatus


@dataclass
class Review:
    name: str
    manifest: Manifest
    policy: Policy
    rubric: Rubric
    watchlist: Watchlist
    facts: Facts
    tax: dict[str, Any]
    sheets: dict[str, ScoreSheet] = field(default_factory=dict)
    observations: list[Observation] = field(default_factory=list)
    summary: str = ""
    charts: dict[str, Any] = field(default_factory=dict)
    oversight: Oversight = field(default_factory=Oversight)
    # By thesis, the ended hypotheses that count.
    resolutions: dict[str, list[Resolution]] = field(default_factory=dict)
    # Beyond the run's own facts: research, hypotheses and earlier runs.
    citable: Callable[[str], Fact | None] = field(default=lambda _: None)
    # Without it, only what an audit compares is worked out, and only the facts that bear on that are loaded.
    explains: bool = True

    @classmethod
    def of(cls, run: runs.Run, *, explains: bool = True) -> "Review":
        book = run.book
        frozen = (
            run.manifest,
            run.policy,
            run.rubric,
            run.watchlist,
            load_facts(run) if explains else load_facts(run, may_constrain),
            load_input(run, runs.TAX, dict) if run.is_weekly else {},
        )
        review = cls(run.name, *frozen, book.values(run.score_documents), read_observations(run))
        review.charts, review.explains = load_charts(run), explains
        review.summary = without_waivers(read_prose(run, run.path(runs.SUMMARY)))
        review.oversight, review.citable = book.load(run.path(runs.OVERSIGHT), Oversight), citable_in(run)
        for symbol, sheet in review.sheets.items():
            if sheet.carried_from and (origin := origin_of(book, symbol, sheet.carried_from)):
                given = book.load(origin.path(f"{runs.SCORES}/{symbol}.yaml"), ScoreSheet)
                review.sheets[symbol] = given.model_copy(update={"carried_from": origin.name})
        if run.status == "final":
            recorded = book.load(run.path(runs.DECISIONS), Decisions).theses
            review.resolutions = {slug: each.resolutions for slug, each in recorded.items()}
        else:
            review.count_resolutions(ThesisStatus(book, run.judged_through))
        return review

    def count_resolutions(self, status: ThesisStatus) -> None:
        self.resolutions = {slug: status.resolutions(slug, self.name) for slug in self.watchlist.theses}

    @cached_property
    def health_by_thesis(self) -> dict[str, Standing]:
        day, horizons = self.manifest.date, self.watchlist.horizons
        return {
            slug: standing(each, horizons.get(slug), day, self.rubric.health)
            for slug, each in self.resolutions.items()
        }

    def grouped_notices(self) -> list[Notice]:
        """An outage is one line, not one for each symbol."""
        alike: dict[str, list[Notice]] = {}
        for notice in self.watchlist.notices:
            alike.setdefault(notice.text, []).append(notice)
        return [
            Notice(subject=some_of([each.subject for each in group], 50), text=text, tells=group[0].tells)
            for text, group in alike.items()
        ]

    @cached_property
    def decisions(self) -> Decisions:
        """For every stock, and for any fund that was scored though it did not have to be."""
        rubric = self.rubric
        symbols = [
            symbol
            for symbol, watched in self.watchlist.symbols.items()
            if watched.needs_scores or (symbol in self.sheets and not self.sheets[symbol].is_blank)
        ]
        return Decisions(
            format=layout.FORMAT,
            method=actions.METHOD,
            run=self.name,
            date=self.manifest.date,
            weights={name: dimension.weight for name, dimension in rubric.dimensions.items()},
            min_weight_scored=rubric.min_weight_scored,
            broken_thesis_score=rubric.broken_thesis_score,
            unscored_counts_as=rubric.unscored_counts_as,
            theses=self.health_by_thesis,
            decisions=[self._decide(symbol) for symbol in symbols],
        )

    def _decide(self, symbol: str) -> Decision:
        sheet, watched = self.sheets.get(symbol) or ScoreSheet(), self.watchlist.symbols[symbol]
        answers = {name: sheet.scores[name] for name in self.rubric.dimensions if name in sheet.scores}
        scores = {name: answer.score for name, answer in answers.items() if answer.score is not None}
        constraints = constraints_on(symbol, self.watchlist, self.facts, self.policy.limits)
        if sheet.carried_from:
            age = self.manifest.date - date.fromisoformat(sheet.carried_from[:10])
            constraints.insert(0, Restraint(cause="carried", value=Decimal(age.days)))
        slug = healthiest(watched.theses, self.health_by_thesis)
        thesis = self.health_by_thesis[slug] if slug else None
        rise = thesis.raises_by if thesis else Decimal(0)
        rubric = actions.raised(self.rubric, rise)
        judgement = actions.judge(scores, rubric, constraints)
        unraised = (
            actions.judge(scores, self.rubric, constraints).action
            if rise and self.explains
            else judgement.action
        )
        reasons = answers.values() if self.explains and not sheet.carried_from else ()
        cited = cited_ids(" ".join(answer.why for answer in reasons))
        return Decision(
            symbol=symbol,
            action=judgement.action,
            composite=None if judgement.composite is None else rounded(judgement.composite, 6),
            held=watched.held,
            theses=watched.theses,
            thesis=slug,
            health=thesis.health if thesis else None,
            time_pressure=thesis.time_pressure if thesis else None,
            raised_by=rise,
            unraised=None if unraised == judgement.action else unraised,
            scorer=outside_text(sheet.scorer, 60),
            carried_from=sheet.carried_from,
            scores=scores,
            weight_scored=rounded(actions.weight_scored(scores, rubric), 6),
            thresholds=ThresholdsMet(**dict(rubric.thresholds)),
            held_back=judgement.held_back,
            causes=list(judgement.causes),
            flips=actions.flips(scores, rubric, constraints) if self.explains else [],
            cites=[id for id in cited if self.citable(id)],
        )
