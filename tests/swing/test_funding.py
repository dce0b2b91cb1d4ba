"""The sleeves spend only the cash that the rest of the book would."""

import pytest
from support import replace
from support.cards import ACCOUNT, FRIDAY, TUESDAY, trades

PLAN = "sleeve plan --main NEW"


def planned(tool):
    data = tool(PLAN).data
    return trades(data["today"] + data["waiting"]), data


@pytest.mark.parametrize(("contracts", "shares"), [(2, 400), (6, 200)])
def test_cash_that_backs_a_written_put_is_not_spent(swing, tool, contracts, shares):
    """After the sale there is $90,000. A put needs $10,000, and the cash sleeve is $30,000."""
    put = f"date: 2025-10-01, type: sell_to_open, contract: BAD 2025-12-19 100 put, contracts: {contracts}, price: 0.01"
    replace(swing / ACCOUNT, "complete_through", f"  - {{{put}}}\ncomplete_through")
    made, data = planned(tool)
    assert made == [(FRIDAY, "sell", "OLD", 600), (TUESDAY, "buy", "NEW", shares)]
    assert any("$60,000.00 is set aside" in note for note in data["notes"]) == (contracts == 6)


def test_no_purchase_is_sized_in_an_account_that_lists_only_trades(swing, tool):
    replace(swing / ACCOUNT, "complete_through", "trades_only_since: 2025-02-03\ncomplete_through")
    made, data = planned(tool)
    assert made == [(FRIDAY, "sell", "OLD", 600), (TUESDAY, "buy", "NEW", None)]
    assert "has only its trades" in data["cash_doubt"]
