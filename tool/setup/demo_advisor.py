"""The script that plays the advisor in the swing demo. Its opinions are made up; its figures come from the run."""

from tool.book import runs
from tool.book.models.card import Card, NameNote
from tool.book.yaml.writer import to_yaml
from tool.facts.store import load_facts


def written_card(run: runs.Run) -> str:
    facts = load_facts(run)

    def cited(id: str) -> str:
        return f"{(facts[id].text or facts[id].shown).replace('_', ' ')} [{id}]"

    def trend_of(symbol: str) -> str:
        rank = cited(f"{symbol}/momentum_rank")
        return f"Its timeframe is {cited(f'{symbol}/timeframe')}, and its momentum rank {rank}."

    names = {
        "VOLTA": NameNote(
            hook="YES",
            verdict="Take the main sleeve.",
            why=f"{trend_of('VOLTA')} Its gate has passed [VOLTA/gate_1].",
        ),
        "QUILL": NameNote(
            hook="CONDITIONAL",
            condition="QUILL/close > QUILL/resistance",
            verdict="Keep it as the scout.",
            why=f"{trend_of('QUILL')} It has yet to clear {cited('QUILL/resistance')}.",
        ),
        "FERRO": NameNote(
            hook="NO",
            verdict="Sell it today.",
            why=f"The stop has fired [FERRO/emergency_1]. {trend_of('FERRO')}",
        ),
        "BRINE": NameNote(hook="NO", verdict="Leave it.", why=trend_of("BRINE")),
    }
    planned = run.book.load(run.path(runs.CARD), Card).actions
    card = Card(
        advisor="demo-script",
        depth="full",
        regime=f"The market is {cited('macro/regime')}.",
        market_context=f"The VIX is {cited('macro/vix')}, and {cited('macro/tracklist_breadth')} "
        f"of the tracklist is above its 50-day average.",
        names=names,
        cross_view=f"Over a month VOLTA returned {cited('VOLTA/return_1m')}, and FERRO {cited('FERRO/return_1m')}.",
        alignment="VOLTA's trend agrees with the market's. FERRO has none to hold for weeks.",
        actions=[each.model_copy(update={"why": trend_of(each.symbol)}) for each in planned],
        risk_check=f"The sale realizes {cited('sleeve/switch_gain')}. "
        f"The purchase waits {cited('sleeve/switch_days')} for its cash. "
        f"VOLTA's daily range is {cited('VOLTA/atr_pct')} of its price.",
        warnings="VOLTA and QUILL sell to the same utilities, so both sleeves would be one bet. "
        "Buying FERRO again within a month would wash the loss.",
        recheck=["VOLTA/close < VOLTA/support", "QUILL/close > QUILL/resistance"],
        summary="Sell FERRO today, and buy VOLTA when the proceeds have settled.",
    )
    return to_yaml(card)
