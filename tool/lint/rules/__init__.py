"""Every module here is loaded; each function marked with `@rule` is a rule."""

import os
from collections.abc import Iterable
from functools import cache
from importlib import import_module

from tool.lint.rule import Rule

# What a module's rules read decides how long their findings can be kept.
# These read nothing that a scorer writes in an open run, and find no fault in any run.
OF_RECORDS = ("accounts", "hypotheses", "portfolio", "triggers")
# What these find in one file of prose depends on no other.
OF_PROSE = ("citations", "meaning", "reasoning")
OTHERS = tuple(
    name
    for file in sorted(os.listdir(__path__[0]))  # noqa: PTH208
    if file.endswith(".py") and (name := file.removesuffix(".py")) not in ("__init__", *OF_RECORDS, *OF_PROSE)
)
MODULES = (*OF_RECORDS, *OTHERS, *OF_PROSE)


def rules_in(modules: Iterable[str]) -> dict[str, Rule]:
    loaded = (import_module(f"{__name__}.{name}") for name in modules)
    return {each.name: each for module in loaded for each in vars(module).values() if isinstance(each, Rule)}


@cache
def all_rules() -> dict[str, Rule]:
    return rules_in(sorted(MODULES))
