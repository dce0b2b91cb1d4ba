"""The little that calibration needs of a final run, read from the commit that sealed it."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from decimal import Decimal
from functools import lru_cache, partial
from typing import Any, TypedDict

from tool.book import layout, runs, seal
from tool.book.files import WorkTree
from tool.book.git.query import at
from tool.book.models.policy import Rubric
from tool.book.past import Past
from tool.book.reader import Book
from tool.book.yaml.reader import top_values
from tool.core.errors import ToolError
from tool.core.names import short_hash
from tool.facts.citations import cited_ids
from tool.theses.observations import Observation, read_observations
from tool.theses.revisions import parse_fields
from tool.theses.terms import as_model

HIGH_FROM, LOW_THROUGH = 7, 4
UNNAMED = "unnamed"

_WORD = re.compile(r"[A-Z][A-Z0-9_]*(?:\.[A-Z]+)?\b")
_LEADING_WORDS = re.compile(rf"(?:{_WORD.pattern}[ |]*)*")

Groups = dict[str, list[str]]


class Digest(TypedDict):
    """Lists are of symbols. Only `advice` and `catalyst` hold those whose scores were carried."""

    decisions_hash: str
    advice: Groups
    fresh: list[str]
    carried: int
    bullish: list[str]
    cite_research: int
    action: Groups
    high: Groups
    low: Groups
    thesis: Groups
    scorer: Groups
    rubric: Groups
    catalyst: Groups


class _Committed(WorkTree):
    """Some files of a commit, read as a book's are."""

    def __init__(self, files: Mapping[str, bytes]) -> None:
        self._files = files

    def read(self, path: str) -> bytes | None:
        return self._files.get(path)

    def names(self, folder: str) -> list[str]:
        return sorted(path.removeprefix(f"{folder}/") for path in self._files if layout.within(path, folder))


def digests(past: Past, commits: Mapping[str, str]) -> Iterator[tuple[str, Digest]]:
    """For each run, by the commit that sealed it. A run whose files finalize cannot have written has none."""

    def place(run: str, path: str) -> str:
        return at(commits[run], f"{layout.run_folder(run)}/{path}")

    files = past.read(place(run, path) for run in commits for path in (runs.DECISIONS, runs.RUBRIC))
    listings = past.list_folders(place(run, runs.OBSERVATIONS) for run in commits)
    blobs = past.read(id for listing in listings.values() for id in listing.values())
    for run in commits:
        then, folder = Book(past.book.root, history=past.book.history), layout.run_folder(run)
        prose = listings[place(run, runs.OBSERVATIONS)]
        then.files = _Committed(
            {f"{folder}/{runs.OBSERVATIONS}/{name}": blobs[id] for name, id in prose.items()}
        )
        rubric = files.get(place(run, runs.RUBRIC), b"")
        decisions = files.get(place(run, runs.DECISIONS), b"")
        scorers = partial(_scorers, past, place(run, runs.SCORES))
        with suppress(ToolError, LookupError, TypeError, ValueError, AttributeError, ArithmeticError):
            yield run, _digest(decisions, rubric, scorers, read_observations(runs.Run(then, run)))


def _digest(
    content: bytes, rubric: bytes, scorers: Callable[[], dict[str, str]], observations: list[Observation]
) -> Digest:
    every = parse_fields(content).get("decisions", [])
    scored = [each for each in every if each["action"] != "UNSCORED"]
    fresh = [each for each in scored if "carried_from" not in each]
    # Older decisions do not name their scorer.
    in_sheets = {} if any(each.get("scorer") for each in every) else scorers()
    rubric_hash, buy_from = _rubric_terms(rubric)
    scores = [
        (name, float(score), each["symbol"]) for each in fresh for name, score in each["scores"].items()
    ]
    members = _grouped([(slug, each["symbol"]) for each in every for slug in each.get("theses", ())])
    symbols = {each["symbol"] for each in every}
    return Digest(
        decisions_hash=seal.file_hash(content),
        advice=_grouped([(each["action"], each["symbol"]) for each in scored]),
        fresh=[each["symbol"] for each in fresh],
        carried=len(scored) - len(fresh),
        # By the score alone: a limit that holds a buy back does not make its scorer less bullish.
        bullish=[each["symbol"] for each in fresh if Decimal(each["composite"]) >= buy_from],
        cite_research=sum(any(id.startswith("research/") for id in each.get("cites", ())) for each in fresh),
        action=_grouped([(each["action"], each["symbol"]) for each in fresh]),
        high=_grouped([(name, symbol) for name, score, symbol in scores if score >= HIGH_FROM]),
        low=_grouped([(name, symbol) for name, score, symbol in scores if score <= LOW_THROUGH]),
        thesis=_grouped([(slug, each["symbol"]) for each in fresh for slug in each.get("theses", ())]),
        scorer=_grouped([(_scorer(each, in_sheets), each["symbol"]) for each in fresh]),
        rubric=_grouped([(rubric_hash, each["symbol"]) for each in fresh]),
        catalyst=_grouped([pair for each in observations for pair in _catalysts(each, symbols, members)]),
    )


def _grouped(pairs: list[tuple[str, str]]) -> Groups:
    groups: Groups = {}
    for group, symbol in dict.fromkeys(pairs):
        groups.setdefault(group, []).append(symbol)
    return groups


def _scorer(decision: Mapping[str, Any], scorers: Mapping[str, str]) -> str:
    return decision.get("scorer") or scorers.get(decision["symbol"]) or UNNAMED


def _scorers(past: Past, folder: str) -> dict[str, str]:
    """By symbol, from the score files in a commit's folder."""
    sheets = past.list_folders([folder])[folder]
    blobs = past.read(sheets.values())
    return {
        layout.stem(name): " ".join(dict(top_values(blobs[id])).get("scorer", "").split())
        for name, id in sheets.items()
    }


@lru_cache
def _rubric_terms(content: bytes) -> tuple[str, Decimal]:
    """Its hash, which ignores order, spacing and the spelling of numbers, and where a buy starts."""
    rubric = as_model(content, Rubric) or Rubric()
    dimensions = sorted(
        (name, float(each.weight), sorted((score, text.split()) for score, text in each.anchors.items()))
        for name, each in rubric.dimensions.items()
    )
    thresholds = [float(value) for _, value in rubric.thresholds]
    return short_hash(repr((dimensions, thresholds))), rubric.thresholds.buy_more


def _catalysts(observation: Observation, symbols: set[str], members: Groups) -> list[tuple[str, str]]:
    """Its state, with each symbol that it names or cites, or else with those that its file is about."""
    leading = _LEADING_WORDS.match(observation.text) if observation.prefix == "CATALYST_STATE" else None
    words = _WORD.findall(leading[0]) if leading else []
    state = next((word for word in words if word not in symbols and word[1:]), None)
    if state is None:
        return []
    # A lone capital is more often a word than a ticker.
    named = {word for word in re.findall(rf"\b{_WORD.pattern}", observation.text) if word[1:]}
    named |= {id.partition("/")[0] for id in cited_ids(observation.text)}
    about = named & symbols or {observation.thesis} & symbols or members.get(observation.thesis, [])
    return [(state, symbol) for symbol in sorted(about)]
