"""The published and derived cases in ../shared, through the commands."""

from decimal import Decimal

import pytest
import yaml
from support import SHARED, account, needs_shared, write

pytestmark = needs_shared


def load(path):
    return yaml.load(path.read_text(), yaml.BaseLoader)


@pytest.mark.parametrize("path", sorted(SHARED.glob("cases/tax/*.yaml")), ids=lambda path: path.stem)
def test_tax_case(book, tool, monkeypatch, path):
    monkeypatch.setenv("TOOL_NOW", "2027-01-02")
    case = load(path)
    write(
        book,
        {f"holdings/accounts/{name}.yaml": yaml.safe_dump(each) for name, each in case["accounts"].items()},
    )
    write(book, {"policy/tax.yaml": yaml.safe_dump({"identical": case.get("identical", [])})})
    tool("validate").ok()
    for year in range(2022, 2028):
        expected = case["expect"]["gains"].get(
            str(year), dict.fromkeys(("short_term", "long_term", "disallowed"), 0)
        )
        found = tool("tax gains --year", year).data
        assert {key: found[key] for key in expected} == {
            key: Decimal(value) for key, value in expected.items()
        }

    def lots(rows):
        return sorted(
            (row["account"], row["symbol"], Decimal(row["shares"]), Decimal(row["basis"]), row["held_since"])
            for row in rows
        )

    assert lots(tool("tax lots --limit 0").data) == lots(case["expect"]["lots"])


def test_settlement_cases(book, tool):
    cases = load(SHARED / "cases/settlement.yaml")
    assert cases
    for case in cases:
        rows = (
            "date: 2023-01-03, type: deposit, amount: 100",
            "date: 2023-01-03, type: buy, symbol: ACME, shares: 1, price: 60",
            f"date: {case['trade']}, type: sell, symbol: ACME, shares: 1, price: 70",
        )
        write(book, {"holdings/accounts/a.yaml": account(*rows)})
        cash = tool("cash --date", case["trade"]).data
        assert (cash["total"], cash["settled"], cash["unsettled"]) == (110, 40, 70)
        assert [(each["account"], each["amount"], each["settles"]) for each in cash["pending"]] == [
            ("a", 70, case["settles"])
        ]
        assert tool("cash --date", case["settles"]).data["settled"] == 110
