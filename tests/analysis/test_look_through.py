"""Looking through funds, on SEC's real lists and reports. Expected shares are read from the filings by eye."""

import io
import zipfile
from datetime import date
from decimal import Decimal

import pytest
from support import account, edgar_site, facts_of, git, needs_shared, write
from support.loopback import recorded, status

from tool.sources.sec import nport

pytestmark = needs_shared
FEED = "/cgi-bin/browse-edgar"
CUSIPS = "/files/data/fails-deliver-data/cnsfails202603b.zip"
SERIES = {"VOO": (36405, "S000002839"), "XLK": (1064641, "S000006415")}
FILED = "2026-05-28"
# Of SPY's report, in percent.
ABBVIE, AON, ALL_EIGHT = 0.687114380851, 0.123601007916, 1.657280641208
APPLE, MICROSOFT, BERKSHIRE = "037833100", "594918104", "084670702"


def report(*rows):
    """Each row is a CUSIP, a percentage and a category."""
    listed = "".join(
        f"<invstOrSec><name>X</name><cusip>{cusip}</cusip><pctVal>{percent}</pctVal>"
        f"<assetCat>{kind}</assetCat></invstOrSec>"
        for cusip, percent, kind in rows
    )
    head = "<genInfo><repPdDate>2026-03-31</repPdDate></genInfo>"
    return (
        f'<edgarSubmission xmlns="http://www.sec.gov/edgar/nport">{head}{listed}</edgarSubmission>'.encode()
    )


def address(cik):
    return f"/Archives/edgar/data/{cik}/000000000126000000/primary_doc.xml"


@pytest.fixture
def sec(serve, monkeypatch):
    monkeypatch.setenv("TOOL_NOW", "2026-06-01")
    server = edgar_site.start(serve, monkeypatch)
    edgar_site.invent(server, ("NPORT-P", FILED))
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as zipped:
        zipped.writestr("fails.txt", recorded("sec/nport/cnsfails202101a.txt.gz"))

    def feed(handler):
        entry = (
            "<entry><content><accession-number>0000000001-26-000000</accession-number>"
            f"<filing-date>{FILED}</filing-date><filing-type>NPORT-P</filing-type></content></entry>"
        )
        has_filed = any(handler.query["CIK"] == id for _, id in SERIES.values())
        status(200, f'<feed xmlns="http://www.w3.org/2005/Atom">{entry * has_filed}</feed>'.encode())(handler)

    server.replies |= {
        edgar_site.TICKERS: recorded("sec/company_tickers.json.gz"),
        "/files/company_tickers_mf.json": recorded("sec/company_tickers_mf.json.gz"),
        edgar_site.list_path(884394): server.replies[edgar_site.list_path(1)],
        FEED: feed,
        CUSIPS: archive.getvalue(),
        address(884394): recorded("sec/nport/SPY_2026-03-31.xml"),
        address(36405): report(
            (APPLE, 50, "EC"), (MICROSOFT, 20, "EC"), (BERKSHIRE, 15, "EC"), ("12345X999", 5, "EC"),
            ("", 8, "DBT"), ("", 2, "DIR"),
        ),
        address(1064641): report((APPLE, 30, "EC"), (MICROSOFT, 70, "EC")),
    }  # fmt: skip
    return server


def hold(book, **dollars):
    """Of $100,000. AAPL is a stock, and the rest are funds."""
    rows = ["date: 2026-05-01, type: deposit, amount: 100000"]
    for name, amount in dollars.items():
        symbol = name.replace("_", "-")
        rows.append(f"date: 2026-05-01, type: buy, symbol: {symbol}, shares: {amount // 100}, price: 100")
        closes = "".join(f"2026-{day},100\n" for day in ("05-01", "05-27", "05-29", "06-01"))
        profile = "sector: Technology\n" if symbol == "AAPL" else "role: core\n"
        files = {
            f"holdings/prices/{symbol}.csv": f"date,close\n{closes}",
            f"holdings/symbols/{symbol}.yaml": profile,
        }
        write(book, files)
    limits = "limits: {max_position: 20%, max_sector: 40%}\n"
    write(book, {"holdings/accounts/main.yaml": account(*rows), "policy/policy.yaml": limits})


def values(book):
    return {id: fact.get("value") for id, fact in facts_of(book).items()}


def about_funds(server):
    return [
        each["key"]
        for each in server.requests
        if any(map(each["key"].count, ("_mf", FEED, "fails", "primary")))
    ]


def test_facts_risk_overview_and_report_agree(book, tool, sec):
    hold(book, AAPL=10000, VOO=40000, XLK=20000, TARGET_PLAN=10000)
    run = book / "reviews" / tool("review gather").data["run"]
    expected = {
        "AAPL/exposure": 0.1 + 0.4 * 0.5 + 0.2 * 0.3,
        "MSFT/exposure": 0.4 * 0.2 + 0.2 * 0.7,
        "BRK.B/exposure": 0.4 * 0.15,
        "portfolio/exposure_sector_technology": 0.58,
        "portfolio/exposure_no_sector": 0.4 * 0.2,
        "portfolio/exposure_over_max_position_msft": 0.22,
        "portfolio/overlap_voo_xlk": 0.3 + 0.2,
        "portfolio/fund_bonds": 0.4 * 0.08,
        "portfolio/unseen": 0.1 + 0.4 * (0.05 + 0.02),
    }
    facts = values(book)
    assert {id: facts[id] for id in expected} == pytest.approx(expected)
    assert "TARGET-PLAN" in str(facts_of(book)["AAPL/exposure"])
    assert not git(book, "status", "--porcelain")

    sec.requests.clear()
    risk = tool("risk").data
    seen = risk["look_through"]
    assert (risk["breaches"], sec.requests) == ([], [])
    assert {f"{each['name']}/exposure": float(each["exposure"]) for each in seen["stocks"]} == {
        id: value for id, value in facts.items() if id.endswith("/exposure")
    }
    assert [each["name"] for each in seen["past_limits"]] == ["AAPL", "MSFT", "Technology"]
    assert (seen["unseen"], seen["overlaps"]) == (Decimal("0.128"), [{"funds": ["VOO", "XLK"], "share": 0.5}])
    said = " ".join(tool("risk --format text").ok().out.split())
    assert "No limit is breached by direct holdings. Inside funds, 12.80% of the portfolio is unseen." in said
    assert "With funds, MSFT is 22% of the portfolio, over the max_position of 20%." in said
    written = (run / "report.md").read_text()
    assert "12.80% of the portfolio is unseen" in written
    assert "| VOO | 2026-03-31 | 85.00% | 5.00% | 8.00% | 2.00% |" in written
    assert "TARGET-PLAN is unseen, because a plan's fund files no report" in written
    assert "12.8% [portfolio/unseen]" in (run / "overview.md").read_text()


def test_a_real_report_is_known_from_the_day_it_was_filed(book, tool, sec, monkeypatch):
    hold(book, SPY=50000)
    tool("review gather").ok()
    facts = values(book)
    assert facts["ABBV/exposure"] == pytest.approx(ABBVIE / 200, rel=1e-5)
    # The report gives it no CUSIP.
    assert facts["AON/exposure"] == pytest.approx(AON / 200, rel=1e-5)
    # The sample is cut to eight holdings, and what it does not list is unseen.
    assert facts["SPY/fund_other"] == pytest.approx(1 - ALL_EIGHT / 100, rel=1e-5)

    assert tool("risk --date 2026-05-27").data["look_through"]["unseen"] == 0.5
    tool("review gather --date 2026-05-27").ok()
    assert [id for id in values(book) if "exposure" in id] == []
    assert values(book)["portfolio/unseen"] == 0.5

    sec.requests.clear()
    monkeypatch.setenv("TOOL_NOW", "2026-06-09")
    tool("review gather").ok()
    assert (sec.requests, values(book)["ABBV/exposure"]) == ([], facts["ABBV/exposure"])


@pytest.mark.parametrize(
    ("path", "reply"),
    [(address(36405), report((APPLE, 50, "EC"))[:-30]), (FEED, b"<html>Log in</html>"), (CUSIPS, b"PK")],
    ids=["report", "feed", "cusips"],
)
def test_a_failure_is_a_gap_that_the_next_gather_mends(book, tool, sec, path, reply):
    hold(book, AAPL=10000, VOO=40000)
    good, sec.replies[path] = sec.replies[path], reply
    gaps = [each for each in tool("review gather").data["gaps"] if "fund holdings" in each["subject"]]
    assert gaps
    assert all(each["remedy"] for each in gaps)
    assert values(book)["AAPL/weight"] == 0.1
    assert tool("risk").data["look_through"]["doubt"] == "more may be in VOO"

    sec.replies[path] = good
    tool("review gather").ok()
    assert values(book)["AAPL/exposure"] == 0.3


def test_a_book_with_no_fund_asks_for_nothing(book, tool, sec):
    hold(book, AAPL=10000)
    tool("review gather").ok()
    assert sec.requests
    assert (about_funds(sec), tool("risk").data["look_through"]) == ([], None)
    assert not (book / "holdings/funds.json").exists()


def test_bonds_are_no_stocks():
    municipal = nport.read_holdings(recorded("sec/nport/Dupree.xml").lstrip())
    assert municipal.stocks == []
    assert 0.95 < municipal.bonds < 1
    mixed = nport.read_holdings(recorded("sec/nport/GS_Bond_2023-03-31.xml.gz").lstrip())
    # Its two holdings of the category of stock are other funds.
    assert (mixed.held_on, mixed.stocks) == (date(2023, 3, 31), [])


def test_the_bills_of_a_fund_that_runs_on_swaps_are_unseen():
    found = nport.read_holdings(report((APPLE, 30, "EC"), ("", 60, "DBT"), ("", 10, "DE")))
    assert (found.bonds, found.other) == (0, Decimal("0.7"))
