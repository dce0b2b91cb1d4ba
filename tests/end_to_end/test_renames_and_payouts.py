"""What was written of a company follows it through renames, splits and payouts, and a doubt decides nothing."""

from datetime import date, timedelta

import pytest
from support import account, facts_of, git, score, write

from tool.book.reader import Book
from tool.calibration.excess import excess_returns
from tool.portfolio.prices import Prices

BOUGHT = (
    "date: 2025-01-02, type: deposit, amount: 100000",
    "date: 2025-01-06, type: buy, symbol: OLD, shares: 100, price: 100",
)
RENAME = "date: 2026-03-17, type: rename, symbol: OLD, to: NEW"
SPLIT = "date: 2026-03-17, type: split, symbol: OLD, ratio: 2"
SPINOFF = "date: 2026-03-17, type: spinoff, symbol: OLD, to: KID, ratio: 1, basis_share: 20%"
DISTRIBUTION = "date: 2026-03-17, type: dividend, kind: long_term_gain, symbol: OLD, amount: 2000"
STOP = "sector: Energy\ntriggers:\n  emergency: [OLD/close < $90]\n"


def closes(*steps, first="2025-01-02", last="2026-03-27"):
    """$100 on each weekday, and from each step's day its price."""
    days = (date.fromisoformat(first) + timedelta(n) for n in range(500))
    days = [str(day) for day in days if day.weekday() < 5 and str(day) <= last]
    prices = [[100, *(price for since, price in steps if since <= day)][-1] for day in days]
    return "date,close\n" + "".join(f"{day},{price}\n" for day, price in zip(days, prices, strict=True))


def commit(book, monkeypatch, day):
    for key in ("AUTHOR", "COMMITTER"):
        monkeypatch.setenv(f"GIT_{key}_DATE", f"{day}T12:00:00-04:00")
    git(book, "add", "-A")
    git(book, "commit", "-m", "Edit")


@pytest.fixture
def then(book, monkeypatch):
    """A book of 15 March with a stop and a forecast. `then` moves it to the 29th, with these rows and prices."""
    write(
        book,
        {
            "holdings/accounts/main.yaml": account(*BOUGHT),
            "holdings/prices/OLD.csv": closes(last="2026-03-13"),
            "holdings/prices/SPY.csv": closes(),
            "holdings/symbols/OLD.yaml": STOP,
            "theses/t.yaml": "title: T\ncreated: 2026-03-01\nsymbols: [OLD]\n",
            "theses/t/H1.yaml": "claim: It holds\ncreated: 2026-03-10\ndue: 2026-03-27\ntest: OLD/close > $95\n",
        },
    )
    commit(book, monkeypatch, "2026-03-10")

    def move(*rows, **prices):
        monkeypatch.setenv("TOOL_NOW", "2026-03-29")
        write(book, {f"holdings/prices/{symbol}.csv": text for symbol, text in prices.items()})
        write(book, {"holdings/accounts/main.yaml": account(*BOUGHT, *rows, complete_through="2026-03-29")})

    return move


def gathered(tool):
    tool("review gather --offline").ok()
    return facts_of(tool.folder)


def review(tool, symbol, points, why="A reason."):
    run = tool.folder / "reviews" / tool("review gather --offline").data["run"]
    score(run, symbol, *[points] * 4, why=why)
    tool("review finalize").ok()
    return (run / "report.md").read_text()


def forecast(tool):
    return tool("thesis status t").data["hypotheses"][0]


def test_the_profile_the_thesis_and_the_test_follow_a_rename(tool, then):
    then(RENAME, NEW=closes(("2026-03-23", 75), first="2026-03-17"))
    watched = [(each["symbol"], each["sector"], each["theses"]) for each in tool("watchlist").data]
    assert watched == [("NEW", "Energy", ["t"])]
    assert [each["symbols"] for each in tool("thesis list --symbol NEW").data] == [["NEW"]]
    assert gathered(tool)["NEW/emergency_1"]["text"] == "fired: NEW/close < $90, at $75.00"
    assert forecast(tool)["result"] == "failed"
    assert forecast(tool)["detail"].endswith("$75.00 on 2026-03-27; cite it as NEW/close@2026-03-27")


def test_a_new_profile_keeps_the_stop_that_it_does_not_mention(book, tool, then):
    then(RENAME, NEW=closes(("2026-03-23", 75), first="2026-03-17"))
    write(book, {"holdings/symbols/NEW.yaml": "sector: Utilities\ntriggers:\n  entry: [NEW/close > $200]\n"})
    assert tool("watchlist").data[0]["sector"] == "Utilities"
    facts = gathered(tool)
    assert [facts[f"NEW/{kind}_1"]["text"].split(":")[0] for kind in ("emergency", "entry")] == [
        "fired",
        "not fired",
    ]


def test_a_ticker_that_another_company_takes_inherits_nothing(tool, then):
    taken = "date: 2026-03-24, type: buy, symbol: OLD, shares: 10, price: 80"
    other = closes(last="2026-03-16") + closes(("2026-03-23", 80), first="2026-03-23").removeprefix(
        "date,close\n"
    )
    then(RENAME, taken, NEW=closes(first="2026-03-17"), OLD=other)
    assert {each["symbol"]: each["theses"] for each in tool("watchlist").data} == {"NEW": ["t"], "OLD": []}
    facts = gathered(tool)
    assert "OLD/emergency_1" not in facts
    assert facts["NEW/emergency_1"]["text"] == "not fired: NEW/close < $90, at $100.00"
    assert forecast(tool)["result"] == "met"


def test_moving_the_profile_does_not_arm_a_level_from_before_a_split(book, tool, then, monkeypatch):
    then(SPLIT, RENAME, NEW=closes(("2026-03-17", 50), first="2026-03-17"))
    commit(book, monkeypatch, "2026-03-20")
    (book / "holdings/symbols/OLD.yaml").unlink()
    write(book, {"holdings/symbols/NEW.yaml": STOP.replace("OLD", "NEW")})
    assert (
        "NEW split on 2026-03-17, after this level was written"
        in gathered(tool)["NEW/emergency_1"]["missing"]
    )


@pytest.mark.parametrize(("row", "price"), [(SPLIT, 50), (SPINOFF, 80), (DISTRIBUTION, 80)])
def test_what_only_the_account_lists_fails_no_forecast_and_fires_no_stop(tool, then, row, price):
    then(row, OLD=closes(("2026-03-17", price)))
    assert forecast(tool)["result"] == "met"
    assert "OLD/close was $100.00 on 2026-03-27" in forecast(tool)["detail"]
    assert gathered(tool)["OLD/emergency_1"]["missing"].endswith("give the profile a new figure")


def test_a_stop_fires_after_a_payout_if_the_price_fell_past_it_as_well(tool, then):
    then(DISTRIBUTION, OLD=closes(("2026-03-17", 80), ("2026-03-26", 68)))
    assert gathered(tool)["OLD/emergency_1"]["text"] == "fired: OLD/close < $90, at $68.00"


def test_a_leap_that_nothing_explains_decides_nothing_until_it_is_vouched_for(book, tool, then):
    halved = closes(("2026-03-17", 50))
    then(OLD=halved)
    assert (forecast(tool)["result"], forecast(tool)["needs_ending"]) == ("unknown", False)
    assert forecast(tool)["detail"].count("list the split in the account") == 1
    assert gathered(tool)["OLD/emergency_1"]["missing"].count("list the split in the account") == 1
    vouched = halved.replace("\n", ",\n").replace("close,", "close,split").replace("03-17,50,", "03-17,50,1")
    write(book, {"holdings/prices/OLD.csv": vouched})
    assert forecast(tool)["result"] == "failed"
    assert gathered(tool)["OLD/emergency_1"]["text"].startswith("fired")


def test_a_refusal_stands_after_a_rename(tool, then):
    review(tool, "OLD", 1)
    tool("decide OLD refuse --why 'The plant reopens'").ok()
    then(RENAME, NEW=closes(first="2026-03-17"))
    assert "The plant reopens" in review(tool, "NEW", 1)


def test_a_sale_under_the_new_ticker_matches_the_verdict_on_the_old(tool, then):
    review(tool, "OLD", 1)
    tool("decide OLD follow").ok()
    then(RENAME, "date: 2026-03-19, type: sell, symbol: NEW, shares: 100, price: 100")
    record = tool("verdicts").data
    assert ([each["outcome"] for each in record["verdicts"]], record["trades"]) == (["traded"], [])


def test_calibration_follows_a_call_through_a_rename_and_a_split(book, then):
    then(SPLIT, RENAME, OLD=closes(last="2026-03-16"), NEW=closes(("2026-03-17", 55), first="2026-03-17"))
    start = date(2026, 3, 16)
    returns = excess_returns(Prices(Book(book), date(2026, 3, 29)), ["OLD"], [start])
    assert returns[start, 1] == {"OLD": pytest.approx(0.10)}


def what_changed(report):
    return report.partition("## What changed")[2].partition("\n#")[0]


def test_a_rename_is_no_change_of_holdings_and_hides_no_change_of_action(tool, then):
    review(tool, "OLD", 6)
    then(RENAME, NEW=closes(first="2026-03-17"))
    told = what_changed(review(tool, "NEW", 1))
    assert "**NEW**: hold → exit" in told
    assert "held" not in told


def test_a_split_that_only_the_account_lists_is_not_reported_as_a_fall(tool, then):
    review(tool, "OLD", 6)
    then(SPLIT, OLD=closes(("2026-03-17", 50)))
    told = what_changed(review(tool, "OLD", 1, "See the close [OLD/close]."))
    assert "**OLD**: hold → exit" in told
    assert "$50.00" not in told
