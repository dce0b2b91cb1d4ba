"""What a service asks of its clients, and the failure that every client raises. Loads no HTTP library."""

from collections.abc import Callable, Mapping
from types import MappingProxyType
from typing import NamedTuple
from urllib.parse import urlencode

from tool import __version__
from tool.core import config
from tool.core.doubts import Doubt

OWN_AGENT = f"thesisbook/{__version__}"
# The form that crawlers use: it names us, and poses as no browser.
COMPATIBLE_AGENT = f"Mozilla/5.0 (compatible; {OWN_AGENT})"
# Leaves the User-Agent to httpx.
LIBRARY_AGENT = ""
TRY_LATER = "try again later"
# For a reply of the wrong kind, which is a login page or a changed format.
NOT_THE_SERVICE = "check whether the network wants a login, and if it lasts upgrade Thesisbook"


class Unavailable(Exception):
    """The data could not be had. The message is the cause. Neither it nor the remedy holds a URL or a key."""

    def __init__(self, cause: str, remedy: str = "") -> None:
        super().__init__(cause)
        self.remedy = remedy

    @classmethod
    def of(cls, doubt: Doubt) -> "Unavailable":
        return cls(doubt.cause, doubt.remedy)

    @property
    def doubt(self) -> Doubt:
        return Doubt(str(self), self.remedy)

    def costing(self, loss: str) -> Doubt:
        return Doubt(f"{loss}: {self}", self.remedy)


class Offline(Unavailable):
    """It is not in the cache, and nothing may be asked."""


class Refused(Unavailable):
    """The service answered, with a status other than 200 that trying again would not change."""

    def __init__(self, name: str, status: int, body: bytes = b"", remedy: str = "") -> None:
        super().__init__(f"{name} refused the request (HTTP {status})", remedy)
        self.status = status
        self.body = body


class Barred(Unavailable):
    """No request to this service can succeed for now, so the run makes no more."""


class Terms(NamedTuple):
    """`key` names its settings: `TOOL_<key>_URL`, `_RATE`, `_TIMEOUT`, `_PATIENCE` and `_AGENT`."""

    key: str
    name: str
    per_second: float
    agent: str = OWN_AGENT
    headers: Mapping[str, str] = MappingProxyType({})
    # Added to each request's query, and to no URL that is kept or shown.
    secret_query: Mapping[str, str] = MappingProxyType({})
    timeout: float = 10
    # For how many seconds 429s with no Retry-After are waited out. Most limits are counted by the minute.
    patience: float = 60
    # It turns a client away by never answering, so a second try would only be a second wait.
    refuses_by_silence: bool = False
    # Statuses that refuse the client, not one request, and what each means. The first ends the run's requests.
    fatal: Mapping[int, str] = MappingProxyType({})
    # Of a status and a body, the failure that the service's own words describe, if any.
    explain: Callable[[int, bytes], Unavailable | None] | None = None
    # What to do when it turns the client away, if there is a better answer than another User-Agent.
    remedy: str = ""
    # Requests allowed in so many seconds, counted across runs.
    quotas: tuple[tuple[int, int], ...] = ()
    # More requests than this in any one second get the machine blocked. Zero if there is no such limit.
    blocks_above: int = 0

    def user_agent(self) -> str:
        return config.header_setting(self.key, "AGENT") or self.agent

    def remedy_for_refusal(self) -> str:
        return self.remedy or f"{TRY_LATER}, and if it lasts set TOOL_{self.key}_AGENT to another User-Agent"

    def url(self, host: str, path: str, **query: object) -> str:
        return config.service_url(self.key, host) + path + (f"?{urlencode(query)}" if query else "")
