"""The hashes that freeze a run. They are part of the format: changing them would break every stored book."""

import hashlib
import re
from collections.abc import Mapping

MANIFEST = "run.yaml"
INPUTS = "inputs"
UNSEALED = frozenset(("verdicts.yaml", "decisions.json", "report.html"))
_SEAL_LINE = re.compile(rb"^seal: .*\n?", re.MULTILINE)


def file_hash(content: bytes) -> str:
    # Looking for one byte is many times quicker than for two.
    return hashlib.sha256(content.replace(b"\r\n", b"\n") if b"\r" in content else content).hexdigest()


def digest_of(hashes: Mapping[str, str]) -> str:
    """SHA-256 of the listing that `sha256sum` would print for these files, sorted by path."""
    listing = "".join(f"{hashes[path]}  {path}\n" for path in sorted(hashes))
    return hashlib.sha256(listing.encode(errors="surrogateescape")).hexdigest()


def seal_line(contents: Mapping[str, bytes]) -> str:
    """The last line of a final run's manifest."""
    return f"seal: {seal_of(contents)}\n"


def file_hashes(contents: Mapping[str, bytes]) -> dict[str, str]:
    return {path: file_hash(content) for path, content in contents.items()}


def seal_of(contents: Mapping[str, bytes], hashes: Mapping[str, str] | None = None) -> str:
    """`contents` is by path within the run. The manifest counts without the line that holds the seal.

    A caller that has their `file_hashes` may pass them.
    """
    sealed = dict(hashes or file_hashes(contents))
    if MANIFEST in contents:
        sealed[MANIFEST] = file_hash(_SEAL_LINE.sub(b"", contents[MANIFEST]))
    return digest_of(sealed)


def fingerprint(content: bytes) -> str:
    """Of a price file, to tell whether it is still as gather left it."""
    return file_hash(content)[:16]
