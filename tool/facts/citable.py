"""Everything that prose written in a run may cite."""

import re
from collections.abc import Callable
from contextlib import suppress
from datetime import date
from functools import cached_property
from typing import NamedTuple

from tool.book import layout, runs
from tool.book.models.research import Proof, Proofs, Research, Source
from tool.core.doubts import Doubt
from tool.core.figures import percent
from tool.core.names import parse_symbol
from tool.facts.catalog.entry import QUARTERS, quarters_back
from tool.facts.citations import is_formula
from tool.facts.formulas import worked_out
from tool.facts.model import RESEARCH, TEXT, Fact
from tool.facts.store import FactLines

# A quarter's worth of weekly reviews.
_RECENT_REVIEWS = 13


class Checks(NamedTuple):
    """What only the layers above can tell."""

    prove: Callable[[runs.Run, dict[str, Source]], dict[str, Proof | Doubt]]
    doubt_of_close: Callable[[runs.Run, str, date], Doubt | None]


class Citable:
    """The run's facts, its research, the book's hypotheses, and the facts of earlier runs."""

    def __init__(self, run: runs.Run, checks: Checks) -> None:
        self.run = run
        self._checks = checks
        self.facts = FactLines(run)
        self._earlier: dict[str, Citable | None] = {}

    @cached_property
    def research(self) -> dict[str, Source] | None:
        """None while its file has faults."""
        if not self.run.read(runs.RESEARCH):
            return {}
        value = self.run.book.document(self.run.path(runs.RESEARCH), Research).value
        return None if value is None else value.root

    @cached_property
    def proofs(self) -> dict[str, Proof | Doubt]:
        """Of each entry that names a filing: as sealed, or in a run that is not final, from the filing itself."""
        quoted = {name: source for name, source in (self.research or {}).items() if source.filing}
        if not quoted:
            return {}
        if self.run.status != "final":
            return self._checks.prove(self.run, quoted)
        document = self.run.book.document(self.run.path(runs.PROOFS), Proofs).value
        sealed = document.root if document else {}
        return {
            name: sealed[name]
            if name in sealed and sealed[name].of == source.digest
            else Doubt("no proof of it was sealed")
            for name, source in quoted.items()
        }

    def __call__(self, id: str) -> Fact | None:
        if is_formula(id):
            return worked_out(id, self)
        if "@" in id:
            plain, _, when = id.partition("@")
            earlier = self.of_earlier_run(when)
            fact = earlier(plain) if earlier else self._past_close(plain, when)
            return fact._replace(id=id) if fact else None
        subject, _, name = id.partition("/")
        if subject == RESEARCH:
            return self._researched(id, name)
        if subject.isupper():
            with suppress(ValueError):
                subject = parse_symbol(subject)
        return (
            self.facts.get(f"{subject}/{name}")
            or self._hypothesis(subject, name)
            or self._thesis(subject, name)
        )

    def history(self, id: str) -> list[Fact]:
        """The figure in earlier quarters and in recent runs, where the daily ones must not crowd out the weekly."""
        if is_formula(id) or "@" in id:
            return []
        earlier = list(runs.before(self.run.name, runs.all_runs(self.run.book)))
        weekly = [run for run in earlier if run.is_weekly]
        recent = dict.fromkeys(run.name for run in (*earlier[:_RECENT_REVIEWS], *weekly[:_RECENT_REVIEWS]))
        ids = [
            *(quarters_back(id, back) for back in range(1, QUARTERS)),
            *(f"{id}@{name}" for name in sorted(recent, key=layout.run_order)),
        ]
        return [fact for fact in map(self, ids) if fact and fact.value is not None]

    def ids(self) -> list[str]:
        book = self.run.book
        hypotheses = (
            f"{slug}/{name}" for slug in book.thesis_documents for name in book.hypothesis_documents(slug)
        )
        return [*self.facts.ids, *(f"{RESEARCH}/{name}" for name in self.research or ()), *hypotheses]

    def _researched(self, id: str, name: str) -> Fact | None:
        source = (self.research or {}).get(name)
        if source is None:
            return None
        if source.filing and isinstance(proof := self.proofs[name], Proof):
            # The entry's title is the scorer's, and must not be shown as verified.
            label = f"{source.filing.partition('/')[0]} {proof.form}, {proof.section}"
            fact = Fact(id, label, None, TEXT, proof.filed, proof.filed, text=proof.passage, link=proof.link)
            return fact._replace(is_verified=True, in_full=proof.in_full)
        label = f"{source.title or 'Research'}, {source.url or source.filing}"
        return Fact(id, label, None, TEXT, source.date, source.date, text=source.quote)

    def _hypothesis(self, slug: str, name: str) -> Fact | None:
        book = self.run.book
        document = book.hypothesis_documents(slug).get(name) if slug in book.thesis_documents else None
        if document is None:
            return None
        parts = []
        if each := document.value:
            odds = "" if each.probability is None else f"probability {percent(each.probability)}"
            parts = [odds, each.claim, each.invalidated_if, each.test]
        text = "; ".join(filter(None, parts))
        return Fact(f"{slug}/{name}", "Hypothesis", None, TEXT, text=text, is_hypothesis=True)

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
                doubt = self._checks.doubt_of_close(self.run, symbol, day)
                return Fact(id, "Close, from the price file", close, history.currency, day, day, doubt=doubt)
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
                Citable(min(named, key=lambda run: (run.status != "final", not run.is_weekly)), self._checks)
                if named
                else None
            )
        return self._earlier[when]
