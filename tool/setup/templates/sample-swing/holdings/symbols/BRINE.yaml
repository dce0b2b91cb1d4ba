sector: Utilities
role: scout
core_thesis: Data centers may buy its cooling water.
