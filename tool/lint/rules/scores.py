"""The score files and observations of the open run."""

from collections.abc import Iterator

from tool.book import layout, runs
from tool.book.faults import Fault
from tool.core.names import did_you_mean, quoted
from tool.lint.rule import rule
from tool.lint.scope import Scope

# Shorter than this, two scorers could write the same words in good faith.
_SHORTEST_PASTE = 40


@rule("error", locked=True)
def unknown_dimension(scope: Scope) -> Iterator[Fault]:
    """A score is for a dimension that the run's rubric does not have.

    A run keeps the rubric it was gathered with, in `inputs/rubric.yaml`. Edits to `policy/rubric.yaml` apply
    from the next gather.
    """
    for run, _, rubric in scope.runs_to_score:
        for document in run.score_documents.values():
            # The raw YAML, so that this is reported together with the file's other faults.
            scores = document.raw.get("scores") if isinstance(document.raw, dict) else None
            for name in scores if isinstance(scores, dict) else ():
                if name not in rubric.dimensions:
                    hint = did_you_mean(name, rubric.dimensions) or f"; it has {', '.join(rubric.dimensions)}"
                    message = f"{quoted(name)} is not in this run's rubric{hint}"
                    yield Fault(document.path, message, ("scores", name), on_key=True)


@rule("error", locked=True)
def unknown_symbol(scope: Scope) -> Iterator[Fault]:
    """A score file is for a symbol that the run has no facts about.

    To review a new symbol, add it to a thesis and gather again.
    """
    for run, watchlist, _ in scope.runs_to_score:
        for symbol, document in run.score_documents.items():
            if symbol not in watchlist.symbols:
                yield Fault(
                    document.path, f"{symbol} is not in this run{did_you_mean(symbol, watchlist.symbols)}"
                )


@rule("warning")
def unnamed_scorer(scope: Scope) -> Iterator[Fault]:
    """A file has scores but does not say who gave them.

    scorer:                                     # before
    scorer: claude-code                         # after
    """
    for path, sheet in scope.score_sheets():
        if not sheet.scorer.strip() and sheet.has_answers:
            yield Fault(path, "write your name, or your agent's, as the scorer", ("scorer",), on_key=True)


@rule("warning")
def pasted_rationale(scope: Scope) -> Iterator[Fault]:
    """A reason is word for word that of another symbol, or of the same symbol in the last final review.

    Say what is particular to this symbol, this week. A `why` that explains a null score is not checked.
    """
    first_use: dict[str, str] = {}
    last = next(runs.final_reviews(scope.book), None) if scope.passages.reasons else None
    before: dict[str, str] = {}
    for reason in scope.passages.reasons:
        words = " ".join(reason.answer.why.split())
        if reason.answer.score is None or len(words) < _SHORTEST_PASTE:
            continue
        other = first_use.setdefault(words.replace(reason.symbol, ""), reason.symbol)
        if last and reason.symbol not in before:
            before[reason.symbol] = " ".join(
                last.read(f"{runs.SCORES}/{reason.symbol}.yaml").decode(errors="replace").split()
            )
        if other != reason.symbol:
            yield reason.fault(f"this is word for word the reason given for {other}")
        elif last and words in before[reason.symbol]:
            yield reason.fault(f"this is word for word the reason given in {last.name}")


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
