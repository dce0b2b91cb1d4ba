"""Seeded trades in one taxable account, as a Thesisbook account and as a beancount ledger."""

import random
from datetime import date, timedelta
from decimal import Decimal

FIRST_DAY = date(2021, 1, 4)
SPAN_DAYS = 5 * 365


def trades(count, symbols=50, seed=0):
    """Tuples of day, side, symbol, shares and price. Prices wander, so about half the sales are at a loss."""
    dice = random.Random(seed)
    prices = {
        f"Z{chr(65 + number // 26)}{chr(65 + number % 26)}": dice.uniform(20, 400)
        for number in range(symbols)
    }
    names, held, rows = list(prices), dict.fromkeys(prices, 0), []
    for index in range(count):
        symbol, shares = dice.choice(names), dice.randint(1, 60)
        prices[symbol] = min(2000, max(2, prices[symbol] * (1 + dice.gauss(0, 0.02))))
        side = "sell" if held[symbol] >= shares and dice.random() < 0.48 else "buy"
        held[symbol] += shares if side == "buy" else -shares
        day = FIRST_DAY + timedelta(index * SPAN_DAYS // count)
        rows.append((day, side, symbol, shares, Decimal(f"{prices[symbol]:.2f}")))
    return rows


def as_account(rows):
    lines = (
        f"  - {{date: {day}, type: {side}, symbol: {symbol}, shares: {shares}, price: {price}}}\n"
        for day, side, symbol, shares, price in rows
    )
    return "kind: taxable\ntransactions:\n" + "".join(lines)


def as_beancount(rows):
    """Each purchase is labelled, since beancount would otherwise merge two of one day and price into one lot."""
    parts = [f'option "booking_method" "FIFO"\n{FIRST_DAY} open Assets:Cash\n{FIRST_DAY} open Income:Gains\n']
    parts += [f"{FIRST_DAY} open Assets:{symbol}\n" for symbol in sorted({row[2] for row in rows})]
    for number, (day, side, symbol, shares, price) in enumerate(rows):
        if side == "buy":
            legs = f'{shares} {symbol} {{{price} USD, "{number}"}}\n  Assets:Cash {-shares * price} USD'
        else:
            legs = (
                f"-{shares} {symbol} {{}} @ {price} USD\n  Assets:Cash {shares * price} USD\n  Income:Gains"
            )
        parts.append(f'{day} * ""\n  Assets:{symbol} {legs}\n')
    return "".join(parts)
