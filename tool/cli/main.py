"""The entry point, and the one place where a failure becomes a message and an exit code."""

import gc
import os
import sys
from importlib import import_module
from types import ModuleType
from typing import NoReturn

import click

from tool import __version__
from tool.book.faults import Unreadable
from tool.cli.call import Call, common_options
from tool.cli.commands import COMMANDS
from tool.cli.output import present_error
from tool.core.actions import ASK_LOG, NextAction
from tool.core.errors import ToolError, WrongCall


def _equip_for_completion(command: click.Command, name: str = "") -> None:
    from tool.cli.completion import equip

    equip(command, name)


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        members = (
            vars(import_module(f"tool.cli.{COMMANDS[cmd_name].module}")).values()
            if cmd_name in COMMANDS
            else ()
        )
        command = next(
            (each for each in members if isinstance(each, click.Command) and each.name == cmd_name), None
        )
        if command and ctx.resilient_parsing:
            _equip_for_completion(command, cmd_name)
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        listed = {name: click.Command(name, help=each.summary) for name, each in COMMANDS.items()}
        width = formatter.width - 6 - max(map(len, listed))
        with formatter.section("Commands"):
            formatter.write_dl([(name, each.get_short_help_str(width)) for name, each in listed.items()])

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if ctx.resilient_parsing:
            _equip_for_completion(self)
        return super().parse_args(ctx, args)

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in COMMANDS and not args[0].startswith("-") and not ctx.resilient_parsing:
            from tool.core.names import did_you_mean, quoted

            hint = did_you_mean(args[0], COMMANDS) or self._as_verb(ctx, args[0]) or "."
            ctx.fail(f"No such command {quoted(args[0])}{hint}")
        if ASK_LOG in os.environ and ctx.obj:
            from tool.cli.asked import admit

            ctx.obj.asked = admit(args)
        return super().resolve_command(ctx, args)

    def _as_verb(self, ctx: click.Context, word: str) -> str:
        nouns = [name for name in COMMANDS if word in getattr(self.get_command(ctx, name), "commands", ())]
        return f"; did you mean '{nouns[0]} {word}'?" if nouns else ""


@click.group(
    "tool", cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100}
)
@click.version_option(__version__, message="thesisbook %(version)s")
@common_options
def cli() -> None:
    """Thesisbook, a linter for investment reasoning.

    It gathers facts into a dated folder of a git repository, checks the scores that you or an agent write there,
    and works out actions for you to follow or refuse. It never trades.

    \b
    Example:
      tool demo
    """


def main(words: list[str], *, owns_process: bool = False) -> int:
    call = Call(words, owns_process=owns_process)
    try:
        return int(cli.main(words, prog_name="tool", obj=call, standalone_mode=False) or 0)
    except click.exceptions.NoArgsIsHelpError as error:
        if not call.wants_json:
            click.echo(error.format_message(), err=True)
            return 2
        return present_error(call, _wrong_call(error, "A command is needed."))
    except click.UsageError as error:
        return present_error(call, _wrong_call(error, error.format_message()))
    except (click.Abort, KeyboardInterrupt):
        present_error(call, ToolError("interrupted", "Interrupted. The book is as it was."))
        return 130
    except ToolError as error:
        return present_error(call, error)
    except Unreadable as error:
        return present_error(call, ToolError("invalid_book", f"The book cannot be read: {error}."))
    except MemoryError:
        message = (
            "Memory ran out. Look for a file in the book, or an export, that is far larger than it should be."
        )
        return present_error(call, ToolError("out_of_memory", message))
    except OSError as error:
        place = f": {error.filename}" if error.filename else ""
        return present_error(call, ToolError("file_error", f"{error.strerror or error}{place}."))
    except Exception as error:
        if os.environ.get("TOOL_DEBUG"):
            raise
        message = (
            f"A fault in Thesisbook itself ({type(error).__name__}: {error}). Set TOOL_DEBUG=1 to see where."
        )
        return present_error(call, ToolError("internal_error", message))


def _wrong_call(error: click.UsageError, message: str) -> WrongCall:
    path = error.ctx.command_path.split()[1:] if error.ctx else []
    return WrongCall("usage", message, NextAction((*path, "--help"), "See how to call it"))


def _turn_off_pydantic_plugins() -> None:
    """Under PYDANTIC_DISABLE_PLUGINS its loader still imports `importlib.metadata`, with `email` and `zipfile`."""
    loader = ModuleType("pydantic.plugin._loader")
    vars(loader)["get_plugins"] = tuple
    sys.modules[loader.__name__] = loader


def run() -> NoReturn:
    # A command is short-lived: collecting garbage, looking for pydantic plugins and tearing the interpreter
    # down would together take a quarter of the time of `validate`.
    gc.disable()
    _turn_off_pydantic_plugins()
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(errors="replace")  # type: ignore[union-attr]
    status = main(sys.argv[1:], owns_process=True)
    try:
        sys.stdout.flush()
        sys.stderr.flush()
    finally:
        os._exit(status)
