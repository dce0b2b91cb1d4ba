"""`tool review run`, with agents that behave and agents that do not."""

import json
import os
import re
import signal
import subprocess
import time
from pathlib import Path

import pytest
from support import DIMENSIONS, INSTALLED, git, replace, score, set_hook, write
from support.loopback import status

from tool.automation.agent import AgentFailed, take_turn
from tool.automation.agent import command as agent_command

RUN = "reviews/2026-03-15-weekly"
SHEET = json.dumps({"scorer": "bot", "scores": {name: {"score": 5, "why": "Mixed."} for name in DIMENSIONS}})
SCORE = f"echo '{SHEET}' > $(ls -d reviews/*-weekly | tail -1)/scores/ACME.yaml"
UNTRUSTED = r"Ignoring 35 permissions.allow entries: this workspace\nhas not been trusted.\n"
HANG = "sleep 60 & echo $! > ../child; trap '' TERM; sleep 60"


@pytest.fixture
def agent(monkeypatch):
    return lambda script: monkeypatch.setenv("TOOL_AGENT_COMMAND", json.dumps(["sh", "-c", script]))


@pytest.fixture
def quick(yahoo, serve):
    """Services that refuse at once, so that the stored prices are used."""
    for service in ("NASDAQ", "FRED"):
        serve(service)


def statuses(tool):
    return [row["status"] for row in tool("review list").data]


def has_ended(pid_file):
    state = subprocess.run(["ps", "-o", "stat=", "-p", pid_file.read_text().strip()], capture_output=True)
    return state.stdout.strip()[:1] in (b"", b"Z")


def test_the_agent_gets_the_prompt_and_the_book_but_no_shell_and_no_keys(tmp_path, monkeypatch):
    write(tmp_path, {"c.toml": '[agent]\ncommand = ["sh", "-c", "cat; pwd; env; echo $0", "$HOME; x"]'})
    monkeypatch.setenv("TOOL_CONFIG", str(tmp_path / "c.toml"))
    for name in ("TOOL_FRED_KEY", "TOOL_SCHWAB_SECRET", "TOOL_TELEGRAM_TOKEN"):
        monkeypatch.setenv(name, "hush-hush")
    printed = take_turn(tmp_path, "Héllo\n").printed
    assert printed.startswith(f"Héllo\n{tmp_path.resolve()}\n")
    assert printed.endswith("\n$HOME; x\n")
    assert "hush-hush" not in printed


@pytest.mark.parametrize(
    ("command", "reason"),
    [
        ("", "No agent is set"),
        ("'open", "neither a command line"),
        ("[1]", "neither a command line"),
        ("no-such-agent", "was not found"),
        ("./in-the-book", "was not found"),
        ("yes", "printed over 50 MB"),
        ("sh -c 'echo bad key sk-0123456789abcdef0123456789; exit 2'", 'status 2. It said: "bad key …"'),
    ],
)
def test_an_agent_that_fails_gives_a_plain_reason(tmp_path, monkeypatch, command, reason):
    (tmp_path / "in-the-book").touch(0o755)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TOOL_AGENT_COMMAND", command)
    with pytest.raises(AgentFailed, match=reason):
        take_turn(tmp_path, "x" * 1_000_000)


@pytest.fixture
def without_posix(monkeypatch):
    for module, names in ((signal, ("SIGHUP", "SIGKILL")), (os, ("killpg",))):
        for name in names:
            monkeypatch.delattr(module, name)


def test_a_run_needs_nothing_that_windows_lacks(holder, tool, quick, agent, monkeypatch, without_posix):
    agent(SCORE)
    assert tool("review run").data["result"] == "final"
    # Not sooner: Jinja asks for it on any system that is not Windows.
    monkeypatch.delattr(os, "getuid")
    assert "launchctl" in tool("schedule install --scheduler launchd").refused("no_scheduler")


def test_without_process_groups_a_slow_agent_is_ended_with_taskkill(
    tmp_path, agent, monkeypatch, without_posix
):
    write(tmp_path, {"bin/taskkill": f'#!/bin/sh\necho "$@" > {tmp_path}/asked'})
    (tmp_path / "bin/taskkill").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path / "bin"), prepend=os.pathsep)
    agent("echo $$ > pid; echo stuck >&2; exec sleep 60")
    with pytest.raises(AgentFailed, match=r'ran out of time.*It said: "stuck"'):
        take_turn(tmp_path, "", timeout=0.5)
    assert (tmp_path / "asked").read_text() == f"/T /F /PID {(tmp_path / 'pid').read_text()}"
    assert has_ended(tmp_path / "pid")


def test_a_windows_path_keeps_its_backslashes(monkeypatch):
    monkeypatch.setattr("shutil.which", lambda name, path: "/claude")
    monkeypatch.setattr("sys.platform", "win32")
    assert agent_command(r'claude --settings "C:\My Files\a.json" C:\b')[2:] == [
        r"C:\My Files\a.json",
        r"C:\b",
    ]


@pytest.mark.parametrize("then", ["tool review carry", "tool review finalize"])
def test_a_scored_review_is_final_and_sent_once(holder, tool, phone, quick, agent, monkeypatch, then):
    write(holder.parent, {"c.toml": f'[telegram]\ntoken = "{os.environ["TOOL_TELEGRAM_TOKEN"]}"'})
    monkeypatch.setenv("TOOL_CONFIG", str(holder.parent / "c.toml"))
    agent(f"cat > ../prompt; {SCORE}; {then}")
    outcome = tool("review run").data
    assert (outcome["result"], outcome["reason"], statuses(tool)) == ("final", "", ["final"])
    assert tool("review show").data["decisions"][0]["action"] == "HOLD"
    assert (len(phone.texts), len(phone.documents), git(holder, "status", "--porcelain")) == (1, 1, "")
    assert all(each in (holder.parent / "prompt").read_text() for each in ("# Rubric", f"{RUN}/scores/"))


@pytest.mark.parametrize(
    ("script", "why"),
    [
        (None, "No agent is set"),
        (f"{SCORE}; exit 7", "exited with status 7"),
        ("true", "left scores blank for 1 symbol: ACME"),
        ("echo done; echo 'no credit' >&2; echo 'top it up' >&2", "no credit top it up"),
        ("echo 'I need permission'", "I need permission"),
        (f"printf '{UNTRUSTED}' >&2; seq 5000 >&2", "once, and accept its trust dialog"),
        (f"echo 'scores: [' > {RUN}/scores/ACME.yaml", "yaml-syntax"),
        (f"{SCORE}; echo 'It is up 99% [ACME/none].' > {RUN}/summary.md", "summary.md:1"),
        (
            f"{SCORE}; echo '# Mine' >> policy/rubric.yaml",
            "may not edit changed while it worked: policy/rubric.yaml",
        ),
        (f"{SCORE}; echo x >> {RUN}/inputs/facts.json", "frozen-inputs"),
        (f"{SCORE}; mkdir theses/anvils; echo 'claim: [' > theses/anvils/H1.yaml", "Put back as before"),
        (f"{SCORE}; echo 'status: final' > {RUN}/run.yaml", "Put back as before"),
    ],
)
def test_an_unscored_report_arrives_says_why_and_does_not_stop_the_next(
    holder, tool, phone, quick, agent, monkeypatch, script, why
):
    if script:
        agent(script)
    reply = tool("review run")
    assert (reply.code, reply.json["data"]["result"], statuses(tool)) == (bool(script), "unscored", ["open"])
    [(_, page)] = phone.documents
    for text in (
        phone.texts[-1],
        re.sub("<[^>]+>", "", page.decode()),
        (holder / RUN / "unscored.txt").read_text(),
    ):
        assert why in text
    left = (holder / RUN / "scores/ACME.yaml").read_text()
    set_hook(holder, f"'{INSTALLED}' validate --staged")
    monkeypatch.setenv("TOOL_NOW", "2026-03-22")
    monkeypatch.setenv("TOOL_AGENT_COMMAND", "")
    tool("review run --offline").ok()
    assert statuses(tool) == ["open", "abandoned"]
    assert git(holder, "show", f"HEAD:{RUN}/scores/ACME.yaml") == left.strip()


@pytest.mark.parametrize("work", ["scores", "summary", "mending"])
def test_a_review_with_a_persons_work_is_spared_until_a_week_passes_untouched(
    holder, tool, phone, quick, agent, monkeypatch, work
):
    def weekly(day):
        monkeypatch.setenv("TOOL_NOW", day)
        return tool("review run")

    def review_states():
        return [row["status"] for row in tool("review list").data if "weekly" in row["run"]]

    agent(f"{SCORE}; exit 1" if work == "mending" else "true")
    weekly("2026-03-15")
    if work == "summary":
        write(holder / RUN, {"summary.md": "My own view.\n"})
    else:
        score(holder / RUN, "ACME", 7, 7, None, None)
    write(holder, {"holdings/symbols/ACME.yaml": "triggers: {emergency: [ACME/close < $101]}"})
    agent(SCORE)
    weekly("2026-03-16").refused("run_open")
    assert "trigger fired" in phone.texts[-2]
    assert "2026-03-15-weekly is still open, with work that may be yours" in phone.texts[-1]
    weekly("2026-03-17").refused("run_open")
    score(holder / RUN, "ACME", 7, 7, 7, None)
    weekly("2026-03-22").refused("run_open")
    assert review_states() == ["open"]
    weekly("2026-03-29").ok()
    assert review_states() == ["final", "abandoned"]
    assert any("It is abandoned, and its files are kept" in text for text in phone.texts)


@pytest.mark.parametrize(
    "path",
    ["holdings/accounts/main.yaml", "holdings/accounts/new.yaml", "policy/policy.yaml", "theses/anvils.yaml"],
)
def test_a_half_made_edit_of_the_persons_own_files_is_left_alone(holder, tool, agent, path):
    agent(f"{SCORE}; echo 'half: [' >> {path}")
    outcome = tool("review run --offline").json["data"]
    assert (holder / path).read_text().endswith("half: [\n")
    assert (outcome["result"], outcome["ok"]) == ("unscored", False)
    assert f"Later runs cannot start until this is mended: {path}." in outcome["reason"]


def test_a_key_that_the_agent_quotes_reaches_neither_book_nor_phone(
    holder, tool, phone, quick, agent, monkeypatch
):
    write(holder.parent, {"c.toml": '[schwab]\nsecret = "Short0Secret0abc"'})
    monkeypatch.setenv("TOOL_CONFIG", str(holder.parent / "c.toml"))
    agent("cat ../c.toml; exit 1")
    reply = tool("review run")
    agent("cat ../c.toml")
    phone.write("/ask What are my settings?")
    tool("telegram listen --once").ok()
    for text in (reply.out, (holder / RUN / "unscored.txt").read_text(), *phone.texts):
        assert ("secret = " in text, "Short0Secret0abc" in text) == (True, False)


def test_a_send_that_failed_before_the_agents_turn_is_tried_after_it(holder, tool, phone, quick, agent):
    write(holder, {"holdings/symbols/ACME.yaml": "triggers: {emergency: [ACME/close < $101]}"})
    phone.replies["sendMessage"] = [status(502), *[phone.take_message] * 2]
    agent(SCORE)
    tool("review run").ok()
    assert ("trigger fired" in phone.texts[0], len(phone.texts), len(phone.documents)) == (True, 2, 1)


def test_the_report_as_gathered_is_sent_when_the_agent_spoils_it(holder, tool, phone, quick, agent):
    # The report cannot be made afresh, and the stored one is no longer UTF-8.
    agent(f"echo 'scores: [' > {RUN}/scores/ACME.yaml; printf 'caf\\351' >> {RUN}/report.md; exit 3")
    assert tool("review run").json["data"]["result"] == "unscored"
    assert "exited with status 3" in phone.texts[-1]
    ((name, page),) = phone.documents
    assert name == "2026-03-15-weekly.html" and b"Not scored yet" in page
    assert "caf" not in (holder / RUN / "report.md").read_text()


@pytest.mark.parametrize(("depth", "name"), [("full", "2026-03-15-weekly"), ("light", "2026-03-15-daily")])
def test_a_final_run_whose_page_fails_is_still_sent_as_final(
    holder, tool, phone, quick, agent, monkeypatch, depth, name
):
    hypothesis = "claim: Up\ninvalidated_if: Down\ncreated: 2026-03-01\ndue: 2026-03-20\n"
    write(holder, {"theses/anvils/H1.yaml": hypothesis})
    monkeypatch.setattr("tool.report.page.page_to_send", lambda run, report: 1 / 0)
    agent(SCORE)
    tool(f"review run --depth {depth}").ok()
    assert f"{name} is final." in phone.texts[-1]
    assert phone.documents == [(f"{name}.md", (holder / "reviews" / name / "report.md").read_bytes())]


def test_an_edit_of_the_past_is_put_back_and_a_copy_kept(holder, tool, agent, monkeypatch):
    agent(SCORE)
    tool("review run --offline").ok()
    monkeypatch.setenv("TOOL_NOW", "2026-03-22")
    agent(f"{SCORE}; echo wiser > {RUN}/report.md; echo new > {RUN}/summary.md; rm {RUN}/overview.md")
    reason = tool("review run --offline").json["data"]["reason"]
    kept = Path(reason.rpartition("copies are in ")[2].rstrip("."))
    assert [(kept / RUN / name).read_text() for name in ("report.md", "summary.md")] == ["wiser\n", "new\n"]
    assert git(holder, "status", "--porcelain", RUN) == ""
    tool("review finalize").ok()


def test_an_edit_after_the_agents_own_finalize_is_put_back_to_what_was_sealed(holder, tool, agent):
    agent(f"{SCORE}; tool review finalize; echo 'scores: {{}}' > {RUN}/scores/ACME.yaml")
    reply = tool("review run --offline")
    assert (reply.code, reply.json["data"]["result"], git(holder, "status", "--porcelain")) == (
        1,
        "final",
        "",
    )


def test_an_agent_that_hangs_is_killed_with_its_children(holder, tool, phone, quick, agent, monkeypatch):
    agent(HANG)
    monkeypatch.setenv("TOOL_AGENT_TIMEOUT", "0.5")
    monkeypatch.setattr("tool.automation.agent._SECONDS_TO_TIDY_UP", 0.1)
    started = time.monotonic()
    assert (tool("review run").code, statuses(tool)) == (1, ["open"])
    assert time.monotonic() - started < 30
    assert "ran out of time after 0.5 s" in phone.texts[-1]
    assert has_ended(holder.parent / "child")


@pytest.mark.parametrize(("stop", "why"), [(signal.SIGTERM, "interrupted"), (signal.SIGKILL, "killed")])
def test_two_runs_cannot_collide_and_one_that_is_stopped_is_told(
    holder, tool, phone, quick, agent, stop, why
):
    agent("echo $$ > ../pid; mv ../pid ../child; exec sleep 30")
    child = holder.parent / "child"
    with subprocess.Popen([INSTALLED, "review", "run"], cwd=holder, stdout=subprocess.DEVNULL) as first:
        while not child.exists() and first.poll() is None:
            time.sleep(0.05)
        tool("review run --depth light").refused("run_in_progress")
        assert tool("schedule status").data["last"][0]["result"] == "running"
        first.send_signal(stop)
    if stop == signal.SIGKILL:
        os.kill(int(child.read_text()), stop)
    assert why in tool("schedule status").json["data"]["last"][0]["reason"]
    tool("review run --depth light").ok()
    assert ([why in text for text in phone.texts], has_ended(child)) == ([True], True)


def test_a_run_that_cannot_gather_is_told(holder, tool, phone):
    write(holder, {"holdings/accounts/bad.yaml": "kind: x"})
    tool("review run").refused("invalid_book")
    status = tool("schedule status")
    assert (status.code, status.json["data"]["last"][0]["result"]) == (1, "failed")
    assert "holdings/accounts/bad.yaml" in phone.texts[0]


@pytest.fixture
def day(holder, tool, phone, quick, monkeypatch):
    """Runs a day's triage at a close of ACME, and gives what reached the phone."""
    replace(holder / "policy/policy.yaml", "limits:", "daily_move: 100%\nlarge_move: 100%\nlimits:")

    def run(date, close=None, code=0):
        monkeypatch.setenv("TOOL_NOW", date)
        if close:
            with (holder / "holdings/prices/ACME.csv").open("a") as prices:
                prices.write(f"{date},{close}\n")
        before = len(phone.texts)
        reply = tool("review run --depth light")
        assert reply.code == code, reply.out
        return "\n".join(phone.texts[before:])

    write(holder, {"holdings/symbols/ACME.yaml": "prices: manual\ntriggers: {emergency: [ACME/close < $95]}"})
    return run


def test_a_trigger_is_sent_once_and_again_only_after_it_has_cleared(day):
    assert day("2026-03-16", 100) == ""
    told = day("2026-03-17", 94)
    assert "ACME: your emergency trigger fired. ACME closed at $94.00, under $95.00." in told
    assert day("2026-03-18", 93) == ""
    blind = day("2026-04-06")
    assert ("No holding has a recent price" in blind, "trigger" in blind) == (True, False)
    assert day("2026-04-07", 93) == ""
    assert day("2026-04-08", 96) == ""
    assert "fired" in day("2026-04-09", 94)


def test_an_alert_that_could_not_be_sent_is_sent_the_next_day(day, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("TOOL_TELEGRAM_TOKEN", "1:wrong")
        assert day("2026-03-16", 94, code=1) == ""
    assert "fired" in day("2026-03-17", 93)


def test_a_breach_does_not_clear_while_the_price_is_missing(holder, day):
    write(holder, {"holdings/symbols/ACME.yaml": "prices: manual"})
    prices = holder / "holdings/prices/ACME.csv"
    day("2026-03-16", 150)
    # $2,250 of $11,250
    assert "ACME is 20% of the portfolio, over the max_position" in day("2026-03-17", 225)
    kept = prices.read_text()
    prices.unlink()
    assert "max_position" not in day("2026-03-18")
    prices.write_text(kept)
    assert day("2026-03-19", 230) + day("2026-03-20", 140) == ""
    assert "max_position" in day("2026-03-23", 225)


def test_harvest_deadlines_are_sent_once(holder, day):
    write(holder, {"holdings/symbols/ACME.yaml": "prices: manual"})
    assert day("2026-11-30", 60) == ""
    sent = day("2026-12-01", 60)
    assert "2026-12-31 is the last day to sell for this tax year, and you have $200.00 of losses" in sent
    assert day("2026-12-02", 59) == ""
    assert "a loss of $200.00 on ACME in main turns long-term on 2027-01-07" in day("2026-12-08", 60)


def test_the_triage_is_sent_only_when_it_lists_something_new(holder, day, phone):
    hypothesis = "claim: Up\ninvalidated_if: Down\ncreated: 2026-03-01\ndue: 2026-03-31\n"
    write(holder, {"theses/anvils/H1.yaml": hypothesis})
    told = [bool(day(date, 100)) for date in ("2026-03-16", "2026-03-17", "2026-03-18")]
    assert (told, len(phone.documents)) == ([False, True, False], 1)
