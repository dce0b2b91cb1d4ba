"""`audit verify`: the whole record against its history."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from tool.audit import seals
from tool.audit.blind_spots import blind_spots
from tool.audit.finding import Finding
from tool.audit.goalposts import moved_goalposts
from tool.audit.recompute import recomputing
from tool.audit.trails import Trail, run_trails
from tool.book import layout
from tool.book.models.policy import Policy
from tool.book.past import Past
from tool.book.reader import Book
from tool.book.runs import Run, all_runs
from tool.core.names import counted, some_of
from tool.theses import revisions


@dataclass
class Verification:
    runs: list[str]
    hypotheses: int
    without_commit: list[str]
    recomputed: list[str] = field(default_factory=list)
    not_recomputed: list[str] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    cannot_show: dict[str, str] = field(default_factory=dict)


def verify(book: Book) -> Verification:
    past = Past(book)
    trails, hypotheses = _final_trails(past), revisions.hypotheses(past)
    steps = {name: trail.finalize for name, trail in trails.items() if trail.finalize}
    result = Verification(list(trails), len(hypotheses), [name for name in trails if name not in steps])
    reviews = [name for name in trails if (run := Run(book, name)).is_weekly and run.status]
    with recomputing(book.root, reviews) as outcomes:
        commits = {name: step.commit.id for name, step in steps.items()}
        for name, actual, committed in past.sealed_hashes(commits):
            result.findings += seals.false_seal(Run(book, name), steps[name], actual)
            result.findings += _unsealed(past, name, trails[name], committed)
        for name in result.without_commit:
            result.findings += _unsealed(past, name, trails[name], {})
        for name, wrong in zip(reviews, outcomes, strict=True):
            (result.not_recomputed if wrong is None else result.recomputed).append(name)
            result.findings += wrong or []
    result.findings += moved_goalposts(past, hypotheses)
    result.findings.sort(key=lambda each: (each.path, each.commit.position if each.commit else -1))
    result.cannot_show = blind_spots(past, result.without_commit)
    if result.not_recomputed:
        result.cannot_show["another_method"] = (
            f"The decisions of {counted(len(result.not_recomputed), 'review')} ({some_of(result.not_recomputed)}) "
            "were made by another method than this version's, and were not recomputed."
        )
    return result


def _final_trails(past: Past) -> dict[str, Trail]:
    """Every run that is final or ever was, oldest first."""
    book, trails = past.book, run_trails(past)
    names = {run.name for run in all_runs(book) if run.status == "final" or "seal" in run.head}
    policy = book.document(layout.POLICY, Policy).value
    for name, trail in trails.items():
        # A sample review has no place in a real book, so deleting it is no fault.
        is_stray = trail.finalize and trail.finalize.sample and policy and not policy.sample
        if trail.finalize and not (is_stray and not Run(book, name).contents()):
            names.add(name)
    ordered = sorted(names, key=lambda name: (layout.run_order(name), name))
    return {name: trails.get(name, Trail()) for name in ordered}


def _unsealed(past: Past, name: str, trail: Trail, committed: dict[str, str]) -> Iterator[Finding]:
    # A Book keeps all that it has read, so each run gets its own.
    run = Run(Book(past.book.root, history=past.book.history), name)
    yield from seals.broken_seal(run, trail, committed)
    edits = list(seals.edits(past, run, trail))
    yield from edits
    if not any(each.check == "changed-inputs" for each in edits):
        yield from seals.unlike_gather(run, trail, committed)
