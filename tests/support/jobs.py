"""Each command that writes, with the book that gives it something to write."""

import shutil

import keyring

from support import account, edgar_site, git, replace, score, write
from support.cards import Card
from support.online_brokers import (
    KEY,
    SECRET,
    FileKeyring,
    Schwab,
    log_in,
    schwab_position,
    schwab_row,
    schwab_trade,
)
from support.yahoo_server import chart

RUN = "reviews/2026-03-15-weekly"
# By name, the command and what prepares the book for it. Each step is given pytest's `getfixturevalue`.
JOBS = {}


def job(name, command, *steps):
    JOBS[name] = command, steps


def ran(*commands):
    return lambda get: [get("tool")(command).ok() for command in commands]


def saved(files):
    return lambda get: write(get("book"), files)


def on(day):
    return lambda get: get("monkeypatch").setenv("TOOL_NOW", day)


def scored(*scores):
    return lambda get: score(get("book") / RUN, "ACME", *scores)


def quoted_at(close):
    def step(get):
        get("yahoo").otherwise = chart({"2026-01-06": 80.0, "2026-03-12": close, "2026-03-13": 100.0})

    return step


def fund_at_sec(get):
    get("yahoo").otherwise = chart({"2026-01-06": 80.0, "2026-03-13": 100.0}, instrumentType="ETF")
    edgar_site.invent_fund(edgar_site.start(get("serve"), get("monkeypatch")), "ACME", "2026-02-27")


def release_at_sec(get):
    edgar_site.invent_release(edgar_site.start(get("serve"), get("monkeypatch")), "2026-03-15")


def logged_in(get):
    settings = {"TEST_KEYRING": str(get("tmp_path")), "TOOL_SCHWAB_KEY": KEY, "TOOL_SCHWAB_SECRET": SECRET}
    for name, value in settings.items():
        get("monkeypatch").setenv(name, value)
    get("monkeypatch").setattr(keyring.core, "_keyring_backend", FileKeyring())
    broker = Schwab(get("serve")("SCHWAB"))
    broker.rows = [
        schwab_row("2026-02-02", "ELECTRONIC_FUND", 5000),
        schwab_trade("2026-02-03", "ACME", 10, 100),
    ]
    broker.positions, broker.cash = [schwab_position("ACME", 10, 100)], 4000
    log_in(get("tool"), "schwab").ok()


def old_kit(get):
    replace(get("book") / "AGENTS.md", "tool ", "tools ")
    shutil.rmtree(get("book") / ".claude")


def committed(get):
    git(get("book"), "add", "--all")
    git(get("book"), "commit", "--message", "Mine")


def swing(get):
    shutil.rmtree(get("book") / "holdings")
    shutil.rmtree(get("book") / "theses")
    get("swing")


def card_written(get):
    Card(get("tool"), "OLD NEW --trade --offline").write()


GATHERED = ran("review gather --offline")
OPEN = (GATHERED, scored(5, 5, 5, 5))
SEALED = (GATHERED, scored(1, 1, 1, 1), ran("review finalize"))
NEW_HYPOTHESIS = "hypothesis new anvils --claim 'It doubles' --due 2026-09-01 --test 'ACME/close > $200'"
FORECAST = (ran(NEW_HYPOTHESIS), committed)
ROW = "date: 2026-01-05, type: deposit, amount: 1,234.50"
MISTYPED = {f"holdings/accounts/{name}.yaml": account(ROW, kind="IRA", name=name) for name in "abc"}
BONUS = "Date,Action,Symbol,Description,Quantity,Price,Fees & Comm,Amount\n03/02/2026,Loyalty,,THANKS,,,,$7\n"
DRAFT = "scorer: me\nscores: {ACME: {thesis_alignment: {score: 5, why: So.}}}\nsummary: Quiet.\n"
SOLD = account(
    "date: 2026-01-05, type: deposit, amount: 800",
    "date: 2026-01-06, type: buy, symbol: ACME, shares: 10, price: 80",
    "date: 2026-03-13, type: sell, symbol: ACME, shares: 5, price: 100",
)

job("gather", "review gather", quoted_at(99.0))
job("gather of a fund", "review gather", fund_at_sec)
job("unattended triage", "review run --depth light --offline")
job("unattended review", "review run --offline")
job("next", "review next", GATHERED, saved({f"{RUN}/draft.yaml": DRAFT}))
job("carry", "review carry", *OPEN, ran("review finalize"), on("2026-03-16"), GATHERED)
job("finalize", "review finalize", *OPEN)
job("abandon", "review abandon", *OPEN)
job("preview", "report", *OPEN)
job("page", "report", *SEALED, lambda get: git(get("book"), "clean", "-Xf", "reviews"))
job("quote", "filing quote ACME 8-K --section exhibit-99.1 --line 1", GATHERED, release_at_sec)
job("decide", "decide ACME refuse --why 'Too soon'", *SEALED)
job("follow the plan", "decide --plan follow", *SEALED)
job("plan as csv", "trade plan --csv plan.csv", *SEALED)
job("gains as csv", "tax gains --csv gains.csv", saved({"holdings/accounts/main.yaml": SOLD}))
job(
    "repair",
    "prices repair ACME --typed",
    saved({"holdings/prices/ACME.csv": "date,close\n2026-03-12,95\n2026-03-13,100\n"}),
    quoted_at(99.0),
)
job(
    "import",
    "import export.csv --account main",
    saved({"export.csv": "date,type,amount\n2026-02-02,deposit,5\n"}),
)
job(
    "treat",
    "import --account main --treat Loyalty=interest",
    saved({"export.csv": BONUS}),
    ran("import export.csv --account main"),
)
job("sync", "sync schwab --account online --kind taxable", logged_in)
job("new account", "account new ira --kind ira")
job("confirm", "account confirm main")
job("confirm lots", "account confirm main --lots")
job("new thesis", "thesis new rockets --title Rockets --symbols ACME")
job("new hypothesis", NEW_HYPOTHESIS)
job("resolve", "hypothesis resolve anvils/H1 void --why 'It was never in doubt.'", *FORECAST)
job("revise", "hypothesis revise anvils/H1 --due 2026-12-01 --why 'It takes longer.'", *FORECAST)
job("fix", "validate --fix", saved(MISTYPED))
job(
    "approve",
    "approve",
    *OPEN,
    ran("review finalize"),
    saved({"policy/policy.yaml": "limits: {max_position: 60%}\n"}),
)
job("kit", "kit update", old_kit)
job("init", "init inner")
job(
    "init again",
    "init .",
    saved({".schemas/policy.json": '{"$comment": "Generated by Thesisbook"}'}),
    committed,
)
job("sleeve plan", "sleeve plan --main NEW", swing)
job("new card", "card new NEW --offline", swing)
job("finalize a card", "card finalize", swing, card_written)
job("abandon a card", "card abandon", swing, card_written)
job("schedule", "schedule install --scheduler cron")
job("unschedule", "schedule remove", ran("schedule install --scheduler cron"))
