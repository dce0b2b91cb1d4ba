"""The envelope, truncation, errors, and what a terminal shows."""

import io
import subprocess
import sys

import click
import pytest
from support import INSTALLED, Tool, account, write
from support.terminal import on_a_terminal
from support.yahoo_server import chart

from tool.cli.commands import COMMANDS
from tool.cli.main import cli
from tool.cli.terminal import Column, Terminal


@pytest.fixture
def seven_theses(book):
    write(book, {f"theses/t{number}.yaml": "title: '[bold]T[/bold]'" for number in range(7)})


@pytest.mark.parametrize(
    ("line", "showing"),
    [
        ("thesis list", 5),
        ("thesis list --limit 6", 6),
        ("--limit 2 thesis list", 2),
        ("thesis list --limit 0", 7),
    ],
)
def test_lists_are_cut_and_say_how_to_see_the_rest(tool, seven_theses, line, showing):
    reply = tool(line).json
    assert (len(reply["data"]), reply["meta"]) == (
        showing,
        {"showing": showing, "total": 7, "truncated": showing < 7},
    )
    assert (reply["next_actions"][0]["command"] == "tool thesis list --limit 7") == (showing < 7)


def test_texts_are_cut_at_thirty_lines_and_name_their_file(demo):
    reply = Tool(demo)("report").json
    path = demo / "reviews/2026-03-22-weekly/report.md"
    assert reply["data"]["report"].splitlines() == path.read_text().splitlines()[:30]
    assert (reply["meta"]["full_output"], reply["meta"]["truncated"]) == (str(path), True)


def test_a_book_is_found_from_inside_it_or_by_name(book, tmp_path, seven_theses):
    assert len(Tool(book / "holdings/accounts")("thesis list").data) == 5
    assert (
        Tool(tmp_path)("-C book thesis list").json["next_actions"][0]["command"]
        == "tool -C book thesis list --limit 7"
    )
    Tool(tmp_path)("thesis list").refused("not_a_book")


@pytest.mark.parametrize(
    "line",
    [
        "",
        "review",
        "reviw",
        "review gather --date soon",
        "thesis list --limit -1",
        "fact show",
        "validate -x",
    ],
)
def test_a_wrong_call_exits_2_in_the_envelope(tool, line):
    reply = tool(line)
    reply.refused("usage", 2)
    assert set(reply.json) == {"error", "message", "next_actions"}


@pytest.mark.parametrize(
    ("line", "error", "hint"),
    [
        ("fact show QUILL/clse", "unknown_fact", "did you mean 'QUILL/close'?"),
        ("fact list QUIL", "unknown_subject", "did you mean 'QUILL'?"),
        ("review show 2026-03-22-weekl", "unknown_run", "did you mean '2026-03-22-weekly'?"),
        ("report ../../etc", "unknown_run", "no review named"),
        ("position detail VOLT", "not_held", "did you mean 'VOLTA'?"),
    ],
)
def test_an_unknown_name_gets_the_nearest(demo, line, error, hint):
    assert hint in Tool(demo)(line).refused(error)


def test_a_fact_of_an_earlier_run(demo):
    stored = next(
        row for row in (demo / "holdings/prices/VOLTA.csv").read_text().splitlines() if "2026-03-06" in row
    )
    for line in ("fact show volta/close --run 2026-03-08", "fact show [VOLTA/close@2026-03-08]"):
        assert str(Tool(demo)(line).data["value"]) == stored.split(",")[4]


def test_an_unforeseen_fault_is_a_message_not_a_traceback(tool, monkeypatch):
    monkeypatch.setattr("tool.cli.theses.watched_symbols", lambda *_: 1 / 0)
    assert "ZeroDivisionError" in tool("watchlist").refused("internal_error")


def test_a_bad_setting_is_named(tool, monkeypatch):
    monkeypatch.setenv("TOOL_NOW", "teatime")
    assert "TOOL_NOW" in tool("watchlist").refused("bad_setting", 2)


def test_validate_prints_lines_errors_first_and_folds_warnings(book, tool):
    future = [f"date: 2030-01-0{day}, type: deposit, amount: 1" for day in range(1, 6)]
    write(book, {"holdings/accounts/a.yaml": account(*future)})
    assert (tool("validate").code, tool("validate --strict").code) == (0, 1)
    write(book, {"theses/t.yaml": "title: T\nstatus: x"})
    assert tool("validate").out.splitlines() == [
        "theses/t.yaml:2:9: error invalid-value status: 'x' is not one of active, draft, archived",
        "holdings/accounts/a.yaml:3:12: warning future-transaction 2030-01-01 is after today, 2026-03-15, so this row "
        "does not count yet (and 4 more like it; --limit 0 lists them)",
        "1 error, 5 warnings.",
    ]
    as_json = tool("validate --format json")
    assert (as_json.code, len(as_json.json["data"])) == (1, 6)
    assert list(as_json.json["data"][0]) == ["path", "line", "column", "severity", "rule", "message"]
    assert (tool("validate holdings").code, tool("validate theses/t.yaml").code) == (0, 1)


def test_validate_shows_thirty_findings_and_says_how_to_see_the_rest(book, tool):
    write(book, {f"theses/t{number}.yaml": "" for number in range(40)})
    out = tool("validate").out
    assert (out.count("missing-key"), "40 errors" in out, "tool validate --limit 40" in out) == (
        30,
        True,
        True,
    )


HEAVY = {
    *(
        "authlib",
        "git",
        "highspy",
        "holidays",
        "httpx",
        "jinja2",
        "keyring",
        "lxml",
        "markdown_it",
        "msgspec",
    ),
    *("numpy", "pandas", "pygls", "rich", "ruamel.yaml", "importlib.metadata", "multiprocessing"),
}


def imported_by(book, words):
    command = [sys.executable, "-X", "importtime", "-m", "tool", *words.split()]
    done = subprocess.run(command, cwd=book, capture_output=True, text=True, check=True)
    return {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}


@pytest.mark.parametrize(
    "words",
    [
        "validate",
        "fact show portfolio/value",
        "thesis status grid-buildout",
        "position list",
        "review status",
        "review list",
    ],
)
def test_a_quick_command_loads_no_heavy_library(demo, words):
    loaded = imported_by(demo, words)
    assert "pydantic" in loaded
    assert not HEAVY & loaded


def test_the_list_of_commands_says_what_their_own_help_does():
    context = click.Context(cli)
    own = {name: cli.get_command(context, name).get_short_help_str(300) for name in COMMANDS}
    assert {name: each.summary for name, each in COMMANDS.items()} == own


def test_help_loads_no_model(book):
    loaded = imported_by(book, "--help")
    assert "click" in loaded
    assert not {"pydantic", "yaml", *HEAVY} & loaded


def test_a_terminal_gets_a_table_in_which_text_stays_text(book, seven_theses):
    shown = on_a_terminal(book, "thesis", "list")
    assert all(part in shown for part in ("Slug", "[bold]T[/bold]", "\x1b[", "tool thesis list --limit 7"))


def test_a_terminal_gets_a_progress_bar(holder, yahoo, monkeypatch):
    monkeypatch.setenv("TOOL_YAHOO_RATE", "20")
    yahoo.otherwise = chart({"2026-03-13": 100.0})
    assert "Fetching" in on_a_terminal(holder, "review", "gather")


def test_a_closed_pipe_is_not_an_error_message(demo):
    done = subprocess.run(
        f"{INSTALLED} report --limit 0 --format text | true", shell=True, cwd=demo, capture_output=True
    )
    assert done.stderr == b""


@pytest.mark.parametrize("width", [40, 60, 80, 100, 120])
@pytest.mark.parametrize("is_markdown", [False, True])
def test_no_table_splits_a_figure_or_a_date(monkeypatch, width, is_markdown):
    row = {
        "Account": "brokerage",
        "Symbol": "KO",
        "Bought": "2026-02-02",
        "Shares": "1,067.8833",
        "Basis": "$7,000.00",
        "Gain": "-$1,234,567.89",
        "Long-term on": "2027-02-03",
        "Note": "washed $308.83 on 2026-09-15 by a purchase in another account",
    }
    screen = io.StringIO()
    monkeypatch.setattr(screen, "isatty", lambda: True)
    monkeypatch.setenv("COLUMNS", str(width))
    monkeypatch.setenv("TERM", "xterm")
    terminal = Terminal(screen, {})
    if is_markdown:
        terminal.markdown("\n".join("|".join(each) for each in (row, ["---"] * len(row), row.values())))
    else:
        terminal.table([row], *(Column(title, title) for title in row))
    shown = click.unstyle(screen.getvalue())
    assert set(" ".join(row.values()).split()) <= set(shown.split())
    assert max(map(len, shown.splitlines())) <= width
