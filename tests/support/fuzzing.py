"""Settings for the property tests. `FUZZ_EXAMPLES=50000 pytest -k fuzz` is a long, random run."""

import os
import tempfile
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
