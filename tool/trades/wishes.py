"""The book as a `Problem`: what the review, the limits, the targets and the harvest ask for, and what is barred."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from decimal import Decimal

from tool.book.models.account import is_mutual_fund
from tool.book.models.decision import Decisions
from tool.book.models.trade_plan import Aim
from tool.core.doubts import Doubt, all_of
from tool.core.figures import cents
from tool.ledger.lots import ZERO
from tool.ledger.washes import WINDOW
from tool.portfolio.drift import Drift
from tool.portfolio.limits import Allocation, Weighed, doubt_of_kind, target_past_limit
from tool.portfolio.positions import Positions
from tool.portfolio.tax.wash_risks import risk_of
from tool.portfolio.watchlist import watched_symbols
from tool.trades.actions_left import Actions, HasEnded
from tool.trades.clear_losses import clear_losses
from tool.trades.problem import Asset, Band, Problem, Request, Shortfall, Wish
from tool.trades.request import check_request, harvests_all, new_cash
from tool.trades.tradable import Tradable

_FUND_SHARE, _WHOLE_SHARE = Decimal("0.001"), Decimal(1)


def problem_of(
    positions: Positions,
    request: Request,
    decisions: Decisions | None = None,
    has_ended: HasEnded | None = None,
) -> tuple[Problem, list[Shortfall]]:
    """With what is known to be unmet before solving. `decisions` are those of a run that is being sealed."""
    check_request(request)
    draft = _Draft(positions, request, decisions, has_ended)
    return draft.problem(), draft.unmet


class _Draft:
    def __init__(
        self, positions: Positions, request: Request, decisions: Decisions | None, has_ended: HasEnded | None
    ) -> None:
        self.positions, self.request = positions, request
        self.portfolio, self.harvest = positions.portfolio, positions.harvest
        self.policy = positions.book.policy
        self.tradable, self.actions = Tradable(positions), Actions(positions, decisions)
        self.ruled = self.actions.ruled(has_ended)
        self.invest = new_cash(positions, request, self.tradable.locked)
        self.added = (request.invest or ZERO) - self._raisable()
        self.total = max(ZERO, self.portfolio.priced_value + self.added)
        # Cash that is not known leaves every weight in doubt.
        self.doubt_of_total = self.portfolio.doubt_of_cash
        self.drifts = positions.drifts
        self.losers, self.washes, unharvested = clear_losses(self.harvest, self.tradable, self._to_harvest())
        self.unmet = [] if self.invest else unharvested
        self.carried_out: list[str] = []
        symbols = {*self.portfolio.positions}
        symbols.update(name for name, each in self.actions.decisions.items() if each.action == "BUY_MORE")
        symbols.update(symbol for each in self.drifts for symbol in each.target.symbols)
        symbols.update(partner for each in self.losers for partner in self.harvest.swap_partners(each))
        self.symbols = sorted(symbols)
        self.watched = watched_symbols(positions.book, symbols, positions.book.securities, day=positions.day)
        self.purses = self.tradable.purses(self.symbols)
        self.limits = list(self._limits())
        self.assets = {symbol: self._asset(symbol) for symbol in self.symbols}

    def problem(self) -> Problem:
        years, year = self.harvest.years, self.harvest.what_if.year
        lots = [lot for each in self.assets.values() for lot in self.tradable.lots(each.symbol, each.price)]
        for symbol in {each.group: each.symbol for each in self.assets.values()}.values():
            lots += self.tradable.fixed_purchases(symbol)
        new = dict([self.invest] if self.invest else [])
        wishes = [*self._sales(), *self._harvests(), *self._purchases()]
        return Problem(
            purses=[each._replace(cash=each.cash + new.get(each.name, ZERO)) for each in self.purses],
            assets=self.assets,
            lots=lots,
            wishes=wishes,
            limits=self.limits,
            targets=list(self._targets()),
            min_cash=self._min_cash(),
            min_trade=self.policy.sizing.min_trade,
            realised=years.so_far(year),
            tax=self.harvest.policy,
            wanted=self.request.raise_cash or ZERO,
            invest=self.invest,
            left_out=[
                Doubt(f"nothing is traded in {name}, because {why.cause}", why.remedy)
                for name, why in sorted(self.tradable.locked.items())
                if why.remedy
            ],
            carried_out=sorted(self.carried_out),
        )

    def _raisable(self) -> Decimal:
        """Asking for more than the taxable accounts hold must not shrink the portfolio that the limits weigh."""
        if not self.request.raise_cash:
            return ZERO
        ledgers, portfolio = self.positions.household.ledgers, self.portfolio
        worth = sum(
            (cash for name, cash in portfolio.cash_by_account.items() if ledgers[name].is_taxable), ZERO
        )
        for position in portfolio.positions.values():
            worth += sum(each.value or ZERO for each in position.holdings if each.lots.kind == "taxable")
        return max(ZERO, min(self.request.raise_cash, worth))

    def _short(self, aim: Aim, name: str, amount: Decimal | None, why: Doubt) -> None:
        self.unmet.append(Shortfall(aim, name, None if amount is None else cents(amount), why))

    def _asset(self, symbol: str) -> Asset:
        doubt, close = self.tradable.doubt_of(symbol), self.positions.prices.close(symbol)
        role, group = self.watched[symbol].role, self.harvest.policy.identical_to(symbol)
        position = self.portfolio.positions.get(symbol)
        return Asset(
            symbol=symbol,
            price=close.price if close and not doubt else None,
            value=(position and position.value) or ZERO,
            step=_WHOLE_SHARE if role == "stock" and not is_mutual_fund(symbol) else _FUND_SHARE,
            group=group[0],
            is_cash_fund=role == "cash",
            no_buy=doubt or self._no_buy(symbol),
            no_sale=doubt or self._no_sale(symbol),
            reinvested_in={
                each["account"]: risk_of(each)
                for each in self.harvest.reinvestments
                if each["symbol"] == symbol and not each["is_overdue"]
            },
            no_loss=self.tradable.risk_to_a_loss(symbol) if position else None,
        )

    def _no_buy(self, symbol: str) -> Doubt | None:
        decision = self.actions.decisions.get(symbol)
        if decision and decision.action in ("TRIM", "EXIT"):
            return Doubt(f"the review says to {decision.action.lower()} {symbol}")
        if row := next((each for each in self.harvest.do_not_buy if each["symbol"] == symbol), None):
            return Doubt(f"a purchase through {row['through']} could wash a loss: {row['because']}")
        if bar := self.ruled.bars.get((symbol, "buy")):
            return bar
        if losing := self._awaits_harvest(symbol):
            cause = f"buying {symbol} would wash the loss on {losing} that is due to be harvested"
            remedy = (
                "run `tool trade plan` without `--invest`" if self.invest else "buy 31 days after that sale"
            )
            return Doubt(cause, remedy)
        # Cash wanted and harvests outrank a purchase, so the next plan must not undo their sales.
        if decision and decision.action == "BUY_MORE" and self.actions.was_traded(symbol, "sell"):
            return Doubt(f"{symbol} was sold since the review", "plan again after the next review")
        return None

    def _awaits_harvest(self, symbol: str) -> str | None:
        """It or its twin, if that has a clear loss to harvest, though this plan may be unable to sell it."""
        for twin in self.harvest.policy.identical_to(symbol):
            is_refused = (twin, "sell") in self.ruled.bars and twin not in self.ruled.harvests
            is_clear = twin in self.losers and twin not in self.washes and not is_refused
            if is_clear and self.losers[twin] >= self.policy.sizing.min_trade:
                return twin
        return None

    def _no_sale(self, symbol: str) -> Doubt | None:
        if (bar := self.ruled.bars.get((symbol, "sell"))) and symbol not in self.ruled.harvests:
            return bar
        if symbol in self.tradable.held_back and not self.tradable.shares_for_sale(symbol):
            return all_of(self.tradable.held_back[symbol])
        decision = self.actions.decisions.get(symbol)
        if decision and decision.action == "BUY_MORE" and self.actions.spent_on(symbol):
            kept = Doubt(f"{symbol} was bought as the review says")
        elif not (decision and decision.action in ("TRIM", "EXIT")) and (sold := self._stands_in_for(symbol)):
            kept = Doubt(f"{symbol} stands in for {sold}, whose loss was harvested")
        else:
            return None
        # A purchase outranks drift, so the next plan must not undo it for a target.
        is_outranked = self._raises_cash(symbol) or symbol in self.losers or self._is_past_a_limit(symbol)
        return None if is_outranked else kept

    def _stands_in_for(self, symbol: str) -> str | None:
        for row in self.harvest.do_not_buy:
            is_partner = symbol in self.harvest.policy.partners_of(row["symbol"])
            if is_partner and self.actions.was_traded(symbol, "buy", row["through"] - WINDOW):
                return row["symbol"]
        return None

    def _raises_cash(self, symbol: str) -> bool:
        taxable = {each.name: each.cash for each in self.purses if each.is_taxable}
        holdings = self.portfolio.positions[symbol].holdings if symbol in self.portfolio.positions else ()
        is_short = (self.request.raise_cash or ZERO) > max(ZERO, sum(taxable.values(), ZERO))
        return is_short and any(each.lots.account in taxable for each in holdings)

    def _is_past_a_limit(self, symbol: str) -> bool:
        value_of = Allocation.of(self.portfolio, self.watched, self.policy.limits).value_of
        return any(symbol in each.symbols and value_of(each.symbols) > each.most for each in self.limits)

    def _is_finished(self, asset: Asset, left: Decimal) -> bool:
        return left < max(self.policy.sizing.min_trade, asset.step * (asset.price or ZERO))

    def _sales(self) -> Iterator[Wish]:
        for symbol, decision in sorted(self.actions.decisions.items()):
            position = self.portfolio.positions.get(symbol)
            if position is None or decision.action not in ("TRIM", "EXIT"):
                continue
            asset = self.assets[symbol]
            aim: Aim = "exit" if decision.action == "EXIT" else "trim"
            shares = position.shares if aim == "exit" else self.actions.shares_to_trim(symbol)
            amount = None if asset.price is None else shares * asset.price
            is_begun = aim == "trim" and self.actions.is_begun(symbol, "sell")
            if not shares or (is_begun and amount is not None and self._is_finished(asset, amount)):
                if is_begun:
                    self.carried_out.append(symbol)
                continue
            if why := asset.no_sale or self.ruled.bars.get((symbol, "sell")):
                self._short(aim, symbol, amount, why)
            elif asset.price:
                free = self.tradable.shares_for_sale(symbol)
                if shares > free and (reasons := self.tradable.held_back.get(symbol)):
                    self._short(aim, symbol, (shares - free) * asset.price, all_of(reasons))
                yield Wish(aim, symbol, (free if aim == "exit" else min(shares, free)) * asset.price)

    def _purchases(self) -> Iterator[Wish]:
        buys = {name: each for name, each in self.actions.decisions.items() if each.action == "BUY_MORE"}
        total = self.portfolio.priced_value + (self.request.invest or ZERO)
        for symbol in sorted(buys, key=lambda name: (-(buys[name].composite or ZERO), name)):
            asset, amount = self.assets[symbol], self.actions.dollars_to_buy(symbol, total)
            is_begun = self.actions.is_begun(symbol, "buy")
            if amount <= 0 or (is_begun and self._is_finished(asset, amount)):
                if is_begun:
                    self.carried_out.append(symbol)
                continue
            if why := asset.no_buy or self.doubt_of_total or self._no_account():
                self._short("buy", symbol, amount, why)
            else:
                yield Wish("buy", symbol, cents(amount))

    def _no_account(self) -> Doubt | None:
        locked = self.tradable.locked
        return all_of(list(locked.values())) if locked and not self.purses else None

    def _to_harvest(self) -> Collection[str]:
        return self.portfolio.positions if harvests_all(self.positions, self.request) else self.ruled.harvests

    def _harvests(self) -> Iterator[Wish]:
        for symbol, value in () if self.invest else sorted(self.losers.items()):
            decision = self.actions.decisions.get(symbol)
            if why := self.assets[symbol].no_sale:
                self._short("harvest", symbol, value, why)
            elif not (decision and decision.action == "EXIT"):
                partners = (
                    each for each in self.harvest.swap_partners(symbol) if not self.assets[each].no_buy
                )
                yield Wish("harvest", symbol, value, tuple(partners), self.washes.get(symbol))

    def _allocation(self) -> Allocation:
        now = Allocation.of(self.portfolio, self.watched, self.policy.limits)
        return replace(now, cash=now.cash + self.added, total=self.total)

    def _limits(self) -> Iterator[Band]:
        """A weight that only may be past its limit bars a purchase, and forces no sale."""
        allocation = self._allocation()
        for each in allocation.maximums(self.symbols) if self.total else ():
            value, most = allocation.value_of(each.symbols), each.allowed * self.total
            if not each.is_breached:
                most = max(most, value)
            elif why := self._doubt_of_weight(each):
                self._short("breach", each.name, None, why)
                most = value
            elif why := self._doubt_of_kind(each):
                # Raising cash shrinks the total, and then the plan's own sales may well mend it.
                if value > each.allowed * self.portfolio.priced_value:
                    self._short("breach", each.name, None, why)
                most = value
            else:
                most += each.allowed * allocation.unpriced_cost
            yield Band(each.name, tuple(each.symbols), most)

    def _doubt_of_weight(self, weighed: Weighed) -> Doubt | None:
        held = filter(None, map(self.portfolio.positions.get, weighed.symbols))
        return self.doubt_of_total or next(filter(None, (each.doubt for each in held)), None)

    def _doubt_of_kind(self, weighed: Weighed) -> Doubt | None:
        if weighed.limit != "max_position":
            return None
        symbol = weighed.name
        return doubt_of_kind(symbol, self.watched[symbol], self._target_of(symbol), self.policy.limits)

    def _target_of(self, symbol: str) -> Decimal:
        targets = (each.target for each in self.drifts if each.target.kind == "symbol")
        return next((each.share for each in targets if each.name == symbol), ZERO)

    def _min_cash(self) -> Decimal:
        """Of the accounts that can trade: what the others hold counts toward the limit."""
        cash = self.portfolio.cash_by_account
        elsewhere = sum((cash.get(name, ZERO) for name in self.tradable.locked), ZERO)
        tied_up = sum((cash.get(each.name, ZERO) - each.cash for each in self.purses), ZERO)
        if self.doubt_of_total:
            return ZERO
        return max(ZERO, self.policy.limits.min_cash * self.total - elsewhere - tied_up)

    def _targets(self) -> Iterator[Band]:
        for each in self.drifts:
            target = each.target
            if why := each.obstacle or self.doubt_of_total or self._no_account():
                if each.weight is None or each.is_outside_band:
                    self._short("drift", target.name, None, why)
                continue
            middle, band = target.share * self.total, target.band * self.total
            conflict = None
            if target.kind == "symbol":
                conflict = target_past_limit(
                    target.name, self.watched[target.name], target.share, self.policy.limits
                )
            yield Band(target.name, self._toward(each), middle + band, middle - band, middle, conflict)

    def _toward(self, drift: Drift) -> tuple[str, ...]:
        """A partner that is not held yet is bought only where the target's own symbol cannot be."""
        name, symbols = drift.target.name, drift.target.symbols
        would_wash = name in self.losers or any(each["symbol"] == name for each in self.harvest.do_not_buy)
        if drift.target.kind == "sector" or would_wash:
            return symbols
        menus = [each.offers for each in self.purses if each.offers and name not in each.offers]
        wanted = {name, *drift.held}.union(*menus)
        return tuple(each for each in symbols if each in wanted)
