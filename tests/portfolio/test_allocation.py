"""One sector under many names, and the limits on it."""

from decimal import Decimal

import pytest
from support import account, findings, write

from tool.core.sectors import respelt_id
from tool.portfolio.limits import SectorNames

NAMES = {"TA": "Technology", "TB": "information  technology", "TC": "TECH", "TD": "Semiconductors"}


@pytest.fixture
def techie(book):
    """13% in each of four technology stocks."""
    rows = [f"date: 2026-03-02, type: buy, symbol: {symbol}, shares: 130, price: 100" for symbol in NAMES]
    files = {"holdings/accounts/main.yaml": account("date: 2026-03-02, type: deposit, amount: 100000", *rows)}
    for symbol, name in NAMES.items():
        files[f"holdings/symbols/{symbol}.yaml"] = f"sector: {name}\n"
        files[f"holdings/prices/{symbol}.csv"] = "date,close\n2026-03-12,100\n2026-03-13,100\n"
    write(book, files)
    return book


def messages(book, rule):
    return [each.message for each in findings(book, advice=True) if each.rule == rule]


@pytest.mark.parametrize(
    ("sector", "names"),
    [
        ("Technology", "Info Tech|I.T.|information_technology|Tech sector|Software"),
        ("Health Care", "Healthcare|health-care|Pharma|Biotechnology"),
        ("Consumer Discretionary", "Consumer Cyclical|consumer cyclicals|Hotels, Restaurants & Leisure"),
        ("Consumer Staples", "Consumer Defensive|Consumer Non-Cyclicals|staples"),
        ("Communication Services", "Communications|Telecom|Telecommunications|Media"),
        ("Financials", "Financial Services|finance|Banks|bank"),
        ("Energy", "Oil & Gas|oil and gas| energy "),
        ("Materials", "Basic Materials|Metals & Mining"),
        ("Real Estate", "RealEstate|REIT"),
        ("Utilities", "Utility"),
        ("Industrials", "Industrial|Aerospace & Defense"),
    ],
)
def test_common_names(sector, names):
    assert {SectorNames([]).sector(name) for name in names.split("|")} == {sector}


def test_every_command_weighs_the_spellings_together(techie, tool):
    weight = Decimal("0.52")
    by_sector = tool("position list --sector").data
    assert [(row["sector"], Decimal(str(row["weight"]))) for row in by_sector] == [("Technology", weight)]
    assert [row["symbol"] for row in tool("position list --sector it").data] == list(NAMES)
    text = "Technology is 52% of the portfolio, over the max_sector of 40%"
    assert [each["message"] for each in tool("risk").data["breaches"]] == [text]
    assert messages(techie, "limit-breached") == [f"{text}; trim it, or change the limit"]
    _, sector, _ = tool("trade check buy TC 10 --account main").data["limits"]
    assert (Decimal(str(sector["after"])), sector["breached"]) == (Decimal("0.53"), True)
    tool("review gather --offline").ok()
    assert tool.fact("portfolio/sector_technology") == weight


def test_a_condition_may_use_any_name_and_an_industry_keeps_its_own_weight(techie, tool):
    gates = "gates: [portfolio/sector_information_technology > 50%, portfolio/sector_semiconductors < 14%]"
    write(techie, {"holdings/symbols/TA.yaml": f"sector: Tech\n{gates}"})
    tool("review gather --offline").ok()
    (facts,) = techie.glob("reviews/*/inputs/facts.json")
    assert "passed: portfolio/sector_information_technology > 50%, at 52%" in facts.read_text()
    assert "passed: portfolio/sector_semiconductors < 14%, at 13%" in facts.read_text()


def test_an_unknown_name_is_asked_about_until_it_is_declared(techie):
    write(
        techie,
        {"holdings/symbols/TA.yaml": "sector: Technolgy", "holdings/symbols/TB.yaml": "sector: Crypto"},
    )
    typo, own = messages(techie, "unknown-sector")
    assert "did you mean 'Technology'?" in typo
    assert "own_sectors" in own
    write(techie, {"policy/policy.yaml": "own_sectors: [crypto]"})
    assert messages(techie, "unknown-sector") == [typo]


def test_an_industry_can_be_a_sector_of_ones_own(techie, tool):
    write(techie, {"policy/policy.yaml": "own_sectors: [semiconductors]"})
    totals = {row["sector"]: row["value"] for row in tool("position list --sector").data}
    assert totals == {"Technology": 39000, "semiconductors": 13000}


def test_an_old_run_is_read_under_its_own_ids():
    tech, it, ours = (f"portfolio/sector_{name}" for name in ("tech", "information_technology", "technology"))
    assert respelt_id(ours, [it, "portfolio/sector_energy", "portfolio/priced_sector_tech"]) == it
    assert respelt_id(tech, [it, tech]) == tech
    # Neither part is the sector's weight.
    assert respelt_id(ours, [it, tech]) == ours
    assert respelt_id(
        "macro/sector_tech_1m", ["macro/sector_technology_3m", "macro/sector_technology_1m"]
    ).endswith("y_1m")


def test_a_day_before_a_rename_keeps_the_companys_sector(techie, tool):
    path = techie / "holdings/accounts/main.yaml"
    path.write_text(path.read_text() + "  - {date: 2026-03-13, type: rename, symbol: TA, to: TZ}\n")
    breaches = tool("risk --date 2026-03-12").data["breaches"]
    assert [each["weight"] for each in breaches if each["limit"] == "max_sector"] == [Decimal("0.52")]
