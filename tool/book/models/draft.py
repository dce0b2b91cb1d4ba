"""`draft.yaml`: a batch of the scorer's work in one file, which `review next` files."""

from tool.book.models.fields import Model, Symbol
from tool.book.models.run import Answer


class Draft(Model):
    scorer: str = ""
    # By symbol, then by dimension.
    scores: dict[Symbol, dict[str, Answer]] = {}
    # By thesis or symbol.
    observations: dict[str, str] = {}
    summary: str = ""
