"""The account that the sleeves divide: who is in each, its cash, and whether that can be relied on."""

from collections.abc import Mapping
from datetime import date, datetime
from decimal import Decimal

from tool.book.models.card import Incoming, PendingPlan, SleeveAccount
from tool.book.models.policy import Policy
from tool.book.models.run import Watched
from tool.core import calendar, clock
from tool.core.figures import cents, money, rounded
from tool.core.names import some_of
from tool.ledger import cash
from tool.ledger.account_ledger import Ledger
from tool.ledger.completeness import completeness
from tool.ledger.lots import ZERO
from tool.portfolio.companies import companies
from tool.portfolio.prices import Prices
from tool.portfolio.sleeve_ledger import sleeve_ledger
from tool.portfolio.tax.open_options import cash_set_aside
from tool.portfolio.valuation import Portfolio
from tool.swing.plan_progress import readable_plan, steps_of


def trade_day(moment: datetime) -> date:
    day = moment.date()
    return calendar.sale_day(day) if moment.time() < calendar.LAST_TRADE else calendar.trading_day_after(day)


def oldest_price(policy: Policy, day: date) -> int:
    """In days. After a long weekend the newest close there is must still count as fresh."""
    return max(policy.limits.max_price_age_days, (day - calendar.trading_day_before(day)).days)


def sleeve_account_of(
    prices: Prices, portfolio: Portfolio, watched: Mapping[str, Watched], own_prices: Mapping[str, Decimal]
) -> SleeveAccount:
    book, household, day = prices.book, prices.household, prices.day
    policy, known = book.policy, companies(book, day)
    ledger = sleeve_ledger(book, household)
    name = "" if isinstance(ledger, str) else ledger.name
    fresh = {
        symbol: close.price
        for symbol in watched
        if (close := prices.close(symbol, account=name)) and close.currency == "USD" and not close.flaw
        if (day - close.date).days <= oldest_price(policy, day)
    } | dict(own_prices)
    account = SleeveAccount.model_construct(
        trade_day=trade_day(clock.now()) if day == clock.today() else calendar.sale_day(day),
        prices=fresh,
        roles={
            symbol: each.role
            for symbol, each in known.profiles.items()
            if each.role and symbol in known.tracklist
        },
        tracklist=None if set(known.tracklist) == set(policy.tracklist) else known.tracklist,
    )
    if isinstance(ledger, str):
        return account.model_copy(update={"cash_doubt": ledger})
    shares = {symbol: rounded(lots.shares, 9) for symbol, lots in ledger.held.items()}
    positions = portfolio.positions
    doubted = {symbol for symbol, position in positions.items() if position.doubts}
    unpriced = [symbol for symbol in shares if symbol not in fresh or symbol in doubted]
    values = {symbol: shares[symbol] * fresh[symbol] for symbol in shares if symbol not in unpriced}
    value = None if unpriced else cents(ledger.cash + sum(values.values()))
    # At cost where there is no price, so that an unpriced main name is not taken for an empty sleeve.
    sizes = {symbol: values.get(symbol) or lots.basis or ZERO for symbol, lots in ledger.held.items()}
    stocks = sorted(
        (each for each in shares if watched[each].role == "stock" and shares[each] >= 1),
        key=lambda each: -sizes[each],
    )
    least = min(2 * policy.sleeves.scout, policy.sleeves.main / 2) * (ledger.cash + sum(sizes.values()))
    state = {
        "account": name,
        "value": value if value and value > 0 else None,
        "settled": cash.settled(ledger, day),
        "incoming": [
            Incoming.model_construct(amount=each.amount, settles=each.settles)
            for each in cash.pending(ledger, day)
        ],
        "cash_funds": cents(
            sum((worth for symbol, worth in values.items() if watched[symbol].role == "cash"), ZERO)
        ),
        "set_aside": cents(cash_set_aside(prices, name)) or None,
        "cash_doubt": str(portfolio.cash_doubts.get(name) or _cash_doubt(ledger, day, unpriced, value)),
        "shares": shares,
        "splits": {symbol: splits for symbol in watched if (splits := prices.splits(symbol, name))},
        "uncounted": [
            symbol
            for symbol, position in positions.items()
            if any(each.doubt and each.account == name for each in position.holdings)
        ],
    }
    account = account.model_copy(update=state)
    largest = stocks[0] if stocks and sizes[stocks[0]] > least else None
    return _seated(account, stocks, largest, readable_plan(book))


def _seated(
    account: SleeveAccount, stocks: list[str], main: str | None, plan: PendingPlan | None
) -> SleeveAccount:
    """`main` is the main name by size. Halfway through a rotation sizes mislead, and the plan says who is where."""
    if plan and (plan.account != account.name or account.trade_day > plan.expires):
        plan = None
    steps = [each for each in (steps_of(plan, account) if plan else ()) if each.action.symbol in stocks]
    sales = [each for each in steps if each.action.side == "sell" and each.left]
    purchases = [each for each in steps if each.action.side == "buy"]
    leaving = {each.action.symbol: each.action.sleeve for each in sales if each.empties}
    main = main or next(
        (each.action.symbol for each in sales + purchases if each.action.sleeve == "main"), None
    )
    scout = min(
        (each for each in stocks if each != main and leaving.get(each) != "main"),
        key=lambda each: (each in leaving, not (plan and each == plan.scout)),
        default=None,
    )
    return account.model_copy(update={"main": main, "scout": scout, "leaving": leaving})


def _cash_doubt(ledger: Ledger, day: date, unpriced: list[str], value: Decimal | None) -> str:
    name, known = ledger.name, completeness(ledger.name, ledger.account, day)
    if known.mistake:
        return str(known.mistake)
    through = known.last_known
    if through is None or through < calendar.trading_day_before(calendar.trading_day_through(day)):
        state = f"as of {through}" if through else "not known"
        return f"the cash in {name} is {state}; import it, or run `tool account confirm {name}`"
    if ledger.cash < 0:
        return f"the cash in {name} is {money(ledger.cash)}; a deposit may be missing"
    if unpriced:
        return f"{name} cannot be valued without a fresh, firm price of {some_of(unpriced)}"
    return "" if value and value > 0 else f"{name} is empty"
