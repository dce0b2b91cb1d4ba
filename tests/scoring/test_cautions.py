"""What finalize warns of, and what status says while there is time."""

import json

import pytest
import yaml
from support import DIMENSIONS, score, write

DECIDED = "claim: Up\ninvalidated_if: Down\ncreated: 2026-01-06\ndue: 2026-03-13\ntest: ACME/close > {}\n"


@pytest.mark.parametrize(("bar", "ending"), [(90, "confirmed"), (110, "invalidated")])
def test_a_decided_hypothesis_that_is_not_ended(holder, tool, bar, ending):
    write(holder, {"theses/anvils/H1.yaml": DECIDED.format(bar)})
    score(holder / "reviews" / tool("review gather --offline").data["run"], "ACME", 5, 5, 5, 5)
    assert "End the hypotheses before you finalize" in tool("review status --format text").out
    reply = json.loads(tool("review finalize").out)
    (warning,) = reply["meta"]["warnings"]
    step = f"hypothesis resolve anvils/H1 {ending} --resolution"
    assert warning.startswith("anvils/H1 is decided") and f"`tool {step} TEXT`" in warning
    assert reply["next_actions"][-1]["command"].endswith("thesis status anvils")
    tool(step, "It closed at $100 [ACME/close].").ok()


@pytest.mark.parametrize(("today", "is_old"), [("2026-03-20", False), ("2026-03-21", True)])
def test_a_review_gathered_long_ago(holder, open_run, tool, monkeypatch, today, is_old):
    score(open_run, "ACME", 1, 1, 1, 1)
    monkeypatch.setenv("TOOL_NOW", today)
    assert ("`tool review abandon`" in " ".join(tool("review status").data["warnings"])) == is_old
    said = " ".join(tool("review finalize --format text").out.split())
    assert ("gathered 6 days ago, on 2026-03-15" in said, "gather --depth light" in said) == (is_old, is_old)
    plan = yaml.safe_load((open_run / "trade_plan.yaml").read_text())
    assert plan["trades"]
    for text in (str(plan["doubts"]), (open_run / "report.md").read_text()):
        assert ("from the prices of 2026-03-15, 6 days before" in text) == is_old
    tool("audit verify").ok()


def test_an_unattended_run_sends_the_warning(holder, tool, phone, yahoo, monkeypatch):
    write(holder, {"theses/anvils/H1.yaml": DECIDED.format(90)})
    sheet = json.dumps(
        {"scorer": "bot", "scores": {name: {"score": 5, "why": "Mixed."} for name in DIMENSIONS}}
    )
    script = f"echo '{sheet}' > reviews/2026-03-15-weekly/scores/ACME.yaml"
    monkeypatch.setenv("TOOL_AGENT_COMMAND", json.dumps(["sh", "-c", script]))
    tool("review run").ok()
    assert "anvils/H1 is decided (its test is met) but not ended" in phone.texts[-1]
