"""`tool import`, on invented exports in Schwab's layout and on the real samples."""

import csv
import json
import random
from datetime import date, timedelta
from decimal import Decimal

import pytest
import yaml
from support import SHARED, findings, needs_shared, write
from support.ledgers import buy, gains, lots, row, set_account

HEADER = "Date,Action,Symbol,Description,Quantity,Price,Fees & Comm,Amount"
DEPOSIT = "01/02/2026,MoneyLink Transfer,,Tfr BANK 123456789,,,,$9000.00"
BUY = "01/06/2026,Buy,ACME,ACME CORP,10,$100.00,$1.00,-$1001.00"
SELL = "02/17/2026,Sell,ACME,ACME CORP,4,$120.00,,$480.00"
PATH = "holdings/accounts/main.yaml"


def history(*oldest_first, number=None, as_of="02/20/2026"):
    title = [f'"Transactions  for account XXXX-{number} as of {as_of} 22:00:00 ET"'] if number else []
    return "\n".join([*title, HEADER, *reversed(oldest_first)]) + "\n"


def positions(*held, cash="$500.00", day="2026/02/20"):
    rows = [f"{symbol},{symbol} CORP,{shares},--,{basis}" for symbol, shares, basis in held]
    title = f'"Positions for account Individual ...321 as of 09:00 PM ET, {day}"'
    return "\n".join(
        [
            title,
            "Symbol,Description,Quantity,Market Value,Cost Basis",
            *rows,
            f"Cash & Cash Investments,--,--,{cash},--",
        ]
    )


@pytest.fixture
def bring(book, tool):
    def run(*texts, options="--account main --kind taxable"):
        write(book.parent, {f"export{number}.csv": text for number, text in enumerate(texts)})
        return tool(
            f"import {options}", *(book.parent / f"export{number}.csv" for number in range(len(texts)))
        )

    return run


def counts(reply):
    return reply.data["added"], reply.data["already_there"]


def errors(book):
    return [each.message for each in findings(book) if each.severity == "error"]


def test_an_export_becomes_an_account_without_its_number(book, tool, bring):
    assert counts(bring(history(DEPOSIT, BUY, SELL, number="4321"))) == (3, 0)
    assert (lots(tool), gains(tool, 2026)) == (["main ACME 6 600.6 2026-01-06"], (Decimal("79.6"), 0, 0))
    text = (book / PATH).read_text()
    assert (tool("cash").data["total"], yaml.safe_load(text)["complete_through"]) == (8479, date(2026, 2, 20))
    assert not any(number in text for number in ("4321", "123456789"))


def test_overlapping_ranges_add_nothing_twice_and_identical_fills_stay_two(book, tool, bring):
    assert counts(bring(history(DEPOSIT, BUY))) == (2, 0)
    assert counts(bring(history(BUY, BUY, SELL))) == (2, 1)
    before = (book / PATH).read_bytes()
    assert counts(bring(history(DEPOSIT, BUY), history(BUY, BUY, SELL))) == (0, 5)
    assert ((book / PATH).read_bytes(), tool("position list").data[0]["shares"]) == (before, 16)


@pytest.mark.parametrize("seed", range(5))
def test_any_overlapping_downloads_in_any_order_give_the_ledger_of_one(book, tool, bring, seed):
    dice, days = random.Random(seed), []
    for offset in range(40):
        day = f"{date(2026, 1, 2) + timedelta(offset):%m/%d/%Y}"
        choices = [f"{day},Buy,ACME,A,{n},$10.00,,-${n}0.00" for n in (1, 2)] + [
            f"{day},Cash Dividend,ACME,A,,,,$1.00"
        ]
        days.append(dice.choices(choices, k=dice.randint(1, 4)))
    bring(history(*(each for rows in days for each in rows)), options="--account whole --kind taxable").ok()
    whole = yaml.safe_load((book / "holdings/accounts/whole.yaml").read_text())["transactions"]
    (book / "holdings/accounts/whole.yaml").unlink()
    ranges = [(0, 15), (10, 30), (25, 40), *(sorted(dice.sample(range(41), 2)) for _ in range(3))]
    for start, end in dice.sample(ranges, len(ranges)):
        bring(history(*(each for rows in days[start:end] for each in rows))).ok()
    assert yaml.safe_load((book / PATH).read_text())["transactions"] == whole


def test_a_dry_run_shows_the_rows_and_writes_nothing(book, bring):
    data = bring(history(DEPOSIT, BUY), options="--account main --kind ira --dry-run").data
    assert data["rows"][1].startswith(
        "{date: 2026-01-06, type: buy, symbol: ACME, shares: 10, price: 100, fees: 1,"
    )
    assert not (book / PATH).exists()


class TestTypedRows:
    def test_the_brokers_row_replaces_the_typed_one_and_keeps_what_only_it_knew(self, book, tool, bring):
        typed = (
            buy("2026-01-05", 5, 50),
            buy("2026-01-07", 10, 100),
            row("sell", "2026-02-17", "ACME", shares=4, price=12, lot="2026-01-06"),
        )
        set_account(book, "main", *typed)
        data = bring(history(DEPOSIT, BUY, SELL)).data
        assert (data["added"], sorted(each["date"] for each in data["replaced"])) == (
            1,
            ["2026-01-07", "2026-02-17"],
        )
        assert lots(tool) == ["main ACME 5 250 2026-01-05", "main ACME 6 600.6 2026-01-06"]
        assert "buy ACME on 2026-01-05" in data["notes"][0]

    def test_one_typed_trade_may_be_several_fills(self, book, tool, bring):
        set_account(book, "main", buy("2026-01-06", 20, 100))
        assert len(bring(history(BUY, BUY)).data["replaced"][0]["by"]) == 2
        assert (tool("position list").data[0]["shares"], counts(bring(history(BUY, BUY)))) == (20, (0, 2))

    def test_a_typed_trade_from_before_the_export_is_another_trade(self, book, tool, bring):
        set_account(book, "main", buy("2026-01-05", 10, 98.5))
        assert bring(history(BUY, SELL)).data["replaced"] == []

    def test_a_typed_reinvestment_becomes_the_brokers_two_rows(self, book, tool, bring):
        set_account(book, "main", row("reinvest", "2026-02-02", "ACME", shares=0.05, price=100))
        bring(
            history(
                "02/02/2026,Reinvest Dividend,ACME,A,,,,$5.00",
                "02/02/2026,Reinvest Shares,ACME,A,0.05,$100.00,,-$5.00",
            )
        ).ok()
        assert (lots(tool), tool("tax income").data["total"], tool("cash").data["total"]) == (
            ["main ACME 0.05 5 2026-02-02"],
            5,
            0,
        )

    def test_a_plain_csv_is_as_if_typed(self, book, tool, bring):
        plain = (
            "Date;Type;Symbol;Shares;Price\n17.02.2026;Sell;acme;-4;120,00\n06.01.2026;buy;ACME;10;100,00\n"
        )
        assert (counts(bring(plain)), counts(bring(plain))) == ((2, 0), (0, 2))
        assert len(bring(history(BUY, SELL)).data["replaced"]) == 2
        assert (counts(bring(plain)), lots(tool)) == ((0, 2), ["main ACME 6 600.6 2026-01-06"])


EARLY, LATE = "{date: 2026-01-05, type: deposit, amount: 1}", "{date: 2026-03-02, type: deposit, amount: 2}"
LAYOUTS = {
    "comments": (
        "# mine\nkind:   taxable   # yes\n\ntransactions:\n    # first\n    "
        f"- {EARLY}   # gift\n\n    - {LATE}\n# end"
    ),
    "windows": f"\ufeff---\r\nkind: taxable\r\nnotes: café\r\ntransactions:\r\n- {EARLY}\r\n- {LATE}\r\n",
    "blocks": (
        "transactions:\n  - date: 2026-01-05  # why\n    type: deposit\n    "
        "amount: 1\n    note: |\n      a\n\nkind: taxable\n"
    ),
    "only-comments": "kind: taxable\ntransactions:  # none\n#  - {date: 2025-01-02}\n",
    "no-list": "kind: taxable\nnotes: |\n  text\n",
    "flow-list": f"kind: taxable\ntransactions: [{EARLY},\n  {LATE}]\n",
    "json": json.dumps(
        {"kind": "taxable", "transactions": [{"date": "2026-01-05", "type": "deposit", "amount": 1}]},
        indent=1,
    ),
    "json-no-list": '{"kind": "taxable"}',
}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-be"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_byte_of_the_file_survives(book, tool, bring, layout, encoding):
    text = LAYOUTS[layout] if encoding == "utf-8" else "\ufeff" + LAYOUTS[layout].lstrip("\ufeff")
    write(book, {PATH: text.encode(encoding)})
    cash = tool("cash").data["total"]
    bring(history(DEPOSIT, BUY, SELL)).ok()
    after = (book / PATH).read_bytes().decode(encoding)
    remaining = iter(after)
    assert all(character in remaining for character in text)
    assert "json" in layout or "flow" in layout or set(text.splitlines()) <= set(after.splitlines())
    assert after.count("\r\n") in (0, after.count("\n"))
    assert (tool("cash").data["total"], errors(book)) == (cash + 8479, [])


def test_an_empty_list_and_comments_inside_a_replaced_row(book, bring):
    write(book, {PATH: "kind: taxable\ntransactions: []  # soon\n"})
    bring(history(DEPOSIT)).ok()
    assert "transactions:  # soon\n  - {date: 2026-01-02" in (book / PATH).read_text()
    typed = (
        "  - date: 2026-01-06  # a Tuesday\n    type: buy\n    symbol: "
        "ACME\n    shares: 10\n    price: 100  # about\n"
    )
    write(book, {PATH: f"kind: taxable\ntransactions:\n{typed}"})
    assert len(bring(history(BUY)).data["replaced"]) == 1
    assert all(comment in (book / PATH).read_text() for comment in ("# a Tuesday", "# about"))


class TestSnapshots:
    LOTS = (
        '"ACME Lot Details for XXXX-4321 as of 09:00 PM ET, 02/20/2026"\n'
        "Open Date,Quantity,Cost/Share,Cost Basis,Holding Period\n"
        "03/16/2020 00:00:00,14,$50.00,$700.00,Long Term\n01/06/2026 00:00:00,10,$100.10,$1001.00,Short Term\n"
    )

    def test_positions_then_history_then_lots(self, book, tool, bring):
        bring(positions(("ACME", 24, "$1701.00")), options="--account main").ok()
        assert lots(tool) == ["main ACME 24 1701 None"]
        bring(history(DEPOSIT, BUY, SELL)).ok()
        assert (lots(tool), tool("cash").data["total"]) == (
            ["main ACME 14 700 None", "main ACME 10 1001 2026-01-06"],
            500,
        )
        bring(self.LOTS).ok()
        assert lots(tool) == ["main ACME 14 700 2020-03-16", "main ACME 10 1001 2026-01-06"]
        before = (book / PATH).read_bytes()
        assert (
            bring(positions(("ACME", 24, "$1701.00")), self.LOTS, history(DEPOSIT, BUY, SELL)).data["added"]
            == 0
        )
        assert ((book / PATH).read_bytes(), errors(book)) == (before, [])

    def test_positions_and_lots_in_one_command(self, tool, bring):
        bring(self.LOTS, positions(("ACME", 24, "$1701.00"), ("BOLT", 1, "--"))).ok()
        assert lots(tool) == [
            "main ACME 14 700 2020-03-16",
            "main ACME 10 1001 2026-01-06",
            "main BOLT 1 None None",
        ]

    def test_a_later_export_is_reconciled_with_both_figures(self, book, tool, bring):
        bring(positions(("ACME", 24, "$1701.00"), ("BOLT", 1, "$5.00"))).ok()
        later = positions(("ACME", 30, "$2000.00"), day="2026/03/06")
        reply = bring(later)
        assert "disagree" in reply.data["notes"][0]
        # No review is offered until it is settled.
        assert [each["command"] for each in reply.json["next_actions"]] == [
            "tool validate",
            "tool position list",
        ]
        assert errors(book) == [
            "the balance is 30 ACME, but the transactions give 24, a difference of 6",
            "the balance is 0 BOLT, but the transactions give 1, a difference of 1",
        ]
        assert (bring(later).data["added"], tool("account list").data[0]["complete_through"]) == (
            0,
            "2026-02-20",
        )
        bring(later, options="--account main --opening").ok()
        assert (lots(tool), errors(book)) == (["main ACME 30 2000 None"], [])


def test_completeness_never_jumps_a_gap(book, bring):
    assert bring(history(DEPOSIT, BUY)).data["complete_through"] == "2026-01-06"
    skipped = bring(history(SELL)).data
    assert (skipped["complete_through"], "account confirm main" in skipped["notes"][0]) == (
        "2026-01-06",
        True,
    )
    assert bring(history(BUY, SELL)).data["complete_through"] == "2026-02-17"


@pytest.mark.parametrize(
    ("rows", "after"),
    [
        (["02/02/2026,Stock Split,ACME,ACME CORP,30,$25.00,,"], ["ACME 40 1001 2026-01-06"]),
        (
            [
                "02/02/2026,Reverse Split,ACME,ACME CORP,1,,,",
                "02/02/2026,Reverse Split,004321109,ACME CORP XXXREVERSE SPLIT,-10,,,",
            ],
            ["ACME 1 1001 2026-01-06"],
        ),
        (
            [
                "02/02/2026,Name Change,APEX,APEX INC,10,,,",
                "02/02/2026,Name Change,004321109,OLD NAME XXX,-10,,,",
            ],
            ["APEX 10 1001 2026-01-06"],
        ),
        (
            [
                "02/02/2026,Stock Merger,004321109,ACME CORP XXXMERGER,-10,,,",
                "02/03/2026,Stock Merger,BIG,BIG INC,4,,,",
            ],
            ["BIG 4 1001 2026-01-06"],
        ),
        (
            [
                "02/02/2026,Cash Merger,ACME,ACME CORP,,,,$1500.00",
                "02/02/2026,Cash Merger Adj,ACME,ACME CORP,-10,,,",
            ],
            [],
        ),
        (["02/02/2026,Spin-off,KID,KID INC,3,,,"], ["ACME 10 1001 2026-01-06", "KID 3 None None"]),
        (["01/07/2026,Cancel Buy,ACME,ACME CORP,10,$100.00,,$1001.00"], []),
    ],
    ids=["split", "reverse-split", "rename", "merger", "cash-merger", "spin-off", "cancel"],
)
@pytest.mark.parametrize("together", [True, False])
def test_corporate_actions_and_cancels(book, tool, bring, rows, after, together):
    for export in [history(BUY, *rows)] if together else [history(BUY), history(*rows)]:
        bring(export).ok()
    assert bring(history(BUY), history(BUY, *rows)).data["added"] == 0
    assert (lots(tool), errors(book)) == ([f"main {lot}" for lot in after], [])


def test_assumed_earlier_shares_give_way_to_the_real_history(book, tool, bring):
    split = "02/02/2026,Stock Split,ACME,ACME CORP,30,$25.00,,"
    bring(history(split, SELL), options="--account main --kind taxable --earlier-shares").ok()
    assert lots(tool) == ["main ACME 26 None None"]
    bring(history(BUY)).ok()
    assert (lots(tool), errors(book)) == (["main ACME 36 900.9 2026-01-06"], [])


def test_the_shares_that_a_split_added_reveal_older_ones(book, tool, bring):
    write(
        book,
        {"holdings/prices/ACME.csv": "date,close,split\n2026-01-06,100,\n2026-02-02,25,4\n2026-03-13,25,\n"},
    )
    bring(history(BUY, "02/02/2026,Stock Split,ACME,ACME CORP,45,$25.00,,")).ok()
    assert lots(tool) == ["main ACME 20 None None", "main ACME 40 1001 2026-01-06"]
    assert [(each["value"], each["provisional"]) for each in tool("position list").data] == [(1500, False)]


@pytest.mark.parametrize("day", ["2026/02/20", "2026/02/23"])
def test_a_basis_fills_in_positions_that_had_none(book, tool, bring, day):
    bring(positions(("ACME", 24, "--"))).ok()
    bring(positions(("ACME", 24, "$1701.00"), day=day)).ok()
    assert (lots(tool), errors(book)) == (["main ACME 24 1701 None"], [])


def test_typed_rows_match_without_a_symbol_and_on_the_settlement_day(book, tool, bring):
    set_account(book, "main", buy("2026-01-07", 20, 100), row("dividend", "2026-02-02", amount=7))
    assert len(bring(history(BUY, BUY, "02/02/2026,Cash Dividend,ACME,A,,,,$7.00")).data["replaced"]) == 2
    assert tool("cash").data["total"] == -1995


def test_a_lot_that_the_broker_has_washed_keeps_both_its_dates(tool, bring):
    header = "Open Date,Transaction Open,Quantity,Cost/Share,Cost Basis,Holding Period"
    bring(
        '"ACME Lot Details for XXXX-4321 as of 09:00 PM ET, 02/20/2026"\n'
        f"{header}\n10/15/2025,02/17/2026,1,$9,$9,Short Term\n"
    ).ok()
    assert [(lot["acquired"], lot["held_since"]) for lot in tool("tax lots").data] == [
        ("2026-02-17", "2025-10-15")
    ]


def test_a_day_in_the_wrong_order_is_put_right(tool, bring):
    bring(history(DEPOSIT, SELL, BUY.replace("01/06", "02/17"))).ok()
    assert tool("position list").data[0]["shares"] == 6


class TestRefusals:
    def test_a_row_that_is_not_understood_writes_nothing(self, book, bring):
        odd = "02/02/2026,Frobnicate,ACME,ACME CORP,1,,,$1.00"
        message = bring(history(DEPOSIT), history(BUY, odd)).refused("not_understood")
        assert message.startswith("export1.csv:2: 'Frobnicate'")
        assert (odd in message, "--treat Frobnicate=TYPE" in message, (book / PATH).exists()) == (
            True,
            True,
            False,
        )

    def test_selling_more_than_is_held_names_the_line_and_the_ways_forward(self, book, tool, bring):
        assert (
            bring(history(DEPOSIT, SELL)).refused("oversold").startswith("export0.csv:2: this sells 4 ACME")
        )
        bring(history(DEPOSIT, SELL), options="--account main --kind taxable --earlier-shares").ok()
        assert tool("tax gains").data["unknown"] == {"sales": 1, "proceeds": 480, "gain": None}

    def test_a_new_account_needs_its_kind(self, bring):
        bring(history(BUY), options="--account main").refused("kind_needed", 2)
        bring(history(BUY), options="--account ../out --kind ira").refused("usage", 2)

    def test_another_accounts_export(self, book, bring):
        bring(history(DEPOSIT, BUY, number="4321")).ok()
        assert "not the number" in bring(history(SELL, number="9876")).refused("wrong_account")
        for export in (history(DEPOSIT, number="4321"), history(DEPOSIT, BUY)):
            assert "belongs to the account main" in bring(
                export, options="--account other --kind ira"
            ).refused("wrong_account")
        bring(history(DEPOSIT, BUY, number="9876"), options="--account other --kind ira").ok()
        assert "kind is taxable" in bring(positions(), options="--account other").refused("wrong_account")

    @pytest.mark.parametrize(
        ("text", "says"),
        [
            ("a,b\n1,2\n", "not an export"),
            (b"PK\x03\x04", "save it as CSV"),
            ("date,type,symbl\n", "did you mean 'symbol'"),
            ("date,type,amount\n01/02/2026,deposit,5\n", "could be 2026-01-02 or 2026-02-01"),
            ("date,type,amount\n2026-01-02,deposit,1,000\n", "more cells"),
            ("date,type,amount\n2026-01-02,depsit,5\n", "did you mean 'deposit'"),
            ("date,type,amount\n2062-01-02,deposit,5\n", "after today"),
        ],
    )
    def test_a_file_that_cannot_be_read_says_why(self, bring, text, says):
        assert says in bring(text).refused("not_understood")


def test_a_description_cannot_break_the_file(book, bring):
    odd = '02/02/2026,Buy to Open,,"=1+1, ""x"": {y} #1\n\x1b 123456789",1,$1.00,,-$100.00'
    assert bring(history(DEPOSIT, odd)).data["not_analysed"] == 1
    assert (errors(book), "123456789" in (book / PATH).read_text()) == ([], False)


SAMPLES = {
    "fidelity/history_18_columns_2025.csv": ["1111", "2222", "3333", "4444", "5555"],
    "fidelity/positions_2023.csv": ["6789", "7890", "8901", "9012"],
    "schwab/positions_all_accounts_2020.csv": ["1234", "4321"],
    "vanguard/download_four_tables_2023.csv": ["98765432", "87654321", "76543210", "076545"],
}


@needs_shared
class TestSamples:
    @pytest.fixture(autouse=True)
    def after_every_sample(self, monkeypatch):
        monkeypatch.setenv("TOOL_NOW", "2027-01-02")

    @pytest.mark.parametrize("path", sorted(SHARED.glob("samples/brokers/*/*")), ids=lambda path: path.name)
    def test_each_imports_once_into_a_valid_book(self, book, tool, path):
        name = f"{path.parent.name}/{path.name}"
        if path.name.startswith("api_"):
            assert "not an export" in tool("import --account a --kind ira", path).refused("not_understood")
            return
        if name in SAMPLES:
            tool("import --account a --kind ira", path).refused("several_accounts")
        for number in SAMPLES.get(name, [""]):
            line = f"import --account a{number} --earlier-shares --as-of 2026-12-31 " + (
                number and f"--from {number}"
            )
            reply = tool(line, path)
            (tool(f"{line} --kind taxable", path) if reply.json.get("error") == "kind_needed" else reply).ok()
            before = (book / f"holdings/accounts/a{number}.yaml").read_bytes()
            assert tool(line, path).data["added"] == 0
            assert (book / f"holdings/accounts/a{number}.yaml").read_bytes() == before
        assert errors(book) == []
        for command in ("tax harvest", "tax gains --year 2023", "tax income", "review gather --offline"):
            tool(command).ok()

    def test_schwabs_cash_is_the_sum_of_its_amounts(self, tool):
        path = SHARED / "samples/brokers/schwab/transactions.csv"
        rows = [each for each in csv.DictReader(path.read_text().splitlines()) if each["Action"]]
        tool("import --account a --kind taxable", path).refused("oversold")
        (file,) = tool("import --account a --kind taxable --earlier-shares", path).data["files"]
        assert file["transactions"] + sum(file["skipped"].values()) == len(rows) + 1
        amounts = (Decimal(each["Amount"].replace("$", "").replace(",", "") or 0) for each in rows)
        assert tool("cash").data["total"] == sum(amounts)
        assert "a AVGO 10 1680 2024-06-13" in lots(tool)
