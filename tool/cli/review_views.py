"""How the `review` commands look on a terminal."""

from functools import partial
from typing import TYPE_CHECKING

from tool.book import runs
from tool.cli.output import Data
from tool.cli.terminal import Column, Terminal
from tool.core.figures import percent, plain
from tool.core.names import counted
from tool.scoring import wording

if TYPE_CHECKING:
    from tool.review.gather.gather import Gathered

DECISION = (
    Column("Symbol", "symbol"),
    Column("Action", lambda row: wording.action_word(row["action"], row["held"])),
    Column("Composite", "composite", wording.composite_text, is_number=True),
    Column("Note", "note"),
)


def _show_notices(terminal: Terminal, notices: list[Data]) -> None:
    for notice in notices:
        terminal.line(f"{notice['subject']}: {notice['text']}.", "yellow")


def troubles_of(gathered: "Gathered") -> Data:
    listed = {key: [each.model_dump() for each in getattr(gathered, key)] for key in ("notices", "gaps")}
    return {"emergencies": gathered.emergencies, **listed}


def show_troubles(terminal: Terminal, data: Data) -> None:
    for each in data["emergencies"]:
        terminal.paragraph(f"EMERGENCY: {each['id']} {each['text']}", colour="red")
    _show_notices(terminal, data["notices"])
    for gap in data["gaps"]:
        remedy = f" Remedy: {gap['remedy']}." if gap["remedy"] else ""
        terminal.paragraph(f"Gap in {gap['subject']}: {gap['text']}.{remedy}", colour="yellow")


def show_plan(terminal: Terminal, data: Data) -> None:
    terminal.line(
        f"Would write {data['path']}, fetching prices for {counted(terminal.meta['total'], 'symbol')}."
    )
    terminal.table(data["fetch"], Column("Symbol", "symbol"), Column("From", "from"))
    for name in data["abandoned"]:
        terminal.line(f"Would abandon {name}, which has no scores.")


def show_gathered(terminal: Terminal, data: Data) -> None:
    for name in data["abandoned"]:
        terminal.line(f"Abandoned {name}, which had no scores. Its files are kept.")
    counts = f"{counted(data['symbols'], 'symbol')}, {counted(data['facts'], 'fact')}"
    terminal.line(f"Gathered and committed {data['run']}: {counts}.", "green")
    show_troubles(terminal, data)
    if data["triage"]:
        _show_triage(terminal, data["triage"])
    elif not data["symbols"]:
        terminal.line("Nothing is held or in a thesis yet, so there is nothing to score.")
    else:
        terminal.line(f"Start with {data['path']}/{runs.OVERVIEW}, then fill in the files in {runs.SCORES}/.")


def show_levels(terminal: Terminal, levels: list[Data]) -> None:
    for each in levels:
        is_past = each["state"] == "passed" or each["past_your_price"]
        colour = "red" if is_past and each["kind"] == "stop" else "yellow"
        terminal.paragraph(each["text"], colour=colour if is_past or each["doubt"] else None)


def _show_triage(terminal: Terminal, triage: Data) -> None:
    levels = [each for each in triage["levels"] if each["state"] != "not_passed"]
    show_levels(terminal, levels)
    share = partial(percent, fixed=True)
    moves = (("1 day", "return_1d"), ("1 week", "return_1w"), ("Weight", "weight"))
    tables = {
        "triggers": (Column("Trigger", "id"), Column("State", "text")),
        "moved": (
            Column("Moved", "symbol"),
            *(Column(title, key, share, is_number=True) for title, key in moves),
        ),
        "reporting": (
            Column("Reports soon", "symbol"),
            Column("On", lambda row: f"{row['date']} (estimated)" if row["estimated"] else row["date"]),
        ),
        "released": (Column("Results out", "symbol"), Column("On", "date")),
        "filed": (Column("Just filed", "symbol"), Column("On", "date"), Column("Filing", "filing")),
        "hypotheses": (
            Column("Hypothesis", "id"),
            Column("Due", "due"),
            Column("Test", "result"),
            Column("Claim", "claim"),
        ),
    }
    for key, columns in tables.items():
        if triage[key]:
            terminal.line()
            terminal.table(triage[key], *columns)
    if not any((triage | {"levels": levels}).values()):
        terminal.line("In what was fetched, nothing moved much, reports soon or falls due.")


def show_status(terminal: Terminal, data: Data) -> None:
    terminal.line(f"{data['run']} is open: {data['scored']} of {data['required']} scored.", bold=True)
    if data["to_do"]:
        terminal.line(f"Read {data['overview']} first.")
    for each in data["hypotheses"]:
        terminal.paragraph(f"End {each['id']}: {wording.why_to_end(each['result'], each['detail'])}.")
    for each in data["queue"]:
        terminal.line(
            f"  {each['scores']}\n    why: {'; '.join(each['reasons'])}\n    blank: {', '.join(each['dimensions'])}"
        )
    if data["quiet"]:
        terminal.paragraph(f"Quiet, so their scores may be carried: {', '.join(data['quiet'])}.")
    for warning in data["warnings"]:
        terminal.paragraph(warning, colour="yellow")
    if data["errors"]:
        terminal.line(f"{counted(data['errors'], 'error')} to mend before it can be finalized.", "red")
    if data["ready"] and data["hypotheses"]:
        terminal.line(
            "End the hypotheses before you finalize, or its actions take no account of them.", "yellow"
        )
    elif data["ready"]:
        terminal.line("It is ready to finalize.", "green")


def show_run(terminal: Terminal, data: Data) -> None:
    terminal.heading(data["run"], [data["status"], *data["marks"]])
    if data["status"] == "open":
        terminal.line("These actions follow from the scores so far, and are not final.")
    terminal.table(data["decisions"], *DECISION)
    _show_notices(terminal, data["notices"])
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
