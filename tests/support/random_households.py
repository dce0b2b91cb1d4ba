"""Seeded random households, with the little arithmetic that a test needs to judge a trade plan without the ledger."""

import random
from collections import Counter
from dataclasses import dataclass, field
from datetime import date, timedelta
from decimal import Decimal

from support import Tool, account, git, price_file, score, write
from tool.core import clock
from tool.core.calendar import is_trading_day

STOCKS = {
    **dict.fromkeys(("ALFA", "ALFB", "CHIP"), "Technology"),
    **dict.fromkeys(("DRIL", "PUMP"), "Energy"),
    **dict.fromkeys(("MEDI", "PILL"), "Health Care"),
}
FUNDS = ("BOND", "IDXA", "IDXB", "WIDE")
IDENTICAL = (("ALFA", "ALFB"), ("IDXA", "IDXB"))
SWAPS = {"IDXA": "WIDE", "DRIL": "PUMP"}
SCORES = {"EXIT": (1,), "TRIM": (3,), "HOLD": (5,), "BUY_MORE": (7.5, 8, 9)}
# Mondays. From November the plan harvests unasked.
MARCH, NOVEMBER = date(2026, 3, 16), date(2026, 11, 16)
CENT = Decimal("0.01")


@dataclass
class Row:
    account: str
    day: date
    type: str
    symbol: str = ""
    shares: Decimal = Decimal(0)
    # Net cash, for a trade as for a deposit.
    amount: Decimal = Decimal(0)
    lots: tuple = ()

    def __str__(self):
        text = f"date: {self.day}, type: {self.type}, amount: {self.amount:f}"
        if self.symbol:
            text += f", symbol: {self.symbol}, shares: {self.shares:f}"
        if self.lots:
            text += (
                f", lots: [{', '.join(f'{{lot: {day}, shares: {shares:f}}}' for day, shares in self.lots)}]"
            )
        return text

    @property
    def cash(self):
        return self.amount * {"deposit": 1, "sell": 1, "reinvest": 0, "buy": -1, "withdrawal": -1}[self.type]


@dataclass
class Household:
    today: date
    kinds: dict
    closes: dict
    rows: list = field(default_factory=list)
    limits: dict = field(default_factory=lambda: {"max_position": 1, "max_sector": 1, "min_cash": 0})
    targets: dict = field(default_factory=dict)
    sector_targets: dict = field(default_factory=dict)
    rates: tuple = (Decimal("0.32"), Decimal("0.15"))
    carryover: tuple = (0, 0)
    actions: dict = field(default_factory=dict)
    scores: dict = field(default_factory=dict)
    refused: set = field(default_factory=set)
    stale: str | None = None
    # The account and symbol of each reinvestment that is due within 30 days.
    reinvesting: list = field(default_factory=list)

    def price(self, symbol):
        return next(reversed(self.closes[symbol].values()))

    def is_taxable(self, name):
        return self.kinds[name] == "taxable"

    def cash(self, name):
        return sum(row.cash for row in self.rows if row.account == name)

    def settled_cash(self, name, day):
        """A sale settles on the next day, as no week here has a holiday."""
        rows = [row for row in self.rows if row.account == name and row.day <= day]
        return sum(row.cash for row in rows if row.type != "sell" or row.day < day)

    def lots(self):
        """The shares left, by account, symbol and day of purchase."""
        left = Counter()
        for row in self.rows:
            if row.type in ("buy", "reinvest"):
                left[row.account, row.symbol, row.day] += row.shares
            for day, shares in row.lots:
                left[row.account, row.symbol, day] -= shares
        return {key: shares for key, shares in left.items() if shares}

    def shares(self, symbol, name=None):
        return sum(
            n for (where, what, _), n in self.lots().items() if what == symbol and name in (None, where)
        )

    def worth(self, *symbols):
        return sum(self.shares(symbol) * self.price(symbol) for symbol in symbols)

    def value(self):
        return self.worth(*self.closes) + sum(map(self.cash, self.kinds))

    def gains(self, sale):
        """Each lot's gain and whether it is long-term, from what was paid: a wash's adjustment is not in it."""
        for day, shares in sale.lots:
            bought = next(
                row
                for row in self.rows
                if row.type != "sell"
                and (row.account, row.symbol, row.day) == (sale.account, sale.symbol, day)
            )
            gain = shares * (sale.amount / sale.shares - bought.amount / bought.shares)
            yield gain, sale.day > day.replace(year=day.year + 1)

    def tax(self, more=()):
        """This year's, with further sales: each term nets its carryover, then the other term."""
        net = [-Decimal(each) for each in self.carryover]
        for sale in [*self.rows, *more]:
            if sale.type == "sell" and self.is_taxable(sale.account) and sale.day.year == self.today.year:
                for gain, is_long in self.gains(sale):
                    net[is_long] += gain
        short, long = net
        if short + long <= 0:
            return max(short + long, -3000) * self.rates[0]
        return max(0, short + min(0, long)) * self.rates[0] + max(0, long + min(0, short)) * self.rates[1]

    def trade(self, name, day, type, symbol, shares, lots=()):
        close = self.closes[symbol].get(day, self.price(symbol))
        self.rows.append(Row(name, day, type, symbol, Decimal(shares), (shares * close).quantize(CENT), lots))

    def fund(self, name, idle):
        """The opening deposit that pays for every purchase and leaves so much over."""
        spent = sum(row.amount for row in self.rows if row.account == name and row.type == "buy")
        self.rows.insert(0, Row(name, self.today - timedelta(700), "deposit", amount=spent + idle + CENT))

    def write_accounts(self, root, through):
        for name, kind in self.kinds.items():
            rows = [row for row in self.rows if row.account == name and row.day <= through]
            text = account(*rows, kind=kind, name=name, complete_through=through)
            write(root, {f"holdings/accounts/{name}.yaml": text})

    def write(self, root):
        """The whole book. Its review, if it has actions, is finalized on the evening before today."""
        write(root, self._standing_files())
        eve = self.today - timedelta(1)
        if self.actions:
            self.write_accounts(root, eve)
            git(root, "add", ".")
            git(root, "commit", "-m", "Start")
            tool = Tool(root)
            with clock.set_to(f"{eve}T18:00"):
                run = root / "reviews" / tool("review gather --offline").data["run"]
                for symbol, points in self.scores.items():
                    score(run, symbol, *[points] * 4)
                tool("review finalize").ok()
                for symbol in sorted(self.refused):
                    tool("decide", symbol, "refuse", "--why", "I disagree.").ok()
        self.write_accounts(root, self.today)

    def _standing_files(self):
        policy = f"benchmark: WIDE\nlimits: {_flow(self.limits | {'max_price_age_days': 10})}\n"
        policy += f"targets: {_flow(self.targets)}\n"
        if self.sector_targets:
            policy += f"sector_targets: {_flow(self.sector_targets)}\n"
        terms = ("short_term", "long_term")
        files = {
            "policy/policy.yaml": policy,
            "policy/tax.yaml": f"rates: {_flow(dict(zip(terms, self.rates, strict=True)))}\n"
            f"carryover: {{{self.today.year}: {_flow(dict(zip(terms, self.carryover, strict=True)))}}}\n"
            f"identical: [{', '.join(f'[{one}, {other}]' for one, other in IDENTICAL)}]\n"
            f"swap_partners: {_flow({symbol: f'[{partner}]' for symbol, partner in SWAPS.items()})}\n",
            "theses/all.yaml": f"title: All\nsymbols: [{', '.join(STOCKS)}]\n",
        }
        for symbol, closes in self.closes.items():
            profile = f"sector: {STOCKS[symbol]}\n" if symbol in STOCKS else "role: core\n"
            files[f"holdings/symbols/{symbol}.yaml"] = profile
            files[f"holdings/prices/{symbol}.csv"] = price_file(closes)
        return files


def alike(symbol):
    return next((set(group) for group in IDENTICAL if symbol in group), {symbol})


def household(seed):
    dice = random.Random(seed)
    today = NOVEMBER if dice.random() < 0.25 else MARCH
    days = _days(today)
    others = {"joint": "taxable", "ira": "ira", "roth": "roth", "work": "401k"}
    kinds = {"brokerage": "taxable"} | {name: kind for name, kind in others.items() if dice.random() < 0.6}
    home = Household(today, kinds, {symbol: _walk(dice, days, 20, 400) for symbol in (*STOCKS, *FUNDS)})
    _buy_lots(dice, home, days)
    _reinvest(dice, home, days)
    _review(dice, home)
    _sell_some(dice, home, days)
    for name in kinds:
        home.fund(name, dice.choice((0, 0, 300, 4000, 15000)))
    _set_policy(dice, home)
    if dice.random() < 0.15:
        home.stale = dice.choice(sorted(home.closes))
        home.closes[home.stale] = dict(list(home.closes[home.stale].items())[:-15])
    return home


def small_household(seed):
    """A few dear shares and no cash, so that every way to raise an amount can be tried. Nothing can wash."""
    dice = random.Random(seed)
    days = _days(MARCH)
    kinds = {"brokerage": "taxable", "joint": "taxable", "ira": "ira"}
    home = Household(MARCH, kinds, {symbol: _walk(dice, days, 900, 4000) for symbol in (*STOCKS, *FUNDS)})
    for day in sorted(dice.sample(days[:-60], 5)):
        name, symbol = dice.choice(("brokerage", "joint")), dice.choice(("CHIP", "MEDI", "PILL"))
        home.trade(name, day, "buy", symbol, dice.randint(1, 4))
    home.trade("ira", days[0], "buy", "CHIP", 5)
    if dice.random() < 0.6:
        bought, shares = dice.choice(days[:-60]), Decimal(dice.randint(1, 6))
        home.trade("brokerage", bought, "buy", "DRIL", shares)
        home.trade("brokerage", days[-30], "sell", "DRIL", shares, ((bought, shares),))
        home.rows.append(Row("brokerage", days[-20], "withdrawal", amount=home.rows[-1].amount))
    for name in kinds:
        home.fund(name, 0)
    home.carryover = dice.choice(((0, 0), (0, 0), (800, 0), (0, 2500), (3000, 1500)))
    return home


def _flow(mapping):
    return "{" + ", ".join(f"{key}: {value}" for key, value in mapping.items()) + "}"


def _days(today):
    return [day for back in range(660, 0, -1) if is_trading_day(day := today - timedelta(back))]


def _walk(dice, days, lowest, highest):
    close, closes = dice.uniform(lowest, highest), {}
    for day in days:
        close *= 1 + dice.gauss(0.0002, 0.014)
        closes[day] = Decimal(f"{close:.2f}")
    return closes


def _buy_lots(dice, home, days):
    for name, kind in home.kinds.items():
        choices = FUNDS if kind == "401k" else (*STOCKS, *FUNDS)
        for symbol in dice.sample(choices, dice.randint(3, 7) if kind == "taxable" else dice.randint(1, 3)):
            bought = dice.sample(days[:-25], dice.randint(1, 4))
            if dice.random() < 0.15:
                bought.append(dice.choice(days[-19:]))
            for day in sorted(bought):
                shares = 1 + int(dice.randint(300, 7000) / home.closes[symbol][day])
                home.trade(name, day, "buy", symbol, shares)


def _reinvest(dice, home, days):
    """Quarterly: the last was either within the wash window, or so long ago that the next will be."""
    lots = home.lots()
    early = sorted({(name, symbol) for name, symbol, day in lots if day < days[-190]})
    for name, symbol in dice.sample(early, min(len(early), dice.randint(0, 2))):
        last = dice.choice((-8, -52))
        paid = [days[last - 126], days[last - 63], days[last]]
        if not any((name, symbol, day) in lots for day in paid):
            for day in paid:
                home.trade(name, day, "reinvest", symbol, Decimal(dice.randint(50, 900)) / 1000)
            if last == -52:
                home.reinvesting.append((name, symbol))


def _review(dice, home):
    if dice.random() < 0.85:
        for symbol in STOCKS:
            home.actions[symbol] = dice.choices(list(SCORES), (1, 2, 4, 3))[0]
            home.scores[symbol] = dice.choice(SCORES[home.actions[symbol]])
            if home.actions[symbol] != "HOLD" and home.shares(symbol) and dice.random() < 0.2:
                home.refused.add(symbol)


def _sell_some(dice, home, days):
    """Earlier this year, within the wash window, and today, whose proceeds have not settled."""
    for day in (days[-40], dice.choice(days[-18:]), dice.choice(days[-18:]), home.today):
        lots = [
            (key, shares)
            for key, shares in home.lots().items()
            if key[2] < day
            and shares >= 2
            and (day < home.today or home.actions.get(key[1], "HOLD") == "HOLD")
        ]
        if lots and dice.random() < 0.6:
            (name, symbol, bought), shares = dice.choice(lots)
            sold = Decimal(dice.randint(1, int(shares) - 1))
            home.trade(name, day, "sell", symbol, sold, ((bought, sold),))


def _set_policy(dice, home):
    def pick(*percents):
        return Decimal(dice.choice(percents)) / 100

    home.limits = {
        "max_position": pick(10, 15, 25, 60),
        "max_sector": pick(25, 40, 80),
        "min_cash": pick(0, 2, 5),
    }
    for symbol in dice.sample((*FUNDS, "CHIP"), dice.randint(0, 3)):
        home.targets[symbol] = pick(3, 10, 20, 30) if symbol in FUNDS else pick(3, 8)
    for sector in dice.sample(sorted(set(STOCKS.values())), dice.choice((0, 0, 1, 2))):
        home.sector_targets[sector] = pick(5, 10, 20)
    if sum(home.targets.values()) + sum(home.sector_targets.values()) > 1:
        home.sector_targets = {}
    home.rates = (pick(24, 37), pick(0, 15, 20))
    home.carryover = dice.choice(((0, 0), (0, 0), (1500, 0), (0, 6000), (2000, 2000)))
