"""The rules that no plan breaks, and how far each aim is from being met.

Every trade needs a reason: an aim that would suffer if the trade were smaller. So nothing is sold only to save
tax or to pay for a purchase.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import Literal, NamedTuple

from tool.book.models.trade_plan import Aim
from tool.ledger.lots import ZERO
from tool.trades.problem import Asset, Band, Purse, Wish
from tool.trades.solver.lots import Piles
from tool.trades.solver.needs import CENT, Needs, step_of
from tool.trades.solver.program import Program
from tool.trades.solver.sums import Sum, total
from tool.trades.solver.trade import Trade

# A later partner is taken only if it puts a tenth more of the proceeds to work.
_NEXT_PARTNER = 0.9
# A row can only say "at most", so "less than" takes off these dollars.
_HAIR = 0.002

# Beside the aims: `swap`, to put a harvest into a partner; `band`, to be within the bands; and `over` and `under`,
# which weigh band and drift together for a large plan.
Goal = Aim | Literal["swap", "band", "over", "under"]


class _Need(NamedTuple):
    """While it is on, its sales come to at most `most` dollars, of which it answers for `parts`."""

    sales: list[Trade]
    parts: list[Sum]
    is_on: Sum
    most: float


def _dollars(trades: Iterable[Trade]) -> Sum:
    return total(trade.dollars for trade in trades)


def _of(trades: Iterable[Trade], symbols: Sequence[str]) -> list[Trade]:
    return [trade for trade in trades if trade.symbol in symbols]


class Model:
    def __init__(self, needs: Needs) -> None:
        self.needs, self.problem, self.program = needs, needs.problem, Program()
        self.assets = [self.problem.assets[symbol] for symbol in sorted(self.problem.assets)]
        self.sales = [
            sale for purse in needs.purses for asset in self.assets if (sale := self._sale(purse, asset))
        ]
        self.sales.sort(key=self._may_wait)
        self.piles = Piles(self.program, self.problem, self.sales, needs.exits)
        self.buys = [buy for purse in needs.purses for buy in self._buys(purse)]
        # In dollars.
        self.missing: defaultdict[Goal, list[Sum]] = defaultdict(list)
        self.harvested: dict[Trade, Sum] = {}
        self._met_by_sales: list[_Need] = []
        # By part of a trade: the most that its reason allows all its trades.
        self._allowed: dict[Sum, float] = {}
        self._keep_cash()
        self._keep_from_washing()
        for band in self.problem.limits:
            self._limit(band)
        for wish in needs.wishes:
            if wish.aim == "buy":
                self._buy(wish)
            elif wish.aim == "harvest":
                self._harvest(wish)
            else:
                self._cut(wish)
        for sale, washes in self.piles.washed.items():
            # No target is worth a washed loss, so the aims before the targets must answer for every such share.
            self.program.at_most(total(shares for _, shares, _ in washes) * sale.price, total(sale.parts))
        for band in self.problem.targets:
            self._target(band)
        for trade in self.sales + self.buys:
            self.program.at_most(trade.is_made, total(switch for _, switch in trade.reasons))
            self.program.at_most(trade.dollars, total(trade.parts))
        if self.program.is_large:
            for need in self._met_by_sales:
                self._cap(need)

    def trades_apart(self) -> list[list[Trade]]:
        """In sets that share no wash, need or target, though they do share cash, limits and the year's tax."""
        trades = self.sales + self.buys
        joined = [need.sales for need in self._met_by_sales]
        joined += [_of(trades, band.symbols) for band in self.problem.targets]
        joined += [[buy, *_of(self.sales, [buy.replaces])] for buy in self.buys if buy.replaces]
        with_group = {trade.asset.group: {trade.asset.group} for trade in trades}
        for some in joined:
            groups = {group for trade in some for group in with_group[trade.asset.group]}
            with_group |= dict.fromkeys(groups, groups)
        apart: defaultdict[str, list[Trade]] = defaultdict(list)
        for trade in trades:
            apart[min(with_group[trade.asset.group])].append(trade)
        return list(apart.values())

    def _sale(self, purse: Purse, asset: Asset) -> Trade | None:
        needs, problem, symbol = self.needs, self.problem, asset.symbol
        if not asset.price or not (sellable := needs.sellable(purse, asset)):
            return None
        asked = [needs.size_of(wish) for wish in needs.wishes if wish.symbol == symbol and wish.aim != "buy"]
        asked += [problem.value_of(band) - band.most for band in needs.breached if symbol in band.symbols]
        asked += [
            needs.to_raise if purse.is_taxable else ZERO,
            needs.cash_lacking if needs.must_sell_for_minimum and not asset.is_cash_fund else ZERO,
        ]
        for band in problem.targets:
            if symbol in band.symbols:
                # Only the purchase of another of its symbols can take it further over.
                asked.append(sellable if len(band.symbols) > 1 else asset.value - needs.goals(band)[1])
        if max(asked) <= 0:
            return None
        most = max(*asked, problem.min_trade) + step_of(asset) * asset.price + 1
        return Trade(self.program, purse, asset, most, problem.min_trade, needs.held[purse.name, symbol])

    def _may_wait(self, sale: Trade) -> bool:
        """Whether another sale may take a recent purchase that would wash its losses, and it has none of its own."""
        if not sale.purse.is_taxable or any(lot.unused for lot in sale.lots):
            return False
        return sale.asset.group in self.needs.bought_lately

    def _buys(self, purse: Purse) -> list[Trade]:
        needs, problem = self.needs, self.problem
        sales = [sale for sale in self.sales if sale.purse is purse]
        budget = purse.cash + Decimal(self.program.highest(_dollars(sales))) + CENT
        asked: defaultdict[tuple[str, str], Decimal] = defaultdict(Decimal)
        for wish in needs.wishes:
            if wish.aim == "buy":
                asked[wish.symbol, ""] = needs.size_of(wish)
            elif wish.aim == "harvest" and purse.is_taxable and _of(sales, [wish.symbol]):
                asked.update({(partner, wish.symbol): wish.amount + CENT for partner in wish.partners})
        for band in problem.targets:
            sold = Decimal(self.program.highest(_dollars(_of(self.sales, band.symbols))))
            lacking = needs.goals(band)[0] - problem.value_of(band) + (sold if len(band.symbols) > 1 else 0)
            for asset in self.assets:
                if lacking > 0 and asset.price and asset.symbol in band.symbols:
                    most = max(lacking, problem.min_trade) + step_of(asset) * asset.price
                    asked[asset.symbol, ""] = max(asked[asset.symbol, ""], most)
        return [
            Trade(
                self.program,
                purse,
                problem.assets[symbol],
                min(most, budget),
                problem.min_trade,
                replaces=sold or None,
            )
            for (symbol, sold), most in sorted(asked.items())
            if symbol in problem.assets
            and needs.can_buy(purse, problem.assets[symbol])
            and min(most, budget) >= max(problem.min_trade, CENT)
        ]

    def _share_out(self, trades: Sequence[Trade], allowance: Sum) -> list[Sum]:
        """The trades whose latest reason is on come to no more than this.

        The reasons imply it, but without it the search takes half a reason for a whole trade and gets lost.
        """
        parts = [self.program.amount(self.program.highest(trade.dollars)) for trade in trades]
        for trade, part in zip(trades, parts, strict=True):
            self.program.at_most(part, 0, when=trade.reasons[-1][1].off)
            trade.parts.append(part)
        self.program.at_most(total(parts), allowance)
        self._allowed |= dict.fromkeys(parts, max(0.0, self.program.highest(allowance)))
        return parts

    def _need(self, aim: Aim, sales: list[Trade], surplus: Sum) -> None:
        """Let these sales meet a need, so long as none of them could be dropped or be a step smaller."""
        if not sales:
            return
        program = self.program
        widest = max(sale.step_value * sale.fewest for sale in sales) + 2 * CENT
        over, is_needed = program.amount(widest), program.fork()
        program.at_most(surplus, over, when=is_needed)
        for sale in sales:
            reason = sale.reason(aim)
            program.at_most(reason, is_needed)
            step = float(max(sale.step_value, 2 * CENT)) - _HAIR
            if sale.fewest == 1:
                program.at_most(over, step, when=reason)
            else:
                is_least = program.switch()
                program.at_most(is_least, reason)
                program.at_most(sale.steps, sale.fewest, when=is_least)
                program.at_most(over, step, when=reason - is_least)
            if sale.fewest > 1 or sale.odd:
                program.at_most(over + _HAIR, sale.dollars, when=reason)
        most = float(widest + CENT * len(sales)) - surplus.constant
        self._met_by_sales.append(_Need(sales, self._share_out(sales, is_needed * most), is_needed, most))

    def _cap(self, need: _Need) -> None:
        """Its sales come to no more than it asks for, or else than their other reasons allow.

        This too is implied. Without it a sketch adds the two together, and spends money that no plan has.
        """
        highest, otherwise = self.program.highest, 0.0
        for sale, own in zip(need.sales, need.parts, strict=True):
            others = sum(self._allowed.get(part, highest(part)) for part in sale.parts if part is not own)
            otherwise += min(highest(sale.dollars), others)
        self.program.at_most(_dollars(need.sales), need.is_on * need.most + need.is_on.off * otherwise)

    def _only_if_met(self, missing: Sum, buys: Iterable[Trade]) -> None:
        for buy in buys:
            self.program.at_most(missing, 0, when=buy.is_made)

    def _keep_cash(self) -> None:
        program, needs, trades = self.program, self.needs, self.sales + self.buys
        for purse in needs.purses:
            spent = total(trade.cash for trade in trades if trade.purse is purse) * -1
            overdraft = program.amount(-purse.cash) if purse.cash < 0 else Sum()
            program.at_most(spent, overdraft + purse.cash)
            self._only_if_met(overdraft, (buy for buy in self.buys if buy.purse is purse))
        if self.problem.invest:
            program.at_most(total(buy.cash for buy in self.buys) * -1, self.problem.invest[1])
        if self.problem.wanted:
            taxable = [trade for trade in trades if trade.purse.is_taxable]
            lacking = total(trade.cash for trade in taxable) * -1 + (needs.wanted - needs.taxable_cash)
            self.missing["raise"].append(program.excess(lacking))
            if needs.to_raise:
                sales = [trade for trade in taxable if trade.lots]
                self._need("raise", sales, total(sale.cash for sale in sales) - needs.to_raise)
                for sale in sales:
                    sale.serves.add("raise")
        if self.problem.min_cash > 0:
            risky = [trade for trade in trades if not trade.asset.is_cash_fund]
            below = program.amount(needs.cash_lacking) if needs.cash_lacking else Sum()
            program.at_most(total(trade.cash for trade in risky) * -1, below + needs.spare_cash)
            self._only_if_met(below, (trade for trade in risky if not trade.lots))
            self.missing["breach"].append(below)
            if needs.must_sell_for_minimum:
                sales = [trade for trade in risky if trade.lots]
                self._need("breach", sales, total(sale.cash for sale in sales) - needs.cash_lacking)

    def _keep_from_washing(self) -> None:
        program = self.program
        by_holding = {(sale.purse.name, sale.symbol): sale for sale in self.sales}
        for sale in self.sales:
            twins = [buy for buy in self.buys if buy.asset.group == sale.asset.group]
            for buy in _of(twins, [sale.symbol]):
                program.at_most(sale.is_made + buy.is_made, 1)
            at_a_loss = self.piles.at_a_loss(sale)
            if sale.asset.no_loss:
                program.at_most(at_a_loss, 0)
            for buy in twins:
                if buy.symbol != sale.symbol:
                    program.at_most(at_a_loss, 0, when=buy.is_made)
            for asset in self.assets:
                for account in sorted(asset.reinvested_in) if asset.group == sale.asset.group else ():
                    ending = by_holding.get((account, asset.symbol))
                    program.at_most(at_a_loss, 0, when=ending.sells_out.off if ending else None)

    def _limit(self, band: Band) -> None:
        sales, buys = _of(self.sales, band.symbols), _of(self.buys, band.symbols)
        excess = self.problem.value_of(band) - band.most
        over = self.program.amount(excess) if excess > 0 else Sum()
        self.program.at_most(_dollars(buys) - _dollars(sales) + excess, over)
        if excess > 0:
            self._only_if_met(over, buys)
            self.missing["breach"].append(over)
            self._need("breach", sales, _dollars(sales) - excess)
            for sale in sales:
                sale.serves.add("breach")

    def _cut(self, wish: Wish) -> None:
        sales = _of(self.sales, [wish.symbol])
        size = min(float(self.needs.size_of(wish)), self.program.highest(_dollars(sales)))
        if size <= 0:
            return
        self.missing[wish.aim].append(self.program.excess(_dollars(sales) * -1 + size))
        if wish.aim == "trim":
            self._need("trim", sales, _dollars(sales) - size)
        for sale in sales:
            sale.serves.add(wish.aim)
            if wish.aim == "exit":
                sale.reasons.append(("exit", sale.is_made))
                sale.parts.append(sale.dollars)
                # By shares, since the last of them may be worth less than a cent.
                self.missing["exit"].append(sale.sells_out.off if sale.sells_out.weights else Sum())

    def _harvest(self, wish: Wish) -> None:
        program = self.program
        sales = [sale for sale in _of(self.sales, [wish.symbol]) if sale.purse.is_taxable]
        swaps = [buy for buy in self.buys if buy.replaces == wish.symbol]
        cuts = (
            each for each in self.needs.wishes if each.symbol == wish.symbol and each.aim in ("exit", "trim")
        )
        trimmed = sum(map(self.needs.size_of, cuts), ZERO)
        # A trim or a breach may take a recent purchase at a gain, and so clear the losses that it would wash.
        excesses = [
            self.problem.value_of(b) - b.most for b in self.needs.breached if wish.symbol in b.symbols
        ]
        cut = max([trimmed, *excesses])
        cleared = {sale: self.piles.recent_gains(sale) if cut else Sum() for sale in sales}
        for sale in sales if trimmed else ():
            # A trim's washed losses use such a purchase up, which clears the rest as well.
            cleared[sale] += total(shares for _, shares, _ in self.piles.washed[sale])
        for sale in sales:
            clean, reason = self.piles.harvested(sale), sale.reason("harvest")
            self.harvested[sale] = clean * sale.price
            sale.parts.append(self.harvested[sale])
            if trimmed and cleared[sale].weights:
                # A harvest that goes past the trim answers for the trim's shares too.
                sale.parts.append(program.amount(cut + CENT))
                program.at_most(sale.parts[-1], reason * (cut + CENT))
            program.at_most(sale.shares, clean + cleared[sale], when=reason)
            program.at_most(total(cleared.values()) * sale.price, cut + CENT, when=reason)
            partners = [buy for buy in swaps if buy.purse is sale.purse]
            program.at_most(_dollars(partners), self.harvested[sale])
            program.at_most(total(buy.is_made for buy in partners), 1)
        for buy in swaps:
            buy.reasons.append(("harvest", buy.is_made))
            buy.parts.append(buy.dollars)
            if trimmed:
                # What a trim sells is not bought back under another name.
                program.at_most(
                    _dollars(swaps) + trimmed, _dollars(_of(self.sales, [wish.symbol])), buy.is_made
                )
        self.missing["harvest"].append(
            program.excess(total(self.harvested[sale] for sale in sales) * -1 + wish.amount)
        )
        if swaps:
            worth = total(buy.dollars * _NEXT_PARTNER ** wish.partners.index(buy.symbol) for buy in swaps)
            self.missing["swap"].append(program.excess(worth * -1 + wish.amount))

    def _buy(self, wish: Wish) -> None:
        buys = [buy for buy in _of(self.buys, [wish.symbol]) if not buy.replaces]
        size = self.needs.size_of(wish)
        if not buys or not size:
            return
        for buy in buys:
            self.program.at_most(_dollars(buys), size, when=buy.reason("buy"))
            buy.serves.add("buy")
        self._share_out(buys, Sum() + size)
        self.missing["buy"].append(self.program.excess(_dollars(buys) * -1 + size))

    def _target(self, band: Band) -> None:
        program, value = self.program, self.problem.value_of(band)
        sales, buys = _of(self.sales, band.symbols), _of(self.buys, band.symbols)
        if not sales and not buys:
            return
        after = _dollars(buys) - _dollars(sales) + value
        floor, ceiling = self.needs.goals(band)
        aim: Aim = "invest" if self.problem.invest and value >= band.least else "drift"
        is_shared = len(band.symbols) > 1
        others = _dollars(buy for buy in buys if is_shared or buy.replaces)
        self._mend("drift", sales, after - ceiling, others, is_to_target=ceiling < band.most)
        own = [buy for buy in buys if not buy.replaces]
        others = _dollars(sales if is_shared else ())
        self._mend(aim, own, after * -1 + floor, others, is_to_target=floor > band.least)
        over, under = program.excess(after - band.most), program.excess(after * -1 + band.least)
        self.missing["band"] += [over, under]
        # A harvest is swapped only as far as the band, or the next plan would sell the partner.
        self._only_if_met(over, (buy for buy in buys if buy.replaces))
        near = min(trade.step_value for trade in sales + buys) / 2
        above = program.excess(after - ceiling - near) if ceiling < band.most else Sum()
        below = program.excess(after * -1 + floor - near) if floor > band.least else Sum()
        self.missing["drift"].append(above)
        self.missing[aim].append(below)
        self.missing["over"].append(over * 2 + above)
        self.missing["under"].append(under * 2 + below)

    def _mend(self, aim: Aim, trades: list[Trade], left: Sum, against: Sum, *, is_to_target: bool) -> None:
        """Let these trades close a gap: to the nearest step of a target, or just past the edge of a band.

        `left` is the gap after all trades, and `against` are those that widen it.
        """
        program = self.program
        if not trades or left.constant + program.highest(against) <= 0:
            return
        leeways = [each.step_value / 2 if is_to_target else each.step_value * each.fewest for each in trades]
        for trade, leeway in zip(trades, leeways, strict=True):
            reason = trade.reason(aim)
            program.at_most(left * -1, float(leeway) - _HAIR, when=reason)
            if not is_to_target:
                program.at_most(left * -1 + _HAIR, trade.dollars, when=reason)
        is_needed = program.switch()
        for trade in trades:
            program.at_most(trade.reasons[-1][1], is_needed)
        self._share_out(trades, against + is_needed * (left.constant + float(max(leeways))))
