"""Every setting, and each service's defaults, from its terms."""

from pathlib import Path
from tempfile import TemporaryDirectory

from scripts.reference.markdown import page, table
from tool.brokers.online import etrade, schwab
from tool.net.terms import Terms
from tool.notify import bot_api
from tool.sources.registry import SOURCES

# A test holds these names to the ones that the source reads.
SETTINGS = {
    "TOOL_SEC_CONTACT": "Your e-mail address, which SEC asks of each caller",
    "TOOL_TIINGO_KEY": "The key for Tiingo's prices",
    "TOOL_FINNHUB_KEY": "The key for Finnhub's news, sectors and earnings",
    "TOOL_FRED_KEY": "The key for FRED's API",
    "TOOL_ETRADE_KEY": "Your app's consumer key",
    "TOOL_ETRADE_SECRET": "Its secret",
    "TOOL_SCHWAB_KEY": "Your app's key",
    "TOOL_SCHWAB_SECRET": "Its secret",
    "TOOL_SCHWAB_CALLBACK": "Its callback, if that is not `https://127.0.0.1:8182`",
    "TOOL_TELEGRAM_TOKEN": "Your bot's token",
    "TOOL_TELEGRAM_CHAT": "Your chat's number",
    "TOOL_AGENT_COMMAND": "The command that starts your agent",
    "TOOL_AGENT_TIMEOUT": "The agent's time limit in seconds, by default 3600",
    "TOOL_NETWORK_WAIT": "Seconds to wait for the network to come up, by default 10, or 120 unattended",
}
OF_EACH_SERVICE = {
    "URL": "The scheme and host to ask",
    "RATE": "Requests a second",
    "TIMEOUT": "Seconds to wait for data. A whole request may take twice that.",
    "PATIENCE": "Seconds for which 429s that name no time are waited out",
    "AGENT": "The whole User-Agent. For SEC, keep your e-mail address in it.",
}
ENVIRONMENT_ONLY = {
    "TOOL_CONFIG": "The config file, on Linux by default `~/.config/thesisbook/config.toml`",
    "TOOL_STATE": "The folder for the records of unattended runs, Telegram and Tiingo's allowance",
    "TOOL_NOW": "The clock, as `2026-03-15T18:00` or a date. Runs are then marked simulated.",
    "TOOL_DEBUG": "If set, a fault in `tool` itself shows its traceback.",
    "TOOL_ASK_LOG": "Set for the agent of `/ask`, whose `tool` then only reads",
}


def setting_page() -> str:
    settings = SETTINGS | {f"TOOL_<SERVICE>_{name}": text for name, text in OF_EACH_SERVICE.items()}
    rows = [[f"`{name}`", in_config_file(name), text] for name, text in settings.items()]
    rows += [[f"`{name}`", "", text] for name, text in ENVIRONMENT_ONLY.items()]
    parts = [
        "A setting comes from the environment, or else from your config file. It never comes from a book, so a book\n"
        "that someone sends you cannot redirect a request.",
        table(["Variable", "In the config file", "Is"], rows),
        "## Services",
        table(["`<SERVICE>`", "Rate", "Timeout", "Patience", "Allowance"], service_rows()),
    ]
    return page("Settings", parts)


def in_config_file(variable: str) -> str:
    _, section, key = variable.lower().split("_")
    return f"`{key}` under `[{section}]`"


def service_terms() -> list[tuple[str, Terms]]:
    """Each service's terms, with what tells them from another's of that name."""
    with TemporaryDirectory() as folder:
        sources = [
            (", with a key" if source.is_keyed else "", source.connect(Path(folder), offline=True).feed.terms)
            for source in SOURCES
        ]
    others = (etrade.SESSION.terms, schwab.SESSION.terms, bot_api._TERMS)
    return sources + [("", terms) for terms in others]


def service_rows() -> list[list[str]]:
    return sorted(
        [
            f"`{terms.key}`{note}",
            *(f"{number:g}" for number in (terms.per_second, terms.timeout, terms.patience)),
            ", ".join(f"{count:,} in {seconds // 3600} h" for count, seconds in terms.quotas),
        ]
        for note, terms in service_terms()
    )
