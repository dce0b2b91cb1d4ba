"""Every module here is loaded; each function marked with `@rule` is a rule."""

import os
from functools import cache
from importlib import import_module

from tool.lint.rule import Rule


@cache
def all_rules() -> dict[str, Rule]:
    files = sorted(os.listdir(__path__[0]))  # noqa: PTH208
    modules = [
        import_module(f"{__name__}.{file[:-3]}") for file in files if file.endswith(".py") and file[0] != "_"
    ]
    return {each.name: each for module in modules for each in vars(module).values() if isinstance(each, Rule)}
