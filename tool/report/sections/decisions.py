"""Each decision and its reasons."""

from collections.abc import Iterator

from tool.book import runs
from tool.book.models.decision import Decision
from tool.book.models.run import ScoreSheet
from tool.core.figures import percent, plain, quantity
from tool.report import parts
from tool.report.context import Context
from tool.report.markdown import sentence, shown
from tool.report.model import (
    Block,
    Chart,
    Column,
    Drawing,
    Item,
    Link,
    NewLine,
    Paragraph,
    Place,
    Prose,
    Section,
    Strong,
    Table,
    Text,
    bullets,
    figures,
    section_if_any,
)
from tool.scoring import wording
from tool.scoring.review import Review

_COLUMNS = [Column("Symbol"), Column("Action"), *figures("Composite", "Weight"), Column("Note")]
_ON_REASONS = (
    "Under each reason are the facts that it cites, as gathered. "
    "The reasons themselves are the scorer's words."
)


def blocks(context: Context) -> Iterator[Block]:
    review = context.review
    trades = bullets(
        f"{each.date}, {each.account}: {each.side} {quantity(each.shares)} {each.symbol}, {each.note}."
        for each in context.tax.unexplained
    )
    reasons = [
        _reasons(context, each, sheet)
        for each in context.unrefused
        if (sheet := review.sheets.get(each.symbol)) and not sheet.is_blank
    ]
    found = [
        *_table(context),
        *section_if_any("Trades since the last review", trades),
    ]
    if reasons:
        found.append(Section("Reasons", [Paragraph(_ON_REASONS), *reasons]))
    yield Section("Decisions", found)


def _table(context: Context) -> list[Block]:
    if not context.decisions:
        return [Paragraph("Nothing on the watchlist needs scores.")]
    rows = [
        [
            each.symbol,
            wording.action_word(each.action, each.held),
            wording.composite_text(each.composite),
            shown(context.best(f"{each.symbol}/weight")) or "not held",
            wording.decision_note(each),
        ]
        for each in context.unrefused
    ]
    refused = (
        f"{symbol}: you refused {each.action} on {each.date}, and nothing material has changed. {each.why}"
        for symbol, each in context.refusals.items()
    )
    return [Table(_COLUMNS, rows), *bullets(refused)]


def _reasons(context: Context, decision: Decision, sheet: ScoreSheet) -> Section:
    review = context.review
    line: list[Text] = [f"Scored by {sheet.scorer or 'an unnamed scorer'}"]
    if origin := sheet.carried_from:
        age = wording.age_text(origin, review.manifest.date)
        line += [" in ", Link(origin, f"../{origin}/{runs.REPORT}"), f", {age}, and carried"]
    line.append("." if decision.composite is None else f". Composite: {_arithmetic(review, decision)}.")
    if decision.held_back or decision.unraised:
        line += [NewLine(), sentence(wording.decision_note(decision))]
    if decision.raised_by and not decision.unraised:
        line += [NewLine(), f"{wording.rise_text(decision)}."]
    if flips := wording.visible_flips(decision):
        line += [NewLine(), f"One point would flip it: {'; '.join(flips)}."]
    scores = (
        []
        if origin
        else bullets(_score(context, decision.symbol, sheet, name) for name in review.rubric.dimensions)
    )
    title = f"{decision.symbol}: {wording.action_word(decision.action, decision.held)}"
    found = [Drawing(Chart.SCORES, decision.symbol), Paragraph(line), *scores]
    return Section(title, found, Place("holding", decision.symbol), folded=True)


def _score(context: Context, symbol: str, sheet: ScoreSheet, name: str) -> Item:
    answer = sheet.scores.get(name)
    score = plain(answer.score) if answer and answer.score is not None else "no score"
    why = answer.why if answer else ""
    reason: Text = [" ", Prose(context.marker.marked(why, symbol))] if why else ""
    return Item([Strong(f"{name}: {score}."), reason], parts.evidence(context.review, why))


def _arithmetic(review: Review, decision: Decision) -> str:
    weights = {name: review.rubric.dimensions[name].weight for name in decision.scores}
    terms = " + ".join(f"{plain(weights[name])} x {plain(score)}" for name, score in decision.scores.items())
    text = f"({terms}) / {sum(weights.values()):.4g} / 10 = {wording.composite_text(decision.composite)}"
    return (
        text if decision.weight_scored == 1 else f"{text}, on {percent(decision.weight_scored)} of the weight"
    )
