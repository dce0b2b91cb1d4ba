"""Company facts are parsed once for each reply, and what is kept never answers for another reply or an earlier day."""

import json
from datetime import UTC, date, datetime
from decimal import Decimal

from tool.net.cache import Recording
from tool.sources.sec import xbrl
from tool.sources.sec.company import Reported
from tool.sources.sec.packed import Packed

MARCH = Reported(None, date(2025, 3, 31), Decimal("10.50"), date(2025, 5, 1))
JUNE = Reported(None, date(2025, 6, 30), Decimal(12), date(2025, 8, 1))


def assets(root, day, *rows):
    listed = [{"end": str(r.end), "val": float(r.value), "filed": str(r.filed), "form": "10-Q"} for r in rows]
    body = json.dumps({"facts": {"us-gaap": {"Assets": {"units": {"USD": listed}}}}}).encode()
    reply = Recording("http://127.0.0.1/facts", datetime(2025, 9, 1, tzinfo=UTC), body)
    return xbrl.company_facts_in(root, reply, date.fromisoformat(day))[0].by_tag["Assets"]


def test_a_reply_is_parsed_once(tmp_path, monkeypatch):
    assert assets(tmp_path, "2025-08-01", MARCH, JUNE) == [MARCH, JUNE]
    monkeypatch.delattr(xbrl, "read_company_facts")
    assert assets(tmp_path, "2025-08-08", MARCH, JUNE) == [MARCH, JUNE]


def test_a_new_reply_and_an_earlier_day_get_their_own_figures(tmp_path):
    assert assets(tmp_path, "2025-09-01", MARCH) == [MARCH]
    assert assets(tmp_path, "2025-09-01", MARCH, JUNE) == [MARCH, JUNE]
    assert assets(tmp_path, "2025-07-31", MARCH, JUNE) == [MARCH]
    assert assets(tmp_path, "2025-05-01", JUNE, MARCH) == [MARCH]
    assert assets(tmp_path, "2025-08-01", JUNE, MARCH) == [JUNE, MARCH]


def test_a_second_source_adds_only_its_later_filings():
    packed, inline = Packed.copy_of({"Assets": [MARCH]}), JUNE._replace(is_inline=True, doubt="unclear")
    packed.add_filings("Assets", {"Assets": [MARCH._replace(value=Decimal(9)), inline]})
    assert dict(packed) == {"Assets": [MARCH, inline]}
    assert str(packed["Assets"][0].value) == "10.50"
