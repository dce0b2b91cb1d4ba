"""Everything that prose written in a run may cite."""

import re
from contextlib import suppress
from datetime import date
from functools import cached_property

from tool.book import layout, runs
from tool.book.models.research import Research, Source
from tool.core.figures import percent
from tool.core.names import parse_symbol
from tool.facts.model import RESEARCH, TEXT, Fact
from tool.facts.store import FactLines


class Citable:
    """The run's facts, its research, the book's hypotheses, and the facts of earlier runs."""

    def __init__(self, run: runs.Run) -> None:
        self.run = run
        self.facts = FactLines(run)
        self._earlier: dict[str, Citable | None] = {}

    @cached_property
    def research(self) -> dict[str, Source] | None:
        """None while its file has faults."""
        if not self.run.read(runs.RESEARCH):
            return {}
        value = self.run.book.document(self.run.path(runs.RESEARCH), Research).value
        return None if value is None else value.root

    def __call__(self, id: str) -> Fact | None:
        if "@" in id:
            plain, _, when = id.partition("@")
            earlier = self.of_earlier_run(when)
            fact = earlier(plain) if earlier else self._past_close(plain, when)
            return fact._replace(id=id) if fact else None
        subject, _, name = id.partition("/")
        if subject == RESEARCH:
            source = (self.research or {}).get(name)
            if source is None:
                return None
            label = f"{source.title or 'Research'}, {source.url}"
            return Fact(id, label, None, TEXT, source.date, source.date, text=source.quote)
        if subject.isupper():
            with suppress(ValueError):
                subject = parse_symbol(subject)
        return (
            self.facts.get(f"{subject}/{name}")
            or self._hypothesis(subject, name)
            or self._thesis(subject, name)
        )

    def ids(self) -> list[str]:
        book = self.run.book
        hypotheses = (
            f"{slug}/{name}" for slug in book.thesis_documents for name in book.hypothesis_documents(slug)
        )
        return [*self.facts.ids, *(f"{RESEARCH}/{name}" for name in self.research or ()), *hypotheses]

    def _hypothesis(self, slug: str, name: str) -> Fact | None:
        book = self.run.book
        document = book.hypothesis_documents(slug).get(name) if slug in book.thesis_documents else None
        if document is None:
            return None
        parts = []
        if each := document.value:
            odds = "" if each.probability is None else f"probability {percent(each.probability)}"
            parts = [odds, each.claim, each.invalidated_if, each.test]
        return Fact(f"{slug}/{name}", "Hypothesis", None, TEXT, text="; ".join(filter(None, parts)))

    def _thesis(self, slug: str, name: str) -> Fact | None:
        document = self.run.book.thesis_documents.get(slug) if name == "thesis" else None
        text = " ".join(document.value.narrative.split()) if document and document.value else None
        return None if text is None else Fact(f"{slug}/thesis", "Thesis", None, TEXT, text=text)

    def _past_close(self, id: str, when: str) -> Fact | None:
        """Of a day on which no review ran, as traded, from the price file."""
        with suppress(ValueError):
            day, symbol = date.fromisoformat(when), parse_symbol(id.removesuffix("/close"))
            history = self.run.book.price_document(symbol).value if id.endswith("/close") else None
            if history and day <= self.run.date and (close := history.close_on(day)):
                return Fact(id, "Close, from the price file", close, history.currency, day, day)
        return None

    def of_earlier_run(self, when: str) -> "Citable | None":
        """By name or date. A later run would be look-ahead, so it cannot be cited."""
        if when not in self._earlier:
            own = layout.run_order(self.run.name)
            named = [
                run
                for run in runs.all_runs(self.run.book)
                if re.fullmatch(rf"{re.escape(when)}(-[a-z]+(-\d+)?)?", run.name)
                and layout.run_order(run.name) <= own
            ]
            self._earlier[when] = (
                Citable(min(named, key=lambda run: (run.status != "final", not run.is_weekly)))
                if named
                else None
            )
        return self._earlier[when]
