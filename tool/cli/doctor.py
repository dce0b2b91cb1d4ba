"""`doctor`."""

from typing import TYPE_CHECKING

import click

from tool.book.runs import next_steps
from tool.cli.call import Call
from tool.cli.output import Result, presented
from tool.cli.terminal import Column, Terminal
from tool.core import actions, config
from tool.core.errors import ToolError

if TYPE_CHECKING:
    from tool.setup.doctor import Check


@click.command()
@click.option("--offline", is_flag=True, help="Check the settings only; open no connection.")
@presented
def doctor(call: Call, offline: bool) -> Result:
    """Check git, the hook, your keys and each source, and say what each missing key would add.

    Each source gets one of each request that a gather makes, about no symbol of yours.
    Exits 1 if a check fails.

    \b
    Example:
      tool doctor --offline
    """
    from tool.setup.doctor import examine

    try:
        book = call.book_to_examine
    except ToolError as error:
        if error.code != "not_a_book" or call.folder:
            raise
        book = None
    checks = examine(book, offline=offline)

    def view(terminal: Terminal, rows: list[object]) -> None:
        terminal.table(rows, Column("Check", "check"), Column("Status", "status"), Column("Detail", "detail"))
        terminal.paragraph(f"Settings come from the environment, or from {terminal.meta['config']}.")

    failed = {each.check for each in checks if each.status == "failed"}
    steps = [actions.INIT] if book is None else [actions.VALIDATE] if "book" in failed else next_steps(book)
    return Result(
        [_row(each) for each in checks],
        view,
        steps,
        {"config": str(config.config_path())},
        items_shown=len(checks),
        exit_code=int(bool(failed)),
    )


def _row(check: "Check") -> dict[str, object]:
    parts = [
        {
            "name": name,
            "works": failure is None,
            "cause": str(failure or ""),
            "remedy": failure.remedy if failure else "",
        }
        for name, failure in check.parts
    ]
    return check._asdict() | {"parts": parts}
