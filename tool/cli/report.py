"""`report`."""

import webbrowser
from typing import Any

import click

from tool.book import runs
from tool.book.derived import write_decisions_json
from tool.book.runs import next_steps
from tool.cli.call import Call
from tool.cli.output import Result, presented
from tool.cli.terminal import Terminal


@click.command()
@click.argument("name", metavar="[RUN]", required=False)
@click.option("--open", "opens", is_flag=True, help="Open the page in your browser.")
@presented
def report(call: Call, name: str | None, opens: bool) -> Result:
    """Show a review's report, and write it as a web page. RUN is its name or date; default: the latest.

    For the open review it is a preview, with the actions that the scores give so far.

    \b
    Example:
      tool report --limit 0
    """
    return report_result(call, runs.find_run(call.book, name), opens=opens)


def report_result(call: Call, run: runs.Run, *, opens: bool = False) -> Result:
    from tool.report.page import write_page
    from tool.report.shown import keep_preview, report_of

    path, page, shown = run.path(runs.REPORT), run.path(runs.PAGE), report_of(run)
    # A page that is older than `report.md` is taken for stale.
    keep_preview(run, shown)
    write_page(run, shown.report)
    if not call.book.files.has(run.path(runs.DECISIONS_JSON)):
        write_decisions_json(run)
    is_opened = opens and webbrowser.open((call.book.root / page).resolve().as_uri())

    def view(terminal: Terminal, data: dict[str, Any]) -> None:
        if not opens:
            terminal.markdown(data["report"])
            terminal.line(
                f"\n{'The report as last written' if run.status == 'open' else 'The whole report'}: {call.path(path)}"
            )
        outcome = "Opened" if is_opened else "No browser was found to open" if opens else "As a web page:"
        terminal.line(f"{outcome} {data['page']}")

    return Result(
        {"run": run.name, "status": run.status, "page": call.path(page), "report": shown.markdown},
        view,
        next_steps(call.book),
        {"full_output": call.path(path)},
        clip=[] if opens else ["report"],
        again=("report", run.name),
    )
