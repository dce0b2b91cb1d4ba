"""Arithmetic on facts, written as a citation: `[= 1 - NVDA/close / NVDA/sma_50]`.

A formula's result is a fact like any other. Its id is the formula, and it is missing if it cannot be worked out.
"""

import re
from decimal import Context, Decimal, DecimalException, localcontext
from typing import NamedTuple

from tool.core.doubts import all_of
from tool.core.names import quoted
from tool.facts import prose
from tool.facts.citations import FACT_ID
from tool.facts.model import DAYS, MULTIPLE, NUMBER, RATIO, SHARES, USD, Fact, FactOf

LONGEST = 300
DEEPEST = 8
_TOKEN = re.compile(r"[()]|[^\s()`]+")
_SPELLINGS = str.maketrans("\N{MINUS SIGN}\N{EN DASH}\N{MULTIPLICATION SIGN}\N{DIVISION SIGN}", "--*/")
_NAMES = {RATIO: "a percentage", MULTIPLE: "a multiple", SHARES: "shares", DAYS: "days", NUMBER: "a number"}
_SPACING = "write numbers and fact ids, with a space on each side of + - * / ^"


class _Unworkable(Exception):
    pass


class _Amount(NamedTuple):
    value: Decimal
    # A currency if `power` is not 0. A quotient is a NUMBER, which may stand for a percentage or a multiple.
    unit: str = NUMBER
    # Of money: 1 for dollars, 2 for dollars times dollars.
    power: int = 0
    # Typed with no unit, so that it can be added to anything.
    is_bare: bool = False

    @property
    def name(self) -> str:
        if self.power not in (0, 1):
            return "money times money" if self.power > 1 else "a number over money (a price needs its $)"
        return _NAMES.get(self.unit, "dollars" if self.unit == USD else self.unit)


def worked_out(formula: str, look_up: FactOf) -> Fact:
    """`formula` begins with its `=`."""
    try:
        if len(formula) > LONGEST:
            raise _Unworkable(f"it is longer than {LONGEST} characters")
        reader = _Reader(formula[1:], look_up)
        with localcontext(Context(prec=28, Emax=24)):
            result = reader.whole()
    except _Unworkable as error:
        return Fact(formula, "Formula", missing=str(error))
    except DecimalException:
        return Fact(formula, "Formula", missing="its result is too large")
    facts = reader.facts.values()
    doubts = list(dict.fromkeys(fact.doubt for fact in facts if fact.doubt))
    unit = result.unit
    if unit == NUMBER and "/" in reader.tokens:
        unit = RATIO if abs(result.value) < 1 or is_a_change(formula) else MULTIPLE
    return Fact(
        formula,
        "Formula",
        result.value,
        unit,
        as_of=max((fact.as_of for fact in facts if fact.as_of), default=None),
        known=max((fact.known for fact in facts if fact.known), default=None),
        batch=next((fact.batch for fact in facts if fact.is_yours), None),
        inputs=tuple(reader.facts),
        doubt=all_of(doubts) if doubts else None,
        superseded=max((fact.superseded for fact in facts if fact.superseded), default=None),
    )


def is_a_change(formula: str) -> bool:
    """`a / b - 1`, or a fact less its earlier self. Any other formula may give the size of a fall or of a rise."""
    return bool(re.fullmatch(r"= .* / .* - 1|= (\S+) - \1[~@]\S+", formula))


class _Reader:
    """Recursive descent, working each part out as it is read."""

    def __init__(self, text: str, look_up: FactOf) -> None:
        self.tokens: list[str] = _TOKEN.findall(text.translate(_SPELLINGS))
        self.facts: dict[str, Fact] = {}
        self._left = self.tokens[::-1]
        self._look_up = look_up

    def whole(self) -> _Amount:
        result = self._sum(0)
        self._refuse_leftovers()
        if not self.facts:
            raise _Unworkable("it has no fact in it; follow a figure of your own with [own]")
        if result.power not in (0, 1):
            raise _Unworkable(f"its result is {result.name}")
        return result

    def _refuse_leftovers(self) -> None:
        if self._left:
            raise _Unworkable(f"{quoted(self._left[-1])} is out of place; {_SPACING}")

    def _take(self, *wanted: str) -> str | None:
        return self._left.pop() if self._left and self._left[-1] in wanted else None

    def _sum(self, depth: int) -> _Amount:
        result = self._product(depth)
        while operator := self._take("+", "-"):
            result = _added(result, operator, self._product(depth))
        return result

    def _product(self, depth: int) -> _Amount:
        result = self._operand(depth)
        while operator := self._take("*", "/"):
            result = _multiplied(result, operator, self._operand(depth))
        return result

    def _operand(self, depth: int) -> _Amount:
        if depth > DEEPEST:
            raise _Unworkable(f"it is more than {DEEPEST} brackets deep")
        if not self._left:
            raise _Unworkable("it ends where a number or a fact should be")
        token = self._left.pop()
        if token.startswith("-"):
            if token != "-":
                self._left.append(token[1:])
            inner = self._operand(depth + 1)
            return inner._replace(value=-inner.value)
        base = self._atom(token, depth)
        return _raised(base, self._operand(depth + 1)) if self._take("^") else base

    def _atom(self, token: str, depth: int) -> _Amount:
        if token == "(":
            inner = self._sum(depth + 1)
            if self._take(")"):
                return inner
            self._refuse_leftovers()
            raise _Unworkable("a bracket is not closed")
        return self._fact(token) if FACT_ID.fullmatch(token) else _number(token)

    def _fact(self, id: str) -> _Amount:
        fact = self._look_up(id)
        if fact is None:
            raise _Unworkable(f"this run has no fact {id}")
        if fact.text is not None:
            raise _Unworkable(f"{id} is a text, not a figure")
        if fact.value is None:
            raise _Unworkable(f"{id} is missing: {fact.missing}")
        self.facts[id] = fact
        unit = fact.unit or NUMBER
        return _Amount(fact.value, unit, int(unit not in _NAMES))


def _number(token: str) -> _Amount:
    found = prose.numbers(token, 0, len(token))
    if not found or (found[0].start, found[0].end) != (0, len(token)):
        raise _Unworkable(f"{quoted(token)} is neither a number nor a fact; {_SPACING}")
    figure = found[0]
    value = figure.size * (figure.sign or 1)
    if figure.kind == prose.MONEY:
        return _Amount(value, figure.currency, 1)
    unit = {prose.PERCENT: RATIO, prose.MULTIPLE: MULTIPLE}.get(figure.kind, NUMBER)
    return _Amount(value, unit, is_bare=unit == NUMBER)


def _check_currencies(left: _Amount, right: _Amount) -> None:
    if left.power and right.power and left.unit != right.unit:
        raise _Unworkable(f"it mixes currencies, {left.unit} and {right.unit}")


def _added(left: _Amount, operator: str, right: _Amount) -> _Amount:
    _check_currencies(left, right)
    are_alike = left.power == right.power and (left.unit == right.unit or NUMBER in (left.unit, right.unit))
    if not (are_alike or left.is_bare or right.is_bare):
        word = "plus" if operator == "+" else "less"
        raise _Unworkable(f"it takes {left.name} {word} {right.name}, which are different units")
    value = left.value + right.value if operator == "+" else left.value - right.value
    kind = right if left.unit == NUMBER else left
    return _Amount(value, kind.unit, kind.power, left.is_bare and right.is_bare)


def _raised(base: _Amount, exponent: _Amount) -> _Amount:
    if base.power or exponent.power:
        raise _Unworkable("it has money in a power; divide it by another amount first")
    if base.value <= 0:
        raise _Unworkable("it takes a power of zero or less; to compound a return, write (1 + return) ^ n")
    return base._replace(value=base.value**exponent.value, is_bare=base.is_bare and exponent.is_bare)


def _multiplied(left: _Amount, operator: str, right: _Amount) -> _Amount:
    _check_currencies(left, right)
    if operator == "*":
        value, power = left.value * right.value, left.power + right.power
    elif right.value:
        value, power = left.value / right.value, left.power - right.power
    else:
        raise _Unworkable("it divides by zero")
    if power:
        unit = left.unit if left.power else right.unit
    elif right.is_bare or (operator == "*" and right.unit in (RATIO, NUMBER) and left.unit != NUMBER):
        unit = left.unit
    elif operator == "*" and left.unit in (RATIO, NUMBER):
        unit = right.unit
    else:
        unit = NUMBER
    return _Amount(value, unit, power, left.is_bare and right.is_bare)
