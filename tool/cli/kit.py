"""`kit update` and `context`."""

import click

from tool.cli.call import Call, common_options
from tool.cli.output import Result, presented
from tool.cli.terminal import Terminal


@click.group()
@common_options
def kit() -> None:
    """Keep an agent's instructions, skills and settings current."""


@kit.command()
@presented
def update(call: Call) -> Result:
    """Write this version's AGENTS.md, CLAUDE.md, skills and Claude Code settings.

    Only the marked blocks are rewritten, and only the kit's own rules are added to the settings or removed, so
    your own text and rules stay. Nothing is committed.

    \b
    Example:
      tool kit update
    """
    from tool.setup import kit as agent_kit

    found = agent_kit.update(call.book.root)

    def view(terminal: Terminal, rows: list[object]) -> None:
        for each in found[: len(rows)]:
            reason = f" ({each.reason})" if each.reason else ""
            terminal.line(f"  {each.state:10}{each.path}{reason}")
        changed = terminal.meta["changed"]
        terminal.line("Read the changes, then commit them with git." if changed else "Nothing was changed.")

    return Result(
        [{"path": each.path, "state": each.state, "reason": each.reason} for each in found],
        view,
        meta={"changed": sum(each.needs_writing for each in found)},
        items_shown=len(found),
    )


@click.command()
@presented
def context(call: Call) -> Result:
    """Print the agent's rules, and your soul, policy and rubric, for a system prompt.

    It prints the whole text, also when piped. With --format json, that is in data.text.

    \b
    Example:
      tool context
    """
    from tool.setup.context import system_prompt

    # Set first, so that an error goes to stderr and never into a prompt.
    call.format = call.format or "text"
    return Result(
        {"text": system_prompt(call.book)}, lambda terminal, data: terminal.line(data["text"].rstrip())
    )
