"""Every module here is loaded; each function marked with `@rule` is a rule."""

import os
from collections.abc import Iterable
from functools import cache
from importlib import import_module

from tool.lint.rule import Rule

# The modules whose rules read an open run's prose, and no account. They are half of the work of `validate`.
OF_PROSE = ("citations", "meaning")


def rules_in(modules: Iterable[str]) -> dict[str, Rule]:
    loaded = (import_module(f"{__name__}.{name}") for name in modules)
    return {each.name: each for module in loaded for each in vars(module).values() if isinstance(each, Rule)}


@cache
def all_rules() -> dict[str, Rule]:
    files = sorted(os.listdir(__path__[0]))  # noqa: PTH208
    return rules_in(file[:-3] for file in files if file.endswith(".py") and file[0] != "_")
