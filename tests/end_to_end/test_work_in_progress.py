"""What the investor typed is kept, even if it is saved while a command runs."""

import pytest
from support import git, score, set_hook, write

from tool.review import closing

PRICES = "holdings/prices/ACME.csv"


def while_fetching(yahoo, save, times=1):
    yahoo.flat("ACME", "2026-01-06", "2026-03-13")
    listing = yahoo.replies["ACME"]

    def slow(handler):
        save()
        listing(handler)

    yahoo.replies["ACME"] = [*[slow] * times, listing]


@pytest.mark.parametrize("was_there", [True, False])
def test_a_price_file_saved_during_a_gather_keeps_its_rows(holder, tool, yahoo, was_there):
    write(holder, {PRICES: "date,close\n2026-01-06,100\n"})
    if not was_there:
        (holder / PRICES).unlink()
    while_fetching(yahoo, lambda: write(holder, {PRICES: "date,close\n2026-01-02,99.25\n2026-01-06,100\n"}))
    tool("review gather").ok()
    committed = git(holder, "show", f"HEAD:{PRICES}")
    assert "99.25" in committed
    assert "2026-03-13" in committed
    assert git(holder, "status", "--porcelain") == ""


def test_a_file_that_is_saved_again_and_again_stops_the_gather(holder, tool, yahoo, monkeypatch):
    monkeypatch.setattr("tool.review.gather.gather._RESTARTS", 0)
    write(holder, {PRICES: "date,close\n2026-01-06,100\n"})
    typed = "date,close\n2026-01-02,99.25\n2026-01-06,100\n"
    while_fetching(yahoo, lambda: write(holder, {PRICES: typed}))
    assert PRICES in tool("review gather").refused("saved_meanwhile")
    assert ((holder / PRICES).read_text(), tool("review list").data) == (typed, [])


def test_a_review_scored_during_a_gather_is_not_abandoned(holder, open_run, tool, yahoo):
    while_fetching(yahoo, lambda: score(open_run, "ACME", 7, 7, 7, 7))
    write(holder, {PRICES: "date,close\n2026-01-06,100\n"})
    tool("review gather").refused("run_open")
    assert [(row["run"], row["status"]) for row in tool("review list").data] == [(open_run.name, "open")]


def test_a_failed_commit_does_not_undo_a_save_made_meanwhile(holder, tool, yahoo):
    write(holder, {PRICES: "date,close\n2026-01-06,100\n"})
    yahoo.flat("ACME", "2026-01-06", "2026-03-13")
    set_hook(holder, f"printf 'date,close\\n2026-01-02,99.25\\n' > {PRICES}; exit 1")
    tool("review gather").refused("commit_refused")
    assert (holder / PRICES).read_text() == "date,close\n2026-01-02,99.25\n"


def test_a_score_saved_during_a_finalize_is_not_sealed_beside_the_old_action(open_run, tool, monkeypatch):
    score(open_run, "ACME", 7, 7, 7, 7)
    seal = closing._seal
    with monkeypatch.context() as patch:
        patch.setattr(closing, "_seal", lambda *given: score(open_run, "ACME", 1, 1, 1, 1) or seal(*given))
        assert "scores/ACME.yaml" in tool("review finalize").refused("saved_meanwhile")
    assert tool("review finalize").data["decisions"][0]["action"] == "EXIT"


@pytest.mark.parametrize(
    ("encoding", "newline", "ending"),
    [("utf-8", "\n", "\n"), ("utf-8", "\n", ""), ("utf-8-sig", "\r\n", "\n"), ("utf-16", "\r\n", "")],
)
def test_carry_keeps_comments(holder, open_run, tool, monkeypatch, encoding, newline, ending):
    score(open_run, "ACME", 6, 6, 6, 6)
    tool("review finalize").ok()
    monkeypatch.setenv("TOOL_NOW", "2026-03-16")
    sheet = holder / "reviews" / tool("review gather --offline").data["run"] / "scores/ACME.yaml"
    typed = sheet.read_text().replace("null\n", "null  # ask Zoë\n", 1) + f"# the CFO was evasive{ending}"
    sheet.write_text(typed, encoding=encoding, newline=newline)
    assert tool("review carry").data == [{"symbol": "ACME", "carried_from": open_run.name}]
    assert sheet.read_text(encoding).splitlines() == [*typed.splitlines(), f"carried_from: {open_run.name}"]
    [decision] = tool("review finalize").data["decisions"]
    assert (decision["action"], decision["carried_from"]) == ("HOLD", open_run.name)
