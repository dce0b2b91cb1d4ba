sector: Utilities
