"""Which news queues a name for scoring. The expected weights are model-labelled."""

import json
import re

import pytest
from support import findings, needs_shared, score, watch, write
from support.loopback import recorded
from support.yahoo_server import chart, search, stamp, weekdays

from tool.analysis.headlines import Weight, names_of, weight_of

RECALL = "Acme recalls 40,000 anvils after desert injuries"


@pytest.mark.parametrize(
    ("symbol", "name", "headline", "weight"),
    [
        ("AAPL", "Apple Inc.", "Indonesia and Apple said to agree on terms to lift iPhone 16 ban", "EVENT"),
        ("AAPL", "Apple Inc.", "Apple Cuts iPhone Prices Ahead of China Shopping Festival", "OWN"),
        ("AAPL", "Apple Inc.", "Apple Inc: An Exploration into Its Intrinsic Value", "NONE"),
        ("AAPL", "Apple Inc.", "Could Apple, Amazon, Or Netflix Buy IMAX?", "NONE"),
        ("AAPL", "Apple Inc.", "Google Reveals Plan to Dominate AI: Copy Apple", "NONE"),
        ("AAPL", "Apple Inc.", "Nvidia, Apple, Amazon slip after court ruling", "NONE"),
        ("AAPL", "Apple Inc.", "Stock market today: Dow falls as Apple warns", "NONE"),
        ("AAPL", "Apple Inc.", "Apple stock climbs in early trade", "NONE"),
        ("F", "Ford Motor Company", "Ford recalls trucks: here's what to know", "EVENT"),
        ("F", "Ford Motor Company", "Toyota Motor recalls trucks", "NONE"),
        ("BAC", "Bank of America Corp", "Bank of England warns of a slump", "NONE"),
        ("LLY", "Eli Lilly and Company", "FDA rejects Lilly's pill", "EVENT"),
        ("DIS", "The Walt Disney Company", "UPDATE 1-Walt Disney opens a park in Abu Dhabi", "OWN"),
        ("NVDA", "NVIDIA Corp", "Foo Group Acquires 12,000 Shares of NVIDIA Corporation", "NONE"),
        ("NVDA", "NVIDIA Corp", "NVIDIA Corporation (NASDAQ:NVDA) Shares Acquired by Foo LLC", "NONE"),
        ("NVDA", "NVIDIA Corp", "Nvidia Is the Chip Name to Buy Before 2027", "NONE"),
        ("NVDA", "NVIDIA Corp", "It's Time to Sell Nvidia", "NONE"),
        ("TGT", "Target Corp", "Fed warns inflation will stay above target", "NONE"),
        ("COST", "Costco Wholesale Corp", "Court ruling raises the cost of imports", "NONE"),
        ("COST", "Costco Wholesale Corp", "Wholesale prices jump as port strike bites", "NONE"),
        ("LULU", "lululemon athletica inc.", "Investors sue lululemon", "EVENT"),
        ("EBAY", "eBay Inc.", "Regulator sues eBay", "EVENT"),
        ("BA", "Boeing Co", "FAA grounds Boeing 737 MAX 9", "EVENT"),
        ("JNJ", "Johnson & Johnson", "J&J loses talc verdict", "EVENT"),
        ("PFE", "Pfizer Inc", "Pfizer to cut 5,000 jobs", "EVENT"),
        ("INTC", "Intel Corp", "Intel signs $10 billion deal with Amazon", "EVENT"),
        ("INTC", "Intel Corp", "Intel CEO retires", "EVENT"),
    ],
)
def test_the_weight_of_a_headline(symbol, name, headline, weight):
    assert weight_of(headline, names_of(symbol, name)) == Weight[weight]


@pytest.fixture
def next_week(book, tool, yahoo, monkeypatch):
    """Scores ACME on 8 March with some stories, and gathers on the 15th with more. Returns its reasons."""
    watch(book, "ACME")
    yahoo.replies["ACME"] = chart(
        dict.fromkeys(weekdays("2026-02-02", "2026-03-13"), 50.0), longName="Acme Corp"
    )

    def gather(day, stories):
        monkeypatch.setenv("TOOL_NOW", f"{day}T12:00")
        yahoo.replies["search ACME"] = search(
            "ACME", *((text, stamp(f"2026-03-{on:02}")) for text, on in stories)
        )
        return book / "reviews" / tool("review gather").data["run"]

    def run(seen, later):
        score(gather("2026-03-08", seen), "ACME", 5, 5, 5, 5)
        tool("review finalize").ok()
        gather("2026-03-15", later)
        return [reason for each in tool("review status").data["queue"] for reason in each["reasons"]]

    return run


def test_a_new_story_queues_the_name_and_is_named(book, tool, next_week):
    (reason,) = next_week([], [("Acme opens a store", 13), (RECALL, 11)])
    assert reason.startswith(f'news of 2026-03-11, "{RECALL}" [ACME/news_')
    assert tool("fact show", reason.rpartition("[")[2][:-1]).data["text"] == RECALL
    assert tool("review carry").data == []
    tool("review carry ACME").refused("not_quiet")
    write(book, {"reviews/2026-03-15-weekly/scores/ACME.yaml": "carried_from: 2026-03-08-weekly\n"})
    assert [each.rule for each in findings(book) if each.severity == "error"] == ["stale-carry"]


CHATTER = [
    (f"Acme shows {what}", on) for on, what in enumerate(("hats", "rockets", "glue", "paint", "skates"), 10)
]


@pytest.mark.parametrize(
    ("seen", "later", "is_queued"),
    [
        ([(RECALL, 6)], [(RECALL, 6)], False),
        ([(RECALL, 2)], [(f"{RECALL} - Reuters", 12)], False),
        ([(RECALL, 6)], [("Desert injuries: Acme recalls its anvils", 9)], False),
        ([("FDA approves Acme's desert anvil pill", 6)], [("FDA rejects Acme's desert anvil pill", 9)], True),
        ([], [("Stocks to watch: Ajax, Acme, Apex", 12), ("Is Acme a buy?", 12)], False),
        ([], [(RECALL, 5)], True),
        ([], [("Acme opens a store", 12)], True),
        ([], CHATTER, False),
        ([], [(RECALL, 9), *CHATTER], True),
    ],
)
def test_only_unseen_news_of_the_company_counts(next_week, seen, later, is_queued):
    assert bool(next_week(seen, later)) == is_queued


@needs_shared
@pytest.mark.parametrize(("without", "reasons"), [("nothing", 1), ("(?i)court|ruling", 0)])
def test_a_real_week_of_apple_is_queued_only_for_its_lawsuits(
    book, tool, yahoo, serve, monkeypatch, without, reasons
):
    monkeypatch.setenv("TOOL_FINNHUB_KEY", "c0ffee1234secretkey99")
    finnhub, stories = serve("FINNHUB"), json.loads(recorded("finnhub/company_news_AAPL.json"))
    kept = [each for each in stories if not re.search(without, each["headline"])]
    finnhub.replies = {"/api/v1/company-news": json.dumps(kept).encode()}
    watch(book, "AAPL")
    yahoo.replies["AAPL"] = chart(
        dict.fromkeys(weekdays("2026-05-01", "2026-05-22"), 300.0), longName="Apple Inc."
    )
    monkeypatch.setenv("TOOL_NOW", "2026-05-19T12:00")
    score(book / "reviews" / tool("review gather").data["run"], "AAPL", 5, 5, 5, 5)
    tool("review finalize").ok()
    monkeypatch.setenv("TOOL_NOW", "2026-05-23T18:00")
    tool("review gather").ok()
    found = [reason for each in tool("review status").data["queue"] for reason in each["reasons"]]
    assert len(found) == reasons and all("Ruling" in each for each in found)
