"""What is left to do in the open run."""

from functools import cached_property
from typing import NamedTuple

from tool.book import runs
from tool.core import actions
from tool.core.actions import NextAction
from tool.lint.finding import Finding


class ToDo(NamedTuple):
    symbol: str
    dimensions: list[str]
    packet: str
    scores: str


def blocking(findings: list[Finding]) -> list[Finding]:
    """The run keeps its own copy of the policy, so an edit in progress there blocks nothing."""
    return [each for each in findings if each.severity == "error" and not each.path.startswith("policy/")]


class Progress:
    def __init__(self, run: runs.Run) -> None:
        self.run = run

    @cached_property
    def required(self) -> list[str]:
        return [symbol for symbol, watched in self.run.watchlist.symbols.items() if watched.needs_scores]

    @cached_property
    def to_do(self) -> list[ToDo]:
        """A dimension is done once it has a score, or a why that says there is no data."""
        run, left = self.run, []
        for symbol in run.watchlist.symbols:
            document = run.score_documents.get(symbol)
            # What a file with faults leaves blank is not known until they are mended.
            if document and document.value is None:
                continue
            answers = document.value.scores if document and document.value else {}
            blank = [name for name in run.rubric.dimensions if name not in answers or answers[name].is_blank]
            started = len(blank) < len(run.rubric.dimensions)
            if blank and (started or symbol in self.required):
                sheet = document.path if document else run.path(f"{runs.SCORES}/{symbol}.yaml")
                left.append(ToDo(symbol, blank, run.path(f"holdings/{symbol}.md"), sheet))
        return left

    @cached_property
    def errors(self) -> list[Finding]:
        from tool.lint.validate import validate

        return blocking(validate(self.run.book, errors_only=True))

    @property
    def warnings(self) -> list[str]:
        if self.run.book.accounts_batch in self.run.manifest.batches.values():
            return []
        return ["The accounts have changed since the gather. This review uses them as they were then."]

    def ways_to_close(self) -> list[NextAction]:
        if self.errors:
            return [actions.VALIDATE, actions.ABANDON]
        return [actions.FINALIZE_UNSCORED if self.to_do else actions.FINALIZE, actions.ABANDON]
