claim: VOLTA closes above its 200-day average at the end of June
invalidated_if: It closes at or below that average
created: 2026-02-23
due: 2026-06-30
probability: 0.7
status: active
