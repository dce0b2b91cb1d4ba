"""What a second import does to a stored row, and what a row keeps for those who analyse it."""

from datetime import date

from support.csv_exports import read_one

from tool.brokers.drafts import draft, with_ids
from tool.brokers.statement import Source
from tool.brokers.upgrades import upgraded

SOURCE, DAY = Source(1, ""), date(2026, 2, 2)


def test_a_successor_has_the_old_id_and_keeps_only_the_investors_edits():
    (old,) = with_ids([draft(SOURCE, DAY, "transfer_in", symbol="ACME", shares="5", note="theirs")])
    (new,) = with_ids([draft(SOURCE, DAY, "vest", symbol="ACME", shares="5", price="9").succeeding(old)])
    vest = {
        "date": "2026-02-02",
        "type": "vest",
        "symbol": "ACME",
        "shares": "5",
        "price": "9",
        "id": old.row.id,
    }
    assert upgraded(old.fields, new).fields == vest
    assert upgraded(old.fields | {"note": "mine"}, new).fields == vest | {"note": "mine"}
    assert upgraded(old.fields | {"basis": "40"}, new) is None
    assert upgraded(vest, new) is None


def test_a_key_that_the_investor_deleted_stays_deleted():
    new = draft(SOURCE, DAY, "dividend", amount="5", kind="qualified")
    assert upgraded({"date": "2026-02-02", "type": "dividend", "amount": "5"}, new) is None


def test_an_option_keeps_its_word_its_figures_and_both_dates():
    (sale,) = read_one(
        "Date,Action,Symbol,Description,Quantity,Price,Fees & Comm,Amount",
        "02/04/2026 as of 02/02/2026,Sell to Open,ACME 03/20/2026 50.00 C,CALL ACME,2,$3.00,$1.00,$599.00",
    ).activities
    assert (sale.word, sale.security, sale.shares, sale.price) == (
        "Sell to Open",
        "ACME 03/20/2026 50.00 C",
        -2,
        3,
    )
    assert (sale.date, sale.posted) == (DAY, date(2026, 2, 4))
