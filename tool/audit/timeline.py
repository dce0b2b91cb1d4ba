"""`audit log`: what was decided and believed about a symbol or a thesis, newest first."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import date
from typing import Any, NamedTuple

from pydantic import ValidationError

from tool.audit.blind_spots import blind_spots
from tool.audit.events import Event, decision_event, hypothesis_events, rename_event, thesis_events
from tool.audit.trails import run_trails
from tool.book import layout, runs
from tool.book.git.log import Commit
from tool.book.git.query import at
from tool.book.models.decision import Decision
from tool.book.past import Past
from tool.book.reader import Book
from tool.core import actions, clock
from tool.core.errors import ToolError
from tool.core.names import did_you_mean, parse_symbol, quoted
from tool.portfolio.identity import Identity
from tool.theses import revisions
from tool.theses.revisions import Revisions


class Timeline(NamedTuple):
    kind: str
    names: list[str]
    events: list[Event]
    cannot_show: dict[str, str]


class _Sealed(NamedTuple):
    run: str
    commit: Commit | None
    decisions: bytes

    @property
    def day(self) -> date:
        return date.fromisoformat(self.run[:10])


def timeline(book: Book, typed: str) -> Timeline:
    past = Past(book)
    theses, sealed = revisions.theses(past), _sealed_decisions(past)
    if thesis := _thesis_named(theses, typed):
        kind, names, stories = "thesis", list(dict.fromkeys(each.slug for each in thesis)), [thesis]
        events = list(_decisions(sealed, names, lambda each, run: _is_in(thesis, each.theses, run.commit)))
    else:
        try:
            symbol = parse_symbol(typed)
        except ValueError:
            raise _nothing_known(book, typed, theses) from None
        identity = Identity(book.accounts, clock.today())
        company = identity.meant_by(symbol)

        def is_meant(ticker: str, named_on: date) -> bool:
            today = identity.today(ticker, named_on)
            return today is not None and identity.meant_by(today) == company

        kind, names = "symbol", list(dict.fromkeys((symbol, company, *identity.former(company))))
        stories = [each for each in theses if any(is_meant(*named) for named in _symbols_of(each))]
        events = [
            *(rename_event(each) for each in identity.renames if is_meant(each.new, each.day)),
            *_decisions(sealed, names, lambda each, run: is_meant(each.symbol, run.day)),
        ]
    events += [event for story in stories for event in thesis_events(story)]
    for hypothesis in revisions.hypotheses(past):
        if any(_tests(hypothesis, story) for story in stories):
            events += hypothesis_events(hypothesis)
    if not events:
        raise _nothing_known(book, typed, theses)
    events.sort(key=lambda event: (event.date, event.commit.position if event.commit else -1))
    return Timeline(
        kind, names, events[::-1], blind_spots(past, [each.run for each in sealed if not each.commit])
    )


def _thesis_named(theses: list[Revisions], slug: str) -> Revisions | None:
    """The one that has the slug now, or else one that once had it."""
    named = [thesis for thesis in reversed(theses) if any(each.slug == slug for each in thesis)]
    return min(named, key=lambda thesis: thesis[-1].slug != slug, default=None)


def _is_in(thesis: Revisions, slugs: list[str], commit: Commit | None) -> bool:
    """Whether one of the slugs meant this thesis at that commit. A slug can pass to another thesis."""
    if commit is None:
        return any(each.slug in slugs for each in thesis)
    until = [each for each in thesis if each.commit.position <= commit.position]
    # A rename is committed by the next finalize, whose run still has the slug that it was gathered with.
    current = until[-2:] if until and until[-1].commit.id == commit.id else until[-1:]
    return any(each.slug in slugs for each in current)


def _tests(hypothesis: Revisions, thesis: Revisions) -> bool:
    """Whether it ever lay in the thesis's folder. It may have been committed before the thesis was."""
    first = thesis[0]
    earlier = [each for each in hypothesis if each.commit.position < first.commit.position]
    was_waiting = any(each.after and each.slug == first.slug for each in earlier[-1:])
    return was_waiting or any(_is_in(thesis, [each.slug], each.commit) for each in hypothesis)


def _symbols_of(thesis: Revisions) -> set[tuple[str, date]]:
    """Each ticker that it has listed, with the day of each commit that did."""
    symbols = set()
    for revision in thesis:
        listed: Any = (revision.after or {}).get("symbols")
        for text in listed if isinstance(listed, list) else ():
            with suppress(ValueError):
                symbols.add((parse_symbol(str(text)), revision.commit.day))
    return symbols


def _sealed_decisions(past: Past) -> list[_Sealed]:
    """As the sealing commit has them, so that a later edit or deletion does not change the story."""
    commits = {run: trail.finalize.commit for run, trail in run_trails(past).items() if trail.finalize}
    names = {
        run: at(commit.id, f"{layout.run_folder(run)}/{runs.DECISIONS}") for run, commit in commits.items()
    }
    contents = past.read(names.values())
    return [_Sealed(run, commit, contents.get(names[run], b"")) for run, commit in commits.items()] + [
        _Sealed(run.name, None, run.read(runs.DECISIONS))
        for run in reversed(list(runs.final_reviews(past.book)))
        if run.name not in commits
    ]


def _decisions(
    sealed: list[_Sealed], names: list[str], is_wanted: Callable[[Decision, _Sealed], bool]
) -> Iterator[Event]:
    for each in sealed:
        if not any(name.encode() in each.decisions for name in names):
            continue
        try:
            listed = revisions.parse_fields(each.decisions).get("decisions")
            if not isinstance(listed, list):
                raise TypeError
            named = [
                Decision.model_validate(fields)
                for fields in listed
                if fields["symbol"] in names or any(slug in names for slug in fields.get("theses", ()))
            ]
        except (ValidationError, TypeError, KeyError):
            message = f"The decisions of {each.run} cannot be read by this version of Thesisbook."
            raise ToolError("unreadable_run", message) from None
        yield from (decision_event(each.run, each.commit, one) for one in named if is_wanted(one, each))


def _nothing_known(book: Book, typed: str, theses: list[Revisions]) -> ToolError:
    known = {name for thesis in theses for name in (thesis[-1].slug, *dict(_symbols_of(thesis)))}
    hint = did_you_mean(typed, sorted(known)) or "."
    if typed in book.thesis_documents:
        hint = ". The next gather commits this thesis."
    return ToolError("no_history", f"History holds nothing about {quoted(typed)}{hint}", actions.LIST_THESES)
