"""Commands that the tool suggests running next."""

from collections.abc import Mapping
from typing import NamedTuple


class NextAction(NamedTuple):
    """`words` follow `tool`; a word such as `{slug}` is described by `params["slug"]`."""

    words: tuple[str, ...]
    description: str
    params: Mapping[str, Mapping[str, object]] | None = None


ACCOUNT_KINDS = ("taxable", "ira", "roth", "401k", "hsa")
# The variable that tells `tool` that it runs under `/ask`, and where to note what it prints.
ASK_LOG = "TOOL_ASK_LOG"

VALIDATE = NextAction(("validate",), "List every fault, with its line")
GATHER = NextAction(("review", "gather"), "Fetch the facts and start a review")
DOCTOR = NextAction(("doctor",), "Check git, the keys and each source")
STATUS = NextAction(("review", "status"), "See what is left to do")
TRIAGE = NextAction(("review", "gather", "--depth", "light"), "Fetch today's prices")
NEW_CARD = NextAction(("card", "new"), "Start a decision card on the tracklist")
FINALIZE_CARD = NextAction(("card", "finalize"), "Check the open card, seal it and commit it")
ABANDON_CARD = NextAction(("card", "abandon"), "Close the open card without an answer")
NEXT = NextAction(("review", "next"), "File the draft, and read the next symbols to score")
CARRY = NextAction(("review", "carry"), "Let the quiet symbols keep their last scores")
FINALIZE = NextAction(("review", "finalize"), "Work out the actions, seal the review and commit it")
FINALIZE_UNSCORED = NextAction(
    ("review", "finalize", "--allow-unscored"), "Finalize with the remaining scores left blank"
)
ABANDON = NextAction(("review", "abandon"), "Close the open review without decisions, keeping its files")
LIST_RUNS = NextAction(("review", "list"), "List the reviews")
LIST_POSITIONS = NextAction(("position", "list"), "List what you hold")
LIST_ACCOUNTS = NextAction(("account", "list"), "List the accounts, and how up to date each is")
HARVEST = NextAction(("tax", "harvest"), "Find losses to harvest")
TRADE_PLAN = NextAction(("trade", "plan"), "Plan the trades of every account together")
LIST_THESES = NextAction(("thesis", "list"), "List your theses")
DEMO = NextAction(("demo",), "Build a sample book and show its report")
INIT = NextAction(
    ("init", "{dir}"),
    "Start a book of your own",
    {"dir": {"description": "Folder for the new book", "default": "my-book"}},
)
MAKE_REPOSITORY = NextAction(("init", "."), "Put the book in a git repository; no file is overwritten")
NEW_ACCOUNT = NextAction(
    ("account", "new", "{name}", "--kind", "{kind}"),
    "Start an account file, to type your transactions in",
    {
        "name": {"description": "A short name, not the account number", "default": "brokerage"},
        "kind": {
            "description": "How the account is taxed",
            "enum": ACCOUNT_KINDS,
            "default": "taxable",
        },
    },
)
_FILE = {"description": "Transactions, positions or lots from your broker"}
IMPORT = NextAction(
    ("import", "{file}", "--account", "{name}", "--kind", "{kind}"),
    "Start an account from a broker's export",
    {"file": _FILE, **(NEW_ACCOUNT.params or {})},
)
NEW_THESIS = NextAction(
    ("thesis", "new", "{slug}", "--symbols", "{symbols}"),
    "Write down why you own something",
    {
        "slug": {"description": "A short name in lower case, with hyphens", "default": "my-thesis"},
        "symbols": {"description": "Tickers, separated by commas", "default": "MSFT"},
    },
)


def import_into(account: str) -> NextAction:
    return NextAction(
        ("import", "{file}", "--account", account), f"Bring {account} up to date", {"file": _FILE}
    )
