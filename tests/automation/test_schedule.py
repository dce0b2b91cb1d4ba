"""`tool schedule`, against stand-ins for cron and launchd."""

import os
import plistlib
import re
import shutil
import subprocess
import sys
from importlib.resources import files
from pathlib import Path

import pytest
from support import Tool, write
from support.fake_schedulers import put_on_path

THEIRS = b"MAILTO=me\r\n# caf\xe9 \x0c  \n\n*/5 * * * *\tbackup 100\\% # thesisbook\n"
INSTALL = "schedule install --scheduler cron"


def live_in(monkeypatch, zone):
    monkeypatch.setattr(
        "tool.automation.timetable.SYSTEM_ZONE", Path(str(files("tzdata") / "zoneinfo" / zone))
    )


@pytest.fixture(autouse=True)
def system(monkeypatch, tmp_path):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("TOOL_STATE", str(tmp_path / "sta te's 5%é"))
    live_in(monkeypatch, "America/New_York")
    return put_on_path(monkeypatch, tmp_path / "system")


def times(system):
    return [" ".join(line.split()[:5]) for line in (system / "table").read_text().splitlines()]


def test_other_entries_and_other_books_are_left_byte_for_byte(book, tool, system, tmp_path):
    table, other = system / "table", Tool(shutil.copytree(book, tmp_path / "elsewhere/book"))
    table.write_bytes(THEIRS)
    other(INSTALL).ok()
    with_other = table.read_bytes()
    tool(INSTALL).ok()
    with_both = table.read_bytes()
    assert (with_other.startswith(THEIRS), with_both.startswith(with_other)) == (True, True)
    assert with_both.count(b"review run") == 4
    other(INSTALL).ok()
    assert table.read_bytes() == with_both
    assert (tool("schedule remove").data, table.read_bytes()) == ({"removed": True}, with_other)
    assert (other("schedule remove").data, table.read_bytes()) == ({"removed": True}, THEIRS)
    assert other("schedule remove").data == {"removed": False}


@pytest.mark.parametrize(
    ("folder", "scheduler", "is_guarded"),
    [
        ("Documents", "launchd", True),
        ("Library/Mobile Documents/iCloud", "launchd", True),
        ("Documents-old", "launchd", False),
        ("Documents", "cron", sys.platform == "darwin"),
    ],
)
def test_a_book_that_macos_guards_gets_a_caution(book, tmp_path, folder, scheduler, is_guarded):
    moved = Tool(shutil.copytree(book, tmp_path / folder / "book"))
    reply = moved(f"schedule install --scheduler {scheduler}")
    reply.ok()
    assert ("The book is in" in reply.out, "Full Disk Access" in reply.out) == (is_guarded, is_guarded)


def test_a_crontab_that_cannot_be_read_is_not_written(tool, system):
    write(system, {"table": THEIRS, "broken": "/var/spool/cron/me: Permission denied"})
    assert "Permission denied" in tool(INSTALL).refused("scheduler_failed")
    assert (system / "table").read_bytes() == THEIRS
    assert not tool("schedule status").data["installed"]


@pytest.mark.parametrize(
    ("zone", "options", "expected"),
    [
        ("America/New_York", "", ["0 18 * * 0", "30 17 * * 1,2,3,4,5"]),
        ("America/Los_Angeles", "", ["0 18 * * 0", "30 14 * * 1,2,3,4,5"]),
        ("Europe/Berlin", "", ["0 18 * * 0", "30 23 * * 1,2,3,4,5"]),
        # 17:30 in New York's winter, which is 07:30 the next day in Tokyo and 09:30 in Sydney.
        ("Asia/Tokyo", "", ["0 18 * * 0", "30 7 * * 2,3,4,5,6"]),
        ("Australia/Sydney", "", ["0 18 * * 0", "30 9 * * 2,3,4,5,6"]),
        ("Asia/Tokyo", "--weekly 'Saturday 9:05' --daily 08:00", ["5 9 * * 6", "0 8 * * 2,3,4,5,6"]),
        ("America/New_York", "--weekly 20:00 --daily off", ["0 20 * * 0"]),
    ],
)
def test_the_times_are_local_and_follow_new_yorks_close(tool, system, monkeypatch, zone, options, expected):
    live_in(monkeypatch, zone)
    tool(INSTALL).ok()
    tool(f"{INSTALL} {options}").ok()
    assert times(system) == expected


@pytest.mark.parametrize("options", ["--daily 25:00", "--daily 5pm", "--weekly 's 18:00'", "--weekly sun"])
def test_a_time_that_is_none_is_refused(tool, system, options):
    assert "write" in tool(f"{INSTALL} {options}").refused("usage", 2)
    assert not (system / "table").exists()


def test_the_entry_runs_as_cron_would_run_it_whatever_the_paths(holder, system, tmp_path, monkeypatch):
    book = holder.rename(tmp_path / 'my "böok" 100% it\'s\n$HOME')
    tool = Tool(book)
    write(
        tmp_path,
        {"bin/helper": "#!/bin/sh\necho found >&2; exit 3\n", "c.toml": '[agent]\ncommand = "helper"'},
    )
    (tmp_path / "bin/helper").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path / "bin"), prepend=os.pathsep)
    monkeypatch.setenv("TOOL_CONFIG", str(tmp_path / "c.toml"))
    tool(INSTALL).ok()
    line = (system / "table").read_text().splitlines()[0].split(" ", 5)[5]
    command = re.split(r"(?<!\\)%", line)[0].replace("\\%", "%").replace("--wait", "--wait --offline")
    env = {"PATH": "/nowhere", "HOME": str(tmp_path), "TOOL_NOW": "2026-03-15"}
    assert subprocess.run(["/bin/sh", "-c", command], env=env, cwd="/", check=False).returncode == 1
    status = tool("schedule status").json["data"]
    assert status["last"][0]["reason"] == 'The agent exited with status 3. It said: "found".'
    assert "2026-03-15-weekly was gathered" in Path(status["log"]).read_text()


def test_settings_of_the_shell_alone_are_named_and_never_copied(tool, tmp_path, monkeypatch):
    write(tmp_path, {"c.toml": '[fred]\nkey = "in-both"'})
    settings = {
        "TOOL_CONFIG": tmp_path / "c.toml",
        "TOOL_FRED_KEY": "in-both",
        "TOOL_TIINGO_KEY": "hush-hush",
    }
    for name, value in (settings | {"MODEL_API_KEY": "hush-hush", "TOOL_AGENT_COMMAND": "cat"}).items():
        monkeypatch.setenv(name, str(value))
    said = " ".join(tool(INSTALL).data["warnings"])
    assert all(each in said for each in ("TOOL_TIINGO_KEY", "MODEL_API_KEY", "will be unscored"))
    assert "TOOL_FRED_KEY" not in said
    tool("schedule install --scheduler launchd").ok()
    assert not [path for path in tmp_path.rglob("*") if path.is_file() and b"hush-hush" in path.read_bytes()]


def test_launchd_gets_a_job_for_each_run(tool, system):
    write(system, {"LaunchAgents/com.other.plist": "theirs"})
    for options in ("", "", "--weekly 'sat 10:15'"):
        tool(f"schedule install --scheduler launchd {options}").ok()
    daily, weekly = (plistlib.loads(path.read_bytes()) for path in sorted((system / "loaded").iterdir()))
    assert weekly["StartCalendarInterval"] == [{"Weekday": 6, "Hour": 10, "Minute": 15}]
    assert [each["Weekday"] for each in daily["StartCalendarInterval"]] == [1, 2, 3, 4, 5]
    assert daily["ProgramArguments"][2:] == ["review", "run", "--depth", "light", "--wait"]
    assert tool("schedule status").data["problems"] == []
    tool("schedule remove").ok()
    write(system, {"broken": ""})
    tool("schedule install --scheduler launchd").refused("scheduler_failed")
    assert [path.name for path in system.glob("[Ll]*/*")] == ["com.other.plist"]


def test_status_notices_entries_that_were_deleted(tool, system):
    tool(INSTALL).ok()
    (system / "table").write_text("")
    status = tool("schedule status")
    assert (status.code, "changed or removed" in status.json["data"]["problems"][0]) == (1, True)


def test_a_missed_run_is_shown_and_told_once(holder, tool, phone, monkeypatch):
    monkeypatch.setenv("TOOL_NOW", "2026-03-14T12:00")
    tool(INSTALL).ok()
    monkeypatch.setenv("TOOL_NOW", "2026-03-15T18:05")
    assert tool("schedule status").data["problems"] == []
    monkeypatch.setenv("TOOL_NOW", "2026-03-16T17:30")
    missed = ["The weekly run of Sun 2026-03-15 18:00 EDT did not start. The machine may have been off."]
    assert tool("schedule status").json["data"]["problems"] == missed
    assert tool("review run --depth light").data["notices"] == missed
    assert tool("schedule status").json["data"]["problems"] == missed
    monkeypatch.setenv("TOOL_NOW", "2026-03-19T17:30")
    [notice] = tool("review run --depth light").data["notices"]
    assert notice.startswith("2 daily runs were missed. The last, of Wed 2026-03-18 17:30")
    assert ["\n".join(phone.texts).count(each) for each in (*missed, notice)] == [1, 1]


def test_a_book_that_has_moved_is_told_of_and_can_be_removed(book, tool, phone, system, tmp_path):
    tool(INSTALL).ok()
    book.rename(tmp_path / "moved")
    Tool(tmp_path)("-C book review run").refused("not_a_book")
    assert "There is no book in" in phone.texts[0]
    assert (Tool(tmp_path)("-C book schedule remove").data, times(system)) == ({"removed": True}, [])
