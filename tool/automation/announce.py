"""A run's summary and report, sent to the user's phone."""

from tool.book.reader import Book
from tool.book.runs import REPORT, Run
from tool.core.errors import ToolError
from tool.core.text import one_line
from tool.net.terms import Unavailable
from tool.notify import telegram


def announce(book: Book, run: Run, why_unscored: str = "") -> None:
    if not telegram.is_configured():
        return
    try:
        text, (name, page) = summary_of(run, why_unscored)
        document = name, page.encode()
    except Exception:
        # Whatever the fault, the report still has to arrive.
        state = "final" if run.status == "final" else "not final"
        note = (
            f"No page could be made, so this is {REPORT} as last written. `tool report {run.name}` says why."
        )
        text = "\n".join(filter(None, (f"{run.name} is {state}.", one_line(why_unscored), note)))
        document = f"{run.name}.md", run.read(REPORT)
    # One bot may serve several books.
    telegram.send(f"{one_line(book.root.name)}: {text}", document)


def summary_of(run: Run, why_unscored: str = "") -> tuple[str, tuple[str, str]]:
    """The text, and the report's file name and content."""
    from tool.report.page import page_to_send
    from tool.report.phone import brief
    from tool.report.shown import report_of

    report = report_of(run).report
    return brief(report, why_unscored), (f"{run.name}.html", page_to_send(run, report))


def announce_finalized(run: Run) -> list[str]:
    """Gives warnings and raises nothing: the run is already committed, and its finalize must not seem to fail."""
    try:
        if not run.manifest.sample:
            announce(run.book, run)
    except (Exception, KeyboardInterrupt) as error:
        reason = str(error) if isinstance(error, Unavailable | ToolError) else type(error).__name__
        return [f"The report may not have reached Telegram: {reason.rstrip('.')}."]
    return []
