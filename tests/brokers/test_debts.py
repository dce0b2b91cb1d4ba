from datetime import date

import pytest

from tool.brokers.debts import debt_of


@pytest.mark.parametrize(
    "description", ["U.S. TREASURY BILL ZERO% SEP 03 2026", "EXAMPLE BANK 4%26 CD FDIC INS DUE 09/03/26US"]
)
def test_the_day_of_maturity_is_read(description):
    assert debt_of("912797AB1", description).matures == date(2026, 9, 3)


def test_bonds_of_one_maturity_are_told_apart_by_coupon():
    symbols = [debt_of("", name).symbol for name in ("T 4 09/30/26", "T 2 1/2 09/30/26")]
    assert symbols == ["T260930C400-BOND", "T260930C250-BOND"]
