"""Final runs against their seals, the commits that sealed them, and every commit since."""

from collections.abc import Iterator, Mapping

from tool.audit.finding import Finding
from tool.audit.trails import Step, Trail
from tool.book import layout, seal
from tool.book.past import Past
from tool.book.runs import Run
from tool.core.names import some_of


def matches_seal(run: Run, trail: Trail) -> bool:
    """The commit's word counts above that of `run.yaml`, which an editor of the run could rewrite."""
    recorded = run.head.get("seal")
    expected = trail.finalize.digest if trail.finalize else recorded
    return recorded == expected and run.has_seal(expected)


def broken_seal(run: Run, trail: Trail, committed: Mapping[str, str]) -> Iterator[Finding]:
    if matches_seal(run, trail):
        return
    present = seal.file_hashes(run.without_ignored(run.contents()))
    differing = sorted({path for path, _ in present.items() ^ committed.items()}) if committed else []
    message = "its files do not match its seal" if present else "this final review was deleted"
    if present and differing:
        message += f"; not as in the sealing commit: {some_of(differing)}"
    yield Finding("broken-seal", run.folder, message)


def false_seal(run: Run, step: Step, actual: str) -> Iterator[Finding]:
    if actual != step.digest:
        message = "the files in the sealing commit do not match the seal that it records"
        yield Finding("false-seal", run.folder, message, step.commit)


def edits(past: Past, run: Run, trail: Trail) -> Iterator[Finding]:
    """Ancestry decides what came after, so neither a false date nor a side branch hides an edit."""
    if trail.finalize is None:
        return
    own = {step.commit.id for step in (trail.gather, trail.finalize) if step}
    if trail.changes.keys() <= own:
        # The usual case needs no walk through history.
        until_sealed, until_gathered = own, {trail.gather.commit.id} if trail.gather else own
    else:
        until_sealed = past.leading_to(trail.finalize.commit)
        until_gathered = past.leading_to(trail.gather.commit) if trail.gather else until_sealed
    for id, changes in trail.changes.items():
        if id not in until_sealed:
            check, when = "edited-after-seal", "after the review was sealed"
        elif id not in until_gathered:
            check, when = "changed-inputs", "between gather and finalize"
            changes = [change for change in changes if layout.within(change.path, seal.INPUTS)]
        else:
            continue
        if changes:
            what = some_of(f"{change.path} was {change.fate}" for change in changes)
            yield Finding(check, run.folder, f"{what} {when}", past.commits[id])


def unlike_gather(run: Run, trail: Trail, committed: Mapping[str, str]) -> Iterator[Finding]:
    """Finds what no diff shows: an edit that was amended into the gather, or squashed with it."""
    inputs = {path: hash for path, hash in committed.items() if layout.within(path, seal.INPUTS)}
    if trail.gather and trail.finalize and seal.digest_of(inputs) != trail.gather.digest:
        message = "the inputs that were sealed are not those that the gather recorded"
        yield Finding("changed-inputs", run.folder, message, trail.finalize.commit)
