slug: ""
title: ""
time_horizon: ""    # such as: 12-18 months
created: 2000-01-01
status: active      # active | draft | archived
symbols: []
# What I believe, why, and what would change my mind. Write under the `|`, indented by two spaces.
narrative: |
