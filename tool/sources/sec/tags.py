"""The XBRL tags that are read, of US GAAP and of IFRS. In each group the likeliest comes first."""

import re

TOTAL_REVENUE = (
    "RevenuesNetOfInterestExpense",
    "Revenues",
    "RegulatedAndUnregulatedOperatingRevenue",
    "Revenue",
)
# At a bank, an insurer or a landlord these are only the fees.
SALES = (
    "RevenueFromContractWithCustomerExcludingAssessedTax",
    "RevenueFromContractWithCustomerIncludingAssessedTax",
    "SalesRevenueNet",
    "RevenueFromContractsWithCustomers",
)
NET_INTEREST = ("InterestIncomeExpenseNet",)
FEES = ("NoninterestIncome",)
GROSS_PROFIT = ("GrossProfit",)
COST_OF_REVENUE = (
    "CostOfRevenue",
    "CostOfGoodsAndServicesSold",
    "CostOfGoodsAndServiceExcludingDepreciationDepletionAndAmortization",
    "CostOfSales",
)
CLAIMS_PAID = ("PolicyholderBenefitsAndClaimsIncurredNet", "PolicyholderBenefitsAndClaimsIncurredHealthCare")
# Costs that are known to lie below the gross profit.
OVERHEADS = (
    "SellingGeneralAndAdministrativeExpense",
    "SellingAndMarketingExpense",
    "MarketingExpense",
    "GeneralAndAdministrativeExpense",
    "ResearchAndDevelopmentExpense",
    "ResearchAndDevelopmentExpenseExcludingAcquiredInProcessCost",
    "ResearchAndDevelopmentExpenseSoftwareExcludingAcquiredInProcessCost",
    "AmortizationOfIntangibleAssets",
    "DepreciationDepletionAndAmortization",
    "DepreciationAndAmortization",
    "GoodwillImpairmentLoss",
    "RestructuringCharges",
)
ALL_COSTS = ("CostsAndExpenses",)
OPERATING_COSTS = ("OperatingExpenses",)
OPERATING_INCOME = ("OperatingIncomeLoss", "ProfitLossFromOperatingActivities")
INCOME_BEFORE_TAX = (
    "IncomeLossFromContinuingOperationsBeforeIncomeTaxesExtraordinaryItemsNoncontrollingInterest",
    "IncomeLossFromContinuingOperationsBeforeIncomeTaxesMinorityInterestAndIncomeLossFromEquityMethodInvestments",
    "ProfitLossBeforeTax",
)
INCOME_TAX = ("IncomeTaxExpenseBenefit", "IncomeTaxExpenseContinuingOperations")

NET_INCOME = ("NetIncomeLoss", "ProfitLossAttributableToOwnersOfParent")
INCOME_WITH_MINORITIES = ("ProfitLoss",)
INCOME_OF_MINORITIES = (
    "NetIncomeLossAttributableToNoncontrollingInterest",
    "ProfitLossAttributableToNoncontrollingInterests",
)
PARTS_OF_INCOME_OF_MINORITIES = (
    "NetIncomeLossAttributableToNonredeemableNoncontrollingInterest",
    "NetIncomeLossAttributableToRedeemableNoncontrollingInterest",
)
PREFERRED_DIVIDENDS = (
    "PreferredStockDividendsIncomeStatementImpact",
    "PreferredStockDividendsAndOtherAdjustments",
)
INCOME_TO_COMMON = (
    "NetIncomeLossAvailableToCommonStockholdersDiluted",
    "NetIncomeLossAvailableToCommonStockholdersBasic",
)
EPS = (
    "EarningsPerShareDiluted",
    "EarningsPerShareBasicAndDiluted",
    "DilutedEarningsLossPerShare",
    "BasicAndDilutedEarningsLossPerShare",
)
BASIC_EPS = ("EarningsPerShareBasic", "BasicEarningsLossPerShare")
AVERAGE_SHARES = (
    "WeightedAverageNumberOfDilutedSharesOutstanding",
    "WeightedAverageNumberOfShareOutstandingBasicAndDiluted",
    "AdjustedWeightedAverageShares",
)
BASIC_AVERAGE_SHARES = ("WeightedAverageNumberOfSharesOutstandingBasic", "WeightedAverageShares")
SHARES_ON_COVER = ("EntityCommonStockSharesOutstanding",)
SHARES_ON_BALANCE_SHEET = ("CommonStockSharesOutstanding",)

OPERATING_CASH_FLOW = (
    "NetCashProvidedByUsedInOperatingActivities",
    "NetCashProvidedByUsedInOperatingActivitiesContinuingOperations",
    "CashFlowsFromUsedInOperatingActivities",
)
# The cash flow statement's line, or else the notes' expense.
STOCK_PAY = (
    "ShareBasedCompensation",
    "AdjustmentsForSharebasedPayments",
    "AllocatedShareBasedCompensationExpense",
)
BUYBACKS = ("PaymentsForRepurchaseOfCommonStock", "PaymentsToAcquireOrRedeemEntitysShares")
INVESTING_CASH_FLOW = (
    "NetCashProvidedByUsedInInvestingActivities",
    "NetCashProvidedByUsedInInvestingActivitiesContinuingOperations",
    "CashFlowsFromUsedInInvestingActivities",
)
# Our names for lines of the cash flow statement that a company gives under tags of its own.
OWN_PLANT, OWN_INTANGIBLES, OWN_UNKNOWN = "own:Plant", "own:Intangibles", "own:Unknown"
OWN_SPENDING = (OWN_PLANT, OWN_INTANGIBLES)
PLANT_BOUGHT = (
    "PaymentsToAcquirePropertyPlantAndEquipment",
    "PurchaseOfPropertyPlantAndEquipmentClassifiedAsInvestingActivities",
)
# Plant, software and intangibles together.
ASSETS_BOUGHT = (
    "PaymentsToAcquireProductiveAssets",
    "PurchaseOfPropertyPlantAndEquipmentIntangibleAssetsOtherThanGoodwillInvestmentPropertyAndOtherNoncurrentAssets",
)
KINDS_OF_PLANT_BOUGHT = (
    OWN_PLANT,
    "PaymentsToAcquireOilAndGasPropertyAndEquipment",
    "PaymentsToExploreAndDevelopOilAndGasProperties",
    "PaymentsToAcquireOtherPropertyPlantAndEquipment",
    "PaymentsToAcquireMachineryAndEquipment",
    "PaymentsForCapitalImprovements",
    "PaymentsForConstructionInProcess",
    "PaymentsForFlightEquipment",
    "PaymentsForNuclearFuel",
    "PaymentsToAcquireMiningAssets",
    "PaymentsToDevelopRealEstateAssets",
    "PaymentsForTenantImprovements",
)
# Each is the whole capital spending of some companies, and something else at others.
OTHER_ASSETS_BOUGHT = (
    "PaymentsToAcquireOtherProductiveAssets",
    "PaymentsForProceedsFromProductiveAssets",
    "PaymentsToAcquireOilAndGasProperty",
)
# A side line of a maker's finance arm, and nearly all the capital spending of a rental company.
BOUGHT_TO_LEASE = ("PaymentsToAcquireEquipmentOnLease", "PaymentsToAcquireLeasesHeldForInvestment")
INTANGIBLES_BOUGHT = (
    "PaymentsToDevelopSoftware",
    "PaymentsForSoftware",
    "PaymentsToAcquireSoftware",
    "PaymentsToAcquireIntangibleAssets",
    "PurchaseOfIntangibleAssetsClassifiedAsInvestingActivities",
    OWN_INTANGIBLES,
)

ASSETS = ("Assets",)
CURRENT_ASSETS = ("AssetsCurrent", "CurrentAssets")
CURRENT_LIABILITIES = ("LiabilitiesCurrent", "CurrentLiabilities")
ALL_CLAIMS = ("LiabilitiesAndStockholdersEquity", "EquityAndLiabilities")
EQUITY = (
    "StockholdersEquity",
    "StockholdersEquityIncludingPortionAttributableToNoncontrollingInterest",
    "Equity",
)
OWNERS_EQUITY = ("StockholdersEquity", "EquityAttributableToOwnersOfParent")
WHOLE_EQUITY = ("StockholdersEquityIncludingPortionAttributableToNoncontrollingInterest", "Equity")
MINORITIES_IN_EQUITY = ("MinorityInterest", "NoncontrollingInterests")
MINORITIES = (
    "MinorityInterest",
    "RedeemableNoncontrollingInterestEquityCarryingAmount",
    "NoncontrollingInterests",
)

CASH = ("CashAndCashEquivalentsAtCarryingValue", "CashAndCashEquivalents")
PLAIN_CASH = ("Cash",)
CASH_WITH_RESTRICTED = (
    "CashCashEquivalentsRestrictedCashAndRestrictedCashEquivalents",
    "CashCashEquivalentsRestrictedCashAndRestrictedCashEquivalentsIncludingDisposalGroupAndDiscontinuedOperations",
)
RESTRICTED_CASH = ("RestrictedCashAndCashEquivalents", "RestrictedCash")
RESTRICTED_CASH_CURRENT = ("RestrictedCashAndCashEquivalentsAtCarryingValue", "RestrictedCashCurrent")
RESTRICTED_CASH_NONCURRENT = ("RestrictedCashAndCashEquivalentsNoncurrent", "RestrictedCashNoncurrent")
CASH_WITH_SECURITIES = ("CashCashEquivalentsAndShortTermInvestments",)
CURRENT_SECURITIES = (
    "MarketableSecuritiesCurrent",
    "ShortTermInvestments",
    "OtherShortTermInvestments",
    "AvailableForSaleSecuritiesCurrent",
    "AvailableForSaleSecuritiesDebtSecuritiesCurrent",
    "DebtSecuritiesAvailableForSaleExcludingAccruedInterestCurrent",
    "DebtSecuritiesCurrent",
    "HeldToMaturitySecuritiesCurrent",
)
CURRENT_EQUITIES = ("EquitySecuritiesFvNi",)
RECEIVABLES, INVENTORY = ("AccountsReceivableNetCurrent",), ("InventoryNet",)
WHOLE_INVENTORY = (
    *INVENTORY,
    "InventoryNetOfAllowancesCustomerAdvancesAndProgressBillings",
    "RetailRelatedInventoryMerchandise",
    "Inventories",
)
NONCURRENT_SECURITIES = (
    "MarketableSecuritiesNoncurrent",
    "AvailableForSaleSecuritiesNoncurrent",
    "AvailableForSaleSecuritiesDebtSecuritiesNoncurrent",
    "DebtSecuritiesAvailableForSaleExcludingAccruedInterestNoncurrent",
    "DebtSecuritiesNoncurrent",
    "HeldToMaturitySecuritiesNoncurrent",
)
SIGNS_OF_SECURITIES = (
    "MarketableSecurities",
    "AvailableForSaleSecuritiesDebtSecurities",
    "DebtSecuritiesAvailableForSaleExcludingAccruedInterest",
    "HeldToMaturitySecurities",
    "PaymentsToAcquireMarketableSecurities",
    "PaymentsToAcquireShortTermInvestments",
    "PaymentsToAcquireAvailableForSaleSecuritiesDebt",
    "PaymentsToAcquireInvestments",
    "Investments",
    "OtherCurrentFinancialAssets",
    "CurrentFinancialAssets",
    "CurrentInvestments",
    "CurrentFinancialAssetsAtAmortisedCost",
    "CurrentFinancialAssetsAtFairValueThroughProfitOrLoss",
)

ALL_DEBT = ("DebtLongtermAndShorttermCombinedAmount", "DebtAndCapitalLeaseObligations", "Borrowings")
DEBT_DUE_LATER = ("LongTermDebtNoncurrent", "LongTermDebtAndCapitalLeaseObligations", "LongTermNotesAndLoans")
DEBT_DUE_SOON = ("DebtCurrent",)
# Meant to hold the part that is due within a year, but often given without it.
LONG_TERM_DEBT = ("LongTermDebt",)
LONG_TERM_DEBT_IN_ALL = ("LongTermDebtAndCapitalLeaseObligationsIncludingCurrentMaturities",)
LONG_TERM_DEBT_DUE_SOON = ("LongTermDebtCurrent", "LongTermDebtAndCapitalLeaseObligationsCurrent")
SHORT_TERM_DEBT = ("ShortTermBorrowings",)
PARTS_OF_SHORT_TERM_DEBT = (
    "CommercialPaper",
    "OtherShortTermBorrowings",
    "ShortTermBankLoansAndNotesPayable",
    "LinesOfCreditCurrent",
)
# Each may be inside the totals above or beside them.
KINDS_OF_DEBT = (
    "ConvertibleDebtNoncurrent",
    "ConvertibleLongTermNotesPayable",
    "LongTermLineOfCredit",
    "LongTermNotesPayable",
    "LongTermLoansPayable",
    "SeniorLongTermNotes",
    "SecuredLongTermDebt",
    "UnsecuredLongTermDebt",
    "OtherLongTermDebtNoncurrent",
)
KINDS_OF_DEBT_DUE_SOON = (
    "ConvertibleDebtCurrent",
    "ConvertibleNotesPayableCurrent",
    "NotesPayableCurrent",
    "LoansPayableCurrent",
    "SeniorNotesCurrent",
    "SecuredDebtCurrent",
    "UnsecuredDebtCurrent",
)
BONDS_BESIDE_BORROWINGS = ("BondsIssued", "NoncurrentPortionOfNoncurrentBondsIssued")
# The sum to be repaid, which is near the debt but not it.
PRINCIPAL = ("DebtInstrumentCarryingAmount",)
PRINCIPAL_DUE_IN_A_YEAR = ("LongTermDebtMaturitiesRepaymentsOfPrincipalInNextTwelveMonths",)

ALL = frozenset(
    tag for name, group in dict(globals()).items() if name.isupper() and type(group) is tuple for tag in group
)
_SIGN_OF_DEBT = re.compile(
    r"(ProceedsFrom|RepaymentsOf)(?!.*(Securities|Sale|Collection|Maturit|Receivable))"
    r".*(Debt|Borrowings|Notes|CommercialPaper|LinesOfCredit|Bonds)"
    r"|(LongTermDebt|LongtermBorrowings|ShorttermBorrowings|InterestExpense(Debt|Borrowings|LongTermDebt))"
    r"|(NotesPayable|SeniorNotes|Convertible(Debt|NotesPayable)|(Uns|S)ecuredDebt|LineOfCredit|LoansPayable)$"
    r"|DebtInstrument(Carrying|Face)Amount$"
)


def is_sign_of_debt(tag: str) -> bool:
    """Whether only a company that borrows has a figure under it."""
    return bool(_SIGN_OF_DEBT.match(tag))


def is_read(tag: str) -> bool:
    return tag in ALL or is_sign_of_debt(tag)
