"""`audit`."""

from collections.abc import Mapping
from typing import Any

import click

from tool.audit.timeline import timeline
from tool.audit.verify import verify
from tool.audit.why import why
from tool.book.runs import all_runs
from tool.cli.call import Call, Parsed
from tool.cli.output import Result, presented
from tool.cli.terminal import Column, Terminal
from tool.core import actions
from tool.core.actions import NextAction
from tool.core.figures import plain
from tool.core.names import counted, parse_symbol, some_of
from tool.core.text import one_line
from tool.scoring.wording import action_word

_FINDINGS_SHOWN = 30
_SHORT_ID = 10


@click.group()
def audit() -> None:
    """Check the record against git, and trace a decision."""


@audit.command("verify")
@presented
def verify_record(call: Call) -> Result:
    """Check every final review and every hypothesis against git's history.

    Reviews are compared with their seals and the commits that sealed them, and their actions are worked out
    again. An edit that was committed past the hook is found even if it was later undone. Exits 1 on findings.

    \b
    Example:
      tool audit verify
    """
    done = verify(call.book)

    def view(terminal: Terminal, shown: list[dict[str, Any]]) -> None:
        for finding in shown:
            terminal.line(one_line(f"{finding['path']}: {finding['check']} {finding['message']}"), "red")
            if finding["commit"]:
                _indented(terminal, 1, f"commit {_commit_text(finding)}")
        terminal.line(
            f"{counted(len(done.findings), 'finding') if done.findings else 'No findings'}. "
            f"Final reviews: {len(done.runs)}, of which {len(done.runs) - len(done.without_commit)} checked against "
            f"a sealing commit and {len(done.recomputed)} recomputed. Hypotheses followed: {done.hypotheses}.",
            bold=True,
        )
        _show_blind_spots(terminal, done.cannot_show)

    meta: dict[str, object] = {
        "runs": len(done.runs),
        "recomputed": len(done.recomputed),
        "not_recomputed": done.not_recomputed,
        "without_sealing_commit": done.without_commit,
        "hypotheses": done.hypotheses,
        "cannot_show": done.cannot_show,
    }
    return Result(
        [finding.described for finding in done.findings],
        view,
        [actions.LIST_RUNS] if done.runs and not done.findings else [],
        meta,
        items_shown=_FINDINGS_SHOWN,
        exit_code=1 if done.findings else 0,
    )


@audit.command("why")
@click.argument("symbol", type=Parsed("symbol", parse_symbol))
@click.option(
    "--run", "name", metavar="RUN", help="A review's name or date. Default: the latest final one with SYMBOL."
)
@presented
def explain(call: Call, symbol: str, name: str | None) -> Result:
    """Trace an action to its scores, their facts, the sources of those, and the commits.

    \b
    Example:
      tool audit why QUILL
    """
    data = why(call.book, symbol, name)
    meta = {key: data.pop(key) for key in ("marks", "cannot_show")}
    step = NextAction(("review", "show", data["run"]), "See the rest of that review")
    if data["matches_seal"]:
        step = NextAction(("audit", "log", symbol), f"See how the view of {symbol} changed")
    return Result(data, _show_why, [step], meta)


@audit.command("log")
@click.argument("subject", metavar="SYMBOL|SLUG")
@presented
def show_log(call: Call, subject: str) -> Result:
    """List a symbol's or a thesis's scores, actions, hypotheses and changes of narrative, newest first.

    It follows renames of a thesis, and of a symbol by a `rename` row in an account.

    \b
    Example:
      tool audit log grid-buildout --limit 0
    """
    found = timeline(call.book, subject)

    def view(terminal: Terminal, shown: list[dict[str, Any]]) -> None:
        terminal.heading(", ".join(found.names), [found.kind])
        terminal.table(
            shown,
            Column("Date", "date"),
            Column("Commit", "commit", lambda id: id[:_SHORT_ID]),
            Column("Subject", "subject", one_line),
            Column("What", "text"),
        )
        _show_blind_spots(terminal, found.cannot_show)

    meta: dict[str, object] = {"kind": found.kind, "names": found.names, "cannot_show": found.cannot_show}
    # The timeline comes from git, and so may name a run that is no longer in the book.
    present = {run.name for run in all_runs(call.book)}
    steps = [
        NextAction(("audit", "why", event.subject, "--run", str(event.details["run"])), "Trace this action")
        for event in found.events
        if event.details.get("run") in present
    ]
    return Result([event.described for event in found.events], view, steps[:1], meta)


def _show_why(terminal: Terminal, data: dict[str, Any]) -> None:
    action = action_word(data["action"], data["held"])
    terminal.heading(f"{data['symbol']}: {action} in {data['run']}", terminal.meta["marks"])
    if data["matches_seal"] is False:
        terminal.line("This review no longer matches its seal. `tool audit verify` says what changed.", "red")
    elif data["status"] == "open":
        terminal.warnings(["This review is open: the action is what its scores give so far."])
    bars = ", ".join(f"{name.upper()} from {plain(bar)}" for name, bar in data["thresholds"].items())
    for text in filter(None, (data["arithmetic"], bars, data["note"])):
        _indented(terminal, 1, text)
    terminal.line(f"\nScores by {one_line(data['scorer'])}" if data["scorer"] else "\nScores", bold=True)
    for score in data["scores"]:
        given = "unscored" if score["score"] is None else plain(score["score"])
        _indented(terminal, 1, f"{score['dimension']}: {given}")
        if score["why"]:
            _indented(terminal, 2, score["why"])
    terminal.line("\nEvidence" if data["evidence"] else "\nNo fact is cited.", bold=True)
    for cited in data["evidence"]:
        headline, *details = evidence_lines(cited)
        _indented(terminal, 1, f"[{cited['id']}] {headline}")
        for detail in details:
            _indented(terminal, 2, detail)
    terminal.line("\nCommits", bold=True)
    for step, commit in data["commits"].items():
        _indented(terminal, 1, f"{step}: {_commit_text(commit) if commit else 'none'}")
    _show_blind_spots(terminal, terminal.meta["cannot_show"])


def evidence_lines(cited: Mapping[str, Any]) -> list[str]:
    if cited["kind"] == "research":
        quote = f'"{cited["quote"]}"'
        return ["unverified: the scorer's own research", quote, f"{cited['url']}, dated {cited['date']}"]
    if cited["kind"] in ("hypothesis", "price"):
        return [f"{cited['kind']}: {cited['text']}"]
    if cited["kind"] == "unknown":
        return ["is not in the book"]
    if "missing" in cited:
        return [f"{cited['label']}: missing ({cited['missing']})"]
    lines = [f"{cited['label']}: {cited['shown']}, as of {cited['as_of']}"]
    if inputs := [f"{each['id']} {each['shown']}" for each in cited["computed_from"]]:
        lines.append(f"computed from {some_of(inputs, 8)}")
    for source in cited["sources"]:
        fetched = f", fetched {source['fetched']}" if source["fetched"] else ""
        lines += [f"{source['source']}: {source['url']}{fetched}", f"sha256 {source['sha256']}"]
    return lines


def _commit_text(commit: Mapping[str, Any]) -> str:
    return f"{commit['commit'][:_SHORT_ID]}, {commit['time'].isoformat()}, by {commit['author']}"


def _indented(terminal: Terminal, depth: int, text: str) -> None:
    """Never wrapped, so that an address can be copied; on one line, so that a book's text cannot pose as ours."""
    terminal.line("  " * depth + one_line(text))


def _show_blind_spots(terminal: Terminal, spots: Mapping[str, str]) -> None:
    terminal.line("\nWhat this cannot show:", bold=True)
    for text in spots.values():
        terminal.paragraph(f"- {text}", indent=2)
