import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import date

import pytest
from support import needs_shared
from support.edgar_site import CONTACT, TICKERS, facts_of, facts_path, form4, invent, list_path, replay, start
from support.loopback import FAILURES, recorded, status

from tool.net.terms import Unavailable
from tool.sources.sec.company import NotAFiler
from tool.sources.sec.edgar import Edgar

DAY = date(2026, 3, 15)
REPORT = ("10-K", "2026-02-01", b"Form 10-K or 10-Q")
BUY = ("4", "2026-03-04", form4(("2026-03-02", "P", 10, 5)))
BUY_PATH = "/Archives/edgar/data/1/000000000126000001/form.xml"


@pytest.fixture
def sec(serve, monkeypatch):
    return start(serve, monkeypatch)


@pytest.fixture
def fetch(tmp_path):
    """Each call is a new run over the same cache."""
    return lambda symbol="ACME", day=DAY, offline=False, **options: Edgar(tmp_path, offline=offline).company(
        symbol, day, **options
    )


def asked(sec):
    paths = [request["key"] for request in sec.requests]
    sec.requests.clear()
    return paths


def test_the_contact_is_sent_and_never_stored(sec, fetch, tmp_path):
    invent(sec, REPORT, BUY)
    company = fetch()
    assert (company.gaps, facts_of(company, DAY)["insider_buys"].value) == ([], 50)
    assert set(company.batches) == {"filings:ACME", "xbrl:ACME", "insiders:ACME"}
    assert all(CONTACT in request["headers"]["User-Agent"] for request in sec.requests)
    assert CONTACT not in repr(company) + "".join(path.read_text() for path in tmp_path.rglob("*.reply"))


def test_without_a_contact_nothing_is_asked(sec, fetch, tmp_path, monkeypatch):
    monkeypatch.delenv("TOOL_SEC_CONTACT")
    for call in (fetch, lambda: Edgar(tmp_path, offline=False).identify("ACME", None, DAY)):
        with pytest.raises(Unavailable) as raised:
            call()
        assert "set TOOL_SEC_CONTACT" in raised.value.remedy
    assert not sec.requests


def test_only_what_can_have_changed_is_fetched_again(sec, fetch, monkeypatch):
    invent(sec, REPORT, BUY)
    first = fetch()
    assert len(asked(sec)) == 5
    assert (fetch(), asked(sec)) == (first, [])
    monkeypatch.setenv("TOOL_NOW", "2026-03-15T20:00")
    fetch()
    assert asked(sec) == [list_path(1)]
    monkeypatch.setenv("TOOL_NOW", "2026-03-15T22:00")
    fetch(day=date(2026, 3, 13))
    assert asked(sec) == []
    invent(sec, REPORT, BUY, ("10-Q", "2026-03-15", b"Form 10-K or 10-Q"))
    assert facts_of(fetch(), DAY)["revenue_q"].value == 102
    assert asked(sec) == [list_path(1), facts_path(1), "/Archives/edgar/data/1/000000000126000002/main.htm"]


def test_having_no_figures_is_remembered_until_a_report_or_for_a_month(sec, fetch, monkeypatch):
    def is_asked_on(day):
        monkeypatch.setenv("TOOL_NOW", day)
        with_none = fetch(day=date.fromisoformat(day)).why_no_statements
        assert "no tagged figures" in with_none
        assert fetch(day=date.fromisoformat(day), offline=True).why_no_statements == with_none
        return facts_path(1) in asked(sec)

    invent(sec, REPORT)
    del sec.replies[facts_path(1)]
    days = ("2026-02-02", "2026-02-02", "2026-02-09", "2026-03-01", "2026-03-08", "2026-04-05")
    # At first SEC's data may only be late.
    assert [is_asked_on(day) for day in days] == [True, False, True, True, False, True]
    monkeypatch.setenv("TOOL_NOW", "2026-04-12")
    invent(sec, REPORT, ("10-Q", "2026-04-10", b"Form 10-K or 10-Q"))
    assert facts_of(fetch(day=date(2026, 4, 12)), "2026-04-12")["revenue_q"].value == 101


def test_a_404_for_figures_that_were_there_before_is_not_remembered(sec, fetch, monkeypatch):
    invent(sec, REPORT)
    fetch()
    invent(sec, REPORT, ("10-Q", "2026-03-16", b"Form 10-K or 10-Q"))
    sec.replies[facts_path(1)] = [status(404), sec.replies[facts_path(1)]]
    monkeypatch.setenv("TOOL_NOW", "2026-04-12")
    assert [bool(fetch(day=date(2026, 4, 12)).statements) for _ in range(2)] == [False, True]


def test_an_amendment_that_sec_s_data_is_a_week_late_with_is_still_awaited(sec, fetch, monkeypatch):
    invent(sec, REPORT, ("10-K/A", "2026-03-08"))
    for day in (15, 22, 29):
        monkeypatch.setenv("TOOL_NOW", f"2026-03-{day}")
        fetch(day=date(2026, 3, day))
        assert (facts_path(1) in asked(sec)) == (day < 29)


def test_an_unknown_ticker_is_looked_for_in_today_s_list_once(sec, fetch, monkeypatch):
    invent(sec, REPORT)
    fetch()
    monkeypatch.setenv("TOOL_NOW", "2026-03-16")
    for symbol in ("NEW", "NEWER"):
        with pytest.raises(NotAFiler):
            fetch(symbol)
    assert len(sec.asked_for(TICKERS)) == 2


def test_offline_counts_are_dated_to_the_cached_list(sec, fetch, monkeypatch):
    invent(sec, REPORT, BUY)
    fetch()
    asked(sec)
    monkeypatch.setenv("TOOL_NOW", "2026-07-01")
    fact = facts_of(fetch(day=date(2026, 7, 1), offline=True), "2026-07-01")["insider_buys"]
    assert (fact.value, fact.as_of, asked(sec)) == (50, DAY, [])


@pytest.mark.parametrize("failure", FAILURES)
@pytest.mark.parametrize("path", [TICKERS, list_path(1), facts_path(1), BUY_PATH])
def test_a_failure_costs_its_own_part_and_is_not_kept(sec, fetch, monkeypatch, path, failure):
    monkeypatch.setenv("TOOL_SEC_TIMEOUT", "0.3" if failure == "hang" else "10")
    invent(sec, REPORT, BUY)
    sec.replies[path], words = FAILURES[failure]
    if path in (TICKERS, list_path(1)):
        with pytest.raises(Unavailable) as raised:
            fetch()
        assert words in str(raised.value)
        assert not isinstance(raised.value, NotAFiler)
    else:
        company = fetch()
        facts = facts_of(company, DAY)
        lost, kept = ("insider_buys", "revenue_ttm")[:: 1 if path == BUY_PATH else -1]
        assert words in company.gaps[0].cause
        assert facts[lost].missing
        # A long Retry-After ends the other requests as well.
        assert failure == "429" or facts[kept.replace("_ttm", "_q")].value
    invent(sec, REPORT, BUY)
    assert fetch().gaps == []


def test_a_short_retry_after_is_waited_for(sec, fetch):
    invent(sec, REPORT)
    sec.replies[TICKERS] = [status(429, Retry_After=1), sec.replies[TICKERS]]
    assert fetch().name == "Acme"
    assert sec.requests[1]["time"] - sec.requests[0]["time"] >= 1


@pytest.mark.parametrize("code", [403, 429])
def test_the_first_refusal_ends_the_run_s_requests(sec, tmp_path, code):
    invent(sec, REPORT)
    sec.replies[list_path(1)] = status(code, b"<html>Blocked</html>")
    edgar = Edgar(tmp_path, offline=False)
    for _ in range(3):
        with pytest.raises(Unavailable, match=f"HTTP {code}") as raised:
            edgar.company("ACME", DAY)
        assert raised.value.remedy.startswith("wait ten minutes")
    assert asked(sec) == [TICKERS, list_path(1)]


def test_one_company_s_forms_are_fetched_side_by_side_within_the_limit(sec, fetch, monkeypatch):
    monkeypatch.delenv("TOOL_SEC_RATE")
    invent(sec, REPORT, *[BUY] * 8)
    sec.latency = 0.6
    fetch()
    times = [request["time"] for request in sec.requests[2:]]
    assert 8 * 0.1 < times[-1] - times[0] < 8 * 0.45


def test_two_classes_share_their_requests_and_get_nothing_per_share(sec, tmp_path):
    invent(sec, REPORT, BUY, tickers=("BRK-B", "BRK-A"))
    edgar = Edgar(tmp_path, offline=False)
    with ThreadPoolExecutor() as pool:
        companies = list(pool.map(edgar.company, ("BRK.A", "BRK.B"), (DAY, DAY)))
    assert all("several classes" in each.why_not_per_share for each in companies)
    assert len(sec.requests) == 5


@pytest.mark.parametrize(
    ("symbol", "filing", "reason"),
    [("ACME", BUY, ""), ("ACMEP", BUY, "main listing"), ("ACME", ("F-6EF", "2020-01-02"), "depositary")],
)
def test_per_share_figures_belong_to_the_ordinary_shares(sec, fetch, symbol, filing, reason):
    invent(sec, filing, REPORT, tickers=("ACME", "ACMEP"))
    company = fetch(symbol)
    why = company.why_not_per_share or company.why_no_ratio
    assert reason in why if reason else not why


@pytest.mark.parametrize(("form", "sic"), [("NPORT-P", ""), ("10-K", "6221")])
def test_a_fund_is_not_a_filer(sec, fetch, form, sic):
    invent(sec, (form, "2026-02-01"), ("8-K", "2026-02-02"), sic=sic, name="Acme Gold Trust")
    with pytest.raises(NotAFiler, match="a fund"):
        fetch()


def test_a_missing_page_inside_the_90_days_leaves_no_insider_totals(sec, fetch):
    page = {
        "name": "CIK0000000001-submissions-001.json",
        "filingFrom": "2020-01-01",
        "filingTo": "2026-01-20",
    }
    invent(sec, REPORT, BUY, pages=[page])
    facts = facts_of(fetch(), DAY)
    assert (facts["insider_buys"].value, facts["revenue_q"].value) == (None, 100)


def test_a_grave_8k_is_not_crowded_out(sec, fetch):
    routine = [("8-K", f"2026-03-0{day}", None, "8.01") for day in range(1, 8)]
    invent(
        sec, ("8-K", "2025-11-01", None, "1.03"), ("8-K", "2026-01-05", None, "4.02,9.01"), REPORT, *routine
    )
    texts = [fact.text for fact in facts_of(fetch(), DAY).values() if fact.text]
    assert texts == [
        *["8-K: other event"] * 2,
        "10-K: period to 2026-01-02",
        "8-K: earlier statements unreliable",
    ]


@needs_shared
def test_an_adr_with_only_paperwork_is_not_a_filer(sec, fetch):
    invent(sec, tickers=["SMEGF"])
    sec.replies[list_path(1)] = recorded("sec/submissions/SMEGF_adr.json")
    with pytest.raises(NotAFiler, match="no reports"):
        fetch("SMEGF")


@needs_shared
def test_nothing_filed_after_the_day_is_held(sec, fetch):
    replay(sec)
    day = date(2025, 10, 29)
    company = fetch("AAPL", day)
    assert max(each.filed for each in company.filings) <= day
    assert max(row.filed for rows in company.statements.values() for row in rows) == date(2025, 8, 1)
    # Its Form 4s are not among the recordings.
    assert "could not be had" in facts_of(company, day)["insider_sales"].missing


@needs_shared
@pytest.mark.parametrize(
    ("symbol", "day", "reported"),
    [
        ("AAPL", "2025-10-29", "2025-07-31"),
        ("AAPL", "2025-10-30", "2025-10-30"),
        ("MSFT", "2025-10-29", "2025-10-29"),
        ("TSLA", "2026-01-10", "2025-10-22"),
        ("TSLA", "2026-01-28", "2026-01-28"),
        ("TSLA", "2025-04-22", "2025-04-22"),
        # NVIDIA warned on 8 August, and reported on the 24th.
        ("NVDA", "2022-08-15", "2022-05-25"),
    ],
)
def test_the_last_earnings_are_not_deliveries_or_a_warning(sec, fetch, symbol, day, reported):
    replay(sec)
    assert str(fetch(symbol, date.fromisoformat(day), filings_only=True).last_earnings) == reported


@needs_shared
def test_an_older_page_is_fetched_only_for_a_day_that_needs_it(sec, fetch):
    replay(sec)
    fetch("TSLA", filings_only=True)
    assert len(asked(sec)) == 2
    for expected in (1, 0):
        filings = fetch("TSLA", date(2017, 6, 1), filings_only=True).filings
        assert next(each.period for each in filings if each.form == "10-K") == date(2016, 12, 31)
        assert len(asked(sec)) == expected


def test_the_client_loads_neither_pandas_nor_httpx():
    code = "import sys, tool.sources.sec.edgar; print({'pandas', 'httpx'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
