"""The company that a `filing` command asks about. Whatever it lacks is an error with the step to take next."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from typing import NamedTuple

from tool.cli.call import Call
from tool.core import clock
from tool.core.actions import NextAction
from tool.core.errors import ToolError, WrongCall
from tool.core.names import quoted, some_of
from tool.net.terms import Offline, Unavailable
from tool.sources.sec.company import Filing, NotAFiler
from tool.sources.sec.edgar import Edgar
from tool.sources.sec.reading import find_filing, read_filing
from tool.sources.sec.sections import Section, find_section
from tool.sources.sec.site import NoContact


class Document(NamedTuple):
    filing: Filing
    sections: list[Section]
    gaps: list[str]


class Filer:
    def __init__(self, call: Call, symbol: str, day: date | None, offline: bool) -> None:
        from tool.portfolio.companies import companies

        self.symbol, self.edgar = symbol, Edgar(call.root, offline=offline)
        profile = companies(call.book).profiles.get(symbol)
        self._cik = profile.cik if profile else None
        self.company = self.edgar.company(symbol, day or clock.today(), cik=self._cik, filings_only=True)
        # What a next action needs, to see the same filings.
        self.if_offline = ("--offline",) if offline else ()
        self._options = ("--date", str(day), *self.if_offline) if day else self.if_offline

    def words(self, verb: str, *more: str) -> tuple[str, ...]:
        return ("filing", verb, self.symbol, *more, *self._options)

    def filing(self, which: str | None) -> Filing:
        if found := find_filing(self.company.filings, which):
            return found
        raise ToolError(
            "unknown_filing",
            f"{self.symbol}'s filings up to {self.company.through} have no {quoted(which) if which else 'report'}.",
            NextAction(self.words("list", "--form", "all"), "List its filings"),
        )

    def last_two_annual_reports(self) -> tuple[Filing, Filing]:
        """The earlier one first."""
        from tool.sources.sec.risk_factors import annual_before

        later = self.company.latest_annual
        if later and (earlier := annual_before(self.edgar, self.symbol, self._cik, later)):
            return earlier, later
        lack = f"{self.symbol}'s filings up to {self.company.through} have fewer than two annual reports."
        raise ToolError(
            "unknown_filing",
            " ".join([lack, *map(str, self.company.gaps)]),
            NextAction(self.words("list"), "List its filings"),
        )

    def read(self, filing: Filing, wanted: str = "") -> Document:
        return Document(filing, *read_filing(self.edgar.site, filing, wanted=wanted))

    def section(self, document: Document, name: str) -> Section:
        filing, sections, gaps = document
        if chosen := find_section(sections, name):
            return chosen
        names = some_of((each.name for each in sections), 30)
        lack = f"The {filing.form} of {filing.filed} has no section {quoted(name)}. It has: {names}."
        raise ToolError("unknown_section", " ".join([lack, *gaps]), self._see_sections(filing))

    def whole_section(self, filing: Filing, name: str) -> Section:
        chosen = self.section(self.read(filing, name), name)
        if chosen.gap:
            message = f"{chosen.name} of the {filing.form} of {filing.filed} cannot be compared. {chosen.gap}"
            raise ToolError("unavailable", message, self._see_sections(filing))
        return chosen

    def _see_sections(self, filing: Filing) -> NextAction:
        return NextAction(self.words("read", filing.id), "See its sections")


@contextmanager
def asking_about(call: Call, symbol: str, day: date | None, offline: bool) -> Iterator[Filer]:
    try:
        yield Filer(call, symbol, day, offline)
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
