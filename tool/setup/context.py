"""`tool context`: the investor's standing instructions, as a system prompt for any agent."""

from collections.abc import Iterator

from tool.book.models.policy import Policy, Rubric, Soul
from tool.book.reader import Book
from tool.core.figures import percent, plain
from tool.core.text import one_line, printable
from tool.setup.kit import kit_text


def system_prompt(book: Book) -> str:
    """From the book's files as they are now, with nothing of its holdings."""
    paragraphs = [kit_text("rules.md"), *_soul(book.soul), *_policy(book.policy), *_rubric(book.rubric)]
    return printable("\n\n".join(filter(None, map(str.strip, paragraphs)))) + "\n"


def _soul(soul: Soul) -> list[str]:
    told = [f"{key.capitalize()}: {text}" for key, text in soul if text.strip()]
    return ["# The investor", *(told or ["The investor has not yet written policy/soul.yaml."])]


def _policy(policy: Policy) -> Iterator[str]:
    limits = policy.limits
    yield "# Policy"
    if policy.sample:
        yield "SAMPLE DATA. This book's investor, companies and prices are invented."
    yield policy.guidance
    yield (
        f"- Benchmark: {policy.benchmark}\n"
        f"- Largest weight of one stock: {percent(limits.max_position)} [policy/max_position]\n"
        f"- Largest weight of one sector: {percent(limits.max_sector)} [policy/max_sector]\n"
        f"- Smallest weight of cash: {percent(limits.min_cash)} [policy/min_cash]\n"
        f"- Oldest price fit for a buy, in days: {limits.max_price_age_days} [policy/max_price_age_days]\n"
        f"- Hours for which news is fresh: {policy.news_window_hours}"
    )
    if policy.tracklist:
        sizes = ", ".join(
            f"{name} {percent(getattr(policy.sleeves, name))}" for name in ("main", "scout", "cash")
        )
        yield f"Sleeves: {sizes}. Tracklist: {', '.join(policy.tracklist)}."
    if policy.targets:
        yield "Target weights: " + ", ".join(
            f"{name} {percent(share)}" for name, share in policy.targets.items()
        )
    if policy.sector_targets:
        yield "Target weights of sectors: " + ", ".join(
            f"{name} {percent(share)}" for name, share in policy.sector_targets.items()
        )


def _rubric(rubric: Rubric) -> Iterator[str]:
    yield "# Rubric"
    yield "Score each dimension from 0 to 10."
    for name, dimension in rubric.dimensions.items():
        anchors = (
            f"\n- {score}: {one_line(text)}" for score, text in sorted(dimension.anchors.items())[::-1]
        )
        yield f"{name}, weight {percent(dimension.weight)}. {one_line(dimension.asks)}".strip() + "".join(
            anchors
        )
    steps = rubric.thresholds
    yield (
        f"The composite is the weighted mean of the scores, divided by 10. It gives BUY_MORE from "
        f"{plain(steps.buy_more)}, HOLD from {plain(steps.hold)}, TRIM from {plain(steps.trim)}, and otherwise EXIT. "
        "The tool works out the action, and also weighs the thesis's health, missing scores and the limits."
    )
