"""What Tab offers for a command's values. Only a shell that is completing imports this.

The names are those of the book's files, so nothing is parsed and a book with faults still completes.
"""

from collections.abc import Callable, Iterable
from functools import partial

import click
from click.shell_completion import CompletionItem

from tool.book import layout
from tool.cli.call import Call
from tool.core.errors import ToolError

Names = Callable[[Call], Iterable[str]]


def _files(call: Call, folder: str, pattern: str) -> list[str]:
    top = call.root / folder
    found = (path.relative_to(top).with_suffix("").as_posix() for path in top.glob(pattern))
    return sorted(name for name in found if not layout.passes_through_litter(name))


def _runs(call: Call) -> list[str]:
    names = filter(layout.is_run_name, _files(call, layout.REVIEWS, "*"))
    return sorted(names, key=layout.run_order, reverse=True)


def _symbols(call: Call) -> list[str]:
    """A holding with no price file is known by its packet."""
    names = _files(call, layout.PRICES, "*.csv") + _files(call, layout.PROFILES, "*.yaml")
    for run in [name for name in _runs(call) if "-weekly" in name][:1]:
        names += _files(call, f"{layout.run_folder(run)}/holdings", "*.md")
    return sorted(set(names))


def _theses(call: Call) -> list[str]:
    return _files(call, layout.THESES, "*.yaml")


def _subjects(call: Call) -> list[str]:
    return _symbols(call) + _theses(call)


def _accounts(call: Call) -> list[str]:
    return _files(call, layout.ACCOUNTS, "*.yaml")


def _facts(call: Call) -> list[str]:
    from tool.facts.catalog import ENTRIES
    from tool.facts.catalog.entry import SYMBOL

    symbols = _symbols(call)
    return [
        f"{subject}/{each.name}"
        for each in ENTRIES
        if "<" not in each.name
        for subject in (symbols if each.subject == SYMBOL else [each.subject])
    ]


def _rules(call: Call) -> Iterable[str]:
    from tool.lint.rules import all_rules

    return all_rules()


# Keyed by an option's flag or an argument's name in the help, after its command where that matters.
# A text is a kind of path, which the shell completes itself.
OFFERS: dict[str, Names | str | None] = {
    **dict.fromkeys(("SYMBOL", "--symbol", "--symbols", "--main", "--scout"), _symbols),
    **dict.fromkeys(("RUN", "--run"), _runs),
    **dict.fromkeys(("--account", "account confirm NAME"), _accounts),
    **dict.fromkeys(("FILE", "PATH", "--csv"), "file"),
    **dict.fromkeys(("DIR", "-C"), "dir"),
    "SLUG": _theses,
    "thesis new SLUG": None,
    "SLUG/NAME": lambda call: _files(call, layout.THESES, "*/*.yaml"),
    "SYMBOL|SLUG": _subjects,
    "fact list SUBJECT": _symbols,
    "fact sheet SUBJECT": _symbols,
    "fact show ID": _facts,
    "rule NAME": _rules,
    "follow|refuse|defer": lambda call: ("follow", "refuse", "defer"),
}


def key_of(parameter: click.Parameter) -> str:
    is_option = isinstance(parameter, click.Option)
    return parameter.opts[0] if is_option else parameter.human_readable_name.strip("[].")


def equip(command: click.Command, path: str = "") -> None:
    """Gives the command, and those under it that are loaded, their offers."""
    for parameter in command.params:
        key = key_of(parameter)
        if offer := OFFERS.get(f"{path} {key}", OFFERS.get(key)):
            parameter.shell_complete = partial(_complete, offer)  # type: ignore[method-assign]
    for name, each in getattr(command, "commands", {}).items():
        equip(each, f"{path} {name}")


def _complete(offer: Names | str, ctx: click.Context, incomplete: str) -> list[CompletionItem]:
    if isinstance(offer, str):
        return [CompletionItem(incomplete, type=offer)]
    try:
        names = offer(ctx.obj)
    except (ToolError, OSError):
        return []
    return [CompletionItem(name) for name in names if name.lower().startswith(incomplete.lower())]
