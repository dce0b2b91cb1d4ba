"""What a report says, as data. Markdown, the page and the phone's summary each render it.

A plain `str` is text wherever it came from, and every rendering escapes it. Sealed runs store these types by
their tags and fields, so neither may be renamed, and a new field needs a default.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from enum import StrEnum, auto
from typing import Annotated, Literal

from pydantic import Discriminator
from typing_extensions import TypeAliasType


@dataclass(frozen=True)
class Strong:
    text: "Text"
    tag: Literal["strong"] = "strong"


@dataclass(frozen=True)
class Emphasis:
    text: "Text"
    tag: Literal["emphasis"] = "emphasis"


@dataclass(frozen=True)
class Code:
    text: str
    tag: Literal["code"] = "code"


@dataclass(frozen=True)
class Cite:
    """A fact or a hypothesis, or `own` for a figure that is the writer's."""

    id: str
    tag: Literal["cite"] = "cite"


UNVERIFIED = "unverified"


@dataclass(frozen=True)
class Unverified:
    """The mark on a figure in prose that was not checked, or that failed."""

    why: str
    tag: Literal["unverified"] = "unverified"


@dataclass(frozen=True)
class Link:
    """To a web address, or to a file by its path from the run's folder."""

    text: "Text"
    target: str
    # The run whose report the target is. A page leads to that run's page instead.
    run: str = ""
    tag: Literal["link"] = "link"


@dataclass(frozen=True)
class Place:
    """Somewhere in a report. A section with no place of its own is `Place("section", its title)`."""

    kind: Literal["holding", "thesis", "section"]
    # A symbol, a thesis's id or a section's name.
    name: str


@dataclass(frozen=True)
class Ref:
    """A link within the report. It is plain text off the page, and where the report has no such place."""

    text: "Text"
    place: Place
    tag: Literal["ref"] = "ref"


@dataclass(frozen=True)
class Prose:
    """A line of someone's own Markdown, which keeps its emphasis, citations and web links."""

    source: str
    tag: Literal["prose"] = "prose"


@dataclass(frozen=True)
class NewLine:
    """In the Markdown's source only: a reader sees a space."""

    tag: Literal["new_line"] = "new_line"


_Marked = Annotated[
    Strong | Emphasis | Code | Cite | Unverified | Link | Ref | Prose | NewLine, Discriminator("tag")
]
Text = TypeAliasType("Text", "str | _Marked | Sequence[Text]")


@dataclass(frozen=True)
class Paragraph:
    text: Text
    tag: Literal["paragraph"] = "paragraph"


@dataclass(frozen=True)
class Item:
    text: Text
    details: Sequence["Block"] = ()


@dataclass(frozen=True)
class Items:
    items: Sequence[Item]
    # Without it they have bullets.
    first_number: int | None = None
    # They repeat the facts cited above them. On a screen the citations open those, so a page only prints them.
    are_evidence: bool = False
    tag: Literal["items"] = "items"


@dataclass(frozen=True)
class Column:
    title: Text
    has_figures: bool = False
    # A phone's page sets it in small print under the row.
    minor: bool = False


@dataclass(frozen=True)
class Table:
    columns: Sequence[Column]
    rows: Sequence[Sequence[Text]]
    tag: Literal["table"] = "table"


@dataclass(frozen=True)
class Quote:
    """Someone's own Markdown, of any length."""

    source: str
    tag: Literal["quote"] = "quote"


@dataclass(frozen=True)
class Verbatim:
    text: str
    language: str = ""
    tag: Literal["verbatim"] = "verbatim"


@dataclass(frozen=True)
class KeyFigure:
    label: Text
    figure: Text
    note: Text = ""


@dataclass(frozen=True)
class KeyFigures:
    """Two to four figures: large on the page, and elsewhere a line each, as `label: figure, note`."""

    figures: Sequence[KeyFigure]
    tag: Literal["key_figures"] = "key_figures"

    @property
    def lines(self) -> "Items":
        return Items(
            [
                Item([each.label, ": ", Strong(each.figure), [", ", each.note] if each.note else ""])
                for each in self.figures
            ]
        )


class Chart(StrEnum):
    VALUE = auto()
    SCORES = auto()
    ALLOCATION = auto()
    RELIABILITY = auto()
    COMPANY = auto()
    CARRIED_REASONS = auto()
    VERDICTS = auto()
    HYPOTHESES = auto()


@dataclass(frozen=True)
class Scoring:
    """What one review made of a symbol."""

    day: date
    action: str
    composite: Decimal
    scores: Mapping[str, Decimal]


@dataclass(frozen=True)
class Stretch:
    """A row of a timeline. With no last day it runs to the review's."""

    name: str
    text: str
    state: str
    first: date | None
    last: date | None
    style: Literal["open", "for", "against", "faint"]


@dataclass(frozen=True)
class Drawing:
    """A chart, on the page alone. Its data come from the run's inputs and the book's earlier runs."""

    chart: Chart
    # The symbol or the thesis that it is about.
    subject: str = ""
    # What those cannot tell: the scores of a preview, and hypotheses as they stood.
    scoring: Scoring | None = None
    stretches: Sequence[Stretch] = ()
    tag: Literal["drawing"] = "drawing"


@dataclass(frozen=True)
class PageOnly:
    """Blocks that the Markdown and the phone leave out."""

    blocks: Sequence["Block"]
    tag: Literal["page_only"] = "page_only"


@dataclass(frozen=True)
class Section:
    """Its depth among sections sets the size of its heading."""

    title: str
    blocks: Sequence["Block"]
    place: Place | None = None
    # The line under its title, which is all that shows while it is folded.
    summary: Text = ""
    folded: bool = False
    # It gives trades, or warns of them, so no summary cuts its lines short.
    is_about_orders: bool = False
    tag: Literal["section"] = "section"


Block = Annotated[
    Paragraph | Items | Table | Quote | Verbatim | KeyFigures | Drawing | PageOnly | Section,
    Discriminator("tag"),
]
LEFT_OPEN = Strong("Left open.")
PLAN_TITLE = "The plan"
WARNINGS_TITLE = "Before you trade"


@dataclass(frozen=True)
class Report:
    title: str
    # What the phone gets. A card or a triage is all first screen.
    first_screen: Sequence[Block]
    rest: Sequence[Block] = ()
    # Why an unattended run could not finalize it.
    left_open: str = ""

    @property
    def opening(self) -> list[Block]:
        """All between the title and the rule."""
        reason = [Paragraph([LEFT_OPEN, f" {self.left_open}"])] if self.left_open else []
        return [*reason, *self.first_screen]


def bullets(lines: Iterable[Text | Item], first_number: int | None = None) -> list[Block]:
    """No lines give no block."""
    items = [line if isinstance(line, Item) else Item(line) for line in lines]
    return [Items(items, first_number)] if items else []


def section_if_any(
    title: str, blocks: Sequence[Block], *, is_about_orders: bool = False
) -> Iterator[Section]:
    if blocks:
        yield Section(title, blocks, is_about_orders=is_about_orders)


def figures(*titles: str, minor: bool = False) -> list[Column]:
    return [Column(title, has_figures=True, minor=minor) for title in titles]


def holding_ref(symbol: str) -> Ref:
    return Ref(symbol, Place("holding", symbol))


def thesis_ref(id: str, title: str = "") -> Ref:
    return Ref(title or id, Place("thesis", id))
