"""The script that plays the scorer in the demo. Its opinions are made up; its figures come from the run."""

from datetime import date
from decimal import Decimal

from tool.book import runs
from tool.book.models.run import Answer, ScoreSheet
from tool.book.yaml.writer import to_yaml
from tool.facts.model import RATIO, Facts, show, value_of
from tool.facts.store import load_facts
from tool.setup import hypotheses

# For each symbol, its thesis_alignment from the last review backwards, and the view behind it.
_VIEWS = {
    "QUILL": ((9, 9, 8, 8), "The market is paying for the grid story"),
    "VOLTA": ((9, 8, 7, 7), "Substation builders are being rewarded, as the thesis expects"),
    "BRINE": ((5, 5, 5, 5), "Nothing yet ties it to data centers"),
    "FERRO": ((4, 5, 5, 5), "The shares were meant to stop falling within a year"),
}
_VALUATIONS = {"QUILL": 7, "VOLTA": 7, "BRINE": 5, "FERRO": 6}
_NEWS = {"QUILL": 8, "VOLTA": 8, "BRINE": 5, "FERRO": 4}
_SEGMENTS = {"QUILL": "data_center", "VOLTA": "storage"}
_OUTLOOK = "quill-outlook"
_ON_A_SEGMENT = {
    "claim": "QUILL's data-centre revenue still grows 25% a year at its next report",
    "invalidated_if": "It grows by less, whatever the reason",
    "due": date(2026, 5, 15),
    "probability": Decimal("0.7"),
    "test": "QUILL/segment_data_center_yoy >= 25%",
}
CARRIED_AT_LAST = ("BRINE",)


def end_hypotheses(run: runs.Run, weeks_left: int) -> None:
    facts = load_facts(run)
    if weeks_left == 1:
        why = "As written, only I could judge it. Its successor has a test."
        hypotheses.revise(run.book, "grid-buildout/H1", why, {"test": "VOLTA/close > VOLTA/sma_200"})
        hypotheses.new_hypothesis(run.book, "grid-buildout", _ON_A_SEGMENT)
    if weeks_left == 0:
        why = f"It fell through the level, and is at {_cited(facts, 'FERRO/close')}. I gave this too little chance."
        hypotheses.resolve(run.book, "freight-recovery/H2", "confirmed", why)


def judgement(run: runs.Run, weeks_left: int) -> dict[str, str]:
    """The files that a scorer would write, by their paths within the run."""
    facts = load_facts(run)
    files = {
        f"{runs.SCORES}/{symbol}.yaml": to_yaml(_sheet(symbol, facts, weeks_left))
        for symbol in _VIEWS
        if weeks_left or symbol not in CARRIED_AT_LAST
    }
    files[runs.RESEARCH] = _quoted_outlook(facts)
    loss = f"FERRO {_moved(facts, 'FERRO/gain_pct')} since it was bought."
    files[f"{runs.OBSERVATIONS}/freight-recovery.md"] = (
        f"REFLECTION: {loss} I may be holding a loser in hope. If the bear case comes true, I should say so.\n\n"
        f"EVIDENCE: H2 supports | Revenue {_moved(facts, 'FERRO/revenue_yoy')} on the year.\n"
        if weeks_left
        else f"REFLECTION: Last week I said that I would own up if the bear case came true. It has. {loss}\n"
    )
    files[runs.SUMMARY] = (
        f"The grid thesis is working, and QUILL is now {_cited(facts, 'QUILL/weight')} of the portfolio. "
        "The freight thesis is running out of time.\n"
    )
    return files


def _sheet(symbol: str, facts: Facts, weeks_left: int) -> ScoreSheet:
    alignments, view = _VIEWS[symbol]
    close = value_of(facts, f"{symbol}/close") or 0
    averages_beaten = sum(close > (value_of(facts, f"{symbol}/sma_{days}") or 0) for days in (50, 200))
    story = next(id for id in facts if id.startswith(f"{symbol}/news_"))
    answers = {
        "thesis_alignment": (
            alignments[weeks_left],
            f"{view}. The price {_moved(facts, f'{symbol}/return_1y')} in a year. {_growth(symbol, facts)}",
        ),
        "valuation_signal": (
            _VALUATIONS[symbol],
            f"It trades at {_cited(facts, f'{symbol}/pe')} earnings, dearer than in "
            f"{_cited(facts, f'{symbol}/pe_percentile_5y')} of the last five years.",
        ),
        "news_sentiment": (_NEWS[symbol], f"The latest story is {_cited(facts, story)}."),
        "price_structure": (
            2 + 3 * averages_beaten,
            f"It closed at {_cited(facts, f'{symbol}/close')}, against averages of "
            f"{_cited(facts, f'{symbol}/sma_50')} and {_cited(facts, f'{symbol}/sma_200')}.",
        ),
    }
    scores = {name: Answer(score=Decimal(score), why=why) for name, (score, why) in answers.items()}
    return ScoreSheet(scorer="demo-script", scores=scores)


def _growth(symbol: str, facts: Facts) -> str:
    text = (
        f"Last quarter's revenue {_moved(facts, f'{symbol}/revenue_yoy')} on the year, "
        f"from {_cited(facts, f'{symbol}/revenue_q~4')}."
    )
    if segment := _SEGMENTS.get(symbol):
        text += f" The segment that the thesis rests on {_moved(facts, f'{symbol}/segment_{segment}_yoy')}."
    if symbol == "QUILL":
        text += f" It expects to grow again next quarter [research/{_OUTLOOK}]."
    return text


def _quoted_outlook(facts: Facts) -> str:
    filing = next(id for id, fact in facts.items() if fact.subject == "QUILL" and fact.text == "8-K: results")
    sentence = (facts["QUILL/release_outlook"].text or "").rpartition(" / ")[2]
    return f'{_OUTLOOK}:\n  filing: {filing}\n  quote: "{sentence}"\n'


def _cited(facts: Facts, id: str) -> str:
    return f"{facts[id].shown} [{id}]"


def _moved(facts: Facts, id: str) -> str:
    change = facts[id].value or Decimal(0)
    return f"{'rose' if change > 0 else 'fell'} {show(abs(change), RATIO)} [{id}]"
