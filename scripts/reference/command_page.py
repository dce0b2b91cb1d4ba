"""Every command, from its help."""

from collections.abc import Iterator
from inspect import cleandoc

import click

from scripts.reference.markdown import page
from tool.cli.main import cli

SHARED_OPTIONS = ("folder", "format", "limit", "help")


def commands(group: click.Group = cli, path: str = "tool") -> Iterator[tuple[str, click.Command]]:
    context = click.Context(group)
    for name in group.list_commands(context):
        command = group.get_command(context, name)
        if isinstance(command, click.Group):
            yield from commands(command, f"{path} {name}")
        else:
            yield f"{path} {name}", command


def help_parts(command: click.Command) -> tuple[str, str]:
    """The description and the example."""
    description, _, example = cleandoc(command.help).partition("\b\nExample:\n")
    return description.strip(), example.strip()


def command_page() -> str:
    parts = [
        "Every command also takes `-C BOOK`, `--format text|json` and `--limit N`, "
        "before or after its name. See\n[programs](programs.md#json)."
    ]
    for path, command in commands():
        context = click.Context(command)
        description, example = help_parts(command)
        usage = " ".join([path, *command.collect_usage_pieces(context)[1:]])
        parts += [f"## {usage}", description]
        options = [
            record
            for param in command.params
            if isinstance(param, click.Option) and (param.name not in SHARED_OPTIONS or "-n" in param.opts)
            if (record := param.get_help_record(context))
        ]
        if options:
            parts.append("\n".join(f"- `{flags}`: {' '.join(text.split())}" for flags, text in options))
        parts.append(f"```sh\n{example}\n```")
    return page("Commands", parts)
