"""The envelope, truncation and next actions of every command and every error."""

import json
import shlex
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import wraps
from typing import TYPE_CHECKING, Any

import click

from tool.cli.call import Call, common_options
from tool.core.actions import NextAction
from tool.core.errors import ToolError
from tool.core.records import as_data
from tool.core.text import printable

if TYPE_CHECKING:
    from tool.cli.terminal import Terminal

ITEMS_SHOWN = 5
LINES_SHOWN = 30
_NEED_NO_BOOK = (("init", "{dir}"), ("demo",))


@dataclass
class Result:
    """`data` is a list, or a dict or named tuple in which `clip` names the lists and texts to cut short.

    The main one comes first. The view gets `data` with them cut, and JSON has a named tuple as an object.
    """

    data: Any
    view: Callable[["Terminal", Any], None]
    next_actions: Sequence[NextAction] = ()
    meta: dict[str, object] = field(default_factory=dict)
    clip: Sequence[str] = ()
    # Turns an item of a list into its row. Only the items shown pay for it.
    expand: Callable[[Any], object] | None = None
    # The command that shows the same again. Unset, it is this call, which suits one that changes nothing.
    again: tuple[str, ...] | None = None
    items_shown: int = ITEMS_SHOWN
    exit_code: int = 0


def presented(function: Callable[..., Result]) -> Callable[..., int]:
    """Makes a command of a function that takes the Call and returns a Result."""

    @wraps(function)
    def command(call: Call, /, **arguments: object) -> int:
        return present(call, function(call, **arguments))

    return common_options(click.pass_obj(command))


def present(call: Call, result: Result) -> int:
    data, counts = clipped(call, result)
    cut = [(showing, total) for showing, total in counts if showing < total]
    showing, total = (cut or counts or [(1, 1)])[0]
    meta = {"showing": showing, "total": total, "truncated": bool(cut), **result.meta}
    next_actions = list(result.next_actions)
    if cut:
        unit = " lines" if result.clip and isinstance(_fields(result.data)[result.clip[0]], str) else ""
        words = (
            *(result.again or call.own_words),
            "--limit",
            str(max(count for _, count in cut)),
        )
        next_actions.insert(0, NextAction(words, f"Show all {total}{unit}, not just {showing}"))
    steps = [_described(call, each) for each in next_actions]
    if call.asked:
        from tool.cli.asked import note

        note(call.asked, [_plain(data), result.meta])
    if call.wants_json:
        _write_json({"data": _plain(data), "meta": meta, "next_actions": steps})
    else:
        from tool.cli.terminal import Terminal

        terminal = Terminal(sys.stdout, meta)
        result.view(terminal, data)
        terminal.next_steps(steps)
    return result.exit_code


def present_error(call: Call, error: ToolError) -> int:
    next_actions = [_described(call, each) for each in error.next_actions]
    if call.wants_json:
        _write_json({"error": error.code, "message": printable(error.message), "next_actions": next_actions})
    else:
        from tool.cli.terminal import Terminal

        terminal = Terminal(sys.stderr, {})
        terminal.line(f"Error: {error.message}", "red")
        terminal.next_steps(next_actions)
    return error.exit_code


def clipped(call: Call, result: Result) -> tuple[Any, list[tuple[int, int]]]:
    """The data as it is shown, and for each list or text how much of how much that is."""
    counts = []

    def clip(whole: Any) -> Any:
        is_text = isinstance(whole, str)
        items = whole.splitlines(keepends=True) if is_text else whole
        limit = (LINES_SHOWN if is_text else result.items_shown) if call.limit is None else call.limit
        shown = items[: limit or None]
        counts.append((len(shown), len(items)))
        return "".join(shown) if is_text else list(map(result.expand, shown)) if result.expand else shown

    if isinstance(result.data, list):
        return clip(result.data), counts
    cut = {key: clip(_fields(result.data)[key]) for key in result.clip}
    return result.data | cut if isinstance(result.data, dict) else result.data._replace(**cut), counts


def _fields(data: Any) -> Any:
    return data if isinstance(data, dict) else data._asdict()


def _plain(data: Any) -> Any:
    """Rows that are dicts are plain already, and may be too many to walk through again."""
    first = data[0] if isinstance(data, list) and data else data
    return as_data(data) if isinstance(first, tuple) else data


def _described(call: Call, action: NextAction) -> dict[str, Any]:
    needs_book = call.folder and action.words not in _NEED_NO_BOOK and action.words[-1] != "--help"
    placeholders = {f"{{{name}}}" for name in action.params or ()}
    words = ["tool", *(("-C", call.folder or "") if needs_book else ()), *action.words]
    command = " ".join(word if word in placeholders else shlex.quote(word) for word in words)
    return {"command": command, "description": action.description} | (
        {"params": action.params} if action.params else {}
    )


def _write_json(envelope: dict[str, Any]) -> None:
    from tool.core.figures import json_value

    sys.stdout.write(json.dumps(envelope, default=json_value) + "\n")
