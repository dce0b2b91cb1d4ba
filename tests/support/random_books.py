"""Seeded books with splits, renames, gaps and spellings, and what each holding is worth, worked out without the tool.

Every stock has one path of prices in its first shares. The files are written from it, as a person might keep them.
"""

import random
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from math import prod

from support import account, write
from support.yahoo_server import weekdays
from tool.core.calendar import is_trading_day

# The morning after the last close.
TODAY, LAST_CLOSE, MONTH_AGO = "2026-03-17", "2026-03-16", "2026-02-13"
DAYS = [day for day in weekdays("2025-01-02", LAST_CLOSE) if is_trading_day(date.fromisoformat(day))]
DEPOSIT = 200_000
SECTORS = (
    ("Technology", "Information Technology", "tech", "TECHNOLOGY"),
    ("Health Care", "Healthcare", "health-care"),
)
RATIOS = {"2": Decimal(2), "4": Decimal(4), "10": Decimal(10), "1:5": Decimal("0.2")}


@dataclass
class Stock:
    first_symbol: str
    sector: int
    # In its first shares.
    path: dict[str, Decimal]
    bought: str
    splits: dict[str, str] = field(default_factory=dict)
    renamed: str | None = None
    first_shares = 50

    def symbol_on(self, day):
        return self.first_symbol + "X" * bool(self.renamed and day >= self.renamed)

    def factor_on(self, day):
        return prod((RATIOS[ratio] for on, ratio in self.splits.items() if on <= day), start=Decimal(1))

    def close_on(self, day):
        return self.path[day] / self.factor_on(day)

    @property
    def symbol(self):
        return self.symbol_on(TODAY)

    @property
    def shares(self):
        return self.first_shares * self.factor_on(TODAY)

    @property
    def value(self):
        return self.first_shares * self.path[LAST_CLOSE]

    @property
    def gain(self):
        return self.value - self.first_shares * self.path[self.bought]


def random_book(root, seed, spoil=None):
    """`spoil` changes the first stock's closes, by day, before they are written."""
    dice = random.Random(seed)
    stocks = [_stock(dice, symbol) for symbol in ("AAA", "BBB", "CCC")]
    rows = [f"date: {DAYS[0]}, type: deposit, amount: {DEPOSIT}"]
    symbols = ", ".join(dice.choice([each.first_symbol, each.symbol]) for each in stocks)
    files = {
        "policy/policy.yaml": f"tracklist: [{symbols}]\nlimits: {{max_position: 60%, max_sector: 90%}}\n"
        "sleeves: {main: 69%, scout: 1%, cash: 30%}\n",
        "theses/t.yaml": f"title: T\nsymbols: [{symbols}]\nnarrative: They grow.\n",
        "holdings/prices/SPY.csv": "date,close\n"
        + "".join(f"{day},{500 + at % 7}\n" for at, day in enumerate(DAYS)),
    }
    for stock in stocks:
        rows += _rows(stock)
        files |= _price_files(dice, stock, spoil if stock is stocks[0] else None)
        files[f"holdings/symbols/{stock.first_symbol}.yaml"] = (
            f"sector: {dice.choice(SECTORS[stock.sector])}\n"
        )
    write(root, files | {"holdings/accounts/main.yaml": account(*rows, complete_through=TODAY)})
    return stocks


def _stock(dice, symbol):
    # Whole dollars, so that every split leaves whole cents.
    price, path, drift = 400, {}, dice.choice([-0.3, 0.3])
    for day in DAYS:
        price = max(100, price + dice.gauss(drift, 3))
        path[day] = Decimal(round(price))
    stock = Stock(symbol, dice.randrange(len(SECTORS)), path, dice.choice(DAYS[5:60]))
    for _ in range(dice.choice([0, 1, 1, 2])):
        day = dice.choice([TODAY, LAST_CLOSE, dice.choice(DAYS[-18:]), dice.choice(DAYS[70:-20])])
        if all(abs((date.fromisoformat(day) - date.fromisoformat(on)).days) > 100 for on in stock.splits):
            stock.splits[day] = dice.choice(
                list(RATIOS)[: 4 - len(stock.splits)] if not stock.splits else ["2"]
            )
    if dice.random() < 0.5:
        stock.renamed = dice.choice([day for day in DAYS[-60:] if day not in stock.splits])
    return stock


def _rows(stock):
    yield (
        f"date: {stock.bought}, type: buy, symbol: {stock.first_symbol}, shares: {stock.first_shares}, "
        f"price: {stock.path[stock.bought]}"
    )
    for day, ratio in stock.splits.items():
        yield f"date: {day}, type: split, symbol: {stock.symbol_on(day)}, ratio: '{ratio}'"
    if stock.renamed:
        yield f"date: {stock.renamed}, type: rename, symbol: {stock.first_symbol}, to: {stock.symbol}"


def _price_files(dice, stock, spoil):
    needed = {stock.bought, MONTH_AGO, LAST_CLOSE, stock.renamed, *stock.splits}
    lacking = set(dice.sample(DAYS[1:], 4)) - needed
    closes = {day: stock.close_on(day) for day in DAYS if day not in lacking}
    marks_splits, has_two_files = dice.random() < 0.5, dice.random() < 0.5
    files = {}
    for day, close in (spoil(closes) if spoil else closes).items():
        path = f"holdings/prices/{stock.symbol_on(day) if has_two_files else stock.symbol}.csv"
        split = RATIOS[stock.splits[day]] if marks_splits and day in stock.splits else ""
        files[path] = files.get(path, "date,close,split\n") + f"{day},{close:f},{split}\n"
    return files
