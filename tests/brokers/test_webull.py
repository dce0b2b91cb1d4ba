import pytest
from support.csv_exports import activities, read_one, skipped_lines

ORDERS = """Name,Symbol,Side,Status,Filled,Total Qty,Price,Avg Price,Time-in-Force,Placed Time,Filled Time
Acme,ACME,Buy,Filled,1,1,@41.00,41.00,DAY,03/19/2026 21:00:00 EDT,03/19/2026 21:00:05 EDT
Acme,ACME,Buy,Failed,0,5,@30.00,,DAY,03/17/2026 10:00:00 EDT,
OAKW260320C00050000,OAKW260320C00050000,Buy,Filled,2,2,@1.25,1.25,DAY,03/16/2026 10:00:00 EDT,03/16/2026 10:00:00 EDT
Acme,ACME,Buy,Filled,2,2,@MKT,45.00,DAY,03/13/2026 10:00:00 EDT,03/13/2026 10:00:00 EDT
Acme,ACME,Sell,Cancelled,4,9,@50.00,50.005,GTC,03/04/2026 10:00:00 EST,03/13/2026 15:00:00 EDT
Acme,ACME,Buy,Filled,10,10,@40.00,40.00,DAY,03/03/2026 10:00:00 EST,03/03/2026 10:00:01 EST"""


def test_fills_count_in_the_order_that_they_took_place(monkeypatch):
    monkeypatch.setenv("TOOL_NOW", "2026-06-01")
    found = read_one(ORDERS)
    assert activities(found) == [
        "2026-03-03 BUY ACME 10 -400",
        "2026-03-13 BUY ACME 2 -90",
        "2026-03-13 SELL ACME 4 200.02",
        "2026-03-16 OPTION - - -250",
        "2026-03-20 BUY ACME 1 -41",
    ]
    assert skipped_lines(found) == [3]


@pytest.fixture
def orders(book, tool, monkeypatch):
    """The orders for shares, imported into the account `w`."""
    monkeypatch.setenv("TOOL_NOW", "2026-06-01")
    (book / "orders.csv").write_text("\n".join(line for line in ORDERS.splitlines() if "OAKW" not in line))
    tool("import orders.csv --account w --kind taxable").ok()


def test_orders_alone_leave_cash_and_income_unknown(book, tool, orders, monkeypatch):
    monkeypatch.setenv("TOOL_NOW", "2027-06-01")
    tool("account confirm w").ok()

    def known():
        replies = [tool(f"tax income --year {year}").ok().json for year in (2025, 2026, 2027)]
        income = [(reply["meta"] | reply["data"])["complete"] for reply in replies]
        return tool("position list").ok().json["meta"]["cash_is_known"], *income

    assert known() == (False, True, False, False)
    assert tool("tax gains --year 2026").ok().json["data"]["complete"]
    file = book / "holdings/accounts/w.yaml"
    file.write_text(file.read_text().replace("trades_only_since: 2026-03-03\n", ""))
    (book / "cash.csv").write_text("date,type,amount\n2026-03-02,deposit,50000\n")
    tool("import cash.csv --account w").ok()
    tool("import orders.csv --account w").ok()
    assert known() == (True, True, True, True)


def test_unknown_cash_and_missing_fees_are_said(tool, orders):
    check = tool("trade check buy ACME 1 --price 41 --account w").ok().json["data"]
    said = " ".join(check["warnings"])
    assert not check["cash"]["is_known"]
    assert {limit["breached"] for limit in check["limits"]} == {None}
    assert "only its trades" in said
    assert "the cash in w is not known" in said
    assert "It costs" not in said
    assert "only its trades" in tool("cash").ok().json["data"]["doubts"][0]
    assert "has no fees" in " ".join(tool("tax gains").ok().json["meta"]["warnings"])


def test_an_account_of_the_first_release_is_marked_on_its_next_import(book, tool, orders):
    file = book / "holdings/accounts/w.yaml"
    lines = file.read_text().splitlines(keepends=True)
    file.write_text("".join(line for line in lines if not line.startswith(("name:", "trades_only_since:"))))
    tool("import orders.csv --account w").ok()
    assert "trades_only_since: 2026-03-03" in file.read_text()
