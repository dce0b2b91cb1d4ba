"""The final weekly reviews that count, each with the time at which git shows it committed."""

from collections import Counter
from datetime import date, datetime
from typing import NamedTuple, NotRequired, TypedDict

from tool.book import layout, runs, seal
from tool.book.cache import remembered
from tool.book.git.log import RunCommit, commits_named
from tool.book.git.query import at
from tool.book.past import Past
from tool.book.reader import Book
from tool.book.yaml.reader import top_values
from tool.calibration.digests import Digest, digests
from tool.core import clock


class Sealed(NamedTuple):
    name: str
    committed: datetime
    digest: Digest


class _Kept(TypedDict):
    """What the cache holds of a run."""

    committed: str
    left_out: str | None
    digest: NotRequired[Digest]


def sealed_reviews(book: Book, day: date) -> tuple[list[Sealed], Counter[str]]:
    """Oldest first, and how many were left out for each reason."""
    # The first seal stands. Sealing again is an edit like any other.
    first = {each.run: each for each in book.history.every if each.step == "finalize"}
    weekly = sorted(
        (name for name in first if layout.is_run_name(name) and runs.Run(book, name).is_weekly),
        key=layout.run_order,
    )
    # Being a sample decides whether a run is read at all.
    steps = {
        f"{name} {first[name].digest} {first[name].commit} {book.policy.sample}": first[name]
        for name in weekly
    }
    entries: dict[str, _Kept] = remembered(
        book.root, "reviews", steps, lambda keys: _read(book, {key: steps[key] for key in keys})
    )
    counted, left_out = [], Counter[str]()
    for key, entry in entries.items():
        run, committed = runs.Run(book, steps[key].run), datetime.fromisoformat(entry["committed"])
        if committed.date() > day:
            continue
        if reason := entry["left_out"] or _why_not(run, entry.get("digest")):
            left_out[reason] += 1
        else:
            counted.append(Sealed(run.name, committed, entry["digest"]))
    for run in runs.all_runs(book):
        is_unsealed = run.name not in first and run.is_weekly and run.date <= day
        if is_unsealed and run.status in ("final", "abandoned"):
            left_out["uncommitted" if run.status == "final" else "abandoned"] += 1
    return counted, left_out


def _why_not(run: runs.Run, digest: Digest | None) -> str | None:
    if digest is None or seal.file_hash(run.read(runs.DECISIONS)) != digest["decisions_hash"]:
        return "edited"
    return None if digest["advice"] else "unscored"


def _read(book: Book, steps: dict[str, RunCommit]) -> dict[str, _Kept]:
    past, commits = Past(book), {step.run: step.commit for step in steps.values()}
    places = {run: at(commit, runs.Run(book, run).path(seal.MANIFEST)) for run, commit in commits.items()}
    manifests, logged = past.read(places.values()), commits_named(book.root, commits.values())
    # A commit that was amended or rebased keeps its author's time and its trailers, whatever it now holds.
    rewritten = {run: id for run, id in commits.items() if logged[id].time != logged[id].committed}
    actual = {run: digest for run, digest, _ in past.sealed_hashes(rewritten)}
    entries: dict[str, _Kept] = {}
    for step in steps.values():
        manifest = manifests.get(places[step.run], b"")
        head = dict(top_values(manifest))
        # A squash takes the time of its first commit.
        closed = [datetime.fromisoformat(head["closed"])] if "closed" in head else []
        committed = max([logged[step.commit].time, *closed]).astimezone(clock.NEW_YORK)
        flags = ("backdated",) if book.policy.sample else ("backdated", "simulated")
        reasons = {flag for flag in flags if head.get(flag) == "true"}
        if not manifest or actual.get(step.run, step.digest) != step.digest:
            reasons.add("edited")
        entries[step.run] = {"committed": committed.isoformat(), "left_out": min(reasons, default=None)}
    for run, digest in digests(past, {run: commits[run] for run in commits if not entries[run]["left_out"]}):
        entries[run]["digest"] = digest
    return {key: entries[step.run] for key, step in steps.items()}
