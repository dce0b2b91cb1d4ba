"""Having the agent score a gathered review, and finalizing it only if all that it left is in order."""

import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from tool.automation import agent
from tool.automation.journal import Journal
from tool.book import layout, runs, seal
from tool.book.faults import Unreadable
from tool.book.git.query import ask_paths
from tool.book.reader import Book
from tool.book.writes import exclusive, write_file
from tool.core.errors import ToolError
from tool.core.names import counted, some_of
from tool.lint.finding import Finding
from tool.lint.validate import validate
from tool.report.shown import report_of
from tool.review import closing
from tool.review.drafts import file_draft
from tool.review.gather.plan import ends_with_run
from tool.scoring.progress import Progress, blocking

_GATHERED = re.compile(r"reviews/[^/]+-weekly[^/]*/((inputs|holdings|theses)/.*|overview\.md)")
# The rest is the investor's, who may be halfway through an edit.
_AGENTS_GROUND = re.compile(r"reviews/(?!.*/verdicts\.yaml$).+|theses/[^/]+/.+")
_TASK = """
# Your task

The weekly review {run} has been gathered, in {folder}/. This is an unattended run: nobody can answer a question.

Read AGENTS.md, then follow .claude/skills/weekly-review/SKILL.md, starting with
`tool review next --start --format text`. Go on until {folder}/scores/ is filled in and that
command says that the review is ready to finalize.
Then stop. Do not gather, abandon, commit or finalize: the review is checked and finalized when you exit.
"""


def score(run: runs.Run, system_prompt: Callable[[Book], str]) -> tuple[runs.Run, str]:
    """The review as it ends, and what went wrong. Unless it is final, it stays open and holds that reason."""
    root, name = run.book.root, run.name
    reasons, remark = _agents_turn(run, system_prompt) if agent.is_set() else ([agent.NONE_SET], "")
    run = _latest(root, name)
    if run.status == "abandoned":
        reasons.append("The agent abandoned the review.")
    elif not run.book.history.find("finalize", run.name):
        reasons = reasons or _finalize(run, remark)
        if reasons and run.status == "open":
            _explain(run, " ".join(reasons))
    elif not reasons:
        reasons = _blanks(run, remark)
    return _latest(root, name), " ".join(reasons)


def cautions(run: runs.Run) -> list[str]:
    """What finalize would have told a person. The report still has to be sent if the book cannot be read."""
    with suppress(ToolError):
        if run.status == "final":
            return [each.text for each in Progress(run).cautions]
    return []


def work_in(run: runs.Run) -> str:
    """A digest of what has been written in an open review since its gather. Empty if nothing has."""
    sheets = [each.path for each in run.score_documents.values() if not (each.value and each.value.is_blank)]
    written = {}
    for path in (*sheets, *run.prose_paths, run.path(runs.RESEARCH), *run.drafts):
        with suppress(Unreadable):
            if content := run.book.files.read(path):
                written[path] = content
    return seal.seal_of(written) if written else ""


def _latest(root: Path, gathered: str) -> runs.Run:
    """An agent that gathers again abandons the review that it was given."""
    book = Book(root)
    run = runs.Run(book, gathered)
    return next(each for each in runs.all_runs(book) if each.is_weekly) if run.status == "abandoned" else run


def _agents_turn(run: runs.Run, system_prompt: Callable[[Book], str]) -> tuple[list[str], str]:
    """What went wrong, and the agent's last words."""
    book, reasons, remark = run.book, [], ""
    start = book.history.recent[0].commit
    uncommitted, closed = (
        set(book.history.states),
        {each.name for each in runs.all_runs(book) if each.status != "open"},
    )
    try:
        prompt = system_prompt(book) + _TASK.format(run=run.name, folder=run.folder)
        remark = agent.take_turn(book.root, prompt).remark
    except agent.AgentFailed as failure:
        reasons.append(failure.message)

    def is_off_limits(path: str) -> bool:
        if layout.run_of(path) in closed:
            return path.rpartition("/")[2] not in seal.UNSEALED
        return bool(layout.BOOK_FILE.fullmatch(path) or _GATHERED.fullmatch(path))

    if _latest(book.root, run.name).drafts:
        try:
            file_draft(book.root)
        except ToolError as error:
            reasons.append(f"The agent left a draft that could not be filed ({error.code}).")
    run = _latest(book.root, run.name)
    changed = run.book.history.changed_since(start, staged=False) - uncommitted
    changed = {path for path in changed if not layout.passes_through_litter(path)}
    if trespass := sorted(filter(is_off_limits, changed)):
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
    return reasons, remark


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


def _blanks(run: runs.Run, remark: str) -> list[str]:
    if left := [each.symbol for each in Progress(run).to_do]:
        return [
            f"The agent left scores blank for {counted(len(left), 'symbol')}: {some_of(left)}. {remark}".rstrip()
        ]
    return []


def _finalize(run: runs.Run, remark: str) -> list[str]:
    try:
        if blanks := _blanks(run, remark):
            return blanks
        closing.finalize(run.book.root)
    except ToolError as error:
        return [f"It is scored, but could not be finalized. {error.message}"]
    return []


def _explain(run: runs.Run, reason: str) -> None:
    root = run.book.root
    write_file(run.book.files, run.path(runs.UNSCORED), f"{reason}\n".encode())
    # If the book cannot be read, the report stays as gathered, and the message still says why.
    with suppress(ToolError):
        write_file(
            run.book.files, run.path(runs.REPORT), report_of(runs.Run(Book(root), run.name)).markdown.encode()
        )
