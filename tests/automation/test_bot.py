"""`tool telegram listen`."""

import json
import shlex
import signal
import subprocess
import sys
import time

import pytest
from support import INSTALLED, account, replace, score, snapshot, write
from support.loopback import status
from support.telegram_server import SECRET, TOKEN, refusal

from tool.cli import bot_answers

ONCE = "telegram listen --once"
AGAIN = "(Sent again, in case it did not arrive.)\n"


class Killed(BaseException):
    """No handler sees it, as with a real kill."""


@pytest.fixture
def ask(phone, tool):
    def ask(text):
        phone.messages.clear()
        phone.write(text)
        tool(ONCE).ok()
        return "\n".join(phone.texts)

    return ask


@pytest.fixture
def agent(monkeypatch):
    return lambda code: monkeypatch.setenv("TOOL_AGENT_COMMAND", shlex.join([sys.executable, "-c", code]))


@pytest.fixture
def asked(agent, tmp_path):
    """An agent that repeats the question, and the list of those it was asked."""
    log = tmp_path / "asked"
    agent(f"import sys; q = sys.stdin.read().split()[-1]; print(q); print(q, file=open({str(log)!r}, 'a'))")
    return lambda: log.read_text().split() if log.exists() else []


def last_words(phone):
    return [text.split()[-1] for text in phone.texts]


def until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_status_and_why_follow_the_book_and_change_nothing(ask, holder, open_run, tool):
    text = ask("/status@my_bot")
    assert "Portfolio value $10,000.00. Cash $9,000.00.\nAt the stored closes of 2026-03-13." in text
    assert "2026-03-15-weekly is open, with 1 symbol left to score." in text
    score(open_run, "ACME", 5, 5, 5, 5, why="It closed at $100 [ACME/close].")
    assert "This review is open" in ask("/why acme")
    tool("review finalize").ok()
    before, text = snapshot(holder), ask("/WHY $ACME")
    assert text.startswith("ACME: HOLD in 2026-03-15-weekly (simulated, offline)")
    assert ("= 0.500" in text, "thesis_alignment: 5. It closed at $100" in text) == (True, True)
    assert ("$100.00, as of 2026-03-13" in text, snapshot(holder)) == (True, before)
    assert "No review has a decision on ACMF; did you mean" in ask("/why ACMF")


def test_review_sends_the_latest_report_and_starts_none(ask, phone, holder, tool):
    assert (ask("/review"), list(holder.glob("reviews/2*"))) == ("This book has no review yet.", [])
    tool("review gather --offline").ok()
    assert "2026-03-15" in ask("/review")
    assert [name for name, _ in phone.documents] == ["2026-03-15-weekly.html"]


def test_harvest_gives_the_loss_with_its_cautions(ask, holder):
    rows = (
        "date: 2026-01-05, type: deposit, amount: 300",
        "date: 2026-01-07, type: buy, symbol: ACME, shares: 2, price: 150",
    )
    write(holder, {"holdings/accounts/loser.yaml": account(*rows)})
    text = ask("/harvest")
    assert "• Account loser; Symbol ACME; Lot 2026-01-07; Shares 2; Loss $100.00;" in text
    assert ("Status unknown" in text, "a wash cannot be ruled out" in text) == (True, True)


def test_plan_gives_the_trades_in_words(ask, holder, tool):
    tool("account confirm main").ok()
    write(holder, {"policy/policy.yaml": "targets: {ACME: 5%}"})
    # Half of $1,000, bought this year at $80: a gain of $100, taxed at 24%.
    sale = "1. main: sell 5 ACME, the lot of 2026-01-06, about $500; costs $24 of tax."
    assert sale in ask("/plan")


def test_plan_says_why_it_has_no_trade(ask, holder, tool):
    path = holder / "holdings/accounts/main.yaml"
    path.write_text("trades_only_since: 2026-01-02\n" + path.read_text())
    write(holder, {"policy/policy.yaml": "targets: {ACME: 5%}"})
    for text in (ask("/plan"), tool("trade plan --format text").out):
        assert "No trade can be made." in text and "In doubt: nothing is traded in main" in text


@pytest.mark.parametrize("text", ["/start", "status", "/why", "/ask  ", "", "/"])
def test_anything_else_gets_help_that_can_be_tapped(ask, phone, text):
    assert "/why SYMBOL" in ask(text)
    assert phone.messages[0]["entities"] == []


def test_ask_corrects_a_false_figure_and_counts_the_checked(ask, open_run, agent):
    said = (
        "It closed at $100 [ACME/close]. It closed at $120 [ACME/close]. It yields 4%. I would pay $90 [own]. "
        "It earns $3 [ACME/profit]."
    )
    agent(f"print({said!r})")
    assert ask("/ask Well?").splitlines() == [
        "1 of 5 figures checked against the facts cited. The rest: 1 the writer's own, 2 with no source, "
        "1 failed the check. The facts are those of 2026-03-15-weekly.",
        "",
        "Your agent says:",
        "It closed at $100 [ACME/close]. "
        "It closed at $120 [WRONG: it does not match ACME/close, which is $100.00] [ACME/close]. "
        "It yields 4% [unverified: with no source]. I would pay $90 [own]. "
        "It earns $3 [unverified: with no source] [ACME/profit] [no such fact: ACME/profit].",
    ]


@pytest.mark.parametrize(
    ("said", "told"),
    [
        (
            "Stop at $80 [= ACME/close * 0.9].",
            "$80 [WRONG: it does not match its formula, which gives $90.00]",
        ),
        ("Stop at $80 [= ACME/close / 0].", "/ 0] [cannot be worked out: it divides by zero]"),
        ("Its 50-day average is $100 [ACME/close].", "[WRONG: ACME/close "),
    ],
)
def test_ask_checks_formulas_and_meaning(ask, open_run, agent, said, told):
    agent(f"print({said!r})")
    text = ask("/ask Well?")
    assert text.startswith("0 of 1 figure checked") and told in text


def test_ask_holds_a_commands_figure_against_what_it_printed(ask, holder, open_run, agent):
    # Since the review, the 10 shares have gone from $100 to $130.
    write(holder, {"holdings/prices/ACME.csv": "date,close\n2026-01-06,80\n2026-03-12,115\n2026-03-13,130\n"})
    said = [
        "It is worth $1,300 [tool position list], and was worth $1,000 [ACME/value].",
        "It closed at $130 [ACME/close].",
        "It closed at $1,300 [ACME/close].",
        "It is worth $1,400 [tool position list].",
        "It lost $500 [tool position list].",
        "Cash is $9,000 [tool cash].",
    ]
    agent(
        "import subprocess, sys\n"
        "run = lambda *words: subprocess.run([sys.executable, '-m', 'tool', *words], capture_output=True)\n"
        f"run('position', 'list'); run('review', 'abandon'); print(*{said!r}, sep='\\n')"
    )
    count, _, _, *lines = ask("/ask Well?").splitlines()
    assert count.startswith("1 of 7 figures checked") and "2 found in a command's output" in count
    assert lines == [
        said[0],
        "It closed at $130 [from tool position list; the review had $100.00] [ACME/close].",
        "It closed at $1,300 [WRONG: it does not match ACME/close, which is $100.00] [ACME/close].",
        "It is worth $1,400 [NOT FOUND in what that command printed] [tool position list].",
        "It lost $500 [NOT FOUND in what that command printed] [tool position list].",
        "Cash is $9,000 [unverified: that command was not seen to run] [tool cash].",
    ]
    assert "status: open" in (open_run / "run.yaml").read_text()


def test_ask_gives_the_agent_the_skill_of_the_kit(ask, book, agent, tmp_path):
    agent(f"import sys; open({str(tmp_path / 'prompt')!r}, 'w').write(sys.stdin.read())")
    ask("/ask Well?")
    skill = (book / ".claude/skills/answer-question/SKILL.md").read_text()
    assert (
        skill[skill.index("# A question") : skill.index("<!-- thesisbook:end")].strip()
        in (tmp_path / "prompt").read_text()
    )


def test_ask_names_a_file_that_the_agent_changed(ask, open_run, agent):
    agent("open('reviews/2026-03-15-weekly/summary.md', 'w').write('Buy.'); print('Done.')")
    assert ask("/ask Well?").startswith(
        "These files changed while the agent worked: reviews/2026-03-15-weekly/summary.md."
    )


def test_ask_counts_a_false_claim_that_has_no_figure(ask, open_run, agent):
    agent("print('It has a close of 27, I see [ACME/close].')")
    assert "The facts contradict 1 claim." in ask("/ask Well?").splitlines()[0]


def test_ask_checks_nothing_in_a_book_with_no_review(ask, book, agent):
    agent("print('It closed at $100.')")
    text = ask("/ask Well?")
    assert text.startswith("0 of 1 figure checked") and "$100 [unverified: with no source]." in text


def test_ask_gives_the_agent_soul_policy_and_question_and_no_shell(ask, book, agent):
    assert "No agent is set" in ask("/ask Well?")
    write(
        book,
        {
            "policy/soul.yaml": "goals: Retire to Lisbon.\n",
            "policy/policy.yaml": "guidance: Never buy airlines.\n",
        },
    )
    agent(f"import sys; print(sys.stdin.read(), {TOKEN!r})")
    text = ask("/ask Sell $(touch x); `touch x`?\nOr hold?")
    assert all(each in text for each in ("Lisbon", "Never buy airlines.", "$(touch x); `touch x`?\nOr hold?"))
    assert ((book / "x").exists(), SECRET in text) == (False, False)
    agent("raise SystemExit(3)")
    assert "exited with status 3" in ask("/ask Well?")


def test_a_stranger_gets_no_reply_and_causes_no_work(phone, tool, asked):
    phone.write("/ask theirs", "/status", "/start", chat=42)
    phone.waiting.append({"update_id": 703, "my_chat_member": {}})
    phone.next_id += 1
    phone.write("/ask mine")
    assert tool(ONCE).data == {"answered": 1, "ignored": 4}
    assert (asked(), last_words(phone), phone.waiting) == (["mine"], ["mine"], [])


def test_a_restart_repeats_nothing_though_telegram_was_never_told(phone, tool, asked):
    phone.write("/ask one", "/ask two")
    phone.replies["getUpdates"] = [phone.give_updates, status(502), phone.give_updates]
    tool(ONCE).refused("telegram_unavailable")
    assert len(phone.waiting) == 2
    phone.write("/ask three")
    tool(ONCE).ok()
    assert asked() == last_words(phone) == ["one", "two", "three"]


def test_an_answer_that_could_not_be_sent_is_kept_and_not_worked_out_again(phone, tool, asked, tmp_path):
    phone.write("/ask one", "/ask two")
    phone.replies["sendMessage"] = [refusal(429, retry_after=3600), phone.take_message]
    tool(ONCE).refused("telegram_unavailable")
    (journal,) = (tmp_path / "state").glob("*.json")
    assert (SECRET in journal.name + journal.read_text(), journal.stat().st_mode & 0o077) == (False, 0)
    tool(ONCE).ok()
    assert asked() == last_words(phone) == ["one", "two"]
    assert AGAIN not in phone.texts[0]


def test_an_answer_that_may_have_arrived_is_marked_when_sent_again(phone, tool, asked):
    phone.write("/ask one")
    phone.replies["sendMessage"] = [phone.take_and_hang_up, phone.take_message]
    tool(ONCE).refused("telegram_unavailable")
    tool(ONCE).ok()
    assert (asked(), phone.texts[1:]) == (["one"], [AGAIN + phone.texts[0]])


@pytest.mark.parametrize(("reply", "failures"), [(refusal(400), 0), (status(500), 3)])
def test_an_answer_that_telegram_never_takes_does_not_block_the_next(phone, tool, asked, reply, failures):
    phone.write("/ask one", "/ask two")
    phone.replies["sendMessage"] = [reply] * (failures or 1) + [phone.take_message]
    replies = [tool(ONCE) for _ in range(failures + 1)]
    assert [each.code for each in replies] == [1] * failures + [0]
    assert ("dropped" in replies[-1].err, last_words(phone)) == (True, ["two"])


def test_nor_does_a_command_that_faults_or_kills_the_listener(phone, tool, asked, monkeypatch):
    def die(*_):
        raise Killed

    monkeypatch.setitem(bot_answers._COMMANDS, "harvest", die)
    monkeypatch.setitem(bot_answers._COMMANDS, "status", lambda *_: 1 / 0)
    phone.write("/harvest", "/status", "/ask one")
    for _ in range(3):
        with pytest.raises(Killed):
            tool(ONCE)
    tool(ONCE).ok()
    skipped, fault, _ = phone.texts
    assert ("/harvest, so it is skipped" in skipped, "ZeroDivisionError" in fault, asked()) == (
        True,
        True,
        ["one"],
    )


def test_after_a_quiet_week_a_lower_update_id_is_still_answered(phone, tool, asked, monkeypatch):
    phone.write("/ask one")
    tool(ONCE).ok()
    later = time.time() + 7 * 24 * 3600
    monkeypatch.setattr(time, "time", lambda: later)
    phone.next_id = 5
    phone.write("/ask two")
    tool(ONCE).ok()
    assert last_words(phone) == ["one", "two"]


@pytest.mark.parametrize(
    ("code", "words"), [(409, "Another program is reading"), (401, "TOOL_TELEGRAM_TOKEN")]
)
def test_what_waiting_cannot_mend_ends_it_with_the_reason(phone, tool, code, words):
    phone.replies["getUpdates"] = refusal(code)
    assert words in tool("telegram listen").refused("telegram_unavailable")


def test_a_running_listener_outlasts_an_outage_rereads_the_book_and_stops_cleanly(phone, holder, tool):
    phone.replies["getUpdates"] = [status(502), refusal(409), status(200, b"<html>"), phone.give_updates]
    phone.write("/status")
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([INSTALLED, "telegram", "listen"], cwd=holder, **pipes) as process:
        try:
            until(lambda: phone.texts)
            tool(ONCE).refused("already_listening")
            replace(holder / "holdings/prices/ACME.csv", "2026-03-13,100", "2026-03-13,110")
            phone.write("/status")
            until(lambda: not phone.waiting)
        finally:
            process.send_signal(signal.SIGTERM)
        out, err = process.communicate(timeout=30)
    assert [text.split()[2] for text in phone.texts] == ["$10,000.00.", "$10,100.00."]
    assert (process.returncode, json.loads(out)["data"]["answered"]) == (0, 2)
    assert ("Telegram answers again" in err, "Traceback" in err, SECRET in out + err) == (True, False, False)
