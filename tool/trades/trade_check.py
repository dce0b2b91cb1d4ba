"""What a trade would mean, before it is made. Nothing is changed."""

from collections.abc import Iterator
from datetime import date
from decimal import Decimal

from tool.core import actions
from tool.core.calendar import settlement_day
from tool.core.doubts import Doubt
from tool.core.errors import ToolError
from tool.core.figures import cents, money, percent, quantity, rounded, six_digits
from tool.core.names import some_of
from tool.ledger import cash
from tool.ledger.doubts import of_shares
from tool.ledger.lots import DUST, ZERO, shares_in
from tool.portfolio.companies import companies
from tool.portfolio.holdings import require_account
from tool.portfolio.limits import Allocation, limits_on
from tool.portfolio.mistyped_lots import mistyped_lots
from tool.portfolio.positions import Positions
from tool.portfolio.prices import Close
from tool.portfolio.tax import open_options, wash_risks
from tool.portfolio.tax.harvest import turns_soon
from tool.portfolio.tax.rows import rates_of
from tool.portfolio.tax.sale_preview import Preview
from tool.portfolio.watchlist import watched_symbols
from tool.trades.checked import CheckedPurchase, CheckedSale, CheckedTrade, LimitAfter, Wash, WashOfSale
from tool.trades.size import Size

_LIMIT_WORDS = {"max_position": "Its weight", "max_sector": "Its sector's weight", "min_cash": "Cash"}


class TradeCheck:
    """`warnings` gathers, in words, whatever the figures say should give pause."""

    def __init__(
        self, positions: Positions, account: str, symbol: str, size: Size, price: Decimal | None
    ) -> None:
        require_account(positions.book, account)
        self.book = positions.book
        self.day = positions.day
        self.harvest = harvest = positions.harvest
        self.ledger = harvest.household.ledgers[account]
        if self.ledger.account.is_closed_on(self.day):
            message = f"{account} was closed on {self.ledger.account.closed}, so nothing can be traded in it."
            raise ToolError("account_closed", message, actions.LIST_ACCOUNTS)
        self.warnings: list[str] = []
        self.symbol = harvest.prices.identity.meant_by(symbol)
        if self.symbol != symbol:
            self.warnings.append(f"{symbol} was renamed {self.symbol}, so this is a trade in {self.symbol}.")
        self.group = harvest.policy.identical_to(self.symbol)
        self.price_date: date | None = None
        # A price in doubt still sizes a trade roughly, but gives no gain and no weight.
        self.price_doubt: Doubt | None = None
        if price is None:
            close = self._stored_close(size)
            price, self.price_date, self.price_doubt = close.price, close.date, close.stale
        else:
            self.price_doubt = harvest.prices.doubt_of_quote(self.symbol, price, account)
        if self.price_doubt:
            way_round = " Or give today's with --price." if self.price_date else ""
            self.warnings.append(f"No gain or weight is given, because {self.price_doubt}.{way_round}")
        self.price = price
        self.size = size
        self.cash_doubt = harvest.portfolio.cash_doubts.get(account)

    def _stored_close(self, size: Size) -> Close:
        close = self.harvest.prices.close(self.symbol, account=self.ledger.name)
        if close and (doubt := close.doubt if size.is_dollars else close.flaw):
            is_settled_by_price = not close.flaw or close.currency != "USD"
            way_round = " Or give today's price in dollars with --price." if is_settled_by_price else ""
            raise ToolError(
                "price_in_doubt", f"The trade cannot be priced: {doubt}.{way_round}", actions.VALIDATE
            )
        if close is None or close.currency != "USD":
            raise ToolError(
                "no_price", f"No price of {self.symbol} in dollars is stored. Give one with --price."
            )
        return close

    def sell(self) -> CheckedSale:
        lots, what_if = self.ledger.lots_of(self.symbol), self.harvest.what_if
        shares = self.size.shares_at(self.price, lots.shares)
        if doubt := self._doubt_of_count():
            raise ToolError("split_in_doubt", f"The lots cannot be priced: {doubt}.", actions.VALIDATE)
        if shares - lots.shares >= DUST or not lots.open:
            held, asked = f"{quantity(lots.shares)} {self.symbol}", quantity(shares)
            if self.size.is_dollars:
                held += f", worth {money(cents(lots.shares * self.price))}"
                asked = money(self.size.number)
            hint = f" Note that {self.price_doubt}." if self.price_doubt and not self.price_date else ""
            raise ToolError(
                "oversold", f"{self.ledger.name} holds {held}, not {asked}.{hint}", actions.LIST_POSITIONS
            )
        if self.price_doubt:
            best = default = what_if.unpriced(lots, shares)
        else:
            default = what_if.in_order(lots.open, shares, self.price)
            best = what_if.cheapest(lots, shares, self.price) if self.ledger.is_taxable else default
        wash = self._wash_of_sale(best)
        self.warnings += self._sale_warnings(wash, best)
        if self.ledger.is_taxable:
            others = dict.fromkeys([*default.doubts, *self.harvest.doubts_of_year])
            self.warnings += [
                f"The tax may differ, because {doubt}."
                for doubt in others
                if str(doubt) not in wash["unknown_because"]
            ]
        return {
            "side": "sell",
            **self._shared(-shares, self._paid_for_on(best)),
            "lots": best.lot_rows(),
            "is_taxable": self.ledger.is_taxable,
            "gain": best.gain,
            "tax": best.tax,
            "tax_year": what_if.year,
            "carried_forward": best.carried,
            "rates": rates_of(self.book.tax),
            "default_sale": {
                "method": lots.method,
                "lots": default.lot_rows(),
                "gain": default.gain,
                "tax": default.tax,
            },
            "wash": wash,
            "uncovers": open_options.uncovered_by(self.harvest.household, lots, shares),
        }

    def _doubt_of_count(self) -> Doubt | None:
        """A typed price does not settle it: a leap in the closes may be a split that the lots lack."""
        positions, identity = self.harvest.portfolio.positions, self.harvest.prices.identity
        # The account may lack the rename, and hold the company under its old ticker.
        held = next(
            (each for each in self.ledger.held if identity.meant_by(each) == self.symbol), self.symbol
        )
        position = positions.get(held)
        if position and position.close and position.close.flaw and position.close.currency == "USD":
            return position.close.flaw
        return Doubt(position.split_doubts[0]) if position and position.split_doubts else None

    def hazards_of_sale(self, sale: Preview) -> list[str]:
        """In words: washes, a gain about to turn long-term, and a good-faith violation."""
        self._paid_for_on(sale)
        return [*self._sale_warnings(self._wash_of_sale(sale), sale), *self.warnings]

    def _wash_of_sale(self, sale: Preview) -> WashOfSale:
        harvest, is_taxable = self.harvest, self.ledger.is_taxable
        losses = [each.lot for each in sale.sales if (each.disallowed or each.unmatched) and is_taxable]
        sold = [each.lot for each in sale.sales]
        whole = [
            lot
            for lot in self.ledger.lots_of(self.symbol).open
            if lot.acquired is None
            and shares_in(each for each in sold if each.purchase == lot.purchase) >= lot.shares
        ]
        doubts = list(map(str, harvest.doubts(self.symbol, whole))) if losses else []
        if is_taxable and sale.gain is None and not losses:
            doubts = [f"the {'price' if self.price_doubt else 'basis'} is not known"]
        if is_taxable:
            # Lots in doubt may be at a loss though they show a gain.
            of_lots = [*sale.doubts, *of_shares([self.ledger], self.symbol)]
            doubts = list(dict.fromkeys([*map(str, of_lots), *doubts]))
        return {
            "status": "wash" if sale.washed_by else "unknown" if doubts else "clear",
            "disallowed": sale.disallowed,
            "lost_for_good": sale.lost,
            "washed_by": sale.washed_by,
            "clears_on": harvest.what_if.clears_on(losses) if sale.washed_by else None,
            "unknown_because": doubts,
            "do_not_buy_through": harvest.do_not_buy_through if losses else None,
        }

    def _sale_warnings(self, wash: WashOfSale, sale: Preview) -> Iterator[str]:
        lots, sold = self.ledger.lots_of(self.symbol), shares_in(each.lot for each in sale.sales)
        if contracts := open_options.uncovered_by(self.harvest.household, lots, sold):
            yield open_options.warning(lots, contracts)
        if wash["washed_by"]:
            purchases = some_of(
                f"{each['symbol']} in {each['account']} on {each['acquired']}" for each in wash["washed_by"]
            )
            lost = f", {money(wash['lost_for_good'])} of it for good" if wash["lost_for_good"] else ""
            yield (
                f"{money(wash['disallowed'])} of the loss would be washed{lost}, by "
                f"{purchases}. It clears on {wash['clears_on']}."
            )
        yield from (f"A wash cannot be ruled out: {doubt}." for doubt in wash["unknown_because"])
        if wash["do_not_buy_through"]:
            yield (
                f"To keep the loss, do not buy {' or '.join(self.group)} in any "
                f"account through {wash['do_not_buy_through']}."
            )
            for each in self.harvest.reinvestments:
                if each["symbol"] in self.group:
                    yield (
                        f"{each['account']} is expected to reinvest a dividend of "
                        f"{each['symbol']} about {each['expected']}."
                    )
        turning: dict[date | None, date] = {}
        for piece in sale.sales if self.ledger.is_taxable else ():
            turns, bought = turns_soon(piece.lot, piece.sold), piece.lot.acquired
            if turns and cents(piece.gain or ZERO) > 0:
                turning[bought] = max(turns, turning.get(bought, turns))
        for bought, turns in turning.items():
            yield f"The gain on the lot of {bought} turns long-term on {turns}."

    def _paid_for_on(self, sale: Preview) -> date | None:
        if self.cash_doubt:
            return None
        unpaid, sold = cash.paid_for_on(self.ledger, self.day), [each.lot for each in sale.sales]
        days = [
            unpaid[key] for lot in sold if lot.acquired and (key := (self.symbol, lot.acquired)) in unpaid
        ]
        if days:
            self.warnings.append(
                f"These shares were bought with unsettled proceeds. In a cash account, selling them before {max(days)} "
                "is a good-faith violation."
            )
        return max(days, default=None)

    def buy(self) -> CheckedPurchase:
        shares = self.size.shares_at(self.price)
        amount = cents(shares * self.price)
        waiting = [(each.settles, each.amount) for each in cash.pending(self.ledger, self.day)]
        covered = None if self.cash_doubt else cash.covered_on(self.ledger.cash - amount, waiting)
        if amount > self.ledger.cash and not self.cash_doubt:
            self.warnings.append(
                f"It costs {money(amount)}, but {self.ledger.name} has {money(self.ledger.cash)}."
            )
        if covered:
            self.warnings.append(
                "It would spend unsettled proceeds. In a cash account, selling it "
                f"before {covered} is a good-faith violation."
            )
        wash = self._wash_of_purchase(shares)
        return {"side": "buy", **self._shared(shares, covered), "wash": wash}

    def _wash_of_purchase(self, shares: Decimal) -> Wash:
        harvest = self.harvest
        at_risk = wash_risks.losses_at_risk(harvest.prices, harvest.policy).get(self.symbol, [])
        left, disallowed = shares, ZERO
        for sale in at_risk:
            matched = min(left, sale.unmatched)
            if matched:
                left -= matched
                disallowed += sale.open_loss * matched / sale.unmatched
        doubt_of = mistyped_lots(harvest.prices).doubt_of
        doubts = [str(each.doubt) for each in harvest.out_of_date]
        doubts += [
            f"the sale of {sale.sold} may have been at a loss"
            for sale in at_risk
            if not sale.unmatched and not doubt_of(sale)
        ]
        doubts += dict.fromkeys(map(str, filter(None, map(doubt_of, at_risk))))
        doubts += dict.fromkeys(sale.text for sale in harvest.promised if sale.symbol in self.group)
        barred = next((row for row in harvest.do_not_buy if row["symbol"] == self.symbol), None)
        clears_on = barred["safe_from"] if barred else None
        if disallowed:
            fate = "" if self.ledger.is_taxable else " for good, since this account is sheltered"
            self.warnings.append(
                f"It would wash {money(cents(disallowed))} of a recent loss{fate}. That clears on {clears_on}."
            )
        self.warnings += [f"A wash cannot be ruled out: {doubt}." for doubt in doubts]
        if barred and barred["followed_in"]:
            self.warnings.append(f"Do not buy {self.symbol} through {barred['through']} at least.")
        if any(pick.lot.holder.symbol in self.group for pick in harvest.losers):
            self.warnings.append(
                f"You hold losing lots that it would wash if they were sold through {harvest.do_not_buy_through}."
            )
        return {
            "status": "wash" if disallowed else "unknown" if doubts else "clear",
            "disallowed": cents(disallowed),
            "lost_for_good": cents(ZERO if self.ledger.is_taxable else disallowed),
            "clears_on": clears_on,
            "unknown_because": doubts,
        }

    def _shared(self, shares: Decimal, paid_for_on: date | None) -> CheckedTrade:
        """`shares` are negative for a sale."""
        moved_in = cents(shares * self.price)
        report = companies(self.book, self.day).next_report(self.symbol)
        if report and (report.day - self.day).days <= 14:
            verb = "is estimated to report earnings about" if report.estimated else "reports earnings on"
            self.warnings.append(f"{self.symbol} {verb} {report.day}.")
        settled = cash.settled(self.ledger, self.day)
        if self.cash_doubt:
            self.warnings.append(f"Cash and good faith cannot be checked, because {self.cash_doubt}.")
        return {
            "symbol": self.symbol,
            "shares": rounded(abs(shares), 9),
            "account": self.ledger.name,
            "price": self.price,
            "price_date": self.price_date,
            "price_doubt": str(self.price_doubt) if self.price_doubt else None,
            "amount": abs(moved_in),
            "settles": settlement_day(self.harvest.what_if.trade_day),
            "cash": {
                "settled": settled,
                "unsettled": cents(self.ledger.cash) - settled,
                "after": cents(self.ledger.cash) - moved_in,
                "is_known": not self.cash_doubt,
            },
            "limits": list(self._limits(moved_in)),
            "earnings": report.day if report else None,
            "earnings_estimated": bool(report and report.estimated),
            "good_faith": {"risk": bool(paid_for_on), "safe_from": paid_for_on},
            "warnings": self.warnings,
        }

    def _limits(self, moved_in: Decimal) -> Iterator[LimitAfter]:
        portfolio, limits = self.harvest.portfolio, self.book.policy.limits
        watched = watched_symbols(self.book, {*portfolio.positions, self.symbol}, self.book.securities)
        if self.price_doubt or portfolio.weight(ZERO) is None:
            if not self.price_doubt:
                unknown = "the portfolio's value"
                if portfolio.cash_doubts:
                    unknown = f"the cash in {some_of(portfolio.cash_doubts)}"
                self.warnings.append(f"The limits cannot be checked, because {unknown} is not known.")
            for name in limits_on(watched[self.symbol]):
                yield {"limit": name, "value": getattr(limits, name), "after": None, "breached": None}
            return
        self.warnings += [f"The weights are provisional: {each.doubt}." for each in portfolio.open_positions]
        before = Allocation.of(portfolio, watched, limits)
        if self.price_date is None and (position := portfolio.positions.get(self.symbol)):
            before = before.repriced(self.symbol, position.shares * self.price)
        for each in before.after(self.symbol, moved_in).bearing_on(self.symbol):
            if each.is_breached:
                weight, bar = percent(each.weight), percent(each.allowed)
                self.warnings.append(
                    f"{_LIMIT_WORDS[each.limit]} would be {weight}, past the limit of {bar}."
                )
            yield {
                "limit": each.limit,
                "value": each.allowed,
                "after": six_digits(each.weight),
                "breached": each.is_breached,
            }
