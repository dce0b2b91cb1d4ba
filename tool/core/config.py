"""Settings and keys. They come from the environment or the user's own config file, never from a book."""

import os
from functools import lru_cache
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from tool.core.errors import WrongCall


def config_path() -> Path:
    from platformdirs import user_config_path

    return Path(os.environ.get("TOOL_CONFIG") or user_config_path("thesisbook") / "config.toml")


def state_folder() -> Path:
    """For what belongs to the user and not to one book, such as the count of a key's requests."""
    from platformdirs import user_state_path

    folder = Path(os.environ.get("TOOL_STATE") or user_state_path("thesisbook"))
    folder.mkdir(parents=True, exist_ok=True)
    return folder


@lru_cache(maxsize=1)
def _tables(path: Path, _changed: int) -> dict[str, Any]:
    import tomllib

    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except ValueError as error:
        raise WrongCall("bad_setting", f"{path} is not valid TOML: {error}.") from None


def setting(service: str, name: str) -> str:
    """`TOOL_SEC_CONTACT`, or else `contact` under `[sec]` in the config file. Empty if neither is set."""
    value = os.environ.get(f"TOOL_{service}_{name}")
    if not value and (path := config_path()).is_file():
        table = _tables(path, path.stat().st_mtime_ns).get(service.lower())
        value = table.get(name.lower()) if isinstance(table, dict) else None
    return "" if value is None else str(value).strip()


def header_setting(service: str, name: str) -> str:
    """One that travels in a header. The error does not repeat it, since it may be a key."""
    value = setting(service, name)
    if not (value.isascii() and value.isprintable()):
        raise WrongCall("bad_setting", f"TOOL_{service}_{name} must be one line of plain ASCII.")
    return value


def service_url(service: str, default: str) -> str:
    url = setting(service, "URL") or default
    if not url.startswith(("http://", "https://")):
        raise WrongCall("bad_setting", f"TOOL_{service}_URL must start with http:// or https://.")
    return url.rstrip("/")


def service_number(service: str, name: str, default: float, *, least: float = 0.001) -> float:
    try:
        number = float(setting(service, name) or default)
    except ValueError:
        number = -1
    if not least <= number <= 100_000:
        allowed = "above zero" if least else "of seconds, or 0"
        raise WrongCall("bad_setting", f"TOOL_{service}_{name} must be a number {allowed}.")
    return number


def public_url(url: str) -> str:
    """The URL without a user name or password, fit to be committed."""
    parts = urlsplit(url)
    return parts._replace(netloc=parts.netloc.rpartition("@")[2]).geturl()
