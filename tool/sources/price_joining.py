"""Which side wins where a reply and a price file differ: the file in a gather, the reply in a repair."""

from datetime import date
from typing import Protocol

from tool.book.prices import PriceHistory
from tool.sources.price_file import PriceFile
from tool.sources.price_merge import Difference, Mismatch, Overlap, agree
from tool.sources.quotes import Quotes


class Joining(Protocol):
    # Stored closes that the first reply contradicts, and that stay.
    differences: list[Difference]

    def join(self, history: PriceHistory, quotes: Quotes, withheld: set[date]) -> PriceHistory:
        """Raises Mismatch, and then nothing of the reply is taken."""

    def unmended(self, history: PriceHistory, confirmed: set[date]) -> set[date]:
        """Stored days that a further source should be asked for."""


class Extending:
    def __init__(self, file: PriceFile) -> None:
        self._file = file
        self._is_first = True
        self.differences: list[Difference] = []

    def join(self, history: PriceHistory, quotes: Quotes, withheld: set[date]) -> PriceHistory:
        file, overlap = self._file, Overlap(history, quotes, withheld)
        corrected = self._corrected(overlap, quotes)
        differences = [each for each in overlap.differences if each.stored.date not in corrected]
        is_by_hand = file.stored.rows and not file.is_as_fetched and self._is_first
        remedy = f"if the file is wrong, run `{file.repair_command}`"
        if differences and (is_by_hand or not overlap.mostly_agrees):
            raise Mismatch(f"{differences[0].words(quotes.currency)}, so nothing was added", remedy)
        if is_by_hand and not overlap.compared:
            raise Mismatch("no fetched close that can be believed is of a day in the price file", remedy)
        if self._is_first:
            self.differences, self._is_first = differences, False
        return overlap.joined(corrected, sample=file.is_sample)

    def unmended(self, history: PriceHistory, confirmed: set[date]) -> set[date]:
        return set()

    def _corrected(self, overlap: Overlap, quotes: Quotes) -> list[date]:
        """The last close that was fetched is the source's to correct, in a newer reply that agrees on the rest."""
        file = self._file
        if not (self._is_first and file.is_as_fetched and file.stored.rows and file.known):
            return []
        last, differing = file.stored.date_at(-1), [each.stored.date for each in overlap.differences]
        is_newer = (quotes.batch.fetched or "") >= (file.known.batch.fetched or "")
        is_doubted = file.may_be_corrected or (last in differing and len(overlap.compared) > 1)
        return [last] if is_newer and is_doubted else []


class Replacing:
    def __init__(self, file: PriceFile, first_day: date, *, accept: bool) -> None:
        self._file, self._first_day, self._accept = file, first_day, accept
        self._refetched: set[date] = set()
        self.differences: list[Difference] = []

    def join(self, history: PriceHistory, quotes: Quotes, withheld: set[date]) -> PriceHistory:
        # Each repair would otherwise add the day by which its request is padded.
        spanned = [bar for bar in quotes.bars if bar.date >= self._first_day]
        quotes = quotes._replace(bars=spanned or quotes.bars)
        file, overlap = self._file, Overlap(history, quotes, withheld)
        wrong = {each.stored.date for each in overlap.differences} - self._refetched
        # The ticker may have gone to another company, whose prices must not replace these.
        is_unlike = len(wrong) == len(overlap.compared) > 1 and not _differ_by_a_split(overlap, quotes)
        if is_unlike and not (self._accept or file.is_typed):
            raise Mismatch(
                "no fetched close agrees with the file, so they may be another company's",
                f"if they are right, run `{file.repair_command} --accept`",
            )
        new = {bar.date for bar in quotes.bars} - withheld - self._refetched
        self._refetched |= new
        # Sources differ in the events that they list, so only the file's own may take one away.
        is_same_source = file.known and file.known.batch.source == quotes.batch.source and not file.is_typed
        return overlap.joined(wrong, new if is_same_source else (), sample=file.is_sample)

    def unmended(self, history: PriceHistory, confirmed: set[date]) -> set[date]:
        flaws = self._file.flaws_left_in(history, date.min, confirmed)
        return {day for flaw in flaws for day in flaw.days} - self._refetched


def _differ_by_a_split(overlap: Overlap, quotes: Quotes) -> bool:
    stored, fetched = overlap.differences[-1]
    splits = (bar.split for bar in (*quotes.bars, *quotes.later) if bar.split)
    return any(
        agree(stored, fetched._replace(close=close))
        for split in splits
        for close in (fetched.close * split, fetched.close / split)
    )
