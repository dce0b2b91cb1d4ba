"""`validate`, `rule` and `approve`."""

import sys
from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

import click

from tool.book import layout
from tool.book.git.query import prefix_of
from tool.book.git.status import History
from tool.cli import finding_views
from tool.cli.call import Call
from tool.cli.output import Result, presented
from tool.cli.terminal import Column, Terminal
from tool.core.actions import NextAction
from tool.core.errors import WrongCall
from tool.core.names import did_you_mean, quoted
from tool.lint.finding import Finding, folded

if TYPE_CHECKING:
    from tool.book.reader import Book

FINDINGS_SHOWN = 30


@click.command()
@click.argument("paths", nargs=-1, metavar="[PATH]...")
@click.option("--all", "everything", is_flag=True, help="Also read what git says has not changed.")
@click.option("--staged", is_flag=True, help="Check what is staged for commit, not the work tree.")
@click.option("--fix", is_flag=True, help="Make the repairs that cannot change a meaning.")
@click.option("--strict", is_flag=True, help="Exit 1 on warnings too.")
@presented
def validate(
    call: Call, paths: tuple[str, ...], everything: bool, staged: bool, fix: bool, strict: bool
) -> Result:
    """Check the book's files, and that its past is unchanged.

    With PATH, reports only on those files or folders. On a terminal each finding has an excerpt. Piped, or
    with --format concise, it is one line; --format also takes json and github. Warnings alone exit 0.

    \b
    Example:
      tool validate --all
    """
    wanted = [_in_book(call, path) for path in paths]
    if fix and staged:
        raise WrongCall("usage", "--fix changes the work tree, so it cannot be given with --staged.")

    def is_wanted(path: str) -> bool:
        return not wanted or "." in wanted or any(layout.within(path, each) for each in wanted)

    fixed = 0
    if fix:
        from tool.lint.repairs import repair

        fixed = repair(call.root, is_wanted)
    history = History(call.root)
    history.start_asking()
    # Loaded only now, while git is at work.
    from tool.book.reader import Book
    from tool.book.runs import next_steps
    from tool.lint.validate import check

    book = Book(call.root, staged=staged, history=history)
    checked = check(book, everything=everything or bool(wanted), cached=True, may_fork=call.owns_process)
    findings = [each for each in checked.findings if is_wanted(each.path)]
    tally = Counter(finding.severity for finding in findings)
    fixable = 0 if staged else sum(is_wanted(fault.path) for fault in checked.repairable)
    steps = [NextAction(("validate", "--fix", *paths), "Make the safe repairs")] if fixable else []
    if tally["error"]:
        steps.append(NextAction(("rule", findings[0].rule), "Explain the first finding"))
    elif not (staged or wanted):
        steps += next_steps(book)

    on_terminal = sys.stdout.isatty()
    call.format = style = call.format or ("text" if on_terminal else "concise")
    call.limit = call.limit if style != "github" or call.limit else 0
    return Result(
        findings if style == "json" or call.limit is not None else folded(findings),
        _view(style, book, findings),
        steps if style == "json" or (on_terminal and style == "text") else [],
        {
            "errors": tally["error"],
            "warnings": tally["warning"],
            "waived": len(checked.waived),
            "fixed": fixed,
            "fixable": fixable,
        },
        expand=Finding._asdict,
        items_shown=FINDINGS_SHOWN,
        exit_code=int(bool(findings if strict else tally["error"])),
    )


def _view(style: str, book: "Book", findings: list[Finding]) -> Callable[[Terminal, Any], None]:
    if style == "github":
        return partial(finding_views.github, prefix_of(book.root))
    return partial(finding_views.with_excerpts, book, findings) if style == "text" else finding_views.concise


def _in_book(call: Call, typed: str) -> str:
    path = call.resolve(typed)
    if not path.exists() or not path.is_relative_to(call.root):
        raise WrongCall("unknown_path", f"{typed} is not a file or folder of the book at {call.root}.")
    return path.relative_to(call.root).as_posix()


@click.command()
@click.argument("name", required=False)
@presented
def rule(call: Call, name: str | None) -> Result:
    """Explain a rule of validate, or list them.

    \b
    Example:
      tool rule split-value
    """
    from tool.lint.rules import all_rules

    rules = all_rules()
    if name is None:
        rows = [
            {"rule": each.name, "severity": each.severity, "summary": each.summary} for each in rules.values()
        ]
        columns = Column("Rule", "rule"), Column("Severity", "severity"), Column("Flags", "summary")
        return Result(rows, lambda terminal, data: terminal.table(data, *columns))
    if name not in rules:
        message = f"There is no rule {quoted(name)}{did_you_mean(name, rules) or '.'}"
        raise WrongCall("unknown_rule", message, NextAction(("rule", "--limit", "0"), "List the rules"))
    data = {
        "rule": name,
        "severity": rules[name].severity,
        "locked": rules[name].locked,
        "manual": rules[name].manual,
    }
    return Result(
        data,
        lambda terminal, data: terminal.line("{rule} ({severity})\n\n{manual}".format(**data)),
        clip=["manual"],
    )


@click.command()
@presented
def approve(call: Call) -> Result:
    """Confirm your changes to soul, policy, rubric and core theses.

    Until you do, they head every report as a diff. This commits them, with a line in policy/approvals.yaml.

    \b
    Example:
      tool approve
    """
    from tool.book.runs import next_steps
    from tool.scoring import approvals

    def view(terminal: Terminal, data: dict[str, Any]) -> None:
        for path, diff in data["approved"].items():
            terminal.line(path, bold=True)
            for line in diff.splitlines():
                terminal.line(line, {"+": "green", "-": "red"}.get(line[:1]))
        terminal.line(
            "Approved and committed." if data["approved"] else "There is no change to approve.", "green"
        )

    return Result({"approved": approvals.approve(call.book.root)}, view, next_steps(call.book))
