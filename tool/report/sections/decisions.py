"""Every held or watched symbol: one table of them all, then a folded place for each."""

from collections.abc import Iterator
from decimal import Decimal

from tool.book import words
from tool.book.models.decision import Decision
from tool.book.models.run import ScoreSheet
from tool.core.figures import percent, plain, quantity
from tool.report.context import HOLDING_FACTS, Context, by_size
from tool.report.gains import doubt_of, gains_of, weight_words
from tool.report.markdown import sentence, shown
from tool.report.model import (
    Block,
    Chart,
    Column,
    Drawing,
    Item,
    KeyFigure,
    KeyFigures,
    NewLine,
    Paragraph,
    Place,
    Section,
    Strong,
    Table,
    Text,
    bullets,
    figures,
    holding_ref,
    section_if_any,
    thesis_ref,
)
from tool.report.parts import report_link
from tool.report.reasons import reason, scoring_of
from tool.report.sections.plan import notes_on
from tool.scoring import wording
from tool.scoring.review import Review
from tool.trades.wording import dollars, trade_words

_COLUMNS = [
    Column("Symbol"),
    Column("Action"),
    *figures("Score", "Weight"),
    *figures("Value", "Gain on cost", "Made", "1 month", "3 months", minor=True),
]
_UNSCORED_ROLES = {"core": "fund", "cash": "cash"}


def blocks(context: Context) -> Iterator[Block]:
    decisions = {each.symbol: each for each in context.decisions}
    # What is only watched has no size, so it comes best first.
    watched = {each.symbol: at for at, each in enumerate(context.decisions, 1) if not each.held}
    symbols = sorted(by_size(context.review), key=lambda symbol: watched.get(symbol, 0))
    holdings = [_Holding(context, symbol, decisions.get(symbol)) for symbol in symbols]
    trades = bullets(
        [
            f"{each.date}, {each.account}: {each.side} {quantity(each.shares)} ",
            holding_ref(each.symbol),
            f", {each.note}.",
        ]
        for each in context.tax.unexplained
    )
    found: list[Block] = [Paragraph("Nothing is held or watched.")]
    if rows := [*(each.row for each in holdings), *_cash(context)]:
        table: list[Block] = [Table(_COLUMNS, rows), Paragraph(_on_returns(context))]
        found = [Section("Side by side", table, summary="Every holding in one table.", folded=True)]
    if any(each.composite is not None for each in context.decisions):
        found.insert(0, Paragraph(f"{words.COMPOSITE_EXPLAINED} The reasons are the scorer's words."))
    urgency = {each.symbol: at for at, each in enumerate(context.unrefused) if wording.asks_for_trade(each)}
    traded = {each.symbol for each in context.trades}
    holdings.sort(key=lambda each: (urgency.get(each.symbol, len(decisions)), each.symbol not in traded))
    found += [each.place() for each in holdings]
    found += section_if_any("Trades since the last review", trades)
    yield Section("Holdings", found)


def _cash(context: Context) -> Iterator[list[Text]]:
    if cash := context.facts.get("portfolio/cash"):
        total, share = context.best("portfolio/value"), ""
        if cash.value is not None and total and total.value and total.value > 0:
            caution = context.caution(cash.id, "portfolio/value")
            share = percent(cash.value / total.value, fixed=True) + caution
        yield ["Cash", "", "", share, shown(cash), "", "", "", ""]


def _on_returns(context: Context) -> str:
    fund = context.review.policy.benchmark
    month, quarter = (context.facts.get(f"{fund}/return_{span}") for span in ("1m", "3m"))
    compared = ", has too few prices to compare with"
    if month and month.value is not None:
        compared = f": {shown(month)} over 1 month, {shown(quarter) or 'missing'} over 3 months"
    return (
        "What a holding made counts its sales and income. "
        f"Returns are of the price, without dividends. The benchmark, {fund}{compared}."
    )


class _Holding:
    def __init__(self, context: Context, symbol: str, decision: Decision | None) -> None:
        self.symbol, self._context, self._decision = symbol, context, decision
        self._watched = context.review.watchlist.symbols[symbol]
        self._refusal = context.refusals.get(symbol)
        self._trades = [each for each in context.trades if each.symbol == symbol]
        self._gains = gains_of(context, symbol)
        self._score = wording.composite_text(decision.composite) if decision else ""

    def _shown(self, name: str) -> str:
        return shown(self._context.best(f"{self.symbol}/{name}"))

    @property
    def _action(self) -> str:
        decision = self._decision
        if decision is None:
            return _UNSCORED_ROLES[self._watched.role]
        action = words.action(decision.action, decision.held)
        if self._refusal:
            return f"{action}, refused"
        is_doubted = wording.asks_for_trade(decision) and self._context.is_in_doubt(self.symbol)
        return f"{action}, in doubt" if is_doubted else action

    @property
    def row(self) -> list[Text]:
        weight, *rest = map(self._shown, HOLDING_FACTS)
        return [holding_ref(self.symbol), self._action, self._score, weight or "not held", *rest]

    def place(self) -> Section:
        symbol, decision = self.symbol, self._decision
        scoring = scoring_of(self._context.review.manifest.date, decision) if decision else None
        found = [
            *self._about(),
            *self._figures(),
            *bullets(
                Item([Strong("Planned"), f" in {trade_words(each)}. Why: {each.why}."], notes_on(each))
                for each in self._trades
            ),
            *self._refused(),
            Drawing(Chart.VERDICTS, symbol),
            *self._reasons(),
            Drawing(Chart.SCORES, symbol, scoring),
            *([Drawing(Chart.COMPANY, symbol)] if self._watched.needs_scores else []),
        ]
        return Section(
            f"{symbol}: {self._action}", found, Place("holding", symbol), self._summary, folded=True
        )

    @property
    def _summary(self) -> str:
        decision = self._decision
        parts = [weight_words(self._context, self.symbol), self._gains.made_words if self._gains else ""]
        if decision and self._score:
            parts.append(f"score {self._score}" + (" (carried)" if decision.carried_from else ""))
        if decision and decision.held_back:
            parts.append(f'"{words.action(decision.held_back, decision.held)}" held back')
        amounts: dict[str, Decimal] = {}
        for trade in self._trades:
            amounts[trade.side] = amounts.get(trade.side, Decimal(0)) + abs(trade.amount)
        planned = " and ".join(f"{side}s about {dollars(amount)}" for side, amount in amounts.items())
        return sentence(", ".join(filter(None, parts))) + (f" The plan {planned}." if planned else "")

    def _about(self) -> Iterator[Block]:
        watched, titles = self._watched, self._context.review.watchlist.theses
        line: list[Text] = []
        if named := ", ".join(filter(None, (watched.name, watched.sector))):
            line.append(f"{named.removesuffix('.')}. ")
        for slug in watched.theses:
            line += ["Thesis: ", thesis_ref(slug, titles.get(slug, "")), ". "]
        if line:
            yield Paragraph(line)

    def _figures(self) -> Iterator[Block]:
        facts, symbol = self._context.facts, self.symbol
        found = [KeyFigure("Close", self._shown("close") or "missing")]
        if shares := facts.get(f"{symbol}/shares"):
            count = shown(shares) if shares.value is not None else "an unknown number of shares"
            close = facts.get(f"{symbol}/close")
            price = f" at {shown(close)}" if close and close.value is not None else ", with no price"
            found = [KeyFigure("Value", self._shown("value") or "missing", count + price)]
        yield KeyFigures([*found, *(self._gains.figures if self._gains else [])])
        yield from doubt_of(*(facts.get(f"{symbol}/{name}") for name in ("close", "value", "made", "ahead")))

    def _refused(self) -> Iterator[Block]:
        if refusal := self._refusal:
            call = words.action(refusal.action, self._watched.held)
            yield Paragraph(
                f"You refused the call to {call} on {refusal.date}, and nothing material has changed. "
                f"Why: {refusal.why}"
            )

    def _reasons(self) -> Iterator[Block]:
        review, decision = self._context.review, self._decision
        sheet = review.sheets.get(self.symbol)
        if decision is None or sheet is None or sheet.is_blank:
            return
        yield Paragraph(_scored_by(review, sheet))
        if sheet.carried_from:
            yield Drawing(Chart.CARRIED_REASONS, self.symbol)
        else:
            yield from self._answers(sheet)
        if sums := list(_how_it_adds_up(review, decision, sheet)):
            yield Paragraph([[NewLine() if at else "", each] for at, each in enumerate(sums)])

    def _answers(self, sheet: ScoreSheet) -> list[Block]:
        answers = {name: sheet.scores.get(name) for name in self._context.review.rubric.dimensions}
        return bullets(
            reason(
                name,
                each.score if each else None,
                each.why if each else "",
                self._context.marker,
                self.symbol,
            )
            for name, each in answers.items()
        )


def _scored_by(review: Review, sheet: ScoreSheet) -> Text:
    line: list[Text] = [Strong("Reasons."), f" Scored by {sheet.scorer or 'an unnamed scorer'}"]
    if origin := sheet.carried_from:
        age = wording.age_text(origin, review.manifest.date)
        line += [" on ", report_link(origin[:10], origin), f", {age}, and carried"]
    return [*line, "."]


def _how_it_adds_up(review: Review, decision: Decision, sheet: ScoreSheet) -> Iterator[str]:
    if decision.composite is not None and not sheet.carried_from:
        yield f"{words.COMPOSITE.capitalize()}: {_arithmetic(review, decision)}."
    # The carrying and the flips have sentences of their own.
    if note := wording.decision_note(decision.model_copy(update={"carried_from": None, "flips": []})):
        yield sentence(note)
    if decision.raised_by and not decision.unraised:
        yield f"{wording.rise_text(decision)}."
    if flips := wording.visible_flips(decision):
        yield f"One point would flip it: {'; '.join(flips)}."


def _arithmetic(review: Review, decision: Decision) -> str:
    weights = {name: review.rubric.dimensions[name].weight for name in decision.scores}
    terms = " + ".join(f"{plain(weights[name])} x {plain(score)}" for name, score in decision.scores.items())
    text = f"({terms}) / {sum(weights.values()):.4g} / 10 = {wording.composite_text(decision.composite)}"
    return (
        text if decision.weight_scored == 1 else f"{text}, on {percent(decision.weight_scored)} of the weight"
    )
