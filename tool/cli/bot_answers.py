"""What the Telegram bot says to each command."""

import io
from collections.abc import Callable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from tool.audit.why import why
from tool.automation.agent import take_turn
from tool.automation.announce import summary_of
from tool.automation.bot import Answer
from tool.automation.checked_answer import checked_answer
from tool.automation.printed import read_printed
from tool.book import runs
from tool.book.reader import Book
from tool.cli import tax
from tool.cli.asked import SKILL
from tool.cli.audit import evidence_lines
from tool.cli.call import Call
from tool.cli.output import ITEMS_SHOWN, clipped
from tool.cli.terminal import Column, Terminal, with_marks
from tool.core import clock, config
from tool.core.figures import money, plain
from tool.core.names import counted, parse_symbol, some_of
from tool.core.text import one_line
from tool.portfolio.positions import Positions
from tool.scoring.plan import scored_plan
from tool.scoring.progress import Progress
from tool.scoring.wording import action_word, age_text, decision_note, marks
from tool.setup.context import system_prompt
from tool.setup.kit import skill_text
from tool.trades import wording
from tool.trades.problem import Request

_HELP = """/status: the portfolio's value, and where the reviews stand
/review: the latest summary and report
/plan: the trades to make, at the stored prices
/harvest: losses to harvest
/why SYMBOL: the reasons for its latest action
/ask QUESTION: put a question to your agent"""
_ASK = """# The question

The investor asks this from a phone, and cannot be asked back. Answer in a few lines of plain text, with no table.
Each figure is checked against the source that you give it.

"""
_ASK_SECONDS = 600
_MOST_ASK_CHARACTERS = 12_000


class _Phone(Terminal):
    """A terminal's views on a narrow screen, which wraps lines itself and cannot hold a table."""

    def paragraph(self, text: str, indent: int = 0, colour: str | None = None) -> None:
        self.line(one_line(text))

    def table(self, rows: Sequence[object], *columns: Column) -> None:
        for row in rows:
            self.paragraph("• " + "; ".join(f"{each.title} {each.cell(row)}" for each in columns))


def answer(root: Path, name: str, argument: str) -> Answer:
    if name not in _COMMANDS or (name in ("why", "ask") and not argument):
        return Answer(_HELP, is_own=True)
    # A call keeps the book that it has read, so each command gets its own.
    call = Call([])
    call.folder = str(root)
    return _COMMANDS[name](call, argument)


def _status(call: Call, _: str) -> Answer:
    positions = Positions(call.book)
    value, cash = positions.portfolio.value, positions.portfolio.cash
    days = sorted({each.close.date for each in positions.portfolio.positions.values() if each.close})
    span = " to ".join(map(str, sorted({*days[:1], *days[-1:]})))
    lines = [
        f"Portfolio value {'not known' if value is None else money(value)}. Cash {money(cash)}.",
        *([f"At the stored closes of {span}."] if days else []),
        *positions.warnings(),
        "",
    ]
    for run in runs.open_runs(call.book, None):
        left = f", with {counted(len(Progress(run).to_do), 'symbol')} left to score" if run.is_weekly else ""
        lines.append(f"{run.name} is open{left}.")
    last = next(runs.final_reviews(call.book), None)
    lines.append(
        f"The last final review is {with_marks(last.name, marks(last.manifest))}, {age_text(last.name, clock.today())}."
        if last
        else "No review is final yet."
    )
    return Answer("\n".join(map(one_line, lines)))


def _review(call: Call, name: str) -> Answer:
    return Answer(*summary_of(runs.find_run(call.book, name or None)))


def _plan(call: Call, _: str) -> Answer:
    positions = Positions(call.book)
    plan = scored_plan(positions, Request())
    lines = [f"The plan on {positions.day}, at the stored prices:"]
    for number, trade in enumerate(plan.trades, 1):
        lines.append(" ".join([f"{number}. {wording.trade_words(trade)}.", *wording.trade_notes(trade)]))
    if plan.trades:
        lines.append(wording.tax_words(plan))
    else:
        lines += [wording.no_trade_words(plan), *(each.sentence for each in plan.doubts)]
    if not plan.is_best:
        lines.append(wording.NOT_THE_BEST)
    lines += [f"Not met: {wording.unmet_words(each)}" for each in plan.unmet]
    return Answer("\n".join(map(one_line, [*lines, *wording.unsaid(plan, positions.warnings())])))


def _harvest(call: Call, _: str) -> Answer:
    """The command's own figures and words, so that the phone loses none of its cautions."""
    result = tax.harvest_result(call, None)
    screen = io.StringIO()
    phone = _Phone(screen, result.meta)
    shown = f", the best {ITEMS_SHOWN} of {len(result.data)} lots" if result.data[ITEMS_SHOWN:] else ""
    phone.line(f"Losses to harvest on {result.meta['date']}{shown}")
    result.view(phone, clipped(call, result)[0])
    return Answer(screen.getvalue())


def _why(call: Call, symbol: str) -> Answer:
    try:
        symbol = parse_symbol(symbol.removeprefix("$"))
    except ValueError as error:
        return Answer(f"{error}.")
    found = why(call.book, symbol)
    run, decision = found.run, found.decision
    action = action_word(decision.action, decision.held)
    lines = [f"{symbol}: {action} in {with_marks(run.name, marks(run.manifest))}"]
    if found.matches_seal is False:
        lines.append("This review no longer matches its seal. `tool audit verify` says what changed.")
    elif run.status == "open":
        lines.append("This review is open: the action is what its scores give so far.")
    lines += filter(None, (found.arithmetic, decision_note(decision)))
    for dimension, _, answer in found.scores:
        lines += [
            "",
            f"{dimension}: {'unscored' if answer.score is None else plain(answer.score)}. {answer.why}",
        ]
    facts = [f"[{id}] {evidence_lines(cited)[0]}" for id, cited in found.evidence.items()]
    return Answer("\n".join(map(one_line, [*lines, "", *facts])))


def _ask(call: Call, question: str) -> Answer:
    seconds = config.service_number("AGENT", "TIMEOUT", _ASK_SECONDS)
    prompt = f"{system_prompt(call.book)}\n{skill_text(SKILL)}\n{_ASK}{question}\n"
    before = _uncommitted(call.root)
    with TemporaryDirectory() as folder:
        (log := Path(folder, "printed")).touch()
        # No other command is answered meanwhile, so a question gets less time than a review.
        said = take_turn(call.root, prompt, timeout=min(seconds, _ASK_SECONDS), ask_log=log).printed.strip()
        printed = read_printed(log)
    if len(said) > _MOST_ASK_CHARACTERS:
        said = said[:_MOST_ASK_CHARACTERS].rsplit(maxsplit=1)[0] + "\n(The rest is cut.)"
    changed = sorted({path for path, _ in before ^ _uncommitted(call.root)})
    warning = (
        f"These files changed while the agent worked: {some_of(changed)}. Read `git diff`.\n"
        if changed
        else ""
    )
    if not said:
        return Answer(f"{warning}The agent printed nothing.")
    run = runs.find_run(call.book, weekly=True) if runs.all_runs(call.book) else None
    return Answer(warning + checked_answer(said, run, printed))


def _uncommitted(root: Path) -> set[tuple[str, int]]:
    """Each with the time that it was saved. `tool` cannot stop an agent's own editor."""
    paths = Book(root).history.states
    return {(path, file.stat().st_mtime_ns if (file := root / path).exists() else 0) for path in paths}


_COMMANDS: dict[str, Callable[[Call, str], Answer]] = {
    "status": _status,
    "review": _review,
    "plan": _plan,
    "harvest": _harvest,
    "why": _why,
    "ask": _ask,
}
