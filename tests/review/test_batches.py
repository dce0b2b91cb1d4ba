"""`review next`: filing a draft, what each batch holds, and what a whole review costs to read."""

import re
import shutil

import pytest
from support import DIMENSIONS, git, needs_shared, replace, score, snapshot, write
from support.reviewer import Reviewer
from support.world import fill_book, symbols, world

WHOLE = "scorer: me\nscores:\n  ACME:\n" + "".join(
    f'    {name}: {{score: 6, why: "For {name}, it closed at $100 [ACME/close]."}}\n' for name in DIMENSIONS
)


@needs_shared
def test_twelve_stocks_take_20_calls_and_80_kb_and_the_second_week_recalls_the_first(book, tool, monkeypatch):
    names, agent = symbols(12), Reviewer(book)
    fill_book(book, names)
    with world(names) as (_, settings):
        for name, value in settings.items():
            monkeypatch.setenv(name, value)
        for day in ("2025-10-29", "2025-10-30"):
            monkeypatch.setenv("TOOL_NOW", day)
            batches = agent.review()
            read = "".join(batches)
            assert len(agent.calls) <= 20
            assert agent.bytes_read <= 80_000, [(line, len(text)) for line, text in agent.calls]
            assert max(map(len, batches)) < 24_000
            assert sorted(re.findall(r"^# (Z\w+):", read, re.M)) == names
            for once in ("# Overview", "## Rubric", "Thesis `story-0`", "Thesis `story-6`"):
                assert read.count(once) == 1
            assert "# To mend" not in read
            # A new rubric queues every symbol, so the second review is as full as the first.
            rubric = book / "policy/rubric.yaml"
            rubric.write_text(rubric.read_text().replace("Does the evidence", "Does this evidence"))
    for name in names:
        assert re.search(rf"It closed at \$[\d.]+ \[{name}/close@2025-10-29\]", read)
    assert "I will watch the margins of story-6." in read


def test_a_draft_is_filed_and_its_faults_are_mended_by_the_next(tool, open_run):
    first = tool("review next").data
    assert "## Rubric" in first["overview"]
    assert [each["thesis"] for each in first["theses"]] == ["anvils"]
    [acme] = first["symbols"]
    assert acme["packet"] == (open_run / "holdings/ACME.md").read_text().strip()
    assert acme["scores"] == f"reviews/{open_run.name}/scores/ACME.yaml"

    wrong = WHOLE.replace("valuation_signal, it closed at $100", "valuation_signal, it closed at $70")
    write(open_run, {"draft.yaml": wrong + "observations:\n  anvils: 'REFLECTION: Watch it.'\n"})
    assert "draft.yaml has not been filed" in tool("review finalize --allow-unscored").refused("unscored")
    second = tool("review next").data
    [fault] = second["faults"]
    assert (fault["rule"], fault["message"].split()[0]) == ("misquoted-figure", "(valuation_signal)")
    assert (second["overview"], second["theses"], second["symbols"], second["ready"]) == ("", [], [], False)
    assert second["left"] == ["Mend the errors.", "Write the summary."]
    assert not (open_run / "draft.yaml").exists()
    assert "## Rubric" in tool("review next --start").data["overview"]

    mended = (
        "scores: {ACME: {valuation_signal: {score: 2, why: 'Dear at $100 [ACME/close].'}}}\nsummary: Calm."
    )
    write(open_run, {"draft.yaml": mended})
    last = tool("review next").data
    assert (last["faults"], last["left"], last["ready"]) == ([], [], True)
    # 6 on 75% of the weight, and 2 on 25%.
    assert [(each["symbol"], each["composite"]) for each in last["actions"]] == [("ACME", "0.500")]
    tool("review finalize").ok()
    assert (open_run / "observations/anvils.md").read_text() == "REFLECTION: Watch it.\n"
    assert 'scorer: "me"' in (open_run / "scores/ACME.yaml").read_text()


@pytest.mark.parametrize(
    ("draft", "words"),
    [
        (WHOLE.replace("ACME:", "ACNE:"), "'ACME'?"),
        (WHOLE.replace("price_structure:", "price_struture:"), "'price_structure'?"),
        (WHOLE.replace("score: 6", "score: 16"), "draft.yaml:4"),
        (WHOLE + "summary: a: b", "draft.yaml:8"),
        (WHOLE + "summary: It is my #1 holding.", "what follows a # in line 8"),
        (WHOLE.replace("For", "— “é” 🙂") + "summary: #1 holding.", "what follows a # in line 8"),
        (WHOLE + "summary: It is # 1.\nobservations:\n  anvils: |\n    # Notes", "a # in line 8"),
        (WHOLE + "  acme: {news_sentiment: {score: 1}}", "'ACME' and 'acme' are the same symbol"),
        (WHOLE + "observations: {../summary: Text.}", "no thesis or symbol"),
    ],
)
def test_a_faulty_draft_is_kept_and_nothing_is_filed(book, tool, open_run, draft, words):
    write(open_run, {"draft.yaml": draft})
    before = snapshot(book)
    assert words in tool("review next").refused("invalid_book")
    assert snapshot(book) == before


def test_a_draft_does_not_wipe_out_a_comment(tool, open_run):
    replace(open_run / "scores/ACME.yaml", "scores:\n", "scores:\n  #ask Sam\n")
    write(open_run, {"draft.yaml": WHOLE})
    assert "comments that would be lost" in tool("review next").refused("invalid_book")


ANNS = {
    "scores/ACME.yaml": "scorer: Ann\nscores:\n  thesis_alignment: {score: 3, why: Mine.}\n",
    "summary.md": "Ann's summary.\n",
    "observations/anvils.md": "NOTE: Ann's note.\n",
}


def test_what_a_draft_replaces_is_kept_outside_the_record(book, tool, open_run):
    draft = WHOLE.replace("me\n", "me  # ask Sam\n") + "summary: Calm.\nobservations: {Anvils: 'NOTE: New.'}"
    write(open_run, ANNS | {"draft.yaml": draft})
    kept = book / tool("review next").data["replaced"]
    assert {name: (kept / name).read_text() for name in ANNS} == ANNS
    assert (kept / "draft.yaml").read_text() == draft
    assert (open_run / "observations/anvils.md").read_text() == "NOTE: New.\n"

    write(open_run, {"draft.yaml": "summary: Stormy."})
    assert ".replaced/2`" in tool("review next --format text").ok().out
    assert (kept / "summary.md").read_text() == ANNS["summary.md"]
    tool("review finalize").ok()
    assert ".replaced" not in git(book, "ls-files", "--cached", "--others", "--exclude-standard")
    tool("validate --all").ok()
    shutil.rmtree(open_run / ".replaced")
    tool("validate --all").ok()


def test_a_blank_in_a_draft_wipes_nothing_and_each_scorer_is_named(tool, open_run):
    draft = "scorer: me\nscores: {ACME: {thesis_alignment: {score: null}, news_sentiment: {why: None.}}}"
    write(open_run, ANNS)
    for _ in range(2):
        write(open_run, {"draft.yaml": draft})
        assert tool("review next").data["replaced"] is None
        text = (open_run / "scores/ACME.yaml").read_text()
        assert 'scorer: "Ann, me"' in text
        assert 'score: 3\n    why: "Mine."' in text


@pytest.mark.parametrize("name", ["draft.yml", "draft.yaml.txt", "Draft (1).yaml"])
def test_a_misnamed_draft_is_neither_passed_over_nor_sealed(tool, open_run, name):
    write(open_run, {name: WHOLE})
    assert f"{name} was not filed" in tool("review next").refused("invalid_book")
    assert name in tool("review finalize --allow-unscored").refused("unscored")


def test_a_draft_in_the_top_folder_is_pointed_out(book, tool, open_run):
    write(book, {"draft.yaml": WHOLE})
    assert "top folder was not filed" in tool("review next --format text").ok().out


def test_a_review_with_a_draft_is_not_ready(tool, open_run):
    score(open_run, "ACME", 5, 5, 5, 5)
    write(open_run, {"draft.yaml": "summary: Calm."})
    status = tool("review status").data
    assert not status["ready"]
    assert status["warnings"] == [f"reviews/{open_run.name}/draft.yaml has not been filed."]


def test_an_unknown_symbol_is_refused_before_the_draft_is_filed(tool, open_run):
    write(open_run, {"draft.yaml": WHOLE})
    tool("review next NOPE").refused("unknown_symbol")
    assert (open_run / "draft.yaml").read_text() == WHOLE


def test_a_score_file_that_cannot_be_read_is_a_fault(tool, open_run):
    write(open_run, {"scores/ACME.yaml": "scores: ["})
    batch = tool("review next").data
    assert (batch["faults"][0]["path"].rpartition("/")[2], batch["ready"]) == ("ACME.yaml", False)


def test_a_resolution_keeps_the_date_of_its_figures(holder, tool, open_run, monkeypatch):
    tool("hypothesis new anvils --claim Up --due 2026-06-01 --probability 0.5").ok()
    tool("hypothesis resolve anvils/H1 void --resolution 'It is at $100 [ACME/close].'").ok()
    write(open_run, {"observations/anvils.md": "EVIDENCE: H1 supports | Still $100 [ACME/close]."})
    tool("review finalize --allow-unscored").ok()
    monkeypatch.setenv("TOOL_NOW", "2026-03-22")
    tool("review gather --offline").ok()
    assert "$100 [ACME/close@2026-03-15]" in tool("review next").data["theses"][0]["packet"]
    [hypothesis] = tool("thesis status anvils").data["hypotheses"]
    assert hypothesis["resolution"] == "It is at $100 [ACME/close@2026-03-15]."
    assert hypothesis["evidence"][0]["text"] == "Still $100 [ACME/close@2026-03-15]."


def test_scores_too_few_for_an_action_come_back_too(tool, open_run, monkeypatch):
    assert "under 50% of the weight scored gets no action" in tool("review next").data["overview"]
    score(open_run, "ACME", None, None, None, 4, why="Only the chart to go on.")
    tool("review finalize").ok()
    monkeypatch.setenv("TOOL_NOW", "2026-03-16")
    tool("review gather --offline").ok()
    last = tool("review next").data["symbols"][0]["last"]
    assert (last["action"], last["reasons"][3]["score"]) == ("UNSCORED", 4)


def test_the_last_reasons_the_verdict_and_the_trades_come_back(holder, tool, open_run, monkeypatch):
    long = (
        "It closed at $100 [ACME/close]. " + "The anvils sell. " * 10 + "It cost $800.00 [ACME/cost_basis]."
    )
    score(open_run, "ACME", 3, 3, 3, 3, why=long)
    tool("review finalize").ok()
    monkeypatch.setenv("TOOL_NOW", "2026-03-22")
    write(holder, {"holdings/prices/ACME.csv": "date,close\n2026-01-06,80\n2026-03-13,100\n2026-03-20,101\n"})
    with (holder / "holdings/accounts/main.yaml").open("a") as file:
        file.write("  - {date: 2026-03-17, type: buy, symbol: ACME, shares: 3, price: 100}\n")
    run = holder / "reviews" / tool("review gather --offline").data["run"]
    # After the gather.
    tool("decide ACME refuse --why 'Taxes, until June' --run 2026-03-15").ok()

    overview = (run / "overview.md").read_text()
    assert "unchanged since 2026-03-15" in overview
    assert "## Rubric" not in overview
    quiet, named = (tool(f"review next {each} --format text").ok().out for each in ("", "ACME"))
    assert "## Rubric" in quiet
    for text in (quiet, named):
        assert 'The investor refused TRIM of 2026-03-15: "Taxes, until June"' in text
        assert "Traded since: buy 3 in main on 2026-03-17" in text
        assert re.search(r"The last review planned: sell [\d.]+ in main on 2026-03-16", text)
    assert "$800.00 [ACME/cost_basis@2026-03-15]" in named

    write(run, {"draft.yaml": "scores: {ACME: {news_sentiment: {why: None.}}}"})
    why = tool("review next").data["symbols"][0]["last"]["reasons"][0]["why"]
    assert why.startswith("It closed at $100 [ACME/close@2026-03-15].")
    assert why.endswith(" ...")
    assert "800" not in why
