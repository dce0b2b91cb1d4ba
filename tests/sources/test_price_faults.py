"""Gather and `prices repair` against a Yahoo whose data is wrong in the ways that have been reported."""

import hashlib
import re
from datetime import date
from decimal import Decimal

import pytest
from support import account, git, watch, write
from support.loopback import status
from support.yahoo_server import NO_DATA_IN_WINDOW, NOT_FOUND, Listing, stamp, weekdays

from tool.core import calendar

FILE = "holdings/prices/AAA.csv"
SPLIT = "2026-03-11"
GATHER = "review gather --depth light"


def sessions(last="2026-03-13", first="2025-02-03"):
    return [day for day in weekdays(first, last) if calendar.is_trading_day(date.fromisoformat(day))]


def gaps(gathered):
    of_prices = (each for each in gathered.data["gaps"] if each["subject"].startswith("prices"))
    return "\n".join("{subject}: {text}; {remedy}".format(**each) for each in of_prices)


def column(book, name="close"):
    header, *rows = (line.split(",") for line in (book / FILE).read_text().split())
    return {row[0]: float(cell) for row in rows if (cell := row[header.index(name)])}


def is_true(book, listing):
    return column(book).items() <= listing.closes.items()


def is_whole(book, listing):
    return is_true(book, listing) and set(sessions(max(listing.closes), "2025-03-03")) <= column(book).keys()


@pytest.fixture
def aaa(book, yahoo):
    """Flat at $100."""
    watch(book, "AAA")
    yahoo.otherwise = Listing({day: 500 + count % 3 for count, day in enumerate(sessions("2026-06-30"))})
    yahoo.replies["AAA"] = Listing(dict.fromkeys(sessions(), 100.0))
    return yahoo.replies["AAA"]


@pytest.fixture
def split(aaa):
    """Two for one, and not applied."""
    aaa.closes |= dict.fromkeys(sessions(first=SPLIT), 50.0)
    aaa.splits, aaa.unadjusted = {SPLIT: (2, 1)}, sessions()
    return aaa


@pytest.fixture
def add_tiingo(aaa, serve, monkeypatch, tmp_path):
    def add():
        monkeypatch.setenv("TOOL_TIINGO_KEY", "key")
        monkeypatch.setenv("TOOL_STATE", str(tmp_path / "state"))
        server = serve("TIINGO")
        server.replies["/tiingo/daily/AAA/prices"] = aaa.at_tiingo
        return server

    return add


@pytest.fixture
def go_to(aaa, monkeypatch):
    def go(moment):
        monkeypatch.setenv("TOOL_NOW", moment)
        aaa.closes = dict.fromkeys(sessions(moment[:10]), aaa.closes[max(aaa.closes)]) | aaa.closes

    return go


@pytest.mark.parametrize(
    "unadjusted", [sessions(), sessions("2025-11-03")], ids=["every day", "earlier days"]
)
def test_closes_that_do_not_fit_a_split_wait_until_yahoo_mends_them(book, tool, split, go_to, unadjusted):
    split.unadjusted = unadjusted
    said = gaps(tool(GATHER))
    assert is_true(book, split) and not is_whole(book, split)
    assert "AAA" in said and f"2:1 split on {SPLIT}" in said and "TOOL_TIINGO_KEY" in said
    assert (tool.fact("AAA/close"), tool.fact("AAA/return_1y")) == (50, None)
    go_to("2026-05-03")
    tool(GATHER).ok()
    go_to("2026-05-10")
    split.unadjusted = ()
    assert "AAA" not in gaps(tool(GATHER))
    assert is_whole(book, split) and column(book, "split") == {SPLIT: 2}


def test_tiingo_gives_the_closes_that_do_not_fit(book, tool, split, add_tiingo):
    add_tiingo()
    split.dividends = {"2025-12-01": 1.0}
    assert "AAA" not in gaps(tool(GATHER))
    assert is_whole(book, split) and tool.fact("AAA/return_1y") == 0
    assert (column(book, "split"), column(book, "dividend")) == ({SPLIT: 2}, {"2025-12-01": 1})


def test_an_unapplied_split_does_not_block_a_file_that_was_right(book, tool, aaa, go_to):
    tool(GATHER).ok()
    go_to("2026-03-22")
    aaa.closes |= dict.fromkeys(sessions("2026-03-20", "2026-03-18"), 25.0)
    aaa.splits, aaa.unadjusted = {"2026-03-18": (4, 1)}, list(aaa.closes)
    tool(GATHER).ok()
    assert is_true(book, aaa) and (tool.fact("AAA/close"), tool.fact("AAA/return_1m")) == (25, 0)


@pytest.mark.parametrize("is_applied", [True, False])
def test_a_split_listed_before_its_first_trade_is_checked_against_the_quote(book, tool, aaa, is_applied):
    aaa.splits, aaa.unadjusted = {"2026-03-16": (2, 1)}, () if is_applied else sessions()
    tool(GATHER).ok()
    assert tool.fact("AAA/close") == (100 if is_applied else None)


def test_a_null_last_close_is_taken_from_the_quote(book, tool, aaa):
    aaa.closes["2026-03-13"], aaa.is_midnight = 101.5, True
    assert tool(GATHER).data["notices"] == []
    assert is_whole(book, aaa)


def test_a_quote_stamped_in_the_morning_is_not_that_days_close(book, tool, aaa):
    aaa.is_midnight, aaa.meta = True, {"regularMarketTime": stamp("2026-03-13", 8)}
    assert "TOOL_TIINGO_KEY" in gaps(tool(GATHER))
    assert max(column(book)) == "2026-03-12"


@pytest.mark.parametrize(
    "sent",
    [{"2026-01-14": 1.0}, {"2026-03-13": 10_000.0}, {"2026-01-14": None}, {"2026-03-13": None}],
    ids=["tick", "last tick", "hole", "no last close"],
)
def test_a_bad_or_missing_close_is_not_stored_and_goes_to_tiingo(book, tool, aaa, add_tiingo, sent):
    aaa.sent, aaa.meta = sent, {"regularMarketTime": None}
    reply = tool(GATHER)
    assert is_true(book, aaa) and sent.keys().isdisjoint(column(book))
    assert "TOOL_TIINGO_KEY" in gaps(reply)
    assert min(sent) in gaps(reply) or "no later close" in str(reply.data["notices"])
    add_tiingo()
    assert "AAA" not in gaps(tool(GATHER))
    assert is_whole(book, aaa)


def test_the_gap_also_says_why_tiingo_did_not_help(tool, aaa, add_tiingo):
    aaa.dropped = ["2026-01-14"]
    add_tiingo().replies["/tiingo/daily/AAA/prices"] = status(403)
    assert "no close was given for 2026-01-14, and Tiingo did not accept" in gaps(tool(GATHER))


def test_tiingos_prices_are_checked_too(book, tool, aaa, yahoo, add_tiingo):
    add_tiingo()
    yahoo.replies["AAA"], aaa.closes["2026-01-14"] = status(403), 1000.0
    assert "Tiingo has a close of 1000.00 on 2026-01-14" in gaps(tool(GATHER))
    assert set(column(book).values()) == {100}


@pytest.mark.parametrize("witness", ["volume", "the next close", "Tiingo", "the investor"])
def test_a_real_crash_is_stored_once_something_bears_it_out(book, tool, aaa, add_tiingo, go_to, witness):
    aaa.closes["2026-03-13"] = 30.0
    if witness == "volume":
        aaa.volumes = {"2026-03-13": 200_000}
    elif witness == "Tiingo":
        add_tiingo()
    else:
        assert "`tool prices repair AAA --accept`" in gaps(tool(GATHER))
        go_to("2026-03-16") if witness == "the next close" else tool("prices repair AAA --accept").ok()
    assert "AAA" not in gaps(tool(GATHER))
    assert is_whole(book, aaa)


def test_a_day_that_comes_back_is_filled_and_its_events_count_once(book, tool, split, go_to):
    split.unadjusted, split.dropped, split.dividends = (), [SPLIT, "2026-01-14"], {"2026-01-14": 1.0}
    tool(GATHER).ok()
    assert (column(book, "split"), column(book, "dividend")) == ({"2026-03-12": 2}, {"2026-01-15": 1})
    for moment, split.dropped in (("2026-03-16", ["2026-01-14"]), ("2026-03-17", [SPLIT])):
        go_to(moment)
        tool(GATHER).ok()
    assert is_whole(book, split)
    assert (column(book, "split"), column(book, "dividend")) == ({SPLIT: 2}, {"2026-01-14": 1})


def test_a_day_with_no_trade_is_given_up_after_a_month(tool, aaa, yahoo, go_to):
    aaa.dropped = ["2026-01-14"]
    said = []
    for moment in ("2026-03-15", "2026-03-22", "2026-04-19", "2026-04-26"):
        go_to(moment)
        said.append("2026-01-14" in gaps(tool(GATHER)))
    asked = [int(each["period1"]) < stamp("2026-01-14") for each in yahoo.asked_for("AAA")]
    assert (asked, said) == ([True, True, True, False], [True, True, False, False])


@pytest.mark.parametrize("later", ["2026-03-13T21:00", "2026-03-17"])
def test_a_close_fetched_at_the_bell_is_corrected(book, tool, aaa, go_to, later):
    go_to("2026-03-13T16:00:20")
    aaa.sent = {"2026-03-13": 100.8}
    tool(GATHER).ok()
    assert column(book)["2026-03-13"] == 100.8
    aaa.sent = {}
    go_to(later)
    assert tool(GATHER).data["notices"] == []
    assert is_whole(book, aaa)


def test_an_older_close_that_differs_names_the_repair_and_blocks_nothing(book, tool, aaa, go_to):
    tool(GATHER).ok()
    aaa.closes["2026-03-10"] = 103.0
    go_to("2026-03-17")
    assert "`tool prices repair AAA`" in gaps(tool(GATHER))
    assert (column(book)["2026-03-10"], max(column(book))) == (100, "2026-03-17")
    assert tool("prices repair").data["changes"] == [
        {"symbol": "AAA", "date": "2026-03-10", "figure": "close", "was": 100, "now": 103}
    ]


def test_a_funds_capital_gain_is_already_in_its_dividend(book, tool, aaa):
    aaa.dividends, aaa.meta = {"2025-12-17": 7.857}, {"gains": {"2025-12-17": 6.42}}
    tool(GATHER).ok()
    assert tool.fact("AAA/dividend_yield") == Decimal("0.07857")


@pytest.mark.parametrize(
    ("reply", "close"),
    [(status(404, NOT_FOUND), None), (status(404, b"<html>"), 100), (status(400, NO_DATA_IN_WINDOW), 100)],
)
def test_only_an_error_that_says_so_is_an_unknown_ticker(tool, yahoo, add_tiingo, reply, close):
    add_tiingo()
    yahoo.replies["AAA"] = reply
    assert ("spelling" in tool(GATHER).out, tool.fact("AAA/close")) == (close is None, close)


@pytest.fixture
def spoilt(book, tool, split):
    """A final review, on a file as 0.1.0 wrote it: every close before the split is doubled."""
    rows = ("type: deposit, amount: 1000", "type: buy, symbol: AAA, shares: 1, price: 50")
    write(book, {"holdings/accounts/a.yaml": account(*(f"date: 2026-03-12, {row}" for row in rows))})
    split.unadjusted = ()
    tool(GATHER).ok()
    right, listing = (book / FILE).read_text(), book / "holdings/securities.yaml"
    wrong = right.replace("100.00", "200.00")
    marks = (hashlib.sha256(text.encode()).hexdigest()[:16] for text in (right, wrong))
    write(book, {FILE: wrong, listing: re.sub(f"'?{next(marks)}'?", f"'{next(marks)}'", listing.read_text())})
    assert "`tool prices repair AAA`" in gaps(tool("review gather"))
    tool("review finalize --allow-unscored").ok()
    return split


def test_repair_replaces_what_was_wrong_and_leaves_the_record_sound(book, tool, spoilt):
    head = git(book, "rev-parse", "HEAD")
    assert tool("prices repair AAA --dry-run").data["changes"][0]["was"] == 200
    assert (git(book, "rev-parse", "HEAD"), git(book, "status", "--porcelain")) == (head, "")
    shown = tool("prices repair AAA --format text").ok().out
    assert re.search(r"AAA +2025-\d\d-\d\d +close +200.00 +100.00", shown)
    assert is_whole(book, spoilt) and git(book, "status", "--porcelain") == ""
    assert git(book, "log", "-1", "--format=%s").strip() == "Repair the prices of AAA"
    tool("validate --all").ok()
    tool("audit verify").ok()
    assert tool("prices repair AAA").data["files"][0]["outcome"] == "unchanged"
    assert "AAA" not in gaps(tool(GATHER))
    assert tool("fact show AAA/return_1y").data["value"] == 0


@pytest.mark.parametrize("has_tiingo", [False, True])
def test_while_yahoo_is_still_wrong_repair_uses_tiingo_or_removes_the_rows(
    book, tool, spoilt, add_tiingo, has_tiingo
):
    spoilt.unadjusted = sessions()
    if has_tiingo:
        add_tiingo()
    tool("prices repair AAA").ok()
    assert (is_true(book, spoilt), is_whole(book, spoilt), column(book, "split")) == (
        True,
        has_tiingo,
        {SPLIT: 2},
    )


@pytest.mark.parametrize(
    ("reply", "words"),
    [(status(403), "HTTP 403"), (Listing(dict.fromkeys(sessions(), 7.0)), "another company")],
)
def test_a_repair_that_cannot_be_trusted_changes_nothing(book, tool, aaa, yahoo, reply, words):
    tool(GATHER).ok()
    yahoo.replies["AAA"] = reply
    answer = tool("prices repair AAA")
    (found,) = answer.json["data"]["files"]
    assert answer.code == 1
    assert (found["outcome"], words in found["notes"][0], is_whole(book, aaa)) == ("failed", True, True)


def test_typed_rows_are_replaced_only_when_asked_and_stay_in_git(book, tool, aaa):
    typed = "date,close\n2026-03-09,40\n2026-03-10,40\n"
    write(book, {FILE: typed})
    (found,) = tool("prices repair").data["files"]
    assert (found["outcome"], "--typed" in found["notes"][0], (book / FILE).read_text()) == (
        "skipped",
        True,
        typed,
    )
    tool("prices repair --typed").refused("usage", 2)
    assert "did you mean 'AAA'" in tool("prices repair AAAA").refused("unknown_symbol")
    assert "rows of your own" in tool("prices repair AAA --typed").ok().out
    assert is_true(book, aaa) and git(book, "show", f"HEAD~:{FILE}").split() == typed.split()


def test_an_edit_is_remembered_after_a_gather_has_added_to_the_file(book, tool, aaa, go_to):
    tool(GATHER).ok()
    write(book, {FILE: re.sub("2025-06-02,.*", "2025-06-02,,,,101,,,", (book / FILE).read_text())})
    go_to("2026-03-17")
    tool(GATHER).ok()
    tool("prices repair").ok()
    assert (column(book)["2025-06-02"], max(column(book))) == (101, "2026-03-17")


def store(book, text, *, as_released=False):
    """As if gather had written the file. An entry of 0.1.0 has no `typed`."""
    listing = book / "holdings/securities.yaml"
    old, new = (hashlib.sha256(each.encode()).hexdigest()[:16] for each in ((book / FILE).read_text(), text))
    entries = re.sub(f"'?{old}'?", f"'{new}'", listing.read_text())
    assert "typed: false" in entries
    write(book, {FILE: text, listing: re.sub(r",?\s+typed: false", "", entries) if as_released else entries})


@pytest.mark.parametrize(
    ("pattern", "row", "outcome"),
    [
        ("split\n", "split\n2020-01-02,99,99,99,99,,,\n", "skipped"),
        ("2025-06-02,.*", "2025-06-02,,,,101,,,", "skipped"),
        ("2025-06-02,.*", "2025-06-02,103,103,103,103,4000,,", "repaired"),
    ],
    ids=["older than asked for", "no open", "fetched"],
)
def test_rows_typed_under_the_first_release_are_kept(book, tool, aaa, go_to, pattern, row, outcome):
    tool(GATHER).ok()
    store(book, re.sub(pattern, row, (book / FILE).read_text()), as_released=True)
    assert tool("prices repair --dry-run").data["files"][0]["outcome"] == outcome
    go_to("2026-03-17")
    tool(GATHER).ok()
    assert tool("prices repair").data["files"][0]["outcome"] == outcome
    assert (row in (book / FILE).read_text()) == (outcome == "skipped")


def test_removing_a_bad_tick_keeps_its_dividend(book, tool, aaa):
    aaa.dividends = {"2026-01-14": 1.0}
    tool(GATHER).ok()
    store(book, re.sub("2026-01-14,.*", "2026-01-14,5,5,5,5,4000,1,", (book / FILE).read_text()))
    aaa.sent = {"2026-01-14": 5.0}
    tool("prices repair AAA").ok()
    assert is_true(book, aaa) and column(book, "dividend") == {"2026-01-15": 1}


def test_repair_asks_tiingo_anew(book, tool, aaa, yahoo, add_tiingo):
    add_tiingo()
    yahoo.replies["AAA"] = status(403)
    tool(GATHER).ok()
    for close in (103.0, 104.0):
        aaa.closes["2026-03-10"] = close
        tool("prices repair AAA").ok()
        assert column(book)["2026-03-10"] == close


@pytest.mark.parametrize(
    "sent",
    [
        dict.fromkeys(sessions("2026-01-16", "2026-01-12"), 1000.0),
        dict.fromkeys(sessions(first="2026-03-02"), 50.0),
        {"2026-03-13": 160.0},
    ],
    ids=["a week at ten times", "halved", "last close up 60%"],
)
def test_a_leap_on_flat_volume_is_a_gap_until_it_is_accepted(book, tool, aaa, go_to, sent):
    aaa.closes |= sent
    found = [each for each in tool(GATHER).data["gaps"] if each["subject"].startswith("prices")]
    assert sent.keys().isdisjoint(column(book)) and min(sent) in found[0]["text"]
    assert [(each["symbols"], bool(each["remedy"])) for each in found] == [(["AAA"], True)] * 2
    tool("prices repair AAA --accept").ok()
    go_to("2026-03-17")
    assert "AAA" not in gaps(tool(GATHER))
    assert is_whole(book, aaa)
