"""Starting a thesis or an account, as a commented file for the investor to go on with."""

import io
from collections.abc import Sequence
from string import Template

from tool.book import layout
from tool.book.reader import Book
from tool.book.writes import create
from tool.book.yaml.spans import flow
from tool.core import actions, clock
from tool.core.errors import ToolError
from tool.core.text import one_line, printable
from tool.portfolio.holdings import account_path
from tool.setup.editors import with_schema_line
from tool.setup.init import template


def new_thesis(
    book: Book, slug: str, *, title: str, symbols: Sequence[str], horizon: str, narrative: str, draft: bool
) -> str:
    from ruamel.yaml import YAML
    from ruamel.yaml.scalarstring import DoubleQuotedScalarString, LiteralScalarString

    yaml = YAML()
    yaml.width = 2**20
    thesis = yaml.load(template("thesis.yaml"))
    thesis.update(
        slug=slug,
        title=one_line(title) or slug.replace("-", " ").capitalize(),
        time_horizon=one_line(horizon),
        created=clock.today(),
        status="draft" if draft else "active",
        narrative=LiteralScalarString(printable(narrative).strip() + "\n" if narrative.strip() else ""),
    )
    # Quoted, so that no other YAML reader takes ON for true or 0700 for a number.
    thesis["symbols"].extend(map(DoubleQuotedScalarString, dict.fromkeys(symbols)))
    thesis["symbols"].fa.set_flow_style()
    text = io.StringIO()
    yaml.dump(thesis, text)
    return _create(book, f"{layout.THESES}/{slug}.yaml", text.getvalue(), actions.LIST_THESES)


def new_account(book: Book, name: str, kind: str) -> str:
    text = Template(template("account.yaml")).substitute(name=flow(name, "name"), kind=kind)
    return _create(book, account_path(name), text, actions.LIST_POSITIONS)


def _create(book: Book, path: str, text: str, instead: actions.NextAction) -> str:
    if not create(book.root, path, with_schema_line(path, text)):
        raise ToolError("already_exists", f"{path} is already there, and was left as it is.", instead)
    return path
