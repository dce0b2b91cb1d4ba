"""Sending to Telegram, setting it up, and the summary after a finalize."""

import logging
import subprocess
import sys
import traceback
from itertools import pairwise

import pytest
from support import Tool, git, score
from support.cards import Card
from support.loopback import hang, status
from support.telegram_server import CHAT, SECRET, TOKEN, refusal

from tool.automation.announce import announce
from tool.book.reader import Book
from tool.book.runs import Run
from tool.net.terms import Unavailable
from tool.notify.telegram import send


def test_a_long_message_arrives_whole_in_order_and_paced(phone, monkeypatch):
    monkeypatch.setenv("TOOL_TELEGRAM_RATE", "10")
    # Under 4,096 characters twice over, but each chart takes two UTF-16 units.
    lines = [f"{number:03} " + "📈" * 60 for number in range(100)]
    send("\n".join(lines), ("report.html", "<p>é</p>".encode()))
    assert ("\n".join(phone.texts).split("\n"), len(phone.texts)) == (lines, 4)
    assert phone.documents == [("report.html", "<p>é</p>".encode())]
    times = [request["time"] for request in phone.requests]
    assert min(later - earlier for earlier, later in pairwise(times)) >= 0.1


def test_a_long_line_is_never_cut_inside_a_figure_or_a_character(phone):
    send("$1,234,567.89 " * 700 + "\nx" + "📈" * 3000)
    words = " ".join(phone.texts).split()
    assert (words[:700], "".join(words[700:])) == (["$1,234,567.89"] * 700, "x" + "📈" * 3000)


def test_markup_stays_text_and_only_a_web_address_can_be_tapped(phone):
    text = "📈 <b>Up</b> *8.2%* [ACME/close] BRK.B /ask @thief tg://join evil.com https://example.com/a"
    send(f"{text}\x1b\u202e")
    (message,) = phone.messages
    assert (message["text"], message["chat_id"], "parse_mode" in message) == (text, str(CHAT), False)
    assert message["link_preview_options"] == {"is_disabled": True}
    units = text.encode("utf-16-le")
    assert [
        (each["type"], units[2 * each["offset"] :][: 2 * each["length"]].decode("utf-16-le"))
        for each in message["entities"]
    ] == [("code", word) for word in ("/ask", "@thief", "tg://join", "evil.com")]


def test_over_a_hundred_links_are_guarded_by_one_entity(phone):
    send("/a " * 101)
    assert phone.messages[0]["entities"] == [{"type": "pre", "offset": 0, "length": 302}]


def test_a_429_is_waited_out(phone):
    phone.replies["sendMessage"] = [refusal(429, retry_after=1), phone.take_message]
    send("Hello")
    first, second = phone.requests
    assert (phone.texts, second["time"] - first["time"] >= 1) == (["Hello"], True)


@pytest.mark.parametrize(
    ("reply", "words"),
    [
        (refusal(429, retry_after=3600), "a pause of 3600 seconds"),
        (status(502, b"<html>Bad Gateway</html>"), "has a fault (HTTP 502)"),
        (hang, "did not answer"),
        (lambda handler: None, "broke off"),
        (status(200, b"<html>"), "not in the form expected"),
        (status(302, Location="/elsewhere"), "HTTP 302"),
        (refusal(400, f"No route to /bot{TOKEN}/sendMessage"), "No route to"),
        (refusal(400, migrate_to_chat_id=-1009), "set TOOL_TELEGRAM_CHAT to -1009"),
        (refusal(401), "check TOOL_TELEGRAM_TOKEN"),
        (refusal(403), "press Start"),
    ],
)
def test_a_failure_is_explained_without_the_token_and_not_repeated(phone, monkeypatch, caplog, reply, words):
    monkeypatch.setenv("TOOL_TELEGRAM_TIMEOUT", "0.3" if reply is hang else "10")
    caplog.set_level(logging.DEBUG)
    phone.replies["sendMessage"] = reply
    with pytest.raises(Unavailable) as raised:
        send("Hello")
    assert (words in str(raised.value), len(phone.requests)) == (True, 1)
    assert SECRET not in "".join(traceback.format_exception(raised.value)) + caplog.text


@pytest.mark.parametrize(
    ("name", "value"),
    [("URL", "http://127.0.0.1:1"), ("URL", "http://127.0.0.1:x"), ("URL", "ftp"), ("TOKEN", f"{TOKEN}\n/x")],
)
def test_nor_does_a_wrong_setting_show_the_token(phone, tool, monkeypatch, name, value):
    monkeypatch.setenv(f"TOOL_TELEGRAM_{name}", value)
    monkeypatch.setenv("TOOL_DEBUG", "1")
    with pytest.raises(Unavailable) as raised:
        send("Hello")
    reply = tool("telegram test")
    assert reply.code
    assert SECRET not in "".join(traceback.format_exception(raised.value)) + reply.out + reply.err


def test_asking_whether_it_is_set_up_loads_no_http_library():
    code = "import sys, tool.notify.telegram as t; print(t.is_configured(), 'httpx' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == ["False", "False"]


def test_a_newcomer_finds_the_chat_and_proves_the_setup(phone, tool, monkeypatch):
    monkeypatch.delenv("TOOL_TELEGRAM_CHAT")
    assert "Send any message to @my_bot" in tool("telegram test").json["meta"]["advice"]
    phone.write("hi", "hello")
    assert (tool("telegram test").data["chats"], phone.texts) == (
        [{"id": CHAT, "name": "Ann", "username": ""}],
        [],
    )
    tool("telegram listen --once").refused("not_configured")
    monkeypatch.setenv("TOOL_TELEGRAM_CHAT", str(CHAT))
    assert (tool("telegram test").data["sent"], len(phone.texts)) == (True, 1)


def test_doctor_checks_the_token_and_sends_nothing(phone, tool, monkeypatch):
    def state(options=""):
        return next(
            row["status"] for row in tool(f"doctor {options}").json["data"] if row["check"] == "Telegram"
        )

    assert (state("--offline"), phone.requests) == ("skipped", [])
    assert (state(), phone.texts) == ("ok", [])
    monkeypatch.setenv("TOOL_TELEGRAM_TOKEN", "1:wrong")
    assert state() == "failed"
    monkeypatch.delenv("TOOL_TELEGRAM_TOKEN")
    assert state() == "optional"


def test_finalize_sends_the_summary_and_the_report(phone, open_run, tool):
    score(open_run, "ACME", 1, 1, 1, 1)
    assert tool("review finalize").ok().json["meta"]["warnings"] == []
    ((text,), ((name, page),)) = phone.texts, phone.documents
    assert ("1. Sell all 10 ACME" in text, "its scores say exit" in text, len(text) < 1500) == (True,) * 3
    assert (name, b"<html" in page, b"ACME" in page) == ("2026-03-15-weekly.html", True, True)


def test_a_failed_send_is_only_a_warning_of_finalize(phone, holder, open_run, tool):
    phone.replies["sendMessage"] = status(502)
    (warning,) = tool("review finalize --allow-unscored").ok().json["meta"]["warnings"]
    assert "Telegram has a fault" in warning
    assert (tool("review list").data[0]["status"], git(holder, "status", "--porcelain")) == ("final", "")


def test_a_sample_book_sends_nothing(phone, demo, monkeypatch):
    monkeypatch.setenv("TOOL_NOW", "2026-03-29")
    Tool(demo)("review gather").ok()
    Tool(demo)("review finalize --allow-unscored").ok()
    assert phone.requests == []


def test_an_unscored_run_says_why(phone, holder, open_run, monkeypatch):
    book = Book(holder)
    announce(book, Run(book, open_run.name), "The agent ran out of time.")
    monkeypatch.delenv("TOOL_TELEGRAM_TOKEN")
    announce(book, Run(book, open_run.name))
    assert ([text.split("\n")[1] for text in phone.texts], len(phone.documents)) == (
        ["The agent ran out of time."],
        1,
    )


def test_finalizing_a_card_sends_its_summary_and_page(phone, swing, tool):
    card = Card(tool)
    card.write()
    assert phone.requests == []
    tool("card finalize").ok()
    ((text,), ((name, page),)) = phone.texts, phone.documents
    assert all(words in text for words in ("600 OLD", "400 NEW"))
    assert (name, b"<html" in page, b"$1,440" in page) == (f"{card.folder.name}.html", True, True)
