"""`filing`."""

from datetime import date

import click

from tool.cli import filing_views as views
from tool.cli.call import Call, Parsed
from tool.cli.filer import asking_about
from tool.cli.options import A_SYMBOL, DATE_OPTION
from tool.cli.output import Result, presented
from tool.core import actions
from tool.core.errors import WrongCall
from tool.core.names import parse_slug
from tool.sources.sec.company import OWN_FORMS
from tool.sources.sec.reading import is_of_form, read_each

_SYMBOL = click.argument("symbol", type=A_SYMBOL)
_OFFLINE = click.option("--offline", is_flag=True, help="Use the cache; open no connection.")
_SAMPLE = "A sample book's companies are fictional, so SEC has no filings of theirs to list or read."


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
    with asking_about(call, symbol, day, offline) as filer:
        found = [
            each
            for each in filer.company.filings
            if (form == "all" or is_of_form(each, form) if form else each.base_form in OWN_FORMS)
        ]
    return views.list_result(filer, found)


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
    with asking_about(call, symbol, day, offline) as filer:
        document = filer.read(filer.filing(which))
    if name is None:
        return views.sections_result(filer, document)
    return views.section_result(filer, document, filer.section(document, name), first or 1, call.limit)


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
    from tool.sources.sec.search import Query, current_filings, search

    query = Query(" ".join(words))
    if not query.words:
        raise WrongCall("usage", "Give a word or a number to search for.")
    if call.book.policy.sample:
        return _in_sample_book([])
    with asking_about(call, symbol, day or _review_day(call), offline) as filer:
        documents, gaps = read_each(filer.edgar.site, current_filings(filer.company))
    return views.hits_result(filer, [each for each, _ in documents], search(query, documents), gaps)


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
    from tool.sources.sec.comparison import compare

    if call.book.policy.sample:
        return _in_sample_book({"added": [], "removed": [], "changed": []})
    with asking_about(call, symbol, day or _review_day(call), offline) as filer:
        earlier, later = filer.last_two_annual_reports()
        new = filer.whole_section(later, name)
        old = filer.whole_section(earlier, new.name)
    return views.comparison_result(filer, (earlier, later), old.name, compare(old, new))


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
    from tool.review.quoting import add_quotation
    from tool.sources.sec.quotations import passage_at

    if call.book.policy.sample:
        return _in_sample_book({"id": None})
    if last and last < line:
        raise WrongCall("usage", "--to cannot be before --line.")
    run = next(iter(runs.open_runs(call.book, None)), None) or runs.open_run(call.book)
    with asking_about(call, symbol, run.date, offline) as filer:
        document = filer.read(filer.filing(which))
    chosen = filer.section(document, part)
    if not (passage := passage_at(chosen, line, last)):
        raise WrongCall("usage", f"{chosen.name} ends at line {len(chosen.lines)}.")
    return views.quotation_result(
        add_quotation(run, f"{symbol}/{document.filing.id}", passage, name), run.name
    )


def _review_day(call: Call) -> date | None:
    from tool.book.runs import open_runs

    return next((run.date for run in open_runs(call.book)), None)


def _in_sample_book(data: object) -> Result:
    return Result(data, lambda terminal, _: terminal.warnings([_SAMPLE]), [actions.INIT], {"note": _SAMPLE})
