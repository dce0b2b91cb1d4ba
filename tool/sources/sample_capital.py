"""Invented lines of the fictional companies' statements, for the facts about their capital."""

# Each as a multiple of the quarter's revenue.
FLOWS = {"ShareBasedCompensation": 0.03, "PaymentsForRepurchaseOfCommonStock": 0.025}
BALANCES = {"InventoryNet": 0.35, "StockholdersEquity": 3.1}
