"""Settings for the property tests. `FUZZ_EXAMPLES=50000 pytest -k fuzz` is a long, random run."""

import os
import re
import tempfile
import time
from pathlib import Path

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.configuration import set_hypothesis_home_dir

# Its caches would otherwise land in the project, which is also the example book.
set_hypothesis_home_dir(Path(tempfile.gettempdir()) / "thesisbook-hypothesis")
_ASKED = int(os.environ.get("FUZZ_EXAMPLES", 0))


def examples(usual):
    return settings(
        max_examples=_ASKED or usual,
        derandomize=not _ASKED,
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )


def jumbles(pieces, most=12):
    """Pieces of a grammar in any order, which get far deeper into a parser than random letters do."""
    piece = st.sampled_from(pieces)
    return st.lists(st.one_of(piece, piece, piece, st.text(max_size=2)), max_size=most).map("".join)


ODD = [
    *(
        "",
        "0",
        "-0",
        "-1",
        "0.00000000001",
        "9" * 15,
        "9" * 40,
        "1e9",
        "NaN",
        "#N/A",
        "(5)",
        "1,5",
        "--",
        "²",
    ),
    *(
        "0:1",
        "1:0",
        "0001-01-01",
        "9999-12-31",
        "12/31/9999",
        "01/01/0001",
        "02/30/2026",
        "00010101",
        "99991231",
    ),
    *(
        "ACME",
        "NEWCO",
        "../x",
        "037833100",
        '"',
        ",",
        ";",
        "\n",
        "\r",
        "\0",
        "<",
        "</",
        "&#0;",
        "&#99999999999;",
    ),
]
_VALUE = re.compile(r'[^,<>"\n]+')
_WITH_DIGITS = re.compile(r"-?\$?\d[\d./-]*")


@st.composite
def damaged(draw, text):
    for _ in range(draw(st.integers(1, 3))):
        pattern = draw(st.sampled_from([_WITH_DIGITS, _WITH_DIGITS, _VALUE, re.compile(r".+\n?")]))
        start, end = draw(st.sampled_from([found.span() for found in pattern.finditer(text)] or [(0, 0)]))
        others = st.sampled_from(pattern.findall(text) or [""])
        text = text[:start] + draw(st.sampled_from(ODD) | others | st.text(max_size=3)) + text[end:]
    return text


def assert_linear(read, text_of, size=20_000):
    """Four times the text may take eight times as long, where quadratic work takes sixteen. Quick is enough."""

    def seconds(length):
        text, started = text_of(length), time.process_time()
        read(text)
        return time.process_time() - started

    seconds(100)
    assert (long := seconds(size)) < 0.3 or min(long, seconds(size)) < 8 * seconds(size // 4)
