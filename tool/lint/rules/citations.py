"""Citations in the open run's prose."""

from collections.abc import Iterator

from tool.book import layout, runs
from tool.book.faults import Fault, Unreadable, position_at
from tool.core.names import did_you_mean
from tool.facts.citations import cited_ids
from tool.facts.store import fact_ids
from tool.lint.rule import rule
from tool.lint.scope import Scope


@rule("error")
def unknown_fact(scope: Scope) -> Iterator[Fault]:
    """A score, an observation or the summary cites a fact that the run does not have.

    why: "It rose 8.2% [NVDA/return_1mo]."      # before
    why: "It rose 8.2% [NVDA/return_1m]."       # after
    """
    for run in scope.open_runs:
        ids = fact_ids(run)
        subjects = {id.partition("/")[0].lower() for id in ids}
        for text, place in _prose(run) if ids else ():
            for id in cited_ids(text):
                subject = id.partition("/")[0]
                # Brackets around "and/or", a hypothesis or an earlier run's fact are none of this rule's business.
                if id not in ids and "@" not in id and (subject.isupper() or subject.lower() in subjects):
                    position = None if place.keys else position_at(text, text.index(id))
                    message = f"this run has no fact {id}{did_you_mean(id, ids)}"
                    yield place._replace(message=message, position=position)


def _prose(run: runs.Run) -> Iterator[tuple[str, Fault]]:
    for document in run.score_documents.values():
        for name, answer in document.value.scores.items() if document.value else ():
            yield answer.why, Fault(document.path, "", ("scores", name, "why"))
    for path in run.prose_paths:
        try:
            yield run.book.text(path), Fault(path, "")
        except Unreadable:
            continue


@rule("warning")
def stray_observation(scope: Scope) -> Iterator[Fault]:
    """A file in `observations/` is not Markdown, or is not named after a thesis or a symbol of the run.

    observations/clod.txt                       # before
    observations/cloud.md                       # after
    """
    for run, watchlist, _ in scope.runs_to_score:
        for path in scope.book.paths_in(run.path(runs.OBSERVATIONS), ""):
            name = layout.stem(path)
            if not path.endswith(".md"):
                yield Fault(path, "only files that end in .md reach the report")
            elif name not in watchlist.theses and name not in watchlist.symbols:
                yield Fault(
                    path, f"this run has no thesis named {name}{did_you_mean(name, watchlist.theses)}"
                )
