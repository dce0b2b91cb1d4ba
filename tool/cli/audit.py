"""`audit`."""

from collections.abc import Mapping
from typing import Any

import click

from tool.audit.evidence import Evidence, FromBook, OwnResearch
from tool.audit.timeline import timeline
from tool.audit.verify import verify
from tool.audit.why import Explanation, why
from tool.book.git.log import Commit
from tool.book.runs import all_runs
from tool.cli.call import Call, Parsed
from tool.cli.output import Result, presented
from tool.cli.terminal import Column, Terminal
from tool.core import actions
from tool.core.actions import NextAction
from tool.core.figures import plain
from tool.core.names import counted, parse_symbol, some_of
from tool.core.text import one_line
from tool.report.listing import decision_row
from tool.scoring.wording import KEYS, action_word, decision_note, marks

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
        for finding in done.findings[: len(shown)]:
            terminal.line(one_line(f"{finding.path}: {finding.check} {finding.message}"), "red")
            if finding.commit:
                _indented(terminal, 1, f"commit {_commit_text(finding.commit)}")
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
    found = why(call.book, symbol, name)
    meta: dict[str, object] = {"marks": marks(found.run.manifest), "cannot_show": found.cannot_show}
    step = NextAction(("review", "show", found.run.name), "See the rest of that review")
    if found.matches_seal:
        step = NextAction(("audit", "log", symbol), f"See how the view of {symbol} changed")
    return Result(_described(found), lambda terminal, _: _show_why(terminal, found), [step], meta)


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
        NextAction(("audit", "why", event.subject, "--run", event.run), "Trace this action")
        for event in found.events
        if event.run in present
    ]
    return Result([event.described for event in found.events], view, steps[:1], meta)


def _described(found: Explanation) -> dict[str, object]:
    return {
        "run": found.run.name,
        "status": found.run.status,
        "matches_seal": found.matches_seal,
        **decision_row(found.decision),
        "arithmetic": found.arithmetic,
        "thresholds": found.decision.thresholds.model_dump(),
        "scorer": found.scorer,
        "scores": [
            {
                "dimension": each.dimension,
                "weight": each.weight,
                **each.answer.model_dump(),
                "cites": each.cites,
            }
            for each in found.scores
        ],
        "evidence": [
            {**(cited.described if cited else {"kind": "unknown"}), "id": id}
            for id, cited in found.evidence.items()
        ],
        "commits": {step: commit.described if commit else None for step, commit in found.commits.items()},
    }


def _show_why(terminal: Terminal, found: Explanation) -> None:
    decision = found.decision
    action = action_word(decision.action, decision.held)
    terminal.heading(f"{decision.symbol}: {action} in {found.run.name}", marks(found.run.manifest))
    if found.matches_seal is False:
        terminal.line("This review no longer matches its seal. `tool audit verify` says what changed.", "red")
    elif found.run.status == "open":
        terminal.warnings(["This review is open: the action is what its scores give so far."])
    bars = ", ".join(f"{name.upper()} from {plain(bar)}" for name, bar in decision.thresholds)
    for text in filter(None, (found.arithmetic, bars, decision_note(decision, KEYS))):
        _indented(terminal, 1, text)
    terminal.line(f"\nScores by {one_line(found.scorer)}" if found.scorer else "\nScores", bold=True)
    for dimension, _, answer in found.scores:
        _indented(terminal, 1, f"{dimension}: {'unscored' if answer.score is None else plain(answer.score)}")
        if answer.why:
            _indented(terminal, 2, answer.why)
    terminal.line("\nEvidence" if found.evidence else "\nNo fact is cited.", bold=True)
    for id, cited in found.evidence.items():
        headline, *details = evidence_lines(cited)
        _indented(terminal, 1, f"[{id}] {headline}")
        for detail in details:
            _indented(terminal, 2, detail)
    terminal.line("\nCommits", bold=True)
    for step, commit in found.commits.items():
        _indented(terminal, 1, f"{step}: {_commit_text(commit) if commit else 'none'}")
    _show_blind_spots(terminal, found.cannot_show)


def evidence_lines(cited: Evidence) -> list[str]:
    if cited is None:
        return ["is not in the book"]
    if isinstance(cited, OwnResearch):
        source, found = cited.source, cited.fact
        if found.is_verified:
            return [f"verified: {found.label}", found.shown, f"{found.link}, filed {found.as_of}"]
        return [
            "unverified: the scorer's own research",
            f'"{source.quote}"',
            source.filing or f"{source.url}, dated {source.date}",
        ]
    if isinstance(cited, FromBook):
        return [f"{cited.kind}: {cited.text}"]
    fact = cited.fact
    if fact.missing is not None:
        return [f"{fact.label}: missing ({fact.missing})"]
    lines = [f"{fact.label}: {fact.shown}, as of {fact.as_of}"]
    if inputs := [f"{each.id} {each.shown}" for each in cited.computed_from]:
        lines.append(f"computed from {some_of(inputs, 8)}")
    for reply in cited.replies:
        fetched = f", fetched {reply.fetched}" if reply.fetched else ""
        lines += [f"{reply.source}: {reply.url}{fetched}", f"sha256 {reply.sha256}"]
    return lines


def _commit_text(commit: Commit) -> str:
    return f"{commit.id[:_SHORT_ID]}, {commit.time.isoformat()}, by {commit.author}"


def _indented(terminal: Terminal, depth: int, text: str) -> None:
    """Never wrapped, so that an address can be copied; on one line, so that a book's text cannot pose as ours."""
    terminal.line("  " * depth + one_line(text))


def _show_blind_spots(terminal: Terminal, spots: Mapping[str, str]) -> None:
    terminal.line("\nWhat this cannot show:", bold=True)
    for text in spots.values():
        terminal.paragraph(f"- {text}", indent=2)
