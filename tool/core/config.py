"""Settings of a service. They come from the environment, never from a book."""

import os
from urllib.parse import urlsplit

from tool.core.errors import WrongCall


def service_url(service: str, default: str) -> str:
    name = f"TOOL_{service}_URL"
    url = os.environ.get(name) or default
    if not url.startswith(("http://", "https://")):
        raise WrongCall("bad_setting", f"{name} must start with http:// or https://.")
    return url.rstrip("/")


def service_number(service: str, setting: str, default: float) -> float:
    name = f"TOOL_{service}_{setting}"
    try:
        number = float(os.environ.get(name) or default)
    except ValueError:
        number = 0
    if not 0.001 <= number <= 100_000:
        raise WrongCall("bad_setting", f"{name} must be a number above zero.")
    return number


def public_url(url: str) -> str:
    """The URL without a user name or password, fit to be committed."""
    parts = urlsplit(url)
    return parts._replace(netloc=parts.netloc.rpartition("@")[2]).geturl()
