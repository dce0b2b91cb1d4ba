"""Five years of valuations and the peers', through the real gather on real filings."""

import gzip
import json
from datetime import date, timedelta
from statistics import median

import pytest
from support import SHARED, facts_of, needs_shared, watch, write
from support.edgar_site import TICKERS, facts_path, list_path, replay, start

pytestmark = needs_shared
DAY = date(2025, 9, 8)
# Apple's diluted EPS as its releases gave it, in today's shares, by the day that the report was filed.
APPLE = {
    "2019-10-31": 3.03 / 4, "2020-01-29": 4.99 / 4, "2020-05-01": 2.55 / 4, "2020-07-31": 2.58 / 4,
    "2020-10-30": 0.73, "2021-01-28": 1.68, "2021-04-29": 1.40, "2021-07-28": 1.30,
    "2021-10-29": 1.24, "2022-01-28": 2.10, "2022-04-29": 1.52, "2022-07-29": 1.20,
    "2022-10-28": 1.29, "2023-02-03": 1.88, "2023-05-05": 1.52, "2023-08-04": 1.26,
    "2023-11-03": 1.46, "2024-02-02": 2.18, "2024-05-03": 1.53, "2024-08-02": 1.40,
    "2024-11-01": 0.97, "2025-01-31": 2.40, "2025-05-02": 1.65, "2025-08-01": 1.57,
}  # fmt: skip
SPLITS = {"AAPL": {"2020-08-31": 4}, "NVDA": {"2021-07-20": 4, "2024-06-10": 10}}


@pytest.fixture
def sec(serve, monkeypatch):
    return replay(start(serve, monkeypatch))


@pytest.fixture
def gather(book, tool, yahoo, sec, monkeypatch):
    def run(*symbols, day=DAY, years=6, others=()):
        monkeypatch.setenv("TOOL_NOW", f"{day}T20:00")
        watch(book, *symbols)
        for each in (*symbols, *others):
            yahoo.flat(each, day - timedelta(365 * years), day, SPLITS.get(each) if years > 5 else None)
        tool("review gather").ok()
        return facts_of(book)

    return run


def publish(sec, name):
    folder = SHARED / "cases/companies" / name
    cik = int(json.loads((folder / "submissions.json").read_text())["cik"])
    sec.replies[list_path(cik)] = (folder / "submissions.json").read_bytes()
    sec.replies[facts_path(cik)] = gzip.decompress((folder / "companyfacts.json.gz").read_bytes())


def test_each_week_has_the_earnings_known_then(gather):
    fridays = [str(date(2025, 9, 5) - timedelta(7 * back)) for back in range(260)]
    points = [100 / sum([eps for filed, eps in APPLE.items() if filed <= day][-4:]) for day in fridays]
    facts = gather("AAPL")
    assert facts["AAPL/pe_median_5y"]["value"] == pytest.approx(median(points), rel=0.005)
    assert facts["AAPL/pe_median_5y"]["label"].endswith("(260 weeks)")
    # At one price, the highest earnings are the cheapest: six weeks are equal to today, and none is lower.
    assert facts["AAPL/pe_percentile_5y"]["value"] == pytest.approx(3 / 260, abs=1e-6)


@pytest.mark.parametrize(("day", "is_filed"), [("2025-07-31", False), ("2025-08-01", True)])
def test_a_report_counts_from_the_day_it_is_filed(gather, day, is_filed):
    def pe_on(day):
        return 100 / sum([eps for filed, eps in APPLE.items() if filed <= day][-4:])

    fridays = [str(date(2025, 7, 25) - timedelta(7 * back)) for back in range(260)]
    facts = gather("AAPL", day=date.fromisoformat(day))
    assert facts["AAPL/pe"]["value"] == pytest.approx(pe_on(day), rel=0.005)
    assert facts["AAPL/pe_median_5y"]["value"] == pytest.approx(median(map(pe_on, fridays)), rel=0.005)
    # The 13 weeks from 2 August 2024 had $6.57 a share, which only the report of 1 August 2025 beat.
    percentile = facts["AAPL/pe_percentile_5y"]["value"]
    assert percentile == 0 if is_filed else percentile > 13 / 260


def test_two_splits_leave_the_multiples_as_they_were(gather):
    facts = gather("NVDA")
    # Of twenty trailing years, the middle two earned $3.24 and $3.73 on a share that is ten of today's.
    # The middle two of revenue were $28.57 and $29.55 billion, on 2.46 and 2.50 billion shares.
    assert facts["NVDA/pe_median_5y"]["value"] == pytest.approx((1000 / 3.24 + 1000 / 3.73) / 2, rel=0.005)
    assert facts["NVDA/ps_median_5y"]["value"] == pytest.approx((2460 / 28.57 + 2500 / 29.55) / 2, rel=0.01)


def test_two_years_are_not_called_five(gather):
    facts = gather("AAPL", years=2)
    assert facts["AAPL/pe_median_5y"]["missing"] == "there are under five years of closes"


def test_a_short_record_of_reports_gives_no_history(gather, sec):
    publish(sec, "CSCO")
    facts = gather("CSCO", day=date(2024, 9, 9))
    assert facts["CSCO/pe_percentile_5y"]["missing"] == "there are under five years of reports"


def test_a_named_peer_is_fetched_lightly_and_not_reviewed(gather, book, sec):
    write(book, {"holdings/symbols/NVDA.yaml": "peers: [aapl, NVDA, NOSUCH]\n"})
    facts = gather("NVDA", others=["AAPL"])
    peers = facts["NVDA/pe_peers"]
    assert peers["value"] == pytest.approx(100 / (0.97 + 2.40 + 1.65 + 1.57), abs=0.01)
    assert (peers["label"], peers["inputs"]) == ("P/E, median of 1 peer (AAPL)", ["AAPL/pe"])
    assert "AAPL/insider_buys" not in facts
    assert not list(book.glob("reviews/*/**/AAPL.*"))
    assert "1 peer (AAPL)" in next(book.glob("reviews/*/**/NVDA.md")).read_text()


def test_sector_peers_leave_out_other_classes_and_count_a_company_once(gather, book, sec):
    listed = {"AAPL": 320193, "NVDA": 1045810, "NVDAB": 1045810}
    rows = {each: {"cik_str": cik, "ticker": each} for each, cik in listed.items()}
    sec.replies[TICKERS] = json.dumps(rows).encode()
    write(book, {f"holdings/symbols/{each}.yaml": "sector: Technology\n" for each in listed})
    facts = gather(*listed)
    assert facts["NVDAB/pe_peers"]["inputs"] == ["AAPL/pe"]
    assert facts["AAPL/pe_peers"]["label"] == "P/E, median of 1 sector peer (NVDA)"


def with_apple_s_eps(sec, change):
    data = json.loads(sec.replies[facts_path(320193)])
    for tag in ("EarningsPerShareDiluted", "EarningsPerShareBasic", "NetIncomeLoss"):
        for rows in data["facts"]["us-gaap"][tag]["units"].values():
            for row in rows:
                row["val"] = change(row)
    sec.replies[facts_path(320193)] = json.dumps(data).encode()


def test_years_of_losses_leave_no_history_of_pe(gather, sec):
    with_apple_s_eps(sec, lambda row: -row["val"] if row["end"] < "2022-10" else row["val"])
    facts = gather("AAPL")
    assert facts["AAPL/pe_median_5y"]["missing"] == "losses leave under four of the five years"
    assert "value" in facts["AAPL/ps_median_5y"]


def test_a_later_restatement_changes_no_earlier_week(gather, sec):
    # The middle weeks had $6.05 to $6.11 a share. The last annual report halves those two years.
    with_apple_s_eps(
        sec, lambda row: row["val"] / (2 if row["filed"] == "2024-11-01" and row["end"] < "2024" else 1)
    )
    assert 100 / 6.15 < gather("AAPL")["AAPL/pe_median_5y"]["value"] < 100 / 6.0


def test_an_unmarked_split_years_ago_leaves_no_history(gather, book):
    days = (DAY - timedelta(back) for back in reversed(range(2100)))
    closes = "".join(f"{day},{400 if day.year < 2022 else 100}\n" for day in days if day.weekday() < 5)
    write(book, {"holdings/prices/AAPL.csv": f"# Typed.\ndate,close\n{closes}"})
    facts = gather("AAPL")
    assert "leaps from 400" in facts["AAPL/pe_median_5y"]["missing"]
    assert "value" in facts["AAPL/pe"]


def test_closes_adjusted_for_a_split_that_is_not_listed_leave_no_history(gather, monkeypatch):
    monkeypatch.delitem(SPLITS, "NVDA")
    facts = gather("NVDA")
    # The first report after the four-for-one of July 2021.
    assert "count of shares leapt by 2021-08-20" in facts["NVDA/pe_median_5y"]["missing"]


def test_a_daily_run_compares_with_peers_for_a_trigger(gather, book, tool):
    profile = "peers: [AAPL]\ntriggers: {entry: [NVDA/pe_peers < 20, NVDA/pe_percentile_5y < 20%]}\n"
    write(book, {"holdings/symbols/NVDA.yaml": profile})
    weekly = gather("NVDA", others=["AAPL"])
    tool("review gather --depth light").ok()
    daily = {
        each["id"]: each
        for each in json.loads(next(book.glob("reviews/*daily/inputs/facts.json")).read_text())
    }
    for id in ("NVDA/pe_peers", "NVDA/pe_percentile_5y"):
        assert daily[id]["value"] == weekly[id]["value"]
