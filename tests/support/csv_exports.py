"""Reading a broker's file in a test, and showing the result as lines that are easy to compare."""

import textwrap
from decimal import Decimal

import pytest

from support import SHARED
from tool.brokers.export import Export
from tool.brokers.recognise import read_statements
from tool.brokers.statement import Action, NotUnderstood

OTHERS = (Action.OPTION, Action.BOND, Action.OTHER_ASSET)


def sample_text(path):
    return (SHARED / "samples/brokers" / path).read_text(encoding="utf-8-sig")


def read(*parts, name="export.csv"):
    text = "\n".join(textwrap.dedent(part).strip("\n") for part in parts)
    return read_statements(Export(name, text.encode()))


def read_one(*parts, name="export.csv"):
    (statement,) = read(*parts, name=name)
    return statement


def refusal(*parts, name="export.csv"):
    """The line, if there is one, and the reason."""
    with pytest.raises(NotUnderstood) as caught:
        read(*parts, name=name)
    return f"{caught.value.source.line if caught.value.source else 'file'}: {caught.value.reason}"


def _line(*values):
    return " ".join(
        "-" if value is None else f"{value.normalize():f}" if isinstance(value, Decimal) else str(value)
        for value in values
    )


def activities(statement):
    """Each as `date action symbol shares amount`. An option's or a bond's quantity is no shares."""
    return [
        _line(
            each.date,
            each.action.name,
            each.symbol,
            None if each.action in OTHERS else each.shares,
            each.amount,
        )
        for each in statement.activities
    ]


def held(statement):
    """Each as `symbol shares basis acquired`."""
    return [_line(each.symbol, each.shares, each.basis, each.acquired) for each in statement.snapshot.held]


def skipped_lines(statement):
    return sorted(source.line for source, _ in statement.skipped)
