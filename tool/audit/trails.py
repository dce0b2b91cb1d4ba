"""What history holds of each run: its gather, its finalize, and every other commit that touched it."""

from dataclasses import dataclass, field
from typing import NamedTuple

from tool.book import layout, seal
from tool.book.git.log import Change, Commit
from tool.book.past import Past


class Step(NamedTuple):
    commit: Commit
    digest: str
    sample: bool


@dataclass
class Trail:
    gather: Step | None = None
    finalize: Step | None = None
    # By commit, with paths within the run.
    changes: dict[str, list[Change]] = field(default_factory=dict)


def run_trails(past: Past) -> dict[str, Trail]:
    trails: dict[str, Trail] = {}
    for commit in past.commits.values():
        for change in commit.changes:
            if run := layout.run_of(change.path):
                inside = change._replace(path=change.path.removeprefix(f"{layout.run_folder(run)}/"))
                if inside.path not in seal.UNSEALED:
                    trails.setdefault(run, Trail()).changes.setdefault(commit.id, []).append(inside)
    # A trailer counts only on a commit that touched the run: another book in the repository may use its name.
    marked = [
        each
        for each in past.book.history.every
        if each.run in trails and each.commit in trails[each.run].changes
    ]
    # The sort is stable, so this puts the steps of one squashed commit oldest first too.
    marked.reverse()
    for each in sorted(marked, key=lambda each: past.commits[each.commit].position):
        trail, step = trails[each.run], Step(past.commits[each.commit], each.digest, each.sample)
        if trail.finalize:
            # The first seal stands. Sealing again is an edit like any other.
            continue
        if each.step == "finalize":
            trail.finalize = step
        elif each.step == "gather" and (trail.gather is None or _starts_anew(trail.changes[each.commit])):
            trail.gather = step
    return trails


def _starts_anew(changes: list[Change]) -> bool:
    """An open run may be deleted, and its name used again by the next gather."""
    return any(change.path == seal.MANIFEST and change.fate == "added" for change in changes)
