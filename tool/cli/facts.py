"""`fact`."""

from collections import Counter
from typing import Any

import click

from tool.analysis.citing import citable_in
from tool.book.runs import find_run
from tool.cli.call import Call
from tool.cli.output import Result, presented
from tool.cli.terminal import Column, Terminal
from tool.core.actions import NextAction
from tool.facts import lookup
from tool.facts.store import load_facts
from tool.scoring.wording import marks

_RUN_OPTION = click.option(
    "--run", "name", metavar="RUN", help="A review's name or date. Default: the latest."
)


@click.group()
def fact() -> None:
    """The facts of a review, and where they came from."""


@fact.command("list")
@click.argument("subject", required=False)
@_RUN_OPTION
@presented
def list_facts(call: Call, subject: str | None, name: str | None) -> Result:
    """List the facts about a symbol, `portfolio`, `macro`, `tax` or `policy`; without SUBJECT, the subjects.

    \b
    Example:
      tool fact list QUILL --limit 0
    """
    run = find_run(call.book, name)
    facts = load_facts(run)
    meta: dict[str, object] = {"run": run.name, "marks": marks(run.manifest)}
    if subject is None:
        counts = Counter(each.subject for each in facts.values())
        rows = [{"subject": each, "facts": count} for each, count in counts.items()]
        columns = [Column("Subject", "subject"), Column("Facts", "facts", is_number=True)]
        step = NextAction(("fact", "list", "portfolio", "--run", run.name), "List a subject's facts")
    else:
        found = lookup.about(facts, subject, run.name)
        rows = [lookup.describe(each, run.manifest) for each in found]
        columns = [Column("Id", "id"), Column("Value", "shown", is_number=True), Column("As of", "as_of")]
        columns.append(
            Column(
                "Label", lambda row: f"{row['label']}: {row['missing']}" if "missing" in row else row["label"]
            )
        )
        step = NextAction(("fact", "show", found[0].id, "--run", run.name), "Trace it to its source")

    def view(terminal: Terminal, shown: list[object]) -> None:
        terminal.heading(run.name, marks(run.manifest))
        terminal.table(shown, *columns)

    return Result(rows, view, [step], meta)


@fact.command()
@click.argument("subject")
@click.argument("words", nargs=-1)
@_RUN_OPTION
@presented
def sheet(call: Call, subject: str, words: tuple[str, ...], name: str | None) -> Result:
    """Print a symbol's facts by topic, ready to cite: all that its packet has no room for.

    WORDS keep only the facts that one of them names. It prints text, also when piped. With --format json, that is in
    data.text.

    \b
    Example:
      tool fact sheet QUILL margin insiders
    """
    from tool.report.fact_sheet import fact_sheet

    call.format = call.format or "text"
    run = find_run(call.book, name, weekly=True)
    text = fact_sheet(lookup.about(load_facts(run), subject, run.name), words)

    def view(terminal: Terminal, data: dict[str, str]) -> None:
        terminal.heading(run.name, marks(run.manifest))
        terminal.line(data["text"] or "No fact has those words.")

    return Result({"text": text}, view, meta={"run": run.name, "marks": marks(run.manifest)})


@fact.command()
@click.argument("id")
@_RUN_OPTION
@presented
def show(call: Call, id: str, name: str | None) -> Result:
    """Show one fact and its provenance. ID may end in @DATE to name the review.

    \b
    Example:
      tool fact show QUILL/close
    """
    id, _, cited_run = id.strip("[]").partition("@")
    run = find_run(call.book, name or cited_run)
    if not run.is_weekly and not (name or cited_run or citable_in(run)(id)):
        run = find_run(call.book, weekly=True)
    found = citable_in(run)(id) or lookup.find(load_facts(run), id, run.name)

    def view(terminal: Terminal, data: dict[str, Any]) -> None:
        terminal.heading(run.name, marks(run.manifest))
        terminal.line(f"{found.label}: {found.shown} [{found.id}]", bold=True)
        for key in (
            "missing",
            "note",
            "in_full",
            "value",
            "unit",
            "period",
            "as_of",
            "known",
            "source",
            "inputs",
            "link",
            "url",
            "fetched",
            "sha256",
        ):
            if data.get(key) is not None:
                terminal.line(f"  {key:8}{', '.join(data[key]) if key == 'inputs' else data[key]}")

    steps = [
        NextAction(("fact", "show", each, "--run", run.name), "Trace this input") for each in found.inputs[:2]
    ]
    steps = steps or [
        NextAction(("fact", "list", found.subject, "--run", run.name), "List the subject's other facts")
    ]
    return Result(
        lookup.describe(found, run.manifest), view, steps, {"run": run.name, "marks": marks(run.manifest)}
    )
