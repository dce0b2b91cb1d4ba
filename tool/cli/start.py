"""`init` and `demo`."""

from pathlib import Path

import click

from tool.cli.call import Call
from tool.cli.output import Result, presented
from tool.cli.terminal import Terminal
from tool.core import actions
from tool.core.actions import NextAction


@click.command()
@click.argument("directory", metavar="DIR")
@click.option(
    "--template",
    type=click.Choice(["long-term", "income", "swing"]),
    default="long-term",
    show_default=True,
    help="The policy to start from.",
)
@presented
def init(call: Call, directory: str, template: str) -> Result:
    """Start a book in a new git repository.

    Writes your soul, policy and rubric, schemas for your editor and the kit for an agent, installs a pre-commit
    check and makes the first commit. No file of yours is ever changed. After an upgrade, `tool init .` refreshes
    .schemas/, and `tool kit update` the kit.

    \b
    Example:
      tool init my-book --template income
    """
    from tool.book.runs import next_steps
    from tool.setup.init import init_book

    root = call.resolve(directory)
    made = init_book(root, template)
    _move_to(call, root)

    def view(terminal: Terminal, _: object) -> None:
        is_new = any(path.startswith("policy/") for path in made.created)
        terminal.line(f"{'Started' if is_new else 'There is already'} a book in {root}", "green")
        for word, paths in (("created", made.created), ("refreshed", made.refreshed), ("kept", made.kept)):
            for path in paths:
                terminal.line(f"  {word:10}{path}")
        for note in made.notes:
            terminal.line(note, "yellow")
        terminal.line(advice)

    wanted = "list your tracklist" if template == "swing" else "set your limits"
    advice = f"Say who you are in policy/soul.yaml, and {wanted} in policy/policy.yaml."
    return Result({"path": str(root), **made._asdict(), "advice": advice}, view, next_steps(call.book))


@click.command()
@click.argument("directory", metavar="[DIR]", required=False)
@click.option(
    "--template",
    type=click.Choice(["long-term", "swing"]),
    default="long-term",
    show_default=True,
    help="A weekly review, or a swing trader's decision card.",
)
@presented
def demo(call: Call, directory: str | None, template: str) -> Result:
    """Build a sample book and show its latest report.

    Its companies are fictional, and it needs no network and no keys. DIR must be new or empty; without it, the
    book goes to a temporary folder.

    \b
    Example:
      tool demo
    """
    from tempfile import mkdtemp

    from tool.cli.report import report_result
    from tool.setup.demo import build_demo, build_swing_demo

    root = call.resolve(directory or mkdtemp(prefix="thesisbook-demo-"))
    run = build_swing_demo(root) if template == "swing" else build_demo(root)
    _move_to(call, root)
    result = report_result(call, run)
    result.data |= {"path": str(root), "sample": True}
    result.next_actions = [
        NextAction(("report", "--open"), "Read it in your browser, with charts"),
        NextAction(("fact", "show", "QUILL/weight"), "Trace a figure to its source"),
        NextAction(("review", "gather"), "Start a review of the sample book, to score yourself"),
        actions.INIT,
    ]
    if template == "swing":
        # The card is the point of this demo, and its trades are past the first screen.
        call.limit = call.limit or 0
        result.next_actions = [
            NextAction(("card", "new"), "Start a card on the sample book, to write yourself"),
            actions.INIT,
        ]
    return result


def _move_to(call: Call, root: Path) -> None:
    """From here on the call is about the new book, and so are its next actions."""
    here = Path.cwd()
    call.folder = None if root == here else str(root.relative_to(here) if root.is_relative_to(here) else root)
