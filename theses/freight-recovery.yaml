slug: freight-recovery
title: Freight rates recover as weak carriers leave
time_horizon: 12-18 months
created: 2025-04-07
status: active
symbols: [FERRO]
narrative: |
  Small carriers are going under, and Ferrow has the cash to outlast them. If I am right, its shares should
  stop falling within a year. If they do not, the spare trucks are not leaving and I should.
