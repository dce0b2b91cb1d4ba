from datetime import date
from decimal import Decimal
from fractions import Fraction

import pytest
from support import SHARED, needs_shared

from tool.brokers.export import Export
from tool.brokers.formats import ofx
from tool.brokers.statement import NotUnderstood

LISTED = {
    "111111111": ("STOCK", "ACME"),
    "222222222": ("MF", "VMFXX"),
    "333333333": ("OPT", "ACME260116C50"),
    "444444444": ("DEBT", "T26"),
    "555555555": ("STOCK", "555555555"),
    "666666666": ("STOCK", "NEWCO"),
}
ACME, VMFXX, CALL, NOTE, NO_TICKER, NEWCO = LISTED


def record(tag, leaves, security=ACME, memo="", day="20260302"):
    named = f"<SECID><UNIQUEID>{security}<UNIQUEIDTYPE>CUSIP</SECID>" if security else ""
    return f"<{tag}><INVTRAN><FITID>987654321<DTTRADE>{day}<MEMO>{memo}</INVTRAN>{named}{leaves}</{tag}>"


def bank(kind, amount, memo=""):
    leaves = f"<TRNTYPE>{kind}<DTPOSTED>20260302<TRNAMT>{amount}<MEMO>{memo}"
    return f"<INVBANKTRAN><STMTTRN>{leaves}</STMTTRN></INVBANKTRAN>"


def moved(units, direction, security=ACME, memo="", more=""):
    return record("TRANSFER", f"<UNITS>{units}<TFERACTION>{direction}{more}", security, memo)


def position(security, units):
    return f"<POSMF><INVPOS><SECID><UNIQUEID>{security}</SECID><UNITS>{units}</INVPOS></POSMF>"


def account(*records, after="", number="987654321", broker="vanguard.com", currency="USD", taken="20260331"):
    return (
        f"<INVSTMTTRNRS><INVSTMTRS><DTASOF>{taken}<CURDEF>{currency}"
        f"<INVACCTFROM><BROKERID>{broker}<ACCTID>{number}</INVACCTFROM>"
        "<INVTRANLIST><DTSTART>20260301<DTEND>20260331\n"
        + "\n".join(records)
        + f"</INVTRANLIST>{after}</INVSTMTRS></INVSTMTTRNRS>"
    )


def document(*accounts):
    """The first record is on line 3."""
    listed = "".join(
        f"<{kind}INFO><SECINFO><SECID><UNIQUEID>{cusip}</SECID><TICKER>{ticker}</SECINFO></{kind}INFO>"
        for cusip, (kind, ticker) in LISTED.items()
    )
    return (
        f"OFXHEADER:100\n<OFX><INVSTMTMSGSRSV1>{''.join(accounts)}</INVSTMTMSGSRSV1>"
        f"<SECLISTMSGSRSV1><SECLIST>{listed}</SECLIST></SECLISTMSGSRSV1></OFX>"
    )


def read(text):
    return ofx.read(Export("download.ofx", text.encode()))


def statement(*records, **options):
    (only,) = read(document(account(*records, **options)))
    return only


def sample(name):
    (only,) = ofx.read(Export(name, (SHARED / "samples/brokers/ofx" / name).read_bytes()))
    return only


def brief(found):
    """Each activity as its action, symbol, shares and $amount."""
    return [
        " ".join(
            [each.action.name, *filter(None, [each.symbol])]
            + [
                f"{mark}{n.normalize():f}"
                for mark, n in (("", each.shares), ("$", each.amount))
                if n is not None
            ]
        )
        for each in found.activities
    ]


@needs_shared
def test_etrade_sample():
    found = sample("etrade_2023.qfx")
    assert brief(found) == [
        "BUY V 5.55 $-1344.27",
        "DIVIDEND TSM $104.23",
        "WITHHOLDING TSM $-21.89",
        "BUY TSM 0.76817 $-82.34",
    ]
    assert (found.broker, found.number, found.kind) == ("", "555555555", None)
    assert (found.first_day, found.last_day) == (date(2023, 7, 12), date(2023, 9, 8))
    assert [held[1:5] for held in found.snapshot.held] == [
        ("TSM", Decimal("55.55"), None, None),
        ("V", 500, None, None),
    ]
    assert found.snapshot.cash == Decimal("555.55")


@needs_shared
def test_fidelity_sample():
    found = sample("fidelity_2012.ofx")
    assert len(found.activities) == 17
    assert {
        "BUY INTC 100 $-2571.45",
        "SELL SPY 0.035 $4.8",
        "REINVESTED_BUY XIN 4.909 $-14.47",
        "INTEREST $0.24",
        "FEE $-0.97",
    } < set(brief(found))
    assert not any(found.number in each.source.text for each in found.activities)
    # Taken at 03:30 on the 8th.
    assert (found.snapshot.date, found.snapshot.cash) == (date(2012, 9, 7), Decimal("18073.98"))


@needs_shared
def test_the_other_samples():
    plan = sample("plan_401k.ofx")
    assert brief(plan) == ["BUY FOO 8.846699 $-197.2", "TRANSFER BAR 6.800992", "TRANSFER BAZ -9.060702"]
    assert (plan.kind, plan.snapshot.date, plan.snapshot.cash) == ("401k", date(2014, 6, 30), None)
    assert brief(sample("reinvest.ofx")) == [
        "DIVIDEND TYCDT $93.20976",
        "REINVESTED_BUY TYCDT 31.704 $-93.20976",
    ]
    assert brief(sample("vanguard_transfer_in_v2.ofx")) == [
        "OTHER_ASSET 223.828 $0",
        "OTHER_ASSET 612.584 $0",
    ]


BUY = record("BUYSTOCK", "<UNITS>10<UNITPRICE>5<TOTAL>-50")
DIVIDEND = record("INCOME", "<INCOMETYPE>DIV<TOTAL>9")
REINVEST = record("REINVEST", "<INCOMETYPE>DIV<TOTAL>-9<UNITS>2<UNITPRICE>0")
EUROS = "<CURRATE>1.1<CURSYM>EUR"


@pytest.mark.parametrize(
    ("records", "expected"),
    [
        (BUY + BUY, ["BUY ACME 10 $-50"] * 2),
        (record("BUYMF", "<UNITS>10<TOTAL>50,25"), ["BUY ACME 10 $-50.25"]),
        (record("BUYSTOCK", "<UNITS>-10<TOTAL>50"), ["CANCELLED_BUY ACME 10 $50"]),
        (record("SELLSTOCK", "<UNITS>10<FEES>1<TOTAL>-50"), ["CANCELLED_SELL ACME 10 $-50"]),
        (record("SELLSTOCK", "<UNITS>-1<UNITPRICE>2<COMMISSION>5<TOTAL>-3"), ["SELL ACME 1 $-3"]),
        (record("SELLMF", "<UNITS>-10<WITHHOLDING>5<TOTAL>45"), ["SELL ACME 10 $50", "WITHHOLDING ACME $-5"]),
        (record("BUYSTOCK", "<UNITS>3<TOTAL>0", NEWCO, "SPINOFF"), ["SPINOFF NEWCO 3"]),
        (record("SELLOPT", "<UNITS>-1<TOTAL>99<OPTSELLTYPE>SELLTOOPEN", CALL), ["OPTION -1 $99"]),
        (record("CLOSUREOPT", "<OPTACTION>EXPIRE<UNITS>1", CALL), ["OPTION 1 $0"]),
        (record("BUYDEBT", "<UNITS>1000<TOTAL>-990", NOTE), ["BOND 1000 $-990"]),
        (record("BUYOTHER", "<UNITS>1<TOTAL>-7", NO_TICKER), ["OTHER_ASSET 1 $-7"]),
        (record("INCOME", "<INCOMETYPE>INTEREST<TOTAL>20", NOTE), ["INTEREST $20"]),
        (record("INCOME", "<INCOMETYPE>CGLONG<TOTAL>9"), ["LONG_TERM_GAIN ACME $9"]),
        (record("INCOME", "<INCOMETYPE>CGSHORT<TOTAL>9"), ["SHORT_TERM_GAIN ACME $9"]),
        (record("INCOME", "<INCOMETYPE>MISC<TOTAL>9", memo="ACME DEPOSITARY SHS"), ["ADJUSTMENT ACME $9"]),
        (record("INCOME", "<INCOMETYPE>DIV<TOTAL>9<TAXEXEMPT>Y"), ["EXEMPT_INTEREST ACME $9"]),
        (record("INCOME", "<INCOMETYPE>DIV<TOTAL>-2", memo="FOREIGN TAX PAID"), ["WITHHOLDING ACME $-2"]),
        (
            record("INCOME", "<INCOMETYPE>DIV<TOTAL>85<WITHHOLDING>15"),
            ["DIVIDEND ACME $100", "WITHHOLDING ACME $-15"],
        ),
        (REINVEST, ["DIVIDEND ACME $9", "REINVESTED_BUY ACME 2 $-9"]),
        (DIVIDEND + REINVEST, ["DIVIDEND ACME $9", "REINVESTED_BUY ACME 2 $-9"]),
        (REINVEST.replace(ACME, VMFXX), ["DIVIDEND $9"]),
        (record("INVEXPENSE", "<TOTAL>-1", memo="ADR"), ["FEE ACME $-1"]),
        (record("MARGININTEREST", "<TOTAL>-4", None), ["FEE $-4"]),
        (record("RETOFCAP", "<TOTAL>4"), ["RETURN_OF_CAPITAL ACME $4"]),
        (bank("CREDIT", 500) + bank("CHECK", -20, "TUITION FEE"), ["TRANSFER $500", "TRANSFER $-20"]),
        (bank("OTHER", 3) + bank("OTHER", 2, "CASH IN LIEU"), ["ADJUSTMENT $3", "CASH_IN_LIEU $2"]),
        (bank("INT", -3, "MARGIN INTEREST"), ["FEE $-3"]),
        (record("SPLIT", "<OLDUNITS>15<NEWUNITS>22<FRACCASH>6"), ["SPLIT ACME 7", "CASH_IN_LIEU ACME $6"]),
        (record("SPLIT", "<OLDUNITS>50<NEWUNITS>5"), ["EXCHANGE ACME -50", "EXCHANGE ACME 5"]),
        (moved(5, "OUT") + moved(-5, "OUT"), ["TRANSFER ACME -5"] * 2),
        (moved(5, "IN", VMFXX), ["TRANSFER $5"]),
        (moved(5, "IN", memo="STOCK SPLIT"), ["SPLIT ACME 5"]),
        (
            moved(-200, "OUT", memo="REVERSE SPLITREVERSE SPLIT") + moved(10, "IN", memo="REVERSE SPLIT" * 2),
            ["EXCHANGE ACME -200", "EXCHANGE ACME 10"],
        ),
        (
            moved(8, "OUT", NO_TICKER, "MERGER") + moved(4, "IN", NEWCO, "MERGER"),
            ["EXCHANGE -8", "EXCHANGE NEWCO 4"],
        ),
        (moved(8, "OUT", NO_TICKER, "MERGER"), ["OTHER_ASSET $0"]),
        (BUY.replace("-50", f"-50<CURRENCY>{EUROS}</CURRENCY>"), ["OTHER_ASSET $0"]),
        (BUY.replace("-50", f"-50<ORIGCURRENCY>{EUROS}</ORIGCURRENCY>"), ["BUY ACME 10 $-50"]),
    ],
)
def test_records(records, expected):
    assert brief(statement(records)) == expected


def test_what_moves_nothing_is_skipped():
    found = statement(
        record("JRNLFUND", "<TOTAL>5", None),
        record("JRNLSEC", "<UNITS>5"),
        record("BUYMF", "<UNITS>5<UNITPRICE>1<TOTAL>-5", NO_TICKER, "MONEY FUND PURCHASE"),
        record("SELLMF", "<UNITS>-5<TOTAL>5", VMFXX),
    )
    assert (found.activities, [source.line for source, _ in found.skipped]) == ([], [3, 4, 5, 6])


def test_vmfxx_is_an_ordinary_fund_at_another_broker():
    assert brief(statement(BUY.replace(ACME, VMFXX), broker="etrade.com")) == ["BUY VMFXX 10 $-50"]


@pytest.mark.parametrize(("ticker", "expected"), [("BRKB", ["BUY BRK.B 10 $-50"]), ("SPAXX", [])])
def test_tickers_mean_what_they_do_in_fidelitys_csv(ticker, expected):
    (found,) = read(document(account(BUY, broker="fidelity.com")).replace("ACME", ticker))
    assert brief(found) == expected


def test_a_split_with_only_a_ratio():
    assert statement(record("SPLIT", "<NUMERATOR>3<DENOMINATOR>2")).activities[0].ratio == Fraction(3, 2)


def test_a_transfer_keeps_its_purchase_date_but_has_no_basis():
    (arrival,) = statement(moved(5, "IN", more="<UNITPRICE>9<AVGCOSTBASIS>30<DTPURCHASE>20200102")).activities
    assert (arrival.basis, arrival.price, arrival.acquired) == (None, None, date(2020, 1, 2))


@pytest.mark.parametrize(
    ("swept", "available", "margin", "cash"),
    [(0, 70, 0, 70), (70, 70, 0, 70), (70, 0, 0, 70), (70, 90, 0, None), (0, 0, -500, None)],
)
def test_cash_is_counted_once_or_not_at_all(swept, available, margin, cash):
    positions = position(VMFXX, swept) + position(ACME, 3) + position(NEWCO, -2) + position(CALL, 1)
    balances = f"<INVBAL><AVAILCASH>{available}<MARGINBALANCE>{margin}</INVBAL>"
    snapshot = statement(after=f"<INVPOSLIST>{positions}</INVPOSLIST>{balances}").snapshot
    assert (snapshot.cash, [held.symbol for held in snapshot.held], len(snapshot.not_analysed)) == (
        cash,
        ["ACME"],
        2,
    )


def test_a_statement_in_another_currency_has_no_dollars():
    after = f"<INVPOSLIST>{position(ACME, 3)}</INVPOSLIST><INVBAL><AVAILCASH>5</INVBAL>"
    found = statement(BUY, after=after, currency="CAD")
    assert (brief(found), found.snapshot.held, found.snapshot.cash) == (["OTHER_ASSET $0"], [], None)
    assert "CAD" in found.activities[0].description


def test_dates_are_kept_as_written():
    late = record("INCOME", "<INCOMETYPE>DIV<TOTAL>9", day="20260302230000.000[-8:PST]")
    assert statement(late).activities[0].date == date(2026, 3, 2)


def test_each_account_is_a_statement():
    found = read(document(account(BUY, number="1"), account(number="2")))
    assert [(each.number, len(each.activities)) for each in found] == [("1", 1), ("2", 0)]


def test_comments_cdata_empty_tags_and_bare_ampersands():
    odd = bank("FEE", -1, "<![CDATA[A <B>]]> & C 12345678</MEMO><NAME/><!-- <TRNAMT>5\n-->")
    first, second = statement(odd, bank("FEE", -2, "</MEMO>")).activities
    assert (first.amount, first.description, second.source.line) == (-1, "A <B> & C ...", 5)


@pytest.mark.parametrize(
    ("bad", "words"),
    [
        (record("BUYSTOCK", "<UNITS>1<UNITPRICE>5<FEES>1<TOTAL>0"), "TOTAL of zero"),
        (record("BUYSTOCK", "<UNITS>1"), "no TOTAL"),
        (record("BUYSTOCK", "<UNITS>1<TOTAL>-1,234"), "could be"),
        (record("BUYSTOCK", "<UNITS>NaN<TOTAL>-5"), "not a number"),
        (record("LOAN", "<SUM>5"), "by hand"),
        (BUY.replace("20260302", "20260231"), "not a day"),
        ("<!DOCTYPE x [<!ENTITY a 'b'>]>", "DOCTYPE"),
        ("<A>" * 99 + "</A>" * 99, "nest"),
        ("</INVTRAN>", "do not match"),
    ],
)
def test_refusals_name_the_line(bad, words):
    with pytest.raises(NotUnderstood, match=words) as refusal:
        statement(BUY, bad)
    assert refusal.value.source.line == 4
    assert "987654321" not in refusal.value.source.text


@pytest.mark.parametrize(
    ("odd", "word"),
    [
        (record("INCOME", "<INCOMETYPE>GIFT<TOTAL>5"), "GIFT"),
        (record("LOAN", "<TOTAL>5"), "LOAN"),
        (bank("HOLD", 5), "HOLD"),
    ],
)
def test_cash_under_an_unknown_word_keeps_it(odd, word):
    (kept,) = statement(odd).activities
    assert (kept.action.name, kept.word, kept.amount) == ("UNKNOWN", word, 5)


def test_a_file_cut_short_anywhere_is_refused():
    whole = document(account(BUY))
    for end in range(len("OFXHEADER"), len(whole)):
        with pytest.raises(NotUnderstood):
            read(whole[:end])


def test_other_files():
    assert read("Date,Action,Symbol\n") is None
    with pytest.raises(NotUnderstood, match="not an investment statement"):
        read("OFXHEADER:100\n<OFX><BANKMSGSRSV1><STMTTRNRS></STMTTRNRS></BANKMSGSRSV1></OFX>")
