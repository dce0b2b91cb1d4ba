"""The runs of a book, and the files in each."""

import datetime
import re
from collections.abc import Iterable, Iterator
from functools import cached_property

from tool.book import layout, seal
from tool.book.faults import Unreadable
from tool.book.git.query import ignored_files, repository_top
from tool.book.models.policy import Policy, Rubric, Soul
from tool.book.models.run import Manifest, ScoreSheet, Watchlist
from tool.book.reader import Book, Document
from tool.book.yaml.reader import top_values
from tool.core import actions, clock
from tool.core.actions import NextAction
from tool.core.errors import ToolError
from tool.core.names import did_you_mean, quoted

FACTS = "inputs/facts.json"
TAX = "inputs/tax.json"
CHARTS = "inputs/charts.json"
WATCHLIST = "inputs/watchlist.yaml"
SOUL = "inputs/soul.yaml"
POLICY = "inputs/policy.yaml"
RUBRIC = "inputs/rubric.yaml"
CARD = "card.yaml"
SLEEVE_ACCOUNT = "inputs/desk.yaml"
SCORES = "scores"
OBSERVATIONS = "observations"
OVERVIEW = "overview.md"
RESEARCH = "research.yaml"
PROOFS = "proofs.yaml"
OVERSIGHT = "oversight.yaml"
# Work that `review next` has yet to file.
DRAFT = "draft.yaml"
# Copies of what drafts have replaced. Being hidden, it is outside the seal.
REPLACED = ".replaced"
SUMMARY = "summary.md"
DECISIONS = "decisions.yaml"
DECISIONS_JSON = "decisions.json"
VERDICTS = "verdicts.yaml"
TRADE_PLAN = "trade_plan.yaml"
REPORT = "report.md"
REPORT_JSON = "report.json"
PAGE = "report.html"
# Why an unattended review was left open.
UNSCORED = "unscored.txt"

# As in `draft.yml`, `Draft 2.yaml`, and Notepad's `draft.yaml.txt`.
_LIKE_A_DRAFT = re.compile(r"(?i)draft.*\.ya?ml(?:\.txt)?")


class Run:
    def __init__(self, book: Book, name: str) -> None:
        self.book = book
        self.name = name
        self.folder = layout.run_folder(name)

    @cached_property
    def date(self) -> datetime.date:
        return datetime.date.fromisoformat(self.name[:10])

    @cached_property
    def _is_backdated(self) -> bool:
        return self.says("backdated") == "true"

    @property
    def judged_through(self) -> datetime.date:
        """The last day whose resolutions bear on it while it is open."""
        return self.date if self._is_backdated else max(self.date, clock.today())

    @property
    def kind(self) -> str:
        return self.name.split("-")[3]

    @property
    def is_weekly(self) -> bool:
        return self.kind == "weekly"

    def path(self, file: str) -> str:
        return f"{self.folder}/{file}"

    @cached_property
    def head(self) -> dict[str, str]:
        """The manifest's plain values, such as `seal`. It may be damaged, or of another release."""
        return dict(top_values(self.read(seal.MANIFEST)))

    def says(self, key: str) -> str:
        """One of those, or nothing. The manifest is read no further: a book has hundreds of runs."""
        content = self.read(seal.MANIFEST)
        values = top_values(content) if key.encode() in content else ()
        return next((value for name, value in values if name == key), "")

    @cached_property
    def status(self) -> str:
        """Empty if the manifest is missing or names none."""
        return self.says("status")

    @property
    def manifest_document(self) -> Document[Manifest]:
        return self.book.document(self.path(seal.MANIFEST), Manifest)

    @property
    def manifest(self) -> Manifest:
        return self.book.require(self.manifest_document)

    @property
    def watchlist(self) -> Watchlist:
        return self.book.load(self.path(WATCHLIST), Watchlist)

    @property
    def soul(self) -> Soul:
        return self.book.load(self.path(SOUL), Soul)

    @property
    def policy(self) -> Policy:
        return self.book.load(self.path(POLICY), Policy)

    @property
    def rubric(self) -> Rubric:
        return self.book.load(self.path(RUBRIC), Rubric)

    @cached_property
    def score_documents(self) -> dict[str, Document[ScoreSheet]]:
        paths = self.book.paths_by_symbol(self.path(SCORES))
        return {symbol: self.book.document(path, ScoreSheet) for symbol, path in paths.items()}

    @property
    def prose_paths(self) -> list[str]:
        return [*self.book.paths_in(self.path(OBSERVATIONS), ".md"), self.path(SUMMARY)]

    def contents(self, subfolder: str = "") -> dict[str, bytes]:
        """The run's files, by their paths within the run."""
        files, start = self.book.files, len(self.folder) + 1
        paths = files.walk(self.path(subfolder) if subfolder else self.folder)
        return {path[start:]: self.read(path[start:]) for path in paths if path[start:] not in seal.UNSEALED}

    def input_hashes(self) -> dict[str, str]:
        return seal.file_hashes(self.contents(seal.INPUTS))

    @property
    def drafts(self) -> list[str]:
        """The paths of the draft and of any file that is named like one."""
        return [
            self.path(name) for name in self.book.files.names(self.folder) if _LIKE_A_DRAFT.fullmatch(name)
        ]

    @property
    def has_scores(self) -> bool:
        return bool(self.drafts) or any(
            not (document.value and document.value.is_blank) for document in self.score_documents.values()
        )

    @property
    def is_leftover(self) -> bool:
        """Whether git took the run away, as in a switch or a reset, and left only what it ignores."""
        if self.book.files.has(self.path(seal.MANIFEST)):
            return False
        contents = self.contents()
        return not (contents and self.without_ignored(contents))

    def without_ignored(self, contents: dict[str, bytes]) -> dict[str, bytes]:
        ignored = ignored_files(self.book.root, self.folder)
        return {name: content for name, content in contents.items() if self.path(name) not in ignored}

    def has_seal(self, expected: str | None) -> bool:
        return self._sealed_as(expected) is not None

    def seals(self, file: str) -> bool:
        """Whether the run is as it was sealed, with this file in it."""
        return file in (self._sealed_as(self.head.get("seal")) or ())

    def _sealed_as(self, expected: str | None) -> dict[str, bytes] | None:
        """The files that make that seal. Few runs hold an ignored one, so git is asked only after a mismatch."""
        contents = self.contents()
        if seal.seal_of(contents) == expected:
            return contents
        contents = self.without_ignored(contents)
        return contents if seal.seal_of(contents) == expected else None

    def read(self, file: str) -> bytes:
        path = self.path(file)
        try:
            return self.book.files.read(path) or b""
        except Unreadable as error:
            raise self.book.refusal([error.fault(path)]) from None


def all_runs(book: Book) -> list[Run]:
    """Newest first."""
    return [run for run in run_folders(book) if not run.is_leftover]


def run_folders(book: Book) -> list[Run]:
    """Newest first. Within a day, a review or a card comes before the triage, which decides nothing."""
    names = filter(layout.is_run_name, book.files.names(layout.REVIEWS))
    return [
        Run(book, name)
        for name in sorted(
            names, key=lambda name: (layout.run_order(name), "daily" not in name, name), reverse=True
        )
    ]


def final_reviews(book: Book) -> Iterator[Run]:
    """The weekly runs that were finalized, newest first. Each is read only when reached."""
    return (run for run in run_folders(book) if run.is_weekly and run.status == "final")


def final_before(book: Book, name: str) -> Run | None:
    """The last final review before the run of that name."""
    return next(before(name, final_reviews(book)), None)


def before(name: str, runs: Iterable[Run]) -> Iterator[Run]:
    """Those that are older than the run of that name."""
    own = layout.run_order(name)
    return (run for run in runs if layout.run_order(run.name) < own)


def open_runs(book: Book, kind: str | None = "weekly") -> list[Run]:
    """Of each kind one at most, unless two clones were merged. The weekly come first, and of those one with scores."""
    opened = list(_each_open(book, kind))
    return sorted(opened, key=lambda run: (not run.is_weekly, not run.has_scores)) if opened[1:] else opened


def _each_open(book: Book, kind: str | None) -> Iterator[Run]:
    """Newest first. A manifest that lacks the word is not worth parsing."""
    of_kind = (run for run in run_folders(book) if kind in (None, run.kind))
    return (run for run in of_kind if b"open" in run.read(seal.MANIFEST) and run.status == "open")


def open_run(book: Book, kind: str = "weekly") -> Run:
    if opened := open_runs(book, kind):
        return opened[0]
    if kind == "card":
        raise ToolError("no_open_card", "No card is open.", *next_steps(book))
    raise ToolError("no_open_run", "No review is open.", *next_steps(book))


def half_closed(book: Book, status: str) -> Run | None:
    """A run that was given this status by a process that was killed before it could commit."""
    history = book.history
    for path in history.states:
        run = Run(book, layout.run_of(path) or "")
        if path == run.path(seal.MANIFEST) and run.status == status:
            steps = {commit.step for commit in history.every if commit.run == run.name}
            if steps == {"gather"}:
                return run
    return None


def refuse_if_half_final(book: Book) -> None:
    if repository_top(book.root) and (run := half_closed(book, "final")):
        message = f"The finalize of {run.name} was stopped before its commit."
        raise ToolError("run_open", message, actions.FINALIZE if run.is_weekly else actions.FINALIZE_CARD)


def next_steps(book: Book) -> list[NextAction]:
    """For a valid book, what its state calls for."""
    if repository_top(book.root) is None:
        return [actions.MAKE_REPOSITORY]
    if any(_each_open(book, "weekly")):
        return [actions.STATUS]
    if open_runs(book, "card"):
        return [actions.FINALIZE_CARD]
    has_account, has_thesis = bool(book.paths_in(layout.ACCOUNTS)), bool(book.paths_in(layout.THESES))
    steps = [] if has_account else [actions.IMPORT, actions.NEW_ACCOUNT]
    if (policy := book.document(layout.POLICY, Policy).value) and policy.tracklist:
        return [*steps, actions.NEW_CARD, actions.GATHER]
    if not has_thesis:
        steps.append(actions.NEW_THESIS)
    return [*steps, actions.GATHER] if has_account or has_thesis else steps


def find_run(book: Book, name: str | None = None, *, weekly: bool = False) -> Run:
    """By name or date. With neither: the open run, or else the latest that was not abandoned.

    With `weekly`, a daily run or a card is taken only if there is no other.
    """
    every = all_runs(book)
    if not every:
        raise ToolError("no_runs", "This book has no review yet.", *next_steps(book))
    wanted = (name or "latest").rstrip("/").rpartition("/")[2]
    matching = [run for run in every if run.name == wanted] or [
        run for run in every if wanted in ("latest", run.name[:10])
    ]
    if not matching:
        hint = did_you_mean(wanted, [run.name for run in every]) or "."
        raise ToolError("unknown_run", f"There is no review named {quoted(wanted)}{hint}", actions.LIST_RUNS)
    return min(
        matching, key=lambda run: (weekly and not run.is_weekly, {"open": 0, "final": 1}.get(run.status, 2))
    )
