"""Logins and sync. Replies are made up, except where a test reads the samples in ../shared."""

import json
import re
import subprocess
import sys
from decimal import Decimal
from urllib.parse import parse_qsl, urlsplit

import keyring
import keyring.backends.fail
import keyring.backends.null
import pytest
import yaml
from support import INSTALLED, PROJECT, Tool, account, git, needs_shared, snapshot, spots, write
from support.csv_exports import sample_text
from support.loopback import FAILURES, recorded, status
from support.networks import refusing_for
from support.online_brokers import (
    ETRADE_ACCOUNT,
    KEY,
    NUMBER,
    OTHER_NUMBER,
    SCHWAB_ACCOUNT,
    SECRET,
    Etrade,
    FileKeyring,
    Schwab,
    as_json,
    etrade_row,
    log_in,
    oauth1_signature,
    schwab_position,
    schwab_row,
    schwab_trade,
)

from tool.book.writes import exclusive
from tool.brokers.online.etrade_session import EtradeSession
from tool.brokers.online.logins import login_states
from tool.brokers.online.schwab_session import SchwabSession
from tool.brokers.online.sync import sync_linked

LINK = {"schwab": "sync schwab --account main --kind taxable", "etrade": "sync etrade --account main"}
HISTORY = {"schwab": f"{SCHWAB_ACCOUNT}/transactions", "etrade": f"{ETRADE_ACCOUNT}/transactions"}
both = pytest.mark.parametrize("broker", LINK)


@pytest.fixture(autouse=True)
def keys(monkeypatch, tmp_path_factory):
    monkeypatch.setenv("TEST_KEYRING", str(tmp_path_factory.mktemp("keyring")))
    monkeypatch.setenv("TOOL_NOW", "2026-03-10T21:00")
    for service in ("ETRADE", "SCHWAB"):
        monkeypatch.setenv(f"TOOL_{service}_KEY", KEY)
        monkeypatch.setenv(f"TOOL_{service}_SECRET", SECRET)
    keyring.set_keyring(FileKeyring())
    yield
    keyring.set_keyring(keyring.backends.fail.Keyring())


@pytest.fixture
def schwab(serve, tool):
    """$5,000 paid in, two identical purchases of 10 ACME at $100, a $7.50 dividend, and 5 sold at $120."""
    fake = Schwab(serve("SCHWAB"))
    fake.rows = [
        schwab_row("2026-02-02", "ELECTRONIC_FUND", 5000, f"Tfr BANK {NUMBER}"),
        schwab_trade("2026-02-03", "ACME", 10, 100),
        schwab_trade("2026-02-03", "ACME", 10, 100),
        schwab_row("2026-02-20", "DIVIDEND_OR_INTEREST", 7.5, "Ordinary Dividend~ACME"),
        schwab_trade("2026-03-02", "ACME", -5, 120, fee=0.02),
    ]
    fake.positions, fake.cash = [schwab_position("ACME", 15, 100)], 3607.48
    log_in(tool, "schwab").ok()
    return fake


@pytest.fixture
def etrade(serve, tool):
    """The same history."""
    fake = Etrade(serve("ETRADE"))
    fake.rows = [
        etrade_row("2026-02-02", "Transfer", 5000, description=f"ACH DEPOSIT FROM {NUMBER}"),
        etrade_row("2026-02-03", "Bought", -1000, "ACME", 10, 100),
        etrade_row("2026-02-03", "Bought", -1000, "ACME", 10, 100),
        etrade_row("2026-02-20", "Dividend", 7.5, "ACME"),
        etrade_row("2026-03-02", "Sold", 599.98, "ACME", -5, 120),
    ]
    fake.cash = 3607.48
    fake.hold("ACME", 15, 1500)
    log_in(tool, "etrade").ok()
    return fake


@pytest.fixture
def fake(request, broker):
    return request.getfixturevalue(broker)


ROWS = [
    "2026-02-02 deposit 5000",
    "2026-02-03 buy ACME 10 -1000",
    "2026-02-03 buy ACME 10 -1000",
    "2026-02-20 dividend ACME 7.5",
    "2026-03-02 sell ACME 5 599.98",
]
EXPORTS = {
    "schwab": """
        Date,Action,Symbol,Description,Quantity,Price,Fees & Comm,Amount
        03/02/2026,Sell,ACME,ACME CORP,5,$120.00,$0.02,$599.98
        02/20/2026,Qualified Dividend,ACME,ACME CORP,,,,$7.50
        02/03/2026,Buy,ACME,ACME CORP,10,$100.00,,"-$1,000.00"
        02/03/2026,Buy,ACME,ACME CORP,10,$100.00,,"-$1,000.00"
        02/02/2026,MoneyLink Transfer,,Tfr BANK,,,,"$5,000.00"
    """,
    "etrade": """
        For Account:,#####4926
        TransactionDate,TransactionType,SecurityType,Symbol,Quantity,Amount,Price,Commission,Description
        03/02/26,Sold,EQ,ACME,-5,599.98,120,0,ACME CORP
        02/20/26,Dividend,EQ,ACME,0,7.5,0,0,ACME CORP
        02/03/26,Bought,EQ,ACME,10,-1000,100,0,ACME CORP
        02/03/26,Bought,EQ,ACME,10,-1000,100,0,ACME CORP
        02/02/26,Transfer,, ,0,5000,0,0,ACH DEPOSIT
    """,
}


def saved(book, name="main"):
    return yaml.load((book / f"holdings/accounts/{name}.yaml").read_text(), yaml.BaseLoader)


def rows(book):
    keys = ("date", "type", "symbol", "shares", "amount", "basis", "acquired")
    return [" ".join(row[key] for key in keys if key in row) for row in saved(book).get("transactions", [])]


def outcome(reply, code=0):
    assert reply.code == code, reply.out
    (only,) = reply.json["data"]["accounts"]
    return only


def commands(reply):
    return [action["command"] for action in reply.json["next_actions"]]


def import_export(tool, text, name="main"):
    write(tool.folder.parent, {"Individual_XXX926_Transactions_1.csv": text})
    return tool(f"import ../Individual_XXX926_Transactions_1.csv --account {name} --kind taxable")


def test_the_signature_check_gives_the_one_in_the_oauth_specification():
    # OAuth Core 1.0, appendix A.5.
    parameters = {
        **{"oauth_consumer_key": "dpf43f3p2l4k3l03", "oauth_token": "nnch734d00sl2jdk"},
        **{"oauth_signature_method": "HMAC-SHA1", "oauth_timestamp": "1191242096"},
        **{
            "oauth_nonce": "kllo9940pd9333jh",
            "oauth_version": "1.0",
            "file": "vacation.jpg",
            "size": "original",
        },
    }
    url = "http://photos.example.net/photos"
    assert (
        oauth1_signature(url, parameters, "kd94hf93k423kf44", "pfkkdhi9sl3r4s00")
        == "tR3+Ty81lMeYAr/Fid0kMTYa/WM="
    )


def test_the_installed_command_logs_in_with_a_piped_address_and_syncs(schwab, tool, book, monkeypatch):
    assert tool("auth logout schwab").data == {"broker": "schwab", "deleted": True}
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "support.online_brokers.FileKeyring")
    monkeypatch.setenv("PYTHONPATH", f"{PROJECT}:{PROJECT / 'tests'}")
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([INSTALLED, "auth", "login", "schwab"], cwd=book, text=True, **pipes) as process:
        address = next(line for line in process.stderr if line.startswith(schwab.server.url))
        query = dict(parse_qsl(urlsplit(address.strip()).query))
        out, err = process.communicate(f"{query['redirect_uri']}/?code=CODE1&state={query['state']}\n", 60)
    assert (query["client_id"], json.loads(out)["data"][0]["state"]) == (KEY, "active"), err
    done = Tool(book, installed=True)(LINK["schwab"])
    assert (outcome(done)["added"], done.err) == (5, "")


@pytest.mark.parametrize(
    "answer", ["https://127.0.0.1:8182/?code=CODE1&state=another", "https://127.0.0.1:8182/?code=CODE1", ""]
)
def test_an_address_that_answers_another_login_is_not_used(serve, tool, answer):
    server = Schwab(serve("SCHWAB")).server
    assert "tool auth login schwab" in log_in(tool, "schwab", answer).refused("logged_out")
    assert server.requests == []


@both
def test_a_wrong_code_leaves_the_login_as_it_was(fake, broker, tool):
    assert "the code is wrong" in log_in(tool, broker, "WRONG").refused("logged_out")
    assert outcome(tool(LINK[broker]))["added"] == 5


def test_status_says_when_each_login_ends_and_opens_no_connection(schwab, etrade, tool, monkeypatch):
    asked = len(schwab.server.requests + etrade.server.requests)
    assert [row["detail"] for row in tool("auth status").data] == [
        "The E*TRADE login ends 2026-03-11 at 00:00, New York time",
        "The Schwab login ends 2026-03-17 at 21:00, New York time",
    ]
    monkeypatch.setenv("TOOL_NOW", "2026-03-11T00:00")
    assert commands(tool("auth status")) == ["tool auth login etrade"]
    monkeypatch.delenv("TOOL_SCHWAB_SECRET")
    assert [each[:3] for each in login_states()] == [
        ("etrade", True, "expired"),
        ("schwab", False, "not_configured"),
    ]
    assert len(schwab.server.requests + etrade.server.requests) == asked


@pytest.mark.parametrize("backend", [keyring.backends.fail, keyring.backends.null])
def test_with_no_keyring_a_login_is_refused_and_kept_nowhere(schwab, tool, book, backend):
    keyring.set_keyring(backend.Keyring())
    before = snapshot(book)
    assert "PYTHON_KEYRING_BACKEND" in log_in(tool, "schwab").refused("no_keyring")
    assert snapshot(book) == before


def test_a_keyring_of_plain_files_is_not_fallen_back_on(monkeypatch):
    monkeypatch.delenv("PYTHON_KEYRING_BACKEND")
    monkeypatch.setattr(FileKeyring, "__module__", "keyrings.alt.file")
    assert [each.state for each in login_states()] == ["no_keyring", "no_keyring"]


def test_tokens_are_renewed_when_due_or_refused(schwab, etrade, tool, monkeypatch):
    tool(LINK["schwab"]).ok()
    assert schwab.issued == 1
    monkeypatch.setenv("TOOL_NOW", "2026-03-10T23:30")
    tool("sync").ok()
    tool("sync").ok()
    assert schwab.issued == 2
    tool("auth refresh").ok()
    assert (schwab.issued, len(etrade.server.asked_for("/oauth/renew_access_token"))) == (3, 1)
    schwab.issued, etrade.is_asleep = 7, True
    tool("sync etrade --account other").ok()
    assert [each["problem"] for each in tool("sync").data["accounts"]] == [None, None]


def test_one_ended_login_names_its_remedy_and_does_not_stop_the_other(
    schwab, etrade, tool, book, monkeypatch
):
    tool(LINK["schwab"]).ok()
    tool("sync etrade --account other").ok()
    monkeypatch.setenv("TOOL_NOW", "2026-03-12T21:00")
    schwab.rows.append(schwab_row("2026-03-12", "WIRE_IN", 100))
    schwab.cash = 3707.48
    with exclusive(book):
        assert [(each.account, each.added, each.problem) for each in sync_linked(book)] == [
            (
                "other",
                0,
                "The E*TRADE login ended 2026-03-11 at 00:00, New York time; run `tool auth login etrade`",
            ),
            ("main", 1, None),
        ]
    assert [saved(book, name)["complete_through"] for name in ("other", "main")] == [
        "2026-03-10",
        "2026-03-12",
    ]
    schwab.is_revoked = True
    reply = tool("sync")
    assert (reply.code, commands(reply)) == (1, ["tool auth login etrade", "tool auth login schwab"])


def test_a_gather_syncs_first_and_goes_on_when_the_login_has_ended(schwab, tool, book, monkeypatch):
    tool(LINK["schwab"]).ok()
    schwab.rows.append(schwab_row("2026-03-12", "WIRE_IN", 100))
    schwab.cash = 3707.48
    monkeypatch.setenv("TOOL_NOW", "2026-03-12T21:00")
    tool("review gather --offline").ok()
    assert tool.fact("portfolio/cash") == Decimal("3607.48")
    tool("review gather").ok()
    assert (tool.fact("portfolio/cash"), git(book, "status", "--porcelain")) == (Decimal("3707.48"), "")
    monkeypatch.setenv("TOOL_NOW", "2026-03-22T21:00")
    notices = {each["subject"]: each["text"] for each in tool("review gather").data["notices"]}
    assert ("run `tool auth login schwab`" in notices["main"], tool.fact("portfolio/cash")) == (
        True,
        Decimal("3707.48"),
    )


@both
def test_a_whole_history_needs_no_opening_and_is_added_once(fake, broker, tool, book):
    before = snapshot(book)
    assert len(tool(f"{LINK[broker]} --dry-run").data["rows"]) == 5
    assert snapshot(book) == before
    assert outcome(tool(LINK[broker]))["reconciled"]
    assert (rows(book), saved(book)["sync"], saved(book)["complete_through"]) == (ROWS, broker, "2026-03-10")
    before = snapshot(book)
    assert outcome(tool("sync"))["added"] == 0
    assert snapshot(book) == before
    assert tool("tax gains --year 2026").data["short_term"] == Decimal("99.98")


@both
@pytest.mark.parametrize("import_first", [True, False])
def test_an_export_and_a_sync_add_nothing_twice(fake, broker, tool, book, import_first):
    steps = [lambda: tool(LINK[broker]), lambda: import_export(tool, EXPORTS[broker])]
    for step in steps[::-1] if import_first else steps:
        step().ok()
    assert rows(book) == ROWS


@pytest.mark.parametrize("import_first", [True, False])
def test_nor_when_they_date_and_divide_events_differently(schwab, tool, book, monkeypatch, import_first):
    schwab.rows[3] = schwab_row("2026-02-23", "DIVIDEND_OR_INTEREST", 7.5, "ACME CORP")
    schwab.rows[1:3] = [schwab_trade("2026-02-03", "ACME", shares, 100) for shares in (3, 8, 9)]
    steps = [lambda: tool(LINK["schwab"]), lambda: import_export(tool, EXPORTS["schwab"])]
    for step in steps[::-1] if import_first else steps:
        step().ok()
    first = rows(book)
    assert len(first) == (5 if import_first else 6)
    # Until the days that are read again have moved past them all.
    for day in [*(f"03-{day}" for day in range(24, 32)), *(f"04-{day:02}" for day in range(1, 20))]:
        monkeypatch.setenv("TOOL_NOW", f"2026-{day}T21:00")
        log_in(tool, "schwab").ok()
        tool("sync").ok()
    assert rows(book) == first


def test_the_same_trade_again_is_a_new_one(schwab, tool, book, monkeypatch):
    monkeypatch.setenv("TOOL_NOW", "2026-03-11T12:00")
    for count, day in enumerate(("2026-03-10", "2026-03-11", "2026-03-11"), 1):
        schwab.rows.append(schwab_trade(day, "ACME", 1, 100))
        schwab.positions, schwab.cash = [schwab_position("ACME", 15 + count, 100)], 3607.48 - 100 * count
        tool(LINK["schwab"]).ok()
    assert rows(book)[5:] == ["2026-03-10 buy ACME 1 -100", *["2026-03-11 buy ACME 1 -100"] * 2]
    assert saved(book)["complete_through"] == "2026-03-10"


def test_a_short_history_starts_from_the_lots(etrade, tool, book):
    etrade.hold("BOLT", 30, 700, ("2019-05-06", 10, 200), ("2021-07-08", 20, 500))
    etrade.hold("COG", 8, 80, ("2020-01-02", 5, 50))
    etrade.hold("ACME", 2, 300, type="OPTN")
    assert outcome(tool(LINK["etrade"]))["opened"] == "2026-03-10"
    assert rows(book)[5:] == [
        "2026-03-10 opening 3607.48",
        "2026-03-10 opening ACME 15 1500",
        "2026-03-10 opening BOLT 10 200 2019-05-06",
        "2026-03-10 opening BOLT 20 500 2021-07-08",
        "2026-03-10 opening COG 8 80",
        "2026-03-10 other_asset 0",
    ]
    assert outcome(tool("sync"))["added"] == 0


def test_an_opening_at_noon_does_not_swallow_the_afternoon(schwab, tool, book, monkeypatch):
    monkeypatch.setenv("TOOL_NOW", "2026-03-11T12:00")
    schwab.rows = [schwab_trade("2026-03-11", "BOLT", 10, 30), schwab_trade("2026-03-11", "COG", -4, 25)]
    schwab.positions, schwab.cash = [schwab_position("BOLT", 50, 22), schwab_position("COG", 6, 10)], 800
    tool(LINK["schwab"]).ok()
    assert rows(book)[:3] == [
        "2026-03-10 opening 1000",
        "2026-03-10 opening BOLT 40 800",
        "2026-03-10 opening COG 10",
    ]
    monkeypatch.setenv("TOOL_NOW", "2026-03-11T21:00")
    schwab.rows.append(schwab_trade("2026-03-11T19:00:00", "BOLT", -50, 31))
    schwab.positions, schwab.cash = schwab.positions[1:], 2350
    assert outcome(tool("sync"))["complete_through"] == "2026-03-11"
    assert tool("cash").data["total"] == 2350


def test_a_difference_is_reported_holds_completeness_and_leaves_the_book_valid(
    schwab, tool, book, monkeypatch
):
    tool(LINK["schwab"]).ok()
    monkeypatch.setenv("TOOL_NOW", "2026-03-12T21:00")
    schwab.positions, schwab.cash = [schwab_position("ACME", 30, 50)], 3600
    reply = tool("sync")
    assert outcome(reply, 1)["problem"].startswith(
        "Schwab shows 30 ACME where the ledger has 15, $3,600.00 of cash where the ledger has $3,607.48;"
    )
    assert saved(book)["complete_through"] == "2026-03-10"
    assert [spot for spot in spots(book) if "balance" in spot] == []
    assert outcome(tool(commands(reply)[0].removeprefix("tool ")))["complete_through"] == "2026-03-12"
    assert outcome(tool("sync"))["reconciled"]


def test_a_sale_of_shares_that_the_ledger_lacks_writes_nothing(schwab, tool, book):
    write(book, {"holdings/accounts/main.yaml": account("date: 2020-01-02, type: deposit, amount: 5")})
    schwab.rows.append(schwab_trade("2026-03-03", "BOLT", -5, 10))
    before = snapshot(book)
    assert "tool sync schwab --account main --opening" in tool(LINK["schwab"]).refused("oversold")
    assert snapshot(book) == before
    assert outcome(tool("sync schwab --account main --opening"))["opened"] == "2026-03-10"


def test_a_row_not_understood_is_shown_until_its_day_is_vouched_for(etrade, tool, book):
    etrade.rows.insert(
        4, etrade_row("2026-02-25", "Mystery", 0, "COG", 3, description=f"FROM {OTHER_NUMBER}")
    )
    for reply in (tool(LINK["etrade"]), tool("sync")):
        assert outcome(reply, 1)["complete_through"] == "2026-02-24"
        (row,) = reply.json["data"]["not_understood"]
        assert (row["date"], row["text"]) == ("2026-02-25", "Mystery EQ COG 3 FROM ...")
    assert rows(book) == ROWS
    tool("account confirm main").ok()
    assert outcome(tool("sync"))["skipped"] == {"not understood, on a complete day": 1}


def test_cash_under_an_unknown_word_is_synced_once_and_can_be_explained(schwab, tool, book):
    schwab.rows.append(schwab_row("2026-03-05", "JOURNAL", -2, "CUSTODY"))
    schwab.cash = 3605.48
    tool(LINK["schwab"]).ok()
    tool("import --account main --treat custody=fee").ok()
    schwab.rows.append(schwab_row("2026-03-10", "JOURNAL", -2, "CUSTODY"))
    schwab.cash = 3603.48
    tool("sync").ok()
    assert rows(book)[len(ROWS) :] == ["2026-03-05 fee -2", "2026-03-10 fee -2"]


def test_no_cost_is_carried_across_a_split_that_is_not_understood(schwab, tool, book):
    # Two for one, so the 5 shares sold afterwards cost $50 each, not $100.
    schwab.rows.append(schwab_trade("2026-02-25", "ACME", 20, 0, type="RECEIVE_AND_DELIVER"))
    schwab.positions = [schwab_position("ACME", 35, 50)]
    for reply in (tool(LINK["schwab"]), tool("sync")):
        assert outcome(reply, 1)["complete_through"] == "2026-02-02"
        assert len(reply.json["data"]["not_understood"]) == 3
        assert [row for row in rows(book) if " buy " in row] == []
    assert [(lot["shares"], lot["basis"]) for lot in tool("tax lots").data] == [(35, 1750)]
    import_export(
        tool,
        EXPORTS["schwab"].replace("02/20/2026", "02/25/2026,Stock Split,ACME,ACME,20,,,\n        02/20/2026"),
    ).ok()
    assert outcome(tool("sync"))["complete_through"] == "2026-03-10"
    assert tool("tax gains --year 2026").data["short_term"] == Decimal("349.98")


def test_nor_is_a_later_sale_set_against_the_lots_from_before_it(schwab, tool, book, monkeypatch):
    tool(LINK["schwab"]).ok()
    monkeypatch.setenv("TOOL_NOW", "2026-03-13T21:00")
    schwab.rows.append(schwab_trade("2026-03-11", "ACME", 15, 0, type="RECEIVE_AND_DELIVER"))
    schwab.rows.append(schwab_trade("2026-03-12", "ACME", -10, 60))
    assert outcome(tool("sync"), 1)["error"] == "not_understood"
    assert rows(book) == ROWS


def test_a_gap_that_the_broker_cannot_fill_holds_completeness(etrade, tool, book):
    write(book, {"holdings/accounts/main.yaml": "kind: taxable\ncomplete_through: 2022-01-03\n"})
    assert outcome(tool(LINK["etrade"]))["complete_through"] == "2022-01-03"


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        (schwab_trade("2026-03-05T00:30:00", "BRK/B", 1, 400), "2026-03-04 buy BRK.B 1 -400"),
        (schwab_trade("2026-03-05", "ACME", 1, 100, status="INVALID"), "skipped"),
        (schwab_trade("2026-03-05", "ACME", -1, 100, effect="OPENING"), "2026-03-05 sell_short ACME 1 100"),
        (schwab_trade("2026-03-05", "ACME", 1, 100, netAmount=100), "not understood"),
        (schwab_trade("2026-03-05", "ACME", 15, 0, type="RECEIVE_AND_DELIVER"), "not understood"),
        (
            schwab_trade("2026-03-05", "COG", 4, 0, description="System transfer"),
            "2026-03-05 transfer_in COG 4",
        ),
        (
            schwab_row("2026-03-05", "JOURNAL", -1.5, "W-8 Withholding~ACME"),
            "2026-03-05 withholding ACME -1.5",
        ),
        (schwab_row("2026-03-05", "JOURNAL", 50, "BANK SWEEP TO BROKERAGE"), "skipped"),
        (schwab_row("2026-03-05", "JOURNAL", -50, "JOURNAL TO ...357"), "2026-03-05 withdrawal -50"),
        (schwab_row("2026-03-05", "JOURNAL", -2, "ACME CORP"), "2026-03-05 adjustment -2"),
        (schwab_row("2026-03-05", "SMA_ADJUSTMENT", 900), "skipped"),
        (schwab_row("2026-03-05", "DIVIDEND_OR_INTEREST", 2, "BANK INT 0216-0304"), "2026-03-05 interest 2"),
        (schwab_row("2026-03-05", "DIVIDEND_OR_INTEREST", 2, "INTEREST RATE ETF"), "2026-03-05 dividend 2"),
    ],
)
def test_what_schwabs_rows_mean(schwab, tool, book, row, expected):
    held = "date: 2020-01-02, type: buy, symbol: ACME, shares: 15, price: 100"
    write(book, {"holdings/accounts/main.yaml": account(held, sync="schwab")})
    schwab.rows = [row]
    data = tool("sync").json["data"]
    found = rows(book)[1:] + ["not understood"] * len(data["not_understood"])
    assert found + ["skipped"] * len(data["accounts"][0]["skipped"]) == [expected]


def test_a_full_reply_from_schwab_is_asked_for_again_in_halves(schwab, tool, book):
    schwab.rows = [schwab_row(f"2026-02-{day:02}", "WIRE_IN", 1) for day in (2, 27) for _ in range(1501)]
    schwab.rows.append(schwab_row("2022-06-01", "WIRE_IN", 1))
    schwab.positions, schwab.cash = [], 3003
    result = outcome(tool(LINK["schwab"]))
    assert (result["added"], result["opened"]) == (3003, None)


def test_history_that_schwab_will_not_serve_is_done_without(schwab, tool, book):
    schwab.server.replies[HISTORY["schwab"]] = [schwab.server.replies[HISTORY["schwab"]], status(400)]
    tool(LINK["schwab"]).ok()
    assert rows(book) == ROWS


def test_an_account_is_chosen_once_and_never_lands_in_another(schwab, tool, book):
    schwab.numbers.append(OTHER_NUMBER)
    assert "…4926; …1357. Give the end of its number, or its name, with --number" in tool(
        LINK["schwab"]
    ).refused("several_accounts")
    tool("sync schwab --account main --number 4926").refused("kind_needed", 2)
    import_export(tool, EXPORTS["schwab"]).ok()
    tool("sync schwab --account ira --kind ira --number 4926").refused("wrong_account")
    tool("sync schwab --account main").ok()
    before = snapshot(book)
    tool("sync schwab --account ira --kind ira --number 4926").refused("wrong_account")
    schwab.serve("/trader/v1/accounts/HASH1/transactions", as_json([]))
    tool("sync schwab --account main --number 1357").refused("wrong_account")
    for numbers, error in (([OTHER_NUMBER], "wrong_account"), ([NUMBER, "55555926"], "several_accounts")):
        schwab.numbers = numbers
        assert outcome(tool("sync"), 1)["error"] == error
    assert snapshot(book) == before


def test_a_sample_book_takes_no_real_account(schwab, demo):
    asked = len(schwab.server.requests)
    Tool(demo)(LINK["schwab"]).refused("sample_book")
    write(demo, {"holdings/accounts/main.yaml": "kind: taxable\nsync: schwab\n"})
    assert [each.error for each in sync_linked(demo)] == ["sample_book"]
    assert len(schwab.server.requests) == asked


@both
@pytest.mark.parametrize("failure", FAILURES)
def test_a_failing_broker_changes_nothing(fake, broker, tool, book, monkeypatch, failure):
    tool(LINK[broker]).ok()
    before, (reply, words) = snapshot(book), FAILURES[failure]
    monkeypatch.setenv(f"TOOL_{broker.upper()}_TIMEOUT", "0.5" if failure == "hang" else "20")
    fake.server.replies[HISTORY[broker]] = reply
    (result,) = sync_linked(book)
    assert words in result.problem
    fake.server.replies["/v1/oauth/token"] = fake.server.replies["/oauth/renew_access_token"] = reply
    assert words in tool(f"auth refresh {broker}").refused("broker_unavailable")
    assert snapshot(book) == before


@both
def test_a_short_retry_after_is_waited_for(fake, broker, tool, book):
    fake.server.replies[HISTORY[broker]] = [status(429, Retry_After=1), fake.server.replies[HISTORY[broker]]]
    tool(LINK[broker]).ok()
    first, second, *_ = fake.server.asked_for(HISTORY[broker])
    assert (second["time"] - first["time"] >= 1, rows(book)) == (True, ROWS)


@both
def test_a_429_that_names_no_time_is_waited_out(fake, broker, tool, book, monkeypatch):
    # A thirtieth of the real thing: six seconds of refusals, within a minute's patience.
    monkeypatch.setenv(f"TOOL_{broker.upper()}_PATIENCE", "2")
    fake.server.replies[HISTORY[broker]] = refusing_for(0.2, fake.server.replies[HISTORY[broker]])
    tool(LINK[broker]).ok()
    assert rows(book) == ROWS


@both
def test_an_empty_account_is_linked(fake, broker, tool, book):
    fake.rows, fake.positions, fake.cash = [], [], 0
    assert outcome(tool(LINK[broker]))["complete_through"] == "2026-03-10"
    assert rows(book) == []


@needs_shared
def test_etrades_recorded_replies(etrade, tool, book, monkeypatch):
    monkeypatch.setenv("TOOL_NOW", "2018-06-19T21:00")
    listed = "<Account><accountId>100000001</accountId><accountIdKey>key_0-A</accountIdKey></Account>"
    made_up = f"<AccountListResponse><Accounts>{listed}</Accounts></AccountListResponse>"
    etrade.serve("/v1/accounts/list", status(200, made_up.encode()))
    for part in ("transactions", "portfolio", "balance"):
        etrade.serve(f"{ETRADE_ACCOUNT}/{part}", status(200, sample_text(f"etrade/api_{part}.xml").encode()))
    result = outcome(tool("sync etrade --account main --kind taxable"))
    assert rows(book) == [
        *(f"2018-{day} withdrawal -2" for day in ("05-31", "06-07", "06-14")),
        *("2018-06-19 opening 93921.44", "2018-06-19 opening TWTR 3", "2018-06-19 short_held A 120"),
    ]
    markers = [each.get("marker") for each in etrade.server.asked_for(HISTORY["etrade"])]
    assert markers == [None, "18151100002634_1527739200"]
    # The recording has three of its five rows.
    assert (result["complete_through"], "2 rows more" in result["notes"][0]) == (None, True)


@needs_shared
def test_schwabs_rows_in_their_real_shape(schwab, tool, book, monkeypatch):
    monkeypatch.setenv("TOOL_NOW", "2026-07-16")
    log_in(tool, "schwab").ok()
    held = (f"date: 2022-01-03, type: buy, symbol: {each}, shares: 1, price: 100" for each in ("META", "VBR"))
    write(book, {"holdings/accounts/main.yaml": account(*held, sync="schwab")})
    schwab.rows = json.loads(recorded("schwab/transactions_shares_and_cash.json"))
    assert tool("sync").json["data"]["not_understood"] == []
    assert rows(book)[2:] == [
        "2023-07-19 deposit 2500",
        "2023-12-15 deposit 10000",
        "2024-03-15 sell VBR 0.4513 83.27",
        "2024-04-04 dividend BND 3.86",
        "2024-04-04 buy BND 0.0378 -2.7",
        "2024-04-30 interest 0.42",
        "2025-06-02 buy AAPL 3 -605.46",
        "2026-03-13 sell META 1 603.36",
        "2026-07-15 dividend XYZ 25",
    ]


@pytest.mark.parametrize(
    ("text", "traded", "held", "expected"),
    [
        ("ACME CORP", "Acme  Corp.", {}, "ACME 7.5"),
        ("Qualified Dividend~ACME CORP", "", {"ACME": "ACME CORP"}, "ACME 7.5"),
        ("ACME CORP", "ACME CORP", {"ACME.B": "ACME CORP"}, "7.5"),
        ("ACME TOTAL BOND", "ACME TOTAL BOND II", {}, "7.5"),
        ("", "", {}, "7.5"),
    ],
    ids=["traded", "held", "two of that name", "another fund", "no name"],
)
def test_a_dividend_that_gives_only_the_companys_name(schwab, tool, book, text, traded, held, expected):
    schwab.rows[3] = schwab_row("2026-02-20", "DIVIDEND_OR_INTEREST", 7.5, text)
    schwab.rows[1]["transferItems"][1]["instrument"]["description"] = traded
    for symbol, name in held.items():
        schwab.positions.append(
            {"instrument": {"assetType": "EQUITY", "symbol": symbol, "description": name}}
        )
    tool(LINK["schwab"])
    assert [row for row in rows(book) if "dividend" in row] == [f"2026-02-20 dividend {expected}"]


def test_a_dividend_is_not_added_again_once_its_name_is_known(schwab, tool, book):
    schwab.rows[3] = schwab_row("2026-02-20", "DIVIDEND_OR_INTEREST", 7.5, "ACME CORP")
    tool(LINK["schwab"]).ok()
    schwab.positions[0]["instrument"]["description"] = "ACME CORP"
    assert outcome(tool("sync"))["added"] == 0


@needs_shared
def test_schwabs_recorded_options_are_not_taken_for_shares(schwab, tool, book):
    schwab.numbers = ["11111111"]
    schwab.serve(SCHWAB_ACCOUNT, status(200, sample_text("schwab/api_account.json").encode()))
    schwab.serve(HISTORY["schwab"], status(200, sample_text("schwab/api_transactions.json").encode()))
    tool(LINK["schwab"]).ok()
    assert rows(book) == [
        *("2025-01-17 option -1215.95", "2025-01-17 option 854.95", "2026-03-10 opening 51420.89"),
        *["2026-03-10 option_held"] * 10,
    ]


@both
def test_no_secret_or_account_number_is_shown_or_kept(fake, broker, tool, book):
    fake.rows += [
        schwab_row("2026-03-03", "JOURNAL", 5, f"ODD {NUMBER}")
        if broker == "schwab"
        else etrade_row("2026-03-03", f"Odd {NUMBER}", 5, description=NUMBER)
    ]
    replies = [log_in(tool, broker, "WRONG"), log_in(tool, broker)]
    calls = (f"{LINK[broker]} --dry-run", LINK[broker], f"auth refresh {broker}", "auth status", "sync")
    replies += [tool(f"{call} --format {format}") for call in calls for format in ("json", "text")]
    git(book, "add", ".")
    git(book, "commit", "-m", "Sync")
    texts = [each.out + each.err for each in replies] + [git(book, "log", "-p")]
    texts += [path.read_text(errors="replace") for path in book.rglob("*") if path.is_file()]
    assert rows(book)[:5] == ROWS
    assert re.findall(f"hush|{NUMBER}|HASH0|key_0-A", "".join(texts)) == []


def test_nothing_but_the_listed_paths_can_be_called(schwab, etrade):
    for session, path in ((SchwabSession(), SCHWAB_ACCOUNT), (EtradeSession(), ETRADE_ACCOUNT)):
        for ending in ("/orders", "/transactions/../orders", "/previewOrder"):
            with pytest.raises(PermissionError):
                session.get(path + ending)
    sources = [*PROJECT.glob("tool/**/*.py")]
    # A citation such as [research/orders] is no endpoint.
    endpoint = re.compile(r"/(orders|previewOrder)\b(?!\])", re.IGNORECASE)
    assert sources
    assert [path.name for path in sources if endpoint.search(path.read_text())] == []


def test_the_states_of_logins_load_no_http_or_oauth_library():
    script = (
        "import sys, tool.brokers.online.logins; print({'httpx', 'authlib', 'keyring'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"
