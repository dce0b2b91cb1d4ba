"""Follows the weekly-review skill as an agent that makes one call for each command or file, and counts its reading."""

import json
import re

from support import DIMENSIONS, Tool, write

KIT = ("CLAUDE.md", "AGENTS.md", ".claude/skills/weekly-review/SKILL.md")
# Some 200 characters a reason, as agents write them.
REASONS = (
    "The thesis is on track: revenue growth is {revenue_yoy}, and the operating "
    "margin is {operating_margin}. Nothing undercuts what it was bought for, at a weight of {weight}.",
    "It trades at {pe} earnings, with a free cash flow yield of {fcf_yield}. At {close} "
    "that assumes a good part of the thesis, and it has no peers, so I call it fair.",
    "The stories of this week are routine, and the week's return is {return_1w}. "
    "None comes from the company itself, and none changes the outlook for {symbol} in either direction.",
    "It closed at {close}, against a 50-day average of {sma_50}. The trend of {symbol} "
    "neither confirms the thesis nor argues with it, and I give it little weight in a long holding.",
)


class Reviewer:
    def __init__(self, book):
        self.book, self.tool = book, Tool(book)
        # Each call, with what it gave to read.
        self.calls = []

    @property
    def bytes_read(self):
        return sum(len(text.encode()) for _, text in self.calls)

    def run(self, line):
        self.calls.append((line, self.tool(line).ok().out))
        return self.calls[-1][1]

    def save(self, path, **draft):
        assert not (self.book / path).exists(), "it would have to be read first"
        write(self.book, {path: json.dumps(draft, indent=1)})
        self.calls.append((f"write {path}", ""))

    def review(self):
        """It knows only what the commands print. Returns the batches."""
        self.calls = [(f"read {path}", (self.book / path).read_text()) for path in KIT]
        assert json.loads(self.run("review status"))["data"]["run"] is None
        self.run("review gather")
        batches = [self.run("review next --start --format text")]
        while "It is ready to finalize" not in (batch := batches[-1]):
            assert len(batches) < 30, batch
            if "`tool review carry`" in batch:
                self.run("review carry")
            asked = {
                key: found[1].split(", ") if (found := re.search(pattern, batch, re.M)) else []
                for key, pattern in (
                    ("symbols", r"^- Score ([A-Z, ]+) on"),
                    ("theses", r"^- Write your observations on (.+)\."),
                )
            }
            self.save(
                re.search(r"Write in `(\S+)`", batch)[1],
                scorer="test",
                scores={symbol: _answers(symbol, batch) for symbol in asked["symbols"]},
                observations={
                    slug: f"REFLECTION: I will watch the margins of {slug}." for slug in asked["theses"]
                },
                summary="Little has changed." if "Write the summary" in batch else "",
            )
            batches.append(self.run("review next --format text"))
        self.run("review finalize --format text --limit 0")
        self.run("trade plan --format text --limit 0")
        return batches


def _answers(symbol, batch):
    cited = {found[1]: found[0] for found in re.finditer(rf"\S+ \[{symbol}/(\w+)\]", batch)}
    cited.setdefault("revenue_yoy", f"as filed [{symbol}/revenue_yoy]")
    remark = "As before." if "## Your scores of" in batch else "A first look."
    return {
        name: {"score": 6, "why": f"{why.format(symbol=symbol, **cited)} {remark}"}
        for name, why in zip(DIMENSIONS, REASONS, strict=True)
    }
