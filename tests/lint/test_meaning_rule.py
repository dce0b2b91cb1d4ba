"""The rule that reports what a sentence's facts contradict. ACME closed at $100, and its ten shares cost $800."""

from support import findings, write

FALSE = "The position is worth $800 [ACME/cost_basis]."


def reason(run, why):
    write(
        run, {"scores/ACME.yaml": f"scorer: me\nscores:\n  thesis_alignment:\n    score: 8\n    why: {why}\n"}
    )


def test_it_points_at_the_word_and_says_what_the_fact_is(holder, open_run):
    reason(open_run, FALSE)
    (found,) = findings(holder)
    assert (found.rule, found.severity, found.line, found.column) == ("contradicted-claim", "error", 5, 26)
    assert "ACME/cost_basis (Cost basis) is $800" in found.message


def test_a_run_gathered_by_the_first_release_is_only_warned(holder, open_run, tool):
    manifest = open_run / "run.yaml"
    manifest.write_text(manifest.read_text().replace("strict_prose: true\n", ""))
    reason(open_run, FALSE)
    assert [each.severity for each in findings(holder) if each.rule == "contradicted-claim"] == ["warning"]
