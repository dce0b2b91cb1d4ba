"""The facts, provenance and gaps of everything that was fetched besides prices."""

from collections.abc import Iterator
from datetime import date, datetime, time, timedelta

from tool.analysis import earnings_facts as earnings
from tool.analysis.company_facts import absent_company_facts, company_facts, filing_facts
from tool.analysis.macro_facts import macro_facts
from tool.analysis.news_facts import news_facts, no_news
from tool.analysis.release_facts import release_facts, superseded_facts
from tool.analysis.risk_factor_facts import risk_factor_facts
from tool.analysis.valuation_history import history_facts
from tool.analysis.valuations import Conversion, ratio_fact
from tool.book import layout
from tool.book.models.calendar import Calendar
from tool.book.models.run import Gap, Watched
from tool.book.models.security import Batch
from tool.book.prices import PriceHistory
from tool.book.reader import Book
from tool.core import clock
from tool.core.doubts import Doubt
from tool.core.names import short_hash
from tool.core.text import outside_text
from tool.facts.declared import declared
from tool.facts.model import Fact, Facts, by_subject
from tool.facts.next_report import as_typed, no_next_report
from tool.lint.secrets import find_secrets
from tool.net.feed import OFFLINE
from tool.net.terms import Unavailable
from tool.portfolio.companies import companies
from tool.portfolio.prices import Prices
from tool.review.gather.gaps import MACRO, Hit, merged_gaps
from tool.review.gather.plan import Plan
from tool.sources.context import Context, NotAsked
from tool.sources.records import Release, Report
from tool.sources.sec.company import Company, NotAFiler
from tool.sources.sec.events import awaited_after
from tool.sources.sec.release import release_filing
from tool.sources.sec.risk_factors import NothingToCompare
from tool.sources.sec.share_classes import NO_RATIO


class ContextFacts:
    def __init__(self, book: Book, context: Context, plan: Plan) -> None:
        self._book, self._context, self._day, self._ask = book, context, plan.day, plan.ask
        self._is_backdated = plan.day < clock.today()
        self._companies = companies(book, plan.day)
        self._profiles = self._companies.profiles
        self.batches: dict[str, Batch] = {}
        self._gaps: dict[tuple[str, Doubt], list[str]] = {}

    def of_symbol(self, symbol: str, watched: Watched, prices: Prices) -> list[Fact]:
        """Once for each symbol: it uses up what was fetched of the company."""
        if not watched.needs_scores:
            return []
        company = self._context.companies.get(symbol)
        company = company.unpacked() if isinstance(company, Company) else company
        reported = self._company(symbol, company, prices.history(symbol), prices.last_break(symbol))
        facts = [
            *reported,
            *self._own_past(symbol, company, reported, prices),
            *self._risk_factors(symbol),
            *self._next_report(symbol),
            *self._past_reports(symbol),
            *self._release(symbol),
            *self._news(symbol, watched.name, prices),
        ]
        if isinstance(company, Company):
            # What is left serves `issuers` and `superseded`. The rest is several times the size of its facts.
            filings = company.filings if awaited_after(company.filings) else ()
            self._context.companies[symbol] = company._replace(filings=filings, statements={}, trades=())
        return facts

    def of_peer(self, symbol: str, prices: Prices) -> list[Fact]:
        """For a company that is only compared with."""
        company = self._context.peers.get(symbol)
        if isinstance(company, Unavailable):
            self._gap("peers' figures", company.doubt, symbol)
        if not isinstance(company, Company):
            return []
        self.batches |= company.batches
        for gap in company.gaps:
            self._gap("peers' figures", gap, symbol)
        history, conversion = prices.history(symbol), self._conversion(symbol, company)
        return company_facts(
            symbol, company.unpacked(), history, self._day, prices.last_break(symbol), conversion
        )

    @property
    def issuers(self) -> dict[str, str]:
        """By ticker, SEC's name for its company."""
        found = self._context.companies | self._context.peers
        return {
            symbol: each.name for symbol, each in found.items() if isinstance(each, Company) and each.name
        }

    def _own_past(
        self, symbol: str, company: Company | Unavailable | None, reported: list[Fact], prices: Prices
    ) -> Iterator[Fact]:
        by_name = {each.id.partition("/")[2]: each for each in reported}
        if isinstance(company, Company) and "market_cap" in by_name:
            yield from history_facts(symbol, company, prices, by_name)

    def of_market(self) -> list[Fact]:
        for fund, doubt in self._context.funds.gaps:
            self._gap("fund holdings", doubt, fund)
        for id, series in self._context.series.items():
            if isinstance(series, Unavailable):
                self._gap(MACRO, series, id)
            else:
                self.batches[f"macro:{id}"] = series.batch
        return [*macro_facts(self._context.series, self._day), *self._events()]

    def superseded(self, facts: Facts) -> Iterator[Fact]:
        for symbol, own in by_subject(facts).items():
            if isinstance(company := self._context.companies.get(symbol), Company):
                yield from superseded_facts(company, own)

    def gaps(self, of_prices: Hit) -> list[Gap]:
        """With those of the facts made so far: a line for each reason, however many symbols it hit."""
        covered = [
            Gap(
                subject=service,
                text=f"{doubt.cause}, so the keyless source was asked",
                remedy=doubt.remedy,
                tells=[doubt.cause],
            )
            for service, doubts in self._context.covered.items()
            for doubt in sorted(doubts)
        ]
        return covered + merged_gaps({**of_prices, **self._gaps})

    def _gap(self, kind: str, reason: Unavailable | Doubt, subject: str) -> None:
        if not isinstance(reason, NotAFiler | NotAsked):
            doubt = reason if isinstance(reason, Doubt) else reason.doubt
            self._gaps.setdefault((kind, doubt), []).append(subject)

    def _company(
        self,
        symbol: str,
        company: Company | Unavailable | None,
        history: PriceHistory,
        last_break: date | None,
    ) -> list[Fact]:
        if isinstance(company, Unavailable):
            self._gap("filings", company, symbol)
            return absent_company_facts(symbol, str(company)) if symbol in self._ask.in_depth else []
        if company is None:
            return []
        self.batches |= company.batches
        for gap in company.gaps:
            self._gap("filings", gap, symbol)
        if company.through < self._day:
            self._gap("filings", Doubt(f"the list of them is from {company.through}", OFFLINE.remedy), symbol)
        if symbol in self._ask.in_depth:
            return company_facts(
                symbol, company, history, self._day, last_break, self._conversion(symbol, company)
            )
        return list(filing_facts(symbol, company))

    def _risk_factors(self, symbol: str) -> list[Fact]:
        if (changes := self._context.risks.get(symbol)) is None:
            return []
        if isinstance(changes, Unavailable) and not isinstance(changes, NothingToCompare):
            self._gap("risk factors", changes, symbol)
        # A quotation that looks as if it held a key would have the hook refuse the whole commit.
        return [each for each in risk_factor_facts(symbol, changes) if not find_secrets(each.text or "")]

    def _conversion(self, symbol: str, company: Company) -> Conversion:
        rates, ratio = self._context.rates.get(company.currency), None
        if isinstance(rates, Unavailable):
            self._gap("exchange rates", rates, symbol)
        elif rates:
            self.batches[f"rate:{company.currency}"] = rates.batch
        if symbol in self._profiles and (typed := self._profiles[symbol].adr_ratio):
            self.batches[f"profile:{symbol}"] = self._book.batch_of(
                self._companies.profile_files[symbol][-1].path
            )
            ratio = ratio_fact(symbol, typed, self._day, f"profile:{symbol}")
        elif company.why_no_ratio and not company.why_no_statements:
            self._gap("valuations", NO_RATIO, symbol)
        return Conversion(ratio, rates)

    def _next_report(self, symbol: str) -> list[Fact]:
        report, company = self._typed_or_listed(symbol), self._context.companies.get(symbol)
        if isinstance(report, Unavailable):
            self._gap("announced earnings dates", report, symbol)
            reason = str(report)
        elif report is None:
            if symbol not in self._context.next_reports:
                return []
            reason = f"no report is listed for the next {self._ask.days_ahead} days"
        elif isinstance(company, Company) and company.last_earnings == report.day:
            reason = "it has reported today"
        else:
            self.batches[earnings.batch_key(report)] = report.batch
            return list(earnings.next_report_facts(symbol, report, self._day))
        return self._estimated_report(symbol) or [no_next_report(symbol, reason)]

    def _estimated_report(self, symbol: str) -> list[Fact]:
        company, past = self._context.companies.get(symbol), self._context.past_reports.get(symbol)
        if not isinstance(company, Company):
            return []
        return earnings.estimated_report_facts(
            symbol, company, past if isinstance(past, list) else [], self._day
        )

    def _typed_or_listed(self, symbol: str) -> Report | Unavailable | None:
        listed = self._context.next_reports.get(symbol)
        typed = as_typed(self._profiles.get(symbol), self._day)
        is_listed_too = typed and isinstance(listed, Report) and listed.day == typed.day
        if typed and not (self._is_backdated or is_listed_too):
            return Report(typed.day, self._book.batch_of(self._companies.profile_files[symbol][-1].path))
        return listed

    def _past_reports(self, symbol: str) -> Iterator[Fact]:
        reports = self._context.past_reports.get(symbol)
        if isinstance(reports, Unavailable):
            self._gap("earnings surprises", reports, symbol)
            yield earnings.no_surprise(symbol, str(reports))
        elif reports:
            self.batches |= {earnings.batch_key(each): each.batch for each in reports}
            yield from earnings.past_report_facts(symbol, reports)
        elif reports is not None and symbol in self._ask.in_depth:
            yield earnings.no_surprise(symbol, "its last report was not found")

    def _release(self, symbol: str) -> list[Fact]:
        company, release = self._context.companies.get(symbol), self._context.earnings_releases.get(symbol)
        if release is None or not isinstance(company, Company):
            return []
        filing = release_filing(company, in_depth=symbol in self._ask.in_depth)
        if not isinstance(release, Unavailable):
            self.batches[f"release:{symbol}"] = release.batch
            # The hook would refuse the whole commit.
            if find_secrets(f"{release.opening} {release.outlook}"):
                release = Unavailable("its text looks as if it held a key")
        return list(release_facts(symbol, filing, release)) if filing else []

    def _news(self, symbol: str, name: str, prices: Prices) -> list[Fact]:
        news = self._context.news.get(symbol)
        if isinstance(news, Unavailable):
            self._gap("news", news, symbol)
            return [no_news(symbol, str(news))]
        if news is None:
            return []
        self.batches[f"news:{symbol}"] = news.batch
        moment = min(clock.now(), datetime.combine(self._day, time.max, clock.NEW_YORK))
        facts = news_facts(symbol, name, news, prices, moment)
        # A story that looks as if it held a key would have the hook refuse the whole commit.
        unfit = {
            each.id[-6:]
            for each in facts
            if each.text and find_secrets(f"{each.label} {each.text} {each.link}")
        }
        return [each for each in facts if each.id[-6:] not in unfit]

    def _events(self) -> Iterator[Fact]:
        """The calendar has no history, so a backdated review goes without."""
        last = self._day + timedelta(self._ask.days_ahead)
        events = {(each.day, each.title): each for each in self._context.releases}
        for each in [] if self._is_backdated else self._book.load(layout.CALENDAR, Calendar).events:
            title = each.title + (f" ({', '.join(each.symbols)})" if each.symbols else "")
            if self._day <= each.date <= last:
                events[each.date, title] = Release(each.date, title, self._book.batch_of(layout.CALENDAR))
        for _, event in sorted(events.items()):
            key, text = f"calendar:{event.batch.sha256[:8]}", f"{event.day}: {outside_text(event.title, 120)}"
            self.batches[key] = event.batch
            yield declared(f"macro/event_{short_hash(text)}").worded(text, None, known=self._day, batch=key)
