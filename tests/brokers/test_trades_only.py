from datetime import date

import pytest

from tool.book.models.account import Account
from tool.brokers.coverage import Coverage


def march(*days):
    return tuple(day and date(2026, 3, day) for day in days)


@pytest.mark.parametrize(
    ("since_and_complete", "trades", "whole", "expected"),
    [
        ((None, None), [(3, 9)], [], 3),
        ((None, 5), [(3, 9)], [], 6),
        ((None, 9), [(3, 9)], [], None),
        ((None, None), [(3, 9)], [(1, 20)], None),
        ((3, 9), [], [(1, 5)], 6),
        ((3, 9), [], [(5, 20)], 3),
        ((3, 9), [], [(6, 20), (1, 5)], None),
        ((3, 9), [(1, 2)], [], 1),
    ],
)
def test_only_days_that_no_full_export_covers_are_in_doubt(since_and_complete, trades, whole, expected):
    since, complete = march(*since_and_complete)
    account = Account.model_construct(trades_only_since=since, complete_through=complete, transactions=[])
    coverage = Coverage()
    coverage.trades_only += [march(*span) for span in trades]
    coverage.whole += [march(*span) for span in whole]
    assert coverage.trades_only_since(account) == march(expected)[0]
