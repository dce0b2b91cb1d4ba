"""`filing`."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from typing import Any

import click

from tool.cli.call import Call, Parsed
from tool.cli.output import LINES_SHOWN, Result, presented
from tool.cli.tax import DATE_OPTION
from tool.cli.terminal import Column, Terminal
from tool.core import actions, clock
from tool.core.actions import NextAction
from tool.core.errors import ToolError, WrongCall
from tool.core.names import parse_slug, parse_symbol, quoted, some_of
from tool.net.terms import Offline, Unavailable
from tool.sources.sec.company import OWN_FORMS, Company, Filing, NotAFiler
from tool.sources.sec.edgar import Edgar
from tool.sources.sec.events import subject_of
from tool.sources.sec.reading import find_filing, is_of_form, read_filing
from tool.sources.sec.sections import Section, find_section
from tool.sources.sec.site import NoContact

_SYMBOL = click.argument("symbol", type=Parsed("symbol", parse_symbol))
_OFFLINE = click.option("--offline", is_flag=True, help="Use the cache; open no connection.")
_SAMPLE = "A sample book's companies are fictional, so SEC has no filings of theirs to list or read."
_READ_FIRST = ("exhibit-99.1", "mda", "risk-factors")


@click.group()
def filing() -> None:
    """A company's filings with SEC. Needs TOOL_SEC_CONTACT, your e-mail address."""


@filing.command("list")
@_SYMBOL
@click.option("--form", metavar="FORM", help="Such as 10-K, 4 or all. Default: reports and 8-Ks.")
@DATE_OPTION
@_OFFLINE
@presented
def list_filings(call: Call, symbol: str, form: str | None, day: date | None, offline: bool) -> Result:
    """List a company's filings, newest first.

    \b
    Example:
      tool filing list NVDA --form 8-K
    """
    if call.book.policy.sample:
        return _in_sample_book([])
    with _edgar(call, symbol, offline) as edgar:
        company = _company(call, edgar, symbol, day)
    found = [
        each
        for each in company.filings
        if (form == "all" or is_of_form(each, form) if form else each.base_form in OWN_FORMS)
    ]

    def view(terminal: Terminal, rows: list[dict[str, Any]]) -> None:
        terminal.heading(company.name, [f"filed by {company.through}"])
        titles = ("Filed", "Form", "Id", "About")
        terminal.table(rows, *(Column(title, title.lower()) for title in titles))
        terminal.warnings([*map(str, company.gaps), *([] if rows else ["There is no such filing."])])

    options = _repeated(day, offline)
    if found:
        step = NextAction(("filing", "read", symbol, found[0].id, *options), "See the sections of the latest")
    else:
        step = NextAction(("filing", "list", symbol, "--form", "all", *options), "List every form")
    meta: dict[str, object] = {
        "company": company.name,
        "through": company.through,
        "warnings": list(map(str, company.gaps)),
    }
    return Result(found, view, [step], meta, expand=_described)


@filing.command()
@_SYMBOL
@click.argument("which", metavar="[FILING]", required=False)
@click.option(
    "--section", "name", metavar="NAME", help="An item's number, or a name such as risk-factors or mda."
)
@click.option(
    "--from", "first", type=click.IntRange(1), metavar="LINE", help="Start at this line of the section."
)
@DATE_OPTION
@_OFFLINE
@presented
def read(
    call: Call,
    symbol: str,
    which: str | None,
    name: str | None,
    first: int | None,
    day: date | None,
    offline: bool,
) -> Result:
    """Show a filing's sections, or read one of them.

    FILING is a form, meaning the latest of it, an id such as filing_3f2a9c, or an accession number.
    Default: the latest annual or quarterly report.

    \b
    Example:
      tool filing read NVDA 10-K --section risk-factors
    """
    if first and name is None:
        raise WrongCall("usage", "--from needs --section.")
    if call.book.policy.sample:
        return _in_sample_book({"sections": []})
    options = _repeated(day, offline)
    with _edgar(call, symbol, offline) as edgar:
        company = _company(call, edgar, symbol, day)
        found = _filing(company, symbol, which, options)
        sections, gaps = read_filing(edgar.site, found)
    again = ("filing", "read", symbol, found.id, *options)
    heading = {"company": company.name, **_described(found)}
    if name is None:
        gaps += [f"{each.name}: {each.gap}" for each in sections if each.gap]
        return _overview({**heading, "warnings": gaps}, sections, again)
    chosen = _section(found, name, sections, gaps, again)
    if chosen.gap:
        gaps.append(chosen.gap)
    return _page({**heading, "warnings": gaps}, chosen, first or 1, call.limit, again)


@filing.command("search")
@_SYMBOL
@click.argument("words", nargs=-1, required=True)
@DATE_OPTION
@_OFFLINE
@presented
def search_filings(
    call: Call, symbol: str, words: tuple[str, ...], day: date | None, offline: bool
) -> Result:
    """Find words in the latest annual report, and the reports and earnings releases since.

    The best hits come first. Filings after the open review's date are left out.

    \b
    Example:
      tool filing search NVDA data center revenue
    """
    from tool.cli.filing_views import hits_result
    from tool.sources.sec.search import Query, current_filings, search

    query = Query(" ".join(words))
    if not query.words:
        raise WrongCall("usage", "Give a word or a number to search for.")
    if call.book.policy.sample:
        return _in_sample_book([])
    day = day or _review_day(call)
    documents = []
    with _edgar(call, symbol, offline) as edgar:
        company = _company(call, edgar, symbol, day)
        gaps, failures = list(map(str, company.gaps)), []
        for each in current_filings(company.filings):
            try:
                sections, missing = read_filing(edgar.site, each)
            except Unavailable as failure:
                failures.append(failure)
                missing = [f"It was not searched: {failure}."]
            else:
                documents.append((each, sections))
                missing += [part.gap for part in sections if part.gap and part.name.startswith("exhibit-")]
            gaps += [f"{each.form} of {each.filed}: {gap}" for gap in missing]
        if failures and not documents:
            raise failures[0]
    searched = [each for each, _ in documents]
    return hits_result(symbol, company, searched, search(query, documents), gaps, _repeated(day, offline))


@filing.command()
@_SYMBOL
@click.option(
    "--section",
    "name",
    default="risk-factors",
    metavar="NAME",
    help="As for `filing read`. Default: risk-factors.",
)
@DATE_OPTION
@_OFFLINE
@presented
def diff(call: Call, symbol: str, name: str, day: date | None, offline: bool) -> Result:
    """Compare a section of the last two annual reports, sentence by sentence.

    Filings after the open review's date are left out.

    \b
    Example:
      tool filing diff NVDA --section business
    """
    from tool.cli.filing_views import comparison_result
    from tool.sources.sec.comparison import compare
    from tool.sources.sec.risk_factors import annual_before

    if call.book.policy.sample:
        return _in_sample_book({"added": [], "removed": [], "changed": []})
    day = day or _review_day(call)
    options = _repeated(day, offline)
    with _edgar(call, symbol, offline) as edgar:
        company = _company(call, edgar, symbol, day)
        later = company.latest_annual
        earlier = later and annual_before(edgar, symbol, _cik(call, symbol), later)
        if not (later and earlier):
            lack = f"{symbol}'s filings up to {company.through} have fewer than two annual reports."
            raise ToolError(
                "unknown_filing",
                " ".join([lack, *map(str, company.gaps)]),
                NextAction(("filing", "list", symbol, *options), "List its filings"),
            )
        sections = []
        for each in (later, earlier):
            again = ("filing", "read", symbol, each.id, *options)
            chosen = _section(each, name, *read_filing(edgar.site, each, wanted=name), again)
            if chosen.gap:
                message = f"{chosen.name} of the {each.form} of {each.filed} cannot be compared. {chosen.gap}"
                raise ToolError("unavailable", message, NextAction(again, "See its sections"))
            sections.append(chosen)
            name = chosen.name
    comparison = compare(sections[1], sections[0])
    return comparison_result(symbol, company, (earlier, later), name, comparison, options)


def _section(
    found: Filing, name: str, sections: list[Section], gaps: list[str], again: tuple[str, ...]
) -> Section:
    chosen = find_section(sections, name)
    if chosen is None:
        names = some_of((each.name for each in sections), 30)
        lack = f"The {found.form} of {found.filed} has no section {quoted(name)}. It has: {names}."
        raise ToolError("unknown_section", " ".join([lack, *gaps]), NextAction(again, "See its sections"))
    return chosen


@filing.command()
@_SYMBOL
@click.argument("which", metavar="FILING")
@click.option("--section", "part", required=True, metavar="NAME", help="The hit's section.")
@click.option("--line", required=True, type=click.IntRange(1), metavar="LINE", help="The hit's line.")
@click.option("--to", "last", type=click.IntRange(1), metavar="LINE", help="Go on through this line.")
@click.option(
    "--name", type=Parsed("name", parse_slug), help="The entry's name. Default: from its first words."
)
@_OFFLINE
@presented
def quote(
    call: Call,
    symbol: str,
    which: str,
    part: str,
    line: int,
    last: int | None,
    name: str | None,
    offline: bool,
) -> Result:
    """Add a hit of `filing search` to the open review's research, and print the id to cite.

    It takes the row or the sentences that start on --line through --to, which are the hit's `line` and `to`.
    Without --to it takes two more sentences of the paragraph, so that no hit is cut.

    \b
    Example:
      tool filing quote NVDA filing_3f2a9c --section mda --line 120
    """
    from tool.book import runs
    from tool.cli.filing_views import quotation_result
    from tool.review.quoting import add_quotation
    from tool.sources.sec.quotations import passage_at

    if call.book.policy.sample:
        return _in_sample_book({"id": None})
    if last and last < line:
        raise WrongCall("usage", "--to cannot be before --line.")
    run = next(iter(runs.open_runs(call.book, None)), None) or runs.open_run(call.book)
    options = _repeated(run.date, offline)
    with _edgar(call, symbol, offline) as edgar:
        found = _filing(_company(call, edgar, symbol, run.date), symbol, which, options)
        sections, gaps = read_filing(edgar.site, found)
    again = ("filing", "read", symbol, found.id, *options)
    chosen = _section(found, part, sections, gaps, again)
    if not (passage := passage_at(chosen, line, last)):
        raise WrongCall("usage", f"{chosen.name} ends at line {len(chosen.lines)}.")
    return quotation_result(add_quotation(run, f"{symbol}/{found.id}", passage, name), run.name)


def _filing(company: Company, symbol: str, which: str | None, options: tuple[str, ...]) -> Filing:
    found = find_filing(company.filings, which)
    if found is None:
        raise ToolError(
            "unknown_filing",
            f"{symbol}'s filings up to {company.through} have no {quoted(which) if which else 'report'}.",
            NextAction(("filing", "list", symbol, "--form", "all", *options), "List its filings"),
        )
    return found


def _review_day(call: Call) -> date | None:
    from tool.book.runs import open_runs

    return next((run.date for run in open_runs(call.book)), None)


def _company(call: Call, edgar: Edgar, symbol: str, day: date | None) -> Company:
    return edgar.company(symbol, day or clock.today(), cik=_cik(call, symbol), filings_only=True)


def _cik(call: Call, symbol: str) -> int | None:
    from tool.portfolio.companies import companies

    profile = companies(call.book).profiles.get(symbol)
    return profile.cik if profile else None


@contextmanager
def _edgar(call: Call, symbol: str, offline: bool) -> Iterator[Edgar]:
    try:
        yield Edgar(call.root, offline=offline)
    except NotAFiler as reason:
        raise ToolError("not_a_filer", f"{symbol}: {reason}.") from None
    except NoContact as reason:
        raise WrongCall("bad_setting", f"{reason.doubt}.") from None
    except Offline:
        raise ToolError(
            "unavailable", f"{symbol}: that is not in the cache; run it without --offline."
        ) from None
    except Unavailable as reason:
        raise ToolError("unavailable", f"{symbol}: {reason.doubt}.") from None


def _repeated(day: date | None, offline: bool) -> tuple[str, ...]:
    """The options that a next action needs to see the same filings."""
    dated = ("--date", str(day)) if day else ()
    return (*dated, "--offline") if offline else dated


def _in_sample_book(data: object) -> Result:
    return Result(data, lambda terminal, _: terminal.warnings([_SAMPLE]), [actions.INIT], {"note": _SAMPLE})


def _described(found: Filing) -> dict[str, object]:
    return {"id": found.id, **found._asdict(), "about": subject_of(found)}


def _show_heading(terminal: Terminal, data: dict[str, Any]) -> None:
    terminal.heading(f"{data['company']} {data['form']}", [f"filed {data['filed']}", data["id"]])
    terminal.warnings(data["warnings"])


def _overview(heading: dict[str, object], sections: list[Section], again: tuple[str, ...]) -> Result:
    def view(terminal: Terminal, data: dict[str, Any]) -> None:
        _show_heading(terminal, data)
        terminal.line(data["link"])
        columns = (Column(title, title.lower()) for title in ("Name", "Item", "Title"))
        terminal.table(data["sections"], *columns, Column("Lines", "lines", is_number=True))

    rows = [
        {
            "name": each.name,
            "item": each.item,
            "title": each.title,
            "lines": len(each.lines),
            "note": each.note,
        }
        for each in sections
    ]
    readable = [each for each in sections if each.paragraphs]
    likely = [each for each in readable if each.name in _READ_FIRST] or readable[1:2] or readable
    steps = [NextAction((*again, "--section", each.name), f"Read {each.name}") for each in likely]
    return Result({**heading, "sections": rows}, view, steps)


def _page(
    heading: dict[str, object], chosen: Section, first: int, limit: int | None, again: tuple[str, ...]
) -> Result:
    whole = chosen.lines
    total, here = len(whole), (*again, "--section", chosen.name)
    if first > max(total, 1):
        raise WrongCall(
            "usage", f"{chosen.name} ends at line {total}.", NextAction(here, "Read from its start")
        )
    lines = whole[first - 1 :][: LINES_SHOWN if limit is None else limit or None]
    last = first + len(lines) - 1

    def view(terminal: Terminal, data: dict[str, Any]) -> None:
        _show_heading(terminal, data)
        if chosen.note:
            terminal.line(chosen.note)
        terminal.line(f"{chosen.name}, lines {first} to {last} of {total}" if total else data["link"])
        # The margin sets the company's words apart from the tool's.
        for number, line in enumerate(lines, first):
            terminal.line(f"{number:>{len(str(last))}} > {line}")

    steps = [NextAction(again, "See the other sections")]
    if last < total:
        size = ("--limit", str(limit)) if limit else ()
        steps.insert(0, NextAction((*here, "--from", str(last + 1), *size), "Read on"))
    data = {**heading, "section": chosen.name, "from": first, "text": "\n".join(lines), "note": chosen.note}
    return Result(data, view, steps, {"showing": len(lines), "total": total, "truncated": len(lines) < total})
