"""Commits that changed what a hypothesis had committed to, or deleted it."""

from collections.abc import Iterator

from tool.audit.finding import Finding
from tool.book import layout
from tool.book.git.query import at
from tool.book.past import Past
from tool.core.names import quoted
from tool.theses.revisions import Fields, Revision, Revisions, parse_fields, terms_of, text_of


def moved_goalposts(past: Past, hypotheses: list[Revisions]) -> Iterator[Finding]:
    for revisions in hypotheses:
        for revision in revisions:
            if revision.after is None:
                yield Finding("deleted-hypothesis", revision.path, "it was deleted", revision.commit)
            elif moved := moved_terms(revision):
                yield Finding("moved-goalposts", revision.path, moved, revision.commit)
    yield from _lost_in_merges(past, [revisions[-1] for revisions in hypotheses if revisions[-1].after])


def moved_terms(revision: Revision) -> str:
    """In words; empty if none moved. A merge may take each term from any of its parents."""
    after, parents = revision.after or {}, [fields for fields in revision.before if fields]
    earlier = list(map(terms_of, parents))
    return "; ".join(
        f"{key} changed from {_written(parents[0], key)} to {_written(after, key)}"
        for key, value in terms_of(after).items()
        if earlier and all(terms[key] != value for terms in earlier)
    )


def _written(fields: Fields, key: str) -> str:
    return quoted(text_of(fields, key)) if key in fields else "nothing"


def _lost_in_merges(past: Past, latest: list[Revision]) -> Iterator[Finding]:
    """A merge that keeps the side without a file shows no deletion in any diff."""
    if not latest:
        return
    [listing] = past.list_folders([at("HEAD", layout.THESES)]).values()
    absent = [each for each in latest if each.path.partition("/")[2] not in listing]
    # One side may have renamed the file that the other edited.
    kept = [terms_of(parse_fields(each)) for each in past.read(listing.values() if absent else ()).values()]
    for revision in absent:
        if terms_of(revision.after or {}) not in kept:
            message = "it is in this commit, and a later merge dropped it"
            yield Finding("deleted-hypothesis", revision.path, message, revision.commit)
