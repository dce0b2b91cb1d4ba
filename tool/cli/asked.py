"""`tool` as the agent under `/ask` finds it: it runs only the commands that the skill for questions names."""

import os
import re
from pathlib import Path

from tool.automation.printed import record
from tool.core.actions import ASK_LOG
from tool.core.errors import ToolError
from tool.setup.kit import skill_text

SKILL = "answer-question.md"
_COMMAND = re.compile(r"^tool ([a-z]+(?: [a-z]+\b)?)", re.MULTILINE)


def named_commands() -> list[str]:
    return list(dict.fromkeys(_COMMAND.findall(skill_text(SKILL))))


def admit(words: list[str]) -> str:
    """The command's name, with which `words` start."""
    named = named_commands()
    command = next((each for each in named if words[: each.count(" ") + 1] == each.split()), None)
    # --csv is the one option of these commands that writes a file.
    if not command or any(word.startswith("--csv") for word in words):
        message = f"A question changes nothing, so only these run, without --csv: {', '.join(named)}."
        raise ToolError("not_for_a_question", message)
    return command


def note(command: str, output: object) -> None:
    record(Path(os.environ[ASK_LOG]), command, output)
