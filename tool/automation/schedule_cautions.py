"""What works in the user's shell, and will not in a scheduled run."""

import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tool.automation import agent, timetable
from tool.automation.timetable import Slot
from tool.core import config
from tool.core.names import some_of
from tool.notify import telegram

_PASSED_ON = ("TOOL_CONFIG", "TOOL_STATE")
_NEEDED_BY_OTHERS = re.compile(r"\w+_(API_KEY|OAUTH_TOKEN|AUTH_TOKEN)|(?i:(https|all)_proxy)|SSL_CERT_FILE")
# Under the home folder. The last two are iCloud Drive, and Dropbox and its like.
_GUARDED_BY_MACOS = ("Documents", "Desktop", "Downloads", "Library/Mobile Documents", "Library/CloudStorage")


@contextmanager
def _without_shell_settings() -> Iterator[dict[str, str]]:
    names = [name for name in os.environ if name.startswith("TOOL_") and name not in _PASSED_ON]
    hidden = {name: os.environ.pop(name) for name in names}
    try:
        yield hidden
    finally:
        os.environ.update(hidden)


def out_of_reach_on_a_mac(root: Path) -> list[str]:
    """A terminal has usually been granted these folders, so a run by hand works where a scheduled one will not."""
    guarded = [*((Path.home() / name).resolve() for name in _GUARDED_BY_MACOS), Path("/Volumes")]
    needed = {
        "The book": root,
        "This Python": Path(sys.prefix),
        "The config file": config.config_path(),
        "The state folder": config.state_folder(),
    }
    return [
        f"{what} is in {folder}, which macOS keeps from scheduled runs. Move it elsewhere and install again, "
        "or give the run Full Disk Access in System Settings, under Privacy & Security."
        for what, path in needed.items()
        for folder in guarded
        if Path(str(path.resolve()).lower()).is_relative_to(str(folder).lower())
    ]


def cautions_for(slots: dict[str, Slot]) -> list[str]:
    cautions = []
    with _without_shell_settings() as hidden:
        lost = [
            name
            for name, value in hidden.items()
            if (parts := name.split("_", 2))[2:] and value.strip() not in ("", config.setting(*parts[1:]))
        ]
        if lost:
            cautions.append(
                f"Set only in this shell, so a scheduled run will not have them: {', '.join(sorted(lost))}. "
                f"Put them in {config.config_path()}."
            )
        try:
            agent.command(config.setting("AGENT", "COMMAND"))
        except agent.AgentFailed as failure:
            cautions.append(f"Scheduled reviews will be unscored. {failure.message}")
        if not telegram.is_configured():
            cautions.append(
                "Telegram is not set up in your config file, so only `tool schedule status` tells of a run."
            )
    if others := sorted(filter(_NEEDED_BY_OTHERS.fullmatch, os.environ)):
        cautions.append(f"A scheduled run and its agent will not have this shell's {some_of(others)}.")
    if os.environ.get("TZ"):
        cautions.append("The times are on the machine's clock; the scheduler does not see this shell's TZ.")
    if "daily" in slots and timetable.may_precede_close(slots["daily"]):
        cautions.append(
            "The daily run can fall before New York closes, and then has the close of the day before."
        )
    return cautions
