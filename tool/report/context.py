"""What the sections of a weekly report draw on: the run, and from the book the refusals and ended hypotheses."""

from dataclasses import dataclass
from functools import cached_property

from tool.book.models.decision import Decision
from tool.book.models.thesis import Hypothesis
from tool.book.models.trade_plan import AIM_OF_ACTION, PlannedTrade, TradePlan, Unmet
from tool.book.reader import Book
from tool.core import clock
from tool.core.doubts import Doubt
from tool.facts.model import Fact, Facts, best_known, by_subject, value_of
from tool.portfolio.prices import Prices
from tool.portfolio.tax.sale_preview import tax_of
from tool.portfolio.watchlist import hypotheses_as_of
from tool.report.marks import Marker
from tool.report.model import Place, Ref, Text
from tool.report.run_inputs import TaxInputs
from tool.report.topics import Topics
from tool.scoring import wording
from tool.scoring.review import Review
from tool.scoring.verdict_notes import Refusal, standing_refusals

# The columns of the table of holdings.
HOLDING_FACTS = ("weight", "value", "gain_pct", "made", "return_1m", "return_3m")
# Their doubt is the harvest's warnings, which stand beside it.
_HARVEST_FACTS = ("tax/harvestable_loss", "tax/harvest_saving")
DOUBTS_TITLE = "Missing or stale"
IN_DOUBT: Text = ["in doubt (see ", Ref(DOUBTS_TITLE, Place("section", DOUBTS_TITLE)), ")"]


@dataclass
class Context:
    book: Book
    review: Review
    # Or why there is none.
    plan: TradePlan | str

    @property
    def trades(self) -> list[PlannedTrade]:
        return [] if isinstance(self.plan, str) else self.plan.trades

    @property
    def carried_out(self) -> list[str]:
        return [] if isinstance(self.plan, str) else self.plan.carried_out

    @property
    def unmet(self) -> list[Unmet]:
        """A call that the investor has refused is decided already."""
        every = [] if isinstance(self.plan, str) else self.plan.unmet
        return [
            each for each in every if not (each.aim in AIM_OF_ACTION.values() and each.name in self.refusals)
        ]

    @property
    def facts(self) -> Facts:
        return self.review.facts

    def best(self, id: str) -> Fact | None:
        return best_known(self.facts.get, id)

    def caution(self, *ids: str) -> str:
        """What follows a figure that rests on these facts."""
        return next((fact.caution for id in ids if (fact := self.best(id)) and fact.doubt), "")

    def is_in_doubt(self, symbol: str) -> bool:
        """Whether its price or its count of shares is. The scores may rest on either, so no trade is asked for."""
        facts = (self.facts.get(f"{symbol}/{name}") for name in ("close", "value"))
        return any(fact and fact.doubt for fact in facts)

    def about(self, subject: str) -> Topics:
        return Topics(self._by_subject.get(subject, []))

    @cached_property
    def _by_subject(self) -> dict[str, list[Fact]]:
        return by_subject(self.facts)

    @cached_property
    def marker(self) -> Marker:
        return Marker(self.review.citable)

    @cached_property
    def prices(self) -> Prices:
        return Prices(self.book, self.review.manifest.date)

    @cached_property
    def tax(self) -> TaxInputs:
        return TaxInputs.model_validate(self.review.tax)

    @property
    def tax_of_a_sale(self) -> str:
        return tax_of(self.tax.totals.last_trading_day.year, self.review.manifest.date)

    @cached_property
    def doubts(self) -> dict[Doubt, list[str]]:
        """Those of the figures that the report prints, each with its subjects. The calendar explains estimates."""
        facts, symbols = self.facts, self.review.watchlist.symbols
        printed = {
            id for id, fact in facts.items() if fact.subject not in symbols and id not in _HARVEST_FACTS
        }
        printed |= {id for each in self.decisions for id in each.cites}
        printed |= {f"{symbol}/{name}" for symbol in symbols for name in ("close", *HOLDING_FACTS)}
        doubts = {id: fact.doubt for id, fact in facts.items() if fact.doubt and not fact.estimated}
        shown = {doubt for id, doubt in doubts.items() if id in printed}
        found: dict[Doubt, dict[str, None]] = {}
        for id, doubt in doubts.items():
            # It is named for where it arises, not for the weights and totals that inherit it.
            if doubt in shown and all(doubts.get(each) != doubt for each in facts[id].inputs):
                found.setdefault(doubt, {})[facts[id].subject] = None
        return {doubt: list(subjects) for doubt, subjects in found.items()}

    def told(self, doubt: Doubt) -> Text:
        """A doubt that Missing or stale gives is not given again."""
        return ["its figures are ", IN_DOUBT] if doubt in self.doubts else str(doubt)

    @cached_property
    def harvest_caution(self) -> str:
        return self.caution("tax/harvestable_loss", *(f"{lot.symbol}/value" for lot in self.tax.harvest))

    @cached_property
    def decisions(self) -> list[Decision]:
        return wording.by_urgency(self.review.decisions.decisions)

    @cached_property
    def refusals(self) -> dict[str, Refusal]:
        return standing_refusals(self.prices, self.review)

    @cached_property
    def unrefused(self) -> list[Decision]:
        return [each for each in self.decisions if each.symbol not in self.refusals]

    @cached_property
    def ended(self) -> dict[str, Hypothesis]:
        """By id, the hypotheses ended in this review."""
        review = self.review
        return {
            f"{slug}/{name}": each
            for slug in review.watchlist.theses
            for name, each in hypotheses_as_of(self.book, slug, clock.today()).items()
            if each.status != "active"
            and (each.resolved_in == review.name or each.resolved == review.manifest.date)
        }


def by_size(review: Review) -> list[str]:
    """The holdings, largest first, and then what is only watched."""
    symbols = review.watchlist.symbols
    return sorted(
        symbols, key=lambda each: (not symbols[each].held, -(value_of(review.facts, f"{each}/value") or 0))
    )
