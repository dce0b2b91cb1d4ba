"""Weeks are played through the real commands, on prices that the test sets."""

import random
import re
import shutil
from datetime import date, timedelta
from decimal import Decimal

import pytest
from support import Tool, account, git, replace, score, write

from tool.book.reader import Book
from tool.calibration.findings import calibration_facts
from tool.calibration.record import Record
from tool.core import calendar, clock
from tool.portfolio.prices import Prices

# From a Sunday whose next 13 Mondays are all trading days, but for Labor Day.
FIRST = date(2025, 6, 1)
SYMBOLS = ("ACME", "BOLT", "CRUX", "DYNE", "ECHO", "FLUX")


def sunday(week):
    return FIRST + timedelta(weeks=week)


def monday(week):
    return sunday(week) + timedelta(1)


class Game:
    """A sample book. Every close is 100 until `close` says otherwise."""

    def __init__(self, root, monkeypatch, symbols=SYMBOLS[:2], sample=True):
        self.root, self.patch, self.symbols, self.tool = root, monkeypatch, symbols, Tool(root)
        self.close, self.events = lambda symbol, day: 100, {}
        thesis = f"title: T\ncreated: 2025-01-06\nsymbols: [{', '.join(symbols)}]\n"
        write(root, {"policy/policy.yaml": f"sample: {str(sample).lower()}\n", "theses/t.yaml": thesis})

    def at(self, moment):
        self.patch.setenv("TOOL_NOW", str(moment))
        for name in ("GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"):
            self.patch.setenv(name, clock.now().isoformat())
        start, last = date(2023, 12, 1), calendar.last_close(clock.now())
        days = list(
            filter(calendar.is_trading_day, (start + timedelta(n) for n in range((last - start).days + 1)))
        )
        for symbol in (*self.symbols, "SPY"):
            closes = ((day, self.close(symbol, day)) for day in days)
            rows = [
                f"{day},{f'{close:.2f},' * 4}1000,{self.events.get((symbol, day), ',')}\n"
                for day, close in closes
                if close
            ]
            write(
                self.root,
                {
                    f"holdings/prices/{symbol}.csv": "date,open,high,low,close,volume,dividend,split\n"
                    + "".join(rows)
                },
            )
        return self

    def gather(self, options=""):
        return self.root / "reviews" / self.tool(f"review gather --offline {options}").data["run"]

    def review(self, moment, options="", files=None, **scores):
        run = self.at(moment).gather(options)
        for symbol in self.symbols:
            score(run, symbol, *[scores.get(symbol, 5)] * 4)
        write(run, files or {})
        self.tool("review finalize").ok()
        return run

    def commit(self, *options):
        git(self.root, "add", "-A")
        git(self.root, "commit", "-q", *(options or ("-m", "Edit")))

    def forecast(self, name, probability, created, due, claim="It happens", more=""):
        text = (
            f'claim: "{claim} ({name})"\ninvalidated_if: It does not\ncreated: {created}\ndue: {due}\n{more}'
        )
        write(
            self.root, {f"theses/t/{name}.yaml": text + f"probability: {probability}\n" * bool(probability)}
        )

    def end(self, name, status, day):
        path = self.root / f"theses/t/{name}.yaml"
        path.write_text(path.read_text() + f"status: {status}\nresolved: {day}\nresolution: So it went.\n")

    def calibration(self, moment):
        return self.at(moment).tool("calibration").data

    def facts(self, day):
        book = Book(self.root)
        return {fact.id: fact for fact in calibration_facts(Record(book, Prices(book, day), day))}


@pytest.fixture
def game(book, monkeypatch):
    return Game(book, monkeypatch)


def figures(rows, weeks=1):
    return {row["group"]: (float(row["excess"]), row["n"]) for row in rows if row["weeks"] == weeks}


def steps(**by_symbol):
    """A symbol closes at the price of the last of its days that has come."""
    return lambda symbol, day: next(
        (price for start, price in reversed(by_symbol.get(symbol, {}).items()) if start <= day), 100
    )


HAPPENED = (True, False, False, True, False, True, False, False, True, False, False)


def twelve_weeks(book, monkeypatch, scores, probabilities):
    """Prices wander with no regard to the scores. Each week one hypothesis is made, and the last one ends."""
    game, dice = Game(book, monkeypatch, SYMBOLS), random.Random(1)
    levels = {symbol: {monday(week): dice.uniform(95, 105) for week in range(14)} for symbol in SYMBOLS}
    game.close = steps(**levels)
    for week in range(12):
        if week:
            game.end(f"H{week}", "confirmed" if HAPPENED[week - 1] else "invalidated", sunday(week))
        if week < 11:
            game.forecast(f"H{week + 1}", probabilities[week], sunday(week), sunday(week + 1))
        game.review(sunday(week), **{symbol: dice.choice(scores) for symbol in SYMBOLS})
    return game, levels


def test_twelve_weeks_find_a_scorer_who_is_biased_on_purpose(book, monkeypatch):
    game, levels = twelve_weeks(book, monkeypatch, (8, 9), [0.85] * 11)
    data = game.calibration(sunday(12))
    assert (data["bias"]["found"], data["hypotheses"]["n"]) == (True, 11)
    # Four came true and seven did not.
    assert float(data["brier"]) == pytest.approx((4 * 0.15**2 + 7 * 0.85**2) / 11, abs=1e-6)
    assert float(data["hypotheses"]["base_rate_brier"]) == pytest.approx(4 / 11 * 7 / 11, abs=1e-6)
    assert [(row["from"], row["n"], row["reading"]) for row in data["reliability"]] == [
        (Decimal("0.8"), 11, "too high")
    ]
    rose = sum(each[monday(week + 1)] > each[monday(week)] for each in levels.values() for week in range(11))
    texts = [
        f"Scorer 'test' leans bullish: 100% of its calls were scored as buys, but {rose / 66:.0%} of the names beat "
        "SPY in the week after (66 calls on 6 symbols in 11 weeks).",
        "Probabilities lean bullish: the thesis's side was given 85% on average, and came true in 4 of 11 "
        "hypotheses (36%).",
    ]
    assert [each["text"] for each in data["findings"]] == texts
    facts = game.facts(sunday(12))
    assert {id: (fact.text, fact.batch) for id, fact in facts.items()} == {
        "calibration/bullish_calls": (texts[0], "record"),
        "calibration/bullish_forecasts": (texts[1], "record"),
    }
    assert game.facts(sunday(4)) == {}
    assert {row["reading"] for row in data["returns"]["scorer"] if row["weeks"] > 1} == {"too few to tell"}
    page = " ".join(Tool(book, installed=True)("calibration --format text").ok().out.split())
    assert page.index(texts[0]) < page.index("Brier score 0.468 over 11 hypotheses: too few to tell")


def test_twelve_weeks_claim_no_bias_in_a_fair_scorer(book, monkeypatch):
    stated = (0.7, 0.3, 0.6, 0.5, 0.2, 0.4, 0.4, 0.3, 0.8, 0.5, 0.1)
    game, _ = twelve_weeks(book, monkeypatch, range(3, 9), stated)
    data = game.calibration(sunday(12))
    assert (data["bias"]["found"], data["findings"], game.facts(sunday(12))) == (False, [], {})
    squares = 0.09 + 0.09 + 0.36 + 0.25 + 0.04 + 0.36 + 0.16 + 0.09 + 0.04 + 0.25 + 0.01
    assert float(data["brier"]) == pytest.approx(squares / 11, abs=1e-6)
    assert [row["n"] for row in data["reliability"]] == [1, 3, 4, 2, 1]
    assert {row["reading"] for row in data["reliability"]} == {"too few to tell"}


def test_scores_that_foresee_returns_are_a_finding_and_no_bias(book, monkeypatch):
    game, dice = Game(book, monkeypatch, SYMBOLS), random.Random(2)
    winners, levels = (
        [dice.sample(SYMBOLS, 3) for _ in range(10)],
        {each: {monday(0): 100} for each in SYMBOLS},
    )
    for week, names in enumerate(winners):
        for symbol, level in levels.items():
            level[monday(week + 1)] = level[monday(week)] * (1.02 if symbol in names else 0.99)
    game.close = steps(**levels)
    for week, names in enumerate(winners):
        game.review(sunday(week), **{symbol: 8 if symbol in names else 4 for symbol in SYMBOLS})
    data = game.calibration(monday(10))
    assert data["bias"]["found"] is False
    assert re.fullmatch(
        r"Names scored 7 or more on \w+ beat those scored 4 or less by 3.00% over 1 week "
        r"\(60 calls, worth 10 independent periods\)\.",
        game.facts(monday(10))["calibration/dimension"].text,
    )


def test_a_new_book_has_nothing_to_tell(tool):
    data = tool("calibration").data
    assert (data["brier"], data["hypotheses"]["n"], data["bias"]["found"]) == (None, 0, None)
    assert "None: too few to tell." in tool("calibration --format text").out


def test_a_return_is_total_on_both_sides_and_starts_at_the_close_after_the_commit(game):
    split, paid = monday(0) + timedelta(2), monday(0) + timedelta(3)
    game.close = steps(
        ACME={monday(0): 120, split: 60, monday(1): 66, monday(4): 72, monday(13): 90}, SPY={monday(1): 101}
    )
    game.events = {("ACME", split): ",2", ("ACME", paid): "3,", ("SPY", paid): "2,"}
    game.review(sunday(0), ACME=9, BOLT=3)
    assert game.calibration(f"{monday(1)}T15:00")["returns"]["scorer"] == []
    returns = game.calibration(monday(14))["returns"]
    spy = 1.02 * 1.01
    assert figures(returns["action"])["TRIM"] == pytest.approx((1 - spy, 1))
    assert figures(returns["dimension"])["valuation_signal"] == pytest.approx((1.05 * 1.1 - 1, 2))
    assert figures(returns["thesis"], 4)["t"] == pytest.approx(((1.05 * 1.2 + 1) / 2 - spy, 2))
    # Thirteen weeks on is Labor Day, so the window ends on the Friday before.
    assert figures(returns["scorer"], 13)["test"] == pytest.approx(((1.05 * 1.2 + 1) / 2 - spy, 2))


@pytest.mark.parametrize(
    ("finalized", "excess"), [("2025-06-04T15:59", 0.1), ("2025-06-04T16:00", 0), ("2025-07-03T14:00", 0)]
)
def test_a_late_finalize_gets_no_credit_for_what_it_had_seen(game, finalized, excess):
    game.close = steps(ACME={date(2025, 6, 5): 110, date(2025, 7, 7): 121})
    run = game.at(sunday(0)).gather()
    score(run, "ACME", 3, 3, 3, 3)
    game.at(finalized).tool("review finalize --allow-unscored").ok()
    assert figures(game.calibration(sunday(8))["returns"]["action"]) == {"TRIM": (excess, 1)}


def test_a_missing_close_gives_no_return_and_an_accounts_split_is_no_loss(game):
    game.review(sunday(0))
    game.close = steps(ACME={monday(0) + timedelta(2): 50}, BOLT={monday(1): None})
    rows = (
        "date: 2025-01-06, type: buy, symbol: ACME, shares: 1, price: 100",
        f"date: {monday(0) + timedelta(2)}, type: split, symbol: ACME, ratio: 2",
    )
    write(game.root, {"holdings/accounts/main.yaml": account(*rows)})
    data = game.calibration(sunday(2))
    assert figures(data["returns"]["action"]) == {"HOLD": (0, 1)}
    assert data["reviews"]["unpriced"] == [{"weeks": 1, "n": 1}]


def test_a_typed_close_that_leaps_gives_no_return(game):
    game.review(sunday(0))
    game.at(sunday(3))
    closes = f"date,close\n{monday(0)},100\n{monday(0) + timedelta(1)},25\n{monday(1)},25\n{monday(2)},5\n"
    write(game.root, {"holdings/prices/ACME.csv": closes})
    assert figures(game.tool("calibration").data["returns"]["action"]) == {"HOLD": (0, 1)}


def test_only_sealed_weekly_reviews_of_their_own_day_count(game):
    game.review(sunday(0))
    game.review(sunday(2), f"--date {sunday(1)}")
    game.at(monday(2)).gather("--depth light")
    score(game.at(sunday(3)).gather(), "ACME", 9, 9, 9, 9)
    game.tool("review abandon").ok()
    game.at(sunday(4)).gather()
    game.tool("review finalize --allow-unscored").ok()
    edited, deleted, amended = (game.review(sunday(week)) for week in (5, 6, 7))
    replace(amended / "decisions.yaml", "action: HOLD", "action: EXIT")
    game.at(sunday(8)).commit("--amend", "--no-edit")
    assert game.calibration(sunday(8))["reviews"]["n"] == 3
    replace(edited / "decisions.yaml", "action: HOLD", "action: EXIT")
    shutil.copytree(deleted, deleted.with_name(f"{deleted.name}-2"))
    shutil.rmtree(deleted)
    data = game.calibration(sunday(10))
    assert data["reviews"]["left_out"] == {
        "abandoned": 1,
        "backdated": 1,
        "edited": 3,
        "uncommitted": 1,
        "unscored": 1,
    }
    assert figures(data["returns"]["action"]) == {"HOLD": (0, 2)}


def test_decisions_that_finalize_never_wrote_are_left_out(game):
    replace(game.review(sunday(0)) / "decisions.yaml", "action:", "advice:")
    game.commit("--amend", "--no-edit")
    assert game.calibration(sunday(2))["reviews"]["left_out"] == {"edited": 1}


def test_a_rebase_keeps_the_record(game):
    game.close = steps(ACME={monday(1): 110})
    game.review(sunday(0))
    before = game.calibration(sunday(3))
    git(game.root, "commit", "--amend", "--no-edit")
    assert figures(before["returns"]["action"]) == {"HOLD": (0.05, 2)}
    assert game.tool("calibration").data == before


def test_what_was_simulated_counts_only_in_a_sample_book(book, monkeypatch):
    game = Game(book, monkeypatch, sample=False)
    game.forecast("H1", 0.7, sunday(0), sunday(1))
    game.review(sunday(0))
    game.end("H1", "confirmed", sunday(1))
    data = game.calibration(sunday(3))
    assert (data["reviews"]["n"], data["brier"]) == (0, None)
    page = game.tool("calibration --format text").out
    assert "1 review made with TOOL_NOW set, which counts only in a sample book" in page
    assert "1 hypothesis made with TOOL_NOW set" in page


def test_a_real_review_counts_in_a_real_book(book, monkeypatch):
    game = Game(book, monkeypatch, sample=False)
    monkeypatch.setattr(clock, "is_simulated", lambda: False)
    game.review(sunday(0))
    assert figures(game.calibration(sunday(2))["returns"]["action"]) == {"HOLD": (0, 2)}


def test_carried_scores_are_not_fresh_calls(game):
    first = game.review(sunday(0))
    game.review(sunday(1), files={"scores/ACME.yaml": f"carried_from: {first.name}\n"})
    data = game.calibration(sunday(3))
    assert (data["reviews"]["carried"], figures(data["returns"]["scorer"])) == (1, {"test": (0, 3)})


def test_decisions_that_name_no_scorer_take_that_of_the_score_file(game):
    run = game.review(sunday(0))
    (run / "decisions.yaml").write_text(re.sub(r"  scorer:.*\n", "", (run / "decisions.yaml").read_text()))
    replace(run / "scores/BOLT.yaml", "scorer: test", 'scorer: "Ann Lee"')
    game.commit("--amend", "--no-edit")
    assert figures(game.calibration(sunday(2))["returns"]["scorer"]) == {"test": (0, 1), "Ann Lee": (0, 1)}


def test_a_rubric_is_another_when_its_meaning_changes(game):
    rubric = game.root / "policy/rubric.yaml"
    for week, threshold in enumerate(("0.7", "70%", "0.75")):
        rubric.write_text(f"thresholds: {{buy_more: {threshold}}}\n")
        game.at(sunday(week)).commit()
        game.tool("approve")
        game.review(sunday(week))
    assert sorted(figures(game.calibration(sunday(5))["returns"]["rubric"]).values()) == [(0, 2), (0, 4)]


def test_a_hypothesis_counts_on_its_first_terms_and_only_if_committed_in_time(game):
    game.close = steps(ACME={date(2025, 5, 20): 130, date(2025, 5, 21): 100})
    day, due = sunday(0), sunday(2)
    for name in (
        "softened",
        "renamed",
        "deleted",
        "dropped",
        "overdue",
        "same-day",
        "born-resolved",
        "voided",
    ):
        game.forecast(name, 0.9, day - timedelta(7) if name == "born-resolved" else day, due)
    game.forecast("open", 0.9, day, sunday(9))
    game.forecast("silent", None, day, due)
    game.forecast("past-due", 0.9, "2025-05-01", "2025-05-30")
    game.forecast("already-met", 0.9, "2025-05-01", due, more="test: ACME/close > 120\nwhen: any\n")
    game.forecast("ducked", 0.6, day, due, more="test: ACME/close > 120\n")
    game.end("born-resolved", "confirmed", day - timedelta(1))
    game.at(day).commit()
    game.forecast("weekend", 0.9, "2025-06-07", "2025-06-08", more="test: ACME/close > 90\n")
    game.at("2025-06-07").commit()
    folder = game.root / "theses/t"
    replace(folder / "softened.yaml", "0.9", "0.1")
    for name, status in {"softened": "invalidated", "deleted": "invalidated", "voided": "void"}.items():
        game.end(name, status, due)
    for name in ("renamed", "silent", "past-due", "already-met", "weekend"):
        game.end(name, "confirmed", due)
    game.end("same-day", "confirmed", day)
    game.end("ducked", "void", due - timedelta(2))
    game.at(due).commit()
    (folder / "renamed.yaml").rename(folder / "H9.yaml")
    for name in ("deleted", "dropped"):
        (folder / f"{name}.yaml").unlink()
    game.commit()
    game.forecast("uncommitted", 0.9, day, due)
    game.end("uncommitted", "confirmed", due)
    data = game.calibration(sunday(3))
    counts = data["hypotheses"]
    # softened and deleted, renamed, ducked
    assert (counts["n"], float(data["brier"])) == pytest.approx((4, (0.81 * 2 + 0.01 + 0.36) / 4))
    assert counts["left_out"] == {"deleted": 1, "late": 5}
    assert [counts[key] for key in ("active", "overdue", "withdrawn", "no_probability")] == [1, 1, 1, 1]
    assert "Overdue and unresolved: 1." in game.tool("calibration --format text").out


def test_doubting_bear_cases_that_come_true_is_bullish(game):
    for week in range(6):
        game.forecast(f"H{week}", 0.1, sunday(0), sunday(9), "BEAR: It fails")
    game.at(sunday(0)).commit()
    for week in range(6):
        game.end(f"H{week}", "confirmed", sunday(week + 1))
    game.at(sunday(7)).commit()
    data = game.calibration(sunday(7))
    assert [each["name"] for each in data["findings"]] == ["bullish_forecasts"]
    assert data["bear_cases"]["fates"] == [{"fate": "confirmed", "n": 6, "median_days": Decimal("24.5")}]
    # All had ended by then, but git did not yet know.
    assert game.facts(sunday(6)) == {}


def test_sure_bear_cases_that_fail_are_overconfidence(game):
    for week in range(6):
        game.forecast(f"H{week}", 0.9, sunday(0), sunday(9), "BEAR: It fails")
    game.at(sunday(0)).commit()
    for week in range(6):
        game.end(f"H{week}", "invalidated", sunday(week + 1))
    assert [each["name"] for each in game.calibration(sunday(7))["findings"]] == ["overconfidence"]


def test_catalysts_go_to_the_symbols_that_they_name_or_else_to_their_file(game):
    game.close = steps(ACME={monday(1): 110}, BOLT={monday(1): 96})
    files = {
        "observations/t.md": "CATALYST_STATE: PRICED_IN | A deal for ACME.\n\nCATALYST_STATE: PENDING | Rates.\n\n"
        "CATALYST_STATE: BOLT | FADED | Old news.\n\nREFLECTION: NEW | ACME is no catalyst.\n",
        "observations/ACME.md": "CATALYST_STATE: STALE | An old order.\n\n"
        "CATALYST_STATE: SHARED | Its rival moves [BOLT/close].\n",
        "research.yaml": "deal: {url: 'https://example.com/a', date: 2025-05-30, quote: A deal was signed.}\n",
        "scores/ACME.yaml": "scores:\n  thesis_alignment: {score: 5, why: 'A deal [research/deal].'}\n"
        + "".join(
            f"  {name}: {{score: 5, why: Fair.}}\n"
            for name in ("valuation_signal", "news_sentiment", "price_structure")
        ),
    }
    game.review(sunday(0), files=files)
    data = game.calibration(sunday(2))
    up, down = (0.1, 1), (-0.04, 1)
    assert figures(data["catalysts"]) == {
        "PRICED_IN": up,
        "STALE": up,
        "FADED": down,
        "SHARED": down,
        "PENDING": (0.03, 2),
    }
    assert [row["size"] for row in data["catalysts"] if row["group"] == "PENDING"] == [Decimal("0.07")]
    assert data["research"] == {"n": 2, "cited": 1, "share": Decimal("0.5")}


def test_a_verdict_counts_as_it_stood_before_the_outcome(game):
    game.close = steps(ACME={monday(1): 90}, BOLT={monday(1): 104})
    game.review(sunday(0), ACME=1, BOLT=1)
    game.tool("decide ACME refuse --why Unsure").ok()
    game.tool("decide BOLT refuse --why Unsure").ok()
    game.at(f"{monday(0)}T09:00").tool("decide ACME follow").ok()
    game.at(sunday(2)).tool("decide BOLT follow").ok()
    assert figures(game.calibration(sunday(4))["verdicts"]) == {
        "followed": (0.1, 1),
        "refused": (-0.04, 1),
        "followed less refused": (0.14, 2),
    }


def test_the_cache_changes_no_result(game):
    game.close = steps(ACME={monday(1): 110})
    game.review(sunday(0))
    first, cache = game.calibration(sunday(2)), game.root / ".cache/worked-out/reviews"
    assert figures(first["returns"]["action"]) == {"HOLD": (0.05, 2)}
    for damage in (
        lambda: None,
        lambda: replace(cache, "HOLD", "EXIT"),
        lambda: cache.write_bytes(b"\xff"),
        cache.unlink,
    ):
        damage()
        assert game.tool("calibration").data == first
