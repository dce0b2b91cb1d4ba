from datetime import datetime

import pytest

from tool.core.calendar import last_close


# The NYSE closed at 13:00 on 2025-07-03, 2025-11-28 and 2025-12-24, and kept its hours on New Year's Eve.
@pytest.mark.parametrize(
    ("moment", "day"),
    [
        ("2025-07-03T13:00", "2025-07-03"),
        ("2025-11-28T14:00", "2025-11-28"),
        ("2025-12-24T12:59", "2025-12-23"),
        ("2025-12-24T13:00", "2025-12-24"),
        ("2025-12-31T15:59", "2025-12-30"),
        ("2025-12-31T16:00", "2025-12-31"),
    ],
)
def test_a_half_day_ends_at_one(moment, day):
    assert str(last_close(datetime.fromisoformat(moment))) == day
