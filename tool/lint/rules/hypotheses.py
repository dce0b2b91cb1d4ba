"""Forecasts that can fail, and that end honestly."""

from collections.abc import Iterator
from datetime import date

from tool.book import layout
from tool.book.faults import Fault
from tool.book.models.thesis import Hypothesis
from tool.book.reader import Book
from tool.core.calendar import trading_day_through
from tool.core.errors import ToolError
from tool.core.names import counted, did_you_mean, quoted
from tool.facts.catalog import SUBJECTS, is_reported
from tool.facts.conditions import parse_condition, usable_condition, waits_for_ever, why_unusable
from tool.lint.rule import rule
from tool.lint.scope import Scope
from tool.portfolio.companies import companies
from tool.portfolio.watchlist import active_theses, watched_symbols
from tool.theses.horizons import parse_horizon
from tool.theses.segments import why_unreported
from tool.theses.status import ThesisStatus
from tool.theses.terms import meaning

_IF_COMMITTED = "if it is already committed, revise it"


def _hypotheses(scope: Scope, *statuses: str) -> Iterator[tuple[str, Hypothesis]]:
    for slug in scope.book.thesis_documents:
        for document in scope.book.hypothesis_documents(slug).values():
            if document.value and (not statuses or document.value.status in statuses):
                yield document.path, document.value


@rule("warning")
def overdue_hypothesis(scope: Scope) -> Iterator[Fault]:
    """A hypothesis is still active after its due date.

    Forecasts that are left open are mostly the ones that failed. End it, with `resolved` and `resolution`.

        status: active                              # before
        status: invalidated                         # after
    """
    for path, hypothesis in _hypotheses(scope, "active"):
        if hypothesis.due and hypothesis.due < scope.today:
            late = counted((scope.today - hypothesis.due).days, "day")
            message = f"this was due {late} ago; end it, as with `tool hypothesis resolve`"
            yield Fault(path, message, ("due",))


@rule("warning")
def unfalsifiable(scope: Scope) -> Iterator[Fault]:
    """An active hypothesis has no way to fail: neither `invalidated_if` nor `test`, or no `due` date.

    `invalidated_if` can be added at any time. A `test` or a `due` date cannot once the hypothesis is committed.

        {claim: Margins recover}                                                    # before
        {claim: Margins recover, invalidated_if: Under 60%, due: 2026-06-01}        # after
    """
    for path, hypothesis in _hypotheses(scope, "active"):
        if not (hypothesis.invalidated_if.strip() or hypothesis.test.strip()):
            wanted = "`invalidated_if` or a `test`" + ("" if hypothesis.due else ", and a `due` date")
            yield Fault(
                path, f"nothing says what would prove this wrong; add {wanted}", ("claim",), on_key=True
            )
        elif not hypothesis.due:
            message = f"with no date this can never fail; add `due`, or {_IF_COMMITTED}"
            yield Fault(path, message, ("claim",), on_key=True)


@rule("warning")
def no_bear_case(scope: Scope) -> Iterator[Fault]:
    """An active thesis has no hypothesis that argues against it.

    Write the strongest case against it as a hypothesis of its own, with a claim that starts with `BEAR:`.

        claim: Customers build their own chips              # before
        claim: "BEAR: Customers build their own chips"      # after
    """
    for slug, document in scope.book.thesis_documents.items():
        hypotheses = [each.value for each in scope.book.hypothesis_documents(slug).values()]
        # One that cannot be read may be the bear case.
        may_have_one = any(each is None or each.is_bear for each in hypotheses)
        if document.value and document.value.status == "active" and not may_have_one:
            message = (
                f"nothing argues against this thesis; add a hypothesis to {layout.THESES}/{slug}/ "
                'whose claim starts with "BEAR:"'
            )
            yield Fault(document.path, message, ("title",), on_key=True)


@rule("warning")
def unreadable_horizon(scope: Scope) -> Iterator[Fault]:
    """An active thesis's horizon is not a span or a date, so it can never be late.

    time_horizon: long term                     # before
    time_horizon: 3-5 years                     # after; or `18 months`, or `by 2028`
    """
    for document in scope.book.thesis_documents.values():
        thesis = document.value
        if (
            thesis
            and thesis.status == "active"
            and thesis.time_horizon.strip()
            and not parse_horizon(thesis.time_horizon, thesis.created or date(2000, 1, 1))
        ):
            message = (
                f"{quoted(thesis.time_horizon)} is not a span such as 12-18 months, or an end such as by 2028"
            )
            yield Fault(document.path, message, ("time_horizon",))


@rule("error")
def impossible_test(scope: Scope) -> Iterator[Fault]:
    """An active hypothesis's test is no condition, compares unlike units, or names a fact that no gather produces.

    A test is a fact, one of `<`, `<=`, `>`, `>=`, `==` and `!=`, and then a figure or another fact. A condition
    that is already committed is an `undecidable-test` instead.

        test: NVDA/revenue_yyo >= $40               # before
        test: NVDA/revenue_yoy >= 40%               # after
    """
    for path, reason, is_committed in _unusable_tests(scope):
        if not is_committed:
            yield Fault(path, reason, ("test",))


@rule("warning")
def undecidable_test(scope: Scope) -> Iterator[Fault]:
    """An active hypothesis was committed with a test that no gather can decide.

    A committed test cannot be edited. Make the hypothesis void, or revise it with another test. Neither moves the
    goalposts, and neither counts for or against the thesis or your forecasts' score.

        {test: NVDA/backlog_yoy > 20%, status: active}      # before
        {test: NVDA/backlog_yoy > 20%, status: void}        # after
    """
    for path, reason, is_committed in _unusable_tests(scope):
        if is_committed:
            id = f"{path.split('/')[1]}/{layout.stem(path)}"
            remedy = (
                f"End it with `tool hypothesis resolve {id} void --why REASON`, or replace its test with "
                f"`tool hypothesis revise {id} --test TEST --why REASON`; neither counts against you"
            )
            yield Fault(path, f"{reason.rstrip('?')}. {remedy}", ("test",))


@rule("warning")
def ungathered_company(scope: Scope) -> Iterator[Fault]:
    """An active hypothesis tests a reported figure that is not gathered, so it would wait in vain.

    Filings are read for the stocks that you hold, track or name in an active thesis. A fund has none to read.

        symbols: [NVDA]                             # before, with a test on AMD/revenue_yoy
        symbols: [NVDA, AMD]                        # after
    """
    for path, hypothesis in _hypotheses(scope, "active"):
        condition = usable_condition(hypothesis.test)
        subjects = {id.partition("/")[0] for id in condition.facts if is_reported(id)} if condition else set()
        for subject in sorted(subjects.difference(SUBJECTS)):
            try:
                reason = _why_ungathered(scope, subject, hypothesis.created, path.split("/")[1])
            except ToolError:
                # A file that cannot be read has its own finding.
                return
            if reason:
                yield Fault(path, f"no reported figure of {subject} is gathered, because {reason}", ("test",))


@rule("warning")
def unreported_segment(scope: Scope) -> Iterator[Fault]:
    """An active hypothesis tests a segment or product that the company's latest gathered report does not give.

    The message lists those that it gives. If the company has redrawn its segments, revise the hypothesis.

        test: NVDA/segment_datacenter_yoy > 40%         # before
        test: NVDA/segment_data_center_yoy > 40%        # after
    """
    for path, hypothesis in _hypotheses(scope, "active"):
        if reason := why_unreported(scope.book, hypothesis.test):
            yield Fault(path, reason, ("test",))


@rule("warning")
def already_released(scope: Scope) -> Iterator[Fault]:
    """An active hypothesis tests a quarter whose earnings release was out when it was written.

    The 10-Q or 10-K that follows only repeats the release, so the result counts for neither the thesis nor your
    forecasts' score. Make it due after the next results.

        {created: 2026-07-17, due: 2026-08-01}      # before, with results on 2026-07-15
        {created: 2026-07-17, due: 2026-11-01}      # after
    """
    status = ThesisStatus(scope.book, scope.today, scope.prices)
    for path, hypothesis in _hypotheses(scope, "active"):
        if reason := status.why_no_forecast(hypothesis):
            yield Fault(path, reason, ("due",))


def _why_ungathered(scope: Scope, ticker: str, created: date | None, slug: str) -> str | None:
    book = scope.book
    symbol = companies(book, scope.today).named(ticker, created or scope.today)
    if symbol is None or slug not in active_theses(book):
        return None
    watched = watched_symbols(book, [symbol], book.securities)[symbol]
    if watched.role != "stock":
        return "it is a fund; test its price or its return"
    if watched.theses or symbol in companies(book, scope.today).tracklist:
        return None
    if any(symbol in ledger.held for ledger in scope.ledgers.values()):
        return None
    return f"no review covers it; check the ticker, or add it to the symbols of {slug}"


def _unusable_tests(scope: Scope) -> Iterator[tuple[str, str, bool]]:
    """Each one's path, its flaw, and whether it is a committed condition."""
    for path, hypothesis in _hypotheses(scope, "active"):
        if hypothesis.test.strip() and (reason := why_unusable(hypothesis.test)):
            was = scope.committed(path, Hypothesis) if waits_for_ever(hypothesis.test) else None
            yield path, reason, bool(was and parse_condition(hypothesis.test) == meaning(was, "test"))


@rule("error")
def missing_resolution(scope: Scope) -> Iterator[Fault]:
    """A hypothesis has ended, but does not say when (`resolved`) or what happened (`resolution`).

    {status: confirmed}                                                     # before
    {status: confirmed, resolved: 2026-05-21, resolution: It grew 56%.}     # after
    """
    for path, hypothesis in _hypotheses(scope, "confirmed", "invalidated", "revised", "void"):
        wanted = [] if hypothesis.resolved else ["`resolved` (the date)"]
        wanted += [] if hypothesis.resolution.strip() else ["`resolution` (what happened)"]
        if wanted:
            yield Fault(path, f"this is {hypothesis.status}; add {' and '.join(wanted)}", ("status",))


@rule("error")
def missing_successor(scope: Scope) -> Iterator[Fault]:
    """A hypothesis is revised, but does not name the one that replaces it.

    {status: revised}                           # before
    {status: revised, replaced_by: H2}          # after
    """
    for path, hypothesis in _hypotheses(scope, "revised"):
        if not hypothesis.replaced_by.strip():
            message = "add `replaced_by` with the new hypothesis's name; if there is none, the status is void"
            yield Fault(path, f"this is revised; {message}", ("status",))


@rule("error")
def contradicted_resolution(scope: Scope) -> Iterator[Fault]:
    """A hypothesis is confirmed though its test is false, or invalidated though it is true.

    Prices are those at `due`, or with `when: any` of each day from `created` until then, adjusted for splits
    since `created`. A reported figure must have come out after `created`, and at most 45 days after `due`. A test
    that cannot be decided contradicts nothing.

        {test: NVDA/close > $200, status: confirmed}        # before: it closed at $180
        {test: NVDA/close > $200, status: invalidated}      # after
    """
    ended = [
        (path, hypothesis)
        for path, hypothesis in _hypotheses(scope, "confirmed", "invalidated")
        if hypothesis.test and (scope.changed is None or path in scope.changed)
    ]
    if not ended:
        return
    from tool.theses.evaluate import Evaluator

    outcomes = Evaluator(scope.book, scope.today, scope.prices)
    for path, hypothesis in ended:
        test = usable_condition(hypothesis.test)
        outcome = outcomes.of(hypothesis, test) if test else None
        if outcome and outcome.holds != (hypothesis.status == "confirmed"):
            verdict, status = ("true", "confirmed") if outcome.holds else ("false", "invalidated")
            verdict += " at every close" if hypothesis.when == "any" and not outcome.holds else ""
            message = f"its test was {verdict}: {outcome.evidence}; set the status to {status}"
            yield Fault(path, message, ("status",))


@rule("warning")
def premature_resolution(scope: Scope) -> Iterator[Fault]:
    """A hypothesis about the close at `due` was confirmed or invalidated before that close.

    Ending a forecast while it is ahead flatters the record. Leave it active, or revise it.

        {test: NVDA/close > $200, due: 2026-06-01, status: confirmed, resolved: 2026-04-10}     # before
        {test: NVDA/close > $200, due: 2026-06-01, status: active}                              # after
    """
    for path, hypothesis in _hypotheses(scope, "confirmed", "invalidated"):
        due, resolved = hypothesis.due, hypothesis.resolved
        if not (due and resolved and resolved < due and hypothesis.when == "due"):
            continue
        try:
            facts = parse_condition(hypothesis.test).facts
        except ValueError:
            continue
        if any(id.endswith("/close") for id in facts) and resolved < (day := trading_day_through(due)):
            message = f"its test is of the close on {day}; leave it active until then, or revise it"
            yield Fault(path, message, ("resolved",))


@rule("error")
def dangling_reference(scope: Scope) -> Iterator[Fault]:
    """`replaced_by` or `resolved_in` leads nowhere, or a folder of hypotheses has no thesis.

    `replaced_by` is `H2`, or `other-thesis/H2`. `resolved_in` is the name of a folder in `reviews/`.

        resolved_in: 2026-03-15                     # before
        resolved_in: 2026-03-15-weekly              # after
    """
    book = scope.book
    run_names = list(filter(layout.is_run_name, book.files.names(layout.REVIEWS)))
    for path, hypothesis in _hypotheses(scope):
        if hypothesis.replaced_by.strip():
            yield from _lost_successor(book, path, hypothesis.replaced_by.strip())
        if (run := hypothesis.resolved_in) and run not in run_names:
            hint = did_you_mean(run, run_names) or "; `tool review list` shows them"
            yield Fault(path, f"there is no review named {quoted(run)}{hint}", ("resolved_in",))
    names = book.files.names(layout.THESES)
    # A thesis with the wrong ending is reported as misnamed.
    with_a_file = {layout.stem(name) for name in names}
    for name in names:
        folder = f"{layout.THESES}/{name}"
        if name not in with_a_file and not name.endswith(".yaml") and (paths := book.paths_in(folder)):
            message = f"there is no {folder}.yaml, so this folder is not read; restore the thesis, or rename the folder"
            yield Fault(paths[0], message)


def _lost_successor(book: Book, path: str, name: str) -> Iterator[Fault]:
    own_slug = path.split("/")[1]
    slug, _, stem = name.removesuffix(".yaml").removeprefix(f"{layout.THESES}/").rpartition("/")
    slug = slug or own_slug
    documents = book.hypothesis_documents(slug).values() if slug in book.thesis_documents else ()
    others = [each.path for each in documents if each.path != path]
    wanted = f"{layout.THESES}/{slug}/{stem}.yaml"
    if wanted == path:
        yield Fault(path, "a hypothesis cannot replace itself; name the new one", ("replaced_by",))
    elif wanted not in others:
        hint = did_you_mean(stem, map(layout.stem, others)) or "; write it, or correct the name"
        yield Fault(path, f"there is no hypothesis {quoted(name)}{hint}", ("replaced_by",))
