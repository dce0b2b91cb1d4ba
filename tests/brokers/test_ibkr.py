from datetime import date
from decimal import Decimal
from fractions import Fraction

import pytest
from support import SHARED, needs_shared
from test_ofx import brief

from tool.brokers.export import Export
from tool.brokers.formats import ibkr
from tool.brokers.statement import NotUnderstood


def element(tag, **fields):
    fields = {
        "currency": "USD",
        "assetCategory": "STK",
        "symbol": "ACME",
        "dateTime": "20260302;100000",
    } | fields
    return (
        f"<{tag} "
        + " ".join(f'{name}="{value}"' for name, value in fields.items() if value is not None)
        + "/>"
    )


def trade(**fields):
    return element("Trade", **{"quantity": 10, "tradePrice": 5, "ibCommission": -1} | fields)


def cash(kind, amount, **fields):
    return element("CashTransaction", type=kind, amount=amount, **fields)


def action(kind, quantity, **fields):
    return element(
        "CorporateAction", **{"type": kind, "quantity": quantity, "proceeds": 0, "actionID": 7} | fields
    )


def period(*records, section="Trades", number="U7654321", days=("20260301", "20260331")):
    start = f'<FlexStatement accountId="{number}" fromDate="{days[0]}" toDate="{days[1]}"><{section}>\n'
    return start + "\n".join(records) + f"</{section}></FlexStatement>"


def document(*periods):
    """The first record is on line 2."""
    return f"<FlexQueryResponse><FlexStatements>{''.join(periods)}</FlexStatements></FlexQueryResponse>"


def read(text):
    return ibkr.read(Export("flex.xml", text.encode()))


def statement(*records, **options):
    (only,) = read(document(period(*records, **options)))
    return only


def sample(name):
    (only,) = read((SHARED / "samples/brokers/ibkr" / name).read_text())
    return only


@needs_shared
def test_activity_sample():
    found = sample("flex_activity_2025.xml")
    assert (found.broker, found.number, found.kind) == ("ibkr", "U12349876", None)
    assert (found.first_day, found.last_day) == (date(2025, 1, 1), date(2026, 1, 1))
    assert (len(found.activities), len(found.skipped)) == (17, 18)
    assert [line for line in brief(found) if "VT" in line] == [
        "BUY VT 130 $-17867.17",
        "WITHHOLDING VT $-21.746",
        "DIVIDEND VT $144.976",
        "BUY VT 28 $-3970.4",
        "BUY VT 10 $-1418",
        "BUY VT 10 $-1418",
        "BUY VT 22 $-3686.8",
    ]
    assert "OTHER_ASSET $995.34" in brief(found)
    assert "Sample Owner" not in repr(found)
    assert [held[1:5] for held in found.snapshot.held] == [("VT", 200, Decimal("28377.0925"), None)]
    assert found.snapshot.cash == Decimal("-0.87")


@needs_shared
def test_corporate_action_sample():
    found = sample("flex_corporate_action_2025.xml")
    in_dollars = ["WITHHOLDING $-1.91", "DIVIDEND $12.72", "WITHHOLDING $-2.09", "DIVIDEND $13.92"]
    assert brief(found) == ["OTHER_ASSET $0"] * 3 + in_dollars
    assert (found.snapshot.held, len(found.snapshot.not_analysed)) == ([], 1)


@needs_shared
def test_confirmations_sample():
    found = sample("flex_trades_2019.xml")
    assert brief(found) == [
        "OPTION -1 $53.679085",
        "BUY BRK.B 100 $-20750",
        "OTHER_ASSET $-3938.231",
        "OTHER_ASSET $0",
        "OTHER_ASSET $-66.36",
        "BUY AAPL 17 $-2891",
        "OPTION 1 $-565.7182",
        "OTHER_ASSET $-2.05",
        "OPTION $-921.22",
        "BOND 2000 $-2011.5",
        "BOND $-25.63",
        "OTHER_ASSET $-2",
    ]
    assert (found.last_day, found.snapshot, found.activities[1].order) == (None, None, "10")


@pytest.mark.parametrize(
    ("records", "expected"),
    [
        (trade() + trade(quantity=-4, dateTime="20260302;093000"), ["SELL ACME 4 $19", "BUY ACME 10 $-51"]),
        (trade(notes="R") + trade(levelOfDetail="ORDER"), ["REINVESTED_BUY ACME 10 $-51"]),
        (trade(buySell="BUY (Ca.)", quantity=-10, ibCommission=1), ["CANCELLED_BUY ACME 10 $51"]),
        (trade(notes="Ca", netCash=-49), ["CANCELLED_SELL ACME 10 $-49"]),
        (trade(assetCategory="WAR", proceeds=-50), ["OTHER_ASSET $-51"]),
        (trade(currency="CAD"), ["OTHER_ASSET $0"]),
        (cash("Deposits &amp; Withdrawals", -5, symbol=""), ["TRANSFER $-5"]),
        (cash("Payment In Lieu Of Dividends", 5), ["NONQUALIFIED_DIVIDEND ACME $5"]),
        (cash("Dividends", 5, description="ACME (Return of Capital)"), ["RETURN_OF_CAPITAL ACME $5"]),
        (cash("Dividends", 5, levelOfDetail="SUMMARY"), ["DIVIDEND ACME $5"]),
        (cash("Dividends", 5, accountId="-") + cash("Dividends", 5), ["DIVIDEND ACME $5"]),
        (cash("Bond Interest Received", 5, assetCategory="BOND"), ["INTEREST $5"]),
        (action("FS", 30) + action("SD", 1, actionID=8), ["SPLIT ACME 30", "SPLIT ACME 1"]),
        (action("RS", -50, symbol="ACME.OLD") + action("RS", 5), ["EXCHANGE ACME -50", "EXCHANGE ACME 5"]),
        (
            action("FS", -5, symbol="20260302172441ACME") + action("FS", 10),
            ["EXCHANGE ACME -5", "EXCHANGE ACME 10"],
        ),
        (action("IC", -5) + action("IC", 5, symbol="NEWCO.NEW"), ["EXCHANGE ACME -5", "EXCHANGE NEWCO 5"]),
        (action("TC", -5, proceeds=90), ["CASH_MERGER ACME -5 $90"]),
        (action("DW", -5), ["SELL ACME 5 $0"]),
        (action("TM", -1000, assetCategory="BILL", proceeds=1000), ["BOND -1000 $1000"]),
        (element("Transfer", direction="OUT", quantity=5, transferPrice=9), ["TRANSFER ACME -5"]),
        (element("Transfer", direction="IN", assetCategory="CASH", cashTransfer=80), ["TRANSFER $80"]),
    ],
)
def test_records(records, expected):
    assert brief(statement(records)) == expected


def test_what_a_description_tells():
    spinoff, split = statement(
        action("SO", 2, symbol="NEWCO", description="ACME(US1) SPINOFF  1 FOR 5 (NEWCO, NEW CO, US2)"),
        action("RS", -9, actionID=8, description="ACME(US1) SPLIT 1 FOR 10 (ACME, ACME INC, US1)"),
    ).activities
    assert (spinoff.symbol, spinoff.parent, split.ratio) == ("NEWCO", "ACME", Fraction(1, 10))


@pytest.mark.parametrize(
    "written", ["2026-03-02, 10:00:00", "20260302100000", "03/02/2026;100000", "02-Mar-26 10:00"]
)
def test_date_formats(written):
    assert statement(trade(dateTime=written), days=("03/01/2026", "03/31/2026")).activities[0].date == date(
        2026, 3, 2
    )


def test_a_date_that_could_be_either_way_round_is_refused():
    with pytest.raises(NotUnderstood, match="could be"):
        statement(trade(dateTime="03/02/2026"))


@pytest.mark.parametrize(
    ("total", "expected"),
    [(5, [(2, 20, date(2024, 1, 2)), (3, None, date(2025, 1, 2))]), (6, [(6, 50, None)])],
)
def test_lots_are_taken_only_if_they_add_up(total, expected):
    found = statement(
        element("OpenPosition", levelOfDetail="SUMMARY", position=total, costBasisMoney=50),
        element(
            "OpenPosition", levelOfDetail="LOT", position=2, costBasisMoney=20, openDateTime="20240102;1"
        ),
        element("OpenPosition", levelOfDetail="LOT", position=3, costBasisMoney=0, openDateTime="20250102;1"),
        element("OpenPosition", symbol="NEWCO", position=-3),
        section="OpenPositions",
    )
    assert [held[2:5] for held in found.snapshot.held] == expected
    assert (found.snapshot.date, len(found.snapshot.not_analysed), found.last_day) == (
        date(2026, 3, 31),
        1,
        None,
    )


@pytest.mark.parametrize(("base", "expected"), [("USD", 12), ("CHF", None), ("", None)])
def test_the_base_currency_total_is_cash_only_in_dollars(base, expected):
    text = document(
        period('<CashReportCurrency currency="BASE_SUMMARY" endingCash="12"/>', section="CashReport")
    )
    information = f'<AccountInformation currency="{base}" customerType="IRA-Roth New"/>'
    (found,) = read(text.replace("<CashReport>", information + "<CashReport>"))
    assert (found.snapshot.cash, found.snapshot.is_whole_account, found.kind) == (expected, False, "roth")


def test_the_periods_of_an_account_are_one_statement():
    march, april = period(trade()), period(trade(dateTime="20260402"), days=("20260401", "20260430"))
    first, second = read(document(april, march, period(number="U2")))
    assert (len(first.activities), first.last_day, second.number) == (2, date(2026, 4, 30), "U2")
    with pytest.raises(NotUnderstood, match="one period at a time"):
        read(document(march, march))


@pytest.mark.parametrize(
    ("bad", "words"),
    [
        (trade(quantity=-1, openCloseIndicator="C;O"), "sells short"),
        (trade(currency=None), "no currency"),
        (trade(ibCommission=None), "no ibCommission"),
        (trade(quantity="ten"), "not a number"),
        (trade(accountId="U2"), "mixes accounts"),
        (element("Order", quantity=1), "select Executions"),
        (cash("Dividends", "five", accountId="U7654321"), "not a number"),
        (action("RS", -5, proceeds=9) + action("RS", 2), "cash and shares"),
        ("<Trade", "damaged"),
        ("<a>" * 99, "nest"),
        ("<!DOCTYPE x [<!ENTITY a 'b'>]>", "DOCTYPE"),
    ],
)
def test_refusals_name_the_line(bad, words):
    with pytest.raises(NotUnderstood, match=words) as refusal:
        statement(cash("Dividends", 1), bad)
    assert refusal.value.source.line == 3
    assert "U7654321" not in refusal.value.source.text


def test_other_files():
    assert read("<PortfolioResponse/>") is None
    with pytest.raises(NotUnderstood, match="holds no statement"):
        read("<FlexStatementResponse><Status>Fail</Status></FlexStatementResponse>")


def test_records_of_an_unknown_type_keep_their_word():
    found = statement(cash("Lottery", 5), action("ZZ", 3)).activities
    assert {(each.action.name, each.word, each.amount, each.shares) for each in found} == {
        ("UNKNOWN", "Lottery", 5, None),
        ("UNKNOWN", "ZZ", None, 3),
    }
