claim: "BEAR: Utilities delay their orders, and QUILL is under $100 by the end of June"
invalidated_if: It never closes under $100
created: 2026-02-23
due: 2026-06-30
probability: 0.15
test: QUILL/close < $100
when: any
status: active
