"""A swing book on Friday 10 October 2025, and a decision card to fill in."""

import copy
from datetime import date

import pytest
import yaml

from support import account, findings, price_file, write
from support.yahoo_server import search, stamp, weekdays
from tool.core.calendar import is_trading_day

FRIDAY, TUESDAY = "2025-10-10", "2025-10-14"
DAYS = [day for day in weekdays("2024-09-03", "2025-10-09") if is_trading_day(date.fromisoformat(day))]
ACCOUNT = "holdings/accounts/main.yaml"


def ending_at(last, step, days=DAYS):
    return price_file({day: f"{last - step * (len(days) - count):.2f}" for count, day in enumerate(days, 1)})


@pytest.fixture
def swing(book, monkeypatch, yahoo):
    """600 OLD at $100 and falling, 200 PAL at $50, and $30,000. NEW rises to $150, and IPO is ten days old."""
    monkeypatch.setenv("TOOL_NOW", f"{FRIDAY}T10:00")
    rows = (
        "type: deposit, amount: 94000",
        "type: buy, symbol: OLD, shares: 600, price: 90",
        "type: buy, symbol: PAL, shares: 200, price: 50",
    )
    paths = {
        "OLD": (100, -0.1),
        "PAL": (50, 0),
        "NEW": (150, 0.2),
        "BAD": (80, 0.1),
        "SPY": (600, 0.3),
        "QQQ": (500, 0.3),
    }
    write(
        book,
        {
            "policy/policy.yaml": "tracklist: [OLD, NEW, PAL, BAD, IPO]\nlimits: {max_position: 60%}\n",
            ACCOUNT: account(*(f"date: 2025-01-06, {row}" for row in rows), complete_through="2025-10-09"),
            **{f"holdings/prices/{symbol}.csv": ending_at(*path) for symbol, path in paths.items()},
            "holdings/prices/IPO.csv": ending_at(20, 0.1, DAYS[-10:]),
            "holdings/symbols/OLD.yaml": "triggers: {emergency: [OLD/close < $90],\n"
            "  downgrade: [OLD/close < OLD/sma_50]}\n",
            "holdings/symbols/NEW.yaml": "core_thesis: New.\ngates: [NEW/close > NEW/sma_200]\n",
            "holdings/symbols/BAD.yaml": "gates: [BAD/close > $100]\n",
        },
    )
    yahoo.replies["search NEW"] = search(
        "NEW", ("New wins an order", stamp("2025-10-09")), ("New hires a chief", stamp("2025-10-01"))
    )
    return book


def trades(rows):
    return [(row["date"], row["side"], row["symbol"], row["shares"]) for row in rows]


class Card:
    """A sound focused card that rotates from OLD to NEW."""

    def __init__(self, tool, words="OLD NEW --trade"):
        self.started = tool(f"card new {words}").data
        self.folder = tool.folder / "reviews" / self.started["run"]
        note = dict.fromkeys(("verdict", "reasons", "risk", "watch"), "So.")
        self.sound = {
            "advisor": "test",
            "depth": "focused",
            "names": {
                "OLD": {
                    "hook": "NO",
                    "why": "It is under its average [OLD/sma_50], and has been for long.",
                    **note,
                },
                "NEW": {"hook": "YES", "why": "It is in an uptrend [NEW/timeframe].", **note},
            },
            "actions": [
                {
                    "side": "sell",
                    "symbol": "OLD",
                    "sleeve": "main",
                    "date": FRIDAY,
                    "shares": 600,
                    "why": "Weak [OLD/timeframe].",
                },
                {
                    "side": "buy",
                    "symbol": "NEW",
                    "sleeve": "main",
                    "date": TUESDAY,
                    "shares": 400,
                    "why": "Strong [NEW/timeframe].",
                },
            ],
            "risk_check": "The tax is $1,440 [sleeve/switch_tax].",
        }

    def write(self, **changes):
        """A key such as `actions__1__date` leads into the card, and None deletes."""
        card = copy.deepcopy(self.sound)
        for path, value in changes.items():
            *parents, key = path.split("__")
            node = card
            for each in parents:
                node = node[int(each) if isinstance(node, list) else each]
            key = int(key) if isinstance(node, list) else key
            node.pop(key) if value is None else node.__setitem__(key, value)
        (self.folder / "card.yaml").write_text(yaml.safe_dump(card))

    def story(self, words):
        return (
            next(line for line in (self.folder / "holdings/NEW.md").read_text().splitlines() if words in line)
            .split("[")[1]
            .split("]")[0]
        )

    def broken(self):
        return [each.rule for each in findings(self.folder.parent.parent) if each.severity == "error"]
