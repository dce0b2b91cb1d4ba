"""What a trade would mean, before it is made. Nothing is changed."""

from collections.abc import Iterator
from decimal import Decimal

from tool.core import actions
from tool.core.calendar import sale_day, settlement_day
from tool.core.errors import ToolError
from tool.core.figures import cents, money, percent, quantity, rounded, six_digits
from tool.core.names import some_of
from tool.ledger import cash
from tool.ledger.lots import DUST, ZERO, Lot
from tool.portfolio.companies import companies
from tool.portfolio.holdings import require_account
from tool.portfolio.positions import Positions
from tool.portfolio.tax import wash_risks
from tool.portfolio.tax.harvest import rates_of
from tool.portfolio.tax.sale_preview import Outcome, Row
from tool.portfolio.watchlist import watched_symbols

_LIMIT_WORDS = {"max_position": "Its weight", "max_sector": "Its sector's weight", "min_cash": "Cash"}

# A week of daily runs, which look less far ahead, and the weekly one before them.


class TradeCheck:
    """`warnings` gathers, in words, whatever the figures say should give pause."""

    def __init__(
        self, positions: Positions, account: str, symbol: str, shares: Decimal, price: Decimal | None
    ) -> None:
        require_account(positions.book, account)
        self.positions = positions
        self.book = positions.book
        self.day = positions.day
        self.ledger = positions.household.ledgers[account]
        self.symbol = symbol
        self.shares = shares
        self.warnings: list[str] = []
        self.price_date = None
        if price is None:
            history = self.book.prices(symbol)
            last = history.latest(self.day)
            if last is None or history.currency != "USD":
                raise ToolError(
                    "no_price", f"No price of {symbol} in dollars is stored. Give one with --price."
                )
            price, self.price_date = last.close, last.date
            if (self.day - last.date).days > self.book.policy.limits.max_price_age_days:
                self.warnings.append(f"The price is from {last.date}. Give today's with --price.")
        self.price = price
        self.amount = cents(shares * price)

    def sell(self) -> Row:
        lots, harvest = self.ledger.lots_of(self.symbol), self.positions.harvest
        if self.shares - lots.shares >= DUST:
            message = f"{self.ledger.name} holds {quantity(lots.shares)} {self.symbol}, not {quantity(self.shares)}."
            raise ToolError("oversold", message, actions.LIST_POSITIONS)
        if doubts := self.positions.portfolio.positions[self.symbol].doubts:
            raise ToolError("split_in_doubt", f"The lots cannot be priced: {doubts[0]}.", actions.VALIDATE)
        default = harvest.what_if.in_order(lots.open, self.shares, self.price)
        best = harvest.what_if.cheapest(lots, self.shares, self.price) if self.ledger.is_taxable else default
        wash = self._wash_of_sale(best)
        self.warnings += self._sale_warnings(wash, best.lot_rows())
        return {
            **self._shared("sell", -self.amount),
            "lots": best.lot_rows(),
            "is_taxable": self.ledger.is_taxable,
            "gain": best.gain,
            "tax": best.tax,
            "carried_forward": best.carried,
            "rates": rates_of(self.book.tax),
            "default_sale": {
                "method": lots.method,
                "lots": default.lot_rows(),
                "gain": default.gain,
                "tax": default.tax,
            },
            "wash": wash,
            "good_faith": self._good_faith_of_sale([sale.lot for sale in best.sales]),
        }

    def hazards_of_sale(self, sale: Outcome) -> list[str]:
        """In words: washes, a gain about to turn long-term, and a good-faith violation."""
        self._good_faith_of_sale([each.lot for each in sale.sales])
        return [*self._sale_warnings(self._wash_of_sale(sale), sale.lot_rows()), *self.warnings]

    def _wash_of_sale(self, sale: Outcome) -> Row:
        harvest, is_taxable = self.positions.harvest, self.ledger.is_taxable
        losses = [each.lot for each in sale.sales if (each.disallowed or each.unmatched) and is_taxable]
        whole = [
            lot
            for lot in self.ledger.lots_of(self.symbol).open
            if lot.acquired is None and self.shares >= lot.shares
        ]
        is_unknown = sale.gain is None and is_taxable
        doubts = (
            harvest.doubts(self.symbol, whole) if losses else ["the basis is not known"] if is_unknown else []
        )
        return {
            "status": "wash" if sale.washed_by else "unknown" if doubts else "clear",
            "disallowed": sale.disallowed,
            "lost_for_good": sale.lost,
            "washed_by": sale.washed_by,
            "clears_on": harvest.what_if.clears_on(losses) if sale.washed_by else None,
            "unknown_because": doubts,
            "do_not_buy_through": harvest.do_not_buy_through if losses else None,
        }

    def _sale_warnings(self, wash: Row, lots: list[Row]) -> Iterator[str]:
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
            group = self.book.tax.identical_to(self.symbol)
            yield (
                f"To keep the loss, do not buy {' or '.join(group)} in any "
                f"account through {wash['do_not_buy_through']}."
            )
            for each in self.positions.harvest.reinvestments:
                if each["symbol"] in group:
                    yield (
                        f"{each['account']} is expected to reinvest a dividend of "
                        f"{each['symbol']} about {each['expected']}."
                    )
        for lot in lots if self.ledger.is_taxable else ():
            if lot["long_term_on"] and lot["days_to_long_term"] <= 30 and (lot["gain"] or 0) > 0:
                yield f"The gain on the lot of {lot['acquired']} turns long-term on {lot['long_term_on']}."

    def _good_faith_of_sale(self, sold: list[Lot]) -> Row:
        unpaid = cash.paid_for_on(self.ledger, self.day)
        days = [
            unpaid[key] for lot in sold if lot.acquired and (key := (self.symbol, lot.acquired)) in unpaid
        ]
        if days:
            self.warnings.append(
                f"These shares were bought with unsettled proceeds. In a cash account, selling them before {max(days)} "
                "is a good-faith violation."
            )
        return {"risk": bool(days), "safe_from": max(days, default=None)}

    def buy(self) -> Row:
        waiting = [(each.settles, each.amount) for each in cash.pending(self.ledger, self.day)]
        covered = cash.covered_on(self.ledger.cash - self.amount, waiting)
        if self.amount > self.ledger.cash:
            self.warnings.append(
                f"It costs {money(self.amount)}, but {self.ledger.name} has {money(self.ledger.cash)}."
            )
        if covered:
            self.warnings.append(
                "It would spend unsettled proceeds. In a cash account, selling it "
                f"before {covered} is a good-faith violation."
            )
        wash = self._wash_of_purchase()
        return {
            **self._shared("buy", self.amount),
            "wash": wash,
            "good_faith": {"risk": bool(covered), "safe_from": covered},
        }

    def _wash_of_purchase(self) -> Row:
        harvest = self.positions.harvest
        at_risk = wash_risks.losses_at_risk(self.positions.household, self.book.tax).get(self.symbol, [])
        left, disallowed = self.shares, ZERO
        for sale in at_risk:
            matched = min(left, sale.unmatched)
            left, disallowed = (
                left - matched,
                disallowed + (matched and sale.open_loss * matched / sale.unmatched),
            )
        doubts = [str(each.doubt) for each in harvest.out_of_date]
        doubts += [
            f"the sale of {sale.sold} may have been at a loss" for sale in at_risk if not sale.unmatched
        ]
        group = self.book.tax.identical_to(self.symbol)
        doubts += dict.fromkeys(sale.text for sale in harvest.promised if sale.symbol in group)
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
        if any(pick.lot.holder.symbol in group for pick in harvest.losers):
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

    def _shared(self, side: str, moved_in: Decimal) -> Row:
        report = companies(self.book, self.day).next_report(self.symbol)
        if report and (report.day - self.day).days <= 14:
            verb = "is estimated to report earnings about" if report.estimated else "reports earnings on"
            self.warnings.append(f"{self.symbol} {verb} {report.day}.")
        settled = cash.settled(self.ledger, self.day)
        return {
            "side": side,
            "symbol": self.symbol,
            "shares": rounded(self.shares, 9),
            "account": self.ledger.name,
            "price": self.price,
            "price_date": self.price_date,
            "amount": self.amount,
            "settles": settlement_day(sale_day(self.day)),
            "cash": {
                "settled": settled,
                "unsettled": cents(self.ledger.cash) - settled,
                "after": cents(self.ledger.cash) - moved_in,
            },
            "limits": list(self._limits(moved_in)),
            "earnings": report.day if report else None,
            "earnings_estimated": bool(report and report.estimated),
            "warnings": self.warnings,
        }

    def _limits(self, moved_in: Decimal) -> Iterator[Row]:
        portfolio, limits = self.positions.portfolio, self.book.policy.limits
        watched = watched_symbols(self.book, {*portfolio.positions, self.symbol}, self.book.securities)
        values = {symbol: position.value or ZERO for symbol, position in portfolio.positions.items()}
        values[self.symbol] = max(ZERO, values.get(self.symbol, ZERO) + moved_in)
        own = watched[self.symbol]

        def value_of(role: str, sector: str | None = None) -> Decimal:
            symbols = (each for each in values if watched[each].role == role)
            return sum(
                (values[each] for each in symbols if sector in (None, watched[each].sector.casefold())), ZERO
            )

        after = {"min_cash": portfolio.cash - moved_in + value_of("cash")}
        if own.role == "stock":
            sector = {"max_sector": value_of("stock", own.sector.casefold())} if own.sector else {}
            after = {"max_position": values[self.symbol], **sector, **after}
        if portfolio.weight(ZERO) is None:
            self.warnings.append("The limits cannot be checked, because the portfolio's value is not known.")
        for name, value in after.items():
            weight, bar = portfolio.weight(value), getattr(limits, name)
            breached = None if weight is None else weight < bar if name == "min_cash" else weight > bar
            if weight is not None and breached:
                self.warnings.append(
                    f"{_LIMIT_WORDS[name]} would be {percent(weight)}, past the limit of {percent(bar)}."
                )
            yield {
                "limit": name,
                "value": bar,
                "after": None if weight is None else six_digits(weight),
                "breached": breached,
            }
