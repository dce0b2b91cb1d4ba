sector: Technology
core_thesis: Utilities rarely replace control software once it is installed.
risks:
  - Three customers bring in half of its revenue.
