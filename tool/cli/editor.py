"""`lsp`."""

import click

from tool.cli.call import common_options


@click.command()
# Many editors add it to any server's command.
@click.option("--stdio", is_flag=True, hidden=True, expose_value=False)
@common_options
def lsp() -> None:
    """Serve an editor: findings as you type, and facts after a `[`.

    Your editor starts this language server, and speaks to it on standard input and output. It finds the book from
    each file that you open, and writes nothing.

    \b
    Example:
      tool lsp
    """
    from tool.editor.server import serve

    serve()
