"""What verdicts have gained. The review of Sunday 2026-03-15 sells $2,500 of ACME and buys $2,000 of BOLT."""

import pytest
from support import account, facts_of, replace, score, write

# From Monday's close, a week later and two: ACME falls 10% and 20%, BOLT rises 20% and 50%, and SPY 5% and 10%.
CLOSES = {"ACME": (100, 100, 90, 80), "BOLT": (100, 100, 120, 150), "SPY": (100, 100, 105, 110)}
DAYS = "2026-03-13", "2026-03-16", "2026-03-23", "2026-03-30"
HELD = (
    "date: 2026-03-13, type: deposit, amount: 100000",
    "date: 2026-03-13, type: buy, symbol: ACME, shares: 100, price: 100",
)


def trade(day, side, symbol, shares, price):
    return f"date: 2026-{day}, type: {side}, symbol: {symbol}, shares: {shares}, price: {price}"


def store(book, count, *rows):
    for symbol, closes in CLOSES.items():
        lines = "".join(f"{day},{close}\n" for day, close in zip(DAYS[:count], closes, strict=False))
        write(book, {f"holdings/prices/{symbol}.csv": "date,close\n" + lines})
    write(book, {"holdings/accounts/main.yaml": "complete_through: 2026-03-15\n" + account(*HELD, *rows)})


@pytest.fixture
def later(book, tool, monkeypatch):
    policy = "limits: {max_position: 100%, max_sector: 100%}\nsizing: {trim: 25%, buy: 2%}\n"
    write(book, {"theses/t.yaml": "title: T\nsymbols: [ACME, BOLT]", "policy/policy.yaml": policy})
    store(book, 1)
    folder = book / "reviews" / tool("review gather --offline").data["run"]
    score(folder, "ACME", 3, 3, 3, 3)
    score(folder, "BOLT", 9, 9, 9, 9)
    tool("review finalize").ok()

    def run(verdicts, *rows, today=DAYS[-1]):
        (folder / "verdicts.yaml").write_text(verdicts)
        store(book, len(DAYS), *rows)
        monkeypatch.setenv("TOOL_NOW", today)
        tool("verdicts --format text").ok()
        return tool("verdicts").data

    return run


def gains(data):
    return {row["symbol"]: (row["size"], row["gain"]) for row in data["verdicts"]}


def test_following_is_sized_by_the_trades_made(later):
    """$1,020 of BOLT is worth $1,500, and in SPY $1,122. The $1,000 from ACME is $1,100 in SPY, and not $800."""
    made = trade("03-16", "buy", "BOLT", 10, 102), trade("03-16", "sell", "ACME", 10, 100)
    data = later("ACME: follow\nBOLT: follow", *made)
    assert gains(data) == {"ACME": (1000, 300), "BOLT": (1020, 378)}
    assert (data["followed"]["gain"], data["refused"]["gain"]) == (678, None)
    assert "14 days is too short" in data["followed"]["too_short"]


def test_refusing_is_sized_by_the_sealed_plan(later):
    assert gains(later("ACME: refuse\nBOLT: refuse")) == {"ACME": (2500, -750), "BOLT": (2000, -800)}


@pytest.mark.parametrize(("shares", "gain"), [(20, -300), (50, -300), (1, -775)])
def test_a_refusal_ends_for_the_shares_that_are_traded_after_all(later, shares, gain):
    """Each of the twenty missed $15 by March 23, and $40 by the end."""
    data = later("BOLT: refuse", trade("03-23", "buy", "BOLT", shares, 120))
    assert gains(data) == {"BOLT": (2000, gain)}


def test_a_late_refusal_gets_no_credit_for_what_had_already_happened(later):
    """From March 23, BOLT rises 25% and SPY 1/21."""
    data = later("BOLT: {verdict: refuse, date: 2026-03-22}")
    assert float(data["refused"]["gain"]) == -404.76


def test_a_verdict_with_no_size_has_no_gain(later):
    data = later("ACME: defer\nBOLT: follow")
    assert set(gains(data).values()) == {(None, None)} and data["followed"]["measured"] == 0


def test_a_mistyped_price_gives_no_gain(later):
    data = later("BOLT: follow", trade("03-16", "buy", "BOLT", 10, 10))
    assert gains(data) == {"BOLT": (100, None)}


def test_an_old_close_makes_the_gain_provisional(later):
    data = later("BOLT: refuse", today="2026-05-01")
    assert data["refused"]["provisional"] and data["verdicts"][0]["until"] == DAYS[-1]


def test_a_symbol_that_was_sold_and_dropped_stays_in_its_thesis(later, book, tool):
    later("ACME: follow", trade("03-23", "sell", "ACME", 100, 90))
    write(book, {"theses/t.yaml": "title: T\nsymbols: [BOLT]"})
    part, _ = tool("performance --by thesis").data["parts"]
    assert (part["name"], part["gain"]) == ("t", -1000)


def test_the_facts_and_the_thesis_agree_with_performance(later, book, tool):
    """ACME loses $2,000 where SPY makes $1,000, and BOLT makes $500 where SPY makes $100."""
    later("BOLT: follow", trade("03-16", "buy", "BOLT", 10, 100), today="2026-03-31")
    write(book, {"theses/t.yaml": "title: T\ncreated: 2026-03-14\nsymbols: [ACME, BOLT]"})
    status, (part, _) = tool("thesis status t").data, tool("performance --by thesis").data["parts"]
    assert (status["gain"], status["ahead"]) == (part["gain"], part["ahead"]) == (-1500, -2600)
    text = " ".join(tool("thesis status t --format text").ok().out.split())
    assert "lost $1,500.00, and is $2,600.00 behind" in text and "too short" in text
    assert "before the thesis was written, on 2026-03-14" in text
    tool("review gather --offline").ok()
    facts = facts_of(book)
    expected = {"ACME/made": -2000, "BOLT/ahead": 400, "portfolio/made_thesis_t": -1500}
    expected |= {"portfolio/ahead_thesis_t": -2600, "portfolio/ahead": -11500}
    assert {id: facts[id]["value"] for id in expected} == expected


def test_a_thesis_is_never_given_the_gain_of_one_with_a_like_name(later, book, tool):
    later("BOLT: follow", trade("03-16", "buy", "BOLT", 10, 100), today="2026-03-31")
    for slug, symbol in (("a-b", "ACME"), ("a_b", "BOLT")):
        write(book, {f"theses/{slug}.yaml": f"title: T\ncreated: 2026-03-14\nsymbols: [{symbol}]"})
    tool("review gather --offline").ok()
    assert "a-b, a_b differ only" in facts_of(book)["portfolio/made_thesis_a_b"]["missing"]


def test_a_trade_that_is_refused_twice_counts_each_day_once(later, book, tool):
    later("ACME: defer", today="2026-03-22")
    # A buy needs a fresh close.
    for symbol in CLOSES:
        replace(book / f"holdings/prices/{symbol}.csv", DAYS[1], "2026-03-20")
    folder = book / "reviews" / tool("review gather --offline").data["run"]
    score(folder, "ACME", 5, 5, 5, 5)
    score(folder, "BOLT", 9, 9, 9, 9)
    tool("review finalize").ok()
    tool("decide BOLT refuse --why Dear").ok()
    second, first = later("BOLT: refuse")["verdicts"]
    assert (first["until"], first["gain"]) == (DAYS[2], -300) and second["since"] == DAYS[2]


BOUGHT = trade("03-16", "buy", "BOLT", 10, 100)


@pytest.mark.parametrize(
    ("rows", "gain"),
    [
        # Sold for $1,180 when SPY had made $1,050 of the money.
        ([trade("03-23", "sell", "BOLT", 10, 118)], 130),
        # Four shares make 4 x (120 - 105), and six 6 x (150 - 110).
        ([trade("03-23", "sell", "BOLT", 4, 120)], 300),
        ([trade("03-23", "sell", "BOLT", 10, 12)], None),
    ],
)
def test_a_purchase_gains_only_until_it_is_sold(later, rows, gain):
    assert gains(later("BOLT: follow", BOUGHT, *rows)) == {"BOLT": (1000, gain)}


def test_a_sale_gains_only_until_it_is_bought_back(later):
    """The $1,000 was $1,050 in SPY when the ten shares cost $900."""
    rows = trade("03-16", "sell", "ACME", 10, 100), trade("03-23", "buy", "ACME", 30, 90)
    (verdict,) = later("ACME: follow", *rows)["verdicts"]
    assert (verdict["gain"], verdict["until"]) == (150, DAYS[2])


def test_a_reversal_is_counted_in_the_shares_of_a_split(later, monkeypatch):
    """Eight new shares are four of the ten."""
    monkeypatch.setitem(CLOSES, "BOLT", (100, 100, 60, 75))
    rows = "date: 2026-03-20, type: split, symbol: BOLT, ratio: 2", trade("03-23", "sell", "BOLT", 8, 60)
    assert gains(later("BOLT: follow", BOUGHT, *rows)) == {"BOLT": (1000, 300)}


def test_a_refused_sale_keeps_the_plans_shares_at_the_price_of_the_day(later):
    """25 shares at $90 fall to $2,000, where SPY would have made $2,250 x 110 / 105 = $2,357.14."""
    (verdict,) = later("ACME: {verdict: refuse, date: 2026-03-22}")["verdicts"]
    assert (verdict["size"], float(verdict["gain"])) == (2250, -357.14)
