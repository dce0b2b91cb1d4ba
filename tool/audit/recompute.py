"""A final run's decisions, worked out again from its own folder."""

from collections.abc import Iterator
from contextlib import contextmanager
from decimal import Decimal
from functools import partial
from multiprocessing import Pool
from pathlib import Path

from tool.audit.finding import Finding
from tool.book import layout, runs
from tool.book.models.decision import Decision, Decisions
from tool.book.reader import Book
from tool.core.errors import ToolError
from tool.core.figures import plain
from tool.scoring.actions import RECOMPUTABLE
from tool.scoring.review import Review

_COMPARED = ("action", "composite", "held_back", "scores", "thresholds")
# Below this many runs, starting the processes costs more than it saves.
_FEWEST_TO_SHARE = 30


@contextmanager
def recomputing(root: Path, names: list[str]) -> Iterator[Iterator[list[Finding] | None]]:
    """Yields each run's findings in turn, or None for a run of another method. The work starts at once."""
    if len(names) < _FEWEST_TO_SHARE:
        yield map(partial(_recomputed, root), names)
        return
    with Pool() as pool:
        yield pool.imap(partial(_recomputed, root), names, chunksize=4)


def _recomputed(root: Path, name: str) -> list[Finding] | None:
    run = runs.Run(Book(root), name)
    return None if _is_of_another_method(run) else list(_wrong_decisions(run))


def _is_of_another_method(run: runs.Run) -> bool:
    """Read from the bare YAML, since another release's file need not fit this one's model."""
    raw = run.book.document(run.path(runs.DECISIONS), Decisions).raw
    written = raw if isinstance(raw, dict) else {}
    return any(
        str(written.get(key, "")).isdecimal() and int(written[key]) not in ours
        for key, ours in (("method", RECOMPUTABLE), ("format", (layout.FORMAT,)))
    )


def _wrong_decisions(run: runs.Run) -> Iterator[Finding]:
    path = run.path(runs.DECISIONS)
    try:
        recorded = run.book.load(path, Decisions).decisions
        due = {each.symbol: each for each in Review.of(run, explains=False).decisions.decisions}
    except ToolError as error:
        yield Finding("wrong-decision", path, f"the decisions cannot be worked out again: {error.message}")
        return
    for decision in recorded:
        if difference := _difference(decision, due.pop(decision.symbol, None)):
            yield Finding("wrong-decision", path, f"{decision.symbol}: {difference}")
    for symbol, decision in due.items():
        yield Finding(
            "wrong-decision", path, f"{symbol}: none is recorded, but the run gives {decision.action}"
        )


def _difference(recorded: Decision, due: Decision | None) -> str:
    if due is None:
        return f"{recorded.action} is recorded, but the run gives no such decision"
    pairs = {key: (getattr(recorded, key), getattr(due, key)) for key in _COMPARED}
    return "; ".join(
        f"{key} recorded as {_shown(written)}, but the run gives {_shown(computed)}"
        for key, (written, computed) in pairs.items()
        if written != computed
    )


def _shown(value: object) -> str:
    if isinstance(value, dict):
        return f"({', '.join(f'{name} {_shown(score)}' for name, score in value.items())})"
    return plain(value) if isinstance(value, Decimal) else str(value or "none")
