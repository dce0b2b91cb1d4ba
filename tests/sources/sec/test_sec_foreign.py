"""Foreign issuers, on a made-up 20-F in Taiwan dollars."""

import json
from datetime import date
from decimal import Decimal

import pytest
from support import facts_of, score, watch, write
from support.edgar_site import facts_path, invent, start

from tool.sources.sec.receipts import shares_per_receipt

FILED = "2026-02-20"
BILLION = 10**9
YEAR = {"start": "2025-01-01", "end": "2025-12-31"}
RATIO = "American Depositary Shares, each representing five common shares"
NO_RATIO = "Not for trading, but only in connection with the listing of American Depositary Shares"


def report(cover):
    return f"""<html xmlns="http://www.w3.org/1999/xhtml" xmlns:ix="urn:ix" xmlns:x="urn:x"><body><ix:header>
        <x:context id="c"><x:period><x:instant>2025-12-31</x:instant></x:period></x:context>
        <x:unit id="u"><x:measure>x:shares</x:measure></x:unit></ix:header><p>{cover}</p>
        <ix:nonNumeric name="dei:TradingSymbol" contextRef="c">ACME</ix:nonNumeric>
        <ix:nonFraction name="dei:EntityCommonStockSharesOutstanding" contextRef="c" unitRef="u" scale="9"
        >25</ix:nonFraction></body></html>""".encode()


@pytest.fixture
def gather(serve, monkeypatch, book, tool, yahoo):
    def run(cover=RATIO, currency="TWD", rates=b"observation_date,DEXTAUS\n2026-03-06,32\n"):
        def given(value, unit=currency, **period):
            row = {"end": "2025-12-31", **period, "filed": FILED, "form": "20-F"}
            in_dollars = {"USD": [{**row, "val": value / 30}]} if period and unit == currency else {}
            return {"units": {**in_dollars, unit: [{**row, "val": value}]}}

        sec = start(serve, monkeypatch)
        invent(sec, ("20-F", FILED, report(cover)))
        facts = {
            "Revenue": given(3200 * BILLION, **YEAR),
            "ProfitLossAttributableToOwnersOfParent": given(1000 * BILLION, **YEAR),
            "DilutedEarningsLossPerShare": given(40, f"{currency}/shares", **YEAR),
            "Assets": given(6000 * BILLION),
            "CashAndCashEquivalents": given(2000 * BILLION),
            "Borrowings": given(400 * BILLION),
        }
        sec.replies[facts_path(1)] = json.dumps({"facts": {"ifrs-full": facts}}).encode()
        serve("FRED").replies["/graph/fredgraph.csv"] = rates
        watch(book, "ACME")
        yahoo.flat("ACME", date(2025, 1, 2), date(2026, 3, 13))
        run.reply = tool("review gather").ok()
        return {id.removeprefix("ACME/"): fact for id, fact in facts_of(book).items()}

    return run


def test_figures_are_in_its_currency_and_valuations_allow_for_the_rate_and_the_ratio(gather, book, tool):
    facts = gather()
    assert [
        (facts[name]["value"], facts[name]["unit"]) for name in ("revenue_ttm", "eps_ttm", "market_cap")
    ] == [
        (3200 * BILLION, "TWD"),
        (40, "TWD"),
        (500 * BILLION, "USD"),
    ]
    # An ADR at $100 is an ordinary share at $20, or 640 Taiwan dollars.
    assert [facts[name]["value"] for name in ("pe", "ps", "ev_sales")] == [16, 5, 4.5]
    assert {"ACME/adr_ratio", "ACME/exchange_rate"} <= set(facts["pe"]["inputs"])
    assert "annual report" in facts["revenue_q"]["missing"]
    (run,) = book.glob("reviews/*")
    assert "3.2T TWD [ACME/revenue_ttm]" in (run / "holdings/ACME.md").read_text()
    for quoted, code in (("3.2T TWD", 0), ("$3.2T", 1)):
        score(run, "ACME", 5, 5, 5, 5, why=f"Revenue was {quoted} [ACME/revenue_ttm].")
        assert tool("validate").code == code


def test_a_cover_with_no_ratio_gives_no_valuation_until_the_profile_has_it(gather, book):
    facts = gather(NO_RATIO)
    assert all("adr_ratio" in facts[name]["missing"] for name in ("market_cap", "pe"))
    assert (facts["revenue_ttm"]["value"], "adr_ratio" in str(gather.reply.data["gaps"])) == (
        3200 * BILLION,
        True,
    )
    write(book, {"holdings/symbols/ACME.yaml": "adr_ratio: 5\n"})
    assert gather(NO_RATIO)["pe"]["value"] == 16


def test_ordinary_shares_need_no_ratio_and_the_euro_s_rate_is_dollars_for_one(gather):
    facts = gather("Ordinary shares", "EUR", b"observation_date,DEXUSEU\n2026-03-06,1.25\n")
    assert (facts["pe"]["value"], facts["market_cap"]["value"]) == (2, 2500 * BILLION)


@pytest.mark.parametrize(
    "options",
    [{"currency": "ILS"}, {"rates": b"<html>"}, {"rates": b"observation_date,DEXTAUS\n2026-01-02,32\n"}],
)
def test_no_multiple_without_a_recent_rate(gather, options):
    facts = gather(**options)
    assert "exchange rate" in facts["pe"]["missing"]
    assert facts["market_cap"]["value"] == 500 * BILLION


@pytest.mark.parametrize(
    ("cover", "ratio"),
    [
        ("American Depositary Shares, each representing eight Ordinary Shares", "8"),
        (
            "American depositary shares (one American depositary share representing two Class A ordinary shares)",
            "2",
        ),
        ("American Depositary Shares (each representing one half of one ordinary share)", "0.5"),
        ("American Depositary Shares. Each ADS represents ten (10) shares of common stock", "10"),
        ("American Depositary Receipts, each representing one B Share", "1"),
        ("American Depositary Shares, each representing 1/4 of a share", "0.25"),
        ("American Depositary Shares, every two representing three Class A ordinary shares", None),
        ("American Depositary Shares, each two ADSs representing one Class A ordinary share", None),
        ("American Depositary Shares, each three representing two shares", None),
        ("American Depositary Shares representing two ordinary shares", "2"),
        ("Global Depositary Shares, each representing ten ordinary shares", "10"),
        ("American Depositary Shares, each representing two shares or each representing four shares", None),
        ("Depositary Shares, each representing one share of preferred stock", None),
    ],
)
def test_the_ratio_is_read_from_the_cover_s_words(cover, ratio):
    assert shares_per_receipt(cover) == (ratio and Decimal(ratio))
