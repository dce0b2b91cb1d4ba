"""`validate` and `rule`."""

import sys
from collections import Counter
from itertools import groupby
from typing import Any

import click

from tool.book import layout
from tool.book.history import History
from tool.cli.call import Call, presented
from tool.cli.output import Result
from tool.cli.terminal import Column, Terminal
from tool.core.actions import NextAction
from tool.core.errors import WrongCall
from tool.core.names import counted, did_you_mean, quoted
from tool.lint.finding import Finding

FINDINGS_SHOWN = 30
_WARNINGS_OF_A_RULE = 3


@click.command()
@click.argument("paths", nargs=-1, metavar="[PATH]...")
@click.option("--all", "everything", is_flag=True, help="Also read what git says has not changed.")
@click.option("--staged", is_flag=True, help="Check what is staged for commit, not the work tree.")
@click.option("--strict", is_flag=True, help="Exit 1 on warnings too.")
@presented
def validate(call: Call, paths: tuple[str, ...], everything: bool, staged: bool, strict: bool) -> Result:
    """Check the book's files, and that its past is unchanged.

    With PATH, reports only on those files or folders. Prints one finding a line, even when piped, unless
    --format json is given. Warnings alone exit 0.

    \b
    Example:
      tool validate --all
    """
    wanted = [_in_book(call, path) for path in paths]
    history = History(call.root)
    history.start_asking()
    # Loaded only now, while git is at work.
    from tool.book.reader import Book
    from tool.book.runs import next_steps
    from tool.lint import validate as lint

    book = Book(call.root, staged=staged, history=history)
    findings = lint.validate(book, everything=everything or bool(wanted))
    if wanted and "." not in wanted:
        findings = [each for each in findings if any(layout.within(each.path, path) for path in wanted)]
    tally = Counter(finding.severity for finding in findings)
    call.format = call.format or "text"
    if tally["error"]:
        steps = [NextAction(("rule", findings[0].rule), "Explain the first finding")]
    else:
        steps = [] if staged or wanted else next_steps(book)
    return Result(
        findings if call.wants_json or call.limit is not None else _folded(findings),
        _show_findings,
        steps if call.wants_json or sys.stdout.isatty() else [],
        {"errors": tally["error"], "warnings": tally["warning"]},
        expand=Finding._asdict,
        items_shown=FINDINGS_SHOWN,
        exit_code=int(bool(findings if strict else tally["error"])),
    )


def _in_book(call: Call, typed: str) -> str:
    path = call.resolve(typed)
    if not path.exists() or not path.is_relative_to(call.root):
        raise WrongCall("unknown_path", f"{typed} is not a file or folder of the book at {call.root}.")
    return path.relative_to(call.root).as_posix()


def _folded(findings: list[Finding]) -> list[Finding]:
    """Many warnings of one rule become one line, so that they do not bury the rest."""
    shown = [finding for finding in findings if finding.severity == "error"]
    for _, group in groupby(
        sorted(findings[len(shown) :], key=lambda each: each.rule), lambda each: each.rule
    ):
        first, *rest = group
        more = f"{first.message} (and {len(rest)} more like it; --limit 0 lists them)"
        shown += [first._replace(message=more)] if len(rest) >= _WARNINGS_OF_A_RULE else [first, *rest]
    return shown


def _show_findings(terminal: Terminal, findings: list[dict[str, Any]]) -> None:
    for finding in findings:
        terminal.line(str(Finding(**finding)), "red" if finding["severity"] == "error" else "yellow")
    errors, warnings = terminal.meta["errors"], terminal.meta["warnings"]
    if errors or warnings:
        terminal.line(f"{counted(errors, 'error')}, {counted(warnings, 'warning')}.", bold=True)
    else:
        terminal.line("No findings.", "green")


@click.command()
@click.argument("name", required=False)
@presented
def rule(call: Call, name: str | None) -> Result:
    """Explain a rule of validate, or list them.

    \b
    Example:
      tool rule split-value
    """
    from tool.lint.rule import all_rules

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
    data = {"rule": name, "severity": rules[name].severity, "manual": rules[name].manual}
    return Result(
        data,
        lambda terminal, data: terminal.line("{rule} ({severity})\n\n{manual}".format(**data)),
        clip=["manual"],
    )
