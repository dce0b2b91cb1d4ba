"""Words that no reader knows, rows of other accounts, and accounts that trade alike."""

import pytest
import yaml
from support import write

SCHWAB = "Date,Action,Symbol,Description,Quantity,Price,Fees & Comm,Amount"
START = ("01/06/2026,Buy,ACME,ACME CORP,10,$100.00,,-$1000.00", "01/02/2026,Journal,,,,,,$2000.00")
BONUS = "02/02/2026,Loyalty: Bonus,ACME,ACME CORP,,,,$7.00"
PATH = "holdings/accounts/main.yaml"


@pytest.fixture
def bring(book, tool):
    def run(*rows, header=SCHWAB, options=(), account="main"):
        write(book.parent, {"export.csv": "\n".join([header, *rows])})
        return tool(f"import --account {account} --kind taxable", book.parent / "export.csv", *options)

    return run


def stored(book):
    return yaml.safe_load((book / PATH).read_text())["transactions"]


def income_is_complete(tool):
    return tool("tax income --year 2026").data["complete"]


def test_cash_counts_but_is_doubted_until_its_word_is_explained(book, tool, bring):
    assert "--treat 'Loyalty: Bonus=TYPE'" in bring(BONUS, *START).data["notes"][0]
    tool("account confirm main").ok()
    assert (tool("cash").data["total"], income_is_complete(tool)) == (1007, False)
    (book / PATH).write_text((book / PATH).read_text().replace("word:", "note: mine, word:"))

    tool("import --account main --treat", "loyalty: bonus=qualified_dividend").ok()
    row = stored(book)[-1]
    assert (row["type"], row["kind"], row["note"], income_is_complete(tool)) == (
        "dividend",
        "qualified",
        "mine",
        True,
    )

    later = bring(BONUS.replace("02/02", "02/09"), BONUS, *START).data
    assert (later["added"], later["notes"], stored(book)[-1]["type"]) == (1, [], "dividend")


@pytest.mark.parametrize(
    ("treat", "type", "cash"),
    [
        ("Loyalty*=interest", "interest", 1007),
        ("Loyalty*=fee", "fee", 1007),
        ("Loyalty*=ignore", "adjustment", 1000),
    ],
)
def test_a_word_can_be_explained_again(book, tool, bring, treat, type, cash):
    bring(BONUS, *START, options=("--treat", "Loyalty*=long_term_gain")).ok()
    assert bring(BONUS, *START, options=("--treat", treat)).data["added"] == 0
    assert (stored(book)[-1]["type"], tool("cash").data["total"]) == (type, cash)


def test_a_treatment_that_cannot_be_is_refused_or_remarked_on(tool, bring):
    bring(BONUS, *START).ok()
    assert "moves no shares" in tool("import --account main --treat Loyalty*=buy").refused(
        "wrong_treatment", 2
    )
    assert "dividend" in tool("import --account main --treat Loyalty=divdend").refused("usage", 2)
    assert "did you mean" in tool("import --account main --treat Loyalty:Bonus=fee").data["notes"][0]


def test_a_word_that_moves_shares_stops_until_it_is_explained(tool, bring):
    rows = ("02/02/2026,Gave Away,ACME,ACME CORP,4,,,", *START)
    assert "--treat 'Gave Away=TYPE'" in bring(*rows).refused("not_understood")
    bring(*rows, options=("--treat", "Gave Away=transfer_out")).ok()
    assert (bring(*rows).data["added"], tool("position list").data[0]["shares"]) == (0, 6)
    assert "delete those rows" in bring(*rows, options=("--treat", "Gave Away=split")).refused(
        "not_understood"
    )


def test_a_row_typed_in_place_of_an_unknown_one_is_not_doubled(book, tool, bring):
    write(book, {PATH: "kind: taxable\ntransactions:\n  - {date: 2026-02-03, type: interest, amount: 7}\n"})
    bring(BONUS, *START).ok()
    assert (tool("cash").data["total"], stored(book)[-1]["type"]) == (1007, "interest")


def test_an_export_that_knows_the_row_explains_it(book, bring):
    bring(BONUS, *START).ok()
    assert bring(BONUS.replace("Loyalty: Bonus", "Cash Dividend")).data["added"] == 0
    assert (stored(book)[-1]["type"], "word" in stored(book)[-1]) == ("dividend", False)


def test_only_the_chosen_accounts_rows_are_judged(book, bring):
    header = "Run Date,Account,Action,Symbol,Description,Quantity,Price,Amount"
    rows = (
        "02/02/2026,Mine X11111111,LOYALTY BONUS ACME CORP (ACME) (Cash),ACME,ACME CORP,0,,7",
        "02/02/2026,Hers X22222222,YOU BOUGHT ACME CORP,ACME,ACME CORP,1,100,",
    )
    assert "no amount" in bring(*rows, header=header, options=("--from", "Hers")).refused("not_understood")
    bring(*rows, header=header, options=("--from", "Mine")).ok()
    assert [row["word"] for row in stored(book)] == ["LOYALTY BONUS"]


def test_accounts_that_trade_alike_can_both_import_but_one_that_does_not_is_refused(bring):
    more = "02/02/2026,Buy,ACME,ACME CORP,1,$100.00,,-$100.00"
    bring(START[0].replace("ACME", "BOLT"), account="other").ok()
    for rows in (START, [more]):
        bring(*rows).ok()
        assert "in main too" in bring(*rows, account="spouse").data["notes"][0]
    assert "belongs to the account" in bring(more, account="other").refused("wrong_account")


@pytest.mark.parametrize(("held", "gain"), [((), 50), (("2026-01-05,buy,ACME,10,44",), 10)])
def test_a_plain_file_of_one_day_is_reversed_only_if_it_must_be(tool, bring, held, gain):
    header = "date,type,symbol,shares,price"
    bring(*held, header=header).ok()
    day = ("2026-02-03,sell,ACME,10,45", "2026-02-03,buy,ACME,10,42", "2026-02-03,buy,ACME,10,40")
    bring(*day, header=header).ok()
    assert tool("tax gains --year 2026").data["short_term"] == gain


@pytest.mark.parametrize(
    ("row", "is_complete"),
    [
        (BONUS, False),
        ("02/02/2026,Settled,ACME 01/30/2026 50.00 C,CALL ACME,,,,-$7.00", False),
        ("02/02/2026,Custody,,CHARGE,,,,-$7.00", True),
    ],
)
def test_gains_are_doubted_only_where_a_holding_is_named(tool, bring, row, is_complete):
    bring(row, *START).ok()
    tool("account confirm main").ok()
    assert tool("tax gains --year 2026").data["complete"] is is_complete
