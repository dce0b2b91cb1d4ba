"""Having the agent score a gathered review, and finalizing it only if all that it left is in order."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from tool.automation import agent
from tool.automation.aftermath import Before, tidy_up
from tool.book import runs, seal
from tool.book.faults import Unreadable
from tool.book.reader import Book
from tool.book.writes import write_file
from tool.core.errors import ToolError
from tool.core.names import counted, some_of
from tool.report.shown import report_of
from tool.review import closing
from tool.review.drafts import file_draft
from tool.scoring.progress import Progress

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
    reasons, remark = _take_turn(run, system_prompt) if agent.is_set() else ([agent.NONE_SET], "")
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


def _take_turn(run: runs.Run, system_prompt: Callable[[Book], str]) -> tuple[list[str], str]:
    """What went wrong, and the agent's last words."""
    root, before = run.book.root, Before.of(run.book)
    reasons, remark = [], ""
    try:
        prompt = system_prompt(run.book) + _TASK.format(run=run.name, folder=run.folder)
        remark = agent.take_turn(root, prompt).remark
    except agent.AgentFailed as failure:
        reasons.append(failure.message)
    if _latest(root, run.name).drafts:
        try:
            file_draft(root)
        except ToolError as error:
            reasons.append(f"The agent left a draft that could not be filed ({error.code}).")
    return reasons + tidy_up(_latest(root, run.name), before), remark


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
