"""`draft.yaml`: a batch of the scorer's work in one file, which `review next` files."""

from typing import Annotated

from tool.book.models.fields import EACH_SYMBOL_ONCE, Model, Symbol
from tool.book.models.run import Answer


class Draft(Model):
    scorer: str = ""
    # By symbol, then by dimension.
    scores: Annotated[dict[Symbol, dict[str, Answer]], EACH_SYMBOL_ONCE] = {}
    # By thesis or symbol.
    observations: dict[str, str] = {}
    summary: str = ""
