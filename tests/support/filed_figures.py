"""A second, plain reading of a company's filed figures. It shares no code with the tool, and none of its checks."""

import gzip
import json
from datetime import date

REVENUE = (
    "RevenuesNetOfInterestExpense Revenues RevenueFromContractWithCustomerExcludingAssessedTax "
    "RevenueFromContractWithCustomerIncludingAssessedTax SalesRevenueNet Revenue"
)
PROFIT = (
    "NetIncomeLoss ProfitLossAttributableToOwnersOfParent NetIncomeLossAvailableToCommonStockholdersBasic"
)
OPERATING = "OperatingIncomeLoss ProfitLossFromOperatingActivities"
INVENTORY = "InventoryNet InventoryNetOfAllowancesCustomerAdvancesAndProgressBillings"
EQUITY = "StockholdersEquityIncludingPortionAttributableToNoncontrollingInterest StockholdersEquity Equity"
SHARES = "WeightedAverageNumberOfDilutedSharesOutstanding AdjustedWeightedAverageShares"


def _day(text):
    return date.fromisoformat(text).toordinal()


def _over(top, bottom, less=0):
    return top / bottom - less if top is not None and bottom and bottom > 0 else None


class Filed:
    def __init__(self, folder, case):
        data = json.loads(gzip.decompress((folder / "companyfacts.json.gz").read_bytes()))
        self.tags = {tag: each for group in data["facts"].values() for tag, each in group.items()}
        self.case, self.end = case, _day(case["period"])
        self.is_financial = "6000" <= json.loads((folder / "submissions.json").read_text())["sic"] < "6400"

    def value(self, tags, end, months=0):
        """The last one filed, of the period that ends about then."""
        rows = [
            (row["filed"], -rank, row["val"])
            for rank, tag in enumerate(tags.split())
            for rows in self.tags.get(tag, {"units": {}})["units"].values()
            for row in rows
            if row["filed"] <= self.case["date"]
            and row["form"].startswith(("10-", "20-F"))
            and abs(_day(row["end"]) - end) < 12
            and round((_day(row["end"]) - _day(row.get("start", row["end"]))) / 30.4) == months
        ]
        if not rows:
            return None
        filed, _, value = max(rows)
        for day, factor in self.case["splits"].items():
            if day > filed and "PerShare" in tags:
                value /= float(factor)
        return value

    def quarter(self, tags, end):
        if (stated := self.value(tags, end, 3)) is not None:
            return stated
        for months in (12, 9, 6):
            whole, before = self.value(tags, end, months), self.value(tags, end - 91, months - 3)
            if None not in (whole, before):
                return whole - before
        return None

    def year(self, tags, end=None):
        end = end or self.end
        if (stated := self.value(tags, end, 12)) is not None:
            return stated
        for months in (9, 6, 3):
            now, before = (self.value(tags, day, months) for day in (end, end - 365))
            year = self.value(tags, end - months * 30.4, 12)
            if None not in (now, before, year):
                return year + now - before
        return None

    def figures(self):
        """By the fact's name, those that the tags give."""
        found = self._capital()
        for back in range(8):
            suffix = f"~{back}" if back else ""
            found |= {name + suffix: value for name, value in self._quarter(self.end - back * 91.3).items()}
        return {name: value for name, value in found.items() if value is not None}

    def _quarter(self, end):
        revenue = self.quarter(REVENUE, end)
        return {
            "revenue_q": revenue,
            "revenue_yoy": _over(revenue, self.quarter(REVENUE, end - 365), 1),
            **self._margins(self.quarter, end, "_q"),
            **self._margins(self.year, end, ""),
            "eps_q": self.quarter("EarningsPerShareDiluted", end),
        }

    def _margins(self, read, end, suffix):
        revenue, gross = read(REVENUE, end), read("GrossProfit", end)
        cost = read("CostOfRevenue CostOfGoodsAndServicesSold", end)
        if gross is None and revenue and cost:
            gross = revenue - cost
        return {
            f"gross_margin{suffix}": None if self.is_financial else _over(gross, revenue),
            f"operating_margin{suffix}": _over(read(OPERATING, end), revenue),
            f"net_margin{suffix}": _over(read(PROFIT, end), revenue),
        }

    def _capital(self):
        now, ago, worked = self.end, self.end - 365, self.case["facts"]
        months = 3 if self.value(SHARES, now, 3) else 12
        losses = {(self.value("EarningsPerShareDiluted", end, months) or 0) < 0 for end in (now, ago)}
        shares = SHARES if len(losses) == 1 else "WeightedAverageNumberOfSharesOutstandingBasic"
        pay = self.year("ShareBasedCompensation AdjustmentsForSharebasedPayments")
        found = {
            "inventory": self.value(INVENTORY, now),
            "inventory_yoy": _over(self.value(INVENTORY, now), self.value(INVENTORY, ago), 1),
            "stock_pay_ttm": pay or self.year("AllocatedShareBasedCompensationExpense"),
            "buybacks_ttm": self.year(
                "PaymentsForRepurchaseOfCommonStock PaymentsToAcquireOrRedeemEntitysShares"
            ),
            "shares_yoy": _over(self.value(shares, now, months), self.value(shares, ago, months), 1),
        }
        inflow = self.year(
            "NetCashProvidedByUsedInOperatingActivities CashFlowsFromUsedInOperatingActivities "
            "NetCashProvidedByUsedInOperatingActivitiesContinuingOperations"
        )
        if inflow and "free_cash_flow_ttm" in worked:
            found["capex_ttm"] = inflow - worked["free_cash_flow_ttm"]
        if self.is_financial:
            found["book_value"], before = (self.value("StockholdersEquity", end) for end in (now, ago))
            if before:
                found["return_on_equity"] = _over(self.year(PROFIT), (found["book_value"] + before) / 2)
        elif "debt" in worked and (equity := self.value(EQUITY, now)):
            found["return_on_capital"] = _over(self.year(OPERATING), worked["debt"] + equity)
        return found
