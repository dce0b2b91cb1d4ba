"""A packet in the busiest of weeks, and what becomes of the parts that do not fit."""

import json
import re
from datetime import date, timedelta

import pytest
from support import account, facts_of, needs_shared, score, write
from support.edgar_site import CIKS, TICKERS, form4, list_path, replay, start
from support.loopback import recorded, status
from support.yahoo_server import Listing, search, stamp, weekdays

from tool.report.budget import Budget

SYMBOL = "NVDAA"
# NVIDIA gave its results and filed its 10-K on 26 February.
SUNDAYS = ("2025-02-16", "2025-02-23", "2025-03-02")


def fitted(most, *parts):
    """Each part is a priority, a name, a text and whether it is the fuller form of the one before."""
    budget = Budget(most, "`more`")
    marks = [
        budget.part(rank, name, fuller=fuller, caller=lambda text=text: text)
        for rank, name, text, fuller in parts
    ]
    return budget.fitted("# T\n\n## H\n\n" + "".join(marks))


A, B, C = (letter * 49 + "\n" for letter in "abc")


@pytest.mark.parametrize(
    ("most", "page"),
    [
        (161, f"# T\n\n## H\n\n{A}{B}{C}"),
        (160, f"# T\n\n## H\n\n{B}{C}\nLeft out for room: low: `more`.\n"),
        (120, f"# T\n\n## H\n\n{B}\nLeft out for room: low, middle: `more`.\n"),
        (60, "# T\n\nLeft out for room: low, high, middle: `more`.\n"),
    ],
)
def test_the_lowest_priority_makes_way_first_and_is_named(most, page):
    assert fitted(most, (1, "low", A, False), (3, "high", B, False), (2, "middle", C, False)) == page


def test_a_fuller_form_takes_the_short_one_s_place_only_where_it_fits():
    parts = (2, "chief", "a\n", False), (1, "rest", A + B, True)
    assert fitted(200, *parts) == f"# T\n\n## H\n\n{A}{B}"
    assert fitted(100, *parts) == "# T\n\n## H\n\na\n\nLeft out for room: rest: `more`.\n"


@pytest.fixture
def busiest(book, tool, serve, yahoo, monkeypatch):
    """NVIDIA's filings. Apple's 10-K stands for its earlier one, and Adobe's release for its own."""
    sec = replay(start(serve, monkeypatch))
    listing = json.loads(sec.replies[list_path(CIKS["NVDA"])]) | {"tickers": [SYMBOL]}
    sec.replies[list_path(CIKS["NVDA"])] = json.dumps(listing).encode()
    sec.replies[TICKERS] = json.dumps({"0": {"cik_str": CIKS["NVDA"], "ticker": SYMBOL}}).encode()
    bodies = {
        "nvda-20240128.htm": recorded("sec/documents/AAPL_10-K_2024-11-01.htm.gz"),
        ".txt": recorded("sec/releases/ADBE_0000796343-23-000044.txt.gz"),
        ".xml": form4(("2025-01-06", "S", 1234, 140), issuer=CIKS["NVDA"]),
    }
    sec.otherwise = lambda handler: next(
        (status(200, body) for end, body in bodies.items() if handler.path.endswith(end)), status(404)
    )(handler)
    buys = (
        f"date: 2024-09-0{day}, type: buy, symbol: {SYMBOL}, shares: 10, price: 100" for day in range(3, 7)
    )
    write(
        book,
        {
            "holdings/accounts/main.yaml": account("date: 2024-09-02, type: deposit, amount: 90000", *buys),
            "theses/t.yaml": f"title: Compute stays scarce for years\nsymbols: [{SYMBOL}]\n",
            f"holdings/symbols/{SYMBOL}.yaml": f"notes: {'A long note of my own. ' * 200}\n",
        },
    )
    for day in SUNDAYS:
        monkeypatch.setenv("TOOL_NOW", day)
        closes = dict.fromkeys(weekdays("2019-06-03", day), 100)
        yahoo.replies["SPY"] = Listing(closes, instrumentType="ETF")
        # A step that no listed split explains puts the later closes in doubt.
        leap = dict.fromkeys(weekdays("2025-02-27", day), 200)
        yahoo.replies[SYMBOL] = Listing(closes | leap, longName="NVIDIA Corporation")
        days = [date.fromisoformat(day) - timedelta(back) for back in (1, 2, 3)]
        topics = (
            "wins a large order from a cloud",
            "faces new limits on exports",
            "names its next chief of sales",
        )
        stories = [
            (f"NVIDIA {topic}, say people who know of it", stamp(on))
            for topic, on in zip(topics, days, strict=True)
        ]
        yahoo.replies[f"search {SYMBOL}"] = search(SYMBOL, *stories, sector="Technology")
        run = book / "reviews" / tool("review gather").ok().data["run"]
        if day != SUNDAYS[-1]:
            score(run, SYMBOL, 5, 5, 5, 5, why=f"See [{SYMBOL}/close].")
            tool("review finalize").ok()
    return (run / f"holdings/{SYMBOL}.md").read_text()


@needs_shared
def test_the_busiest_week_fits_leads_with_what_changed_and_leaves_the_rest_a_command_away(
    book, tool, busiest
):
    assert len(busiest.encode()) < 4500
    lead, _, rest = busiest.partition("## Facts")
    for words in (
        "Score it afresh",
        "/release_opening]",
        "/release_outlook]",
        "/risk_factors_changed]",
        "/news_",
        "as at a split",
    ):
        assert words in lead
    for words in ("revenue_q", "segment_", "/close]", "/pe", "- 2025-02-23: 0.500"):
        assert words in rest

    left_out = busiest.splitlines()[-1]
    assert f"notes: `holdings/symbols/{SYMBOL}.yaml`" in left_out
    commands = re.findall("`tool ([^`]+)`", left_out)
    assert f"fact sheet {SYMBOL}" in commands
    for command in commands:
        tool(command.replace("DATE", SUNDAYS[0]) + " --format json").ok()
    sheet = tool(f"fact sheet {SYMBOL} --format json").data["text"]
    assert [id for id in facts_of(book) if id.startswith(f"{SYMBOL}/") and f"[{id}]" not in sheet] == []
    # The 10-K's income statement gives $130,497 million.
    assert (
        tool(f"fact sheet {SYMBOL} revenue_ttm --format json")
        .data["text"]
        .endswith(f"(2025-01-26): $130.5B [{SYMBOL}/revenue_ttm]")
    )


def test_the_demo_s_scores_cite_each_kind_of_evidence(demo):
    run = demo / "reviews/2026-03-22-weekly"
    reasons = (run / "scores/QUILL.yaml").read_text()
    for id in ("revenue_q~4", "pe_percentile_5y", "segment_data_center_yoy", "quill-outlook"):
        assert f"/{id}]" in reasons
    assert "revenue is expected to be" in (run / "proofs.yaml").read_text()
    thesis = (run / "theses/grid-buildout.md").read_text()
    assert "Test QUILL/segment_data_center_yoy >= 25%" in thesis
    assert "Test VOLTA/close > VOLTA/sma_200" in thesis
