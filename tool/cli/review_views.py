"""How a review's progress and decisions look on a terminal."""

from typing import TYPE_CHECKING, NamedTuple

from tool.cli.terminal import Column, Terminal
from tool.core.figures import plain
from tool.core.names import counted
from tool.report.listing import FullRun
from tool.scoring import wording
from tool.scoring.progress import ToDo

if TYPE_CHECKING:
    from tool.scoring.theses import ToEnd

DECISION = (
    Column("Symbol", "symbol"),
    Column("Action", lambda row: wording.action_word(row["action"], row["held"])),
    Column("Composite", "composite", wording.composite_text, is_number=True),
    Column("Note", "note"),
)


class Left(NamedTuple):
    symbol: str
    dimensions: list[str]
    packet: str
    scores: str


class Status(NamedTuple):
    run: str
    status: str
    overview: str
    required: int
    scored: int
    errors: int
    warnings: list[str]
    ready: bool
    hypotheses: list["ToEnd"]
    queue: list[ToDo]
    quiet: list[str]
    to_do: list[Left]


def show_status(terminal: Terminal, status: Status) -> None:
    terminal.line(f"{status.run} is open: {status.scored} of {status.required} scored.", bold=True)
    if status.to_do:
        terminal.line(f"Read {status.overview} first.")
    for hypothesis in status.hypotheses:
        terminal.paragraph(
            f"End {hypothesis.id}: {wording.why_to_end(hypothesis.result, hypothesis.detail)}."
        )
    for each in status.queue:
        terminal.line(
            f"  {each.scores}\n    why: {'; '.join(each.reasons)}\n    blank: {', '.join(each.dimensions)}"
        )
    if status.quiet:
        terminal.paragraph(f"Quiet, so their scores may be carried: {', '.join(status.quiet)}.")
    for warning in status.warnings:
        terminal.paragraph(warning, colour="yellow")
    if status.errors:
        terminal.line(f"{counted(status.errors, 'error')} to mend before it can be finalized.", "red")
    if status.ready and status.hypotheses:
        terminal.line(
            "End the hypotheses before you finalize, or its actions take no account of them.", "yellow"
        )
    elif status.ready:
        terminal.line("It is ready to finalize.", "green")


def show_run(terminal: Terminal, data: FullRun) -> None:
    terminal.heading(data["run"], [data["status"], *data["marks"]])
    if data["status"] == "open":
        terminal.line("These actions follow from the scores so far, and are not final.")
    terminal.table(data["decisions"], *DECISION)
    for notice in data["notices"]:
        terminal.line(f"{notice['subject']}: {notice['text']}.", "yellow")
    for decision in data["decisions"]:
        answers = {
            name: each
            for name, each in decision["scores"].items()
            if each["score"] is not None or each["why"]
        }
        if answers:
            terminal.line(
                f"\n{decision['symbol']}, scored by {decision['scorer'] or 'an unnamed scorer'}", bold=True
            )
        for name, answer in answers.items():
            score = "no score" if answer["score"] is None else plain(answer["score"])
            terminal.paragraph(f"{name}: {score}. {answer['why']}", indent=2)
    for each in data["observations"]:
        terminal.line()
        terminal.paragraph(f"{', '.join(filter(None, (each['thesis'], each['prefix'])))}: {each['text']}")
    if data["summary"]:
        terminal.line()
        terminal.paragraph(f"Summary: {data['summary']}")
