"""What a hypothesis commits to, and files as they were committed."""

import shlex
from contextlib import suppress

from pydantic import ValidationError

from tool.book.faults import Unreadable
from tool.book.files import decode_lines
from tool.book.models.thesis import Hypothesis
from tool.book.reader import M
from tool.book.yaml import reader as yaml_reader
from tool.facts.conditions import parse_condition

# `when` is part of the test: it says on which days the test is tried.
GOALPOSTS = ("claim", "test", "when", "probability", "created", "due")


def meaning(hypothesis: Hypothesis, key: str) -> object:
    """What is compared: `70%` is `0.7`, and spacing is nothing."""
    value = getattr(hypothesis, key)
    if key == "test":
        with suppress(ValueError):
            return parse_condition(value)
    return value.split() if isinstance(value, str) else value


def restore_command(commit: str, *paths: str) -> str:
    return f"git restore --source={commit[:12]} --staged --worktree -- {shlex.join(paths)}"


def as_model(content: bytes, model: type[M]) -> M | None:
    """None if it had faults."""
    try:
        raw, faults = yaml_reader.parse("", decode_lines(content))
        return None if faults else model.model_validate({} if raw is None else raw)
    except (Unreadable, ValidationError):
        return None
