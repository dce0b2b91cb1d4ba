"""Every command. Each is imported only on use, so `tool --help` reads this list and loads none."""

from typing import NamedTuple


class Listed(NamedTuple):
    module: str
    # The first sentence of its help.
    summary: str


COMMANDS = {
    "init": Listed("start", "Start a book in a new git repository."),
    "demo": Listed("start", "Build a sample book and show its latest report."),
    "doctor": Listed(
        "doctor", "Check git, the hook, your keys and each source, and say what each missing key would add."
    ),
    "kit": Listed("kit", "Keep an agent's instructions, skills and settings current."),
    "context": Listed(
        "kit", "Print the agent's rules, and your soul, policy and rubric, for a system prompt."
    ),
    "import": Listed("accounts", "Add a broker's export to an account."),
    "account": Listed("accounts", "Your accounts."),
    "auth": Listed("auth", "Your logins to E*TRADE and Schwab, which are kept in the system's keyring."),
    "sync": Listed("sync", "Bring accounts up to date from E*TRADE and Schwab."),
    "thesis": Listed("theses", "Your reasons for owning things."),
    "hypothesis": Listed("hypotheses", "Forecasts that test a thesis."),
    "watchlist": Listed("theses", "List what the next review will cover."),
    "position": Listed("positions", "What you hold, at the last stored prices."),
    "prices": Listed("prices", "Look after the stored prices."),
    "cash": Listed("trading", "Show settled and unsettled cash by account."),
    "risk": Listed("risk", "Show beta, volatility, exposures, breaches, drift, and the plan's trades."),
    "performance": Listed("risk", "Show your returns beside the same deposits in SPY and QQQ."),
    "tax": Listed("tax", "Lots, gains, income and losses to harvest, by US rules."),
    "trade": Listed("trading", "Plan your trades, or check one."),
    "review": Listed("reviews", "The weekly review: gather, score, finalize."),
    "sleeve": Listed("sleeves", "Swing rotation: the main, scout and cash sleeves."),
    "card": Listed("cards", "Swing rotation: a checked answer to which name deserves the main sleeve."),
    "report": Listed("report", "Show a review's report, and write it as a web page."),
    "decide": Listed(
        "decide", "Record that you follow, refuse or defer a review's decision, and commit that."
    ),
    "verdicts": Listed(
        "decide",
        "List your verdicts, the trades that followed and what each has gained, and the trades with no verdict.",
    ),
    "fact": Listed("facts", "The facts of a review, and where they came from."),
    "filing": Listed("filings", "A company's filings with SEC."),
    "calibration": Listed("calibration", "Show how past scores, probabilities and verdicts turned out."),
    "audit": Listed("audit", "Check the record against git, and trace a decision."),
    "schedule": Listed("automation", "Weekly and daily runs by the system's own scheduler."),
    "telegram": Listed("telegram", "Reports and answers on your phone."),
    "validate": Listed("checks", "Check the book's files, and that its past is unchanged."),
    "rule": Listed("checks", "Explain a rule of validate, or list them."),
    "approve": Listed("checks", "Confirm your changes to soul, policy, rubric and core theses."),
    "lsp": Listed("editor", "Serve an editor: findings as you type, and facts after a `[`."),
}
