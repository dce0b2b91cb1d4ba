"""How far an estimated earnings date falls from the real one, on SEC's recorded lists of filings.

Each week is estimated from what had been filed by then. Run it as `python -m benchmarks.earnings_dates`.
"""

from collections.abc import Iterator
from datetime import date, timedelta
from pathlib import Path
from statistics import median

from tool.sources.sec.company import PERIODIC, Filing
from tool.sources.sec.events import RESULTS, estimated_earnings
from tool.sources.sec.listings import read_page, read_submissions

SHARED = Path(__file__).resolve().parents[2] / "shared"
_LISTS = SHARED / "samples/services/sec/submissions"
_YEAR = timedelta(365)


def recorded_lists() -> Iterator[list[Filing]]:
    for symbol in ("AAPL", "MSFT", "NVDA", "TSLA"):
        filings = read_submissions((_LISTS / f"{symbol}.json").read_bytes(), 1).filings
        older = [each for page in _LISTS.glob(f"{symbol}_page*") for each in read_page(page.read_bytes(), 1)]
        yield [each for each in filings + older if each.form in PERIODIC or RESULTS in each.items]


def case_lists() -> Iterator[list[Filing]]:
    """They have no 8-Ks, many lack quarters, and some of their dates are made up."""
    for path in sorted(SHARED.glob("cases/companies/*/submissions.json")):
        yield [each for each in read_submissions(path.read_bytes(), 1).filings if each.form in PERIODIC]


def errors(filings: list[Filing], history: timedelta = timedelta(460)) -> Iterator[int | None]:
    """Days from the real date to its estimate, for each week before it. None where there was no estimate."""
    reports = sorted((each.period, each.filed) for each in filings if each.form in PERIODIC and each.period)
    notices = [each.filed for each in filings if each.form == "8-K"]
    # With hindsight, a quarter's results are the last notice before its report.
    real = [max((day for day in notices if end < day <= filed), default=filed) for end, filed in reports]
    for index in range(4, len(reports)):
        if reports[index][0] - reports[index - 4][0] > _YEAR + timedelta(14):
            continue
        for offset in range(1, (real[index] - real[index - 1]).days, 7):
            day: date = real[index] - timedelta(offset)
            estimate = estimated_earnings(
                [each for each in filings if day - history < each.filed <= day], day
            )
            yield (estimate - real[index]).days if estimate else None


def summary(found: list[int | None]) -> str:
    sizes = sorted(abs(each) for each in found if each is not None)
    shares = (
        f"{sum(size <= days for size in sizes) / len(sizes):.1%} within {days}" for days in (0, 3, 7, 14)
    )
    spread = f"median {median(sizes):g}, worst {sizes[-1]}, {', '.join(shares)}"
    return f"{len(sizes)} of {len(found)} estimated; days off: {spread}"


def main() -> None:
    recorded = list(recorded_lists())
    trials = {
        "8-Ks and reports": [error for each in recorded for error in errors(each)],
        "nine months of them": [error for each in recorded for error in errors(each, timedelta(270))],
        "reports alone": [
            error for each in recorded for error in errors([one for one in each if one.form in PERIODIC])
        ],
        "the cases' reports": [error for each in case_lists() for error in errors(each)],
    }
    for name, found in trials.items():
        print(f"{name}: {summary(found)}")


if __name__ == "__main__":
    main()
