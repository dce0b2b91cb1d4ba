slug: grid-buildout
title: Data centers force a rebuild of the power grid
time_horizon: 2-3 years
created: 2025-03-03
status: active
symbols: [QUILL, VOLTA, BRINE]
narrative: |
  Demand for power is growing faster than the grid. Quillon sells the control software, Voltaic builds the
  substations, and Brinewater may sell the cooling water. I am wrong if utilities cut their capital budgets.
