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

from tool.automation.agent_output import remark_in, without_keys
from tool.core import config
from tool.core.actions import ASK_LOG
from tool.core.errors import ToolError
from tool.core.text import outside_text

_SECRET_SETTING = re.compile(r"TOOL_\w+_(KEY|SECRET|TOKEN)")
NONE_SET = (
    "No agent is set. Give its command in the agent section of your config file, or in TOOL_AGENT_COMMAND."
)
_DEFAULT_SECONDS = 3600
_SECONDS_TO_TIDY_UP = 3
_MOST_RETURNED, _MOST_PRINTED = 200_000, 50_000_000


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


def take_turn(root: Path, prompt: str, *, timeout: float | None = None, ask_log: Path | None = None) -> Turn:
    """Run the agent to its end. With `ask_log`, its `tool` only reads, and notes there what it prints."""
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
            raise AgentFailed(f"{failure.message} {remark_in(err)}".rstrip()) from None
        finally:
            _end_with_children(process)
        remark = remark_in(err) or remark_in(out)
        if status:
            ending = f"exited with status {status}" if status > 0 else f"was killed by signal {-status}"
            raise AgentFailed(f"The agent {ending}. {remark}".rstrip())
        out.seek(0)
        return Turn(without_keys(out.read(_MOST_RETURNED).decode(errors="replace")), remark)


def _wait(process: subprocess.Popen[bytes], seconds: float, *outputs: IO[bytes]) -> int:
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with suppress(subprocess.TimeoutExpired):
            return process.wait(0.1)
        if sum(os.fstat(each.fileno()).st_size for each in outputs) > _MOST_PRINTED:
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
