from datetime import date
from decimal import Decimal

import pytest
from support import needs_shared
from support.csv_exports import activities, held, read, read_one, refusal, sample_text, skipped_lines

HEADER = "Run Date,Action,Symbol,Description,Type,Quantity,Price ($),Commission ($),Fees ($),Amount ($)"


@needs_shared
def test_history_of_2019():
    statement = read_one(sample_text("fidelity/history_2019.csv"))
    assert (statement.number, len(statement.activities)) == ("X12345678", 18)
    assert ["REINVESTMENT,987654321" in source.text for source, _ in statement.skipped] == [True]
    assert {
        "2017-09-20 SELL NVDA 12 1487.38",
        "2017-08-26 OPTION - - -3210.98",
        "2017-09-29 BOND - - 10000",
        "2017-11-09 INTEREST - - 2.34",
    } <= set(activities(statement))


@needs_shared
def test_history_of_several_accounts():
    statements = read(sample_text("fidelity/history_18_columns_2025.csv"))
    kinds = [(each.kind, len(each.activities)) for each in statements]
    assert kinds == [("ira", 2), ("hsa", 1), (None, 13), (None, 4), (None, 1)]
    assert "2025-11-17 EXCHANGE LSEGY 1060 -" in activities(statements[2])


@needs_shared
def test_identical_fills_stay_two_and_a_download_date_proves_nothing():
    statement = read_one(sample_text("fidelity/history_14_columns_2026.csv"))
    assert activities(statement).count("2025-12-24 BUY VT 10 -1420.35") == 2
    assert (activities(statement)[0], statement.last_day) == ("2025-11-24 INTEREST - - 0.17", None)


@needs_shared
def test_positions_sample():
    brokerage, hsa, _, plan = read(sample_text("fidelity/positions_2023.csv"))
    assert (brokerage.snapshot.cash, len(brokerage.snapshot.not_analysed)) == (Decimal("200.21"), 1)
    assert "912810FS2-BOND 44000 - -" in held(brokerage)
    assert (held(hsa), hsa.snapshot.date, plan.kind) == (
        ["VTI 261.165 62448.01 -"],
        date(2023, 1, 25),
        "401k",
    )


def test_a_value_beside_shares_is_not_cash():
    statement = read_one(
        HEADER,
        """
        06-09-2026,Contributions,,TARGET 2050,,,2.5,,,,100
        06-08-2026,YOU BOUGHT RSU#### AS OF 06-07-26,EXMP,EXAMPLE,Cash,4,50,,,0
        06-06-2026,REVERSE SPLIT R/S FROM 12345A101#REOR M0051256380001,TINY,TINY,Cash,1,,,,20
        06-06-2026,REVERSE SPLIT R/S TO 12345A200#REOR M0051256380000,12345A101,TINY,Cash,-10,,,,-20
        06-05-2026,DISTRIBUTION SPINOFF FROM:(EXMP ),KID,KID,Shares,2,,,,60
        06-04-2026,DISTRIBUTION EXAMPLE,EXMP,EXAMPLE,Shares,30,,,,1500
        06-03-2026,TRANSFER OF ASSETS ACAT RECEIVE,BRKB,BERKSHIRE,Cash,3,400,,,1200
        06-02-2026,REINVESTMENT,SPAXX,MONEY MARKET,Cash,1.5,1,,,-1.5
        06-02-2026,DIVIDEND RECEIVED,SPAXX,MONEY MARKET,Cash,0.000,,,,1.5
        06-01-2026,JOURNALED JNL VS A/C TYPES,,No Description,Cash,0.000,,,,-9
        """,
        name="History_for_Account_Z12345678 (1).csv",
    )
    assert activities(statement) == [
        "2026-06-02 DIVIDEND - - 1.5",
        "2026-06-03 TRANSFER BRK.B 3 -",
        "2026-06-04 SPLIT EXMP 30 -",
        "2026-06-05 SPINOFF KID 2 -",
        "2026-06-06 EXCHANGE - -10 -",
        "2026-06-06 EXCHANGE TINY 1 -",
        "2026-06-07 VEST EXMP 4 -",
        "2026-06-09 PLAN_UNITS - 2.5 0",
    ]
    _, transfer, _, spinoff, old, new, vest, _ = statement.activities
    assert (transfer.price, transfer.basis, spinoff.parent, vest.price) == (None, None, "EXMP", 50)
    assert old.group == new.group != ""
    assert (statement.number, skipped_lines(statement)) == ("Z12345678", [9, 11])


@pytest.mark.parametrize(
    ("row", "reason"),
    [
        ("06/01/2026,YOU BOUGHT,EXMP,EXAMPLE,Cash,USD,50,,,-200", "mislabeled"),
        ("06/01/2026,YOU SOLD,EXMP,EXAMPLE,Cash,50,-4,,,200", "mislabeled"),
        ("06/01/2026,DIVIDEND RECEIVED,EXMP,EXAMPLE,Cash,,0.000,,,2", "mislabeled"),
    ],
)
def test_refused_rows(row, reason):
    assert reason in refusal(HEADER, row)


def test_pending_activity_is_cash():
    statement = read_one(
        """
        Account Number,Account Name,Symbol,Description,Quantity,Last Price,Current Value,Cost Basis Total
        Z1,ROTH IRA,SPAXX**,HELD IN MONEY MARKET,,,$500.00,,
        Z1,ROTH IRA,EXMP,EXAMPLE,2,$50.00,$100.00,--,
        Z1,ROTH IRA,Pending Activity,,,,-$100.00,,
        """,
        name="Portfolio_Positions_Jun-30-2026.csv",
    )
    assert (statement.kind, held(statement)) == ("roth", ["EXMP 2 - -"])
    assert (statement.snapshot.cash, statement.snapshot.date) == (400, date(2026, 6, 30))
