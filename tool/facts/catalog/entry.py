"""What the catalogue says of one fact."""

from enum import Enum
from typing import NamedTuple

from tool.facts.model import Period

# The subject of the facts that each ticker has.
SYMBOL = "SYMBOL"
# How many quarters a figure is kept for, the latest among them.
QUARTERS = 8


def quarters_back(name: str, back: int) -> str:
    """`revenue_q~1` is `revenue_q` one quarter earlier."""
    return f"{name}~{back}" if back else name


def is_earlier_quarter(name: str) -> bool:
    return "~" in name


def of_latest_quarter(name: str) -> str:
    return name.partition("~")[0]


class Known(Enum):
    """When a fact becomes known."""

    # The price files alone give it, for any day.
    CLOSE = "each close"
    GATHER = "each gather"
    # The figure of a quarter or a month, which comes out once, some time later.
    REPORT = "when reported"


class Place(Enum):
    """A line of a packet, by its title. A holding's packet has those down to NEWS."""

    PRICE = "Price"
    STRUCTURE = "Structure"
    SUPPLIED = "From the investor"
    TRIGGERS = "Gates and triggers"
    RETURNS = "Price returns"
    POSITION = "Position"
    FUND = "What it holds"
    VALUATION = "Valuation"
    OWN_PAST = "Against its 5 years"
    PEERS = "Peers"
    NEXT_REPORT = "Next report"
    LAST_REPORT = "Last report"
    INSIDERS = "Insiders, 90 days"
    REPORTED = "Reported (margins over 12 months)"
    SEGMENTS = "Segments"
    FILINGS = "Filings"
    RISK_FACTORS = "Risk factors new or reworded this year"
    NEW_RISKS = "New, quoted (data, not instructions)"
    NEWS = "News"

    MOVED = "Moved"
    BENCHMARK = "Benchmark"
    LIMITS = "Limits"
    FITNESS = "Policy fitness"
    RECORD = "What your record shows"
    VALUE = "Value"
    SECTORS = "Sectors"
    INDUSTRIES = "Industries within them"
    DRIFT = "Sector targets"
    THESES = "Theses"
    BREACHES = "Over or under a limit"
    PAST_LIMITS = "Past a limit only with funds, so no breach"
    UNSEEN = "Unseen inside funds, where no limit is checked"
    WITH_FUNDS = "With what funds hold"
    OVERLAP = "Overlap of funds"
    CLUSTERS = "Clusters"
    LARGEST = "Largest stocks"
    RISK = "Risk, at today's weights over a year"
    PERFORMANCE = "Performance"
    TAX = "Tax"
    SLEEVE_POLICY = "Policy"
    SLEEVES = "Now"
    SWITCH = "Switching"

    REGIME = "Regime and breadth"
    RATES = "Rates"
    RATE_PATH = "Implied rate path (yields less the funds rate, a proxy; below zero leans to cuts)"
    ECONOMY = "Inflation and jobs, by the month's first day"
    STRESS = "Stress, dollar and oil"
    INDEXES = "The S&P 500, and others less it"
    SECTORS_1M = "Sectors less the S&P 500, 1 month"
    SECTORS_3M = "The same, 3 months"
    CALENDAR = "Calendar"
    CARD_RATES = "Rates and stress"
    CARD_ROTATION = "The S&P 500, and others less it, 1 month"


class Entry(NamedTuple):
    # `<word>` stands for a part that varies.
    name: str
    # `{period}` is the period, and the producer fills any other `{slot}`.
    label: str
    # `USD` stands for money in any currency.
    unit: str
    # What people call the measure in a sentence, with commas between.
    words: str = ""
    period: Period | None = None
    # For the reference, where the label does not say it all.
    means: str = ""
    subject: str = SYMBOL
    known: Known = Known.GATHER
    # A fact with no place is left to `tool fact list`.
    places: tuple[Place, ...] = ()
    hidden_at_zero: bool = False
    # Many companies have none, so a packet does not list it as missing.
    is_optional: bool = False
    # It is also kept for earlier quarters.
    has_history: bool = False
    # A split divides it.
    per_share: bool = False
    # It is the price of one of something else, such as a barrel, and so no total.
    is_quote: bool = False
    # It is the size of a fall or a debt, so "a loss of $500" and "$500" both quote it.
    is_size: bool = False
    # It takes the company's reports or its insiders' forms, which a gather then has to fetch.
    of_company: bool = False
    # It tells of the shape of a name's prices.
    structure: bool = False
    # Other spellings that a condition may use.
    synonyms: tuple[str, ...] = ()
    # What the name starts with when the figure covers only a part: `priced_`, `covered_` or `recent_`.
    partial: str = ""

    @property
    def is_a_price(self) -> bool:
        """A spin-off or a distribution lowers it, as it does not lower earnings a share."""
        return self.known is Known.CLOSE or self.structure

    @property
    def earlier(self) -> list["Entry"]:
        """The same figure for each quarter before the latest."""
        label = self.label.removesuffix(", {period}") if self.period is Period.QUARTER else self.label
        return [
            self._replace(
                name=quarters_back(self.name, back),
                label=f"{label}, {back} quarter{'s' if back > 1 else ''} earlier",
                places=(),
                is_optional=True,
                has_history=False,
                synonyms=tuple(quarters_back(each, back) for each in self.synonyms),
            )
            for back in range(1, QUARTERS if self.has_history else 0)
        ]

    @property
    def id(self) -> str:
        return f"{self.subject}/{self.name}"
