"""Which lots a taxable sale takes, what washes their losses, and this year's tax on them."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date
from decimal import Decimal
from itertools import pairwise
from typing import NamedTuple

from tool.ledger.lots import ZERO
from tool.trades.problem import OpenLot, Problem
from tool.trades.solver.program import Program
from tool.trades.solver.sums import Sum, total
from tool.trades.solver.trade import Trade

# Following the order in which losses are washed takes a switch for each lot. Past this many they are pooled.
_MOST_FOLLOWED = 12
# Among more sales than this, the rows that follow one recent loss into another cost the search more than they gain.
_FEW_SALES = 40
_GRAIN = Decimal("0.000001")


class Pile(NamedTuple):
    """Lots that differ only in basis, the highest first: the tax never falls as a gain grows."""

    sale: Trade
    lots: list[OpenLot]
    held: Decimal
    shares: Sum
    may_lose: bool


class Piles:
    """`sales` are in the order in which they are made."""

    def __init__(self, program: Program, problem: Problem, sales: Sequence[Trade], exits: set[str]) -> None:
        self.program, self.problem, self.exits = program, problem, exits
        self._is_small = len(sales) <= _FEW_SALES
        self.recent: defaultdict[str, list[OpenLot]] = defaultdict(list)
        for lot in problem.lots:
            if lot.unused > 0 and lot.symbol in problem.assets:
                self.recent[problem.assets[lot.symbol].group].append(lot)
        self.of = {sale: self._pile_up(sale) for sale in sales}
        # Of each pile: the shares whose loss a past purchase washes, and the loss on one of them.
        self.washed: defaultdict[Trade, list[tuple[Pile, Sum, Decimal]]] = defaultdict(list)
        for group in sorted(self.recent):
            self._wash(group, [sale for sale in sales if sale.asset.group == group])

    def _pile_up(self, sale: Trade) -> list[Pile]:
        program, is_taxable = self.program, sale.purse.is_taxable
        if not is_taxable:
            return []
        days: defaultdict[date | None, list[OpenLot]] = defaultdict(list)
        for lot in sale.lots:
            days[lot.acquired].append(lot)
        is_followed = sale.asset.group in self.recent and _is_followed(sale)
        alike: defaultdict[tuple[bool, bool], list[OpenLot]] = defaultdict(list)
        piles = []
        for pieces in days.values():
            first = pieces[0]
            loses = first.basis is not None and first.basis > sale.price
            is_even = all(
                (lot.basis, lot.is_long_term, lot.unused) == (first.basis, first.is_long_term, ZERO)
                for lot in pieces
            )
            if is_even and first.basis is not None and not (loses and is_followed):
                alike[first.is_long_term, loses] += pieces
                continue
            chain = [self._pile(sale, [lot]) for lot in pieces]
            for earlier, later in pairwise(chain):
                is_spent = program.switch()
                program.at_most(is_spent * earlier.held, earlier.shares)
                program.at_most(later.shares, is_spent * later.held)
            piles += chain
        piles += [
            self._pile(sale, sorted(lots, key=lambda lot: -(lot.basis or ZERO))) for lots in alike.values()
        ]
        program.equal(total(pile.shares for pile in piles), sale.shares)
        short = [pile for pile in piles if not pile.lots[0].is_long_term]
        if len(piles) > 1 and sale.step >= 1 and not any(lot.shares % 1 for lot in sale.lots):
            # Or a share would be split between two lots, to net a term to zero or to dodge half a wash.
            wholes = [[pile] for pile in piles if pile.lots[0].unused and is_followed and self._is_small]
            for some in [*wholes, short] if 0 < len(short) < len(piles) else wholes:
                program.equal(total(pile.shares for pile in some), program.amount(sale.held, is_whole=True))
        return sorted(piles, key=lambda pile: pile.lots[0].acquired or date.min)

    def _pile(self, sale: Trade, lots: list[OpenLot]) -> Pile:
        held, basis = sum((lot.shares for lot in lots), ZERO), lots[0].basis
        most = min(float(held), self.program.highest(sale.shares))
        shares = self.program.amount(0 if basis is None and sale.symbol not in self.exits else most)
        return Pile(sale, lots, held, shares, basis is None or basis > sale.price)

    def _left_to_wash(self, lot: OpenLot, sale: Trade) -> Sum:
        """The shares of a recent purchase that can still wash a loss after this sale."""
        if sale.purse.is_taxable:
            left = next(pile.shares for pile in self.of[sale] if pile.lots[0] is lot) * -1 + lot.shares
        else:
            # Which lots a sheltered sale takes is not ours to say, so only selling out is sure to take this one.
            is_gone = self.program.switch()
            self.program.at_most(is_gone * sale.held, sale.shares)
            return is_gone.off * lot.unused
        if lot.unused >= lot.shares:
            return left
        least, is_cut = self.program.amount(lot.unused), self.program.switch()
        self.program.at_most(left, least, when=is_cut)
        self.program.at_most(is_cut.off * lot.unused, least)
        return least

    def _wash(self, group: str, sales: list[Trade]) -> None:
        """Each loss, the oldest lot's first, is washed in full or uses up the purchases that could wash it."""
        program, recent = self.program, self.recent[group]
        left = [Sum(constant=float(lot.unused)) for lot in recent]
        used = Sum()
        # By purchase: what its own losses have used.
        used_by: dict[int, Sum] = {}
        for sale in sales:
            for index, lot in enumerate(recent):
                if (lot.account, lot.symbol) == (sale.purse.name, sale.symbol):
                    left[index] = self._left_to_wash(lot, sale)
            for pile in self.of[sale]:
                first = pile.lots[0]
                others = [
                    each for each, lot in zip(left, recent, strict=True) if lot.purchase != first.purchase
                ]
                if first.basis is None or not pile.may_lose or not others:
                    continue
                washed, is_used_up = program.amount(program.highest(pile.shares)), program.switch()
                used += washed
                program.at_most(washed, pile.shares)
                program.at_most(pile.shares, washed, when=is_used_up.off)
                program.at_most(total(others), used, when=is_used_up)
                self.washed[sale].append((pile, washed, first.basis - sale.price))
                if (
                    self._is_small
                    and _is_followed(sale)
                    and first.purchase in (lot.purchase for lot in recent)
                ):
                    used_by[first.purchase] = washed + used_by.get(first.purchase, 0)
                    self._pass_over_own(
                        first, list(zip(recent, left, strict=True)), used, used_by, is_used_up
                    )
        program.at_most(used, sum(lot.unused for lot in recent))

    def _pass_over_own(
        self,
        sold: OpenLot,
        left: list[tuple[OpenLot, Sum]],
        used: Sum,
        used_by: dict[int, Sum],
        is_used_up: Sum,
    ) -> None:
        """No purchase washes its own loss, so not all that was `used` went to those that could wash this one."""
        program, own = self.program, used_by[sold.purchase]
        # Other losses reach a later purchase only once they have used this one up, and then all are used.
        later = {lot.purchase for lot, _ in left if (lot.acquired or date.min) > (sold.acquired or date.max)}
        is_all_used = program.switch() if later else Sum()

        def left_of(purchases: set[int]) -> Sum:
            return total(each for lot, each in left if lot.purchase in purchases)

        if later:
            program.at_most(total(each for _, each in left), used, when=is_all_used)
            program.at_most(left_of(later), own, when=is_used_up - is_all_used)
        for other in sorted(used_by.keys() - {sold.purchase}):
            by_the_rest = used - used_by[other]
            program.at_most(left_of({other}), by_the_rest, when=is_used_up)
            if later:
                program.at_most(left_of({other} | later), by_the_rest, when=is_used_up - is_all_used)

    def at_a_loss(self, sale: Trade) -> Sum:
        """In shares, with those that might be."""
        return total(pile.shares for pile in self.of[sale] if pile.may_lose)

    def recent_gains(self, sale: Trade) -> Sum:
        """The shares sold at a gain that could otherwise wash a loss."""
        return total(pile.shares for pile in self.of[sale] if pile.lots[0].unused and not pile.may_lose)

    def harvested(self, sale: Trade) -> Sum:
        """The shares sold at a loss that is known, and that nothing washes."""
        losing = total(
            pile.shares for pile in self.of[sale] if pile.may_lose and pile.lots[0].basis is not None
        )
        return losing - total(washed for _, washed, _ in self.washed[sale])

    def gains(self) -> tuple[Sum, Sum]:
        """The year's short and long term. Only these need a column for each lot."""
        terms: dict[bool, list[Sum]] = {False: [], True: []}
        for sale, piles in self.of.items():
            for pile in piles:
                terms[pile.lots[0].is_long_term].append(self._gain(pile))
            for pile, washed, loss in self.washed[sale]:
                terms[pile.lots[0].is_long_term].append(washed * loss)
        realised = self.problem.realised
        return total(terms[False]) + realised.short, total(terms[True]) + realised.long

    def _gain(self, pile: Pile) -> Sum:
        room, price = self.program.highest(pile.shares), pile.sale.price
        sizes, gains = [], []
        for lot in pile.lots:
            if room <= 0:
                break
            sizes.append(float(lot.shares))
            gains.append(0.0 if lot.basis is None else float(price - lot.basis))
            room -= sizes[-1]
        if len(sizes) < 2:
            return pile.shares * sum(gains)
        columns = self.program.amounts(sizes)
        self.program.equal(Sum(dict.fromkeys(columns, 1.0)), pile.shares)
        return Sum(dict(zip(columns, gains, strict=True)))

    def is_estimated(self) -> bool:
        """Whether the plan washes some of a pooled loss, whose tax the program knows only roughly."""
        washes = [each for washes in self.washed.values() for each in washes]
        return any(len(pile.lots) > 1 and self.program.value(washed) > 1e-4 for pile, washed, _ in washes)

    def chosen(self, sale: Trade) -> tuple[tuple[date | None, Decimal], ...]:
        """Each day's exact shares, which add up to the sale's."""
        piles = self.of[sale]
        taken = []
        for pile in piles:
            shares = Decimal(self.program.value(pile.shares)).quantize(_GRAIN * 10).normalize() + 0
            taken.append(
                pile.held if abs(pile.held - shares) < _GRAIN * 10 else max(ZERO, min(pile.held, shares))
            )
        # What rounding left over goes to a pile that is partly sold, and never opens a loss if it can help it.
        for index in sorted(
            range(len(piles)), key=lambda at: (not taken[at], taken[at] == piles[at].held, piles[at].may_lose)
        ):
            taken[index] = max(ZERO, min(piles[index].held, taken[index] + sale.chosen() - sum(taken)))
        days: defaultdict[date | None, Decimal] = defaultdict(Decimal)
        for pile, shares in zip(piles, taken, strict=True):
            for lot in pile.lots:
                if shares > 0:
                    days[lot.acquired] += min(shares, lot.shares)
                    shares -= lot.shares
        return tuple(sorted(days.items(), key=lambda day: day[0] or date.min))


def _is_followed(sale: Trade) -> bool:
    return sum(lot.basis is not None and lot.basis > sale.price for lot in sale.lots) <= _MOST_FOLLOWED


def tax_on(program: Program, problem: Problem, short: Sum, long: Sum) -> Sum:
    """As `netting.net` gives it, once minimised.

    The net gain, or the deductible loss, is taxed at the short-term rate, but for the part that is long-term:
    max(0, min(long, net)). That is not convex, since a dollar of long-term gain costs the higher rate while it
    uses up a loss and the lower one afterwards. So it takes a switch.
    """
    policy, net = problem.tax, short + long
    ordinary = program.excess(net + policy.loss_limit) - policy.loss_limit
    favoured, switch = program.amount(max(0.0, program.highest(long))), program.fork()
    if policy.short_term_rate >= policy.long_term_rate:
        program.at_most(favoured, 0, when=switch.off)
        program.at_most(favoured, long, when=switch)
        program.at_most(favoured, net, when=switch)
        # True on either side of the switch, and it spares the search most of its work.
        program.at_most(favoured, ordinary + switch.off * policy.loss_limit)
    else:
        program.at_most(long, favoured, when=switch)
        program.at_most(net, favoured, when=switch.off)
    return ordinary * policy.short_term_rate - favoured * (policy.short_term_rate - policy.long_term_rate)
