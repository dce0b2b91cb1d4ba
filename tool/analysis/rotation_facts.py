"""Which indexes and sectors lead the market, from the prices of the funds that track them."""

from collections.abc import Iterator, Mapping
from datetime import timedelta

from tool.core.sectors import SECTORS
from tool.facts.declared import declared
from tool.facts.model import Fact, Facts, sector_id

MARKET = "SPY"
# Three months' return, with room for holidays.
ROTATION_HISTORY = timedelta(105)
_TRACKED = {
    "QQQ": ("index_nasdaq", "Nasdaq 100"),
    "IWM": ("index_small_caps", "Small caps"),
    **{sector.fund: (sector_id(sector.name).partition("/")[2], sector.name) for sector in SECTORS},
}
ROTATION_FUNDS = (MARKET, *_TRACKED)


def rotation_facts(prices: Facts, failures: Mapping[str, str]) -> Iterator[Fact]:
    """`prices` holds the price facts of each of the funds."""
    for span in ("1m", "3m"):
        market = prices.get(f"{MARKET}/return_{span}")
        if market and market.value is not None:
            index = declared(f"macro/index_sp500_{span}", market=MARKET)
            yield market._replace(id=index.id, label=index.label)
        for fund, (name, title) in _TRACKED.items():
            fact = declared(f"macro/{name}_{span}", title=title, fund=fund, market=MARKET)
            own = prices.get(f"{fund}/return_{span}")
            if own is None or own.value is None or own.as_of is None:
                yield fact.absent(failures.get(fund, "there is too little price history"))
            elif market is None or market.value is None or market.as_of != own.as_of:
                yield fact.absent(failures.get(fund, f"{MARKET} has no return for the same days"))
            else:
                lead, doubt = own.value - market.value, own.doubt or market.doubt
                yield fact.measured(lead, own.as_of, batch=own.batch, doubt=doubt)
