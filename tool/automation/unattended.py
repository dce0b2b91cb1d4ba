"""`review run`: gather, have the agent score, finalize, and tell the investor whatever came of it."""

import signal
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from datetime import timedelta
from functools import partial
from pathlib import Path

from tool.automation import agent, agents_turn
from tool.automation.alerts import Alerts, alerts_of, triage_items
from tool.automation.announce import announce
from tool.automation.delivery import Delivery
from tool.automation.journal import Journal, Memory, RunRecord, failure_text, mark_cut_short, missed_text
from tool.book import layout, runs
from tool.book.reader import Book
from tool.book.writes import STOP_SIGNALS
from tool.core import actions, clock
from tool.core.errors import ToolError
from tool.core.text import printable
from tool.notify import telegram
from tool.review.gather.gather import Gathered, gather
from tool.review.gather.plan import KINDS, Depth
from tool.sources.lanes import Progress

_LONGEST_WAIT = 4 * 3600
# launchd starts a run when the machine wakes. One this late still stands for its time.
_LATE = timedelta(hours=12)
_FORGOTTEN_AFTER = timedelta(7)
_MOST_UNSENT = 20
# A day short of a week, for a run that starts late.
_SPARED_FOR = timedelta(6)


class Unattended:
    def __init__(self, root: Path, depth: Depth, *, offline: bool) -> None:
        self.root, self.depth = root, depth
        self.journal = Journal(root)
        self.memory = Memory()
        self.outcome = RunRecord(kind=KINDS[depth], started=clock.now())
        self._offline, self._delivery = offline, Delivery(offline=offline)

    def run(self, system_prompt: Callable[[Book], str], progress: Progress, *, wait: bool) -> Gathered:
        """A failure is recorded and sent before it is raised."""
        with ExitStack() as held:
            try:
                held.enter_context(self.journal.only_run(_LONGEST_WAIT if wait else 1))
            except ToolError as error:
                if wait:
                    self.outcome.reason = error.message
                    self._send_lines([failure_text(self.outcome)])
                raise
            held.enter_context(_stoppable())
            self._begin()
            held.callback(self.journal.write, self.memory)
            try:
                return self._review(system_prompt, progress)
            except KeyboardInterrupt:
                self._fail("It was interrupted.")
                raise ToolError("interrupted", "Interrupted. What was gathered or scored is kept.") from None
            except Exception as error:
                self._fail(
                    error.message if isinstance(error, ToolError) else f"{type(error).__name__}: {error}"
                )
                raise

    def _begin(self) -> None:
        outcome, memory = self.outcome, self.journal.read(Memory) or self.memory
        outcome.started = now = clock.now()
        outcome.notices += map(failure_text, mark_cut_short(memory))
        for kind, times in self.journal.missed(memory, now).items():
            if missed := [each for each in times if kind != outcome.kind or now - each > _LATE]:
                outcome.notices.append(missed_text(kind, missed))
                memory.missed_through[kind] = missed[-1]
        memory.last[outcome.kind] = outcome
        memory.unsent += outcome.notices
        self.memory = memory
        self.journal.write(memory)

    def _review(self, system_prompt: Callable[[Book], str], progress: Progress) -> Gathered:
        outcome = self.outcome
        if not layout.is_book(self.root):
            raise ToolError("not_a_book", f"There is no book in {self.root} any more.")
        book = Book(self.root)
        book.refuse_newer_format()
        begun = {each.name: work for each in runs.open_runs(book) if (work := agents_turn.work_in(each))}
        refusal = self._spare(begun) if self.depth == "full" else None
        # A review that is spared must not cost the alerts.
        depth: Depth = "light" if refusal else self.depth
        gathered = gather(self.root, depth=depth, offline=self._offline, unattended=True, progress=progress)
        outcome.run, run = gathered.run, runs.Run(Book(self.root), gathered.run)
        for name in (each for each in gathered.abandoned if each in begun):
            self._note(f"{name} was still open, with work in it. It is abandoned, and its files are kept.")
        # Before the agent, which may take an hour.
        alerts = alerts_of(run)
        self._alert(run, alerts)
        if refusal:
            raise refusal
        if gathered.triage:
            self._tell_triage(run, gathered)
            outcome.result = "triaged"
        else:
            try:
                scored, outcome.reason = agents_turn.score(run, system_prompt)
            finally:
                self._note_agents_work(run.name)
            outcome.run, outcome.result = scored.name, "final" if scored.status == "final" else "unscored"
            if self._delivery.failure:
                # That was before the agent's turn, and Telegram may be back.
                self._delivery.failure = None
                self._alert(run, alerts)
            for caution in agents_turn.cautions(scored):
                self._note(caution)
            self._tell_review(scored)
        outcome.ok = outcome.reason in ("", agent.NONE_SET) and not self._delivery.failure
        return gathered

    def _spare(self, begun: dict[str, str]) -> ToolError | None:
        """Work that the agent did not leave is a person's, and goes only after a warning and a week untouched."""
        today, known = clock.today(), self.memory.spared_until
        self.memory.spared_until = {work: known.get(work, today + _SPARED_FOR) for work in begun.values()}
        for name, work in begun.items():
            if (until := self.memory.spared_until[work]) > today:
                message = (
                    f"{name} is still open, with work that may be yours, so no new review was started. "
                    f"Finalize or abandon it. If it stays untouched, a weekly run on or after {until} abandons it."
                )
                return ToolError("run_open", message, actions.STATUS, actions.ABANDON)
        return None

    def _note_agents_work(self, name: str) -> None:
        with suppress(ToolError):
            if agent.is_set() and (work := agents_turn.work_in(runs.Run(Book(self.root), name))):
                self.memory.spared_until[work] = clock.today()

    def _note(self, text: str) -> None:
        self.outcome.notices.append(text)
        self.memory.unsent.append(text)

    def _alert(self, run: runs.Run, alerts: Alerts) -> None:
        memory = self.memory
        memory.raised = alerts.still_raised(memory.raised)
        new = {key: text for key, text in alerts.standing.items() if key not in memory.raised}
        self.outcome.alerts = list(alerts.standing.values())
        mark = "SAMPLE DATA. " if run.head.get("sample") == "true" else ""
        if self._send_with_unsent(*(mark + text for text in new.values())):
            memory.raised |= dict.fromkeys(new, alerts.lacking)
        self.journal.write(memory)

    def _tell_triage(self, run: runs.Run, gathered: Gathered) -> None:
        items = triage_items(gathered.triage, run) if gathered.triage else {}
        seen = {key: day for key, day in self.memory.seen.items() if run.date - day <= _FORGOTTEN_AFTER}
        if items.keys() <= seen.keys() or self._deliver(partial(announce, run.book, run)):
            self.memory.seen = seen | items

    def _tell_review(self, run: runs.Run) -> None:
        reason, is_final = self.outcome.reason, run.status == "final"
        is_sent = self._deliver(partial(announce, run.book, run, "" if is_final else reason))
        if not is_sent and not self._offline:
            self.memory.unsent.append(
                f"The report could not be sent: run `tool report {run.name}`. {reason}".strip()
            )
        elif is_final and reason:
            self.memory.unsent.append(f"{run.name} was finalized by the agent itself. {reason}")
        self._send_with_unsent()

    def _fail(self, reason: str) -> None:
        self.outcome.result, self.outcome.reason = "failed", printable(reason)
        self.memory.unsent.append(failure_text(self.outcome))
        with suppress(ToolError):
            self._send_with_unsent()

    def _send_with_unsent(self, *lines: str) -> bool:
        """What a failed send leaves is kept for the next. Without Telegram, printing it is all there is."""
        is_sent = self._send_lines([*lines, *self.memory.unsent])
        is_done = is_sent or not telegram.is_configured()
        self.memory.unsent = [] if is_done else self.memory.unsent[-_MOST_UNSENT:]
        return is_sent

    def _send_lines(self, lines: list[str]) -> bool:
        text = "\n\n".join([f"Thesisbook: {self.root.name}", *lines])
        return self._deliver(partial(telegram.send, text) if lines else None)

    def _deliver(self, send: Callable[[], object] | None) -> bool:
        is_sent = self._delivery.attempt(send)
        self.outcome.telegram = self._delivery.text
        return is_sent


@contextmanager
def _stoppable() -> Iterator[None]:
    """A shutdown is taken as Ctrl-C, so that the agent is stopped too."""
    with ExitStack() as cleanup:
        for number in STOP_SIGNALS:
            if signal.getsignal(number) is not signal.SIG_IGN:
                cleanup.callback(signal.signal, number, signal.signal(number, signal.default_int_handler))
        yield
