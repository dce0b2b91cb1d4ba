"""Parts that several sections share, some of them with packets, cards and the triage."""

from collections.abc import Iterable, Iterator, Sequence

from tool.book import runs, words
from tool.book.models.run import Gap, Notice
from tool.core.names import some_of
from tool.core.text import capitalized
from tool.facts import catalog
from tool.facts.catalog.entry import Place
from tool.facts.citations import OWN, citations, cited_ids, is_formula
from tool.facts.model import Fact, FactOf
from tool.facts.triggers import condition_of, fired, kind_of
from tool.report.context import DOUBTS_TITLE, IN_DOUBT, Context
from tool.report.markdown import shown
from tool.report.model import (
    Block,
    Cite,
    Code,
    Column,
    Item,
    Items,
    Link,
    Paragraph,
    Prose,
    Section,
    Strong,
    Table,
    Text,
    Verbatim,
    bullets,
    figures,
    holding_ref,
    section_if_any,
)
from tool.report.plain_text import plain_text
from tool.scoring.review import Review
from tool.swing.level_words import as_found
from tool.theses.observations import Observation

APPROVAL_TITLE = "Changes to approve"
# A longer list of names would bury the cause, and on a phone cut it off.
_LONG_SUBJECT = 120


def banner(review: Review) -> Iterator[Block]:
    manifest = review.manifest
    if manifest.sample:
        yield Paragraph([Strong("SAMPLE DATA."), " The companies, prices and trades here are invented."])
    elif manifest.simulated:
        yield Paragraph([Strong("Simulated."), " The clock was set with ", Code("TOOL_NOW"), "."])
    if manifest.backdated:
        when = f" Gathered on {manifest.gathered[:10]}, with prices and trades through {manifest.date} only."
        yield Paragraph([Strong("Backdated."), when])


def emergencies(review: Review) -> Iterator[Block]:
    facts = fired(review.facts.values(), "emergency")
    return section_if_any("Emergency", bullets(fired_trigger(review, each) for each in facts))


def fired_trigger(review: Review, fact: Fact) -> Text:
    fires = f": your {kind_of(fact.id)} trigger fired. "
    return [Strong(holding_ref(fact.subject)), fires, what_fired(review, fact), "."]


def what_fired(review: Review, trigger: Fact) -> Text:
    found = as_found(condition_of(trigger).spelt_as_in(review.facts), review.facts.get)
    return [f"{capitalized(found)} ", Cite(trigger.id)]


def unapproved(review: Review) -> Iterator[Block]:
    if changes := review.oversight.unapproved:
        advice = "Your standing rules have changed. If that was not you, undo it; if it was, run "
        blocks: list[Block] = [Paragraph([advice, Code("tool approve"), "."])]
        for path, diff in changes.items():
            blocks += [Paragraph(Strong(path)), Verbatim(diff, "diff")]
        yield Section(APPROVAL_TITLE, blocks)


def holding_refs(symbols: Sequence[str], most: int | None = None) -> Text:
    refs = [[", " if at else "", holding_ref(symbol)] for at, symbol in enumerate(symbols[:most])]
    return [refs, f" and {len(symbols) - len(refs)} more" if len(symbols) > len(refs) else ""]


def report_link(words: str, run_name: str) -> Link:
    return Link(words, f"../{run_name}/{runs.REPORT}", run_name)


def waivers(review: Review) -> Iterator[Block]:
    lines = (
        f"{each.path}:{each.line}, {each.rule} ({each.message}): {each.reason}"
        for each in review.oversight.waivers
    )
    return section_if_any("Waivers", bullets(lines))


def missing_or_stale(notices: Iterable[Notice]) -> Iterator[Block]:
    return section_if_any(DOUBTS_TITLE, bullets(map(_notice, notices)))


def _notice(notice: Notice) -> Text:
    remedy = f" Remedy: {notice.remedy}." if isinstance(notice, Gap) and notice.remedy else ""
    if len(notice.subject) > _LONG_SUBJECT:
        return [Strong("Several at once"), f": {notice.text}.{remedy} They are {notice.subject}."]
    return [Strong(notice.subject), f": {notice.text}.{remedy}"]


def evidence(review: Review, text: str) -> list[Block]:
    """The facts that the text cites, as gathered."""
    return evidence_from(review.citable, text)


def evidence_from(citable: FactOf, text: str) -> list[Block]:
    formulas = dict.fromkeys(id for id, _ in citations(text) if is_formula(id))
    lines = [_cited(id, citable(id)) for id in (*cited_ids(text), *formulas)]
    if f"[{OWN}]" in text:
        lines.append(["Figures marked ", Cite(OWN), " are the writer's, and are ", Strong("unverified"), "."])
    return [Items([Item(line) for line in lines], are_evidence=True)] if lines else []


def _cited(id: str, fact: Fact | None) -> Text:
    if fact is None:
        return [Cite(id), ": not a fact of this review"]
    named: Text = [f"{fact.label} ", Cite(id)]
    if fact.text is not None:
        return [
            named,
            f", {fact.as_of}" if fact.as_of else "",
            [", ", Link(fact.link, fact.link)] if fact.link else "",
            [", ", Strong(fact.note)] if fact.note else "",
            f": {fact.shown}",
            f", that is, {fact.in_full}" if fact.in_full else "",
        ]
    if fact.value is None:
        return [named, f": missing, because {fact.missing}"]
    return [named, f": {shown(fact)} on {fact.as_of or ''}"]


def observed(context: Context, observations: Iterable[Observation]) -> list[Block]:
    return bullets(
        Item(
            [
                Strong(each.thesis),
                f", {words.note_kind(each.kind)}: " if each.kind else ": ",
                Prose(context.marker.marked(each.words)),
            ],
            evidence(context.review, each.text),
        )
        for each in observations
    )


def fact_table(title: str, facts: Sequence[Fact]) -> list[Block]:
    rows = [[fact.label, shown(fact), str(fact.as_of or "")] for fact in facts]
    return [Table([Column(title), *figures("Figure"), Column("As of")], rows)] if rows else []


def missing(context: Context, subject: str, most: int = 6) -> list[Block]:
    """By reason, the labels of the subject's missing facts."""
    lacking: dict[str, list[Fact]] = {}
    for fact in context.about(subject).lacking:
        lacking.setdefault(plain_text(why_missing(context, fact)), []).append(fact)
    lines: list[Text] = []
    for facts in lacking.values():
        more = f"; and {len(facts) - most} more" if facts[most:] else ""
        labels = "; ".join(fact.label for fact in facts[:most])
        lines.append([Strong("Missing"), ", because ", why_missing(context, facts[0]), f". {labels}{more}."])
    return bullets(lines)


def why_missing(context: Context, fact: Fact) -> Text:
    """No return is known without today's value. Any other missing fact's inputs are those that it lacks."""
    value = context.facts["portfolio/value"]
    if value.missing and Place.PERFORMANCE in catalog.entry(fact.id).places:
        return value.missing
    causes = [context.facts.get(id) for id in fact.inputs]
    if causes and all(each and each.doubt in context.doubts for each in causes):
        return [f"the figures of {some_of(each.subject for each in causes if each)} are ", IN_DOUBT]
    return fact.missing or ""
