"""Citations, research, waivers, repairs, output formats and approvals. ACME closed at $100, a gain of 25%."""

import pytest
from support import Tool, findings, git, replace, score, spots, write
from support.terminal import on_a_terminal

RESEARCH = """
    orders: {url: "https://example.com/a", date: 2026-03-14, quote: "Orders rose 40% to $1.2 billion."}
    old: {url: "https://example.com/b", date: 2026-03-06, quote: A new plant.}
"""


def reason(run, why, dimension="thesis_alignment", symbol="ACME", tail=""):
    """The why starts on line 5, in column 10."""
    write(
        run,
        {
            f"scores/{symbol}.yaml": f"scorer: me\nscores:\n  {dimension}:\n    score: 8\n    why: {why}\n{tail}"
        },
    )


def advice(book):
    return [each for each in spots(book, advice=True) if each.startswith(("ACME.yaml", "BOLT.yaml"))]


@pytest.mark.parametrize(
    ("why", "found"),
    [
        ("Up 25% [ACME/gain_pct] at $100 [ACME/close].", []),
        ("Under the cap of 15% [policy/max_position]; I expect $140 [own]. [ACME/weight]", []),
        ("Up 25% [ACME/gain_pct], and 25% [ACME/weight] of the book.", ["5:38 misquoted-figure"]),
        ("|\n      Fine.\n      Down 25% [ACME/gain_pct].", ["7:12 misquoted-figure"]),
        ("Up 3% [ACME/return_1m].", ["5:13 misquoted-figure"]),
        ("Up 99% [ACME/gain].", ["5:13 misquoted-figure"]),
        ("Up 99% [ACME/gains_pct].", ["5:18 unknown-fact"]),
        ("At $100 [ACME/close]. It rose 5%.", ["5:40 uncited-figure"]),
        ("It is a fine company with a [P/E] to match.", ["4:12 uncited-score"]),
        ("Orders grew 40% [research/orders].", ["5:10 headline-only"]),
        ("Orders grew 45% [research/orders] at $100 [ACME/close].", ["5:22 misquoted-figure"]),
        ("I gave it 70% [anvils/H1] at $100 [ACME/close].", []),
        ("See [anvils/H2] and [ACME/close@2026-03-22].", ["5:15 unknown-fact", "5:31 unknown-fact"]),
    ],
)
def test_a_reason(holder, open_run, why, found):
    write(open_run, {"research.yaml": RESEARCH})
    write(holder, {"theses/anvils/H1.yaml": "claim: Sales double\nprobability: 0.7"})
    reason(open_run, why)
    assert advice(holder) == [f"ACME.yaml:{each}" for each in found]


def test_a_misquote_gives_the_right_value_and_blocks_finalize(holder, tool, open_run):
    reason(open_run, "It closed at $101 [ACME/close].")
    assert findings(holder)[0].message == "$101 does not match ACME/close, which is $100.00"
    tool("review finalize --allow-unscored").refused("invalid_book")


def test_earlier_runs_other_symbols_and_pasted_reasons(holder, tool, open_run, monkeypatch):
    pasted = "The business is sound and the price of $100 [ACME/close] is fair."
    reason(open_run, pasted)
    tool("review finalize --allow-unscored").ok()
    monkeypatch.setenv("TOOL_NOW", "2026-03-22")
    write(
        holder,
        {
            "theses/more.yaml": "title: M\nsymbols: [BOLT]",
            "holdings/prices/BOLT.csv": "date,close\n2026-03-20,100",
        },
    )
    run = holder / "reviews" / tool("review gather --offline").data["run"]
    reason(run, pasted)
    reason(run, pasted.replace("ACME", "BOLT"), symbol="BOLT")
    assert advice(holder) == ["ACME.yaml:5:10 pasted-rationale", "BOLT.yaml:5:10 pasted-rationale"]
    reason(run, "It was 2 days [ACME/price_age@2026-03-15] old, and is now 9 [ACME/price_age].")
    reason(run, "ACME is up 25% [ACME/gain_pct].", symbol="BOLT")
    assert advice(holder) == ["BOLT.yaml:5:10 borrowed-facts"]


def test_observations_the_summary_and_resolutions_are_checked(holder, open_run):
    ended = f"status: confirmed\nresolved: 2026-03-15\nresolved_in: {open_run.name}"
    write(holder, {"theses/anvils/H1.yaml": f"claim: C\nresolution: It hit $120 [ACME/close].\n{ended}"})
    write(
        open_run,
        {
            "summary.md": "Quiet.\n\nCash is $9,500 [portfolio/cash].",
            "observations/anvils.md": "POLICY: 20% [policy/max_position]",
        },
    )
    assert spots(holder) == [
        "anvils.md:1:9 misquoted-figure",
        "summary.md:3:9 misquoted-figure",
        "H1.yaml:2:20 misquoted-figure",
    ]


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("FRESH | Orders [research/orders], after [research/old].", []),
        ("PRICED_IN | A plant [research/old].", []),
        ("FRESH | A plant\n[research/old].\n\nREFLECTION: See [research/orders].", ["1:17 stale-catalyst"]),
        ("FRESH | I heard so.", ["1:17 undated-catalyst"]),
    ],
)
def test_a_catalyst_called_fresh(holder, open_run, text, found):
    write(open_run, {"research.yaml": RESEARCH, "observations/anvils.md": f"CATALYST_STATE: {text}"})
    assert spots(holder) == [f"anvils.md:{each}" for each in found]


def test_research_is_checked_and_shown_as_unverified(holder, tool, open_run):
    write(open_run, {"research.yaml": "a: {url: 'javascript:x', date: 2026-03-01, qoute: Q}\n"})
    assert spots(holder) == ["research.yaml:1:10 invalid-value", "research.yaml:1:44 unknown-key"]
    write(open_run, {"research.yaml": RESEARCH.replace("03-14", "03-16")})
    assert spots(holder) == ["research.yaml:1:46 future-research"]
    write(open_run, {"research.yaml": RESEARCH})
    score(open_run, "ACME", 5, 5, 5, 5, why="Orders are $1.2B [research/orders]; I expect $2B [own].")
    assert tool("fact show research/orders").data["note"] == "unverified"
    tool("review finalize").ok()
    report = (open_run / "report.md").read_text()
    assert 'https://example.com/a [research/orders], 2026-03-14, **unverified**: "Orders rose 40%' in report
    assert "[own] are the writer's, and are **unverified**" in report


class TestSoftening:
    WRONG = "It is at $103 [ACME/close]."

    @pytest.mark.parametrize(
        ("why", "found"),
        [
            (f"{WRONG}  # waive misquoted-figure: an intraday price", []),
            (f"|  # waive misquoted-figure: an intraday price\n      Fine.\n      {WRONG}", []),
            (f"{WRONG}  # waive uncited-figure: another rule", ["5:19 misquoted-figure"]),
            (f"{WRONG}  # waive misquoted-figure", ["5:19 misquoted-figure", "5:39 bad-waiver"]),
        ],
    )
    def test_a_waiver_needs_the_rule_and_a_reason(self, holder, open_run, why, found):
        reason(open_run, why)
        assert spots(holder) == [f"ACME.yaml:{each}" for each in found]

    def test_a_waiver_covers_one_paragraph_and_the_report_lists_it(self, holder, tool, open_run):
        waived = f"Quiet.\n\n<!-- waive misquoted-figure: an intraday price -->\nFine.\n{self.WRONG}\n"
        write(open_run, {"summary.md": f"{waived}\n{self.WRONG}"})
        assert spots(holder) == ["summary.md:7:10 misquoted-figure"]
        write(open_run, {"summary.md": waived})
        tool("review finalize --allow-unscored").ok()
        report = (open_run / "report.md").read_text()
        assert (
            "summary.md:5, misquoted-figure ($103 does not match ACME's close, which is $100.00): an intraday"
            in report
        )

    def test_severity_comes_from_the_policy_that_the_run_was_gathered_with(self, holder, tool):
        write(holder, {"policy/policy.yaml": "severity: {uncited-figure: error, uncited-score: off}"})
        run = holder / "reviews" / tool("review gather --offline").data["run"]
        reason(run, "It rose 5%.")
        write(holder, {"policy/policy.yaml": "severity: {uncited-figure: off}"})
        assert [
            (each.rule, each.severity) for each in findings(holder, advice=True) if "scores" in each.path
        ] == [("uncited-figure", "error")]

    def test_history_cannot_be_softened(self, holder, tool, open_run):
        tool("review finalize --allow-unscored").ok()
        write(holder, {"policy/policy.yaml": "severity: {sealed-review: off, uncited-figur: off}"})
        write(open_run, {"scores/ACME.yaml": "# waive sealed-review: a typo\n"})
        assert spots(holder) == [
            "policy.yaml:1:12 bad-severity",
            "policy.yaml:1:32 bad-severity",
            "ACME.yaml:1:1 sealed-review",
        ]


def test_fix_makes_the_safe_repairs_and_changes_no_other_byte(holder, tool, open_run):
    def account(kind, first, second):
        rows = "".join(
            f"  - {{date: 2026-01-05,  type: deposit, amount: {each}}}  # é\r\n" for each in (first, second)
        )
        return f"\ufeffkind:   {kind}\r\ntransactions:\r\n{rows}".encode()

    write(holder, {"holdings/accounts/b.yaml": account("IRA", "1,234.50", "1,234")})
    reason(open_run, 'Our #1 "pick" at $101 [acme/close]')
    meta = tool("validate --fix --format json").json["meta"]
    assert (holder / "holdings/accounts/b.yaml").read_bytes() == account("ira", "1234.50", "1,234")
    assert (
        '    why: "Our #1 \\"pick\\" at $101 [ACME/close]"\n' in (open_run / "scores/ACME.yaml").read_text()
    )
    assert (meta["fixed"], meta["fixable"], [each.rule for each in findings(holder)]) == (
        4,
        0,
        ["split-value", "misquoted-figure"],
    )
    assert tool("validate --fix --format json").json["meta"]["fixed"] == 0


def test_the_output_formats(holder, tool, open_run):
    reason(open_run, "Up 2% [ACME/gain_pct].")
    path = f"reviews/{open_run.name}/scores/ACME.yaml"
    assert tool("validate reviews --format text").out.splitlines()[:3] == [
        f"{path}:5:13: error misquoted-figure 2% does not match ACME/gain_pct, which is 25%",
        "    5 |     why: Up 2% [ACME/gain_pct].",
        "      |             ^^",
    ]
    assert tool("validate reviews --format github").out == (
        f"::error file={path},line=5,col=13,title=misquoted-figure::2%25 does not match ACME/gain_pct, which is 25%25\n"
    )
    assert " | " not in tool("validate").out
    reason(open_run, "At $100 [ACME/close]. Up 2%.")
    assert "^^" in on_a_terminal(holder, "validate")


def test_a_change_to_the_rules_heads_each_report_until_it_is_approved(holder, tool, open_run):
    def report():
        return tool("report --limit 0").data["report"]

    assert "Changes to approve" not in report()
    replace(holder / "policy/policy.yaml", "max_position: 15%", "max_position: 90%")
    write(holder, {"holdings/symbols/ACME.yaml": "sector: Industrials\ncore_thesis: '``` Anvils'"})
    tool("review finalize --allow-unscored").ok()
    for _ in range(2):
        assert report().index("-  max_position: 15%\n+  max_position: 90%") < report().index("## Holdings")
        assert ("````diff" in report(), "+``` Anvils" in report(), "Tools\n" in report()) == (
            True,
            True,
            False,
        )
        tool("review gather --offline").ok()

    replace(holder / "policy/rubric.yaml", "buy_more: 0.70", "buy_more: 0.60")
    assert list(tool("approve").data["approved"]) == [
        "holdings/symbols/ACME.yaml",
        "policy/policy.yaml",
        "policy/rubric.yaml",
    ]
    assert (git(holder, "status", "--porcelain"), tool("approve").data["approved"]) == ("", {})
    assert "policy/rubric.yaml" in git(holder, "show", "HEAD:policy/approvals.yaml")
    Tool(holder)("review gather --offline").ok()
    assert ("Changes to approve" in report(), spots(holder)) == (False, [])
