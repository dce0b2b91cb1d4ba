"""The book is worth $100,000 and every price is $100, so a share is 0.1%."""

from decimal import Decimal

import pytest
from support import account, facts_of, findings, replace, score, write

from tool.book.reader import Book
from tool.lint.approvals import unapproved_changes
from tool.portfolio.positions import Positions

HELD = {"CHIP": 200, "SOFT": 150, "PILL": 100, "FUND": 300, "TWIN": 100}
PROFILES = {
    "CHIP": "sector: Semiconductors",
    "SOFT": "sector: information technology",
    "PILL": "sector: Healthcare",
    "FUND": "role: core\nsector: Technology",
    "TWIN": "role: core",
}


@pytest.fixture
def given(book):
    def set_up(policy, *rows, tax="{}"):
        buys = (f"date: 2025-01-03, type: buy, symbol: {s}, shares: {n}, price: 100" for s, n in HELD.items())
        files = {
            "holdings/accounts/main.yaml": account(
                "date: 2025-01-02, type: deposit, amount: 100000", *buys, *rows
            ),
            "policy/policy.yaml": f"limits: {{max_position: 50%}}\n{policy}\n",
            "policy/tax.yaml": f"swap_partners: {tax}\n",
        }
        for symbol, profile in PROFILES.items():
            files[f"holdings/symbols/{symbol}.yaml"] = profile
            files[f"holdings/prices/{symbol}.csv"] = "date,close\n2026-03-13,100\n"
        write(book, files)

    return set_up


def drifts(book):
    return {each.target.name: each for each in Positions(Book(book)).drifts}


def amounts(book):
    return {name: each.amount for name, each in drifts(book).items()}


def test_every_view_gives_the_same_drift(book, given, tool):
    given(
        "targets: {FUND: 45%}\nsector_targets: {tech: 30%, Health-care: 10.5%, energy: 5%}",
        tax="{FUND: [TWIN]}",
    )
    data = tool("risk").data
    keys = ("target", "weight", "drift", "amount")
    assert [
        (row["sector"], *(float(row[key]) for key in keys), row["outside_band"])
        for row in data["sector_drift"]
    ] == [
        ("Technology", 0.3, 0.35, 0.05, 5000, True),
        ("Energy", 0.05, 0, -0.05, -5000, True),
        ("Health Care", 0.105, 0.1, -0.005, -500, False),
    ]
    assert [float(data["drift"][0][key]) for key in keys] == [0.45, 0.4, -0.05, -5000]
    assert "Technology 30.00% 35.00% 5.00% $5,000.00 CHIP, SOFT" in " ".join(
        tool("risk --format text").ok().out.split()
    )

    run = book / "reviews" / tool("review gather --offline").data["run"]
    facts = facts_of(book)
    for row in data["sector_drift"]:
        name = row["sector"].lower().replace(" ", "_")
        for key in ("target", "drift"):
            assert float(facts[f"portfolio/{key}_sector_{name}"]["value"]) == float(row[key])
    assert [float(facts[f"FUND/{name}"]["value"]) for name in ("weight_with_partners", "drift")] == [
        0.4,
        -0.05,
    ]
    assert "5% [portfolio/drift_sector_technology]" in next(run.rglob("*overview.md")).read_text()

    for symbol in ("CHIP", "SOFT", "PILL"):
        score(
            run,
            symbol,
            5,
            5,
            5,
            5,
            why="The sector is 5% over its target [portfolio/drift_sector_technology].",
        )
    assert not [each for each in findings(book) if "/scores/" in each.path]
    replace(run / "scores/PILL.yaml", "5%", "9%")
    assert {each.path.rpartition("/")[2] for each in findings(book) if "/scores/" in each.path} == {
        "PILL.yaml"
    }
    replace(run / "scores/PILL.yaml", "9%", "5%")
    tool("review finalize").ok()
    report = " ".join((run / "report.md").read_text().split())
    assert "| Technology | 30.00% | 35.00% | 5.00% |" in report
    assert "| Energy | 5.00% | not held | -5.00% |" in report
    assert "| FUND, with its swap partners | 45.00% | 40.00% | -5.00% |" in report


def test_a_condition_may_spell_the_sector_its_own_way(book, given, tool):
    given("sector_targets: {Technology: 30%}")
    tests = "[portfolio/drift_sector_tech > 4%, portfolio/drift_sector_technology > 6%]"
    write(book, {"holdings/symbols/SOFT.yaml": f"sector: tech\ntriggers: {{downgrade: {tests}}}\n"})
    assert not findings(book)
    tool("review gather --offline").ok()
    facts = facts_of(book)
    assert facts["SOFT/downgrade_1"]["text"].startswith("fired")
    assert facts["SOFT/downgrade_2"]["text"].startswith("not fired")


@pytest.mark.parametrize(
    ("targets", "partners", "expected"),
    [
        ("FUND: 40%", "{FUND: [TWIN]}", {"FUND": 0}),
        ("FUND: 40%", "{TWIN: [FUND]}", {"FUND": 0}),
        ("GONE: 40%", "{GONE: [TWIN]}", {"GONE": -30000}),
        ("FUND: 40%, TWIN: 5%", "{FUND: [TWIN]}", {"FUND": -10000, "TWIN": 5000}),
        ("FUND: 40%, GONE: 10%", "{TWIN: [GONE, FUND]}", {"FUND": 0, "GONE": -10000}),
    ],
)
def test_a_swap_partner_stands_in_for_one_target(book, given, targets, partners, expected):
    given(f"targets: {{{targets}}}", tax=partners)
    assert amounts(book) == expected


@pytest.mark.parametrize(("targets", "over"), [("FUND: 35%", 5000), ("NEWF: 30%, FUND: 35%", 10000)])
def test_a_target_and_its_partners_follow_a_rename(book, given, tool, targets, over):
    given(
        f"targets: {{{targets}}}",
        "date: 2026-01-05, type: rename, symbol: FUND, to: NEWF",
        tax="{FUND: [TWIN]}",
    )
    write(book, {"holdings/prices/NEWF.csv": "date,close\n2026-03-13,100\n"})
    assert amounts(book) == {"NEWF": over}
    tool("review gather --offline").ok()
    assert float(facts_of(book)["NEWF/drift"]["value"]) == over / 100000


@pytest.mark.parametrize(
    ("target", "is_outside"),
    [("PILL: 11%", False), ("PILL: 11.1%", True), ("GONE: 0.5%", True), ("GONE: 0%", False)],
)
def test_the_band_is_a_point_or_a_quarter_of_the_target(book, given, target, is_outside):
    given(f"targets: {{{target}}}")
    assert [each.is_outside_band for each in drifts(book).values()] == [is_outside]


@pytest.mark.parametrize(
    ("targets", "rule", "words"),
    [
        ("Technolgy: 30%", "unknown-sector", "did you mean 'Technology'?"),
        ("Semiconductors: 10%", "unknown-sector", "only a part of Technology"),
        ("Tech: 41%", "target-past-limit", "41% for Tech is over the max_sector of 40%"),
        ("Tech: 40%, Energy: 40%, Utilities: 20.1%", None, "add up to 100.1%"),
        ("Tech: 10%, Information Technology: 20%", None, "the same sector"),
    ],
)
def test_a_target_that_cannot_be_meant_is_named(book, given, targets, rule, words):
    given(f"sector_targets: {{{targets}}}")
    [found] = findings(book)
    assert words in found.message
    assert (found.path, found.line) == ("policy/policy.yaml", 2)
    assert found.rule == rule if rule else found.severity == "error"


@pytest.mark.parametrize("name", ["Technolgy", "Semiconductors"])
def test_a_name_that_is_no_sector_has_no_drift(book, given, tool, name):
    given(f"sector_targets: {{{name}: 30%}}")
    [row] = tool("risk").data["sector_drift"]
    assert (row["drift"], row["outside_band"]) == (None, False)
    tool("review gather --offline").ok()
    assert facts_of(book)[f"portfolio/drift_sector_{name.lower()}"]["missing"] == row["doubt"]


def test_a_sector_of_ones_own_has_a_target(book, given):
    given("own_sectors: [Semiconductors]\nsector_targets: {semiconductor: 15%, Technology: 15%}")
    assert amounts(book) == {"Semiconductors": 5000, "Technology": 0}
    assert not findings(book)


def test_a_doubt_travels_with_a_drift(book, given, tool):
    given("sector_targets: {Technology: 30%, Health Care: 5%}")
    write(book, {"holdings/prices/CHIP.csv": "date,close\n2026-02-13,100\n"})
    own, other = drifts(book).values()
    assert own.drift == Decimal("0.05")
    assert "CHIP" in own.obstacle.cause
    assert ("CHIP" in other.doubt.cause, other.obstacle) == (True, None)
    assert "The drift of Technology is in doubt" in tool("risk --format text").ok().out
    tool("review gather --offline").ok()
    for name in ("technology", "health_care"):
        assert "CHIP" in str(facts_of(book)[f"portfolio/drift_sector_{name}"]["doubt"])
    (book / "holdings/prices/CHIP.csv").unlink()
    assert {(row["drift"], row["doubt"]) for row in tool("risk").data["sector_drift"]} == {
        (None, "there is no value for CHIP")
    }


def test_a_changed_sector_target_waits_for_approval(book, given, tool):
    given("sector_targets: {Technology: 30%}")
    tool("review gather --offline").ok()
    replace(book / "policy/policy.yaml", "30%", "35%")
    assert "+sector_targets: {Technology: 35%}" in unapproved_changes(Book(book))["policy/policy.yaml"]
