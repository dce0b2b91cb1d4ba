"""Risk figures against empyrical, on the real prices in skfolio's wheel."""

from datetime import date
from decimal import Decimal
from importlib.util import find_spec
from pathlib import Path

import empyrical
import pandas as pd
import pytest
from support import account, write

from tool.analysis.risk_facts import risk_facts
from tool.book.reader import Book
from tool.facts.declared import declared
from tool.portfolio.positions import Positions

DATA = Path(find_spec("skfolio").origin).parent / "datasets/data"
SHARES = {"AAPL": 120, "MSFT": 40, "JPM": 90, "BAC": 300, "XOM": 150, "CVX": 30, "KO": 75}
CASH = 5000
END = "2022-12-28"
METRICS = ("beta", "volatility", "sharpe", "max_drawdown")


@pytest.fixture(scope="module")
def closes():
    stocks, index = (pd.read_csv(DATA / f"sp500_{name}.csv.gz", index_col=0) for name in ("dataset", "index"))
    return stocks.assign(SPY=index.iloc[:, 0])


def store(book, symbol, close, **columns):
    table = pd.DataFrame({"close": close, **columns}).rename_axis("date")
    write(book, {f"holdings/prices/{symbol}.csv": table.to_csv()})


def hold(book, closes, end=END, *more):
    rows = [
        f"date: {end}, type: opening, symbol: {symbol}, shares: {count}" for symbol, count in SHARES.items()
    ]
    write(
        book,
        {"holdings/accounts/main.yaml": account(f"date: {end}, type: opening, amount: {CASH}", *rows, *more)},
    )
    for symbol in (*SHARES, "SPY"):
        store(book, symbol, closes[symbol].loc[:end].tail(300))


def expected(closes, end=END, rate=0.0, without=(), returns=None):
    values = (pd.Series(SHARES).drop(list(without)) * closes.loc[end]).dropna().round(2)
    returns = (closes.pct_change() if returns is None else returns).loc[:end].tail(252)
    daily = returns[values.index] @ (values / (values.sum() + CASH))
    return {
        "beta": empyrical.beta(daily, returns["SPY"]),
        "volatility": empyrical.annual_volatility(daily),
        "sharpe": empyrical.sharpe_ratio(daily, risk_free=rate / 252),
        "max_drawdown": empyrical.max_drawdown(daily),
    }


def figures(data):
    return {name: float(data[name]) for name in METRICS}


def facts_of(book, risk_free=None):
    held = Positions(Book(book), date.fromisoformat(END))
    found = risk_facts(held.portfolio, held.watched, held.prices, risk_free)
    return {fact.id: fact for fact in found}


@pytest.mark.parametrize("end", ["2002-03-28", "2009-03-09", "2013-06-28", "2020-03-23", END])
def test_the_command_equals_empyrical(book, tool, closes, end):
    hold(book, closes, end)
    assert figures(tool("risk --date", end).data) == pytest.approx(expected(closes, end), abs=1e-9)


def test_the_facts_equal_empyrical_over_the_bill_rate(book, closes):
    hold(book, closes)
    bill = declared("macro/yield_3m").measured(Decimal("0.0446"), date(2022, 12, 27), batch="fred")
    facts = facts_of(book, bill)
    stored = {name: facts[f"portfolio/{name}"].value for name in METRICS}
    assert figures(stored) == pytest.approx(expected(closes, rate=0.0446), abs=1e-6)
    assert "macro/yield_3m" in facts["portfolio/sharpe"].inputs
    assert "over zero" in facts_of(book)["portfolio/sharpe"].label
    year = closes.pct_change().tail(252)
    assert float(facts["XOM/beta"].value) == pytest.approx(empyrical.beta(year["XOM"], year["SPY"]), abs=1e-6)


def test_splits_and_dividends_are_in_the_returns(book, tool, closes):
    hold(book, closes)
    traded = closes["AAPL"].tail(300).copy()
    traded.loc[:"2022-05-31"] *= 4
    store(book, "AAPL", traded, split=pd.Series({"2022-06-01": 4}), dividend=pd.Series({"2022-03-01": 8}))
    returns = closes.pct_change()
    returns.loc["2022-03-01", "AAPL"] += 2 / closes.loc["2022-02-28", "AAPL"]
    found = figures(tool("risk --date", END).data)
    assert found == pytest.approx(expected(closes, returns=returns), abs=1e-9)


@pytest.mark.parametrize(
    ("spoil", "reason"),
    [
        (lambda close: {"close": close.tail(252)}, "fewer than 252 daily returns"),
        (
            lambda close: {"close": close.drop(close.loc["2022-07-05":].index[:11])},
            "no close on 2022-07-05 and 10 other",
        ),
        (lambda close: {"close": close.loc[:"2022-12-01"]}, "is 27 days old"),
        (lambda close: {"close": close, "currency": "EUR"}, "in EUR"),
        (lambda close: {"close": close.head(0)}, "no price"),
    ],
)
def test_a_holding_without_a_year_makes_the_figures_absent(book, tool, closes, spoil, reason):
    hold(book, closes)
    store(book, "KO", **spoil(closes["KO"].tail(300)))
    data, facts = tool("risk --date", END).data, facts_of(book)
    for name in METRICS:
        assert data[name] is None
        assert data["missing"][name] == facts[f"portfolio/{name}"].missing
        assert data["missing"][name].startswith("KO: ") and reason in data["missing"][name]
        assert "without KO" in facts[f"portfolio/covered_{name}"].label
    assert figures(data["covered"]) == pytest.approx(expected(closes, without=["KO"]), abs=1e-9)
    assert "The other $" in tool("risk --format text --date", END).ok().out


def test_a_few_missing_days_leave_the_figures_nearly_as_they_were(book, tool, closes):
    hold(book, closes)
    year = closes.tail(300)
    for symbol, days in {
        "KO": ["2022-07-05"],
        "AAPL": ["2022-09-13", "2022-09-30"],
        "SPY": ["2022-03-07"],
    }.items():
        store(book, symbol, year[symbol].drop(days))
    data, facts = tool("risk --date", END).data, facts_of(book)
    assert figures(data) == pytest.approx(expected(closes), abs=0.012)
    assert figures(data) == pytest.approx(
        {name: float(facts[f"portfolio/{name}"].value) for name in METRICS}, abs=1e-6
    )


def test_holdings_with_too_few_days_in_common_lose_the_one_that_lacks_most(book, tool, closes):
    hold(book, closes)
    year = closes.tail(300)
    for number, symbol in enumerate(SHARES):
        first = 100 + 20 * number
        store(book, symbol, year[symbol].drop(year.index[first : first + (9 if symbol == "JPM" else 7)]))
    assert [each["symbol"] for each in tool("risk --date", END).data["left_out"]] == ["JPM"]


def test_a_two_day_return_is_set_against_the_markets_two_days(book, closes):
    hold(book, closes)
    # The market's own twin, without the days of its largest moves.
    store(book, "KO", closes["SPY"].tail(300).drop(["2022-09-13", "2022-11-10", "2022-05-18"]))
    assert facts_of(book)["KO/beta"].value == 1


def test_a_steady_rise_has_no_volatility_across_a_missing_day(book, tool, closes):
    days = closes.tail(300).index
    rising = pd.Series([100 * 1.001**count for count in range(300)], days).drop(["2022-11-10", "2022-12-21"])
    write(
        book, {"holdings/accounts/main.yaml": account(f"date: {END}, type: opening, symbol: KO, shares: 1")}
    )
    store(book, "KO", rising)
    assert tool("risk --date", END).data["volatility"] < 1e-5
    tool("review gather --offline --date", END).ok()
    assert tool.fact("KO/volatility_3m") < 1e-5
    # A week before is the missing day, and the close before that would make it a return of eight days.
    assert tool("fact show KO/return_1w").data["missing"] == "the price file has no close on 2022-12-21"


def test_closes_adjusted_for_an_accounts_split_make_the_figures_absent(book, tool, closes):
    hold(book, closes)
    rows = (
        "date: 2022-01-03, type: vest, symbol: KO, shares: 1",
        "date: 2022-06-01, type: split, symbol: KO, ratio: 2",
    )
    write(book, {"holdings/accounts/other.yaml": account(*rows)})
    assert (
        "KO: the closes of KO do not move with the split"
        in tool("risk --date", END).data["missing"]["volatility"]
    )


def test_only_beta_needs_spy_and_a_cash_fund_needs_no_history(book, tool, closes):
    hold(book, closes)
    (book / "holdings/prices/SPY.csv").unlink()
    text = (book / "holdings/accounts/main.yaml").read_text()
    files = {
        "holdings/accounts/main.yaml": text.replace(f"amount: {CASH}", f"symbol: MMF, shares: {CASH}"),
        "holdings/symbols/MMF.yaml": "role: cash",
        "holdings/prices/MMF.csv": f"date,close\n{END},1\n",
    }
    write(book, files)
    data = tool("risk --date", END).data
    assert data["missing"] == {"beta": "SPY: there is no price"}
    assert float(data["volatility"]) == pytest.approx(expected(closes)["volatility"], abs=1e-9)


def test_with_every_price_old_the_command_says_when_its_year_ended(book, tool, closes):
    hold(book, closes)
    data = tool("risk").data
    assert data["returns_through"] == END
    assert figures(data) == pytest.approx(expected(closes), abs=1e-9)
    assert "over 5 days old" in data["warnings"][0]


def test_exposures_and_breaches(book, tool, closes):
    hold(book, closes)
    files = {f"holdings/symbols/{symbol}.yaml": "sector: Energy" for symbol in ("XOM", "CVX")}
    files["theses/big-banks.yaml"] = "title: Banks\nsymbols: [JPM, BAC, WFC]"
    files["policy/policy.yaml"] = "limits: {max_position: 20%, max_sector: 25%, min_cash: 10%}"
    write(book, files)
    values = (pd.Series(SHARES) * closes.loc[END]).dropna()
    weights = values / (values.sum() + CASH)
    correlated = closes[list(SHARES)].pct_change().tail(252).corr() >= 0.7
    assert correlated.to_numpy().sum() == len(SHARES) + 2 * 3
    assert correlated.AAPL.MSFT and correlated.JPM.BAC and correlated.XOM.CVX
    found = {
        id.removeprefix("portfolio/"): float(fact.value)
        for id, fact in facts_of(book).items()
        if fact.subject == "portfolio" and not id.endswith(METRICS)
    }
    assert found == pytest.approx(
        {
            "top_1": weights.max(),
            "top_5": weights.nlargest(5).sum(),
            "concentration": ((values / values.sum()) ** 2).sum(),
            "cluster_1": weights.AAPL + weights.MSFT,
            "cluster_2": weights.JPM + weights.BAC,
            "cluster_3": weights.XOM + weights.CVX,
            "thesis_big_banks": weights.JPM + weights.BAC,
            "breach_max_position_xom": weights.XOM,
            "breach_max_sector_energy": weights.XOM + weights.CVX,
            "breach_min_cash": 1 - weights.sum(),
        },
        abs=1e-6,
    )
    assert [each["name"] for each in tool("risk --date", END).data["breaches"]] == ["XOM", "Energy", "cash"]
