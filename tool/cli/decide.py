"""`decide` and `verdicts`."""

import click

from tool.book import runs
from tool.book.models.verdict import PAST_TENSE, Verdict
from tool.book.reader import Book
from tool.book.verdicts import GivenVerdict
from tool.cli import verdict_views as views
from tool.cli.call import Call, Parsed
from tool.cli.options import A_SYMBOL
from tool.cli.output import Result, presented
from tool.cli.terminal import Terminal
from tool.core import actions, clock
from tool.core.actions import NextAction
from tool.core.errors import ToolError
from tool.core.names import quoted
from tool.core.records import as_data
from tool.core.text import one_line
from tool.portfolio.holdings import load_household
from tool.portfolio.positions import Positions
from tool.portfolio.prices import Prices
from tool.portfolio.tax.rows import Barred
from tool.scoring.verdict_notes import note_on, verdict_record, verdict_state

_LIST = NextAction(("verdicts",), "List your verdicts, and the trades that followed")


def _parse_verdict(text: str) -> str:
    word = PAST_TENSE.get(text.lower(), text.lower())
    if word not in PAST_TENSE.values():
        raise ValueError(f"{quoted(text)} is not one of them")
    return word


@click.command()
@click.argument("symbol", type=A_SYMBOL, required=False)
@click.argument(
    "word", metavar="[follow|refuse|defer]", type=Parsed("verdict", _parse_verdict), required=False
)
@click.option("--plan", type=click.Choice(["follow"]), help="Follow every trade of the review's plan.")
@click.option("--why", default="", help="Your reason. Needed to refuse or defer.")
@click.option("--run", "name", metavar="RUN", help="A review's name or date. Default: the latest final one.")
@click.option("--harvest", is_flag=True, help="You are also selling its losing lots for the tax loss.")
@presented
def decide(
    call: Call,
    symbol: str | None,
    word: str | None,
    plan: str | None,
    why: str,
    name: str | None,
    harvest: bool,
) -> Result:
    """Record that you follow, refuse or defer a review's decision, and commit that. It places no order.

    A sale that you follow starts its do-not-buy window at once. A refusal stands for up to eight weeks.
    `tool decide --plan follow` follows every trade of the review's plan, in one commit.

    \b
    Example:
      tool decide FERRO follow --why "The freight recovery is not coming"
    """
    from tool.scoring import decide as deciding
    from tool.setup.editors import with_schema_line

    if plan and (symbol or harvest):
        raise click.UsageError("--plan covers every symbol in the plan, so it takes no symbol or --harvest.")
    why = one_line(why)
    heading = with_schema_line(runs.Run(call.book, "any").path(runs.VERDICTS), "")
    if plan:
        return _follow_plan(call, why, name, heading)
    if not symbol or not word:
        raise click.UsageError("Give a symbol and follow, refuse or defer; or else --plan follow.")
    if word != "followed" and not why:
        raise click.UsageError(f"A decision that is {word} needs a reason. Give it with --why.")
    given = Verdict.model_validate({"verdict": word, "why": why, "date": clock.today(), "harvest": harvest})
    verdict, replaced = deciding.decide(call.root, symbol, given, name, heading=heading)
    barred, warnings = _barred(Book(call.root), [verdict])
    data = {
        **verdict_state(verdict)._asdict(),
        "path": call.path(verdict.run.path(runs.VERDICTS)),
        "replaced": replaced and replaced.verdict,
        "do_not_buy": barred,
        "follows": list(views.what_follows(verdict)),
        "warnings": warnings,
    }
    return Result(
        data, lambda terminal, _: views.show_verdict(terminal, verdict, replaced, warnings), [_LIST]
    )


def _follow_plan(call: Call, why: str, name: str | None, heading: str) -> Result:
    from tool.scoring.decide import follow_plan

    run, recorded, kept = follow_plan(call.root, why, name, heading=heading)
    barred, warnings = _barred(Book(call.root), recorded)
    warnings += [
        f"You {each.verdict} {symbol}, and that stands. The other trades may count on it: see `tool trade plan`."
        for symbol, each in kept.items()
    ]
    states = list(map(verdict_state, recorded))
    data = {
        "run": run.name,
        "path": call.path(run.path(runs.VERDICTS)),
        "verdicts": as_data(states),
        "kept": list(kept),
        "do_not_buy": barred,
        "warnings": warnings,
    }
    return Result(
        data, lambda terminal, _: views.show_followed(terminal, run.name, states, warnings), [_LIST]
    )


def _barred(book: Book, given: list[GivenVerdict]) -> tuple[list[Barred], list[str]]:
    """Their rows of the do-not-buy list, and the same in words. The verdicts are committed either way."""
    symbols = {each.symbol for each in given if each.promised}
    if not symbols:
        return [], []
    try:
        harvest = Positions(book).harvest
        symbols.update(
            *(harvest.policy.identical_to(each.symbol) for each in given if each.promised == "sell")
        )
        rows = [row for row in harvest.do_not_buy if row["symbol"] in symbols]
    except ToolError as error:
        return [], [f"The do-not-buy list cannot be worked out: {error.message}"]
    return rows, [
        f"Do not buy {row['symbol']} in any account through {row['through']}: {row['because']}."
        for row in rows
    ]


@click.command()
@presented
def verdicts(call: Call) -> Result:
    """List your verdicts, the trades that followed and what each has gained, and the trades with no verdict.

    \b
    Example:
      tool verdicts
    """
    from tool.scoring.verdict_gains import VerdictGains

    book = call.book
    record = verdict_record(book, load_household(book, clock.today()))
    gains = VerdictGains(record.verdicts, Prices(book, clock.today()))
    data = {
        "verdicts": [
            {
                **each.verdict._asdict(),
                "outcome": each.outcome,
                "trades": as_data(each.trades),
                **gain._asdict(),
            }
            for each, gain in zip(record.verdicts, gains.gains, strict=True)
        ],
        "followed": gains.tally("followed")._asdict(),
        "refused": gains.tally("refused")._asdict(),
        "method": gains.method,
        "trades": [
            {**each.trade._asdict(), "fit": each.fit, "note": note_on(each)} for each in record.unmatched
        ],
    }

    def view(terminal: Terminal, shown: dict[str, list[object]]) -> None:
        views.show_verdicts(terminal, record.verdicts[: len(shown["verdicts"])], gains)
        views.show_unmatched(terminal, record.unmatched[: len(shown["trades"])])

    latest = next(runs.final_reviews(book), None)
    steps = [NextAction(("review", "show", latest.name), "Show the latest decisions")] if latest else []
    if any(each.outcome == "awaited" for each in record.verdicts):
        steps.append(actions.LIST_ACCOUNTS)
    return Result(data, view, steps or runs.next_steps(book), clip=["verdicts", "trades"])
