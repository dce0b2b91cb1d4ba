"""Each thesis and hypothesis through history, as one line of revisions however its file was renamed.

Git's own guess at renames goes by shared lines, and would take any two short forecasts for one.
"""

import re
from collections.abc import Callable, Iterable
from difflib import SequenceMatcher
from typing import Any, NamedTuple

from pydantic import ValidationError

from tool.book.faults import Unreadable
from tool.book.files import decode_lines
from tool.book.git.log import Commit
from tool.book.models.thesis import Hypothesis
from tool.book.past import Past
from tool.book.yaml import reader as yaml_reader
from tool.theses.terms import GOALPOSTS, meaning

THESIS_PATH = re.compile(r"theses/[^/]+\.yaml")
HYPOTHESIS_PATH = re.compile(r"theses/[^/]+/[^/]+\.yaml")
_SAME_STORY = 0.6

# A file's bare YAML. An old revision need not fit today's model; one that is not YAML at all is empty.
Fields = dict[str, Any]


class Revision(NamedTuple):
    """`before` is the file in each parent, and is empty for a new one. `after` is None if it was deleted."""

    commit: Commit
    path: str
    before: list[Fields]
    after: Fields | None
    moved_from: str | None = None

    @property
    def slug(self) -> str:
        return self.path.split("/")[1].removesuffix(".yaml")

    @property
    def name(self) -> str:
        return name_of(self.path)


Revisions = list[Revision]
Likeness = Callable[[Revision, Revision], float]


def name_of(path: str) -> str:
    """`ai-compute`, or `ai-compute/H1`."""
    return path.partition("/")[2].removesuffix(".yaml")


def theses(past: Past) -> list[Revisions]:
    return _by_file(past, THESIS_PATH, _thesis_likeness)


def hypotheses(past: Past) -> list[Revisions]:
    return _by_file(past, HYPOTHESIS_PATH, _hypothesis_likeness)


def parse_fields(content: bytes) -> Fields:
    try:
        raw, _ = yaml_reader.parse("", decode_lines(content))
    except Unreadable:
        return {}
    return raw if isinstance(raw, dict) else {}


def text_of(fields: Fields, key: str) -> str:
    """Wrapping a text anew does not change it."""
    return " ".join(str(fields.get(key, "")).split())


def terms_of(fields: Fields) -> dict[str, object]:
    """What a hypothesis committed to, by meaning: `70%` is `0.7`."""
    return {key: _term(key, text_of(fields, key)) for key in GOALPOSTS}


def _term(key: str, text: str) -> object:
    try:
        return meaning(Hypothesis.model_validate({"claim": ""} | ({key: text} if text else {})), key)
    except ValidationError:
        return text


def _by_file(past: Past, shape: re.Pattern[str], likeness: Likeness) -> list[Revisions]:
    touched = [
        (commit, [change for change in commit.changes if shape.fullmatch(change.path)])
        for commit in past.commits.values()
    ]
    ids = (id for _, changes in touched for change in changes for id in (*change.before, change.after) if id)
    files = {id: parse_fields(content) for id, content in past.read(ids).items()}
    found: list[Revisions] = []
    by_path: dict[str, Revisions] = {}
    for commit, changes in touched:
        revisions = [
            Revision(
                commit, path, [files.get(id, {}) for id in before], files.get(after, {}) if after else None
            )
            for path, before, after in changes
        ]
        for revision in _with_moves(revisions, likeness):
            earlier = by_path.get(revision.moved_from or revision.path)
            # A path that a rename left free may go to a new file; one that was deleted is being restored.
            if earlier is None or (not revision.before and earlier[-1].path != revision.path):
                found.append(earlier := [])
            earlier.append(_past_unreadable(revision, earlier))
            by_path[revision.path] = earlier
    return found


def _past_unreadable(revision: Revision, earlier: Revisions) -> Revision:
    """A broken file is taken to say what it last said, so that breaking it for a commit hides no edit."""
    last = next((each.after for each in reversed(earlier) if each.after), {})
    before = [fields or last for fields in revision.before]
    return revision._replace(before=before, after=last if revision.after == {} else revision.after)


def _with_moves(revisions: list[Revision], likeness: Likeness) -> Iterable[Revision]:
    """Joins each deleted file to the new one most like it."""
    by_path = {each.path: each for each in revisions}
    gone = [each for each in revisions if each.after is None and each.before]
    pairs = [(likeness(old, new), old, new) for old in gone for new in revisions if not new.before]
    for degree, old, new in sorted(pairs, key=lambda pair: -pair[0]):
        if degree and old.path in by_path and not by_path[new.path].moved_from:
            del by_path[old.path]
            by_path[new.path] = new._replace(before=old.before, moved_from=old.path)
    return by_path.values()


def _thesis_likeness(old: Revision, new: Revision) -> float:
    was, now = old.before[0], new.after or {}
    stories = text_of(was, "narrative").split(), text_of(now, "narrative").split()
    shared = SequenceMatcher(None, *stories).ratio() if all(stories) else 0
    return (text_of(was, "title") == text_of(now, "title")) + (shared if shared >= _SAME_STORY else 0)


def _hypothesis_likeness(old: Revision, new: Revision) -> float:
    was, now = old.before[0], new.after or {}
    if text_of(was, "claim") != text_of(now, "claim"):
        return 0
    same_name = old.path.rpartition("/")[2] == new.path.rpartition("/")[2]
    return 1 + 2 * (terms_of(was) == terms_of(now)) + same_name
