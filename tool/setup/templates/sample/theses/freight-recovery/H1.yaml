claim: "BEAR: The spare trucks stay, and FERRO ends June under $60"
invalidated_if: It ends June at $60 or more
created: 2026-02-23
due: 2026-06-30
probability: 0.4
test: FERRO/close < $60
status: active
