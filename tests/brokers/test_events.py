"""The time of day of positions, and corporate actions with cash, through `tool import`."""

import pytest
from support import findings, write
from support.ledgers import gains, lots

from tool.book.reader import Book

SCHWAB = "Date,Action,Symbol,Description,Quantity,Price,Fees & Comm,Amount"
FIDELITY = "Run Date,Action,Symbol,Description,Type,Price ($),Quantity,Commission ($),Fees ($),Amount ($)"
BOUGHT = "03/04/2024,Buy,MINW,MINNOW CORP,100,$50.00,,-$5000.00"
# As release 0.1.0 imported a merger for cash and stock.
STORED = """\
kind: taxable
broker: fidelity
complete_through: 2025-06-02
transactions:
  - {date: 2024-03-04, type: buy, symbol: MINW, shares: 100, price: 50, amount: -5000, id: bd1687acb289e}
  - {date: 2025-06-02, type: sell, symbol: MINW, shares: 100, amount: 2000, id: b4a303ed0153b}
  - {date: 2025-06-02, type: transfer_in, symbol: BIGF, shares: 50, id: b164ab34947dd}
"""


def positions(when, cash, **held):
    return [
        f'"Positions for account Joint ...417 as of {when}"',
        "Symbol,Description,Qty (Quantity),Price,Mkt Val (Market Value),Cost Basis",
        *(
            f"{symbol},{symbol} CO,{shares},$1,${shares},${300 if shares in (10, 100) else 3300}"
            for symbol, shares in held.items()
        ),
        f"Cash & Cash Investments,--,--,--,${cash},--",
    ]


@pytest.fixture
def load(book, tool):
    def load(*files):
        for lines in files:
            write(book, {"export.csv": "\n".join(lines) + "\n"})
            tool("import export.csv --account a --kind taxable").ok()
        listed = tool("position list").ok().json
        return {row["symbol"]: row["shares"] for row in listed["data"]}, listed["meta"]["cash"]

    return load


def unsettled(book):
    return [each.rule for each in findings(book) if each.rule in ("balance-mismatch", "ledger-doubt")]


MORNING = "10:15 AM ET, 12/08/2025"
BUY = [SCHWAB, "12/08/2025,Buy,OAK,OAK CO,30,$100.00,,-$3000.00"]
FUNDED = [
    SCHWAB,
    "12/01/2025,Buy,OAK,OAK CO,10,$30.00,,-$300.00",
    "12/01/2025,MoneyLink Transfer,,B,,,,$5300.00",
]


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(("cash", "held"), [(5000, {"OAK": 10}), (2000, {"OAK": 40})])
def test_the_history_tells_whether_morning_positions_show_a_trade(book, load, order, cash, held):
    files = [positions(MORNING, cash, **held), [*BUY, *FUNDED[1:]]]
    assert (load(*files[::order]), unsettled(book)) == (({"OAK": 40}, 2000), [])


def test_a_count_that_no_trade_explains_still_fails(book, load):
    load([*BUY, *FUNDED[1:]], positions(MORNING, 5000, OAK=11))
    assert unsettled(book) == ["balance-mismatch"]


@pytest.mark.parametrize("when", ["09:00 PM ET, 12/08/2025", "09:00 PM ET, 12/10/2025"])
@pytest.mark.parametrize(("shares", "cash"), [(130, 2000), (100, 5000)])
def test_what_cannot_be_told_is_doubted_until_later_positions_tell(book, load, when, shares, cash):
    load(positions(MORNING, 5000, OAK=100), BUY)
    assert "ledger-doubt" in unsettled(book)
    assert (load(positions(when, cash, OAK=shares)), unsettled(book)) == (({"OAK": shares}, cash), [])


def test_an_afternoon_sale_of_the_whole_holding(load):
    sold = [SCHWAB, "12/09/2025,Bank Interest,,INT,,,,$1.00", "12/08/2025,Sell,OAK,OAK CO,10,$50.00,,$500.00"]
    assert load(positions(MORNING, 100, OAK=10), sold) == ({}, 601)


@pytest.mark.parametrize("order", [1, -1])
def test_rows_posted_after_the_positions(book, load, order):
    late = [SCHWAB, "12/10/2025 as of 12/05/2025,Cash Dividend,OAK,OAK CO,,,,$7.00", *FUNDED[1:]]
    files = [positions("09:00 PM ET, 12/08/2025", 5000, OAK=10), late]
    assert (load(*files[::order]), unsettled(book)) == (({"OAK": 10}, 5007), [])


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(
    "rows",
    [
        ["Cash Merger,MINW,MINNOW CORP,,,,$2000", "Cash Merger Adj,MINW,MINNOW CORP,-100,,,"],
        ["Cash Merger,MINW,MINNOW CORP,,,,$2000", "Stock Merger,900000JJ9,MINNOW CORP XXX,-100,,,"],
        ["Cash/Stock Merger,900000JJ9,MINNOW CORP XXX,-100,,,$2000"],
    ],
)
def test_a_merger_for_cash_and_stock_waits_for_the_new_shares_value(book, load, tool, rows, order):
    rows = [*rows, "Stock Merger,BIGF,BIGFISH INC,50,,,"][::order]
    assert load([SCHWAB, *(f"06/02/2025,{row}" for row in rows), BOUGHT]) == ({"BIGF": 50}, -3000)
    assert not tool("tax gains --year 2025").data["complete"]
    write(book, {"holdings/prices/BIGF.csv": "date,close\n2025-06-02,70\n"})
    assert (gains(tool), lots(tool)) == ((0, 500, 0), ["a BIGF 50 3500 2024-03-04"])


def test_a_merger_stored_as_a_sale_is_mended_by_its_export(book, load, tool):
    export = [
        FIDELITY,
        "06/02/2025,MERGER MER FROM 900000JJ9#REOR M0051230010001,BIGF,BIGFISH INC,Shares,,50,,,6000",
        "06/02/2025,MERGER MER PAYOUT #REOR M0051230010000,900000JJ9,MINNOW CORP,Cash,,-100,,,2000",
        "03/04/2024,YOU BOUGHT MINNOW CORP,MINW,MINNOW CORP,Cash,50,100,,,-5000",
    ]
    write(book, {"holdings/accounts/a.yaml": STORED})
    assert load(export, export) == ({"BIGF": 50}, -3000)
    assert (gains(tool), lots(tool)) == ((0, 2000, 0), ["a BIGF 50 5000 2024-03-04"])


def test_a_merger_stored_as_a_sale_is_in_doubt_whatever_basis_was_typed(book, tool):
    typed = STORED.replace("shares: 50,", "shares: 50, basis: 5000, acquired: 2024-03-04,")
    write(book, {"holdings/accounts/a.yaml": typed})
    data = tool("tax gains --year 2025").data
    assert not data["complete"] and "merger into BIGF" in data["doubts"][0]
    assert any("merger into BIGF" in each for each in tool("performance").data["doubts"])
    # As a taxable merger: $2,000 and shares worth $6,000, for what cost $5,000.
    write(book, {"holdings/accounts/a.yaml": typed.replace("amount: 2000", "price: 80")})
    assert (gains(tool), tool("tax gains --year 2025").data["complete"]) == ((0, 3000, 0), True)


def test_a_prior_years_dividend_counts_in_that_year(load, tool):
    rows = (
        "01/15/2026,Pr Yr Cash Div,MINW,MINNOW CORP,,,,$30",
        "02/17/2026,Cash Dividend,MINW,MINNOW CORP,,,,$7",
    )
    load([SCHWAB, *reversed(rows), BOUGHT])
    assert [tool("tax income --year", year).data["total"] for year in (2025, 2026)] == [30, 7]


def test_new_shares_listed_as_a_transfer_make_a_cash_merger_no_loss(load, tool):
    rows = ("Journaled Shares,BIGF,BIGFISH INC,50,,,", "Cash Merger,MINW,MINNOW CORP,-100,,,$2000")
    assert load([SCHWAB, *(f"06/02/2025,{row}" for row in rows), BOUGHT]) == ({"BIGF": 50}, -3000)
    assert (gains(tool), tool("tax gains --year 2025").data["complete"]) == ((0, 0, 0), False)


def test_cash_in_lieu_of_nothing_named_is_doubted(load, tool):
    assert load([SCHWAB, "06/04/2025,Cash In Lieu,,CASH IN LIEU,,,,$25", BOUGHT]) == ({"MINW": 100}, -4975)
    assert not tool("tax gains --year 2025").data["complete"]


def test_an_all_stock_merger_and_its_fraction_at_fidelity(load, tool):
    export = [
        FIDELITY,
        "06/05/2025,IN LIEU OF FRX SHARE,BIGF,BIGFISH INC,Cash,,0,,,60",
        "06/02/2025,MERGER MER FROM 900000JJ9#REOR M0051230010001,BIGF,BIGFISH INC,Shares,,50,,,6000",
        "06/02/2025,MERGER MER PAYOUT #REOR M0051230010000,900000JJ9,MINNOW CORP,Shares,,-101,,,-6060",
        "03/04/2024,YOU BOUGHT MINNOW CORP,MINW,MINNOW CORP,Cash,50,101,,,-5050",
    ]
    assert load(export) == ({"BIGF": 50}, -4990)
    assert (gains(tool), lots(tool)) == ((0, 10, 0), ["a BIGF 50 5000 2024-03-04"])
    assert tool("tax gains --year 2025").data["complete"]


def test_a_brokers_trade_on_a_splits_day_is_new_though_the_stock_has_doubled(load, tool):
    export = [
        SCHWAB,
        "06/09/2025,Stock Split,MINW,MINNOW CORP,100,,,",
        "06/09/2025,Buy,MINW,MINNOW CORP,100,$65.00,,-$6500.00",
        BOUGHT,
    ]
    load(export)
    assert sorted(lots(tool)) == ["a MINW 100 6500 2025-06-09", "a MINW 200 5000 2024-03-04"]


def test_cash_in_lieu_under_the_old_cusip(load, tool):
    load(
        [
            SCHWAB,
            "06/04/2025,Cash In Lieu,900000JJ9,MINNOW CORP XXX,,,,$600.00",
            "06/02/2025,Reverse Split,MINW,MINNOW CORP,6,,,",
            "06/02/2025,Reverse Split,900000JJ9,MINNOW CORP XXX,-102,,,",
            "03/04/2024,Buy,MINW,MINNOW CORP,102,$50.00,,-$5100.00",
        ]
    )
    # One for 15 and one for 16 both give six whole shares.
    assert not tool("tax gains --year 2025").data["complete"]


def test_positions_show_the_trades_of_their_own_file(book, load):
    security = "<SECID><UNIQUEID>900000BB2<UNIQUEIDTYPE>CUSIP</SECID>"
    ofx = [
        "<OFX><INVSTMTMSGSRSV1><INVSTMTTRNRS><INVSTMTRS><DTASOF>20251208101500[-5:EST]<CURDEF>USD",
        "<INVACCTFROM><BROKERID>example.com<ACCTID>700321</INVACCTFROM><INVTRANLIST><DTSTART>20251201<DTEND>20251208",
        f"<BUYSTOCK><INVBUY><INVTRAN><FITID>1<DTTRADE>20251208</INVTRAN>{security}",
        "<UNITS>30<UNITPRICE>100<TOTAL>-3000</INVBUY><BUYTYPE>BUY</BUYSTOCK></INVTRANLIST>",
        f"<INVPOSLIST><POSSTOCK><INVPOS>{security}<POSTYPE>LONG<UNITS>130<UNITPRICE>100<MKTVAL>13000</INVPOS>",
        "</POSSTOCK></INVPOSLIST><INVBAL><AVAILCASH>2000</INVBAL></INVSTMTRS></INVSTMTTRNRS></INVSTMTMSGSRSV1>",
        f"<SECLISTMSGSRSV1><SECLIST><STOCKINFO><SECINFO>{security}<SECNAME>Oak<TICKER>OAK</SECINFO></STOCKINFO>",
        "</SECLIST></SECLISTMSGSRSV1></OFX>",
    ]
    assert (load(ofx, ofx), unsettled(book)) == (({"OAK": 130}, 2000), [])
    assert "taken" in (book / "holdings/accounts/a.yaml").read_text()


def schwab(*oldest_first):
    return [SCHWAB, *reversed(oldest_first)]


@pytest.mark.parametrize(
    ("event", "is_complete"),
    [
        ("Stock Split,MINW,MINNOW CORP,470,,,", False),
        ("Stock Split,MINW,MINNOW CORP,300,,,", True),
        ("Stock Split,MINW,MINNOW CORP,33,,,", True),
        ("Stock Div Dist,MINW,MINNOW CORP,3,,,", True),
        ("Cash Dividend,MINW,MINNOW CORP,,,,$2000.00", False),
        ("Cash Dividend,MINW,MINNOW CORP,,,,$400.00", True),
        ("Long Term Cap Gain,MINW,MINNOW CORP,,,,$2000.00", True),
    ],
)
def test_a_split_or_dividend_too_large_for_the_shares_bought_doubts_their_sale(
    load, tool, event, is_complete
):
    load(schwab(BOUGHT, f"06/03/2024,{event}", "06/02/2025,Sell,MINW,MINNOW CORP,20,$60.00,,$1200.00"))
    assert tool("tax gains --year 2025").data["complete"] is is_complete


def test_positions_settle_a_split_by_an_odd_ratio(load, tool):
    sale = "06/02/2025,Sell,MINW,MINNOW CORP,57,$60.00,,$3420.00"
    history = schwab(BOUGHT, "06/03/2024,Stock Split,MINW,MINNOW CORP,470,,,", sale)
    load(history, positions("08:15 PM ET, 01/06/2025", 0, MINW=570))
    assert not any("usual ratio" in doubt for doubt in tool("tax gains --year 2025").data["doubts"])


def test_a_purchase_before_a_split_is_posted_is_in_new_shares(load, tool):
    load(
        schwab(
            BOUGHT,
            "06/02/2025,Buy,MINW,MINNOW CORP,70,$14.00,,-$980.00",
            "06/04/2025,Stock Split,MINW,MINNOW CORP,300,,,",
            "10/06/2025,Sell,MINW,MINNOW CORP,400,$15.00,,$6000.00",
        )
    )
    assert gains(tool) == (0, 1000, 0)
    assert lots(tool) == ["a MINW 70 980 2025-06-02"]


@pytest.mark.parametrize(
    "reported", ["KIDD,09/02/2025,03/04/2024,25,$1500,$1000", "MINW,09/02/2025,03/04/2024,100,$4500,$4000"]
)
def test_the_realised_gains_of_either_company_divide_a_spin_offs_basis(load, tool, reported):
    history = schwab(
        BOUGHT,
        "04/07/2025,Spin-off,KIDD,KIDDO,25,,,",
        "09/02/2025,Sell,MINW,MINNOW CORP,100,$45.00,,$4500.00",
        "09/02/2025,Sell,KIDD,KIDDO,25,$60.00,,$1500.00",
    )
    title = "Realized Gain/Loss - Lot Details for Joint as of Thu Jan 01 10:00:00 EST 2026"
    load(history, [title, "Symbol,Closed Date,Opened Date,Quantity,Proceeds,Cost Basis (CB)", reported])
    assert gains(tool) == (0, 1000, 0)
    assert tool("tax gains --year 2025").data["complete"]


@pytest.mark.parametrize(("paid", "basis_left"), [(1400, 1400), (5600, 2240)])
def test_the_price_tells_new_shares_from_old_where_both_give_a_usual_ratio(load, tool, paid, basis_left):
    # 300 added to 100 is 4 for 1. Added to 200 it is 5 for 2, and 100 of the second lot's 250 shares are left.
    load(
        schwab(
            BOUGHT,
            f"06/02/2025,Buy,MINW,MINNOW CORP,100,${paid / 100},,-${paid}",
            "06/04/2025,Stock Split,MINW,MINNOW CORP,300,,,",
            "10/06/2025,Sell,MINW,MINNOW CORP,400,$16.00,,$6400.00",
        )
    )
    assert lots(tool) == [f"a MINW 100 {basis_left} 2025-06-02"]


def test_shares_bought_on_the_day_of_a_dividend_do_not_explain_it(load, tool):
    paid = "03/04/2024,Cash Dividend,MINW,MINNOW CORP,,,,$40.00"
    load(schwab(BOUGHT, paid, "06/02/2025,Sell,MINW,MINNOW CORP,20,$60.00,,$1200.00"))
    assert "had a dividend from MINW" in tool("tax gains --year 2025").data["doubts"][0]


def two_takeovers(first_name, second_name):
    return schwab(
        f"01/06/2025,Buy,ACME,{first_name},10,$5.00,,-$50.00",
        f"01/06/2025,Buy,BOLT,{second_name},30,$20.00,,-$600.00",
        f"03/03/2025,Cash Merger Adj,ACME,{first_name},-10,,,",
        f"03/03/2025,Cash Merger Adj,BOLT,{second_name},-30,,,",
        f"03/03/2025,Cash Merger,222222222,{second_name},,,,$900.00",
        f"03/03/2025,Cash Merger,111111111,{first_name},,,,$100.00",
    )


def test_two_takeovers_of_one_day_each_get_their_own_cash(load, book):
    load(two_takeovers("FIRST TRUST ACME", "FIRST TRUST BOLT"))
    rows = Book(book).accounts["a"].transactions
    assert [(row.symbol, row.amount) for row in rows if row.type == "sell"] == [("ACME", 100), ("BOLT", 900)]


def test_cash_that_could_be_either_takeovers_is_not_guessed(book, tool):
    (book / "export.csv").write_text("\n".join(two_takeovers("FIRST TRUST", "FIRST TRUST")))
    assert "the other half" in tool("import export.csv --account a --kind taxable").refused("not_understood")
