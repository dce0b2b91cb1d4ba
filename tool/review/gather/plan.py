"""What a gather will do, worked out before it fetches or changes anything."""

from collections.abc import Iterator
from datetime import date, timedelta
from decimal import Decimal
from itertools import takewhile
from typing import Literal, NamedTuple

from tool.analysis.rotation_facts import MARKET, ROTATION_FUNDS, ROTATION_HISTORY
from tool.analysis.valuation_history import CLOSES_NEEDED
from tool.book import layout, runs
from tool.book.git.commit import Repository
from tool.book.models.card import Card, SleeveAccount
from tool.book.prices import WATCHED, PriceHistory
from tool.book.reader import Book
from tool.core import actions, calendar, clock, config
from tool.core.errors import ToolError
from tool.facts import catalog
from tool.facts.conditions import usable_condition
from tool.facts.triggers import conditions_of
from tool.lint.finding import Finding
from tool.lint.validate import refuse_on, validate
from tool.portfolio.companies import companies
from tool.portfolio.drift import symbol_targets
from tool.portfolio.holdings import held_since, load_household
from tool.portfolio.performance.needed_prices import price_spans, prices_needed
from tool.portfolio.performance.summary import benchmarks_of
from tool.portfolio.prices import Prices
from tool.portfolio.valuation import value_portfolio
from tool.portfolio.watchlist import active_theses, watched_symbols
from tool.scoring.progress import Progress
from tool.sources import price_update
from tool.sources.context import Ask
from tool.sources.sec.company import RECENT
from tool.sources.yahoo import was_unknown
from tool.swing.card_levels import facts_read
from tool.swing.card_request import Request

Depth = Literal["light", "full", "card"]
KINDS: dict[Depth, Literal["daily", "weekly", "card"]] = {"light": "daily", "full": "weekly", "card": "card"}
# How many days ahead a daily run or a card looks, and a weekly one.
SOON, _DAYS_AHEAD = 14, 45
# A request each. The rest are fetched by later gathers.
_MOST_SOLD = 60
_RULES_OF_CLOSED_RUNS = ("frozen-inputs", "sealed-review", "broken-run", "leaked-secret", "conflict-marker")


def last_close_by(day: date) -> date:
    return min(calendar.trading_day_through(day), calendar.last_close(clock.now()))


class Plan(NamedTuple):
    run: str
    day: date
    depth: Depth
    # The first day of prices that each symbol needs, the most important first.
    needed_from: dict[str, date]
    # The watchlist, largest holding first, and the benchmark. The other symbols are only compared with.
    reviewed: list[str]
    # Those whose filings and news are wanted.
    in_context: list[str]
    ask: Ask
    to_abandon: list[runs.Run]
    request: Request
    # Those that each stock's profile names. None if the run compares no stock with its peers.
    peers: dict[str, list[str]] | None = None

    @property
    def outside_peers(self) -> list[str]:
        """Those that are not on the watchlist."""
        return sorted({each for named in (self.peers or {}).values() for each in named} - {*self.in_context})

    def fetches(self, book: Book) -> dict[str, date]:
        manual = companies(book, self.day).priced_by_hand
        return price_update.plan_fetches(book, self.needed_from, last_close_by(self.day), manual)


def _new_since(book: Book, day: date) -> date:
    """A week back, or to the last review if that is longer, so that a week with no review hides nothing."""
    last = next((run.date for run in runs.final_reviews(book) if run.date < day), day)
    return max(min(last, day - timedelta(7)), day - RECENT)


def plan_gather(
    book: Book,
    day: date | None,
    depth: Depth = "full",
    request: Request | None = None,
    *,
    unattended: bool = False,
) -> Plan:
    """Everything that can refuse a gather."""
    Repository.holding(book.root)
    day, request = day or clock.today(), request or Request()
    clock.refuse_future(day)
    to_abandon = _in_the_way(book, KINDS[depth], unattended=unattended)
    policy = book.policy
    if not (book.account_documents or book.thesis_documents or policy.tracklist or depth == "card"):
        message = "There is nothing to review yet: the book has no account and no thesis."
        raise ToolError("empty_book", message, *runs.next_steps(book))

    household, prices = load_household(book, day), Prices(book, day)
    firsts = held_since(household)
    watched = watched_symbols(book, firsts, book.securities, day=day)
    watchlist = list(dict.fromkeys([*_largest_first(prices), *watched]))
    held = [each for each in firsts if watched[each].role == "stock"]
    if depth == "card":
        request = request.resolved(book, held)
    tested = [*_in_conditions(book, watchlist, day), *facts_read(book, day, held)]
    markets = benchmarks_of(policy) if policy.tracklist or tested else ()
    priced = (id.partition("/")[0] for id in tested if catalog.is_priced(id))
    reviewed = list(
        dict.fromkeys(
            [*(each for each in watchlist if each in firsts), policy.benchmark, *watchlist, *markets, *priced]
        )
    )
    # Back to the first purchase, so that a split the account lacks is noticed.
    needed_from = {symbol: min(day - WATCHED, firsts.get(symbol, day)) for symbol in reviewed}
    is_wide = depth == "full" or request.depth == "full"
    funds = dict.fromkeys(ROTATION_FUNDS if is_wide and not policy.sample else (), day - ROTATION_HISTORY)
    for symbol, first in (_for_comparison(prices) if depth == "full" else funds).items():
        needed_from[symbol] = min(first, needed_from.get(symbol, first))
    # A lighter run still fetches what a gate or a trigger reads.
    compares = depth == "full" or any(id.endswith("_peers") for id in tested)
    in_depth = (
        watchlist if compares else [id.partition("/")[0] for id in tested if catalog.entry(id).of_company]
    )
    stocks = [each for each in in_depth if each in watched and watched[each].role == "stock"]
    peers = _named_peers(book, stocks, day) if compares else None
    # Without reported figures there is no valuation to compare.
    if policy.sample or config.header_setting("SEC", "CONTACT"):
        of_peers = {each: day - WATCHED for named in (peers or {}).values() for each in named}
        for symbol, first in (of_peers | dict.fromkeys(stocks, day - CLOSES_NEEDED)).items():
            needed_from[symbol] = min(first, needed_from.get(symbol, first))
    ask = Ask(
        _DAYS_AHEAD if depth == "full" else SOON,
        frozenset(in_depth),
        is_wide or any(id.startswith("macro/") for id in tested),
        new_since=_new_since(book, day) if depth == "full" else None,
    )
    in_context = [
        each for each in watchlist if depth != "card" or each in request.symbols or each in ask.in_depth
    ]
    return Plan(
        _free_name(book, f"{day}-{KINDS[depth]}"),
        day,
        depth,
        needed_from,
        reviewed,
        in_context,
        ask,
        to_abandon,
        request,
        peers,
    )


def _named_peers(book: Book, stocks: list[str], day: date) -> dict[str, list[str]]:
    known = companies(book, day)
    return {
        symbol: [known.identity.meant_by(each) for each in known.profiles[symbol].peers]
        for symbol in stocks
        if symbol in known.profiles
    }


def _in_the_way(book: Book, kind: str, *, unattended: bool) -> list[runs.Run]:
    """The open runs to abandon. Refuses if the book has an error, or one has work in it and someone can be asked."""
    runs.refuse_if_half_final(book)
    to_abandon = runs.open_runs(book, kind)
    for run in to_abandon:
        if run.has_scores and not unattended:
            message = f"{run.name} is still open and has scores. Finalize or abandon it first."
            raise ToolError("run_open", message, *Progress(run).ways_to_close())
        if kind == "card" and _is_being_written(run):
            message = f"{run.name} is still open and has answers. Finalize or abandon it first."
            raise ToolError("run_open", message, actions.FINALIZE_CARD, actions.ABANDON_CARD)
    # Work in progress in a run of another kind must not stop this one, nor an outdated card's.
    others = {run.name for run in runs.open_runs(book, None) if not (run.is_weekly and kind == "weekly")}
    errors = [each for each in validate(book, errors_only=True) if layout.run_of(each.path) not in others]
    if unattended:
        errors = [each for each in errors if not any(ends_with_run(each, run) for run in to_abandon)]
    refuse_on(errors, "a gather")
    return to_abandon


def ends_with_run(error: Finding, run: runs.Run) -> bool:
    """Whether abandoning the run, which commits its files as they are, leaves no such error."""
    return layout.run_of(error.path) == run.name and error.rule not in _RULES_OF_CLOSED_RUNS


def _is_being_written(run: runs.Run) -> bool:
    card, account = (
        run.book.document(run.path(runs.CARD), Card).value,
        run.book.document(run.path(runs.SLEEVE_ACCOUNT), SleeveAccount).value,
    )
    return not (card and card.is_blank) and not (account and account.trade_day < clock.today())


def _in_conditions(book: Book, symbols: list[str], day: date) -> list[str]:
    """The facts that their gates and triggers read."""
    profiles = companies(book, day).profiles
    return [
        id
        for symbol in symbols
        if symbol in profiles
        for test in conditions_of(profiles[symbol])
        for id in test.facts
    ]


def _largest_first(prices: Prices) -> list[str]:
    """At the stored prices, or at cost where there is none yet."""
    positions = value_portfolio(prices, checked=False).positions
    return sorted(positions, key=lambda each: -(positions[each].value or positions[each].basis or Decimal(0)))


def _for_comparison(prices: Prices) -> dict[str, date]:
    """The market, its sectors' funds, targets, and what was once held, without which past returns are unknown."""
    book, policy, day = prices.book, prices.book.policy, prices.day
    needed = prices_needed(prices, benchmarks_of(policy))
    sold = {symbol: span for symbol, span in price_spans(prices).items() if span[1] < day}
    lacking = [
        symbol for symbol, (first, last) in sold.items() if not _covers(book.prices(symbol), first, last)
    ]
    lacking = [symbol for symbol in lacking if not was_unknown(book.root, symbol)]
    wanted = sorted(lacking, key=lambda symbol: sold[symbol][1], reverse=True)[:_MOST_SOLD]
    funds = (
        {}
        if policy.sample
        else dict.fromkeys(ROTATION_FUNDS, day - ROTATION_HISTORY) | {MARKET: day - WATCHED}
    )
    targets = symbol_targets(policy, prices.identity)
    funds = dict.fromkeys([*targets, *_lately_scored(book, day)], day - ROTATION_HISTORY) | funds
    funds |= dict.fromkeys(_tested(book, day), day - WATCHED)
    symbols = [*(each for each in needed if each not in sold), *funds, *wanted]
    return {symbol: min(needed.get(symbol, day), funds.get(symbol, day)) for symbol in symbols}


def _lately_scored(book: Book, day: date) -> list[str]:
    """Calibration follows a name for 13 weeks, or it would see only those that were kept."""
    recent = takewhile(lambda run: day - run.date <= ROTATION_HISTORY, runs.final_reviews(book))
    scored = {
        symbol
        for run in recent
        for ticker in book.paths_by_symbol(run.path(runs.SCORES))
        if (symbol := companies(book, day).named(ticker, run.date))
    }
    return sorted(symbol for symbol in scored & book.price_paths.keys() if not was_unknown(book.root, symbol))


def _tested(book: Book, day: date) -> Iterator[str]:
    """The symbols whose prices an active hypothesis's test reads, which need not be of its thesis."""
    for slug in active_theses(book):
        for each in book.values(book.hypothesis_documents(slug)).values():
            test = usable_condition(each.test) if each.status == "active" else None
            for id in filter(catalog.is_priced, test.facts if test else ()):
                if symbol := companies(book, day).named(id.partition("/")[0], each.created or day):
                    yield symbol


def _covers(history: PriceHistory, first: date, last: date) -> bool:
    return bool(history.latest(first + timedelta(7))) and history.date_at(-1) >= calendar.trading_day_through(
        last
    )


def _free_name(book: Book, base: str) -> str:
    # A folder that git left behind takes its name too.
    taken = [layout.run_order(run.name)[1] for run in runs.run_folders(book) if run.name.startswith(base)]
    return f"{base}-{max(taken) + 1}" if taken else base
