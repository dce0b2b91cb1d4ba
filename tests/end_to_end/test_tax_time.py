"""A household from December's harvest to its Form 8949, and how far a doubt reaches on the way."""

import csv

import pytest
from support import facts_of, score, spots, write
from support.ledgers import buy, row, sell, set_account, set_price

HISTORY = "Date,Action,Symbol,Description,Quantity,Price,Fees & Comm,Amount\n"
TO_DECEMBER = """\
12/14/2026,Credit Interest,,SCHWAB1 INT,,,,$1.00
11/03/2026,Sell,SWVXX,SCHWAB PRIME MONEY FUND,"2,000",$1.00,,"$2,000.00"
10/01/2026,Sell,DELTA,DELTA CORP,10,$150.00,,"$1,500.00"
04/01/2026,Buy,BOLT,BOLT CORP,100,$50.00,,"-$5,000.00"
03/02/2026,Buy,ACME,ACME CORP,50,$100.00,,"-$5,000.00"
02/02/2026,Buy,SWVXX,SCHWAB PRIME MONEY FUND,"2,000",$1.00,,"-$2,000.00"
02/01/2024,Buy,DELTA,DELTA CORP,10,$100.00,,"-$1,000.00"
02/01/2024,Buy,ACME,ACME CORP,50,$40.00,,"-$2,000.00"
01/02/2024,MoneyLink Transfer,,Tfr BANK,,,,"$20,000.00"
"""
SALES = """\
12/15/2026,Sell,BOLT,BOLT CORP,100,$40.00,,"$4,000.00"
12/15/2026,Sell,ACME,ACME CORP,50,$70.00,,"$3,500.00"
"""
REPORT = """\
"Realized Gain/Loss - Lot Details for Individual ...123 as of 02/01/2027 from 01/01/2026 to 12/31/2026"
Symbol,Name,Closed Date,Opened Date,Quantity,Proceeds,Cost Basis (CB),Gain/Loss ($),Term,Disallowed Loss
DELTA,DELTA CORP,10/01/2026,02/01/2024,10,"$1,500.00","$1,000.00",$500.00,Long Term,
ACME,ACME CORP,12/15/2026,03/02/2026,50,"$3,500.00","$5,000.00","-$1,500.00",Short Term,
BOLT,BOLT CORP,12/15/2026,04/01/2026,100,"$4,000.00","$5,000.00","-$1,000.00",Short Term,
"""
DEPOSIT = row("deposit", "2024-01-02", amount=20000)


@pytest.fixture
def imports(tool, tmp_path):
    def run(text):
        write(tmp_path, {"export.csv": text})
        tool("import --account main --kind taxable", tmp_path / "export.csv").ok()

    return run


@pytest.fixture
def harvested(book, tool, imports, monkeypatch):
    """The harvest names two lots. Both are sold, and the broker's history does not say which."""
    monkeypatch.setenv("TOOL_NOW", "2026-12-15")
    imports(HISTORY + TO_DECEMBER)
    set_account(book, "roth", DEPOSIT, kind="roth", complete_through="2026-12-15")
    tool("account confirm main").ok()
    set_price(book, 70, day="2026-12-14")
    set_price(book, 40, "BOLT", "2026-12-14")
    assert [
        (each["symbol"], each["lot"], each["loss"], each["status"]) for each in tool("tax harvest").data
    ] == [
        ("ACME", "2026-03-02", 1500, "clear"),
        ("BOLT", "2026-04-01", 1000, "clear"),
    ]
    monkeypatch.setenv("TOOL_NOW", "2026-12-16")
    imports(HISTORY + SALES + TO_DECEMBER)
    tool("account confirm main").ok()


def test_from_the_harvest_to_the_form(harvested, book, tool, imports, monkeypatch):
    assert not tool("tax gains").data["complete"]

    monkeypatch.setenv("TOOL_NOW", "2027-02-01")
    set_account(book, "roth", DEPOSIT, buy("2027-01-05", 25, 41, "BOLT"), kind="roth")
    set_price(book, 70, day="2027-01-29")
    imports(REPORT)
    gains = tool("tax gains --year 2026").data
    assert (gains["complete"], gains["short_term"], gains["long_term"]) == (True, -2250, 500)
    assert [(each["symbol"], each["difference"], each["reasons"]) for each in gains["compared"]] == [
        ("BOLT", 250, ["wash"]),
        ("DELTA", 0, []),
        ("ACME", 0, []),
    ]
    lines = list(csv.reader(tool("tax gains --year 2026 --csv").ok().out.splitlines()))[1:]
    assert sorted(",".join(line[:-1]) for line in lines) == [
        "10 sh DELTA,02/01/2024,10/01/2026,1500.00,1000.00,,,500.00,II,main,D",
        "100 sh BOLT,04/01/2026,12/15/2026,4000.00,5000.00,W,250.00,-750.00,I,main,A",
        "50 sh ACME,03/02/2026,12/15/2026,3500.00,5000.00,,,-1500.00,I,main,A",
    ]
    assert [line[-1] for line in lines if line[-1]] == [
        "a wash with BOLT in roth, which the broker does not see"
    ]
    assert [(lot["acquired"], lot["provisional"]) for lot in tool("tax lots --account main").data] == [
        ("2024-02-01", False)
    ]


def test_every_command_gives_the_doubt_once_until_the_report_comes(harvested, book, tool):
    (doubt,) = tool("tax gains").data["doubts"]
    assert [each["status"] for each in tool("tax harvest").data] == ["unknown"]
    assert tool("trade check sell ACME 50 --account main").data["wash"]["unknown_because"] == [doubt]
    assert tool("trade check buy ACME 5 --account roth").data["wash"]["status"] == "unknown"
    assert [each["provisional"] for each in tool("position list").data] == [True]
    assert sum(spot.endswith("ledger-doubt") for spot in spots(book, advice=True)) == 1
    for command in (
        "tax gains",
        "tax harvest",
        "tax lots",
        "position list",
        "trade check sell ACME 50 --account main",
    ):
        assert " ".join(tool(f"{command} --format text").ok().out.split()).count(doubt) == 1, command


def test_the_facts_and_the_report_carry_the_doubt(harvested, book, tool):
    cause = tool("tax gains").data["doubts"][0].partition(";")[0]
    run = book / "reviews" / tool("review gather --offline").data["run"]
    for path in run.glob("scores/*.yaml"):
        score(run, path.stem, 6, 6, 6, 6)
    tool("review finalize").ok()
    facts = facts_of(book)
    for id in ("tax/short_term", "tax/harvestable_loss", "ACME/cost_basis", "ACME/gain"):
        assert "provisional" in facts[id]["note"], id
    assert (run / "report.md").read_text().count(cause) == 1


def test_unexplained_cash_doubts_the_returns_and_that_years_income(book, tool):
    odd = row("adjustment", "2025-06-02", amount=50, word="Mystery")
    set_account(book, "main", DEPOSIT, odd)
    (doubt,) = tool("tax income --year 2025").data["doubts"]
    assert [tool("tax income --year", year).data["complete"] for year in (2024, 2025)] == [True, False]
    assert tool("performance").data["doubts"] == [doubt]


def test_a_sale_of_unknown_basis_doubts_its_replacement_in_a_later_year(book, tool):
    old = row("transfer_in", "2024-03-01", "ACME", shares=10), sell("2024-12-16", 10, 50)
    set_account(book, "main", DEPOSIT, *old)
    write(book, {"policy/tax.yaml": "carryover: {2025: {short_term: 0, long_term: 0}}\n"})
    for bought, is_complete in (("2025-01-15", False), ("2025-01-16", True)):
        set_account(book, "spouse", DEPOSIT, buy(bought, 10, 50), sell("2025-06-02", 10, 60))
        assert tool("tax gains --year 2025").data["complete"] is is_complete
