"""A small book to plan trades for. Every price is $100 until it is given another."""

from datetime import date, timedelta

from support import Tool, account, score, watch, write

BUY, HOLD, TRIM, EXIT = 9, 5, 3, 0


def deposit(amount, day="2025-01-02"):
    return f"date: {day}, type: deposit, amount: {amount}"


def bought(symbol, shares, price=100, day="2025-01-06"):
    return f"date: {day}, type: buy, symbol: {symbol}, shares: {shares}, price: {price}"


def sold(symbol, shares, day, price=100):
    return f"date: {day}, type: sell, symbol: {symbol}, shares: {shares}, price: {price}"


class Household:
    def __init__(self, book, monkeypatch):
        self.book, self.tool, self._patch = book, Tool(book), monkeypatch
        self.day, self.accounts, self.prices = (
            "2026-03-15",
            {},
            dict.fromkeys(("SPY", "AAA", "BBB", "CCC"), 100),
        )
        self.policy("")

    def policy(self, text, limits="max_position: 100%, max_sector: 100%, min_cash: 0%"):
        write(self.book, {"policy/policy.yaml": f"limits: {{{limits}}}\n{text}\n"})

    def open(self, name, *rows, **keys):
        self.accounts[name] = (list(rows), keys)
        self.on(self.day)

    def enter(self, name, *rows):
        self.accounts[name][0].extend(rows)
        self.on(self.day)

    def on(self, day):
        """Move to that day, with the accounts and prices up to date. A price may be a function of the day."""
        self.day = day
        self._patch.setenv("TOOL_NOW", day)
        days = (date.fromisoformat(day) - timedelta(back) for back in range(60, -1, -1))
        weekdays = [str(each) for each in days if each.weekday() < 5]
        for symbol, price in self.prices.items():
            closes = "".join(f"{each},{price(each) if callable(price) else price}\n" for each in weekdays)
            write(self.book, {f"holdings/prices/{symbol}.csv": f"date,close\n{closes}"})
        for name, (rows, keys) in self.accounts.items():
            text = account(*rows, **{"complete_through": day, **keys})
            write(self.book, {f"holdings/accounts/{name}.yaml": text})

    def review(self, **scores):
        """Finalize a review. A symbol with a score of None carries its last."""
        watch(self.book, *scores)
        run = self.book / "reviews" / self.tool("review gather --offline").data["run"]
        for sheet in run.glob("scores/*.yaml"):
            if (given := scores.get(sheet.stem, HOLD)) is None:
                self.tool("review carry", sheet.stem).ok()
            else:
                score(run, sheet.stem, *[given] * 4)
        self.tool("review finalize").ok()
        return run
