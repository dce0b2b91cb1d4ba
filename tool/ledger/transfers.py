"""Shares that move between accounts, keeping their basis and dates."""

from collections.abc import Callable, Iterator, Mapping
from datetime import date
from decimal import Decimal
from itertools import combinations
from typing import NamedTuple

from tool.book.models.account import Account, CashRow, Split, Transfer
from tool.core.doubts import Doubt
from tool.core.names import did_you_mean, quoted
from tool.ledger import gifts
from tool.ledger.account_ledger import SAME_COUNT, Ledger, Problem
from tool.ledger.counts import Counted, before, ratios_giving
from tool.ledger.lots import ZERO, Lot, detached, take_first
from tool.ledger.washes import Washes

# A transfer between brokers takes about a week.
_DAYS_APART = 21
_MOST_TO_CHOOSE_FROM = 6


class Leg(NamedTuple):
    ledger: Ledger
    number: int
    row: Transfer

    @property
    def key(self) -> tuple[str, int]:
        return self.ledger.name, self.number

    def of(self, shares: Decimal) -> "Leg":
        return self._replace(row=self.row.model_copy(update={"shares": shares}))


class Piece(NamedTuple):
    out: Leg
    into: Leg
    shares: Decimal


class Transfers:
    def __init__(
        self, legs: list[Leg], ledgers: dict[str, Ledger], washes: Washes, new_purchase: Callable[[], int]
    ) -> None:
        self._ledgers = ledgers
        self._washes = washes
        self._new_purchase = new_purchase
        self._in_transit: dict[tuple[str, int], list[Lot]] = {}
        pieces = _pieces(legs)
        # Both rows have the count that went from the one to the other. A sender's first arrival is last.
        self.pairs = [
            (out.of(shares), into.of(shares))
            for out, into, shares in sorted(pieces, key=lambda piece: piece.into.row.date, reverse=True)
        ]
        self._arriving: dict[tuple[str, int], list[Piece]] = {}
        self._receivers: dict[tuple[str, int], set[str]] = {}
        for piece in pieces:
            self._arriving.setdefault(piece.into.key, []).append(piece)
            self._receivers.setdefault(piece.out.key, set()).add(piece.into.ledger.name)
        self._delivered: set[tuple[str, int]] = set()
        self._unpaired = {leg.key for leg in legs if leg.row.type == "transfer_out"} - self._receivers.keys()

    def apply(self, leg: Leg) -> None:
        row = leg.row
        if row.type == "transfer_in":
            sent = [lot for piece in self._arriving.get(leg.key, ()) for lot in self._hand_over(piece)]
            self._arrive(leg.ledger, leg.number, row, sent)
            return
        lots = self._leave(leg)
        if row.to and (row.to not in self._ledgers or row.to == leg.ledger.name):
            message = f"there is no other account named {quoted(row.to)}{did_you_mean(row.to, self._ledgers)}"
            leg.ledger.problems.append(Problem("unknown-account", leg.number, "to", message))
        elif row.to and leg.key in self._unpaired:
            self._arrive(self._ledgers[row.to], 0, row, lots)
            self._delivered.add(leg.key)

    @property
    def departed(self) -> list[Lot]:
        """Lots that have left an account and reached no other, or not yet."""
        return [lot for key in self._unpaired - self._delivered for lot in self._in_transit[key]]

    def _leave(self, leg: Leg) -> list[Lot]:
        """Once only: the receiving broker sometimes dates its row first."""
        if leg.key not in self._in_transit:
            taken = leg.ledger.take(leg.number, leg.row.symbol, leg.row.shares, leg.row.lot)
            self._in_transit[leg.key] = detached(taken)
            leg.ledger.note(leg.row.symbol, leg.number, leg.row.date, -leg.row.shares)
        return self._in_transit[leg.key]

    def _hand_over(self, piece: Piece) -> list[Lot]:
        lots, row = self._leave(piece.out), piece.into.row
        if abs(piece.out.row.shares - piece.shares) <= SAME_COUNT:
            return lots
        lots.sort(key=lambda lot: bool(row.acquired) and lot.acquired != row.acquired)
        if len(self._receivers[piece.out.key]) > 1 and len(lots) > 1 and not row.acquired:
            for lot in lots:
                lot.doubt = lot.doubt or Doubt(
                    f"the {row.symbol} that left on {piece.out.row.date} went to several accounts, in unknown lots",
                    "import the lots of those accounts",
                )
        return take_first(lots, piece.shares)

    def _arrive(self, ledger: Ledger, index: int, row: Transfer, sent: list[Lot]) -> None:
        # Basis does not follow shares into or out of a sheltered account.
        lots = [lot for lot in sent if (lot.holder.kind == "taxable") == ledger.is_taxable]
        is_brokers_figure = not lots or (row.basis is not None and any(lot.basis is None for lot in lots))
        if row.received_as:
            lots = [gifts.received(row, self._new_purchase())]
        elif is_brokers_figure:
            lots = [Lot(row.acquired, row.shares, row.basis, self._new_purchase(), row.date)]
            # A purchase that the sending account lists has been counted there.
            lots[0].unused = ZERO if sent else lots[0].unused
        for lot in lots:
            ledger.lots_of(row.symbol).add(lot)
            self._washes.bought(lot, from_snapshot=is_brokers_figure)
        ledger.is_empty = False
        ledger.note(row.symbol, index, row.date, row.shares)


def _pieces(legs: list[Leg]) -> list[Piece]:
    """A transfer in goes with the nearest transfer out of as many shares, or several rows do that add up."""
    outs = [leg for leg in legs if leg.row.type == "transfer_out"]
    pieces, ins = [], []
    for leg in legs:
        if leg.row.type == "transfer_out" or leg.row.received_as:
            continue
        if fits := [out for out in outs if _may_feed(out, leg) and _add_up([out], [leg])]:
            out = min(fits, key=lambda out: abs(out.row.date - leg.row.date))
            outs.remove(out)
            pieces.append(Piece(out, leg, leg.row.shares))
        else:
            ins.append(leg)
    for first in list(outs):
        if first in outs and (found := _rows_that_add_up(first, outs, ins)):
            pieces += _shared_out(*found)
            outs, ins = (
                [leg for leg in outs if leg not in found[0]],
                [leg for leg in ins if leg not in found[1]],
            )
    return pieces


def _rows_that_add_up(first: Leg, outs: list[Leg], ins: list[Leg]) -> tuple[list[Leg], list[Leg]] | None:
    ins = [leg for leg in ins if leg.ledger is not first.ledger and _may_feed(first, leg)]
    others = [
        out
        for out in outs
        if out.ledger is first.ledger and out is not first and any(_may_feed(out, leg) for leg in ins)
    ]
    for more in _subsets(others):
        for arriving in _subsets(ins):
            if arriving and _add_up([first, *more], arriving):
                return [first, *more], arriving
    return None


def _subsets(legs: list[Leg]) -> Iterator[list[Leg]]:
    """All of them first. A broker that sends a row for each lot sends too many to try every choice."""
    yield legs
    for size in range(len(legs) if len(legs) <= _MOST_TO_CHOOSE_FROM else 1):
        yield from map(list, combinations(legs, size))


def _shared_out(outs: list[Leg], ins: list[Leg]) -> Iterator[Piece]:
    left = {out.key: out.row.shares for out in outs}
    for into in sorted(ins, key=lambda leg: leg.row.date):
        wanted = into.row.shares
        for out in sorted(outs, key=lambda leg: leg.row.date):
            if (shares := min(wanted, left[out.key])) > 0:
                left[out.key] -= shares
                wanted -= shares
                yield Piece(out, into, shares)


def _add_up(outs: list[Leg], ins: list[Leg]) -> bool:
    return abs(sum((leg.row.shares for leg in outs), ZERO) - sum(leg.row.shares for leg in ins)) <= SAME_COUNT


def _may_feed(out: Leg, into: Leg) -> bool:
    return (
        out.row.symbol == into.row.symbol
        and abs((out.row.date - into.row.date).days) <= _DAYS_APART
        and out.row.to in ("", into.ledger.name)
    )


def with_unlabelled_splits(accounts: Mapping[str, Account]) -> Mapping[str, Account]:
    """A whole holding that leaves, while another count of it arrives from nowhere on that day, was split."""
    moves = [
        (name, index, row)
        for name, account in accounts.items()
        for index, row in enumerate(account.transactions)
        if type(row) is Transfer
    ]
    days: dict[tuple[str, date, str], list[tuple[int, Transfer]]] = {}
    for name, index, row in moves:
        days.setdefault((name, row.date, row.symbol), []).append((index, row))
    result = dict(accounts)
    for (name, day, symbol), both in days.items():
        if sorted(row.type for _, row in both) != ["transfer_in", "transfer_out"]:
            continue
        (in_at, into), (out_at, out) = sorted(both, key=lambda each: each[1].type)
        is_explained = (out.to or into.received_as or into.basis is not None) or any(
            other != name
            and row.symbol == symbol
            and abs((row.date - day).days) <= _DAYS_APART
            and row.shares == (out if row.type == "transfer_in" else into).shares
            for other, _, row in moves
        )
        if is_explained or out.shares == into.shares:
            continue
        rows = list(result[name].transactions)
        if Counted(symbol).after(before(rows, day)) > out.shares + SAME_COUNT:
            continue
        if ratios_giving(out.shares, into.shares) or ratios_giving(out.shares, into.shares - 1):
            added = into.shares - out.shares
            rows[out_at] = Split.model_construct(
                type="split", date=day, symbol=symbol, shares=out.shares, added=added
            )
            rows[in_at] = CashRow.model_construct(type="adjustment", date=day, amount=ZERO)
        else:
            # It is the old shares that leave, and the new ones' basis is not known.
            rows[min(in_at, out_at)], rows[max(in_at, out_at)] = out, into
        result[name] = result[name].model_copy(update={"transactions": rows})
    return result
