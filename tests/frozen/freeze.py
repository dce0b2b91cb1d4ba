"""Freezes a book as this release writes it: `pytest tests/frozen/freeze.py`.

pytest runs it for its loopback services, and only when it is named. Run it once, just before a release; a bundle
that has been released is never rebuilt. test_frozen_book.py works out the book's figures by hand.
"""

import json
from pathlib import Path

from support import DIMENSIONS, Tool, account, edgar_site, git, write
from support.yahoo_server import Listing, search, stamp, weekdays

RELEASE = "0.2.0"
HISTORY = """Date,Action,Symbol,Description,Quantity,Price,Fees & Comm,Amount
02/20/2026,Loyalty,,THANKS,,,,$11
02/10/2026,Sell,ACME,ACME,5,$90,$1,$449
01/06/2026,Buy,FUND,FUND,10,$100,,-$1000
01/06/2026,Buy,BOLT,BOLT,20,$50,,-$1000
01/06/2026,Buy,ACME,ACME,15,$80,,-$1200
01/05/2026,MoneyLink Transfer,,BANK,,,,$10000
"""
REALIZED = """Realized Gain/Loss - Lot Details from 01/01/2026 to 03/08/2026
Symbol,Name,Closed Date,Opened Date,Quantity,Proceeds,Cost Basis (CB),Term,Wash Sale?,Disallowed Loss
ACME,ACME,02/10/2026,01/06/2026,5,$449.00,$400.00,Short Term,No,
"""
PLAN_LOTS = (
    "Date acquired,Quantity,Cost basis,Cost basis/share,Grant date,Share source\nFeb-02-2026,2,160,80,-,RS\n"
)
POLICY = """
    format: 1
    benchmark: FUND
    limits: {max_position: 20%, max_sector: 40%}
    sizing: {buy: 3%, trim: 50%, min_trade: 100, wait_days: 21}
    sector_targets: {Technology: 15%}
    own_sectors: [Fasteners]
"""
FILES = {
    "policy/policy.yaml": POLICY,
    "holdings/symbols/ACME.yaml": "cik: 1\npeers: [BOLT]\n",
    "holdings/symbols/BOLT.yaml": "sector: Fasteners\nadr_ratio: 2\n",
    "holdings/symbols/FUND.yaml": "role: core\n",
    "holdings/accounts/old.yaml": account(
        "date: 2026-01-05, type: deposit, amount: 5",
        "date: 2026-01-06, type: withdrawal, amount: 5",
        kind="ira",
        closed="2026-01-06",
    ),
}


def serve_market(yahoo, sec):
    """Each price has one step, on 10 February, and one more in the last week."""
    for symbol, (first, middle, last) in {
        "ACME": (80, 90, 100),
        "BOLT": (50, 45, 40),
        "FUND": (100, 101, 102),
    }.items():
        days = weekdays("2025-01-02", "2026-03-13")
        closes = {
            day: float(first if day < "2026-02-10" else middle if day < "2026-03-09" else last)
            for day in days
        }
        yahoo.replies[symbol] = Listing(closes, instrumentType="ETF" if symbol == "FUND" else "EQUITY")
    yahoo.replies["search ACME"] = search(
        "ACME", ("Acme wins an order", stamp("2026-03-06")), sector="Technology"
    )
    edgar_site.invent_fund(sec, "FUND", "2026-02-27")
    of_fund = {
        path.replace("data/1/", "data/2/").replace("CIK0000000001", "CIK0000000002"): reply
        for path, reply in sec.replies.items()
    }
    edgar_site.invent_release(sec, "2026-03-05")
    companies = {"0": {"cik_str": 1, "ticker": "ACME"}, "1": {"cik_str": 2, "ticker": "FUND"}}
    companies["2"] = {"cik_str": 3, "ticker": "BOLT", "title": "Bolt Inc"}
    sec.replies |= of_fund | {edgar_site.TICKERS: json.dumps(companies).encode()}


def draft(summary, **scores):
    answers = {
        symbol: {
            name: {"score": value, "why": f"On {name}, {symbol} is judged at its close [{symbol}/close]."}
            for name, value in zip(DIMENSIONS, values, strict=True)
        }
        for symbol, values in scores.items()
    }
    notes = {"anvils": "REFLECTION: I may be holding it in hope."}
    return json.dumps({"scorer": "script", "scores": answers, "observations": notes, "summary": summary})


def test_freeze(tmp_path, yahoo, serve, monkeypatch):
    def at(moment, *commands):
        monkeypatch.setenv("TOOL_NOW", moment)
        for command in commands:
            tool(command).ok()

    tool = Tool(book := tmp_path / "book")
    book.mkdir()
    at("2026-03-08T16:00", "init .")
    serve_market(yahoo, edgar_site.start(serve, monkeypatch))
    write(book, FILES)
    write(book.parent, {"history.csv": HISTORY, "realized.csv": REALIZED, "lots.csv": PLAN_LOTS})
    at(
        "2026-03-08T17:00",
        "import ../history.csv --account main --kind taxable --treat Loyalty=interest",
        "import ../realized.csv --account main",
        "import ../lots.csv --account work --kind taxable --symbol ACME",
        *(f"account confirm {words}" for words in ("main", "main --lots", "work")),
        "thesis new anvils --title 'Anvils are back' --symbols ACME,BOLT --narrative 'Coyotes keep buying.'",
        "hypothesis new anvils --claim 'ACME passes $95' --due 2026-03-13 --test 'ACME/close > $95' --probability 70%",
        "review gather",
        "filing quote ACME 8-K --section exhibit-99.1 --line 1 --name outlook",
    )
    summary = (
        "ACME expects $5 billion [research/outlook], and costs 2x [= ACME/close / BOLT/close] what BOLT does."
    )
    write(
        book, {"reviews/2026-03-08-weekly/draft.yaml": draft(summary, ACME=(8, 6, 5, 7), BOLT=(3, 4, 2, 3))}
    )
    at("2026-03-08T18:00", "review next", "review finalize")
    at("2026-03-09T09:00", "decide --plan follow")
    at("2026-03-10T18:00", "review gather --depth light")
    write(book, {"policy/policy.yaml": POLICY.replace("wait_days: 21", "wait_days: 14")})
    at("2026-03-11T09:00", "approve")
    at("2026-03-15T17:00", "review gather")
    write(
        book,
        {
            "reviews/2026-03-15-weekly/draft.yaml": draft(
                "Little is new.", ACME=(6, 6, 6, 6), BOLT=(5, 5, 5, 5)
            )
        },
    )
    at("2026-03-15T18:00", "review next", "review finalize", "validate --all", "audit verify")

    assert not git(book, "status", "--porcelain")
    assert git(book, "grep", "-F", book.parent, check=False).returncode == 1
    git(book, "bundle", "create", Path(__file__).with_name(f"release-{RELEASE}.bundle"), "HEAD", "--branches")
