"""What one `validate` looks at.

Git is the cache. Gather and finalize commit only a valid book, so the price files and closed runs that have not
changed since the last such commit need no second look.
"""

from collections.abc import Iterator, Mapping
from copy import copy
from functools import cached_property
from typing import TYPE_CHECKING, Any

from tool.book import layout, runs, seal
from tool.book.faults import Fault, Unreadable
from tool.book.git.log import RunCommit
from tool.book.models.policy import Policy, Rubric, Soul
from tool.book.models.research import Research
from tool.book.models.run import ScoreSheet, Watchlist
from tool.book.models.security import Sectors, Securities
from tool.book.models.tax import TaxPolicy
from tool.book.prices import PriceHistory
from tool.book.reader import Book, Document, M
from tool.core import clock

if TYPE_CHECKING:
    from tool.book.models.verdict import Verdicts
    from tool.ledger.account_ledger import Ledger
    from tool.ledger.household import Household
    from tool.lint.passages import Passages
    from tool.portfolio.prices import Prices


class Scope:
    def __init__(self, book: Book, *, everything: bool = False, only: set[str] | None = None) -> None:
        """With `only`, no finding is wanted but those in these files, so a rule may pass over the others."""
        self.book = book
        self.only = only
        self.everything = everything
        self.today = clock.today()
        self.are_accounts_sound = False

    def narrowed(self, only: set[str]) -> "Scope":
        narrow = copy(self)
        narrow.only, narrow.passages = only, self.passages.narrowed(only)
        return narrow

    @cached_property
    def severities(self) -> dict[str | None, Mapping[str, str]]:
        """The policy's, and by name those of each open run, which keeps its own so that it cannot loosen them."""
        paths = {None: layout.POLICY} | {run.name: run.path(runs.POLICY) for run in self.open_runs}
        policies = {run: self.book.document(path, Policy).value for run, path in paths.items()}
        return {run: policy.severity if policy else {} for run, policy in policies.items()}

    @cached_property
    def sealing_commits(self) -> dict[str, RunCommit]:
        return {
            commit.run: commit for commit in reversed(self.book.history.every) if commit.step == "finalize"
        }

    def sealing_commit(self, run: str) -> RunCommit | None:
        # A run's finalize comes after its gather, so for the open run the recent commits are enough.
        for commit in self.book.history.recent:
            if commit.run == run and commit.step in ("gather", "finalize"):
                return commit if commit.step == "finalize" else None
        return self.sealing_commits.get(run)

    @property
    def base(self) -> RunCommit | None:
        """The last commit known to be valid."""
        return next(
            (commit for commit in self.book.history.recent if commit.step in ("gather", "finalize")), None
        )

    @cached_property
    def differing(self) -> set[str] | None:
        """Paths that differ from the base. None when everything must be read."""
        history, base = self.book.history, self.base
        # Whether the book is a sample decides what every other file may be.
        if self.everything or base is None or base.sample != self.is_sample:
            return None
        changed = history.changed_since(base.commit, staged=self.book.staged)
        # Git does not look into a folder that it ignores. Nor does any rule, if it is hidden.
        folders = {path for path in changed if path.endswith("/")}
        return changed - folders if all(map(layout.is_unread, folders)) else None

    @cached_property
    def changed(self) -> set[str] | None:
        """Of those, the ones that a seal would cover."""
        paths = self.differing
        return paths and {path for path in paths if path.rpartition("/")[2] not in seal.UNSEALED}

    @cached_property
    def verdict_documents(self) -> list[tuple[runs.Run, Document["Verdicts"]]]:
        """Of the runs whose verdicts have changed."""
        paths = self.differing
        if paths is None:
            paths = {run.path(runs.VERDICTS) for run in runs.all_runs(self.book)}
        names = {layout.run_of(path) for path in paths if path.endswith(f"/{runs.VERDICTS}")}
        if not names:
            return []
        from tool.book.verdicts import verdict_document

        found = (runs.Run(self.book, name) for name in sorted(filter(None, names)))
        return [(run, document) for run in found if (document := verdict_document(run))]

    @cached_property
    def is_sample(self) -> bool | None:
        policy = self.book.document(layout.POLICY, Policy).value
        return policy.sample if policy else None

    @cached_property
    def open_runs(self) -> list[runs.Run]:
        return runs.open_runs(self.book, None)

    @property
    def open_cards(self) -> list[runs.Run]:
        return [run for run in self.open_runs if run.kind == "card"]

    @cached_property
    def touched_runs(self) -> list[runs.Run]:
        """The open runs and those that changed, including any that was deleted."""
        if self.changed is None:
            names = {run.name for run in runs.all_runs(self.book)} | set(self.sealing_commits)
        else:
            names = {run for path in self.changed if (run := layout.run_of(path))}
        by_name = {name: runs.Run(self.book, name) for name in names if layout.is_run_name(name)}
        return list((by_name | {run.name: run for run in self.open_runs}).values())

    @cached_property
    def runs_to_score(self) -> list[tuple[runs.Run, Watchlist, Rubric]]:
        """Open runs, with the watchlist and the rubric that they were gathered with."""
        found = []
        for run in (run for run in self.open_runs if run.is_weekly):
            watchlist = self.book.document(run.path(runs.WATCHLIST), Watchlist).value
            rubric = self.book.document(run.path(runs.RUBRIC), Rubric).value
            if watchlist and rubric:
                found.append((run, watchlist, rubric))
        return found

    def score_sheets(self) -> Iterator[tuple[str, ScoreSheet]]:
        documents = (document for run in self.open_runs for document in run.score_documents.values())
        return ((document.path, document.value) for document in documents if document.value)

    @cached_property
    def price_documents(self) -> list[Document[PriceHistory]]:
        paths = self.book.price_paths.items()
        return [self.book.price_document(symbol) for symbol, path in paths if self._is_changed(path)]

    @cached_property
    def prices(self) -> "Prices":
        from tool.portfolio.prices import Prices

        return Prices(self.book, self.today, read=self._price_file)

    def _price_file(self, symbol: str) -> PriceHistory:
        unchanged = not self._is_changed(self.book.price_path(symbol))
        return self.book.price_document(symbol, checked_before=unchanged).value or PriceHistory([])

    def _is_changed(self, path: str) -> bool:
        return self.changed is None or path in self.changed

    @cached_property
    def household(self) -> "Household":
        from tool.portfolio.holdings import readable_household

        return readable_household(self.book, self.today)

    @property
    def ledgers(self) -> dict[str, "Ledger"]:
        return self.household.ledgers

    @property
    def has_every_ledger(self) -> bool:
        return len(self.ledgers) == len(self.book.account_documents)

    @cached_property
    def passages(self) -> "Passages":
        from tool.lint.passages import Passages

        return Passages(self.book, self.open_runs, self.changed, self.only)

    def committed(self, path: str, model: type[M]) -> M | None:
        """The file as the last commit has it."""
        from tool.book.git.query import blobs, repository_top
        from tool.theses.terms import as_model

        content = blobs(self.book.root, "HEAD", [path])[path] if repository_top(self.book.root) else None
        return as_model(content, model) if content else None

    def paths_with(self, word: str) -> list[str]:
        """Of the files that people write, those that hold the word."""
        paths = [
            each.path for each in self._documents if each.path.endswith(".yaml") and each.value is not None
        ]
        paths += [path for run in self.open_runs for path in run.prose_paths]
        unread = self.book.paths_in(layout.ACCOUNTS) if self.are_accounts_sound else []
        return [path for path in paths if word in self.book.texts_read.get(path, "")] + [
            path for path in unread if word in self.book.text(path)
        ]

    @cached_property
    def _documents(self) -> list[Document[Any]]:
        book = self.book
        documents: list[Document[Any]] = [
            book.document(layout.SOUL, Soul),
            book.document(layout.POLICY, Policy),
            book.document(layout.RUBRIC, Rubric),
            book.document(layout.TAX, TaxPolicy),
            *book.thesis_documents.values(),
            *(each for slug in book.thesis_documents for each in book.hypothesis_documents(slug).values()),
            *(() if self.are_accounts_sound else book.account_documents.values()),
            *book.profile_documents.values(),
            *self.price_documents,
            *(run.manifest_document for run in self.open_runs),
            *(document for _, document in self.verdict_documents),
            *(each for run in self.open_runs for each in run.score_documents.values()),
        ]
        if self._is_changed(layout.SECURITIES):
            documents.append(book.document(layout.SECURITIES, Securities))
        if self._is_changed(layout.SECTORS):
            documents.append(book.document(layout.SECTORS, Sectors))
        if self.open_cards or (self._is_changed(layout.PLAN) and book.files.read(layout.PLAN)):
            from tool.book.models.card import Card, PendingPlan

            documents += [book.document(run.path(runs.CARD), Card) for run in self.open_cards]
            documents += [book.document(layout.PLAN, PendingPlan)] if book.files.read(layout.PLAN) else []
        if self._is_changed(layout.CALENDAR):
            from tool.book.models.calendar import Calendar

            documents.append(book.document(layout.CALENDAR, Calendar))
        research = [run.path(runs.RESEARCH) for run in self.open_runs if run.read(runs.RESEARCH)]
        return documents + [book.document(path, Research) for path in research]

    @cached_property
    def _reading_faults(self) -> list[Fault]:
        faults = [fault for document in self._documents for fault in document.faults]
        for path in (path for run in self.open_runs for path in run.prose_paths):
            try:
                self.book.text(path)
            except Unreadable as error:
                faults.append(error.fault(path))
        return faults

    def reading_faults(self, rule: str) -> list[Fault]:
        return [fault for fault in self._reading_faults if fault.rule == rule]
