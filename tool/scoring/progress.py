"""What is left to do in the open run."""

from decimal import Decimal
from functools import cached_property
from typing import NamedTuple

from tool.book import runs
from tool.book.models.run import ScoreSheet
from tool.core import actions
from tool.core.actions import NextAction
from tool.facts.model import best_known
from tool.facts.store import FactLines
from tool.lint.carrying import reasons_to_score
from tool.lint.finding import Finding
from tool.scoring.cautions import Caution, gathered_long_ago, not_ended

# A name that is only watched queues as if it were this much of the portfolio.
_LEAST_WEIGHT = Decimal("0.01")


class ToDo(NamedTuple):
    symbol: str
    dimensions: list[str]
    packet: str
    scores: str
    weight: Decimal | None
    # Why it needs fresh scores. With none, those of `scored_in` may be carried.
    reasons: list[str]
    scored_in: str | None


def blocking(run: runs.Run, findings: list[Finding]) -> list[Finding]:
    """The run keeps its own copy of the policy, so an edit there blocks nothing, nor one in another open run."""
    others = tuple(f"{each.folder}/" for each in runs.open_runs(run.book, None) if each.kind != run.kind)
    return [
        each
        for each in findings
        if each.severity == "error" and not each.path.startswith(("policy/", *others))
    ]


class Progress:
    def __init__(self, run: runs.Run) -> None:
        self.run = run

    @cached_property
    def required(self) -> list[str]:
        return [symbol for symbol, watched in self.run.watchlist.symbols.items() if watched.needs_scores]

    @cached_property
    def to_do(self) -> list[ToDo]:
        """Most money and most change first. A dimension is done once it has a score, or a why."""
        run, facts, left = self.run, FactLines(self.run), []
        for symbol, watched in run.watchlist.symbols.items():
            document = run.score_documents.get(symbol)
            # What a file with faults leaves blank is not known until they are mended.
            sheet = document.value if document else ScoreSheet()
            if sheet is None:
                continue
            reasons = [each.text for each in reasons_to_score(run, watched)]
            blank = [
                name
                for name in run.rubric.dimensions
                if name not in sheet.scores or sheet.scores[name].is_blank
            ]
            if blank and (not sheet.is_blank or watched.needs_scores) and (reasons or not sheet.carried_from):
                path = document.path if document else run.path(f"{runs.SCORES}/{symbol}.yaml")
                weight = best_known(facts.get, f"{symbol}/weight")
                if not reasons and sheet.has_answers:
                    reasons = ["its scores are begun"]
                packet = run.path(f"holdings/{symbol}.md")
                left.append(
                    ToDo(
                        symbol,
                        blank,
                        packet,
                        path,
                        weight.value if weight else None,
                        reasons,
                        watched.scored_in,
                    )
                )
        return sorted(
            left,
            key=lambda each: (
                not each.reasons,
                -max(each.weight or 0, _LEAST_WEIGHT) * (len(each.reasons) or 1),
            ),
        )

    @property
    def scored(self) -> list[str]:
        """Of those required, the ones whose file is whole and has no fault."""
        left = {each.symbol for each in self.to_do}
        left.update(symbol for symbol, document in self.run.score_documents.items() if document.faults)
        return [symbol for symbol in self.required if symbol not in left]

    @property
    def is_ready(self) -> bool:
        return not (self.to_do or self.errors or self.run.drafts)

    @property
    def queue(self) -> list[ToDo]:
        return [each for each in self.to_do if each.reasons]

    @property
    def quiet(self) -> list[ToDo]:
        return [each for each in self.to_do if not each.reasons]

    @cached_property
    def errors(self) -> list[Finding]:
        from tool.lint.validate import check

        return blocking(self.run, check(self.run.book, errors_only=True, cached=True).findings)

    @property
    def warnings(self) -> list[str]:
        found = [each.text for each in self.cautions]
        found += [f"{path} has not been filed." for path in self.run.drafts]
        if self.run.book.accounts_batch not in self.run.manifest.batches.values():
            found.append(
                "The accounts have changed since the gather. This review uses them as they were then."
            )
        return found

    @cached_property
    def cautions(self) -> list[Caution]:
        """While it is open, the hypotheses to end are work to do, and are listed as that."""
        return [*gathered_long_ago(self.run), *(not_ended(self.run) if self.run.status == "final" else [])]

    def ways_to_close(self) -> list[NextAction]:
        if self.errors:
            return [actions.VALIDATE, actions.ABANDON]
        if self.run.drafts:
            return [actions.NEXT, actions.ABANDON]
        return [actions.FINALIZE_UNSCORED if self.to_do else actions.FINALIZE, actions.ABANDON]
