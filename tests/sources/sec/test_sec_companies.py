"""Real companies through the real gather, against figures that were worked out apart from the tool."""

import gzip
import json
from datetime import date, timedelta

import pytest
from support import SHARED, facts_of, needs_shared, watch, write
from support.edgar_site import TICKERS, facts_path, list_path, start
from support.filed_figures import Filed

pytestmark = needs_shared
COMPANIES = SHARED / "cases/companies"
CASES = [
    pytest.param(path.parent, case, id=f"{path.parent.name}-{case['symbol']}-{case['date']}")
    for path in sorted(COMPANIES.glob("*/expected.json"))
    for case in json.loads(path.read_text())["cases"]
]
# Alphabet's releases give $2.82 and $2.15. The case takes the earlier quarter as the year less nine months.
CORRECTED = {("GOOGL", "2026-02-10", "eps_yoy"): 2.82 / 2.15 - 1}
# The cases leave intangibles out of capital spending where they are this small.
WITHIN = 0.004
# What a plain reading of the tags gives, and the tool withholds.
WITHHELD = {
    ("BRK-B", "2023-03-02"): {"net_margin~4"},
    ("DIS", "2023-08-12"): {"operating_margin_q", "operating_margin_q~4"},
    ("GOOGL", "2022-08-01"): {"eps_q~2", "eps_q~6"},
    ("LPA", "2025-04-05"): {"operating_margin~4", "net_margin~4"},
    ("TSLA", "2022-10-27"): {"eps_q~7"},
    ("TSLA", "2020-11-02"): {"operating_margin_q~3", "eps_q~3", "eps_q~7"},
}


def publish(sec, folder, *, documents=True):
    listing = json.loads((folder / "submissions.json").read_text())
    cik = int(listing["cik"])
    tickers = {
        str(number): {"cik_str": cik, "ticker": each} for number, each in enumerate(listing["tickers"])
    }
    sec.replies |= {
        TICKERS: json.dumps(tickers).encode(),
        list_path(cik): json.dumps(listing).encode(),
        facts_path(cik): gzip.decompress((folder / "companyfacts.json.gz").read_bytes()),
    }
    for path in folder.glob("*.htm.gz") if documents else ():
        accession = path.name.removesuffix(".htm.gz")
        sec.replies[f"/Archives/edgar/data/{cik}/{accession.replace('-', '')}/{accession}.htm"] = (
            gzip.decompress(path.read_bytes())
        )
    return cik


@pytest.fixture
def sec(serve, monkeypatch):
    return start(serve, monkeypatch)


@pytest.fixture
def gather(book, tool, yahoo, monkeypatch):
    def run(symbol, day, splits=None):
        monkeypatch.setenv("TOOL_NOW", f"{day}T20:00")
        watch(book, symbol)
        yahoo.flat(symbol, date.fromisoformat(day) - timedelta(500), date.fromisoformat(day), splits or {})
        tool("review gather").ok()
        return {
            id.partition("/")[2]: fact for id, fact in facts_of(book).items() if id.startswith(f"{symbol}/")
        }

    return run


@pytest.mark.parametrize(("folder", "case"), CASES)
def test_every_figure_is_given_and_right(sec, gather, folder, case):
    publish(sec, folder)
    facts = gather(case["symbol"], case["date"], case["splits"])
    expected = {
        name: pytest.approx(
            CORRECTED.get((case["symbol"], case["date"], name), value),
            rel=WITHIN,
            abs=0.005 * (name in ("pe", "ps")),
        )
        for name, value in case["facts"].items()
    }
    assert {name: facts[name].get("value", facts[name].get("missing")) for name in expected} == expected
    assert {facts[name]["as_of"] for name in expected.keys() & {"revenue_ttm", "debt", "cash"}} == {
        case["period"]
    }
    assert_agrees_with_a_second_reading(facts, folder, case)


def assert_agrees_with_a_second_reading(facts, folder, case):
    filed = Filed(folder, case).figures()
    if "capex_ttm" in filed:
        slack = abs(case["facts"]["free_cash_flow_ttm"]) * WITHIN
        assert facts["capex_ttm"]["value"] == pytest.approx(filed.pop("capex_ttm"), abs=slack)
    given = {name: facts[name]["value"] for name in filed if "value" in facts[name]}
    assert filed.keys() - given.keys() == WITHHELD.get((folder.name, case["date"]), set())
    assert given == {
        name: pytest.approx(filed[name], rel=1e-4, abs=0.0101 if name.startswith("eps") else 1e-5)
        for name in given
    }


@pytest.mark.parametrize(
    ("name", "day", "millions"),
    [
        # From each balance sheet, in millions.
        ("MRNA", "2025-02-24", {"securities": 5_098 + 2_494, "net_cash": 1_927 + 5_098 + 2_494}),
        ("IBM", "2025-07-27", {"securities": 3_504, "net_cash": 11_943 + 3_504 - 8_945 - 55_219}),
        ("V", "2024-11-16", {"securities": 3_200 + 2_545}),
        ("XOM", "2025-08-07", {"securities": 0}),
    ],
)
def test_securities_are_the_balance_sheet_s_lines(sec, gather, name, day, millions):
    publish(sec, COMPANIES / name)
    facts = gather(name, day)
    assert {each: facts[each]["value"] / 10**6 for each in millions} == millions


def test_the_report_stands_in_while_sec_s_data_lags(sec, gather):
    cik = publish(sec, COMPANIES / "ADBE")
    data = json.loads(sec.replies[facts_path(cik)])
    for unit in (concept["units"] for concepts in data["facts"].values() for concept in concepts.values()):
        unit |= {name: [row for row in rows if row["filed"] < "2025"] for name, rows in unit.items()}
    sec.replies[facts_path(cik)] = json.dumps(data).encode()
    revenue = gather("ADBE", "2025-01-16")["revenue_ttm"]
    assert (revenue["value"], revenue["as_of"], revenue["batch"]) == (
        21_505_000_000,
        "2024-11-29",
        "report:ADBE",
    )


@pytest.mark.parametrize(
    ("name", "day", "figure"), [("GM", "2024-01-26", "debt"), ("UPS", "2023-08-03", "market_cap")]
)
def test_what_only_the_report_gives_is_missing_without_it(sec, gather, name, day, figure):
    publish(sec, COMPANIES / name, documents=False)
    assert "value" not in gather(name, day)[figure]


def test_a_class_a_share_of_berkshire_is_1500_of_class_b(sec, gather):
    publish(sec, COMPANIES / "BRK-B")
    sec.replies[TICKERS] = json.dumps(
        {each: {"cik_str": 1067983, "ticker": each} for each in ("BRK-B", "BRK-A")}
    ).encode()
    facts = gather("BRK.A", "2023-03-02")
    assert facts["eps_ttm"]["value"] == -15_535
    assert facts["shares_outstanding"]["value"] == pytest.approx(590_835 + 1_301_100_243 / 1500, rel=1e-3)


def test_a_company_s_notes_have_no_valuation(sec, gather):
    publish(sec, COMPANIES / "CMCSA")
    sec.replies[TICKERS] = json.dumps(
        {each: {"cik_str": 1166691, "ticker": each} for each in ("CMCSA", "CCZ")}
    ).encode()
    assert gather("CCZ", "2024-01-25")["pe"]["missing"] == "not the company's common shares"


def test_a_ticker_that_moved_to_a_new_cik_is_followed_back_by_its_profile(sec, gather, book, tool):
    publish(sec, COMPANIES / "XOM")
    columns = {
        "accessionNumber": ["0002115436-25-000001"],
        "form": ["8-K12B"],
        "filingDate": ["2025-08-06"],
        "reportDate": [""],
        "items": [""],
        "primaryDocument": ["a.htm"],
    }
    sec.replies[TICKERS] = json.dumps({"0": {"cik_str": 2115436, "ticker": "XOM"}}).encode()
    sec.replies[list_path(2115436)] = json.dumps({"name": "Exxon", "filings": {"recent": columns}}).encode()
    assert "set cik" in gather("XOM", "2025-08-07")["revenue_ttm"]["missing"]
    write(book, {"holdings/symbols/XOM.yaml": "cik: 0000034088\n"})
    assert gather("XOM", "2025-08-07")["revenue_q"]["value"] == 81_506_000_000
    assert {each["form"] for each in tool("filing list XOM --form all").data} == {"10-Q", "8-K12B"}


def test_a_segment_s_fourth_quarter_is_the_release_s_and_can_be_tested(sec, gather, book, tool):
    publish(sec, COMPANIES / "GOOGL")
    facts = gather("GOOGL", "2024-02-05")
    # Alphabet's release for the quarter gives 9,192 million, and 7,315 a year earlier.
    assert facts["segment_google_cloud_q"]["value"] == 9_192e6
    assert facts["segment_google_cloud_yoy"]["value"] == pytest.approx(9_192 / 7_315 - 1, rel=1e-5)
    assert facts["segment_google_cloud_fy"]["value"] == 33_088e6
    (packet,) = book.glob("reviews/*/holdings/GOOGL.md")
    assert "`google_cloud` $9.19B" in packet.read_text()
    write(book, {"theses/cloud.yaml": "title: Cloud\nsymbols: [GOOGL]\n"})
    for id, name in (("H1", "google_cloud"), ("H2", "gcp")):
        write(book, {f"theses/cloud/{id}.yaml": f"claim: Up\ntest: GOOGL/segment_{name}_yoy > 20%\n"})
    output = tool("validate").out
    assert output.count("unreported-segment") == 1
    assert "gcp" in output and "youtube_advertising" in output
    terms = ("--claim", "Up", "--due", "2024-05-01", "--test", "GOOGL/segment_gcp_q > $10B")
    assert "google_cloud" in tool("hypothesis new cloud", *terms).ok().out


def test_the_day_before_a_10_k_has_the_10_q_s_segments(sec, gather):
    publish(sec, COMPANIES / "GOOGL")
    facts = gather("GOOGL", "2024-01-30")
    assert facts["segment_google_cloud_q"]["value"] == 8_411e6
    assert "segment_google_cloud_fy" not in facts
