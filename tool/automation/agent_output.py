"""What an agent printed, made fit to be kept or sent."""

import os
import re
from typing import IO

from tool.core import config
from tool.core.brokers import ONLINE
from tool.core.text import outside_text
from tool.sources.registry import SOURCES

_SERVICES_WITH_KEYS = (
    "TELEGRAM",
    *map(str.upper, ONLINE),
    *(each.needs[0] for each in SOURCES if each.needs),
)
# Anything shorter is a placeholder, and hiding it would garble ordinary words and figures.
_SHORTEST_KEY = 8
_KEY_LIKE = re.compile(r"[\w:+=-]{24,}")
_MOST_QUOTED, _MOST_SEARCHED = 300, 20_000
_UNTRUSTED = re.compile(rb"workspace\s+has\s+not\s+been\s+trusted")
_TRUST_IT = (
    "Claude Code ignored the book's permissions, because this workspace has not been trusted. "
    "Run `claude` in the book's folder once, and accept its trust dialog."
)


def without_keys(text: str) -> str:
    """An agent can read the config file, and might quote it. A broker's secret is too short to tell by sight."""
    keys = {
        # The bot's number, before the colon, is public.
        config.setting(service, name).rpartition(":")[2]
        for service in _SERVICES_WITH_KEYS
        for name in ("KEY", "SECRET", "TOKEN")
    }
    for key in sorted(keys, key=len, reverse=True):
        text = text.replace(key, "…") if len(key) >= _SHORTEST_KEY else text
    return text


def remark_in(output: IO[bytes]) -> str:
    """Its last words as a sentence, with a remedy if one is known."""
    said = _last_lines(output)
    sentences = [f'It said: "{said}".'] if said else []
    # Claude Code says this as it starts, and then carries on.
    output.seek(0)
    if _UNTRUSTED.search(output.read(_MOST_SEARCHED)):
        sentences.append(_TRUST_IT)
    return " ".join(sentences)


def _last_lines(file: IO[bytes]) -> str:
    """They go into the book and to the phone, so whatever may be a key is left out."""
    file.seek(max(0, os.fstat(file.fileno()).st_size - 4000))
    text = _KEY_LIKE.sub("…", without_keys(file.read(4000).decode(errors="replace")))
    lines = text.strip().split("\n")[-4:]
    while lines[1:] and len(" ".join(lines)) > _MOST_QUOTED:
        del lines[0]
    return outside_text(" ".join(lines), _MOST_QUOTED)
