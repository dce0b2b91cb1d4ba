"""Citations, quoted figures, conditions and horizons: what is written is what is read, and nothing else crashes."""

import time
from datetime import date, timedelta
from decimal import ROUND_HALF_UP, Decimal
from fractions import Fraction

import pytest
from dateutil.relativedelta import relativedelta
from hypothesis import assume, given
from hypothesis import strategies as st
from support.fuzzing import examples, jumbles

from tool.facts import prose
from tool.facts.citations import citations
from tool.facts.conditions import parse_condition, why_unusable
from tool.facts.model import Fact
from tool.facts.quoting import misquotes
from tool.theses.horizons import parse_horizon

NUMBERS = [
    "0",
    "1",
    "12",
    "2026",
    "1,234",
    "0.5",
    ".5",
    "9" * 20,
    "\N{ARABIC-INDIC DIGIT THREE}",
    "²",
    ",",
    ".",
]
UNITS = [
    "$",
    "€",
    "US$",
    "%",
    "x",
    "bps",
    "B",
    "k",
    " million",
    " cents",
    " times",
    "-",
    "+",
    "\N{MINUS SIGN}",
]
# Letters that match ASCII ones when case is ignored.
UNITS += [" m\u0130llion", " thou\u017fand", " tr\u0131llion", "\u212a"]
WORDS = [
    " ",
    " ",
    "\n",
    ". ",
    "fell ",
    "about ",
    "over ",
    "between ",
    " and ",
    " to ",
    "from ",
    "Mar ",
    "<!--",
]
CITED = [
    "[A/close]",
    "[A/gain]",
    "[A/news]",
    "[A/none]",
    "[own]",
    "[",
    "]",
    "A/close",
    "@2026-01-05",
    "`",
    "(",
]
DAYS = st.dates(date(1990, 1, 1), date(2090, 1, 1))
SYMBOLS = st.sampled_from(["A", "ON", "BRK.B", "0700.HK", "^GSPC", "M&M.NS", "EURUSD=X"])
IDS = st.builds("{}/{}".format, SYMBOLS, st.sampled_from(["close", "sma_50", "return_1m"]))


@examples(100)
@given(
    st.lists(IDS, min_size=1, max_size=4), st.sampled_from([", ", ",", "; ", " "]), jumbles(WORDS + NUMBERS)
)
def test_cited_ids_are_found_where_they_stand(ids, between, before):
    text = f"{before} [{between.join(ids)}]."
    found = citations(text)
    assert [each.id for each in found] == [text[at : at + len(id)] for id, at in found] == ids


@examples(300)
@given(jumbles(NUMBERS + UNITS + WORDS + CITED, 20), jumbles(NUMBERS + UNITS + WORDS))
def test_any_prose_can_be_checked(text, headline):
    facts = {
        "A/close": Fact("A/close", "", Decimal("12.5"), "USD"),
        "A/gain": Fact("A/gain", "", Decimal("-0.12"), "ratio"),
        "A/news": Fact("A/news", "", text=headline),
        "A/none": Fact("A/none", "", missing="unknown"),
    }
    assert len(prose.masked(text)) == len(text)
    for each in misquotes(f"{text} [A/news, A/gain]", facts.get):
        assert any(map(str.isdigit, text[each.start : each.end]))


SPELLINGS = [
    ("USD", 0, "${:,f}"),
    ("USD", 0, "{:f} dollars"),
    ("USD", 6, "${:,f} million"),
    ("USD", 9, "${:f}B"),
    ("ratio", -2, "{:f}%"),
    ("ratio", -2, "{:f} percent"),
    ("ratio", -4, "{:,f} bps"),
    ("multiple", 0, "{:f}x"),
    ("shares", 0, "{:,f} shares"),
]
LEADS = ["It is ", "It was (", "On 2026-03-13 it stood at ", "In March it was ", "The 10-K gives **", "Q3: "]


@examples(200)
@given(
    st.decimals("1", "99999", places=4),
    st.integers(0, 3),
    st.sampled_from(SPELLINGS),
    st.sampled_from(LEADS),
    st.sampled_from(["", "-", "\N{MINUS SIGN}"]),
    st.integers(-3, 3),
)
def test_a_figure_passes_only_if_it_is_the_fact_rounded(size, places, spelling, lead, sign, slip):
    unit, power, form = spelling
    step = Decimal(1).scaleb(-places)
    written = size.quantize(step, ROUND_HALF_UP) + slip * step
    assume(written > 0)
    # Just past the half, it may be a rounding of the figure as shown.
    assume(not step / 2 < abs(written - size) <= step * Decimal("0.55"))
    fact = Fact("A/level", "", size.scaleb(power) * (-1 if sign else 1), unit)
    text = f"{lead}{sign}{form.format(written)} [A/level]."
    assert bool(list(misquotes(text, {fact.id: fact}.get))) == (abs(written - size) * 2 > step)


@examples(200)
@given(
    jumbles(["A/close", "tax/", "macro/vix", "/", "@", "<", ">=", "=", "≠", " ", *NUMBERS, *UNITS], 6),
    st.booleans(),
)
def test_any_condition_is_usable_or_has_a_reason(text, starts_well):
    text = "A/close > " * starts_well + text
    assert why_unusable(text) or parse_condition(text).evaluate({}) is None


@examples(100)
@given(
    IDS,
    st.sampled_from(["<", "<=", ">", ">=", "==", "!="]),
    st.sampled_from(["", " ", "\N{NO-BREAK SPACE}"]),
    st.decimals("-1e12", "1e12", places=3),
    st.sampled_from(
        [("{:f}", 1), ("${:,f}", 1), ("{:f}%", "1/100"), ("{:,f} bps", "1/10000"), ("${:f}B", 10**9)]
    ),
)
def test_a_condition_keeps_its_figure_exactly(id, comparison, gap, number, spelling):
    form, scale = spelling
    read = parse_condition(gap.join([id, comparison, form.format(number)]))
    assert (read.fact, read.comparison) == (id, comparison)
    assert Fraction(read.against.value) == Fraction(number) * Fraction(scale)


SPANS = [
    "months",
    "y",
    " years",
    "weeks",
    "d",
    "decade",
    " to ",
    "-",
    " ",
    "a ",
    "half ",
    "by ",
    "two",
    "999",
]


@examples(200)
@given(jumbles(SPANS + NUMBERS, 7), st.dates())
def test_any_horizon_is_unknown_or_lies_ahead(text, start):
    horizon = parse_horizon(text, start)
    assert horizon is None or start <= horizon.near <= horizon.far > start


@examples(100)
@given(
    st.integers(1, 99),
    st.integers(0, 99),
    st.sampled_from(["days", "weeks", "months", "years"]),
    st.sampled_from(["-", " - ", " to ", "\N{EN DASH}"]),
    DAYS,
)
def test_a_range_ends_where_dateutil_says(near, more, unit, between, start):
    assert parse_horizon(f"{near}{between}{near + more} {unit.title()}", start) == (
        start + relativedelta(**{unit: near}),
        start + relativedelta(**{unit: near + more}),
    )


@examples(30)
@given(DAYS, st.integers(1, 3000))
def test_an_end_date_is_itself(start, days):
    end = start + timedelta(days)
    assume(2000 <= end.year < 2100)
    assert parse_horizon(f"by {end}", start) == (end, end)


@pytest.mark.parametrize(
    "piece",
    [
        " ",
        "\n",
        "1",
        "1,",
        "[",
        "[A/close ",
        "<!--",
        ". ",
        "a-",
        "5% ",
        "It is 5% [A/close]. ",
        "5% [A/close] ",
    ],
)
def test_a_long_text_takes_no_more_than_its_share_of_time(piece):
    text = piece * (100_000 // len(piece))
    facts = {"A/close": Fact("A/close", "", Decimal(1), "USD")}
    started = time.process_time()
    list(misquotes(text, facts.get))
    why_unusable(text)
    parse_horizon(text, date(2026, 1, 5))
    # The slowest takes about a second.
    assert time.process_time() - started < 6
