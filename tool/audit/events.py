"""The entries of a timeline, in words."""

from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from tool.audit.goalposts import moved_terms
from tool.book.git.log import Commit
from tool.book.models.decision import Decision
from tool.core.figures import plain
from tool.portfolio.identity import Rename
from tool.scoring.wording import action_word, composite_text
from tool.theses.revisions import Fields, Revision, Revisions, name_of, text_of


class Event(NamedTuple):
    date: date
    kind: str
    subject: str
    text: str
    commit: Commit | None
    # The keys that this kind of event adds to the JSON.
    details: dict[str, object]
    run: str = ""

    @property
    def described(self) -> dict[str, object]:
        basics = {"date": self.date, "kind": self.kind, "subject": self.subject, "text": self.text}
        return {**basics, **(self.commit.described if self.commit else {"commit": None}), **self.details}


def decision_event(run: str, commit: Commit | None, decision: Decision) -> Event:
    scores = ", ".join(f"{name} {plain(score)}" for name, score in decision.scores.items())
    outcome = f"{action_word(decision.action, decision.held)} {composite_text(decision.composite)}".strip()
    text = f"{outcome} in {run}" + (f": {scores}" if scores else "")
    details = {"run": run, **decision.model_dump(include={"action", "composite", "held_back", "scores"})}
    day = commit.day if commit else date.fromisoformat(run[:10])
    return Event(day, "decision", decision.symbol, text, commit, details, run)


def rename_event(rename: Rename) -> Event:
    day, old, new = rename
    return Event(day, "symbol_renamed", new, f"renamed from {old}", None, {"before": old, "after": new})


def thesis_events(thesis: Revisions) -> Iterator[Event]:
    for revision in thesis:
        yield from _file_events(revision, "thesis", "title")
        for key, default in (("narrative", ""), ("symbols", ""), ("status", "active")):
            if change := _change(revision, key, default):
                before, after = change
                text = f"narrative now: {after}" if key == "narrative" else f"{key}: {before} -> {after}"
                yield _event(revision, f"{key}_changed", text, before=before, after=after)


def hypothesis_events(hypothesis: Revisions) -> Iterator[Event]:
    for revision in hypothesis:
        yield from _file_events(revision, "hypothesis", "claim")
        if revision.after is None:
            continue
        if moved := moved_terms(revision):
            yield _event(revision, "hypothesis_edited", moved)
        status = _value(revision.after, "status", "active")
        if status not in [_value(fields, "status", "active") for fields in revision.before or [{}]]:
            kind = "hypothesis_reopened" if status == "active" else "hypothesis_resolved"
            reason = text_of(revision.after, "resolution") or text_of(revision.after, "claim")
            yield _event(revision, kind, f"{status}: {reason}", status=status)


def _file_events(revision: Revision, noun: str, headline: str) -> Iterator[Event]:
    if revision.after is None:
        yield _event(revision, f"{noun}_deleted", "deleted")
    elif revision.moved_from:
        old = name_of(revision.moved_from)
        yield _event(revision, f"{noun}_renamed", f"renamed from {old}", before=old, after=revision.name)
    elif not revision.before:
        yield _event(revision, f"{noun}_created", f"created: {text_of(revision.after, headline)}")


def _change(revision: Revision, key: str, default: str) -> tuple[str, str] | None:
    before = [_value(fields, key, default) for fields in revision.before]
    if revision.after is None or not before or (after := _value(revision.after, key, default)) in before:
        return None
    return before[0], after


def _value(fields: Fields, key: str, default: str) -> str:
    value = fields.get(key)
    return ", ".join(sorted(map(str, value))) if isinstance(value, list) else text_of(fields, key) or default


def _event(revision: Revision, kind: str, text: str, **details: object) -> Event:
    return Event(revision.commit.day, kind, revision.name, text, revision.commit, details)
