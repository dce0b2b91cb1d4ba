"""Rendering Markdown in which text from anywhere else stays text."""

import json
import re
from decimal import Decimal
from functools import cache, lru_cache
from itertools import groupby

from jinja2 import Environment, FileSystemBytecodeCache, PackageLoader, StrictUndefined

from tool import __version__
from tool.core import figures
from tool.core.text import capitalized, one_line, printable
from tool.facts.model import RATIO, Fact

_SYNTAX = re.compile(r"[\\`*\[\]|~]|<(?!=? )|(?<! )>|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)|^#")
_BREAKS = re.compile(r"\s+")
# Prose may keep emphasis, lists and web links, but not HTML, images or links of another scheme.
_ACTIVE = (
    (re.compile(r"<(?=[A-Za-z/!?])"), "&lt;"),
    (re.compile(r"!\["), "! ["),
    (re.compile(r"\]\((?!https?://)"), "] ("),
    (re.compile(r"^([-*+>\d.)\s]*\[[^\]]*\]):", re.MULTILINE), r"\1 :"),
)


class Markdown(str):
    """Text that is already fit for the page."""


def escaped(value: object) -> str:
    if isinstance(value, Markdown):
        return value
    return "" if value is None else _escaped_text(str(value))


@lru_cache(maxsize=4096)
def _escaped_text(text: str) -> str:
    return _SYNTAX.sub(r"\\\g<0>", _BREAKS.sub(" ", printable(text)))


def prose(text: str) -> Markdown:
    text = printable(text)
    for pattern, replacement in _ACTIVE:
        text = pattern.sub(replacement, text)
    return Markdown(text)


def inline(text: str) -> Markdown:
    return prose(one_line(text))


def quote(text: str) -> Markdown:
    """Inside a block quote, a heading or an unclosed fence cannot spill into the page."""
    return Markdown("\n".join(f"> {line}".rstrip() for line in prose(text).strip().splitlines()))


def fenced(text: str, language: str) -> Markdown:
    """The fence is longer than any run of backticks inside, so the text cannot close it."""
    fence = "`" * max(3, 1 + max(map(len, re.findall("`+", text)), default=0))
    return Markdown(f"{fence}{language}\n{printable(text).rstrip()}\n{fence}")


def cite(fact: Fact | None) -> Markdown:
    """A fact as prose should quote it: the figure, then its id."""
    if fact is None or fact.missing is not None:
        return Markdown("" if fact is None else "missing")
    return Markdown(f"{escaped(fact.shown)}{fact.caution} [{fact.id}]")


def cites(facts: list[Fact], dated: bool = False) -> Markdown:
    """Several on one line. A date is given once, after each run of facts that share it."""
    runs = groupby(facts, lambda fact: fact.as_of if dated else None)
    return Markdown("; ".join(", ".join(map(cite, run)) + (f" ({day})" if day else "") for day, run in runs))


def shown(fact: Fact | None) -> str:
    """A fact as a table shows it."""
    if fact is None:
        return ""
    text = (
        figures.percent(fact.value, fixed=True)
        if fact.value is not None and fact.unit == RATIO
        else fact.shown
    )
    return text + fact.caution


def sentence(text: str) -> str:
    return f"{capitalized(text)}."


def optional_money(amount: Decimal | None) -> str:
    return "" if amount is None else figures.money(amount)


def templates_of(package: str) -> Environment:
    return Environment(
        loader=PackageLoader(package),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        # Compiling them would take a fifth of a gather. One whose source has changed is compiled again.
        bytecode_cache=FileSystemBytecodeCache(pattern=f"thesisbook-{__version__}-%s"),
    )


@cache
def _environment() -> Environment:
    environment = templates_of("tool.report")
    environment.finalize = escaped
    environment.filters.update(
        quote=quote,
        quoted=lambda text: Markdown(json.dumps(text, ensure_ascii=False)),
        inline=inline,
        sentence=sentence,
        cite=cite,
        cites=cites,
        markdown=Markdown,
        money=optional_money,
        percent=figures.percent,
        plain=figures.plain,
        quantity=figures.quantity,
    )
    return environment


def render(template: str, **context: object) -> str:
    return tidied(filled(template, **context))


def filled(template: str, **context: object) -> str:
    return _environment().get_template(f"{template}.j2").render(context)


def tidied(page: str) -> str:
    """No trailing spaces or spare blank lines, so that a whitespace hook has nothing to change in a sealed file."""
    trimmed = "\n".join([line.rstrip(" \t") for line in page.split("\n")])
    return re.sub(r"\n\n\n+", "\n\n", trimmed).strip() + "\n"
