"""Running the user's own agent command: no shell, the prompt on standard input, and a time limit."""

import ast
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
import sysconfig
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, NamedTuple

from tool.core import config
from tool.core.actions import ASK_LOG
from tool.core.brokers import ONLINE
from tool.core.errors import ToolError
from tool.core.text import outside_text
from tool.sources.registry import SOURCES

_SECRET_SETTING = re.compile(r"TOOL_\w+_(KEY|SECRET|TOKEN)")
NONE_SET = (
    "No agent is set. Give its command in the agent section of your config file, or in TOOL_AGENT_COMMAND."
)
_DEFAULT_SECONDS = 3600
_SECONDS_TO_TIDY_UP = 3
_MOST_RETURNED, _MOST_PRINTED = 200_000, 50_000_000
_SERVICES_WITH_KEYS = (
    "TELEGRAM",
    *map(str.upper, ONLINE),
    *(each.needs[0] for each in SOURCES if each.needs),
)
# Anything shorter is a placeholder, and hiding it would garble ordinary words and figures.
_SHORTEST_KEY = 8
_KEY_LIKE = re.compile(r"[\w:+=-]{24,}")
_MOST_QUOTED, _MOST_SEARCHED = 300, 20_000
_UNTRUSTED = re.compile(rb"workspace\s+has\s+not\s+been\s+trusted")
_TRUST_IT = (
    "Claude Code ignored the book's permissions, because this workspace has not been trusted. "
    "Run `claude` in the book's folder once, and accept its trust dialog."
)


class Turn(NamedTuple):
    printed: str
    # Its last words as a sentence, for when it turns out not to have done its task. Empty if it said nothing.
    remark: str


class AgentFailed(ToolError):
    def __init__(self, reason: str) -> None:
        super().__init__("agent_failed", reason)


def is_set() -> bool:
    return bool(config.setting("AGENT", "COMMAND"))


def command(setting: str) -> list[str]:
    """Its words, with the program's whole path."""
    if not setting:
        raise AgentFailed(NONE_SET)
    try:
        # A TOML list arrives as its text.
        words = ast.literal_eval(setting) if setting.startswith("[") else _split(setting)
        name, *arguments = (os.path.expanduser(word) for word in words)  # noqa: PTH111
    except (ValueError, SyntaxError, TypeError):
        raise AgentFailed("The agent command is neither a command line nor a list of words.") from None
    program = shutil.which(name, path=search_path())
    # A relative path would name a file of the book.
    if program is None or not Path(program).is_absolute():
        raise AgentFailed(
            f"The agent's program, {outside_text(name, 80)}, was not found. Give its whole path."
        )
    return [program, *arguments]


def _split(line: str) -> list[str]:
    """In a Windows path, a backslash escapes nothing."""
    return shlex.split(line.replace("\\", "\\\\") if sys.platform == "win32" else line)


def search_path() -> str:
    """The agent and the book's git hook call `tool`, and should find this one."""
    folders = [sysconfig.get_path("scripts"), *os.get_exec_path()]
    return os.pathsep.join(dict.fromkeys(each for each in folders if Path(each).is_absolute()))


def run_agent(root: Path, prompt: str, *, timeout: float | None = None, ask_log: Path | None = None) -> str:
    """What it printed on standard output. With `ask_log`, its `tool` only reads, and notes there what it prints."""
    return take_turn(root, prompt, timeout=timeout, ask_log=ask_log).printed


def take_turn(root: Path, prompt: str, *, timeout: float | None = None, ask_log: Path | None = None) -> Turn:
    words = command(config.setting("AGENT", "COMMAND"))
    try:
        seconds = timeout or config.service_number("AGENT", "TIMEOUT", _DEFAULT_SECONDS)
    except ToolError as error:
        raise AgentFailed(error.message) from None
    env = {name: value for name, value in os.environ.items() if not _SECRET_SETTING.fullmatch(name)}
    # A blank outranks the config file, so that no `tool` which the agent calls sends a second summary.
    env |= {"PATH": search_path(), "TOOL_TELEGRAM_TOKEN": " "}
    if ask_log:
        env[ASK_LOG] = str(ask_log)
    # Files, not pipes: an agent that reads nothing, or leaves a child behind, cannot block this process.
    with TemporaryFile() as given, TemporaryFile() as out, TemporaryFile() as err:
        given.write(prompt.encode(errors="replace"))
        given.seek(0)
        try:
            process = subprocess.Popen(
                words,
                cwd=root,
                env=env,
                stdin=given,
                stdout=out,
                stderr=err,
                start_new_session=True,
            )
        except (OSError, ValueError) as error:
            raise AgentFailed(f"The agent could not be started: {error}.") from None
        try:
            status = _wait(process, seconds, out, err)
        except AgentFailed as failure:
            raise AgentFailed(f"{failure.message} {_remark(err)}".rstrip()) from None
        finally:
            _end_with_children(process)
        remark = _remark(err) or _remark(out)
        if status:
            ending = f"exited with status {status}" if status > 0 else f"was killed by signal {-status}"
            raise AgentFailed(f"The agent {ending}. {remark}".rstrip())
        out.seek(0)
        return Turn(_without_keys(out.read(_MOST_RETURNED).decode(errors="replace")), remark)


def _without_keys(text: str) -> str:
    """An agent can read the config file, and might quote it. A broker's secret is too short to tell by sight."""
    keys = {
        # The bot's number, before the colon, is public.
        config.setting(service, name).rpartition(":")[2]
        for service in _SERVICES_WITH_KEYS
        for name in ("KEY", "SECRET", "TOKEN")
    }
    for key in sorted(keys, key=len, reverse=True):
        text = text.replace(key, "…") if len(key) >= _SHORTEST_KEY else text
    return text


def _wait(process: subprocess.Popen[bytes], seconds: float, *outputs: IO[bytes]) -> int:
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with suppress(subprocess.TimeoutExpired):
            return process.wait(0.1)
        if sum(map(_size, outputs)) > _MOST_PRINTED:
            raise AgentFailed(f"The agent printed over {_MOST_PRINTED // 10**6} MB, and was stopped.")
    limit = f"{seconds / 60:g} minutes" if seconds >= 120 else f"{seconds:g} s"
    raise AgentFailed(f"The agent ran out of time after {limit}, and was stopped.")


def _end_with_children(process: subprocess.Popen[bytes]) -> None:
    if hasattr(os, "killpg"):
        _end_group(process)
    elif process.poll() is None:
        # Windows finds children only through a parent that is still running.
        with suppress(OSError):
            subprocess.run(
                ["taskkill", "/T", "/F", "/PID", str(process.pid)], capture_output=True, check=False
            )
        process.terminate()
    process.wait()


def _end_group(process: subprocess.Popen[bytes]) -> None:
    """Asked first, so that a git under way removes its lock. The signal fails once the group is empty."""
    deadline = time.monotonic() + _SECONDS_TO_TIDY_UP
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(process.pid, signal.SIGTERM)
        while time.monotonic() < deadline:
            process.poll()
            os.killpg(process.pid, 0)
            time.sleep(0.02)
        os.killpg(process.pid, signal.SIGKILL)


def _size(file: IO[bytes]) -> int:
    return os.fstat(file.fileno()).st_size


def _remark(output: IO[bytes]) -> str:
    said = _last_lines(output)
    sentences = [f'It said: "{said}".'] if said else []
    # Claude Code says this as it starts, and then carries on.
    output.seek(0)
    if _UNTRUSTED.search(output.read(_MOST_SEARCHED)):
        sentences.append(_TRUST_IT)
    return " ".join(sentences)


def _last_lines(file: IO[bytes]) -> str:
    """They go into the book and to the phone, so whatever may be a key is left out."""
    file.seek(max(0, _size(file) - 4000))
    text = _KEY_LIKE.sub("…", _without_keys(file.read(4000).decode(errors="replace")))
    lines = text.strip().split("\n")[-4:]
    while lines[1:] and len(" ".join(lines)) > _MOST_QUOTED:
        del lines[0]
    return outside_text(" ".join(lines), _MOST_QUOTED)
