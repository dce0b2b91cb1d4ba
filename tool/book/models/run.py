"""The YAML files of a run."""

from typing import Annotated, Literal

from pydantic import Field

from tool.book.models.fields import Day, Flag, Model, Score, Symbol, Whole
from tool.book.models.policy import Format
from tool.book.models.security import Batch, Role


class Manifest(Model):
    """`run.yaml`."""

    format: Format
    status: Literal["open", "final", "abandoned"]
    kind: Literal["weekly", "daily", "card"]
    date: Day
    gathered: str
    backdated: Flag = False
    simulated: Flag = False
    sample: Flag = False
    offline: Flag = False
    # What its sentences mean is checked, and not only their figures. Release 0.1.0 does not write this.
    strict_prose: Flag = False
    batches: dict[str, Batch] = {}
    hashes: dict[str, str] = {}
    closed: str | None = None
    seal: str | None = None


class Change(Model):
    """Why a symbol needs fresh scores."""

    kind: Literal["new", "age", "earnings", "filing", "news", "move", "hypothesis", "trigger", "standard"]
    text: str


class Span(Model):
    """From the day a thesis was written to the far end of its horizon."""

    created: Day
    ends: Day


class Watched(Model):
    name: str = ""
    sector: str = ""
    # What the profile calls its sector, where that is only a part of one.
    industry: str | None = None
    role: Role = "stock"
    # Neither its profile nor a price source says what it is. No run stores this.
    is_untyped: Annotated[Flag, Field(exclude=True)] = False
    held: Flag = False
    theses: list[str] = []
    # The latest final review that scored it afresh, and what has happened since.
    scored_in: str | None = None
    changes: list[Change] = []

    @property
    def needs_scores(self) -> bool:
        return self.role == "stock"


class Notice(Model):
    """Something that a reader of the run's figures has to know."""

    subject: str
    text: str
    # The causes and remedies of doubts that `text` gives. Release 0.1.0 does not write this.
    tells: list[str] | None = None

    @property
    def shown(self) -> dict[str, object]:
        return self.model_dump(exclude={"tells"})


class Gap(Notice):
    """Something that could not be fetched. `text` is the cause."""

    symbols: list[str] = []
    remedy: str = ""


class Watchlist(Model):
    """`inputs/watchlist.yaml`: what the run covers."""

    symbols: dict[Symbol, Watched] = {}
    theses: dict[str, str] = {}
    horizons: dict[str, Span] = {}
    notices: list[Notice] = []
    # Kinds of data that could not be had, and why.
    gaps: list[Gap] = []


class Waived(Model):
    path: str
    line: Whole
    rule: str
    message: str
    reason: str


class Oversight(Model):
    """`oversight.yaml`: diffs of the changes that the investor has not approved, by path, and what was waived."""

    unapproved: dict[str, str] = {}
    waivers: list[Waived] = []


class Answer(Model):
    score: Score | None = None
    why: str = ""

    @property
    def is_blank(self) -> bool:
        return self.score is None and not self.why.strip()


class ScoreSheet(Model):
    """`scores/<SYMBOL>.yaml`."""

    scorer: str = ""
    carried_from: str | None = None
    scores: dict[str, Answer] = {}

    @property
    def is_blank(self) -> bool:
        return not (self.carried_from or self.has_answers)

    @property
    def has_answers(self) -> bool:
        return not all(answer.is_blank for answer in self.scores.values())
