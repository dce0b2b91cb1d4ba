"""How this machine reaches a host: through which proxy, and trusting which certificates."""

import os
import re
import ssl
from urllib.request import getproxies, proxy_bypass

import httpx
import truststore

from tool.net.terms import Barred

PROXY_SETTINGS = "HTTPS_PROXY or ALL_PROXY"


def proxy_for(url: httpx.URL) -> httpx.Proxy | None:
    """By the environment or the system's settings. httpx's own reading fails on IPv6 entries in NO_PROXY."""
    proxies = getproxies()
    address = (proxies.get(url.scheme) or proxies.get("all") or "").strip()
    # urllib takes a star only as the whole of NO_PROXY.
    bypasses_all = "*" in map(str.strip, proxies.get("no", "").split(","))
    if not address or bypasses_all or proxy_bypass(url.netloc.decode()) or proxy_bypass(url.host):
        return None
    # GNOME writes socks://. Under either name httpx leaves the looking up of hosts to the proxy.
    address = re.sub(r"^socks(5h)?://", "socks5://", address if "://" in address else f"http://{address}")
    try:
        is_encrypted = httpx.URL(address).scheme == "https"
        return httpx.Proxy(address, ssl_context=certificates() if is_encrypted else None)
    except (ValueError, httpx.InvalidURL):
        raise Barred(
            "the proxy's address is not that of an HTTP or SOCKS5 proxy", f"correct {PROXY_SETTINGS}"
        ) from None


def certificates() -> ssl.SSLContext:
    """The system's, and those of SSL_CERT_FILE and SSL_CERT_DIR, which only Linux would read by itself."""
    context = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    if file := os.environ.get("SSL_CERT_FILE"):
        try:
            context.load_verify_locations(cafile=file)
        except OSError as error:
            fault = "a file with no certificate" if isinstance(error, ssl.SSLError) else "no readable file"
            raise Barred(
                f"SSL_CERT_FILE names {fault}", "point it at a PEM file, or unset it to use the system's"
            ) from None
    if folder := os.environ.get("SSL_CERT_DIR"):
        context.load_verify_locations(capath=folder)
    return context
