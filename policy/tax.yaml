# yaml-language-server: $schema=../.schemas/tax.json
# US federal tax. Remove the `#` from what applies to you.

# filing_status: single    # single | joint | separate | head_of_household

# Your marginal rates. Until you set them, 24% and 15% are assumed, and figures say so.
# rates: {short_term: 24%, long_term: 15%}

# Losses carried into a year, from your last return. Without it, they are worked out from the ledger.
# carryover:
#   2027: {short_term: 0, long_term: 4000}

# Symbols that you treat as substantially identical, so that buying one washes a loss on another.
# identical: [[GOOG, GOOGL]]

# What you would hold instead for the 31 days after harvesting a loss.
# swap_partners:
#   VOO: [VTI]
