"""What an agent changed in its turn that it should not have, and putting back what would stop later runs."""

import re
from typing import NamedTuple, Self

from tool.automation.journal import Journal
from tool.book import layout, runs, seal
from tool.book.git.query import ask_paths
from tool.book.reader import Book
from tool.book.writes import exclusive
from tool.core.errors import ToolError
from tool.core.names import counted, some_of
from tool.lint.finding import Finding
from tool.lint.validate import validate
from tool.review.gather.plan import ends_with_run
from tool.scoring.progress import blocking

_GATHERED = re.compile(r"reviews/[^/]+-weekly[^/]*/((inputs|holdings|theses)/.*|overview\.md)")
# The rest is the investor's, who may be halfway through an edit.
_AGENTS_GROUND = re.compile(r"reviews/(?!.*/verdicts\.yaml$).+|theses/[^/]+/.+")


class Before(NamedTuple):
    """The book as the agent found it."""

    commit: str
    uncommitted: set[str]
    closed_runs: set[str]

    @classmethod
    def of(cls, book: Book) -> Self:
        closed = {each.name for each in runs.all_runs(book) if each.status != "open"}
        return cls(book.history.recent[0].commit, set(book.history.states), closed)

    def is_off_limits(self, path: str) -> bool:
        if layout.run_of(path) in self.closed_runs:
            return path.rpartition("/")[2] not in seal.UNSEALED
        return bool(layout.BOOK_FILE.fullmatch(path) or _GATHERED.fullmatch(path))


def tidy_up(run: runs.Run, before: Before) -> list[str]:
    """Check the book, and put back what must be. Return each reason not to finalize."""
    reasons = []
    changed = run.book.history.changed_since(before.commit, staged=False) - before.uncommitted
    changed = {path for path in changed if not layout.passes_through_litter(path)}
    if trespass := sorted(filter(before.is_off_limits, changed)):
        reasons.append(f"Files that the agent may not edit changed while it worked: {some_of(trespass)}.")
    errors = validate(run.book, errors_only=True)
    if faults := blocking(run, errors):
        # Without their messages, which may quote a key.
        places = some_of((f"{each.path}:{each.line} ({each.rule})" for each in faults), 3)
        reasons.append(f"The book has {counted(len(faults), 'error')} after the agent's turn: {places}.")
    stoppers = _stopping_later_runs(run, changed, errors)
    if theirs := [path for path in stoppers if not _AGENTS_GROUND.fullmatch(path)]:
        reasons.append(f"Later runs cannot start until this is mended: {some_of(theirs)}.")
    try:
        reasons += _put_back(run, [path for path in stoppers if path not in theirs])
    except ToolError as error:
        reasons.append(error.message)
    return reasons


def _stopping_later_runs(run: runs.Run, changed: set[str], errors: list[Finding]) -> list[str]:
    lasting = {each.path for each in errors if not ends_with_run(each, run)}
    cards = [each.name for each in runs.open_runs(run.book, "card")]
    return sorted(
        path
        for path in changed
        if layout.run_of(path) not in cards and any(layout.within(path, place) for place in lasting)
    )


def _put_back(run: runs.Run, paths: list[str]) -> list[str]:
    """Undo the changes to these, keeping a copy of each."""
    if not paths:
        return []
    root, journal = run.book.root, Journal(run.book.root)
    # The gather, or the agent's own finalize.
    valid = run.book.history.recent[0].commit
    kept = journal.folder / "set-aside" / run.name
    with exclusive(root) as repository:
        committed = ask_paths(root, "ls-tree", "-r", "--name-only", valid, "--", *paths)
        for path in paths:
            if (root / path).is_file():
                journal.put(kept / path, (root / path).read_bytes())
                (root / path).unlink()
        repository.run_on(paths, "reset", "--quiet", valid)
        if committed:
            repository.run_on(committed, "restore")
    return [
        f"Put back as before, so that later runs can start: {some_of(paths)}. The changed copies are in {kept}."
    ]
