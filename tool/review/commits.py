"""What each step of a run commits. Trailers mark these commits, so they are found again after a rebase."""

import re
from collections import Counter
from collections.abc import Callable, Iterable

from tool.book import layout, runs, seal
from tool.book.git.commit import Repository
from tool.book.git.query import ignored_files
from tool.book.reader import Book
from tool.core import clock
from tool.core.errors import ToolError
from tool.core.names import counted, some_of
from tool.scoring.review import Review

# A command line holds only so many.
_MOST_NAMED = 50


def closed_manifest(run: runs.Run, status: str) -> str:
    text = run.book.text(run.path(seal.MANIFEST)).rstrip("\n")
    text = re.sub(r"^status:.*", f"status: {status}", text, count=1, flags=re.MULTILINE)
    return f"{text}\nclosed: '{clock.now().isoformat()}'\n"


def reopened_manifest(run: runs.Run) -> str:
    text = re.sub(r"(?m)^(closed|seal):.*\n", "", run.book.text(run.path(seal.MANIFEST)))
    return re.sub(r"(?m)^status:.*", "status: open", text, count=1)


def commit_gather(book: Book, repository: Repository, review: Review, closed: Iterable[str] = ()) -> None:
    """`closed` names the runs that this gather has abandoned."""
    if ignored := ignored_files(book.root, layout.run_folder(review.name)):
        message = f"git ignores {some_of(sorted(ignored), 2)}, so the review could not be kept whole. "
        raise ToolError("ignored_by_git", message + "Find the rule with `git check-ignore -v` and remove it.")
    changes = repository.uncommitted(*_may_have_changed(book, [review.name, *closed]))
    touched = set(filter(None, map(layout.run_of, changes)))
    abandoned = {run for run in touched if runs.Run(book, run).status == "abandoned"}
    # A daily run that is not in git is one whose gather was killed before the commit.
    dailies = {
        run for run in touched if runs.Run(book, run).kind == "daily" and not book.history.find("gather", run)
    }
    run = runs.Run(book, review.name)
    # As in a book that was copied without its .git. Apart, since scores may not share a commit with the policy.
    unknown = {
        name
        for name in touched - dailies - {run.name}
        if changes.get((other := runs.Run(book, name)).path(seal.MANIFEST)) == "??"
        and other.status == "final"
    }
    if unknown:
        message = f"Add {counted(len(unknown), 'review')} that git lacked"
        repository.commit(_kept(changes, lambda path: layout.run_of(path) in unknown), message)
        changes = repository.uncommitted(*layout.FOLDERS)

    def is_wanted(path: str) -> bool:
        # Work on hypotheses belongs to the weekly review, which may be open during another run.
        is_read = layout.is_gathered(path) if run.is_weekly else layout.BOOK_FILE.fullmatch(path)
        return (
            layout.run_of(path) in (review.name, *abandoned, *dailies)
            or bool(is_read)
            or path.endswith("/verdicts.yaml")
        )

    body = f"{counted(len(review.watchlist.symbols), 'symbol')}, {counted(len(review.facts), 'fact')}."
    body += f" Abandons {some_of(sorted(abandoned))}." if abandoned else ""
    message = _message("gather", run, body, {"Inputs": seal.digest_of(review.manifest.hashes)})
    if run.kind == "daily":
        message += "\n" + _trailers("finalize", run, {"Seal": run.head["seal"]})
    repository.commit(
        _kept(changes, is_wanted), message, lambda: run.input_hashes() == review.manifest.hashes
    )


def _may_have_changed(book: Book, written: list[str]) -> list[str]:
    """The book's folders, less the runs that were clean when the gather began: they are nearly all of its files."""
    earlier = (layout.run_of(path) for path, state in book.history.states.items() if state != "!!")
    names = {*written, *filter(None, earlier)}
    if len(names) > _MOST_NAMED:
        return list(layout.FOLDERS)
    return [*(each for each in layout.FOLDERS if each != layout.REVIEWS), *map(layout.run_folder, names)]


def commit_final(repository: Repository, run: runs.Run, outcomes: Iterable[str]) -> None:
    """With a review go its hypotheses, and with a card the plan that it made."""
    changes = repository.uncommitted(run.folder, layout.THESES if run.is_weekly else layout.PLAN)
    body = (
        ", ".join(f"{count} {outcome}" for outcome, count in sorted(Counter(outcomes).items()))
        or "No decisions"
    )
    wanted = _kept(changes, lambda path: layout.run_of(path) == run.name or layout.is_gathered(path))
    message = _message("finalize", run, f"{body}.", {"Seal": run.head["seal"]})
    repository.commit(wanted, message, lambda: run.has_seal(run.head["seal"]))


def commit_abandoned(repository: Repository, run: runs.Run) -> None:
    changes = _kept(repository.uncommitted(run.folder), lambda _: True)
    repository.commit(changes, _message("abandon", run, "Closed without decisions; its files are kept.", {}))


def _kept(changes: dict[str, str], is_wanted: Callable[[str], bool]) -> dict[str, str]:
    return {path: state for path, state in changes.items() if is_wanted(path) and layout.is_record(path)}


def _message(step: str, run: runs.Run, body: str, trailers: dict[str, str]) -> str:
    return f"{step.capitalize()} {run.name}\n\n{body}\n\n{_trailers(step, run, trailers)}"


def _trailers(step: str, run: runs.Run, trailers: dict[str, str]) -> str:
    trailers = {"Step": step, "Run": run.name, **trailers}
    if run.head.get("sample") == "true":
        trailers["Sample"] = "true"
    return "\n".join(f"Thesisbook-{key}: {value}" for key, value in trailers.items())
