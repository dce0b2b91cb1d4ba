"""The report that a run has at this moment: what it stores, or for an open review a preview."""

from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from tool.book import runs
from tool.book.git.query import blobs
from tool.book.seal import MANIFEST
from tool.book.writes import exclusive_if_in_git, refuse_if_saved, write_file
from tool.core.errors import ToolError
from tool.core.text import one_line
from tool.report import sealed
from tool.report.markdown import escaped
from tool.report.model import Report
from tool.report.stored import stored_report
from tool.report.to_markdown import report_markdown
from tool.scoring.review import Review
from tool.theses.observations import read_prose


class Shown(NamedTuple):
    report: Report
    markdown: str


def report_of(run: runs.Run) -> Shown:
    """A preview is headed by the reason, if an unattended run had to leave it open."""
    why = ""
    if run.status == "open" and run.is_weekly:
        from tool.report.build import build_report
        from tool.report.run_plan import review_plan

        why = one_line(read_prose(run, run.path(runs.UNSCORED))) if run.read(runs.UNSCORED) else ""
        # What a failed agent left behind has passed no check, and nobody is there to see that.
        if all(each.value for each in run.score_documents.values()) and not (why and _has_errors(run)):
            review = Review.of(run)
            report = build_report(run.book, review, review_plan(run.book, review), final=False)
            report = replace(report, left_open=why)
            return Shown(report, report_markdown(report))
    stored = (why and _as_gathered(run)) or read_prose(run, run.path(runs.REPORT))
    markdown = sealed.with_left_open(stored, escaped(why)) if why else stored
    return Shown(stored_report(run) or sealed.read_report(markdown), markdown)


def _has_errors(run: runs.Run) -> bool:
    """Trusting no cache, which the agent may have written."""
    from tool.lint.validate import validate
    from tool.scoring.progress import blocking

    return bool(blocking(run, validate(run.book, errors_only=True)))


def _as_gathered(run: runs.Run) -> str:
    """The file itself may hold a preview that the failed agent made."""
    path, gather = run.path(runs.REPORT), run.book.history.find("gather", run.name)
    content = blobs(run.book.root, gather.commit, [path])[path] if gather else None
    return (content or b"").decode(errors="replace")


def keep_preview(run: runs.Run, shown: Shown) -> None:
    """Write an open review's preview to its `report.md`, unless another command has the book or has sealed it."""
    files, content = run.book.files, shown.markdown.encode()
    if run.status == "open" and run.is_weekly and content != run.read(runs.REPORT):
        with suppress(ToolError), exclusive_if_in_git(run.book.root):
            refuse_if_saved(files, run.path(MANIFEST))
            write_file(files, run.path(runs.REPORT), content)
