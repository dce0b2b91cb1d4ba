"""The citation rule on sentences written without sight of the checker, and on seeded faults in real reviews."""

import random
import re
from decimal import Decimal

import pytest
from support import Tool, findings
from support.citation_corpus import DISHONEST, FACTS, HONEST

from tool.facts.model import Fact
from tool.facts.quoting import misquotes


def look_up(id):
    value, unit = FACTS[id]
    return Fact(id, "", None, unit, text=value) if unit == "text" else Fact(id, "", Decimal(value), unit)


def wrong(text):
    return [text[start:end] for start, end, facts, _ in misquotes(text, look_up) if facts]


def test_honest_sentences_raise_no_error():
    assert len(HONEST) >= 200
    assert {text: wrong(text) for text in HONEST if wrong(text)} == {}


def test_each_misquote_is_caught():
    assert len(DISHONEST) >= 100
    assert [text for text in DISHONEST if not wrong(text)] == []


@pytest.mark.parametrize(
    ("phrase", "is_honest"),
    [
        *((word, True) for word in ["slipping", "sliding", "shedding", "tumbling", "giving back"]),
        *((word, False) for word in ["climbing", "gaining", "returning"]),
    ],
)
def test_a_fall_may_be_told_in_any_tense(phrase, is_honest):
    fall = Fact("ABC/return_1m", "", Decimal("-0.0823"), "ratio")
    found = list(misquotes(f"It ended the month {phrase} 8.2% [ABC/return_1m].", lambda id: fall))
    assert len(found) == (0 if is_honest else 1)


@pytest.mark.parametrize(
    ("phrase", "is_honest"),
    [
        *((each, True) for each in ["tightened 8.2%", "cratered by about 8%", "is eroding 8.2%"]),
        *((each, True) for each in ["is 8.2% smaller", "is 8% cheaper", "has net debt of 8.2%"]),
        *((each, False) for each in ["improved 8.2%", "posted 8.2%", "is 8.2% larger", "made 8.2% over May"]),
        ("tightened 9.2%", False),
    ],
)
def test_a_word_that_may_mean_a_fall_leaves_the_sign_open(phrase, is_honest):
    fall = Fact("ABC/return_1m", "", Decimal("-0.0823"), "ratio")
    assert len(list(misquotes(f"It {phrase} [ABC/return_1m].", lambda id: fall))) == (0 if is_honest else 1)


@pytest.mark.parametrize("seed", range(5))
def test_any_text_can_be_checked(seed):
    dice = random.Random(seed)
    pieces = [
        *re.findall(r"\S+|\s", " ".join(HONEST[:60])),
        *"[]$%-.,()\n\0",
        "9" * 40,
        "between",
        "-",
        "[own]",
    ]
    for _ in range(300):
        text = "".join(dice.choices(pieces, k=dice.randint(1, 40)))
        for start, end, *_ in misquotes(text, lambda id: look_up(id) if id in FACTS else None):
            assert re.search(r"\d", text[start:end])


QUOTE = re.compile(r"(?P<word>rose |fell )?(?P<figure>\$?[\d,]+\.\d\d?%?) \[(?P<symbol>[A-Z]+)/\w+\]")


def changed_digit(dice, text, quote):
    at = dice.choice([at for at in range(*quote.span("figure")) if text[at].isdigit()])
    # By two or more: a fact that ends in 5 may honestly be rounded either way.
    return text[:at] + str((int(text[at]) + dice.randint(2, 8)) % 10) + text[at + 1 :]


def flipped_sign(dice, text, quote):
    flipped = {"rose ": "fell ", "fell ": "rose ", None: "-"}[quote["word"]]
    return text[: quote.start()] + flipped + text[quote.start("figure") :]


def changed_scale(dice, text, quote):
    figure = quote["figure"]
    scaled = figure.replace("%", " bps") if "%" in figure else figure + dice.choice(("K", "M", " billion"))
    return text[: quote.start("figure")] + scaled + text[quote.end("figure") :]


def other_symbol(dice, text, quote):
    other = dice.choice([each for each in ("QUILL", "VOLTA", "FERRO", "BRINE") if each != quote["symbol"]])
    return text[: quote.start("symbol")] + other + text[quote.end("symbol") :]


def swapped(dice, text, quote):
    other = dice.choice([each for each in QUOTE.finditer(text) if each["figure"] != quote["figure"]])
    first, second = sorted((quote, other), key=lambda each: each.start())
    (a, b), (c, d) = first.span("figure"), second.span("figure")
    return text[:a] + text[c:d] + text[b:c] + text[a:b] + text[d:]


def test_seeded_faults_in_an_honest_review_are_all_caught(demo, monkeypatch):
    monkeypatch.setenv("TOOL_NOW", "2026-03-22")
    run = demo / "reviews" / Tool(demo)("review gather").data["run"]
    honest = {
        run / "scores" / path.name: path.read_text()
        for path in demo.glob("reviews/2026-03-22-weekly/scores/*")
        if "carried_from" not in path.read_text()
    }
    for path, text in honest.items():
        path.write_text(text)
    (run / "research.yaml").write_text((demo / "reviews/2026-03-22-weekly/research.yaml").read_text())
    assert [each for each in findings(demo) if each.severity == "error"] == []

    dice, missed = random.Random(4), []
    past = sorted(
        path
        for path in demo.glob("reviews/2026-03-0*/**/*")
        if path.is_file() and path.suffix not in (".json", ".html")
    )
    for number in range(240):
        plant = (changed_digit, flipped_sign, changed_scale, other_symbol, swapped, None)[number % 6]
        path = dice.choice(list(honest) if plant else past)
        text = path.read_text()
        at = dice.choice([found.start() for found in re.finditer(r"\d", text)] or [0])
        edited = text[:at] + "x" + text[at + 1 :]
        path.write_text(plant(dice, text, dice.choice(list(QUOTE.finditer(text)))) if plant else edited)
        rule = "misquoted-figure" if plant else "sealed-review"
        if plant is other_symbol and re.search(
            r"(?<!QUILL)/segment_data|(?<!VOLTA)/segment_storage", path.read_text()
        ):
            # The other company has no such segment.
            rule = "unknown-fact"
        if rule not in {each.rule for each in findings(demo, errors_only=True)}:
            missed.append(path.read_text())
        path.write_text(text)
    assert missed == []


@pytest.mark.parametrize(
    ("value", "unit", "written", "is_honest"),
    [
        ("0.30648", "ratio", "30.7%", True),
        ("0.30648", "ratio", "30.6%", True),
        ("0.30648", "ratio", "-30.7%", False),
        ("-0.30648", "ratio", "-30.7%", True),
        ("0.30644", "ratio", "30.7%", False),
        ("0.30648", "ratio", "30.650%", False),
        ("39346000000", "USD", "$39.4B", True),
        ("39346000000", "USD", "$39.5B", False),
    ],
)
def test_the_figure_that_a_packet_shows_may_be_rounded(value, unit, written, is_honest):
    fact = Fact("ABC/revenue_yoy", "", Decimal(value), unit)
    assert len(list(misquotes(f"It is {written} [ABC/revenue_yoy].", lambda id: fact))) == (not is_honest)
