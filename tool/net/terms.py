"""What a service asks of its clients, and the failure that every client raises. Loads no HTTP library."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import NamedTuple
from urllib.parse import urlencode

from tool import __version__
from tool.core import config

OWN_AGENT = f"thesisbook/{__version__}"
# The form that crawlers use: it names us, and poses as no browser.
COMPATIBLE_AGENT = f"Mozilla/5.0 (compatible; {OWN_AGENT})"
# Leaves the User-Agent to httpx.
LIBRARY_AGENT = ""


class Unavailable(Exception):
    """The data could not be had. The message says why, and never holds a URL or a key."""


class Refused(Unavailable):
    """The service answered, with a status other than 200 that trying again would not change."""

    def __init__(self, name: str, status: int, body: bytes = b"") -> None:
        super().__init__(f"{name} refused the request (HTTP {status})")
        self.status = status
        self.body = body


class Terms(NamedTuple):
    """`key` names its settings: `TOOL_<key>_URL`, `_RATE`, `_TIMEOUT` and `_AGENT`."""

    key: str
    name: str
    per_second: float
    agent: str = OWN_AGENT
    headers: Mapping[str, str] = MappingProxyType({})
    # Added to each request's query, and to no URL that is kept or shown.
    secret_query: Mapping[str, str] = MappingProxyType({})
    timeout: float = 10
    # How many 429s in a row with no Retry-After end the run's requests.
    patience: int = 3
    # Statuses that refuse the client, not one request, and what each means. The first ends the run's requests.
    fatal: Mapping[int, str] = MappingProxyType({})
    # Requests allowed in so many seconds, counted across runs.
    quotas: tuple[tuple[int, int], ...] = ()

    def user_agent(self) -> str:
        return config.header_setting(self.key, "AGENT") or self.agent

    def url(self, host: str, path: str, **query: object) -> str:
        return config.service_url(self.key, host) + path + (f"?{urlencode(query)}" if query else "")
