"""Arguments and options that several commands take."""

from collections.abc import Callable

import click

from tool.book.models.fields import parse_date
from tool.cli.call import Call, F, Parsed
from tool.core.errors import ToolError
from tool.core.names import parse_symbol

A_DATE = Parsed("date", parse_date)
A_SYMBOL = Parsed("symbol", parse_symbol)
DATE_OPTION = click.option("--date", "day", type=A_DATE, help="As of this day. Default: today.")
OFFLINE_OPTION = click.option(
    "--offline", is_flag=True, help="Use stored prices and the cache; open no connection."
)


def csv_option(what: str) -> Callable[[F], F]:
    words = f"{what}, to a new FILE or to standard output."
    return click.option("--csv", "csv_file", is_flag=False, flag_value="-", metavar="[FILE]", help=words)


def save_csv(call: Call, name: str, text: str) -> str:
    """Write a new file, and return its path."""
    from tool.book.writes import create

    path = call.resolve(name)
    if not create(path.parent, path.name, text):
        raise ToolError("already_exists", f"{path} is already there, and was left as it is.")
    return str(path)
